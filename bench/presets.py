"""How each preset's final policies do over seeds, as a Markdown table. One run on each core at a time.

Usage: python bench/presets.py [FIRST-LAST [PRESET ...]], by default seeds 5000-5019 on the usual plant
The outside judge scores the policies if ../shared/yardstick is there; otherwise `evaluate` does.
"""

import math
import statistics
import sys
from concurrent.futures import ProcessPoolExecutor
from itertools import repeat
from typing import NamedTuple

import gymnasium
from rigs import METHODS
from yardstick import verdict_on

from swingup.policy import Config, Trainer
from swingup.policy.config.schedules import worlds_at
from swingup.policy.evaluation.evaluator import curve_metrics
from swingup.policy.evaluation.standard import PASS_RATE
from swingup.policy.models.policy import Policy
from swingup.policy.store.history import is_milestone


class Result(NamedTuple):
    policy: Policy
    seconds: float
    first_upright: float  # the iteration, by its curve


def run(preset: str, seed: int) -> Result:
    trainer, first = Trainer(Config.preset(preset, seed=seed, threads=1)), math.inf
    is_swing_up = trainer.config.task.goal == "swing-up"
    for _ in range(trainer.config.run.iterations):
        iteration = trainer.step().iteration
        if (
            is_swing_up
            and first > iteration
            and is_milestone(iteration)
            and curve_metrics(trainer.policy).upright >= PASS_RATE
        ):
            first = iteration
    return Result(trainer.policy, trainer.stats.seconds, first)


def gymnasium_score(policy: Policy, episodes: int = 100) -> float:
    world, total = gymnasium.make("CartPole-v1"), 0.0
    for seed in range(episodes):
        (state, _), is_over = world.reset(seed=seed), False
        while not is_over:
            state, reward, has_failed, is_cut, _ = world.step(int(policy.act([state])[0] > 0))
            total, is_over = total + float(reward), has_failed or is_cut
    return total / episodes


def cells(results: list[Result]) -> list[str]:
    policies, seconds, firsts = zip(*results, strict=True)
    config = policies[0].config
    worlds = worlds_at(config, config.run.iterations - 1)
    size = [
        f"{config.run.iterations:,} × {worlds * config.batch_length:,}",
        f"{max(seconds):.1f}",
    ]
    if config.task.goal == "balance":
        passed = sum(gymnasium_score(each) >= 475 for each in policies)
        return [*size, "", "", "", f"Gymnasium: 475 or more on {passed} of {len(results)}"]
    upright, parked, costs = zip(*map(verdict_on, policies), strict=True)
    passes = [
        f"{sum(share >= PASS_RATE for share in shares)} of {len(results)}" for shares in (upright, parked)
    ]
    spread = f"{statistics.median(costs):,.0f} ({min(costs):,.0f} to {max(costs):,.0f})"
    return [*size, f"{statistics.median(firsts):g}", *passes, spread]


def main(seeds: str = "5000-5019", *presets: str) -> None:
    first, last = map(int, seeds.split("-"))
    print("| preset | iterations × last batch | seconds | first upright | `upright` | `parked` | cost |")
    print("| --- " * 7 + "|")
    with ProcessPoolExecutor() as pool:
        runs = {name: pool.map(run, repeat(name), range(first, last + 1)) for name in presets or METHODS}
        for name, results in runs.items():
            print(f"| `{name}` | {' | '.join(cells(list(results)))} |", flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
