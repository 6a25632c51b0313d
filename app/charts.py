"""The frame, the axis of progress and the lines that every plot shares."""

import math
from collections.abc import Sequence

import numpy as np
from imgui_bundle import imgui, implot

from swingup.app import palette
from swingup.app.palette import Colour
from swingup.app.preferences import Preferences
from swingup.app.theme import px
from swingup.app.widgets import packed
from swingup.policy.history import History
from swingup.sim.physics import Array, Real

X, Y = implot.ImAxis_.x1, implot.ImAxis_.y1
_X_LABELS = {"iteration": "iteration", "steps": "steps simulated", "seconds": "seconds of training"}
_AXIS = implot.AxisFlags_.no_highlight | implot.AxisFlags_.no_side_switch | implot.AxisFlags_.auto_fit
_PLOT = implot.Flags_.no_menus | implot.Flags_.no_box_select | implot.Flags_.no_mouse_text
_LEGEND = implot.LegendFlags_.no_buttons


def begin_chart(title: str, x_label: str, width: float = -1, legend: implot.Location_ | None = None) -> bool:
    """A plot that fits itself to its data. If True, end it with `implot.end_plot`."""
    if not implot.begin_plot(title, (width, -1), _PLOT | (implot.Flags_.no_legend if legend is None else 0)):
        return False
    implot.setup_axes(x_label, "", _AXIS, _AXIS)
    if legend is not None:
        implot.setup_legend(legend, _LEGEND)
    return True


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
