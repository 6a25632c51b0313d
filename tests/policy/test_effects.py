"""A setting is obeyed, or the user is told that it is not, however it was given."""

import shutil
from pathlib import Path

import pytest
from helpers import STORED, train

from swingup.app.cli import run
from swingup.app.commands.files import open_path
from swingup.app.compare.folder import load_plan
from swingup.app.compare.plan import Plan
from swingup.policy import Config, SettingError
from swingup.policy.config.effects import objections
from swingup.policy.learn import updates
from swingup.policy.store.config_file import read_settings, to_toml


def told(arguments, capsys):
    run(arguments.split())
    return [line for line in capsys.readouterr().err.splitlines() if line.startswith("swingup")]


@pytest.mark.parametrize(
    ("preset", "name", "value", "reason"),
    [
        ("fast", "learning_rate", 0.01, "has no effect unless update is adam or ppo"),
        ("baseline", "most_worlds", 300, "has no effect unless worlds_growth is above 0"),
        ("ppo", "boost_decay", 0.1, None),
        ("baseline", "boost_decay", 0.1, "has no effect while position_boost is 1"),
        ("fast", "episode_steps", 10, "will not hold: a cart restarts only between batches"),
    ],
)
def test_one_rule_for_flags_files_changes_and_sweeps(preset, name, value, reason, capsys):
    Path("a.toml").write_text(f"{name} = {value}")
    for way in (f"--{name.replace('_', '-')} {value}", "--config a.toml", f"--change 1:{name}={value}"):
        lines = told(f"train --preset {preset} --iterations 2 {way}", capsys)
        assert [name in line and reason in line for line in lines] == [True] * bool(reason)
    if reason:
        with pytest.raises(SettingError, match=f"{name} {reason}"):
            Plan.of([Config.preset(preset)], [{name: [value]}], 1, "")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("--change 2:kl_radius=0.01", "the run ends at iteration 2"),
        ("--kl-radius 0.02 --change 0:kl_radius=0.01", "changed at iteration 0"),
        ("--width 5 --depth 0", "unless depth is above 0"),
        ("--initial-sigma 2 --max-sigma 1", "max_sigma lowers it"),
        ("--fresh-at 50", "the run ends at iteration 2"),
        ("--most-worlds 450", "grows only to 32 worlds"),
        ("--change 1:kl_radius=0.01 --change 1:kl_radius=0.02", "changed again at once"),
        ("--discount-warmup 0 --change 1:discount_warmup=1", "warm-up is over"),
        ("--pace 5", "without a window"),
        ("--preset ppo --worlds 1 --horizon 3 --minibatches 4", "only 3 steps"),
        ("--preset cartpole-v1 --batch-steps 100 --worlds 9", "unless batch_steps is 0"),
    ],
)
def test_other_ways_of_having_no_effect(arguments, message, capsys):
    (line,) = told(f"train --iterations 2 {arguments}", capsys)
    assert message in line


def test_a_later_change_can_bring_a_setting_into_play():
    config = Config.preset("baseline", most_worlds=300).changed_at(5, worlds_growth=1)
    assert objections(config, ["most_worlds"], config.changes) == []


def test_a_runs_own_file_is_told_only_of_what_was_chosen():
    for settings, count in (({}, 0), ({"learning_rate": 0.5}, 1)):
        Path("a.toml").write_text(to_toml(Config.preset(**settings)))
        assert len(objections(*read_settings(Path("a.toml")))) == count
    for path in STORED.glob("format-*/config.toml"):
        assert objections(*read_settings(path)) == []


def test_a_resume_is_told_too(capsys):
    shutil.copytree(STORED / "run-1-ppo", "a")
    (line,) = told("train --resume a --iterations 4 --kl-radius 0.5", capsys)
    assert "kl_radius at iteration 3 has no effect" in line


def test_a_comparison_names_the_groups_that_will_not_obey():
    plan = Plan.of([Config.preset("fast"), Config.preset("baseline")], [{"most_worlds": [150, 160]}], 1, "")
    assert plan.objections() == [
        "most_worlds has no effect unless worlds_growth is above 0 (in baseline, most_worlds=150, and 1 more)"
    ]
    plan = Plan.of([Config.preset(learning_rate=0.5)], [{"update": ["adam", "ppo"]}], 1, "")
    assert plan.objections(["learning_rate"]) == []
    assert "since it is varied" in plan.objections(["update"])[0]


def test_a_file_that_is_opened_in_the_window_is_told_too(watching):
    Path("a.toml").write_text("learning_rate = 0.5")
    open_path(watching.session, Path("a.toml"))
    assert "learning_rate has no effect" in watching.session.notices.shown.text


def test_a_comparison_remembers_its_axis_until_given_another(capsys):
    shutil.copytree(STORED / "comparison-1", "a")
    plan = Path("a/comparison.json")
    plan.write_text(plan.read_text("utf-8").replace("swingup compare", "swingup compare --by=Iteration"))
    pictures = []
    for flags, axis in (("", "iteration"), ("--by seconds", "seconds"), ("", "seconds")):
        assert run(["compare", "--resume", "a", *flags.split()]) == 0
        assert f"{axis.removesuffix('s')}s to" in capsys.readouterr().out
        assert load_plan(Path("a")).by == axis
        pictures.append(Path("a/curves.png").read_bytes())
    assert pictures[0] != pictures[1] == pictures[2]
    assert Path("a/commands.txt").read_text("utf-8").splitlines()[1].endswith("--by seconds")


@pytest.mark.parametrize(("samples", "steps"), [(9, 4), (3, 3)])
def test_ppo_takes_as_many_steps_as_it_has_minibatches(samples, steps, monkeypatch):
    calls, adam = [], updates.AdamAscent.__call__
    monkeypatch.setattr(updates.AdamAscent, "__call__", lambda *parts: (calls.append(1), adam(*parts))[1])
    train(Config.preset("ppo", worlds=1, horizon=samples, epochs=1, minibatches=4), 1)
    assert len(calls) == steps
