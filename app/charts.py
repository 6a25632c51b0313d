"""The frame, the axis of progress and the lines that every plot shares."""

import math
from collections.abc import Sequence

import numpy as np
from imgui_bundle import imgui, implot

from swingup.app import palette
from swingup.app.palette import Colour, faded
from swingup.app.preferences import Preferences
from swingup.app.theme import px
from swingup.app.widgets import packed
from swingup.policy.history import History
from swingup.sim.physics import Array, Real
from swingup.sim.task import FAIL_ANGLE

X, Y = implot.ImAxis_.x1, implot.ImAxis_.y1
_X_LABELS = {"iteration": "iteration", "steps": "steps simulated", "seconds": "seconds of training"}
_AXIS = implot.AxisFlags_.no_highlight | implot.AxisFlags_.no_side_switch | implot.AxisFlags_.auto_fit
_PLOT = implot.Flags_.no_menus | implot.Flags_.no_box_select | implot.Flags_.no_mouse_text
_LEGEND = implot.LegendFlags_.no_buttons


def begin_chart(
    title: str,
    x_label: str,
    width: float = -1,
    legend: implot.Location_ | None = None,
    *,
    height: float = -1,
    y_label: str = "",
) -> bool:
    """A plot that fits itself to its data. If True, end it with `implot.end_plot`."""
    if not implot.begin_plot(
        title, (width, height), _PLOT | (implot.Flags_.no_legend if legend is None else 0)
    ):
        return False
    implot.setup_axes(x_label, y_label, _AXIS, _AXIS)
    if legend is not None:
        implot.setup_legend(legend, _LEGEND)
    return True


def begin_plane(
    title: str, size: tuple[float, float], middle: float, reach: float, colour: Colour = palette.TEXT
) -> bool:
    """A plot with no axes and one scale both ways, which shows at least `reach` around (middle, 0)."""
    room = imgui.get_content_region_avail()
    width, height = (side if side > 0 else most for side, most in zip(size, (room.x, room.y), strict=True))
    implot.push_style_color(implot.Col_.title_text, colour)
    is_shown = begin_chart(title, "", width, height=height)
    if is_shown:
        style = implot.get_style()
        width = max(1, width - 2 * style.plot_padding.x)
        height = max(
            1, height - 2 * style.plot_padding.y - style.label_padding.y - imgui.get_text_line_height()
        )
        across, up = (reach * side / min(width, height) for side in (width, height))
        implot.setup_axes("", "", implot.AxisFlags_.no_decorations, implot.AxisFlags_.no_decorations)
        implot.setup_axes_limits(middle - across, middle + across, -up, up, implot.Cond_.always)
        implot.setup_finish()
    implot.pop_style_color()
    return is_shown


def setup_angle_axis(is_swing_up: bool, ticks: int) -> None:
    limit = 180 if is_swing_up else math.degrees(FAIL_ANGLE)
    implot.setup_axis_limits(Y, -1.08 * limit, 1.08 * limit, implot.Cond_.always)
    implot.setup_axis_ticks(Y, -limit, limit, ticks)


def placeholder(text: str) -> None:
    """Fill the room that a plot would take with the reason that there is none."""
    corner, room, draw = (
        imgui.get_cursor_screen_pos(),
        imgui.get_content_region_avail(),
        imgui.get_window_draw_list(),
    )
    draw.add_rect_filled(corner, corner + room, packed(palette.SUNKEN), px(6))
    draw.add_text(corner + (room - imgui.calc_text_size(text)) * 0.5, packed(palette.MUTED), text)


def line(label: str, xs: Array, ys: Array, colour: Colour, weight: float = 2) -> None:
    weight *= imgui.get_style().font_scale_dpi
    implot.plot_line(label, xs, ys, implot.Spec(line_color=imgui.ImVec4(*colour), line_weight=weight))


def dots(
    label: str,
    xs: Array,
    ys: Array,
    colour: Colour,
    size: float,
    marker: implot.Marker_ = implot.Marker_.circle,
    *,
    hollow: bool = False,
) -> None:
    scale, fill = imgui.get_style().font_scale_dpi, imgui.ImVec4(*faded(colour, not hollow))
    edge = imgui.ImVec4(*faded(colour, hollow))
    spec = implot.Spec(
        marker=marker,
        marker_size=size * scale,
        marker_fill_color=fill,
        marker_line_color=edge,
        line_weight=1.5 * scale * hollow,
    )
    implot.plot_scatter(label, xs, ys, spec)


def arrow(end: tuple[float, float], colour: Colour) -> None:
    """From the plot's origin."""
    tail, tip = (complex(*implot.plot_to_pixels(*point)) for point in ((0, 0), end))
    head = (tip - tail) * min(0.6, px(9) / max(abs(tip - tail), 1e-9))
    start, neck, *corners = (
        (z.real, z.imag) for z in (tail, tip - head, tip, tip - head * (1 + 0.45j), tip - head * (1 - 0.45j))
    )
    draw = implot.get_plot_draw_list()
    draw.add_line(start, neck, packed(colour), px(2))
    draw.add_triangle_filled(corners[0], corners[1], corners[2], packed(colour))


def _short(number: float) -> str:
    power = min(3, int(math.log10(max(number, 1)) // 3))
    return f"{number / 1000**power:g}{' kMG'[power]}".strip()


class ProgressAxis:
    """Iterations, steps or seconds. The log scale is ln(1 + x/first), so that iteration 0 shows too."""

    def __init__(self, view: Preferences, histories: Sequence[History]) -> None:
        self.metric, self._is_log = view.x_axis, view.log_x
        columns = [history.columns[self.metric] for history in histories if history.iteration]
        self._first = min((column[1] for column in columns), default=1)
        self._last = max([10 * self._first, *(column[-1] for column in columns)])

    def place(self, progress: Real) -> Real:
        return np.log1p(progress / self._first) if self._is_log else progress

    def progress_at(self, place: float) -> float:
        return self._first * math.expm1(place) if self._is_log else place

    def places(self, history: History) -> Array:
        places: Array = self.place(history.columns[self.metric])
        return places

    def begin_chart(self, title: str, width: float = -1, legend: implot.Location_ | None = None) -> bool:
        if not begin_chart(title, _X_LABELS[self.metric], width, legend):
            return False
        end = self.place(self._last)
        implot.setup_axis_limits(X, -0.02 * end, 1.05 * end, implot.Cond_.always)
        ticks = self._ticks()
        implot.setup_axis_ticks(
            X, [float(self.place(tick)) for tick in ticks], [_short(tick) for tick in ticks]
        )
        return True

    def _ticks(self) -> list[float]:
        powers = range(math.floor(math.log10(self._first)), math.floor(math.log10(self._last)) + 2)
        if self._is_log:
            multiples = (1, 3) if self._last <= 100 * self._first else (1,)
            ticks = (multiple * 10.0**power for power in powers for multiple in multiples)
            return [0, *(tick for tick in ticks if self._first <= tick <= self._last)]
        gap = next(
            n * 10.0**power for power in powers for n in (1, 2, 5) if 5 * n * 10.0**power >= self._last
        )
        return [gap * index for index in range(int(self._last / gap) + 1)]
