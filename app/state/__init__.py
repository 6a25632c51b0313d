"""The window's state, in small parts. Nothing here draws."""
