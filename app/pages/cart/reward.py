"""The reward curve of the run in view, over those of the other runs."""

from imgui_bundle import imgui, implot

from swingup.app import palette
from swingup.app.commands.view import view_run
from swingup.app.plots.curves import Curve, reward_plot
from swingup.app.state.session import Session
from swingup.app.widgets.axis_choice import axis_choice
from swingup.app.widgets.charts import Charts, placeholder


def reward_panel(session: Session, charts: Charts) -> None:
    view, run = session.preferences, session.selection.viewed
    x_axis, log_x = axis_choice(view.x_axis, view.log_x)
    view.set(x_axis=x_axis, log_x=log_x)
    if not run or not (history := run.history).checkpoints:
        placeholder("The reward curve appears when training starts.")
        return
    others = [
        Curve(other.title, other.history, palette.run_colour(other.number))
        for other in session.runs.all
        if other is not run and not other.is_hidden
    ]
    plot = reward_plot(
        Curve(run.title, history), others, session.selection.checkpoint, view.x_axis, view.log_x
    )
    with charts.showing("reward", plot) as is_hovered:
        if is_hovered:
            progress = plot.x.value_at(implot.get_plot_mouse_pos().x)
            point = history.checkpoints[history.index_near(view.x_axis, progress)]
            imgui.set_tooltip(
                f"iteration {point.stats.iteration:,}: reward {point.metrics.reward:,.1f}\nClick to watch it"
            )
            if imgui.is_mouse_down(imgui.MouseButton_.left):
                view_run(session, run, point)
