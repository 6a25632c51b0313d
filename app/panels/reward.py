"""The reward curve of the run in view, over those of the other runs."""

from typing import get_args

from imgui_bundle import imgui, implot

from swingup.app import palette
from swingup.app.compare.plan import Progress
from swingup.app.gui.widgets import caption, choice
from swingup.app.plots.charts import Charts, placeholder
from swingup.app.plots.curves import Curve, reward_plot
from swingup.app.session import Session


def axis_choice(metric: Progress, is_log: bool) -> tuple[Progress, bool]:
    axes = get_args(Progress)
    caption("Reward by")
    pressed = choice(axes, axes.index(metric))
    imgui.same_line()
    return metric if pressed is None else axes[pressed], imgui.checkbox("log", is_log)[1]


def reward_panel(session: Session, charts: Charts) -> None:
    view, run = session.preferences, session.selection.viewed
    view.x_axis, view.log_x = axis_choice(view.x_axis, view.log_x)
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
                f"iteration {point.stats.iteration:,}: reward {point.score.reward:,.1f}\nClick to watch it"
            )
            if imgui.is_mouse_down(imgui.MouseButton_.left):
                session.view(run, point)
