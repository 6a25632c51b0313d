"""The scene drawn off screen, as a video or a picture."""
