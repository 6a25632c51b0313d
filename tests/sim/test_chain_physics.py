"""Two and three rods: against MuJoCo, the judge and the laws of motion, and in each compiled form."""

import dataclasses

import gymnasium
import numpy as np
import pytest
from engine import any_accepted_plant, any_start, error, mujoco_path, stepped, steps_of_a_swing
from gymnasium.utils.env_checker import check_env
from helpers import any_states, difference, energy

from swingup.policy import Config, SettingError
from swingup.policy.models.policy import Policy
from swingup.policy.rollout.trajectories import roll_out
from swingup.sim import Plant, step, stepper
from swingup.sim.physics import Coefficients, energies, move
from swingup.sim.substeps import substeps
from swingup.sim.task import Task

CHAINS = pytest.mark.parametrize("preset", ["double", "triple"])
FAULTS = {"cart_friction": 3, "hinge_friction": 0.004, "tip_mass": 0.07}


def plant_of(preset, **settings):
    return Config.preset(preset, **settings).plant


@CHAINS
@pytest.mark.parametrize("faults", [{}, *({name: value} for name, value in FAULTS.items()), FAULTS])
def test_a_chain_moves_as_in_mujoco(preset, faults):
    plant, rng = plant_of(preset, **faults), np.random.default_rng(0)
    start, forces = any_start(plant, rng), rng.uniform(-30, 30, 15)
    truth = mujoco_path(plant, start, forces, 100)
    assert error(start, stepped(plant, start, forces), truth) < 2e-4
    assert not faults or error(start, stepped(plant_of(preset), start, forces), truth) > 0.05


@CHAINS
def test_a_chain_hits_a_stop_as_in_mujoco(preset):
    plant = plant_of(preset, rail_limit=0.2, **FAULTS)
    start, forces = np.array([0.1, 1, *[0.5, -2, -2, 3, 1, 1][: 2 * plant.poles]]), np.full(12, 20.0)
    ours = stepped(plant, start, forces)
    assert ours[-1, :2].tolist() == [0.2, 0]
    assert error(start, ours, mujoco_path(plant, start, forces, 5000)) < 0.01


@pytest.mark.parametrize("seed", range(12))
def test_any_chain_that_is_accepted_moves_as_in_mujoco(seed):
    rng = np.random.default_rng(seed)
    plant = any_accepted_plant(rng, 2 + seed % 2)
    start, forces = (
        any_start(plant, rng),
        plant.max_force * rng.uniform(-1, 1, min(3, steps_of_a_swing(plant))),
    )
    truth = mujoco_path(plant, start, forces, 10 * substeps(plant))
    assert error(start, stepped(plant, start, forces), truth) < 0.01


@CHAINS
def test_a_step_agrees_with_the_judge(preset, chain_judge):
    plant = plant_of(preset)
    states, forces = any_states(500, poles=plant.poles), np.random.default_rng(1).uniform(-30, 30, 500)
    as_finely = Coefficients.of(plant)._replace(substeps=4, substep=0.005)
    assert difference(move(as_finely, states, forces), chain_judge.step(states, forces)) < 1e-11
    assert difference(step(plant, states, forces), chain_judge.step(states, forces)) < 0.002


@CHAINS
def test_energy_is_conserved_through_ten_seconds_of_chaos(preset):
    plant = plant_of(preset, tip_mass=0.02)
    c, states = Coefficients.of(plant), any_states(20, poles=plant.poles) * [1, 0.2, *[1, 0.1] * plant.poles]
    before, upright = energy(plant, states), energy(plant, 0 * states)
    for _ in range(500):
        states = stepper.move(c, states, 0)
    assert np.abs(energy(plant, states) - before).max() < 1e-3 * upright[0]
    assert energies(c, [*states.T])[1] == pytest.approx(energy(plant, states) - upright)


@CHAINS
def test_a_force_and_torques_add_their_work(preset):
    plant = plant_of(preset, dt=0.001)
    before, torques = 0.3 * any_states(50, poles=plant.poles), [0.2, -0.5, 0.1][: plant.poles]
    after = move(Coefficients.of(plant), before, 7, torques)
    work = (after - before)[:, ::2] @ [7, *torques]
    assert energy(plant, after) - energy(plant, before) == pytest.approx(work, abs=1e-9)


@pytest.mark.parametrize("poles", [1, 2, 3])
@pytest.mark.parametrize("settings", [FAULTS, {"rail_limit": 1}, {"integrator": "euler", "rail_limit": 1}])
def test_the_compiled_step_is_the_plain_one(poles, settings):
    c, states = Coefficients.of(Plant(poles=poles, **settings)), any_states(150, poles=poles)
    states[:, 0] = np.clip(states[:, 0] / 9, -1, 1)
    forces, torques = states[::-1, 1], list(states[::-1, 2::2].T / 10)
    assert difference(stepper.move(c, states, forces, torques), move(c, states, forces, torques)) < 1e-10


