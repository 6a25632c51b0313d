import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from helpers import EXPERT, load_config

from swingup.policy import Config, SettingError, SwingupError
from swingup.policy.config import SETTINGS
from swingup.policy.store.config_file import to_toml
from swingup.sim import Plant


def from_text(text, preset=None):
    Path("my settings é.toml").write_bytes(text if isinstance(text, bytes) else text.encode())
    return load_config(Path("my settings é.toml"), preset)


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"cart_mass": 0}, "cart_mass must be a number from"),
        ({"dt": float("nan")}, "dt must be"),
        ({"learning_rate": "inf"}, "learning_rate must be"),
        ({"worlds": 2.5}, "whole number"),
        ({"seed": True}, "seed must be"),
        ({"update": "sgd"}, "ascent or adam or natural or ppo"),
        ({"lerning_rate": 1}, "did you mean 'learning_rate'"),
        ({"worlds": 100_000, "horizon": 1000}, "the limit is 2,000,000"),
        ({"objective": "average-reward", "estimator": "reinforce"}, "has no whole return"),
        ({"objective": "average-reward", "goal": "balance"}, "the same average"),
        ({"estimator": "baseline", "baseline": "leave-one-out", "worlds": 1}, "no other to average"),
        ({"estimator": "compatible", "update": "ppo"}, "the scores of one policy"),
    ],
)
def test_bad_settings_are_refused(settings, message):
    with pytest.raises(SettingError, match=message):
        Config.preset("fast", **settings)


def test_a_plant_checks_itself():
    with pytest.raises(ValueError, match="pole_length"):
        Plant(1, 0.1, -1)


def test_every_slider_lies_within_its_limits():
    for setting in SETTINGS.values():
        if setting.kind in (int, float):
            assert setting.unit
            assert setting.limits[0] <= setting.slider[0] < setting.slider[1] <= setting.limits[1]


def test_a_config_survives_its_file():
    config = Config.preset("fast", seed=np.int64(7), pole_length=np.float32(0.7), mirror=np.False_)
    config = config.changed_at(5, discount=0.95).changed_at(9, worlds=np.int32(64))
    assert from_text(to_toml(config)) == config


@pytest.mark.parametrize(
    "text",
    [
        'preset = "rewards-to-go"\n[learner]\nlearning_rate = 0.02\n[plant]\ncart_mass = 2.0\n',
        '\ufeffpreset = "Rewards-To-Go"\r\nlearning_rate = 2e-2\r\ncart_mass =\xa02\r\nupdate = "Adam"',
    ],
)
def test_files_as_people_type_them(text):
    change = '\n[[changes]]\niteration = "4"\nsetting = "worlds"\nvalue = "8"'
    expected = Config.preset("rewards-to-go", learning_rate=0.02, cart_mass=2).changed_at(4, worlds=8)
    assert from_text(text + change) == expected


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("seed = 1\n[run]\nseed = 2", "seed is set twice"),
        ("[plnat]\ndt = 0.01", "did you mean 'plant'"),
        ("dt = 0,01", "line 1"),
        ("", "is empty"),
        ('[[changes]]\niteration = 2\nsetting = "iterations"\nvalue = 4', "cannot be scheduled"),
        ("seed = 1".encode("utf-16"), "not UTF-8"),
        ("format_version = 9", "format_version is 9"),
        ('preset = "fast"', "names the preset fast, but rewards-to-go"),
        ("[[changes]]\niteration = 3", "needs exactly"),
        ('[[changes]]\niteration = 3\nsetting = "width"\nvalue = 4', "needs a restart"),
    ],
)
def test_bad_files_name_the_cause(text, message):
    with pytest.raises(SwingupError, match=f"my settings.*{message}"):
        from_text(text, "rewards-to-go")


@pytest.mark.parametrize(
    ("program", "absent"),
    [
        ("from swingup.app.cli import run; run(['train', '--help'])", "torch numba numpy"),
        (
            f"from swingup.policy import load_policy; load_policy({str(EXPERT)!r}).act([[0] * 4])",
            "torch numba",
        ),
        (f"from swingup.app.cli import run; run(['eval', {str(EXPERT)!r}])", "torch imgui_bundle"),
        ("import swingup.app.window.loop", "torch numba"),
    ],
)
def test_slow_libraries_load_only_when_needed(program, absent):
    check = f"{program}\nimport sys\nassert not sys.modules.keys() & {absent.split()}"
    subprocess.run([sys.executable, "-X", "utf8", "-c", check], check=True, capture_output=True)
