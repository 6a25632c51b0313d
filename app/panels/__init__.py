"""Each panel is one function that draws state and calls commands."""
