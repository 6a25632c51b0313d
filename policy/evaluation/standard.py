"""The standard test of a controller, fitted to a plant: its length, its starts, and what counts as home.

All are in the plant's own scales, so that a good controller can pass on any plant. On the default plant they
come to 20 s, starts within 2 m, 1 m/s and 1 rad/s, and a home of 1 m.
"""

from dataclasses import dataclass

import numpy as np

from swingup.sim.episodes import hanging_starts, random_starts, starts_of
from swingup.sim.extent import USUAL, allowed_seconds, home, start_scale
from swingup.sim.physics import Array
from swingup.sim.plant import THETA, Plant
from swingup.sim.task import Task

STARTS_SEED = 2**40  # beyond any run's seed
USUAL_STARTS, CURVE_STARTS = 1024, 128
RETURN_SECONDS, UPRIGHT_FROM = 10, 7  # the return is of the first 10 s, and `upright` of their last 3
PASS_RATE = 0.95  # a controller succeeds if this share of its starts do


def step_weight(plant: Plant) -> float:
    """What one step's reward counts for in a reported return, which then means the same at any time step."""
    return plant.dt / USUAL.dt


@dataclass(frozen=True)
class Standard:
    plant: Plant
    task: Task

    @property
    def seconds(self) -> int:
        """Of the swing-up."""
        return allowed_seconds(self.plant)

    @property
    def parked_from(self) -> float:
        return 0.75 * self.seconds

    @property
    def steps(self) -> int:
        return self.task.step_limit if self.task.can_fail else self.step_at(self.seconds)

    @property
    def home(self) -> float:
        return home(self.plant)

    def step_at(self, seconds: float) -> int:
        return round(seconds / self.plant.dt)

    def starts(self, count: int = USUAL_STARTS) -> Array:
        """In the swing-up, a quarter hang nearly still, and the rest are spread over every angle."""
        rng = np.random.default_rng(STARTS_SEED)
        if self.task.can_fail:
            return starts_of(self.task, self.plant, rng, count)
        spread = random_starts(self.plant, rng, count - count // 4)
        spread[:, THETA] = 2 * np.pi * (np.arange(len(spread)) + 0.5) / len(spread) - np.pi
        return np.concatenate([hanging_starts(self.plant, rng, count // 4), spread]) * start_scale(self.plant)
