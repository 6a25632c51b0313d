"""The gradient lab's side of the sidebar: the question, and what the estimators are."""

from imgui_bundle import imgui

from swingup.app import palette
from swingup.app.gui.setting_widget import setting_widget
from swingup.app.gui.theme import px
from swingup.app.gui.widgets import note
from swingup.app.plots.charts import Charts
from swingup.app.session import Session
from swingup.policy.lab.question import VARIANTS, Question


def lab_controls_panel(session: Session, charts: Charts) -> None:
    lab = session.lab
    note("The policy on the timeline is frozen. Every estimator scores the same batches of it.")
    imgui.spacing()
    if not (brief := lab.brief):
        return
    for setting in Question.settings():
        if brief.uses(setting.name):
            setting_widget(
                setting, getattr(brief.question, setting.name), session.ask_lab, while_dragged=True
            )
            note(setting.help)
            imgui.spacing()
    _, lab.shares_scale = imgui.checkbox("Draw all clouds to one scale", lab.shares_scale)
    imgui.separator_text("What multiplies each action's score")
    for name in brief.variants:
        left = imgui.get_cursor_pos_x()
        note(VARIANTS[name].label, palette.estimator_colour(name))
        imgui.same_line(left + px(112))
        note(VARIANTS[name].weight, palette.TEXT)
