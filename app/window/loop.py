"""The real window: GLFW, the frame loop, and a clean exit."""

import ctypes
import threading
import time
import warnings
from importlib.resources import files
from pathlib import Path

# isort: off
from imgui_bundle import imgui  # before glfw, so that both use one GLFW library
import glfw

# isort: on
from moderngl_window.context.glfw.window import Window
from PIL import Image

from swingup.app.commands.files import open_path
from swingup.app.commands.lifetime import close_session, start_session
from swingup.app.disk.launch import Launch
from swingup.app.disk.preferences import Preferences
from swingup.app.jobs.worker import Worker
from swingup.app.state.session import Session
from swingup.app.window.idling import Idling
from swingup.app.window.interface import Interface
from swingup.policy.runtime.process import switching_threads_quickly
from swingup.sim.errors import SwingupError

_FRAME_SECONDS = 1 / 125  # a cap, for displays that ignore vsync
_LOADING_FRAME_SECONDS = 1 / 30  # while the cart only hangs there, the cores are better spent on loading


@switching_threads_quickly()
def run_window(launch: Launch, interrupted: threading.Event) -> None:
    preferences = Preferences.load()
    window = _open(preferences.window_size)
    try:
        session = start_session(launch, preferences, Worker(is_held=True))
        try:
            _loop(window, session, interrupted)
        finally:
            glfw.hide_window(window._window)
            for line in close_session(session):
                print(line)
    finally:
        window.destroy()


def _open(size: tuple[int, int]) -> Window:
    warnings.simplefilter("ignore", glfw.GLFWError)
    if not glfw.init():
        raise SwingupError("cannot open a window: there is no display. `swingup train` needs none.")
    if monitor := glfw.get_primary_monitor():  # the size may have been stored with a larger one
        *_, width, height = glfw.get_monitor_workarea(monitor)
        size = min(size[0], width or size[0]), min(size[1], height or size[1])
    try:
        window = Window(title="swingup", size=size, gl_version=(3, 3), resizable=True, vsync=True, samples=0)
    except Exception as error:  # moderngl raises a bare Exception for a missing library
        raise SwingupError(
            f"cannot open a window: it needs OpenGL 3.3 or later, which this display's driver did not give "
            f"({error}). `swingup train` needs no window."
        ) from None
    window.exit_key = None
    with (files("swingup.assets") / "icon.png").open("rb") as icon:
        glfw.set_window_icon(window._window, 1, Image.open(icon))
    return window


def _loop(window: Window, session: Session, interrupted: threading.Event) -> None:
    handle, interface = window._window, Interface(window.ctx, session)
    imgui.backends.glfw_init_for_opengl(ctypes.cast(handle, ctypes.c_void_p).value or 0, True)
    idling = Idling(session)
    glfw.set_drop_callback(handle, lambda _, paths: open_path(session, Path(paths[0])))
    glfw.set_window_refresh_callback(handle, idling.stir)
    glfw.set_framebuffer_size_callback(handle, idling.stir)
    while not (window.is_closing or interrupted.is_set()):
        try:
            if not idling.nap():
                _frame(window, interface, idling)
        except UnicodeDecodeError:  # from pyGLFW, as it takes in events
            session.notices.tell("A file whose name is not UTF-8 cannot be dropped here. Rename it.", "file")
    imgui.backends.glfw_shutdown()
    interface.close()


def _frame(window: Window, interface: Interface, idling: Idling) -> None:
    began, handle, session = time.perf_counter(), window._window, interface.session
    imgui.backends.glfw_new_frame()
    io = imgui.get_io()
    idling.skip_the_nap(io)
    # On macOS the framebuffer carries the scale; elsewhere the window's size does.
    display_scale = glfw.get_window_content_scale(handle)[0] / (io.display_framebuffer_scale.x or 1)
    interface.build(display_scale)
    width, height = (round(side / display_scale) for side in glfw.get_window_size(handle))
    if min(width, height) >= 100:  # a minimised window has no size
        if not window.fullscreen:
            session.preferences.window_size = width, height
        interface.paint(window.ctx.screen)
    window.swap_buffers()
    session.worker.release()  # loading torch any sooner would hold up the first frame
    is_waiting = session.front.is_loading and not session.front.simulation.touched
    least = _LOADING_FRAME_SECONDS if is_waiting else _FRAME_SECONDS
    time.sleep(max(0, began + least - time.perf_counter()))
