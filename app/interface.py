"""One frame of the whole window: where each panel goes, and the scene behind them. It knows no GLFW."""

from collections.abc import Iterator
from contextlib import contextmanager

import moderngl
from imgui_bundle import imgui, implot

from swingup.app import palette, theme
from swingup.app.keys import handle_keys
from swingup.app.panels.help import help_panel
from swingup.app.panels.lab import lab_panel
from swingup.app.panels.lab_controls import lab_controls_panel
from swingup.app.panels.library import library_panel
from swingup.app.panels.maps import maps_panel
from swingup.app.panels.notice import notice_panel
from swingup.app.panels.picker import picker_panel
from swingup.app.panels.plots import plots_panel
from swingup.app.panels.reward import reward_panel
from swingup.app.panels.scene import scene_panel
from swingup.app.panels.settings import settings_panel
from swingup.app.panels.timeline import timeline_panel
from swingup.app.panels.toolbar import toolbar_panel
from swingup.app.panels.training import training_panel
from swingup.app.scene.camera import Box, Camera
from swingup.app.scene.figure import compose
from swingup.app.scene.renderer import Renderer
from swingup.app.session import Session
from swingup.app.textures import Textures
from swingup.app.theme import px
from swingup.app.widgets import packed

# At a scale of 1.
_LEAST_ROOM = (1170, 560)
_LEAST_SIDEBAR, _LEAST_MAIN, _TOOLBAR = 340, 820, 43
_UNSCROLLED = imgui.WindowFlags_.no_scrollbar | imgui.WindowFlags_.no_scroll_with_mouse
_FIXED = (
    imgui.WindowFlags_.no_decoration
    | imgui.WindowFlags_.no_move
    | imgui.WindowFlags_.no_bring_to_front_on_focus
    | imgui.WindowFlags_.no_scroll_with_mouse
    | imgui.WindowFlags_.no_background  # the cleared screen shows through, which spares a software rasteriser
)


def interface_scale(width: float, height: float, display_scale: float, zoom: float) -> float:
    """Follow the display; grow past 1080p even if it claims no scale; shrink if the panels would not fit."""
    wanted = zoom * max(display_scale, min(width / 1920, height / 1080))
    fitting = min(wanted, width / _LEAST_ROOM[0], height / _LEAST_ROOM[1])
    return max(0.5, int(20 * fitting + 1e-6) / 20)  # in steps, since each size needs its own glyphs


