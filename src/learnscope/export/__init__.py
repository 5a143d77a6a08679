"""Runs as figures, films, tables, scripts and notebook output."""
