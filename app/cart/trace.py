"""Where the user's cart has been since it was last put somewhere."""

from collections import deque
from typing import NamedTuple

import numpy as np

from swingup.policy.evaluation.standard import step_weight
from swingup.sim.physics import Array
from swingup.sim.plant import Plant, Task
from swingup.sim.task import UPRIGHT_ANGLE, cost_parts

TRACE_SECONDS, _MOST_STEPS = 6.0, 1200


class Step(NamedTuple):
    """A state, and what acted on it until the next. The fields are the columns of `--record`."""

    time: float
    x: float
    x_dot: float
    theta: float
    theta_dot: float
    force: float
    push: float
    controller: str


class Trace:
    def __init__(self, time: float) -> None:
        self.began = time
        self.cost = 0.0
        self.upright_after: float | None = None  # seconds from the start until it came up to stay
        self._recent: deque[tuple[float, ...]] = deque(maxlen=_MOST_STEPS)

    def add(self, step: Step, task: Task, plant: Plant) -> None:
        self.cost += step_weight(plant) * sum(cost_parts(task, step.x, step.theta)) if self._recent else 0
        if abs(step.theta) >= UPRIGHT_ANGLE:
            self.upright_after = None
        elif self.upright_after is None:
            self.upright_after = round(step.time - self.began, 6)
        self._recent.append(step[:5])
        while self._recent[0][0] < step.time - TRACE_SECONDS:
            self._recent.popleft()

    def until(self, time: float, state: Array, seconds: float) -> Array:
        """Rows of time, x, ẋ, θ and θ̇ for the last so many seconds, which end at the present state."""
        recent = (row for row in self._recent if row[0] >= time - seconds)
        return np.array([*recent, (time, *state)]).T.copy()
