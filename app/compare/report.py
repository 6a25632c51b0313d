"""A comparison's results, as plots, as a table and as the files that a student hands in."""

import math
from collections.abc import Collection, Iterator, Sequence
from pathlib import Path

import numpy as np

from swingup.app import palette
from swingup.app.compare.folder import COMMANDS_FILE, CURVES_FILE, PICTURE_FILE, SUMMARY_FILE
from swingup.app.compare.plan import Plan
from swingup.app.compare.summary import Summary
from swingup.app.flags import train_command
from swingup.app.palette import Colour, faded
from swingup.app.plots.curves import is_scored_in_steps, return_label
from swingup.app.plots.export import save_picture
from swingup.app.plots.plot import PROGRESS_LABELS, Axis, Plot, Series, progress_axis
from swingup.app.reports import figure, with_interval
from swingup.policy.store.history import METRICS
from swingup.policy.store.storage import write_atomically, write_table

_MOST_POINTS = 5000  # in all the seeds' lines of one plot together


def colour_of(plan: Plan, group: int) -> Colour:
    return palette.series_colour(
        sum(other.sweep == plan.groups[group].sweep for other in plan.groups[:group])
    )


def curves(
    plan: Plan,
    summaries: Sequence[Summary],
    metric: str,
    is_log: bool = False,
    *,
    hidden: Collection[int] = (),
    shows_seeds: bool = False,
) -> list[Plot]:
    """One for each sweep."""
    sweeps: dict[int, tuple[list[Series], list[Series]]] = {group.sweep: ([], []) for group in plan.groups}
    points = max(16, _MOST_POINTS // (len(plan.groups) * plan.seeds))
    for index, (group, summary) in enumerate(zip(plan.groups, summaries, strict=True)):
        if index in hidden or not summary.bands:
            continue
        (seeds, medians), colour, band = sweeps[group.sweep], colour_of(plan, index), summary.bands[metric]
        spread = (band.low, band.high) if plan.seeds > 1 else None
        weight = 2 if len(plan.groups) <= 24 else 1
        medians.append(
            Series(group.label, band.xs, band.median, colour, "line", weight, spread, is_named=True)
        )
        for repeat, result in enumerate(summary.results if shows_seeds and spread else ()):
            if result.columns:
                xs, ys = result.columns[metric], result.columns["reward"]
                # Closest together at the start, where learning is quickest.
                some = np.unique(np.linspace(0, 1, points) ** 1.5 * (len(xs) - 1) // 1).astype(int)
                name = f"{group.label}, seed {plan.seed_of(index, repeat)}"
                seeds.append(Series(name, xs[some], ys[some], faded(colour, 0.35), size=1))
    is_in_steps = any(
        is_scored_in_steps(group.config, result.columns)
        for group, summary in zip(plan.groups, summaries, strict=True)
        for result in summary.results
    )
    title = (
        f"Median of {plan.seeds} seeds, and the middle half of them" if plan.seeds > 1 else "One seed each"
    )
    return [
        Plot(
            title,
            progress_axis(metric, is_log, [series.xs for series in medians]),
            Axis(return_label(plan.task, is_in_steps)),
            seeds + medians,
            legend="on paper",
            about="Each line is one choice of settings as it learns, and higher is better. The band "
            "shows how much its seeds differ.",
        )
        for seeds, medians in sweeps.values()
    ]


def headings(plan: Plan, summaries: Sequence[Summary], metric: str) -> tuple[str, ...]:
    final = "final cost" if plan.task.has_cost else "final return"
    criterion = summaries[0].criterion.replace("_", " ")
    seeds = {"success": "seeds that succeed", "upright": "seeds upright"}.get(
        criterion, f"seeds with {criterion}"
    )
    return "runs", final, seeds, f"{metric.removesuffix('s')}s to {criterion}"


def shortfall(plan: Plan, group: int, summary: Summary) -> str:
    """How many of a group's runs end badly, and how the first does."""
    bad = [
        (repeat, text)
        for repeat, result in enumerate(summary.results)
        if (text := result.diagnosis(plan.task))
    ]
    if not bad:
        return ""
    repeat, text = bad[0]
    return f"{len(bad)} of {plan.seeds} ended badly. Seed {plan.seed_of(group, repeat)}: {text}"


def cells(plan: Plan, summary: Summary, metric: str) -> tuple[str, ...]:
    failed = f", {len(summary.errors)} failed" if summary.errors else ""
    return (
        f"{summary.finished} of {plan.seeds}{failed}",
        with_interval(summary.cost if plan.task.has_cost else summary.reward, figure),
        with_interval(summary.success, "{:.0%}".format),
        with_interval(
            summary.until_success[metric], lambda time: "never" if time == math.inf else figure(time)
        ),
    )


def write_report(plan: Plan, summaries: Sequence[Summary], folder: Path) -> None:
    write_table(folder / CURVES_FILE, _curve_rows(plan, summaries), overwrite=True)
    write_table(folder / SUMMARY_FILE, _summary_rows(plan, summaries), overwrite=True)
    lines = ["# The whole comparison", plan.command, "", "# The first seed of each group"]
    lines += [train_command(group.config) for group in plan.groups]
    write_atomically(folder / COMMANDS_FILE, "\n".join([*lines, ""]).encode(), overwrite=True)
    save_picture(curves(plan, summaries, plan.by), folder / PICTURE_FILE, overwrite=True)


def _names(plan: Plan) -> Iterator[list[object]]:
    for label, _, config in plan.groups:
        yield [label, config.name, *(config[name] for name in plan.varied)]


def _curve_rows(plan: Plan, summaries: Sequence[Summary]) -> Iterator[Sequence[object]]:
    yield "group", "preset", *plan.varied, "seed", *METRICS
    for index, (names, summary) in enumerate(zip(_names(plan), summaries, strict=True)):
        for repeat, result in enumerate(summary.results):
            for iteration, steps, *rest in np.transpose(list(result.columns.values())).tolist():
                yield *names, plan.seed_of(index, repeat), int(iteration), int(steps), *rest


def _summary_rows(plan: Plan, summaries: Sequence[Summary]) -> Iterator[Sequence[object]]:
    criterion = summaries[0].criterion
    times = (f"{metric.removesuffix('s')}s_to_{criterion}" for metric in PROGRESS_LABELS)
    figures = "final_cost", "final_reward", f"{criterion}_rate", *times
    columns = (figure + end for figure in figures for end in ("", "_low", "_high"))
    yield "group", "preset", *plan.varied, "seeds", "finished", "failed", *columns, "error"
    for names, summary in zip(_names(plan), summaries, strict=True):
        cost = [math.nan] * 3 if plan.task.can_fail else summary.cost
        intervals = cost, summary.reward, summary.success, *summary.until_success.values()
        counts = plan.seeds, summary.finished, len(summary.errors)
        yield *names, *counts, *(end for each in intervals for end in each), next(iter(summary.errors), "")
