"""The user's own controller. One that is in a file is loaded again whenever that is saved."""

import time
from contextlib import suppress
from pathlib import Path

from click import format_filename

from swingup.app.jobs.worker import Priority, Worker, describe
from swingup.policy.control.user_controller import UserController

_POLL_SECONDS = 0.2


class UserCode:
    def __init__(self) -> None:
        self.name = ""  # empty until there is any
        self.path: Path | None = None
        self.controller: UserController | None = None
        self.error = ""
        self._loader: Worker | None = None  # a thread of its own, since the file may never finish
        self._stamp: object = None
        self._loaded_stamp: object = None
        self._polled_at = 0.0

    @property
    def stamp(self) -> object:
        """It is replaced when the file is saved."""
        if self.path and time.monotonic() > self._polled_at + _POLL_SECONDS:
            self._polled_at = time.monotonic()
            with suppress(OSError):  # some editors remove it for a moment
                status = self.path.stat()
                if (stamp := (status.st_mtime_ns, status.st_size)) != self._stamp:
                    self._stamp = stamp
        return self._stamp

    def take(self, controller: UserController) -> None:
        self.name, self.controller = "Your controller", controller

    def open(self, path: Path) -> None:
        self.name, self.path = format_filename(path.name), path.absolute()
        self._stamp, self._loaded_stamp, self._polled_at = None, None, 0.0

    def follow(self) -> None:
        if self.path and self.stamp is not self._loaded_stamp:
            self.close()
            self._loaded_stamp, self.controller, self.error = self._stamp, None, ""
            self._loader, path = (loader := Worker()), self.path
            loader.run("load", lambda: self._load(path, loader), Priority.SCREEN)

    def _load(self, path: Path, loader: Worker) -> None:
        result: tuple[UserController | None, str]
        try:
            result = UserController.from_file(path), ""
        except Exception as error:
            result = None, describe(error)
        if loader is self._loader:  # and the file has not been saved again meanwhile
            self.controller, self.error = result

    def close(self) -> None:
        loader, self._loader = self._loader, None
        if loader:
            loader.abandon()
