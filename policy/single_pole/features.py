"""The fixed features in which the linear critic is linear."""

import numpy as np
import torch
from torch import Tensor

from swingup.policy.config import Config
from swingup.policy.config.facts import NEEDS_Q
from swingup.policy.runtime.parallel import each, parts
from swingup.policy.single_pole.loops import (
    ALL_TERMS,
    EVEN_TERMS,
    PLAIN_TERMS,
    SWINGING,
    fill_polynomials,
    fill_waves,
)
from swingup.sim.extent import home
from swingup.sim.physics import Array

_WAVE_SPREAD = (0.11, 0.4, 0.9, 2.0, 0, 1.7, 0)  # over x, ẋ, sin θ, θ̇ and cos θ, as they are among the inputs
# For a critic with a q, whose ripples the policy would chase.
_SMOOTH_SPREAD = (0.2, 0.3, 0.9, 1.3, 0, 1.9, 0)
_PART_STATES = 8192


class Basis:
    """Quadratic near upright, where that is nearly exact, and random cosines through the swing.

    A symmetric policy has V(−s) = V(s), so then every feature is even.
    """

    plain_terms = PLAIN_TERMS  # the first so many hold everywhere

    def __init__(self, config: Config, rng: np.random.Generator) -> None:
        learner, self._mirror = config.learner, config.is_mirrored
        self._home = home(config.plant)
        self.has_q = config.holds(NEEDS_Q)
        spread = _SMOOTH_SPREAD if self.has_q else _WAVE_SPREAD
        self._waves = rng.normal(0, spread, (learner.critic_features, 7)).astype(np.float32)
        for phase in (6,) if self._mirror else (4, 6):
            self._waves[:, phase] = rng.uniform(0, 2 * np.pi, learner.critic_features)

    def of_states(self, inputs: Tensor, states: Array) -> Tensor:
        """[count, n], from the states' tailored inputs [inputs, n]."""
        seen = inputs.numpy()
        count = EVEN_TERMS if self._mirror else ALL_TERMS
        features = np.empty((count + len(self._waves), seen.shape[1]), np.float32)

        def fill(part: slice) -> None:
            fill_polynomials(seen, states, self._home, features[:count], part.start, part.stop)
            fill_waves(self._waves, seen, features[SWINGING], features[count:], part.start, part.stop)

        each(fill, parts(seen.shape[1], _PART_STATES))
        return torch.from_numpy(features)

    def of_actions(self, inputs: Tensor, surplus: Tensor) -> Tensor:
        """[count, n]: what q has beyond the state's features.

        One step's force barely moves the state, so q is close to linear in it. `surplus` is
        the action less the policy's mean, which leaves the rest of q to the state's features.
        """
        seen, factors = np.ascontiguousarray(inputs.numpy()), surplus.numpy()
        plain = len(seen) - self._mirror
        slopes = np.empty((plain + len(self._waves), seen.shape[1]), np.float32)
        quarter_turn = np.float32(np.pi / 2) * np.eye(7, dtype=np.float32)[4]
        waves, ungated = self._waves + quarter_turn, np.ones_like(seen[0])

        def fill(part: slice) -> None:
            slopes[:plain, part] = seen[:plain, part]
            fill_waves(waves, seen, ungated, slopes[plain:], part.start, part.stop)
            slopes[:, part] *= factors[part]

        each(fill, parts(len(factors), _PART_STATES))
        return torch.from_numpy(slopes)
