"""What must hold for any plant, any settings and any file. Each case is drawn from a seed."""

import math
from pathlib import Path

import numpy as np
import pytest
from helpers import any_states, difference, energy, load_config
from processes import words_of

from swingup.app.cli.options import read_request
from swingup.app.cli.train import train
from swingup.app.flags import train_command
from swingup.app.state.draft import Draft
from swingup.app.state.selection import Selection
from swingup.policy import Config, SettingError, load_policy, save_policy
from swingup.policy.config import SETTINGS
from swingup.policy.config.presets import PRESETS
from swingup.policy.control.classical import design
from swingup.policy.models.policy import Policy
from swingup.policy.store.config_file import to_toml
from swingup.sim import Plant, step

SEEDS = pytest.mark.parametrize("seed", range(12))


def any_plant(seed, **settings):
    sizes = np.exp(np.random.default_rng(seed).uniform(*np.log([[0.2, 0.02, 0.3, 1.6], [5, 1, 2, 25]])))
    return Plant(*sizes, dt=0.002, **settings)


def any_config(seed):
    rng = np.random.default_rng(seed)
    while True:
        settings = {}
        for name in rng.choice(list(SETTINGS), 15, replace=False):
            setting = SETTINGS[name]
            choices = ["-cos(theta)*x - 1.0"] if setting.is_text else setting.choices or [True, False]
            value = rng.uniform(*setting.slider) if setting.slider else rng.choice(choices)
            settings[name] = round(value) if setting.kind is int else value
        try:
            config = Config.preset(rng.choice(list(PRESETS)), **settings).with_fresh_starts([2] * (seed % 2))
            return config.changed_at(3, step_decay=rng.random())
        except SettingError:
            continue


def momentum(plant, states):
    _, speed, theta, spin = states.T
    return (
        plant.cart_mass + plant.pole_mass
    ) * speed + plant.pole_mass * plant.pole_length / 2 * spin * np.cos(theta)


@SEEDS
def test_energy_grows_by_the_work_done_and_momentum_by_the_impulse(seed):
    plant, forces = any_plant(seed), np.linspace(-5, 5, 21)
    states = first = any_states(21, seed) / 2
    for _ in range(200):
        states = step(plant, states, forces)
    work = forces * (states[:, 0] - first[:, 0])
    assert energy(plant, states) - energy(plant, first) == pytest.approx(work, abs=1e-4)
    assert momentum(plant, states) - momentum(plant, first) == pytest.approx(
        forces * 200 * plant.dt, abs=1e-5
    )


@SEEDS
def test_friction_and_stops_only_take_energy(seed):
    plant, states = (
        any_plant(seed, cart_friction=0.5, hinge_friction=0.002, rail_limit=1),
        any_states(30, seed) / [10, 1, 1, 2],
    )
    first = energy(plant, states)
    for _ in range(200):
        states, before = step(plant, states, 0), energy(plant, states)
        assert (energy(plant, states) < before + 1e-7).all()
    assert (energy(plant, states) < first - 1e-4).all()


@SEEDS
def test_a_mirror_changes_nothing(seed):
    plant, states = (
        any_plant(seed, cart_friction=0.5, hinge_friction=0.01, rail_limit=5),
        any_states(100, seed),
    )
    forces = np.linspace(-12, 12, 100)
    assert difference(step(plant, -states, -forces), -step(plant, states, forces)) < 1e-12
    for controller in design(plant), Policy.random(Config.preset(**vars(plant)), np.random.default_rng(seed)):
        assert controller.act(-states) == pytest.approx(-controller.act(states), abs=1e-6)


@SEEDS
def test_any_settings_survive_a_file_a_command_and_a_policy(seed):
    config = any_config(seed)
    Path("a.toml").write_text(to_toml(config))
    with train.make_context("train", words_of(train_command(config))[2:]) as context:
        assert read_request(context.params).config == load_config(Path("a.toml")) == config
    save_policy(policy := Policy.random(config, np.random.default_rng(seed)), "a.safetensors")
    loaded = load_policy("a.safetensors")
    assert (loaded.config, loaded.act(any_states(20, poles=config.plant.poles)).tolist()) == (
        config,
        policy.act(any_states(20, poles=config.plant.poles)).tolist(),
    )


def test_the_file_the_flags_the_api_and_the_panel_refuse_alike():
    draft = Draft(Selection(), Config.preset())

    def by_file(name, value):
        Path("a.toml").write_text(f"{name} = {value}")
        load_config(Path("a.toml"))

    def by_flag(name, value):
        with train.make_context("train", [f"--{name.replace('_', '-')}={value}"]) as context:
            read_request(context.params)

    def by_panel(name, value):
        draft.edit(**{name: str(value)})

    for name, setting in SETTINGS.items():
        low, high = setting.limits or (None, None)
        for value in (math.nan, math.inf, -1, 2 * high + 1, *([0] if low else [])) if setting.limits else ():
            for way in (by_file, by_flag, by_panel, lambda name, value: Config.preset(**{name: value})):
                with pytest.raises(
                    SettingError, match=f"{name} must be {setting.allowed}".replace("+", r"\+")
                ):
                    way(name, value)
