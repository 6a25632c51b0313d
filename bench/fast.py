"""How `fast` does over many seeds, on other plants, after a knock, and when trained for longer.

Usage: python bench/fast.py [seeds] [plants] [longer]
"""

import math
import sys
from collections.abc import Iterator

import numpy as np
from yardstick import verdict_on

from swingup.policy import Config, Trainer, evaluate
from swingup.policy.evaluation.diagnosis import CHATTER
from swingup.policy.evaluation.standard import PASS_RATE
from swingup.policy.models.policy import Policy
from swingup.policy.rollout.trajectories import roll_out
from swingup.sim.physics import Coefficients, move
from swingup.sim.plant import Plant
from swingup.sim.task import UPRIGHT_ANGLE


def finished(trainer: Trainer) -> Policy:
    while trainer.stats.iteration < trainer.config.run.iterations:
        trainer.step()
    return trainer.policy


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


def seconds_to_park(trainer: Trainer) -> float:
    judged_at = 0.0
    while trainer.stats.iteration < trainer.config.run.iterations:
        if (seconds := trainer.step().seconds) > 1.2 * judged_at + 0.02:
            judged_at = seconds
            if verdict_on(trainer.policy)[1] >= PASS_RATE:
                return seconds
    return math.inf


def spread(name: str, figures: list[float], form: str) -> None:
    print(f"{name}: median {np.median(figures):{form}}, from {min(figures):{form}} to {max(figures):{form}}")


def seeds() -> None:
    trainers = [Trainer(Config.preset("fast", seed=seed)) for seed in range(50)]
    spread("seconds to park, 50 seeds", list(map(seconds_to_park, trainers)), ".3f")
    policies = list(map(finished, trainers))
    _, parked, costs = zip(*map(verdict_on, policies), strict=True)
    spread("seconds a run", [trainer.stats.seconds for trainer in trainers], ".2f")
    spread("cost at the end", list(costs), ".1f")
    print("parked at the end:", sum(share >= PASS_RATE for share in parked))
    outcomes = list(map(recoveries, policies))
    print("recover:", {name: sum(int(each[name]) for each in outcomes) for name in outcomes[0]})


def other_plants() -> Iterator[Plant]:
    rng = np.random.default_rng(0)
    for _ in range(40):
        length, cart, ratio, strength = np.exp(rng.uniform(*np.log([[0.3, 0.2, 0.05, 0.5], [2, 5, 0.5, 3]])))
        yield Plant(cart, ratio * cart, length, max_force=strength * cart * (1 + ratio) * 9.8)


def plants() -> None:
    configs = (Config.preset("fast", seed=seed, **vars(plant)) for seed, plant in enumerate(other_plants()))
    metrics = [evaluate(finished(Trainer(config))) for config in configs]
    print(
        f"of 40 plants: {sum(each.parked + each.drifts >= PASS_RATE for each in metrics)} stay up,",
        f"{sum(each.success >= PASS_RATE for each in metrics)} succeed,",
        f"{sum(each.rest_force >= CHATTER for each in metrics)} chatter",
    )


def longer() -> None:
    costs = []
    for seed in range(9):
        trainer = Trainer(Config.preset("fast", seed=seed))
        policy = trainer.policy
        while trainer.step().seconds <= 10:
            policy = trainer.policy
        costs.append(verdict_on(policy)[2])
    spread("cost after 10 s, 9 seeds", costs, ".1f")


if __name__ == "__main__":
    for part in (seeds, plants, longer):
        if part.__name__ in sys.argv or len(sys.argv) == 1:
            part()
