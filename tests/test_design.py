"""The shape of the code."""

import ast
from pathlib import Path

import pytest

from swingup.policy.config import SETTINGS
from swingup.policy.estimators import ESTIMATORS
from swingup.policy.updates import UPDATES
from swingup.sim.plant import Task
from swingup.sim.task import GOALS

ROOT = Path(__file__).parents[1]
DRAWING = "imgui_bundle", "glfw", "moderngl", "swingup.app.gui", "swingup.app.panels", "swingup.app.scene"


def imports(path):
    for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            yield from (f"{node.module}.{alias.name}" for alias in node.names)


@pytest.mark.parametrize(
    ("files", "banned"),
    [
        ("sim/*.py", ("swingup.policy", "swingup.app", "swingup.assets", "torch", "threading", *DRAWING)),
        ("policy/**/*.py", ("swingup.app", "swingup.assets", "click", *DRAWING)),
        *(
            (f"app/{part}/*.py", ("swingup.app.session", *DRAWING))
            for part in ("cart", "compare", "disk", "trial", "work")
        ),
        ("app/*.py", DRAWING),
        ("app/panels/*.py", ("torch", "numba", "glfw")),
    ],
)
def test_imports_point_one_way(files, banned):
    found = [(path.name, name) for path in ROOT.glob(files) for name in imports(path)]
    assert found
    assert [(file, name) for file, name in found if name.startswith(banned)] == []


def test_every_choice_has_its_piece():
    for setting, table in {"estimator": ESTIMATORS, "update": UPDATES, "goal": GOALS}.items():
        assert set(SETTINGS[setting].choices) == set(table)
    assert all(Task(name).can_fail == bool(goal.fails) for name, goal in GOALS.items())
