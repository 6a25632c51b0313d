"""Loads the slow libraries without holding up the window."""

import atexit
import functools
import importlib
import subprocess
import sys
import time
from collections.abc import Callable

from swingup.app.jobs.phase import Phase
from swingup.app.jobs.worker import POLL_SECONDS, Work
from swingup.policy.config import Config
from swingup.policy.runtime.process import import_uncollected, open_torch_library
from swingup.sim.physics import Array

_ROLLOUT = "swingup.policy.rollout.compiled"
_LEARNER = "swingup.policy.models.loops, swingup.policy.learn.loops, swingup.policy.single_pole.loops"
_TWINS, _STEPPER = "swingup.policy.learn.kfac", "swingup.sim.stepper"  # only a chain waits for these
_WARM_SECONDS = 2.0  # a child that takes longer is compiling, not just reading the cache


@functools.cache
def _compiler(modules: str) -> tuple[subprocess.Popen[bytes], float]:
    """Fill numba's cache from a child process: compiling holds the GIL and cannot be interrupted."""
    # If it fails, the same import in this process fails too, and that error is the one shown.
    child = subprocess.Popen([sys.executable, "-P", "-c", f"import {modules}"], stderr=subprocess.DEVNULL)
    atexit.register(child.kill)
    return child, time.monotonic()


def _is_compiling() -> bool:
    child, began = _compiler(f"{_ROLLOUT}, {_LEARNER}")
    if child.poll() is None and time.monotonic() > began + _WARM_SECONDS:
        _compiler(_LEARNER)  # on another core, so that the first finds this half done
    return child.returncode is None


def wait_for_compiler() -> Work:
    while _is_compiling():
        yield POLL_SECONDS


def _load_compiled(module: str) -> Work:
    while module not in sys.modules and _compiler(module)[0].poll() is None:
        yield POLL_SECONDS
    import_uncollected(module)


def load_learner(
    config: Config | None = None, report: Callable[[Phase], object] = lambda phase: None
) -> Work:
    """With whatever more these settings need."""
    _is_compiling()  # which starts it
    has_twins = config and (config.network_name == "twins" or config.learner.critic == "kfac")
    if has_twins and _TWINS not in sys.modules:
        _compiler(_TWINS)
    open_torch_library()
    import_uncollected("torch")
    report(Phase.COMPILING)
    yield from wait_for_compiler()
    if has_twins:
        yield from _load_compiled(_TWINS)
    report(Phase.PREPARING)
    import_uncollected("swingup.policy.trainer")


class Stepper:
    """The compiled step of the carts on screen, which a chain needs. It is None until it has been loaded."""

    move: Callable[..., Array] | None = None

    @classmethod
    def load(cls) -> Work:
        yield from _load_compiled(_STEPPER)
        cls.load_now()

    @classmethod
    def load_now(cls) -> None:
        cls.move = importlib.import_module(_STEPPER).move
