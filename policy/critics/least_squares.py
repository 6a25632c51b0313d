"""A linear fit, solved in one go."""

from functools import reduce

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
        self._system = self._target = torch.zeros((), dtype=torch.float64)

    def fit(self, features: Tensor, regressors: Tensor, targets: Tensor, learner: Learner) -> None:
        """Solve Σ features · (targets − weights · regressors) = 0. Each has a column for each sample."""
        features, regressors, targets = features.flatten(1), regressors.flatten(1), targets.flatten()
        products = each(
            lambda part: features[:, part] @ regressors[:, part].T, parts(len(targets), _PART_SAMPLES)
        )
        memory = learner.critic_memory
        self._system = (memory * self._system).add(
            reduce(torch.add, products).double(), alpha=1 / len(targets)
        )
        self._target = (memory * self._target).add((features @ targets).double(), alpha=1 / len(targets))
        # LSTD's matrix is not symmetric, so a ridge on its own diagonal could still leave it singular.
        squared = self._system.T @ self._system
        squared.diagonal().add_(learner.critic_ridge**2)
        self.weights = torch.linalg.solve_ex(squared, self._system.T @ self._target).result.float()

    def state_dict(self) -> StateDict:
        if self.weights is None:
            return {}
        tensors = {"weights": self.weights, "system": self._system, "target": self._target}
        return {name: tensor.numpy().copy() for name, tensor in tensors.items()}

    def load_state_dict(self, state: StateDict) -> None:
        if state:
            names = "weights", "system", "target"
            self.weights, self._system, self._target = (torch.tensor(state[name]) for name in names)

    def predict(self, features: Tensor) -> Tensor:
        if self.weights is None:
            return torch.zeros(features.shape[1:])
        return (self.weights @ features.flatten(1)).view(features.shape[1:])
