"""What is kept on disk: settings, policies and runs."""
