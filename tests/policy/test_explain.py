"""What is shown of an update, and of the landscape, is the learner's own."""

from itertools import pairwise

import numpy as np
import pytest
import torch
from helpers import EXAMPLE_CODE, any_states, train, trained_run

from swingup.policy import Config
from swingup.policy.config.presets import PRESETS
from swingup.policy.explain.anatomy import Anatomy
from swingup.policy.explain.climbing import estimate_at, expected_return, slope_at, surveys
from swingup.policy.explain.landscape import Ascent, policy_at
from swingup.policy.explain.recording import record_update
from swingup.policy.explain.update_record import ADVANTAGE, OWN, REWARDS_TO_GO, WHOLE_RETURN, Moment
from swingup.policy.models.model import Model
from swingup.policy.plugins import load_plugin
from swingup.policy.store.history import History
from swingup.sim import step


def sum_of_pulls(record):
    """By autograd, from nothing but the states, actions and credits that are drawn."""
    policy, (steps, carts) = record.before, np.nonzero(record.batch.alive)
    model = Model(policy.network, torch.tensor(policy.parameters))
    inputs = torch.tensor(policy.inputs.of(record.batch.states[:, steps, carts]))
    log_probs = model(inputs).log_prob(torch.tensor(record.actions[steps, carts]))
    total = log_probs @ torch.tensor(record.credits[record.used][steps, carts]) / len(record.ranking)
    return torch.autograd.grad(total, model.weights)[0].numpy()


@pytest.mark.parametrize("iterations", [0, 3])
@pytest.mark.parametrize("preset", PRESETS)
def test_the_sum_of_what_is_shown_is_the_update_that_is_applied(preset, iterations):
    config = Config.preset(preset, worlds=12, iterations=iterations)
    record = record_update(trained_run(config))
    assert sum_of_pulls(record) == pytest.approx(
        record.gradient, abs=1e-3 * float(np.abs(record.gradient).max())
    )
    assert np.array_equal(record.before.parameters, train(config, iterations).policy.parameters)
    assert np.array_equal(record.after.parameters, train(config, iterations + 1).policy.parameters)


def test_under_plain_ascent_the_step_is_the_pulls_times_the_step_size():
    record = record_update(History(Config.preset("cartpole-v1", update="ascent", ascent_rate=0.02)))
    assert record.change == pytest.approx(0.02 * sum_of_pulls(record), abs=1e-5)
    assert np.abs(record.change).max() > 0.01


def test_an_entropy_bonus_and_a_plugin_are_in_the_record_too():
    load_plugin(EXAMPLE_CODE / "my_plugin.py")
    config = Config.preset(network="residual", estimator="optimist", worlds=8, entropy_bonus=0.1)
    record = record_update(History(config))
    assert record.used == OWN
    assert np.array_equal(record.after.parameters, train(config, 1).policy.parameters)


@pytest.mark.parametrize(
    ("preset", "used"),
    [("reinforce", WHOLE_RETURN), ("rewards-to-go", REWARDS_TO_GO), ("baseline", ADVANTAGE), ("fast", OWN)],
)
def test_the_kinds_of_credit(preset, used):
    record = record_update(History(Config.preset(preset, worlds=6)))
    rewards, discount = record.batch.rewards, record.batch.discount
    assert record.used == used
    assert record.credits[WHOLE_RETURN][-1] == pytest.approx(record.batch.returns, rel=1e-4)
    later = discount ** np.arange(len(rewards) - 9) @ rewards[9:]
    assert record.credits[REWARDS_TO_GO][9] == pytest.approx(later, rel=1e-4)


def test_the_rollouts_are_the_plants_under_the_actions_shown_and_are_retried_from_the_same_starts():
    record = record_update(History(Config.preset(worlds=6)))
    states, plant = record.batch.states, record.settings.plant
    reached = states[:, 5].T
    for _ in range(3):  # for which `fast` holds an action
        reached = step(plant, reached, plant.max_force * record.actions[5])
    assert reached == pytest.approx(states[:, 6].T, abs=1e-4)
    assert record.means[5] == pytest.approx(record.before.outputs(states[:, 5].T)[0], abs=1e-5)
    for retried in record.retried:
        assert np.array_equal(retried.states[:, 0], states[:, 0])
    pulls = record.pulls_at(Moment(5, 2))
    assert (pulls.steps[0], pulls.carts[0], pulls.actions[0]) == (5, 2, record.actions[5, 2])


def test_a_point_of_the_landscape_is_the_two_gains():
    states = any_states(20) / 100
    assert policy_at((20, 4)).act(states) == pytest.approx(20 * states[:, 2] + 4 * states[:, 3], abs=1e-4)
    assert expected_return((20, 5), 64) > 2 * expected_return((0, 0), 64)


@pytest.mark.parametrize("baseline", ["none", "leave-one-out"])
@pytest.mark.parametrize("point", [(4.0, 2.0), (40.0, 18.0)])
def test_the_estimates_centre_on_the_slope_of_the_map(point, baseline):
    config, rng = Ascent(worlds=512, baseline=baseline).config, np.random.default_rng(0)
    mean = np.mean(
        [
            estimate_at(point, config, rng).gradient[:2].numpy()
            for _ in range(200 if baseline == "none" else 30)
        ],
        0,
    )
    truth = slope_at(point).gradient
    assert np.linalg.norm(mean - truth) < 0.15 * np.linalg.norm(truth)


def test_a_step_to_the_ellipse_has_the_divergence_asked_for():
    point, radius = np.array([30.0, 10.0]), 0.003
    experience = estimate_at(point, Ascent(worlds=512).config, np.random.default_rng(1)).experience
    states, policy = experience.states[:, :-1].numpy()[:, experience.alive > 0].T, policy_at(point)
    for move in slope_at(tuple(point)).ellipse(radius).T[::9]:
        shift = policy_at(point + move).outputs(states) - policy.outputs(states)
        assert np.mean(shift**2) / (2 * policy.sigma**2) == pytest.approx(radius, rel=0.15)


def test_a_survey_repeats_under_its_seed():
    first, again, other = (list(surveys((30.0, 10.0), Ascent(seed=seed)))[-1] for seed in (1, 1, 2))
    assert np.array_equal(first.natural.gains, again.natural.gains)
    assert not np.array_equal(first.cloud, other.cloud)


@pytest.mark.parametrize("preset", ["fast", "ppo-plain", "softmax", "linear-softmax"])
def test_the_network_that_is_drawn_is_the_one_that_acts(preset):
    policy, state = train(Config.preset(preset, worlds=4), 1).policy, any_states(1)[0]
    anatomy = Anatomy(policy)
    units = anatomy.activity(state)
    assert units[-1] == pytest.approx(policy.outputs(state[None])[:, 0], abs=1e-6)
    assert len(anatomy.input_names) == len(units[0])
    assert dict(zip(anatomy.input_names, np.sign(units[0]), strict=True))["lean"] == np.sign(np.sin(state[2]))
    assert [each.shape for each in anatomy.weights] == [(len(b), len(a)) for a, b in pairwise(units)]
