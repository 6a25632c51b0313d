"""The colours of the scene, the panels and the plots. A colour means one thing everywhere."""

from typing import TypeAlias

from swingup.policy.lab.question import VARIANTS

Colour: TypeAlias = tuple[float, float, float, float]


def _hex(code: int) -> Colour:
    return (code >> 16) / 255, (code >> 8 & 255) / 255, (code & 255) / 255, 1.0


def faded(colour: Colour, opacity: float) -> Colour:
    return *colour[:3], colour[3] * opacity


SKY, SKY_EDGE = _hex(0x22304A), _hex(0x0F1522)
PANEL, SUNKEN, RAISED, HOVERED = _hex(0x171C28), _hex(0x10141D), _hex(0x262E40), _hex(0x354059)
TEXT, MUTED, LINE = _hex(0xE8ECF4), _hex(0x97A3BA), _hex(0x2C3548)
ACCENT, ACCENT_FILL, ACCENT_HOVERED = _hex(0x5AB0FF), _hex(0x2769B5), _hex(0x347BCC)
WARNING, ERROR, ERROR_FILL = _hex(0xFFD166), _hex(0xFF8585), _hex(0x5C2129)

CART = POSITION = _hex(0x4C9DF0)
POLE = ANGLE = _hex(0xFFB04A)
FORCE = SUCCESS = _hex(0x4FE0A8)
PUSH = _hex(0xFF6F9C)
GHOST, RAIL, TYRE, STEEL = _hex(0x9DB9E8), _hex(0x5B6882), _hex(0x0C1019), _hex(0xC9D3E6)
_RUNS = tuple(map(_hex, (0xB79CFF, 0x6FD6D6, 0xE59A7B, 0xB5D178, 0xE08FD0)))
FORCE_RAMP = tuple(map(_hex, (0xC98BFF, 0x63489C, 0x151A26, 0x23806A, 0x4FE0A8)))
VALUE_RAMP = tuple(map(_hex, (0x10141D, 0x232F63, 0x2C62A8, 0x3FA9C9, 0xC8F2E0)))
VISIT_RAMP = tuple(map(_hex, (0x10141D, 0x4A2C45, 0xB05A42, 0xFFB04A, 0xFFF0C8)))
_ESTIMATORS = tuple(
    map(_hex, (0xFF6F7F, 0xFF9F4A, 0xE8D060, 0x9ED96A, 0x4FD8C8, 0x5AA0FF, 0xB79CFF, 0xFF8FDC))
)


def estimator_colour(name: str) -> Colour:
    return _ESTIMATORS[list(VARIANTS).index(name) % len(_ESTIMATORS)]


def run_colour(index: int) -> Colour:
    return _RUNS[index % len(_RUNS)]
