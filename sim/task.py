"""The tasks: where each starts, what it earns, and what counts as success or failure."""

import math
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from swingup.sim.physics import Array, Real, wrap
from swingup.sim.plant import Plant, Task

START_RANGE: Array = np.array([2.0, 1.0, np.pi, 1.0])
HANGING: Array = np.array([0.0, 0.0, -np.pi, 0.0])
UPRIGHT_ANGLE = 0.2  # rad either side of vertical
FAIL_ANGLE, FAIL_DISTANCE = math.radians(12), 2.4  # where balancing fails, as in Gymnasium


def random_starts(rng: np.random.Generator, count: int) -> Array:
    """States [count, 4] at any angle, near the origin and moving gently."""
    return rng.uniform(-1, 1, (count, 4)) * START_RANGE


def upright_starts(rng: np.random.Generator, count: int) -> Array:
    """States [count, 4] that stand nearly still."""
    return rng.uniform(-0.05, 0.05, (count, 4))


def hanging_starts(rng: np.random.Generator, count: int) -> Array:
    """States [count, 4] that hang nearly still."""
    states = HANGING + upright_starts(rng, count)
    states[:, 2] = wrap(states[:, 2])
    return states


def fitted_to(plant: Plant, starts: Array) -> Array:
    """On a short rail, the usual starts shrink to its middle half, and none is beyond its stops."""
    if plant.rail_limit:
        shrunk = starts[:, 0] * min(1, plant.rail_limit / (2 * START_RANGE[0]))
        starts[:, 0] = shrunk.clip(-0.9 * plant.rail_limit, 0.9 * plant.rail_limit)
    return starts


def position_cost(task: Task, x: Real) -> Real:
    return task.position_weight * x * x


def cost_parts(task: Task, x: Real, theta: Real) -> tuple[Real, Real]:
    """The angle and position parts of a state's cost. The reward is minus their sum."""
    return task.angle_weight * theta * theta, position_cost(task, x)


def has_fallen(x: Real, theta: Real) -> Real:
    return (abs(theta) > FAIL_ANGLE) | (abs(x) > FAIL_DISTANCE)


class Goal(NamedTuple):
    endless_starts: Callable[[np.random.Generator, int], Array]
    rewards: Callable[[Task, Array, Array], Array]  # for reaching x and θ
    fails: Callable[[Real, Real], Real] | None = None  # at x and θ; the episode ends there

    def starts(self, rng: np.random.Generator, count: int, plant: Plant) -> Array:
        return fitted_to(plant, self.endless_starts(rng, count))

    def alive(self, states: Array) -> Array:
        """For states [4, steps + 1, worlds]: 1 until an episode fails, and 0 from that state on."""
        if self.fails is None:
            return np.ones(states.shape[1:], np.float32)
        return np.logical_and.accumulate(~self.fails(states[0], states[2])).astype(np.float32)


GOALS = {
    "swing-up": Goal(random_starts, lambda task, x, theta: -np.add(*cost_parts(task, x, theta))),
    "balance": Goal(upright_starts, lambda task, x, theta: np.ones_like(x), has_fallen),
}


def phase_limits(plant: Plant, goal: Goal) -> tuple[float, float]:
    """How far a map reaches in θ and θ̇. A pole that falls from the top reaches 2.45 swing rates."""
    return (FAIL_ANGLE, 0.6 * plant.swing_rate) if goal.fails else (math.pi, 3.2 * plant.swing_rate)


def phase_grid(limits: tuple[float, float], cells: int) -> Array:
    """A map's cells as states of a cart at rest at the origin, with θ changing fastest."""
    centres, grid = (np.arange(cells) + 0.5) * 2 / cells - 1, np.zeros((cells * cells, 4))
    grid[:, 2], grid[:, 3] = np.tile(limits[0] * centres, cells), np.repeat(limits[1] * centres, cells)
    return grid
