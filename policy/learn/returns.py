"""Sums of rewards along trajectories.

Rewards and results are [steps, worlds]. Values are [steps + 1, worlds]: the last row is what follows the
batch. That is V at a time limit, and zero after a failure or a finite horizon.
"""

import torch
from torch import Tensor

from swingup.policy.models.loops import sum_backward


def accumulate(terms: Tensor, factor: float) -> Tensor:
    """Replace each of terms [steps, worlds] with Σ_k factorᵏ · terms[t + k], in place."""
    sum_backward(terms.numpy(), factor)
    return terms


def rewards_to_go(rewards: Tensor, values: Tensor, discount: float) -> Tensor:
    """R̂ₜ = Σ_{j≥t} γ^{j−t} r_j, continued by the last value."""
    return accumulate(torch.cat([rewards, values[-1:]]), discount)[:-1]


def generalised_advantages(rewards: Tensor, values: Tensor, discount: float, trace: float) -> Tensor:
    """GAE(λ): Σ_k (γλ)ᵏ δ_{t+k}, with δₜ = rₜ + γV(sₜ₊₁) − V(sₜ)."""
    return accumulate(rewards + discount * values[1:] - values[:-1], discount * trace)
