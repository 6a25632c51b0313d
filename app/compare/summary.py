"""A group of runs, summed up over its seeds."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from swingup.app.compare.member import Result
from swingup.app.plots.plot import PROGRESS_LABELS
from swingup.policy.evaluation.intervals import Interval, median_of, share_of
from swingup.policy.evaluation.standard import PASS_RATE
from swingup.sim.physics import Array


class Band(NamedTuple):
    xs: Array
    low: Array  # the first quartile of the seeds
    median: Array
    high: Array


class Summary(NamedTuple):
    """The figures are over the runs that have ended. One that failed counts, with its last good policy."""

    results: tuple[Result, ...]
    bands: dict[str, Band]  # by measure of progress; empty until a run has begun
    reward: Interval
    success: Interval
    until_success: dict[str, Interval]  # by measure of progress; infinite for never
    criterion: str  # the metric that stands for success

    @classmethod
    def of(cls, results: Sequence[Result], criterion: str = "success") -> "Summary":
        begun = [result for result in results if result.columns]
        ended = [result for result in results if result.has_ended]
        rewards = (result.columns["reward"][-1] if result.columns else math.nan for result in ended)
        successes = sum(result.is_finished and result.columns[criterion][-1] >= PASS_RATE for result in ended)
        return cls(
            tuple(results),
            {metric: _band(begun, metric) for metric in PROGRESS_LABELS if begun},
            median_of(-math.inf if math.isnan(reward) else float(reward) for reward in rewards),
            share_of(int(successes), len(ended)),
            {
                metric: median_of(_first(each, criterion, metric) for each in ended)
                for metric in PROGRESS_LABELS
            },
            criterion,
        )

    @property
    def cost(self) -> Interval:
        return Interval(-self.reward.value, -self.reward.high, -self.reward.low)

    @property
    def finished(self) -> int:
        return sum(result.is_finished for result in self.results)

    @property
    def errors(self) -> list[str]:
        return [result.error for result in self.results if result.error]


def _first(result: Result, criterion: str, metric: str) -> float:
    (reached,) = np.nonzero(result.columns.get(criterion, np.empty(0)) >= PASS_RATE)
    return float(result.columns[metric][reached[0]]) if len(reached) else math.inf


def _band(results: Sequence[Result], metric: str) -> Band:
    """Seeds reach different numbers of steps, so all are read off at the points of one of them.

    That is the shortest that finished, or else the furthest on. A run that failed holds its last value.
    """
    finished = [result.columns[metric] for result in results if result.is_finished]
    every = (result.columns[metric] for result in results)
    xs = min(finished, key=lambda xs: xs[-1]) if finished else max(every, key=lambda xs: xs[-1])
    curves = [
        np.interp(xs, each.columns[metric], each.columns["reward"], right=None if each.error else math.nan)
        for each in results
    ]
    # np.nanquantile would loop over the points in Python. NaN sorts last.
    ordered, points = np.sort(curves, 0), np.arange(len(xs))
    ranks = np.outer([0.25, 0.5, 0.75], np.maximum(0, np.isfinite(ordered).sum(0) - 1))
    below, above = (ordered[rounding(ranks).astype(int), points] for rounding in (np.floor, np.ceil))
    return Band(xs, *(below + ranks % 1 * (above - below)))
