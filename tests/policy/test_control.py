"""The classical controller, assisted control, and evaluation."""

import dataclasses
import json
from pathlib import Path

import numpy as np
import pytest
from helpers import EXAMPLES, EXPERT, rows
from imgui_bundle.imgui import Key
from PIL import Image
from scipy.linalg import expm, solve_continuous_are

from swingup.app.cart.headlines import mismatch
from swingup.app.cart.simulation import Control, LiveSimulation, Start
from swingup.app.cli import run
from swingup.policy import Config
from swingup.policy.config.tuning import Tuning
from swingup.policy.control.classical import design, linearised
from swingup.policy.evaluation.evaluator import try_out
from swingup.policy.evaluation.standard import Standard
from swingup.policy.rollout.trajectories import roll_out
from swingup.sim import Plant, step
from swingup.sim.episodes import hanging
from swingup.sim.scales import Scales
from swingup.sim.task import Task

RIGS = {name: Config.preset(name).plant for name in ("fast", "bench-rig", "ip02", "short-rail")} | {
    "weak": Plant(max_force=2.5),
    "coarse": Plant(dt=0.05),
}


def test_the_classical_controller_passes_the_judge(judge):
    metrics = judge.judge(design(Plant()).act)
    assert (metrics.upright, metrics.parked) == (1, 1)
    assert metrics.cost < 220


@pytest.mark.parametrize(
    "plant",
    [
        *RIGS.values(),
        *(dataclasses.replace(RIGS[name], dt=0.01) for name in ("bench-rig", "ip02")),
        Plant(dt=0.002),
        Plant(rail_limit=0.3),
        Plant(hinge_friction=0.1, max_force=40),
        Plant(1, 0.5, max_force=3.5),
        Plant(1, 0, 0.5, max_force=30, tip_mass=1),
        Plant(4, 1, 4, max_force=100, cart_friction=20, rail_limit=2.4),
    ],
)
def test_it_is_calm_from_hanging_and_from_exact_rest(plant):
    standard = Standard(plant, Task())
    outcomes = try_out(
        design(plant), standard, np.vstack([hanging(Plant()), -hanging(Plant()), standard.starts(128)[:32]])
    )
    assert outcomes.success.all()
    assert outcomes.rest_force.max() < 0.05


def any_tunings(rng, count):
    """Over eight decades, and with a quarter of Q's weights at 0."""
    weights = 10 ** rng.uniform(-4, 4, (count, 5))
    weights[:, :4] *= rng.random((count, 4)) > 0.25
    return [Tuning(*row) for row in weights]


def assert_holds(classical, starts):
    plant = classical.plant
    paths = roll_out(plant, classical, starts, round(10 / plant.dt))
    assert np.abs(paths.states[2]).max() < 0.6
    assert not paths.touches.any()


@pytest.mark.parametrize("plant", RIGS.values(), ids=RIGS)
def test_lqr_holds_its_pole_from_wherever_it_takes_over(plant):
    rng, scales = np.random.default_rng(0), Scales.of(plant)
    sizes = plant.rail_limit or 20, scales.length * scales.rate, 1, scales.rate
    for tuning in any_tunings(rng, 20):
        classical = design(plant, tuning)
        states = rng.uniform(-1, 1, (4000, 4)) * sizes * 10 ** rng.uniform(-3, 0, (4000, 4))
        linear = -states @ classical.gains
        taken = states[np.isclose(classical.act(states), linear, rtol=1e-9, atol=0)]
        assert len(taken)
        furthest = np.abs(taken / sizes).argsort(0)[-16:].ravel()
        assert_holds(classical, taken[furthest])


@pytest.mark.parametrize("plant", RIGS.values(), ids=RIGS)
def test_a_pole_that_is_handed_over_far_from_home_or_moving_stays_up(plant):
    speed = 0.3 * np.sqrt(plant.rail_limit * plant.max_force / plant.mass) or 10
    starts = np.array([[0.8 * plant.rail_limit or 100, 0, 0, 0], [0, speed, 0, 0]])
    for tuning in (None, *any_tunings(np.random.default_rng(1), 10)):
        assert_holds(design(plant, tuning), starts)


@pytest.mark.parametrize("tuning", [None, Tuning(1e4, 0, 1, 0, 0.01), Tuning(1e4, 0, 0, 0, 1e3)])
@pytest.mark.parametrize("name", ["fast", "bench-rig", "ip02"])
def test_it_carries_the_pole_to_a_far_target(name, tuning):
    simulation = LiveSimulation(Config.preset(name), Control.LQR)
    simulation.classical, plant = design(RIGS[name], tuning), RIGS[name]
    simulation.reset(Start.UPRIGHT)
    simulation.states[0], simulation.user_input.wants_assistance = 0, True
    for target in (10, -10):
        simulation.user_input.aim(target, plant)
        for _ in range(500):
            simulation.step_once()
            x, _, theta, _ = simulation.states[0]
            assert abs(theta) < 0.6
            assert abs(x) < (plant.rail_limit or np.inf)
        assert x == pytest.approx(simulation.user_input.target, rel=0.1)


