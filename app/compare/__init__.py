"""Comparisons: groups of runs over several seeds, trained on every core."""
