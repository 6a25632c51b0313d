"""Saves that are whole, one writer at a time, going back, and deleting only when asked."""

import itertools
import os
import shlex
import shutil
import signal
import subprocess
import sys
import time
from contextlib import ExitStack, contextmanager
from pathlib import Path
from unittest.mock import Mock

import numpy as np
import pytest
from helpers import EXPERT, STORED, eventually, load_config, rows, train, trained_run, written
from offscreen import finish, pause_training
from processes import SWINGUP, linux_only, posix_only, swingup, until_killed, windows_only, words_of

from swingup.app.cli import run
from swingup.app.disk import kept
from swingup.app.disk.kept import kept_comparisons_folder, kept_runs_folder
from swingup.policy import Config, FileError, load_policy, save_policy
from swingup.policy.store import folders, run_files, storage
from swingup.policy.store.folders import Writer, new_folder
from swingup.policy.store.run_files import RUN_FILES, load_name, load_run
from swingup.policy.store.run_writer import RunWriter, save_run

A = Path("a")


def short_run(seed=0, iterations=2):
    return trained_run(Config.preset(seed=seed, iterations=iterations))


def entries(folder):
    return {path.name for path in folder.iterdir()}


def whole_run(folder):
    """Its seed and iteration, on which all of its files must agree."""
    history, policy, config = load_run(folder), load_policy(folder), load_config(folder / "config.toml")
    assert history.config.run.seed == policy.config.run.seed == config.run.seed
    assert history.iteration == policy.iteration == config.run.iterations
    assert [float(row["reward"]) for row in rows(folder / "metrics.csv")] == history.columns[
        "reward"
    ].tolist()
    assert entries(folder) - {"name.txt"} == set(RUN_FILES)
    return config.run.seed, history.iteration, load_name(folder)


def moments_of(save):
    """What a kill would leave: the folder as it stands between any two calls that touch the disk."""
    moments, calls = [], ("open", "write", "fsync", "replace", "rename", "unlink", "mkdir", "rmdir")

    def photograph(frame, event, function):
        if event == "c_return" and function.__name__ in calls:
            moments.append(Path(shutil.copytree(A, f"moment {len(moments)}")))

    sys.setprofile(photograph)
    try:
        save()
    finally:
        sys.setprofile(None)
    assert len(moments) >= 20
    return moments


# Whole or not at all


@pytest.mark.parametrize("has_run_file", [True, False], ids=["of today", "of 0.2.0"])
def test_a_kill_at_any_moment_of_force_leaves_one_whole_run_and_no_litter(has_run_file):
    save_run(short_run(1), A, "old")
    if not has_run_file:
        (A / "run.safetensors").unlink()
    new = short_run(2, 3)
    files, found = run_files.files_of(new), set()
    old = {name: (A / name).read_bytes() for name in entries(A)}
    for moment in moments_of(lambda: save_run(new, A, overwrite=True)):
        is_old = [(moment / name).read_bytes() == old.get(name) for name in entries(moment) & files.keys()]
        assert len(set(is_old)) <= 1  # even before anything has opened it
        if load_policy(moment).config.run.seed == 1:
            assert {name: (moment / name).read_bytes() for name in entries(moment)} == old
            found.add("old")
        else:
            found.add(whole_run(moment))
    assert found == {"old", (2, 3, "")}


def test_a_kill_at_any_moment_of_saving_progress_does_too():
    save_run(short_run(), A, "mine")
    writer, new = RunWriter(A), short_run(0, 4)
    writer.read()
    moments = moments_of(lambda: writer.save_run(new, None))
    assert set(map(whole_run, moments)) == {(0, 2, "mine"), (0, 4, "mine")}


@pytest.mark.parametrize("is_stuck", [False, True], ids=["that goes on", "that is stuck"])
@pytest.mark.parametrize("read", [load_policy, load_run])
def test_a_save_is_whole_to_a_reader_who_meets_its_writer_moving_it_in(read, is_stuck, monkeypatch):
    with RunWriter(A) as writer:
        move_in = writer._move_in
        monkeypatch.setattr(writer, "_move_in", lambda: None)
        writer.save_run(short_run(), "")
        (config,) = A.glob("*/config.toml")
        config.rename(A / config.name)
        clock = Mock(monotonic=itertools.count(step=0.1).__next__, sleep=lambda _: is_stuck or move_in())
        monkeypatch.setattr(folders, "time", clock)
        assert read(A).iteration == 2


