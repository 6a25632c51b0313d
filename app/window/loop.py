"""The frame loop of the real window, and a clean exit."""

import threading
import time
from pathlib import Path

# isort: off
from imgui_bundle import imgui  # before glfw, so that both use one GLFW library
import glfw

# isort: on
from swingup.app.commands.files import open_path
from swingup.app.commands.lifetime import advance, close_session, start_session
from swingup.app.disk.launch import Launch
from swingup.app.disk.preferences import Preferences
from swingup.app.jobs.worker import Worker
from swingup.app.state.session import Session
from swingup.app.window.display import Window
from swingup.app.window.idling import Idling
from swingup.app.window.interface import Interface
from swingup.policy.runtime.process import switching_threads_quickly

_LOADING_FRAME_SECONDS = 1 / 30


@switching_threads_quickly()
def run_window(launch: Launch, interrupted: threading.Event) -> None:
    preferences = Preferences.load()
    window = Window(preferences.window_size)
    try:
        session = start_session(launch, preferences, Worker(is_held=True))
        try:
            _loop(window, session, interrupted)
        finally:
            glfw.hide_window(window.handle)
            for line in close_session(session):
                print(line)
    finally:
        window.close()


def _loop(window: Window, session: Session, interrupted: threading.Event) -> None:
    handle, interface = window.handle, Interface(window.gl, session)
    window.attach_imgui()
    idling = Idling(session)
    glfw.set_drop_callback(handle, lambda _, paths: open_path(session, Path(paths[0])))
    glfw.set_window_refresh_callback(handle, idling.stir)
    glfw.set_framebuffer_size_callback(handle, idling.stir)
    while not (glfw.window_should_close(handle) or interrupted.is_set()):
        try:
            if window.is_minimised:
                advance(session.front, 0)  # the cart waits, but training and its saves go on
                idling.sleep()
            elif not idling.nap():
                _frame(window, interface, idling)
        except UnicodeDecodeError:  # from pyGLFW, as it takes in events
            session.notices.tell("A file whose name is not UTF-8 cannot be dropped here. Rename it.", "file")
        session.worker.release()  # loading any sooner would hold up the first frame
    imgui.backends.glfw_shutdown()
    interface.close()


def _frame(window: Window, interface: Interface, idling: Idling) -> None:
    began, session = time.perf_counter(), interface.session
    imgui.backends.glfw_new_frame()
    idling.skip_the_nap(imgui.get_io())
    interface.build(scale := window.scale)
    width, height = (round(side / scale) for side in glfw.get_window_size(window.handle))
    if min(width, height) >= 100:  # it can be dragged down to nothing
        if not window.is_full_screen:
            session.preferences.window_size = width, height
        interface.paint(window.gl.screen)
    glfw.swap_buffers(window.handle)
    if imgui.is_key_pressed(imgui.Key.f11, repeat=False):
        window.toggle_full_screen()
    least = _LOADING_FRAME_SECONDS if session.front.is_only_loading else window.least_frame_seconds
    time.sleep(max(0, began + least - time.perf_counter()))
    glfw.poll_events()
