"""What any critic does: it predicts returns, and learns from each batch to predict them better."""

from collections.abc import Callable
from typing import NamedTuple

import torch

from swingup.policy.config import Config
from swingup.policy.learn.experience import Predictions
from swingup.policy.models.scores import Scores
from swingup.policy.rollout.batch import Batch
from swingup.sim.physics import Array


class ValueFunction(NamedTuple):
    """A critic's V, frozen at one moment, for looking at."""

    at: Callable[[Array], Array]  # [n] for states [n, state size]; under a finite horizon, at its start
    horizon: int
    discount: float

    @property
    def most_steps(self) -> float:
        """What a reward of 1 a step can come to."""
        return self.horizon if self.discount == 1 else 1 / (1 - self.discount)


class Critic:
    """This one is for the methods that need none: it predicts 0, and learns nothing."""

    def predict_and_learn(self, batch: Batch, scores: Scores, config: Config, iteration: int) -> Predictions:
        return Predictions(torch.zeros_like(batch.alive))

    def finish_learning(self) -> None:
        """One may still be learning on another core while the policy takes its step."""

    def value_function(self, config: Config, iteration: int) -> ValueFunction | None:
        return None
