"""Traced arithmetic as C: a named constant for each shared term, and an expression for each result."""

import re
from collections import Counter
from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from swingup.policy.export.tracing import Symbol, in_order

_BINDING = {"+": 1, "-": 1, "*": 2, "/": 2}
_UNARY, _ATOM = 3, 4


class _Expression(NamedTuple):
    text: str
    binding: int = _ATOM

    def within(self, binding: int) -> str:
        return self.text if self.binding >= binding else f"({self.text})"


def literal(number: float) -> str:
    """The fewest digits that give this float32."""
    return f"{np.float32(number)!s}f"


def arithmetic(results: Mapping[str, Symbol], variables: Mapping[str, str]) -> tuple[list[str], list[str]]:
    """The declarations, and each result's expression. `variables` says how to read those to declare."""
    symbols = in_order(results.values())
    used = {symbol.name for symbol, _ in symbols if not symbol.operation}
    declared = {name: value for name, value in variables.items() if name in used}
    names = _names([symbol for symbol, uses in symbols if uses > 1 and symbol.operation], results, used)
    written: dict[int, _Expression] = {}
    for symbol, _ in symbols:
        operands = [
            written[id(each)] if isinstance(each, Symbol) else _Expression(literal(each), _UNARY)
            for each in symbol.operands
        ]
        expression = _expression(symbol, operands)
        if name := names.get(id(symbol)):
            declared[name], expression = expression.text, _Expression(name)
        written[id(symbol)] = expression
    declarations = [f"const float {name} = {value};" for name, value in declared.items()]
    return declarations, [written[id(result)].text for result in results.values()]


def _names(shared: list[Symbol], results: Mapping[str, Symbol], taken: set[str]) -> dict[int, str]:
    """A result goes by its own name, and any other term by its name in Python. Namesakes are numbered."""
    own = {id(symbol): re.sub(r"\W+", "_", name, flags=re.ASCII) for name, symbol in results.items()}
    wanted = {id(symbol): own.get(id(symbol)) or _name(symbol) for symbol in shared}
    counts, numbers = Counter([*taken, *wanted.values()]), Counter[str]()
    for key, name in wanted.items():
        if counts[name] > 1:
            numbers[name] += 1
            wanted[key] = f"{name}_{numbers[name]}"
    return wanted


def _name(symbol: Symbol) -> str:
    operand = symbol.operands[0]
    if symbol.operation and symbol.operation.c == f"{symbol.name}f" and isinstance(operand, Symbol):
        return f"{symbol.name}_{operand.name or 'term'}"  # `sin` is math.h's
    return symbol.name or "term"


def _expression(symbol: Symbol, operands: list[_Expression]) -> _Expression:
    if not symbol.operation:
        return _Expression(symbol.name)
    sign = symbol.operation.c
    if sign.isalpha():
        return _Expression(f"{sign}({', '.join(each.text for each in operands)})")
    if len(operands) == 1:
        return _Expression(sign + operands[0].within(_ATOM), _UNARY)
    left, right = operands
    if symbol.is_comparison:
        return _Expression(f"(float)({left.text} {sign} {right.text})", _UNARY)
    binding = _BINDING[sign]
    return _Expression(f"{left.within(binding)} {sign} {right.within(binding + 1)}", binding)
