"""The balance task, against the real Gymnasium."""

import json

import gymnasium
import numpy as np
import pytest
import torch
from helpers import scores_of, train

from swingup.app.cli import run
from swingup.policy import Config, Trainer, save_policy
from swingup.policy.critics.linear import LinearCritic
from swingup.policy.rollout.worlds import Worlds
from swingup.policy.single_pole.features import Basis
from swingup.sim import step

CARTPOLE = Config.preset("cartpole-v1", seed=1)


@pytest.fixture(scope="module")
def balancer():
    return train(CARTPOLE, CARTPOLE.run.iterations).policy


def test_episodes_are_gymnasiums_step_for_step():
    config = CARTPOLE.replace(worlds=40)
    batch = Worlds(np.random.default_rng(0)).collect(config, Trainer(config).policy)
    assert 0.045 < batch.states[:, 0].abs().max() <= 0.05
    world = gymnasium.make("CartPole-v1")
    for column in range(40):
        world.reset()
        state = world.unwrapped.state = batch.states[:, 0, column].double().numpy()
        t, has_failed = 0, False
        while not has_failed:
            action = float(batch.actions[t, column])
            assert action in (-1, 1)
            _, reward, has_failed, _, _ = world.step(int(action > 0))
            state = step(config.plant, [state], [10 * action])[0]
            assert state == pytest.approx(world.unwrapped.state, abs=1e-12)
            assert (batch.rewards[t, column], batch.alive[t + 1, column]) == (reward, not has_failed)
            t += 1
        assert batch.rewards[:, column].sum() == t


@pytest.mark.parametrize("rng", [None, np.random.default_rng(0)], ids=["likeliest", "sampled"])
def test_cartpole_v1_scores_475_in_gymnasium(balancer, rng):
    world, total = gymnasium.make("CartPole-v1"), 0
    for seed in range(20):
        (state, _), is_over = world.reset(seed=seed), False
        while not is_over:
            state, reward, has_failed, is_cut, _ = world.step(int(balancer.act([state], rng)[0] > 0))
            total, is_over = total + reward, has_failed or is_cut
    assert total / 20 >= 475


def test_v0_stops_at_200_steps(balancer):
    batch = Worlds(np.random.default_rng(0)).collect(CARTPOLE.replace(step_limit=200), balancer)
    assert batch.rewards.sum(0).max() == 200
    assert batch.alive[-1].any()  # a time limit is no failure


@pytest.mark.parametrize("objective", ["finite-horizon", "discounted"])
def test_only_a_discounted_time_limit_is_followed_by_a_value(objective):
    config = CARTPOLE.replace(objective=objective, step_limit=18)
    policy = Trainer(config).policy
    batch = Worlds(np.random.default_rng(0)).collect(config, policy)
    scores = scores_of(batch, torch.tensor(policy.parameters), policy.network)
    critic = LinearCritic(config, Basis(config, np.random.default_rng(0)))
    is_followed = critic.features_of(batch, scores, 0.9).state[:, -1].any(0)
    assert 0 < batch.alive[-1].mean() < 1
    assert (is_followed == batch.alive[-1] * (objective == "discounted")).all()


def test_steps_after_a_failure_are_not_counted():
    assert 15 < Trainer(CARTPOLE).step().steps / CARTPOLE.learner.worlds < 30


def test_eval_gives_episode_lengths(balancer, capsys):
    save_policy(balancer, "b.safetensors")
    assert run(["eval", "b.safetensors", "--json"]) == 0
    metrics = json.loads(capsys.readouterr().out)
    assert list(metrics)[:3] == ["steps", "sampled_steps", "success"]
    assert 475 <= metrics["steps"] <= 500
