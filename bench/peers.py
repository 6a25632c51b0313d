"""`fast` beside its last release and the peers, timed by the yardstick's own race.

Usage: python bench/peers.py [FIRST-LAST [RIVAL ...]], by default seeds 5000-5020 against 0.3.0, jax and sb3
It needs ../shared/yardstick, and pip install jax optax stable-baselines3. Each learner has a process of its
own, and they take turns seed by seed. Most of the time goes to the judge, who is off the clock.
"""

import functools
import statistics
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path

ROOT = Path(__file__).parents[1]
sys.path.append(str(ROOT.parent / "shared" / "yardstick"))
RELEASE, RELEASE_COMMIT = "0.3.0", "9dde9e3"
MILESTONES = "upright", "parked"


def fast(seed: int) -> Iterator[Callable]:
    from swingup.policy import Config, Trainer

    trainer = Trainer(Config.preset("fast", seed=seed))
    while True:
        trainer.step()
        yield trainer.policy.act


def released(folder: str) -> str:
    """Check the last release out there, and give the folder to put on the path."""
    subprocess.run(["git", "clone", "--quiet", ROOT, f"{folder}/swingup"], check=True)
    subprocess.run(["git", "-C", f"{folder}/swingup", "checkout", "--quiet", RELEASE_COMMIT], check=True)
    return folder


@functools.cache
def learners(name: str, folder: str) -> dict[tuple[str, ...], Callable]:
    """By the milestones that each is tuned for. Loading and compiling are off the clock."""
    if name == "jax":
        import peer_jax

        return {(milestone,): peer_jax.compile_learner(best) for milestone, best in peer_jax.BEST.items()}
    if name == RELEASE:
        sys.path.insert(0, released(folder))
    learner = fast
    if name == "sb3":
        import peer_sb3
        import torch

        torch.set_num_threads(1)  # as peer_sb3 runs itself
        learner = peer_sb3.learner
    next(learner(0))
    return {MILESTONES: learner}


def seconds(name: str, folder: str, seed: int) -> dict[str, float]:
    from judge import judge
    from race import race

    races = (race(each, seed, 30, goals, judge, 0) for goals, each in learners(name, folder).items())
    return {milestone: time for times in races for milestone, time in times.items()}


def main(seeds: str = "5000-5020", *rivals: str) -> None:
    first, last = map(int, seeds.split("-"))
    names = "fast", *(rivals or (RELEASE, "jax", "sb3"))
    processes = {name: ProcessPoolExecutor(1, get_context("spawn")) for name in names}
    with tempfile.TemporaryDirectory() as folder:
        rounds = [
            {
                name: process.submit(seconds, name, folder, seed).result()
                for name, process in processes.items()
            }
            for seed in range(first, last + 1)
        ]
    for milestone in MILESTONES:
        each = {name: [round(times[name][milestone], 3) for times in rounds] for name in names}
        for name in names:
            median = statistics.median(each[name])
            ratio = median / statistics.median(each["fast"])
            print(f"{name}, {milestone}: {median:.3f} s, {ratio:.2f}× ours; {each[name]}")


if __name__ == "__main__":
    main(*sys.argv[1:])
