"""The return of the run in view as it learns, over those of the other runs."""

from imgui_bundle import imgui, implot

from swingup.app import palette
from swingup.app.commands.view import view_run
from swingup.app.plots.curves import Curve, reward_plot
from swingup.app.state.session import Session
from swingup.app.widgets.basic import tooltip
from swingup.app.widgets.charts import Charts, placeholder


def reward_panel(session: Session, charts: Charts) -> None:
    view, run = session.preferences, session.selection.viewed
    if not run or not (history := run.history).checkpoints:
        placeholder("The curve of the return appears when training starts.")
        return
    others = [
        Curve(other.title, other.history, palette.run_colour(other.number))
        for other in session.runs.all
        if other is not run and not other.is_hidden
    ]
    plot = reward_plot(
        Curve(run.title, history, palette.run_colour(run.number)),
        others,
        session.selection.checkpoint,
        view.x_axis,
        view.log_x,
    )
    with charts.showing("reward", plot) as is_hovered:
        if is_hovered:
            progress = plot.x.value_at(implot.get_plot_mouse_pos().x)
            point = history.checkpoints[history.index_near(view.x_axis, progress)]
            reading = (
                f"Iteration {point.stats.iteration:,}: return {point.metrics.reward:,.1f}. Click to watch it."
            )
            if imgui.is_mouse_down(imgui.MouseButton_.left):
                view_run(session, run, point)
    if is_hovered:
        tooltip(f"{reading}\n\n{plot.about}")