@contextmanager
def _region(name: str, box: Box) -> Iterator[None]:
    imgui.set_next_window_pos((box.left, box.top))
    imgui.set_next_window_size((box.width, box.height))
    imgui.begin(name, None, _FIXED)
    yield
    imgui.end()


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
    """Needs a current GL context, and owns the ImGui one."""

    def __init__(self, gl: moderngl.Context, session: Session) -> None:
        self.session = session
        self.camera = Camera()
        self._renderer, self._textures = Renderer(gl), Textures(gl)
        self._scale = 0.0
        imgui.create_context()
        implot.create_context()
        imgui.get_io().set_ini_filename(None)  # the layout lives in the preferences
        theme.install()
        imgui.backends.opengl3_init("#version 330 core")

    def close(self) -> None:
        imgui.backends.opengl3_shutdown()
        implot.destroy_context()
        imgui.destroy_context()

    def build(self, display_scale: float) -> None:
        """Take input, move the cart and lay out the panels. The caller has set the size and time step."""
        io, session = imgui.get_io(), self.session
        width, height = max(io.display_size.x, 320), max(io.display_size.y, 240)
        scale = interface_scale(width, height, display_scale, session.preferences.interface_zoom)
        if scale != self._scale:
            self._scale = scale
            theme.set_scale(scale)
        imgui.backends.opengl3_new_frame()
        imgui.new_frame()
        handle_keys(session)
        session.update(io.delta_time)
        self._lay_out(width, height)
        imgui.render()

    def paint(self, target: moderngl.Framebuffer) -> None:
        session, io = self.session, imgui.get_io()
        pixel_ratio = io.display_framebuffer_scale.x
        target.use()
        target.viewport = (
            0,
            0,
            round(io.display_size.x * pixel_ratio),
            round(io.display_size.y * pixel_ratio),
        )
        target.clear(*palette.PANEL)
        if not session.lab.is_open:
            shapes = compose(session.stage, self.camera, session.preferences, self._scale)
            self._renderer.paint(target, shapes, self.camera, pixel_ratio)
        imgui.backends.opengl3_render_draw_data(imgui.get_draw_data())

    def _lay_out(self, width: float, height: float) -> None:
        session, view = self.session, self.session.preferences
        left = min(px(view.sidebar_width), width - px(_LEAST_MAIN))
        left = min(max(left, px(_LEAST_SIDEBAR)), width // 2)
        with _region("sidebar", Box(0, 0, left, height)):
            if _divider("##sidebar edge", Box(left - px(11), 0, px(5), height), imgui.MouseCursor_.resize_ew):
                view.sidebar_width = max(1, imgui.get_mouse_pos().x / self._scale + 8)
            self._sidebar()
        main = Box(left, 0, width - left, height)
        scene = self._lab(main) if session.lab.is_open else self._scene_and_plots(main)
        line = packed(palette.LINE)
        imgui.get_background_draw_list().add_rect_filled((left - 1, 0), (left, height), line)

        if notice := session.notices.shown:
            notice_panel(session, notice, scene)
        if session.picker:
            picker_panel(session, session.picker)
        elif session.shows_help:
            help_panel(session)

    def _scene_and_plots(self, main: Box) -> Box:
        """Returns the scene's box, where notices go."""
        session, view = self.session, self.session.preferences
        plots_top = round(main.height * (1 - min(max(view.plots_share, 0.25), 0.65)))
        scene = Box(main.left, px(_TOOLBAR), main.width, plots_top - px(_TOOLBAR))
        pose = session.stage.pose()
        self.camera.follow(scene, pose.x, pose.pole_length, view.scene_zoom, imgui.get_io().delta_time)
        with _region("toolbar", Box(main.left, 0, main.width, scene.top)):
            toolbar_panel(session)
        with _region("scene", scene):
            scene_panel(session, self.camera, pose)
        with _region("plots", Box(main.left, plots_top, main.width, main.height - plots_top)):
            if _divider(
                "##plots edge", Box(main.left, plots_top, main.width, px(5)), imgui.MouseCursor_.resize_ns
            ):
                view.plots_share = min(max(1 - imgui.get_mouse_pos().y / main.height, 0.1), 0.9)
            self._plots()
        return scene

    def _lab(self, main: Box) -> Box:
        with _region("lab", main):
            imgui.begin_child(
                "findings", (0, -imgui.get_frame_height_with_spacing()), window_flags=_UNSCROLLED
            )
            lab_panel(self.session)
            imgui.end_child()
            timeline_panel(self.session)
        return main

    def _sidebar(self) -> None:
        if imgui.begin_tab_bar("sidebar"):
            if imgui.begin_tab_item_simple("Train"):
                training_panel(self.session)
                imgui.separator()
                imgui.begin_child("settings")
                settings_panel(self.session)
                imgui.end_child()
                imgui.end_tab_item()
            is_lab_open = imgui.begin_tab_item_simple("Gradient lab")
            self.session.show_lab(is_lab_open)
            if is_lab_open:
                imgui.begin_child("question")
                lab_controls_panel(self.session)
                imgui.end_child()
                imgui.end_tab_item()
            if imgui.begin_tab_item_simple("Policies: save and load"):
                imgui.begin_child("library")
                library_panel(self.session)
                imgui.end_child()
                imgui.end_tab_item()
            imgui.end_tab_bar()

    def _plots(self) -> None:
        timeline_panel(self.session)
        if self.session.preferences.shows_maps:
            maps_panel(self.session, self._textures)
            return
        imgui.begin_child("reward", (0.42 * imgui.get_content_region_avail().x, 0))
        reward_panel(self.session)
        imgui.end_child()
        imgui.same_line()
        imgui.begin_child("others")
        plots_panel(self.session)
        imgui.end_child()
