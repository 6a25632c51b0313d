"""The immutable record of a run: what each iteration measured, and the policies along the way."""

import dataclasses
import math
from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from operator import attrgetter
from typing import TYPE_CHECKING

import numpy as np

from swingup.policy.config import Config
from swingup.policy.resumable import State
from swingup.policy.snapshot import Policy
from swingup.sim.physics import Array

if TYPE_CHECKING:
    from swingup.policy.value_function import ValueFunction

NOT_RESUMABLE = (
    "this run has no learner to train on with, since it diverged or was saved before version 0.3.0; "
    "its settings repeat it from the start"
)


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

    @classmethod
    def of(cls, policy: Policy, metrics: Sequence[float]) -> "Checkpoint":
        iteration, steps, *rest = metrics
        split = len(dataclasses.fields(Stats)) - 2
        return cls(policy, Stats(int(iteration), int(steps), *rest[:split]), Score(*rest[split:]))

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
    bare: tuple[tuple[float, ...], ...] = ()  # the metrics of milestones whose policy was not stored
    learner_state: State = dataclasses.field(default_factory=dict)  # at the latest; empty if unknown

    @property
    def iteration(self) -> int:
        return self.checkpoints[-1].stats.iteration if self.checkpoints else 0

    @property
    def is_resumable(self) -> bool:
        return bool(self.learner_state) or not self.iteration

    @property
    def label(self) -> str:
        """For a folder's name."""
        return f"{self.config.nearest_preset}_seed{self.config.run.seed}"

    def extended(self, checkpoint: Checkpoint, learner_state: State | None = None) -> "History":
        kept = self.checkpoints
        if kept and not is_milestone(kept[-1].stats.iteration):
            kept = kept[:-1]
        return History(self.config, (*kept, checkpoint), self.bare, learner_state or {})

    @cached_property
    def rows(self) -> list[tuple[float, ...]]:
        return sorted((*self.bare, *(checkpoint.metrics for checkpoint in self.checkpoints)))

    @cached_property
    def columns(self) -> dict[str, Array]:
        table = np.array(self.rows).reshape(-1, len(METRICS))
        return dict(zip(METRICS, np.ascontiguousarray(table.T), strict=True))

    def index_near(self, metric: str, value: float) -> int:
        """Which checkpoint's iteration, steps or seconds are nearest to a value."""
        progress = attrgetter(f"stats.{metric}")
        after = bisect_left(self.checkpoints, value, hi=len(self.checkpoints) - 1, key=progress)
        return min(max(0, after - 1), after, key=lambda index: abs(progress(self.checkpoints[index]) - value))
