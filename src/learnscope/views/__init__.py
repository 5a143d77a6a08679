"""Views turn a moment of a run into scenes and tables."""
