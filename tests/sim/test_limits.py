"""The claim that a pole cannot be swung up, against a search that tries to."""

import dataclasses
import math
import re

import numpy as np
import pytest

from swingup.app.cli import run
from swingup.sim import Plant
from swingup.sim.limits import why_impossible
from swingup.sim.physics import Coefficients, move
from swingup.sim.scales import Scales


def highest_swing(plant, seconds=25, count=150):
    """In degrees from hanging, before any stop is touched: the best of many bang-bang laws."""
    c, scales, rng = Coefficients.of(plant), Scales.of(plant), np.random.default_rng(0)
    weights = rng.normal(size=(5, count)) * (rng.random((5, count)) < 0.7)
    states, is_clear, highest = np.tile([0, 0, 1e-3 - np.pi, 0], (count, 1)), np.ones(count, bool), 0
    for _ in range(round(seconds / plant.dt)):
        x, speed, theta, spin = states.T
        sin, cos, spin = np.sin(theta), np.cos(theta), spin / scales.rate
        stopping = (x + speed * abs(speed) * plant.mass / plant.max_force) / (plant.rail_limit or math.inf)
        parts = spin * cos, sin * cos, sin * spin**2, sin, -stopping
        forces = np.sign(np.where(abs(stopping) > 0.7, -stopping, (weights * parts).sum(0)))
        states = move(c._replace(rail_limit=0), states, plant.max_force * forces)
        is_clear &= abs(states[:, 0]) < (plant.rail_limit or math.inf)
        highest = max(highest, np.pi - abs(states[is_clear, 2]).min(initial=np.pi))
    return math.degrees(highest)


def just_impossible(plant):
    """With the least friction in its hinge that is said to be too much."""
    low, high = 1e-3, 30.0
    unit = plant.inertia * Scales.of(plant).rate
    for _ in range(12):
        middle = math.sqrt(low * high)
        is_impossible = why_impossible(dataclasses.replace(plant, hinge_friction=middle * unit))
        low, high = (low, middle) if is_impossible else (middle, high)
    return dataclasses.replace(plant, hinge_friction=high * unit)


@pytest.mark.parametrize(
    ("plant", "cause", "slack"),
    [
        (Plant(max_force=1), "with 1 N", 2),
        (Plant(), "with 10 N", 1.15),
        (Plant(1, 0, 0.6, max_force=4, tip_mass=1), "with 4 N", 1.15),
        (Plant(max_force=2, cart_friction=1), "with 2 N", 5),
        (Plant(cart_friction=30), "against the cart's friction", 3),
        (Plant(rail_limit=0.01, dt=0.01), "on so short a rail", None),
    ],
)
def test_no_search_beats_the_bound_and_one_comes_near_it(plant, cause, slack):
    plant = just_impossible(plant)
    sentence = why_impossible(plant)
    assert sentence.endswith(f"{cause}.")
    assert highest_swing(plant) < int(re.search(r"(\d+)°", sentence)[1])
    if slack:
        assert highest_swing(dataclasses.replace(plant, hinge_friction=plant.hinge_friction / slack)) > 175


def test_train_and_eval_say_why(capsys):
    sentence = why_impossible(Plant(hinge_friction=0.1))
    assert sentence.startswith("No controller can swing this pole up: ")
    for command in ("train --iterations 1 --out a", "eval lqr --starts 64", "eval lqr --starts 64 --json"):
        assert run([*command.split(), "--hinge-friction", "0.1"]) == 0
        assert sentence.split("°")[1] in capsys.readouterr().out


def test_with_a_free_hinge_nothing_is_ruled_out():
    assert not why_impossible(Plant(max_force=0.01, rail_limit=0.01))
