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
from swingup.sim.packets import FLOATS, WIDTH, address, repeat

# Carts advanced together. A constant, so that the compiler knows which rows cannot overlap.
LANES = 64
_ARITHMETIC = {np.add: "fadd", np.subtract: "fsub", np.multiply: "fmul", np.divide: "fdiv"}
_COMPARISONS = {np.less: "<", np.less_equal: "<=", np.greater: ">", np.greater_equal: ">="}
_FUNCTIONS = {np.absolute: "fabs", np.floor: "floor", np.sqrt: "sqrt"}


class Vector(NDArrayOperatorsMixin):
    """A float32 or a truth value for each of some carts."""

    def __init__(self, builder: Any, value: Any) -> None:
        self.builder, self.value = builder, value

    def __array_ufunc__(self, ufunc: Any, method: str, *operands: Any, **_: Any) -> Any:
        builder, flags = self.builder, tuple(sorted(compiled.FAST_MATH))
        if ufunc is np.sign:
            return (self > 0) - (self < 0)
        if ufunc is np.power and operands[1] == 0.5:
            return np.sqrt(self)
        if ufunc in (np.bitwise_and, np.bitwise_or):
            logic = builder.and_ if ufunc is np.bitwise_and else builder.or_
            return Vector(builder, logic(*(each.value for each in operands)))
        values = [_as_floats(builder, each) for each in operands]
        if ufunc in _ARITHMETIC:
            value = getattr(builder, _ARITHMETIC[ufunc])(*values, flags=flags)
        elif ufunc in _COMPARISONS:
            value = builder.fcmp_ordered(_COMPARISONS[ufunc], *values)
        elif ufunc in (np.minimum, np.maximum):  # a NaN in the first goes through
            value = builder.select(
                builder.fcmp_unordered("<" if ufunc is np.minimum else ">", *values), *values
            )
        elif ufunc is np.negative:
            value = builder.fneg(*values)
        else:
            name, kind = f"llvm.{_FUNCTIONS[ufunc]}.v{WIDTH}f32", ir.FunctionType(FLOATS, [FLOATS])
            value = builder.call(cgutils.get_or_insert_function(builder.module, kind, name), values)
        return Vector(builder, value)

    def __bool__(self) -> bool:
        raise TypeError("carts that move together cannot branch; multiply by the comparison")


physics.wrap.register(Vector, compiled.wrap)
physics.sin_cos.register(Vector, compiled.sin_cos)


def _as_floats(builder: Any, operand: Any) -> Any:
    if not isinstance(operand, Vector):
        return FLOATS([float(operand)] * WIDTH)
    return operand.value if operand.value.type == FLOATS else builder.uitofp(operand.value, FLOATS)


class Rows:
    """A flat float32 array [row, lane], at one vector's lanes."""

    def __init__(self, context: Any, builder: Any, kind: Any, array: Any, lane: Any) -> None:
        self._builder = builder
        self._at = lambda row: address(
            context, builder, kind, array, builder.add(lane, lane.type(row * LANES))
        )

    def read(self, count: int) -> list[Vector]:
        """The first so many."""
        return [Vector(self._builder, self._builder.load(self._at(row), align=4)) for row in range(count)]

    def write(self, rows: Sequence[Vector]) -> None:
        for row, vector in enumerate(rows):
            self._builder.store(_as_floats(self._builder, vector), self._at(row), align=4)


def _stand_in(context: Any, builder: Any, kind: Any, value: Any, lane: Any) -> Any:
    if isinstance(kind, types.Array):
        return Rows(context, builder, kind, value, lane)
    numbers = [Vector(builder, repeat(builder, number)) for number in cgutils.unpack_tuple(builder, value)]
    return kind.instance_class(*numbers) if isinstance(kind, types.BaseNamedTuple) else numbers


def lanewise(*choices: Sequence[int]) -> Callable[[Callable[..., None]], Callable[..., None]]:
    """Let kernels call a function for all the lanes at once.

    Its first arguments are whole numbers, and it is compiled for each of their `choices`. Each of the others
    is an array, which it sees as `Rows`, or a tuple of float32s, which it sees as vectors.
    """

    def compile_(function: Callable[..., None]) -> Callable[..., None]:
        def generate(context: Any, builder: Any, signature: Any, packed: Any) -> None:
            arguments = list(zip(signature.args[0], cgutils.unpack_tuple(builder, packed[0]), strict=True))
            given = [
                context.cast(builder, value, kind, types.intp) for kind, value in arguments[: len(choices)]
            ]
            first, end, step = map(cgutils.intp_t, (0, LANES, WIDTH))
            for case in itertools.product(*choices):
                matches = map(functools.partial(builder.icmp_signed, "=="), given, map(cgutils.intp_t, case))
                with (
                    builder.if_then(functools.reduce(builder.and_, matches)),
                    cgutils.for_range_slice(builder, first, end, step) as (lane, _),
                ):
                    others = arguments[len(choices) :]
                    function(*case, *(_stand_in(context, builder, *each, lane) for each in others))

        def typed(typing_context: Any, *arguments: Any) -> Any:
            return types.void(types.StarArgTuple.from_types(arguments)), generate

        call: Callable[..., None] = intrinsic(typed)
        return functools.update_wrapper(call, function)

    return compile_
