"""A real plant's faults: friction, end stops, noise, delay and a slow controller."""

import numpy as np
import pytest
from engine import mujoco_path
from helpers import EXPERT, any_states, train

from swingup.policy import Config, evaluate, load_policy
from swingup.policy.control.classical import design
from swingup.policy.evaluation.evaluator import own_standard, try_out
from swingup.policy.rollout.trajectories import roll_out
from swingup.policy.rollout.worlds import Worlds
from swingup.sim import Plant, step
from swingup.sim.episodes import hanging_starts
from swingup.sim.hardware import LiveHardware
from swingup.sim.physics import Coefficients, stop_at_ends, wrap
from swingup.sim.substeps import substeps


@pytest.mark.parametrize(
    "plant",
    [
        Plant(cart_friction=2.0),
        Plant(hinge_friction=0.03),
        Plant(0.23, 0.087, 0.395, max_force=3.1, cart_friction=0.6, hinge_friction=0.002),
    ],
)
def test_friction_agrees_with_mujoco(plant):
    states, forces = any_states(50), np.random.default_rng(0).uniform(-3, 3, 50)
    for state, force, ours in zip(states, forces, step(plant, states, forces), strict=True):
        assert ours == pytest.approx(mujoco_path(plant, state, [force], substeps(plant))[0], abs=1e-11)


def test_a_stop_takes_the_carts_speed_and_keeps_the_poles_momentum_about_the_hinge():
    c, (_, speed, theta, spin) = Coefficients.of(Plant(rail_limit=1)), any_states(200).T
    x, speed_after, _, spin_after = stop_at_ends(c, [np.full(200, 1.05), speed, theta, spin])
    assert (x == 1).all()
    assert np.array_equal(speed_after, np.minimum(speed, 0))
    coupling = Plant().moment * np.cos(theta)
    assert coupling * speed_after + Plant().inertia * spin_after == pytest.approx(
        coupling * speed + Plant().inertia * spin
    )


def test_a_cart_that_is_pushed_at_a_stop_rests_there_and_can_leave():
    plant, states = Plant(rail_limit=0.5, hinge_friction=0.05), np.array([[0, 0, -np.pi, 0]])
    for _ in range(1000):
        states = step(plant, states, [10])
        assert states[0, 0] <= 0.5
    assert states[0, :2].tolist() == [0.5, 0]
    assert abs(states[0, 2]) == pytest.approx(np.pi, abs=0.02)
    assert step(plant, states, [-10])[0, 1] < 0


@pytest.mark.parametrize(
    ("faults", "expected"),
    [
        ({}, [1, 2, 3, 4, 5, 6, 7]),
        ({"delay": 0.06}, [0, 0, 0, 1, 2, 3, 4]),
        ({"delay": 0.005}, [0.75, 1.75, 2.75, 3.75, 4.75, 5.75, 6.75]),
        ({"hold_steps": 3}, [1, 1, 1, 4, 4, 4, 7]),
        ({"delay": 0.03, "hold_steps": 2}, [0, 0.5, 1, 2, 3, 4, 5]),
    ],
)
def test_the_motor_hears_late_and_seldom(faults, expected):
    hardware = LiveHardware(Plant(**faults), 1, np.random.default_rng(0))
    assert [hardware.pass_on(np.array([command]))[0] for command in range(1, 8)] == pytest.approx(expected)


FAULTY = Plant(
    cart_friction=0.5,
    hinge_friction=0.01,
    rail_limit=1,
    delay=0.03,
    hold_steps=2,
    position_noise=0.1,
    spin_noise=0.4,
    max_force=8,
)


@pytest.mark.parametrize("controller", [load_policy(EXPERT), design(Plant())], ids=["policy", "lqr"])
def test_the_compiled_rollout_has_the_same_faults(controller):
    starts = any_states(100) * [0.1, 1, 1, 0.5]
    paths, hardware = roll_out(FAULTY, controller, starts, 12), LiveHardware(FAULTY, 100, None)
    assert (paths.sensed - paths.states)[[0, 1, 3]].std((1, 2)) == pytest.approx([0.1, 0, 0.4], rel=0.06)
    assert (abs(paths.states[0]) == 1).any()
    for t in range(12):
        commands = controller.act(paths.sensed[:, t].T).clip(-8, 8)
        after = step(FAULTY, paths.states[:, t].T, hardware.pass_on(commands))
        assert wrap(after - paths.states[:, t + 1].T) == pytest.approx(0, abs=1e-3)


@pytest.mark.parametrize(("action_time", "held"), [(0, 1), (0.35, 6)])
def test_training_holds_its_actions_carries_commands_over_and_sees_only_the_sensors(action_time, held):
    config = Config.preset(
        delay=0.04, hold_steps=3, horizon=10, episode_steps=10_000, action_time=action_time
    )
    policy, worlds = train(config, 0).policy, Worlds(np.random.default_rng(0))
    first, second = (worlds.run(config, policy, 8) for _ in range(2))
    hardware, actions = LiveHardware(config.plant, 8, None), np.vstack([first.actions, second.actions])
    forces = [hardware.pass_on(10 * each.clip(-1, 1)) for each in actions.repeat(held, 0)]
    for t in range(10):
        after = second.states[:, t].T
        for force in forces[held * (10 + t) :][:held]:
            after = step(config.plant, after, force)
        assert wrap(after - second.states[:, t + 1].T)[1:] == pytest.approx(0, abs=1e-3)  # cart 0 restarts
    batch = Worlds(np.random.default_rng(0)).collect(config.replace(speed_noise=3), policy)
    assert batch.states[1].diff(dim=0).std() > 3


@pytest.mark.parametrize("preset", ["bench-rig", "ip02", "short-rail"])
def test_fast_learns_on_the_rigs(preset):
    config = Config.preset(preset, seed=1)
    assert config.learner == Config.preset("fast").learner
    policy = train(config, config.run.iterations).policy
    assert evaluate(policy).success >= 0.95
    hanging = try_out(
        policy, own_standard(policy), hanging_starts(policy.plant, np.random.default_rng(0), 200)
    )
    assert (hanging.success.all(), hanging.hit_stop.any()) == (True, False)
