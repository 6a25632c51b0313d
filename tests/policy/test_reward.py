"""Learning follows the user's reward."""

import json
from pathlib import Path

import numpy as np
import pytest
from helpers import EXAMPLE_CODE, load_config, play, rows, train
from imgui_bundle.imgui import Key
from offscreen import finish

from swingup.app.cart.simulation import Control, LiveSimulation
from swingup.app.cli import run
from swingup.policy import Config, Trainer, evaluate, load_policy
from swingup.policy.config.effects import objection
from swingup.policy.evaluation.evaluator import own_standard
from swingup.policy.rollout.trajectories import roll_out
from swingup.policy.rollout.worlds import Worlds

AT_ONE_METRE = load_config(EXAMPLE_CODE / "rest_at_one_metre.toml")


def last_states(config):
    policy = train(config, config.run.iterations).policy
    return roll_out(config.plant, policy, own_standard(policy).starts(64), 1000).states[:, -100:]


def test_a_cart_told_to_rest_at_one_metre_rests_there():
    x, _, theta, _ = last_states(AT_ONE_METRE.replace(seed=1))
    assert np.abs(x - 1).max() < 0.05
    assert np.abs(theta).max() < 0.05


@pytest.mark.parametrize("sign", [1, -1])
def test_one_paid_to_whirl_whirls_that_way(sign):
    x, *_, theta_dot = last_states(Config.preset(seed=1, reward=f"-(theta_dot - {8 * sign})**2 - 0.05*x**2"))
    assert np.median(theta_dot.mean(0)) == pytest.approx(8 * sign, abs=1)
    assert np.median(np.abs(x)) < 5


def test_training_earns_the_formula_on_the_motors_force_with_nothing_added():
    config = Config.preset(reward="x + theta*force", delay=0.06, rail_limit=3)
    batch = Worlds(np.random.default_rng(0)).collect(config, Trainer(config).policy)
    forces = 10 * np.vstack([0 * batch.actions[:1], batch.actions[:-1]]).clip(-1, 1)
    x, _, theta, _ = batch.states[:, 1:].numpy()
    assert batch.rewards.numpy() == pytest.approx(x + theta * forces, abs=1e-4)


def test_in_balancing_it_is_earned_until_the_failure():
    config = Config.preset("cartpole-v1", reward="log(0.3 - abs(theta))")
    policy = Trainer(config).policy
    batch = Worlds(np.random.default_rng(0)).collect(config, policy)
    assert ((batch.rewards < 0) == batch.alive[:-1]).all()
    metrics = evaluate(policy, 64)
    assert metrics.reward < -metrics.steps < -5


@pytest.mark.parametrize(
    ("settings", "centre"),
    [
        ({"reward": "cos(theta) - x**2 + x*force"}, 0),
        ({"reward": "cos(theta) - abs(2*x + 3)"}, -1.5),
        ({"reward": "cos(theta) - abs(2*x + 3)", "rail_limit": 1}, None),
        ({"reward": "cos(theta) + x_dot"}, None),
        ({"reward": "-(x - 1)**2 - x**4"}, None),
    ],
)
def test_aids_stand_down_where_they_do_not_fit_and_say_so(settings, centre):
    config, home, offset = (
        Config.preset(**settings),
        np.array([centre or 0, 0, 0, 0]),
        np.array([1, 0, 0.3, 0]),
    )
    policy, is_mirrored = train(config, 2).policy, centre is not None
    forces = policy.act([home + offset, home - offset])
    assert np.isclose(forces[0], -forces[1]) == is_mirrored
    assert roll_out(config.plant, policy, np.array([home + offset]), 1).forces[0, 0] == pytest.approx(
        forces[0], abs=1e-4
    )
    assert ("the same in a mirror" in objection(config, "mirror")) != is_mirrored
    for name in ("position_boost", "effort_weight", "stop_penalty", "angle_weight"):
        assert "the reward is the built-in one" in objection(config, name)


def test_the_commands_report_that_reward_and_its_files_repeat_it(capsys):
    assert run(["train", "--reward", "-theta**2 + 7", "--iterations", "4", "--out", "a"]) == 0
    assert "success" not in capsys.readouterr().out
    assert run(["eval", "a", "--json", "--starts", "128"]) == 0
    figures = json.loads(capsys.readouterr().out)
    plain = evaluate(load_policy("a"), 128, reward="", position_weight=0)
    assert float(rows("a/metrics.csv")[-1]["reward"]) == figures["reward"] == pytest.approx(3500 - plain.cost)
    again = train(load_config(Path("a/config.toml")), 4).policy
    assert np.array_equal(again.parameters, load_policy("a").parameters)


def test_a_reward_with_no_value_stops_training_with_the_reason(capsys):
    assert run(["train", "--reward", "sqrt(x)", "--out", "a"]) == 1
    assert "it is nan at x = -" in capsys.readouterr().err


def test_in_the_window_enter_retrains_and_a_mistake_stays_in_the_field(launch):
    screen = launch(Config.preset(iterations=3))
    first, session = finish(screen), screen.session
    screen.enter("reward", "cos(thta)")
    assert "cos(»thta«)" in session.notices.shown.text
    assert (session.draft.reward, session.runs.current) == ("cos(thta)", first)
    screen.click("##reward")
    screen.press(Key.mod_ctrl, Key.a)
    screen.type("5")
    assert finish(screen).history.columns["reward"].tolist() == [2500] * 4
    assert (session.notices.shown, session.draft.reward) == (None, "5")
    assert screen.simulation.trace.reward > 0
    screen.click("##reward")
    screen.press(Key.mod_ctrl, Key.a)
    screen.press(Key.delete)
    screen.press(Key.enter)
    assert session.runs.current.history.config == first.history.config


@pytest.mark.parametrize(
    ("reward", "is_put_back"),
    [("", True), ("-theta**2 - x**2", True), ("x_dot", False), ("-abs(x - 99)", False)],
)
def test_the_cart_on_screen_is_left_to_go_where_the_reward_sends_it(reward, is_put_back):
    simulation = LiveSimulation(Config.preset(reward=reward), Control.LQR)
    simulation.states[0] = 20, 3, np.pi, 0
    play(simulation, 3)
    assert (simulation.states[0, 0] < 20) == is_put_back
