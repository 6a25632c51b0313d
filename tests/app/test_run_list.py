"""The window's list of runs, and all that can be taken away from the window."""

from pathlib import Path

import numpy as np
import pytest
from helpers import rows
from imgui_bundle import imgui
from imgui_bundle.imgui import Key
from offscreen import finish
from PIL import Image
from processes import words_of

from swingup.app.cli.options import read_request
from swingup.app.cli.train import train as train_command
from swingup.app.commands.training import edit_setting
from swingup.app.disk.kept import kept_runs_folder
from swingup.app.pages.policies.run_list import _differences
from swingup.policy import Config
from swingup.policy.store.run_files import load_name, load_run

NAME = "=1+1 ##a %s $x^$ '\"; ../é"


@pytest.fixture
def two_runs(launch):
    screen = launch(Config.preset(iterations=12))
    finish(screen)
    edit_setting(screen.session, "width", 5)
    screen.click("Restart")
    finish(screen)
    screen.click("Policies")
    return screen


def rename(screen, number, name):
    screen.click(f"##menu {number}")
    screen.type(name)


def export_reward(screen, kind, name):
    left, top = screen.point("##timeline", 0.2)
    screen.right_click((left, top + 100))
    screen.click(f"Save as {kind}")
    screen.type(name)
    screen.until(Path(f"{name}.{kind.lower()}").exists)


def test_a_name_stays_text_wherever_it_goes(two_runs, launch):
    screen = two_runs
    rename(screen, 1, NAME)
    export_reward(screen, "CSV", "curves")
    assert rows("curves.csv")[0]["series"] == "'" + NAME
    export_reward(screen, "SVG", "curves")
    assert all(
        f">{text}<" in Path("curves.svg").read_text("utf-8") for text in (NAME, "iteration", "return of 10 s")
    )

    screen.click("##menu 1")
    screen.click("Copy as command")
    words = words_of(imgui.get_clipboard_text())
    assert words == ["swingup", "train", "--preset", "fast", "--iterations", "12", f"--name={NAME}"]

    screen.click("##menu 1")
    screen.click("Save the run")
    screen.frames(2)
    screen.press(Key.enter)
    (saved,) = (path for path in Path().iterdir() if path.is_dir() and path.name[0] != ".")
    assert (load_name(saved), load_run(saved).iteration) == (NAME, 12)
    screen.close()

    screen = launch(file=saved)
    screen.click("Policies")
    screen.until(lambda: screen.session.kept.all)
    assert screen.session.selection.viewed.title == screen.session.kept.all[0].name == NAME


def test_hiding_differences_and_deleting(two_runs, trash):
    screen, (first, second) = two_runs, two_runs.session.runs.all
    assert _differences(first.history.config, second.history.config) == ["width 14"]
    screen.click("##hide 1")
    export_reward(screen, "CSV", "curves")
    table = [row for row in rows("curves.csv") if row["series"] != "on the cart"]
    assert [float(row["return of 10 s"]) for row in table] == second.history.columns["reward"].tolist()
    screen.click("##menu 2")
    screen.click("Delete")
    screen.click("Yes")
    screen.until(lambda: list(kept_runs_folder().iterdir()) == [first.folder])
    assert (screen.session.runs.all, screen.session.selection.viewed) == ([first], first)
    assert load_run(trash / second.folder.name).config == second.history.config


def test_a_race_starts_both_alike_and_shoves_both(two_runs):
    screen = two_runs
    screen.click("##menu 2")
    screen.click("Race it")
    screen.from_toolbar("Random")
    screen.press(Key.left_arrow)
    screen.frames(30)
    ours, theirs = screen.session.simulations
    assert np.array_equal(ours.states[0], theirs.states[0])  # the same policy, so the same path
    assert ours.trace.reward == theirs.trace.reward < 0
    screen.click("##race early")
    screen.frames(30)
    assert not np.allclose(ours.states[0], screen.session.race.simulation.states[0])
    screen.click("End the race")
    assert screen.session.simulations == [ours]


def test_the_copied_command_gives_the_same_settings(launch):
    config = Config.preset("ppo", mirror=False, learning_rate=1.2345678e-5, width=100).changed_at(4, epochs=2)
    launch(config).click("##copy")
    with train_command.make_context("train", words_of(imgui.get_clipboard_text())[2:]) as context:
        assert read_request(context.params).config == config


def test_a_map_exports_its_values(watching):
    watching.choose("##plots", "Inside the policy")
    watching.until(lambda: watching.session.maps.pictures)
    for kind in ("CSV", "PNG"):
        watching.right_click((480, 580))
        watching.click(f"Save as {kind}")
        watching.frames(2)
        watching.press(Key.enter)
        watching.until(Path(f"Force.{kind.lower()}").exists)
    table = np.array([list(map(float, row.values())) for row in rows("Force.csv")])
    states = np.stack([0 * table[:, 0], 0 * table[:, 0], np.radians(table[:, 0]), table[:, 1]], 1)
    assert table[:, 2] == pytest.approx(watching.simulation.policy.act(states), abs=0.01)


def test_presenting_is_large_and_light_and_the_screenshot_key_saves_it(watching):
    height, dark = np.diff(watching.rects["Manual"][1::2]), watching.picture()
    watching.press(Key.f5)
    assert np.diff(watching.rects["Manual"][1::2]) > 1.3 * height
    assert "Compare" not in watching.rects
    watching.press(Key.s)
    watching.click("Compare")
    watching.press(Key.f12)
    light = watching.picture()
    assert dark.mean() < 80 < 200 < light.mean()
    watching.until(lambda: list(Path().rglob("swingup_*.png")))
    assert np.array_equal(Image.open(next(Path().rglob("swingup_*.png"))), light)
