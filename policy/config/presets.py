"""Presets are data: the settings that differ from the plain defaults."""

from collections.abc import Mapping
from typing import NamedTuple

from swingup.sim.plant import Plant


class Preset(NamedTuple):
    summary: str
    settings: Mapping[str, object]


DEFAULT_PRESET = "fast"
PRESET_FOR_RODS = {1: DEFAULT_PRESET, 2: "double", 3: "triple"}

_EPISODES = {"inputs": "extended", "horizon": 300, "initial_sigma": 0.9}
# In the plant's own scales. On the default plant, a step is 0.06 s and γ looks 6 s ahead.
_FAST = {
    "objective": "discounted",
    "estimator": "gae",
    "update": "natural",
    "inputs": "extended",
    "width": 14,
    "action_time": 0.19,
    "worlds": 32,
    "worlds_growth": 0.9,
    "most_worlds": 256,
    "horizon": 40,
    "episode_steps": 72,
    "hanging_share": 0.45,
    "discount": 0.99,
    "discount_warmup": 90,
    "gae_lambda": 0.985,
    "critic_features": 36,
    "critic_memory": 0.65,
    "critic_ridge": 2e-4,
    "thinning": 4,
    "kl_radius": 0.15,
    "damping": 0.045,
    "solver_steps": 12,
    "step_decay": 0.1,
    "initial_sigma": 1.0,
    "min_sigma": 1.0,
    "position_boost": 60,
    "boost_decay": 0.1,
    "effort_weight": 0.09,
    "stop_penalty": 40,
    "iterations": 180,
    "pace": 10,
}
# The other methods take larger batches and smaller steps, and hold on to more of the position cost.
_STEADY = _FAST | {"worlds": 80, "kl_radius": 0.05, "step_decay": 0.06, "boost_decay": 0.05, "pace": 12}
# The cart has a 30 N motor, and the rods come to 1 m. A step is 0.04 s.
_CHAIN = {
    "max_force": 30,
    "objective": "discounted",
    "estimator": "gae",
    "update": "kfac",
    "network": "twins",
    "critic": "kfac",
    "depth": 2,
    "width": 32,
    "critic_width": 48,
    "action_time": 0.125,
    "worlds": 128,
    "horizon": 16,
    "episode_steps": 64,
    "upright_share": 0.45,
    "hanging_share": 0.03,
    "discount": 0.98,
    "discount_warmup": 10,
    "gae_lambda": 0.88,
    "normalise": True,
    "epochs": 2,
    "minibatches": 4,
    "clip_ratio": 0.37,
    "kl_radius": 0.01,
    "damping": 0.04,
    "momentum": 0.6,
    "critic_learning_rate": 0.018,
    "step_decay": 0.025,
    "initial_sigma": 1.0,
    "min_sigma": 1.0,
    "sigma_decay": 0.006,
    "standing_weight": 22,
    "homing_weight": 2.5,
    "effort_weight": 0.2,
    "stop_penalty": 40,
    "iterations": 400,
    "pace": 80,
}


def _rig(
    cart_mass: float, pole_mass: float, pole_length: float, max_force: float, **faults: float
) -> dict[str, float]:
    return {
        "cart_mass": cart_mass,
        "pole_mass": pole_mass,
        "pole_length": pole_length,
        "max_force": max_force,
    } | faults


