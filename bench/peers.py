"""`fast` beside both peers, one after another in one run, timed by the yardstick's own race.

Usage: python bench/peers.py [--no-sb3]
It needs ../shared/yardstick, and pip install jax optax stable-baselines3.
"""

import sys
from collections.abc import Callable, Iterator

import yardstick  # noqa: F401  (puts the peers on the path)

from swingup.policy import Config, Trainer

SEEDS = range(9)


def ours(seed: int) -> Iterator[Callable]:
    trainer = Trainer(Config.preset("fast", seed=seed))
    while True:
        trainer.step()
        yield trainer.policy.act


def report(name: str, times: dict, our_times: dict) -> None:
    for milestone, each in times["each"].items():
        median = times[milestone]
        print(
            f"{name}, {milestone}: {median:.3f} s, {median / our_times[milestone]:.1f}× ours; {each}",
            flush=True,
        )


def main() -> None:
    import peer_jax
    from race import medians

    next(ours(0))  # like the peers' compilation, loading is off the clock
    our_times = medians(ours, SEEDS, budget_s=5)
    report("swingup", our_times, our_times)
    for milestone, settings in peer_jax.BEST.items():
        learner = peer_jax.compile_learner(settings)
        report("JAX PPO", medians(learner, SEEDS, budget_s=5, milestones=(milestone,)), our_times)
    if "--no-sb3" not in sys.argv:
        import peer_sb3
        import torch

        torch.set_num_threads(1)  # as peer_sb3 runs itself
        next(peer_sb3.learner(0))
        report("Stable-Baselines3 PPO", medians(peer_sb3.learner, SEEDS, budget_s=30), our_times)


if __name__ == "__main__":
    main()
