"""GLSL sources of the scene."""
