"""Presets are data: the settings that differ from the plain defaults."""

from typing import NamedTuple


class Preset(NamedTuple):
    summary: str
    settings: dict[str, object]


DEFAULT_PRESET = "fast"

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
    "rewards-to-go": Preset(
        "The textbook estimator, with nothing added.",
        {"horizon": 300, "initial_sigma": 0.9, "learning_rate": 0.015, "iterations": 1500, "pace": 200},
    ),
}
