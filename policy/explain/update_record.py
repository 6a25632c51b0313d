"""All that went into one update, and what came of it. It is immutable, and needs no torch."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from swingup.policy.config import Config
from swingup.policy.models.policy import Policy
from swingup.sim.physics import Array, wrap
from swingup.sim.plant import THETA

WHOLE_RETURN, REWARDS_TO_GO, ADVANTAGE, OWN = "whole return", "rewards-to-go", "advantage", "as used"
NEIGHBOURS = 30
_CANDIDATES, _SEARCHED = 48, 40_000


class Moment(NamedTuple):
    """One action of a batch."""

    step: int
    cart: int


@dataclass(frozen=True, eq=False)
class Rollouts:
    states: Array  # [state size, steps + 1, carts]
    rewards: Array  # [steps, carts], as training counts them
    alive: NDArray[np.bool_]  # [steps, carts]: the steps that took place
    discount: float

    @cached_property
    def lengths(self) -> NDArray[np.int64]:
        lengths: NDArray[np.int64] = self.alive.sum(0)
        return lengths

    @cached_property
    def returns(self) -> Array:
        returns: Array = self.discount ** np.arange(len(self.rewards)) @ self.rewards
        return returns

    def are_going(self, step: float) -> NDArray[np.bool_]:
        """Which carts have not failed by then."""
        going: NDArray[np.bool_] = (step < self.lengths) | self.alive[-1]
        return going


class Pulls(NamedTuple):
    """The actions that were sampled nearest to one state. A continuous state is never met twice."""

    steps: NDArray[np.int64]
    carts: NDArray[np.int64]
    actions: Array  # in force limits
    credits: Array
    net: float  # where they pull the mean together, in force limits from where it is


@dataclass(frozen=True, eq=False)
class UpdateRecord:
    """Whatever is given for each action is [steps, carts]."""

    settings: Config  # those in force
    before: Policy
    after: Policy
    batch: Rollouts
    actions: Array  # in force limits, before they were clipped
    means: Array  # what they would have been, on average
    outputs: tuple[Array, Array]  # [outputs, steps, carts] of the network, before and after
    credits: dict[str, Array]  # by kind, for the same actions
    used: str  # the kind that the update was made with
    gradient: Array  # [weights]
    retried: tuple[Rollouts, Rollouts]  # before and after, from the batch's starts, with the same new noise

    @property
    def change(self) -> Array:
        change: Array = self.after.parameters - self.before.parameters
        return change

    @cached_property
    def ranking(self) -> NDArray[np.int64]:
        """The carts, from the least return to the most."""
        return np.argsort(self.batch.returns, kind="stable")

    @cached_property
    def _visited(self) -> tuple[NDArray[np.int64], NDArray[np.int64], Array]:
        """The step and cart of each action, and its rods' angles and spins. A sample, if they are many."""
        steps, carts = np.nonzero(self.batch.alive)
        steps, carts = (each[:: len(each) // _SEARCHED | 1] for each in (steps, carts))
        return steps, carts, self.batch.states[THETA:, steps, carts]

    def _nearest(self, rods: Array, count: int) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
        """By the angle and spin of as many rods as are given, from the lowest up."""
        steps, carts, visited = self._visited
        gaps = visited[: len(rods)] - rods[:, None]
        gaps[::2] = wrap(gaps[::2])
        distances = np.linalg.norm(gaps / (visited[: len(rods)].std(1, keepdims=True) + 1e-9), axis=0)
        nearest = np.argpartition(distances, min(count, len(distances)) - 1)[:count]
        nearest = nearest[np.argsort(distances[nearest], kind="stable")]
        return steps[nearest], carts[nearest]

    def moment_near(self, angle: float, spin: float) -> Moment:
        return Moment(*(int(each[0]) for each in self._nearest(np.array([angle, spin]), 1)))

    def pulls_at(self, moment: Moment) -> Pulls:
        """∂ ln π/∂μ is along a − μ, so each action pulls the mean toward itself by its credit."""
        state = self.batch.states[:, moment.step, moment.cart]
        near = self._nearest(state[THETA:], NEIGHBOURS)
        actions, credits = self.actions[near], self.credits[self.used][near]
        net = credits @ (actions - self.means[near]) / (np.abs(credits).sum() + 1e-30)
        return Pulls(*near, actions, credits, float(net))

    def shift_at(self, moment: Moment) -> float:
        """How far the update moves the mean action there, in force limits."""
        outputs, levels = self.outputs[1][:, moment.step, moment.cart], self.after.network.levels
        mean = self.after.likelihoods(outputs, levels) @ levels if len(levels) else outputs[0]
        return float(mean - self.means[moment])

    @cached_property
    def telling_moment(self) -> Moment:
        """One to look at first: many carts show that the force matters there, and the policy follows them."""
        steps, carts, *_ = self._visited
        spread = np.linspace(0, len(steps) - 1, _CANDIDATES, dtype=int)

        def strength(moment: Moment) -> float:
            steps, carts, actions, credits, net = self.pulls_at(moment)
            effect = (credits - credits.mean()) @ (actions - self.means[steps, carts])
            return float(abs(effect) * np.sign(net) * self.shift_at(moment)) * len(set(carts)) ** 2

        return max((Moment(int(steps[at]), int(carts[at])) for at in spread), key=strength)
