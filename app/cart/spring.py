"""The spring between the mouse and the cart or any rod."""

import math
from dataclasses import dataclass

import numpy as np

from swingup.app.cart.pose import Pose
from swingup.sim.masses import mobility
from swingup.sim.physics import Array
from swingup.sim.plant import ANGLES, SPINS, X_DOT, Plant, X


@dataclass
class Spring:
    along: float  # metres along the rods from the cart's hinge to the point held; 0 holds the cart
    target: tuple[float, float]  # the mouse, in metres, with that hinge at height 0

    def pull(self, plant: Plant, state: Array) -> tuple[float, Array]:
        """The force along the track, and the torque on each rod."""
        pose = Pose(state[X], state[ANGLES], plant.pole_length)
        (x, y), levers = pose.point(self.along), pose.levers(self.along)
        lever_x, lever_y = levers * np.sin(pose.thetas), levers * np.cos(pose.thetas)
        # Tuned to the mass felt at that point, so that it neither dawdles nor rings on any plant.
        mass = 1 / (1 / plant.cart_mass + float(levers @ np.array(mobility(plant))[1:, 1:] @ levers))
        rate = min(10 * math.sqrt(plant.poles), 0.3 / plant.dt)
        pull_x = rate**2 * (self.target[0] - x) - 1.4 * rate * (state[X_DOT] + lever_y @ state[SPINS])
        pull_y = rate**2 * (self.target[1] - y) + 1.4 * rate * lever_x @ state[SPINS] if self.along else 0.0
        strongest = min(mass * rate**2 * plant.length, 3 * plant.max_force)
        gain = min(mass, strongest / max(1e-9, math.hypot(pull_x, pull_y)))
        return float(gain * pull_x), gain * (pull_x * lever_y - pull_y * lever_x)
