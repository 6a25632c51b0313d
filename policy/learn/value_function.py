"""A critic's V, frozen at one moment, for looking at."""

from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from swingup.policy.models.policy import Policy
from swingup.policy.rollout.worlds import observations_of
from swingup.policy.single_pole.features import Basis
from swingup.sim.physics import Array


class ValueFunction(NamedTuple):
    basis: Basis
    weights: Tensor
    horizon: int
    discount: float

    @property
    def most_steps(self) -> float:
        """What a reward of 1 a step can come to."""
        return self.horizon if self.discount == 1 else 1 / (1 - self.discount)

    def at(self, policy: Policy, states: Array) -> Array:
        """V [n] of states [n, 4]. Under a finite horizon, it is that at the start of an episode."""
        rows = np.ascontiguousarray(states.T[:, None], np.float32)
        seen = torch.from_numpy(observations_of(policy, rows))
        features = self.basis.of_states(seen, torch.from_numpy(rows), self.horizon, self.discount)
        values: Array = (self.weights @ features[:, 0]).numpy()
        return values
