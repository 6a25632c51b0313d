"""The gradient lab's clouds: one dot for each batch's estimate, around the reference."""

import math

import numpy as np
from imgui_bundle import imgui

from swingup.app import palette
from swingup.app.palette import faded
from swingup.app.plots.plot import Axis, Plot, Series, point
from swingup.app.widgets.basic import share_of_line
from swingup.app.widgets.charts import Charts
from swingup.policy.lab.findings import Row
from swingup.policy.lab.question import variants

_ACROSS = 4
_MIDDLE = 0.5  # of the reference, which runs from (0, 0) to (1, 0)
_ABOUT = (
    "Each dot is one batch's estimate of the gradient, and the ring is their mean. The arrow is the true "
    "gradient. The wider the cloud, the noisier the estimator."
)


def _reach(row: Row) -> float:
    return max(0.75, 1.1 * float(np.percentile(np.hypot(row.cloud[0] - _MIDDLE, row.cloud[1]), 94)))


def _cloud(name: str, row: Row, reach: float, dot: float) -> Plot:
    along, across = row.cloud
    return Plot(
        variants()[name].label,
        Axis("along the reference (its lengths)", (_MIDDLE - reach, _MIDDLE + reach), on_screen="nothing"),
        Axis("across it", (-reach, reach), on_screen="nothing"),
        [
            Series("batch", along, across, faded(palette.estimator_colour(name), 0.6), "dots", dot),
            Series("true gradient", *point(1, 0), palette.TEXT, "arrow", 2.5),
            Series("mean", *point(along.mean(), across.mean()), palette.TEXT, "ring", 4.5),
        ],
        ink=palette.estimator_colour(name),
        is_square=True,
        about=_ABOUT,
    )


def lab_clouds_panel(rows: dict[str, Row], shares_scale: bool, charts: Charts) -> None:
    lines = 1 if len(rows) <= _ACROSS else 2
    columns, gaps = math.ceil(len(rows) / lines), (lines - 1) * imgui.get_style().item_spacing.y
    size = share_of_line(columns), (imgui.get_content_region_avail().y - gaps) / lines
    reaches = list(map(_reach, rows.values()))
    for index, (name, row) in enumerate(rows.items()):
        if index % columns:
            imgui.same_line()
        charts.show(
            name,
            _cloud(name, row, max(reaches) if shares_scale else reaches[index], 3 if lines == 1 else 2),
            size,
        )
