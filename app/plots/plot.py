"""What a plot shows. The screen, the pictures and the CSV files are all made from this."""

import math
from collections.abc import Sequence
from typing import Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

from swingup.app import palette
from swingup.app.palette import Colour
from swingup.sim.physics import Array, Real
from swingup.sim.task import FAIL_ANGLE

PROGRESS_LABELS = {"iteration": "iteration", "steps": "environment steps", "seconds": "seconds of training"}


class Axis(NamedTuple):
    label: str
    limits: tuple[float, float] | None = None  # None fits the data
    ticks: tuple[tuple[float, str], ...] = ()
    scale: Literal["linear", "log", "symlog"] = "linear"
    knee: float = 0  # if not 0, the scale is ln(1 + x/knee), so that 0 shows too
    on_screen: Literal["label", "ticks", "nothing"] = "label"  # a file always has room for all

    def place(self, value: Real) -> Real:
        return np.log1p(np.maximum(value / self.knee, -0.5)) if self.knee else value

    def value_at(self, place: Real) -> Real:
        return self.knee * np.expm1(place) if self.knee else place


class Series(NamedTuple):
    name: str
    xs: Array
    ys: Array
    colour: Colour
    # A mark is an upright line at xs[0]. Arrows run from `tails`, or else from the origin.
    kind: Literal["line", "dots", "ring", "cross", "bars", "mark", "arrow"] = "line"
    size: float = 2  # a line's weight, a dot's radius, or a bar's width in the plot's units
    band: tuple[Array, Array] | None = None
    is_named: bool = False  # in the legend, or beside a mark or an arrow
    tails: tuple[Array, Array] | None = None

    @property
    def arrows(self) -> Array:
        """[count, tail and tip, x and y]."""
        return np.transpose([self.tails or (0 * self.xs, 0 * self.ys), (self.xs, self.ys)], (2, 0, 1))

    @property
    def is_in_legend(self) -> bool:
        return self.is_named and self.kind not in ("mark", "arrow")


class Image(NamedTuple):
    """Values [y, x] that fill the limits of both axes, from the least of each."""

    label: str
    values: Array
    pixels: NDArray[np.uint8]  # [y, x, RGBA]
    ramp: tuple[Colour, ...]
    span: tuple[float, float]  # the values at the ramp's ends
    ends: tuple[str, str]  # and what to call them
    blank: Colour  # for NaN

    @classmethod
    def of(
        cls,
        label: str,
        values: Array,
        ramp: tuple[Colour, ...],
        span: tuple[float, float],
        *ends: str,
        blank: Colour = palette.FAILURE,
    ) -> "Image":
        stops, channels = np.linspace(*span, len(ramp)), np.transpose([colour.dark for colour in ramp])
        pixels = np.stack([np.interp(values, stops, channel) for channel in channels], -1)
        pixels[np.isnan(values)] = blank.dark
        return cls(label, values, (255 * pixels).astype(np.uint8), ramp, span, (ends[0], ends[1]), blank)


class Plot(NamedTuple):
    title: str
    x: Axis
    y: Axis
    series: Sequence[Series] = ()
    image: Image | None = None
    ink: Colour = palette.TEXT  # of the title, on screen
    is_square: bool = False  # one scale both ways, showing at least the limits
    # At the right, or else top left. "On paper" is for where something else on screen is the key.
    legend: Literal["top", "bottom", "left", "on paper"] = "bottom"
    about: str = ""  # in plain words, for whoever points at it


def point(x: float, y: float = math.nan) -> tuple[Array, Array]:
    return np.array([x], float), np.array([y], float)


def joined(xs: Array, ys: Array) -> tuple[Array, Array]:
    """Many lines [count, points] as one with gaps, which is far quicker to draw."""
    gaps = np.full((len(ys), 1), math.nan)
    return np.hstack([np.broadcast_to(xs, ys.shape), gaps]).ravel(), np.hstack([ys, gaps]).ravel()


def ticks_at(*values: float) -> tuple[tuple[float, str], ...]:
    return tuple((value, f"{value:,.10g}") for value in values)


def quantity(label: str, limits: tuple[float, float] | None = None) -> Axis:
    """An axis that the title explains, and so needs no label on screen."""
    return Axis(label, limits, on_screen="ticks")


def angle_axis(is_swing_up: bool, ticks: int) -> Axis:
    limit = 180 if is_swing_up else math.degrees(FAIL_ANGLE)
    marks = ticks_at(*np.linspace(-limit, limit, ticks))
    return Axis("angle (°)", (-1.08 * limit, 1.08 * limit), marks, on_screen="ticks")


def phase_axes(degrees: float, spin: float) -> tuple[Axis, Axis]:
    ticks = ticks_at(-round(degrees / 2), 0, round(degrees / 2))
    return Axis("angle (°)", (-degrees, degrees), ticks), Axis("spin (rad/s)", (-spin, spin))


def _short(number: float) -> str:
    power = min(3, int(math.log10(max(number, 1)) // 3))
    return f"{number / 1000**power:g}{' kMG'[power]}".strip()


def progress_axis(metric: str, is_log: bool, columns: Sequence[Array]) -> Axis:
    """Iterations, steps or seconds, wide enough for each of these columns."""
    first = min((float(column[1]) for column in columns if len(column) > 1), default=0) or 1
    last = max([10 * first, *(float(column[-1]) for column in columns)])
    powers = range(math.floor(math.log10(first)), math.floor(math.log10(last)) + 2)
    if is_log:
        multiples = (1, 3) if last <= 100 * first else (1,)
        round_ones = (multiple * 10.0**power for power in powers for multiple in multiples)
        ticks = [0, *(tick for tick in round_ones if first <= tick <= last)]
    else:
        gap = next(n * 10.0**power for power in powers for n in (1, 2, 5) if 5 * n * 10.0**power >= last)
        ticks = [gap * index for index in range(int(last / gap) + 1)]
    marks = tuple((tick, _short(tick)) for tick in ticks)
    axis = Axis(PROGRESS_LABELS[metric], None, marks, knee=first if is_log else 0)
    end = axis.place(last)
    return axis._replace(limits=(float(axis.value_at(-0.02 * end)), float(axis.value_at(1.05 * end))))
