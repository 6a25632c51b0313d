"""The policies' scores, the sums of rewards and the steps, on the cart itself."""

import dataclasses

import numpy as np
import pytest
import torch
from helpers import any_states, estimate_gradient, scores_of

from swingup.policy import Config
from swingup.policy.learn.credit import normalised
from swingup.policy.learn.estimators import gae
from swingup.policy.learn.experience import Experience, Predictions
from swingup.policy.learn.fisher import Fisher
from swingup.policy.learn.returns import rewards_to_go
from swingup.policy.learn.solver import conjugate_gradients
from swingup.policy.learn.updates import Ppo, clipped_gain, natural_step, plain_ascent
from swingup.policy.models.model import Model
from swingup.policy.models.policy import Policy
from swingup.policy.models.scores import AutogradScores
from swingup.policy.rollout.worlds import Worlds
from swingup.policy.trainer import policy_gradient

POLICIES = [
    {},
    {"mirror": False, "depth": 2, "width": 5},
    {"depth": 0},
    {"policy": "softmax"},
    {"policy": "softmax", "forces": 4, "mirror": False, "depth": 2, "width": 5},
    {"policy": "linear-softmax"},
    {"policy": "linear-softmax", "forces": 2, "mirror": False},
    {"activation": "tanh", "depth": 2, "width": 5},
    {"activation": "relu", "inputs": "plain", "depth": 2, "width": 8},
]


def acted_on(batch):
    return batch.inputs[:, :-1].flatten(1)


def sample(seed=1, **settings):
    config = Config.of("plain", {"worlds": 20, "horizon": 10, "initial_sigma": 0.9} | settings)
    policy, rng = Policy.random(config, np.random.default_rng(0)), np.random.default_rng(3)
    if policy.network.forces:  # away from the even probs at the start, which would hide a wrong sign
        moved = policy.parameters + rng.normal(0, 0.2, len(policy.parameters)).astype(np.float32)
        policy = dataclasses.replace(policy, parameters=moved)
    batch = Worlds(np.random.default_rng(seed)).collect(config, policy)
    scores = scores_of(batch, torch.tensor(policy.parameters), policy.network)
    return policy, Experience(batch, scores, Predictions(0 * batch.alive), config.learner, 1)


def distribution_at(network, parameters, inputs):
    return Model(network, parameters).frozen_at(parameters, inputs.numpy())


def torchs_distribution(network, parameters, inputs):
    outputs = network.forward(parameters, inputs)
    if network.forces:
        return torch.distributions.Categorical(logits=outputs.T)
    return torch.distributions.Normal(outputs[0], parameters[-1].exp())


def torchs_actions(network, actions):
    if network.forces:
        return (actions.flatten()[:, None] - torch.tensor(network.levels)).abs().argmin(1)
    return actions.flatten()


@pytest.mark.parametrize(("following", "expected"), [(10, [10, 10]), (0, [1.9, 1])], ids=["limit", "failure"])
def test_targets_at_the_end_of_a_rollout(following, expected):
    rewards, values = torch.ones(2, 1), torch.tensor([[10.0], [10], [following]])
    assert rewards_to_go(rewards, values, 0.9).flatten().tolist() == pytest.approx(expected)
    targets = gae(rewards, values, 0.9, 1) + values[:-1]
    assert targets.flatten().tolist() == pytest.approx(expected)


def test_gae_with_no_trace_is_the_one_step_error():
    advantages = gae(torch.tensor([[1.0], [2]]), torch.tensor([[3.0], [4], [6]]), 0.5, 0)
    assert advantages.flatten().tolist() == [0, 1]


@pytest.mark.parametrize("weights", [[7.0], [0.1] * 7, [1e30, 1e30]])
def test_normalising_one_advantage_or_equal_ones_gives_zeros(weights):
    assert not normalised(torch.tensor([weights]), torch.ones(1, len(weights))).any()


def test_a_batch_in_parts_gives_what_it_does_whole(monkeypatch):
    def products():
        scores = sample(worlds=300)[1].scores
        fisher, direction = (
            Fisher(scores, torch.ones(10, 300), 0.1),
            torch.linspace(1, -1, len(scores.model.weights)),
        )
        return len(scores._parts), (
            scores.along(direction),
            fisher.times(direction),
            fisher.solve(direction, 0),
        )

    one, whole = products()
    monkeypatch.setattr("swingup.policy.models.closed_form._PART_ENTRIES", 1)
    several, in_parts = products()
    assert one == 1 < several
    torch.testing.assert_close(in_parts, whole, atol=1e-3, rtol=1e-3)


def test_normalising_ignores_steps_after_a_failure():
    assert normalised(torch.tensor([[1.0, 5, 99]]), torch.tensor([[1.0, 1, 0]])).tolist() == [[-1, 1, 0]]


