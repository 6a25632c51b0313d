import gc
import importlib.util
import os
import subprocess
import sys
from pathlib import Path
from unittest.mock import Mock

import pytest
import torch
from helpers import EXPERT, USERS_FOLDERS
from offscreen import Screen
from processes import WARM

from swingup.app.compare import pool
from swingup.app.disk.launch import Launch, kind_of
from swingup.policy import Config, Trainer, load_policy
from swingup.policy.config.registry import REGISTRIES
from swingup.policy.plugins import LOADED

torch.set_num_threads(1)  # more only spin, on tensors this small and a machine that may be busy

YARDSTICK = Path(__file__).parents[2] / "shared" / "yardstick"


def pytest_configure():
    # For the processes that run the tests. Each has one core, where more threads would only spin.
    os.environ.update(OPENBLAS_NUM_THREADS="1", LP_NUM_THREADS="0")


def pytest_collection_finish():
    gc.freeze()  # or each full collection would go through all of torch


@pytest.fixture(scope="session", autouse=True)
def one_cache(tmp_path_factory):
    """Or under each test's own home, matplotlib would list the fonts and Mesa compile the shaders again."""
    os.environ["XDG_CACHE_HOME"] = str(tmp_path_factory.mktemp("cache"))


@pytest.fixture(autouse=True)
def warm_comparisons(monkeypatch):
    """Those in this process fork their runs. The command's own tests spawn them, as users do."""
    monkeypatch.setattr(pool, "multiprocessing", Mock(get_context=lambda _: WARM))


@pytest.fixture(autouse=True)
def own_folders(tmp_path, monkeypatch):
    """No test touches the user's preferences, kept runs or working folder."""
    for name in USERS_FOLDERS:
        monkeypatch.setenv(name, str(tmp_path / f".{name.lower()}"))
    monkeypatch.chdir(tmp_path)


@pytest.fixture(autouse=True)
def no_plugins_left_over(monkeypatch):
    before = {setting: dict(table) for setting, table in REGISTRIES.items()}
    monkeypatch.setattr(sys, "path", sys.path.copy())
    yield
    LOADED.clear()
    for setting, table in REGISTRIES.items():
        table.clear()
        table.update(before[setting])


@pytest.fixture
def trash(monkeypatch):
    """Where deleted files go. The library reads the environment as it is imported."""
    if sys.platform != "linux":
        pytest.skip("only on Linux can a test have a trash of its own")
    Path.home().mkdir(exist_ok=True)
    for name in [name for name in sys.modules if name.startswith("send2trash")]:
        monkeypatch.delitem(sys.modules, name)
    return Path(os.environ["XDG_DATA_HOME"], "Trash", "files")


def _from_the_yardstick(name):
    if not YARDSTICK.exists():
        pytest.skip("the outside judge is not beside this checkout")
    spec = importlib.util.spec_from_file_location(name, YARDSTICK / f"{name}.py")
    module = sys.modules[name] = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return module


@pytest.fixture(scope="session")
def judge():
    return _from_the_yardstick("judge")


@pytest.fixture(scope="session")
def chain_judge(judge):
    return _from_the_yardstick("chain")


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
        if not config:  # as the command does
            kind, file = kind_of(options["file"]) if "file" in options else ("", None)
            config = load_policy(file).config if kind in ("run", "policy") else Config.preset()
        screens.append(Screen(monkeypatch, Launch(config, **options), size, scale))
        return screens[-1]

    yield open_screen
    for screen in screens:
        screen.close()


@pytest.fixture
def watching(launch):
    """A saved policy on the cart, and no training."""
    return launch(file=EXPERT)


@pytest.fixture
def display(monkeypatch):
    if sys.platform != "linux":
        pytest.skip("it needs Xvfb")
    command = ["Xvfb", "-displayfd", "1", "-screen", "0", "1280x720x24", "-noreset"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True) as server:
        monkeypatch.setenv("DISPLAY", f":{server.stdout.readline().strip()}")
        monkeypatch.delenv("WAYLAND_DISPLAY", raising=False)
        yield
        server.terminate()
