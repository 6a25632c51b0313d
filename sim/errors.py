"""Errors whose message is written for the user, and shown with no traceback."""

from collections.abc import Iterator
from contextlib import contextmanager


class SwingupError(Exception):
    pass


class SettingError(SwingupError, ValueError):
    pass


class FileError(SwingupError):
    pass


class ConflictError(FileError):
    """Another writer has the folder, or has changed it."""


class DivergedError(SwingupError):
    """An iteration went wrong numerically. The trainer still holds the policy from before it."""


class MissingExtraError(SwingupError, ImportError):
    pass


@contextmanager
def extra(name: str, purpose: str) -> Iterator[None]:
    """Around the import of an optional library."""
    try:
        yield
    except ModuleNotFoundError as error:
        raise MissingExtraError(
            f"{purpose} needs {error.name}, from the extra '{name}': pip install 'swingup[{name}]'"
        ) from None
