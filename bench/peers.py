"""`fast` beside both peers in one run, timed by the yardstick's own race.

Usage: python bench/peers.py [--no-sb3]
It needs ../shared/yardstick, and pip install jax optax stable-baselines3. It takes a quarter of an hour,
mostly in the judge, who is off the clock.
"""

import sys
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor

import yardstick  # noqa: F401  (puts the peers on the path)
from race import medians

from swingup.policy import Config

SEEDS = range(21)


def ours() -> list[dict]:
    from swingup.policy import Trainer

    def learner(seed: int) -> Iterator[Callable]:
        trainer = Trainer(Config.preset("fast", seed=seed))
        while True:
            trainer.step()
            yield trainer.policy.act

    next(learner(0))  # like the peers' compilation, loading is off the clock
    return [medians(learner, SEEDS, budget_s=5)]


def jax_ppo() -> list[dict]:
    import peer_jax

    return [
        medians(peer_jax.compile_learner(settings), SEEDS, budget_s=5, milestones=(milestone,))
        for milestone, settings in peer_jax.BEST.items()
    ]


def sb3_ppo() -> list[dict]:
    import peer_sb3
    import torch

    torch.set_num_threads(1)  # as peer_sb3 runs itself
    next(peer_sb3.learner(0))
    return [medians(peer_sb3.learner, SEEDS, budget_s=30)]


def main() -> None:
    controllers = {"swingup": ours, "JAX PPO": jax_ppo, "Stable-Baselines3 PPO": sb3_ppo}
    if "--no-sb3" in sys.argv:
        controllers.popitem()
    our_times: dict = {}
    for name, controller in controllers.items():
        with ProcessPoolExecutor(1) as process:  # so that no library's threads outlive its turn
            races = process.submit(controller).result()
        our_times = our_times or races[0]
        for times in races:
            for milestone, each in times["each"].items():
                ratio = times[milestone] / our_times[milestone]
                print(f"{name}, {milestone}: {times[milestone]:.3f} s, {ratio:.1f}× ours; {each}", flush=True)


if __name__ == "__main__":
    main()
