"""The sidebar's pages, and the buttons that choose one."""

from collections.abc import Callable
from typing import NamedTuple

from imgui_bundle import imgui

from swingup.app.gui.theme import px
from swingup.app.gui.widgets import button
from swingup.app.panels.compare import compare_panel
from swingup.app.panels.compare_form import compare_form_panel
from swingup.app.panels.control import control_panel
from swingup.app.panels.lab import lab_panel
from swingup.app.panels.lab_controls import lab_controls_panel
from swingup.app.panels.library import library_panel
from swingup.app.panels.training import training_panel
from swingup.app.panels.trial import trial_form_panel, trial_panel
from swingup.app.plots.charts import Charts
from swingup.app.session import COMPARE, CONTROL, EVALUATE, LAB, POLICIES, TRAIN, Session


class Page(NamedTuple):
    sidebar: Callable[[Session, Charts], None]
    main: Callable[[Session, Charts], None] | None = None  # in place of the scene and its plots


PAGES = {
    TRAIN: Page(training_panel),
    LAB: Page(lab_controls_panel, lab_panel),
    COMPARE: Page(compare_form_panel, compare_panel),
    CONTROL: Page(control_panel),
    EVALUATE: Page(trial_form_panel, trial_panel),
    POLICIES: Page(library_panel),
}
_ACROSS = 3


def sidebar_panel(session: Session, charts: Charts) -> None:
    imgui.push_style_var(imgui.StyleVar_.item_spacing, (px(2), px(2)))
    width = (imgui.get_content_region_avail().x - (_ACROSS - 1) * px(2)) / _ACROSS
    for index, name in enumerate(PAGES):
        if index % _ACROSS:
            imgui.same_line()
        if button(name, width=width, lit=name == session.page):
            session.turn_to(name)
    imgui.dummy((0, px(4)))
    imgui.pop_style_var()
    imgui.begin_child(session.page)
    PAGES[session.page].sidebar(session, charts)
    imgui.end_child()
