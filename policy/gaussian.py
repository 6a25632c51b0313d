"""A Gaussian policy, frozen at one moment of training. It needs neither torch nor numba."""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike

from swingup.policy.config import Config
from swingup.policy.network import Network, input_scale, observe
from swingup.sim.physics import Array, as_states, wrap


def network_of(config: Config) -> Network:
    return Network(config.learner.width, config.learner.depth, config.learner.mirror)


@dataclass(frozen=True, eq=False)
class GaussianPolicy:
    """The action is the network's mean plus σ times standard normal noise, in units of the force limit."""

    config: Config  # what it was trained on
    parameters: Array
    input_scale: Array
    iteration: int = 0

    def __post_init__(self) -> None:
        # Policies pass between threads with no lock.
        self.parameters.flags.writeable = self.input_scale.flags.writeable = False

    @classmethod
    def random(cls, config: Config, rng: np.random.Generator) -> "GaussianPolicy":
        parameters = network_of(config).random_parameters(rng, config.learner.initial_sigma)
        return cls(config, parameters, input_scale(config.plant))

    @cached_property
    def network(self) -> Network:
        return network_of(self.config)

    @property
    def sigma(self) -> float:
        return math.exp(self.parameters[-1])

    @property
    def entropy(self) -> float:
        return 0.5 * math.log(2 * math.pi * math.e * self.sigma**2)

    def act(self, states: ArrayLike, rng: np.random.Generator | None = None) -> Array:
        """Forces [n] in newtons for states [n, 4]: the mean, or a sample if given a generator."""
        x, speed, theta, spin = as_states(states).T
        observations = np.stack(observe(self.input_scale, x, speed, wrap(theta), spin))
        actions = self.network.mean(self.parameters, observations)
        if rng is not None:
            actions += self.sigma * rng.standard_normal(len(actions))
        forces: Array = self.config.plant.max_force * actions.clip(-1, 1)
        return forces
