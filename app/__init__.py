"""The command line, the window and the background jobs."""
