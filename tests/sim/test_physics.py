import numpy as np
import pytest
from helpers import any_states, difference, energy

from swingup.policy import Config
from swingup.policy.models.policy import Policy
from swingup.policy.rollout.trajectories import Restarts, roll_out
from swingup.sim import Plant, step
from swingup.sim.physics import Coefficients, rates, wrap

OTHER_PLANT = Plant(0.23, 0.087, 0.395, 9.81, 3.1, 0.01)


@pytest.mark.parametrize(
    ("theta", "spin", "force", "expected"),
    [(0, 0, 10, (9.756098, -14.634146)), (np.pi / 2, 2, 0, (0.181818, 14.7))],
)
def test_accelerations(theta, spin, force, expected):
    assert rates(Coefficients.of(Plant()), [0, 0, theta, spin], force)[1::2] == pytest.approx(
        expected, abs=1e-6
    )


@pytest.mark.parametrize("plant", [Plant(), OTHER_PLANT])
def test_energy_is_conserved(plant):
    states = np.array([[0, 0, np.pi / 2, 0]])
    before = energy(plant, states)
    for _ in range(500):
        states = step(plant, states, [0])
        assert abs(energy(plant, states) - before) < 1e-6


def test_the_unstable_eigenvalue():
    jacobian = step(Plant(), 1e-7 * np.eye(4), np.zeros(4)).T / 1e-7
    assert np.log(np.linalg.eigvals(jacobian).real.max()) / Plant().dt == pytest.approx(3.97185, abs=1e-5)


def test_the_swing_rate_is_that_of_the_uniform_rod_that_swings_alike():
    assert OTHER_PLANT.swing_rate == np.sqrt(9.81 / 0.395)
    assert Plant(1, 0, 2, tip_mass=0.3).swing_rate == pytest.approx(Plant(1, 0.1, 3).swing_rate)


@pytest.mark.parametrize("make", [Plant, Plant.as_stored])
def test_a_pole_with_no_mass_at_all_is_refused(make):
    with pytest.raises(ValueError, match="pole_mass and tip_mass must come to"):
        make(pole_mass=0)


def test_wrap():
    assert wrap(-4) == pytest.approx(2.283185, abs=1e-6)
    assert wrap(np.pi) == -np.pi


def test_force_is_clipped():
    states = any_states(2)
    assert np.array_equal(step(Plant(), states, [99, -99]), step(Plant(), states, [10, -10]))


@pytest.mark.parametrize(("states", "forces"), [(np.zeros(4), [0]), (np.zeros((3, 4)), np.zeros((3, 1)))])
def test_wrong_shapes_are_refused(states, forces):
    with pytest.raises(ValueError, match="must have shape"):
        step(Plant(), states, forces)


def test_a_step_agrees_with_the_judge(judge):
    states, forces = any_states(1000), np.random.default_rng(1).uniform(-15, 15, 1000)
    assert difference(step(Plant(), states, forces), judge.step(states, forces)) < 1e-12


@pytest.mark.parametrize(
    "settings",
    [
        {},
        {"mirror": False, "depth": 2, "width": 7},
        {"depth": 0},
        {"width": 1},
        vars(OTHER_PLANT),
        {"activation": "tanh", "depth": 2},
        {"activation": "relu", "inputs": "plain"},
        {"policy": "softmax", "integrator": "euler"},
        {"policy": "linear-softmax", "forces": 21, "mirror": False},
    ],
)
def test_the_kernel_agrees_with_step_and_act(settings):
    config = Config.preset("fast", **settings)
    policy, limit = Policy.random(config, np.random.default_rng(0)), config.plant.max_force
    starts = any_states(150)  # not a whole number of lanes
    states, actions, *_ = roll_out(config.plant, policy, starts, 3)
    for t in range(3):
        assert limit * actions[t].clip(-1, 1) == pytest.approx(policy.act(states[:, t].T), abs=1e-4)
    states, actions, *_ = roll_out(config.plant, policy, starts, 3, np.random.default_rng(1))
    assert policy.network.forces or np.abs(actions).max() > 1  # recorded before clipping
    for t in range(3):
        assert difference(step(config.plant, states[:, t].T, limit * actions[t]), states[:, t + 1].T) < 1e-4


def test_a_restart_puts_one_cart_at_its_new_start_and_it_runs_on_from_there():
    policy, where = Policy.random(Config.preset(), np.random.default_rng(0)), np.zeros((3, 70), bool)
    where[1, 66] = True
    plain, restarted = (
        roll_out(Plant(), policy, any_states(70), 3, restarts=restarts).states
        for restarts in (None, Restarts(where, np.array([[1, 0, 0.5, 0]])))
    )
    assert np.argwhere((plain != restarted).any(0)).tolist() == [[2, 66], [3, 66]]
    assert restarted[:, 3, 66] == pytest.approx([1, 0, 0.5, 0], abs=0.3)
