"""One update in slow motion."""
