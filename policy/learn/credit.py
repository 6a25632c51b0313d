"""The policy gradient theorem: ∇J = E[Σₜ ψₜ · weightₜ], with each step counted as the objective counts it."""

from typing import NamedTuple

from torch import Tensor

from swingup.policy.learn.estimators import ESTIMATORS, Experience
from swingup.sim.task import UPRIGHT_ANGLE


class Estimate(NamedTuple):
    experience: Experience
    weights: Tensor  # [steps, worlds]
    gradient: Tensor  # [parameters]


def normalised(weights: Tensor, alive: Tensor) -> Tensor:
    """With mean 0 and spread 1 over the steps that took place. Equal weights become zeros."""
    centred = alive * (weights.double() - (weights.double() * alive).sum() / alive.sum())
    return (centred / ((centred.square().sum() / alive.sum()).sqrt() + 1e-8)).float()


def clipped(weights: Tensor, alive: Tensor, multiple: float) -> Tensor:
    """Within a multiple of their mean size, so that one runaway cart cannot steer the whole step."""
    limit = multiple * (weights.abs() * alive).sum() / alive.sum()
    return weights.clamp(-limit, limit)


def upright_emphasis(theta: Tensor, focus: float) -> Tensor:
    """A factor of 1 + focus at upright that falls to about 1 in the swing.

    Advantages while balancing are tiny beside those of the swing, and would otherwise drown in its noise.
    """
    return 1 + focus * (1 + (theta / UPRIGHT_ANGLE).square()).reciprocal()


def estimate_gradient(experience: Experience, upright_focus: float = 0) -> Estimate:
    estimator = ESTIMATORS[experience.learner.estimator]
    weights = estimator.weights(experience)
    if experience.learner.weight_clip:
        weights = clipped(weights, experience.alive, experience.learner.weight_clip)
    if experience.learner.normalise:
        weights = normalised(weights, experience.alive)
    if upright_focus:
        weights = weights * upright_emphasis(experience.batch.states[2, :-1], upright_focus)
    weights = weights * (experience.alive * experience.visits[0] if estimator.is_whole else experience.visits)
    return Estimate(experience, weights, experience.scores.weighted_sum(weights) / weights.shape[1])
