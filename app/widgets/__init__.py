"""The pieces that panels are built from."""
