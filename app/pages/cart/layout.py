"""The usual page: the toolbar, the scene, and the plots."""

from imgui_bundle import imgui

from swingup.app.names import NO_PLOTS
from swingup.app.pages.cart.lower import lower_panel
from swingup.app.pages.cart.scene import scenes_panel
from swingup.app.pages.cart.toolbar import toolbar_panel
from swingup.app.scene.camera import Box
from swingup.app.state.session import Session
from swingup.app.widgets.basic import divider
from swingup.app.widgets.canvas import Canvas, take_room
from swingup.app.widgets.theme import px


def cart_panel(session: Session, canvas: Canvas) -> None:
    view, top, height = session.preferences, imgui.get_window_pos().y, imgui.get_window_height()
    if session.offers("driver"):
        toolbar_panel(session)
    least = min(0.65, max(0.25, px(190) / height))
    plots_top = top + round(height * (1 - min(max(view.plots_share, least), 0.65)))
    if session.lower_view == NO_PLOTS:
        plots_top = top + height - px(46) * session.offers("timeline")
    scene = take_room(plots_top - imgui.get_cursor_screen_pos().y)
    scenes_panel(session, canvas, scene)
    if divider("##plots edge", Box(scene.left, plots_top, scene.width, px(5)), imgui.MouseCursor_.resize_ns):
        view.set(plots_share=min(max(1 - (imgui.get_mouse_pos().y - top) / height, 0.1), 0.9))
    lower_panel(session, canvas.charts)
