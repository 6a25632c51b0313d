"""The estimators against exact answers, through the functions that train the cart."""

import dataclasses
import functools

import numpy as np
import pytest
import torch
from helpers import estimate_gradient
from tabular import ACTIONS, DISCOUNT, HORIZON, NETWORK, STATES, Process, batch_of, scores_of

from swingup.policy import Config
from swingup.policy.config.registry import ESTIMATORS
from swingup.policy.config.settings import Learner
from swingup.policy.critics.linear import Features, LinearCritic
from swingup.policy.lab.question import variants
from swingup.policy.learn import estimators
from swingup.policy.learn.experience import Experience, Predictions
from swingup.policy.learn.updates import UPDATES

CASES = [
    ("finite-horizon", False),
    ("finite-horizon", True),
    ("discounted", False),
    ("discounted", True),
    ("average-reward", False),
]


@functools.cache
def experiences(objective, can_fail=False, worlds=5000, repeats=24):
    process, rng = Process(objective, can_fail), np.random.default_rng(0)
    return process, [list(process.batches(rng, worlds)) for _ in range(repeats)]


def estimates(process, repeats, variant, alter=lambda experience: experience, **settings):
    settings |= {"estimator": variants()[variant].estimator, "baseline": variants()[variant].baseline}

    def estimate(batch):
        return estimate_gradient(alter(process.experience(batch, **settings))).gradient

    return torch.stack([sum(map(estimate, batches)) for batches in repeats]).double()


def is_exact(samples, gradient):
    """In size as well as direction, to within sampling noise that is itself under 5% of the gradient."""
    noise = (samples.var(0).sum() / len(samples)).sqrt()
    assert noise < 0.05 * gradient.norm(), "too noisy to tell"
    return (samples.mean(0) - gradient).norm() < 2.5 * noise


@pytest.mark.parametrize(
    ("objective", "can_fail", "variant"),
    [
        (*case, name)
        for case in CASES
        for name in variants()
        if (case[0], name) != ("average-reward", "reinforce")
    ],
)
def test_each_estimators_mean_is_the_exact_gradient(objective, can_fail, variant):
    """actor-critic and GAE too, since here their critics are exact."""
    process, repeats = experiences(objective, can_fail)
    assert is_exact(estimates(process, repeats, variant), process.gradient)


def with_predictions(**fields):
    def alter(experience):
        changed = {name: change(experience.predictions) for name, change in fields.items()}
        return dataclasses.replace(experience, predictions=experience.predictions._replace(**changed))

    return alter


@pytest.mark.parametrize(
    ("objective", "variant", "options"),
    [
        ("discounted", "baseline-value", {"discount_weighting": False}),
        ("discounted", "rewards-to-go", {"alter": with_predictions(values=lambda f: 0 * f.values)}),
        ("average-reward", "rewards-to-go", {"alter": with_predictions(values=lambda f: 0 * f.values)}),
        (
            "finite-horizon",
            "gae",
            {"alter": with_predictions(values=lambda f: 0 * f.values), "gae_lambda": 0.5},
        ),
        (
            "finite-horizon",
            "actor-critic",
            {"alter": with_predictions(action_values=lambda f: 0.8 * f.action_values)},
        ),
        ("finite-horizon", "baseline-value", {"normalise": True}),
    ],
    ids=["no γᵗ", "no bootstrap", "no V at the end", "GAE with a wrong V", "a wrong q", "normalised"],
)
def test_the_known_sources_of_bias_show(objective, variant, options):
    process, repeats = experiences(objective)
    assert not is_exact(estimates(process, repeats, variant, **options), process.gradient)


@pytest.mark.parametrize("variant", variants())
@pytest.mark.parametrize("fault", [lambda w: 0.85 * w, lambda w: w.roll(1, 1)], ids=["scaled", "wrong world"])
def test_the_proof_fails_for_a_broken_estimator(variant, fault, monkeypatch):
    name = variants()[variant].estimator
    right = ESTIMATORS[name]
    monkeypatch.setitem(
        ESTIMATORS,
        name,
        dataclasses.replace(right, function=lambda **arrays: fault(right.function(**arrays))),
    )
    process, repeats = experiences("finite-horizon")
    assert not is_exact(estimates(process, repeats, variant), process.gradient)


def test_gae_at_lambda_one_needs_no_exact_v_under_a_finite_horizon():
    process, repeats = experiences("finite-horizon")
    wrong = with_predictions(values=lambda predictions: 0.5 * predictions.values)
    assert is_exact(estimates(process, repeats, "gae", wrong, gae_lambda=1), process.gradient)


def test_a_leave_one_out_baseline_leaves_its_own_world_and_the_failed_ones_out():
    batch = batch_of([[0] * 4] * 2, [[0] * 4], [[1, 2, 6, 0]], [[1, 1, 1, 0], [0] * 4])
    experience = Experience(batch, None, Predictions(torch.zeros(2, 4)), Learner(), 1)
    assert estimators.leave_one_out(experience.returns, experience.alive)[0, :3].tolist() == [4, 3.5, 1.5]


@pytest.mark.parametrize("objective", ["finite-horizon", "discounted"])
def test_rewards_to_go_and_then_a_baseline_lower_the_variance(objective):
    process, repeats = experiences(objective, worlds=30, repeats=150)
    whole, later, less_mean, less_v = (
        estimates(process, repeats, name).var(0).sum()
        for name in ("reinforce", "rewards-to-go", "baseline-leave-one-out", "baseline-value")
    )
    assert whole > 1.2 * later > 1.2**2 * less_mean > 1.2**3 * less_v


