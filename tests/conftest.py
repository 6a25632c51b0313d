import importlib.util
from pathlib import Path

import pytest
import torch
from helpers import EXPERT
from offscreen import Screen

from swingup.app.disk.launch import Launch
from swingup.policy import Config, Trainer

torch.set_num_threads(1)  # more only spin, on tensors this small and a machine that may be busy

JUDGE = Path(__file__).parents[2] / "shared" / "yardstick" / "judge.py"


@pytest.fixture(autouse=True)
def own_folders(tmp_path, monkeypatch):
    """No test touches the user's preferences, kept runs or working folder."""
    for name in ("HOME", "XDG_CONFIG_HOME", "XDG_DATA_HOME"):
        monkeypatch.setenv(name, str(tmp_path / f".{name.lower()}"))
    monkeypatch.chdir(tmp_path)


@pytest.fixture(scope="session")
def judge():
    if not JUDGE.exists():
        pytest.skip("the outside judge is not beside this checkout")
    spec = importlib.util.spec_from_file_location("judge", JUDGE)
    module = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return module


@pytest.fixture(scope="session")
def trained():
    """The default preset, run to its end."""
    trainer = Trainer(Config.preset("fast", seed=1))
    for _ in range(trainer.config.run.iterations):
        trainer.step()
    return trainer.policy


@pytest.fixture
def launch(monkeypatch):
    screens = []

    def open_screen(config=None, *, size=(1280, 720), scale=1.0, **options):
        screens.append(Screen(monkeypatch, Launch(config or Config.preset(), **options), size, scale))
        return screens[-1]

    yield open_screen
    for screen in screens:
        screen.close()


@pytest.fixture
def watching(launch):
    """A saved policy on the cart, and no training."""
    return launch(file=EXPERT)
