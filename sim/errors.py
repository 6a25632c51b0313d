"""Errors whose message is written for the user, and shown with no traceback."""

import difflib
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager

OVERFLOW = "the simulation overflowed, since the pole spun too fast for the time step"


class SwingupError(Exception):
    pass


class SettingError(SwingupError, ValueError):
    @classmethod
    def unknown(cls, kind: str, name: object, known: Iterable[str]) -> "SettingError":
        names = list(known)
        nearest = difflib.get_close_matches(str(name).lower(), names, n=1)
        hint = f"; did you mean {nearest[0]!r}?" if nearest else ""
        if not hint and len(names) < 16:
            hint = f"; choose from {', '.join(names)}"
        return cls(f"unknown {kind} {name!r}{hint}")


class FileError(SwingupError):
    pass


class ConflictError(FileError):
    """Another writer has the folder, or has changed it."""


class DivergedError(SwingupError):
    """An iteration went wrong numerically. The trainer still holds the policy from before it."""


class UserCodeError(SwingupError):
    """A user's controller or plugin went wrong. The message names its file and line."""


class MissingExtraError(SwingupError, ImportError):
    pass


class PluginWarning(UserWarning):
    """A plugin is not the one that a file was saved with."""


@contextmanager
def extra(name: str, purpose: str) -> Iterator[None]:
    """Around the import of an optional library."""
    try:
        yield
    except ModuleNotFoundError as error:
        # It names the environment, which may be a .venv that the user's own pip knows nothing of.
        advice = f'python -m pip --python "{sys.prefix}" install "swingup[{name}]"'
        raise MissingExtraError(f"{purpose} needs {error.name}, from the extra '{name}': {advice}") from None
