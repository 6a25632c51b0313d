"""The swing-up task: where it starts, what it costs, and what counts as success."""

import numpy as np

from swingup.sim.physics import Array, Real, wrap
from swingup.sim.plant import Task

START_RANGE: Array = np.array([2.0, 1.0, np.pi, 1.0])
HANGING: Array = np.array([0.0, 0.0, -np.pi, 0.0])
UPRIGHT_ANGLE = 0.2  # rad either side of vertical
HOME_DISTANCE = 1.0  # m either side of the origin


def random_starts(rng: np.random.Generator, count: int) -> Array:
    """States [count, 4] at any angle, near the origin and moving gently."""
    return rng.uniform(-1, 1, (count, 4)) * START_RANGE


def hanging_starts(rng: np.random.Generator, count: int) -> Array:
    """States [count, 4] that hang nearly still."""
    states = HANGING + rng.uniform(-0.05, 0.05, (count, 4))
    states[:, 2] = wrap(states[:, 2])
    return states


def cost_parts(task: Task, x: Real, theta: Real) -> tuple[Real, Real]:
    """The angle and position parts of a state's cost. The reward is minus their sum."""
    return task.angle_weight * theta * theta, task.position_weight * x * x
