"""The wait for each feature in the window, the command and the API, at its usual size and at ten times it.

Usage: python bench/features.py [FEATURE…]
A command is timed whole. The window and the API have loaded their libraries already. The window is the tests'
own, off screen and drawn 60 times a second; its longest frame is given too.
"""

import os
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[1]
sys.path.append(str(ROOT / "tests"))

from helpers import EXAMPLE_CODE, EXPERT, USERS_FOLDERS, train, trained_run
from offscreen import Screen
from processes import SWINGUP

from swingup.app.commands.files import open_path
from swingup.app.commands.training import branch, restart
from swingup.app.commands.view import turn_to, view_run
from swingup.app.disk.kept import kept_runs_folder
from swingup.app.disk.launch import Launch
from swingup.app.flags import preset_and_flags
from swingup.app.names import EVALUATE, POLICIES, UPDATE
from swingup.app.state.pages.evaluation import START_COUNTS
from swingup.policy import Config, evaluate, load_plugin, save_policy
from swingup.policy.store.run_writer import save_run


def api(call) -> str:
    began = time.perf_counter()
    call()
    return f"{time.perf_counter() - began:.2f}"


def command(*words) -> str:
    return api(lambda: subprocess.run([SWINGUP, *map(str, words)], check=True, capture_output=True))


def window(ask, is_answered, **launch) -> str:
    with pytest.MonkeyPatch.context() as patch:
        screen = Screen(patch, Launch(**{"config": Config.preset(), "file": EXPERT} | launch))
        screen.session.runs.set_paced(False)
        screen.picture()
        began = last = time.perf_counter()
        ask(screen.session)
        frames = []
        while not frames or not is_answered(screen.session):
            screen.frames()
            frames.append(time.perf_counter() - last)
            time.sleep(max(0, 1 / 60 - frames[-1]))
            last = time.perf_counter()
        screen.close()
    return f"{last - began:.2f} ({1000 * max(frames):.0f} ms)"


def training(config: Config, times: int) -> tuple[str, ...]:
    config = config.replace(iterations=times * config.run.iterations)
    return (
        window(lambda session: restart(session, config), lambda session: session.runs.current.has_ended),
        command("train", *preset_and_flags(config)),
        api(lambda: train(config, config.run.iterations)),
    )


def evaluating(controller: object, starts: int, preset: str, **launch) -> tuple[str, ...]:
    def ask(session) -> None:
        session.evaluating.set_starts(starts)
        turn_to(session, EVALUATE)

    config = Config.preset(preset)
    return (
        window(
            ask,
            lambda session: session.evaluating.is_current and session.evaluating.findings.metrics,
            config=config,
            **launch,
        ),
        command("eval", controller, "--starts", starts, "--preset", preset),
        api(lambda: evaluate(controller, starts, **vars(config.plant))),
    )


def typed_reward(times: int) -> tuple[str, ...]:
    return training(Config.preset(reward="-theta**2 - 0.05*(x - 1)**2 - 0.001*force**2"), times)


def plugin(times: int) -> tuple[str, ...]:
    load_plugin(EXAMPLE_CODE / "my_plugin.py")
    return training(Config.preset(estimator="optimist", network="residual", iterations=20), times)


def chain(times: int) -> tuple[str, ...]:
    return training(Config.preset("double", iterations=100), times)


def lqr_on_a_rig(times: int) -> tuple[str, ...]:
    return evaluating("lqr", START_COUNTS[1 if times == 1 else 2], "bench-rig", control="lqr", file=None)


def own_controller(times: int) -> tuple[str, ...]:
    return evaluating(
        file := EXAMPLE_CODE / "my_controller.py", START_COUNTS[1 if times == 1 else 2], "fast", file=file
    )


def branching(times: int) -> tuple[str, ...]:
    save_run(trained_run(Config.preset(iterations=180 * times)), folder := Path(f"run{times}"))

    def ask(session) -> None:
        open_path(session, folder)
        view_run(session, run := session.selection.run, run.history.checkpoints[40])
        branch(session)

    return (
        window(ask, lambda session: session.runs.current.history.iteration > 40),
        command("train", "--resume", folder, "--from", 40, "--iterations", 41),
    )


def kept_runs(times: int) -> tuple[str, ...]:
    save_run(trained_run(Config.preset(iterations=2)), Path("short"), overwrite=True)
    for number in range(100 * times):
        shutil.copytree("short", kept_runs_folder() / f"{number}", dirs_exist_ok=True)
    return (window(lambda session: turn_to(session, POLICIES), lambda session: session.kept.all),)


def export(times: int) -> tuple[str, ...]:
    save_policy(
        policy := train(Config.preset(width=14 * times), 1).policy, "policy.safetensors", overwrite=True
    )

    def ask(session) -> None:
        session.files.export_policy(policy, "mine", ".c")
        session.files.picker.set_name(f"mine{times}.c")
        session.files.confirm()

    return (
        window(ask, lambda session: Path(f"mine{times}.c").exists()),
        command("export", "policy.safetensors", "--out", f"{times}.c"),
    )


def lesson(times: int) -> tuple[str, ...]:
    step = "[[steps]]\nsettings = { iterations = 20 }\nbeside = [{ discount = 0.8 }]\n"
    (path := Path("lesson.toml")).write_text(10 * times * step)
    return (
        window(lambda session: open_path(session, path), lambda session: session.front.lesson.is_trained),
    )


def one_update(times: int) -> tuple[str, ...]:
    def ask(session) -> None:
        usual = Config.preset().learner
        restart(
            session,
            Config.preset(worlds=times * usual.worlds, most_worlds=times * usual.most_worlds),
            paused=True,
        )
        turn_to(session, UPDATE)

    return (window(ask, lambda session: session.slow_motion.record),)


FEATURES = (
    typed_reward,
    plugin,
    chain,
    lqr_on_a_rig,
    own_controller,
    branching,
    export,
    lesson,
    one_update,
    kept_runs,
)

if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as home:
        os.environ |= {name: f"{home}/.{name}" for name in USERS_FOLDERS}
        os.chdir(home)
        train(Config.preset("double"), 1)
        print("seconds: the window (its longest frame), the command, the API")
        for feature in FEATURES:
            for times in (1, 10) if feature.__name__ in sys.argv[1:] or not sys.argv[1:] else ():
                print(f"{feature.__name__:15} ×{times:<3}", *feature(times), sep=" | ", flush=True)
