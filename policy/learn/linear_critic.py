"""What is learned about returns: V(s), q(s, a) and the average reward, each by least squares."""

from functools import reduce
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from swingup.policy.config.settings import Learner
from swingup.policy.learn.returns import accumulate, generalised_advantages
from swingup.policy.models.loops import trace_features
from swingup.policy.runtime.parallel import each, parts
from swingup.policy.runtime.state_dicts import StateDict, gathered, hand_out
from swingup.policy.single_pole.features import Features

_PART_ENTRIES, _PART_SAMPLES = 1_500_000, 3072


class Predictions(NamedTuple):
    values: Tensor  # V, [steps + 1, worlds]
    average_reward: float = 0.0  # r̄; zero under the other objectives
    action_values: Tensor | None = None  # q, [steps, worlds]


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


class Critic:
    def __init__(self, objective: str) -> None:
        self.v, self._q = LeastSquares(), LeastSquares()
        self._is_average, self._average_reward = objective == "average-reward", 0.0

    def state_dict(self) -> StateDict:
        return {**gathered({"v": self.v, "q": self._q}), "average_reward": np.array([self._average_reward])}

    def load_state_dict(self, state: StateDict) -> None:
        hand_out({"v": self.v, "q": self._q}, state)
        self._average_reward = state["average_reward"].item()

    def predict(self, features: Features) -> Predictions:
        action_values = None if features.action is None else self._q.predict(_joined(features))
        return Predictions(self.v.predict(features.state), self._average_reward, action_values)

    def fit(self, features: Features, rewards: Tensor, learner: Learner, discount: float) -> None:
        self._fit_values(features.state, rewards, learner, discount)
        if features.action is not None:
            self._fit_action_values(features, rewards - self._average_reward, learner, discount)

    def _fit_values(self, features: Tensor, rewards: Tensor, learner: Learner, discount: float) -> None:
        """LSTD(λ): the V whose GAE(λ) advantages are uncorrelated with every feature."""
        factor, stride = discount * learner.gae_lambda, learner.thinning
        returns = accumulate(rewards.clone(), factor)[::stride]
        now, drops = torch.empty(2, len(features), *returns.shape)
        every, *traced = (tensor.numpy() for tensor in (features, now, drops))
        each(
            lambda rows: trace_features(
                every[rows], discount, factor, stride, traced[0][rows], traced[1][rows]
            ),
            parts(len(features), _PART_ENTRIES // rewards.numel()),
        )
        if self._is_average:
            # A constant in V cancels from δ = r − r̄ + V(s′) − V(s), so its weight can stand for r̄.
            drops[0] = accumulate(torch.ones_like(rewards), factor)[::stride]
        self.v.fit(now, drops, returns, learner)
        if self._is_average and self.v.weights is not None:
            self._average_reward = float(self.v.weights[0])
            self.v.weights[0] = 0
            self.v.weights[0] = -self.v.predict(features).mean()  # so that V is a good baseline too

    def _fit_action_values(
        self, features: Features, rewards: Tensor, learner: Learner, discount: float
    ) -> None:
        """Ordinary least squares, to the λ-returns."""
        values, joined = self.v.predict(features.state), _joined(features)
        returns = values[:-1] + generalised_advantages(rewards, values, discount, learner.gae_lambda)
        self._q.fit(joined, joined, returns, learner)


def _joined(features: Features) -> Tensor:
    assert features.action is not None
    state, action = features.state[:, :-1], features.action
    joined = torch.empty(len(state) + len(action), *action.shape[1:])
    blocks = ((state, joined[: len(state)]), (action, joined[len(state) :]))
    most = _PART_ENTRIES // action[0].numel()
    copies = [(target[rows], source[rows]) for source, target in blocks for rows in parts(len(source), most)]
    each(lambda copy: copy[0].copy_(copy[1]), copies)
    return joined
