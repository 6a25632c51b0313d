"""Running what a user wrote. It may raise or hang, and either way the message names the user's line."""

import ctypes
import inspect
import math
import sys
import threading
import time
import traceback
import zlib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from types import FrameType, ModuleType

from swingup.policy.runtime.imports import complete_torch
from swingup.policy.runtime.neighbours import importing_from
from swingup.sim.errors import FileError, SettingError, UserCodeError

NO_ANSWER = "it was stopped there, since it gave no answer"
_MODULE_PREFIX = "swingup_user_code_"

_calls: dict[int, tuple[str, float]] = {}  # for each thread inside a user's code: the file, and since when


class _InterruptedError(UserCodeError):
    """Raised from outside, in a thread that is stuck."""


def origin_of(code: object) -> tuple[str, int | None]:
    """The file and the line at which a function, or a callable object's class, was written."""
    code = getattr(code, "forward", code)  # a torch module's `__call__` is torch's own
    function = inspect.unwrap(getattr(code, "func", code))  # type: ignore[arg-type]
    function = function if hasattr(function, "__code__") else type(function).__call__
    source = getattr(function, "__code__", None)
    return (source.co_filename, source.co_firstlineno) if source else (repr(code), None)


def place(file: str, line: int | None) -> str:
    return f"{Path(file).name}, line {line}" if line else Path(file).name


def _innermost(file: str, frames: Iterable[tuple[FrameType, int]], otherwise: int | None = None) -> str:
    """For frames from the outermost in."""
    lines = [line for frame, line in frames if frame.f_code.co_filename == file]
    return place(file, lines[-1] if lines else otherwise)


@contextmanager
def guarded(file: str, line: int | None = None, *, is_timed: bool = True) -> Iterator[None]:
    """Around a call into the code of this file. The line is for a mistake in the call itself."""
    thread = threading.get_ident()
    try:
        try:
            _calls[thread] = file, time.monotonic() if is_timed else math.inf
            yield
        finally:
            _calls.pop(thread, None)
    except (Exception, SystemExit) as error:
        where = _innermost(file, traceback.walk_tb(error.__traceback__), line)
        what = f"{type(error).__name__}: {error}".removesuffix(": ")
        if isinstance(error, SyntaxError) and error.filename == file:
            where, what = place(file, error.lineno), f"{type(error).__name__}: {error.msg}"
        elif isinstance(error, _InterruptedError):
            what = NO_ANSWER
        elif isinstance(error, SettingError):
            what = str(error)
        raise UserCodeError(f"{where}: {what}") from error


def run_file(path: Path) -> ModuleType:
    """As Python would run it, but that its name is not `__main__`. It may import the files beside it."""
    path = path.resolve()
    try:
        source = path.read_bytes()
    except OSError as error:
        raise FileError(f"cannot read {path}: {error.strerror}") from None
    if b"\0" in source:
        raise FileError(f"{path} is not UTF-8 text; save it as UTF-8")
    complete_torch()
    module = ModuleType(f"{_MODULE_PREFIX}{zlib.crc32(bytes(path)):x}")  # it replaces its last version
    module.__file__, sys.modules[module.__name__] = str(path), module
    with importing_from(path.parent), guarded(str(path), is_timed=False):  # its imports may well be slow
        exec(compile(source, path, "exec", dont_inherit=True), vars(module))
    return module


def has_run_any() -> bool:
    return any(name.startswith(_MODULE_PREFIX) for name in [*sys.modules])


def stuck_for(thread: threading.Thread) -> float:
    """The seconds so far of its present call into a user's code, if that is timed."""
    now = time.monotonic()
    return now - _calls.get(thread.ident or 0, ("", now))[1]


def where_stuck(thread: threading.Thread) -> str:
    (file, _), frame = _calls.get(thread.ident or 0, ("", 0)), sys._current_frames().get(thread.ident or 0)
    return _innermost(file, reversed(list(traceback.walk_stack(frame))))


def interrupt(thread: threading.Thread) -> None:
    """If it is in a user's code, raise an error there. That ends a loop, but not a sleep or a read."""
    if thread.ident and thread.ident in _calls:
        _raise_in(thread.ident)
        # While an error waits for a thread that sleeps, Python 3.11 is slow in all the others, and hangs in
        # any that is being debugged. Taking one here puts that right, and the sleeper still gets its own.
        with suppress(_InterruptedError):
            _raise_in(threading.get_ident())
            while True:
                time.sleep(0)


@contextmanager
def interrupted_if_stuck(seconds: float) -> Iterator[None]:
    """Meanwhile, any one call that this thread makes into a user's code has so long to answer."""
    watched, is_over = threading.current_thread(), threading.Event()

    def watch() -> None:
        while not is_over.wait(seconds / 10):
            if stuck_for(watched) > seconds:
                interrupt(watched)

    threading.Thread(target=watch, name="swingup-watchdog", daemon=True).start()
    try:
        yield
    finally:
        is_over.set()


def _raise_in(thread: int) -> None:
    ctypes.pythonapi.PyThreadState_SetAsyncExc(ctypes.c_ulong(thread), ctypes.py_object(_InterruptedError))
