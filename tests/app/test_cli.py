import json
import os
import signal
import subprocess
from pathlib import Path

import numpy as np
import pytest
from helpers import EXPERT, eventually, load_config, rows, train
from processes import SWINGUP, linux_only, posix_only, swingup

from swingup.app.cli import run
from swingup.policy import Config, load_policy
from swingup.policy.config import SETTINGS


def weights(folder):
    return load_policy(folder).parameters


def test_train_writes_a_run_that_its_config_repeats():
    result = swingup(
        "train", "--seed", 5, "--iterations", 67, "--pole-length", 0.8, "--no-mirror", "--out", "a"
    )
    assert result.returncode == 0
    assert "67/67" in result.stderr
    assert [int(row["iteration"]) for row in rows("a/metrics.csv")] == [*range(65), 66, 67]
    config = Config.preset("fast", seed=5, pole_length=0.8, mirror=False)
    assert np.array_equal(weights("a"), train(config, 67).policy.parameters)
    assert swingup("train", "--config", "a/config.toml").returncode == 0
    (again,) = Path("runs").iterdir()
    assert np.array_equal(weights("a"), weights(again))


def test_train_replaces_a_run_only_when_forced():
    Path("metrics.csv").write_text("mine")
    refused = swingup("train", "--out", ".")
    assert (refused.returncode, Path("metrics.csv").read_text("utf-8")) == (1, "mine")
    assert "--force" in refused.stderr
    assert swingup("train", "--out", ".", "--iterations", 1, "--force").returncode == 0
    assert len(rows("metrics.csv")) == 2
    assert (
        swingup("train", "--out", ".", "--update", "adam", "--learning-rate", 1e6, "--force").returncode == 1
    )
    assert load_policy(".").iteration == 1


@posix_only
def test_ctrl_c_keeps_the_run():
    with open("log", "w") as log:
        process = subprocess.Popen([SWINGUP, "train", "--iterations", "9999999", "--out", "a"], stderr=log)
    eventually(lambda: "success 100%" in Path("log").read_text("utf-8"))
    process.send_signal(signal.SIGINT)
    assert process.wait(30) == 130
    assert "Traceback" not in Path("log").read_text("utf-8")
    config = load_config(Path("a/config.toml"))
    assert np.array_equal(weights("a"), train(config, config.run.iterations).policy.parameters)


@posix_only
@pytest.mark.parametrize("name", ["SIGINT", "SIGHUP"])
def test_the_run_is_kept_when_its_terminal_has_gone(name):
    number = signal.Signals[name]
    command = [SWINGUP, "train", "--iterations", "9999999", "--out", "a"]
    heard = {"preexec_fn": lambda: signal.signal(number, signal.SIG_DFL)}
    process = subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True, **heard)
    eventually(lambda: "success 100%" in process.stdout.readline())
    process.stdout.close()
    process.send_signal(number)
    assert process.wait(30) >= 0
    assert load_policy("a").iteration


def test_a_diverging_run_says_so_and_keeps_its_last_good_policy():
    Path("c.toml").write_text('[[changes]]\niteration = 2\nsetting = "learning_rate"\nvalue = 1e6')
    result = swingup("train", "--preset", "rewards-to-go", "--config", "c.toml", "--out", "a")
    assert result.returncode == 1
    assert "diverged at iteration 3" in result.stderr
    assert load_policy("a").iteration == 2


def test_eval(capsys):
    assert run(["eval", str(EXPERT), "--json"]) == 0
    metrics = json.loads(capsys.readouterr().out)
    assert list(metrics)[:3] == ["upright", "parked", "cost"]
    assert metrics["parked"] >= 0.95


def test_every_setting_has_a_flag(capsys):
    run(["train", "--help"])
    text = capsys.readouterr().out
    assert all(f"--{name.replace('_', '-')} " in text for name in SETTINGS)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("train --worlds -3", "worlds must be a whole number"),
        ("train --preset fsat", "did you mean 'fast'"),
        ("train --config absent.toml", "cannot read absent.toml"),
        ("train --sede 3", "--seed"),
        ("train --out mine/run", f"cannot write to {Path('mine/run')}"),
        ("eval mine", "not a safetensors file"),
        ("absent.safetensors", "cannot read absent.safetensors"),
        ("trian", "did you mean 'train'"),
        ("--record mine", "mine already exists"),
        pytest.param("", "no display", marks=linux_only),
    ],
)
def test_a_mistake_gets_one_line(arguments, message):
    Path("mine").write_text("mine")
    blind = {name: value for name, value in os.environ.items() if "DISPLAY" not in name}
    result = swingup(*arguments.split(), env=blind)
    assert result.returncode
    assert message in result.stderr
    assert result.stderr.count("\n") == 1


def test_help_survives_an_output_with_no_greek_letters():
    assert "γ" in swingup("train", "--help", env=os.environ | {"PYTHONIOENCODING": "cp1252"}).stdout
