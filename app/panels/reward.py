"""The reward curve of the run in view, over those of the other runs."""

from typing import get_args

import numpy as np
from imgui_bundle import imgui, implot

from swingup.app import palette
from swingup.app.charts import ProgressAxis, line, placeholder
from swingup.app.palette import faded
from swingup.app.preferences import Axis
from swingup.app.session import Session
from swingup.app.theme import SMALL_FONT_SIZE, px
from swingup.app.training import Training
from swingup.app.widgets import choice, font_size
from swingup.policy.config import SETTINGS

_TITLES = {
    "swing-up": "Return of 500 steps: mean, and 10th to 90th percentile",
    "balance": "Steps balanced: mean, and 10th to 90th percentile",
}
_NAMED_RUNS = _NAMED_CHANGES = 3  # the latest; more labels would hide the curves


def reward_panel(session: Session) -> None:
    view, axes = session.preferences, get_args(Axis)
    imgui.align_text_to_frame_padding()
    imgui.text("Reward by")
    imgui.same_line()
    if (pressed := choice(axes, axes.index(view.x_axis))) is not None:
        view.x_axis = axes[pressed]
    imgui.same_line()
    _, view.log_x = imgui.checkbox("log", view.log_x)

    run, runs = session.viewed, session.runs
    if not run or not run.history.checkpoints:
        placeholder("The reward curve appears when training starts.")
        return
    goal = run.history.config.task.goal  # the returns of two tasks cannot share a plot
    axis = ProgressAxis(view, [history for history in runs.histories if history.config.task.goal == goal])
    with font_size(SMALL_FONT_SIZE):
        if axis.begin_chart(_TITLES[goal], legend=implot.Location_.south_east if len(runs.all) > 1 else None):
            for index, (other, history) in enumerate(zip(runs.all, runs.histories, strict=True)):
                if other is not run and history.config.task.goal == goal:
                    label = runs.title(other) if index >= len(runs.all) - _NAMED_RUNS else f"##{index}"
                    colour = faded(palette.run_colour(index), 0.8)
                    line(label, axis.places(history), history.columns["reward"], colour, 1.3)
            _viewed_run(session, run, axis)
            implot.end_plot()


def _viewed_run(session: Session, run: Training, axis: ProgressAxis) -> None:
    history = run.history
    xs, columns = axis.places(history), history.columns
    band = implot.Spec(fill_color=imgui.ImVec4(*palette.ACCENT), fill_alpha=0.45)
    implot.plot_shaded("##spread", xs, columns["reward_p10"], columns["reward_p90"], band)
    line(session.runs.title(run), xs, columns["reward"], palette.ACCENT)

    heights = implot.get_plot_limits().y
    marks = implot.Spec(line_color=imgui.ImVec4(*faded(palette.WARNING, 0.7)), flags=implot.ItemFlags_.no_fit)
    changes = [change for change in history.config.changes if change.iteration <= history.iteration]
    for age, change in enumerate(reversed(changes)):
        at = float(np.interp(change.iteration, columns["iteration"], xs))
        implot.plot_inf_lines("##change", np.array([at]), marks)
        if age < _NAMED_CHANGES:
            label = f"{SETTINGS[change.setting].label} {change.value:g}"
            height = heights.min + (0.68 - 0.17 * age) * heights.size()
            implot.annotation(at, height, faded(palette.WARNING, 0.9), (px(4), 0), True, label)

    if shown := session.checkpoint:
        at, white = axis.place(getattr(shown.stats, axis.metric)), imgui.ImVec4(*palette.TEXT)
        dot = implot.Spec(marker_size=px(4), marker_fill_color=white, marker_line_color=white)
        implot.plot_scatter("##shown", np.array([at], float), np.array([shown.score.reward]), dot)
    if implot.is_plot_hovered():
        progress = axis.progress_at(implot.get_plot_mouse_pos().x)
        point = history.checkpoints[history.index_near(axis.metric, progress)]
        imgui.set_tooltip(
            f"iteration {point.stats.iteration:,}: reward {point.score.reward:,.1f}\nClick to watch it"
        )
        if imgui.is_mouse_down(imgui.MouseButton_.left):
            session.view(run, point)
