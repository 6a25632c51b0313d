"""When nothing on screen can change, the window waits and draws nothing."""

import time

import glfw
from imgui_bundle import imgui

from swingup.app.session import Session

_AWAKE_SECONDS = 1.0  # after input: time for tooltips to open and the camera to settle
_NEWS_SECONDS = 0.04  # a frame or two, which leaves the cores to whatever made the news
_NAP_SECONDS = 0.03
_USUAL_FRAME = 1 / 60


class Idling:
    def __init__(self, session: Session) -> None:
        self._session = session
        self._seen = session.news()
        self._awake_until = time.monotonic() + _AWAKE_SECONDS
        self._has_napped = False

    def nap(self) -> bool:
        """If no frame is needed, wait a little for an event, and return True."""
        session, now = self._session, time.monotonic()
        news = session.news()
        has_input = len(imgui.get_current_context().input_events_queue) or imgui.is_any_mouse_down()
        if has_input or session.is_moving:
            self.stir()
        if any(new is not old for new, old in zip(news, self._seen, strict=True)):
            self._seen, self._awake_until = news, max(self._awake_until, now + _NEWS_SECONDS)
        if now < self._awake_until:
            return False
        glfw.wait_events_timeout(_NAP_SECONDS)
        self._has_napped = True
        return True

    def stir(self, *_: object) -> None:
        """For events that ImGui does not see, such as the window being uncovered."""
        self._awake_until = time.monotonic() + _AWAKE_SECONDS

    def skip_the_nap(self, io: imgui.IO) -> None:
        """Or a cart that has just been unpaused would race to catch up."""
        if self._has_napped:
            io.delta_time, self._has_napped = _USUAL_FRAME, False
