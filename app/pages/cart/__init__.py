"""The cart's scene, with the toolbar above it and the plots below."""
