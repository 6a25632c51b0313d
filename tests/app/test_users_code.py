"""The user's own code in the window, which lives on whatever that does."""

import os
import subprocess
import sys
from pathlib import Path

import pytest
from helpers import EXAMPLE_CODE, EXPERT, rows, written
from imgui_bundle.imgui import Key
from offscreen import finish

from swingup.app.commands.files import open_path
from swingup.app.commands.training import restart
from swingup.app.jobs import worker
from swingup.app.window.watch import launch_for
from swingup.policy import Config, load_plugin, load_policy
from swingup.policy.store.run_files import load_run


def pushing(newtons):
    return f"def act(states):\n    return [{newtons}] * len(states)\n"


def saved_again(path, text):
    later = path.stat().st_mtime + 5
    path.write_text(text)
    os.utime(path, (later, later))


def told(screen, text):
    screen.until(lambda: screen.session.notices.shown and text in screen.session.notices.shown.text)


@pytest.fixture(autouse=True)
def little_patience(monkeypatch):
    monkeypatch.setattr(worker, "STUCK_SECONDS", 1)


def test_a_file_drives_the_cart_and_is_evaluated_beside_lqr(launch):
    screen = launch(file=EXAMPLE_CODE / "my_controller.py", record=Path("log.csv"))
    simulation, evaluating = screen.simulation, screen.session.evaluating
    screen.until(lambda: simulation.trace.upright_after and simulation.time > 4)
    assert {row["controller"] for row in rows("log.csv")} == {"code"}
    assert (simulation.has_swarm, screen.session.runs.all) == (True, [])
    screen.click("Evaluate")
    screen.click("256")
    screen.until(lambda: evaluating.is_current and len(evaluating.findings.metrics) == 2)
    assert min(metrics.success for metrics in evaluating.findings.metrics) >= 0.95


@pytest.mark.parametrize(
    ("code", "message"),
    [
        ("def act(states):\n    return oops", "line 2: NameError"),
        ("def act(states):\n    return states", "line 2: act must return one force"),
        ("def act(states)", "line 1: SyntaxError"),
        ("import sys\nsys.exit()", "line 2: SystemExit"),
        ("def act(states):\n    while True: len(states)", "line 2: it was stopped"),
        ("import time\ndef act(states):\n    time.sleep(999)", "line 3: it was stopped"),
    ],
)
def test_each_save_is_taken_up_and_a_mistake_only_turns_the_motor_off(launch, code, message):
    file = written("mine.py", pushing(1))
    screen = launch(file=file)
    screen.until(lambda: screen.simulation.force == 1)
    saved_again(file, code)
    told(screen, f"mine.py, {message}")
    time = screen.simulation.time
    screen.frames(5)
    assert (screen.simulation.force, screen.simulation.time > time) == (0, True)
    saved_again(file, pushing(-2))
    screen.until(lambda: screen.simulation.force == -2)
    assert screen.session.notices.shown is None


def test_a_file_that_never_finishes_loading_gives_way_to_the_next_save(launch):
    screen = launch(file=(file := written("mine.py", "open('began', 'w').close()\nwhile True: len('')")))
    screen.until(Path("began").exists)
    saved_again(file, pushing(3))
    screen.until(lambda: screen.simulation.force == 3)


def test_a_memory_is_the_one_carts_and_is_reset_with_it(launch):
    class Counter:
        def reset(self):
            self.steps = 0

        def act(self, states):
            self.steps += 1
            return [self.steps / 1000] * len(states)

    screen = launch(controller=launch_for(Counter(), {}).controller)
    screen.until(lambda: screen.simulation.force > 0.03)
    assert not screen.simulation.has_swarm
    screen.press(Key.r)
    screen.until(lambda: screen.simulation.force)
    assert screen.simulation.force < 0.02


