"""A user's code drives the cart from another thread. If it is slow, only the cart waits."""

import queue
import time
from collections.abc import Callable
from contextlib import suppress

import numpy as np

from swingup.app.jobs.worker import Priority, Worker
from swingup.policy.control.controller import Controller
from swingup.sim.physics import Array


class BackgroundControl:
    def __init__(self) -> None:
        self.error = ""  # once there is one, the motor is off
        self._controller: Controller | None = None
        self._worker: Worker | None = None
        self._answer: queue.SimpleQueue[Array] | None = None  # of the question that is out
        self._has_new_carts = True

    def follow(self, controller: Controller | None) -> None:
        if controller is not self._controller:
            if self._answer or self.error:  # its thread may be stuck
                self.close()
            self._controller, self.error = controller, ""
            self.forget()

    def forget(self) -> None:
        """The cart has been put somewhere new."""
        self._answer, self._has_new_carts = None, True

    def forces(
        self, sense: Callable[[], Array], rng: np.random.Generator | None, deadline: float
    ) -> Array | None:
        """None if they are not known by then. It is asked again until they are, and senses only once."""
        self._worker = worker = self._worker or Worker()
        self._answer = answer = self._answer or self._ask(worker, sense(), rng)
        with suppress(queue.Empty):
            forces, self._answer = answer.get(timeout=max(0, deadline - time.monotonic())), None
            return forces
        worker.rescue()
        if not worker.failures.empty():
            self.error, self._answer = worker.failures.get(), None
        return None

    def _ask(
        self, worker: Worker, states: Array, rng: np.random.Generator | None
    ) -> "queue.SimpleQueue[Array]":
        answer: queue.SimpleQueue[Array] = queue.SimpleQueue()
        controller, has_new_carts, self._has_new_carts = self._controller, self._has_new_carts, False
        assert controller

        def act() -> None:
            if has_new_carts:
                controller.reset()
            answer.put(controller.act(states, rng))

        worker.run("act", act, Priority.SCREEN)
        return answer

    def close(self) -> None:
        if self._worker:
            self._worker.abandon()
            self._worker = None
