"""Saved runs: they open whole, and train on to the weights of an unbroken run."""

import dataclasses
import shutil
from pathlib import Path

import numpy as np
import pytest
from helpers import EXAMPLE_CODE, EXPERT, STORED, eventually, load_config, rows, train, trained_run
from offscreen import finish
from processes import swingup, until_killed

from swingup.app.cli import run
from swingup.policy import Config, FileError, load_policy
from swingup.policy.config.presets import PRESETS
from swingup.policy.store import run_files
from swingup.policy.store.run_files import load_run
from swingup.policy.store.run_writer import save_run


def weights(history):
    return history.checkpoints[-1].policy.parameters


def longer(history, iterations):
    return dataclasses.replace(history, config=history.config.replace(iterations=iterations))


@pytest.mark.parametrize(
    "config",
    [
        *(Config.preset(name, worlds=24) for name in PRESETS),
        Config.preset("baseline", worlds=24, baseline="constant", update="ascent"),
        Config.preset("cartpole-v1", batch_steps=500, estimator="gae"),
        load_config(EXAMPLE_CODE / "rl_zoo_cartpole.toml"),
        Config.preset(reward="cos(theta) - abs(x + 1)", critic="neural", entropy_bonus=0.1),
        Config.preset(delay=0.03, hold_steps=5, angle_noise=0.01, rail_limit=2),
        Config.preset().changed_at(2, worlds=20).changed_at(3, kl_radius=0.01).changed_at(5, horizon=30),
    ],
    ids=lambda config: config.name,
)
def test_a_saved_run_trains_on_to_the_weights_of_an_unbroken_one(config):
    save_run(trained_run(config.replace(iterations=3)), Path("a"))
    resumed = trained_run(None, longer(load_run(Path("a")), 7))
    unbroken = trained_run(config.replace(iterations=7))
    assert np.array_equal(weights(resumed), weights(unbroken))
    for metric in ("iteration", "steps", "reward", "kl"):
        assert np.array_equal(resumed.columns[metric], unbroken.columns[metric], equal_nan=True)
    assert np.array_equal(resumed.checkpoints[1].policy.parameters, unbroken.checkpoints[1].policy.parameters)


def test_a_large_timeline_keeps_every_curve_and_some_policies(monkeypatch):
    history = trained_run(Config.preset(iterations=20))
    monkeypatch.setattr(run_files, "_TIMELINE_BYTES", 6 * weights(history).nbytes)
    save_run(history, Path("a"))
    opened = load_run(Path("a"))
    assert [point.stats.iteration for point in opened.checkpoints] == [0, 4, 8, 12, 16, 20]
    assert np.array_equal(opened.rows, history.rows, equal_nan=True)


@pytest.mark.parametrize("place", [-1, -3000, 900])
def test_one_changed_byte_is_noticed(place):
    save_run(trained_run(Config.preset(iterations=2)), Path("a"))
    content = bytearray(Path("a/run.safetensors").read_bytes())
    content[place] ^= 1
    Path("a/run.safetensors").write_bytes(content)
    with pytest.raises(FileError, match=r"run\.safetensors"):
        load_run(Path("a"))


def test_train_survives_a_kill_and_resumes_with_a_change():
    with until_killed("train", "--iterations", "9999999", "--out", "a", "--name", "=mine $x$"):
        eventually(Path("a/name.txt").exists)
    done = load_run(Path("a")).iteration
    assert swingup("train", "--resume", "a", "--iterations", done + 5, "--kl-radius", 0.002).returncode == 0
    unbroken = train(Config.preset().changed_at(done, kl_radius=0.002), done + 5)
    assert np.array_equal(load_policy("a").parameters, unbroken.policy.parameters)
    assert (rows("a/metrics.csv")[0]["iteration"], Path("a/name.txt").read_text("utf-8")) == (
        "0",
        "=mine $x$\n",
    )


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["a"], "give more with --iterations"),
        (["a", "--iterations", "9", "--width", "3"], "width cannot change"),
        (["a", "--preset", "ppo"], "has its own settings"),
        ([str(EXPERT)], "a policy alone"),
        (["absent"], "cannot read absent"),
        ([str(STORED / "format-2-softmax")], "saved before version 0.3.0"),
    ],
)
def test_what_cannot_be_resumed_is_explained(arguments, message, capsys):
    save_run(trained_run(Config.preset(iterations=2)), Path("a"))
    assert run(["train", "--resume", *arguments]) == 1
    assert message in capsys.readouterr().err


