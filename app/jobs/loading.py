"""Loads the slow libraries without holding up the window.

Run as a program, it compiles every loop, so that no later start has to.
"""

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
from swingup.policy.runtime.imports import import_torch, import_uncollected
from swingup.sim.physics import Array

# The modules that hold compiled loops. Only a chain waits for the last two.
_ROLLOUT = "swingup.policy.rollout.compiled"
_LEARNER = "swingup.policy.models.loops", "swingup.policy.learn.loops", "swingup.policy.single_pole.loops"
_TWINS, _STEPPER = "swingup.policy.learn.kfac", "swingup.sim.stepper"


@functools.cache
def _compiler(module: str) -> subprocess.Popen[bytes]:
    """Fill numba's cache from a child process: compiling holds the GIL and cannot be interrupted."""
    # If it fails, the same import in this process fails too, and that error is the one shown.
    child = subprocess.Popen([sys.executable, "-P", "-c", f"import {module}"], stderr=subprocess.DEVNULL)
    atexit.register(child.kill)
    return child


def _read_or_begin(*modules: str) -> list[str]:
    """Import those that are in the cache. Begin to compile the others, and return them."""
    import_uncollected("swingup.sim.compiled")
    from swingup.sim.kernel_cache import NotCachedError, only_from_cache

    missing = []
    for module in modules:
        try:
            with only_from_cache():
                import_uncollected(module)
        except NotCachedError:
            _compiler(module)
            missing.append(module)
    return missing


def _finish(modules: list[str]) -> Work:
    for module in modules:
        while _compiler(module).poll() is None:
            yield POLL_SECONDS
        import_uncollected(module)


def load_simulator() -> Work:
    yield from _finish(_read_or_begin(_ROLLOUT, *_LEARNER))


def load_learner(
    config: Config | None = None, report: Callable[[Phase], object] = lambda phase: None
) -> Work:
    """With whatever more these settings need."""
    missing = _read_or_begin(_ROLLOUT, *_LEARNER)
    if "torch" not in sys.modules:
        report(Phase.LOADING_TORCH)
        import_torch()
    if config and (config.network_name == "twins" or config.learner.critic == "kfac"):
        missing += _read_or_begin(_TWINS)
    if missing:
        report(Phase.COMPILING)
        yield from _finish(missing)
    import_uncollected("swingup.policy.trainer")


class Stepper:
    """The compiled step of the carts on screen, which a chain needs. It is None until it has been loaded."""

    move: Callable[..., Array] | None = None

    @classmethod
    def load(cls) -> Work:
        yield from _finish(_read_or_begin(_STEPPER))
        cls.load_now()

    @classmethod
    def load_now(cls) -> None:
        cls.move = importlib.import_module(_STEPPER).move


if __name__ == "__main__":
    for rest in _finish(_read_or_begin(_ROLLOUT, _TWINS, *_LEARNER, _STEPPER)):
        time.sleep(rest)
