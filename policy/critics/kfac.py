"""A neural critic that is symmetric by construction, and that K-FAC fits while the policy takes its step."""

import math
from collections.abc import Callable

import numpy as np
import torch
from torch import Tensor

from swingup.policy.config import Config
from swingup.policy.config.settings import Learner
from swingup.policy.critics.neural import NeuralCritic
from swingup.policy.learn.experience import Predictions
from swingup.policy.learn.kfac import Kfac
from swingup.policy.models.inputs import input_count
from swingup.policy.models.scores import Scores
from swingup.policy.models.twin_scores import outputs_of
from swingup.policy.models.twins import Twins
from swingup.policy.rollout.batch import Batch
from swingup.policy.runtime.parallel import meanwhile
from swingup.policy.runtime.state_dicts import StateDict

_DAMPING = 0.006


class KfacCritic(NeuralCritic):
    def __init__(self, config: Config, rng: np.random.Generator) -> None:
        super().__init__(config, rng)
        learner = config.learner
        odd = input_count(learner.inputs, config.plant, only_odd=True) if config.is_mirrored else 0
        pairs = math.ceil(learner.critic_width / 2)
        self._network = Twins(self._input_count, odd, pairs, 2, "relu", is_even=True)
        self._weights = torch.from_numpy(self._network.initial_weights(rng, 1))
        self._kfac = Kfac(self._network, rng)
        self._optimisers = {"kfac": self._kfac}
        self._reward_size = 0.0  # in the first batch. A step has a set length, so it needs this scale
        self._finish: Callable[[], None] = lambda: None

    def predict_and_learn(self, batch: Batch, scores: Scores, config: Config, iteration: int) -> Predictions:
        self._reward_size = self._reward_size or float(batch.rewards.abs().mean())
        return super().predict_and_learn(batch, scores, config, iteration)

    def _values(self, weights: Tensor, inputs: Tensor) -> Tensor:
        (outputs,) = outputs_of(self._network, weights.numpy(), inputs.numpy())
        return torch.from_numpy(self._unit * self._reward_size * outputs)

    def _fit(self, inputs: Tensor, targets: Tensor, alive: Tensor, learner: Learner, rate: float) -> None:
        goals = targets.numpy()[None] / (self._unit * self._reward_size or 1)
        weights, radius = self._weights.numpy(), rate**2 / 2  # which with σ = 1 moves the outputs by the rate

        def fit() -> None:
            fitted = self._kfac.climb(
                weights, inputs.numpy(), goals, alive, learner, radius=radius, damping=_DAMPING
            )
            self._weights = torch.from_numpy(fitted)

        self._finish = meanwhile(fit)

    def finish_learning(self) -> None:
        self._finish()

    def state_dict(self) -> StateDict:
        return {**super().state_dict(), "reward_size": np.array([self._reward_size])}

    def load_state_dict(self, state: StateDict) -> None:
        super().load_state_dict(state)
        self._reward_size = state["reward_size"].item()
