"""`fast` beside both peers, one after another in one run, timed by the yardstick's own race.

Usage: python bench/peers.py   (needs ../shared/yardstick, and pip install jax optax stable-baselines3)
"""

from collections.abc import Callable, Iterator

import yardstick  # noqa: F401  (puts the peers on the path)

from swingup.policy import Config, Trainer

SEEDS = range(9)
MILESTONES = ("upright", "parked")


def ours(seed: int) -> Iterator[Callable]:
    trainer = Trainer(Config.preset("fast", seed=seed))
    while True:
        trainer.step()
        yield trainer.policy.act


def main() -> None:
    import peer_jax
    import peer_sb3
    import torch
    from race import medians

    torch.set_num_threads(1)  # as peer_sb3 runs itself
    for learner in (ours, peer_sb3.learner):
        next(learner(0))  # like the peers' compilation, loading is off the clock
    times = {"swingup": medians(ours, SEEDS, budget_s=5), "JAX PPO": {"each": {}}}
    for milestone, settings in peer_jax.BEST.items():
        result = medians(peer_jax.compile_learner(settings), SEEDS, budget_s=5, milestones=(milestone,))
        times["JAX PPO"] |= {milestone: result[milestone], "each": times["JAX PPO"]["each"] | result["each"]}
    times["Stable-Baselines3 PPO"] = medians(peer_sb3.learner, SEEDS, budget_s=30)
    for name, result in times.items():
        cells = (
            f"{each} {result[each]:.3f} s ({result[each] / times['swingup'][each]:.1f}×)"
            for each in MILESTONES
        )
        print(f"{name}: {', '.join(cells)}\n    {result['each']}")


if __name__ == "__main__":
    main()
