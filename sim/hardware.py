"""What lies between a controller and the machine: sensors that err, and a motor that hears late or seldom."""

import math

import numpy as np
from numpy.typing import NDArray

from swingup.sim.physics import Array, Real, wrap
from swingup.sim.plant import Plant


def blend(newer: Real, older: Real, share: Real) -> Real:
    return newer + share * (older - newer)


def misread(states: Array, errors: Array) -> Array:
    """Both are [4, ...]."""
    sensed: Array = states + errors
    sensed[2] = wrap(sensed[2])
    return sensed


class Hardware:
    """The motor takes up one command in `hold_steps`, and acts on it `delay` later.

    A delay that ends within a time step gives that step the mean of the two forces.
    """

    def __init__(self, plant: Plant) -> None:
        lateness = round(plant.delay / plant.dt, 9)
        self._delay, self._hold = math.floor(lateness), plant.hold_steps
        self.share = lateness - self._delay  # of the older command
        self.memory = self._delay + self._hold if lateness or self._hold > 1 else 0  # in steps
        self._spreads = np.array(
            [plant.position_noise, plant.speed_noise, plant.angle_noise, plant.spin_noise], np.float32
        )
        self.is_noisy = bool(self._spreads.any())

    def errors(self, rng: np.random.Generator, *shape: int) -> Array:
        """[4, *shape]."""
        errors = rng.standard_normal((4, *shape), np.float32)
        errors.T[...] *= self._spreads
        return errors

    def rows(self, clock: int, steps: int) -> NDArray[np.int64]:
        """[steps, 2]: each step's newer and older command, in a table that starts `memory` earlier."""
        heard = clock + np.arange(steps)[:, None] - self._delay - np.arange(2)
        rows: NDArray[np.int64] = heard - heard % self._hold - clock + self.memory
        return rows

    def forces(self, commands: Array, clock: int = 0) -> Array:
        """[steps, carts] for commands [memory + steps, carts]."""
        if not self.memory:
            return commands
        newer, older = commands[self.rows(clock, len(commands) - self.memory).T]
        forces: Array = blend(newer, older, self.share)
        return forces


class LiveHardware(Hardware):
    """For carts that are stepped one step at a time."""

    def __init__(self, plant: Plant, carts: int, rng: np.random.Generator) -> None:
        super().__init__(plant)
        self._commands, self._clock, self._rng = np.zeros((self.memory + 1, carts)), 0, rng

    def sense(self, states: Array) -> Array:
        """[carts, 4]."""
        return misread(states.T, self.errors(self._rng, len(states))).T if self.is_noisy else states

    def pass_on(self, commands: Array) -> Array:
        """The forces that act in this step."""
        self._commands = np.vstack([self._commands[1:], commands])
        self._clock += 1
        forces: Array = self.forces(self._commands, self._clock - 1)[0].copy()
        return forces

    def clear(self, carts: Real) -> None:
        """They have been put somewhere new, with nothing on its way to them."""
        self._commands[:, carts] = 0
