"""A policy as one C99 file."""

import re
import textwrap

from swingup.policy.export.c_arithmetic import arithmetic, literal
from swingup.policy.export.head import in_ascii
from swingup.policy.export.law import Law, Layer
from swingup.policy.export.tracing import Symbol
from swingup.sim.physics import Array

_SIGNATURE = "float swingup_act(const float state[])"
_INDENT = "    "
_WRAP = """\
The same angle in [-pi, pi). Each turn is taken off in two parts, so that no error builds up.
Both pi and -pi come out as -pi, which picks the side to push when the pole hangs at rest."""
# Between the characters that would end a comment, begin another, or begin a trigraph.
_TO_BREAK = re.compile(r"(?<=\*)(?=/)|(?<=/)(?=\*)|(?<=\?)(?=\?)")


def c_source(law: Law, head: str) -> bytes:
    parts = [
        _comment(head),
        "#include <math.h>",
        f"{_SIGNATURE};",
        _scalar_function(_WRAP, "wrap", "angle", law.wrap),
        _inputs(law),
    ]
    if len(law.layers) > 1:
        parts.append(_scalar_function("What a hidden unit does to its sum.", "activate", "z", law.activation))
    parts += [_tables(number, layer) for number, layer in enumerate(law.layers, 1)]
    if len(law.forces):
        parts.append(f"/* The forces to choose among, in newtons. */\n{_table('FORCES', law.forces)}")
    else:
        parts.append(f"static const float MAX_FORCE = {literal(law.plant.max_force)}; /* newtons */")
    return "\n\n".join([*parts, _act(law)]).encode() + b"\n"


def _comment(text: str) -> str:
    lines = _TO_BREAK.sub(r"\\", text).split("\n")
    if len(lines) == 1:
        return f"/* {lines[0]} */"
    return "\n".join(["/*", *(f" * {line}".rstrip() for line in lines), " */"])


def _function(about: str, signature: str, lines: list[str]) -> str:
    body = textwrap.indent("\n".join(lines), _INDENT)
    return f"{_comment(about)}\n{signature}\n{{\n{body}\n}}"


def _scalar_function(about: str, name: str, variable: str, result: Symbol) -> str:
    declarations, (value,) = arithmetic({name: result}, {})
    return _function(about, f"static float {name}(float {variable})", [*declarations, f"return {value};"])


def _inputs(law: Law) -> str:
    state = {
        name: f"wrap(state[{index}])" if index in law.plant.angles else f"state[{index}]"
        for index, name in enumerate(law.plant.state_names)
    }
    declarations, values = arithmetic(law.inputs, state)
    statements = [f"inputs[{index}] = {value};" for index, value in enumerate(values)]
    width = max(map(len, statements))
    lines = [
        f"{statement:{width}} {_comment(in_ascii(name))}"
        for statement, name in zip(statements, law.inputs, strict=True)
    ]
    signature = "static void find_inputs(const float state[], float inputs[])"
    return _function("What the network sees of the state.", signature, [*declarations, "", *lines])


def _table(name: str, values: Array) -> str:
    def filled(row: Array, start: str = "", end: str = "") -> str:
        text, indent = start + ", ".join(map(literal, row)) + end, _INDENT + " " * len(start)
        return textwrap.fill(text, 100, initial_indent=_INDENT, subsequent_indent=indent)

    body = filled(values) if values.ndim == 1 else ",\n".join(filled(row, "{", "}") for row in values)
    return f"static const float {name}{''.join(f'[{size}]' for size in values.shape)} = {{\n{body}\n}};"


def _tables(number: int, layer: Layer) -> str:
    lines = [
        f"/* Layer {number}: a row for each of its units, and a column for each value that it reads. */",
        _table(f"WEIGHTS_{number}", layer.weights),
    ]
    if layer.biases.any():
        lines.append(_table(f"BIASES_{number}", layer.biases))
    return "\n".join(lines)


def _act(law: Law) -> str:
    arrays = ["inputs", *(f"hidden_{number}" for number in range(1, len(law.layers))), "outputs"]
    sizes = [len(law.inputs), *(len(layer.weights) for layer in law.layers)]
    lines = [f"float {name}[{size}];" for name, size in zip(arrays, sizes, strict=True)]
    lines += ["", "find_inputs(state, inputs);"]
    for number, layer in enumerate(law.layers, 1):
        lines += [
            f"for (int i = 0; i < {sizes[number]}; i++) {{",
            f"    float sum = {f'BIASES_{number}[i]' if layer.biases.any() else '0.0f'};",
            f"    for (int j = 0; j < {sizes[number - 1]}; j++) {{",
            f"        sum += WEIGHTS_{number}[i][j] * {arrays[number - 1]}[j];",
            "    }",
            f"    {arrays[number]}[i] = {'activate(sum)' if number < len(law.layers) else 'sum'};",
            "}",
        ]
    return _function("The force in newtons for this state.", _SIGNATURE, [*lines, "", _force(law)])


def _force(law: Law) -> str:
    if len(law.forces):
        return f"""\
/* The outputs are logits: take the force with the largest, or the first in a tie. */
int best = 0;
for (int i = 1; i < {len(law.forces)}; i++) {{
    if (outputs[i] > outputs[best]) {{
        best = i;
    }}
}}
return FORCES[best];"""
    return """\
/* The output is the force as a share of its limit. */
if (fabsf(outputs[0]) > 1.0f) {
    return copysignf(MAX_FORCE, outputs[0]);
}
return MAX_FORCE * outputs[0];"""
