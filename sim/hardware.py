"""What lies between a controller and the machine: sensors that err, and a motor that hears late or seldom."""

import functools
import math

import numpy as np
from numpy.typing import NDArray

from swingup.sim.physics import Array, Real, wrapped
from swingup.sim.plant import Plant


def blend(newer: Real, older: Real, share: Real) -> Real:
    return newer + share * (older - newer)


class Hardware:
    """The motor takes up one command in `hold_steps`, and acts on it `delay` later.

    A delay that ends within a time step gives that step the mean of the two forces.
    """

    def __init__(self, plant: Plant) -> None:
        lateness = round(plant.delay / plant.dt, 9)
        self._delay, self._hold = math.floor(lateness), plant.hold_steps
        self.share = lateness - self._delay  # of the older command
        self.memory = self._delay + self._hold if lateness or self._hold > 1 else 0  # in steps
        self._plant, self._spreads = plant, np.array(plant.sensor_noise, np.float32)
        self.is_noisy = bool(self._spreads.any())

    @staticmethod
    @functools.lru_cache(64)
    def of(plant: Plant) -> "Hardware":
        return Hardware(plant)

    def errors(self, rng: np.random.Generator, *shape: int) -> Array:
        """[state size, *shape]."""
        errors = rng.standard_normal((len(self._spreads), *shape), np.float32)
        errors.T[...] *= self._spreads
        return errors

    def misread(self, states: Array, errors: Array) -> Array:
        """Both are [state size, ...]."""
        return wrapped(self._plant, states + errors)

    def rows(self, clock: int, steps: int) -> NDArray[np.int64]:
        """[steps, 2]: each step's newer and older command, in a table that starts `memory` earlier."""
        heard = clock + np.arange(steps)[:, None] - self._delay - np.arange(2)
        rows: NDArray[np.int64] = heard - heard % self._hold - clock + self.memory
        return rows


class LiveHardware(Hardware):
    """For carts that are stepped one step at a time."""

    def __init__(self, plant: Plant, carts: int, rng: np.random.Generator) -> None:
        super().__init__(plant)
        self._commands, self._clock, self._rng = np.zeros((self.memory + 1, carts)), 0, rng

    def sense(self, states: Array) -> Array:
        """[carts, state size]."""
        return self.misread(states.T, self.errors(self._rng, len(states))).T if self.is_noisy else states

    def pass_on(self, commands: Array) -> Array:
        """The forces that act in this step."""
        self._commands = np.vstack([self._commands[1:], commands])
        newer, older = self._commands[self.rows(self._clock, 1)[0]] if self.memory else self._commands[[0, 0]]
        self._clock += 1
        forces: Array = blend(newer, older, self.share)
        return forces

    def clear(self, carts: Real) -> None:
        """They have been put somewhere new, with nothing on its way to them."""
        self._commands[:, carts] = 0
