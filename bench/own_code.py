"""What a typed reward, a user's code and the vector environment cost, and how well they learn.

Usage: python bench/own_code.py [speed|learning]
"""

import sys
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import gymnasium
import numpy as np

from swingup.policy import Config, Trainer, evaluate, load_plugin
from swingup.policy.evaluation.evaluator import own_standard
from swingup.policy.rollout.trajectories import roll_out
from swingup.policy.store.config_file import read_settings

EXAMPLES = Path(__file__).resolve().parents[1] / "examples"
AT_ONE_METRE = "-theta**2 - 0.05*(x - 1)**2 - 0.001*force**2"
LOPSIDED = "-theta**2 - 0.05*(x**2 - 2*x + 1) - 0.001*force**2"  # the same, in a form that hides its symmetry
SEEDS = range(20)


def side_by_side(works: dict[str, Callable[[], object]], rounds: int, count: int = 1) -> None:
    """They take turns, so that a slow minute of the machine's falls on all alike. Ratios are to the first."""
    seconds = np.zeros((rounds, len(works)))
    for row in seconds:
        for column, work in enumerate(works.values()):
            began = time.perf_counter()
            work()
            row[column] = (time.perf_counter() - began) / count
    for name, own, ratio in zip(
        works, np.median(seconds, 0), np.median(seconds / seconds[:, :1], 0), strict=True
    ):
        print(f"{name:44} {1000 * own:9.2f} ms  {ratio:6.2f}×", flush=True)


def trained(config: Config, iterations: int = 0) -> Trainer:
    trainer = Trainer(config)
    for _ in range(iterations or config.run.iterations):
        trainer.step()
    return trainer


def speed() -> None:
    load_plugin(EXAMPLES / "my_plugin.py")
    kinds = {
        "built in": {},
        "at 1 m": {"reward": AT_ONE_METRE},
        "with no mirror": {"reward": LOPSIDED},
        "a long formula": {"reward": "+".join(f"exp(-(x - {at})**2)*cos(theta)" for at in range(12))},
        "a plugin's estimator": {"estimator": "optimist"},
        "a plugin's network": {"network": "residual"},
    }
    for worlds in (128, 1280):
        trainers = {
            name: Trainer(Config.preset(worlds=worlds, worlds_growth=0, **each))
            for name, each in kinds.items()
        }
        side_by_side(
            {f"an iteration of {worlds} carts: {name}": each.step for name, each in trainers.items()}, 40
        )
    for starts in (1024, 10_240):
        controllers = "lqr", EXAMPLES / "my_controller.py"
        side_by_side(
            {
                f"evaluate {starts}: {Path(each).name}": lambda each=each, starts=starts: evaluate(
                    each, starts
                )
                for each in controllers
            },
            3,
        )
    for carts in (256, 2560):
        works = {}
        for mode in ("vector_entry_point", "sync"):
            envs = gymnasium.make_vec("swingup.sim.gym:SwingUp-v0", carts, mode)
            envs.reset(seed=0)
            actions = envs.action_space.sample()
            works[f"a step of {carts} carts: {mode}"] = lambda envs=envs, actions=actions: [
                envs.step(actions) for _ in range(5)
            ]
        side_by_side(works, 10, 5)


def ending(config: Config) -> tuple[float, ...]:
    policy = trained(config.replace(threads=1)).policy
    metrics = evaluate(policy)
    x, _, _, theta_dot = roll_out(config.plant, policy, own_standard(policy).starts(128), 1000).states[
        :, -100:
    ]
    return np.median(x), np.median(theta_dot.mean(0)), metrics.steps


def learning() -> None:
    """Each run's last policy."""
    cases = {
        "x, at 1 m": (Config.preset(reward=AT_ONE_METRE), 0),
        "x, with no mirror": (Config.preset(reward=LOPSIDED), 0),
        "theta_dot, paid for 8 rad/s": (Config.preset(reward="-(theta_dot - 8)**2 - 0.05*x**2"), 1),
        "theta_dot, with no x term": (Config.preset(reward="-(theta_dot - 8)**2"), 1),
        "steps, RL Zoo's CartPole": (read_settings(EXAMPLES / "rl_zoo_cartpole.toml").config, 2),
    }
    with ProcessPoolExecutor() as pool:
        for name, (config, column) in cases.items():
            figures = np.array(list(pool.map(ending, [config.replace(seed=seed) for seed in SEEDS])))[
                :, column
            ]
            print(f"{name}: {np.sort(figures).round(2).tolist()}", flush=True)


if __name__ == "__main__":
    for part in sys.argv[1:] or ("speed", "learning"):
        {"speed": speed, "learning": learning}[part]()
