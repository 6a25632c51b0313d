"""The classical controller beside `fast`, both on the rigs, and what each fault costs the rollout.

Usage: python bench/control.py [rivals] [rigs] [faults]
"""

import sys
import timeit
from functools import partial

import numpy as np
from fast import finished, other_plants
from yardstick import PASS_RATE, verdict_on

from swingup.policy import Config, Trainer
from swingup.policy.assessment import Verdict, evaluate, standard_starts, try_out
from swingup.policy.classical import Controller, design
from swingup.sim.plant import Plant, Task
from swingup.sim.task import hanging_starts

SEEDS = range(20)


def report(name: str, controllers: list[Controller]) -> None:
    verdicts, hanging = list(map(evaluate, controllers)), hanging_starts(np.random.default_rng(0), 256)
    clear = sum(not try_out(each, each.plant, Task(), hanging).hit_stop.any() for each in controllers)
    medians = Verdict(*np.median(verdicts, 0))
    print(
        f"{name}: {sum(each.parked >= PASS_RATE for each in verdicts)} of {len(verdicts)} park,",
        f"{clear} never hit a stop from hanging; cost {medians.cost:.0f},",
        f"up in {medians.swing_up_time:.2f} s, settled in {medians.settling_time:.2f} s,",
        f"travel {medians.peak_travel:.2f} m, effort {medians.effort:.3g}",
        flush=True,
    )


def rivals() -> None:
    print("the judge on LQR:", verdict_on(design(Plant())))
    passed = sum(evaluate(design(plant)).parked >= PASS_RATE for plant in other_plants())
    print(f"LQR parks on {passed} of 40 other plants")


def rigs() -> None:
    for preset in ("fast", "bench-rig", "short-rail"):
        report(preset, [finished(Trainer(Config.preset(preset, seed=seed))) for seed in SEEDS])
        report("  LQR", [design(Config.preset(preset).plant)])


def faults() -> None:
    policy = finished(Trainer(Config.preset()))
    plants = {
        "none": Plant(),
        "friction": Plant(cart_friction=0.1, hinge_friction=0.001),
        "rail": Plant(rail_limit=5),
        "delay and hold": Plant(delay=0.01, hold_steps=2),
        "noise": Plant(angle_noise=0.01),
    }
    for name, plant in plants.items():
        trial = partial(try_out, policy, plant, Task(), standard_starts(plant, Task(), 10_000))
        print(f"10,000 starts, {name}: {min(timeit.repeat(trial, number=1, repeat=3)):.2f} s")


if __name__ == "__main__":
    for part in (rivals, rigs, faults):
        if part.__name__ in sys.argv or len(sys.argv) == 1:
            part()
