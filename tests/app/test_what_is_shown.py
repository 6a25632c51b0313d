"""The sidebar, the cart, the maps and the exports say what is true."""

import dataclasses
from pathlib import Path

import numpy as np
import pytest
from helpers import EXAMPLES, EXPERT, findings_of, make_simulation, play, train
from offscreen import finish, pause_training
from PIL import Image

from swingup.app import palette
from swingup.app.cart.simulation import Control, Start
from swingup.app.commands.files import open_path
from swingup.app.commands.training import edit_setting, restart
from swingup.app.commands.view import view_run
from swingup.app.film import clips
from swingup.app.plots.export import save_plot
from swingup.app.plots.plot import Axis, Plot, Series
from swingup.policy import Config, load_policy
from swingup.policy.evaluation.maps import maps_of
from swingup.policy.store.run_files import load_run
from swingup.sim import Plant, step


def test_the_sidebar_describes_what_is_on_the_cart(launch):
    first, second = Config.preset(iterations=3), Config.preset("ppo", iterations=2, pole_length=0.5)
    screen = launch(first)
    session, draft = screen.session, screen.session.draft
    finish(screen)
    restart(session, second)
    finish(screen)
    screen.enter("seed", "7")
    screen.click("Policies")
    screen.click("run 1")
    assert draft.config == first
    screen.click(f"example {EXPERT}")
    assert draft.config == load_policy(EXPERT).config
    screen.click("run 2")
    assert (draft.config, draft.awaits_restart("seed")) == (second, False)
    screen.click("Compare")
    screen.click("Fill in an example")
    assert (draft.config, len(session.comparing.plan(draft.config).runs)) == (second, 65)
    screen.click("Use the Train page's")
    assert session.comparing.form.example is None


def test_it_shows_the_value_that_made_the_policy_on_the_timeline(launch):
    screen = launch(Config.preset(iterations=10).changed_at(5, kl_radius=0.01))
    run, values = finish(screen), []
    for iteration in (5, 6, 10):
        view_run(screen.session, run, run.history.checkpoints[iteration])
        values.append(screen.session.draft.value("kl_radius"))
    assert values == [0.15, 0.01, 0.01]


@pytest.mark.parametrize("state", ["finished", "paused", "between two iterations"])
def test_an_edit_and_a_restart_leave_the_old_run_as_it_was(launch, state):
    config = Config.preset(iterations=3, pace=1)
    screen = launch(config)
    old = screen.session.runs.current
    screen.until(lambda: old.history.checkpoints)
    screen.click("Iterate")
    screen.until(lambda: old.history.iteration)
    if state != "paused":
        screen.click("Start")
    if state == "finished":
        finish(screen)
        screen.enter("iterations", "5")
    screen.enter("kl_radius", "0.01")
    screen.click("Restart")
    assert screen.session.runs.current.history.config.learner.kl_radius == 0.01
    screen.close()
    assert old.history.config == load_run(old.folder).config == config


def test_a_change_by_hand_is_shown_where_it_held_and_restart_and_branch_use_what_is_shown(launch):
    screen = launch(Config.preset(iterations=5))
    session, run = screen.session, finish(screen)
    screen.enter("kl_radius", "0.5")
    screen.click("Train more")
    screen.until(lambda: run.history.iteration == 10)
    assert (session.draft.config.learner.kl_radius, session.draft.config.changes) == (0.5, ())
    view_run(session, run, run.history.checkpoints[2])
    assert session.draft.value("kl_radius") == session.draft.config.learner.kl_radius == 0.15
    edit_setting(session, "kl_radius", 0.5)
    edit_setting(session, "seed", 3)
    screen.click("Branch from here")
    assert finish(screen).history.config.changes == ((2, "kl_radius", 0.5),)
    assert session.draft.awaits_restart("seed")
    assert session.draft.config == Config.preset(iterations=10, kl_radius=0.5, seed=3)


def test_an_edit_that_clashes_with_another_point_of_the_timeline_breaks_nothing(launch):
    screen = launch(Config.preset(iterations=3))
    session, run = screen.session, finish(screen)
    edit_setting(session, "min_sigma", 1.5)
    screen.click("Train more")
    screen.until(lambda: run.history.iteration == 6 and run.has_ended)
    view_run(session, run, run.history.checkpoints[1])
    edit_setting(session, "max_sigma", 1)
    view_run(session, run)
    screen.frames(2)
    assert session.draft.config.learner.max_sigma == 3  # it was refused, as the run could not take it up
    edit_setting(session, "min_sigma", 0.5)
    screen.click("Train more")
    screen.until(lambda: run.history.iteration == 12 and run.has_ended)  # or it would take the edit
    edit_setting(session, "max_sigma", 1)
    view_run(session, run, run.history.checkpoints[5])
    screen.frames(2)
    assert (session.draft.value("min_sigma"), session.draft.config.learner.min_sigma) == (1.5, 0.5)


def test_a_change_that_the_next_iteration_will_use_is_shown(launch):
    screen = launch(Config.preset(pace=1))
    session, run = screen.session, screen.session.runs.current
    screen.until(lambda: run.history.checkpoints)
    screen.enter("kl_radius", "0.5")
    open_path(session, EXPERT)
    screen.frames()
    view_run(session, run)
    assert session.draft.value("kl_radius") == 0.5


