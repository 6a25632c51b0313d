"""The mass matrix of a chain of rods, and how to solve with it. Plain arithmetic on lists, with no numpy."""

import functools
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, TypeAlias

if TYPE_CHECKING:
    from swingup.sim.plant import Plant

Table: TypeAlias = list[list[Any]]


@functools.lru_cache(64, typed=True)
def rod_masses(poles: int, pole_mass: Any, tip_mass: Any, pole_length: Any) -> tuple[list[Any], Table]:
    """The moment of mass about each rod's hinge, and the rods' mass matrix while they are in line.

    To each rod, all that it carries is a point mass at its end. The result is shared: do not change it.
    """
    loads = [tip_mass + above * pole_mass for above in reversed(range(poles))]
    moments = [(load + pole_mass / 2) * pole_length for load in loads]
    matrix = [[pole_length * moments[max(i, j)] for j in range(poles)] for i in range(poles)]
    for i, load in enumerate(loads):
        matrix[i][i] = (load + pole_mass / 3) * pole_length * pole_length
    return moments, matrix


def solve(matrix: Table, *sides: Sequence[Any]) -> Table:
    """The x of matrix · x = side for each side, by Gaussian elimination.

    A mass matrix is symmetric and positive definite. So no rows need swapping, and the upper half will do.
    """
    size = len(matrix)
    matrix, solutions = [[*row] for row in matrix], [[*side] for side in sides]
    for k in range(size):
        for i in range(k + 1, size):
            ratio = matrix[k][i] / matrix[k][k]
            for j in range(i, size):
                matrix[i][j] = matrix[i][j] - ratio * matrix[k][j]
            for x in solutions:
                x[i] = x[i] - ratio * x[k]
    for x in solutions:
        for k in reversed(range(size)):
            for j in range(k + 1, size):
                x[k] = x[k] - matrix[k][j] * x[j]
            x[k] = x[k] / matrix[k][k]
    return solutions


@functools.lru_cache(64)
def mobility(plant: "Plant") -> Table:
    """The inverse of the whole mass matrix, cart first, with every rod vertical: there all is quickest."""
    moments, rods = plant.rod_masses
    matrix = [[plant.mass, *moments], *([moment, *row] for moment, row in zip(moments, rods, strict=True))]
    return solve(matrix, *([float(i == j) for j in range(len(matrix))] for i in range(len(matrix))))
