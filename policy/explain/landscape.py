"""A policy so small that its expected return can be drawn: force = a gain × θ + a gain × θ̇ + noise."""

import math
from dataclasses import dataclass
from functools import cached_property
from typing import Literal, NamedTuple, TypeAlias

import numpy as np

from swingup.policy.config import Config
from swingup.policy.models.policy import Policy
from swingup.policy.single_pole.inputs import INPUT_NAMES
from swingup.sim.physics import Array
from swingup.sim.setting import Group, Setting, field

Gains: TypeAlias = tuple[float, float]  # in N/rad and N·s/rad

LIMITS = (-4.0, 56.0), (-1.0, 23.0)  # of the map
FIRST_POINT = 44.0, 18.0
PATH_STEPS = 20
MAP_CARTS = 128  # behind each point of the map, and of a path
SEEN = [INPUT_NAMES.index("angle"), INPUT_NAMES.index("spin")]
# Force has a price, or the top would be a plateau, which no step could overshoot.
REWARD = "1 - 0.04*force**2"
_WORLD = {"goal": "balance", "reward": REWARD, "step_limit": 100, "depth": 0}
_SIGMA = 0.3


@dataclass(frozen=True)
class Ascent(Group):
    """How the landscape is climbed."""

    worlds: int = field(
        64,
        Setting(
            "Batch size",
            "How many carts are run for each estimate of the gradient. More give a tighter cloud.",
            "carts",
            (2, 512),
            (2, 256),
        ),
    )
    baseline: Literal["none", "leave-one-out"] = field(
        "leave-one-out",
        Setting(
            "Baseline",
            "What is taken off each action's rewards-to-go: nothing, or the mean of the other carts'. "
            "It changes the scatter of the estimates, and not their mean.",
        ),
    )
    ascent_rate: float = field(
        4.0,
        Setting(
            "Step size, plain",
            "The step size of plain ascent, or ascent rate: each step is this times the estimated gradient.",
            "×",
            (1e-3, 1e3),
            (0.1, 50),
        ),
    )
    kl_radius: float = field(
        0.002,
        Setting(
            "Step size, natural",
            "The step size of natural ascent, or KL radius: each step changes the policy's actions by this "
            "much, and so ends on the ellipse.",
            "nats",
            (1e-5, 10),
            (3e-4, 0.1),
        ),
    )

    seed: int = field(
        0,
        Setting(
            "Seed", "Fixes all the noise. Another gives other batches.", "number", (0, 2**31 - 1), (0, 99)
        ),
    )

    @cached_property
    def config(self) -> Config:
        """The real learner's settings for that."""
        estimator = "rewards-to-go" if self.baseline == "none" else "baseline"
        method = {"estimator": estimator, "baseline": "leave-one-out", "damping": 1e-6, "solver_steps": 0}
        return Config.of("two gains", _WORLD | vars(self) | method)


class Slope(NamedTuple):
    """What is true at one point."""

    expected_return: float
    gradient: Array  # [2]
    fisher: Array  # [2, 2]

    def ellipse(self, kl_radius: float) -> Array:
        """[2, points]: every step d with ½ dᵀF d equal to the radius."""
        turns = np.linspace(0, 2 * np.pi, 73)
        curvatures, axes = np.linalg.eigh(self.fisher)
        steps: Array = axes * np.sqrt(2 * kl_radius / curvatures) @ [np.cos(turns), np.sin(turns)]
        return steps


class Path(NamedTuple):
    gains: Array  # [2, steps + 1]
    returns: Array  # the expected return at each


class Survey(NamedTuple):
    """All that is drawn around one point."""

    point: Gains
    ascent: Ascent
    slope: Slope
    cloud: Array  # [2, count] estimates of the gradient, each from a batch of its own
    plain: Path
    natural: Path


CONFIG = Config.of("two gains", _WORLD)
_BLANK = Policy(
    CONFIG, np.zeros(CONFIG.weight_count, np.float32), np.full(4, 1 / CONFIG.plant.max_force, np.float32)
)


def is_on_map(gains: Gains | Array) -> bool:
    return all(low <= gain <= high for gain, (low, high) in zip(gains, LIMITS, strict=True))


def cell_centres(shape: tuple[int, ...]) -> list[Array]:
    """Across and up, for a map of so many rows and columns."""
    return [np.linspace(*ends, 2 * cells + 1)[1::2] for ends, cells in zip(LIMITS, shape[::-1], strict=True)]


def policy_at(gains: Gains | Array) -> Policy:
    """A linear policy whose other weights are nil. Its inputs are scaled to make these two the gains."""
    weights = _BLANK.parameters.copy()
    weights[SEEN], weights[-1] = gains, math.log(_SIGMA)
    return _BLANK.following(weights, CONFIG)
