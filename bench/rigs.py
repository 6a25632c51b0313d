"""The rigs that every controller is tried on, and what it means to be calm on one."""

import dataclasses
import math

import numpy as np

from swingup.policy import Config
from swingup.policy.config.presets import PRESETS
from swingup.policy.control.controller import Controller
from swingup.policy.evaluation.diagnosis import CHATTER
from swingup.policy.evaluation.evaluator import try_out
from swingup.policy.evaluation.metrics import Metrics
from swingup.policy.evaluation.standard import PASS_RATE, Standard
from swingup.sim.episodes import hanging
from swingup.sim.plant import Plant
from swingup.sim.task import Task

FIRST_FRESH = 5000  # tuning keeps to the rigs and the seeds from 100 up to this one
FRESH_RIGS = range(FIRST_FRESH, FIRST_FRESH + 400)  # a hundred would leave the share in doubt by 4%
METHODS = [
    name for name in PRESETS if not (plant := Config.preset(name).plant).rail_limit and plant.poles == 1
]  # the presets that are no rig and no chain


def named_plants() -> dict[str, Plant]:
    plants = {"the default plant": Plant()}
    for name in ("bench-rig", "ip02"):
        plant = Config.preset(name).plant
        plants |= {f"`{name}` at {rate} Hz": dataclasses.replace(plant, dt=1 / rate) for rate in (50, 100)}
    plants |= {"`short-rail`": Config.preset("short-rail").plant, "2.5 N": Plant(max_force=2.5)}
    plants |= {"a delay of 0.06 s": Plant(delay=0.06)}
    return plants | {f"`dt` {dt}": Plant(dt=dt) for dt in (0.002, 0.005, 0.01, 0.05)}


def random_rig(number: int) -> Plant:
    """Each size is uniform in its logarithm. The published rigs' frictions are at the top of the ranges."""
    rng = np.random.default_rng([15, number])

    def between(low: float, high: float, share: float = 1) -> float:
        """Or 0, for all but this share of the rigs."""
        return math.exp(rng.uniform(math.log(low), math.log(high))) * (rng.random() < share)

    cart, length = between(0.2, 5), between(0.15, 4)
    bare = Plant(cart, cart * between(0.05, 0.5), length)
    critical_damping = 2 * math.sqrt(bare.inertia * bare.moment * bare.gravity)
    return Plant(
        cart,
        bare.pole_mass,
        length,
        max_force=between(0.2, 3) * bare.mass * bare.gravity,
        cart_friction=between(0.1, 3.5, 2 / 3) * bare.mass * bare.swing_rate,
        hinge_friction=between(0.001, 0.04, 2 / 3) * critical_damping,
        rail_limit=between(0.6, 4, 2 / 3) * length,
    )


def from_hanging(controller: Controller, plant: Plant) -> Metrics:
    """The standard test, from 64 of its hanging starts. One of them is exactly at rest."""
    standard = Standard(plant, Task())
    starts = standard.starts(256)[:64]
    starts[0] = hanging(Plant())
    return Metrics.of(try_out(controller, standard, starts), standard)


def is_calm(metrics: Metrics) -> bool:
    return metrics.success >= PASS_RATE and metrics.rest_force < CHATTER
