"""How a network is registered, and the one that is built in. Reading this needs neither numpy nor torch."""

import functools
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
        offered = ("width", "depth", "activation") + (() if path else ("mirror",))
        arguments = arguments_of(factory, offered, skipped=2)

        def build(config: Config) -> Any:
            from swingup.policy.models.inputs import input_count

            inputs = input_count(config.learner.inputs, config.plant, is_mirrored=config.is_mirrored)
            outputs = config.learner.forces if config.uses("forces") else 1
            values = {each: config[each] for each in arguments}
            if not path:
                values["mirror"] = config.is_mirrored
                values["depth"] = config.learner.depth if config.uses("depth") else 0
            return built(inputs, outputs, config.run.seed, **values)

        @functools.lru_cache(16)
        def built(inputs: int, outputs: int, seed: int, **settings: object) -> Any:
            make = functools.partial(factory, inputs, outputs, **settings)
            if not path:
                return make()
            from swingup.policy.models.user_network import UserNetwork

            return UserNetwork(make, path, line, inputs, outputs, seed)

        register(NETWORKS, name, Entry(build, arguments, path, sha256))
        return factory

    return add


@network("mlp")
def perceptron(inputs: int, outputs: int, width: int, depth: int, activation: str, mirror: bool) -> "Network":
    from swingup.policy.models.perceptron import Perceptron

    return Perceptron(inputs, outputs, width, depth, activation, mirror)
