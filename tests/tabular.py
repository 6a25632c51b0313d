"""A small random process whose values and gradients are known exactly, in the form that the learner takes."""

import helpers
import numpy as np
import torch

from swingup.policy.config.settings import Learner
from swingup.policy.learn.experience import Experience, Predictions
from swingup.policy.models.perceptron import Perceptron
from swingup.policy.rollout.batch import Batch

STATES, ACTIONS, INPUTS = 4, 3, 14
NETWORK = Perceptron(INPUTS, ACTIONS, width=1, depth=0)
DISCOUNT, HORIZON = 0.6, 4


def one_hot(states):
    return torch.eye(INPUTS)[:, states]


def draw(rng, probs):
    """An index for each row of probs."""
    return (rng.random((len(probs), 1)) > probs.cumsum(1)[:, :-1]).sum(1)


def batch_of(states, actions, rewards, alive, age=0):
    tensors = (torch.tensor(np.array(each), dtype=torch.float32) for each in (actions, rewards, alive))
    states = torch.tensor(np.array(states))
    return Batch(states, one_hot(states), *tensors, torch.full(states.shape[1:], float(age)))


def scores_of(batch, parameters, network=NETWORK):
    return helpers.scores_of(batch, parameters, network)


class Process:
    """If it can fail, the last state is the failure."""

    def __init__(self, objective, can_fail=False):
        rng = np.random.default_rng(5)
        self.objective, self.discount = objective, DISCOUNT if objective == "discounted" else 1.0
        self.moves = torch.tensor(rng.dirichlet([0.3] * STATES, (STATES, ACTIONS)))
        self.rewards = torch.tensor(rng.normal(1, 1, (STATES, ACTIONS)) + 2 * rng.normal(size=(STATES, 1)))
        self.going = torch.tensor([1.0] * (STATES - 1) + [not can_fail], dtype=torch.float64)
        self.first = torch.tensor([0.7, 0.2, 0.1, 0], dtype=torch.float64)
        self.parameters = torch.tensor(0.4 * rng.normal(size=ACTIONS * (INPUTS + 2)))
        self.probs = self.policy(self.parameters)
        self.gradient = torch.autograd.functional.jacobian(lambda p: self.solve(p)[0], self.parameters)
        _, self.values, self.average_reward, self.starts = self.solve(self.parameters)

    def policy(self, parameters):
        """π [states, actions], written without the product's network."""
        matrix = parameters[:-ACTIONS].reshape(ACTIONS, INPUTS + 1)
        return (matrix[:, :STATES].T + matrix[:, -1] + parameters[-ACTIONS:]).softmax(1)

    def chain(self, probs):
        return self.going[:, None] * torch.einsum("sa,sat->st", probs, self.moves)

    def solve(self, parameters):
        """J, V [HORIZON + 1, states], r̄ and the distribution of a batch's first states."""
        probs, eye = self.policy(parameters), torch.eye(STATES, dtype=torch.float64)
        chain, earned = self.chain(probs), self.going * (probs * self.rewards).sum(1)
        if self.objective == "finite-horizon":
            values = [0 * earned]
            for _ in range(HORIZON):
                values.insert(0, earned + chain @ values[0])
            return self.first @ values[0], torch.stack(values), 0.0, self.first
        if self.objective == "discounted":
            values = torch.linalg.solve(eye - DISCOUNT * chain, earned)
            return self.first @ values, values.expand(HORIZON + 1, -1), 0.0, self.first
        stationary = torch.linalg.matrix_power(chain, 512)[0]
        average = stationary @ earned
        values = torch.linalg.solve(eye - chain + stationary, earned - average)
        return average, values.expand(HORIZON + 1, -1), average.item(), stationary

    @property
    def action_values(self):
        """q [HORIZON, states, actions]."""
        following = torch.einsum("sax,tx->tsa", self.moves, self.values[1:])
        return self.going[:, None] * (self.rewards - self.average_reward + self.discount * following)

    def batches(self, rng, worlds):
        """Those that make up one estimate. Discounted episodes run on from each batch to the next."""
        state = draw(rng, np.tile(self.starts.numpy(), (worlds, 1)))
        going, moves, earnings = self.going.numpy(), self.moves.numpy(), self.rewards.numpy()
        for part in range(4 if self.objective == "discounted" else 1):
            states, actions, rewards = [state], [], []
            for _ in range(HORIZON):
                action = draw(rng, self.probs.numpy()[state])
                actions.append(action - 1)
                rewards.append(going[state] * earnings[state, action])
                state = np.where(going[state], draw(rng, moves[state, action]), state)
                states.append(state)
            yield batch_of(states, actions, rewards, going[np.array(states)], part * HORIZON)

    def experience(self, batch, **settings):
        """With the exact V, q and r̄ for a critic."""
        times = torch.arange(HORIZON + 1)[:, None]
        action_values = self.action_values[times[:-1], batch.states[:-1], batch.actions.long() + 1]
        predictions = Predictions(
            self.values[times, batch.states].float(), self.average_reward, action_values.float()
        )
        plain = {"objective": self.objective, "discount_weighting": True, "damping": 1e-6, "solver_steps": 20}
        learner = Learner(**plain | settings)
        return Experience(batch, scores_of(batch, self.parameters), predictions, learner, self.discount, 1.5)
