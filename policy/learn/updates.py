"""How a gradient becomes a step."""

import math
from collections.abc import Callable
from functools import reduce
from typing import NamedTuple, Protocol, cast

import numpy as np
import torch
from torch import Tensor

from swingup.policy.config.schedules import clip_ratio_at, step_size_at
from swingup.policy.learn.experience import Experience
from swingup.policy.learn.fisher import Fisher
from swingup.policy.learn.optimiser import Adam, minibatches, no_longer_than
from swingup.policy.models.model import Model
from swingup.policy.models.network import Network
from swingup.policy.models.twins import Twins
from swingup.policy.runtime.parallel import each, parts
from swingup.policy.runtime.state_dicts import StateDict, gathered, generator_state, restore_generator, under

_PART_ACTIONS = 16_384


class Estimate(NamedTuple):
    gradient: Tensor  # ∇J, [weights]
    credit: Tensor  # [steps, worlds]
    experience: Experience


class Update(Protocol):
    def __call__(self, estimate: Estimate, iteration: int) -> Tensor:
        """The change to the weights."""


def plain_ascent(estimate: Estimate, iteration: int) -> Tensor:
    learner = estimate.experience.learner
    rate = step_size_at(learner, iteration, learner.ascent_rate)
    return rate * no_longer_than(estimate.gradient, learner.max_grad_norm)


class AdamAscent(Adam):
    def __call__(self, estimate: Estimate, iteration: int) -> Tensor:
        learner = estimate.experience.learner
        rate = step_size_at(learner, iteration, learner.learning_rate)
        return self.ascent(no_longer_than(estimate.gradient, learner.max_grad_norm), rate)


def natural_step(estimate: Estimate, iteration: int) -> Tensor:
    """The step along (F + damping)⁻¹∇J whose KL divergence is, to second order, at most the radius."""
    experience, learner = estimate.experience, estimate.experience.learner
    scores, step_weights = experience.scores, experience.step_weights
    if learner.estimator == "compatible" and not (learner.normalise or learner.entropy_bonus):
        direction = experience.compatible_weights  # which is the natural gradient already
    else:
        fisher = Fisher(scores, step_weights, learner.damping, learner.thinning)
        direction = fisher.solve(estimate.gradient, learner.solver_steps)
    direction = direction / max(float(np.abs(direction.numpy()).max()), 1e-30)  # or its square could overflow
    # A step d changes the policy by a KL divergence of about ½ dᵀF d, and dᵀF d is the mean of (ψ · d)².
    # That takes every step, since thinning would miss the rare states in which d changes most.
    changes, shares = scores.along(direction).numpy(), step_weights.numpy()
    curvature = (shares * changes**2).sum() / max(shares.sum(), 1e-30)
    curvature += learner.damping * np.square(direction.numpy()).sum()
    radius = step_size_at(learner, iteration, learner.kl_radius)
    return direction * math.sqrt(2 * radius / max(float(curvature), 1e-30))


def clipped_gain(ratios: Tensor, credit: Tensor, clip: float) -> Tensor:
    """PPO's surrogate: once π_new/π_old has passed 1 ± clip in the helpful direction, it gains no more."""
    return torch.minimum(ratios * credit, ratios.clamp(1 - clip, 1 + clip) * credit).mean()


class Ppo:
    """Several Adam steps up the clipped gain, each on a random part of the batch (Schulman et al., 2017)."""

    def __init__(self, size: int, rng: np.random.Generator) -> None:
        self._adam, self._rng = AdamAscent(size), rng

    def __call__(self, estimate: Estimate, iteration: int) -> Tensor:
        experience, learner = estimate.experience, estimate.experience.learner
        scores, clip = experience.scores, clip_ratio_at(learner, iteration)
        inputs = scores.inputs.flatten(1)
        actions = scores.actions.flatten()
        credit = estimate.credit.flatten()
        old_weights, old_log_probs = scores.model.weights.detach(), scores.distribution.log_prob(actions)
        model, change = Model(scores.model.network, old_weights), torch.zeros_like(old_weights)

        def gain(steps: Tensor) -> Tensor:
            new = model(inputs.index_select(1, steps))
            ratios = (new.log_prob(actions[steps]) - old_log_probs[steps]).exp()
            total = clipped_gain(ratios, credit[steps], clip)
            if learner.entropy_bonus:
                entropy = (experience.step_weights.flatten()[steps] * new.entropy).mean()
                total = total + learner.entropy_bonus * entropy
            return total

        for minibatch in minibatches(experience.alive, learner, self._rng):
            model.weights.data = old_weights + change
            gradient = _gradient_of_mean(gain, torch.from_numpy(minibatch), model)
            change += self._adam(estimate._replace(gradient=gradient), iteration)
        return change

    def state_dict(self) -> StateDict:
        return {**gathered({"adam": self._adam}), "rng": generator_state(self._rng)}

    def load_state_dict(self, state: StateDict) -> None:
        self._adam.load_state_dict(under("adam", state))
        restore_generator(self._rng, state["rng"])


def _gradient_of_mean(mean: Callable[[Tensor], Tensor], steps: Tensor, model: Model) -> Tensor:
    """Plain autograd, but that a large minibatch is shared among the cores."""

    def share(part: slice) -> Tensor:
        return torch.autograd.grad(mean(steps[part]), model.weights)[0] * (len(steps[part]) / len(steps))

    slices = parts(len(steps), _PART_ACTIONS)
    return reduce(torch.add, each(share, slices, in_turn=bool(model.network.users_file)))


class KfacUpdate:
    """PPO's clipped gain, climbed by K-FAC's natural steps in place of Adam's."""

    def __init__(self, network: Network, rng: np.random.Generator) -> None:
        from swingup.policy.learn.kfac import Kfac  # compiled only for those who use it

        self._kfac = Kfac(cast(Twins, network), rng)

    def __call__(self, estimate: Estimate, iteration: int) -> Tensor:
        experience, learner = estimate.experience, estimate.experience.learner
        scores, alive = experience.scores, experience.alive
        actions, weights = scores.actions.flatten(), scores.model.weights.detach().numpy()
        goals = torch.stack([actions, scores.distribution.log_prob(actions).exp(), estimate.credit.flatten()])
        climbed = self._kfac.climb(
            weights,
            experience.batch.inputs.flatten(1).numpy(),
            goals.numpy(),
            alive,
            learner,
            radius=step_size_at(learner, iteration, learner.kl_radius),
            damping=learner.damping,
            clip=clip_ratio_at(learner, iteration),
            entropy_bonus=learner.entropy_bonus * float(experience.step_weights.sum() / alive.sum()),
        )
        return torch.from_numpy(climbed - weights)

    def state_dict(self) -> StateDict:
        return self._kfac.state_dict()

    def load_state_dict(self, state: StateDict) -> None:
        self._kfac.load_state_dict(state)


# Each is made from the network and a generator of its own.
UPDATES: dict[str, Callable[[Network, np.random.Generator], Update]] = {
    "ascent": lambda network, rng: plain_ascent,
    "adam": lambda network, rng: AdamAscent(network.size),
    "natural": lambda network, rng: natural_step,
    "ppo": lambda network, rng: Ppo(network.size, rng),
    "kfac": KfacUpdate,
}
