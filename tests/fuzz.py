"""Seeded fuzzing of what users type and share. For a long run: python tests/fuzz.py COUNT [SEED]"""

import collections
import os
import random
import re
import sys
import tempfile
from pathlib import Path

import numpy as np
import pytest
from helpers import STORED, USERS_FOLDERS, any_states
from offscreen import Screen

from swingup.app.commands.lessons import open_lesson
from swingup.app.disk.launch import Launch, kind_of
from swingup.app.lessons.files import read_lesson
from swingup.app.lessons.lesson import Step
from swingup.assets import LESSONS
from swingup.policy import Config, SwingupError, Trainer
from swingup.policy.config import SETTINGS
from swingup.sim.formula import FUNCTIONS

NUMBERS = ["0", "1", "2", "0.5", "3.", "1e-320", "1e38", "1e308", "1e999", "9" * 120, "0x1f", "1_0", "pi"]
LETTERS = [
    *"()[]{}+-*/^<>=,.:;#'\"\\ \t\r\n\0e_²−θ\xa0\ufeff\u2028🙂",
    "**",
    "//",
    "True",
    "None",
    " if ",
    "lambda",
    "1j",
]
VALUES = [
    *(
        "0",
        "1",
        "-1",
        "3",
        "0.5",
        "1e308",
        "inf",
        "nan",
        "9" * 30,
        "true",
        "1979-05-27",
        '""',
        '"x"',
        '"\\u0000"',
    ),
    *(
        "[]",
        "[1, 2]",
        "[99999, 99999]",
        '["x"]',
        "[[]]",
        "[{}]",
        "{}",
        "{ x = 1 }",
        "{ poles = 2 }",
        "{ seed = [] }",
    ),
    *(
        '"triple"',
        '"expert"',
        '"."',
        '"Play"',
        '"Gradient lab"',
        '"One update"',
        '"Network"',
        '"lqr"',
        '"%s ##"',
    ),
    *('[{ preset = "double" }]', '{ preset = "cartpole-v1" }', '{ reward = "log(x)" }', "{ changes = 1 }"),
]
KEYS = [*(field.alias or name for name, field in Step.model_fields.items())]
SAMPLES = [path.read_text("utf-8") for path in (*LESSONS.values(), STORED / "lesson-1.toml")]
STATES = any_states(16).T


def mangled(text, rng):
    at = rng.randint(0, len(text))
    return text[:at] + rng.choice([*LETTERS, text[at : at + 9] * 3, ""]) + text[at + rng.randint(0, 2) :]


def any_formula(rng, depth):
    if not depth:
        return rng.choice(rng.choice([["x", "x_dot", "theta", "theta_dot", "force"], NUMBERS]))
    first, second, third = (any_formula(rng, rng.randrange(depth)) for _ in range(3))
    name, (_, count) = rng.choice(list(FUNCTIONS.items()))
    operator = rng.choice(["+", "-", "*", "/", "**", "<", ">="])
    call = f"{name}({', '.join([first, second, third][:count])})"
    return rng.choice([call, f"-{first}", f"({first}){operator}({second})", f"{first}{operator}{second}"])


def fuzz_formulas(count, seed):
    """Each gives finite rewards, or is refused in words. One in 50 of the first kind is trained on."""
    rng, ends = random.Random(seed), collections.Counter()
    for _ in range(count):
        text = any_formula(rng, rng.randrange(8))
        for _ in range(rng.choice([0, 0, 1, 3])):
            text = mangled(text, rng)
        try:
            config = Config.preset(reward=text, worlds=4, horizon=8)
            config.task.centre(config.plant)
            assert np.isfinite(config.task.rewards(config.plant, STATES, STATES[0])).all()
            if rng.random() < 0.02:
                Trainer(config).step()
            ends["read"] += 1
        except SwingupError:
            ends["refused"] += 1
        except Exception as error:
            error.add_note(repr(text))
            raise
    return ends


def any_lesson(rng):
    lines = rng.choice(SAMPLES).splitlines()
    for _ in range(rng.choice([1, 1, 2, 4])):
        at, value = rng.randrange(len(lines)), rng.choice(VALUES)
        line, setting = lines[at], f"{rng.choice([*SETTINGS, 'preset', 'changes', 'plugins'])} = {value}"
        lines[at : at + 1] = rng.choice(
            [
                [],
                [mangled(line, rng)],
                [re.sub("= .*", lambda _, value=value: f"= {value}", line)],
                [line, f"{rng.choice(KEYS)} = {value}"],
                [line, f"{rng.choice(['settings', 'altered', 'lab', 'landscape'])}.{setting}"],
                [line, rng.choice(rng.choice(SAMPLES).splitlines())],
            ]
        )
    return rng.choice(["", "\ufeff"]) + rng.choice(["\n", "\r\n"]).join(lines)


def fuzz_lessons(count, seed, screen):
    """Each opens, or is refused in words. Every step that the changes left new is also drawn."""
    rng, ends, path = random.Random(seed), collections.Counter(), Path("lesson.toml")
    seen = {repr(slide.step) for each in LESSONS.values() for slide in read_lesson(each).slides}
    for _ in range(count):
        path.write_bytes((text := any_lesson(rng)).encode())
        try:
            kind_of(path)
            lesson = read_lesson(path)
        except SwingupError:
            ends["refused"] += 1
            continue
        except Exception as error:
            error.add_note(text)
            raise
        ends["read"] += 1
        for index, slide in enumerate(lesson.slides):
            if repr(slide.step) not in seen:
                seen.add(repr(slide.step))
                open_lesson(screen.session.front, lesson, index)
                screen.frames(3)
                assert "unexpected" not in str(screen.session.notices.shown), text
                ends["steps drawn"] += 1
    return ends


if __name__ == "__main__":
    count, seed = int(sys.argv[1]), int(sys.argv[2]) if sys.argv[2:] else 0
    with tempfile.TemporaryDirectory() as home:
        os.environ |= {name: f"{home}/.{name}" for name in USERS_FOLDERS}
        os.chdir(home)
        print("formulas:", dict(fuzz_formulas(count, seed)), flush=True)
        window = Screen(pytest.MonkeyPatch(), Launch(Config.preset(iterations=1)))
        try:
            print("lessons:", dict(fuzz_lessons(count // 10, seed, window)))
        finally:
            window.close()
