"""A seeded monkey at the window. For a long run: python tests/monkey.py EVENTS [SEED]"""

import collections
import os
import shutil
import sys
import tempfile
from pathlib import Path

import numpy as np
import pytest
from helpers import EXAMPLES, USERS_FOLDERS, trained_run
from imgui_bundle import imgui
from imgui_bundle.imgui import Key
from offscreen import Screen

from swingup.app.commands.files import open_path
from swingup.app.commands.lessons import leave_lesson, open_shipped
from swingup.app.commands.training import restart
from swingup.app.disk.launch import Launch
from swingup.app.lessons.files import find_lesson
from swingup.app.names import PLOTS
from swingup.app.window.pages import PAGES
from swingup.assets import LESSONS
from swingup.policy import Config
from swingup.policy.config.presets import PRESETS
from swingup.policy.store.run_writer import save_run

PLAIN_KEYS = "left_arrow right_arrow a d m r t s space enter escape tab f1 f5 f12 page_down page_down page_up"
KEYS = (
    *([getattr(Key, name)] for name in PLAIN_KEYS.split()),
    [Key.mod_ctrl, Key.s],
    [Key.mod_ctrl, Key.o],
    [Key.mod_ctrl, Key.l],
)
TEXTS = (
    "0",
    "1",
    "3",
    "-1",
    "0.5",
    ".",
    "1e-3",
    "1e6",
    "nan",
    "inf",
    "",
    " ",
    "0,1",
    "a ##b %s $é$",
    "=x",
    "x*force",
    "log(x)",
    "9" * 30,
)
SIZES = (1280, 720), (1280, 720), (1920, 1080), (800, 450), (330, 250), (40, 30)
WEIGHTS = {
    "click": 52,
    "click_anywhere": 7,
    "drag": 12,
    "key": 12,
    "type": 8,
    "wheel": 6,
    "load": 1.5,
    "resize": 0.5,
    "lesson": 0.5,
    "preset": 0.5,
}
# All that a long run must reach.
PLACES = {
    *(("page", name) for name in PAGES),
    *(("plots", name) for name in PLOTS),
    *(("lesson", name, index) for name in LESSONS for index in range(len(find_lesson(name).slides))),
    *(("plant", Config.preset(name).plant) for name in PRESETS),
}


def files_to_load():
    """Good ones of each kind, and bad ones, in the working folder."""
    shutil.copytree(EXAMPLES, "examples")
    shutil.copytree(Path(__file__).parent / "stored", "stored")
    save_run(trained_run(Config.preset("short-rail", iterations=4, delay=0.02)), Path("a run"))
    Path("cut.safetensors").write_bytes(Path("a run/run.safetensors").read_bytes()[:999])
    Path("good.toml").write_text('preset = "cartpole-v1"')
    Path("good.py").write_text("def act(states):\n    return 30 * states[:, 2]")
    Path("bad.py").write_text("def act(states):\n    return states")
    shutil.copy(LESSONS["baseline"], "lesson.toml")
    Path("bad.toml").write_text("worlds = -1")
    return [
        *sorted(Path().glob("[!.]*")),
        *sorted(Path("examples").iterdir()),
        *sorted(Path("stored").iterdir()),
        Path("absent"),
    ]


class Monkey:
    def __init__(self, screen, seed):
        self.screen, self.rng, self.files = screen, np.random.default_rng(seed), files_to_load()
        self.home, self.reached, self.log = Path.cwd().resolve(), set(), collections.deque(maxlen=12)
        self.told, tell = [], screen.session.notices.tell
        screen.session.notices.tell = lambda text, *topic: (self.told.append(text), tell(text, *topic))

    def pick(self, options):
        self.log.append(option := options[self.rng.integers(len(options))])
        return option

    def spot(self):
        width, height = self.screen.size
        visible = [name for name, box in self.screen.rects.items() if 0 <= box[1] < height and box[0] < width]
        popped = visible[-12:] if imgui.is_popup_open("", imgui.PopupFlags_.any_popup) else []
        return self.screen.point(self.pick(popped or visible), self.rng.random()) if visible else (0, 0)

    def anywhere(self):
        return tuple(self.rng.uniform(-0.05, 1.05, 2) * self.screen.size)

    def press_at(self, *points, button=0):
        io = self.screen.io
        io.add_mouse_pos_event(*points[0])
        self.screen.frames()
        io.add_mouse_button_event(button, True)
        for point in points:
            io.add_mouse_pos_event(*point)
            self.screen.frames()
        io.add_mouse_button_event(button, False)

    def click(self):
        self.press_at(self.spot())

    def click_anywhere(self):
        self.press_at(self.anywhere(), button=self.pick([0, 1]))

    def drag(self):
        self.press_at(self.spot(), self.anywhere())

    def key(self):
        keys = self.pick(KEYS)
        for down in (True, False):
            for key in keys:
                self.screen.io.add_key_event(key, down)
            self.screen.frames()

    def type(self):
        self.screen.io.add_input_characters_utf8(self.pick(TEXTS))

    def wheel(self):
        self.screen.io.add_mouse_wheel_event(0, self.pick([-9, -3, 3, 9]))

    def load(self):
        open_path(self.screen.session.front, self.pick(self.files))

    def lesson(self):
        """Clicks alone would seldom get to a late step."""
        _, name, index = self.pick(sorted(place for place in PLACES if place[0] == "lesson"))
        open_shipped(self.screen.session.front, name, index)

    def preset(self):
        leave_lesson(self.screen.session)
        restart(self.screen.session, Config.preset(self.pick(list(PRESETS))))

    def note_place(self, front):
        self.reached |= {
            ("page", front.view.page),
            ("plots", front.lower_view),
            ("plant", front.simulation.plant),
        }
        if front.lesson:
            self.reached.add(("lesson", front.lesson.lesson.path.stem, front.lesson.index))

    def resize(self):
        self.screen.size, self.screen.scale = self.pick(SIZES), self.pick([1, 1, 2])

    def play(self, events):
        """Fails on any exception, and on any failure of a job that was not foreseen."""
        session, told = self.screen.session, self.told
        for count, kind in enumerate(
            self.rng.choice(list(WEIGHTS), events, p=np.array([*WEIGHTS.values()]) / 100)
        ):
            self.log.append(kind)
            getattr(self, kind)()
            self.screen.picture() if count % 40 == 0 else self.screen.frames()
            front = session.front
            self.note_place(front)
            if (picker := session.files.picker) and not picker.folder.resolve().is_relative_to(self.home):
                session.files.browse(self.home)  # it must save nothing outside its own folder
            errors = [*told, front.lab.error, front.slow_motion.error, *(run.error for run in front.runs.all)]
            assert not any("unexpected" in error for error in errors), (errors, self.log)
            told.clear()


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as home:
        os.environ |= {name: f"{home}/.{name}" for name in USERS_FOLDERS}
        os.chdir(home)
        window = Screen(pytest.MonkeyPatch(), Launch(Config.preset()))
        monkey = Monkey(window, int(sys.argv[2]) if sys.argv[2:] else 0)
        try:
            for thousand in range(int(sys.argv[1]) // 1000):
                monkey.play(1000)
                places = f"{len(PLACES & monkey.reached)} of {len(PLACES)} places"
                print(f"{thousand + 1},000 events, {len(window.session.runs.all)} runs, {places}", flush=True)
            print("Not reached:", PLACES - monkey.reached or "nothing")
        finally:
            print(*monkey.log)
            window.close()
