"""Fresh batches of a policy that is not learning, and critics fitted to them."""

import dataclasses
from typing import NamedTuple

import numpy as np
import torch

from swingup.policy.config import Config
from swingup.policy.config.settings import Learner
from swingup.policy.critics.linear import Features, LinearCritic, basis_for
from swingup.policy.learn.experience import Experience
from swingup.policy.models.model import Model
from swingup.policy.models.policy import Policy
from swingup.policy.models.scores import Scores
from swingup.policy.rollout.batch import Batch
from swingup.policy.rollout.worlds import Worlds

_FITTING_STEPS = 40_000
_FITTING_TRACE = 0.95
_BURN_IN = 6  # restart times; after that, one cart in 400 has never restarted


class ScoredBatch(NamedTuple):
    batch: Batch
    scores: Scores
    features: Features

    def with_rewards(self, rewards: torch.Tensor) -> "ScoredBatch":
        return self._replace(batch=dataclasses.replace(self.batch, rewards=rewards))


class BatchSource:
    """Batches that are independent of each other, and of training."""

    def __init__(self, config: Config, policy: Policy, discount: float, rng: np.random.Generator) -> None:
        self.config, self.discount, self.basis = config, discount, basis_for(config, rng)
        self._policy, self._rng = policy, rng
        self._model = Model(policy.network, torch.tensor(policy.parameters))

    def draw(self, config: Config | None = None) -> ScoredBatch:
        config, policy, worlds = config or self.config, self._policy, Worlds(self._rng)
        if (
            config.learner.objective == "average-reward"
        ):  # its states must be from the stationary distribution
            for _ in range(_BURN_IN * config.learner.episode_steps // config.batch_length + 1):
                worlds.run(config, policy, config.learner.worlds)
        batch = worlds.collect(config, policy)
        scores = self._model.scores(batch.inputs[:, :-1], batch.actions)
        return ScoredBatch(
            batch, scores, LinearCritic(config, self.basis).features_of(batch, scores, self.discount)
        )

    def draw_for_fitting(self) -> ScoredBatch:
        worlds = min(1024, max(24, _FITTING_STEPS // self.config.batch_length))
        return self.draw(self.config.replace(worlds=worlds))


class FittedCritic:
    """Fitted once, to a batch that is used for nothing else."""

    def __init__(self, source: BatchSource, draw: ScoredBatch) -> None:
        learner = dataclasses.replace(
            source.config.learner, gae_lambda=_FITTING_TRACE, thinning=4, critic_ridge=1e-5
        )
        self.critic = LinearCritic(source.config, source.basis)
        self._discount = source.discount
        self._usual_return = 0.0
        self.critic.fit(draw.features, draw.batch.rewards, learner, source.discount)
        self._usual_return = self.experience(draw, learner).mean_return

    def experience(self, draw: ScoredBatch, learner: Learner) -> Experience:
        predictions = self.critic.predict(draw.features)
        return Experience(draw.batch, draw.scores, predictions, learner, self._discount, self._usual_return)
