"""Scaled displays, projectors and keyboards."""

import re
import subprocess
import time
from contextlib import contextmanager
from pathlib import Path

import pytest
from helpers import EXPERT, eventually, rows
from processes import SWINGUP

from swingup.app.scene.camera import Box
from swingup.app.window.display import centred, frame_cap, overlap


def test_a_window_is_centred_and_with_its_frame_fits_the_work_area():
    area, frame = Box(1920, 40, 1920, 1000), (8, 50, 8, 10)
    assert centred((1280, 720), frame, area) == (2240, 200, 1280, 720)
    assert centred((2240, 1260), frame, area) == (1928, 90, 1904, 940)


def test_a_window_belongs_to_the_screen_that_has_most_of_it():
    laptop, projector, window = Box(0, 0, 1920, 1080), Box(1920, 0, 1024, 768), Box(1700, 100, 800, 500)
    assert (overlap(window, laptop), overlap(window, projector)) == (220 * 500, 580 * 500)
    assert overlap(Box(0, 900, 100, 100), projector) == 0


@pytest.mark.parametrize("refresh_rate", [0, 60, 120, 144, 240])
def test_the_cap_never_holds_back_a_display_with_vsync(refresh_rate):
    assert frame_cap(refresh_rate) > max(1.2 * refresh_rate, 100)


def x11(*command):
    return subprocess.run(list(map(str, command)), capture_output=True, text=True, timeout=60).stdout.strip()


@contextmanager
def running(*command):
    with subprocess.Popen(command) as program:
        try:
            yield
        finally:
            program.kill()


def place_of(window):
    text = x11("xwininfo", "-id", window)
    return tuple(
        int(re.search(rf"{name}: +(-?\d+)", text)[1]) for name in ("left X", "left Y", "Width", "Height")
    )


def is_minimised(window):
    return "Iconic" in x11("xprop", "-id", window, "WM_STATE")


def steps_taken():
    """Once they have stopped coming."""
    counts = []
    eventually(
        lambda: counts.append(len(rows("log.csv"))) or counts[-2:-1] == counts[-1:], lambda: time.sleep(0.5)
    )
    return counts[-1]


@pytest.fixture
def laptop(display):
    """French, at 175%, and with a window manager."""
    x11("xprop", "-root", "-format", "RESOURCE_MANAGER", "8s", "-set", "RESOURCE_MANAGER", "Xft.dpi: 168")
    with running("openbox"):
        eventually(lambda: "window id" in x11("xprop", "-root", "_NET_SUPPORTING_WM_CHECK"))
        x11("xdotool", "key", "shift")  # which makes the keyboard that the layout is for
        x11("setxkbmap", "fr")
        yield


def test_a_lecture_on_a_french_laptop(laptop):
    with running(SWINGUP, EXPERT, "--record", "log.csv"):
        eventually(lambda: Path("log.csv").exists() and rows("log.csv"))
        window = x11("xdotool", "search", "--name", "^swingup$")
        left, top, width, height = first = place_of(window)
        assert 1200 < left + width <= 1280
        assert (top > 0, 680 < top + height <= 720) == (True, True)

        x11("xdotool", "windowactivate", "--sync", window, "key", "F11")
        eventually(lambda: place_of(window) == (0, 0, 1280, 720))
        with running("xmessage", "notes"):
            x11(
                "xdotool",
                "search",
                "--sync",
                "--onlyvisible",
                "--name",
                "xmessage",
                "windowactivate",
                "--sync",
            )
            since = len(rows("log.csv"))
            eventually(lambda: len(rows("log.csv")) > since + 20 or is_minimised(window))
            assert not is_minimised(window)
        x11("xdotool", "windowactivate", "--sync", window, "key", "F11")
        eventually(lambda: place_of(window) == first)

        x11("xdotool", "windowminimize", "--sync", window)
        steps = steps_taken()
        x11("xdotool", "windowactivate", "--sync", window)
        eventually(lambda: len(rows("log.csv")) > steps)

        x11("xdotool", "key", "space")
        steps = steps_taken()
        x11("xdotool", "key", "period")
        eventually(lambda: len(rows("log.csv")) == steps + 1)
