"""What is measured of each iteration, and the check that it did not diverge."""

import math
import time
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from swingup.sim.errors import OVERFLOW, DivergedError

if TYPE_CHECKING:
    from torch import Tensor

    from swingup.policy.learn.experience import Experience

MEASURED_STATES = 256  # about this many give σ, the entropy and the KL divergence
_DIVERGED_KL = 1e4  # a step this long leaves nothing of the policy before it


def _mean(values: "Tensor") -> float:
    return float(values.numpy().sum()) / values.numel()  # a third of the time of torch's own, on so few


@dataclass(frozen=True)
class Stats:
    """What `Trainer.step` returns."""

    iteration: int = 0
    steps: int = 0  # of simulation, so far
    seconds: float = 0.0  # inside `step`, so far
    sigma: float = math.nan  # in force limits
    entropy: float = math.nan
    kl: float = math.nan  # from the policy before the step to the one after
    gradient_norm: float = math.nan

    def following(
        self, experience: "Experience", held: int, weights: "Tensor", gradient: "Tensor", began: float
    ) -> "Stats":
        """After a step to these weights, whose actions were each held for so many time steps.

        Raises DivergedError if that went wrong.
        """
        taken = np.flatnonzero(experience.alive.numpy())
        stride = len(taken) // MEASURED_STATES | 1  # odd, so that it does not keep to a few worlds
        inputs = experience.batch.inputs.numpy()
        sample = inputs.reshape(len(inputs), -1).take(taken[::stride], 1)
        model = experience.scores.model
        before, after = (model.frozen_at(each.detach(), sample) for each in (model.weights, weights))
        kl = _mean(before.kl(after))  # type: ignore[arg-type]  # both are of one kind
        norm = math.sqrt(np.square(gradient.numpy(), dtype=np.float64).sum())
        if not (kl < _DIVERGED_KL and math.isfinite(norm) and np.isfinite(weights.numpy()).all()):
            cause = OVERFLOW
            if math.isfinite(norm):
                cause = "the update was far too large; try a smaller step size (learning rate or KL radius)"
            raise DivergedError(f"training diverged at iteration {self.iteration + 1}: {cause}")
        sigma, entropy = _mean(after.sigma), _mean(after.entropy)
        steps, seconds = self.steps + held * len(taken), self.seconds + time.perf_counter() - began
        return Stats(self.iteration + 1, steps, seconds, sigma, entropy, kl, norm)
