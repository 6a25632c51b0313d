"""Paths on the command line. Windows' shells leave ~ and * to the program.

click would expand every word, and so spoil a name or a formula such as x*force.
"""

import glob
import os
from pathlib import Path
from typing import Any

import click

from swingup.sim.errors import FileError


def from_home(text: str) -> str:
    is_home = text == "~" or text.startswith(("~/", f"~{os.sep}"))
    return os.path.expanduser(text) if is_home else text


def matches(text: str) -> list[str]:
    """A name that exists, or that matches nothing, stands for itself."""
    text = from_home(text)
    return [text] if os.path.lexists(text) else sorted(glob.glob(text.replace("[", "[[]"))) or [text]


class _Target(click.Path):
    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Path:
        return Path(from_home(str(value)))


class _Source(click.Path):
    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Path:
        first, *others = matches(str(value))
        if others:
            raise FileError(f"{value} matches {len(others) + 1} files, and only one is wanted here")
        return Path(first)


SOURCE, TARGET = _Source(), _Target()  # to read, and to write
