"""The pictures' own connection: frames go out, and gestures come in."""
