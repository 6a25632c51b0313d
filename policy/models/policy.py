"""A policy, frozen at one moment of training. It needs neither torch nor numba."""

import math
from dataclasses import dataclass
from functools import cached_property
from statistics import NormalDist

import numpy as np
from numpy.typing import ArrayLike

from swingup.policy.config import Config
from swingup.policy.models.network import Network, input_scale, observe
from swingup.sim.physics import Array, as_states, wrap
from swingup.sim.plant import Plant

_BINS = 31


def network_of(config: Config) -> Network:
    return Network(**vars(config.shape))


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
        parameters = network_of(config).random_parameters(rng, config.learner.initial_sigma)
        return cls(config, parameters, input_scale(config.plant))

    @cached_property
    def network(self) -> Network:
        return network_of(self.config)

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
        return math.exp(self.parameters[-1])

    def noise(self, rng: np.random.Generator, *shape: int) -> Array:
        """[outputs, *shape]."""
        shape = (self.network.outputs, *shape)
        if self.network.forces:
            gumbel: Array = -np.log(rng.standard_exponential(shape, np.float32) + np.float32(1e-30))
            return gumbel
        return rng.standard_normal(shape, np.float32) * np.float32(self.sigma)

    def outputs(self, states: ArrayLike) -> Array:
        """[outputs, n] for states [n, 4]: the mean, or the logits."""
        x, speed, theta, spin = as_states(states).T
        observations = np.stack(observe(self.input_scale, x, speed, wrap(theta), spin))
        last = self.network.forward(self.parameters, observations)[-1]
        outputs: Array = self.network.logits(self.parameters, last) if self.network.forces else last
        return outputs

    def probs(self, state: Array) -> tuple[Array, Array]:
        """Forces in newtons, and the chance of each in one state. A Gaussian's are gathered into bins."""
        outputs, levels = self.outputs(state[None])[:, 0], self.network.levels.astype(np.float64)
        if self.network.forces:
            weights = np.exp(outputs - outputs.max())
        else:
            levels = np.linspace(-1, 1, _BINS)
            below = map(NormalDist(outputs[0], self.sigma).cdf, (levels[1:] + levels[:-1]) / 2)
            weights = np.diff([0, *below, 1])
        return self.config.plant.max_force * levels, weights / weights.sum()

    def act(self, states: ArrayLike, rng: np.random.Generator | None = None) -> Array:
        """Forces [n] in newtons for states [n, 4]: the likeliest, or a sample if given a generator."""
        outputs = self.outputs(states)
        if rng is not None:
            outputs += self.noise(rng, outputs.shape[1])
        actions = self.network.levels[outputs.argmax(0)] if self.network.forces else outputs[0]
        forces: Array = self.config.plant.max_force * actions.clip(-1, 1).astype(np.float64)
        return forces
