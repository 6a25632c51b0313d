"""One evaluator, and one meaning of success."""

import dataclasses
import json
import math
import shutil
from pathlib import Path

import numpy as np
import pytest
from helpers import EXAMPLES, EXPERT, STORED, rows, train, trained_run
from offscreen import finish

from swingup.app import reports
from swingup.app.cart import headlines
from swingup.app.cart.simulation import Control, LiveSimulation
from swingup.app.cli import run
from swingup.app.plots.curves import Curve, reward_plot
from swingup.policy import Config, evaluate, load_policy
from swingup.policy.control.classical import design
from swingup.policy.evaluation.diagnosis import diagnosis
from swingup.policy.evaluation.evaluator import curve_metrics
from swingup.policy.evaluation.metrics import Metrics
from swingup.policy.evaluation.outcomes import Outcomes
from swingup.policy.evaluation.standard import Standard
from swingup.policy.store.run_files import load_run
from swingup.sim import Plant
from swingup.sim.task import Task

TIMES = 0.02 * np.arange(1001)


def verdict_on(x=0.0, theta=0.0, spin=0.0, force=0.0, touch=None):
    """Of one made-up path on a rail of 4 m."""
    standard, touches = Standard(Plant(rail_limit=4), Task()), np.zeros((1000, 1), bool)
    states = np.array(
        [x + 0 * TIMES, 0 * TIMES, (theta + np.pi + 0 * TIMES) % (2 * np.pi) - np.pi, spin + 0 * TIMES]
    )
    if touch:
        touches[touch] = True
    outcomes = Outcomes.of(standard, states[..., None], (force + 0 * TIMES)[:-1, None], touches)
    return Metrics.of(outcomes, standard)


@pytest.mark.parametrize(
    ("path", "success", "sentence"),
    [
        ({}, 1, ""),
        ({"theta": np.pi}, 0, "It never swung up in 100% of starts."),
        ({"theta": 8 * (TIMES - 20), "spin": 8}, 0, "It whirls in 100% of starts."),
        ({"theta": 1.0 * (TIMES > 17)}, 0, "It does not stay up in 100% of starts."),
        ({"x": TIMES / 10}, 0, "It drifts from home in 100% of starts."),
        ({"touch": 9}, 0, "It hits a stop in 100% of starts."),
        ({"theta": np.pi, "touch": 9}, 0, "It never swung up in 100% of starts, and hits a stop in 100%."),
        (
            {"force": 4 * (-1) ** np.arange(1001)},
            1,
            "It chatters: once parked, it still uses 40% of the force limit.",
        ),
    ],
)
def test_each_way_of_ending_badly_has_its_sentence(path, success, sentence):
    metrics = verdict_on(**path)
    assert (metrics.success, diagnosis(metrics._asdict(), Task())) == (success, sentence)


def test_a_pole_that_whirls_through_the_top_as_the_test_ends_has_no_swing_up_time():
    metrics = verdict_on(theta=8 * (TIMES - 20), spin=8)
    assert (metrics.swing_up_time, metrics.settling_time) == (math.inf, math.inf)
    assert math.isnan(metrics.rest_force)
    assert verdict_on(theta=1.0 * (TIMES < 2.99)).swing_up_time == pytest.approx(3)


def test_nor_has_it_in_a_race():
    simulation = LiveSimulation(Config.preset(), Control.NONE)
    simulation.states[0] = 0, 0, 0, 6
    for _ in range(200):
        simulation.step_once()
        assert "up after" not in headlines.of_racer("", simulation).subtitle


def test_a_cart_that_keeps_hitting_the_stops_is_not_parked():
    metrics = evaluate(design(Plant()), rail_limit=0.1)
    assert (metrics.hit_stop > 0.9, metrics.parked < 0.05, metrics.success < 0.05) == (True, True, True)


@pytest.mark.parametrize(
    "arguments", ["--iterations 8", "--preset cartpole-v1 --iterations 30", "--rail-limit 0.5"]
)
def test_train_eval_and_the_curve_agree(arguments, capsys):
    assert run(["train", "--iterations", "20", *arguments.split(), "--out", "a"]) == 0
    printed, last = capsys.readouterr().out, rows("a/metrics.csv")[-1]
    assert run(["eval", "a", "--json", "--starts", "128"]) == 0
    figures = json.loads(capsys.readouterr().out)
    assert float(last["success"]) == figures["success"]
    assert float(last["reward"]) == (figures.get("sampled_steps") or -figures["cost"])
    assert f"success {figures['success']:.0%}" in printed
    assert figures["diagnosis"] in printed
    assert evaluate(load_policy("a")).success == pytest.approx(figures["success"], abs=0.1)


