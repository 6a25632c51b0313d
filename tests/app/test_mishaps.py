"""When things go wrong: nothing saved is lost, nothing hangs, and the user is told."""

import json
import os
import shutil
import subprocess
from pathlib import Path

import numpy as np
import pytest
from helpers import EXPERT, STORED, USERS_FOLDERS, trained_run
from monkey import Monkey
from offscreen import finish
from processes import SWINGUP, files_of_at_most, posix_only, swingup

from swingup.app.commands.lifetime import close_session
from swingup.app.commands.view import turn_to
from swingup.app.disk.kept import kept_runs_folder
from swingup.app.disk.preferences import Preferences, _path
from swingup.app.jobs import training
from swingup.app.names import PLOTS
from swingup.app.window.pages import PAGES
from swingup.policy import Config, Trainer, load_policy
from swingup.policy.store.run_files import load_run
from swingup.policy.store.run_writer import save_run


def full(*_):
    raise OSError(28, "No space left on device")


@posix_only
def test_train_on_a_full_disk_says_so_and_spares_the_run_that_was_there():
    save_run(trained_run(Config.preset(iterations=2)), Path("a"))
    done = swingup("train", "--resume", "a", "--iterations", 5, preexec_fn=files_of_at_most(4096))
    assert (done.returncode, "cannot write a/run.safetensors" in done.stderr) == (1, True)
    assert "Traceback" not in done.stderr
    assert load_run(Path("a")).iteration == load_policy("a").iteration == 2


def test_the_window_trains_on_with_a_full_disk_and_saves_once_there_is_room(launch, monkeypatch):
    monkeypatch.setattr(training, "_RETRY_SECONDS", 0.1)
    with monkeypatch.context() as disk:
        disk.setattr(os, "fsync", full)
        screen = launch(Config.preset(iterations=5))
        run = finish(screen)
        screen.until(lambda: screen.session.notices.shown)
        assert "No space left" in screen.session.notices.shown.text
    screen.until(lambda: run.folder)
    assert (load_run(run.folder).iteration, list(kept_runs_folder().iterdir())) == (5, [run.folder])


def test_the_window_works_with_a_home_that_cannot_be_written(launch, monkeypatch):
    Path("file").touch()  # under which no folder can be made, even by root
    for name in USERS_FOLDERS:
        monkeypatch.setenv(name, str(Path("file/home").absolute()))
    screen = launch(Config.preset(iterations=3))
    run = finish(screen)
    screen.until(lambda: screen.session.notices.shown)
    assert "cannot create a folder" in screen.session.notices.shown.text
    screen.session.files.save_run(run)
    screen.session.files.picker.set_name("elsewhere")
    screen.session.files.confirm()
    assert load_run(Path("elsewhere")).iteration == 3
    assert any("preferences.json" in line for line in close_session(screen.session))


def test_two_trainings_into_one_folder_do_not_mix():
    commands = ([SWINGUP, "train", "--seed", seed, "--iterations", "3", "--out", "a"] for seed in "12")
    processes = [
        subprocess.Popen(each, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True)
        for each in commands
    ]
    errors = [process.communicate(timeout=90)[1] for process in processes]
    loser = [process.returncode for process in processes].index(1)
    assert "being written" in errors[loser] or "already exists" in errors[loser]
    assert load_run(Path("a")).config.run.seed == load_policy("a").config.run.seed == 2 - loser


@pytest.mark.parametrize(
    ("content", "width"),
    [
        ("", 350),
        ('{"sidebar_width": 4', 350),
        ("[1]", 350),
        ("\x00" * 99, 350),
        ('{"sidebar_width": 400, "plots_share": NaN}', 400),
    ],
)
def test_damaged_preferences_are_set_aside_and_what_is_sound_is_kept(launch, content, width):
    _path().parent.mkdir(parents=True)
    _path().write_text(content)
    session = launch(file=EXPERT).session
    assert (session.preferences.sidebar_width, "damaged" in session.notices.shown.text) == (width, True)
    assert _path().with_suffix(".damaged").read_text("utf-8") == content