@pytest.mark.parametrize(
    ("preset", "settings"),
    [
        ("double", {}),
        ("triple", {"rail_limit": 10, **FAULTS}),
        ("triple", {"mirror": False, "activation": "relu", "width": 6, "depth": 3}),
        ("double", {"inputs": "plain", "activation": "tanh", "depth": 1}),
        ("double", {"depth": 0, "reward": "cos(theta2) - (x - 1)**2"}),
        ("double", {"poles": 1}),
        ("fast", {"poles": 3}),
        ("softmax", {"poles": 2, "mirror": False}),
    ],
)
def test_the_kernel_agrees_with_step_and_act(preset, settings):
    config = Config.preset(preset, **settings)
    plant, policy = config.plant, Policy.random(config, np.random.default_rng(0))
    policy = dataclasses.replace(policy, parameters=3 * policy.parameters)
    states, actions, *_ = roll_out(plant, policy, any_states(150, poles=plant.poles), 2)
    forces = plant.max_force * actions.clip(-1, 1)
    assert forces.std() > 0.5
    for t in range(2):
        assert forces[t] == pytest.approx(policy.act(states[:, t].T), abs=1e-3)
        assert difference(step(plant, states[:, t].T, forces[t]), states[:, t + 1].T) < 1e-3


def test_every_rods_sensor_errs_and_the_motor_is_late():
    config = Config.preset("triple", angle_noise=0.1, spin_noise=0.5, delay=0.04)
    policy, rng = Policy.random(config, np.random.default_rng(0)), np.random.default_rng(1)
    paths = roll_out(config.plant, policy, np.zeros((2000, 8)), 3, rng)
    assert (paths.sensed - paths.states)[:, 0].std(1) == pytest.approx([0, 0, *[0.1, 0.5] * 3], rel=0.06)
    assert not paths.forces[:2].any()
    assert paths.forces[2] == pytest.approx(30 * paths.actions[0].clip(-1, 1), abs=1e-4)
    hanging = roll_out(
        config.plant, policy, np.tile([0, 0, *[np.pi, 0] * 3], (200, 1)), 1, rng, is_sampled=False
    )
    assert 30 * hanging.actions[0].clip(-1, 1) == pytest.approx(policy.act(hanging.sensed[:, 0].T), abs=1e-3)


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"poles": 4}, "poles must be a whole number from 1 to 3"),
        ({"poles": 2, "pole_mass": 0, "tip_mass": 1}, "in a chain, pole_mass must be at least"),
        ({"poles": 3, "pole_mass": 1e-4, "tip_mass": 10}, "the tip is so heavy for the rods"),
    ],
)
def test_senseless_chains_are_refused(settings, message):
    with pytest.raises(SettingError, match=message):
        Plant(**settings)


def test_a_reward_names_each_rod():
    plant, states, forces = plant_of("triple"), any_states(9, poles=3).T, np.zeros(9)
    typed = Task(reward="cos(θ1) - theta2_dot**2 + theta3").rewards(plant, states, forces)
    assert typed == pytest.approx(np.cos(states[2]) - states[5] ** 2 + states[6])
    built_in = Task(angle_weight=2)
    as_typed = Task(reward=built_in.built_in_reward(plant)).rewards(plant, states, forces)
    assert as_typed == pytest.approx(built_in.rewards(plant, states, forces))
    with pytest.raises(SettingError, match="did you mean 'theta"):
        Config.preset("double", reward="cos(theta)")


@pytest.mark.filterwarnings("ignore:.*Box observation")
def test_gymnasium_has_chains():
    env = gymnasium.make("swingup.sim.gym:SwingUp-v0", poles=2, pole_length=0.5, max_force=30)
    check_env(env.unwrapped, skip_render_check=True)
    (start,) = any_states(1, poles=2)
    env.reset(options={"state": start})
    observation, reward, *_ = env.step([0.5])
    x, speed, first, first_spin, second, second_spin = step(plant_of("double"), [start], [15])[0]
    wanted = x, speed, np.sin(first), np.cos(first), first_spin, np.sin(second), np.cos(second), second_spin
    assert observation == pytest.approx(wanted, abs=1e-5)
    assert reward == pytest.approx(-(first**2 + second**2) / 2 - 0.001 * x**2)
    assert gymnasium.make_vec("swingup.sim.gym:SwingUp-v0", 70, poles=3).reset(seed=0)[0].shape == (70, 11)
