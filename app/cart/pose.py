"""Where a cart and its rods are, in metres, with the cart's hinge at height 0."""

from typing import NamedTuple

import numpy as np

from swingup.sim.physics import Array, Real


class Pose(NamedTuple):
    """Of one cart, or of many if x is an array."""

    x: Real
    thetas: Array  # [rods] or [rods, carts]
    rod_length: float

    @property
    def length(self) -> float:
        return len(self.thetas) * self.rod_length

    @property
    def joints(self) -> list[tuple[Real, Real]]:
        """From the cart's hinge to the tip."""
        joints = [(self.x, 0 * self.x)]
        for theta in self.thetas:
            x, y = joints[-1]
            joints.append((x + self.rod_length * np.sin(theta), y + self.rod_length * np.cos(theta)))
        return joints

    def levers(self, along: float) -> Array:
        """How much of each rod lies between the cart and the point so many metres along the chain."""
        return np.clip(along - self.rod_length * np.arange(len(self.thetas)), 0, self.rod_length)

    def point(self, along: float) -> tuple[float, float]:
        levers = self.levers(along)
        return float(self.x + levers @ np.sin(self.thetas)), float(levers @ np.cos(self.thetas))
