"""`double` and `triple`: beside the peer, how calm they end, on other plants, and what each part is worth.

Usage: python bench/chains.py PART [PRESET [SEEDS]], where PART is race, calm, plants or parts
Seeds count up from 5,000. `race` needs ../shared/yardstick, and pip install jax optax. Each learner then has
a process of its own, and they take turns seed by seed.
"""

import functools
import math
import resource
import statistics
import sys
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context

import numpy as np
import yardstick

from swingup.policy import Config, DivergedError, Trainer, evaluate
from swingup.policy.evaluation.diagnosis import CHATTER
from swingup.policy.evaluation.standard import PASS_RATE

FIRST_SEED = 5000
# In seconds of training. Judging is slow, so it begins only at well under the least that each has needed.
FIRST_JUDGED = {"double": {"ours": 0.15, "peer": 0.7}, "triple": {"ours": 3, "peer": 18}}
MOST_SECONDS = 300
WITHOUT = {
    "nothing": {},
    "K-FAC, for Adam in PPO and a plain critic": {
        "update": "ppo",
        "critic": "neural",
        "learning_rate": 0.01,
        "critic_learning_rate": 0.01,
    },
    "the mirror": {"mirror": False},
    "held actions": {"action_time": 0.06, "discount": 0.99, "episode_steps": 128, "gae_lambda": 0.94},
    "upright_share": {"upright_share": 0},
    "standing_weight": {"standing_weight": 0},
    "homing_weight": {"homing_weight": 0},
    "momentum": {"momentum": 0},
    "min_sigma": {"min_sigma": 0.01},
    "sigma_decay": {"sigma_decay": 0},
}


@functools.cache
def learner_of(name: str, preset: str) -> Callable[[int], Iterator[Callable]]:
    """Loading and compiling are off the clock."""
    if name == "peer":
        import peer_chain

        return peer_chain.compile_learner(peer_chain.BEST[Config.preset(preset).plant.poles])

    def learner(seed: int) -> Iterator[Callable]:
        trainer = Trainer(Config.preset(preset, seed=seed))
        while True:
            trainer.step()
            yield trainer.policy.act

    next(learner(0))
    return learner


def seconds_until_parked(name: str, preset: str, seed: int) -> float:
    import chain
    import race

    judge = functools.partial(chain.judge, rods=Config.preset(preset).plant.poles)
    first = FIRST_JUDGED[preset][name]
    return race.race(learner_of(name, preset), seed, MOST_SECONDS, ("parked",), judge, first)["parked"]


def race(preset: str, seeds: range) -> None:
    processes = {name: ProcessPoolExecutor(1, get_context("spawn")) for name in ("ours", "peer")}
    times: dict[str, list[float]] = {name: [] for name in processes}
    for seed in seeds:
        for name, process in processes.items():
            times[name].append(process.submit(seconds_until_parked, name, preset, seed).result())
        print(f"seed {seed}: {times['ours'][-1]:.2f} s, and the peer {times['peer'][-1]:.2f} s", flush=True)
    ours, peer = map(statistics.median, times.values())
    print(f"medians: {ours:.2f} s, and the peer {peer:.2f} s, which is {peer / ours:.1f}× as long")


def outcome(config: Config) -> tuple[bool, float, float, float]:
    """Of a whole run: whether it is calm, the share parked, its cost, and the process's peak megabytes."""
    trainer = Trainer(config.replace(threads=1))
    try:
        for _ in range(config.run.iterations):
            trainer.step()
    except DivergedError:
        return False, 0, math.inf, 0
    metrics, megabytes = evaluate(trainer.policy), resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
    parked = metrics.success
    if yardstick.FOLDER.is_dir() and config.plant == Config.preset(config.name).plant:
        import chain

        parked = min(parked, chain.judge(trainer.policy.act, config.plant.poles).parked)
    return parked >= PASS_RATE and metrics.rest_force < CHATTER, parked, metrics.cost, megabytes


def report(configs: list[Config]) -> None:
    with ProcessPoolExecutor() as pool:
        is_calm, parked, costs, megabytes = np.transpose(list(pool.map(outcome, configs)))
    print(
        f"calm on {is_calm.sum():.0f} of {len(configs)}; the least parked {parked.min():.1%}; "
        f"median cost {np.median(costs):.0f}; at most {megabytes.max():.0f} MB"
    )
    for config, share in zip(np.array(configs)[is_calm == 0], parked[is_calm == 0], strict=True):
        print(f"  {share:.0%} parked: {config.departures()}")


def calm(preset: str, seeds: range) -> None:
    report([Config.preset(preset, seed=seed) for seed in seeds])


def any_chain(preset: str, seed: int) -> Config:
    """Carts of 0.3 to 3 kg, with rods of 3 to 50% of that, 0.4 to 3 m in all, and a motor of 1.5 to 4 g."""
    low, high = np.log([[0.3, 0.03, 0.4, 1.5], [3, 0.5, 3, 4]])
    cart, share, length, strength = np.exp(np.random.default_rng(seed).uniform(low, high))
    poles = Config.preset(preset).plant.poles
    force = strength * 9.8 * cart * (1 + poles * share)
    sizes = {"cart_mass": cart, "pole_mass": share * cart, "pole_length": length / poles, "max_force": force}
    return Config.preset(preset, seed=seed, **{name: float(f"{size:.3g}") for name, size in sizes.items()})


def plants(preset: str, seeds: range) -> None:
    report([any_chain(preset, seed) for seed in seeds])


def iterations_until_parked(config: Config) -> float:
    """By our own test, taken every 10% or so, and within the run's length."""
    trainer, due = Trainer(config.replace(threads=1)), config.run.iterations / 12
    while trainer.step().iteration < config.run.iterations:
        if trainer.stats.iteration >= due:
            due *= 1.1
            if evaluate(trainer.policy, 128).parked >= PASS_RATE:
                return trainer.stats.iteration
    return math.inf


def parts(preset: str, seeds: range) -> None:
    with ProcessPoolExecutor() as pool:
        for name, settings in WITHOUT.items():
            configs = [Config.preset(preset, seed=seed, **settings) for seed in seeds]
            counts = list(pool.map(iterations_until_parked, configs))
            parked = sum(map(math.isfinite, counts))
            print(
                f"without {name}: median {statistics.median(counts):g}; {parked} of {len(seeds)} park",
                flush=True,
            )


def main(part: str, preset: str = "double", seeds: str = "20") -> None:
    chosen = {each.__name__: each for each in (race, calm, plants, parts)}[part]
    chosen(preset, range(FIRST_SEED, FIRST_SEED + int(seeds)))


if __name__ == "__main__":
    main(*sys.argv[1:])
