"""The twins network and K-FAC, against autograd and plain linear algebra."""

import numpy as np
import pytest
import torch
from helpers import any_states, train

from swingup.policy import Config, SettingError, Trainer
from swingup.policy.config.settings import Learner
from swingup.policy.learn.kfac import Kfac
from swingup.policy.learn.updates import clipped_gain
from swingup.policy.models.model import Model
from swingup.policy.models.scores import AutogradScores
from swingup.policy.models.twin_scores import outputs_of
from swingup.policy.models.twins import Twins

NETWORKS = pytest.mark.parametrize(
    "network",
    [
        Twins(7, 4, 5, 2),
        Twins(7, 4, 3, 3, "relu", is_even=True),
        Twins(7, 0, 3, 2, "tanh"),
        Twins(7, 4, 1, 0),
    ],
)
ONE_STEP = Learner(epochs=1, minibatches=1)


def sample(network, count=200):
    rng = np.random.default_rng(0)
    weights = rng.normal(0, 0.5, network.size).astype(np.float32)
    return weights, rng.normal(size=(7, count)).astype(np.float32), rng


@NETWORKS
def test_every_form_of_twins_gives_the_same_outputs(network):
    weights, inputs, _ = sample(network, 5000)
    outputs, (perceptron, unfolded) = network.forward(weights, inputs), network.unfolded(weights)
    assert outputs.std() > 0.1
    assert outputs_of(network, weights, inputs) == pytest.approx(outputs, abs=1e-4)
    assert perceptron.forward(unfolded, inputs) == pytest.approx(outputs, abs=1e-4)
    assert network.forward(*map(torch.from_numpy, (weights, inputs))).numpy() == pytest.approx(
        outputs, abs=1e-4
    )


@pytest.mark.parametrize("preset", ["double", "triple"])
def test_in_a_mirror_the_force_is_opposite_and_the_value_the_same(preset):
    trainer = train(Config.preset(preset), 3)
    states = any_states(50, poles=trainer.policy.plant.poles)
    forces, values = trainer.policy.act(states), trainer.value_function.at(states)
    assert min(forces.std(), values.std()) > 0.1
    assert trainer.policy.act(-states) == pytest.approx(-forces, abs=1e-9)
    assert trainer.value_function.at(-states) == pytest.approx(values, rel=1e-4)


@NETWORKS
def test_the_scores_are_autograds(network):
    weights, inputs, rng = sample(network, 30 * 70)
    model, inputs = Model(network, torch.from_numpy(weights)), torch.from_numpy(inputs).view(7, 30, 70)
    actions, credit = torch.from_numpy(rng.normal(size=(2, 30, 70))).float()
    wanted = AutogradScores(model, inputs, actions).weighted_sum(credit)
    assert (model.scores(inputs, actions).weighted_sum(credit) - wanted).norm() < 1e-4 * wanted.norm()


def kfac_direction(network, weights, inputs, gradient, damping):
    """With each factor taken from autograd's gradient of the output in each state, which is g aᵀ."""
    jacobian = torch.func.jacrev(lambda w: network.forward(w, torch.from_numpy(inputs))[0])(
        torch.tensor(weights)
    )
    values, parts = inputs, []
    for layer, blocks in enumerate(network.layers):
        table = np.vstack([values, np.ones_like(values[:1])])
        for start, _, outputs, source, count in blocks:
            a = table[source - blocks[0].row + len(table) :][:count].T
            outer = jacobian[:, start : start + outputs * count].numpy().reshape(-1, outputs, count)
            g = np.einsum("nij,nj->ni", outer, a) / (a * a).sum(1, keepdims=True).clip(1e-20)
            fisher = np.kron(
                *(each.T @ each / len(each) + damping * np.eye(each.shape[1]) for each in (g, a))
            )
            parts.append(np.linalg.solve(fisher, gradient[start : start + outputs * count]))
        if layer < network.depth:
            odd, even = np.split(network._sums(weights, layer, values), 2)
            one, other = np.tanh(even + odd), np.tanh(even - odd)
            values = np.vstack([one - other, one + other]) / 2**0.5
    return np.concatenate(parts)