def test_the_window_opens_a_run_trains_it_on_and_leaves_its_folder_alone(launch):
    save_run(trained_run(Config.preset(seed=4, iterations=6)), Path("a"))
    before = Path("a/run.safetensors").read_bytes()
    screen = launch(file=Path("a"))
    screen.click("##timeline", 0.01)
    assert screen.simulation.policy.iteration == 0
    screen.click("Train more")
    screen.until(lambda: screen.session.selection.viewed.history.iteration > 6)
    history = finish(screen).history
    assert np.array_equal(weights(history), train(Config.preset(seed=4), 12).policy.parameters)
    assert Path("a/run.safetensors").read_bytes() == before


def test_edits_to_an_opened_run_apply_when_it_trains_on(launch):
    config = Config.preset(iterations=4)
    save_run(trained_run(config), Path("a"))
    screen = launch(file=Path("a"))
    screen.enter("kl_radius", "0.01")
    screen.enter("iterations", "7")
    screen.click("Train more")
    screen.until(lambda: screen.session.selection.viewed.history.iteration > 4)
    unbroken = train(config.changed_at(4, kl_radius=0.01), 7).policy
    assert np.array_equal(weights(finish(screen).history), unbroken.parameters)


def test_a_flag_takes_the_place_of_a_later_change():
    save_run(trained_run(Config.preset(iterations=2).changed_at(3, kl_radius=0.09)), Path("a"))
    assert swingup("train", "--resume", "a", "--iterations", 5, "--kl-radius", 0.01).returncode == 0
    assert load_run(Path("a")).config.changes == ((2, "kl_radius", 0.01),)


def test_runs_comparisons_and_the_users_files_keep_out_of_each_others_way(capsys):
    shutil.copytree(STORED / "comparison-1", "comparison")
    shutil.copytree(STORED / "format-3-run", "run")
    Path("mine").mkdir()
    Path("mine/name.txt").write_text("Alice")
    for arguments, message in {
        "train --out mine": "name.txt already exists",
        "train --resume comparison/runs/group1_seed0 --iterations 9": "belongs to a comparison",
        "train --out comparison": "belongs to a comparison",
        "compare --out run": "holds a run",
        "eval comparison": "not a run's folder",
    }.items():
        assert (run(arguments.split()), message in capsys.readouterr().err) == (1, True)


def test_the_window_saves_as_it_goes(launch):
    screen = launch(Config.preset(iterations=9_999_999))
    screen.until(lambda: screen.session.runs.current.folder)
    folder = screen.session.runs.current.folder
    first = load_run(folder).iteration
    screen.click("Full speed")
    screen.until(lambda: load_run(folder).iteration > first)


@pytest.mark.parametrize(
    ("name", "tolerance"),
    [
        ("run-1-ppo", 1e-3),  # not exactly, since another processor may round otherwise
        ("run-2-branch", 1e-3),
        ("format-4-reward", 1e-3),
        ("format-4-plain", 1e-3),
        ("format-5-chain", 1e-3),
        ("format-5-rig", 1e-3),  # saved with few solver steps, since many magnify that rounding
        ("format-3-run", 2e-2),  # some of its carts meet the stops, which 0.3.0 got wrong
    ],
)
def test_a_stored_run_opens_whole_and_trains_on(name, tolerance):
    history = load_run(STORED / name)
    assert [point.policy.iteration for point in history.checkpoints] == [0, 1, 2, 3]
    resumed, expected = trained_run(None, longer(history, 4)), np.loadtxt(STORED / name / "next-weights.csv")
    assert weights(resumed) == pytest.approx(expected, abs=tolerance)
    assert np.linalg.norm(weights(resumed) - expected) < 0.2 * np.linalg.norm(weights(history) - expected)


@pytest.mark.parametrize(
    ("name", "criterion"), [("comparison-1", "sampled_success"), ("comparison-2", "success")]
)
def test_a_stored_comparison_gives_its_figures_under_their_right_names(name, criterion):
    assert run(["compare", "--resume", shutil.copytree(STORED / name, "a")]) == 0
    stored = (STORED / name / "summary.csv").read_text("utf-8")
    assert Path("a/summary.csv").read_text("utf-8") == stored.replace("success", criterion)
