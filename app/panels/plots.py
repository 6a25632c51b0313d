"""The tabs beside the reward curve: trajectories of the policy shown, and the run's other measures."""

from typing import NamedTuple

from imgui_bundle import imgui, implot

from swingup.app import palette
from swingup.app.charts import ProgressAxis, Y, begin_chart, line, placeholder, setup_angle_axis
from swingup.app.palette import Colour, faded
from swingup.app.preview import Paths
from swingup.app.session import Session
from swingup.app.theme import SMALL_FONT_SIZE
from swingup.app.widgets import choice, font_size, share_of_line
from swingup.policy.history import History
from swingup.sim.physics import Array


class Chart(NamedTuple):
    title: str
    lines: dict[str, Colour]  # by metric
    limits: tuple[float, float] | None = None
    is_for_any_task: bool = True


_TRAJECTORIES = "Trajectories"
TABS: dict[str, tuple[Chart, ...]] = {
    _TRAJECTORIES: (),
    "Cost and success": (
        Chart(
            "Parts of the cost",
            {"angle_cost": palette.ANGLE, "position_cost": palette.POSITION},
            is_for_any_task=False,
        ),
        Chart("Share of starts that end upright", {"success": palette.SUCCESS}, limits=(-0.04, 1.04)),
    ),
    "Exploration": (
        Chart("σ (share of the force limit)", {"sigma": palette.ACCENT}),
        Chart("Entropy (nats)", {"entropy": palette.ACCENT}),
    ),
    "Updates": (
        Chart("KL divergence of a step (nats)", {"kl": palette.ACCENT}),
        Chart("Gradient norm", {"gradient_norm": palette.ACCENT}),
    ),
}


def plots_panel(session: Session) -> None:
    view, names = session.preferences, list(TABS)
    tab = view.plot_tab if view.plot_tab in TABS else _TRAJECTORIES
    if (pressed := choice(names, names.index(tab))) is not None:
        view.plot_tab = names[pressed]
    paths, history = session.preview.paths, session.viewed.history if session.viewed else None
    if tab == _TRAJECTORIES and paths:
        with font_size(SMALL_FONT_SIZE):
            _trajectories(paths, share_of_line(2))
    elif tab == _TRAJECTORIES:
        placeholder("Waiting for the simulator." if session.stage.policy else "Waiting for a policy.")
    elif history and history.iteration:
        with font_size(SMALL_FONT_SIZE):
            charts = [
                chart
                for chart in TABS[tab]
                if chart.is_for_any_task or history.config.task.goal == "swing-up"
            ]
            axis, width = ProgressAxis(view, [history]), share_of_line(len(charts))
            for chart in charts:
                _progress(history, chart, axis, width)
                imgui.same_line()
    else:
        placeholder("These appear after the first iteration.")


def _trajectories(paths: Paths, width: float) -> None:
    if begin_chart(
        "Angle (°); bold is from hanging" if paths.is_swing_up else "Angle (°)", "time (s)", width
    ):
        setup_angle_axis(paths.is_swing_up, ticks=5)
        _bundle(paths.times, paths.angles, palette.ANGLE)
        implot.end_plot()
    imgui.same_line()
    if begin_chart("Position (m)", "time (s)", width):
        _bundle(paths.times, paths.positions, palette.POSITION)
        implot.end_plot()


def _bundle(times: Array, paths: Array, colour: Colour) -> None:
    for path in paths[1:]:
        line("##other", times, path, faded(colour, 0.4), 1.2)
    line("##hanging", times, paths[0], colour)


def _progress(history: History, chart: Chart, axis: ProgressAxis, width: float) -> None:
    if not axis.begin_chart(
        chart.title, width, implot.Location_.north_east if len(chart.lines) > 1 else None
    ):
        return
    if chart.limits:
        implot.setup_axis_limits(Y, *chart.limits, implot.Cond_.always)
    for metric, colour in chart.lines.items():
        line(metric.removesuffix("_cost"), axis.places(history), history.columns[metric], colour)
    implot.end_plot()
