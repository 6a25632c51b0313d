"""The frame and the lines that every plot shares."""

from collections.abc import Sequence

from imgui_bundle import imgui, implot

from swingup.app.palette import Colour
from swingup.app.preferences import Preferences
from swingup.app.theme import px
from swingup.policy.history import History
from swingup.sim.physics import Array

X, Y = implot.ImAxis_.x1, implot.ImAxis_.y1
X_LABELS = {"iteration": "iteration", "steps": "steps simulated", "seconds": "seconds of training"}
_QUIET = implot.AxisFlags_.no_highlight | implot.AxisFlags_.no_side_switch


def begin_chart(title: str, x_label: str, width: float = -1, *, legend: bool = False) -> bool:
    """A plot that fits itself to its data. If True, end it with `implot.end_plot`."""
    flags = implot.Flags_.no_menus | implot.Flags_.no_box_select | implot.Flags_.no_mouse_text
    if not implot.begin_plot(title, (width, -1), flags | (0 if legend else implot.Flags_.no_legend)):
        return False
    implot.setup_axes(x_label, "", _QUIET | implot.AxisFlags_.auto_fit, _QUIET | implot.AxisFlags_.auto_fit)
    return True


def begin_progress_chart(
    title: str, view: Preferences, histories: Sequence[History], width: float = -1, *, legend: bool = False
) -> bool:
    """A chart against the chosen measure of progress, wide enough for these runs."""
    if not begin_chart(title, X_LABELS[view.x_axis], width, legend=legend):
        return False
    columns = [history.columns[view.x_axis] for history in histories if history.iteration]
    first = min((column[1] for column in columns), default=1)
    last = max([10 * first, *(column[-1] for column in columns)])
    if view.log_x:
        implot.setup_axis_scale(X, implot.Scale_.log10)
    low, high = (0.9 * first, 1.15 * last) if view.log_x else (0, 1.03 * last)
    implot.setup_axis_limits(X, low, high, implot.Cond_.always)
    return True


def progress_columns(history: History, view: Preferences, *metrics: str) -> list[Array]:
    """The measure of progress, then these metrics. A logarithmic axis has no place for iteration 0."""
    return [history.columns[name][int(view.log_x) :] for name in (view.x_axis, *metrics)]


def line(label: str, xs: Array, ys: Array, colour: Colour, weight: float = 2) -> None:
    implot.plot_line(
        label, xs, ys, implot.Spec(line_color=imgui.ImVec4(*colour), line_weight=weight * px(100) / 100)
    )
