"""The reward curve of the run in view, over those of the other runs."""

from typing import get_args

import numpy as np
from imgui_bundle import imgui, implot

from swingup.app import palette
from swingup.app.charts import begin_progress_chart, line, progress_columns
from swingup.app.palette import faded
from swingup.app.preferences import Axis
from swingup.app.session import Session
from swingup.app.theme import SMALL_FONT_SIZE, px
from swingup.app.training import Training
from swingup.app.widgets import choice, font_size
from swingup.policy.config import SETTINGS

_TITLE = "Return of 500 steps: mean, and 10th to 90th percentile"


def reward_panel(session: Session) -> None:
    view, axes = session.preferences, get_args(Axis)
    imgui.align_text_to_frame_padding()
    imgui.text("Reward by")
    imgui.same_line()
    if (pressed := choice(axes, axes.index(view.x_axis))) is not None:
        view.x_axis = axes[pressed]
    imgui.same_line()
    _, view.log_x = imgui.checkbox("log", view.log_x)

    with font_size(SMALL_FONT_SIZE):
        if begin_progress_chart(_TITLE, view, session.runs.histories, legend=len(session.runs.all) > 1):
            implot.setup_legend(implot.Location_.south_east, implot.LegendFlags_.no_buttons)
            for index, run in enumerate(session.runs.all):
                if run is not session.viewed:
                    xs, rewards = progress_columns(run.history, view, "reward")
                    label = session.runs.title(run) if index >= len(session.runs.all) - 4 else f"##{index}"
                    line(label, xs, rewards, faded(palette.run_colour(index), 0.8), 1.3)
            if session.viewed and session.viewed.history.checkpoints:
                _viewed_run(session, session.viewed)
            implot.end_plot()


def _viewed_run(session: Session, run: Training) -> None:
    history, view, accent = run.history, session.preferences, imgui.ImVec4(*palette.ACCENT)
    xs, rewards, lows, highs = progress_columns(history, view, "reward", "reward_p10", "reward_p90")
    implot.plot_shaded("##spread", xs, lows, highs, implot.Spec(fill_color=accent, fill_alpha=0.45))
    line(session.runs.title(run), xs, rewards, palette.ACCENT)

    limits, columns = implot.get_plot_limits(), history.columns
    marks = implot.Spec(line_color=imgui.ImVec4(*faded(palette.WARNING, 0.7)), flags=implot.ItemFlags_.no_fit)
    changes = [change for change in history.config.changes if change.iteration <= history.iteration]
    for age, change in enumerate(reversed(changes)):
        at = float(np.interp(change.iteration, columns["iteration"], columns[view.x_axis]))
        implot.plot_inf_lines("##change", np.array([at]), marks)
        if age < 3:
            label = f"{SETTINGS[change.setting].about.label} {change.value:g}"
            height = limits.y.min + (0.35 + 0.16 * age) * limits.y.size()
            implot.annotation(at, height, faded(palette.WARNING, 0.9), (px(4), 0), True, label)

    if shown := session.checkpoint:
        at, white = getattr(shown.stats, view.x_axis), imgui.ImVec4(*palette.TEXT)
        dot = implot.Spec(marker_size=px(4), marker_fill_color=white, marker_line_color=white)
        dot.flags = implot.ItemFlags_.no_fit
        implot.plot_scatter("##shown", np.array([at], float), np.array([shown.score.reward]), dot)
    if implot.is_plot_hovered():
        point = history.checkpoints[history.index_near(view.x_axis, implot.get_plot_mouse_pos().x)]
        imgui.set_tooltip(
            f"iteration {point.stats.iteration:,}: reward {point.score.reward:,.1f}\nClick to watch it"
        )
        if imgui.is_mouse_down(imgui.MouseButton_.left):
            session.view(run, point)
