"""Results as text, for the terminal and for the window's tables."""

import math
from collections.abc import Callable, Sequence

from swingup.policy.evaluation.intervals import Interval
from swingup.policy.evaluation.metrics import CurveMetrics, lesser_success
from swingup.policy.lab.findings import Errors, Findings
from swingup.policy.store.history import History
from swingup.sim.setting import as_text
from swingup.sim.task import Task

_MOST_REFERENCE_ERROR = 0.5
ERROR_COLUMNS = ("variance", "bias", "95% interval", "cosine", "MSE")


def standing(metrics: CurveMetrics, task: Task) -> str:
    """A policy's success or, if an earlier version scored it, what that measured."""
    metric = lesser_success(task) if math.isnan(metrics.success) else "success"
    return f"{metric.replace('_', ' ')} {getattr(metrics, metric):.0%}"


def branching(name: str, parent: History, branch: History) -> list[str]:
    """Sentences on how a branch differs from just carrying on."""
    config, iteration = branch.config, branch.iteration
    lines = [f"Branching from iteration {iteration:,} of “{name}”."]
    if iteration in config.fresh_at:
        parts = {"critic": config.uses("critic_features"), "optimiser": config.uses("learning_rate")}
        if fresh := " and ".join(part for part, is_used in parts.items() if is_used):
            lines.append(f"It starts with a fresh {fresh}, since the timeline holds only policies.")
    if dropped := [change for change in parent.config.changes if change not in config.changes]:
        changes = ", ".join(
            f"{setting} {as_text(value)} at iteration {at:,}" for at, setting, value in dropped
        )
        lines.append(f"Later changes are left out: {changes}.")
    return lines


def file_size(size: int) -> str:
    return f"{size / 1e6:,.1f} MB" if size >= 1e6 else f"{size / 1e3:.0f} kB"


def figure(number: float) -> str:
    """Two or three digits, at any size."""
    if number < 0:
        return f"-{figure(-number)}"
    if number >= 1e6:
        return f"{number:.1e}".replace("+0", "").replace("+", "")
    return f"{float(f'{number:.3g}'):,.0f}" if number >= 10 else f"{number:.2g}"


def with_interval(interval: Interval, shown: Callable[[float], str]) -> str:
    if math.isnan(interval.value):
        return "–"
    value, low, high = map(shown, interval)
    return value if low == high else f"{value} ({low} to {high})"


def table(rows: Sequence[Sequence[str]]) -> str:
    """In columns, for a terminal."""
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return "\n".join("   ".join(map(str.ljust, row, widths)).rstrip() for row in rows)


def error_cells(errors: Errors) -> tuple[str, ...]:
    interval = " to ".join(map(figure, errors.bias_interval))
    return figure(errors.variance), figure(errors.bias), interval, f"{errors.cosine:z.2f}", figure(errors.mse)


def reference(findings: Findings) -> str:
    return (
        f"{findings.batches} batches of {findings.setup.question.worlds}. The reference has length "
        f"{figure(findings.reference_norm)} ± {findings.reference_error:.0%}, "
        f"from {findings.reference_episodes:,} other episodes."
    )


def caution(findings: Findings) -> str:
    if findings.reference_error < _MOST_REFERENCE_ERROR:
        return ""
    return "The reference is mostly noise, so bias, cosine and MSE mean little. An earlier policy shows more."


def gradients(findings: Findings) -> str:
    rows = ((name, *error_cells(row.errors)) for name, row in findings.rows.items())
    directions = findings.directions
    return "\n".join(
        [
            f"The gradient of {findings.setup.objective_text}.",
            *filter(None, (reference(findings), caution(findings))),
            "Bias is in lengths of the reference; variance and mean squared error are in its square.\n",
            table([("estimator", *ERROR_COLUMNS), *rows]),
            f"\nThe natural gradient is {directions.degrees:.0f}° from the plain one, "
            f"and gains {directions.gain:.1f} times as much for the same KL divergence.",
        ]
    )
