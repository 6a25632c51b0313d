"""Fresh batches of a policy that is not learning, and critics fitted to them."""

import dataclasses
from typing import NamedTuple

import numpy as np
import torch

from swingup.policy.batch import Batch, Worlds
from swingup.policy.config import Config
from swingup.policy.critic import Critic
from swingup.policy.estimators import Evidence
from swingup.policy.features import Basis, Features
from swingup.policy.scores import Scores
from swingup.policy.settings import Learner
from swingup.policy.snapshot import Policy

_FITTING_STEPS = 40_000
_FITTING_TRACE = 0.95
_BURN_IN = 6  # restart times; after that, one cart in 400 has never restarted


class Draw(NamedTuple):
    batch: Batch
    scores: Scores
    features: Features

    def with_unit_rewards(self) -> "Draw":
        return self._replace(
            batch=dataclasses.replace(self.batch, rewards=torch.ones_like(self.batch.rewards))
        )


class Source:
    """Batches that are independent of each other, and of training."""

    def __init__(self, config: Config, policy: Policy, discount: float, rng: np.random.Generator) -> None:
        self.config, self.discount, self.basis = config, discount, Basis(config, rng)
        self._policy, self._rng = policy, rng

    def draw(self, config: Config | None = None) -> Draw:
        config, policy, worlds = config or self.config, self._policy, Worlds(self._rng)
        if (
            config.learner.objective == "average-reward"
        ):  # its states must come from the stationary distribution
            for _ in range(_BURN_IN * config.learner.episode_steps // config.batch_length + 1):
                worlds.run(config, policy, config.learner.worlds)
        batch = worlds.collect(config, policy)
        scores = Scores(
            policy.network, torch.tensor(policy.parameters), batch.observations[:, :-1], batch.actions
        )
        return Draw(batch, scores, self.basis.of_batch(batch, scores, self.discount))

    def draw_for_fitting(self) -> Draw:
        worlds = min(1024, max(24, _FITTING_STEPS // self.config.batch_length))
        return self.draw(self.config.replace(worlds=worlds))


class FittedCritic:
    """Fitted once, to a batch that is used for nothing else."""

    def __init__(self, source: Source, draw: Draw) -> None:
        learner = dataclasses.replace(
            source.config.learner, gae_lambda=_FITTING_TRACE, thinning=4, critic_ridge=1e-5
        )
        self.critic, self._discount, self._usual_return = Critic(learner.objective), source.discount, 0.0
        self.critic.fit(draw.features, draw.batch.rewards, learner, source.discount)
        self._usual_return = self.evidence(draw, learner).mean_return

    def evidence(self, draw: Draw, learner: Learner) -> Evidence:
        forecast = self.critic.forecast(draw.features)
        return Evidence(draw.batch, draw.scores, forecast, learner, self._discount, self._usual_return)
