"""The sidebar's pages, and the buttons that choose one."""

from collections.abc import Callable
from typing import NamedTuple

from imgui_bundle import imgui

from swingup.app.panels.compare import compare_panel
from swingup.app.panels.compare_form import compare_form_panel
from swingup.app.panels.lab import lab_panel
from swingup.app.panels.lab_controls import lab_controls_panel
from swingup.app.panels.library import library_panel
from swingup.app.panels.training import training_panel
from swingup.app.plots.charts import Charts
from swingup.app.session import COMPARE, LAB, POLICIES, TRAIN, Session
from swingup.app.theme import px
from swingup.app.widgets import button


class Page(NamedTuple):
    sidebar: Callable[[Session], None]
    main: Callable[[Session, Charts], None] | None = None  # in place of the scene and its plots


PAGES = {
    TRAIN: Page(training_panel),
    LAB: Page(lab_controls_panel, lab_panel),
    COMPARE: Page(compare_form_panel, compare_panel),
    POLICIES: Page(library_panel),
}
_ACROSS = 3


def sidebar_panel(session: Session) -> None:
    imgui.push_style_var(imgui.StyleVar_.item_spacing, (px(2), px(2)))
    width = (imgui.get_content_region_avail().x - (_ACROSS - 1) * px(2)) / _ACROSS
    for index, name in enumerate(PAGES):
        if index % _ACROSS:
            imgui.same_line()
        if button(name, width=width, lit=name == session.page):
            session.turn_to(name)
    imgui.pop_style_var()
    imgui.dummy((0, 0))
    imgui.separator()
    imgui.begin_child(session.page)
    PAGES[session.page].sidebar(session)
    imgui.end_child()
