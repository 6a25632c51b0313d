"""A state-value function that is linear in fixed features, solved by least-squares temporal differences."""

import numpy as np
import torch
from torch import Tensor

from swingup.policy.batch import Batch
from swingup.policy.estimators import discounted_sums

_RIDGE = 1e-4
_PAIRS = torch.triu_indices(4, 4)
_WAVE_SPREAD = (0.2, 0.3, 0.9, 1.3, 1.9)  # over x, ẋ, sin θ, θ̇ and cos θ, as the policy sees them
_GATE = 4.0


class LinearCritic:
    """Quadratic near upright, where that is nearly exact, and random cosines through the swing.

    A symmetric policy has V(−s) = V(s), so then every feature is even.
    """

    def __init__(self, rng: np.random.Generator, cosines: int, mirror: bool) -> None:
        self._waves = torch.tensor(rng.normal(0, _WAVE_SPREAD, (cosines, 5)), dtype=torch.float32)
        self._phases = torch.tensor(rng.uniform(0, 2 * np.pi, (cosines, 1)), dtype=torch.float32)
        self._mirror = mirror
        self._system = self._target = torch.zeros((), dtype=torch.float64)

    def features(self, batch: Batch) -> Tensor:
        """[features, (steps + 1) × worlds]."""
        seen = batch.observations.flatten(1)
        odd, cos = seen[:4], seen[-1:]
        x, _, theta, _ = batch.states.flatten(1)
        near_top = torch.exp(_GATE * (cos - 1))
        # The cost goes on growing with x where the policy's input saturates, so the value must too.
        linear = torch.cat([x[None] / 4, odd[1:]])
        quadratic = linear[_PAIRS[0]] * linear[_PAIRS[1]]
        odd_part, even_part = self._waves[:, :4] @ odd, self._phases.addcmul(self._waves[:, 4:], cos)
        waves = odd_part.cos_().mul_(even_part.cos_()) if self._mirror else (odd_part + even_part).cos_()
        plain = [torch.ones_like(cos), cos, theta[None] ** 2, odd[:1] * odd[:2], quadratic / 4]
        lopsided = [] if self._mirror else [linear, linear * near_top]
        return torch.cat([*plain, *lopsided, near_top, quadratic * near_top, waves.mul_(1 - near_top)])

    def fit(self, batch: Batch, discount: float, trace: float, memory: float) -> Tensor:
        """V [steps + 1, worlds] by LSTD(λ), over this batch and a fading memory of earlier ones.

        It solves for the V whose GAE(λ) advantages are uncorrelated with every feature.
        """
        features, (steps, worlds) = self.features(batch), batch.rewards.shape
        now, then = features[:, :-worlds], features[:, worlds:]
        drops = torch.add(now, then, alpha=-discount).view(-1, steps, worlds).transpose(0, 1)
        drops = discounted_sums(drops, discount * trace).transpose(0, 1).flatten(1)
        returns = discounted_sums(batch.rewards, discount * trace).flatten()
        self._system = memory * self._system + (now @ drops.T).double() / len(returns)
        self._target = memory * self._target + (now @ returns).double() / len(returns)
        weights, _ = torch.linalg.solve_ex(self._system + _RIDGE * torch.eye(len(features)), self._target)
        values: Tensor = weights.float() @ features
        return values.view(-1, worlds)
