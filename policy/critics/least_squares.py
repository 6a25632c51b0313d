"""A linear fit, solved in one go."""

from functools import reduce

import numpy as np
import torch
from torch import Tensor

from swingup.policy.config.settings import Learner
from swingup.policy.runtime.parallel import each, parts
from swingup.policy.runtime.state_dicts import StateDict

_PART_SAMPLES = 3072


class LeastSquares:
    """Weights that leave no error along any feature, over this batch and a fading memory of earlier ones."""

    def __init__(self) -> None:
        self.weights: Tensor | None = None
        self._system = self._target = np.zeros(())

    def fit(self, features: Tensor, regressors: Tensor, targets: Tensor, learner: Learner) -> None:
        """Solve Σ features · (targets − weights · regressors) = 0. Each has a column for each sample."""
        features, regressors, targets = features.flatten(1), regressors.flatten(1), targets.flatten()
        products = each(
            lambda part: features[:, part] @ regressors[:, part].T, parts(len(targets), _PART_SAMPLES)
        )
        # What is left is small, and on small arrays numpy is the quicker.
        memory, share = learner.critic_memory, np.float64(1 / len(targets))
        self._system = memory * self._system + share * reduce(torch.add, products).numpy()
        self._target = memory * self._target + share * (features @ targets).numpy()
        # LSTD's matrix is not symmetric, so a ridge on its own diagonal could still leave it singular.
        system = torch.from_numpy(self._system)
        squared = system.T @ system
        squared.numpy().flat[:: len(system) + 1] += learner.critic_ridge**2
        solved = torch.linalg.solve_ex(squared, torch.from_numpy(self._target) @ system)
        self.weights = solved.result.float()

    def state_dict(self) -> StateDict:
        if self.weights is None:
            return {}
        arrays = {"weights": self.weights.numpy(), "system": self._system, "target": self._target}
        return {name: array.copy() for name, array in arrays.items()}

    def load_state_dict(self, state: StateDict) -> None:
        if state:
            self.weights = torch.tensor(state["weights"])
            self._system, self._target = state["system"], state["target"]

    def predict(self, features: Tensor) -> Tensor:
        if self.weights is None:
            return torch.zeros(features.shape[1:])
        return (self.weights @ features.flatten(1)).view(features.shape[1:])