@pytest.mark.parametrize("odd_inputs", [4, 0])
def test_a_step_is_the_natural_gradient_of_the_clipped_gain_at_the_kl_radius(odd_inputs):
    network = Twins(7, odd_inputs, 3, 2, "tanh")
    weights, inputs, rng = sample(network)
    model, sigma = Model(network, torch.tensor(weights)), np.exp(weights[-1])
    now = model(torch.from_numpy(inputs))
    actions, credit, drift = torch.from_numpy(rng.normal(size=(3, 200))).float()
    actions = now.mean.detach() + sigma * actions
    old = now.log_prob(actions).detach() + 0.3 * drift  # so that many are clipped
    gain = clipped_gain((now.log_prob(actions) - old).exp(), credit, 0.2) + 0.1 * now.entropy
    gradient = torch.autograd.grad(gain, model.weights)[0].numpy()
    direction = np.append(
        sigma**2 * kfac_direction(network, weights, inputs, gradient, 0.05), gradient[-1] / 2
    )
    wanted = direction * np.sqrt(2 * 0.01 / (direction @ gradient))

    goals = torch.stack([actions, old.exp(), credit]).numpy()
    numbers = {"radius": 0.01, "damping": 0.05, "clip": 0.2, "entropy_bonus": 0.1}
    stepped = Kfac(network, rng).climb(weights, inputs, goals, torch.ones(200), ONE_STEP, **numbers)
    assert stepped - weights == pytest.approx(wanted, abs=1e-3 * np.abs(wanted).max())


def test_a_linear_critics_step_points_at_the_least_squares_fit():
    network = Twins(7, 0, 1, 0)
    weights, inputs, rng = sample(network)
    weights[-1], targets = 0, rng.normal(size=(1, 200)).astype(np.float32)
    best = np.linalg.lstsq(np.vstack([inputs, np.ones(200)]).T, targets[0])[0]
    stepped = Kfac(network, rng).climb(
        weights, inputs, targets, torch.ones(200), ONE_STEP, radius=0.02, damping=0
    )
    change = network.forward(stepped, inputs) - network.forward(weights, inputs)
    assert np.sqrt(np.mean(change**2)) == pytest.approx(0.2, rel=1e-3)
    shares = (stepped - weights)[:-1] / (best - weights[:-1])
    assert shares == pytest.approx(shares[0], rel=0.01)


def test_the_weights_do_not_depend_on_the_threads_nor_the_steps_on_the_size_of_the_rewards():
    one, two = (train(Config.preset("triple", threads=threads), 3).policy for threads in (1, 2))
    assert np.array_equal(one.parameters, two.parameters)
    small, large = (
        train(Config.preset("double", reward=f"{size}*(cos(theta1) + cos(theta2))"), 3).policy
        for size in (1, 1024)
    )
    assert small.parameters == pytest.approx(large.parameters, abs=1e-3)


@pytest.mark.parametrize(
    "settings",
    [
        {"objective": "finite-horizon"},
        {"objective": "average-reward"},
        {"goal": "balance", "step_limit": 50},
        {"reward": "0"},
        {"reward": "theta1_dot"},
        {"update": "natural", "critic": "linear", "estimator": "actor-critic"},
        {"update": "ppo", "network": "mlp", "policy": "softmax"},
        {"worlds": 1, "horizon": 1, "entropy_bonus": 0.1, "normalise": False},
    ],
)
def test_its_parts_go_with_the_other_choices(settings):
    config = Config.preset("double", **{"worlds": 16} | settings)
    before, after = Trainer(config).policy.parameters, train(config, 3).policy.parameters
    assert np.isfinite(after).all()
    assert np.array_equal(before, after) == (config.task.reward == "0")


@pytest.mark.parametrize(
    "settings", [{"network": "mlp"}, {"policy": "softmax"}, {"policy": "linear-softmax"}]
)
def test_what_kfac_cannot_train_is_refused(settings):
    with pytest.raises(SettingError, match="twins"):
        Config.preset("double", **settings)
