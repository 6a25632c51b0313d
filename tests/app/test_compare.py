import math
import multiprocessing
import signal
import subprocess
from pathlib import Path

import numpy as np
import pytest
from helpers import EXPERT, eventually, rows, train, trained_once
from imgui_bundle import imgui
from PIL import Image
from processes import SWINGUP, posix_only, swingup, words_of

from swingup.app.cli import run
from swingup.app.cli.compare import _plan, compare
from swingup.app.compare.comparison import Comparison
from swingup.app.compare.folder import load_plan
from swingup.app.compare.form import Form, homework
from swingup.app.compare.member import Member, Result, perform
from swingup.app.compare.plan import Plan
from swingup.app.compare.summary import Summary
from swingup.policy import Config, Trainer, load_policy
from swingup.policy.evaluation.intervals import median_of, share_of
from swingup.policy.store.run_files import is_run


def test_the_intervals_match_the_textbook():
    assert share_of(8, 10) == pytest.approx((0.8, 0.4902, 0.9433), abs=1e-4)
    assert share_of(5, 5) == pytest.approx((1, 0.5655, 1), abs=1e-4)
    assert [median_of(range(1, count + 1))[1:] for count in (1, 5, 9, 20)] == [
        (1, 1),
        (1, 5),
        (2, 8),
        (6, 15),
    ]
    assert median_of([1, math.inf, math.inf]).value == math.inf


def result(steps, rewards, success=0.0, **state):
    columns = {"iteration": range(len(steps)), "steps": steps, "seconds": steps, "reward": rewards}
    columns["success"] = [0] * (len(steps) - 1) + [success]
    return Result({name: np.array(values, float) for name, values in columns.items()}, **state)


def test_seeds_are_read_off_at_the_same_steps_and_a_failure_still_counts():
    summary = Summary.of(
        [
            result([0, 10, 20], [0, 10, 20], 1, is_finished=True),
            result([0, 20, 40], [0, 40, 80], 1, is_finished=True),
            result([0, 5], [0, -7], error="diverged"),
            result([0, 10], [0, 100]),
            Result({}),
        ]
    )
    band = summary.bands["steps"]
    assert (band.xs.tolist(), band.median.tolist()) == ([0, 10, 20], [0, 15, 20])
    assert (band.low[2], band.high[2]) == tuple(np.percentile([-7, 20, 40], [25, 75]))
    assert (summary.reward, summary.success.value) == ((20, -7, 80), 2 / 3)
    assert summary.until_success["steps"] == (40, 20, math.inf)


def test_a_batch_in_steps_is_whole_episodes_that_just_reach_it():
    trainer = Trainer(Config.preset("cartpole-v1", step_limit=200, batch_steps=4000))
    sizes = np.diff([0, *(trainer.step().steps for _ in range(30))])
    assert sizes.min() >= 4000
    assert sizes.max() < 4200


@pytest.mark.parametrize(
    ("draft", "form"),
    [
        (Config.preset(), homework()),
        (Config.preset(pole_length=0.5, seed=7, width=3), Form(["ppo", "baseline"], [[]], 2, 30)),
    ],
)
def test_the_forms_command_makes_the_same_comparison(draft, form):
    plan = form.plan(draft)
    with compare.make_context("compare", words_of(plan.command)[2:]) as context:
        assert _plan(context.params, plan.command) == plan


@pytest.mark.parametrize("name", ["bench-rig", "cartpole-v1"])
def test_ticked_presets_take_the_train_pages_plant_and_task(name):
    draft = Config.preset(name)
    assert {(config.plant, config.task) for *_, config in Form(["fast", "ppo"]).plan(draft).groups} == {
        (draft.plant, draft.task)
    }


def test_a_late_divergence_is_tried_again_and_keeps_its_reason():
    config = Config.preset("baseline", worlds=8, iterations=90).changed_at(69, learning_rate=1e6)
    for _ in range(2):
        *_, last = perform(Member(config, Path("a")))
        assert "diverged at iteration 70" in last.error


def test_compare_writes_its_files_and_one_failure_ends_nothing():
    arguments = (
        "--presets reinforce baseline --worlds 8 --iterations 4 --seeds 2 --vary learning-rate=0.01,1e6"
    )
    done = swingup("compare", *arguments.split(), "--out", "a")
    assert (done.returncode, "diverged" in done.stderr, "Traceback" in done.stderr) == (1, True, False)
    summary = {row["group"]: (row["finished"], row["failed"]) for row in rows("a/summary.csv")}
    assert summary["baseline, learning_rate=0.01"] == summary["reinforce, learning_rate=0.01"] == ("2", "0")
    assert summary["baseline, learning_rate=1000000"] == ("0", "2")
    curve = [
        row
        for row in rows("a/curves.csv")
        if (row["group"], row["seed"]) == ("baseline, learning_rate=0.01", "1")
    ]
    assert [int(row["steps"]) for row in curve] == [2400 * iteration for iteration in range(5)]
    assert Image.open("a/curves.png").width > 600
    command = words_of(Path("a/commands.txt").read_text("utf-8").splitlines()[4])
    assert swingup(*command[1:], "--out", "b").returncode == 0
    assert np.array_equal(load_policy("b").parameters, load_policy("a/runs/group1_seed0").parameters)
    assert "another comparison" in swingup("compare", "--out", "a").stderr


