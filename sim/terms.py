"""The tree that a formula is read into. Each term knows what a mirror does to it.

A mirror at x = c turns x − c, and every other variable, into its negative. A term that stays as it is, is
even, and one that changes only its sign is odd. This is judged by its form, so that no narrow window in a
reward can be missed: `(x - 1)**2` is even about 1, but `x**2 - 2*x + 1` is taken for neither.
"""

from typing import Literal, NamedTuple

Parity = Literal["even", "odd", "neither"]


class Term(NamedTuple):
    head: float | str  # a number, a variable's name, or the name of a function in numpy
    arguments: tuple["Term", ...] = ()
    parity: Parity = "even"
    centre: float | None = None  # where the mirror must stand; None if x plays no part
    line: tuple[float, float] | None = None  # (a, b), if it is just a·x + b


def number(value: float) -> Term:
    return Term(value, line=(0.0, value))


def variable(name: str) -> Term:
    return Term(name, (), "odd", 0.0, (1.0, 0.0)) if name == "x" else Term(name, (), "odd")


def applied(function: str, arguments: tuple[Term, ...]) -> Term:
    if (line := _line(function, arguments)) and line[0]:
        return Term(function, arguments, "odd", -line[1] / line[0], line)
    centres = {argument.centre for argument in arguments} - {None}
    parity = _parity(function, arguments) if len(centres) <= 1 else "neither"
    return Term(function, arguments, parity, next(iter(centres), None), line)


def _line(function: str, arguments: tuple[Term, ...]) -> tuple[float, float] | None:
    match function, [argument.line for argument in arguments]:
        case "negative", [(a, b)]:
            return -a, -b
        case "add", [(a, b), (c, d)]:
            return a + c, b + d
        case "subtract", [(a, b), (c, d)]:
            return a - c, b - d
        case "multiply", [(a, b), (0, factor)] | [(0, factor), (a, b)]:
            return a * factor, b * factor
        case "divide", [(a, b), (0, divisor)] if divisor:
            return a / divisor, b / divisor
    return None


def _parity(function: str, arguments: tuple[Term, ...]) -> Parity:
    parities, last = {argument.parity for argument in arguments}, arguments[-1].head
    if parities == {"even"}:
        return "even"
    if "neither" in parities:
        return "neither"
    match function:
        case "cos" | "abs":
            return "even"
        case "negative" | "positive" | "sin" | "tan" | "tanh" | "sign":
            return "odd"
        case "add" | "subtract" if parities == {"odd"}:
            return "odd"
        case "multiply" | "divide":
            return "even" if parities == {"odd"} else "odd"
        case "power" if isinstance(last, float) and last.is_integer():
            return "odd" if last % 2 else "even"
    return "neither"