@pytest.mark.parametrize("call", range(5))
def test_one_refused_rename_spoils_no_later_save(call, monkeypatch):
    monkeypatch.setattr(storage, "_REFUSES_OPEN_FILES", False)  # where it would be tried again
    first, second, calls = short_run(), short_run(0, 4), itertools.count()

    def refusing(rename):
        def attempt(source, target):
            if next(calls) == call:
                raise PermissionError(13, "Permission denied")
            rename(source, target)

        return attempt

    for name in ("replace", "rename"):
        monkeypatch.setattr(os, name, refusing(getattr(os, name)))
    with RunWriter(A) as writer:
        with pytest.raises(FileError, match="Permission denied"):
            writer.save_run(first, "")
        writer.save_run(second, "")
    assert whole_run(A) == (0, 4, "")


@contextmanager
def held_open(path, monkeypatch):
    """As a spreadsheet or a scanner has it on Windows. Elsewhere, Windows' refusal is imitated."""
    replace = os.replace

    def refusing(source, target):
        if Path(target) == path:
            raise PermissionError(13, "Access is denied")
        replace(source, target)

    with path.open("rb"), monkeypatch.context() as system:
        if sys.platform != "win32":
            system.setattr(storage, "_REFUSES_OPEN_FILES", True)
            system.setattr(os, "replace", refusing)
        system.setattr(storage, "_PAUSES", (0, 0))
        yield


@pytest.mark.parametrize("name", ["metrics.csv", "run.safetensors"])
def test_a_run_is_saved_though_another_program_has_one_of_its_files_open(name, monkeypatch, capsys):
    save_run(short_run(), A)
    with held_open(A / name, monkeypatch):
        for iterations in (3, 4):
            assert run(["train", "--resume", "a", "--iterations", str(iterations)]) == 0
            assert f"{name} is open in another program" in capsys.readouterr().out
    assert whole_run(A) == (0, 4, "")
    assert not kept_runs_folder().exists()


def test_a_file_that_is_held_open_is_replaced_if_it_is_soon_let_go_and_else_is_spared(monkeypatch):
    (path := Path("table.csv")).write_text("old")
    with held_open(path, monkeypatch), pytest.raises(FileError, match="open in another program"):
        storage.write_atomically(path, b"new", overwrite=True)
    assert (path.read_text(), list(Path().glob(".swingup*"))) == ("old", [])
    with ExitStack() as scanner:
        scanner.enter_context(held_open(path, monkeypatch))
        pauses = itertools.count()
        monkeypatch.setattr(
            storage, "time", Mock(time=time.time, sleep=lambda _: next(pauses) and scanner.close())
        )
        storage.write_atomically(path, b"new", overwrite=True)
    assert path.read_text() == "new"


@windows_only
def test_closing_the_console_keeps_the_run():
    """Windows calls the handlers on a new thread, and ends the process as soon as they return."""
    closing = """
        import ctypes, os, threading
        from swingup.policy import estimator

        calls = []

        def close_the_console():
            ctypes.WinDLL("kernelbase").CtrlRoutine(2)
            os._exit(99)

        @estimator("mine")
        def mine(returns):
            calls.append(None)
            if len(calls) == 3:
                threading.Thread(target=close_the_console, daemon=True).start()
            return returns
    """
    arguments = "--estimator mine --iterations 9999999 --out a"
    assert swingup("train", "--plugin", written("closing.py", closing), *arguments.split()).returncode == 130
    assert load_run(A).iteration >= 2


@posix_only
def test_a_file_that_stays_refused_is_read_from_the_save_and_moved_in_later():
    save_run(short_run(1), A)
    (A / "policy.safetensors").unlink()
    (A / "policy.safetensors" / "in the way").mkdir(parents=True)
    with RunWriter(A, overwrite=True) as writer:
        for iterations in (3, 4):
            with pytest.raises(FileError, match=r"cannot write a.policy\.safetensors"):
                writer.save_run(short_run(2, iterations), "")
    assert load_policy(A).iteration == load_run(A).iteration == 4
    shutil.rmtree(A / "policy.safetensors")
    assert whole_run(A) == (2, 4, "")


