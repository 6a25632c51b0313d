"""A reward that the user types. Formulas travel in shared files, so this is arithmetic and nothing else.

Python's parser reads the text, but Python never runs it: each node of the tree becomes one numpy function.
"""

import ast
import functools
import math
import warnings
from typing import Any, NamedTuple, NoReturn

from swingup.sim.errors import SettingError
from swingup.sim.terms import Term, applied, number, variable

MAX_LENGTH, _MAX_DEPTH = 500, 100
_FURTHEST_CENTRE = 1000.0  # m; further out, float32 is too coarse

# As typed: its name in numpy, and its number of arguments.
FUNCTIONS = {
    **{name: (name, 1) for name in ("sin", "cos", "tan", "tanh", "exp", "log", "sqrt", "abs", "sign")},
    "min": ("minimum", 2),
    "max": ("maximum", 2),
    "clip": ("clip", 3),
}
_OPERATORS: dict[type, str] = {
    ast.Add: "add",
    ast.Sub: "subtract",
    ast.Mult: "multiply",
    ast.Div: "divide",
    ast.Pow: "power",
    ast.USub: "negative",
    ast.UAdd: "positive",
    ast.Lt: "less",
    ast.LtE: "less_equal",
    ast.Gt: "greater",
    ast.GtE: "greater_equal",
}
# As they are written on paper, and so pasted.
_SPELLINGS = {
    "^": "**",
    "²": "**2",
    "³": "**3",
    "−": "-",
    "–": "-",
    "·": "*",
    "×": "*",
    "θ": "theta",
    "π": "pi",
}


class Formula(NamedTuple):
    names: tuple[str, ...]
    term: Term

    @property
    def centre(self) -> float | None:
        """Where on the track a mirror would leave it as it is, if there is such a place."""
        centre = self.term.centre or 0.0
        return centre if self.term.parity == "even" and abs(centre) <= _FURTHEST_CENTRE else None

    def __call__(self, *columns: Any, where: Any = None) -> Any:
        """For an array of each variable. It is 0 wherever `where` is, and must be finite elsewhere."""
        import numpy as np

        variables, like = dict(zip(self.names, columns, strict=True)), columns[0]

        def value_of(term: Term) -> Any:
            if not term.arguments:
                return variables[term.head] if isinstance(term.head, str) else term.head
            value = getattr(np, str(term.head))(*map(value_of, term.arguments))
            return value.astype(like.dtype, copy=False)  # a comparison counts as 1 or 0

        with np.errstate(all="ignore"):
            values = value_of(self.term) + np.zeros_like(like)
        if where is not None:
            values = np.where(where, values, 0)
        if not np.isfinite(values).all():
            # Where the simulation itself has overflowed, the formula is not to blame.
            for at in map(tuple, np.argwhere(~np.isfinite(values) & np.isfinite(columns).all(0))[:1]):
                state = ", ".join(f"{name} = {column[at]:.3g}" for name, column in variables.items())
                raise SettingError(f"the reward must be a finite number, but it is {values[at]} at {state}")
        return values


@functools.lru_cache(64)
def parse_formula(text: str, names: tuple[str, ...]) -> Formula:
    if len(text) > MAX_LENGTH:
        raise SettingError(f"the reward has {len(text):,} characters, and the limit is {MAX_LENGTH}")
    return Formula(names, _Reader(text, names).read())


class _Reader:
    def __init__(self, text: str, names: tuple[str, ...]) -> None:
        pieces = [_SPELLINGS.get(letter, letter) for letter in text]
        self._text, self._names, self._source = text, names, "".join(pieces)
        # For each letter of the source, where it was typed.
        self._places = [place for place, piece in enumerate(pieces) for _ in piece]

    def read(self) -> Term:
        for column, letter in enumerate(self._source):
            if not (letter.isascii() and (letter.isalnum() or letter in "_.,()+-*/<>= ")):
                self._refuse(f"{letter!r} has no meaning here", column, column + 1)
        try:
            with warnings.catch_warnings(action="ignore"):
                return self._term(ast.parse(self._source, mode="eval").body, 0)
        except SyntaxError as error:
            column = (error.offset or len(self._source)) - 1
            if "decimal literal" in error.msg:  # as in 0.1x
                self._refuse("a * is missing after the number", column, column + 2)
            cause = "an operator or a value is missing"
            self._refuse("a bracket has no partner" if "'" in error.msg else cause, column, column + 1)

    def _term(self, node: ast.expr, depth: int) -> Term:
        span = node.col_offset, node.end_col_offset or 0
        if depth > _MAX_DEPTH:
            self._refuse(f"it is more than {_MAX_DEPTH} operations deep", *span)
        match node:
            case ast.Constant(value=int() | float() as value):
                return number(float(min(value, 1e308)))
            case ast.Name(id="pi"):
                return number(math.pi)
            case ast.Name(id=name) if name in self._names:
                return variable(name)
            case ast.Name(id=name) if name in FUNCTIONS:
                self._refuse(f"{name} needs its argument in brackets", *span)
            case ast.Name(id=name):
                self._refuse(str(SettingError.unknown("name", name, [*self._names, "pi"])), *span)
            case ast.UnaryOp(op, operand) if type(op) in _OPERATORS:
                function, operands = _OPERATORS[type(op)], [operand]
            case ast.BinOp(left, op, right) | ast.Compare(left, [op], [right]) if type(op) in _OPERATORS:
                function, operands = _OPERATORS[type(op)], [left, right]
            case ast.Call(ast.Name(id=name), operands, []) if name in FUNCTIONS:
                function, count = FUNCTIONS[name]
                if len(operands) != count:
                    self._refuse(f"{name} takes {count} argument{'s' * (count > 1)}", *span)
            case ast.Call(ast.Name(id=name) | ast.Attribute(attr=name), _, []):
                error = SettingError.unknown("function", name, FUNCTIONS)
                cause = f"write just {name}" if name in FUNCTIONS else str(error)
                self._refuse(cause, span[0], node.func.end_col_offset or 0)
            case ast.Call(ast.Constant() | ast.BinOp()):
                self._refuse("a * is missing before the bracket", *span)
            case ast.Compare(_, [_, _]):
                self._refuse("write a < b < c as (a < b) * (b < c)", *span)
            case ast.Tuple():
                self._refuse("a comma is out of place; decimals take a point", *span)
            case _:
                self._refuse("only + - * / **, one of < <= > >=, and functions are allowed", *span)
        return applied(function, tuple(self._term(operand, depth + 1) for operand in operands))

    def _refuse(self, cause: str, first: int, end: int) -> NoReturn:
        last = len(self._places) - 1
        first, end = self._places[min(first, last)], self._places[min(end - 1, last)] + 1
        marked = f"{self._text[:first]}»{self._text[first:end]}«{self._text[end:]}"
        printable = "".join(letter if letter.isprintable() else "?" for letter in marked)
        raise SettingError(f"in the reward {printable}: {cause}") from None