@pytest.mark.parametrize("friction", [0, 1e-9, 0.5])
@pytest.mark.parametrize("q", [(0, 1, 2, 3), (0, 0, 2, 3), (0, 0, 0, 0)])
def test_a_weight_of_zero_gives_the_limit_of_the_gains(q, friction):
    plant = Plant(cart_friction=friction)
    classical, nearly = design(plant, Tuning(*q, 1)), design(plant, Tuning(1e-12, *q[1:], 1))
    assert classical.gains[0] == 0
    assert classical.gains == pytest.approx(nearly.gains, rel=0.005, abs=0.01)
    assert classical.act([[5, 0, 0.01, 0]]) == pytest.approx(-0.01 * classical.gains[2])


def test_the_default_weights_give_a_scale_model_the_same_poles():
    assert Tuning.suited_to(Plant()) == Tuning()
    model = Plant(0.2, 0.02, 0.25, max_force=2, dt=0.01)
    assert design(model).poles == pytest.approx(design(Plant()).poles, abs=1e-3)
    assert Tuning.suited_to(model, q_position=3).q_position == 3


@pytest.mark.parametrize("plant", [Plant(), Plant(cart_friction=1, hold_steps=3)])
def test_the_gains_are_the_limit_of_the_riccati_recursion(plant):
    (a, b), q, r = linearised(plant), np.diag([1, 2, 3, 4]), 5 / plant.max_force**2
    classical, cost_to_go = design(plant, Tuning(1, 2, 3, 4, 5)), q
    for _ in range(3000):
        gains = b.T @ cost_to_go @ a / (r + b.T @ cost_to_go @ b)
        cost_to_go = q + a.T @ cost_to_go @ (a - b @ gains)
    assert classical.gains == pytest.approx(gains[0], rel=1e-6)
    assert classical.poles == pytest.approx(np.sort_complex(np.linalg.eigvals(a - b @ gains)), abs=1e-6)
    assert classical.act([[0.1, 0, -0.01, 0.02]]) == pytest.approx(-gains @ [0.1, 0, -0.01, 0.02])


def test_a_textbooks_bob_on_a_massless_rod_has_the_books_matrices_and_gains():
    """Brunton and Kutz, Data-Driven Science and Engineering, 8.7. Their angle has the other sign."""
    bob, cart, length, g, drag = 1, 5, 2, 10, 1
    a = np.array(
        [
            [0, 1, 0, 0],
            [0, -drag / cart, -bob * g / cart, 0],
            [0, 0, 0, 1],
            [0, drag / (cart * length), (bob + cart) * g / (cart * length), 0],
        ]
    )
    b, r = np.array([[0], [1 / cart], [0], [-1 / (cart * length)]]), 1e-4
    plant = Plant(cart, 0, length, g, 100, 0.001, tip_mass=bob, cart_friction=drag)
    held = expm(plant.dt * np.block([[a, b], [np.zeros(5)]]))[:4]
    assert np.hstack(linearised(plant)) == pytest.approx(held, abs=1e-9)
    gains = b.T @ solve_continuous_are(a, b, np.eye(4), r) / r
    assert design(plant, Tuning(1, 1, 1, 1, r * 100**2)).gains == pytest.approx(gains[0], rel=0.02)


def test_the_linearised_plant_falls_at_the_known_rate():
    assert np.log(np.linalg.eigvals(linearised(Plant())[0]).real.max()) / 0.02 == pytest.approx(
        3.97185, abs=1e-4
    )


def test_each_figure_is_what_a_plain_simulation_gives():
    plant, policy = Plant(delay=0.02), design(Plant())
    states, forces, waiting = [Standard(plant, Task()).starts(8)], [], np.zeros(8)
    for _ in range(1000):
        forces.append(waiting)
        waiting = policy.act(states[-1])
        states.append(step(plant, states[-1], forces[-1]))
    outcomes, (x, _, theta, _) = try_out(policy, Standard(plant, Task()), states[0]), np.abs(states).T
    last = [
        0.02 * (1 + max(np.flatnonzero(out), default=-1))
        for out in (*(theta >= 0.2), *((theta >= 0.2) | (x >= 1)))
    ]
    assert [*outcomes.swing_up_time, *outcomes.settling_time] == pytest.approx(last, abs=0.021)
    assert outcomes.peak_travel == pytest.approx(x.max(1), rel=0.01)
    assert outcomes.effort == pytest.approx(0.02 * np.square(forces).sum(0), rel=0.01)
    assert outcomes.rest_force == pytest.approx(np.sqrt(np.square(forces)[751:].mean(0)) / 10, abs=1e-5)
    assert -outcomes.reward == pytest.approx((theta**2 + 0.001 * x**2)[:, 1:501].sum(1), rel=0.01)


