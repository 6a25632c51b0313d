"""The system's window and its monitors, through GLFW."""

import ctypes
import sys
import warnings
from importlib.resources import files
from typing import Any

# isort: off
from imgui_bundle import imgui  # before glfw, so that both use one GLFW library
import glfw

# isort: on
import moderngl
from PIL import Image

from swingup.app.scene.camera import Box
from swingup.sim.errors import SwingupError

_HINTS = {
    glfw.CONTEXT_VERSION_MAJOR: 3,
    glfw.CONTEXT_VERSION_MINOR: 3,
    glfw.OPENGL_PROFILE: glfw.OPENGL_CORE_PROFILE,
    glfw.OPENGL_FORWARD_COMPAT: True,  # macOS has no other kind
    glfw.SCALE_TO_MONITOR: True,
    glfw.VISIBLE: False,  # until it has been fitted to the screen
}
_LEAST_CAP = 125  # frames a second


class Window:
    def __init__(self, size: tuple[int, int]) -> None:
        """The size is at a display scale of 1."""
        warnings.simplefilter("ignore", glfw.GLFWError)
        if not glfw.init():
            raise SwingupError("cannot open a window: there is no display. `swingup train` needs none.")
        for hint, value in _HINTS.items():
            glfw.window_hint(hint, value)
        self.handle = glfw.create_window(*size, "swingup", None, None)
        self.gl = self._context()
        self._windowed: Box | None = None  # where it goes back to, while it fills a screen
        self._note_monitors()
        glfw.set_monitor_callback(self._note_monitors)
        with (files("swingup.assets") / "icon.png").open("rb") as icon:
            glfw.set_window_icon(self.handle, 1, Image.open(icon))
        self._fit_to_screen()
        glfw.show_window(self.handle)
        glfw.swap_interval(1)

    def _context(self) -> moderngl.Context:
        reason = ""
        if self.handle:
            glfw.make_context_current(self.handle)
            try:
                return moderngl.create_context(require=330)
            except Exception as error:  # moderngl raises a bare Exception for a missing library
                reason = f" ({error})"
        glfw.terminate()
        raise SwingupError(
            f"cannot open a window: it needs OpenGL 3.3 or later, which this display's driver did not give"
            f"{reason}. `swingup train` needs no window."
        )

    def _note_monitors(self, *_: object) -> None:
        rates = (mode.refresh_rate for mode in map(glfw.get_video_mode, glfw.get_monitors()) if mode)
        self.least_frame_seconds = 1 / frame_cap(max(rates, default=0))

    def _fit_to_screen(self) -> None:
        """Only now is its real size known, since GLFW has multiplied it by the display's scale."""
        if (monitor := glfw.get_primary_monitor()) and all((area := glfw.get_monitor_workarea(monitor))[2:]):
            frame = glfw.get_window_frame_size(self.handle)
            left, top, width, height = map(int, centred(glfw.get_window_size(self.handle), frame, Box(*area)))
            glfw.set_window_size(self.handle, width, height)
            glfw.set_window_pos(self.handle, left, top)

    def attach_imgui(self) -> None:
        imgui.backends.glfw_init_for_opengl(ctypes.cast(self.handle, ctypes.c_void_p).value or 0, True)

    def close(self) -> None:
        glfw.terminate()

    @property
    def is_minimised(self) -> bool:
        return bool(glfw.get_window_attrib(self.handle, glfw.ICONIFIED))

    @property
    def is_full_screen(self) -> bool:
        """GLFW ends that by itself if the monitor is unplugged."""
        return bool(glfw.get_window_monitor(self.handle))

    @property
    def scale(self) -> float:
        """Of the display, as far as it shows in the window's size. On macOS the framebuffer carries it."""
        pixel_ratio = imgui.get_io().display_framebuffer_scale.x or 1
        return float(glfw.get_window_content_scale(self.handle)[0] / pixel_ratio)

    def toggle_full_screen(self) -> None:
        if self.is_full_screen and self._windowed:
            glfw.set_window_monitor(self.handle, None, *self._windowed, glfw.DONT_CARE)
        elif monitors := glfw.get_monitors():
            self._windowed = place = Box(
                *glfw.get_window_pos(self.handle), *glfw.get_window_size(self.handle)
            )
            monitor = max(monitors, key=lambda each: overlap(place, _box_of(each)))
            mode = glfw.get_video_mode(monitor)
            # Windows and macOS keep it above all else, so on their only screen it must still make way.
            glfw.set_window_attrib(
                self.handle, glfw.AUTO_ICONIFY, len(monitors) == 1 and sys.platform != "linux"
            )
            glfw.set_window_monitor(self.handle, monitor, 0, 0, *mode.size, mode.refresh_rate)
        glfw.swap_interval(1)  # some drivers forget it


def _box_of(monitor: Any) -> Box:
    return Box(*glfw.get_monitor_pos(monitor), *glfw.get_video_mode(monitor).size)


def overlap(first: Box, second: Box) -> float:
    across = min(first.left + first.width, second.left + second.width) - max(first.left, second.left)
    down = min(first.top + first.height, second.top + second.height) - max(first.top, second.top)
    return max(0, across) * max(0, down)


def centred(size: tuple[int, int], frame: tuple[int, int, int, int], area: Box) -> Box:
    """A window of this size, or as near as fits with its frame's left, top, right and bottom."""
    left, top, right, bottom = frame
    room = Box(area.left + left, area.top + top, area.width - left - right, area.height - top - bottom)
    width, height = min(size[0], room.width), min(size[1], room.height)
    return Box(room.left + (room.width - width) // 2, room.top + (room.height - height) // 2, width, height)


def frame_cap(refresh_rate: int) -> float:
    """Frames a second. It is for displays that ignore vsync, so it stays well above what vsync would give."""
    return max(_LEAST_CAP, 1.5 * refresh_rate)
