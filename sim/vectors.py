"""Compiles plain Python, with its lists and its loops over rods, to the processor's vector instructions.

numba could not keep a list in registers. So Python runs the function once, at compile time, on stand-ins for
numbers. Each operation on one writes an instruction, and what is left is straight arithmetic.
"""

import functools
import itertools
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic
from numpy.lib.mixins import NDArrayOperatorsMixin

from swingup.sim import compiled, physics
from swingup.sim.packets import FLOATS, address, repeat

# Carts advanced together. A constant, so that the compiler knows which rows cannot overlap.
LANES = 64
_ARITHMETIC = {np.add: "fadd", np.subtract: "fsub", np.multiply: "fmul", np.divide: "fdiv"}
_COMPARISONS = {np.less: "<", np.less_equal: "<=", np.greater: ">", np.greater_equal: ">="}
_FUNCTIONS = {np.absolute: "fabs", np.floor: "floor", np.sqrt: "sqrt", np.sin: "sin", np.cos: "cos"}


class Vector(NDArrayOperatorsMixin):
    """A number or a truth value for each of some carts."""

    floats: Any  # the type of its numbers
    __hash__ = object.__hash__

    def __init__(self, builder: Any, value: Any) -> None:
        self.builder, self.value = builder, value

    def __array_ufunc__(self, ufunc: Any, method: str, *operands: Any, **_: Any) -> Any:
        builder = self.builder
        if isinstance(operands[-1], np.ndarray):  # of other vectors
            return np.array([ufunc(self, each) for each in operands[-1]])
        if ufunc is np.sign:
            return (self > 0) - (self < 0)
        if ufunc is np.remainder:
            return self - operands[1] * np.floor(self / operands[1])
        if ufunc is np.power and operands[1] == 0.5:
            return np.sqrt(self)
        if ufunc in (np.bitwise_and, np.bitwise_or):
            logic = builder.and_ if ufunc is np.bitwise_and else builder.or_
            return type(self)(builder, logic(*(each.value for each in operands)))
        values = list(map(self._as_floats, operands))
        if ufunc in _ARITHMETIC:
            value = getattr(builder, _ARITHMETIC[ufunc])(*values, flags=sorted(compiled.FAST_MATH))
        elif ufunc in _COMPARISONS:
            value = builder.fcmp_ordered(_COMPARISONS[ufunc], *values)
        elif ufunc in (np.minimum, np.maximum):  # a NaN in the first goes through
            value = builder.select(
                builder.fcmp_unordered("<" if ufunc is np.minimum else ">", *values), *values
            )
        elif ufunc is np.negative:
            value = builder.fneg(*values)
        else:
            name = f"llvm.{_FUNCTIONS[ufunc]}.v{self.floats.count}{self.floats.element.intrinsic_name}"
            kind = ir.FunctionType(self.floats, [self.floats])
            value = builder.call(cgutils.get_or_insert_function(builder.module, kind, name), values)
        return type(self)(builder, value)

    def _as_floats(self, operand: Any) -> Any:
        if not isinstance(operand, Vector):
            return self.floats([float(operand)] * self.floats.count)
        is_truth = operand.value.type != self.floats
        return self.builder.uitofp(operand.value, self.floats) if is_truth else operand.value

    def __bool__(self) -> bool:
        raise TypeError("carts that move together cannot branch; multiply by the comparison")


class _Float32s(Vector):
    floats = FLOATS


class _Float64s(Vector):
    floats = ir.VectorType(ir.DoubleType(), 4)


physics.wrap.register(_Float32s, compiled.wrap)
physics.sin_cos.register(_Float32s, compiled.sin_cos)


class Rows:
    """A flat array [row, lane], at one vector's lanes."""

    def __init__(self, builder: Any, vectors: type[Vector], address_of: Callable[[int], Any]) -> None:
        self._builder, self._vectors, self._address_of = builder, vectors, address_of

    def read(self, count: int) -> list[Vector]:
        """The first so many."""
        loaded = (self._builder.load(self._address_of(row), align=4) for row in range(count))
        return [self._vectors(self._builder, value) for value in loaded]

    def write(self, rows: Sequence[Vector]) -> None:
        for row, vector in enumerate(rows):
            self._builder.store(vector.value, self._address_of(row), align=4)


def _stand_in(context: Any, builder: Any, vectors: type[Vector], lane: Any, kind: Any, value: Any) -> Any:
    def address_of(row: int) -> Any:
        return address(
            context, builder, kind, value, builder.add(lane, lane.type(row * LANES)), vectors.floats
        )

    if isinstance(kind, types.Array):
        return Rows(builder, vectors, address_of)
    numbers = [
        vectors(builder, repeat(builder, each, vectors.floats))
        for each in cgutils.unpack_tuple(builder, value)
    ]
    return kind.instance_class(*numbers) if isinstance(kind, types.BaseNamedTuple) else numbers


def lanewise(*choices: Sequence[int]) -> Callable[[Callable[..., None]], Callable[..., None]]:
    """Let kernels call a function for all the lanes at once.

    Its first arguments are whole numbers, and it is compiled for each of their `choices`. Each of the others
    is an array, which it sees as `Rows`, or a tuple of numbers, which it sees as vectors. All are float32,
    or all float64.
    """

    def compile_(function: Callable[..., None]) -> Callable[..., None]:
        def generate(context: Any, builder: Any, signature: Any, packed: Any) -> None:
            arguments = list(zip(signature.args[0], cgutils.unpack_tuple(builder, packed[0]), strict=True))
            given = [
                context.cast(builder, value, kind, types.intp) for kind, value in arguments[: len(choices)]
            ]
            others = arguments[len(choices) :]
            vectors = _Float32s if others[0][0].dtype == types.f4 else _Float64s
            first, end, step = map(cgutils.intp_t, (0, LANES, vectors.floats.count))
            for case in itertools.product(*choices):
                matches = map(functools.partial(builder.icmp_signed, "=="), given, map(cgutils.intp_t, case))
                with (
                    builder.if_then(functools.reduce(builder.and_, matches)),
                    cgutils.for_range_slice(builder, first, end, step) as (lane, _),
                ):
                    function(*case, *(_stand_in(context, builder, vectors, lane, *each) for each in others))

        def typed(typing_context: Any, *arguments: Any) -> Any:
            return types.void(types.StarArgTuple.from_types(arguments)), generate

        call: Callable[..., None] = intrinsic(typed)
        return functools.update_wrapper(call, function)

    return compile_
