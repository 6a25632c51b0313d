"""Where a task's episodes start, and when they end. Starts are [count, state size]."""

import numpy as np

from swingup.sim.extent import start_scale
from swingup.sim.physics import Array, wrap
from swingup.sim.plant import ANGLES, THETA, Plant, X
from swingup.sim.task import Task

_NEAR_THE_TOP = 0.22  # of the range of a random start


def hanging(plant: Plant) -> Array:
    """At rest at the origin."""
    return np.array([0.0, 0.0, *(-np.pi, 0.0) * plant.poles])


def random_starts(plant: Plant, rng: np.random.Generator, count: int) -> Array:
    """At any angle, near the origin and moving gently."""
    return rng.uniform(-1, 1, (count, plant.state_size)) * (2.0, 1.0, *(np.pi, 1.0) * plant.poles)


def upright_starts(plant: Plant, rng: np.random.Generator, count: int) -> Array:
    """Standing nearly still."""
    return rng.uniform(-0.05, 0.05, (count, plant.state_size))


def hanging_starts(plant: Plant, rng: np.random.Generator, count: int) -> Array:
    """Hanging nearly still."""
    states = hanging(plant) + upright_starts(plant, rng, count)
    states[:, ANGLES] = wrap(states[:, ANGLES])
    return states


def toward_the_top(starts: Array, rng: np.random.Generator) -> Array:
    """Random starts, drawn in: some stand nearly still, and some are hard to catch."""
    starts = starts.copy()
    starts[:, THETA:] *= rng.uniform(0, _NEAR_THE_TOP, (len(starts), 1))
    return starts


def starts_of(task: Task, plant: Plant, rng: np.random.Generator, count: int) -> Array:
    """A swing-up's are in the plant's own scales. Balancing has Gymnasium's, but none beyond a stop."""
    if not task.can_fail:
        return random_starts(plant, rng, count) * start_scale(plant)
    starts, room = upright_starts(plant, rng, count), 0.9 * plant.rail_limit or np.inf
    starts[:, X] = starts[:, X].clip(-room, room)
    return starts


def alive_in(task: Task, states: Array) -> Array:
    """For states [state size, steps + 1, carts]: 1 until an episode fails, and 0 from that state on."""
    if not task.can_fail:
        return np.ones(states.shape[1:], np.float32)
    return np.logical_and.accumulate(~task.has_failed(states)).astype(np.float32)
