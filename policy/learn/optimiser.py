"""What the policy's updates and the neural critic share: Adam, clipping a gradient, and minibatches."""

from collections.abc import Iterator
from itertools import pairwise
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor
from torch.optim.adam import adam

from swingup.policy.config.settings import Learner
from swingup.policy.runtime.state_dicts import StateDict

_ADAM: dict[str, Any] = {"beta1": 0.9, "beta2": 0.999, "eps": 1e-8, "weight_decay": 0, "amsgrad": False}


class Adam:
    """torch's own, by its function: the class would import torch's compiler, which takes 80 MB."""

    def __init__(self, size: int) -> None:
        self._moments = {"first": torch.zeros(size), "second": torch.zeros(size), "steps": torch.zeros(1)}

    def ascent(self, gradient: Tensor, rate: float) -> Tensor:
        """The change to the weights. Adam never reads them, so stepping from zero gives just that."""
        change, (first, second, steps) = torch.zeros_like(gradient), self._moments.values()
        adam([change], [gradient], [first], [second], [], [steps], lr=rate, maximize=True, **_ADAM)
        return change

    def state_dict(self) -> StateDict:
        return {name: moment.numpy().copy() for name, moment in self._moments.items()}

    def load_state_dict(self, state: StateDict) -> None:
        self._moments = {name: torch.tensor(state[name]) for name in self._moments}


def no_longer_than(gradient: Tensor, length: float) -> Tensor:
    """A length of 0 is no limit."""
    return gradient * (length / gradient.double().norm()).clamp(max=1).float() if length else gradient


def minibatches(alive: Tensor, learner: Learner, rng: np.random.Generator) -> Iterator[NDArray[np.int64]]:
    """Indices into the flattened steps that took place, shuffled anew for each epoch."""
    taken = np.flatnonzero(alive.numpy())
    for _ in range(learner.epochs):
        shuffled = rng.permutation(taken)
        count = min(learner.minibatches, len(taken))
        firsts = [part * len(taken) // count for part in range(count)]
        if learner.minibatch_size:
            firsts = [*range(0, len(taken), learner.minibatch_size)]
        yield from (shuffled[first:end] for first, end in pairwise([*firsts, len(taken)]))
