"""Ending the process without Python's own teardown, which is slow, and aborts if a thread is still busy."""

import atexit
import gc
import io
import os
import sys
from contextlib import suppress
from typing import Any, NoReturn

from swingup.policy.runtime.user_code import has_run_any

_BUFFERED = io.TextIOWrapper, io.BufferedWriter, io.BufferedRandom


def exit_at_once(status: int) -> NoReturn:
    atexit._run_exitfuncs()
    files: list[Any] = [sys.stdout]
    if has_run_any():  # a user's file may have opened a log, and left it to Python to close
        gc.unfreeze()
        files += [each for each in gc.get_objects() if type(each) in _BUFFERED]
    for file in filter(None, files):
        with suppress(OSError, ValueError):
            file.flush()
    os._exit(status)
