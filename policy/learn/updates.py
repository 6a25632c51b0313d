"""How a gradient becomes a step."""

from collections.abc import Callable
from functools import partial, reduce
from typing import Any, Protocol

import numpy as np
import torch
from torch import Tensor
from torch.optim.adam import adam

from swingup.policy.learn.credit import Estimate
from swingup.policy.learn.fisher import Fisher
from swingup.policy.models.distributions import distribution_at
from swingup.policy.runtime.parallel import each, parts
from swingup.policy.runtime.state_dicts import StateDict, gathered, generator_state, restore_generator, under

_PART_ACTIONS = 16_384
_ADAM: dict[str, Any] = {
    "beta1": 0.9,
    "beta2": 0.999,
    "eps": 1e-8,
    "weight_decay": 0,
    "amsgrad": False,
    "maximize": True,
}


class Update(Protocol):
    def __call__(self, estimate: Estimate, shrink: float) -> Tensor:
        """The change to the parameters. `shrink` divides the learning rate or the KL radius."""


def plain_ascent(estimate: Estimate, shrink: float) -> Tensor:
    return estimate.experience.learner.ascent_rate / shrink * estimate.gradient


class Adam:
    """torch's own, by its function: the class would import torch's compiler, which takes 80 MB."""

    def __init__(self, size: int) -> None:
        self._moments = {"first": torch.zeros(size), "second": torch.zeros(size), "steps": torch.zeros(1)}

    def __call__(self, estimate: Estimate, shrink: float) -> Tensor:
        change, (first, second, steps) = torch.zeros_like(estimate.gradient), self._moments.values()
        rate = estimate.experience.learner.learning_rate / shrink
        # Adam never reads the parameters, so stepping from zero gives the change itself.
        adam([change], [estimate.gradient], [first], [second], [], [steps], lr=rate, **_ADAM)
        return change

    def state_dict(self) -> StateDict:
        return {name: moment.numpy().copy() for name, moment in self._moments.items()}

    def load_state_dict(self, state: StateDict) -> None:
        self._moments = {name: torch.tensor(state[name]) for name in self._moments}


def natural_step(estimate: Estimate, shrink: float) -> Tensor:
    """The step along (F + damping)⁻¹∇J whose KL divergence is, to second order, at most the radius."""
    experience, learner = estimate.experience, estimate.experience.learner
    stride = learner.thinning
    fisher = Fisher(experience.scores.thinned(stride), experience.visits[::stride], learner.damping)
    if learner.estimator == "compatible" and not (
        learner.upright_focus or learner.normalise or learner.weight_clip
    ):
        direction = experience.compatible_weights  # which is the natural gradient already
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
        scores, learner = estimate.experience.scores, estimate.experience.learner
        observations, actions = scores.observations.flatten(1), scores.actions.flatten()
        weights, before = estimate.weights.flatten(), scores.distribution.log_prob(actions)
        taken = np.flatnonzero(estimate.experience.alive.numpy())

        def slope(change: Tensor, minibatch: Tensor, some: slice) -> Tensor:
            part = minibatch[some]
            with torch.enable_grad():
                moved = (scores.parameters + change).requires_grad_()
                now = distribution_at(scores.network, moved, observations.index_select(1, part))
                ratios = (now.log_prob(actions[part]) - before[part]).exp()
                (gradient,) = torch.autograd.grad(
                    clipped_gain(ratios, weights[part], learner.clip_ratio), moved
                )
            return gradient * (len(part) / len(minibatch))

        change = torch.zeros_like(scores.parameters)
        count = min(learner.minibatches, len(taken))
        for _ in range(learner.epochs):
            for minibatch in torch.from_numpy(self._rng.permutation(taken)).tensor_split(count):
                slopes = each(partial(slope, change, minibatch), parts(len(minibatch), _PART_ACTIONS))
                gradient = reduce(torch.add, slopes)
                change += self._adam(estimate._replace(gradient=gradient), shrink)
        return change

    def state_dict(self) -> StateDict:
        return {**gathered({"adam": self._adam}), "rng": generator_state(self._rng)}

    def load_state_dict(self, state: StateDict) -> None:
        self._adam.load_state_dict(under("adam", state))
        restore_generator(self._rng, state["rng"])


# Each is made from the number of parameters and a generator of its own.
UPDATES: dict[str, Callable[[int, np.random.Generator], Update]] = {
    "ascent": lambda size, rng: plain_ascent,
    "adam": lambda size, rng: Adam(size),
    "natural": lambda size, rng: natural_step,
    "ppo": Ppo,
}
