"""The gradient lab's side of the sidebar: the question, and what the estimators are."""

from functools import partial

from imgui_bundle import imgui

from swingup.app import palette
from swingup.app.commands.pages import ask_lab
from swingup.app.state.session import Session
from swingup.app.widgets.basic import note
from swingup.app.widgets.charts import Charts
from swingup.app.widgets.setting_widget import setting_widget
from swingup.app.widgets.theme import px
from swingup.policy.lab.question import Question, variants


def lab_controls_panel(session: Session, charts: Charts) -> None:
    lab = session.lab
    note("The policy on the timeline is frozen. Every estimator scores the same batches of it.")
    imgui.spacing()
    if not (setup := lab.setup):
        return
    for setting in Question.settings():
        if setup.uses(setting.name):
            setting_widget(
                setting, getattr(setup.question, setting.name), partial(ask_lab, session), while_dragged=True
            )
            note(setting.help)
            imgui.spacing()
    if imgui.checkbox("Draw all clouds to one scale", lab.shares_scale)[0]:
        lab.toggle_scale()
    imgui.separator_text("The credit that each action gets")
    for name in setup.variants:
        left = imgui.get_cursor_pos_x()
        note(variants()[name].label, palette.estimator_colour(name))
        imgui.same_line(left + px(112))
        note(variants()[name].credit, palette.TEXT)
