"""What multiplies the score ψ = ∇ ln π: one pure function for each equation. Weights are [steps, worlds]."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple, TypeAlias

from torch import Tensor

from swingup.policy.config.settings import Learner
from swingup.policy.learn.fisher import Fisher
from swingup.policy.learn.linear_critic import Predictions
from swingup.policy.learn.returns import generalised_advantages, rewards_to_go
from swingup.policy.models.scores import Scores
from swingup.policy.rollout.worlds import Batch


@dataclass(frozen=True)
class Experience:
    """All that an estimator may use."""

    batch: Batch
    scores: Scores
    predictions: Predictions
    learner: Learner
    discount: float  # 1 unless the objective is discounted
    usual_return: float = 0.0  # the constant baseline: `mean_return` of an earlier batch

    @property
    def rewards(self) -> Tensor:
        return self.batch.rewards - self.predictions.average_reward

    @property
    def values(self) -> Tensor:
        return self.predictions.values[:-1]

    @property
    def alive(self) -> Tensor:
        return self.batch.alive[:-1]

    @cached_property
    def returns(self) -> Tensor:
        return rewards_to_go(self.rewards, self.predictions.values, self.discount)

    @property
    def mean_return(self) -> float:
        """The constant that leaves least variance. A step's noise counts by the square of its share."""
        shares = self.visits.double().square()
        return float((self.returns * shares).sum() / shares.sum().clamp(min=1e-300))

    @cached_property
    def visits(self) -> Tensor:
        """How much each step counts in the objective: 1, or γᵗ, or 1/steps in an average."""
        steps = len(self.alive)
        if self.learner.objective == "average-reward":
            return self.alive / steps
        if self.learner.objective == "discounted" and self.learner.discount_weighting:
            return self.alive * self.discount ** (self.batch.ages + self.alive.cumsum(0) - 1)
        return self.alive

    @cached_property
    def compatible_weights(self) -> Tensor:
        """The w whose wᵀψ best fits R̂ − V. The normal equations are F w = E[ψ (R̂ − V)]."""
        target = self.scores.weighted_sum(self.visits * (self.returns - self.values))
        fisher = Fisher(self.scores, self.visits, self.learner.damping)
        return fisher.solve(target / self.visits.sum().clamp(min=1e-30), self.learner.solver_steps)


Weights: TypeAlias = Callable[[Experience], Tensor]


class Estimator(NamedTuple):
    weights: Weights
    # An unbiased one stays so only if its critic has not seen these actions. The others gain by a fresh fit.
    is_unbiased: bool
    # A whole return has γᵗ inside it already.
    is_whole: bool


ESTIMATORS: dict[str, Estimator] = {}


def estimator(name: str, *, is_unbiased: bool = True, is_whole: bool = False) -> Callable[[Weights], Weights]:
    """`name` is one of the choices of the setting."""
    return lambda weights: ESTIMATORS.setdefault(name, Estimator(weights, is_unbiased, is_whole)).weights


@estimator("reinforce", is_whole=True)
def whole_return(experience: Experience) -> Tensor:
    """REINFORCE: every action is credited with all of its trajectory's rewards."""
    return experience.returns[:1].expand_as(experience.returns)


@estimator("rewards-to-go")
def later_rewards(experience: Experience) -> Tensor:
    """R̂ₜ: no action is credited with what came before it."""
    return experience.returns


def leave_one_out(experience: Experience) -> Tensor:
    """For each world, the mean R̂ₜ of the others that are still going."""
    returns, alive = experience.returns * experience.alive, experience.alive
    return (returns.sum(1, True) - returns) / (alive.sum(1, True) - alive).clamp(min=1)


BASELINES: dict[str, Callable[[Experience], Tensor | float]] = {
    "constant": lambda experience: experience.usual_return,
    "leave-one-out": leave_one_out,
    "value": lambda experience: experience.values,
}


@estimator("baseline")
def less_a_baseline(experience: Experience) -> Tensor:
    """R̂ₜ − b."""
    return experience.returns - BASELINES[experience.learner.baseline](experience)


@estimator("actor-critic", is_unbiased=False)
def two_approximators(experience: Experience) -> Tensor:
    """q_w(s, a) − V_v(s)."""
    assert experience.predictions.action_values is not None
    return experience.predictions.action_values - experience.values


@estimator("compatible")
def compatible(experience: Experience) -> Tensor:
    """wᵀψ."""
    return experience.scores.along(experience.compatible_weights)


@estimator("gae", is_unbiased=False)
def gae(experience: Experience) -> Tensor:
    """Σ_k (γλ)ᵏ δ_{t+k}."""
    values, trace = experience.predictions.values, experience.learner.gae_lambda
    return generalised_advantages(experience.rewards, values, experience.discount, trace)
