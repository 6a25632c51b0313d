"""How a network is registered, and those that are built in. Reading this needs neither numpy nor torch."""

import functools
import math
from collections.abc import Callable
from typing import TYPE_CHECKING, Any, TypeVar

from swingup.policy.config import Config
from swingup.policy.config.registry import NETWORKS, Entry, arguments_of, register, source_of_caller

if TYPE_CHECKING:
    from swingup.policy.models.network import Network

Factory = TypeVar("Factory", bound=Callable[..., Any])


def network(name: str) -> Callable[[Factory], Factory]:
    """Register a class or a function that makes a `torch.nn.Module` from its numbers of inputs and outputs.

    It is also given any of the settings `width`, `depth` and `activation` that it names.
    """
    path, line, sha256 = source_of_caller(name)

    def add(factory: Factory) -> Factory:
        arguments = arguments_of(factory, ("width", "depth", "activation"), skipped=2)

        @functools.lru_cache(16)
        def built(inputs: int, outputs: int, seed: int, **settings: object) -> "Network":
            from swingup.policy.models.user_network import UserNetwork

            make = functools.partial(factory, inputs, outputs, **settings)
            return UserNetwork(make, path, line, inputs, outputs, seed)

        def build(config: Config) -> "Network":
            values = {each: config[each] for each in arguments}
            return built(_inputs(config), _outputs(config), config.run.seed, **values)

        register(NETWORKS, name, Entry(build, arguments, path, sha256))
        return factory

    return add


def _inputs(config: Config, *, only_odd: bool = False) -> int:
    from swingup.policy.models.inputs import input_count

    return input_count(config.learner.inputs, config.plant, only_odd=only_odd)


def _outputs(config: Config) -> int:
    return config.learner.forces if config.uses("forces") else 1


def _perceptron(config: Config) -> "Network":
    from swingup.policy.models.perceptron import Perceptron

    learner, mirror = config.learner, config.is_mirrored
    depth = learner.depth if config.uses("depth") else 0
    inputs = _inputs(config, only_odd=mirror)
    return Perceptron(inputs, _outputs(config), learner.width, depth, learner.activation, mirror)


def _twins(config: Config) -> "Network":
    from swingup.policy.models.twins import Twins

    learner, odd = config.learner, _inputs(config, only_odd=True) if config.is_mirrored else 0
    return Twins(_inputs(config), odd, math.ceil(learner.width / 2), learner.depth, learner.activation)


register(NETWORKS, "mlp", Entry(_perceptron, (), "", ""))
register(NETWORKS, "twins", Entry(_twins, (), "", ""))
