"""Exporting from the window."""

import sys
from pathlib import Path

import numpy as np
import pytest
from helpers import EXAMPLE_CODE, EXPERT

from swingup.app.cli import run
from swingup.policy import Config, load_plugin, save_policy
from swingup.policy.models.policy import Policy


def export(screen, form):
    screen.click("Policies")
    screen.choose("Export…", form)


@pytest.mark.parametrize(("form", "suffix"), [("C function", ".c"), ("ONNX", ".onnx")])
def test_the_window_writes_what_the_command_does_and_asks_before_replacing(watching, form, suffix):
    run(["export", str(EXPERT), "--out", f"wanted{suffix}"])
    (path := Path(f"mine{suffix}")).write_text("mine")
    export(watching, form)
    watching.type("mine")
    assert watching.session.files.picker.replacing
    assert path.read_text("utf-8") == "mine"
    watching.click("Replace")
    watching.until(lambda: path.read_bytes() != b"mine")
    assert path.read_bytes() == Path(f"wanted{suffix}").read_bytes()


def test_a_missing_extra_is_named(watching, monkeypatch):
    monkeypatch.setitem(sys.modules, "onnx", None)
    monkeypatch.delitem(sys.modules, "swingup.policy.export.onnx_model", raising=False)
    export(watching, "ONNX")
    watching.type("mine")
    watching.until(lambda: "swingup[onnx]" in str(watching.session.notices.shown))


def test_a_plugins_network_is_refused_before_asking_where(launch):
    load_plugin(EXAMPLE_CODE / "my_plugin.py")
    save_policy(Policy.random(Config.preset(network="residual"), np.random.default_rng(0)), "a.safetensors")
    screen = launch(file=Path("a.safetensors"))
    export(screen, "C function")
    assert screen.session.files.picker is None
    assert "built-in network" in screen.session.notices.shown.text
