"""The shape of the code."""

import ast
import functools
import tomllib
from pathlib import Path

import pytest

from swingup.policy.config import SETTINGS
from swingup.policy.learn.updates import UPDATES

ROOT = Path(__file__).parents[1]
# From the bottom up. Each may import only itself and those before it.
ORDER = """
    sim shaders
    policy.runtime policy.config policy.single_pole policy.chain policy.models policy.control
    policy.rollout policy.learn
    policy.critics policy.evaluation policy.lab policy.store policy.learner_state policy.trainer
    policy.explain policy.export policy assets
    app.names app.palette app.reports app.flags app.plots app.jobs app.cart app.compare app.evaluate
    app.lessons app.disk
    app.state app.commands app.scene app.widgets app.pages app.window app.film app.cli app
"""
LAYERS = ORDER.split()
FOLDERS = "app", "assets", "policy", "shaders", "sim"
SOURCES = sorted(path for folder in FOLDERS for path in (ROOT / folder).rglob("*.py"))


@functools.cache
def nodes(path):
    return list(ast.walk(ast.parse(path.read_text(encoding="utf-8"))))


def imports(path):
    for node in nodes(path):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            yield from (f"{node.module}.{alias.name}" for alias in node.names)


def layer_of(module):
    first, second, *_ = *module.split("."), ""
    return LAYERS.index(f"{first}.{second}" if f"{first}.{second}" in LAYERS else first)


def layer_of_file(path):
    return layer_of(".".join(path.relative_to(ROOT).with_suffix("").parts))


def test_imports_point_one_way():
    ours = [(path, name) for path in SOURCES for name in imports(path) if name.startswith("swingup.")]
    assert len(ours) > 500
    assert [
        each for each in ours if layer_of(each[1].removeprefix("swingup.")) > layer_of_file(each[0])
    ] == []


@pytest.mark.parametrize(
    ("libraries", "lowest", "highest"),
    [
        (("torch",), "policy.runtime", "policy.explain"),
        (("numba",), "sim", "policy.rollout"),
        (("threading",), "policy.runtime", "app"),
        (("click",), "app.palette", "app"),
        (("imgui_bundle", "moderngl"), "app.scene", "app"),
        (("glfw",), "app.window", "app.window"),
    ],
)
def test_each_library_keeps_to_its_layers(libraries, lowest, highest):
    users = [
        layer_of_file(path) for path in SOURCES if any(name.startswith(libraries) for name in imports(path))
    ]
    assert LAYERS.index(lowest) <= min(users) <= max(users) <= LAYERS.index(highest)


def test_a_panel_assigns_nothing():
    assignments = [
        f"{path}:{node.lineno}"
        for path in (ROOT / "app" / "pages").rglob("*.py")
        for node in nodes(path)
        if isinstance(node, ast.Attribute) and not isinstance(node.ctx, ast.Load)
    ]
    assert assignments == []


def test_the_wheel_holds_every_folder():
    listed = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["tool"]["setuptools"]["packages"]
    assert set(listed) == {".".join(("swingup", *path.parent.relative_to(ROOT).parts)) for path in SOURCES}


def test_every_update_has_its_piece():
    assert set(SETTINGS["update"].choices) == set(UPDATES)
