"""What a network sees of a state."""

import math
from typing import Literal, NamedTuple

import numpy as np

from swingup.policy.chain.inputs import chain_inputs, input_names
from swingup.policy.config import Config
from swingup.policy.single_pole.inputs import INPUT_COUNTS, INPUT_NAMES, tailored_inputs
from swingup.sim.physics import Array, Real, with_sines
from swingup.sim.plant import Plant, X

Kind = Literal["tailored", "extended", "plain"]


def input_count(kind: Kind, plant: Plant, *, only_odd: bool = False) -> int:
    """Of any but the plain ones, those come first that change sign in a mirror."""
    if kind == "plain":
        return plant.state_size + plant.poles
    if plant.poles == 1:
        return INPUT_COUNTS[kind] - only_odd
    odd, even = input_names(plant.poles)
    return len(odd if only_odd else odd + even)


def input_scale(plant: Plant) -> Array:
    """A factor for each part of a state, so that plants of any size look alike to the network."""
    length, swing_rate = plant.length, plant.swing_rate
    far = min(8 * length, max(plant.rail_limit or math.inf, length / 100))
    spin = (1 if plant.poles == 1 else 0.5) / swing_rate  # a chain's rods whip round faster
    return np.array([1 / far, 0.8 / (length * swing_rate), *(0.3, spin) * plant.poles], np.float32)


class Inputs(NamedTuple):
    kind: Kind
    plant: Plant
    scale: Array  # of each part of a state, for the tailored ones
    centre: float  # of the track, from which x is measured

    @classmethod
    def made_for(cls, kind: Kind, config: Config) -> "Inputs":
        return cls(kind, config.plant, input_scale(config.plant), config.centre)

    @property
    def size(self) -> int:
        return input_count(self.kind, self.plant)

    @property
    def names(self) -> tuple[str, ...]:
        """Lean is sin θ, and height is cos θ."""
        if self.kind == "plain":
            parts = "lean", "height", "spin"
            return (
                "position",
                "speed",
                *(f"{part} {rod}".strip() for rod in self.plant.rod_names for part in parts),
            )
        if self.plant.poles > 1:
            return sum(input_names(self.plant.poles), ())
        return self._chosen(INPUT_NAMES)

    def _chosen(self, every: tuple[Real, ...]) -> tuple[Real, ...]:
        return *every[: INPUT_COUNTS[self.kind] - 1], every[-1]

    def centred(self, states: Array) -> Array:
        if self.centre:
            states = states.copy()
            states[X] -= self.centre
        return states

    def of(self, states: Array) -> Array:
        """[count, ...] for states [state size, ...]."""
        if self.kind == "plain":
            return with_sines(self.plant, states)
        if self.plant.poles > 1:
            return np.stack(chain_inputs(self.scale, [*self.centred(states)]))
        return np.stack(self._chosen(tailored_inputs(self.scale, *self.centred(states))))

    def of_many(self, states: Array) -> Array:
        """The same for float32 states, by a compiled loop where that is much quicker."""
        if self.kind == "plain":
            return self.of(states)
        from swingup.policy.models.loops import all_tailored_inputs  # numba is slow to load

        flat = np.ascontiguousarray(self.centred(states)).reshape(len(states), -1)
        inputs = all_tailored_inputs(self.scale.copy(), flat, self.size)
        return inputs.reshape(-1, *states.shape[1:])
