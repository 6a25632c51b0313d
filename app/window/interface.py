"""One frame of the whole window: where each panel goes, and the scene behind them. It knows no GLFW."""

import moderngl
from imgui_bundle import imgui

from swingup.app import palette
from swingup.app.commands.lifetime import advance
from swingup.app.names import LAB
from swingup.app.pages.lesson import lesson_panel
from swingup.app.scene.camera import Box, Camera
from swingup.app.state.session import Session
from swingup.app.widgets import theme
from swingup.app.widgets.basic import button, divider, icons, packed
from swingup.app.widgets.canvas import Canvas, region
from swingup.app.widgets.theme import px
from swingup.app.window.help import help_panel
from swingup.app.window.keys import handle_keys
from swingup.app.window.notice import notice_panel
from swingup.app.window.pages import NARROW, PAGES, WIDE
from swingup.app.window.picker import picker_panel
from swingup.app.window.step_dialog import step_dialog
from swingup.app.window.top_bar import top_bar_panel

# At a scale of 1.
_LEAST_SIDEBAR, _LEAST_HEIGHT, _TOP_BAR, _HANDLE = 340, 510, 34, 22
_PRESENTING_ZOOM = 1.6


def interface_scale(
    width: float, height: float, display_scale: float, zoom: float, least_width: float
) -> float:
    """Follow the display; grow past 1080p even if it claims no scale; shrink if the panels would not fit."""
    wanted = zoom * max(display_scale, min(width / 1920, height / 1080))
    fitting = min(wanted, width / least_width, height / _LEAST_HEIGHT)
    return max(0.5, int(20 * fitting + 1e-6) / 20)  # in steps, since each size needs its own glyphs


def _has_sidebar(session: Session) -> bool:
    return bool(session.lesson) or session.view.shows_drawer or not session.view.is_presenting


def _least_main(session: Session) -> int:
    """Large type comes first in front of a class. Otherwise it is the same size on every page."""
    if not session.view.is_presenting:
        return WIDE
    is_brief = session.view.page == LAB and session.lab.estimators
    return NARROW if is_brief else PAGES[session.view.page].least_width


class Interface:
    def __init__(self, gl: moderngl.Context, session: Session) -> None:
        self.session = session
        self._canvas = Canvas(gl, session.files.save_plot)
        self._look = 0.0, False

    @property
    def camera(self) -> Camera:
        """On the user's cart."""
        return self._canvas.cameras["cart 0"]

    def close(self) -> None:
        self._canvas.close()

    def build(self, display_scale: float) -> None:
        """Take input, move the cart and lay out the panels. The caller has set the size and time step."""
        io, front, preferences = imgui.get_io(), self.session.front, self.session.preferences
        width, height = max(io.display_size.x, 320), max(io.display_size.y, 240)
        zoom = _PRESENTING_ZOOM if front.view.is_presenting else preferences.interface_zoom
        least_width = _least_main(front) + (_LEAST_SIDEBAR if _has_sidebar(front) else _HANDLE)
        scale = interface_scale(width, height, display_scale, zoom, least_width)
        if (look := (scale, preferences.is_light or front.view.is_presenting)) != self._look:
            self._look = look
            theme.apply(*look)
        with self._canvas.frame():
            handle_keys(front)
            advance(self.session.front, io.delta_time)  # which a key may have changed
            self._lay_out(self.session.front, Box(0, 0, width, height))

    def paint(self, target: moderngl.Framebuffer) -> None:
        self._canvas.paint(target)
        if self.session.files.wants_screenshot:
            self.session.files.save_screenshot(self._canvas.photograph(target))

    def _lay_out(self, session: Session, whole: Box) -> None:
        """The main part comes first, since a click in the others may turn the page."""
        lines, has_sidebar = imgui.get_background_draw_list(), _has_sidebar(session)
        top = px(_TOP_BAR) if has_sidebar and not session.lesson else 0
        left = self._sidebar_width(session, whole.width) if has_sidebar else px(_HANDLE)
        lines.add_rect_filled((left - 1, top), (left, whole.height), packed(palette.LINE))
        main, side = (
            Box(left, top, whole.width - left, whole.height - top),
            Box(0, top, left, whole.height - top),
        )
        with region("page", main):
            PAGES[session.view.page].main(session, self._canvas)
        if has_sidebar:
            self._sidebar(session, side)
        else:
            self._handle(session, side)
        if top:
            lines.add_rect_filled((0, top - 1), (whole.width, top), packed(palette.LINE))
            with region("top bar", whole._replace(height=top)):
                top_bar_panel(session)

        if notice := session.notices.shown:
            notice_panel(session, notice, main)
        if picker := session.files.picker:
            picker_panel(session.files, picker)
        elif session.step_words:
            step_dialog(session, session.step_words)
        elif session.view.shows_help:
            help_panel(session)

    def _sidebar_width(self, session: Session, width: float) -> float:
        wanted = min(px(self.session.preferences.sidebar_width), width - px(_least_main(session)))
        return min(max(wanted, px(_LEAST_SIDEBAR)), width // 2)

    def _sidebar(self, session: Session, box: Box) -> None:
        with region("sidebar", box):
            edge = box._replace(left=box.width - px(11), width=px(5))
            if divider("##sidebar edge", edge, imgui.MouseCursor_.resize_ew):
                self.session.preferences.sidebar_width = max(1, imgui.get_mouse_pos().x / self._look[0] + 8)
            page = PAGES[session.view.page]
            if session.lesson:
                lesson_panel(session, session.lesson, lambda: page.sidebar(session, self._canvas.charts))
            else:
                imgui.begin_child(session.view.page)
                page.sidebar(session, self._canvas.charts)
                imgui.end_child()

    def _handle(self, session: Session, box: Box) -> None:
        """All that is left of the sidebar, while it is put away."""
        imgui.push_style_var(imgui.StyleVar_.window_padding, (0, 0))
        imgui.push_style_var(imgui.StyleVar_.window_min_size, (1, 1))
        with region("handle", box):
            imgui.pop_style_var(2)
            imgui.set_cursor_pos_y(px(10))
            if button(
                f"{icons.ICON_FA_CARET_RIGHT}###handle",
                "The sidebar (S). F5 ends the presentation.",
                width=-1,
            ):
                session.view.toggle_drawer()