@pytest.mark.parametrize("settings", POLICIES)
def test_closed_form_scores_equal_autograd(settings):
    policy, experience = sample(**settings)
    network, batch, scores = policy.network, experience.batch, experience.scores
    # Some Gaussian actions are beyond the force limit, and count as they were sampled.
    assert network.forces or batch.actions.abs().max() > 1

    def log_pi(weights):
        return torchs_distribution(network, weights, acted_on(batch)).log_prob(
            torchs_actions(network, batch.actions)
        )

    torch.testing.assert_close(
        scores.distribution.log_prob(batch.actions.flatten()), log_pi(scores.model.weights.detach())
    )
    psi = torch.autograd.functional.jacobian(log_pi, scores.model.weights.detach())
    weights, direction = torch.linspace(-1, 2, len(psi)), torch.linspace(1, -1, psi.shape[1])
    close = {"atol": 1e-3, "rtol": 1e-4}
    torch.testing.assert_close(scores.weighted_sum(weights), weights @ psi, **close)
    fisher = Fisher(scores, experience.step_weights, 0.5)
    product = fisher.times(direction)
    torch.testing.assert_close(fisher.solve(product, 0), direction, **close)
    torch.testing.assert_close(product, psi.T @ (psi @ direction) / len(psi) + 0.5 * direction, **close)


@pytest.mark.parametrize("settings", POLICIES)
def test_the_surrogate_loss_has_the_same_gradient_in_closed_form_and_by_the_modules_autograd(settings):
    experience, credit = sample(**settings)[1], torch.linspace(-1, 2, 200).view(10, 20)
    closed, model = experience.scores, experience.scores.model
    auto, direction = (
        AutogradScores(model, closed.inputs, closed.actions),
        torch.linspace(1, -1, len(model.weights)),
    )

    def figures(scores):
        gradient = policy_gradient(model, scores, credit)
        return (
            gradient,
            scores.weighted_sum(credit),
            scores.along(direction),
            scores.fisher_matrix(credit.abs()),
        )

    assert type(closed) is not type(auto)
    torch.testing.assert_close(figures(closed), figures(auto), atol=2e-3, rtol=1e-4)


def test_the_linear_softmaxs_score_is_its_features_less_their_mean():
    policy, experience = sample(policy="linear-softmax", forces=3, mirror=False, worlds=1, horizon=1)
    seen, eye = torch.cat([acted_on(experience.batch)[:, 0], torch.ones(1)]), torch.eye(3)
    features = torch.stack([torch.cat([torch.outer(action, seen).flatten(), action]) for action in eye])
    probs = (features @ torch.tensor(policy.parameters)).softmax(0)
    expected = features[int(experience.batch.actions) + 1] - probs @ features
    torch.testing.assert_close(experience.scores.weighted_sum(torch.ones(1)), expected)


@pytest.mark.parametrize("settings", POLICIES)
def test_the_score_has_mean_zero(settings):
    """Which also shows that the compiled rollout samples from the distribution that is scored."""

    def worst_deviation(shift):
        means = []
        for seed in range(30):
            policy, experience = sample(seed, worlds=200, **settings)
            batch, moved = experience.batch, torch.tensor(policy.parameters)
            moved[-1] += shift
            scores = scores_of(batch, moved, policy.network)
            means.append(scores.weighted_sum(experience.alive))
        means = torch.stack(means)
        return (means.mean(0).abs() / (1e-6 + means.std(0) / len(means) ** 0.5)).max()

    assert worst_deviation(0) < 4.5 < worst_deviation(0.1)


def test_rewards_to_go_estimates_the_slope_of_the_true_return():
    """Against finite differences with common random numbers, in size as well as direction."""
    estimates = []
    for seed in range(16):  # with no baseline, it takes 1.6 million episodes to see through the noise
        policy, experience = sample(seed, worlds=100_000, horizon=15, depth=0)
        estimates.append(estimate_gradient(experience).gradient.numpy())
    estimate = np.mean(estimates, 0)

    def mean_return(change):
        moved = dataclasses.replace(policy, parameters=policy.parameters + change.astype(np.float32))
        return float(Worlds(np.random.default_rng(2)).collect(policy.config, moved).rewards.sum(0).mean())

    slopes = np.array([(mean_return(e) - mean_return(-e)) / 0.02 for e in 0.01 * np.eye(len(estimate))])
    assert np.linalg.norm(estimate - slopes) < 0.25 * np.linalg.norm(slopes)