@linux_only
@pytest.mark.parametrize("streams", ["2>&-", "2>/dev/full", "<&- >&- 2>&-"])
def test_train_saves_whatever_has_become_of_its_terminal(streams):
    command = f"{shlex.quote(SWINGUP)} train --iterations 3 --learning-rate 1 --out a {streams}"
    assert subprocess.run(command, shell=True, stdout=subprocess.DEVNULL, timeout=120).returncode == 0
    assert whole_run(A) == (0, 3, "")


def test_what_a_kill_left_goes_when_its_folder_is_next_written_to():
    draft = Path(".swingup-0123.tmp")
    draft.touch()
    save_policy(load_policy(EXPERT), "one.safetensors")
    assert draft.exists()  # someone may be writing it
    os.utime(draft, (0, 0))
    save_policy(load_policy(EXPERT), "two.safetensors")
    assert not draft.exists()

    Path("runs/killed/.swingup-writing").mkdir(parents=True)
    Path("runs/killed/.swingup-lock").touch()
    new_folder(Path("runs"), "next")
    assert not entries(Path("runs/killed"))


# One writer


def test_a_run_has_one_writer_until_it_is_killed():
    with until_killed("train", "--iterations", "9999999", "--out", "a"):
        eventually((A / "config.toml").exists)
        for arguments in ("--resume a", "--out a --force"):
            done = swingup("train", *arguments.split())
            assert (done.returncode, "being written by another" in done.stderr) == (1, True)
        with pytest.raises(FileError, match="being written"):
            kept.trash(A)
    done = load_run(A).iteration
    assert swingup("train", "--resume", "a", "--iterations", done + 1).returncode == 0
    assert whole_run(A) == (0, done + 1, "")


def test_nothing_overwrites_a_run_that_changed_since_it_was_read():
    save_run(short_run(), A)
    writer = RunWriter(A)
    history = writer.read()
    save_run(short_run(0, 5), A, overwrite=True)
    with pytest.raises(FileError, match="has changed since it was read"):
        writer.save_run(history, None)
    writer.release()
    assert whole_run(A) == (0, 5, "")


def test_the_window_keeps_its_run_apart_from_one_that_a_command_has_resumed(launch):
    folder = kept_runs_folder() / "mine"
    save_run(short_run(0, 3), folder)
    screen = launch(file=folder)
    assert swingup("train", "--resume", folder, "--iterations", 30).returncode == 0
    screen.click("Iterate")
    screen.until(lambda: screen.session.notices.shown)
    assert "now kept in" in screen.session.notices.shown.text
    screen.close()
    assert sorted(map(whole_run, kept_runs_folder().iterdir())) == [(0, 4, ""), (0, 30, "")]


def test_the_window_holds_a_run_while_it_trains_and_lets_go_when_it_rests(launch):
    screen = launch(Config.preset(iterations=9_999_999))
    current = screen.session.runs.current
    screen.until(lambda: current.folder)
    with pytest.raises(FileError, match="being written"):
        Writer(current.folder).hold(0)
    pause_training(screen)
    screen.until(lambda: not current.is_unsaved and entries(current.folder) == set(RUN_FILES))
    assert swingup("train", "--resume", current.folder, "--iterations", 70).returncode == 0


def test_a_comparison_has_one_writer_and_is_not_written_from_an_old_plan(launch, capsys):
    shutil.copytree(STORED / "comparison-2", A)
    screen = launch(file=A)
    with Writer(A):
        assert (run(["compare", "--resume", "a"]), "being written" in capsys.readouterr().err) == (1, True)
    assert run(["compare", "--resume", "a", "--by", "seconds"]) == 0
    written = (A / "commands.txt").read_text("utf-8")
    screen.session.comparing.carry_on()
    screen.until(lambda: screen.session.notices.shown)
    assert "has changed since it was read" in screen.session.notices.shown.text
    assert (A / "commands.txt").read_text("utf-8") == written


# Going back


