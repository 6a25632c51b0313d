"""A few trajectories of the policy on screen, computed in the background for the plots."""

from typing import NamedTuple

import numpy as np

from swingup.app import loading
from swingup.app.jobs import Priority, Work, Worker
from swingup.policy.snapshot import Policy
from swingup.sim.physics import Array, plotted_degrees
from swingup.sim.task import GOALS, HANGING

_COUNT = 6


class Paths(NamedTuple):
    """In the swing-up, the first is from hanging at rest."""

    times: Array
    angles: Array  # [count, times], in degrees, with a gap (NaN) wherever one wraps round
    positions: Array
    is_swing_up: bool


class Preview:
    def __init__(self, worker: Worker) -> None:
        self.paths: Paths | None = None
        self._worker = worker
        self._policy: Policy | None = None

    def follow(self, policy: Policy | None) -> None:
        if policy and policy is not self._policy:
            self._policy = policy
            self._worker.submit("preview", self._work(policy), Priority.SCREEN)

    def _work(self, policy: Policy) -> Work:
        yield from loading.wait_for_compiler()
        from swingup.policy.evaluation import RETURN_STEPS, mean_paths

        goal = GOALS[policy.config.task.goal]
        starts = goal.starts(np.random.default_rng(1), _COUNT)
        if not goal.fails:
            starts[0] = HANGING
        states = mean_paths(policy, starts, RETURN_STEPS)
        states = np.where(goal.alive(states), states, np.nan)[:, ::2]
        x, _, theta, _ = np.ascontiguousarray(states.transpose(0, 2, 1), np.float64)
        times = 2 * policy.config.plant.dt * np.arange(x.shape[1])
        self.paths = Paths(times, plotted_degrees(theta), x, is_swing_up=not goal.fails)
