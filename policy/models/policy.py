"""A policy, frozen at one moment of training. With a built-in network, it needs neither torch nor numba."""

import math
from dataclasses import dataclass
from functools import cached_property
from typing import cast

import numpy as np
from numpy.typing import ArrayLike

from swingup.policy.config import Config
from swingup.policy.models.inputs import Inputs
from swingup.policy.models.network import Network
from swingup.policy.models.perceptron import Perceptron
from swingup.policy.models.twins import Twins
from swingup.sim.physics import Array, as_states, wrapped
from swingup.sim.plant import Plant


@dataclass(frozen=True, eq=False)
class Policy:
    """Actions are in units of the force limit.

    A Gaussian's is the network's mean plus normal noise. A softmax's is the force whose logit is the
    largest after Gumbel noise is added to each, which picks it with the softmax's own probability.
    Either way, no noise gives the likeliest action.
    """

    config: Config  # what it was trained on
    parameters: Array
    input_scale: Array
    iteration: int = 0

    def __post_init__(self) -> None:
        # Policies pass between threads with no lock.
        self.parameters.flags.writeable = self.input_scale.flags.writeable = False

    @classmethod
    def random(cls, config: Config, rng: np.random.Generator) -> "Policy":
        parameters = config.build_network().initial_weights(
            rng, config.stride.push * config.learner.initial_sigma
        )
        return cls(config, parameters, Inputs.made_for(config.learner.inputs, config).scale)

    @cached_property
    def network(self) -> Network:
        network: Network = self.config.build_network()
        return network

    def as_perceptron(self) -> tuple[Perceptron, Array]:
        """A built-in network as plain layers of units, to be drawn or exported, and their weights."""
        if isinstance(self.network, Twins):
            return self.network.unfolded(self.parameters)
        return cast(Perceptron, self.network), self.parameters

    def following(self, parameters: Array, config: Config) -> "Policy":
        """One iteration on."""
        policy = Policy(config, parameters, self.input_scale, self.iteration + 1)
        vars(policy)["network"] = self.network  # which saves building it again
        return policy

    @property
    def inputs(self) -> Inputs:
        return Inputs(self.config.learner.inputs, self.plant, self.input_scale, self.config.centre)

    @property
    def users_file(self) -> str:
        return self.network.users_file

    @cached_property
    def settings(self) -> Config:
        """Those in force at its iteration, with any live changes taken in."""
        return self.config.after(self.iteration)

    @property
    def plant(self) -> Plant:
        """What it was made for."""
        return self.config.plant

    @property
    def sigma(self) -> float:
        """Of a Gaussian policy."""
        return math.exp(self.network.log_sigma(self.parameters))

    def noise(self, rng: np.random.Generator, *shape: int) -> Array:
        """[outputs, *shape]."""
        shape = (self.network.outputs, *shape)
        if self.network.forces:
            gumbel: Array = -np.log(rng.standard_exponential(shape, np.float32) + np.float32(1e-30))
            return gumbel
        return rng.standard_normal(shape, np.float32) * np.float32(self.sigma)

    def outputs(self, states: ArrayLike) -> Array:
        """[outputs, n] for states [n, state size]: the mean, or the logits."""
        inputs = self.inputs.of(wrapped(self.plant, as_states(self.plant, states).T))
        outputs: Array = self.network.forward(self.parameters, inputs)
        return outputs

    def actions(self, noisy_outputs: Array) -> Array:
        """[n], before the force is clipped."""
        actions: Array = (
            self.network.levels[noisy_outputs.argmax(0)] if self.network.forces else noisy_outputs[0]
        )
        return actions

    def likelihoods(self, outputs: Array, actions: Array) -> Array:
        """π of these actions, from one state's outputs: a softmax's probabilities, or a density in 1/N."""
        if self.network.forces:
            weights = np.exp(outputs - outputs.max())
            probs: Array = np.interp(actions, self.network.levels, weights / weights.sum())
            return probs
        deviations = (actions - float(outputs[0])) / self.sigma
        densities: Array = np.exp(-0.5 * deviations**2) / (
            self.sigma * self.plant.max_force * math.sqrt(2 * math.pi)
        )
        return densities

    def act(self, states: ArrayLike, rng: np.random.Generator | None = None) -> Array:
        """Forces [n] in newtons for n states: the likeliest, or a sample if given a generator."""
        outputs = self.outputs(states)
        if rng is not None:
            outputs = outputs + self.noise(rng, outputs.shape[1])
        forces: Array = self.plant.max_force * self.actions(outputs).clip(-1, 1).astype(np.float64)
        return forces

    def reset(self) -> None:
        """It has no memory."""
