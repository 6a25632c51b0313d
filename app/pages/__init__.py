"""Panels. Each is one function that draws state and gives commands."""
