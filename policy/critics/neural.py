"""The textbook critic: a network for V, which is fitted to the λ-returns."""

from abc import ABC, abstractmethod

import numpy as np
import torch
from torch import Tensor

from swingup.policy.config import Config
from swingup.policy.config.schedules import discount_at, step_size_at
from swingup.policy.config.settings import Learner
from swingup.policy.critics.critic import Critic, ValueFunction
from swingup.policy.learn.estimators import gae
from swingup.policy.learn.experience import Predictions
from swingup.policy.learn.optimiser import Adam, minibatches, no_longer_than
from swingup.policy.models.inputs import Inputs, input_count
from swingup.policy.models.perceptron import Perceptron
from swingup.policy.models.scores import Scores
from swingup.policy.rollout.batch import Batch
from swingup.policy.runtime.state_dicts import (
    StateDict,
    gathered,
    generator_state,
    hand_out,
    restore_generator,
)
from swingup.sim.physics import Array


class NeuralCritic(Critic, ABC):
    """It sees the policy's kind of inputs, and the share of a finite horizon that is left."""

    _weights: Tensor
    _optimisers: dict[str, object]

    def __init__(self, config: Config, rng: np.random.Generator) -> None:
        self._inputs, self._rng = Inputs.made_for(config.learner.inputs, config), rng
        self._is_timed = config.learner.objective == "finite-horizon"
        self._input_count = input_count(config.learner.inputs, config.plant) + self._is_timed
        # The network gives V in this many steps' rewards, so that its outputs are of the size of one.
        self._unit = _steps_in_sight(config)

    @abstractmethod
    def _values(self, weights: Tensor, inputs: Tensor) -> Tensor:
        """[n] for inputs [count, n]."""

    @abstractmethod
    def _fit(self, inputs: Tensor, targets: Tensor, alive: Tensor, learner: Learner, rate: float) -> None:
        """The first so many inputs have the targets [n]."""

    def predict_and_learn(self, batch: Batch, scores: Scores, config: Config, iteration: int) -> Predictions:
        learner, inputs = config.learner, self._with_time(batch.inputs, len(batch.rewards)).flatten(1)
        values = self._values(self._weights, inputs).view_as(batch.alive) * batch.alive
        if self._is_timed:
            values[-1] = 0
        average_reward = float(batch.rewards.mean()) if learner.objective == "average-reward" else 0.0
        advantages = gae(
            batch.rewards - average_reward, values, discount_at(learner, iteration), learner.gae_lambda
        )
        rate = step_size_at(learner, iteration, learner.critic_learning_rate)
        self._fit(inputs, (values[:-1] + advantages).flatten(), batch.alive[:-1], learner, rate)
        return Predictions(values, average_reward)

    def _with_time(self, inputs: Tensor, horizon: int) -> Tensor:
        """For inputs [count, times, worlds]."""
        if not self._is_timed:
            return inputs
        left = 1 - torch.arange(inputs.shape[1]) / horizon
        return torch.cat([inputs, left[None, :, None].expand(1, *inputs.shape[1:])])

    def value_function(self, config: Config, iteration: int) -> ValueFunction:
        weights = self._weights

        def at(states: Array) -> Array:
            inputs = torch.from_numpy(self._inputs.of(states.T[:, None])).float()
            values: Array = self._values(weights, self._with_time(inputs, 1).flatten(1)).numpy()
            return values

        return ValueFunction(at, config.batch_length, discount_at(config.learner, iteration))

    def state_dict(self) -> StateDict:
        return {
            **gathered(self._optimisers),
            "weights": self._weights.numpy(),
            "rng": generator_state(self._rng),
        }

    def load_state_dict(self, state: StateDict) -> None:
        hand_out(self._optimisers, state)
        self._weights = torch.tensor(state["weights"])
        restore_generator(self._rng, state["rng"])


class AdamCritic(NeuralCritic):
    def __init__(self, config: Config, rng: np.random.Generator) -> None:
        super().__init__(config, rng)
        self._network = Perceptron(self._input_count, 1, config.learner.critic_width, 2, "tanh")
        self._weights = torch.from_numpy(self._network.random_weights(rng)).float()
        self._adam = Adam(len(self._weights))
        self._optimisers = {"adam": self._adam}

    def _values(self, weights: Tensor, inputs: Tensor) -> Tensor:
        values: Tensor = self._unit * self._network.forward(weights, inputs)[0]
        return values

    def _fit(self, inputs: Tensor, targets: Tensor, alive: Tensor, learner: Learner, rate: float) -> None:
        for steps in map(torch.from_numpy, minibatches(alive, learner, self._rng)):
            weights = self._weights.clone().requires_grad_()
            errors = (self._values(weights, inputs.index_select(1, steps)) - targets[steps]) / self._unit
            (gradient,) = torch.autograd.grad(errors.square().mean(), weights)
            change = self._adam.ascent(no_longer_than(gradient, learner.max_grad_norm), rate)
            self._weights = self._weights - change


def _steps_in_sight(config: Config) -> float:
    learner = config.learner
    if learner.objective == "discounted":
        return min(1 / (1 - learner.discount), config.task.step_limit if config.task.can_fail else 1000)
    return config.batch_length if learner.objective == "finite-horizon" else learner.episode_steps
