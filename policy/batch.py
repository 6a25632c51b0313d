"""Experience: worlds run under the policy, gathered into the batch that a learner sees."""

from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor

from swingup.policy.config import Config
from swingup.policy.gaussian import GaussianPolicy
from swingup.policy.network import observe
from swingup.policy.rollout import roll_out
from swingup.sim.physics import Array
from swingup.sim.task import cost_parts, random_starts


@dataclass(frozen=True)
class Batch:
    """States, actions and rewards: all that a model-free learner may know."""

    observations: Tensor  # [INPUTS, steps + 1, worlds]
    states: Tensor  # [4, steps + 1, worlds]
    actions: Tensor  # [steps, worlds], as sampled, before the force was clipped
    rewards: Tensor  # [steps, worlds], for the state reached

    @property
    def acted_on(self) -> Tensor:
        """The observation behind each action, [INPUTS, steps × worlds]."""
        return self.observations[:, :-1].flatten(1)


class Worlds:
    """The training carts. Under the discounted objective they run on from one batch to the next."""

    def __init__(self, rng: np.random.Generator) -> None:
        self._rng = rng
        self._states: Array = np.empty((0, 4))
        self._steps = 0

    def collect(self, config: Config, policy: GaussianPolicy, position_boost: float) -> Batch:
        learner = config.learner
        starts = random_starts(self._rng, learner.worlds)
        if learner.objective == "discounted":
            # Ages are staggered, so that every batch holds both swinging and balancing.
            kept = self._states[: learner.worlds]
            ages = self._steps + np.arange(len(kept)) * learner.episode_steps // learner.worlds
            running = np.flatnonzero(ages % learner.episode_steps >= learner.horizon)
            starts[running] = kept[running]
        noise = self._rng.standard_normal((learner.horizon, learner.worlds), np.float32)
        states, actions = roll_out(config.plant, policy, starts, noise)
        self._states, self._steps = states[:, -1].T, self._steps + learner.horizon
        angle_cost, position_cost = cost_parts(config.task, states[0, 1:], states[2, 1:])
        rewards = -(angle_cost + position_boost * position_cost)
        rewards -= learner.effort_weight * actions.clip(-1, 1) ** 2
        observations = np.stack(observe(policy.input_scale, *states))
        return Batch(*map(torch.from_numpy, (observations, states, actions, rewards)))
