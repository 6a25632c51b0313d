import os
from pathlib import Path

import numpy as np
import pytest
import safetensors
import safetensors.numpy
from helpers import EXPERT, STORED, any_states, load_config, rows, train, written

from swingup.policy import Config, FileError, Trainer, evaluate, load_policy, save_policy
from swingup.policy.store.run_files import load_run
from swingup.sim import Plant

FILE = Path("policy é.safetensors")


@pytest.mark.parametrize(
    "settings",
    [
        {},
        {"policy": "softmax"},
        {"policy": "linear-softmax", "goal": "balance"},
        {"mirror": False, "depth": 2, "pole_length": np.float32(0.4)},
    ],
)
def test_a_loaded_policy_gives_the_same_forces(settings):
    policy = train(Config.preset("fast", **settings), 3).policy
    save_policy(policy, FILE)
    loaded = load_policy(FILE)
    assert np.array_equal(loaded.act(any_states(200)), policy.act(any_states(200)))
    assert (loaded.config, loaded.iteration, loaded.sigma) == (policy.config, 3, policy.sigma)


def test_saving_replaces_nothing_unasked():
    FILE.write_text("mine")
    with pytest.raises(FileError, match="already exists"):
        save_policy(load_policy(EXPERT), FILE)
    assert FILE.read_text("utf-8") == "mine"
    save_policy(load_policy(EXPERT), FILE, overwrite=True)
    assert load_policy(FILE).iteration


def test_a_failed_write_leaves_the_old_file_and_no_litter(monkeypatch):
    def full(_):
        raise OSError(28, "No space left on device")

    FILE.write_text("mine")
    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(FileError, match="No space left"):
        save_policy(load_policy(EXPERT), FILE, overwrite=True)
    assert FILE.read_text("utf-8") == "mine"
    assert list(Path().iterdir()) == [FILE]


@pytest.mark.parametrize("length", [0, 5, 300, -1])
def test_a_file_cut_short_is_refused(length):
    FILE.write_bytes(EXPERT.read_bytes()[:length])
    with pytest.raises(FileError, match=r"policy é.*cut short"):
        load_policy(FILE)


@pytest.mark.parametrize(
    ("tensors", "metadata", "message"),
    [
        ({}, {"format": "pt"}, "not a swingup policy"),
        ({}, {"format_version": "4"}, "format version is 4"),
        ({}, {"config": ""}, "settings are missing"),
        ({"layer1": np.zeros((1, 3), np.float32)}, {}, "layer1 of shape"),
        ({"input_scale": np.full(4, np.nan, np.float32)}, {}, "not finite"),
    ],
)
def test_a_wrong_file_is_refused(tensors, metadata, message):
    with safetensors.safe_open(EXPERT, "numpy") as good:
        safetensors.numpy.save_file(
            safetensors.numpy.load_file(EXPERT) | tensors, FILE, good.metadata() | metadata
        )
    with pytest.raises(FileError, match=message):
        load_policy(FILE)


@pytest.mark.parametrize(
    "name",
    [
        "format-1-mirror",
        "format-1-biased",
        "format-2-softmax",
        "format-2-balance",
        "format-3-run",
        "run-1-ppo",
        "run-2-branch",
        "format-4-reward",
        "format-4-plain",
        "format-3-bench-rig",
        "format-5-rig",
        "format-5-chain",
    ],
)
def test_a_stored_run_still_gives_its_forces(name):
    stored = STORED / name
    expected = np.loadtxt(stored / "forces.csv", delimiter=",", skiprows=1)
    assert load_policy(stored).act(expected[:, :-1]) == pytest.approx(expected[:, -1], abs=1e-6)
    assert load_config(stored / "config.toml") == load_policy(stored).config
    history, table = load_run(stored), rows(stored / "metrics.csv")
    assert history.columns["reward"].tolist() == [float(row["reward"]) for row in table]
    assert np.array_equal(history.checkpoints[-1].policy.parameters, load_policy(stored).parameters)


def test_a_run_of_the_earlier_bench_rig_keeps_its_plant_and_trains_on_without_the_retired_aids():
    stored, plant = STORED / "format-3-bench-rig", Plant(0.23, 0.087, 0.395, max_force=3.1)
    history = load_run(stored)
    assert (
        history.config.plant
        == load_policy(stored).plant
        == load_config(stored / "config.toml").plant
        == plant
    )
    trainer = Trainer.resuming(history)
    assert trainer.config.stride.time_steps == 1
    for _ in range(60):
        trainer.step()
    assert evaluate(load_policy(stored)).upright < 0.5 < 0.95 < evaluate(trainer.policy).upright


def test_a_few_typed_settings_of_an_earlier_version_go_on_top_of_todays_preset():
    typed = 'format_version = 3\npreset = "fast"\npole_length = 0.5\nwild_starts = 0.3'
    assert load_config(written("a.toml", typed)) == Config.preset(pole_length=0.5)
