from pathlib import Path

import pytest
from fuzz import fuzz_formulas, fuzz_lessons
from helpers import STORED, written

from swingup.app.disk.launch import kind_of
from swingup.app.lessons.files import read_lesson
from swingup.policy import SwingupError


def test_formulas():
    assert min(fuzz_formulas(600, seed=0).values()) > 100


def test_lessons(watching):
    ends = fuzz_lessons(100, 0, watching)
    assert min(ends["read"], ends["refused"], ends["steps drawn"]) > 10


def test_a_file_of_blank_lines_up_to_the_limit_is_read_and_a_larger_one_is_refused():
    """A pattern that ran on over line ends would take an hour here."""
    (path := Path("a.toml")).write_bytes(b"\n" * 2**20)
    assert kind_of(path)[0] == "settings"
    path.write_bytes(b"[[steps]]" + b"\n" * 2**20)
    with pytest.raises(SwingupError, match="limit of 1 MB"):
        read_lesson(path)


def test_a_lesson_with_the_ending_that_notepad_adds_is_one():
    assert kind_of(written("week 3.toml.txt", (STORED / "lesson-1.toml").read_text("utf-8")))[0] == "lesson"


@pytest.mark.parametrize("place", ["//elsewhere.invalid/share/a", r"\\elsewhere.invalid\share\a"])
def test_a_lesson_reaches_no_other_computer(place):
    with pytest.raises(SwingupError, match="on another computer"):
        read_lesson(written("a.toml", f"[[steps]]\npolicy = '{place}'"))
