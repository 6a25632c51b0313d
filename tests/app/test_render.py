import os
import sys
from pathlib import Path

import av
import numpy as np
import pytest
from helpers import EXPERT, trained_run
from PIL import Image
from processes import swingup

from swingup.app import palette
from swingup.app.cli import run
from swingup.app.film.script import scenes_of
from swingup.policy import Config
from swingup.policy.store.run_writer import save_run


def render(*arguments):
    blind = {name: value for name, value in os.environ.items() if "DISPLAY" not in name}
    done = swingup("render", *arguments, "--size", "480x240", env=blind)
    assert (done.returncode, done.stderr) == (0, "")


def pole_height(picture):
    """Above the hinge, in pixels. The readings at the right have the pole's colour too."""
    is_pole = np.abs(np.array(picture.convert("RGB"))[:, :370] / 255 - palette.POLE.dark[:3]).max(2) < 0.15
    return 120 - np.nonzero(is_pole)[0].mean()


def test_a_video_shows_the_swing_up():
    render(EXPERT, "--out", "a.mp4", "--seconds", 4, "--fps", 10)
    with av.open("a.mp4") as video:
        frames = [frame.to_image() for frame in video.decode(video=0)]
    assert (len(frames), frames[0].size) == (40, (480, 240))
    assert pole_height(frames[0]) < -20 < 20 < pole_height(frames[-1])
    render(EXPERT, "--out", "a.png", "--seconds", 4)
    assert pole_height(Image.open("a.png")) > 20


def test_a_time_lapse_runs_from_the_first_policy_to_the_last():
    save_run(trained_run(Config.preset(iterations=40)), Path("a"))
    iterations = [scene.policy.iteration for scene in scenes_of(Path("a"), 18, is_time_lapse=True)]
    assert (iterations[0], iterations[-1], len(iterations)) == (0, 40, 5)
    render("a", "--time-lapse", "--out", "a.gif", "--seconds", 8, "--fps", 5)
    with Image.open("a.gif") as gif:
        gif.seek(gif.n_frames - 1)
        assert (gif.n_frames, pole_height(gif) > 20) == (40, True)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("--out a.avi", "must end in"),
        ("--out mine.png", "--force"),
        ("--out a.png --size 5x5", "size must be"),
        ("--out a.png --seconds nan", "seconds must be"),
        ("--out a.gif --seconds 600", "too large for a GIF"),
        ("--out a.gif --time-lapse", "needs a run's folder"),
        ("--out a.mp4", 'install "swingup[video]"'),
    ],
)
def test_a_mistake_is_refused_before_drawing(arguments, message, capsys, monkeypatch):
    Path("mine.png").write_text("mine")
    monkeypatch.setitem(sys.modules, "av", None)
    assert run(["render", str(EXPERT), *arguments.split()]) == 1
    assert message in capsys.readouterr().err
