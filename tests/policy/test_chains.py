"""Learning, judging, storing and exporting for two and three rods, and LQR on them."""

import json

import numpy as np
import pytest
from helpers import EXAMPLES, EXPERT, any_states, load_config, rows, train, trained_run, written

from swingup.app.cli import run
from swingup.app.compare.form import Form
from swingup.app.window.watch import launch_for
from swingup.policy import Config, SettingError, Trainer, evaluate, load_policy
from swingup.policy.config.presets import PRESETS
from swingup.policy.control.classical import CANNOT_SWING_UP, design
from swingup.policy.evaluation.evaluator import own_standard, try_out
from swingup.policy.evaluation.outcomes import Outcomes
from swingup.policy.evaluation.standard import Standard
from swingup.policy.rollout.trajectories import roll_out
from swingup.policy.store.run_files import load_run
from swingup.policy.store.run_writer import RunWriter
from swingup.sim.episodes import hanging, upright_starts
from swingup.sim.task import Task

CHAINS = pytest.mark.parametrize("preset", ["double", "triple"])


def example(preset):
    return load_policy(EXAMPLES / f"{preset}.safetensors")


def is_calm(policy):
    metrics = evaluate(policy, 128)
    return metrics.success >= 0.95 and metrics.rest_force < 0.05


@pytest.mark.parametrize(
    "settings", [{}, {"cart_mass": 2, "pole_mass": 0.3, "pole_length": 0.8, "max_force": 60}]
)
def test_double_learns_from_random_weights(settings):
    config = Config.preset("double", **settings)
    assert evaluate(Trainer(config).policy, 128).success == 0
    assert is_calm(train(config, config.run.iterations).policy)


@CHAINS
def test_the_example_is_calm_and_leaves_exact_rest(preset):
    policy = example(preset)
    assert policy.plant == Config.preset(preset).plant
    assert is_calm(policy)
    assert try_out(policy, own_standard(policy), hanging(policy.plant)[None]).success.all()


@CHAINS
def test_our_test_is_the_judges(preset, chain_judge):
    policy = example(preset)
    standard, verdict = own_standard(policy), chain_judge.judge(policy.act, policy.plant.poles)
    assert (standard.seconds, standard.home) == (20, pytest.approx(1))
    assert np.abs(standard.starts()).max(0) == pytest.approx(
        chain_judge.start_range(policy.plant.poles), rel=0.02
    )
    assert verdict.parked >= 0.95
    assert evaluate(policy).cost == pytest.approx(verdict.cost, rel=0.1)


@pytest.mark.parametrize("rod", [0, 1, 2])
def test_any_one_rod_that_is_down_or_whirls_is_a_failure(rod):
    standard, states = Standard(Config.preset("triple").plant, Task()), np.zeros((8, 1001, 3))
    states[2 + 2 * rod, :, 1:], states[3 + 2 * rod, :, 2] = 0.3, 5
    outcomes = Outcomes.of(standard, states, np.zeros((1000, 3)), np.zeros((0, 3), bool))
    assert np.array([outcomes.success, outcomes.never_up, outcomes.whirls]).tolist() == np.eye(3).tolist()
    assert Task(goal="balance").has_failed(states[:, 0]).tolist() == [False, True, True]


@CHAINS
@pytest.mark.parametrize(
    "faults", [{}, {"cart_friction": 4, "hinge_friction": 0.002, "rail_limit": 1, "dt": 0.01}]
)
def test_lqr_balances_from_near_upright_and_waits_at_home_under_a_fallen_chain(preset, faults):
    plant = Config.preset(preset, **faults).plant
    lqr, starts = design(plant), upright_starts(plant, np.random.default_rng(0), 200)
    assert np.abs(lqr.poles).max() < 1
    assert try_out(lqr, Standard(plant, Task()), starts / 2).success.all()
    assert lqr.act(starts / 10) == pytest.approx(-starts / 10 @ lqr.gains)
    fallen = hanging(plant) + np.eye(plant.state_size)[0] / 2
    assert roll_out(plant, lqr, fallen[None], round(20 / plant.dt)).states[:2, -1, 0] == pytest.approx(
        0, abs=0.05
    )
    states = any_states(200, poles=plant.poles) * np.geomspace(0.001, 1, 200)[:, None]
    assert roll_out(plant, lqr, states, 1).forces[0] == pytest.approx(lqr.act(states), abs=1e-3)