@pytest.mark.parametrize("is_killed", [pytest.param(False, marks=posix_only), True])
def test_an_interrupted_comparison_carries_on_where_it_stopped(is_killed):
    command = [SWINGUP, "compare", "--seeds", "6", "--iterations", "60", "--jobs", "2", "--out", "a"]
    first = Path("a/runs/group1_seed0/config.toml")
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True) as process:
        eventually(lambda: first.exists() and load_policy(first.parent).iteration == 60)
        process.kill() if is_killed else process.send_signal(signal.SIGINT)
        assert "Traceback" not in process.communicate(timeout=60)[0]  # which also waits for the children
    assert not is_run(last := Path("a/runs/group1_seed5")) or load_policy(last).iteration < 60
    written = first.stat().st_mtime_ns
    again = ["compare", "--resume", "a"] if is_killed else command[1:]
    assert run(again) == 0
    assert first.stat().st_mtime_ns == written
    for seed in range(1, 6):
        unbroken = trained_once(Config.preset(seed=seed), 60).policy
        assert np.array_equal(load_policy(f"a/runs/group1_seed{seed}").parameters, unbroken.parameters)


def test_a_killed_process_fails_only_its_own_run():
    comparison, has_killed = Comparison(Plan.of([Config.preset(iterations=3)], [], 4, ""), Path("a")), False
    for _ in comparison.train(is_polite=False):
        if not has_killed and (children := multiprocessing.active_children()):
            children[0].kill()
            has_killed = True
    (summary,) = comparison.summaries
    assert (summary.finished, len(summary.errors)) == (3, 1)
    assert "killed" in summary.errors[0]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("--vary gae_lamda=0,1", "did you mean 'gae_lambda'"),
        ("--vary gae_lambda=0,2", "gae_lambda must be"),
        ("--vary gae_lambda", "takes one setting and its values"),
        ("--vary seed=1,2", "number of seeds"),
        ("--preset reinforce --vary gae_lambda=0,1", "has no effect unless"),
        ("--vary initial_sigma=0.3,1", "min_sigma raises it to 1"),
        ("--presets fast cartpole-v1", "different returns"),
        ("--seeds 1500 --vary mirror=true,false", "at most 2,000 runs"),
        ("--resume a --seeds 9", "--resume alone"),
        ("--resume absent", "cannot read"),
    ],
)
def test_a_bad_comparison_is_refused_before_anything_is_written(arguments, message, capsys):
    assert run(["compare", *arguments.split()]) == 1
    assert message in capsys.readouterr().err
    assert not list(Path().iterdir())


def test_comparing_in_the_window_then_saving_and_opening_it(launch):
    screen = launch(Config.preset(), file=EXPERT)
    comparing = screen.session.comparing
    screen.click("Compare")
    screen.click("##vary 0")
    screen.click("boost_decay")
    screen.enter("values 0 boost_decay", "x")
    screen.click("train them")
    assert comparing.comparison is None
    comparing.form.sweeps = [[("mirror", "true, false")]]
    screen.frames(2)
    screen.enter("compared Seeds", "2")
    screen.enter("compared Iterations", "5")
    screen.click("train them")
    screen.until(lambda: not comparing.is_training)
    screen.click("each seed")
    screen.click("##hide group 0")
    (plot,) = comparing.plots(comparing.comparison)
    assert [series.name for series in plot.series] == [
        "mirror=false, seed 0",
        "mirror=false, seed 1",
        "mirror=false",
    ]
    screen.click("##its command")
    assert " ".join(words_of(imgui.get_clipboard_text())).endswith(
        "--iterations 5 --seeds 2 --vary mirror=true,false"
    )
    screen.click("Save…##comparison")
    screen.type("handed in")
    screen.until(Path("handed in/curves.png").exists)
    screen.close()
    assert len(load_plan(Path("handed in")).groups) == len(rows("handed in/summary.csv")) == 2

    screen = launch(file=Path("handed in"))
    screen.until(lambda: screen.session.comparing.comparison.ended == 4)
    screen.click("row 1")
    screen.click("seed 1")
    unbroken = train(Config.preset(seed=1, mirror=False), 5).policy
    assert np.array_equal(screen.simulation.policy.parameters, unbroken.parameters)
