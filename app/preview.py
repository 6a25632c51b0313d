"""A few trajectories of the policy on screen, computed in the background for the plots."""

from typing import NamedTuple

import numpy as np

from swingup.app import loading
from swingup.app.jobs import Priority, Work, Worker
from swingup.policy.gaussian import GaussianPolicy
from swingup.sim.physics import Array
from swingup.sim.task import HANGING, random_starts

_COUNT = 6


class Paths(NamedTuple):
    """The first is from hanging at rest."""

    times: Array
    angles: Array  # [count, times], in degrees, with a gap (NaN) wherever one wraps round
    positions: Array


class Preview:
    def __init__(self, worker: Worker) -> None:
        self.paths: Paths | None = None
        self._worker = worker
        self._policy: GaussianPolicy | None = None

    def follow(self, policy: GaussianPolicy | None) -> None:
        if policy and policy is not self._policy:
            self._policy = policy
            self._worker.submit("preview", self._work(policy), Priority.SCREEN)

    def _work(self, policy: GaussianPolicy) -> Work:
        yield from loading.wait_for_compiler()
        from swingup.policy.evaluation import RETURN_STEPS, mean_paths

        starts = np.vstack([HANGING, random_starts(np.random.default_rng(1), _COUNT - 1)])
        states = mean_paths(policy, starts, RETURN_STEPS)[:, ::2]
        x, _, theta, _ = np.ascontiguousarray(states.transpose(0, 2, 1), np.float64)
        angles = np.where(np.abs(np.diff(theta, prepend=theta[:, :1])) > np.pi, np.nan, np.degrees(theta))
        self.paths = Paths(2 * policy.config.plant.dt * np.arange(x.shape[1]), angles, x)