def test_a_file_that_is_dropped_on_the_window_can_be_swapped_for_the_policy(watching):
    open_path(watching.session, written("mine.py", pushing(4)))
    watching.until(lambda: watching.simulation.force == 4)
    watching.click("Policy")
    assert watching.simulation.controller is watching.simulation.policy
    watching.click("Yours")
    watching.until(lambda: watching.simulation.force == 4)


@pytest.mark.parametrize("hang", ["while True: len('')", "time.sleep(999)"])
def test_a_plugin_that_hangs_blocks_neither_a_save_nor_the_next_run(launch, hang):
    code = f"""
        import itertools, time
        from swingup.policy import estimator
        calls = itertools.count()
        @estimator("stuck")
        def stuck(returns):
            if next(calls) == 3:
                {hang}
            return returns
    """
    load_plugin(written("mine.py", code))
    screen = launch(Config.preset(estimator="stuck", pace=1000))
    run = screen.session.runs.current
    told(screen, "mine.py, line 7: it was stopped")
    screen.until(lambda: run.folder and load_run(run.folder).iteration == 3 and run.has_ended)
    restart(screen.session, Config.preset(iterations=2))
    assert finish(screen).history.iteration == 2


def test_a_plugin_trains_drives_and_gets_a_row_in_the_lab(launch):
    load_plugin(EXAMPLE_CODE / "my_plugin.py")
    screen = launch(Config.preset(network="residual", iterations=3))
    screen.find("estimator")
    screen.click("##estimator")
    screen.click("optimist")
    screen.click("Restart")
    assert finish(screen).history.config.learner.estimator == "optimist"
    screen.choose("##plots", "Inside the policy")
    screen.until(lambda: screen.simulation.force and screen.session.maps.pictures)
    screen.click("Gradient lab")
    screen.until(lambda: screen.session.lab.findings)
    assert list(screen.session.lab.findings.rows)[-1] == "optimist"
    assert screen.session.notices.shown is None


def test_watch_takes_every_kind_of_controller(launch):
    policy = load_policy(EXPERT)
    simulation = launch(**launch_for(policy, {"delay": 0.1})._asdict()).simulation
    assert (simulation.controller, simulation.plant.delay) == (policy, 0.1)
    assert launch_for("lqr", {"pole_length": 0.5}).config.plant.pole_length == 0.5
    assert launch_for(EXAMPLE_CODE / "pid.py", {}).file.name == "pid.py"
    assert launch_for(str(EXPERT), {}).controller.iteration == policy.iteration


def test_watch_opens_the_real_window_and_returns_when_it_is_closed(display):
    program = """
        import glfw, itertools
        from swingup.app import watch
        for _ in range(2):
            steps = itertools.count()
            def act(states):
                if next(steps) == 20:
                    glfw.set_window_should_close(windows[-1], True)
                return 0 * states[:, 0]
            watch(act, pole_length=0.5)
            print(next(steps) > 20)
    """
    head = "import imgui_bundle, glfw\nwindows, create = [], glfw.create_window\n"
    head += "glfw.create_window = lambda *parts: (windows.append(create(*parts)), windows[-1])[1]\n"
    Path("program.py").write_text(head + written("program.py", program).read_text("utf-8"))
    done = subprocess.run([sys.executable, "program.py"], capture_output=True, text=True, timeout=90)
    assert (done.stdout, done.stderr, done.returncode) == ("True\nTrue\n", "", 0)


def test_interrupting_code_that_sleeps_harms_no_other_thread():
    program = """
        import sys, threading, time
        from swingup.policy.runtime.user_code import guarded, interrupt, stuck_for
        (sleeper := threading.Thread(target=guarded("mine.py")(lambda: time.sleep(999)), daemon=True)).start()
        while stuck_for(sleeper) < 0.05:
            time.sleep(0.01)
        interrupt(sleeper)
        sys.setprofile(lambda *_: None)
        (lambda: print("alive"))()
    """
    command = [sys.executable, written("program.py", program)]
    assert subprocess.run(command, capture_output=True, text=True, timeout=30).stdout == "alive\n"
