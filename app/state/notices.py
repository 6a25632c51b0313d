"""The one message that the window shows at a time."""

import time
from typing import NamedTuple

from click import format_filename

_NEWS_SECONDS = 6.0


class Notice(NamedTuple):
    text: str
    topic: str  # of an error; empty for news
    since: float


class Notices:
    """News fades by itself. An error stays until it is dismissed, or the same kind of thing succeeds."""

    def __init__(self) -> None:
        self._latest: Notice | None = None
        self._followed: dict[str, str] = {}

    @property
    def shown(self) -> Notice | None:
        latest = self._latest
        return (
            latest if latest and (latest.topic or time.monotonic() < latest.since + _NEWS_SECONDS) else None
        )

    def tell(self, text: str, error_topic: str = "") -> None:
        self._latest = Notice(format_filename(text), error_topic, time.monotonic())

    def follow(self, error: str, topic: str) -> None:
        """For an error that lasts: it is told once, and goes when it is over."""
        if error != self._followed.get(topic, ""):
            self._followed[topic] = error
            if error:
                self.tell(error, topic)
            else:
                self.dismiss(topic)

    def dismiss(self, topic: str) -> None:
        if self._latest and self._latest.topic == topic:
            self._latest = None
