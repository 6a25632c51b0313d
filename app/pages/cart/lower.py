"""The plots under the scene, and the list that chooses among them."""

from collections.abc import Callable

from imgui_bundle import imgui

from swingup.app import names
from swingup.app.pages.cart.discount import discount_panel
from swingup.app.pages.cart.live import live_panel
from swingup.app.pages.cart.maps import maps_panel
from swingup.app.pages.cart.plots import MEASURES, plots_panel
from swingup.app.pages.cart.reward import reward_panel
from swingup.app.pages.timeline import timeline_panel
from swingup.app.state.session import Session
from swingup.app.widgets.axis_choice import axis_choice
from swingup.app.widgets.basic import button, end_menu, icons, menu_item, tip
from swingup.app.widgets.charts import Charts
from swingup.app.widgets.theme import px

Panel = Callable[[Session, Charts], None]


def _beside_the_return(panel: Panel, share: float) -> Panel:
    def both(session: Session, charts: Charts) -> None:
        imgui.begin_child("return", (share * imgui.get_content_region_avail().x, 0))
        reward_panel(session, charts)
        imgui.end_child()
        imgui.same_line()
        imgui.begin_child("others")
        panel(session, charts)
        imgui.end_child()

    return both


_PANELS: dict[str, Panel] = {
    names.RETURN: reward_panel,
    **dict.fromkeys((names.TRAJECTORIES, *MEASURES), _beside_the_return(plots_panel, 0.4)),
    names.DISCOUNT: _beside_the_return(discount_panel, 0.47),
    names.MAPS: maps_panel,
    names.PHASE: live_panel,
    names.NO_PLOTS: lambda session, charts: None,
}


def lower_panel(session: Session, charts: Charts) -> None:
    if not session.lesson:
        _chooser(session)
        imgui.same_line(0, px(12))
    if session.offers("timeline"):
        timeline_panel(session)
    _PANELS[session.lower_view](session, charts)


def _chooser(session: Session) -> None:
    view = session.preferences
    imgui.set_next_item_width(px(160))
    if imgui.begin_combo("##plots", session.lower_view, imgui.ComboFlags_.height_largest):
        for name in names.PLOTS:
            if menu_item(name, name == names.PHASE or session.selection.subject or not session.code.name):
                view.set(lower_view=name)
        imgui.end_combo()
    tip("Which plots to show")
    imgui.same_line(0, px(1))
    if button(f"{icons.ICON_FA_RULER_HORIZONTAL}##axis", "What the curves are plotted against", width=px(28)):
        imgui.open_popup("axis")
    if imgui.begin_popup("axis"):
        x_axis, log_x = axis_choice(view.x_axis, view.log_x)
        view.set(x_axis=x_axis, log_x=log_x)
        end_menu()
