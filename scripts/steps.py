"""The steps of setting up, each with a line on the terminal that shows it to be alive."""

import os
import shutil
import subprocess
import sys
import threading
import time
from collections import deque
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

_said: deque[str] = deque(maxlen=20)  # the last lines of the program that is running


class SetUpError(Exception):
    pass


def run(command: list[str], folder: Path) -> None:
    """Its output is shown in full only if it fails."""
    _said.clear()
    with subprocess.Popen(
        command,
        cwd=folder,
        env=os.environ | {"PYTHONIOENCODING": "utf-8"},
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        encoding="utf-8",
        errors="replace",
    ) as program:
        _said.extend(line.strip() for line in program.stdout or () if line.strip())
    if program.returncode:
        raise SetUpError("\n".join([f"{' '.join(command)} ended with:", *_said]))


@contextmanager
def step(title: str) -> Iterator[None]:
    """A terminal has its line redrawn. A log gets a new one now and then."""
    began, is_over, is_terminal = time.monotonic(), threading.Event(), sys.stderr.isatty()

    def show(remark: str) -> None:
        width = shutil.get_terminal_size().columns - 1
        line = f"{title}: {time.monotonic() - began:.0f} s  {remark}"[:width]
        print(
            f"\r{line:{width}}" if is_terminal else line,
            end="" if is_terminal else "\n",
            file=sys.stderr,
            flush=True,
        )

    def keep_showing() -> None:
        while not is_over.wait(0.25 if is_terminal else 15):
            show("".join(list(_said)[-1:]))

    show("")
    (ticker := threading.Thread(target=keep_showing, daemon=True)).start()
    try:
        yield
    finally:
        is_over.set()
        ticker.join()
        if is_terminal:
            show("")
            print(file=sys.stderr)