def test_eval_puts_controllers_side_by_side(capsys):
    arguments = [
        "eval",
        str(EXPERT),
        str(EXAMPLES / "early.safetensors"),
        "LQR",
        "--starts",
        "128",
        "--out",
        "a",
    ]
    assert run([*arguments, "--json", "--vary", "delay=0.4,0", "--cart-friction", "0.1"]) == 0
    out, err = capsys.readouterr()
    expert, early, lqr = json.loads(out)
    assert expert["success"] == lqr["success"] == 1 > lqr["success_low"] > 0.97
    assert (early["success"], early["settling_time"]) == (0, None)
    assert [(point["delay"], point["success"]) for point in lqr["sweep"]] == [(0, 1), (0.4, 0)]
    assert "cart friction is 0.1 N·s/m, not 0" in err
    assert [float(row["cost"]) for row in rows("a/summary.csv")] == [
        each["cost"] for each in (expert, early, lqr)
    ]
    assert len(rows("a/sweep.csv")) == 6
    assert np.mean([int(row["success"]) for row in rows("a/starts.csv") if row["controller"] == "LQR"]) > 0.9
    assert all(Image.open(f"a/{name}.png").width > 600 for name in ("starts", "sweep"))
    assert run(arguments) == 1
    assert "--force" in capsys.readouterr().err


def test_eval_of_lqr_alone_designs_it_for_the_plant_asked_for(capsys):
    assert run(["eval", "lqr", "--pole-length", "0.4", "--q-angle", "30"]) == 0
    out, err = capsys.readouterr()
    assert (out.split()[:2], err) == (["upright", "100.0%"], "")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("--vary width=1,2", "not a number of the plant's"),
        ("--vary dt=0.01 --vary delay=0", "one setting at a time"),
        ("--delay -1", "delay must be"),
        ("--r-force 0", "r_force must be"),
    ],
)
def test_evals_mistakes(arguments, message, capsys):
    assert run(["eval", "lqr", *arguments.split()]) == 1
    assert message in capsys.readouterr().err


@pytest.mark.parametrize("control", ["policy", "lqr"])
def test_assisted_control_carries_the_pole_to_the_target(launch, control):
    screen = launch(file=EXPERT, control=control, record=Path("log.csv"))
    simulation = screen.simulation
    screen.until(lambda: simulation.controller)
    simulation.reset(Start.UPRIGHT)
    screen.press(Key.t)
    screen.hold(Key.right_arrow, True)
    screen.frames(75)
    screen.hold(Key.right_arrow, False)
    screen.frames(80, seconds=0.1)
    assert 2 < simulation.states[0, 0] == pytest.approx(simulation.user_input.target, abs=0.15)
    screen.move(screen.interface.camera.to_window(0, 0.5))
    screen.mouse(True)
    screen.mouse(False)
    screen.frames(80, seconds=0.1)
    assert abs(simulation.user_input.target) < 0.1
    assert simulation.states[0, 0] == pytest.approx(simulation.user_input.target, abs=0.15)
    assert simulation.trace.upright_after == 0
    assert {(row["controller"], row["push"]) for row in rows("log.csv")} == {(control, "0.0")}


def test_the_control_page_redesigns_and_alters_only_the_plant_on_screen(watching):
    screen, session = watching, watching.session
    screen.click("Control")
    screen.click("Let it drive")
    screen.enter("r_force", "1")
    screen.until(lambda: screen.simulation.controller and screen.simulation.controller.tuning.r_force == 1)
    screen.click("Suit them to the plant")
    screen.until(lambda: screen.simulation.controller.tuning == Tuning())
    screen.click("Energy shaping")
    screen.enter("rail_limit", "0.3")
    screen.choose("##plots", "Phase and energy")
    screen.from_toolbar("Hanging")
    screen.frames(100)
    assert 0.25 < np.abs(screen.simulation.path(6)[1][0]).max() <= 0.3
    assert session.draft.config.plant == screen.simulation.controller.plant == Plant()
    assert mismatch(screen.simulation.plant, Plant()) == "rail limit is 0.3 m, not 0"
    screen.click("Put it back")
    assert screen.simulation.plant == Plant()


def test_the_window_evaluates_as_the_command_does(watching, capsys):
    screen, evaluating = watching, watching.session.evaluating
    screen.click("Evaluate")
    screen.until(lambda: screen.session.lqr.classical)  # whose line moves all below it
    screen.enter("angle_noise", "0.05")
    screen.click("against values")
    screen.press(Key.mod_ctrl, Key.a)
    screen.type("0, 0.4")
    screen.until(lambda: evaluating.is_current and len(evaluating.findings.curves) == 2)
    screen.click("Save…##evaluation")
    screen.type("a")
    screen.until(Path("a/sweep.png").exists)
    run(["eval", str(EXPERT), "lqr", "--angle-noise", "0.05", "--json"])
    assert [float(row["effort"]) for row in rows("a/summary.csv")] == [
        each["effort"] for each in json.loads(capsys.readouterr().out)
    ]
