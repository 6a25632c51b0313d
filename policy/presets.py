"""Presets are data: the settings that differ from the plain defaults."""

from typing import NamedTuple

from swingup.sim.plant import Plant


class Preset(NamedTuple):
    summary: str
    settings: dict[str, object]


DEFAULT_PRESET = "fast"

# Carts that run on between short batches, for the methods with a critic to look ahead.
_STREAM = {
    "objective": "discounted",
    "worlds": 192,
    "horizon": 64,
    "episode_steps": 320,
    "discount": 0.987,
    "gae_lambda": 0.95,
    "critic_memory": 0.75,
    "thinning": 2,
    "iterations": 400,
    "pace": 30,
}
_ADAM = {"learning_rate": 0.02, "step_decay": 0.01}

PRESETS = {
    "fast": Preset(
        "Natural gradient with a least-squares critic.",
        {
            "objective": "discounted",
            "estimator": "gae",
            "update": "natural",
            "worlds": 96,
            "horizon": 64,
            "episode_steps": 320,
            "discount": 0.987,
            "discount_warmup": 16,
            "gae_lambda": 0.94,
            "critic_memory": 0.75,
            "kl_radius": 0.05,
            "damping": 0.035,
            "step_decay": 0.06,
            "initial_sigma": 0.8,
            "min_sigma": 0.4,
            "position_boost": 35.0,
            "boost_decay": 0.003,
            "effort_weight": 0.03,
            "upright_focus": 16.0,
            "iterations": 250,
            "pace": 8,
        },
    ),
    "reinforce": Preset(
        "Every action is credited with the whole return.",
        {
            "estimator": "reinforce",
            "worlds": 512,
            "horizon": 300,
            "initial_sigma": 0.9,
            "learning_rate": 0.02,
            "step_decay": 0.001,
            "iterations": 4000,
            "pace": 400,
        },
    ),
    "rewards-to-go": Preset(
        "The classic experiment: only later rewards count.",
        {
            "worlds": 320,
            "horizon": 300,
            "initial_sigma": 0.9,
            "learning_rate": 0.03,
            "step_decay": 0.003,
            "iterations": 1500,
            "pace": 100,
        },
    ),
    "baseline": Preset(
        "Rewards-to-go, less a learned V.",
        {
            "estimator": "baseline",
            "worlds": 96,
            "horizon": 300,
            "gae_lambda": 0.97,
            "critic_memory": 0.75,
            "thinning": 4,
            "initial_sigma": 0.9,
            **_ADAM,
            "iterations": 600,
            "pace": 50,
        },
    ),
    "actor-critic": Preset(
        "A learned q, less a learned V.",
        {**_STREAM, **_ADAM, "estimator": "actor-critic"},
    ),
    "compatible": Preset(
        "A critic linear in the score, and its natural gradient.",
        {
            **_STREAM,
            "estimator": "compatible",
            "update": "natural",
            "kl_radius": 0.02,
            "step_decay": 0.03,
            "damping": 0.03,
            "min_sigma": 0.3,
            "initial_sigma": 0.8,
        },
    ),
    "average-reward": Preset(
        "The reward per step of an endless stream.",
        {**_STREAM, **_ADAM, "objective": "average-reward", "estimator": "gae"},
    ),
    "softmax": Preset(
        "A network chooses among five forces.",
        {**_STREAM, **_ADAM, "policy": "softmax", "estimator": "gae"},
    ),
    "linear-softmax": Preset(
        "A softmax that is linear in fixed features.",
        {**_STREAM, **_ADAM, "policy": "linear-softmax", "estimator": "gae"},
    ),
    "ppo": Preset(
        "Several steps on each batch, with a clipped ratio.",
        {
            **_STREAM,
            "estimator": "gae",
            "update": "ppo",
            "normalise": True,
            "learning_rate": 0.005,
            "step_decay": 0.01,
            "iterations": 250,
        },
    ),
    "cartpole-v1": Preset(
        "Gymnasium's balancing task, exactly.",
        {
            **vars(Plant(integrator="euler")),
            "goal": "balance",
            "step_limit": 500,
            "policy": "softmax",
            "forces": 2,
            "estimator": "baseline",
            "baseline": "leave-one-out",
            "worlds": 32,
            "learning_rate": 0.02,
            "iterations": 200,
            "pace": 20,
        },
    ),
}
