"""Background jobs, and the thread that runs them."""
