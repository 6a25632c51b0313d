"""Loads the slow libraries without holding up the window."""

import atexit
import functools
import gc
import importlib
import subprocess
import sys

from swingup.app.jobs import POLL_SECONDS, Work


@functools.cache
def start_compiler() -> subprocess.Popen[bytes]:
    """Fill numba's cache from a child process: compiling holds the GIL and cannot be interrupted."""
    program = "from swingup.policy.rollout import load_kernel; load_kernel()"
    # If it fails, the same call in this process fails too, and that error is the one shown.
    child = subprocess.Popen([sys.executable, "-P", "-c", program], stderr=subprocess.DEVNULL)
    atexit.register(child.kill)
    return child


def wait_for_compiler() -> Work:
    while start_compiler().poll() is None:
        yield POLL_SECONDS


def load_torch() -> None:
    if "torch" in sys.modules:
        return
    # A full collection over torch's objects takes 140 ms, so keep the collector away from them.
    gc.disable()
    try:
        importlib.import_module("torch")
    finally:
        gc.freeze()
        gc.enable()
