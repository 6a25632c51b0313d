"""A critic that is linear in fixed features, so that V, q and the average reward are each one solve."""

from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from swingup.policy.chain.features import ChainBasis
from swingup.policy.config import Config
from swingup.policy.config.registry import ESTIMATORS
from swingup.policy.config.schedules import discount_at
from swingup.policy.config.settings import Learner
from swingup.policy.critics.critic import Critic, ValueFunction
from swingup.policy.critics.least_squares import LeastSquares
from swingup.policy.learn.estimators import gae
from swingup.policy.learn.experience import Predictions
from swingup.policy.learn.loops import trace_features
from swingup.policy.learn.returns import discounted_sums
from swingup.policy.models.inputs import Inputs
from swingup.policy.models.scores import Scores
from swingup.policy.rollout.batch import Batch
from swingup.policy.runtime.parallel import each, parts
from swingup.policy.runtime.state_dicts import StateDict, gathered, hand_out
from swingup.policy.single_pole.features import Basis
from swingup.sim.physics import Array

_PART_ENTRIES = 1_500_000
_SETTLING_STEPS = 60  # with more than this left of a finite horizon, V has much the same shape


class Features(NamedTuple):
    state: Tensor  # [count, steps + 1, worlds]; zero where nothing follows. With no horizon, the first is 1.
    action: Tensor | None = None  # [count, steps, worlds]: what q has beyond the state's


def basis_for(config: Config, rng: np.random.Generator) -> Basis | ChainBasis:
    return Basis(config, rng) if config.plant.poles == 1 else ChainBasis(config, rng)


class LinearCritic(Critic):
    def __init__(self, config: Config, basis: Basis | ChainBasis) -> None:
        self._shares_inputs = config.learner.inputs != "plain"  # with the policy
        self._basis = basis
        self._is_timed = config.learner.objective == "finite-horizon"
        self._inputs = Inputs.made_for(config.learner.inputs if self._shares_inputs else "tailored", config)
        self._v, self._q = LeastSquares(), LeastSquares()
        self._is_average, self._average_reward = config.learner.objective == "average-reward", 0.0

    def predict_and_learn(self, batch: Batch, scores: Scores, config: Config, iteration: int) -> Predictions:
        learner, discount = config.learner, discount_at(config.learner, iteration)
        features = self.features_of(batch, scores, discount)
        earlier = None if ESTIMATORS[learner.estimator].fits_critic_first else self.predict(features)
        self.fit(features, batch.rewards, learner, discount)
        return earlier or self.predict(features)

    def features_of(self, batch: Batch, scores: Scores, discount: float) -> Features:
        inputs = (
            batch.inputs
            if self._shares_inputs
            else torch.from_numpy(self._inputs.of_many(batch.states.numpy()))
        )
        state = self._of_states(inputs, batch.states.numpy(), len(batch.rewards), discount)
        if not batch.alive.numpy()[-1].all():
            state *= batch.alive
        if not self._basis.has_q:
            return Features(state)
        surplus = batch.actions.clamp(-1, 1) - scores.distribution.mean.clamp(-1, 1).view_as(batch.actions)
        action = self._basis.of_actions(inputs[:, :-1].flatten(1), (surplus * batch.alive[:-1]).flatten())
        return Features(state, action.view(-1, *surplus.shape))

    def _of_states(self, inputs: Tensor, states: Array, horizon: int, discount: float) -> Tensor:
        """[count, times, worlds], with `horizon` steps left at first."""
        centred = self._inputs.centred(states).reshape(len(states), -1)
        features = self._basis.of_states(inputs.flatten(1), centred).view(-1, *states.shape[1:])
        if not self._is_timed:
            return features
        # What a reward of 1 a step still comes to.
        left = torch.cat([torch.zeros(1), (discount ** torch.arange(horizon)).cumsum(0)]).flip(0)
        left = left[: states.shape[1], None]
        share, fade = left / left[0], -torch.expm1(-left / _SETTLING_STEPS)
        growing = features[: self._basis.plain_terms] * share
        return torch.cat([features.mul_(fade), growing, growing[:2] * share])

    def predict(self, features: Features) -> Predictions:
        action_values = None if features.action is None else self._q.predict(_joined(features))
        return Predictions(self._v.predict(features.state), self._average_reward, action_values)

    def fit(self, features: Features, rewards: Tensor, learner: Learner, discount: float) -> None:
        self._fit_values(features.state, rewards, learner, discount)
        if features.action is not None:
            self._fit_action_values(features, rewards - self._average_reward, learner, discount)

    def _fit_values(self, features: Tensor, rewards: Tensor, learner: Learner, discount: float) -> None:
        """LSTD(λ): the V whose GAE(λ) advantages are uncorrelated with every feature."""
        factor, stride = discount * learner.gae_lambda, learner.thinning
        returns = discounted_sums(rewards, factor)[::stride]
        # Each feature where it is sampled, and how far it falls from there on, faded as the rewards are.
        every = features.numpy()
        sampled, drops = np.empty((2, len(every), *returns.shape), np.float32)
        each(
            lambda rows: trace_features(every[rows], discount, factor, stride, sampled[rows], drops[rows]),
            parts(len(every), _PART_ENTRIES // rewards.numel()),
        )
        if self._is_average:
            # A constant in V cancels from δ = r − r̄ + V(s′) − V(s), so its weight can stand for r̄.
            drops[0] = discounted_sums(torch.ones_like(rewards), factor)[::stride].numpy()
        self._v.fit(torch.from_numpy(sampled), torch.from_numpy(drops), returns, learner)
        if self._is_average and self._v.weights is not None:
            self._average_reward = float(self._v.weights[0])
            self._v.weights[0] = 0
            self._v.weights[0] = -self._v.predict(features).mean()  # so that V is a good baseline too

    def _fit_action_values(
        self, features: Features, rewards: Tensor, learner: Learner, discount: float
    ) -> None:
        """Ordinary least squares, to the λ-returns."""
        values, joined = self._v.predict(features.state), _joined(features)
        returns = values[:-1] + gae(rewards, values, discount, learner.gae_lambda)
        self._q.fit(joined, joined, returns, learner)

    def value_function(self, config: Config, iteration: int) -> ValueFunction | None:
        if (weights := self._v.weights) is None:
            return None
        horizon, discount = config.batch_length, discount_at(config.learner, iteration)

        def at(states: Array) -> Array:
            rows = np.ascontiguousarray(states.T[:, None], np.float32)
            features = self._of_states(torch.from_numpy(self._inputs.of_many(rows)), rows, horizon, discount)
            values: Array = (weights @ features[:, 0]).numpy()
            return values

        return ValueFunction(at, horizon, discount)

    def state_dict(self) -> StateDict:
        return {**gathered({"v": self._v, "q": self._q}), "average_reward": np.array([self._average_reward])}

    def load_state_dict(self, state: StateDict) -> None:
        hand_out({"v": self._v, "q": self._q}, state)
        self._average_reward = state["average_reward"].item()


def _joined(features: Features) -> Tensor:
    assert features.action is not None
    state, action = features.state[:, :-1], features.action
    joined = torch.empty(len(state) + len(action), *action.shape[1:])
    blocks = ((state, joined[: len(state)]), (action, joined[len(state) :]))
    most = _PART_ENTRIES // action[0].numel()
    copies = [(target[rows], source[rows]) for source, target in blocks for rows in parts(len(source), most)]
    each(lambda copy: copy[0].copy_(copy[1]), copies)
    return joined
