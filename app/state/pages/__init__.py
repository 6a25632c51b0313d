"""What each page shows, and the job that keeps it up to date."""