@pytest.mark.parametrize("objective", ["discounted", "average-reward"])
def test_the_compatible_critic_on_exact_values_gives_the_gradient_and_the_natural_one(objective):
    process = Process(objective)
    visits = process.starts
    if objective == "discounted":
        visits = torch.linalg.solve(
            torch.eye(STATES) - DISCOUNT * process.chain(process.probs).T, process.first
        )
    shares = (visits[:, None] * process.probs).flatten()
    # One world for each pair (s, a), which earns q and counts for its exact share.
    states, actions = np.divmod(np.arange(STATES * ACTIONS), ACTIONS)
    batch = batch_of(
        [states] * 2, [actions - 1], [process.action_values[0].flatten().numpy()], [shares.numpy()] * 2
    )
    learner = Learner(estimator="compatible", update="natural", damping=1e-6, solver_steps=30)
    experience = Experience(
        batch, scores_of(batch, process.parameters), Predictions(0 * batch.alive), learner, 1
    )
    estimate = estimate_gradient(experience)
    close = {"atol": 2e-3, "rtol": 2e-3, "check_dtype": False}
    torch.testing.assert_close(len(states) * estimate.gradient, process.gradient, **close)

    psi = torch.autograd.functional.jacobian(lambda p: process.policy(p).log().flatten(), process.parameters)
    natural = torch.linalg.pinv(psi.T @ (shares[:, None] * psi)) @ process.gradient
    torch.testing.assert_close(experience.compatible_weights, natural, **close)
    step = UPDATES["natural"](None, None)(estimate, 1)
    assert torch.cosine_similarity(step, natural, 0) > 0.9999


def test_on_its_own_batch_the_compatible_critic_gives_the_gradient_of_any_returns():
    process, repeats = experiences("finite-horizon", worlds=30, repeats=150)
    batch = dataclasses.replace(
        repeats[0][0], rewards=torch.rand(HORIZON, 30, generator=torch.Generator().manual_seed(0))
    )
    fitted, plain = (estimates(process, [[batch]], name) for name in ("compatible", "baseline-value"))
    torch.testing.assert_close(fitted, plain, atol=1e-3, rtol=1e-3)


@pytest.mark.parametrize(("objective", "can_fail"), CASES[2:])
def test_the_critics_find_the_exact_values(objective, can_fail):
    process, critic = Process(objective, can_fail), LinearCritic(Config.preset(objective=objective), None)
    batch = next(process.batches(np.random.default_rng(0), 100_000))
    state = batch.inputs[:STATES] * batch.alive
    action = torch.cat([state[:, :-1] * (batch.actions == level) for level in (0, 1)])
    features = Features(torch.cat([batch.alive[None], state[1:]]), action)
    critic.fit(features, batch.rewards, Learner(gae_lambda=0.5), process.discount)
    found, exact = critic.predict(features), process.experience(batch).predictions
    assert found.average_reward == pytest.approx(exact.average_reward, abs=0.02)
    assert (found.values - exact.values).abs().max() < 0.05
    assert (found.action_values - exact.action_values).abs().max() < 0.1


# Sutton and Barto's short corridor: three cells that look alike, with the actions swapped in the second.

CORRIDOR = dataclasses.replace(NETWORK, outputs=2)


def corridor(rng, parameters, worlds, steps=120):
    right = float(chance_of_right(parameters))
    cell, alive, actions = np.zeros(worlds), [np.ones(worlds)], []
    for _ in range(steps):
        actions.append(np.where(rng.random(worlds) < right, 1, -1))
        cell = np.where(cell < 3, np.maximum(0, cell + np.where(cell == 1, -1, 1) * actions[-1]), 3)
        alive.append(cell < 3)
    batch = batch_of(np.zeros((steps + 1, worlds), int), actions, -np.array(alive[:-1]), alive)
    learner = Learner(
        estimator="baseline",
        baseline="leave-one-out",
        ascent_rate=0.01,
        learning_rate=0.03,
        kl_radius=0.01,
        step_decay=0.1,
    )
    return Experience(batch, scores_of(batch, parameters, CORRIDOR), Predictions(0 * batch.alive), learner, 1)


def chance_of_right(parameters):
    (matrix,) = CORRIDOR.tensors(parameters)
    return (matrix[:, 0] + matrix[:, -1] + parameters[-2:]).softmax(0)[1]


def corridor_return(right):
    return (2 * right - 4) / (right * (1 - right))


def test_the_corridors_return_and_gradient():
    assert corridor_return(2 - 2**0.5) == pytest.approx(-11.65685, abs=1e-5)
    rng, parameters = np.random.default_rng(0), torch.zeros(32)
    parameters[-2] = 0.5
    samples = [corridor(rng, parameters, 1000, 200) for _ in range(12)]
    mean_return = np.mean([experience.returns[0].mean() for experience in samples])
    assert mean_return == pytest.approx(corridor_return(float(chance_of_right(parameters))), rel=0.02)
    exact = torch.autograd.functional.jacobian(lambda p: corridor_return(chance_of_right(p)), parameters)
    assert is_exact(torch.stack([estimate_gradient(experience).gradient for experience in samples]), exact)


@pytest.mark.parametrize("name", sorted(UPDATES.keys() - {"kfac"}))  # which takes no softmax
def test_every_update_finds_the_corridors_stochastic_optimum(name):
    rng, parameters, probs = np.random.default_rng(0), torch.zeros(32), []
    parameters[-2] = 1.5  # right with chance 0.18
    update = UPDATES[name](corridor(np.random.default_rng(0), parameters, 1).scores.model.network, rng)
    for iteration in range(100):
        parameters = parameters + update(estimate_gradient(corridor(rng, parameters, 200)), iteration)
        probs.append(chance_of_right(parameters))
    assert np.mean(probs[50:]) == pytest.approx(0.585786, abs=0.02)
