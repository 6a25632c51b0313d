import csv
import subprocess
import sys
import time
from contextlib import closing
from importlib.resources import files
from pathlib import Path

import numpy as np

from swingup.app.work.training import Training
from swingup.policy import Trainer
from swingup.policy.history import History

SWINGUP = str(Path(sys.executable).with_name("swingup"))
EXAMPLES = Path(str(files("swingup.assets"))) / "policies"
EXPERT = EXAMPLES / "expert.safetensors"


def train(config, iterations):
    trainer = Trainer(config)
    for _ in range(iterations):
        trainer.step()
    return trainer


def any_states(count, seed=0):
    return np.random.default_rng(seed).uniform(-1, 1, (count, 4)) * [10, 5, np.pi, 10]


def swingup(*arguments, **options):
    command = [SWINGUP, *map(str, arguments)]
    return subprocess.run(command, capture_output=True, text=True, timeout=120, **options)


def rows(path):
    with open(path, newline="") as file:
        return list(csv.DictReader(file))


def eventually(condition, meanwhile=lambda: time.sleep(0.01)):
    """Wait for something that another thread or process does. The limit only ends a hang."""
    deadline = time.monotonic() + 90
    while not (result := condition()):
        assert time.monotonic() < deadline, "it never happened"
        meanwhile()
    return result


def trained_run(config, history=None):
    """The history of a run to its end, as the window and the commands make it."""
    training = Training(history or History(config))
    with closing(training.work(is_loaded=True)) as work:
        for _ in work:
            if training.has_ended:
                break
    assert not training.error
    return training.history
