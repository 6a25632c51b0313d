"""The plots of a run's progress."""

import math
from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from swingup.app import palette
from swingup.app.palette import Colour, faded
from swingup.app.plots.plot import Plot, Series, point, progress_axis, quantity
from swingup.policy.config import SETTINGS, Config
from swingup.policy.evaluation.standard import RETURN_SECONDS
from swingup.policy.store.history import Checkpoint, History
from swingup.sim.physics import Array
from swingup.sim.task import Task

_NAMED_RUNS = _NAMED_CHANGES = 3  # the latest; more labels would hide the curves


class Curve(NamedTuple):
    name: str
    history: History
    colour: Colour = palette.ACCENT


class Measure(NamedTuple):
    title: str
    label: str
    lines: dict[str, Colour]  # by metric
    limits: tuple[float, float] | None = None


def is_scored_in_steps(config: Config, columns: Mapping[str, Array]) -> bool:
    """Whether 0.3.0 or earlier scored it, over 500 steps that were not the 10 s of today."""
    return bool(columns) and math.isnan(columns["success"][0]) and config.plant.dt * 500 != RETURN_SECONDS


def return_label(task: Task, is_in_steps: bool = False) -> str:
    if task.reward:
        return "return of your reward"
    if task.can_fail:
        return "steps balanced"
    return f"return of {RETURN_SECONDS} s" + (", or of 500 steps in older data" if is_in_steps else "")


def reward_plot(
    run: Curve, others: Sequence[Curve], shown: Checkpoint | None, metric: str, is_log: bool
) -> Plot:
    history, task = run.history, run.history.config.task

    def has_same_task(other: History) -> bool:
        return (other.config.task.goal, other.config.task.reward) == (task.goal, task.reward)

    # The returns of two tasks cannot share a plot.
    others = [each for each in others if each.history.checkpoints and has_same_task(each.history)]
    series = [
        Series(
            other.name,
            other.history.columns[metric],
            other.history.columns["reward"],
            faded(other.colour, 0.8),
            size=1.3,
            is_named=index > len(others) - _NAMED_RUNS,
        )
        for index, other in enumerate(others)
    ]
    columns = history.columns
    xs, band = columns[metric], (columns["reward_p10"], columns["reward_p90"])
    series.append(Series(run.name, xs, columns["reward"], run.colour, band=band, is_named=bool(others)))
    x = progress_axis(metric, is_log, [each.xs for each in series])
    changes = [change for change in history.config.changes if change.iteration <= history.iteration]
    for age, change in enumerate(reversed(changes)):
        name = f"{SETTINGS[change.setting].label} {change.value:g}"
        at = point(float(np.interp(change.iteration, columns["iteration"], xs)))
        series.append(
            Series(name, *at, faded(palette.WARNING, 0.8), "mark", 1, is_named=age < _NAMED_CHANGES)
        )
    for iteration in history.config.fresh_at:
        at = point(float(np.interp(iteration, columns["iteration"], xs)))
        series.append(Series("branched", *at, faded(palette.MUTED, 0.8), "mark", 1, is_named=True))
    if shown:
        at = point(getattr(shown.stats, metric), shown.metrics.reward)
        series.append(Series("on the cart", *at, palette.TEXT, "dots", 4))
    histories = (each.history for each in (run, *others))
    label = return_label(
        history.config.task, any(is_scored_in_steps(each.config, each.columns) for each in histories)
    )
    return Plot(f"{label.capitalize()}: mean, and 10th to 90th percentile", x, quantity(label), series)


def measure_plot(history: History, measure: Measure, metric: str, is_log: bool) -> Plot:
    xs, is_named = history.columns[metric], len(measure.lines) > 1
    series = [
        Series(
            name.removesuffix("_cost").replace("_", " "), xs, history.columns[name], colour, is_named=is_named
        )
        for name, colour in measure.lines.items()
        if not (is_named and np.isnan(history.columns[name]).all())
    ]
    y = quantity(measure.label, measure.limits)
    return Plot(measure.title, progress_axis(metric, is_log, [xs]), y, series, legend="top")
