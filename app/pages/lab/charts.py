"""The lab's lower row: credit along a trajectory, variance by reward offset, and the natural gradient."""

import numpy as np
from imgui_bundle import imgui, implot

from swingup.app import palette
from swingup.app.palette import Colour, faded
from swingup.app.plots.plot import Axis, Plot, Series, angle_axis, point, ticks_at
from swingup.app.widgets.basic import share_of_line
from swingup.app.widgets.charts import Charts, placeholder
from swingup.app.widgets.theme import px
from swingup.policy.lab.findings import OFFSETS, Directions, Findings
from swingup.policy.lab.question import variants

_CREDIT_TICKS = ticks_at(0, *(sign * 10.0**power for power in range(1, 8) for sign in (-1, 1)))
_DIRECTIONS_ABOUT = (
    "Every step to the ellipse changes the policy by the same KL divergence. "
    "The further right it ends, the more it raises the objective."
)


def lab_charts_panel(findings: Findings, singled_out: str | None, charts: Charts) -> None:
    """A row that is singled out in the table is drawn over the others."""
    width, height = share_of_line(3), imgui.get_content_region_avail().y
    order = sorted(findings.rows, key=lambda name: name == singled_out)
    colours = {
        name: faded(palette.estimator_colour(name), 0.9 if singled_out in (None, name) else 0.15)
        for name in order
    }
    imgui.begin_group()
    implot.begin_aligned_plots("trajectory")
    charts.show(
        "credit", _credit(findings, colours), (1.2 * width, max(1, min(0.68 * height, height - px(84))))
    )
    charts.show("angle", _angle(findings), (1.2 * width, -1))
    implot.end_aligned_plots()
    imgui.end_group()
    imgui.same_line()
    imgui.begin_child("offsets", (0.95 * width, 0))
    if findings.setup.uses("reward_offset"):
        charts.show("offsets", _offsets(findings, colours))
    else:
        placeholder("No reward offset here: where episodes\ncan fail, it would change the objective.")
    imgui.end_child()
    imgui.same_line()
    charts.show("directions", _directions(findings.directions))


def _credit(findings: Findings, colours: dict[str, Colour]) -> Plot:
    return Plot(
        "The credit of each step of one trajectory",
        Axis("time (s)", on_screen="nothing"),
        Axis("credit", None, _CREDIT_TICKS, "symlog", on_screen="ticks"),
        [
            Series(
                variants()[name].label,
                findings.times,
                findings.rows[name].credit,
                colour,
                size=1.3,
                is_named=True,
            )
            for name, colour in colours.items()
        ],
        legend="on paper",
        about="How much each estimator praises or blames the same actions of one cart. Nearer zero is "
        "less noise.",
    )


def _angle(findings: Findings) -> Plot:
    y = angle_axis(not findings.setup.trained.task.can_fail, ticks=3)._replace(on_screen="label")
    return Plot(
        "",
        Axis("time (s)"),
        y,
        [Series("angle", findings.times, findings.degrees, palette.ANGLE, size=1.5)],
        about="The pole of the cart whose credit is shown above.",
    )


def _offsets(findings: Findings, colours: dict[str, Colour]) -> Plot:
    colours = {
        name: colour for name, colour in colours.items() if findings.rows[name].offset_variances is not None
    }
    curves = np.array([findings.rows[name].offset_variances for name in colours]).clip(1e-9)
    series = [
        Series(variants()[name].label, OFFSETS, curve, colour, size=1.8, is_named=True)
        for (name, colour), curve in zip(colours.items(), curves, strict=True)
    ]
    chosen = point(findings.setup.question.reward_offset)
    return Plot(
        "Variance by reward offset",
        Axis("added to every reward"),
        Axis("variance", (curves.min() / 2, curves.max() * 2), scale="log", on_screen="ticks"),
        [*series, Series("chosen", *chosen, faded(palette.TEXT, 0.5), "mark", 1)],
        legend="on paper",
        about="Adding a constant to every reward changes nothing that matters, but with no baseline it "
        "adds noise.",
    )


def _directions(directions: Directions) -> Plot:
    reach, (across, up) = float(np.abs(directions.contour).max()), directions.contour
    return Plot(
        f"Natural: {directions.degrees:.0f}° off, {directions.gain:.1f}× the gain",
        Axis("along the gradient", (-1.05 * reach, 1.45 * reach), on_screen="nothing"),
        Axis("across it", (-1.25 * reach, 1.25 * reach), on_screen="nothing"),
        [
            Series("equal KL", across, up, faded(palette.MUTED, 0.8), size=1.3),
            Series("plain", *point(*directions.plain), palette.TEXT, "arrow", is_named=True),
            Series("natural", *point(*directions.natural), palette.SUCCESS, "arrow", is_named=True),
        ],
        is_square=True,
        about=_DIRECTIONS_ABOUT,
    )
