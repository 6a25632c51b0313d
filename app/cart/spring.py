"""The spring between the mouse and the cart or the pole."""

import math
from dataclasses import dataclass

from swingup.sim.physics import Array, Coefficients
from swingup.sim.plant import THETA, THETA_DOT, X_DOT, Plant, X


@dataclass
class Spring:
    along: float  # metres from the hinge to the point held; 0 holds the cart
    target: tuple[float, float]  # the mouse, in metres, with the hinge at height 0

    def anchor(self, x: float, theta: float) -> tuple[float, float]:
        return x + self.along * math.sin(theta), self.along * math.cos(theta)

    def pull(self, plant: Plant, state: Array) -> tuple[float, float]:
        """The force along the track, and the torque about the hinge."""
        x, x_dot, theta, theta_dot = state[[X, X_DOT, THETA, THETA_DOT]].tolist()
        lever_y, lever_x = self.along * math.cos(theta), self.along * math.sin(theta)
        # Tuned to the mass felt at that point, so that it neither dawdles nor rings on any plant.
        c = Coefficients.of(plant)
        mass = 1 / (1 / plant.cart_mass + self.along**2 / (c.inertia - c.moment**2 / c.mass))
        rate = min(10, 0.3 / plant.dt)
        pull_x = rate**2 * (self.target[0] - x - lever_x) - 1.4 * rate * (x_dot + lever_y * theta_dot)
        pull_y = (
            rate**2 * (self.target[1] - lever_y) + 1.4 * rate * lever_x * theta_dot if self.along else 0.0
        )
        strongest = min(mass * rate**2 * plant.pole_length, 3 * plant.max_force)
        gain = min(mass, strongest / max(1e-9, math.hypot(pull_x, pull_y)))
        return gain * pull_x, gain * (pull_x * lever_y - pull_y * lever_x)
