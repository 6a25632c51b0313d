"""How well a controller does: the standard test, its metrics, and maps."""
