"""Searches for the classical controller's gains, those of policy/classical.py and policy/tuning.py.

Usage: python bench/tune_classical.py [GENERATIONS]
It needs pip install cma. It lowers the task's own cost, on starts that no reported figure uses, while
parking on a spread of plants and keeping off a short rail's stops.
"""

import dataclasses
import sys

import cma
import numpy as np

from swingup.policy.config.tuning import Tuning
from swingup.policy.control.classical import Swing, design
from swingup.policy.evaluation.evaluator import try_out
from swingup.policy.evaluation.standard import Standard
from swingup.sim.episodes import HANGING, fitted_to, hanging_starts, random_starts
from swingup.sim.plant import Plant
from swingup.sim.task import Task

# With how much its cost counts, and how many starts it gets.
PLANTS = (
    (Plant(), 1.0, 512),
    (Plant(0.23, 0.087, 0.395, max_force=3.1), 0.1, 64),
    (Plant(rail_limit=1.8), 0.1, 128),
    (Plant(3, 0.6, 1.7, max_force=22), 0.03, 64),
    (Plant(0.4, 0.03, 0.4, max_force=11), 0.03, 64),
    (Plant(1, 0.4, 0.6, max_force=8), 0.03, 64),
    (Plant(delay=0.02), 0.03, 64),
)
FIRST = np.array([*Swing(), *dataclasses.astuple(Tuning())[:4]])  # R is held, since only Q/R matters


def gains(logarithms: np.ndarray) -> tuple[Tuning, Swing]:
    numbers = [float(f"{number:.3g}") for number in FIRST * np.exp(logarithms.clip(-7, 7))]
    return Tuning(*numbers[-4:]), Swing(*numbers[:-4])


def loss(logarithms: np.ndarray, seed: int) -> float:
    rng, total = np.random.default_rng(seed), 0.0
    for plant, weight, count in PLANTS:
        hanging = count // 4
        starts = np.vstack([HANGING, hanging_starts(rng, hanging - 1), random_starts(rng, count - hanging)])
        outcomes = try_out(
            design(plant, *gains(logarithms)), Standard(plant, Task()), fitted_to(plant, starts)
        )
        misses = 2 - outcomes.parked.mean() - outcomes.upright.mean()
        stops = outcomes.hit_stop[:hanging].mean() + 0.3 * outcomes.hit_stop.mean()
        total += weight * (
            np.log(-outcomes.reward.mean()) + 0.1 * outcomes.settling_time.clip(0, 20).mean() / 10
        )
        total += max(weight, 0.4) * (misses + stops)
    return total


if __name__ == "__main__":
    search = cma.CMAEvolutionStrategy(0 * FIRST, 0.5, {"seed": 1, "popsize": 20, "verbose": -9})
    for generation in range(int(sys.argv[1]) if sys.argv[1:] else 200):
        tried = search.ask()
        search.tell(tried, [loss(each, generation) for each in tried])
        if generation % 20 == 0:
            print(generation, loss(search.mean, 10**6), flush=True)
    print(*gains(search.mean), sep="\n")
