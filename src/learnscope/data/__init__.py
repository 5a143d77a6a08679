"""Data sets: reading, generating, splitting and scaling."""