def test_the_preferences_of_0_2_0_open_whole():
    stored = STORED / "preferences-0.2.0.json"
    _path().parent.mkdir(parents=True)
    shutil.copy(stored, _path())
    was, now = json.loads(stored.read_text("utf-8")), Preferences.load().model_dump(mode="json")
    assert (was.pop("shows_maps"), now["lower_view"]) == (True, "Inside the policy")
    tab = was.pop("plot_tab")  # which the maps hid. The two are now one choice.
    assert list(map(Path, was.pop("recent"))) == list(map(Path, now["recent"]))
    assert was == {key: now[key] for key in was}
    assert Preferences.model_validate({"lower_view": "Progress", "plot_tab": tab}).lower_view == "Updates"


def test_an_exception_in_training_is_shown_and_the_run_is_kept(launch, monkeypatch):
    step = Trainer.step
    monkeypatch.setattr(Trainer, "step", lambda self: step(self) if self.stats.iteration < 3 else 1 / 0)
    screen = launch()
    screen.click("Full speed")
    screen.until(lambda: screen.session.runs.current.folder and screen.session.notices.shown)
    assert "ZeroDivisionError" in screen.session.notices.shown.text
    screen.close()
    assert load_run(screen.session.runs.current.folder).iteration == 3


def tour(screen):
    for page in PAGES:
        turn_to(screen.session, page)
        plots = PLOTS if screen.session.view.shows_scene else PLOTS[:1]
        for screen.session.preferences.lower_view in plots:
            screen.frames(2)
            screen.picture()
    screen.session.preferences.lower_view = PLOTS[0]


@pytest.mark.parametrize("size", [(1, 1), (50, 600), (320, 60)])
def test_a_tiny_window_shows_every_page_and_comes_back(launch, size):
    screen = launch(Config.preset(iterations=3))
    finish(screen)
    box, screen.size = screen.interface.camera.box, size
    tour(screen)
    screen.session.view.toggle_presenting()
    tour(screen)
    screen.session.view.toggle_presenting()
    screen.size = 1280, 720
    screen.frames(2)
    assert screen.interface.camera.box == box


@pytest.mark.parametrize(
    "plant",
    [
        {"cart_mass": 1e-3, "pole_mass": 1e4, "max_force": 1e6},
        {"pole_length": 0.01, "gravity": 1e3, "dt": 0.2, "integrator": "euler"},
        {"pole_length": 100, "gravity": 0.01, "max_force": 1e-3, "rail_limit": 1e-6},
        {"cart_friction": 100, "hinge_friction": 4, "delay": 1, "hold_steps": 100, "spin_noise": 30},
    ],
)
def test_an_extreme_plant_trains_or_says_why_not(launch, plant):
    screen = launch(Config.preset(iterations=3, **plant))
    session, run = screen.session, screen.session.runs.current
    screen.click("Full speed")
    screen.until(lambda: run.has_ended)
    assert run.history.iteration == 3 or "overflowed" in session.notices.shown.text
    turn_to(session, "Evaluate")
    screen.until(lambda: session.evaluating.is_current)
    tour(screen)
    assert np.isfinite(screen.simulation.states).all()
    assert "unexpected" not in (session.notices.shown or [""])[0]


@pytest.mark.parametrize("control", ["policy", "lqr"])
def test_a_cart_100_km_out_is_drawn_and_driven(launch, control):
    screen = launch(file=EXPERT, control=control)
    screen.until(lambda: screen.simulation.controller)
    screen.simulation.states[0] = 1e5, 0, 3, 0
    screen.frames(100, seconds=0.2)
    x, _, theta, _ = screen.simulation.states[0]
    assert (abs(theta) < 0.2, x < 1e5 - 5, abs(screen.interface.camera.x - x) < 5) == (True, True, True)
    tour(screen)


def test_a_monkey(launch):
    monkey = Monkey(launch(), seed=1)
    monkey.play(800)
    assert sum(kind == "page" for kind, *_ in monkey.reached) > 3
