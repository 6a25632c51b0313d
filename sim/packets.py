"""Sixteen float32s as one value in a kernel, so that a running sum can stay in the processor's registers.

The compiler vectorises only an innermost loop. A product of matrices then goes at a third of the speed.
"""

from typing import Any

from llvmlite import ir
from numba import types
from numba.extending import intrinsic, models, register_model

WIDTH = 16
FLOATS = ir.VectorType(ir.FloatType(), WIDTH)


class _Packet(types.Type):  # type: ignore[misc]
    pass


_PACKET = _Packet("packet")
register_model(_Packet)(lambda manager, kind: models.PrimitiveModel(manager, kind, FLOATS))


def repeat(builder: Any, number: Any, floats: Any = FLOATS) -> Any:
    first = builder.insert_element(floats(None), number, ir.IntType(32)(0))
    return builder.shuffle_vector(first, first, ir.VectorType(ir.IntType(32), floats.count)(None))


def address(context: Any, builder: Any, kind: Any, array: Any, index: Any, floats: Any = FLOATS) -> Any:
    """Of the packet that begins there. Nothing checks that it is within the array."""
    first = builder.gep(context.make_array(kind)(context, builder, array).data, [index])
    return builder.bitcast(first, floats.as_pointer())


def _filled(typing_context: Any, number: Any) -> Any:
    return _PACKET(types.f4), lambda context, builder, signature, values: repeat(builder, *values)


def _load(typing_context: Any, array: Any, index: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return builder.load(address(context, builder, array, *values), align=4)

    return _PACKET(array, types.intp), generate


def _store(typing_context: Any, array: Any, index: Any, packet: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, values: Any) -> None:
        builder.store(values[2], address(context, builder, array, *values[:2]), align=4)

    return types.void(array, types.intp, _PACKET), generate


def _add_product(typing_context: Any, total: Any, number: Any, packet: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        product = builder.fmul(repeat(builder, values[1]), values[2], flags=("contract",))
        return builder.fadd(values[0], product, flags=("contract",))

    return _PACKET(_PACKET, types.f4, _PACKET), generate


filled, load, store, add_product = map(intrinsic, (_filled, _load, _store, _add_product))
