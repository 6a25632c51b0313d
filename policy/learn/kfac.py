"""Natural steps for a network with thousands of weights, by K-FAC (Martens and Grosse, 2015).

One state's gradient for a matrix is g aᵀ: the slopes of its sums, times its inputs. If g and a were
independent, that matrix's block of the Fisher matrix would be E[g gᵀ] ⊗ E[a aᵀ]. Each of those is small
enough to invert, so the natural gradient takes just two more products.

All the steps on one batch are one compiled call. The policy and the critic can then each have a core.
"""

import numpy as np
from numpy.typing import NDArray
from torch import Tensor

from swingup.policy.config.settings import Learner
from swingup.policy.learn.optimiser import minibatches
from swingup.policy.models.twin_loops import propagate, sum_gradients, weighted_products
from swingup.policy.models.twins import Twins
from swingup.policy.runtime.state_dicts import StateDict, generator_state, restore_generator
from swingup.sim.compiled import inlined, kernel
from swingup.sim.physics import Array

_SAMPLE = 256  # states of each batch that measure the moments; earlier batches make up for so few
_MEMORY = 0.8


class Kfac:
    def __init__(self, network: Twins, rng: np.random.Generator) -> None:
        self._network, self._rng = network, rng
        widest = max(max(block.outputs, block.inputs) for block in network.blocks)
        self._velocity: Array = np.zeros(network.size, np.float32)
        self._moments: Array = np.zeros((2 * len(network.table), 2, widest**2), np.float32)

    def climb(
        self,
        weights: Array,
        inputs: Array,
        goals: Array,
        alive: Tensor,
        learner: Learner,
        *,
        radius: float,
        damping: float,
        clip: float = 0.0,
        entropy_bonus: float = 0.0,
    ) -> Array:
        """The weights after a step of that KL radius on each minibatch. `_slopes_of_gain` reads `goals`."""
        weights, drawn = weights.copy(), list(minibatches(alive, learner, self._rng))
        order, ends = np.concatenate(drawn), np.cumsum([0, *map(len, drawn)])
        form = weights, self._network.table, self._network.activation_index, inputs
        numbers = radius, damping, learner.momentum, clip, entropy_bonus
        _climb(*form, goals, order, ends, self._velocity, self._moments, *numbers)
        return weights

    def state_dict(self) -> StateDict:
        arrays = {"velocity": self._velocity.copy(), "moments": self._moments.copy()}
        return arrays | {"rng": generator_state(self._rng)}

    def load_state_dict(self, state: StateDict) -> None:
        self._velocity[:], self._moments[:] = state["velocity"], state["moments"]
        restore_generator(self._rng, state["rng"])


@inlined
def _invert(matrix: Array) -> None:
    """In place, by Gauss-Jordan elimination. It is positive definite, so no rows need swapping."""
    for k in range(len(matrix)):
        pivot, matrix[k, k] = matrix[k, k], 1
        for j in range(len(matrix)):
            matrix[k, j] /= pivot
        for i in range(len(matrix)):
            if i != k:
                ratio, matrix[i, k] = matrix[i, k], 0
                for j in range(len(matrix)):
                    matrix[i, j] -= ratio * matrix[k, j]


@inlined
def _inverse_moments(
    blocks: NDArray[np.int64], values: Array, slopes: Array, moments: Array, damping: float
) -> Array:
    """Take these states into each block's E[g gᵀ] and E[a aᵀ], and invert those. All are flat."""
    shares, inverses = np.full(values.shape[1], 1 / values.shape[1], np.float32), np.zeros_like(moments)
    for block in range(len(blocks)):
        _, row, outputs, source, inputs = blocks[block]
        for side in range(2):
            rows = values[source : source + inputs] if side else slopes[row : row + outputs]
            mean, new, size = moments[block, side], inverses[block, side], len(rows)
            weighted_products(rows, shares, rows, new)
            memory = _MEMORY if mean[0] else 0.0  # at first there is nothing to remember
            for i in range(size * size):
                mean[i] = new[i] = new[i] + memory * (mean[i] - new[i])
            for i in range(size):
                new[i * size + i] += damping
            _invert(new[: size * size].reshape(size, size))
    return inverses