def test_an_edit_never_reaches_a_run_that_is_not_on_the_cart(launch):
    screen = launch(Config.preset(iterations=2))
    first = finish(screen)
    restart(screen.session, Config.preset(iterations=9_999_999))
    other = screen.session.runs.current
    view_run(screen.session, first)
    screen.frames(2)
    screen.enter("kl_radius", "0.01")
    done = other.history.iteration
    screen.until(lambda: other.history.iteration > done + 3)
    assert other.history.config.changes == ()
    screen.click("meanwhile")
    assert screen.session.selection.run is other


def test_pausing_training_does_not_change_how_the_cart_acts(launch):
    screen = launch()
    screen.until(lambda: screen.simulation.policy)
    assert (screen.simulation.is_replaying, screen.simulation.is_sampled) == (True, True)
    pause_training(screen)
    assert (screen.simulation.is_replaying, screen.simulation.is_sampled) == (True, True)


@pytest.fixture(scope="module")
def runaway():
    """It pushes whichever way the cart is going."""
    policy = train(Config.preset(depth=0), 0).policy
    return dataclasses.replace(policy, parameters=50 * np.eye(len(policy.parameters), dtype=np.float32)[1])


def test_a_cart_that_runs_off_comes_back_by_itself(runaway):
    simulation, log = make_simulation(Control.POLICY)
    simulation.show(runaway, runaway.config)
    simulation.reset(Start.RANDOM)
    play(simulation, 30)
    assert 10 < max(abs(entry.state[0]) for entry in log) < 50


def test_the_next_policy_does_not_start_from_where_the_last_ran_to(runaway, trained):
    simulation, _ = make_simulation(Control.POLICY)
    for state in ([30, 20, 0, 0], [0, 0, 0, 50]):
        simulation.show(runaway, runaway.config)
        simulation.states[0] = state
        simulation.show(trained, trained.config)
        assert simulation.states[0].tolist() == [0, 0, -np.pi, 0]


def test_a_good_policy_is_left_to_recover_from_a_long_shove(trained):
    simulation, log = make_simulation(Control.POLICY)
    simulation.show(trained, trained.config)
    simulation.reset(Start.UPRIGHT)
    simulation.press(1)
    simulation.states[0, :2] = 15, 3
    play(simulation, 0.2)
    simulation.press(0)
    play(simulation, 30)
    assert np.abs(np.diff([entry.state[0] for entry in log])).max() < 1
    assert abs(simulation.states[0, 0]) < 1


def test_a_saved_policys_map_is_its_measured_return():
    policy = load_policy(EXPERT)
    maps = maps_of(policy, None)
    cells = len(maps.value)
    assert maps.value.max() <= 0
    assert np.abs(np.array(np.unravel_index(maps.value.argmax(), maps.value.shape)) - cells / 2).max() <= 2
    row, column, total = 30, 10, 0
    states = np.array(
        [
            [
                0,
                0,
                maps.angle_limit * ((2 * column + 1) / cells - 1),
                maps.spin_limit * ((2 * row + 1) / cells - 1),
            ]
        ]
    )
    for _ in range(500):
        states = step(Plant(), states, policy.act(states))
        total -= states[0, 2] ** 2 + 0.001 * states[0, 0] ** 2
    assert maps.value[row, column] == pytest.approx(total, rel=0.01)


def test_a_critics_map_shows_only_where_carts_go():
    trainer = train(Config.preset(seed=1), 60)
    maps = maps_of(trainer.policy, trainer.value_function)
    assert np.isnan(maps.value[maps.visits == 0]).all()
    assert maps.visits[np.isfinite(maps.value)].sum() > 0.9
    assert np.nanmax(maps.value) <= 0


def test_a_constant_baseline_helps_under_the_discounts_weights():
    policy = load_policy(EXAMPLES / "early.safetensors")
    rows = findings_of(40, policy, ["baseline-constant", "rewards-to-go"]).rows
    assert rows["baseline-constant"].errors.variance < 0.25 * rows["rewards-to-go"].errors.variance


@pytest.mark.parametrize(("scale", "ys"), [("log", [1, 1e6]), ("log", [2, 7]), ("symlog", [-1e3, 1e6])])
def test_an_exported_log_axis_has_plain_numbers(scale, ys):
    series = Series("", np.arange(2.0), np.array(ys, float), palette.TEXT)
    save_plot(Plot("", Axis("x"), Axis("y", scale=scale), [series]), Path("a.svg"), overwrite=False)
    text = Path("a.svg").read_text("utf-8")
    assert "mathdefault" not in text
    assert (">1,000,000<" if ys[1] > 7 else ">6<") in text


@pytest.mark.parametrize("fps", [7, 25, 30, 40, 50])
def test_a_gif_lasts_as_long_as_was_asked(fps):
    noise = np.random.default_rng(0).integers(0, 255, (2 * fps, 8, 8, 3), np.uint8)
    path = Path("a.gif")
    clips.save(
        clips.writer_for(path, (8, 8), 2 * fps), map(Image.fromarray, noise), fps, path, overwrite=False
    )
    with Image.open(path) as gif:
        durations = [(gif.seek(index), gif.info["duration"])[1] for index in range(gif.n_frames)]
    assert (sum(durations), min(durations) >= 20) == (2000, True)
