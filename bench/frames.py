"""Start-up, frames, memory and exit of the real window. Needs a display: xvfb-run -s '-screen 0 1280x720x24'.

Usage: python bench/frames.py [SECONDS [SCENE [swingup's own arguments]]]
SCENE is one of: watch, full-speed, maps, lab, paused, dragging, reward, evaluating, compare-10, compare-200,
update, landscape, network, play, lessons.
Processor time and memory are Linux's.
"""

import os
import signal
import subprocess
import sys
import tempfile
import threading
import time
from array import array
from collections import defaultdict
from pathlib import Path

import numpy as np

from swingup.app.commands.cart import alter_plant
from swingup.app.commands.lessons import open_shipped, turn_page
from swingup.app.commands.pages import apply_updates, start_comparison
from swingup.app.commands.training import edit_setting, retrain_on_reward
from swingup.app.commands.view import turn_to, view_run
from swingup.app.names import STAGES

_SETTLED = 8  # seconds from launch


def megabytes() -> float:
    return int(Path("/proc/self/statm").read_text().split()[1]) * os.sysconf("SC_PAGE_SIZE") / 2**20


class Director:
    """Plays the user's part in a scene, a frame at a time."""

    def __init__(self, scene: str) -> None:
        self.scene, self.waits, self._since, self._next = scene, [], 0.0, 0.0
        self._asked = 0

    def act(self, session, age: float) -> None:
        if self.scene != "watch":
            session.runs.set_paced(self.scene in ("maps", "lab", "update", "network"))
        session.preferences.lower_view = "Inside the policy" if self.scene == "maps" else "Return"
        if age < _SETTLED or not session.simulation.policy:
            return
        if self.scene == "paused":
            session.simulation.paused = True
        elif self.scene == "lab":
            turn_to(session, "Gradient lab")
            self._repeat(
                age,
                session.lab.is_current,
                lambda: view_run(
                    session,
                    session.selection.viewed,
                    session.selection.viewed.history.checkpoints[len(self.waits) % 2],
                ),
            )
        elif self.scene == "dragging":
            session.retraining.is_on = True
            is_new = session.simulation.policy.config.plant == session.draft.config.plant
            self._repeat(
                age,
                is_new,
                lambda: edit_setting(session, "pole_length", np.random.default_rng().uniform(0.5, 1.5)),
            )

        elif self.scene == "reward":
            formula = f"cos(theta) - 0.1*(x - {age:.3f})**2"
            self._repeat(
                age, session.runs.current.history.iteration, lambda: retrain_on_reward(session, formula)
            )
        elif self.scene == "evaluating":
            turn_to(session, "Evaluate")
            evaluating, plant = session.evaluating, session.simulation.plant
            evaluating.starts = 10_000
            self._repeat(
                age,
                evaluating.is_current and evaluating.findings.question.plant == plant,
                lambda: alter_plant(session, "cart_friction", plant.cart_friction + 0.01),
            )
        elif self.scene == "update":
            turn_to(session, "One update")
            slow_motion, done = session.slow_motion, session.runs.current.history.iteration
            if slow_motion.stage != (stage := STAGES[int(age) % len(STAGES)]):
                slow_motion.show(stage)
            is_new = slow_motion.record and slow_motion.record.before.iteration == done > self._asked
            self._repeat(age, is_new, lambda: (setattr(self, "_asked", done), apply_updates(session, 1)))
        elif self.scene == "landscape":
            self._landscape(session, age)
        elif self.scene == "network":
            turn_to(session, "Network")
        elif self.scene == "play":
            turn_to(session, "Play")
            if played := session.play.round:
                played.press(1 if age % 1.6 < 0.8 else -1)
                if played.is_over:
                    session.play.close()
        elif self.scene == "lessons" and age > self._next:
            self._next = age + 2
            turn_page(session.front, 1) if session.front.lesson else open_shipped(session, "goal")
        elif self.scene.startswith("compare"):
            self._compare(session, age, int(self.scene.removeprefix("compare-")))

    def _landscape(self, session, age: float) -> None:
        landscape = session.landscape
        if session.view.page != "Landscape":
            turn_to(session, "Landscape")
            self._asked, self._next = age, age + 4
        elif self._asked and landscape.map.terrain and landscape.survey:
            print(f"{age - self._asked:6.2f} s  from opening the landscape to its first picture")
            self._asked = 0
        point = tuple(np.random.default_rng().uniform((5, 3), (50, 20)))
        is_new = landscape.survey and landscape.survey[:2] == landscape.question
        self._repeat(age, is_new, lambda: landscape.move_to(point))

    def _compare(self, session, age: float, runs: int) -> None:
        comparing = session.comparing
        if not comparing.comparison:
            turn_to(session, "Compare")
            widths = "12, 16" if runs == 10 else "8, 10, 12, 14, 16, 18, 20, 22, 24, 26"
            comparing.form.sweeps, comparing.shows_seeds = [[("width", widths)]], True
            comparing.form.seeds = runs // len(widths.split())
            start_comparison(session, comparing.plan(session.draft.config))
            self._since = age
        elif not comparing.is_training and not self.waits:
            self.waits.append(age - self._since)

    def _repeat(self, age: float, is_answered: bool, ask) -> None:
        if self._since and is_answered:
            self.waits.append(age - self._since)
            self._since, self._next = 0, age + 1.5
        elif not self._since and age > self._next:
            ask()
            self._since = age


