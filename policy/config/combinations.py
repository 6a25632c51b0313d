"""The choices that make no sense together, and why. All others may be combined freely."""

from collections.abc import Mapping
from typing import Any

from swingup.policy.config.facts import NEEDS_Q, NOT_TWINS
from swingup.sim.errors import SettingError

SENSELESS: tuple[tuple[dict[str, object], str], ...] = (
    (
        {"objective": "average-reward", "estimator": "reinforce"},
        "a stream that never ends has no whole return",
    ),
    (
        {"objective": "average-reward", "goal": "balance"},
        "every step of balancing earns 1, so every policy has the same average",
    ),
    (
        {"estimator": "baseline", "baseline": "leave-one-out", "worlds": 1},
        "with one world left out, there is no other to average",
    ),
    (
        {"estimator": "compatible", "update": "ppo"},
        "the compatible critic fits the scores of one policy, and PPO takes several steps away from it",
    ),
    (
        {"critic": "neural", NEEDS_Q: True},
        "the neural critic learns V alone",
    ),
    (
        {"critic": "kfac", NEEDS_Q: True},
        "the kfac critic learns V alone",
    ),
    (
        {"estimator": "compatible", "update": "kfac"},
        "the compatible critic fits the scores of one policy, and K-FAC takes several steps away from it",
    ),
    (
        {"update": "kfac", NOT_TWINS: True},
        "K-FAC needs the factors of each layer's gradient, which only twins give",
    ),
    (
        {"network": "twins", "policy": "softmax"},
        "twins have one output, which is a Gaussian's mean",
    ),
)


def refuse_senseless(values: Mapping[str, Any]) -> None:
    for choices, reason in SENSELESS:
        if all(values[name] == value for name, value in choices.items()):
            *others, last = (
                name if value is True else f"{name} = {value}" for name, value in choices.items()
            )
            raise SettingError(f"{' with '.join(others)} does not go with {last}: {reason}")
