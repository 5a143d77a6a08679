"""The canvas painter, and the frames that feed it."""
