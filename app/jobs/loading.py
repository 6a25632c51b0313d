"""Loads the slow libraries without holding up the window."""

import atexit
import ctypes
import functools
import gc
import importlib
import importlib.util
import os
import subprocess
import sys
import time
from collections.abc import Callable
from pathlib import Path

from swingup.app.jobs.phase import Phase
from swingup.app.jobs.worker import POLL_SECONDS, Work

_ROLLOUT, _LEARNER = (
    "swingup.policy.rollout.compiled",
    "swingup.policy.models.loops, swingup.policy.single_pole.basis_functions",
)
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


def _open_torch_library() -> None:
    """`import torch` holds the GIL for 0.3 s while this library starts up. A call through ctypes does not."""
    spec = importlib.util.find_spec("torch")
    if os.name == "posix" and spec and spec.origin:
        for library in Path(spec.origin).parent.glob("lib/libtorch_cpu.*"):
            ctypes.CDLL(None).dlopen(bytes(library), os.RTLD_NOW)


def _import_uncollected(module: str) -> None:
    """A full collection over these libraries' objects takes 140 ms, so keep the collector away from them."""
    if module in sys.modules:
        return
    gc.disable()
    try:
        importlib.import_module(module)
    finally:
        gc.freeze()
        gc.enable()


def load_learner(report: Callable[[Phase], object] = lambda phase: None) -> Work:
    _is_compiling()  # which starts it
    if "torch" not in sys.modules:
        _open_torch_library()
    _import_uncollected("torch")
    report(Phase.COMPILING)
    yield from wait_for_compiler()
    report(Phase.PREPARING)
    _import_uncollected("swingup.policy.trainer")
