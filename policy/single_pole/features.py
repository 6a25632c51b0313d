"""The fixed features in which the critics are linear."""

from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from swingup.policy.config import Config
from swingup.policy.config.shape import ODD_INPUTS
from swingup.policy.learn.returns import accumulate
from swingup.policy.models.scores import Scores
from swingup.policy.rollout.worlds import Batch
from swingup.policy.runtime.parallel import each, parts
from swingup.policy.single_pole.basis_functions import (
    ALL_TERMS,
    EVEN_TERMS,
    PLAIN_TERMS,
    SWINGING,
    fill_polynomials,
    fill_waves,
)
from swingup.sim.physics import Array

_WAVE_SPREAD = (0.11, 0.4, 0.9, 2.0, 0, 1.7, 0)  # over x, ẋ, sin θ, θ̇ and cos θ, as the policy sees them
_SMOOTH_SPREAD = (
    0.2,
    0.3,
    0.9,
    1.3,
    0,
    1.9,
    0,
)  # for a critic with a q, whose ripples the policy would chase
_PART_STATES = 8192
_SETTLING_STEPS = 60  # with more than this left of a finite horizon, V has much the same shape


class Features(NamedTuple):
    state: Tensor  # [count, steps + 1, worlds]; zero where nothing follows. With no horizon, the first is 1.
    action: Tensor | None = None  # [count, steps, worlds]: what q has beyond the state's


class Basis:
    """Quadratic near upright, where that is nearly exact, and random cosines through the swing.

    A symmetric policy has V(−s) = V(s), so then every feature is even.
    """

    def __init__(self, config: Config, rng: np.random.Generator) -> None:
        learner = config.learner
        self._mirror, self._is_timed = learner.mirror, learner.objective == "finite-horizon"
        self._has_q = learner.estimator == "actor-critic"
        spread = _SMOOTH_SPREAD if self._has_q else _WAVE_SPREAD
        self._waves = rng.normal(0, spread, (learner.critic_features, 7)).astype(np.float32)
        for phase in (6,) if learner.mirror else (4, 6):
            self._waves[:, phase] = rng.uniform(0, 2 * np.pi, learner.critic_features)

    def of_batch(self, batch: Batch, scores: Scores, discount: float) -> Features:
        state = self.of_states(batch.observations, batch.states, len(batch.rewards), discount)
        if not batch.alive[-1].all():
            state *= batch.alive
        return Features(state, self._of_actions(batch, scores, batch.alive[:-1]) if self._has_q else None)

    def of_states(self, observations: Tensor, states: Tensor, horizon: int, discount: float) -> Tensor:
        """[count, times, worlds] for states [4, times, worlds], with `horizon` steps left at first."""
        timeless = self._timeless(observations.flatten(1).numpy(), states.flatten(1).numpy())
        features = torch.from_numpy(timeless).view(-1, *states.shape[1:])
        if not self._is_timed:
            return features
        # What a reward of 1 a step still comes to.
        left = accumulate(torch.cat([torch.ones(horizon, 1), torch.zeros(1, 1)]), discount)[: states.shape[1]]
        share, fade = left / left[0], -torch.expm1(-left / _SETTLING_STEPS)
        growing = features[:PLAIN_TERMS] * share
        return torch.cat([features.mul_(fade), growing, growing[:2] * share])

    def _timeless(self, seen: Array, states: Array) -> Array:
        count = EVEN_TERMS if self._mirror else ALL_TERMS
        features = np.empty((count + len(self._waves), seen.shape[1]), np.float32)

        def fill(part: slice) -> None:
            fill_polynomials(seen, states, features[:count], part.start, part.stop)
            fill_waves(self._waves, seen, features[SWINGING], features[count:], part.start, part.stop)

        each(fill, parts(seen.shape[1], _PART_STATES))
        return features

    def _of_actions(self, batch: Batch, scores: Scores, presence: Tensor) -> Tensor:
        """One step's force barely moves the state, so q is close to linear in it.

        The force is measured from the policy's mean, which leaves the rest of q to the state's features.
        """
        seen = batch.observations.flatten(1).numpy()
        plain = ODD_INPUTS if self._mirror else len(seen)
        slopes = np.empty((plain + len(self._waves), seen.shape[1]), np.float32)
        quarter_turn = np.float32(np.pi / 2) * np.eye(7, dtype=np.float32)[4]
        waves, ungated = self._waves + quarter_turn, np.ones_like(seen[0])
        surplus = batch.actions.clamp(-1, 1) - scores.distribution.mean.clamp(-1, 1).view_as(presence)
        factors = (surplus * presence).numpy().ravel()

        def fill(part: slice) -> None:
            slopes[:plain, part] = seen[:plain, part]
            fill_waves(waves, seen, ungated, slopes[plain:], part.start, part.stop)
            slopes[:, part] *= factors[part]

        each(fill, parts(len(factors), _PART_STATES))
        return torch.from_numpy(slopes).view(-1, *batch.alive.shape)[:, :-1]
