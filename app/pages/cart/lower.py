"""The plots under the scene, and the buttons that choose among them."""

from imgui_bundle import imgui

from swingup.app.pages.cart.live import live_panel
from swingup.app.pages.cart.maps import maps_panel
from swingup.app.pages.cart.plots import plots_panel
from swingup.app.pages.cart.reward import reward_panel
from swingup.app.pages.timeline import timeline_panel
from swingup.app.state.session import Session
from swingup.app.widgets.basic import choice
from swingup.app.widgets.charts import Charts
from swingup.app.widgets.theme import px


def _progress(session: Session, charts: Charts) -> None:
    imgui.begin_child("reward", (0.42 * imgui.get_content_region_avail().x, 0))
    reward_panel(session, charts)
    imgui.end_child()
    imgui.same_line()
    imgui.begin_child("others")
    plots_panel(session, charts)
    imgui.end_child()


VIEWS = {"Progress": _progress, "Inside the policy": maps_panel, "Phase and energy": live_panel}


def lower_panel(session: Session, charts: Charts) -> None:
    has_code_alone = session.code.name and not session.selection.subject  # the others need a policy
    view, names = session.preferences, ["Phase and energy"] if has_code_alone else list(VIEWS)
    shown = view.lower_view if view.lower_view in names else names[0]
    if (pressed := choice(names, names.index(shown))) is not None:
        view.set(lower_view=names[pressed])
    imgui.same_line(0, px(16))
    timeline_panel(session)
    VIEWS[shown](session, charts)
