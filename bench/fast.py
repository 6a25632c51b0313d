"""How calm `fast` is on many plants, what each aid is worth, and how it does after a knock or a long run.

Usage: python bench/fast.py [calm] [rigs] [aids] [knocks] [longer]
"""

import math
import sys
from collections.abc import Iterable
from concurrent.futures import ProcessPoolExecutor
from statistics import geometric_mean

import numpy as np
from rigs import FIRST_FRESH, FRESH_RIGS, from_hanging, is_calm, named_plants, random_rig
from yardstick import verdict_on

from swingup.policy import Config, Trainer
from swingup.policy.control.classical import design
from swingup.policy.evaluation.evaluator import curve_metrics
from swingup.policy.evaluation.metrics import Metrics
from swingup.policy.evaluation.standard import PASS_RATE
from swingup.policy.models.policy import Policy
from swingup.policy.rollout.trajectories import roll_out
from swingup.sim.limits import why_impossible
from swingup.sim.physics import Coefficients, move
from swingup.sim.plant import Plant
from swingup.sim.task import UPRIGHT_ANGLE

WITHOUT_AN_AID = {
    "none": {},
    "`action_time`": {"action_time": 0},
    "the `extended` inputs": {"inputs": "tailored"},
    "`mirror`": {"mirror": False},
    "`hanging_share`": {"hanging_share": 0},
    "`episode_steps`": {"episode_steps": 40},
    "`worlds_growth`": {"worlds_growth": 0},
    "`critic_memory`": {"critic_memory": 0},
    "`thinning`": {"thinning": 1},
    "`discount_warmup`": {"discount_warmup": 0},
    "`step_decay`": {"step_decay": 0},
    "`position_boost`": {"position_boost": 1},
    "`boost_decay`": {"boost_decay": 0},
    "`effort_weight`": {"effort_weight": 0},
    "`stop_penalty`": {"stop_penalty": 0},
    "`min_sigma`": {"min_sigma": 0.01},
}


def fresh(count: int) -> range:
    return range(FIRST_FRESH, FIRST_FRESH + count)


def on(plant: Plant, seed: int, **settings: object) -> Config:
    return Config.preset("fast", seed=seed, threads=1, **vars(plant), **settings)


def finished(config: Config) -> Policy:
    trainer = Trainer(config)
    for _ in range(config.run.iterations):
        trainer.step()
    return trainer.policy


def hanging_metrics(config: Config) -> Metrics:
    return from_hanging(finished(config), config.plant)


def all_hanging_metrics(configs: Iterable[Config]) -> list[Metrics]:
    with ProcessPoolExecutor() as pool:
        return list(pool.map(hanging_metrics, configs))


def spread(name: str, figures: list[float], form: str) -> None:
    print(f"{name}: median {np.median(figures):{form}}, from {min(figures):{form}} to {max(figures):{form}}")


def calm() -> None:
    print("| plant | calm | rest force: median, worst | settling (s) |")
    for name, plant in named_plants().items():
        metrics = all_hanging_metrics(on(plant, seed) for seed in fresh(50 if plant == Plant() else 20))
        forces = [each.rest_force for each in metrics]
        print(
            f"| {name} | {sum(map(is_calm, metrics))} of {len(metrics)}",
            f"| {np.nanmedian(forces):.2%}, {np.nanmax(forces):.2%}",
            f"| {np.nanmedian([each.settling_time for each in metrics]):.1f} |",
            flush=True,
        )


def rigs() -> None:
    metrics = all_hanging_metrics(on(random_rig(number), number) for number in FRESH_RIGS)
    print(f"calm on {sum(map(is_calm, metrics))} of {len(metrics)} random rigs")
    for number, each in zip(FRESH_RIGS, metrics, strict=True):
        if not is_calm(each):
            plant = random_rig(number)
            print(
                f"{number}: success {each.success:.0%}, parked {each.parked:.0%},",
                f"rest force {each.rest_force:.1%};",
                why_impossible(plant) or f"LQR is calm: {is_calm(from_hanging(design(plant), plant))}",
            )


def seconds_to_park(config: Config) -> float:
    trainer = Trainer(config)
    while trainer.step().iteration < config.run.iterations:
        if curve_metrics(trainer.policy).success >= PASS_RATE:
            return trainer.stats.seconds
    return math.inf


def aids() -> None:
    """Each aid is taken out in turn, and nothing else is retuned."""
    print("| without | 100 random rigs: calm | cost from hanging | default plant: ms until parked | cost |")
    for name, settings in WITHOUT_AN_AID.items():
        on_rigs = all_hanging_metrics(on(random_rig(number), number, **settings) for number in fresh(100))
        configs = [on(Plant(), seed, **settings) for seed in fresh(20)]
        with ProcessPoolExecutor() as pool:
            seconds, policies = list(pool.map(seconds_to_park, configs)), list(pool.map(finished, configs))
        print(
            f"| {name} | {sum(map(is_calm, on_rigs))} | {geometric_mean(each.cost for each in on_rigs):,.0f}",
            f"| {1000 * np.median(seconds):.0f}",
            f"| {np.median([verdict_on(each)[2] for each in policies]):,.0f} |",
            flush=True,
        )


def recoveries(policy: Policy) -> dict[str, bool]:
    """Whether it is parked from 25 s to 30 s after each knock, given both upright and hanging."""
    c, shoved = Coefficients.of(policy.config.plant), np.zeros((1, 4))
    for _ in range(25):  # on top of the motor's own force
        shoved = move(c, shoved, policy.act(shoved) + 10)
    knocks = {
        "shove": shoved,
        "spin": [[0, 0, 0, 15], [0, 0, -np.pi, 15]],
        "20 m out": [[20, 0, 0, 0], [20, 0, -np.pi, 0]],
    }
    ends = {
        name: np.abs(roll_out(policy.plant, policy, np.array(starts), 1500).states[:, 1250:])
        for name, starts in knocks.items()
    }
    return {name: end[0].max() < 1 and end[2].max() < UPRIGHT_ANGLE for name, end in ends.items()}


def knocks() -> None:
    policies = [finished(on(Plant(), seed)) for seed in fresh(50)]
    spread("cost at the end, 50 seeds", [verdict_on(each)[2] for each in policies], ".1f")
    outcomes = list(map(recoveries, policies))
    print("recover:", {name: sum(int(each[name]) for each in outcomes) for name in outcomes[0]})


def cost_after(seconds: float, config: Config) -> float:
    trainer = Trainer(config)
    policy = trainer.policy
    while trainer.step().seconds <= seconds:
        policy = trainer.policy
    return verdict_on(policy)[2]


def longer() -> None:
    costs = [cost_after(10, Config.preset("fast", seed=seed)) for seed in fresh(41)]
    spread("cost after 10 s, 41 seeds", costs, ".1f")


if __name__ == "__main__":
    for part in (calm, rigs, aids, knocks, longer):
        if part.__name__ in sys.argv or len(sys.argv) == 1:
            part()
