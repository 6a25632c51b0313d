"""The cart on screen: its motion, and what the user does to it. Nothing here draws."""
