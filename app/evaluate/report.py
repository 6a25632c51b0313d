"""An evaluation's findings, as a table, as plots and as files. All is in SI units."""

import math
from collections.abc import Callable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

from swingup.app import palette
from swingup.app.cart.headlines import mismatch
from swingup.app.evaluate.evaluation import CELLS, VARIABLE, Findings, Question
from swingup.app.plots.export import save_picture
from swingup.app.plots.plot import Axis, Image, Plot, Series, phase_axes
from swingup.app.reports import figure, with_interval
from swingup.policy.control.classical import CANNOT_SWING_UP, Classical
from swingup.policy.evaluation.diagnosis import diagnosis
from swingup.policy.evaluation.intervals import Interval
from swingup.policy.evaluation.metrics import Metrics
from swingup.policy.evaluation.standard import RETURN_SECONDS, UPRIGHT_FROM
from swingup.policy.models.policy import Policy
from swingup.policy.store.storage import explained, write_table
from swingup.sim.plant import THETA, THETA_DOT
from swingup.sim.task import UPRIGHT_ANGLE

SUMMARY_FILE = "summary.csv"
STARTS_FILE = "starts.csv"
STARTS_PICTURE = "starts.png"
SWEEP_FILE = "sweep.csv"
SWEEP_PICTURE = "sweep.png"
FILES = SUMMARY_FILE, STARTS_FILE, STARTS_PICTURE, SWEEP_FILE, SWEEP_PICTURE
_COST = f"mean over the starts, of the first {RETURN_SECONDS} s"


class Column(NamedTuple):
    heading: str
    meaning: str
    cell: Callable[[Metrics], str]


def _seconds(time: float) -> str:
    return f"{time:.2f}" if math.isfinite(time) else "never"


def percentages(interval: Interval) -> str:
    return with_interval(interval, "{:.1%}".format)


def _parking(question: Question) -> str:
    standard = question.standard
    span = f"from {standard.parked_from:g} s to {standard.seconds} s"
    return f"within {UPRIGHT_ANGLE} rad and {standard.home:.3g} m {span}"


def headline_rows(figures: Mapping[str, float], question: Question) -> list[tuple[str, ...]]:
    """What `swingup eval` prints first for a single controller."""
    rows = {
        "upright": (
            ".1%",
            f"of starts stay within {UPRIGHT_ANGLE} rad from {UPRIGHT_FROM} s to {RETURN_SECONDS} s",
        ),
        "parked": (".1%", f"stay {_parking(question)}"),
        "cost": (".1f", _COST),
        "steps": (".1f", "in a mean episode, under the likeliest action"),
        "sampled_steps": (".1f", "under sampled actions"),
    }
    if question.task.reward:
        del rows["cost"]
    return [(key, format(figures[key], form), text) for key, (form, text) in rows.items() if key in figures]


def columns(question: Question) -> list[Column]:
    is_swing_up, success = not question.task.can_fail, "reach the step limit"
    if is_swing_up:
        success = f"stay {_parking(question)}" + (" and touch no stop" if question.plant.rail_limit else "")
    swinging = [
        Column("swing-up (s)", "median time until it stays up", lambda v: _seconds(v.swing_up_time)),
        Column("settling (s)", "median time until it stays parked", lambda v: _seconds(v.settling_time)),
        Column(
            "rest force",
            "RMS force once parked, as a share of the limit",
            lambda v: "–" if math.isnan(v.rest_force) else f"{v.rest_force:.1%}",
        ),
    ]
    cost = [Column("cost", _COST, lambda v: f"{v.cost:,.1f}" if math.isfinite(v.cost) else "overflow")]
    earned = [
        Column("return", f"mean over the starts, of {question.task.reward}", lambda v: f"{v.reward:,.1f}")
    ]
    balancing = [Column("steps", "in a mean episode", lambda v: f"{v.steps:,.1f}")]
    stops = [Column("hit a stop", "share of starts", lambda v: f"{v.hit_stop:.1%}")]
    return [
        Column(
            "success",
            f"of starts {success}, with a 95% interval",
            lambda v: percentages(Interval(v.success, v.success_low, v.success_high)),
        ),
        *(cost if question.task.has_cost else ()),
        *(earned if question.task.reward else ()),
        *(swinging if is_swing_up else balancing),
        Column("peak travel (m)", "median of the furthest from the origin", lambda v: figure(v.peak_travel)),
        Column("effort (N²·s)", "median of the force², summed over time", lambda v: figure(v.effort)),
        *(stops if question.plant.rail_limit else ()),
    ]


def figures(metrics: Metrics, question: Question) -> dict[str, float]:
    """Those that its task has."""
    swinging = (
        "upright",
        "parked",
        "cost",
        "swing_up_time",
        "settling_time",
        "rest_force",
        "never_up",
        "whirls",
    )
    absent = swinging if question.task.can_fail else ("steps",)
    return {name: value for name, value in metrics._asdict().items() if name not in absent}


def diagnosis_of(findings: Findings, index: int) -> str:
    question = findings.question
    text = diagnosis(findings.metrics[index]._asdict(), question.task, question.plant)
    is_lqr = isinstance(question.controllers[index].controller, Classical)
    if is_lqr and question.plant.poles > 1 and not question.task.can_fail:
        return f"{text} {CANNOT_SWING_UP}".strip()
    return text