@inlined
def _natural(blocks: NDArray[np.int64], inverses: Array, gradient: Array) -> Array:
    """E[g gᵀ]⁻¹ · gradient · E[a aᵀ]⁻¹ for each block."""
    direction, halfway = np.empty_like(gradient), np.empty(inverses.shape[2], np.float32)
    ones = np.ones_like(halfway)
    for block in range(len(blocks)):
        start, _, outputs, _, inputs = blocks[block]
        left, right, size = inverses[block, 0], inverses[block, 1], outputs * inputs
        matrix = gradient[start : start + size].reshape(outputs, inputs)
        weighted_products(right[: inputs**2].reshape(inputs, inputs), ones[:inputs], matrix, halfway)
        turned = halfway[:size].reshape(inputs, outputs)
        weighted_products(
            left[: outputs**2].reshape(outputs, outputs), ones[:outputs], turned, direction[start:]
        )
    return direction


@inlined
def _slopes_of_gain(
    outputs: Array, sigma: float, goals: Array, chosen: NDArray[np.int64], clip: float
) -> tuple[Array, float]:
    """Of the mean gain over the chosen steps: with respect to each output, and to ln σ.

    A critic has one row of goals, its targets, and gains as the squared error falls. A policy has three: the
    actions, their densities when they were taken, and their credit. Its gain is PPO's `clipped_gain`.
    """
    to_outputs, to_log_sigma = np.empty_like(outputs), 0.0
    for i in range(len(chosen)):
        deviation, credit = (goals[0, chosen[i]] - outputs[i]) / sigma, 1.0
        if len(goals) > 1:
            density = np.exp(np.float32(-0.5 * deviation**2)) / (sigma * np.sqrt(2 * np.pi))
            ratio, credit = density / goals[1, chosen[i]], goals[2, chosen[i]]
            credit *= ratio * ((ratio - 1) * np.sign(credit) < clip)
            to_log_sigma += credit * (deviation**2 - 1) / len(chosen)
        to_outputs[i] = credit * deviation / (sigma * len(chosen))
    return to_outputs, to_log_sigma


@kernel(
    "void(f4[::1], i8[:, :, ::1], i8, f4[:, ::1], f4[:, ::1], i8[::1], i8[::1], f4[::1], f4[:, :, ::1], "
    "f8, f8, f8, f8, f8)"
)
def _climb(
    weights: Array,
    table: NDArray[np.int64],
    activation: int,
    inputs: Array,
    goals: Array,
    order: NDArray[np.int64],
    ends: NDArray[np.int64],
    velocity: Array,
    moments: Array,
    radius: float,
    damping: float,
    momentum: float,
    clip: float,
    entropy_bonus: float,
) -> None:
    """The last weight is ln σ, which for a critic stays at 0."""
    blocks = table.reshape(-1, 5)
    values, slopes = propagate(weights, table, activation, inputs, order[:_SAMPLE], True)
    inverses = _inverse_moments(blocks, values, slopes, moments, damping)
    for step in range(len(ends) - 1):
        chosen, sigma = order[ends[step] : ends[step + 1]], np.exp(weights[-1])
        values, slopes = propagate(weights, table, activation, inputs, chosen, True)
        to_outputs, to_log_sigma = _slopes_of_gain(values[-1], sigma, goals, chosen, clip)
        gradient = sum_gradients(table, values, slopes, to_outputs, len(weights))
        gradient[-1] = to_log_sigma + entropy_bonus  # a Gaussian's entropy is ln σ and a constant
        for i in range(len(weights)):
            velocity[i] = momentum * velocity[i] + gradient[i]

        # The Fisher matrix has 1/σ² for the mean and 2 for ln σ, so this is F⁻¹ · velocity / σ².
        direction, curvature = _natural(blocks, inverses, velocity), 1e-300
        direction[-1] = velocity[-1] / (2 * sigma**2)
        for i in range(len(weights)):
            curvature += np.float64(direction[i]) * velocity[i]
        length = sigma * np.sqrt(2 * radius / curvature)  # for which ½ dᵀF d is the radius
        for i in range(len(weights)):
            weights[i] += length * direction[i]
