"""Running carts under a controller, and collecting a batch to learn from."""
