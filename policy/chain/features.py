"""The fixed features in which the linear critic is linear, for a chain. They are too few to swing one up."""

import numpy as np
import torch
from torch import Tensor

from swingup.policy.chain.inputs import input_names
from swingup.policy.config import Config
from swingup.policy.config.facts import NEEDS_Q
from swingup.sim.physics import Array

_WAVE_SPREAD, _MOST = 0.5, 4


class ChainBasis:
    """The even inputs, the products of the odd ones, and random cosines. All are the same in a mirror."""

    def __init__(self, config: Config, rng: np.random.Generator) -> None:
        odd, even = map(len, input_names(config.plant.poles))
        self._odd, self._mirror, self.has_q = odd, config.is_mirrored, config.holds(NEEDS_Q)
        self.plain_terms = 1 + even
        count = config.learner.critic_features
        self._waves = torch.from_numpy(rng.normal(0, _WAVE_SPREAD, (count, odd + even))).float()
        self._phases = torch.from_numpy(rng.uniform(0, 2 * np.pi, (count, 1))).float()

    def of_states(self, inputs: Tensor, states: Array) -> Tensor:
        """[count, n], from the states' inputs [inputs, n]."""
        odd, even = inputs[: self._odd].clamp(-_MOST, _MOST), inputs[self._odd :]
        first, second = torch.triu_indices(len(odd), len(odd))
        sideways, upward = self._waves[:, : len(odd)] @ odd, self._waves[:, len(odd) :] @ even + self._phases
        waves = sideways.cos() * upward.cos() if self._mirror else (sideways + upward).cos()
        terms = [torch.ones_like(odd[:1]), even, odd[first] * odd[second] / _MOST, waves]
        return torch.cat(terms if self._mirror else [*terms, odd])

    def of_actions(self, inputs: Tensor, surplus: Tensor) -> Tensor:
        """[count, n]: what q has beyond the state's features. `surplus` is the action less its mean."""
        return (inputs[: self._odd] if self._mirror else inputs).clamp(-_MOST, _MOST) * surplus
