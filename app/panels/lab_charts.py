"""The lab's lower row: weights along a trajectory, variance by reward offset, and the natural gradient."""

import numpy as np
from imgui_bundle import imgui, implot

from swingup.app import palette
from swingup.app.charts import X, Y, arrow, begin_chart, begin_plane, line, placeholder, setup_angle_axis
from swingup.app.palette import faded
from swingup.app.theme import px
from swingup.app.widgets import share_of_line
from swingup.policy.lab.findings import OFFSETS, Directions, Findings


def lab_charts_panel(findings: Findings, singled_out: str | None) -> None:
    """A row that is singled out in the table is drawn over the others."""
    width = share_of_line(3)
    order = sorted(findings.rows, key=lambda name: name == singled_out)
    colours = {
        name: faded(palette.estimator_colour(name), 0.9 if singled_out in (None, name) else 0.15)
        for name in order
    }
    _weights(findings, colours, 1.2 * width)
    imgui.same_line()
    imgui.begin_child("offsets", (0.95 * width, 0))
    _offsets(findings, colours)
    imgui.end_child()
    imgui.same_line()
    _directions(findings.directions)


def _weights(findings: Findings, colours: dict[str, palette.Colour], width: float) -> None:
    times, height = findings.times, imgui.get_content_region_avail().y
    imgui.begin_group()
    implot.begin_aligned_plots("trajectory")
    if begin_chart("The weight of each step of one trajectory", "", width, height=0.68 * height):
        implot.setup_axis(X, "", implot.AxisFlags_.no_tick_labels | implot.AxisFlags_.auto_fit)
        implot.setup_axis_scale(Y, implot.Scale_.sym_log)
        ticks = [sign * 10.0**power for power in range(1, 8) for sign in (-1, 1)]
        implot.setup_axis_ticks(Y, [0, *ticks], ["0", *(f"{tick:,.0f}" for tick in ticks)])
        for name, colour in colours.items():
            line(f"##{name}", times, findings.rows[name].weights, colour, 1.3)
        implot.end_plot()
    if begin_chart("##angle", "time (s)", width, y_label="angle (°)"):
        setup_angle_axis(findings.brief.trained.task.goal == "swing-up", ticks=3)
        line("##angle", times, findings.degrees, palette.ANGLE, 1.5)
        implot.end_plot()
    implot.end_aligned_plots()
    imgui.end_group()


def _offsets(findings: Findings, colours: dict[str, palette.Colour]) -> None:
    if not findings.brief.uses("reward_offset"):
        placeholder("No reward offset here: where episodes\ncan fail, it would change the objective.")
    elif begin_chart("Variance by reward offset", "added to every reward"):
        curves = np.array([findings.rows[name].offset_variances for name in colours]).clip(1e-9)
        implot.setup_axis_scale(Y, implot.Scale_.log10)
        implot.setup_axis_limits(Y, curves.min() / 2, curves.max() * 2, implot.Cond_.always)
        for (name, colour), curve in zip(colours.items(), curves, strict=True):
            line(f"##{name}", OFFSETS, curve, colour, 1.8)
        chosen = implot.Spec(
            line_color=imgui.ImVec4(*faded(palette.TEXT, 0.5)), flags=implot.ItemFlags_.no_fit
        )
        implot.plot_inf_lines("##chosen", np.array([findings.brief.question.reward_offset]), chosen)
        implot.end_plot()


def _directions(directions: Directions) -> None:
    reach = float(np.abs(directions.contour).max())
    title = f"Natural: {directions.degrees:.0f}° off, {directions.gain:.1f}× the gain###directions"
    if not begin_plane(title, (-1, -1), 0.2 * reach, 1.25 * reach):
        return
    line("##contour", directions.contour[0], directions.contour[1], faded(palette.MUTED, 0.8), 1.3)
    for label, step, colour in (
        ("plain", directions.plain, palette.TEXT),
        ("natural", directions.natural, palette.SUCCESS),
    ):
        arrow((step[0], step[1]), colour)
        implot.push_style_color(implot.Col_.inlay_text, colour)
        implot.plot_text(label, step[0], step[1], (px(28), 0))
        implot.pop_style_color()
    implot.end_plot()
    imgui.set_item_tooltip(
        "Every step to the ellipse changes the policy by the same KL divergence.\n"
        "The further right it ends, the more it raises the objective."
    )
