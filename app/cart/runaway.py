"""Tells when a controller has lost the cart on screen, which is then put back at its start."""

from swingup.sim.physics import Array
from swingup.sim.plant import THETA_DOT, X_DOT, Plant, X

_FAR, _WILD = 10.0, 6.0  # pole lengths from home; swing rates
_LEAST_FAR = 5.0  # m, since even a short pole may start 2 m out
_PATIENCE_SECONDS = 1.5  # of going still further
_GRACE_SECONDS = 5.0  # to recover from what the user has done


class RunawayGuard:
    def __init__(self) -> None:
        self._straying = 0.0
        self._free_until = 0.0

    def excuse(self, time: float) -> None:
        """The user is pushing."""
        self._straying, self._free_until = 0.0, time + _GRACE_SECONDS

    def is_astray(self, plant: Plant, state: Array, home: float, time: float) -> bool:
        """Far off or whirling, so that a new controller could not show what it can do."""
        is_wild = abs(state[THETA_DOT]) > _WILD * plant.poles * plant.swing_rate
        return time >= self._free_until and (is_wild or _is_far(plant, state[X] - home))

    def has_lost(self, plant: Plant, state: Array, home: float, time: float) -> bool:
        """After each step. One that is far off but on its way home is not lost."""
        offset = state[X] - home
        if time < self._free_until or not _is_far(plant, offset):
            self._straying = 0.0
        elif offset * state[X_DOT] >= 0:
            self._straying += plant.dt
        return self._straying > _PATIENCE_SECONDS


def _is_far(plant: Plant, offset: float) -> bool:
    return abs(offset) > max(_FAR * plant.length, _LEAST_FAR)
