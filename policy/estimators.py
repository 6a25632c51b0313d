"""What multiplies the score ψ = ∇ ln π. One pure function for each equation.

Rewards and results are [steps, worlds]. Values are [steps + 1, worlds]: the last row is what follows
the batch, which is V at a time limit and zero where nothing follows.
"""

from collections.abc import Callable

import torch
from torch import Tensor

from swingup.policy.settings import Learner
from swingup.sim.task import UPRIGHT_ANGLE


def discounted_sums(terms: Tensor, factor: float, tail: Tensor | None = None) -> Tensor:
    """sums[t] = terms[t] + factor · sums[t + 1], with `tail` or zero after the last."""
    sums, following = terms.numpy().copy(order="K"), 0.0 if tail is None else tail.numpy()
    for row in sums[::-1]:  # in numpy, which has less overhead for each short row
        row += factor * following
        following = row
    return torch.from_numpy(sums)


def rewards_to_go(rewards: Tensor, values: Tensor, discount: float) -> Tensor:
    """R̂ₜ = Σ_{j≥t} γ^{j−t} r_j, continued by the last value."""
    return discounted_sums(rewards, discount, values[-1])


def generalised_advantages(rewards: Tensor, values: Tensor, discount: float, trace: float) -> Tensor:
    """GAE(λ): Σ_k (γλ)ᵏ δ_{t+k}, with δₜ = rₜ + γV(sₜ₊₁) − V(sₜ)."""
    errors = rewards + discount * values[1:] - values[:-1]
    return discounted_sums(errors, discount * trace)


def upright_emphasis(theta: Tensor, focus: float) -> Tensor:
    """A factor of 1 + focus at upright that falls to about 1 in the swing.

    Advantages while balancing are tiny beside those of the swing, and would otherwise drown in its noise.
    """
    return 1 + focus * (1 + (theta / UPRIGHT_ANGLE).square()).reciprocal()


ESTIMATORS: dict[str, Callable[[Tensor, Tensor, float, Learner], Tensor]] = {
    "rewards-to-go": lambda rewards, values, discount, _: rewards_to_go(rewards, values, discount),
    "gae": lambda rewards, values, discount, learner: generalised_advantages(
        rewards, values, discount, learner.gae_lambda
    ),
}
