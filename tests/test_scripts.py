"""What `python scripts/swingup` does before it hands over. CI itself is the test of a whole set-up."""

import ast
import subprocess
import sys
from pathlib import Path

import environment
import launcher
import pytest
import steps

from swingup.app.cli import COMMANDS

SCRIPTS = Path(launcher.__file__).parent


@pytest.fixture
def ran(monkeypatch):
    """The commands of a set-up in an empty folder, in which every one succeeds."""
    root, commands = Path("Zoë's folder").absolute(), []
    (root / ".venv").mkdir(parents=True)
    (root / "pyproject.toml").write_text("first")
    monkeypatch.setattr(environment, "ROOT", root)
    monkeypatch.setattr(environment, "VENV", root / ".venv")
    monkeypatch.setattr(environment, "run", lambda command, folder: commands.append(" ".join(command)))
    monkeypatch.setattr(environment, "install_system_packages", commands.extend)
    return commands


def test_it_sets_up_once_and_again_when_the_packages_change(ran):
    for content, is_due in ("first", True), ("first", False), ("second", True):
        ran.clear()
        (environment.ROOT / "pyproject.toml").write_text(content)
        assert environment.command_for("swingup", ["train"]) == [environment.SWINGUP, "train"]
        assert any(command.endswith("swingup.app.jobs.loading") for command in ran) == is_due


def test_an_interrupted_set_up_is_taken_up_and_forgets_only_the_half_installed(ran, monkeypatch, capsys):
    packages = environment.VENV / "lib/python3.11/site-packages"

    def interrupted(command, folder):
        for name in "whole-1.dist-info/INSTALLER", "half-1.dist-info/METADATA":
            (packages / name).parent.mkdir(parents=True)
            (packages / name).touch()
        raise KeyboardInterrupt

    with monkeypatch.context() as first_try:
        first_try.setattr(environment, "run", interrupted)
        with pytest.raises(SystemExit, match="130"):
            environment.command_for("swingup", ["train"])
    assert "carries on" in capsys.readouterr().err
    environment.command_for("swingup", ["train"])
    assert any("--editable" in command for command in ran)
    assert [path.name for path in packages.iterdir()] == ["whole-1.dist-info"]


@pytest.mark.parametrize("first", [*COMMANDS, "--help", "--present", "my-run"])
def test_only_what_draws_asks_for_opengl(ran, first):
    environment.command_for("swingup", [first])
    assert ("libgl1" in ran) == (first in ("render", "--present", "my-run"))


def test_a_step_that_fails_shows_what_its_program_said(capsys):
    with pytest.raises(steps.SetUpError, match="ended with:\nno room for é"), steps.step("Trying"):
        steps.run([sys.executable, "-c", "raise SystemExit('no room for é')"], Path())
    assert capsys.readouterr().err.startswith("Trying")


def test_a_python_that_is_too_old_is_named(monkeypatch):
    monkeypatch.setattr(launcher, "LEAST", (3, 99))
    monkeypatch.setattr(launcher, "_OTHERS", [[sys.executable], ["no-such-python"]])
    with pytest.raises(
        SystemExit, match=rf"needs Python 3\.99 or later, and this is Python 3\.{sys.version_info[1]}"
    ):
        launcher.launch("swingup")
    ast.parse((SCRIPTS / "launcher.py").read_text(), feature_version=(3, 5))  # which has no f-strings


def test_the_scripts_need_only_the_standard_library():
    subprocess.run(
        [sys.executable, "-S", "-E", "-c", "import launcher, environment"], cwd=SCRIPTS, check=True
    )
