import itertools

import numpy as np
import pytest
import torch
from helpers import EXAMPLES, train

from swingup.policy import Config, DivergedError, SettingError, Trainer, evaluate, load_policy
from swingup.policy.config import SETTINGS
from swingup.policy.config.combinations import SENSELESS
from swingup.policy.config.effects import objection
from swingup.policy.config.presets import PRESETS
from swingup.policy.config.schedules import worlds_at
from swingup.policy.evaluation.evaluator import curve_metrics
from swingup.policy.rollout.trajectories import roll_out
from swingup.policy.store.history import is_milestone
from swingup.sim import Plant, step


def test_fast_swings_up_and_parks(trained):
    metrics = evaluate(trained)
    assert min(metrics.upright, metrics.parked) >= 0.95


def test_fast_passes_the_judge_and_our_test_agrees_with_it(trained, judge):
    theirs = judge.judge(trained.act, n=1024)
    assert min(theirs.upright, theirs.parked) >= judge.PASS_RATE
    assert evaluate(trained).cost == pytest.approx(theirs.cost, rel=0.05)


@pytest.mark.parametrize("bottom", [np.pi, -np.pi])
def test_fast_swings_up_from_exact_rest(trained, bottom):
    states = np.array([[0, 0, bottom, 0]])
    for _ in range(250):
        states = step(Plant(), states, trained.act(states))
    assert abs(states[0, 2]) < 0.2


def test_an_untrained_policy_fails():
    policy = Trainer(Config.preset()).policy
    assert evaluate(policy)[:2] == (0, 0)
    assert curve_metrics(policy).success == 0


@pytest.mark.parametrize("preset", [name for name in PRESETS if name not in ("fast", "cartpole-v1")])
def test_each_preset_learns_to_swing_up_within_its_run(preset):
    def learns(seed):
        trainer = Trainer(Config.preset(preset, seed=seed))
        while trainer.step().iteration < trainer.config.run.iterations:
            if is_milestone(trainer.stats.iteration):
                result = curve_metrics(trainer.policy)
                if result.upright >= 0.95 and result.reward >= -500:
                    return True
        return False

    assert learns(1)


@pytest.mark.parametrize("preset", ["rewards-to-go", "baseline"])
def test_the_textbook_presets_have_nothing_added(preset):
    plain = {"objective": "finite-horizon", "estimator": preset, "normalise": False}
    plain |= {"position_boost": 1, "action_time": 0, "effort_weight": 0}
    assert plain.items() <= Config.preset(preset).values().items()


def test_every_combination_trains_or_is_refused_with_its_reason():
    names, reasons = ("objective", "policy", "estimator", "update", "goal", "critic"), set()
    for values in itertools.product(*(SETTINGS[name].choices for name in names)):
        small = {"worlds": 3, "horizon": 8, "step_limit": 20, "critic_features": 4, "epochs": 1}
        try:
            config = Config.of("plain", dict(zip(names, values, strict=True)) | small)
        except SettingError as error:
            reasons.add(str(error).split(": ")[1])
            continue
        trainer = Trainer(config)
        before = trainer.policy.parameters
        assert np.isfinite(list(vars(trainer.step()).values())).all()
        trainer.step()
        assert not np.array_equal(before, trainer.policy.parameters), values
    assert reasons < {reason for _, reason in SENSELESS}


@pytest.mark.parametrize("preset", PRESETS)
def test_a_setting_has_an_effect_unless_the_user_is_told_that_it_has_none(preset):
    config = Config.preset(
        preset, worlds=12, horizon=25, episode_steps=40, step_limit=25, discount_warmup=0, most_worlds=14
    ).replace(initial_sigma=1.3)  # more than a step above the floor, so that a cap there must bite
    usual = train(config, 3).policy.parameters
    for name, setting in SETTINGS.items():
        if setting.choices or setting.is_text or name in ("iterations", "pace", "threads"):
            continue
        others = {bool: not config[name], int: config[name] + 3, float: 0.6 * config[name] + 0.03}
        other = {
            "min_sigma": 2,
            "max_sigma": config["min_sigma"],
            "episode_steps": 26,
            "clip_ratio": 0.001,
            "worlds_growth": 2,
            "most_worlds": 12,
            "action_time": 0.35,
            "hanging_share": 1,
            "solver_steps": 2,
            "depth": 4,
            "poles": 1 + config["poles"] % 3,
            "upright_share": 1,
            "minibatch_size": 7,
        }.get(name, others[setting.kind])
        base, before = config, usual
        if name == "sigma_decay":  # which matters only while σ rests on its floor
            before = train(base := config.changed_at(1, min_sigma=2), 3).policy.parameters
        changed = train(base.replace(**{name: other}), 3).policy.parameters
        assert np.array_equal(changed, before) == ("no effect" in objection(config, name)), name


