"""Errors whose message is written for the user, and shown with no traceback."""


class SwingupError(Exception):
    pass


class SettingError(SwingupError, ValueError):
    pass


class FileError(SwingupError):
    pass


class DivergedError(SwingupError):
    """An iteration went wrong numerically. The trainer still holds the policy from before it."""
