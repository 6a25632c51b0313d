"""Words for a terminal that may be closed, full or gone. The work must not go with it."""

import io
import os
import sys
import warnings
from contextlib import suppress
from typing import Any, TextIO

import click

from swingup.sim.errors import PluginWarning


class _Forgiving:
    """A stream whose failures are ignored, since there is nowhere left to report them."""

    def __init__(self, stream: TextIO) -> None:
        self._stream = stream

    def write(self, text: str) -> int:
        with suppress(OSError):
            self._stream.write(text)
        return len(text)

    def flush(self) -> None:
        with suppress(OSError):
            self._stream.flush()

    def __getattr__(self, name: str) -> Any:
        return getattr(self._stream, name)


def prepare_streams() -> None:
    # A file of ours would take the number of a closed one, and a library's warnings would land in it.
    for name in ("stdin", "stdout", "stderr"):
        if getattr(sys, name) is None:
            nowhere = open(os.devnull, "r+", encoding="utf-8", errors="replace")  # noqa: SIM115
            os.set_inheritable(nowhere.fileno(), True)
            setattr(sys, name, nowhere)
    if isinstance(sys.stdout, io.TextIOWrapper):  # on Windows, a pipe would otherwise have no Greek letters
        sys.stdout.reconfigure(encoding="utf-8", errors="backslashreplace")
    sys.stderr = _Forgiving(sys.stderr)
    usual = warnings.formatwarning

    def plain(message: Warning | str, category: type[Warning], *place: Any, **line: Any) -> str:
        return (
            f"swingup: {message}\n" if category is PluginWarning else usual(message, category, *place, **line)
        )

    warnings.formatwarning = plain


def warn(*lines: str) -> None:
    for line in lines:
        click.echo(f"swingup: {line}", err=True)
