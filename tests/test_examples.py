"""The programs in examples/. Its controllers, plugin and settings are tested beside what they show."""

import runpy
import sys

import av
import numpy as np
import pytest
from helpers import EXAMPLE_CODE

import swingup.app
from swingup.policy import evaluate


@pytest.fixture
def watched(monkeypatch):
    """What the program puts in the window."""
    shown = []
    monkeypatch.setattr(
        swingup.app, "watch", lambda controller, **settings: shown.append((controller, settings))
    )
    return shown


def run_example(name, monkeypatch, *arguments):
    monkeypatch.setattr(sys, "argv", [name, *arguments])
    return runpy.run_path(str(EXAMPLE_CODE / name), run_name="__main__")


def test_reinforce_learns_to_balance(watched, monkeypatch):
    run_example("reinforce.py", monkeypatch)
    ((controller, settings),) = watched
    assert evaluate(controller, 128, **settings).steps > 300


def test_a_stable_baselines_agent_is_shown_acting_as_it_does_in_its_environment(watched, monkeypatch):
    program = run_example("stable_baselines.py", monkeypatch, "2000")
    ((act, _),), env = watched, program["env"]
    actions, _ = program["agent"].predict(env.reset(), deterministic=True)
    assert act(np.array(env.get_attr("state"))) == pytest.approx(10 * actions, abs=1e-3)


def test_record_video_makes_one(monkeypatch):
    assert run_example("record_video.py", monkeypatch)["returns"].mean() > -400
    with av.open("videos/rl-video-episode-0.mp4") as video:
        assert [(frame.width, frame.height) for frame in video.decode(video=0)] == [(800, 400)] * 201
