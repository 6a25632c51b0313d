"""The picture of the cart, drawn with moderngl."""
