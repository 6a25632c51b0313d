"""The window itself: its frame loop, its layout, its keys and its dialogs."""
