"""Where the user's cart has been since it was last put somewhere, and what it has earned."""

import math
from collections import deque
from typing import NamedTuple

import numpy as np

from swingup.policy.evaluation.standard import step_weight
from swingup.sim.errors import SettingError
from swingup.sim.physics import Array
from swingup.sim.plant import Plant
from swingup.sim.task import Task, is_upright

TRACE_SECONDS, _MOST_STEPS = 6.0, 1200


class Step(NamedTuple):
    """A state, and what acted on it until the next."""

    time: float
    state: tuple[float, ...]
    force: float
    push: float
    controller: str


class Trace:
    def __init__(self, time: float) -> None:
        self.began = time
        self.reward = 0.0  # the return so far, as the standard test would count it
        self.upright_after: float | None = None  # seconds from the start until it came up to stay
        self._recent: deque[tuple[float, ...]] = deque(maxlen=_MOST_STEPS)

    def add(self, time: float, state: Array) -> None:
        if not is_upright(state):
            self.upright_after = None
        elif self.upright_after is None:
            self.upright_after = round(time - self.began, 6)
        self._recent.append((time, *state.tolist()))
        while self._recent[0][0] < time - TRACE_SECONDS:
            self._recent.popleft()

    def earn(self, task: Task, plant: Plant, state: Array, force: float) -> None:
        try:
            (reward,) = task.rewards(plant, state[:, None], np.array([force]))
        except SettingError:  # the user's formula has no value there, which training reports
            reward = math.nan
        self.reward += float(reward) * (1 if task.can_fail else step_weight(plant))

    def until(self, time: float, state: Array, seconds: float) -> tuple[Array, Array]:
        """The times [n] and states [state size, n] of the last so many seconds, which end at the present."""
        recent = (row for row in self._recent if row[0] >= time - seconds)
        table = np.array([*recent, (time, *state)]).T.copy()
        return table[0], table[1:]