def test_a_resume_that_goes_badly_can_be_undone():
    assert swingup("train", "--iterations", 67, "--out", "a").returncode == 0  # which is no milestone
    good = load_policy(A).parameters
    spoilt = swingup("train", "--resume", "a", "--kl-radius", 100, "--step-decay", 0, "--iterations", 75)
    assert "success 0%" in spoilt.stdout
    done = swingup(*words_of(spoilt.stdout.partition("To go back: swingup")[2]), "--out", "b")
    assert "left out: kl_radius 100 at iteration 67" in done.stderr
    assert np.array_equal(load_policy("b").parameters, good)
    assert (whole_run(A), whole_run(Path("b"))) == ((0, 75, ""), (0, 67, ""))
    assert swingup("train", "--resume", "b", "--iterations", 70).returncode == 0


def test_each_resume_stays_on_the_timeline_even_when_that_is_thinned(monkeypatch):
    save_run(short_run(0, 65), A)
    monkeypatch.setattr(run_files, "_TIMELINE_BYTES", 5000)
    for iterations in ("67", "69", "72"):
        assert run(["train", "--resume", "a", "--iterations", iterations]) == 0
    timeline = [point.policy.iteration for point in load_run(A).checkpoints]
    assert (len(timeline) < 15, {65, 67, 69, 72} <= set(timeline)) == (True, True)


@pytest.mark.parametrize(
    ("preset", "origin", "fresh"),
    [("ppo", 2, "critic and optimiser"), ("fast", 2, "critic,"), ("ppo", 0, None), ("ppo", 4, None)],
)
def test_a_branch_says_what_is_fresh_and_its_settings_repeat_it(preset, origin, fresh, capsys):
    config = Config.preset(preset, worlds=24, iterations=4)
    save_run(trained_run(config), A)
    before = (A / "run.safetensors").read_bytes()
    assert run(["train", "--resume", "a", "--from", str(origin), "--iterations", "6", "--out", "b"]) == 0
    told, weights = capsys.readouterr().err, load_policy("b").parameters
    assert f"a fresh {fresh}" in told if fresh else "fresh" not in told
    assert np.array_equal(weights, train(config, 6).policy.parameters) == (not fresh)
    assert np.array_equal(weights, train(load_config(Path("b/config.toml")), 6).policy.parameters)
    assert rows("b/metrics.csv")[: origin + 1] == rows("a/metrics.csv")[: origin + 1]
    assert (A / "run.safetensors").read_bytes() == before


def test_a_run_with_no_learner_can_be_branched():
    old = STORED / "format-2-softmax"
    at = load_run(old).iteration
    assert (
        run(["train", f"--resume={old}", "--from", str(at), "--iterations", str(at + 2), "--out", "a"]) == 0
    )
    assert whole_run(A)[1] == at + 2


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("--resume a --from 65", "try 64 or 66"),
        ("--resume a --from 99", "try 68"),
        ("--resume a --from 3 --out a --force", "give another folder"),
        ("--resume a --from 9 --iterations 5", "at iteration 9 already"),
        ("--from 3", "name it with --resume"),
    ],
)
def test_a_branch_that_cannot_be_made_is_explained(arguments, message, capsys):
    save_run(trained_run(Config.preset(iterations=68, worlds_growth=0, worlds=8)), A)
    assert (run(["train", *arguments.split()]), message in capsys.readouterr().err) == (1, True)
    assert not Path("runs").exists()


def test_branch_from_here(launch):
    screen = launch(Config.preset(iterations=10))
    parent = finish(screen)
    screen.click("##timeline", 0.5)
    at = screen.simulation.policy.iteration
    screen.enter("kl_radius", "0.01")
    screen.click("Branch from here")
    assert "fresh critic" in screen.session.notices.shown.text
    branch = finish(screen)
    assert (parent.history.config.changes, branch.history.config.changes) == ((), ((at, "kl_radius", 0.01),))
    assert 0 < at < 10
    assert np.array_equal(
        screen.simulation.policy.parameters, train(branch.history.config, 10).policy.parameters
    )
    screen.close()
    assert [whole_run(each.folder) for each in (parent, branch)] == [(0, 10, "")] * 2