@pytest.mark.parametrize("estimator", ["baseline", "compatible"])
def test_an_unbiased_estimators_critic_has_not_seen_the_batch_that_it_scores(estimator):
    """So on the first batch it knows nothing, and the gradient is that of the plain rewards-to-go."""
    settings = {"worlds": 200, "horizon": 20, "depth": 0, "solver_steps": 50, "damping": 1e-6}
    plain, aided = (
        Trainer(Config.of("plain", settings | {"estimator": name})) for name in ("rewards-to-go", estimator)
    )
    assert aided.step().gradient_norm == pytest.approx(plain.step().gradient_norm, rel=0.01)
    assert aided.step().gradient_norm < 0.5 * plain.step().gradient_norm


@pytest.mark.parametrize("preset", PRESETS)
def test_the_seed_alone_decides_the_weights(preset):
    first = train(Config.preset(preset, seed=3), 4).policy.parameters
    again, threads = Trainer(Config.preset(preset, seed=3)), torch.get_num_threads()
    torch.set_num_threads(3)
    for _ in range(4):
        again.step()
        curve_metrics(again.policy)
    assert torch.get_num_threads() == 3
    torch.set_num_threads(threads)
    assert np.array_equal(first, again.policy.parameters)
    assert not np.array_equal(first, train(Config.preset(preset, seed=4), 4).policy.parameters)


def test_training_works_where_the_caller_has_turned_gradients_off():
    with torch.no_grad():
        inside = train(Config.preset(), 2).policy.parameters
    assert np.array_equal(inside, train(Config.preset(), 2).policy.parameters)


def test_changes_apply_next_and_are_replayed():
    trainer = train(Config.preset(worlds_growth=0), 3)
    trainer.change(worlds=200, kl_radius=0.5)
    trainer.change(kl_radius=0.002)
    before = trainer.stats.steps
    assert trainer.step().steps - before == 200 * trainer.config.learner.horizon * 3  # time steps in each
    assert trainer.stats.kl < 0.004
    trainer.change(worlds=50)
    trainer.step()
    assert np.array_equal(train(trainer.config, 5).policy.parameters, trainer.policy.parameters)


def test_a_change_that_needs_a_restart_is_refused():
    with pytest.raises(SettingError, match="width cannot change"):
        Trainer(Config.preset()).change(width=8)


@pytest.mark.parametrize(
    ("preset", "settings", "cause"),
    [
        ("rewards-to-go", {"learning_rate": 1e6}, "learning rate"),
        ("fast", {"pole_length": 0.01, "dt": 0.2, "integrator": "euler"}, "time step"),
    ],
)
def test_divergence_keeps_the_last_good_policy(preset, settings, cause):
    trainer = Trainer(Config.preset(preset, **settings))
    before = trainer.policy
    with pytest.raises(DivergedError, match=cause):
        trainer.step()
    assert trainer.policy is before


@pytest.mark.parametrize("shove", [-104, 104])
def test_log_sigma_is_bounded(shove, monkeypatch):
    trainer = Trainer(Config.preset("rewards-to-go", worlds=8))
    change = torch.zeros(len(trainer.policy.parameters))
    change[-1] = shove
    monkeypatch.setattr("swingup.policy.learn.updates.AdamAscent.__call__", lambda *_: change)
    for _ in range(3):
        stats = trainer.step()
        assert 0.0099 < stats.sigma < 3.01
        assert np.isfinite(list(vars(stats).values())).all()


@pytest.mark.parametrize("preset", ["rewards-to-go", "actor-critic", "compatible"])
def test_the_number_of_threads_does_not_change_the_weights(preset):
    alone, shared = (train(Config.preset(preset, worlds=700, threads=threads), 2) for threads in (1, 3))
    assert np.array_equal(alone.policy.parameters, shared.policy.parameters)


def test_a_batch_grows_up_to_its_setting_and_never_past_the_limit():
    config = Config.preset("fast", worlds=10, worlds_growth=2, most_worlds=15)
    assert [worlds_at(config, iteration) for iteration in range(5)] == [10, 12, 14, 15, 15]
    assert worlds_at(config.replace(worlds=99), 9) == 99
    assert worlds_at(config.replace(horizon=10_000, most_worlds=9999), 9999) == 200


@pytest.mark.parametrize("start", [[20, 0, 0, 0], [0, 0, 0, 15], [0, 0, np.pi, 15]])
def test_fast_comes_home_from_far_out_or_a_spin(trained, start):
    x, *rest = np.abs(roll_out(Plant(), trained, np.array([start]), 1500).states[:, -1, 0])
    assert x < 1
    assert max(rest) < 0.1


def test_the_smallest_batch_stays_finite():
    assert np.isfinite(train(Config.preset(worlds=1, horizon=1), 5).policy.parameters).all()


def test_milestones_are_few_and_densest_early():
    kept = np.flatnonzero([is_milestone(iteration) for iteration in range(1_000_000)])
    assert len(kept) < 1000
    assert list(kept[:50]) == list(range(50))
    assert (np.diff(kept, 2) >= 0).all()


def test_the_examples_are_in_order():
    early, halfway, expert = (
        evaluate(load_policy(EXAMPLES / f"{name}.safetensors")) for name in ("early", "halfway", "expert")
    )
    assert early.cost > halfway.cost > expert.cost
    assert early.upright < 0.05
    assert expert.parked >= 0.95
