"""What a learner carries from one iteration to the next, as arrays that a file can hold."""

import json
from collections.abc import Mapping
from typing import Any, Protocol, TypeAlias, runtime_checkable

import numpy as np
from numpy.typing import NDArray

StateDict: TypeAlias = Mapping[str, NDArray[Any]]


@runtime_checkable
class Resumable(Protocol):
    def state_dict(self) -> StateDict:
        """Copies, which later training leaves alone."""

    def load_state_dict(self, state: StateDict) -> None: ...


def gathered(parts: Mapping[str, object]) -> StateDict:
    """The state of each part that has any, under its name."""
    return {
        f"{name}.{key}": array
        for name, part in parts.items()
        if isinstance(part, Resumable)
        for key, array in part.state_dict().items()
    }


def hand_out(parts: Mapping[str, object], state: StateDict) -> None:
    for name, part in parts.items():
        if isinstance(part, Resumable):
            part.load_state_dict(under(name, state))


def under(name: str, state: StateDict) -> StateDict:
    return {key.removeprefix(f"{name}."): state[key] for key in state if key.startswith(f"{name}.")}


def generator_state(rng: np.random.Generator) -> NDArray[np.uint8]:
    """As JSON, since its integers have 128 bits."""
    return np.frombuffer(json.dumps(rng.bit_generator.state).encode(), np.uint8)


def restore_generator(rng: np.random.Generator, state: NDArray[np.uint8]) -> None:
    rng.bit_generator.state = json.loads(state.tobytes())
