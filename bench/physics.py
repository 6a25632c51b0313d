"""How far `step` is from MuJoCo at a fine time step, on random plants, and what substeps and stops cost.

Usage: python bench/physics.py [PLANTS]
"""

import sys
import timeit
from functools import partial
from pathlib import Path

import numpy as np

from swingup.assets import EXAMPLES
from swingup.policy import load_policy
from swingup.policy.rollout.trajectories import roll_out
from swingup.policy.runtime.process import computing
from swingup.sim import Plant
from swingup.sim.substeps import substeps

sys.path.append(str(Path(__file__).resolve().parents[1] / "tests"))
from engine import any_accepted_plant, any_start, error, mujoco_path, stepped, steps_of_a_swing


def any_rig(rng: np.random.Generator, poles: int = 1) -> Plant:
    """Of a laboratory's size, on a rail so short that most carts hit a stop."""
    low, high = np.log([[0.05, 0.02, 0.1, 1, 0.005, 0.01, 1e-5, 0.05], [5, 2, 4, 100, 0.1, 50, 0.01, 1]])
    cart, pole, length, force, dt, drag, hinge, rail = np.exp(rng.uniform(low, high))
    faults = {"cart_friction": drag, "hinge_friction": hinge, "rail_limit": rail * length}
    return Plant(cart, pole / poles, length / poles, max_force=force, dt=dt, poles=poles, **faults)


def accuracy(name: str, draw, count: int, finer: int) -> None:
    rng, errors = np.random.default_rng(2027), []
    for _ in range(count):
        plant = draw(rng)
        start, forces = any_start(plant, rng), plant.max_force * rng.uniform(-1, 1, steps_of_a_swing(plant))
        truth = mujoco_path(plant, start, forces, finer * substeps(plant))
        errors.append(error(start, stepped(plant, start, forces), truth))
    median, most, worst = np.percentile(errors, [50, 99, 100])
    print(
        f"{name}: {np.sum(np.array(errors) < 0.01)} of {count} within 1%; "
        f"median {median:.1e}, 99th percentile {most:.1e}, worst {worst:.1e}",
        flush=True,
    )


def speed() -> None:
    policy, starts = (
        load_policy(next(each for each in EXAMPLES if each.stem == "expert")),
        np.random.default_rng(0).uniform(-1, 1, (256, 4)),
    )
    for settings in ({}, {"rail_limit": 1.8}, {"cart_friction": 145}, {"cart_friction": 1e4}):
        with computing(threads=1):
            work = partial(roll_out, plant := Plant(**settings), policy, starts, 500)
            seconds = min(timeit.repeat(work, number=1, repeat=20))
        print(
            f"{settings}: {substeps(plant)} substeps, {256 * 500 / seconds / 1e6:.3g} million steps a second"
        )


if __name__ == "__main__":
    plants = int(sys.argv[1]) if sys.argv[1:] else 1000
    speed()
    accuracy("the whole accepted range", any_accepted_plant, plants, 10)
    accuracy("rigs on short rails", any_rig, plants // 10, 2000)
    for poles in (2, 3):
        accuracy(f"{poles} rods, the whole range", partial(any_accepted_plant, poles=poles), plants // 10, 10)
        accuracy(f"{poles} rods on short rails", partial(any_rig, poles=poles), plants // 100, 1000)
