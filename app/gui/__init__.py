"""The window, and the pieces that its panels are built from."""
