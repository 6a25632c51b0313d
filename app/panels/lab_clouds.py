"""The gradient lab's clouds: one dot for each batch's estimate, around the reference."""

import math

import numpy as np
from imgui_bundle import imgui, implot

from swingup.app import palette
from swingup.app.charts import arrow, begin_plane, dots
from swingup.app.palette import faded
from swingup.app.widgets import share_of_line
from swingup.policy.lab.findings import Findings, Row
from swingup.policy.lab.question import VARIANTS

_ROWS = 2
_MIDDLE = 0.5  # of the reference, which runs from (0, 0) to (1, 0)
_TIP = (
    "Each dot is one batch's estimate, and the ring is their mean.\n"
    "The arrow is the true gradient: the smaller it looks, the noisier the estimator."
)


def _reach(row: Row) -> float:
    return max(0.75, 1.1 * float(np.percentile(np.hypot(row.cloud[0] - _MIDDLE, row.cloud[1]), 90)))


def lab_clouds_panel(findings: Findings, shares_scale: bool) -> None:
    columns = math.ceil(len(findings.rows) / _ROWS)
    gaps = (_ROWS - 1) * imgui.get_style().item_spacing.y
    size = share_of_line(columns), (imgui.get_content_region_avail().y - gaps) / _ROWS
    reaches = list(map(_reach, findings.rows.values()))
    for index, (name, row) in enumerate(findings.rows.items()):
        if index % columns:
            imgui.same_line()
        colour = palette.estimator_colour(name)
        if begin_plane(
            VARIANTS[name].label, size, _MIDDLE, max(reaches) if shares_scale else reaches[index], colour
        ):
            along, across = row.cloud
            dots("##cloud", along, across, faded(colour, 0.6), 2, implot.Marker_.square)
            arrow((1, 0), palette.TEXT)
            dots(
                "##mean",
                along.mean(keepdims=True),
                across.mean(keepdims=True),
                palette.TEXT,
                4.5,
                hollow=True,
            )
            implot.end_plot()
            imgui.set_item_tooltip(_TIP)