@pytest.mark.parametrize("settings", POLICIES[::3])
def test_kl_and_entropy_equal_torchs(settings):
    policy, experience = sample(**settings)
    pair = experience.scores.model.weights.detach(), 1.5 * experience.scores.model.weights.detach() - 0.1
    old, new = (distribution_at(policy.network, each, acted_on(experience.batch)) for each in pair)
    theirs = [torchs_distribution(policy.network, each, acted_on(experience.batch)) for each in pair]
    torch.testing.assert_close(old.kl(new).float(), torch.distributions.kl_divergence(*theirs))
    torch.testing.assert_close(old.entropy.mean(), theirs[0].entropy().mean())


def test_conjugate_gradients_solve_a_system():
    matrix, target = np.array([[4.0, 1, 0], [1, 3, 1], [0, 1, 2]]), np.array([1.0, -2, 3])
    assert matrix @ conjugate_gradients(np.matmul, (matrix,), target, 10) == pytest.approx(target)


@pytest.mark.parametrize("settings", [{}, {"policy": "softmax"}, {"estimator": "compatible"}])
def test_a_natural_step_has_the_kl_asked_for(settings):
    policy, experience = sample(worlds=2000, kl_radius=1e-5, damping=1e-6, **settings)
    new = experience.scores.model.weights.detach() + natural_step(estimate_gradient(experience), 1)
    kl = experience.scores.distribution.kl(distribution_at(policy.network, new, acted_on(experience.batch)))
    assert float(kl.mean()) == pytest.approx(1e-5, rel=0.1)  # to second order, and with F from a sample


def test_a_natural_step_with_no_gradient_stays_put():
    estimate = estimate_gradient(sample()[1])
    assert not natural_step(estimate._replace(gradient=0 * estimate.gradient), 1).any()


def test_plain_ascent_is_the_rate_times_the_gradient():
    estimate = estimate_gradient(sample(ascent_rate=0.5, step_decay=0.5)[1])
    torch.testing.assert_close(plain_ascent(estimate, 2), estimate.gradient / 4)


@pytest.mark.parametrize(
    ("ratio", "weight", "slope"), [(1.1, 2, 2), (1.3, 2, 0), (0.7, 2, 2), (0.7, -2, 0), (1.3, -2, -2)]
)
def test_ppo_clips_only_a_ratio_that_has_moved_the_helpful_way(ratio, weight, slope):
    ratios = torch.tensor([ratio], requires_grad=True)
    clipped_gain(ratios, torch.tensor([weight]), 0.2).backward()
    assert ratios.grad == slope


def test_ppos_first_step_is_adams_on_the_policy_gradient():
    estimate = estimate_gradient(sample(epochs=1, minibatches=1)[1])
    step = Ppo(len(estimate.gradient), np.random.default_rng(0))(estimate, 1)
    torch.testing.assert_close(step, 0.01 * estimate.gradient.sign(), atol=1e-3, rtol=0)


def test_the_clip_holds_ppo_back():
    def kl_after(clip):
        policy, experience = sample(
            worlds=100, epochs=30, normalise=True, learning_rate=0.003, clip_ratio=clip
        )
        step = Ppo(len(policy.parameters), np.random.default_rng(0))(estimate_gradient(experience), 1)
        new = distribution_at(
            policy.network, experience.scores.model.weights.detach() + step, acted_on(experience.batch)
        )
        return experience.scores.distribution.kl(new).mean()

    assert 5 * kl_after(0.1) < kl_after(10)


@pytest.mark.parametrize("kind", ["gaussian", "softmax", "linear-softmax"])
@pytest.mark.parametrize("mirror", [True, False])
def test_mirror_symmetry_is_the_setting(kind, mirror):
    policy, states = sample(policy=kind, mirror=mirror)[0], any_states(100)
    assert np.allclose(policy.act(-states), -policy.act(states)) == mirror


@pytest.mark.parametrize("settings", POLICIES[::3])
def test_the_odds_shown_are_those_of_the_samples(settings):
    policy, state = sample(**settings)[0], any_states(1)[0]
    outputs, rng = policy.outputs(state[None]), np.random.default_rng(0)
    samples = policy.actions(outputs + policy.noise(rng, 50_000))
    actions = policy.network.levels if policy.network.forces else np.linspace(-5, 5, 101)
    width = 1 if policy.network.forces else 0.1 * policy.plant.max_force
    counts = np.bincount(np.abs(samples[:, None] - actions).argmin(1), minlength=len(actions))
    assert counts / len(samples) == pytest.approx(
        width * policy.likelihoods(outputs[:, 0], actions), abs=0.007
    )


def test_whole_turns_do_not_change_the_force(trained):
    states = any_states(100)
    assert trained.act(states + np.array([0, 0, 4 * np.pi, 0])) == pytest.approx(trained.act(states))
