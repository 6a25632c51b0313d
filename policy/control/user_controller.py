"""A controller that the user wrote: `act(states)`, and `reset()` if it has a memory."""

import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import suppress
from pathlib import Path
from types import FrameType
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from swingup.policy.runtime.user_code import guarded, origin_of, place, run_file
from swingup.sim.errors import UserCodeError
from swingup.sim.physics import Array

SUFFIX = ".py"


class UserController:
    plant = None

    def __init__(self, code: object) -> None:
        """From a function of the states, or from a module or any other object that has `act`."""
        act: Any = getattr(code, "act", code)
        if isinstance(code, type) or not callable(act):
            raise TypeError(
                f"a controller is a function of the states, or an object with one named act, not {code!r}"
            )
        self._act: Callable[[Array], object] = act
        self._reset: Callable[[], object] | None = getattr(code, "reset", None)
        file, line = origin_of(act)
        self.users_file: str = getattr(code, "__file__", file)
        self._line = line if file == self.users_file else None
        self._lock, self._caller = threading.RLock(), 0

    @classmethod
    def from_file(cls, path: Path) -> "UserController":
        if not callable(getattr(module := run_file(path), "act", None)):
            raise UserCodeError(
                f"{path.name} defines no function act(states). If it is a plugin, use --plugin"
            )
        return cls(module)

    @property
    def has_memory(self) -> bool:
        return self._reset is not None

    def reset(self) -> None:
        with guarded(self.users_file), self._lock:
            self._caller = threading.get_ident()
            if self._reset:
                self._reset()

    def act(self, states: ArrayLike, rng: np.random.Generator | None = None) -> Array:
        if self._caller != threading.get_ident():  # it remembers another thread's carts: an evaluation's, say
            self.reset()
        states = np.asarray(states, np.float64)
        with guarded(self.users_file, self._line), self._lock:
            answer = self._act(states.copy())
            answer = list(answer) if isinstance(answer, Iterator) else answer
        try:
            return _as_forces(answer, states)
        except ValueError as error:
            raise UserCodeError(f"{place(self.users_file, self._line_of_return(states))}: {error}") from None

    def _line_of_return(self, states: Array) -> int | None:
        """A wrong answer leaves no traceback, so ask again, and watch."""
        lines, before = [], sys.getprofile()

        def watch(frame: FrameType, event: str, _: object) -> None:
            if event == "return" and frame.f_code.co_filename == self.users_file:
                lines.append(frame.f_lineno)

        sys.setprofile(watch)
        try:
            with suppress(UserCodeError), guarded(self.users_file):
                self._act(states.copy())
        finally:
            sys.setprofile(before)
        return lines[-1] if lines else None


def _as_forces(answer: Any, states: Array) -> Array:
    count, wanted = len(states), "act must return one force for each row of states"
    try:
        forces = np.array(answer.tolist() if hasattr(answer, "detach") else answer, np.float64)
    except (TypeError, ValueError, RuntimeError):
        raise ValueError(f"{wanted}, as {count} numbers, not {answer!r:.60}") from None
    if forces.shape not in ((count,), (count, 1)):
        given = f"shape {list(forces.shape)}" if forces.shape else f"{answer!r:.60}"
        raise ValueError(f"{wanted}, with shape [{count}], not {given}")
    forces = forces.reshape(count)
    if (is_nan := np.isnan(forces)).any():
        # A simulation that has overflowed is not the controller's fault.
        for state in states[is_nan & (np.abs(states) < 1e9).all(1)][:1]:
            raise ValueError(f"act returned nan for the state {state.round(3).tolist()}")
    return forces