def diagnoses(findings: Findings) -> list[str]:
    names = [name for name, _ in findings.question.controllers[: len(findings.metrics)]]
    return [f"{name}: {text}" for index, name in enumerate(names) if (text := diagnosis_of(findings, index))]


def mismatches(question: Question) -> list[str]:
    differences = (
        (name, mismatch(question.plant, controller.plant)) for name, controller in question.controllers
    )
    lines = [f"{name} was made for another plant. Here, {text}." for name, text in differences if text]
    for name, controller in question.controllers:
        own = controller.config.task if isinstance(controller, Policy) else question.task
        if own.goal != question.task.goal:
            lines.insert(0, f"{name} was trained for {own.goal}, and is judged here at {question.task.goal}.")
        elif own.reward != question.task.reward:
            then, now = (task.reward or task.built_in_reward(question.plant) for task in (own, question.task))
            lines.insert(0, f"{name} was trained on the reward {then}, and is judged here on {now}.")
    return lines


def maps(findings: Findings) -> list[Plot]:
    """Where a start succeeds, its colour says how soon it came up; or in balancing, how far it strayed."""
    (angle, spin), is_swing_up = findings.map_limits, not findings.question.task.can_fail
    label, unit = ("swing-up time (s)", "s") if is_swing_up else ("peak travel (m)", "m")
    grids = [
        np.where(each.success, each.swing_up_time if is_swing_up else each.peak_travel, math.nan).reshape(
            CELLS, CELLS
        )
        for each in findings.maps
    ]
    most = (
        max(
            (float(f"{np.nanpercentile(grid, 98):.2g}") for grid in grids if np.isfinite(grid).any()),
            default=1,
        )
        or 1
    )
    return [
        Plot(
            f"{name}: red fails",
            *phase_axes(math.degrees(angle), spin),
            image=Image.of(
                label,
                grid,
                palette.SUCCESS_RAMP,
                (0, most),
                "up at once" if is_swing_up else "0",
                f"{most:g} {unit}",
            ),
            ink=palette.series_colour(index),
            about="Each cell is a start, with the cart at rest at home and a chain's rods in line. From a "
            "red one, this controller fails.",
        )
        for index, ((name, _), grid) in enumerate(zip(findings.question.controllers, grids, strict=False))
    ]


def sweep(findings: Findings) -> Plot | None:
    if not (variation := findings.question.variation):
        return None
    setting, xs, series = VARIABLE[variation.setting], np.array(variation.values, float), []
    for index, ((name, _), curve) in enumerate(
        zip(findings.question.controllers, findings.curves, strict=False)
    ):
        shares, lows, highs = np.array(curve).T.copy()
        series.append(
            Series(name, xs, shares, palette.series_colour(index), band=(lows, highs), is_named=True)
        )
    x = Axis(f"{setting.label.lower()} ({setting.unit})")
    y = Axis("share of starts that succeed", (-0.04, 1.04))
    return Plot(
        f"Success against {setting.label.lower()}, with 95% intervals",
        x,
        y,
        series,
        legend="on paper",
        about="How many starts still succeed as the plant is made to differ. Each line is one controller.",
    )


def write_report(findings: Findings, folder: Path, *, overwrite: bool) -> None:
    question = findings.question
    rows = [
        {"controller": name, "starts": question.starts, **figures(metrics, question), **vars(question.plant)}
        for (name, _), metrics in zip(question.controllers, findings.metrics, strict=True)
    ]
    _write_records(folder / SUMMARY_FILE, rows, overwrite)
    write_table(folder / STARTS_FILE, _start_rows(findings), overwrite=overwrite)
    save_picture(maps(findings), folder / STARTS_PICTURE, overwrite=overwrite)
    if plot := sweep(findings):
        points = [
            {"controller": name, **point}
            for index, (name, _) in enumerate(question.controllers)
            for point in sweep_points(findings, index)
        ]
        _write_records(folder / SWEEP_FILE, points, overwrite)
        save_picture([plot], folder / SWEEP_PICTURE, overwrite=overwrite)
    elif overwrite:  # an earlier evaluation's would pass for this one's
        with explained("write to", folder):
            for name in (SWEEP_FILE, SWEEP_PICTURE):
                (folder / name).unlink(missing_ok=True)


def _write_records(path: Path, records: Sequence[Mapping[str, object]], overwrite: bool) -> None:
    write_table(path, [records[0], *(record.values() for record in records)], overwrite=overwrite)


def _start_rows(findings: Findings) -> Iterator[Sequence[object]]:
    measures = "success", "swing_up_time", "settling_time", "peak_travel", "effort", "rest_force"
    yield "controller", "theta", "theta_dot", *measures
    for (name, _), outcomes in zip(findings.question.controllers, findings.maps, strict=True):
        table = np.transpose(
            [*findings.map_starts.T[[THETA, THETA_DOT]], *(getattr(outcomes, each) for each in measures)]
        )
        yield from (
            (name, theta, spin, int(success), *rest) for theta, spin, success, *rest in table.tolist()
        )


def sweep_points(findings: Findings, index: int) -> list[dict[str, float]]:
    """One controller's, under the names that they have in both JSON and CSV."""
    variation = findings.question.variation
    assert variation
    keys = variation.setting, "success", "success_low", "success_high"
    points = zip(variation.values, findings.curves[index], strict=True)
    return [dict(zip(keys, (value, *share), strict=True)) for value, share in points]
