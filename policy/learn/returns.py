"""Sums of rewards along trajectories.

Rewards and results are [steps, worlds]. Values are [steps + 1, worlds]: the last row is what follows the
batch. That is V at a time limit, and zero after a failure or a finite horizon.
"""

from __future__ import annotations

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from torch import Tensor


def discounted_sums(terms: Tensor, factor: float) -> Tensor:
    """Σ_k factorᵏ · terms[t + k], for each t."""
    # The settings import this file, and these are slow to load.
    import torch

    from swingup.policy.learn.loops import sum_backward

    sums = terms.numpy().astype("float32", order="C")  # a copy
    sum_backward(sums, factor)
    return torch.from_numpy(sums)


def rewards_to_go(rewards: Tensor, values: Tensor, discount: float) -> Tensor:
    """R̂ₜ = Σ_{j≥t} γ^{j−t} r_j, continued by the last value."""
    terms = values.clone()
    terms[:-1] = rewards
    return discounted_sums(terms, discount)[:-1]
