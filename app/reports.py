"""Results as text, for the terminal and for the window's tables."""

import math
from collections.abc import Callable, Mapping, Sequence

from swingup.policy.intervals import Interval
from swingup.policy.lab.findings import Errors, Findings

_MOST_REFERENCE_ERROR = 0.5
ERROR_COLUMNS = ("variance", "bias", "95% interval", "cosine", "MSE")


def headline_rows(figures: Mapping[str, float]) -> list[tuple[str, ...]]:
    """What `swingup eval` prints first for a single controller."""
    rows = {
        "upright": (".1%", "of starts stay within 0.2 rad of vertical from 7 s to 10 s"),
        "parked": (".1%", "also stay within 1 m of the origin from 15 s to 20 s"),
        "cost": (".1f", "mean over the first 500 steps"),
        "steps": (".1f", "in a mean episode, under the likeliest action"),
        "sampled_steps": (".1f", "under sampled actions"),
    }
    return [(key, format(figures[key], form), text) for key, (form, text) in rows.items() if key in figures]


def figure(number: float) -> str:
    """Two or three digits, at any size."""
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
        f"{findings.batches} batches of {findings.brief.question.worlds}. The reference has length "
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
            f"The gradient of {findings.brief.objective_text}.",
            *filter(None, (reference(findings), caution(findings))),
            "Bias is in lengths of the reference; variance and mean squared error are in its square.\n",
            table([("estimator", *ERROR_COLUMNS), *rows]),
            f"\nThe natural gradient is {directions.degrees:.0f}° from the plain one, "
            f"and gains {directions.gain:.1f} times as much for the same KL divergence.",
        ]
    )