PRESETS = {
    "fast": Preset("Natural gradient with a least-squares critic.", _FAST),
    "reinforce": Preset(
        "Every action is credited with the whole return.",
        # In this much noise it needs fewer, longer steps, and the true cost would let the cart run off.
        _EPISODES
        | {
            "estimator": "reinforce",
            "action_time": 0.19,
            "worlds": 1024,
            "horizon": 100,
            "learning_rate": 0.03,
            "step_decay": 0.005,
            "min_sigma": 0.6,
            "position_boost": 3,
            "iterations": 1000,
            "pace": 100,
        },
    ),
    "rewards-to-go": Preset(
        "The classic experiment: only later rewards count.",
        # With fewer carts or less exploration, the first noisy steps too often end in whirling for good.
        _EPISODES
        | {
            "worlds": 640,
            "initial_sigma": 1.4,
            "learning_rate": 0.03,
            "step_decay": 0.005,
            "iterations": 800,
            "pace": 80,
        },
    ),
    "baseline": Preset(
        "Rewards-to-go, less a learned V.",
        _EPISODES
        | {
            "estimator": "baseline",
            "worlds": 160,
            "gae_lambda": 0.97,
            "critic_memory": 0.75,
            "thinning": 4,
            "learning_rate": 0.03,
            "step_decay": 0.01,
            "iterations": 600,
            "pace": 30,
        },
    ),
    "actor-critic": Preset(
        "A learned q, less a learned V.",
        # The policy soon exploits any error in q, so q has more features and the steps are more timid.
        _STEADY
        | {
            "estimator": "actor-critic",
            "critic_features": 100,
            "gae_lambda": 0.9,
            "thinning": 1,
            "kl_radius": 0.03,
            "damping": 0.2,
            "iterations": 120,
        },
    ),
    "compatible": Preset(
        "The critic's weights are the natural gradient.", _STEADY | {"estimator": "compatible"}
    ),
    "average-reward": Preset(
        "The reward per step of an endless stream.",
        _STEADY
        | {
            "objective": "average-reward",
            "worlds": 120,
            "episode_steps": 60,
            "gae_lambda": 0.95,
            "kl_radius": 0.03,
            "position_boost": 20,
            "boost_decay": 0,
            "iterations": 250,
            "pace": 25,
        },
    ),
    "softmax": Preset("A network chooses among five forces.", _STEADY | {"policy": "softmax"}),
    "linear-softmax": Preset(
        "A softmax that is linear in fixed features.", _STEADY | {"policy": "linear-softmax"}
    ),
    "ppo": Preset(
        "Several steps on each batch, with a clipped ratio.",
        _STEADY | {"update": "ppo", "normalise": True, "learning_rate": 0.01, "step_decay": 0.02},
    ),
    "ppo-plain": Preset(
        "Standard PPO, with none of our aids.",
        {
            "objective": "discounted",
            "estimator": "gae",
            "update": "ppo",
            "inputs": "plain",
            "activation": "tanh",
            "width": 64,
            "depth": 2,
            "mirror": False,
            "critic": "neural",
            "batching": "steps",
            "worlds": 48,
            "horizon": 256,
            "episode_steps": 512,
            "discount": 0.995,
            "gae_lambda": 0.98,
            "normalise": True,
            "initial_sigma": 1.0,
            "learning_rate": 3e-3,
            "anneal_over": 160,
            "critic_learning_rate": 5e-3,
            "minibatch_size": 1024,
            "max_grad_norm": 0.5,
            "iterations": 160,
            "pace": 30,
        },
    ),
    "cartpole-v1": Preset(
        "Gymnasium's balancing task, exactly.",
        vars(Plant(integrator="euler"))
        | {
            "goal": "balance",
            "step_limit": 500,
            "policy": "softmax",
            "forces": 2,
            "estimator": "baseline",
            "baseline": "leave-one-out",
            "worlds": 32,
            "learning_rate": 0.01,
            "iterations": 200,
            "pace": 15,
        },
    ),
    "bench-rig": Preset(
        "fast, on SensorsINI's small laboratory rig.",
        _FAST | _rig(0.23, 0.087, 0.395, 1.77, cart_friction=3.22, hinge_friction=5e-5, rail_limit=0.198),
    ),
    "ip02": Preset(
        "fast, on Quanser's IP02 cart at 8 V.",
        _FAST | _rig(0.5, 0.127, 0.3365, 10.05, cart_friction=11.66, hinge_friction=0.0024, rail_limit=0.407),
    ),
    "short-rail": Preset("fast, on the ±1.8 m rail of dm_control's swing-up.", _FAST | {"rail_limit": 1.8}),
    "double": Preset(
        "A double pendulum, by K-FAC on a symmetric network.", _CHAIN | {"poles": 2, "pole_length": 1 / 2}
    ),
    "triple": Preset(
        "A triple pendulum, in the same way.",
        _CHAIN
        | {
            "poles": 3,
            "pole_length": 1 / 3,
            "depth": 3,
            "width": 40,
            "critic_width": 64,
            "worlds": 256,
            "horizon": 20,
            "minibatches": 5,
            "upright_share": 0.6,
            "discount": 0.975,
            "discount_warmup": 30,
            "kl_radius": 0.007,
            "damping": 0.02,
            "critic_learning_rate": 0.012,
            "step_decay": 0.004,
            "initial_sigma": 0.43,
            "min_sigma": 0.36,
            "sigma_decay": 0,
            "standing_weight": 28,
            "homing_weight": 3,
            "effort_weight": 0.14,
            "iterations": 1500,
            "pace": 600,
        },
    ),
}
