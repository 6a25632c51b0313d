import importlib
import sys

import gymnasium
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env
from gymnasium.vector import AutoresetMode
from stable_baselines3 import PPO

from swingup.app import palette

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


def test_a_misspelt_setting_and_a_step_before_any_reset_are_named():
    with pytest.raises(ValueError, match="did you mean 'pole_length'"):
        gymnasium.make("swingup.sim.gym:SwingUp-v0", pole_lenght=1)
    with pytest.raises(gymnasium.error.ResetNeeded):
        gymnasium.make_vec("swingup.sim.gym:SwingUp-v0", 3).step(np.zeros((3, 1)))


def test_it_takes_a_reward():
    world = gymnasium.make(ID, reward="x + force")
    world.reset(options={"state": [3, 0, 0, 0]})
    assert world.step(np.array([2], np.float32))[1] == pytest.approx(13, abs=0.01)


@pytest.mark.parametrize("mode", list(AutoresetMode))
def test_the_vector_environment_does_what_gymnasiums_sync_one_does(mode):
    settings, actions = {"max_episode_steps": 4, "delay": 0.03}, np.float32([[0.5], [-2], [0.1]])
    native = gymnasium.make_vec(ID, 3, autoreset_mode=mode, **settings)
    sync = gymnasium.make_vec(ID, 3, "sync", {"autoreset_mode": mode}, **settings)
    assert type(native).__name__ == "SwingUpVector"
    for name in ("observation_space", "action_space", "single_observation_space", "single_action_space"):
        assert getattr(native, name) == getattr(sync, name)
    assert native.metadata["autoreset_mode"] is mode

    def start_sync_like(observations, carts):
        for cart in carts:
            x, x_dot, sin, cos, theta_dot = observations[cart]
            sync.envs[cart].unwrapped.state[:] = x, x_dot, np.arctan2(sin, cos), theta_dot

    sync.reset()
    start_sync_like(native.reset(seed=0)[0], range(3))
    ends, has_ended = 0, np.zeros(3, bool)
    for _ in range(12):
        (seen, *ours, info), (their_seen, *theirs, their_info) = native.step(actions), sync.step(actions)
        assert np.array(ours) == pytest.approx(np.array(theirs), abs=1e-4)
        assert ([each.dtype for each in ours], info.keys()) == (
            [each.dtype for each in theirs],
            their_info.keys(),
        )
        is_new = {AutoresetMode.NEXT_STEP: has_ended, AutoresetMode.SAME_STEP: ours[2]}.get(
            mode, np.zeros(3, bool)
        )
        assert seen[~is_new] == pytest.approx(their_seen[~is_new], abs=1e-4)
        assert seen in native.observation_space
        if "final_obs" in info:
            assert np.stack(info["final_obs"]) == pytest.approx(np.stack(their_info["final_obs"]), abs=1e-4)
        has_ended, ends = ours[2], ends + ours[2].sum()
        if mode is AutoresetMode.DISABLED and has_ended.any():
            is_new = has_ended
            seen, _ = native.reset(options={"reset_mask": has_ended})
            sync.reset(options={"reset_mask": has_ended})
        start_sync_like(seen, np.flatnonzero(is_new))
    assert ends >= 6


def test_a_seed_repeats_the_vector_environment_and_a_mask_resets_only_some():
    worlds = gymnasium.make_vec(ID, 3)
    first, _ = worlds.reset(seed=5)
    assert np.array_equal(worlds.reset(seed=5)[0], first)
    again, _ = worlds.reset(options={"reset_mask": np.array([False, True, False])})
    assert (again == first).all(1).tolist() == [True, False, True]


def test_a_picture_shows_the_pole_where_it_is():
    world, worlds = (
        gymnasium.make(ID, render_mode="rgb_array"),
        gymnasium.make_vec(ID, 2, render_mode="rgb_array"),
    )
    world.reset(options={"state": [0, 0, 0.8, 0]})
    worlds.reset(options={"state": [[0, 0, 0.8, 0], [0, 0, -2.4, 0]]})
    pictures = worlds.render()
    assert np.array_equal(world.render(), pictures[0])
    for picture, side in zip(pictures, (1, -1), strict=True):
        rows, columns = np.nonzero(np.abs(picture / 255 - palette.POLE.dark[:3]).max(2) < 0.15)
        assert min(side * (200 - rows.mean()), side * (columns.mean() - 400)) > 30