def test_compare_and_the_window_say_the_same(launch, capsys):
    policy = train(Config.preset(), 3).policy
    sentence = diagnosis(evaluate(policy, 128)._asdict(), Task())
    assert run(["compare", "--seeds", "1", "--iterations", "3", "--out", "a"]) == 0
    assert f"1 of 1 ended badly. Seed 0: {sentence}" in capsys.readouterr().out
    point = finish(launch(Config.preset(iterations=3))).history.checkpoints[-1]
    assert diagnosis(vars(point.metrics), Task()) == sentence != ""
    assert headlines.of_checkpoint(point).subtitle.endswith("success 0% of starts")


@pytest.mark.parametrize("name", ["halfway", "expert"])
def test_on_the_default_plant_the_test_is_the_judges(name, judge):
    standard, policy = Standard(Plant(), Task()), load_policy(EXAMPLES / f"{name}.safetensors")
    assert (standard.seconds, standard.parked_from, standard.home) == (20, 15, 1)
    assert np.abs(standard.starts()).max(0) == pytest.approx(judge.START_RANGE, rel=0.01)
    assert evaluate(policy)[:3] == pytest.approx(judge.judge(policy.act, 1024)[:3], rel=0.05, abs=0.04)


def test_the_time_step_changes_no_figure():
    usual, fine = (evaluate(design(Plant(dt=dt)), 128) for dt in (0.02, 0.004))
    assert (fine.upright, fine.success) == (1, 1)
    assert (fine.cost, fine.swing_up_time) == pytest.approx((usual.cost, usual.swing_up_time), rel=0.1)
    policy = load_policy(EXPERT)
    assert curve_metrics(dataclasses.replace(policy, config=policy.config.replace(dt=0.004))).success == 1


@pytest.mark.parametrize(
    "settings",
    [
        {"pole_length": 0.15},
        {"pole_length": 4},
        {"pole_length": 10},
        {"gravity": 1.6},
        {"rail_limit": 1.8},
        {"cart_friction": 4},
        {"cart_mass": 0.23, "pole_mass": 0.087, "pole_length": 0.395, "max_force": 3.1},
    ],
)
def test_a_good_controller_can_pass_on_other_plants(settings):
    assert evaluate(design(Plant(**settings))).success >= 0.95


def test_chatter_shows_in_the_rest_force():
    calm, two_forces = design(Plant()), train(Config.preset("softmax", forces=2), 150).policy
    assert evaluate(calm).rest_force < 0.01
    assert evaluate(two_forces).rest_force == pytest.approx(1)


@pytest.mark.parametrize(
    ("name", "metric"),
    [("format-1-mirror", "upright"), ("format-2-balance", "sampled_success"), ("run-1-ppo", "upright")],
)
def test_an_old_run_keeps_its_figures_under_the_name_of_what_they_were(name, metric):
    history, stored = load_run(STORED / name), rows(STORED / name / "metrics.csv")
    assert history.columns[metric].tolist() == [float(row["success"]) for row in stored]
    assert np.isnan(history.columns["success"]).all()
    assert reports.standing(history.checkpoints[-1].metrics, history.config.task).startswith(
        metric.split("_")[0]
    )


def test_an_old_run_that_trains_on_has_both_kinds_of_figure():
    old = load_run(Path(shutil.copytree(STORED / "run-1-ppo", "a")))
    assert run(["train", "--resume", "a", "--iterations", "5"]) == 0
    history = load_run(Path("a"))
    assert np.array_equal(history.rows[:4], old.rows, equal_nan=True)
    assert [row["success"] for row in rows("a/metrics.csv")] == [""] * 4 + ["0.0"] * 2
    labels = (
        reward_plot(Curve("", each), [], None, "steps", False).y.label
        for each in (history, trained_run(old.config))
    )
    assert ["500 steps" in label for label in labels] == [True, False]
