"""Exported C and ONNX against `policy.act`, and the C in closed loop on MuJoCo."""

import ctypes
import re
import subprocess
import sys
import uuid
from itertools import product
from pathlib import Path

import numpy as np
import onnx
import onnxruntime
import pytest
from engine import mujoco_path
from helpers import EXAMPLE_CODE, EXPERT, STORED, any_states

from swingup.app.cli import run
from swingup.policy import Config, load_plugin, load_policy, save_policy
from swingup.policy.config import SETTINGS
from swingup.policy.export.files import export_policy
from swingup.policy.export.tracing import OPERATIONS
from swingup.policy.models.inputs import Inputs
from swingup.policy.models.policy import Policy
from swingup.sim import Plant

FLAGS = "-std=c99 -O2 -Wall -Wextra -pedantic -Wdouble-promotion -Wconversion -Wshadow -Werror"
TOLERANCE = 1e-4  # of the force limit
HANGING = np.array([[0, 0, np.pi, 0], [0, 0, -np.pi, 0]])
INPUTS, ACTIVATIONS = SETTINGS["inputs"].choices, SETTINGS["activation"].choices
KINDS = [
    *(
        {"policy": policy, "inputs": inputs, "mirror": mirror}
        for policy, inputs, mirror in product(SETTINGS["policy"].choices, INPUTS, (True, False))
    ),
    *({"activation": each, "depth": 2, "mirror": False} for each in ACTIVATIONS),
    *({"activation": each, "depth": 4, "width": 5} for each in ACTIVATIONS),
    {"depth": 0},
    {"depth": 0, "mirror": False},
    {"width": 1},
    {"policy": "softmax", "forces": 2, "goal": "balance"},
    {"reward": "cos(theta) - (x + 1.5)**2"},
    {"pole_length": 0.3, "max_force": 1.77, "rail_limit": 0.2},
    {"network": "twins"},
    {"network": "twins", "poles": 3, "depth": 2, "activation": "relu"},
    {"network": "twins", "poles": 2, "inputs": "plain"},
    {"poles": 2, "policy": "softmax"},
]


def any_policy(**settings):
    """With no weight near nil, and few forces at the limit."""
    rng = np.random.default_rng(0)
    start = Policy.random(Config.of("plain", settings), rng)
    parameters = start.parameters + rng.normal(0, 0.1, len(start.parameters))
    return Policy(start.config, parameters.astype(np.float32), start.input_scale)


def compiled(source):
    library = Path(f"{uuid.uuid4().hex}.so").resolve()  # a name is only ever loaded once
    if sys.platform == "win32":
        pytest.skip("it needs a C compiler")
    subprocess.run(["cc", *FLAGS.split(), "-shared", "-fPIC", source, "-o", library, "-lm"], check=True)
    act = ctypes.CDLL(library).swingup_act
    act.argtypes, act.restype = [np.ctypeslib.ndpointer(np.float32, flags="C")], ctypes.c_float
    return lambda states: np.array([act(state) for state in np.array(states, np.float32, order="C")])


def loaded(model):
    onnx.checker.check_model(model, full_check=True)
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    session = onnxruntime.InferenceSession(model, options, ["CPUExecutionProvider"])
    return lambda states: session.run(["force"], {"state": np.array(states, np.float32)})[0]


def exported(policy, name="mine"):
    for path in "a.c", "a.onnx":
        export_policy(policy, name, Path(path), overwrite=True)
    return compiled("a.c"), loaded("a.onnx")


def both_hanging(poles):
    return np.hstack([HANGING, *[HANGING[:, 2:]] * (poles - 1)])


def trial_states(poles):
    """Anywhere, near upright, after many turns, and a hair to either side of hanging."""
    states = any_states(1502, poles=poles)
    states[:500] *= 0.03
    states[500:1000, 2::2] *= 2000
    states[-2:] = both_hanging(poles)
    states = states.astype(np.float32)
    states[-2:, 2] = np.nextafter(states[-2:, 2], np.float32(0))
    return states


def assert_same(policy, functions):
    states = trial_states(policy.plant.poles)
    if policy.network.forces:  # rounding may settle a near tie either way
        second, best = np.sort(policy.outputs(states), axis=0)[-2:]
        states = states[best - second > 1e-4]
    states = np.vstack([states, both_hanging(policy.plant.poles), 0 * states[0]])
    wanted = policy.act(states)
    assert len(states) > 1000
    for act in functions:
        np.testing.assert_allclose(act(states), wanted, rtol=0, atol=TOLERANCE * policy.plant.max_force)
    return wanted


@pytest.mark.parametrize("settings", KINDS, ids=lambda settings: " ".join(map(str, settings.values())))
def test_every_kind_gives_the_policys_forces(settings):
    policy = any_policy(**settings)
    assert policy.config.centre == (-1.5 if "reward" in settings else 0)
    assert np.ptp(assert_same(policy, exported(policy))) > 0.1


@pytest.mark.parametrize(
    "folder", sorted(path.parent for path in STORED.glob("*/policy.safetensors")), ids=lambda path: path.name
)
def test_every_stored_format_exports(folder):
    for out in "a.c", "a.onnx":
        assert run(["export", str(folder), "--out", out]) == 0
    assert_same(load_policy(folder), (compiled("a.c"), loaded("a.onnx")))


