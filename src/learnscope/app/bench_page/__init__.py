"""The three columns of Networks and of Evolution."""
