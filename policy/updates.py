"""How a gradient becomes a step."""

from collections.abc import Callable
from typing import Protocol

import numpy as np
import torch
from torch import Tensor

from swingup.policy.distributions import distribution_at
from swingup.policy.fisher import Fisher
from swingup.policy.gradient import Estimate


class Update(Protocol):
    def __call__(self, estimate: Estimate, shrink: float) -> Tensor:
        """The change to the parameters. `shrink` divides the learning rate or the KL radius."""


def plain_ascent(estimate: Estimate, shrink: float) -> Tensor:
    return estimate.evidence.learner.ascent_rate / shrink * estimate.gradient


class Adam:
    def __init__(self, size: int) -> None:
        # Adam never reads the parameters, so stepping from zero gives the change itself.
        self._change = torch.zeros(size)
        self._adam = torch.optim.Adam([self._change], maximize=True)

    def __call__(self, estimate: Estimate, shrink: float) -> Tensor:
        self._adam.param_groups[0]["lr"] = estimate.evidence.learner.learning_rate / shrink
        self._change.zero_().grad = estimate.gradient
        self._adam.step()
        return self._change.clone()


def natural_step(estimate: Estimate, shrink: float) -> Tensor:
    """The step along (F + damping)⁻¹∇J whose KL divergence is, to second order, at most the radius."""
    evidence, learner = estimate.evidence, estimate.evidence.learner
    stride = learner.thinning
    fisher = Fisher(evidence.scores.thinned(stride), evidence.visits[::stride], learner.damping)
    if learner.estimator == "compatible" and not (
        learner.upright_focus or learner.normalise or learner.weight_clip
    ):
        direction = evidence.compatible_weights  # which is the natural gradient already
    else:
        direction = fisher.solve(estimate.gradient, learner.solver_steps)
    direction = direction / direction.abs().max().clamp(min=1e-30)
    curvature = (direction @ fisher.times(direction)).clamp(min=1e-30)
    return direction * (2 * learner.kl_radius / shrink / curvature).sqrt()


def clipped_gain(ratios: Tensor, weights: Tensor, clip: float) -> Tensor:
    """PPO's surrogate: once π_new/π_old has passed 1 ± clip in the helpful direction, it gains no more."""
    return torch.minimum(ratios * weights, ratios.clamp(1 - clip, 1 + clip) * weights).mean()


class Ppo:
    """Several Adam steps up the clipped gain, each on a random part of the batch."""

    def __init__(self, size: int, rng: np.random.Generator) -> None:
        self._adam, self._rng = Adam(size), rng

    def __call__(self, estimate: Estimate, shrink: float) -> Tensor:
        scores, learner = estimate.evidence.scores, estimate.evidence.learner
        observations, actions = scores.observations.flatten(1), scores.actions.flatten()
        weights, before = estimate.weights.flatten(), scores.distribution.log_probability(actions)
        taken = np.flatnonzero(estimate.evidence.alive.numpy())
        change = torch.zeros_like(scores.parameters)
        for _ in range(learner.epochs):
            for part in torch.from_numpy(self._rng.permutation(taken)).chunk(learner.minibatches):
                with torch.enable_grad():
                    moved = (scores.parameters + change).requires_grad_()
                    now = distribution_at(scores.network, moved, observations.index_select(1, part))
                    ratios = (now.log_probability(actions[part]) - before[part]).exp()
                    (gradient,) = torch.autograd.grad(
                        clipped_gain(ratios, weights[part], learner.clip_ratio), moved
                    )
                change += self._adam(estimate._replace(gradient=gradient), shrink)
        return change


# Each is made from the number of parameters and a generator of its own.
UPDATES: dict[str, Callable[[int, np.random.Generator], Update]] = {
    "ascent": lambda size, rng: plain_ascent,
    "adam": lambda size, rng: Adam(size),
    "natural": lambda size, rng: natural_step,
    "ppo": Ppo,
}
