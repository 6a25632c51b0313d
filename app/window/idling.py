"""When nothing on screen can change, the window waits and draws nothing."""

import time
from itertools import zip_longest

import glfw
from imgui_bundle import imgui

from swingup.app.state.session import Session

_AWAKE_SECONDS = 1.0  # after input: time for tooltips to open and the camera to settle
_NEWS_FRAMES = 3  # enough for plots and tables to fit themselves; any more would take cores from the jobs
_NAP_SECONDS = 0.03
_USUAL_FRAME = 1 / 60


class Idling:
    def __init__(self, session: Session) -> None:
        self._session = session
        self._seen = session.news
        self._awake_until, self._frames_owed, self._has_napped = 0.0, _NEWS_FRAMES, False

    def nap(self) -> bool:
        """If no frame is needed, wait a little for an event, and return True."""
        session, now = self._session.front, time.monotonic()
        news = session.news
        context = imgui.get_current_context()
        has_input = (context and len(context.input_events_queue)) or imgui.is_any_mouse_down()
        if has_input or (session.is_moving and not session.is_only_loading):
            self._stay_awake()
        if any(new is not old for new, old in zip_longest(news, self._seen)):
            self._seen, self._frames_owed = news, _NEWS_FRAMES
        if self._frames_owed or now < self._awake_until:
            self._frames_owed = max(0, self._frames_owed - 1)
            return False
        self.sleep()
        return True

    def sleep(self) -> None:
        glfw.wait_events_timeout(_NAP_SECONDS)
        self._has_napped = True

    def stir(self, *_: object) -> None:
        """For events that ImGui does not see, such as the window being uncovered."""
        self._frames_owed = _NEWS_FRAMES
        if not self._session.front.is_only_loading:
            self._stay_awake()

    def _stay_awake(self) -> None:
        self._awake_until = time.monotonic() + _AWAKE_SECONDS

    def skip_the_nap(self, io: imgui.IO) -> None:
        """Or a cart that has just been unpaused would race to catch up."""
        if self._has_napped:
            io.delta_time, self._has_napped = _USUAL_FRAME, False
