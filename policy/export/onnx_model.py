"""A policy as an ONNX model: `state` [batch, state size] in, and `force` [batch] out, both float32."""

from collections.abc import Collection, Mapping
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, DTypeLike

from swingup.policy.export.law import Law
from swingup.policy.export.tracing import Symbol, in_order
from swingup.sim.errors import extra

with extra("onnx", "an ONNX model"):
    from onnx import NodeProto, TensorProto, helper, numpy_helper

_OPSET = 13  # old enough for the runtimes of small devices


class _Graph:
    """Each method adds to it, and returns the names of the new values."""

    def __init__(self) -> None:
        self.nodes: list[NodeProto] = []
        self.constants: list[TensorProto] = []

    def constant(self, value: ArrayLike, dtype: DTypeLike = np.float32) -> str:
        name = f"constant_{len(self.constants)}"
        self.constants.append(numpy_helper.from_array(np.asarray(value, dtype), name))
        return name

    def node(self, operator: str, *operands: str, output: str = "", **attributes: Any) -> str:
        output = output or f"{operator.lower()}_{len(self.nodes)}"
        self.nodes.append(helper.make_node(operator, operands, [output], **attributes))
        return output

    def arithmetic(self, results: Collection[Symbol], variables: Mapping[str, str]) -> list[str]:
        values: dict[int, str] = {}
        for symbol, _ in in_order(results):
            operands = [
                values[id(each)] if isinstance(each, Symbol) else self.constant(each)
                for each in symbol.operands
            ]
            value = (
                self.node(symbol.operation.onnx, *operands) if symbol.operation else variables[symbol.name]
            )
            values[id(symbol)] = (
                self.node("Cast", value, to=TensorProto.FLOAT) if symbol.is_comparison else value
            )
        return [values[id(result)] for result in results]


def onnx_model(law: Law, head: str) -> bytes:
    graph = _Graph()
    graph.node("Reshape", _force(graph, law), graph.constant([-1], np.int64), output="force")
    state = helper.make_tensor_value_info("state", TensorProto.FLOAT, ["batch", law.plant.state_size])
    force = helper.make_tensor_value_info("force", TensorProto.FLOAT, ["batch"])
    model = helper.make_model_gen_version(
        helper.make_graph(graph.nodes, "swingup_act", [state], [force], graph.constants),
        opset_imports=[helper.make_opsetid("", _OPSET)],
        producer_name="swingup",
        doc_string=head,
    )
    content: bytes = model.SerializeToString()
    return content


def _inputs(graph: _Graph, law: Law) -> str:
    state = {}
    for index, name in enumerate(law.plant.state_names):
        state[name] = graph.node("Gather", "state", graph.constant([index], np.int64), axis=1)
        if index in law.plant.angles:
            (state[name],) = graph.arithmetic([law.wrap], {"angle": state[name]})
    return graph.node("Concat", *graph.arithmetic(law.inputs.values(), state), axis=1)


def _force(graph: _Graph, law: Law) -> str:
    """[batch, 1]."""
    units = _inputs(graph, law)
    for number, layer in enumerate(law.layers, 1):
        units = graph.node("Gemm", units, *map(graph.constant, layer), transB=1)
        if number < len(law.layers):
            (units,) = graph.arithmetic([law.activation], {"z": units})
    if len(law.forces):
        return graph.node("Gather", graph.constant(law.forces), graph.node("ArgMax", units, axis=1))
    share = graph.node("Clip", units, graph.constant(-1), graph.constant(1))
    return graph.node("Mul", share, graph.constant(law.plant.max_force))
