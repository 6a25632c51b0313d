"""The whole interface with no window: input is injected, and widgets are found by their labels."""

import functools
import time

import numpy as np
from helpers import eventually
from imgui_bundle import imgui

from swingup.app.commands.lifetime import close_session, start_session
from swingup.app.disk.preferences import Preferences
from swingup.app.film.context import offscreen_context
from swingup.app.jobs.phase import Phase
from swingup.app.jobs.worker import Worker
from swingup.app.window.interface import Interface

_NAMES = (
    "button checkbox selectable combo slider_float slider_int input_text input_text_with_hint "
    "input_text_multiline collapsing_header begin_menu input_int begin_combo invisible_button"
)
WIDGETS = {name: getattr(imgui, name) for name in _NAMES.split()}
PUSH_ID = imgui.push_id


_context = functools.cache(offscreen_context)


def _let_the_worker_work():
    """Frames would take half of the time from one that is busy."""
    used = time.process_time()
    time.sleep(0.002)
    if time.process_time() > used + 0.001:
        time.sleep(0.03)


class Screen:
    def __init__(self, monkeypatch, launch, size=(1280, 720), scale=1.0):
        self.gl, self.size, self.scale = _context(), size, scale
        self.gl.__enter__()  # another test may have drawn in a context of its own
        self.session = start_session(launch, Preferences.load(), Worker())
        self.simulation = self.session.simulation
        self.interface = Interface(self.gl, self.session)
        self.io = imgui.get_io()
        self.rects, self.last_id = {}, ""
        for name in WIDGETS:
            monkeypatch.setattr(imgui, name, self._noting(name, WIDGETS[name]))
        monkeypatch.setattr(imgui, "push_id", lambda key: (setattr(self, "last_id", key), PUSH_ID(key)))
        self.frames(3)

    def _noting(self, name, widget):
        def noted(label, *arguments, **options):
            before = imgui.get_cursor_screen_pos()
            result = widget(label, *arguments, **options)
            low, high = imgui.get_item_rect_min(), imgui.get_item_rect_max()
            if name in ("begin_combo", "begin_menu"):  # an open one has moved on to its list
                low, high = before, before + imgui.ImVec2(40, 20)
            self.rects[self.last_id if label == "##row" else label] = (low.x, low.y, high.x, high.y)
            return result

        return noted

    def close(self):
        if self.interface:
            self.interface.close()
            self.interface = None
            close_session(self.session)

    def frames(self, count=1, seconds=0.02):
        for _ in range(count):
            self.rects = {}
            self.io.display_size, self.io.delta_time = self.size, seconds
            self.interface.build(self.scale)

    def until(self, condition):
        eventually(condition, lambda: (self.frames(), _let_the_worker_work()))
        self.frames(2)

    def picture(self):
        self.frames()
        target = self.gl.simple_framebuffer(self.size)
        self.interface.paint(target)
        pixels = np.frombuffer(target.read(), np.uint8).reshape(*self.size[::-1], 3)[::-1]
        for each in (*target.color_attachments, target.depth_attachment, target):
            each.release()
        return pixels

    def point(self, label, across=0.5):
        found = [label] if label in self.rects else [name for name in self.rects if label in name]
        assert len(found) == 1, f"{label!r} matches {found} of {list(self.rects)}"
        left, top, right, bottom = self.rects[found[0]]
        return left + across * (right - left), (top + bottom) / 2

    def move(self, point):
        self.io.add_mouse_pos_event(*point)
        self.frames(2)

    def mouse(self, down):
        self.io.add_mouse_button_event(0, down)
        self.frames(2)

    def right_click(self, point):
        self.move(point)
        for down in (True, False):
            self.io.add_mouse_button_event(1, down)
            self.frames(2)

    def click(self, label, across=0.5):
        self.move(self.point(label, across))
        self.mouse(True)
        self.mouse(False)

    def scroll_sidebar(self, notches):
        self.move((20, 400))
        self.io.add_mouse_wheel_event(0, notches)
        self.frames(3)

    def hold(self, key, down):
        self.io.add_key_event(key, down)
        self.frames()

    def press(self, *keys):
        for key in keys:
            self.hold(key, True)
        for key in reversed(keys):
            self.hold(key, False)
        self.frames(2)

    def type_in(self, text):
        self.io.add_input_characters_utf8(text)
        self.frames(2)

    def type(self, text):
        self.type_in(text)
        self.press(imgui.Key.enter)

    def find(self, setting):
        """By the search, unless it is on the first screen."""
        if f"##{setting}" not in self.rects:
            self.session.view.search_for("")
            self.frames()
            self.click("##search")
            self.type(setting)

    def choose(self, menu, item):
        self.click(menu)
        self.click(item)

    def from_toolbar(self, label):
        self.choose("##more", label)
        self.press(imgui.Key.escape)

    def enter(self, setting, text):
        self.find(setting)
        self.click(f"##{setting}")
        self.type(text)


def finish(screen):
    if screen.session.runs.paced:
        screen.click("Full speed")
    screen.until(lambda: screen.session.runs.current.phase is Phase.FINISHED)
    return screen.session.runs.current


def pause_training(screen):
    screen.click("Pause##training")
    screen.until(lambda: screen.session.runs.current.phase is Phase.PAUSED)
    return screen.session.runs.current
