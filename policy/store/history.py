"""The immutable record of a run: what each iteration measured, and the policies along the way."""

import dataclasses
from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from operator import attrgetter
from typing import TYPE_CHECKING

import numpy as np

from swingup.policy.config import Config
from swingup.policy.evaluation.metrics import CurveMetrics
from swingup.policy.learn.stats import Stats
from swingup.policy.models.policy import Policy
from swingup.policy.runtime.state_dicts import StateDict
from swingup.sim.errors import SettingError
from swingup.sim.physics import Array

if TYPE_CHECKING:
    from swingup.policy.critics.critic import ValueFunction

NOT_RESUMABLE = (
    "this run has no learner to train on with, since it diverged or was saved before version 0.3.0; "
    "branch from an iteration of it instead"
)


METRICS = tuple(field.name for group in (Stats, CurveMetrics) for field in dataclasses.fields(group))


@dataclass(frozen=True)
class Checkpoint:
    policy: Policy
    stats: Stats
    metrics: CurveMetrics
    value_function: "ValueFunction | None" = None  # the critic's, if the method has one

    @classmethod
    def of(cls, policy: Policy, metrics: Sequence[float]) -> "Checkpoint":
        iteration, steps, *rest = metrics
        split = len(dataclasses.fields(Stats)) - 2
        return cls(policy, Stats(int(iteration), int(steps), *rest[:split]), CurveMetrics(*rest[split:]))

    @cached_property
    def row(self) -> tuple[float, ...]:
        return (*vars(self.stats).values(), *vars(self.metrics).values())


def is_milestone(iteration: int) -> bool:
    """Every iteration to 64, then 32 in each doubling: about 200 in 1,000 iterations, 600 in ten million."""
    return iteration % (1 << max(0, iteration.bit_length() - 6)) == 0


@dataclass(frozen=True, eq=False)
class History:
    config: Config
    checkpoints: tuple[Checkpoint, ...] = ()  # every one that `keeps` names, and the latest
    bare: tuple[tuple[float, ...], ...] = ()  # the metrics of milestones whose policy was not stored
    learner_state: StateDict = dataclasses.field(default_factory=dict)  # at the latest; empty if unknown
    resumed_at: frozenset[int] = frozenset()

    @property
    def iteration(self) -> int:
        return self.checkpoints[-1].stats.iteration if self.checkpoints else 0

    @property
    def is_resumable(self) -> bool:
        return bool(self.learner_state) or self.iteration in (0, *self.config.fresh_at)

    @property
    def label(self) -> str:
        """For a folder's name."""
        return f"{self.config.nearest_preset}_seed{self.config.run.seed}"

    @cached_property
    def turning_points(self) -> frozenset[int]:
        """Where the run was resumed or changed: the places to go back to if what followed went badly."""
        return self.resumed_at | {change.iteration for change in self.config.changes}

    def keeps(self, iteration: int) -> bool:
        return is_milestone(iteration) or iteration in self.turning_points

    def resumed(self) -> "History":
        return dataclasses.replace(self, resumed_at=self.resumed_at | {self.iteration})

    def extended(self, checkpoint: Checkpoint, learner_state: StateDict | None = None) -> "History":
        kept = self.checkpoints
        if kept and not self.keeps(kept[-1].stats.iteration):
            kept = kept[:-1]
        return dataclasses.replace(self, checkpoints=(*kept, checkpoint), learner_state=learner_state or {})

    def including(self, checkpoint: Checkpoint) -> "History":
        """With one that was its latest once, and that someone has held on to."""
        points = {point.stats.iteration: point for point in (checkpoint, *self.checkpoints)}
        return dataclasses.replace(self, checkpoints=tuple(points[iteration] for iteration in sorted(points)))

    def branch(self, iteration: int) -> "History":
        """As the run stood at an iteration of its timeline, with none of the changes made from then on."""
        kept = tuple(point for point in self.checkpoints if point.stats.iteration <= iteration)
        if not kept or kept[-1].stats.iteration != iteration:
            nearest = (
                point.stats.iteration for point in self.checkpoints[max(0, len(kept) - 1) : len(kept) + 1]
            )
            raise SettingError(
                f"iteration {iteration} is not on the run's timeline; try {' or '.join(map(str, nearest))}"
            )
        # Only the latest learner is stored, and the first follows from the seed.
        learner_state = self.learner_state if iteration == self.iteration else {}
        fresh_at = [at for at in self.config.fresh_at if at < iteration]
        if iteration and not learner_state:
            fresh_at.append(iteration)
        config = dataclasses.replace(
            self.config,
            changes=tuple(change for change in self.config.changes if change.iteration < iteration),
            fresh_at=tuple(fresh_at),
        )
        kept = tuple(
            dataclasses.replace(point, policy=dataclasses.replace(point.policy, config=config))
            for point in kept
        )
        bare = tuple(row for row in self.bare if row[0] < iteration)
        return History(
            config, kept, bare, learner_state, frozenset(at for at in self.resumed_at if at < iteration)
        )

    @cached_property
    def rows(self) -> list[tuple[float, ...]]:
        return sorted((*self.bare, *(checkpoint.row for checkpoint in self.checkpoints)))

    @cached_property
    def columns(self) -> dict[str, Array]:
        table = np.array(self.rows).reshape(-1, len(METRICS))
        return dict(zip(METRICS, np.ascontiguousarray(table.T), strict=True))

    def index_near(self, metric: str, value: float) -> int:
        """Which checkpoint's iteration, steps or seconds are nearest to a value."""
        progress = attrgetter(f"stats.{metric}")
        after = bisect_left(self.checkpoints, value, hi=len(self.checkpoints) - 1, key=progress)
        return min(max(0, after - 1), after, key=lambda index: abs(progress(self.checkpoints[index]) - value))
