import importlib
import sys

import gymnasium
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env
from stable_baselines3 import PPO

ID = "swingup.sim.gym:SwingUp-v0"


@pytest.mark.filterwarnings("error")
def test_it_passes_gymnasiums_checker():
    check_env(gymnasium.make(ID).unwrapped)


def test_an_episode_is_the_judges_step_for_step(judge, trained):
    world, is_over, steps = gymnasium.make(ID), False, 0
    world.reset(options={"state": [0, 0, 3, 0]})
    while not is_over:
        before = world.unwrapped.state[None]
        seen, reward, has_failed, is_over, _ = world.step(trained.act(before) / 10)
        x, speed, theta, spin = after = judge.step(before, trained.act(before))[0]
        assert seen == pytest.approx([x, speed, np.sin(theta), np.cos(theta), spin], abs=1e-5)
        assert (reward, has_failed) == (pytest.approx(-judge.step_cost(after)), False)
        steps += 1
    assert (steps, abs(theta) < 0.2) == (500, True)


def test_it_takes_the_plants_settings():
    assert gymnasium.make(ID, pole_length=0.5, position_weight=0.1).unwrapped.plant.pole_length == 0.5


def test_stable_baselines_takes_steps_on_it():
    model = PPO("MlpPolicy", gymnasium.make(ID), n_steps=512, n_epochs=1, seed=0)
    before = model.policy.parameters_to_vector()
    model.learn(1024)
    assert np.isfinite(model.ep_info_buffer[0]["r"])
    assert 0 < np.abs(model.policy.parameters_to_vector() - before).max() < 1


def test_without_gymnasium_the_error_names_the_extra(monkeypatch):
    monkeypatch.setitem(sys.modules, "gymnasium", None)
    monkeypatch.delitem(sys.modules, "swingup.sim.gym", raising=False)
    with pytest.raises(ImportError, match=r"swingup\[gym\]"):
        importlib.import_module("swingup.sim.gym")
