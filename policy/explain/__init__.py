"""What the window shows of how a policy gradient works: one update in full, and a map of the return."""