def test_eval_says_that_lqr_cannot_swing_a_chain_up(capsys):
    assert run(["eval", "lqr", "--poles", "2", "--starts", "64", "--json"]) == 0
    assert CANNOT_SWING_UP in json.loads(capsys.readouterr().out)["diagnosis"]
    assert run(["eval", "lqr", "--preset", "double", "--goal", "balance", "--starts", "64", "--json"]) == 0
    assert json.loads(capsys.readouterr().out)["diagnosis"] == ""


def test_a_policy_is_refused_on_another_number_of_rods(capsys):
    with pytest.raises(SettingError, match="made for two rods, so it cannot drive a cart with three rods"):
        evaluate(example("double"), poles=3)
    with pytest.raises(SettingError, match="made for two rods"):
        launch_for(example("double"), {"poles": 1})
    with pytest.raises(ValueError, match=r"\[n, 6\] \(x, x_dot, theta1, theta1_dot, theta2, theta2_dot\)"):
        example("double").act(np.zeros((1, 4)))
    for others in (["--poles", "2"], ["--preset", "double"]):
        assert run(["eval", str(EXPERT), *others]) == 1
        assert "expert.safetensors was made for one rod" in capsys.readouterr().err
    assert run(["eval", str(EXPERT), str(EXAMPLES / "triple.safetensors")]) == 1
    assert "triple.safetensors was made for three rods" in capsys.readouterr().err
    assert run(["eval", "lqr", "--vary", "poles=1,2"]) == 1


def test_a_users_controller_is_given_every_rod():
    gains = design(Config.preset("double").plant).gains
    settings = {"poles": 2, "pole_length": 0.5, "max_force": 30, "goal": "balance"}
    assert evaluate(lambda states: -states @ gains, 64, **settings).success == 1
    assert evaluate(lambda states: -states[:, :4] @ gains[:4], 64, **settings).success == 0


def test_rods_alone_choose_their_preset():
    assert run(["train", "--poles", "3", "--iterations", "1", "--out", "a"]) == 0
    assert load_policy("a").config == Config.preset("triple", iterations=1)
    assert load_config(written("a.toml", "poles = 2")) == Config.preset("double")
    assert load_config(written("b.toml", "poles = 2"), "ppo") == Config.preset("ppo", poles=2)
    config = Config.preset(seed=4, cart_friction=1, reward="cos(theta)")
    assert (
        config.with_rods(2)
        == config.under_preset("double")
        == Config.preset("double", seed=4, cart_friction=1)
    )
    assert config.with_rods(3).with_rods(1) == config.replace(reward="")
    assert Config.preset(poles=2).with_rods(1) == Config.preset()


@pytest.mark.parametrize("name", PRESETS)
def test_every_preset_trains_on_a_chain(name):
    config = Config.preset(name, poles=2, worlds=4)
    assert not np.array_equal(train(config, 2).policy.parameters, Trainer(config).policy.parameters)


@CHAINS
def test_a_run_that_is_stored_trains_on_to_the_weights_of_an_unbroken_one(preset, tmp_path):
    config = Config.preset(preset, worlds=20, iterations=3, delay=0.02)
    with RunWriter(tmp_path / "a") as writer:
        writer.save_run(trained_run(config), None)
    resumed = Trainer.resuming(load_run(tmp_path / "a"))
    for _ in range(2):
        resumed.step()
    assert np.array_equal(resumed.policy.parameters, train(config, 5).policy.parameters)


def test_a_comparison_gives_each_chain_its_own_rods():
    plan = Form(["double", "triple"]).plan(Config.preset("double", cart_mass=2))
    assert [group.config.plant for group in plan.groups] == [
        Config.preset(name, cart_mass=2).plant for name in ("double", "triple")
    ]
    assert {
        group.config.plant.poles for group in Form(["double", "ppo"]).plan(Config.preset("double")).groups
    } == {2}
    arguments = "compare --presets double triple --seeds 1 --iterations 2 --jobs 1 --out a"
    assert run(arguments.split()) == 0
    assert len(rows("a/summary.csv")) == 2