def test_a_branch_from_a_policy_that_the_lab_held_while_training_went_on(launch):
    screen = launch(Config.preset(iterations=65, worlds_growth=0))
    parent = finish(screen)
    screen.click("Gradient lab")
    screen.click("Latest")
    parent.history = trained_run(Config.preset(iterations=66, worlds_growth=0))  # which has no 65
    screen.click("Branch from here")
    assert screen.session.selection.run.history.config.fresh_at == (65,)


@posix_only
def test_a_resume_that_is_stopped_before_it_begins_leaves_the_run_as_it_was():
    save_run(short_run(), A)
    before = (A / "run.safetensors").read_bytes()
    command = [SWINGUP, "train", "--resume", "a", "--iterations", "500", "--kl-radius", "0.9"]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as process:
        eventually((A / ".swingup-lock").exists)
        process.send_signal(signal.SIGINT)
    assert (process.returncode, (A / "run.safetensors").read_bytes()) == (130, before)


# Kept runs


def test_a_run_that_is_open_is_kept_again_if_another_window_deletes_it(launch, trash):
    screen = launch(Config.preset(iterations=3))
    current = finish(screen)
    screen.until(lambda: current.folder and entries(current.folder) == set(RUN_FILES))
    kept.trash(current.folder)
    screen.close()
    assert whole_run(current.folder) == (0, 3, "")


def test_the_window_deletes_nothing_by_itself(launch):
    save_run(short_run(), A)
    for number in range(250):
        folder = Path(shutil.copytree(A, kept_runs_folder() / f"run{number}"))
        (folder / ".autosave").write_text(folder.name)  # as 0.3.0 marked those that it might prune
    screen = launch(Config.preset(iterations=3))
    current = finish(screen)
    screen.until(lambda: current.folder)
    screen.click("Policies")
    screen.until(lambda: len(screen.session.kept.all) == 251)
    sizes = (path.stat().st_size for path in kept_runs_folder().rglob("*") if path.is_file())
    assert sum(kept.size for kept in screen.session.kept.all) == sum(sizes)


def test_deleting_goes_to_the_trash_and_spares_what_is_the_users(watching, trash):
    screen, runs = watching, kept_runs_folder()
    plain, with_files, named = (new_folder(runs, "bench-rig_seed0") for _ in range(3))
    for folder in (plain, with_files, named, runs / "renamed"):
        save_run(short_run(), folder, "my best" if folder == named else "")
    (with_files / "curves.png").write_text("mine")
    save_run(short_run(5), with_files / "inner")
    comparison = Path(shutil.copytree(STORED / "comparison-1", kept_comparisons_folder() / "homework"))
    screen.click("Policies")
    screen.until(lambda: len(screen.session.kept.all) == 5)
    for button in ("Delete the unnamed", f"##trash {comparison}"):
        before = screen.session.kept.all
        screen.click(button)
        screen.click("Move to the trash")
        screen.until(lambda before=before: screen.session.kept.all != before)
    assert [kept.folder for kept in screen.session.kept.all] == [named, runs / "renamed"]
    assert entries(with_files) == {"curves.png", "inner"}
    assert entries(trash) == {plain.name, "homework", *RUN_FILES}
    assert whole_run(trash / plain.name) == (0, 2, "")


def test_a_launch_that_repeats_a_kept_run_is_kept_once_unless_it_goes_further(launch):
    for _ in range(2):
        screen = launch(Config.preset(iterations=5))
        current = finish(screen)
        screen.until(lambda current=current: current.kept_in)
        screen.close()
    assert list(kept_runs_folder().iterdir()) == [current.kept_in]
    screen = launch(Config.preset(iterations=5))
    finish(screen)
    screen.click("Train more")
    screen.until(lambda: screen.session.runs.current.history.iteration == 10)
    screen.close()
    assert sorted(map(whole_run, kept_runs_folder().iterdir())) == [(0, 5, ""), (0, 10, "")]


def test_a_repeat_is_kept_after_all_if_its_twin_has_gone(launch):
    save_run(short_run(0, 5), twin := kept_runs_folder() / "then_fast_seed0")
    screen = launch(Config.preset(iterations=5))
    current = finish(screen)
    screen.until(lambda: current.twin == twin)
    shutil.rmtree(twin)
    screen.close()
    assert whole_run(current.folder) == (0, 5, "")
