"""The gradient lab's side of the sidebar: the question, and what the estimators are."""

from functools import partial

from imgui_bundle import imgui

from swingup.app import palette
from swingup.app.commands.pages import ask_lab
from swingup.app.state.session import Session
from swingup.app.widgets.basic import note, tip, wrapped
from swingup.app.widgets.charts import Charts
from swingup.app.widgets.setting_widget import group_widgets
from swingup.app.widgets.theme import px
from swingup.policy.lab.question import Question, variants


def lab_controls_panel(session: Session, charts: Charts) -> None:
    lab = session.lab
    if not session.lesson:
        wrapped(
            "The policy on the timeline is frozen. Each estimator turns the same batches of it into "
            "estimates of its gradient."
        )
        imgui.spacing()
    if not (setup := lab.setup):
        return
    shown = [each.name for each in Question.settings() if setup.uses(each.name) and session.offers(each.name)]
    group_widgets(setup.question, partial(ask_lab, session), shown)
    if session.lesson:
        return
    if imgui.checkbox("Every estimator, and more plots", not lab.estimators)[0]:
        lab.toggle_estimators()
    tip("Also shows each one's bias, its credit along a trajectory, and the natural gradient.")
    if imgui.checkbox("Draw all clouds to one scale", lab.shares_scale)[0]:
        lab.toggle_scale()
    tip("Otherwise each cloud fills its own plot, and the arrow shows the scale.")
    if lab.estimators:  # the table under the clouds says the rest
        return
    imgui.separator_text("The credit that each action gets")
    for name in setup.variants:
        left = imgui.get_cursor_pos_x()
        note(variants()[name].label, palette.estimator_colour(name))
        imgui.same_line(left + px(112))
        note(variants()[name].credit, palette.TEXT)
