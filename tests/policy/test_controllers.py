"""A user's controller, from the command line and from Python."""

import json
import re
import sys
from pathlib import Path

import numpy as np
import pytest
import torch
from helpers import EXAMPLE_CODE, EXPERT, any_states, written

from swingup.app.cli import run
from swingup.policy import SettingError, evaluate, load_policy
from swingup.policy.control.classical import design
from swingup.policy.control.user_controller import UserController
from swingup.policy.rollout.trajectories import roll_out
from swingup.sim import Plant

FAULTY = Plant(rail_limit=1, cart_friction=0.5, delay=0.03, hold_steps=2, angle_noise=0.05, max_force=8)


@pytest.mark.parametrize("plant", [Plant(), FAULTY])
@pytest.mark.parametrize("controller", [load_policy(EXPERT), design(Plant())], ids=["policy", "lqr"])
def test_the_plain_rollout_is_the_compiled_one(plant, controller):
    starts = any_states(100) * [0.1, 0.3, 1, 0.3]
    compiled, plain = (
        roll_out(plant, each, starts, 10) for each in (controller, UserController(controller.act))
    )
    for name in ("states", "sensed", "forces", "touches"):
        assert getattr(plain, name) == pytest.approx(getattr(compiled, name), abs=5e-3)


def test_eval_scores_a_file_beside_the_others_as_evaluate_does(capsys):
    file = EXAMPLE_CODE / "my_controller.py"
    assert (
        run(["eval", str(file), "lqr", str(EXPERT), "--json", "--starts", "128", "--vary", "delay=0,0.5"])
        == 0
    )
    mine, lqr, expert = json.loads(capsys.readouterr().out)
    assert [each["success"] for each in mine["sweep"]] == [1, 0]
    assert [each["cost"] for each in (mine, lqr, expert)] == [
        evaluate(each, 128).cost for each in (file, "lqr", EXPERT)
    ]


@pytest.mark.parametrize(
    "form",
    [
        list,
        tuple,
        lambda forces: forces[:, None],
        lambda forces: torch.tensor(forces, requires_grad=True),
        iter,
    ],
)
def test_any_sequence_of_forces_will_do(form):
    lqr = design(Plant())
    assert evaluate(lambda states: form(lqr.act(states)), 8).cost == evaluate(lqr.act, 8).cost


def test_a_memory_is_reset_for_each_new_set_of_carts():
    class Counter:
        def reset(self):
            self.steps, self.count = 0, None

        def act(self, states):
            self.steps, self.count = self.steps + 1, self.count or len(states)
            assert (self.steps <= 1000, len(states)) == (True, self.count)
            states[:] = np.nan  # which is its own copy
            return np.zeros(len(states))

    assert np.isfinite(evaluate(Counter(), 300).cost)


def test_evaluate_takes_the_plants_and_the_tasks_settings():
    assert evaluate(EXAMPLE_CODE / "pid.py", 64, goal="balance").steps == 500
    assert evaluate(EXAMPLE_CODE / "pid.py", 64, goal="balance", delay=0.3).steps < 100
    with pytest.raises(SettingError, match="did you mean 'pole_length'"):
        evaluate("lqr", pole_lenght=1)
    with pytest.raises(TypeError, match="a function of the states"):
        evaluate(3)


@pytest.mark.parametrize(
    ("code", "message"),
    [
        (
            "def helper():\n    return 1 / 0\ndef act(states):\n    return helper()",
            "line 2: ZeroDivisionError",
        ),
        ("import numpy\ndef act(states):\n    return numpy.stack([])", "line 3: ValueError"),
        (
            "def act(states):\n    if len(states):\n        return states\n    return 0",
            "line 3: act must return",
        ),
        ("def act(states):\n    return 1.0", "line 2: act must return one force for each row"),
        ("def act(states):\n    states * 2", "line 2: act must return one force for each row"),
        ("def act(states):\n    return ['a'] * len(states)", "line 2: act must return"),
        ("def act(states):\n    return states[:, 0] * float('nan')", "line 2: act returned nan"),
        ("def act(states):\n    raise SystemExit(0)", "line 2: SystemExit"),
        ("\n\ndef act():\n    pass", "line 3: TypeError"),
        ("def reset():\n    oops\ndef act(states):\n    pass", "line 2: NameError"),
        ("x = 1\ndef act(states)\n    pass", "line 2: SyntaxError"),
        ("import absent_library", "line 1: ModuleNotFoundError"),
        ("x = 1", "defines no function act"),
    ],
)
def test_a_mistake_names_the_users_line(code, message, capsys):
    Path("mine.py").write_text(code)
    assert run(["eval", "mine.py"]) == 1
    (line,) = capsys.readouterr().err.splitlines()
    assert "mine.py" in line
    assert message in line


def test_a_bad_entry_is_named_and_the_rest_of_a_class_is_scored(capsys):
    for student, code in {"ben": "def act(states): 1 / 0", "cy": "def act("}.items():
        Path(student).mkdir()
        Path(student, "mine.py").write_text(code)
    bad = ["absent.safetensors", "cy/mine.py", "ben/mine.py", str(EXPERT.with_stem("double"))]
    flags = ["--preset", "fast", "--starts", "16", "--json", "--vary", "delay=0,0.1"]
    assert run(["eval", str(EXPERT), *flags]) == 0
    alone = json.loads(capsys.readouterr().out)
    assert run(["eval", *bad, str(EXPERT), *flags, "--out", "marks"]) == 1
    printed = capsys.readouterr()
    assert json.loads(printed.out) == [alone]
    assert re.findall("eval: (.*) is left out", printed.err) == bad
    assert Path("marks/starts.png").exists()
    assert (run(["eval", *bad, *flags]), capsys.readouterr().out) == (1, "")


def test_an_entry_that_loops_for_ever_holds_up_no_other(capsys, monkeypatch):
    monkeypatch.setattr(sys.modules["swingup.app.cli.evaluate"], "_STUCK_SECONDS", 0.2)
    written("loops.py", "def act(states):\n    while True: len(states)")
    assert run(["eval", "loops.py", "lqr", "--starts", "16", "--json"]) == 1
    printed = capsys.readouterr()
    assert "loops.py is left out: loops.py, line 2: it was stopped there" in printed.err
    assert [entry["controller"] for entry in json.loads(printed.out)] == ["lqr"]


def test_a_file_as_notepad_saves_it_runs_and_may_import_the_file_beside_it():
    Path("my folder é").mkdir()
    written("my folder é/my_gains.py", "GAIN = 40")
    code = "from my_gains import GAIN\r\n# θ\r\ndef act(s):\r\n    return GAIN * s[:, 2] + 8 * s[:, 3]\r\n"
    Path("my folder é/A b.PY").write_bytes(
        (code + "if __name__ == '__main__':\r\n    1 / 0").encode("utf-8-sig")
    )
    assert evaluate("my folder é/A b.PY", 8, goal="balance", step_limit=100).steps == 100
