"""A typed reward is arithmetic and nothing else."""

import re

import numpy as np
import pytest
from helpers import any_states

from swingup.policy import Config, SettingError
from swingup.sim import Plant
from swingup.sim.task import Task

STATES, FORCES = any_states(200).T, np.linspace(-10, 10, 200)
x, x_dot, theta, theta_dot = STATES


def rewards(text, states=STATES, forces=FORCES):
    return Task(reward=text).rewards(Plant(), states, forces)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (
            "-theta**2 - 0.05*(x - 1)**2 - 0.001*force**2",
            -(theta**2) - 0.05 * (x - 1) ** 2 - 0.001 * FORCES**2,
        ),
        ("−θ² − 0.001·x²", -(theta**2) - 0.001 * x**2),
        ("  COS(Theta)\n + 2*x^2\xa0", np.cos(theta) + 2 * x**2),
        ("exp(-abs(x_dot)) + sqrt(abs(x)) / pi", np.exp(-abs(x_dot)) + abs(x) ** 0.5 / np.pi),
        ("min(x, 1) + max(x, 0) + clip(theta_dot, -1, 2)", x.clip(max=1) + x.clip(0) + theta_dot.clip(-1, 2)),
        (
            "-(abs(theta) < 1) - (x >= 0) + tanh(x)*sign(x)",
            -1.0 * (abs(theta) < 1) - (x >= 0) + abs(np.tanh(x)),
        ),
        ("3", 3 + 0 * x),
        ("2**-1", 0.5 + 0 * x),
    ],
)
def test_it_means_what_it_says_however_it_is_typed(text, expected):
    assert rewards(text) == pytest.approx(expected)


@pytest.mark.parametrize("task", [Task(), Task(angle_weight=2, position_weight=0.3), Task("balance")])
def test_the_built_in_reward_is_what_the_field_shows(task):
    assert rewards(task.built_in_reward(Plant())) == pytest.approx(task.rewards(Plant(), STATES, FORCES))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("-thta**2", "-»thta«**2: unknown name 'thta'; did you mean 'theta'?"),
        ("θ² + y", "θ² + »y«: unknown name"),
        ("np.cos(theta)", "»np.cos«(theta): write just cos"),
        ("coss(x)", "»coss«(x): unknown function"),
        ("cos(theta", "cos»(«theta: a bracket has no partner"),
        ("2 x", "2 »x«: an operator or a value is missing"),
        ("x +", "x »+«: an operator or a value is missing"),
        ("0.1x²", "0.»1x«²: a * is missing"),
        ("-1 < x < 1", "(a < b) * (b < c)"),
        ("2(x + 1)", "a * is missing"),
        ("0,5*x", "decimals take a point"),
        ("min(x)", "min takes 2 arguments"),
        ("__import__('os').system('touch a')", "»'«"),
        ("__import__(x)", "unknown function"),
        ("x.real", "only + - * /"),
        ("[x][0]", "»[«"),
        ("x if x else x", "only + - * /"),
        ("x + " * 200 + "x", "the limit is 500"),
        ("-" * 300 + "x", "operations deep"),
        ("(" * 240 + "x" + ")" * 240, "in the reward"),
    ],
)
def test_a_mistake_is_pointed_at(text, message):
    with pytest.raises(SettingError, match=re.escape(message)):
        Config.preset(reward=text)


@pytest.mark.parametrize("text", ["log(x)", "1/(x - x)", "9**9**9**9"])
def test_a_reward_that_is_no_number_names_the_state(text):
    with pytest.raises(SettingError, match=r"must be a finite number, but it is .* at x = "):
        rewards(text)


def any_formula(rng, depth):
    if not depth:
        return rng.choice(
            ["x", "x_dot", "theta", "theta_dot", "force", "2", "0.5", "x - 1", "1 - x", "2*x - 2"]
        )
    forms = (
        "a+b a-b a*b a/(1+b**2) -a a**2 a**3 abs(a) sin(a) cos(a) tanh(a) sign(a) min(a,b) a<b exp(-abs(a))"
    )
    terms = {name: f"({any_formula(rng, rng.integers(depth))})" for name in "ab"}
    return re.sub(r"\b[ab]\b", lambda name: terms[name[0]], rng.choice(forms.split()))


def test_what_is_called_symmetric_is_the_same_in_a_mirror():
    rng = np.random.default_rng(0)
    texts = [any_formula(rng, 4) for _ in range(500)]
    centres = {text: Task(reward=text).centre(Plant()) for text in texts}
    symmetric = {text: centre for text, centre in centres.items() if centre is not None}
    assert 100 < len(symmetric) < 400
    assert {0, 1} <= set(symmetric.values())
    for text, centre in symmetric.items():
        mirrored = np.stack([2 * centre - x, -x_dot, -theta, -theta_dot])
        assert rewards(text) == pytest.approx(rewards(text, mirrored, -FORCES)), text


def test_any_text_is_a_formula_or_is_refused():
    rng, pieces = (
        np.random.default_rng(0),
        [*"x()+-*/^<=,.10e_ \\'²\0é", "cos", "min", "theta", "if", "not", "1j"],
    )
    read = 0
    for _ in range(3000):
        try:
            read += np.isfinite(rewards("".join(rng.choice(pieces, rng.integers(1, 7))))).all()
        except SettingError:
            continue
    assert read > 50
