"""The plots of a run's progress."""

import math
from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from swingup.app import palette
from swingup.app.palette import Colour, faded
from swingup.app.plots.plot import Axis, Plot, Series, point, progress_axis, quantity
from swingup.policy.config import SETTINGS, Config
from swingup.policy.evaluation.standard import RETURN_SECONDS
from swingup.policy.store.history import Checkpoint, History
from swingup.sim.physics import Array
from swingup.sim.task import Task

_NAMED_RUNS, _NAMED_CHANGES = 5, 3  # the latest; more labels would hide the curves

_RETURN_ABOUT = (
    "How good the policy is as it learns: the sum of its rewards in a test, so higher is better. The line is "
    "the mean of many starts, and the band holds eight in ten of them."
)


class Curve(NamedTuple):
    name: str
    history: History
    colour: Colour = palette.ACCENT


class Measure(NamedTuple):
    title: str
    label: str
    lines: dict[str, Colour]  # by metric
    about: str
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
    history, task, poles = run.history, run.history.config.task, run.history.config.plant.poles

    def has_same_task(other: History) -> bool:
        theirs = other.config.task.goal, other.config.task.reward, other.config.plant.poles
        return theirs == (task.goal, task.reward, poles)

    # The returns of two tasks cannot share a plot.
    others = [each for each in others if each.history.checkpoints and has_same_task(each.history)]
    series = [
        Series(
            other.name,
            other.history.columns[metric],
            other.history.columns["reward"],
            other.colour,
            size=1.5,
            is_named=index > len(others) - _NAMED_RUNS,
        )
        for index, other in enumerate(others)
    ]
    columns = history.columns
    xs, band = columns[metric], (columns["reward_p10"], columns["reward_p90"])
    series.append(
        Series(run.name, xs, columns["reward"], run.colour, size=2.5, band=band, is_named=bool(others))
    )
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
    title = f"Return, in {label}" if task.can_fail and not task.reward else label.capitalize()
    y, first = quantity(label), float(columns["reward"][0])
    if poles > 1 and task.has_cost and first < 0:
        # A young policy may run off so far with its strong motor that all else would be one flat line.
        y = y._replace(limits=(1.3 * first, -0.05 * first))
    plot = Plot(f"{title}: higher is better", x, y, series, about=_RETURN_ABOUT)
    return plot._replace(legend="left") if task.can_fail else plot  # whose curves rise late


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
    return Plot(
        measure.title, progress_axis(metric, is_log, [xs]), y, series, legend="top", about=measure.about
    )


def foresight(config: Config) -> float:
    """In seconds: 1/(1 − γ) steps, by when a reward counts for about a third."""
    return config.step_seconds / (1 - config.learner.discount)


def discount_plot(runs: Sequence[tuple[Config, Colour]]) -> Plot:
    times, series = np.linspace(0, 3 * max(1, *(foresight(config) for config, _ in runs)), 400), []
    for config, colour in runs:
        discount, ahead = config.learner.discount, foresight(config)
        name = f"γ {discount:g} looks {ahead:.2g} s ahead"
        series.append(
            Series(name, times, (discount ** (times / config.step_seconds)).round(9), colour, is_named=True)
        )
        series.append(Series("looks ahead", *point(ahead), faded(colour, 0.7), "mark", 1))
    return Plot(
        "γᵗ: what a later reward counts for",
        Axis("seconds after the action"),
        quantity("γᵗ", (-0.03, 1.05)),
        series,
        legend="top",
        about="A reward that comes t steps after an action counts for γᵗ in that action's credit. The "
        "upright line is at 1/(1 − γ) steps, which is about how far the learner looks ahead.",
    )
