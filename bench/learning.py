"""The rollout's speed, and how a preset's final policies do over seeds.

Usage: python bench/learning.py [PRESET [SEEDS]]
The outside judge scores the policies if ../shared/yardstick is there; otherwise `evaluate` does.
"""

import sys
import time
import timeit
from functools import partial
from pathlib import Path

import numpy as np

from swingup.policy import Config, Trainer
from swingup.policy.evaluation import evaluate, fixed_starts, mean_paths
from swingup.policy.rollout import roll_out
from swingup.policy.snapshot import Policy
from swingup.sim.task import HANGING, UPRIGHT_ANGLE

YARDSTICK = Path(__file__).resolve().parents[2] / "shared" / "yardstick"


def rollout_speed(**settings: object) -> float:
    """Millions of steps a second on one core, drawing the noise included."""
    config, rng = Config.preset(**settings), np.random.default_rng(0)
    run = partial(roll_out, config.plant, Policy.random(config, rng), fixed_starts(256))
    times = timeit.repeat(lambda: run(rng.standard_normal((250, 256), np.float32)), number=1, repeat=15)
    return 256 * 250 / float(np.median(times)) / 1e6


def verdict_on(policy: Policy) -> tuple[float, ...]:
    if not YARDSTICK.is_dir():
        return evaluate(policy)
    sys.path.append(str(YARDSTICK))
    from judge import judge

    return judge(policy.act)[:3]


def main(preset: str = "fast", seeds: str = "10") -> None:
    for width, depth in ((16, 1), (16, 2), (64, 2), (256, 2)):
        print(f"rollout, {depth}×{width}: {rollout_speed(width=width, depth=depth):.1f}M steps/s")
    print("seed  seconds  upright  parked    cost  up from rest")
    for seed in range(int(seeds)):
        began, trainer = time.perf_counter(), Trainer(Config.preset(preset, seed=seed))
        for _ in range(trainer.config.run.iterations):
            trainer.step()
        seconds, (upright, parked, cost) = time.perf_counter() - began, verdict_on(trainer.policy)
        is_up = (abs(mean_paths(trainer.policy, HANGING[None], 500)[2, 350:]) < UPRIGHT_ANGLE).all()
        print(f"{seed:4} {seconds:8.1f} {upright:8.3f} {parked:7.3f} {cost:7.1f}  {is_up}", flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
