import dataclasses

import numpy as np
import pytest
import torch
from helpers import any_states

from swingup.policy import Config
from swingup.policy.batch import Worlds
from swingup.policy.estimators import generalised_advantages, rewards_to_go
from swingup.policy.gaussian import GaussianPolicy
from swingup.policy.scores import Scores, gaussian_kl, log_probability
from swingup.policy.updates import NaturalUpdate, conjugate_gradients


def sample(seed=1, **settings):
    config = Config.preset("rewards-to-go", **{"worlds": 20, "horizon": 10} | settings)
    policy = GaussianPolicy.random(config, np.random.default_rng(0))
    batch = Worlds(np.random.default_rng(seed)).collect(config, policy, 1)
    parameters = torch.tensor(policy.parameters)
    return (
        policy,
        batch,
        parameters,
        Scores(policy.network, parameters, batch.acted_on, batch.actions.flatten()),
    )


@pytest.mark.parametrize(("following", "expected"), [(10, [10, 10]), (0, [1.9, 1])], ids=["limit", "failure"])
def test_targets_at_the_end_of_a_rollout(following, expected):
    rewards, values = torch.ones(2, 1), torch.tensor([[10.0], [10], [following]])
    assert rewards_to_go(rewards, values, 0.9).flatten().tolist() == pytest.approx(expected)
    targets = generalised_advantages(rewards, values, 0.9, 1) + values[:-1]
    assert targets.flatten().tolist() == pytest.approx(expected)


def test_gae_with_no_trace_is_the_one_step_error():
    advantages = generalised_advantages(torch.tensor([[1.0], [2]]), torch.tensor([[3.0], [4], [6]]), 0.5, 0)
    assert advantages.flatten().tolist() == [0, 1]


@pytest.mark.parametrize("settings", [{}, {"mirror": False, "depth": 2, "width": 5}, {"depth": 0}])
def test_scores_equal_autograd(settings):
    policy, batch, parameters, scores = sample(**settings)
    actions = batch.actions.flatten()
    assert actions.abs().max() > 1  # some are beyond the force limit, and count as they were sampled

    def log_pi(weights):
        return torch.distributions.Normal(
            policy.network.mean(weights, batch.acted_on), weights[-1].exp()
        ).log_prob(actions)

    torch.testing.assert_close(log_probability(actions, scores.means, parameters[-1]), log_pi(parameters))
    psi = torch.autograd.functional.jacobian(log_pi, parameters)
    weights, direction = torch.linspace(-1, 2, len(actions)), torch.linspace(1, -1, len(parameters))
    close = {"atol": 1e-3, "rtol": 1e-4}
    torch.testing.assert_close(scores.weighted_sum(weights), weights @ psi, **close)
    torch.testing.assert_close(scores.fisher_times(direction), psi.T @ (psi @ direction) / len(psi), **close)


def test_rewards_to_go_estimates_the_slope_of_the_true_return():
    """Against finite differences with common random numbers, in size as well as direction."""
    estimates = []
    for seed in range(16):  # with no baseline, it takes 1.6 million episodes to see through the noise
        policy, batch, _, scores = sample(seed, worlds=100_000, horizon=15, depth=0)
        weights = rewards_to_go(batch.rewards, torch.zeros(16, 100_000), 1)
        estimates.append(scores.weighted_sum(weights.flatten()).numpy() / 100_000)
    estimate = np.mean(estimates, 0)

    def mean_return(change):
        moved = dataclasses.replace(policy, parameters=policy.parameters + change.astype(np.float32))
        return float(Worlds(np.random.default_rng(2)).collect(policy.config, moved, 1).rewards.sum(0).mean())

    slopes = np.array([(mean_return(e) - mean_return(-e)) / 0.02 for e in 0.01 * np.eye(len(estimate))])
    assert np.linalg.norm(estimate - slopes) < 0.25 * np.linalg.norm(slopes)


def test_kl_equals_torchs():
    means, others, spreads = torch.tensor([0.1, -2]), torch.tensor([0.4, 1]), torch.tensor([0.5, 0.8])
    old, new = torch.distributions.Normal(means, spreads[0]), torch.distributions.Normal(others, spreads[1])
    expected = float(torch.distributions.kl_divergence(old, new).mean())
    assert float(gaussian_kl(means, spreads[0].log(), others, spreads[1].log())) == pytest.approx(expected)


def test_conjugate_gradients_solve_a_system():
    matrix, target = torch.tensor([[4.0, 1, 0], [1, 3, 1], [0, 1, 2]]), torch.tensor([1.0, -2, 3])
    torch.testing.assert_close(matrix @ conjugate_gradients(lambda v: matrix @ v, target, 10), target)


def test_a_natural_step_has_the_kl_asked_for():
    policy, batch, old, scores = sample(worlds=2000)
    learner = Config.preset("fast", kl_radius=1e-5, damping=1e-6).learner
    new = old + NaturalUpdate().step(scores.weighted_sum(batch.rewards.flatten()), scores, learner, 1)
    kl = gaussian_kl(scores.means, old[-1], policy.network.mean(new, batch.acted_on), new[-1])
    assert float(kl) == pytest.approx(1e-5, rel=0.1)  # to second order, and with F from a sample


def test_a_natural_step_with_no_gradient_stays_put():
    *_, parameters, scores = sample()
    assert not NaturalUpdate().step(0 * parameters, scores, Config.preset().learner, 1).any()


@pytest.mark.parametrize("mirror", [True, False])
def test_mirror_symmetry_is_the_setting(mirror):
    policy, states = sample(mirror=mirror)[0], any_states(100)
    assert np.allclose(policy.act(-states), -policy.act(states)) == mirror


def test_whole_turns_do_not_change_the_force(trained):
    states = any_states(100)
    assert trained.act(states + np.array([0, 0, 4 * np.pi, 0])) == pytest.approx(trained.act(states))
