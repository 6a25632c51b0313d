import csv
import functools
import textwrap
import time
from contextlib import closing
from importlib.resources import files
from pathlib import Path
from unittest.mock import patch

import numpy as np

from swingup.app.cart.simulation import LiveSimulation
from swingup.app.jobs.training import Training
from swingup.policy import Config, Trainer, load_policy
from swingup.policy.lab.experiment import Experiment
from swingup.policy.lab.question import Setup, variants
from swingup.policy.learn.credit import credit_of, gradient_of
from swingup.policy.learn.updates import Estimate
from swingup.policy.models.model import Model
from swingup.policy.store.config_file import read_settings
from swingup.policy.store.history import History
from swingup.sim import Plant
from swingup.sim.physics import wrap

USERS_FOLDERS = (
    "HOME",
    "XDG_CONFIG_HOME",
    "XDG_DATA_HOME",
    "USERPROFILE",
    "WIN_PD_OVERRIDE_LOCAL_APPDATA",
    "WIN_PD_OVERRIDE_MYPICTURES",
)
EXAMPLES = Path(str(files("swingup.assets"))) / "policies"
EXAMPLE_CODE = Path(__file__).parents[1] / "examples"
STORED = Path(__file__).parent / "stored"
HALFWAY = EXAMPLES / "halfway.safetensors"
EXPERT = EXAMPLES / "expert.safetensors"


def train(config, iterations):
    trainer = Trainer(config)
    for _ in range(iterations):
        trainer.step()
    return trainer


trained_once = functools.cache(train)  # for tests that only read it


def any_states(count, seed=0, poles=1):
    return np.random.default_rng(seed).uniform(-1, 1, (count, 2 + 2 * poles)) * [10, 5, *[np.pi, 10] * poles]


def rows(path):
    with open(path, newline="", encoding="utf-8") as file:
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


def energy(plant, states):
    """Added up body by body, from the speed and the height of each one's centre."""
    velocity, height, length = states[:, 1] + 0j, 0, plant.pole_length
    total = plant.cart_mass * states[:, 1] ** 2 / 2
    for theta, spin in zip(states[:, 2::2].T, states[:, 3::2].T, strict=True):
        swing, rise = length * spin * np.exp(-1j * theta), length * np.cos(theta)
        rod = (
            abs(velocity + swing / 2) ** 2 / 2
            + (length * spin) ** 2 / 24
            + plant.gravity * (height + rise / 2)
        )
        total, velocity, height = total + plant.pole_mass * rod, velocity + swing, height + rise
    return total + plant.tip_mass * (abs(velocity) ** 2 / 2 + plant.gravity * height)


def difference(states, others):
    apart = states - others
    apart[:, 2::2] = wrap(apart[:, 2::2])
    return np.abs(apart).max()


def findings_of(batches, policy=None, only=(), **question):
    """Of every estimator, unless some are named. `compatible` takes as long as all the others."""
    policy = policy or load_policy(HALFWAY)
    chosen = {name: row for name, row in variants().items() if name in only or not only}
    with patch("swingup.policy.lab.question.variants", lambda: chosen):
        experiment = Experiment(policy, Setup.about(policy.config, **question))
        for _ in range(batches):
            experiment.sample()
        return experiment.findings()


def make_simulation(control, plant=None):
    log = []
    return LiveSimulation(Config.preset(**vars(plant or Plant())), control, log.append), log


def play(simulation, seconds):
    for _ in range(round(seconds * 50)):
        simulation.advance(0.02)


def load_config(path, preset=None):
    return read_settings(path, preset).config


def scores_of(batch, parameters, network):
    return Model(network, parameters.float()).scores(batch.inputs[:, :-1], batch.actions)


def estimate_gradient(experience):
    credit = credit_of(experience)
    return Estimate(gradient_of(experience, credit), credit, experience)


def written(name, text):
    Path(name).write_text(textwrap.dedent(text).lstrip("\n"), encoding="utf-8")
    return Path(name)
