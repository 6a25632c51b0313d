"""The physics on any plant that is accepted, against MuJoCo at a fine time step."""

import numpy as np
import pytest
from engine import any_accepted_plant, any_start, error, mujoco_path, stepped, steps_of_a_swing
from helpers import STORED

from swingup.app.cart.simulation import Control, LiveSimulation
from swingup.app.cli import run
from swingup.app.commands.files import open_path
from swingup.policy import Config, SettingError, load_policy
from swingup.policy.control.classical import design
from swingup.policy.models.policy import Policy
from swingup.policy.rollout.trajectories import roll_out
from swingup.policy.store.run_files import load_run
from swingup.sim import Plant
from swingup.sim.physics import FLIGHTS, Coefficients, advance_to_stop
from swingup.sim.substeps import substeps

TOO_STIFF = STORED / "run-1-too-stiff"


def assert_both_agree_with_mujoco(plant, start, steps, finer, rng):
    """The forces are those that a random policy chose in the compiled rollout."""
    policy = Policy.random(Config.preset(**vars(plant)), rng)
    paths = roll_out(plant, policy, start[None], steps, rng)
    forces = plant.max_force * paths.actions[:, 0].clip(-1, 1).astype(float)
    truth = mujoco_path(plant, start, forces, finer * substeps(plant))
    assert error(start, stepped(plant, start, forces), truth) < 0.01
    assert error(start, paths.states[:, 1:, 0].T.astype(float), truth) < 0.01
    return paths


def test_heavy_friction_gives_the_terminal_speed():
    ends = stepped(Plant(cart_friction=145), [0, 0, np.pi, 0], [10] * 500)[-1]
    assert ends[1] == pytest.approx(10 / 145, rel=0.01)


@pytest.mark.parametrize("seed", range(60))
def test_a_plant_from_anywhere_in_the_accepted_range(seed):
    rng = np.random.default_rng(seed)
    plant = any_accepted_plant(rng)
    assert_both_agree_with_mujoco(plant, any_start(plant, rng), steps_of_a_swing(plant), 10, rng)


def test_a_heavy_tip_whips_a_light_cart_through_the_vertical():
    plant, start = Plant(0.003, 0, 0.067, 130, 1, 0.0013, tip_mass=1), np.array([0, 2, -2.6, -48])
    truth = mujoco_path(plant, start, np.zeros(50), 2000)
    assert error(start, stepped(plant, start, np.zeros(50)), truth) < 0.01


@pytest.mark.parametrize(
    "settings",
    [
        {},
        {"cart_friction": 145, "max_force": 200},
        {"cart_mass": 0.02},
        {"pole_length": 0.05},
        {"dt": 0.1},
        {"pole_mass": 0, "tip_mass": 0.5},
    ],
)
def test_hitting_the_stops(settings):
    rng, plant = np.random.default_rng(0), Plant(rail_limit=0.1, **settings)
    for side in (-1, 1):
        start = side * np.array([0.09, 2, 2, 3])
        assert assert_both_agree_with_mujoco(plant, start, steps_of_a_swing(plant), 1000, rng).touches.any()


def test_a_cart_held_against_a_stop_is_a_fixed_pivot():
    plant, times = Plant(rail_limit=1), 0.02 * np.arange(1, 21)
    x, speed, theta, _ = stepped(plant, [1, 0, 0.02, 0], [10] * 20).T
    assert (x == 1).all()
    assert (speed == 0).all()
    assert theta == pytest.approx(0.02 * np.cosh(np.sqrt(1.5 * 9.8) * times), rel=1e-3)


def test_a_cart_that_grazes_a_stop_loses_no_time():
    c, rng = Coefficients.of(Plant(rail_limit=1, pole_mass=1)), np.random.default_rng(0)
    theta, spin, forces = rng.uniform(-1, 1, (3, 10_000)) * [[np.pi], [12], [10]]
    left, state = c.substep, (np.ones(10_000), -(10 ** rng.uniform(-12, 0, 10_000)), theta, spin)
    for _ in range(FLIGHTS):
        state, left = advance_to_stop(c, left, [*state], forces)
    assert not left.any()


def test_a_touch_between_two_time_steps_is_noticed():
    plant = Plant(rail_limit=1)
    paths = roll_out(plant, design(plant), np.array([[0.999, 1, -0.3, 0]]), 1)
    assert (paths.states[0, 1, 0] < 1, paths.touches[0, 0]) == (True, True)


def test_the_default_plant_and_gymnasiums_take_one_step():
    assert substeps(Plant()) == substeps(Plant(integrator="euler", dt=0.1, pole_length=0.1)) == 1


def test_lqr_is_designed_for_the_plant_as_it_is_simulated():
    plant = Plant(cart_friction=145, max_force=1000)
    states = roll_out(plant, design(plant), np.array([[0, 0, 0.05, 0]]), 500).states
    assert abs(states[2, -1, 0]) < 1e-3


@pytest.mark.parametrize(
    ("settings", "reason"),
    [
        ({"cart_friction": 1e4, "cart_mass": 0.01}, "cart's friction"),
        ({"hinge_friction": 1e4}, "hinge's friction"),
        ({"max_force": 1e6, "cart_mass": 0.001}, "motor is so strong"),
        ({"pole_length": 0.01, "gravity": 1000, "dt": 0.2}, "pole is so quick"),
        ({"tip_mass": 1e4}, "tip is so heavy"),
        ({"rail_limit": 1e-300}, "rail is so short"),
    ],
)
def test_an_absurd_plant_is_refused_with_the_reason(settings, reason):
    with pytest.raises(SettingError, match=f"{reason}.*substeps, and the limit is 500"):
        Plant(**settings)


def test_a_stored_plant_that_is_too_stiff_opens_and_only_simulating_it_is_refused(watching, capsys):
    expected = np.loadtxt(TOO_STIFF / "forces.csv", delimiter=",", skiprows=1)
    assert load_policy(TOO_STIFF).act(expected[:, :4]) == pytest.approx(expected[:, 4], abs=1e-6)
    assert load_run(TOO_STIFF).config.plant.cart_friction == 1000
    assert (run(["eval", str(TOO_STIFF)]), "cannot be simulated" in capsys.readouterr().err) == (1, True)
    for path in (TOO_STIFF, TOO_STIFF / "policy.safetensors"):
        open_path(watching.session, path)
        watching.frames(2)
        assert "cannot be simulated" in watching.session.notices.shown.text


def test_the_cart_on_screen_slows_down_for_a_stiff_plant_and_drops_what_would_be_too_stiff():
    simulation = LiveSimulation(Config.preset(), Control.NONE)
    simulation.alter({"cart_friction": 5000})
    assert simulation.speed < 0.25
    simulation.show(None, Config.preset(cart_mass=0.05))
    assert (simulation.plant.cart_friction, simulation.speed) == (0, 1)
