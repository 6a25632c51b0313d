"""The classical controller beside `fast`, both on the rigs, and what each fault costs the rollout.

Usage: python bench/control.py [calm] [rigs] [faults]
"""

import sys
import timeit
from functools import partial

import numpy as np
from fast import finished
from rigs import FIRST_FRESH, FRESH_RIGS, from_hanging, is_calm, named_plants, random_rig
from yardstick import verdict_on

from swingup.policy import Config, evaluate
from swingup.policy.control.classical import design
from swingup.policy.control.controller import Controller
from swingup.policy.evaluation.diagnosis import CHATTER
from swingup.policy.evaluation.evaluator import try_out
from swingup.policy.evaluation.metrics import Metrics
from swingup.policy.evaluation.standard import PASS_RATE, Standard
from swingup.policy.rollout.trajectories import roll_out
from swingup.sim.episodes import hanging
from swingup.sim.limits import why_impossible
from swingup.sim.plant import THETA, Plant
from swingup.sim.task import UPRIGHT_ANGLE, Task

SEEDS = range(FIRST_FRESH, FIRST_FRESH + 20)


def report(name: str, controllers: list[Controller]) -> None:
    metrics = list(map(evaluate, controllers))
    medians = Metrics(*np.ma.median(np.ma.masked_invalid(metrics), 0).filled(np.nan))
    print(
        f"{name}: {sum(each.success >= PASS_RATE for each in metrics)} of {len(metrics)} succeed,",
        f"{sum(each.rest_force >= CHATTER for each in metrics)} chatter;",
        f"success {medians.success:.1%}, cost {medians.cost:.0f},",
        f"up in {medians.swing_up_time:.2f} s, settled in {medians.settling_time:.2f} s,",
        f"travel {medians.peak_travel:.2f} m, effort {medians.effort:.3g}",
        flush=True,
    )


def shortfall(plant: Plant, metrics: Metrics) -> str:
    if metrics.success >= PASS_RATE:
        return "parked, but not at rest"
    if why_impossible(plant):
        return "impossible"
    steps = Standard(plant, Task()).steps
    paths = roll_out(plant, design(plant), hanging(Plant())[None], 10 * steps)
    stays_up = (np.abs(paths.states[THETA, -steps:]) < UPRIGHT_ANGLE).all() and not paths.touches.any()
    return "up, but too late" if stays_up else "not up in ten times as long"


def calm() -> None:
    """LQR from hanging, and from all the standard starts."""
    for name, plant in named_plants().items():
        hanging = from_hanging(lqr := design(plant), plant)
        print(
            f"{name:22} {'calm' if is_calm(hanging) else 'NOT CALM'},",
            f"settled in {hanging.settling_time:.1f} s,",
            f"rest force {hanging.rest_force:.2%}; success from all starts {evaluate(lqr).success:.1%}",
        )
    shortfalls = {}
    for number in FRESH_RIGS:
        plant = random_rig(number)
        if not is_calm(metrics := from_hanging(design(plant), plant)):
            shortfalls[number] = shortfall(plant, metrics)
    print(f"not calm on {len(shortfalls)} of {len(FRESH_RIGS)} random rigs: {shortfalls}")


def rigs() -> None:
    print("the judge on LQR:", verdict_on(design(Plant())))
    for preset in ("fast", "bench-rig", "ip02", "short-rail"):
        report(preset, [finished(Config.preset(preset, seed=seed)) for seed in SEEDS])
        report("  LQR", [design(Config.preset(preset).plant)])


def faults() -> None:
    policy = finished(Config.preset())
    plants = {
        "none": Plant(),
        "friction": Plant(cart_friction=0.1, hinge_friction=0.001),
        "rail": Plant(rail_limit=5),
        "delay and hold": Plant(delay=0.01, hold_steps=2),
        "noise": Plant(angle_noise=0.01),
    }
    for name, plant in plants.items():
        evaluation = partial(try_out, policy, standard := Standard(plant, Task()), standard.starts(10_000))
        print(f"10,000 starts, {name}: {min(timeit.repeat(evaluation, number=1, repeat=3)):.2f} s")


if __name__ == "__main__":
    for part in (calm, rigs, faults):
        if part.__name__ in sys.argv or len(sys.argv) == 1:
            part()
