"""What a network sees of a state."""

from typing import Literal, NamedTuple

import numpy as np

from swingup.policy.config import Config
from swingup.policy.single_pole.inputs import INPUT_COUNTS, INPUT_NAMES, input_scale, tailored_inputs
from swingup.sim.physics import Array, Real, with_sines
from swingup.sim.plant import Plant, X

Kind = Literal["tailored", "extended", "plain"]


def input_count(kind: Kind, plant: Plant, *, is_mirrored: bool = False) -> int:
    if kind == "plain":
        return plant.state_size + len(plant.angles)
    return INPUT_COUNTS[kind] - is_mirrored


class Inputs(NamedTuple):
    kind: Kind
    plant: Plant
    scale: Array  # of each part of a state, for the tailored ones
    centre: float  # of the track, from which x is measured

    @classmethod
    def made_for(cls, kind: Kind, config: Config) -> "Inputs":
        return cls(kind, config.plant, input_scale(config.plant), config.centre)

    @property
    def names(self) -> tuple[str, ...]:
        """Lean is sin θ, and height is cos θ."""
        if self.kind == "plain":
            return "position", "speed", "lean", "height", "spin"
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
        return np.stack(self._chosen(tailored_inputs(self.scale, *self.centred(states))))

    def of_many(self, states: Array) -> Array:
        """The same for float32 states, by a compiled loop where that is much quicker."""
        if self.kind == "plain":
            return self.of(states)
        from swingup.policy.single_pole.loops import all_tailored_inputs  # numba is slow to load

        flat = np.ascontiguousarray(self.centred(states)).reshape(len(states), -1)
        return all_tailored_inputs(self.scale.copy(), flat, INPUT_COUNTS[self.kind]).reshape(
            -1, *states.shape[1:]
        )
