"""The sidebar's pages, and the buttons that choose one."""

from collections.abc import Callable
from typing import NamedTuple

from imgui_bundle import imgui

from swingup.app.commands.view import turn_to
from swingup.app.pages.compare.form import compare_form_panel
from swingup.app.pages.compare.results import compare_panel
from swingup.app.pages.control import control_panel
from swingup.app.pages.evaluate import evaluation_form_panel, evaluation_panel
from swingup.app.pages.lab.controls import lab_controls_panel
from swingup.app.pages.lab.findings import lab_panel
from swingup.app.pages.policies.library import library_panel
from swingup.app.pages.train.controls import training_panel
from swingup.app.state.session import Session
from swingup.app.state.view import COMPARE, CONTROL, EVALUATE, LAB, POLICIES, TRAIN
from swingup.app.widgets.basic import button
from swingup.app.widgets.charts import Charts
from swingup.app.widgets.theme import px


class Page(NamedTuple):
    sidebar: Callable[[Session, Charts], None]
    main: Callable[[Session, Charts], None] | None = None  # in place of the scene and its plots


PAGES = {
    TRAIN: Page(training_panel),
    LAB: Page(lab_controls_panel, lab_panel),
    COMPARE: Page(compare_form_panel, compare_panel),
    CONTROL: Page(control_panel),
    EVALUATE: Page(evaluation_form_panel, evaluation_panel),
    POLICIES: Page(library_panel),
}
_ACROSS = 3


def sidebar_panel(session: Session, charts: Charts) -> None:
    imgui.push_style_var(imgui.StyleVar_.item_spacing, (px(2), px(2)))
    width = (imgui.get_content_region_avail().x - (_ACROSS - 1) * px(2)) / _ACROSS
    for index, name in enumerate(PAGES):
        if index % _ACROSS:
            imgui.same_line()
        if button(name, width=width, lit=name == session.view.page):
            turn_to(session, name)
    imgui.dummy((0, px(4)))
    imgui.pop_style_var()
    imgui.begin_child(session.view.page)
    PAGES[session.view.page].sidebar(session, charts)
    imgui.end_child()
