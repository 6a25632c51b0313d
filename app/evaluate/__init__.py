"""Evaluations: controllers side by side on one plant, from the same starts."""
