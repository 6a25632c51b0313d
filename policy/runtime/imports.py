"""Quicker imports of the large libraries, which are most of the wait at the start."""

import ctypes
import gc
import importlib
import importlib.util
import os
import sys
from pathlib import Path
from types import ModuleType

# Stands in for the part of torch that tells its compiler every operation's shape. Learning has no use for it.
_PUT_OFF = ModuleType("torch._meta_registrations")


def import_uncollected(module: str) -> None:
    """A full collection over these libraries' objects takes 140 ms, so keep the collector away from them."""
    if module in sys.modules:
        return
    gc.disable()
    try:
        importlib.import_module(module)
    finally:
        gc.freeze()
        gc.enable()


def import_torch() -> None:
    """All but one part, which would take a third of the time."""
    if "torch" not in sys.modules:
        _open_torch_library()
        sys.modules.setdefault(_PUT_OFF.__name__, _PUT_OFF)
        import_uncollected("torch")


def complete_torch() -> None:
    """Before a user's code runs, since that may use any of it."""
    if sys.modules.get(_PUT_OFF.__name__) is _PUT_OFF:
        importlib.import_module("torch")  # which waits if another thread is still at it
        if sys.modules.pop(_PUT_OFF.__name__, None):
            importlib.import_module(_PUT_OFF.__name__)


def _open_torch_library() -> None:
    """`import torch` holds the GIL for 0.3 s while this library starts up. A call through ctypes does not."""
    if sys.platform != "win32" and (spec := importlib.util.find_spec("torch")) and spec.origin:
        for library in Path(spec.origin).parent.glob("lib/libtorch_cpu.*"):
            ctypes.CDLL(None).dlopen(bytes(library), os.RTLD_NOW)
