"""A batch, and all that follows from it. An estimator is given whichever of these it names."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import torch
from torch import Tensor

from swingup.policy.config.settings import Learner
from swingup.policy.learn.estimators import leave_one_out
from swingup.policy.learn.fisher import Fisher
from swingup.policy.learn.returns import rewards_to_go
from swingup.policy.models.scores import Scores
from swingup.policy.rollout.batch import Batch


class Predictions(NamedTuple):
    """A critic's."""

    values: Tensor  # V, [steps + 1, worlds]
    average_reward: float = 0.0  # r̄; zero under the other objectives
    action_values: Tensor | None = None  # q, [steps, worlds]


@dataclass(frozen=True)
class Experience:
    """Each tensor is [steps, worlds] unless it says otherwise."""

    batch: Batch
    scores: Scores
    predictions: Predictions
    learner: Learner
    discount: float  # γ as it is now, and 1 unless the objective is discounted
    usual_return: float = 0.0  # the constant baseline: `mean_return` of an earlier batch

    @property
    def gae_lambda(self) -> float:
        return self.learner.gae_lambda

    @property
    def states(self) -> Tensor:
        """[state size, steps + 1, worlds]."""
        return self.batch.states

    @property
    def actions(self) -> Tensor:
        return self.batch.actions

    @property
    def alive(self) -> Tensor:
        """1 for the steps that took place, and 0 for those after a failure."""
        return self.batch.alive[:-1]

    @property
    def rewards(self) -> Tensor:
        return self.batch.rewards - self.predictions.average_reward

    @cached_property
    def returns(self) -> Tensor:
        """The rewards-to-go."""
        return rewards_to_go(self.rewards, self.values, self.discount)

    @property
    def values(self) -> Tensor:
        """The critic's V, [steps + 1, worlds]."""
        return self.predictions.values

    @property
    def action_values(self) -> Tensor | None:
        """Its q."""
        return self.predictions.action_values

    @property
    def baselines(self) -> Tensor:
        """As the setting `baseline` chooses."""
        if self.learner.baseline == "constant":
            return torch.full_like(self.returns, self.usual_return)
        if self.learner.baseline == "leave-one-out":
            return leave_one_out(self.returns, self.alive)
        return self.values[:-1]

    @property
    def mean_return(self) -> float:
        """The constant that leaves least variance. A step's noise counts by the square of its share."""
        shares = self.step_weights.double().square()
        return float((self.returns * shares).sum() / shares.sum().clamp(min=1e-300))

    @cached_property
    def step_weights(self) -> Tensor:
        """How much each step counts in the objective: 1, or γᵗ, or 1/steps in an average."""
        if self.learner.objective == "average-reward":
            return self.alive / len(self.alive)
        if self.learner.objective == "discounted" and self.learner.discount_weighting:
            return self.alive * self.discount ** (self.batch.ages + self.alive.cumsum(0) - 1)
        return self.alive

    @cached_property
    def compatible_weights(self) -> Tensor:
        """The u whose u · ψ best fits R̂ − V. The normal equations are F u = E[ψ (R̂ − V)]."""
        target = self.scores.weighted_sum(self.step_weights * (self.returns - self.values[:-1]))
        fisher = Fisher(self.scores, self.step_weights, self.learner.damping)
        return fisher.solve(target / self.step_weights.sum().clamp(min=1e-30), self.learner.solver_steps)
