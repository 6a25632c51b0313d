"""States, actions and rewards: all that a model-free learner may know."""

from dataclasses import dataclass

from torch import Tensor


@dataclass(frozen=True)
class Batch:
    states: Tensor  # [state size, steps + 1, worlds], as the sensors gave them
    inputs: Tensor  # [count, steps + 1, worlds]: what the policy saw of them
    actions: Tensor  # [steps, worlds], in force limits, as they were sampled and before they were clipped
    rewards: Tensor  # [steps, worlds], for the state reached; 0 after a failure
    alive: Tensor  # [steps + 1, worlds]: 0 from a failure on. A time limit is no failure.
    ages: Tensor  # [worlds]: the steps that each episode had run before this batch
