"""The tabs beside the reward curve: trajectories of the policy shown, and the run's other measures."""

from typing import NamedTuple

from imgui_bundle import imgui, implot

from swingup.app import palette
from swingup.app.charts import Y, begin_chart, begin_progress_chart, line, progress_columns
from swingup.app.palette import Colour, faded
from swingup.app.session import Session
from swingup.app.theme import SMALL_FONT_SIZE
from swingup.app.widgets import choice, font_size, share_of_line
from swingup.sim.physics import Array


class Chart(NamedTuple):
    title: str
    lines: dict[str, Colour]  # by metric
    is_log: bool = False
    limits: tuple[float, float] | None = None


_TRAJECTORIES = "Trajectories"
TABS: dict[str, tuple[Chart, ...]] = {
    _TRAJECTORIES: (),
    "Cost and success": (
        Chart("Parts of the cost", {"angle_cost": palette.ANGLE, "position_cost": palette.POSITION}, True),
        Chart("Share of starts that end upright", {"success": palette.SUCCESS}, limits=(-0.04, 1.04)),
    ),
    "Exploration": (
        Chart("σ (share of the force limit)", {"sigma": palette.ACCENT}),
        Chart("Entropy (nats)", {"entropy": palette.ACCENT}),
    ),
    "Updates": (
        Chart("KL divergence of a step (nats)", {"kl": palette.ACCENT}, True),
        Chart("Gradient norm", {"gradient_norm": palette.ACCENT}, True),
    ),
}


def plots_panel(session: Session) -> None:
    view, names = session.preferences, list(TABS)
    tab = view.plot_tab if view.plot_tab in TABS else _TRAJECTORIES
    if (pressed := choice(names, names.index(tab))) is not None:
        view.plot_tab = names[pressed]
    with font_size(SMALL_FONT_SIZE):
        width = share_of_line(2)
        if tab == _TRAJECTORIES:
            _trajectories(session, width)
        for chart in TABS[tab]:
            _progress(session, chart, width)
            imgui.same_line()


def _trajectories(session: Session, width: float) -> None:
    paths = session.preview.paths if session.stage.policy else None
    if begin_chart("Angle (°); bold is from hanging", "time (s)", width):
        implot.setup_axis_limits(Y, -190, 190, implot.Cond_.always)
        implot.setup_axis_ticks(Y, -180, 180, 5)
        if paths:
            _bundle(paths.times, paths.angles, palette.ANGLE)
        implot.end_plot()
    imgui.same_line()
    if begin_chart("Position (m)", "time (s)", width):
        if paths:
            _bundle(paths.times, paths.positions, palette.POSITION)
        implot.end_plot()


def _bundle(times: Array, paths: Array, colour: Colour) -> None:
    for path in paths[1:]:
        line("##other", times, path, faded(colour, 0.4), 1.2)
    line("##hanging", times, paths[0], colour)


def _progress(session: Session, chart: Chart, width: float) -> None:
    view, histories = session.preferences, [session.viewed.history] if session.viewed else []
    if not begin_progress_chart(chart.title, view, histories, width, legend=len(chart.lines) > 1):
        return
    implot.setup_legend(implot.Location_.north_east, implot.LegendFlags_.no_buttons)
    if chart.is_log:
        implot.setup_axis_scale(Y, implot.Scale_.log10)
    if chart.limits:
        implot.setup_axis_limits(Y, *chart.limits, implot.Cond_.always)
    for history in histories:
        for metric, colour in chart.lines.items():
            xs, values = progress_columns(history, view, metric)
            line(metric.removesuffix("_cost"), xs, values, colour)
    implot.end_plot()
