"""Lessons: what one is, and its file. Nothing here draws."""
