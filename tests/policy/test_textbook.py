"""The parts that a course knows, each as a plain setting."""

import itertools

import gymnasium
import numpy as np
import pytest
import torch
from helpers import EXAMPLE_CODE, any_states, load_config, train

from swingup.policy import Config, Trainer
from swingup.policy.config.schedules import clip_ratio_at, step_size_at
from swingup.policy.config.settings import Learner
from swingup.policy.learn.optimiser import minibatches
from swingup.policy.learn.returns import rewards_to_go
from swingup.policy.rollout.worlds import Worlds

ZOO = load_config(EXAMPLE_CODE / "rl_zoo_cartpole.toml")


@pytest.mark.parametrize(("activation", "layer"), [("tanh", torch.nn.Tanh), ("relu", torch.nn.ReLU)])
def test_the_plain_network_is_torchs_own_on_the_five_plain_inputs(activation, layer):
    policy = Trainer(Config.preset("ppo-plain", activation=activation)).policy
    theirs = torch.nn.Sequential(
        torch.nn.Linear(5, 64), layer(), torch.nn.Linear(64, 64), layer(), torch.nn.Linear(64, 1)
    )
    for linear, matrix in zip(
        theirs[::2], policy.network.tensors(torch.tensor(policy.parameters)), strict=True
    ):
        linear.load_state_dict({"weight": matrix[:, :-1], "bias": matrix[:, -1]})
    x, x_dot, theta, theta_dot = torch.tensor(states := any_states(50)).float().T
    means = theirs(torch.stack([x, x_dot, theta.sin(), theta.cos(), theta_dot], 1))[:, 0].detach().numpy()
    assert policy.act(states) == pytest.approx(10 * means.clip(-1, 1), abs=1e-4)


def test_ppo_plain_has_none_of_our_aids():
    config, plain = Config.preset("ppo-plain"), Config.of("plain", {})
    aids = (
        "position_boost effort_weight stop_penalty action_time hanging_share worlds_growth "
        "discount_warmup step_decay min_sigma thinning"
    )
    assert [name for name in aids.split() if config[name] != plain[name]] == []
    assert (config.is_mirrored, config.learner.inputs, config.learner.critic) == (False, "plain", "neural")


def test_rl_zoos_settings_solve_cartpole_v1_in_gymnasium():
    trainer, world, total = train(ZOO.replace(seed=1), ZOO.run.iterations), gymnasium.make("CartPole-v1"), 0
    for seed in range(20):
        (state, _), is_over = world.reset(seed=seed), False
        while not is_over:
            state, reward, has_failed, is_cut, _ = world.step(int(trainer.policy.act([state])[0] > 0))
            total, is_over = total + reward, has_failed or is_cut
    assert total / 20 >= 475
    assert trainer.stats.steps < 100_100


def test_carts_that_balance_run_on_until_they_fail_or_reach_the_limit():
    config = ZOO.replace(worlds=200, horizon=10, step_limit=30)
    policy, worlds = Trainer(config).policy, Worlds(np.random.default_rng(0))
    batches = [worlds.collect(config, policy) for _ in range(5)]
    for before, after in itertools.pairwise(batches):
        goes_on = (before.alive[-1] > 0) & (before.ages < 20)
        assert 0 < goes_on.sum() < 200
        assert torch.equal((after.states[:, 0] == before.states[:, -1]).all(0), goes_on)
        assert torch.equal(after.ages, (before.ages + 10) * goes_on)


@pytest.mark.parametrize("objective", ["discounted", "finite-horizon"])
def test_the_neural_critic_learns_the_returns_of_a_policy_that_stands_still(objective):
    settings = {"objective": objective, "discount": 0.9, "horizon": 50, "learning_rate": 1e-9, "width": 4}
    trainer = train(Config.preset("ppo-plain", critic_learning_rate=0.01, **settings), 25)
    batch = Worlds(np.random.default_rng(9)).collect(trainer.config.replace(worlds=500), trainer.policy)
    returns = rewards_to_go(batch.rewards, 0 * batch.alive, 0.9 if objective == "discounted" else 1)[
        0
    ].numpy()
    values = trainer.value_function.at(batch.states[:, 0].T.numpy())
    assert np.mean((values - returns) ** 2) < 0.35 * returns.var()


@pytest.mark.parametrize("update", ["ascent", "adam", "natural", "ppo"])
@pytest.mark.parametrize("policy", ["gaussian", "softmax"])
def test_an_entropy_bonus_keeps_the_policy_random(update, policy):
    settings = {"update": update, "policy": policy, "worlds": 32, "horizon": 40, "normalise": True}
    settings |= {"ascent_rate": 0.03, "learning_rate": 0.03, "min_sigma": 0.01}
    without, with_bonus = (
        train(Config.preset(entropy_bonus=bonus, **settings), 15).stats for bonus in (0, 3)
    )
    assert with_bonus.entropy > without.entropy + 0.03


def test_a_clipped_gradient_has_the_length_asked_for():
    trainer = Trainer(Config.of("plain", {"update": "ascent", "ascent_rate": 0.1, "max_grad_norm": 0.5}))
    before = trainer.policy.parameters
    assert trainer.step().gradient_norm > 1
    assert np.linalg.norm(trainer.policy.parameters - before) == pytest.approx(0.05, rel=1e-4)


def test_the_linear_schedule():
    learner = Learner(anneal_over=4, anneal_clip=True)
    assert [step_size_at(learner, iteration, 8) for iteration in range(6)] == [8, 6, 4, 2, 2, 2]
    assert (clip_ratio_at(learner, 2), clip_ratio_at(Learner(anneal_over=4), 2)) == (0.1, 0.2)


def test_minibatches_of_a_size_cover_each_live_step_once_an_epoch():
    alive, learner = torch.tensor([[1.0, 1, 0, 1], [1, 1, 0, 0]]), Learner(epochs=2, minibatch_size=3)
    parts = list(minibatches(alive, learner, np.random.default_rng(0)))
    assert list(map(len, parts)) == [3, 2, 3, 2]
    assert sorted(np.concatenate(parts[:2]).tolist()) == [0, 1, 3, 4, 5]
