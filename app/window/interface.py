"""One frame of the whole window: where each panel goes, and the scene behind them. It knows no GLFW."""

import moderngl
from imgui_bundle import imgui

from swingup.app import palette
from swingup.app.cart.simulation import LiveSimulation
from swingup.app.commands.lifetime import advance
from swingup.app.pages.cart.lower import lower_panel
from swingup.app.pages.cart.scene import scene_panel
from swingup.app.pages.cart.toolbar import toolbar_panel
from swingup.app.scene.camera import Box, Camera
from swingup.app.state.session import Session
from swingup.app.widgets import theme
from swingup.app.widgets.basic import button, icons, packed
from swingup.app.widgets.canvas import Canvas, region
from swingup.app.widgets.theme import px
from swingup.app.window.help import help_panel
from swingup.app.window.keys import handle_keys
from swingup.app.window.notice import notice_panel
from swingup.app.window.picker import picker_panel
from swingup.app.window.sidebar import PAGES, sidebar_panel

# At a scale of 1.
_LEAST_SIDEBAR, _LEAST_MAIN, _LEAST_HEIGHT, _TOOLBAR, _HANDLE = 340, 890, 510, 43, 22
_PRESENTING_ZOOM = 1.6


def interface_scale(
    width: float, height: float, display_scale: float, zoom: float, *, has_sidebar: bool
) -> float:
    """Follow the display; grow past 1080p even if it claims no scale; shrink if the panels would not fit."""
    wanted = zoom * max(display_scale, min(width / 1920, height / 1080))
    least_width = _LEAST_MAIN + (_LEAST_SIDEBAR if has_sidebar else _HANDLE)
    fitting = min(wanted, width / least_width, height / _LEAST_HEIGHT)
    return max(0.5, int(20 * fitting + 1e-6) / 20)  # in steps, since each size needs its own glyphs


def _divider(name: str, box: Box, cursor: imgui.MouseCursor_) -> bool:
    """A strip at a region's edge. True while it is dragged."""
    resume = imgui.get_cursor_screen_pos()
    imgui.set_cursor_screen_pos((box.left, box.top))
    imgui.invisible_button(name, (box.width, box.height))
    if imgui.is_item_hovered() or imgui.is_item_active():
        imgui.set_mouse_cursor(cursor)
        corners = imgui.get_item_rect_min(), imgui.get_item_rect_max()
        imgui.get_window_draw_list().add_rect_filled(*corners, packed(palette.ACCENT_FILL))
    imgui.set_cursor_screen_pos(resume)
    return imgui.is_item_active() and imgui.is_mouse_dragging(imgui.MouseButton_.left, 1)


