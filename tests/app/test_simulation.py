from collections import deque

import numpy as np
import pytest
from helpers import make_simulation, play

from swingup.app.cart.simulation import REPLAY_SECONDS, Control, Start
from swingup.app.cart.spring import Spring
from swingup.policy import Config, Trainer
from swingup.sim import Plant, step


@pytest.mark.parametrize("rate", [3, 30, 144])
def test_time_is_real_at_any_frame_rate(rate):
    simulation, log = make_simulation(Control.NONE)
    for _ in range(4 * rate):
        simulation.advance(1 / rate)
    assert len(log) in (199, 200)


def test_each_logged_step_leads_to_the_next(trained):
    simulation, log = make_simulation(Control.POLICY)
    simulation.show(trained, trained.config)
    play(simulation, 2)
    table = np.array([(*entry.state, entry.force) for entry in log])
    assert table[:, 4] == pytest.approx(trained.act(table[:, :4]))
    assert step(Plant(), table[:-1, :4], table[:-1, 4]) == pytest.approx(table[1:, :4])


@pytest.mark.parametrize(("anticipation", "tolerance"), [(0.2, 0.01), (0.3, 0.02), (0.4, 0.05), (0.3, 0.08)])
def test_a_player_who_reacts_in_a_quarter_second_can_balance(anticipation, tolerance):
    simulation, _ = make_simulation(Control.MANUAL)
    seen = deque([0.0] * 15)  # at 60 frames a second
    while simulation.time < 10:  # of the cart's time, which in slow motion is longer than the player's
        _, _, theta, spin = simulation.states[0]
        assert abs(theta) < 0.3
        seen.append(theta + anticipation * spin)
        lean = seen.popleft()
        simulation.press(int(np.sign(lean)) if abs(lean) > tolerance else 0)
        simulation.advance(1 / 60)


def test_with_no_player_the_pole_falls():
    simulation, log = make_simulation(Control.MANUAL)
    play(simulation, 10)
    assert max(abs(entry.state[2]) for entry in log) > 2


def test_a_tap_between_two_steps_still_shoves():
    simulation, log = make_simulation(Control.NONE)
    simulation.press(-1)
    simulation.press(0)
    play(simulation, 1)
    assert [entry.push for entry in log[:6]] == [-10] * 5 + [0]


@pytest.mark.parametrize("is_touched", [False, True])
def test_the_cart_replays_from_hanging_until_touched(trained, is_touched):
    simulation, _ = make_simulation(Control.POLICY)
    simulation.show(trained, trained.config)
    simulation.replaying = True
    if is_touched:
        simulation.reset(Start.UPRIGHT)
    play(simulation, REPLAY_SECONDS + 0.1)
    assert (abs(simulation.states[0, 2]) < 0.2) == is_touched


@pytest.mark.parametrize("plant", [Plant(), Plant(0.2, 0.1, 0.3, dt=0.05), Plant(5, 0.25, 2, max_force=50)])
@pytest.mark.parametrize("along", [0, 0.5, 1])
def test_the_spring_brings_what_it_holds_to_the_mouse(plant, along):
    simulation, _ = make_simulation(Control.NONE, plant)
    spring = Spring(along * plant.pole_length, (1, -0.6 * along * plant.pole_length))
    simulation.grab(spring)
    play(simulation, 20)
    assert simulation.pose().point(spring.along)[0] == pytest.approx(1, abs=0.2)


def test_a_blown_up_plant_starts_again():
    simulation, _ = make_simulation(Control.NONE, Plant(pole_length=0.01, dt=0.2, integrator="euler"))
    simulation.reset(Start.RANDOM)
    play(simulation, 5)
    assert np.isfinite(simulation.states).all()


def test_a_failed_episode_of_balancing_starts_again_upright():
    simulation, log = make_simulation(Control.POLICY)
    policy = Trainer(Config.preset("cartpole-v1")).policy
    simulation.show(policy, policy.config)
    play(simulation, 10)
    starts = [entry for entry in log if entry.state[0] == entry.state[1] == 0]
    assert len(starts) > 3
    assert max(abs(entry.state[2]) for entry in starts) < 0.02