def test_a_new_input_needs_no_work_in_the_exporter(monkeypatch):
    def of(self, states):
        x, x_dot, theta, _ = states
        far = np.absolute(x) + 1
        terms = [each(*(far, x_dot + 6)[: each.nin]) for each in OPERATIONS if each not in (np.exp, np.power)]
        mixed = sum(term * (index / 200) for index, term in enumerate(terms, 1))
        return np.stack(
            [mixed, np.exp(-far), x - (x_dot - theta), x / (far * far), np.negative(-far) ** -1.5]
        )

    monkeypatch.setattr(Inputs, "of", of)
    policy = any_policy(inputs="plain")
    assert_same(policy, exported(policy))


def test_a_trained_policy_pushes_from_rest():
    policy = load_policy(EXPERT)
    functions = exported(policy)
    assert_same(policy, functions)
    for act in functions:
        assert np.abs(act(HANGING)).min() > 0.01 * policy.plant.max_force


def test_the_force_limit_is_inside():
    for act in exported(any_policy(depth=0, max_force=3)):
        forces = act(100 * any_states(100))
        assert (forces.min(), forces.max()) == (-3, 3)


@pytest.mark.parametrize("example", ["expert", "double", "triple"])
def test_the_c_swings_up_and_parks_in_mujoco(example):
    policy = load_policy(EXPERT.with_stem(example))
    plant, (act, _) = policy.plant, exported(policy)
    period = float(re.search(r"Control period: (\S+) s", Path("a.c").read_text("utf-8"))[1])
    for start in both_hanging(plant.poles)[0], [1, -0.5, *[2 + 20 * np.pi, 1] * plant.poles]:
        path = [np.array(start)]
        for _ in range(round(15 / period)):
            path.append(mujoco_path(plant, path[-1], act(path[-1:]).repeat(plant.hold_steps), 4)[-1])
        x, *thetas = np.abs(path[-round(3 / period) :]).max(0)[::2]
        assert max(thetas) < 0.05
        assert x < plant.length


def test_the_head_states_the_plant_and_the_period_in_both():
    exported(any_policy(dt=0.01, hold_steps=3, pole_length=0.45, goal="balance"))
    source, head = Path("a.c").read_text(encoding="ascii"), onnx.load("a.onnx").doc_string
    assert re.sub(r"(?m)^ \* ?", "", source.partition("\n */")[0]) == f"/*\n{head}"
    for words in "Control period: 0.03 s", "0.45 m", "0 upright", "positive toward +x", "only to balance":
        assert words in head
    assert all(f"\n  {setting.name} " in head for setting in Plant.settings())
    assert re.findall("#.*", source) == ["#include <math.h>"]
    assert "const float lean = " in source


@pytest.mark.parametrize("name", ["a */ b /*/ c", "what???/", "a\n#error\r\\", "Zoë \u202e \udcff \0"])
def test_a_name_stays_text(name):
    policy = any_policy()
    assert_same(policy, exported(policy, name))
    assert repr(name) in onnx.load("a.onnx").doc_string


def test_the_command_names_the_run_and_replaces_only_when_forced(capsys):
    folder = STORED / "format-3-run"
    command = ["export", str(folder), "--out", "a.c"]
    Path("a.c").write_text("mine")
    assert (run(command), Path("a.c").read_text("utf-8")) == (1, "mine")
    assert "--force" in capsys.readouterr().err
    assert run([*command, "--force"]) == 0
    assert (folder / "name.txt").read_text("utf-8").strip() in Path("a.c").read_text("utf-8")


@pytest.mark.parametrize(
    ("file", "out", "message"),
    [
        ("lqr", "a.c", "only a trained policy"),
        (EXAMPLE_CODE / "pid.py", "a.c", "only a trained policy"),
        ("absent", "a.c", "cannot read absent"),
        (EXPERT, "a.h", "must end in .c or .onnx"),
    ],
)
def test_refusals(file, out, message, capsys):
    assert run(["export", str(file), "--out", out]) == 1
    assert message in capsys.readouterr().err
    assert not Path(out).exists()


def run_without(modules, *arguments):
    code = f"import sys; sys.modules |= dict.fromkeys({modules}); from swingup.app.cli import main; main()"
    return subprocess.run([sys.executable, "-c", code, "export", *arguments], capture_output=True, text=True)


def test_a_plugins_network_is_refused_but_its_estimator_is_not_needed():
    load_plugin(EXAMPLE_CODE / "my_plugin.py")
    save_policy(any_policy(network="residual"), "network")
    save_policy(any_policy(estimator="optimist"), "estimator")
    assert "only the built-in network" in run_without([], "network", "--out", "a.c").stderr
    assert run_without(["torch", "numba"], "estimator", "--out", "a.onnx").returncode == 0


def test_only_onnx_needs_its_extra():
    assert run_without(["torch", "numba", "onnx"], EXPERT, "--out", "a.c").returncode == 0
    assert run_without(["onnx"], EXPERT, "--out", "a.onnx").stderr.endswith('install "swingup[onnx]"\n')
