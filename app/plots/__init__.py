"""Plots: described as data, then drawn on screen or written to a file."""
