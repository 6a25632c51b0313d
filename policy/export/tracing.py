"""Run plain arithmetic on a `Symbol` in place of a number, and the result is a record of each operation."""

import inspect
from collections import Counter
from collections.abc import Iterable
from typing import Any, NamedTuple

import numpy as np
from numpy.lib.mixins import NDArrayOperatorsMixin


class Operation(NamedTuple):
    c: str  # an operator, or a function of math.h
    onnx: str


COMPARISONS = {
    np.less: Operation("<", "Less"),
    np.less_equal: Operation("<=", "LessOrEqual"),
    np.greater: Operation(">", "Greater"),
    np.greater_equal: Operation(">=", "GreaterOrEqual"),
}
# All that an input or an activation may be made of. A comparison gives 0 or 1.
OPERATIONS: dict[Any, Operation] = {
    np.add: Operation("+", "Add"),
    np.subtract: Operation("-", "Sub"),
    np.multiply: Operation("*", "Mul"),
    np.divide: Operation("/", "Div"),
    np.negative: Operation("-", "Neg"),
    np.absolute: Operation("fabsf", "Abs"),
    np.minimum: Operation("fminf", "Min"),
    np.maximum: Operation("fmaxf", "Max"),
    np.rint: Operation("rintf", "Round"),
    np.power: Operation("powf", "Pow"),
    np.sqrt: Operation("sqrtf", "Sqrt"),
    np.exp: Operation("expf", "Exp"),
    np.sin: Operation("sinf", "Sin"),
    np.cos: Operation("cosf", "Cos"),
    np.tanh: Operation("tanhf", "Tanh"),
} | COMPARISONS


class Symbol(NDArrayOperatorsMixin):
    """A variable, or an operation on other symbols and on numbers."""

    def __init__(
        self, name: str = "", operation: Operation | None = None, operands: tuple["Symbol | float", ...] = ()
    ) -> None:
        self.name, self.operation, self.operands = name, operation, operands

    def __array_ufunc__(self, ufunc: np.ufunc, method: str, *operands: Any, **_: Any) -> "Symbol":
        if ufunc is np.power and not isinstance(operands[1], Symbol) and operands[1] == 0.5:
            ufunc, operands = np.sqrt, operands[:1]
        _name_as_the_caller_does(operands)
        return Symbol("", OPERATIONS[ufunc], operands)

    def __bool__(self) -> bool:
        raise TypeError("a branch on the state cannot be exported; multiply by the comparison")

    def tanh(self) -> Any:
        """As a tensor has."""
        return self.__array_ufunc__(np.tanh, "__call__", self)

    @property
    def is_comparison(self) -> bool:
        return self.operation in COMPARISONS.values()


def _name_as_the_caller_does(operands: Iterable[object]) -> None:
    """So that a term which is `top` in Python is `top` in C."""
    frame = inspect.currentframe()
    while frame and frame.f_globals["__name__"] in (__name__, NDArrayOperatorsMixin.__module__):
        frame = frame.f_back
    names = {id(value): name for name, value in frame.f_locals.items()} if frame else {}
    for operand in operands:
        if isinstance(operand, Symbol) and not operand.name:
            operand.name = names.get(id(operand), "")


def in_order(results: Iterable[Symbol]) -> list[tuple[Symbol, int]]:
    """Every symbol that the results need, after its own operands, and with how often it is used."""
    ordered, uses = list[Symbol](), Counter[int]()

    def visit(symbol: Symbol | float) -> None:
        if isinstance(symbol, Symbol):
            uses[id(symbol)] += 1
            if uses[id(symbol)] == 1:
                for operand in symbol.operands:
                    visit(operand)
                ordered.append(symbol)

    for result in results:
        visit(result)
    return [(symbol, uses[id(symbol)]) for symbol in ordered]
