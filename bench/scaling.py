"""Milliseconds for each kind of work through the API, with small and large networks and batches.

Usage: python bench/scaling.py
"""

import tempfile
import time
from collections.abc import Callable
from pathlib import Path

from rigs import METHODS

from swingup.policy import Config, Trainer, evaluate, load_policy, save_policy
from swingup.policy.evaluation.maps import maps_of
from swingup.policy.lab.experiment import Experiment
from swingup.policy.lab.question import Setup

WIDE = {"width": 256, "depth": 2}


def milliseconds(work: Callable[[], object]) -> str:
    """The median of three calls, or one call if that takes over a second."""
    times: list[float] = []
    while len(times) < 3 and sum(times) < 1:
        began = time.perf_counter()
        work()
        times.append(time.perf_counter() - began)
    median = 1000 * sorted(times)[(len(times) - 1) // 2]
    return f"{median:,.0f}" if median > 10 else f"{median:.1f}"


def row(*cells: str) -> None:
    print(f"| {' | '.join(cells)} |", flush=True)


def iterations() -> None:
    row("one iteration", "as it is", "10× the batch", "the same, one thread", "2×256")
    row(*["---"] * 5)
    for name in METHODS:
        config = Config.preset(name)
        large = {"worlds": 10 * config.learner.worlds}
        variants = {}, large, large | {"threads": 1}, WIDE
        row(f"`{name}`", *(milliseconds(Trainer(config.replace(**each)).step) for each in variants))


def the_rest(file: Path, **settings: object) -> list[str]:
    trainer = Trainer(Config.preset("fast", **settings))
    trainer.step()
    policy, setup = trainer.policy, Setup.about(trainer.config)
    works = (
        lambda: evaluate(policy),
        lambda: maps_of(policy, trainer.value_function),
        lambda: maps_of(policy, None),
        lambda: save_policy(policy, file, overwrite=True),
        lambda: load_policy(file),
        lambda: Experiment(policy, setup),
        Experiment(policy, setup).sample,
        Experiment(policy, Setup.about(policy.config, worlds=10 * setup.question.worlds)).sample,
    )
    return list(map(milliseconds, works))


if __name__ == "__main__":
    iterations()
    row(
        "network",
        "evaluate",
        "maps",
        "with no critic",
        "save",
        "load",
        "lab: set up",
        "lab: a batch",
        "lab: 10× that",
    )
    row(*["---"] * 9)
    with tempfile.TemporaryDirectory() as folder:
        for label, network in {"1×14": {}, "2×64": {"width": 64, "depth": 2}, "2×256": WIDE}.items():
            row(label, *the_rest(Path(folder, "policy.safetensors"), **network))
