import dataclasses
import json

import numpy as np
import pytest
import torch
from helpers import HALFWAY, findings_of, train, trained_once

from swingup.app import reports
from swingup.app.cli import run
from swingup.app.state.pages.lab import EARLY_ITERATION, FIRST_ESTIMATORS
from swingup.policy import Config, SettingError, load_policy, save_policy
from swingup.policy.evaluation.maps import CELLS, maps_of
from swingup.policy.lab import statistics
from swingup.policy.lab.findings import OFFSETS
from swingup.policy.lab.question import Setup, variants
from swingup.policy.rollout.worlds import Worlds


def is_biased(findings, name):
    return findings.rows[name].errors.bias_interval[0] > 0


def test_the_figures_of_samples_whose_errors_are_known():
    rng, truth, covered = np.random.default_rng(0), torch.eye(20)[0], []
    for _ in range(200):
        estimates, references = (torch.tensor(rng.normal(0, 0.2, (100, 20))).float() + truth for _ in "ab")
        estimates[:, 1] += 0.3
        errors = statistics.errors(estimates, references, statistics.resampled_noise(references, rng), rng)
        covered.append((*errors[:2], *errors[3:], errors.bias_interval[0] <= 0.3 <= errors.bias_interval[1]))
    variance, bias, cosine, mse, coverage = np.mean(covered, 0)
    assert (variance, bias, mse) == pytest.approx((0.8, 0.3, 0.89), rel=0.03)
    assert cosine == pytest.approx(1 / 1.89**0.5, rel=0.03)
    assert coverage >= 0.95


def test_an_unbiased_estimators_interval_seldom_leaves_out_zero():
    rng, alarms = np.random.default_rng(0), 0
    for _ in range(300):
        estimates, references = (torch.tensor(1 + rng.normal(0, [3, 1, 0.1], (60, 3))) for _ in "ab")
        noise = statistics.resampled_noise(references, rng)
        alarms += statistics.errors(estimates, references, noise, rng).bias_interval[0] > 0
    assert alarms < 0.08 * 300


def test_on_the_cart_each_idea_lowers_the_variance_and_trusting_a_critic_costs_bias():
    findings = findings_of(60, objective="finite-horizon", horizon=150, gae_lambda=0.8)
    order = ("reinforce", "rewards-to-go", "baseline-leave-one-out", "baseline-value", "gae")
    assert (np.diff([findings.rows[name].errors.variance for name in order]) < 0).all()
    assert is_biased(findings, "gae")
    assert not is_biased(findings, "baseline-value")
    assert findings.rows["baseline-value"].errors.bias_interval[1] < 0.7
    assert findings.directions.gain > 1
    assert findings.rows["compatible"].cloud == pytest.approx(findings.rows["baseline-value"].cloud, abs=0.02)
    weights = {name: row.credit for name, row in findings.rows.items()}
    assert (weights["reinforce"] == weights["rewards-to-go"][0]).all()
    assert (np.diff(weights["rewards-to-go"]) >= 0).all()


def test_a_larger_batch_divides_the_variance():
    small, large = (
        findings_of(60, only=["gae"], objective="finite-horizon", horizon=40, worlds=n) for n in (16, 128)
    )
    assert 5 < small.rows["gae"].errors.variance / large.rows["gae"].errors.variance < 13


@pytest.mark.parametrize(
    ("question", "expected"),
    [
        ({"objective": "finite-horizon", "horizon": 100, "discount": 0.9}, True),
        ({"objective": "discounted", "discount": 0.95}, False),
        ({"objective": "discounted", "discount": 0.95, "discount_weighting": False}, True),
    ],
)
def test_bias_is_against_the_objective_named(question, expected):
    findings = findings_of(30, only=["baseline-value"], worlds=48, **question)
    assert is_biased(findings, "baseline-value") == expected


def test_the_average_rewards_gradient_agrees_with_a_reference_derived_another_way():
    policy = load_policy(HALFWAY)
    policy = dataclasses.replace(
        policy, config=policy.config.replace(objective="average-reward", episode_steps=40)
    )
    findings = findings_of(
        150, policy, ["reinforce", "gae"], objective="average-reward", worlds=128, gae_lambda=0.985
    )
    assert "reinforce" not in findings.rows
    assert findings.rows["gae"].errors.bias_interval[1] < 0.5


def test_the_lab_takes_up_settings_that_were_changed_on_the_way():
    policy = train(Config.preset().changed_at(1, discount=0.9, worlds=3000), 2).policy
    assert Setup.about(policy.settings).discount == 0.9
    assert np.isfinite(maps_of(policy, None).value).all()


