"""The plane of (θ, θ̇), over which maps are drawn."""

import math

import numpy as np

from swingup.sim.physics import Array
from swingup.sim.plant import ANGLES, SPINS, Plant
from swingup.sim.task import FAIL_ANGLE, Task


def phase_limits(plant: Plant, task: Task) -> tuple[float, float]:
    """How far a map reaches in θ and θ̇. A pole that falls from the top reaches 2.45 swing rates."""
    return (FAIL_ANGLE, 0.6 * plant.swing_rate) if task.can_fail else (math.pi, 3.2 * plant.swing_rate)


def phase_grid(plant: Plant, task: Task, cells: int) -> Array:
    """A map's cells as states of a cart at rest at the origin, with θ changing fastest.

    A chain's rods are all in line.
    """
    (angle, rate), centres = phase_limits(plant, task), (np.arange(cells) + 0.5) * 2 / cells - 1
    grid = np.zeros((cells * cells, plant.state_size))
    grid[:, ANGLES] = np.tile(angle * centres, cells)[:, None]
    grid[:, SPINS] = np.repeat(rate * centres, cells)[:, None]
    return grid