def watch(launched: float, seconds: float, scene: str, arguments: list[str]) -> None:
    """Run the window in this process, with a clock on each frame."""
    from swingup.app import cli
    from swingup.app.widgets import canvas
    from swingup.app.window import idling, interface

    frames, director = defaultdict(lambda: array("f")), Director(scene)
    build, show, last = interface.Interface.build, canvas.Canvas.show, {"began": 0.0, "own": 0.0}

    nap = idling.Idling.nap

    def timed_show(self, camera, compose) -> None:
        def timed_compose(*parts):
            start, shapes = time.time(), compose(*parts)
            last["own"] += time.time() - start
            return shapes

        show(self, camera, timed_compose)

    def timed_build(self, display_scale: float) -> None:
        start, run = time.time(), self.session.runs.current
        phase = run.phase.value if run else "No training"
        front = self.session.front
        if front.view.page != "Train" or front.lesson:
            phase = front.view.page + (", training" if front.comparing.is_training else "")
            phase += ", in a lesson" if front.lesson else ""
        if last["began"]:
            if phase not in frames:
                print(f"{start - launched:6.2f} s  {phase}{'' if frames else ': the first frame is up'}")
            frames[phase].extend((start - last["began"], last["own"]))
            frames[f"minute {int(start - launched) // 60 + 1}"].extend((start - last["began"], last["own"]))
        director.act(self.session, start - launched)
        build(self, display_scale)
        last.update(began=start, own=time.time() - start)

    def timed_nap(self) -> bool:
        if scene in ("evaluating", "lessons", "update") or (scene.startswith("compare") and director.waits):
            self.stir()  # as a moving mouse would
        if has_napped := nap(self):
            last["began"] = 0.0  # a wait with nothing to draw is no slow frame
        return has_napped

    def keep_time() -> None:
        time.sleep(min(seconds, _SETTLED + 2))
        while (left := launched + seconds - time.time()) > 0:
            used, seconds_left, sizes = time.process_time(), max(1, min(round(left), 60)), []
            for _ in range(seconds_left):
                time.sleep(1)
                sizes.append(megabytes())
            share = (time.process_time() - used) / seconds_left
            memory = f"{np.median(sizes):.0f} MB, at most {max(sizes):.0f}"
            print(f"{time.time() - launched:6.0f} s  {memory}; {share:.1%} of a core", flush=True)
        last["stopped"] = time.time()
        os.kill(os.getpid(), signal.SIGINT)

    interface.Interface.build, canvas.Canvas.show = timed_build, timed_show
    idling.Idling.nap = timed_nap
    threading.Thread(target=keep_time, daemon=True).start()
    cli.run(arguments)
    print(f"{time.time() - last['stopped']:6.2f} s  from Ctrl-C until stopped and saved")
    for phase, times in sorted(frames.items(), key=lambda item: item[0].startswith("minute")):
        whole, own = 1000 * np.reshape(times, (-1, 2)).T
        print(
            f"{phase:28} whole frame: median {np.median(whole):5.1f} ms, worst {whole.max():4.0f}; "
            f"the thread's own work: median {np.median(own):4.1f} ms, 99% {np.percentile(own, 99):4.1f}"
        )
    if waits := director.waits:
        print(f"from asking to the answer: median {np.median(waits):.2f} s, worst {max(waits):.2f} s")


if __name__ == "__main__":
    if "LAUNCHED" in os.environ:
        watch(float(os.environ["LAUNCHED"]), float(sys.argv[1]), sys.argv[2], sys.argv[3:])
    else:
        with tempfile.TemporaryDirectory() as home:
            folders = {"XDG_CONFIG_HOME": home, "XDG_DATA_HOME": home, "LAUNCHED": str(time.time())}
            usual = ["40", "watch"][len(sys.argv) - 1 :]
            subprocess.run(
                [sys.executable, __file__, *sys.argv[1:], *usual], env=os.environ | folders, check=True
            )
