"""All that a rollout, an evaluation or the window knows of whatever drives the cart."""

from typing import Protocol

import numpy as np
from numpy.typing import ArrayLike

from swingup.sim.errors import SettingError
from swingup.sim.physics import Array
from swingup.sim.plant import Plant, rods_in_words


class Controller(Protocol):
    @property
    def plant(self) -> Plant | None:
        """What it was made for, if that is known. It never asks for more force than that plant could give."""

    @property
    def users_file(self) -> str:
        """Empty unless it runs a user's code, which may be slow, and is never run on two threads at once."""

    def act(self, states: ArrayLike, rng: np.random.Generator | None = None) -> Array:
        """Forces [n] in newtons for states [n, state size]. A policy samples them if given a generator."""

    def reset(self) -> None:
        """New carts follow, so any memory of the last ones is void."""


def suits(controller: Controller, plant: Plant) -> bool:
    """It may try any other plant, but the states of another number of rods would mean nothing to it."""
    return (controller.plant or plant).poles == plant.poles


def refuse_other_rods(controller: Controller, plant: Plant, name: str = "this controller") -> None:
    if not suits(controller, plant):
        made_for, given = (rods_in_words(each.poles) for each in (controller.plant or plant, plant))
        raise SettingError(f"{name} was made for {made_for}, so it cannot drive a cart with {given}")
