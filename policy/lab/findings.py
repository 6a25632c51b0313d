"""What the lab has found so far. It is immutable, and needs no torch."""

from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from swingup.policy.lab.question import Setup
from swingup.sim.physics import Array

OFFSETS: Array = np.linspace(-10, 10, 81)


class Errors(NamedTuple):
    """Of one batch's estimate g, against the reference ∇J, whose length is the unit."""

    variance: float  # E|g − E g|²
    bias: float  # |E g − ∇J|, with the sampling noise taken out
    bias_interval: tuple[float, float]  # at least 95%
    cosine: float  # E cos(g, ∇J)
    mse: float  # E|g − ∇J|² = variance + bias²


class Row(NamedTuple):
    errors: Errors
    cloud: Array  # [2, batches], in lengths of the reference: along it, and across it
    credit: Array  # [steps], along one trajectory
    offset_variances: Array | None  # at each of OFFSETS


class Directions(NamedTuple):
    """The plane of the plain and the natural gradient, with the plain one along the first axis."""

    degrees: float  # between them
    plain: Array  # [2]: two steps with the same KL divergence
    natural: Array
    contour: Array  # [2, points]: every step with that divergence

    @property
    def gain(self) -> float:
        """How many times as much the natural step raises J, to first order."""
        return float(self.natural[0] / self.plain[0])


@dataclass(frozen=True, eq=False)
class Findings:
    setup: Setup
    iteration: int  # of the policy
    batches: int
    reference_norm: float
    reference_error: float  # the root mean square of its own noise, as a share of its length
    reference_episodes: int
    rows: dict[str, Row]
    degrees: Array  # θ along the trajectory that `Row.credit` follows
    directions: Directions

    @property
    def times(self) -> Array:
        return self.setup.trained.step_seconds * np.arange(len(self.degrees))

    def as_json(self) -> dict[str, Any]:
        setup = self.setup
        asked = {name: value for name, value in vars(setup.question).items() if setup.uses(name)}
        found = {
            **asked,
            "horizon": setup.length,
            "batches": self.batches,
            "reference": {
                "norm": self.reference_norm,
                "error": self.reference_error,
                "episodes": self.reference_episodes,
            },
            "estimators": {name: row.errors._asdict() for name, row in self.rows.items()},
            "natural": {"degrees": self.directions.degrees, "gain": self.directions.gain},
        }
        if setup.uses("reward_offset"):
            variances = {
                name: row.offset_variances[::10].tolist()
                for name, row in self.rows.items()
                if row.offset_variances is not None
            }
            found["variance_by_offset"] = {"offsets": OFFSETS[::10].tolist(), "estimators": variances}
        return found
