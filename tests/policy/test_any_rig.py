"""One set of settings for every machine: the learner's step, its noise, and how calm the result is."""

import dataclasses

import numpy as np
import pytest
import torch
from helpers import any_states, train

from swingup.policy import Config, Trainer
from swingup.policy.config.schedules import discount_at, episode_steps_at, warmth
from swingup.policy.evaluation.diagnosis import CHATTER
from swingup.policy.evaluation.evaluator import try_out
from swingup.policy.evaluation.metrics import Metrics
from swingup.policy.evaluation.standard import Standard
from swingup.policy.models.inputs import Inputs
from swingup.policy.rollout.worlds import Worlds
from swingup.policy.single_pole.features import Basis
from swingup.sim.episodes import hanging, hanging_starts
from swingup.sim.extent import start_scale
from swingup.sim.plant import THETA, Plant

RIGS = {
    "the default": Config.preset(),
    "bench-rig at 100 Hz": Config.preset("bench-rig", dt=0.01),
    "ip02 at 100 Hz": Config.preset("ip02", dt=0.01),
    "2.5 N": Config.preset(max_force=2.5),
    "500 Hz": Config.preset(dt=0.002),
    "20 Hz": Config.preset(dt=0.05),
    "a long pole on a short rail": Config.preset(cart_mass=4, pole_length=3, max_force=40, rail_limit=2),
    "60 ms of delay": Config.preset(delay=0.06),
    "a bob": Config.preset(cart_mass=5, pole_mass=0, tip_mass=1, pole_length=2, max_force=100),
}


@pytest.mark.parametrize("name", RIGS)
def test_fast_is_calm(name):
    config = RIGS[name].replace(seed=1)
    starts = np.vstack(
        [hanging(Plant()), hanging_starts(Plant(), np.random.default_rng(0), 63) * start_scale(config.plant)]
    )
    policy, standard = train(config, config.run.iterations).policy, Standard(config.plant, config.task)
    metrics = Metrics.of(try_out(policy, standard, starts), standard)
    assert metrics.success >= 0.95
    assert metrics.rest_force < CHATTER


@pytest.mark.parametrize("dt", [0.002, 0.005, 0.01, 0.02])
def test_a_step_of_the_learner_is_as_long_at_any_control_rate(dt):
    config = Config.preset(dt=dt)
    assert config.step_seconds == pytest.approx(0.06, rel=0.05)
    assert Trainer(config).step().steps == round(32 * 40 * config.step_seconds / dt)


def test_a_step_is_whole_control_periods_and_is_one_time_step_if_asked():
    assert Config.preset(hold_steps=2).stride.time_steps == 4
    assert Config.preset(action_time=0, dt=0.002).stride == (1, 1)
    assert Config.preset(goal="balance").stride == (1, 1)


def test_a_scale_model_learns_the_same_weights():
    """Four times as long and three times as heavy, so half as quick. The true cost's x² must follow."""
    small = Config.preset(position_weight=0.001, position_boost=1, cart_friction=1, rail_limit=2)
    large = small.replace(
        position_weight=0.001 / 16,
        pole_length=4,
        rail_limit=8,
        dt=0.04,
        cart_mass=3,
        pole_mass=0.3,
        max_force=30,
        cart_friction=1.5,
    )
    one, other = (train(config, 2).policy.parameters for config in (small, large))
    assert one == pytest.approx(other, abs=0.01)
    assert np.abs(one - train(small, 0).policy.parameters).max() > 0.1


def test_a_stronger_motor_explores_with_the_same_newtons():
    usual, strong = (Trainer(Config.preset(max_force=force)).policy for force in (10, 40))
    assert 40 * strong.sigma == pytest.approx(10 * usual.sigma, rel=0.02)


def test_the_warm_up_ends_at_the_settings():
    learner = Config.preset().learner
    assert discount_at(learner, 0) < discount_at(learner, 45) < discount_at(learner, 90) == learner.discount
    assert episode_steps_at(learner, 0) < episode_steps_at(learner, 90) == learner.episode_steps
    assert warmth(dataclasses.replace(learner, discount_warmup=0), 0) == 1


def test_the_share_of_starts_that_hang_is_as_set():
    config = Config.preset(hanging_share=0.5, discount_warmup=0, horizon=1)
    starts = Worlds(np.random.default_rng(0)).run(config, Trainer(config).policy, 4000).states[:, 0]
    assert np.mean(np.abs(starts[THETA]) > np.pi - 0.051) == pytest.approx(0.51, abs=0.03)


def test_the_extended_inputs_are_the_tailored_ones_and_two_more():
    states = any_states(50).T.astype(np.float32)
    fewer, more = (Inputs.made_for(kind, Config.preset()) for kind in ("tailored", "extended"))
    rows = dict(zip(more.names, more.of(states), strict=True))
    assert len(rows) == len(fewer.names) + 2
    assert np.array_equal(fewer.of(states), [rows[name] for name in fewer.names])
    assert more.of_many(states) == pytest.approx(more.of(states), abs=1e-4)


def test_no_runaway_cart_has_huge_features():
    config = Config.preset()
    states = np.array([[1e4, -300], [500, 80], [1, 3], [400, -90]], np.float32)
    inputs = torch.from_numpy(Inputs.made_for("extended", config).of_many(states))
    assert Basis(config, np.random.default_rng(0)).of_states(inputs, states).abs().max() <= 20


@pytest.mark.parametrize(
    ("preset", "plant"),
    [
        ("bench-rig", Plant(0.23, 0.087, 0.395, max_force=1.77, cart_friction=3.22, hinge_friction=5e-5)),
        ("ip02", Plant(0.5, 0.127, 0.3365, max_force=10.05, cart_friction=11.66, hinge_friction=0.0024)),
    ],
)
def test_the_rigs_are_as_published(preset, plant):
    rail = {"bench-rig": 0.198, "ip02": 0.407}[preset]
    assert Config.preset(preset).plant == dataclasses.replace(plant, rail_limit=rail)
