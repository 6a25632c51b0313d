"""The buttons that choose what a curve of returns is plotted against."""

from typing import get_args

from imgui_bundle import imgui

from swingup.app.compare.plan import Progress
from swingup.app.widgets.basic import caption, choice


def axis_choice(metric: Progress, is_log: bool) -> tuple[Progress, bool]:
    axes = get_args(Progress)
    caption("Return by")
    pressed = choice(axes, axes.index(metric))
    imgui.same_line()
    return metric if pressed is None else axes[pressed], imgui.checkbox("log", is_log)[1]
