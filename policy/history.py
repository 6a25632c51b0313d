"""The immutable record of a run: what each iteration measured, and the policies along the way."""

import dataclasses
import math
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

from swingup.policy.config import Config
from swingup.policy.snapshot import Policy
from swingup.sim.physics import Array

if TYPE_CHECKING:
    from swingup.policy.value_function import ValueFunction


@dataclass(frozen=True)
class Stats:
    """What `Trainer.step` returns."""

    iteration: int = 0
    steps: int = 0  # of simulation, so far
    seconds: float = 0.0  # inside `step`, so far
    sigma: float = math.nan  # in force limits
    entropy: float = math.nan
    kl: float = math.nan  # from the policy before the step to the one after
    gradient_norm: float = math.nan


@dataclass(frozen=True)
class Score:
    """A policy's true, unshaped result on the fixed starts. It means the same for every method of a task."""

    reward: float
    reward_p10: float
    reward_p90: float
    angle_cost: float
    position_cost: float
    success: float


METRICS = tuple(field.name for group in (Stats, Score) for field in dataclasses.fields(group))


@dataclass(frozen=True)
class Checkpoint:
    policy: Policy
    stats: Stats
    score: Score
    value_function: "ValueFunction | None" = None  # the critic's, if the method has one

    @cached_property
    def metrics(self) -> tuple[float, ...]:
        return (*vars(self.stats).values(), *vars(self.score).values())


def is_milestone(iteration: int) -> bool:
    """Every iteration to 64, then 32 in each doubling: about 200 in 1,000 iterations, 600 in ten million."""
    return iteration % (1 << max(0, iteration.bit_length() - 6)) == 0


@dataclass(frozen=True, eq=False)
class History:
    config: Config
    checkpoints: tuple[Checkpoint, ...] = ()  # every milestone, and the latest

    @property
    def iteration(self) -> int:
        return self.checkpoints[-1].stats.iteration if self.checkpoints else 0

    def extended(self, checkpoint: Checkpoint) -> "History":
        kept = self.checkpoints
        if kept and not is_milestone(kept[-1].stats.iteration):
            kept = kept[:-1]
        return History(self.config, (*kept, checkpoint))

    @cached_property
    def columns(self) -> dict[str, Array]:
        table = np.array([checkpoint.metrics for checkpoint in self.checkpoints]).reshape(-1, len(METRICS))
        return dict(zip(METRICS, np.ascontiguousarray(table.T), strict=True))

    def index_near(self, metric: str, value: float) -> int:
        """Which checkpoint's metric is nearest to a value."""
        return int(np.abs(self.columns[metric] - value).argmin())