class Interface:
    def __init__(self, gl: moderngl.Context, session: Session) -> None:
        self.session = session
        self.camera, self._rivals_camera = Camera(), Camera()
        self._canvas = Canvas(gl, session.files.save_plot)
        self._scenes: list[tuple[LiveSimulation, Camera]] = []
        self._look = 0.0, False

    def close(self) -> None:
        self._canvas.close()

    def build(self, display_scale: float) -> None:
        """Take input, move the cart and lay out the panels. The caller has set the size and time step."""
        io, session, view = imgui.get_io(), self.session, self.session.preferences
        width, height = max(io.display_size.x, 320), max(io.display_size.y, 240)
        zoom = _PRESENTING_ZOOM if session.view.is_presenting else view.interface_zoom
        scale = interface_scale(
            width, height, display_scale, zoom, has_sidebar=not session.view.is_presenting
        )
        if (look := (scale, view.is_light or session.view.is_presenting)) != self._look:
            self._look = look
            theme.apply(*look)
        with self._canvas.frame():
            handle_keys(session)
            advance(session, io.delta_time)
            self._lay_out(width, height)

    def paint(self, target: moderngl.Framebuffer) -> None:
        self._canvas.paint(target, self._scenes, self.session.preferences)
        if self.session.files.wants_screenshot:
            self.session.files.save_screenshot(self._canvas.photograph(target))

    def _lay_out(self, width: float, height: float) -> None:
        session = self.session
        left = self._drawer(height) if session.view.is_presenting else self._sidebar(width, height)
        imgui.get_background_draw_list().add_rect_filled((left - 1, 0), (left, height), packed(palette.LINE))
        main, panel = Box(left, 0, width - left, height), PAGES[session.view.page].main
        self._scenes = []
        if panel:
            with region("page", main):
                panel(session, self._canvas.charts)
        else:
            main = self._scene_and_plots(main)

        if notice := session.notices.shown:
            notice_panel(session, notice, main)
        if picker := session.files.picker:
            picker_panel(session.files, picker)
        elif session.view.shows_help:
            help_panel(session)

    def _sidebar(self, width: float, height: float) -> float:
        """Returns its width."""
        view = self.session.preferences
        left = min(px(view.sidebar_width), width - px(_LEAST_MAIN))
        left = min(max(left, px(_LEAST_SIDEBAR)), width // 2)
        with region("sidebar", Box(0, 0, left, height)):
            if _divider("##sidebar edge", Box(left - px(11), 0, px(5), height), imgui.MouseCursor_.resize_ew):
                view.sidebar_width = max(1, imgui.get_mouse_pos().x / self._look[0] + 8)
            sidebar_panel(self.session, self._canvas.charts)
        return left

    def _drawer(self, height: float) -> float:
        """With large type, the sidebar slides over the rest. Returns the width of its handle."""
        session, left = self.session, px(_LEAST_SIDEBAR) * self.session.view.shows_drawer
        if left:
            with region("drawer", Box(0, 0, left, height), is_on_top=True):
                sidebar_panel(session, self._canvas.charts)
        imgui.push_style_var(imgui.StyleVar_.window_padding, (0, 0))
        imgui.push_style_var(imgui.StyleVar_.window_min_size, (1, 1))
        with region("handle", Box(left, 0, px(_HANDLE), height), is_on_top=True):
            imgui.pop_style_var(2)
            imgui.set_cursor_pos_y(px(10))
            glyph = icons.ICON_FA_CARET_LEFT if left else icons.ICON_FA_CARET_RIGHT
            if button(f"{glyph}###handle", "The sidebar (S). F5 ends the presentation.", width=-1):
                session.view.toggle_drawer()
        return px(_HANDLE)

    def _scene_and_plots(self, main: Box) -> Box:
        """Returns the scene's box, where notices go."""
        session, view = self.session, self.session.preferences
        least = min(0.65, max(0.25, px(215) / main.height))
        plots_top = round(main.height * (1 - min(max(view.plots_share, least), 0.65)))
        scene = Box(main.left, px(_TOOLBAR), main.width, plots_top - px(_TOOLBAR))
        with region("toolbar", Box(main.left, 0, main.width, scene.top)):
            toolbar_panel(session)
        self._scenes = list(zip(session.simulations, (self.camera, self._rivals_camera), strict=False))
        pitch = (scene.width + px(2)) // len(self._scenes)
        for index, (simulation, camera) in enumerate(self._scenes):
            box = scene._replace(left=scene.left + index * pitch, width=pitch - px(2))
            pose = simulation.pose()
            camera.follow(box, pose.x, pose.pole_length, view.scene_zoom, imgui.get_io().delta_time)
            with region(f"scene {index}", box):
                scene_panel(session, simulation, camera)
        with region("plots", Box(main.left, plots_top, main.width, main.height - plots_top)):
            if _divider(
                "##plots edge", Box(main.left, plots_top, main.width, px(5)), imgui.MouseCursor_.resize_ns
            ):
                view.plots_share = min(max(1 - imgui.get_mouse_pos().y / main.height, 0.1), 0.9)
            lower_panel(session, self._canvas.charts)
        return scene
