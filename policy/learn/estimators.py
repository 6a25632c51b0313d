"""How each action gets its credit, which is what multiplies its score ψ = ∇ ln π.

An estimator is a function from arrays to the credit [steps, worlds]. It is given whatever it names of
`OFFERED`, which `Experience` describes. Naming `values` asks for a critic.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, Any, TypeVar

from swingup.policy.config.registry import ESTIMATORS, Estimator, arguments_of, register, source_of_caller
from swingup.policy.learn.returns import discounted_sums

if TYPE_CHECKING:
    from torch import Tensor

    from swingup.policy.models.scores import Scores

Function = TypeVar("Function", bound=Callable[..., Any])

OFFERED = (
    "rewards", "returns", "values", "action_values", "baselines", "states", "actions", "alive", "discount",
    "gae_lambda", "scores", "compatible_weights",
)  # fmt: skip


def estimator(
    name: str, *, uses_whole_return: bool = False, fits_critic_first: bool = False
) -> Callable[[Function], Function]:
    """Register one, under the name that the setting `estimator` then takes.

    A whole return has γᵗ inside it already. A critic that has seen the batch's own actions is more up to
    date, but would bias an estimator that is otherwise unbiased. Only the linear critic can be fitted first.
    """
    path, _, sha256 = source_of_caller(name)

    def add(function: Function) -> Function:
        arguments = arguments_of(function, OFFERED)
        entry = Estimator(function, arguments, path, sha256, uses_whole_return, fits_critic_first)
        register(ESTIMATORS, name, entry)
        return function

    return add


@estimator("reinforce", uses_whole_return=True)
def whole_return(returns: Tensor) -> Tensor:
    """R̂₀: every action is credited with all of its trajectory's rewards (Williams, 1992).

    returns: [steps, worlds].
    """
    return returns[:1].expand_as(returns)


@estimator("rewards-to-go")
def later_rewards(returns: Tensor) -> Tensor:
    """R̂ₜ: no action is credited with what came before it (Sutton and Barto, 2018, §13.3).

    returns: [steps, worlds].
    """
    return returns


@estimator("baseline")
def less_a_baseline(returns: Tensor, baselines: Tensor) -> Tensor:
    """R̂ₜ − b: how much better than usual things went (Sutton and Barto, 2018, §13.4).

    returns, baselines: [steps, worlds].
    """
    return returns - baselines


def leave_one_out(returns: Tensor, alive: Tensor) -> Tensor:
    """A baseline: for each world, the mean R̂ₜ of the others that are still going (Kool et al., 2019).

    returns, alive: [steps, worlds].
    """
    returns = returns * alive
    return (returns.sum(1, True) - returns) / (alive.sum(1, True) - alive).clamp(min=1)


@estimator("actor-critic", fits_critic_first=True)
def two_approximators(action_values: Tensor, values: Tensor) -> Tensor:
    """q(sₜ, aₜ) − V(sₜ), both learned (Sutton et al., 2000).

    action_values: [steps, worlds]. values: [steps + 1, worlds].
    """
    return action_values - values[:-1]


@estimator("compatible")
def compatible(scores: Scores, compatible_weights: Tensor) -> Tensor:
    """u · ψₜ, with the u that best fits R̂ₜ − V(sₜ) (Sutton et al., 2000; Kakade, 2002).

    compatible_weights: u, as long as the policy's weights.
    """
    return scores.along(compatible_weights)


@estimator("gae", fits_critic_first=True)
def gae(rewards: Tensor, values: Tensor, discount: float, gae_lambda: float) -> Tensor:
    """Σ_k (γλ)ᵏ δₜ₊ₖ, where δₜ is how much better one step went than V expected (Schulman et al., 2016).

    rewards: [steps, worlds]. values: [steps + 1, worlds].
    """
    deltas = rewards + discount * values[1:] - values[:-1]
    return discounted_sums(deltas, discount * gae_lambda)
