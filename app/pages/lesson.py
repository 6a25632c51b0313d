"""A lesson's side of the window, and the menu of lessons."""

import math
from collections.abc import Callable

from imgui_bundle import imgui

from swingup.app import palette
from swingup.app.commands.files import pick_to_load
from swingup.app.commands.lessons import leave_lesson, neighbour, open_shipped, show_step, turn_page
from swingup.app.commands.saving_steps import begin_step
from swingup.app.lessons.files import contents
from swingup.app.lessons.lesson import Step
from swingup.app.state.lesson import LessonState
from swingup.app.state.session import Session
from swingup.app.widgets.basic import (
    COMMAND,
    button,
    enabled,
    end_menu,
    font_size,
    icons,
    menu_item,
    note,
    row,
    tip,
    wrapped,
)
from swingup.app.widgets.theme import FONT_SIZE, px


def lesson_panel(session: Session, state: LessonState, controls: Callable[[], None]) -> None:
    step, size = state.slide.step, _type_size(state.slide.step)
    imgui.begin_child(f"step {state.index}", (0, -imgui.get_frame_height_with_spacing()))
    note(f"{state.lesson.title}  ·  {state.index + 1} of {len(state.lesson.slides)}")
    with font_size(size + 4):
        wrapped(step.title)
    with font_size(size):
        wrapped(step.text)
        imgui.spacing()
        if step.to_try:
            wrapped(f"{icons.ICON_FA_HAND_POINTER}  {step.to_try}", palette.ACCENT)
    imgui.spacing()
    controls()
    imgui.end_child()
    _buttons(session, state)


def _type_size(step: Step) -> float:
    """As large as leaves room for the controls. A letter takes about half a square of its size."""
    room = imgui.get_content_region_avail() / imgui.get_style().font_scale_dpi
    area = room.x * max(0, room.y - 150 - 32 * len({*step.controls, *step.altered}))
    return min(max(int(math.sqrt(area / (0.58 * len(step.text + step.to_try) + 30))), FONT_SIZE), 20)


def _buttons(session: Session, state: LessonState) -> None:
    if button("Leave", "Back to your own work, as you left it"):
        leave_lesson(session)
    imgui.same_line()
    if button(f"{icons.ICON_FA_LIST}##other lessons", "Other lessons", width=px(30)):
        imgui.open_popup("lessons")
    imgui.same_line()
    if button(f"{icons.ICON_FA_ROTATE_LEFT}##again", "Start this step again", width=px(30)):
        show_step(session, state.index)
    imgui.same_line()
    with enabled(state.index):
        if button("Back", "PageUp", width=px(60)):
            turn_page(session, -1)
    imgui.same_line()
    is_last = state.is_at_end and not neighbour(state.lesson, 1)
    label = "Finish" if is_last else "Next lesson" if state.is_at_end else "Next"
    if button(f"{label}###next", "" if is_last else "PageDown", width=-1, lit=True):
        if is_last:
            leave_lesson(session)
        else:
            turn_page(session, 1)
    lessons_menu(session)


def lessons_menu(session: Session) -> None:
    if not imgui.begin_popup("lessons"):
        return
    imgui.dummy((px(300), 0))
    for number, (name, title, summary) in enumerate(contents(), 1):
        if row(f"lesson {name}", f"{number}.  {title}", False):
            open_shipped(session, name)
            imgui.close_current_popup()
        tip(summary)
    imgui.separator()
    if menu_item("Open a lesson of your own…"):
        pick_to_load(session)
    if menu_item(f"Save this view as a step… ({COMMAND}+L)"):
        begin_step(session)
    end_menu()
