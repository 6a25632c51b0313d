"""The real program in a real window, under Xvfb."""

import os
import signal
import subprocess
from pathlib import Path

from helpers import eventually, rows
from processes import SWINGUP, swingup

from swingup.app.disk.kept import kept_runs_folder
from swingup.app.disk.preferences import Preferences
from swingup.policy import load_policy


def xdotool(*arguments):
    subprocess.run(["xdotool", *map(str, arguments)], check=True, timeout=60, capture_output=True)


def logged(column, value):
    return Path("log.csv").exists() and any(row[column] == value for row in rows("log.csv"))


def test_watch_it_learn_shove_it_take_over_and_quit(display):
    command = [SWINGUP, "--record", "log.csv", "--pace", "1000", "--iterations", "9999999"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True) as window:
        try:
            eventually(lambda: logged("controller", "policy"))
            eventually(lambda: all(abs(float(row["theta"] or 1)) < 0.2 for row in rows("log.csv")[-40:]))
            xdotool("mousemove", 900, 120, "search", "--name", "^swingup$", "windowfocus", "--sync")
            xdotool("key", "Left")
            eventually(lambda: logged("push", "-10.0"))
            xdotool("key", "m", "keydown", "d")
            eventually(lambda: logged("force", "4.0"))
            window.send_signal(signal.SIGINT)
            output, errors = window.communicate(timeout=30)
        finally:
            window.kill()
    assert (window.returncode, errors) == (0, "")
    assert rows("log.csv")[-1]["controller"] == "manual"
    (folder,) = kept_runs_folder().iterdir()
    assert str(folder) in output
    assert load_policy(folder).iteration > 5


def test_too_old_a_gl_gets_one_line(display):
    result = swingup(env=os.environ | {"MESA_GL_VERSION_OVERRIDE": "2.1"})
    assert result.returncode == 1
    assert "OpenGL 3.3" in result.stderr
    assert result.stderr.count("\n") == 1


def has_window():
    return not subprocess.run(
        ["xdotool", "search", "--onlyvisible", "--name", "^swingup$"], capture_output=True
    ).returncode


def test_two_windows_at_once_each_keep_their_run(display):
    command = [SWINGUP, "--iterations", "3", "--pace", "1000", "--seed"]
    windows = [subprocess.Popen([*command, seed], stdout=subprocess.DEVNULL) for seed in "12"]
    try:
        eventually(lambda: len(list(kept_runs_folder().glob("*/config.toml"))) == 2)
    finally:
        for window in windows:
            window.terminate()
    assert [window.wait(30) for window in windows] == [0, 0]
    assert {load_policy(folder).config.run.seed for folder in kept_runs_folder().iterdir()} == {1, 2}
    assert Preferences.load().recent


def test_closing_during_compilation_leaves_no_process_behind(display):
    cold = os.environ | {"NUMBA_CACHE_DIR": str(Path("cache").absolute())}
    with subprocess.Popen([SWINGUP], env=cold, stdout=subprocess.PIPE, stderr=subprocess.STDOUT) as window:
        eventually(lambda: has_window() and Path("cache").exists())
        window.send_signal(signal.SIGINT)
        assert window.communicate(timeout=30)[0] == b""  # the pipe stays open while any child lives
    assert window.returncode == 0
    assert not list(Path("cache").rglob("*simulate*.nbc"))
