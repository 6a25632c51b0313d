"""What the window reads and writes: kept runs, the user's saves, and preferences."""
