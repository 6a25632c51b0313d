"""Two and three rods in the window."""

from pathlib import Path

import numpy as np
import pytest
from helpers import EXAMPLES, EXPERT, make_simulation, play, rows
from imgui_bundle import imgui
from offscreen import finish
from PIL import Image

from swingup.app import names, palette
from swingup.app.cart.pose import Pose
from swingup.app.cart.simulation import Control, Start
from swingup.app.cart.spring import Spring
from swingup.app.cli import run
from swingup.app.commands.cart import race_file
from swingup.app.commands.files import open_path
from swingup.app.commands.view import turn_to
from swingup.app.jobs.loading import Stepper
from swingup.app.scene.figure import part_at
from swingup.policy import Config
from swingup.sim import stepper
from swingup.sim.task import is_upright

DOUBLE, TRIPLE = (EXAMPLES / f"{name}.safetensors" for name in ("double", "triple"))


def pixels_of(colour, picture):
    return int((np.abs(picture - 255 * np.array(colour.now[:3])).max(-1) < 14).sum())


def test_the_first_screen_chooses_the_rods_and_every_run_and_recording_is_kept(launch):
    Path("log-three-rods.csv").write_text("mine")
    screen = launch(record=Path("log.csv"))
    for poles, preset in ((3, "triple"), (2, "double"), (1, "fast")):
        screen.click(f"{poles}##rods")
        screen.until(lambda: screen.simulation.policy and screen.session.runs.current.history.iteration)
        assert screen.simulation.policy.config == Config.preset(preset)
        assert screen.simulation.states.shape[1] == 2 + 2 * poles
    assert [each.history.config.plant.poles for each in screen.session.runs.all][-3:] == [3, 2, 1]
    assert Path("log-three-rods.csv").read_text("utf-8") == "mine"
    for name, last in (("log", "theta"), ("log-two-rods", "theta2"), ("log-three-rods-2", "theta3")):
        assert all(
            list(row)[-4] == f"{last}_dot" and row["controller"] == "policy" for row in rows(f"{name}.csv")
        )
        assert rows(f"{name}.csv")


def test_a_triple_swings_up_on_screen_with_a_trail_and_survives_a_shove(launch):
    screen = launch(file=TRIPLE)
    screen.until(lambda: screen.simulation.has_swarm)
    screen.simulation.reset()
    screen.frames(40)
    with_trail = screen.picture().astype(int)
    assert all(pixels_of(colour, with_trail) > 40 for colour in palette.RODS)
    screen.simulation.toggle_pause()
    with_trail = screen.picture().astype(int)
    screen.session.preferences.set(show_trail=False)
    assert (np.abs(screen.picture() - with_trail).max(-1) > 20).sum() > 200
    screen.simulation.toggle_pause()
    play(screen.simulation, 12)
    assert is_upright(screen.simulation.states[0])
    screen.press(imgui.Key.right_arrow)
    assert np.abs(screen.simulation.states[0]).max() > 0.5
    play(screen.simulation, 20)
    assert is_upright(screen.simulation.states[0])


@pytest.mark.parametrize("rod", [0, 1, 2])
@pytest.mark.parametrize("compiled", [None, stepper.move])
def test_any_rod_is_found_under_the_mouse_and_follows_it(rod, compiled, monkeypatch):
    monkeypatch.setattr(Stepper, "move", compiled)
    plant, along = Config.preset("triple", hinge_friction=0.01, cart_friction=1).plant, (rod + 0.8) / 3
    bent = Pose(0.4, np.array([0.5, 1.5, 2.5]), 1 / 3)
    assert part_at(bent, bent.point(along), 0.03) == pytest.approx(along)
    simulation, _ = make_simulation(Control.NONE, plant)
    simulation.grab(Spring(along, target := (0.7, 0.25)))
    play(simulation, 10)
    x, y = simulation.pose().point(along)
    assert x == pytest.approx(target[0], abs=0.03)
    assert y > 0  # it is lifted over the track, though a spring sags
    assert np.abs(simulation.states[0, 4 + 2 * rod :: 2]) == pytest.approx(np.pi, abs=0.05)  # the rest hang


def test_lqr_stands_a_chain_up_and_holds_it_even_as_the_rods_change(launch):
    screen = launch(file=DOUBLE)
    screen.simulation.reset(Start.HANGING)
    screen.click("LQR")
    for path in (DOUBLE, TRIPLE):
        open_path(screen.session, path)
        screen.frames()
        screen.until(lambda: screen.simulation.controller)
        screen.simulation.reset()
        play(screen.simulation, 5)
        assert np.abs(screen.simulation.states[0]).max() < 0.01


def test_a_race_needs_the_same_rods(launch):
    screen = launch(file=DOUBLE)
    race_file(screen.session, EXPERT)
    assert not screen.session.race
    assert "expert was made for one rod" in screen.session.notices.shown.text
    race_file(screen.session, DOUBLE)
    screen.frames(5)
    assert screen.session.race
    open_path(screen.session, TRIPLE)
    screen.frames(5)
    assert not screen.session.race


def test_every_page_and_plot_shows_a_chain(launch):
    screen = launch(Config.preset("triple", iterations=3, worlds=32))
    session = screen.session
    finish(screen)
    for name in names.PLOTS:
        session.preferences.set(lower_view=name)
        screen.frames(3)
        if name in (names.MAPS, names.TRAJECTORIES):
            screen.until(lambda: session.maps.pictures if name == names.MAPS else session.preview.plots)  # noqa: B023
    assert [series.name for series in session.preview.plots[0].series] == ["rod 1", "rod 2", "rod 3"]
    turn_to(session, names.UPDATE)
    screen.until(lambda: session.slow_motion.record)
    for stage in names.STAGES:
        session.slow_motion.show(stage)
        screen.frames(3)
    session.evaluating.set_starts(256)
    session.evaluating.vary("delay", "0")
    for page, is_ready in (
        (names.NETWORK, lambda: True),
        (names.CONTROL, lambda: session.lqr.classical),
        (names.EVALUATE, lambda: session.evaluating.is_current),
        (names.LAB, lambda: session.lab.findings),
        (names.PLAY, lambda: session.play.round),
    ):
        turn_to(session, page)
        screen.until(is_ready)
    assert not session.notices.shown


def test_a_clip_shows_every_rod():
    assert run(["render", str(TRIPLE), "--out", "a.png", "--seconds", "0.3"]) == 0
    picture = np.asarray(Image.open("a.png").convert("RGB")).astype(int)
    assert all(pixels_of(colour, picture) > 40 for colour in palette.RODS)
