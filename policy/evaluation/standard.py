"""The standard test of a controller, fitted to a plant: its length, its starts, and what counts as home.

All are in the plant's own scales, so that a good controller can pass on any plant. On the default plant they
come to 20 s, starts within 2 m, 1 m/s and 1 rad/s, and a home of 1 m.
"""

import math
from dataclasses import dataclass

import numpy as np

from swingup.sim.episodes import START_RANGE, hanging_starts, random_starts, starts_of
from swingup.sim.physics import Array
from swingup.sim.plant import THETA, THETA_DOT, X_DOT, Plant, X
from swingup.sim.task import Task

STARTS_SEED = 2**40  # beyond any run's seed
USUAL_STARTS, CURVE_STARTS = 1024, 128
RETURN_SECONDS, UPRIGHT_FROM = 10, 7  # the return is of the first 10 s, and `upright` of their last 3
PASS_RATE = 0.95  # a controller succeeds if this share of its starts do
_USUAL = Plant()
_USUAL_SECONDS, _MOST_STRETCH = 20, 5
_WEAK = 0.2  # of the plant's weight: a motor below this needs more swings than the usual time allows


def step_weight(plant: Plant) -> float:
    """What one step's reward counts for in a reported return, which then means the same at any time step."""
    return plant.dt / _USUAL.dt


@dataclass(frozen=True)
class Standard:
    plant: Plant
    task: Task

    @property
    def seconds(self) -> int:
        """Of the swing-up: a whole multiple of the usual, for a slow pole or a weak motor."""
        plant = self.plant
        weakness = max(1, _WEAK * plant.mass * plant.gravity / plant.max_force)
        stretch = round(weakness * _USUAL.swing_rate / plant.swing_rate)
        return _USUAL_SECONDS * min(max(1, stretch), _MOST_STRETCH)

    @property
    def parked_from(self) -> float:
        return 0.75 * self.seconds

    @property
    def steps(self) -> int:
        return self.task.step_limit if self.task.can_fail else self.step_at(self.seconds)

    @property
    def home(self) -> float:
        """In metres, either side of the origin."""
        return min(self.plant.pole_length, self.plant.rail_limit / 2 or math.inf)

    def step_at(self, seconds: float) -> int:
        return round(seconds / self.plant.dt)

    def starts(self, count: int = USUAL_STARTS) -> Array:
        """In the swing-up, a quarter hang nearly still, and the rest are spread evenly over every angle."""
        rng = np.random.default_rng(STARTS_SEED)
        if self.task.can_fail:
            return starts_of(self.task, self.plant, rng, count)
        spread = random_starts(rng, count - count // 4)
        spread[:, THETA] = 2 * np.pi * (np.arange(len(spread)) + 0.5) / len(spread) - np.pi
        return np.concatenate([hanging_starts(rng, count // 4), spread]) * self._start_scale

    @property
    def _start_scale(self) -> Array:
        """Near enough to get home in time, and slow enough to stop well short of the rail's end."""
        plant = self.plant
        top_speed = plant.max_force / plant.cart_friction if plant.cart_friction else math.inf
        reach = min(2 * plant.pole_length, plant.rail_limit / 4 or math.inf, top_speed * self.seconds / 8)
        distance = reach / START_RANGE[X]
        braking = min(plant.gravity, 2 * plant.max_force / plant.mass) / _USUAL.gravity
        scale = np.ones(plant.state_size)
        scale[X], scale[X_DOT] = distance, math.sqrt(distance * braking)
        scale[THETA_DOT] = plant.swing_rate / _USUAL.swing_rate
        return scale
