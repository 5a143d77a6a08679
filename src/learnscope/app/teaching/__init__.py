"""Lessons in the lab: their gallery, their column beside a bench, and their maker."""