def test_a_reference_that_is_only_noise_is_called_so():
    balancer = train(Config.preset("cartpole-v1"), 200).policy
    assert "mostly noise" in reports.gradients(findings_of(8, balancer))
    assert "mostly noise" not in reports.gradients(findings_of(8))


@pytest.mark.parametrize("objective", ["finite-horizon", "discounted", "average-reward"])
def test_a_reward_offset_gives_what_refitting_on_raised_rewards_does(objective, monkeypatch):
    question = {"objective": objective, "horizon": 60} | (
        {"discount": 0.9} if objective == "discounted" else {}
    )
    offset, collect = findings_of(8, reward_offset=5, **question), Worlds.collect

    def raised(*arguments):
        batch = collect(*arguments)
        return dataclasses.replace(batch, rewards=batch.rewards + 5)

    monkeypatch.setattr(Worlds, "collect", raised)
    refitted = findings_of(8, **question)
    for name, row in offset.rows.items():
        expected = (
            refitted.rows[name].errors.variance * (refitted.reference_norm / offset.reference_norm) ** 2
        )
        assert row.errors.variance == pytest.approx(expected, rel=0.03)
        assert np.interp(5, OFFSETS, row.offset_variances) == pytest.approx(expected, rel=0.03)
    with_v = offset.rows["baseline-value"].offset_variances
    assert with_v.max() < 1.1 * with_v.min()


@pytest.mark.parametrize(
    ("preset", "question", "message"),
    [
        ("cartpole-v1", {"reward_offset": 1}, "would change the objective"),
        ("cartpole-v1", {"objective": "average-reward"}, "same average"),
        ("fast", {"discount": 1}, "at most 0.998"),
        ("fast", {"worlds": 1000}, "the lab's limit"),
        ("fast", {"gae_lambda": "nan"}, "gae_lambda must be"),
    ],
)
def test_a_senseless_question_is_refused(preset, question, message):
    with pytest.raises(SettingError, match=message):
        Setup.about(Config.preset(preset), **question)


@pytest.mark.parametrize("preset", ["linear-softmax", "cartpole-v1"])
def test_the_command(preset, capsys):
    save_policy(train(Config.preset(preset), 2).policy, "p.safetensors")
    outputs = []
    for flags in (["--json"], ["--json"], []):
        assert run(["gradients", "p.safetensors", "--batches", "8", "--worlds", "4", *flags]) == 0
        outputs.append(capsys.readouterr().out)
    found = json.loads(outputs[0], parse_constant=pytest.fail)
    assert outputs[0] == outputs[1]
    assert list(found["estimators"]) == list(variants())
    assert list(found["estimators"]["gae"]) == ["variance", "bias", "bias_interval", "cosine", "mse"]
    assert ("variance_by_offset" in found) == (preset != "cartpole-v1")
    assert all(name in outputs[2] for name in variants())


@pytest.mark.parametrize("is_from_training", [True, False])
def test_the_maps_of_a_policy_that_balances(is_from_training):
    trainer = trained_once(Config.preset("baseline", seed=1), 150)
    maps, middle = maps_of(trainer.policy, trainer.value_function if is_from_training else None), CELLS // 2
    state = [0, 0, maps.angle_limit * (5.5 / middle), maps.spin_limit * (-2.5 / middle)]
    assert maps.force[middle - 3, middle + 5] == pytest.approx(trainer.policy.act([state])[0])
    rest, near = len(maps.value) // 2, len(maps.value) // 16
    hanging = np.nanmean(maps.value[rest - near : rest + near, :near])  # a critic knows only some cells
    assert 200 < maps.value[rest, rest] - hanging < 700  # a swing-up costs about 400
    assert maps.visits[middle - 6 : middle + 6, middle - 6 : middle + 6].sum() > 0.4
    assert 0.95 < maps.visits.sum() <= 1 + 1e-9


def test_at_the_policy_that_it_opens_on_each_idea_removes_most_of_the_noise(capsys):
    """It asks with the γ that the warm-up has reached. Under the final one, a cart that runs off is all."""
    save_policy(train(Config.preset(), EARLY_ITERATION).policy, "early.safetensors")
    assert run(["gradients", "early.safetensors", "--json", "--batches", "20"]) == 0
    found = json.loads(capsys.readouterr().out)["estimators"]
    whole, later, less_v = (found[name]["variance"] for name in FIRST_ESTIMATORS)
    assert whole > 5 * later > 25 * less_v
