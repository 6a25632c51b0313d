"""The colours of the scene, the panels and the plots. A colour means one thing everywhere."""

from typing import NamedTuple, TypeAlias

from swingup.policy.lab.question import variants

Rgba: TypeAlias = tuple[float, float, float, float]

is_light = False  # the theme on screen; `theme.apply` sets it


class Colour(NamedTuple):
    dark: Rgba
    light: Rgba  # for projectors and for paper

    @property
    def now(self) -> Rgba:
        return self.light if is_light else self.dark


def _rgba(code: int) -> Rgba:
    return (code >> 16) / 255, (code >> 8 & 255) / 255, (code & 255) / 255, 1.0


def _hex(dark: int, light: int | None = None) -> Colour:
    return Colour(_rgba(dark), _rgba(dark if light is None else light))


def faded(colour: Colour, opacity: float) -> Colour:
    dark, light = colour
    return Colour((*dark[:3], dark[3] * opacity), (*light[:3], light[3] * opacity))


def blend(first: Colour, second: Colour, share: float) -> Colour:
    def mixed(one: Rgba, other: Rgba) -> Rgba:
        red, green, blue, alpha = (a + share * (b - a) for a, b in zip(one, other, strict=True))
        return red, green, blue, alpha

    return Colour(*map(mixed, first, second))


def _ramp(low: Colour, middle: Colour, high: Colour) -> tuple[Colour, ...]:
    shares = 0.25, 0.5, 0.75, 1
    return low, *(blend(low, middle, at) for at in shares), *(blend(middle, high, at) for at in shares)


SKY, SKY_EDGE = _hex(0x22304A, 0xFFFFFF), _hex(0x0F1522, 0xE2E9F5)
PANEL, SUNKEN = _hex(0x171C28, 0xF1F3F8), _hex(0x10141D, 0xFFFFFF)
RAISED, HOVERED = _hex(0x262E40, 0xDDE2EC), _hex(0x354059, 0xC8D0E0)
TEXT, MUTED, LINE = _hex(0xE8ECF4, 0x141923), _hex(0x97A3BA, 0x485367), _hex(0x2C3548, 0xC3CAD8)
ACCENT, ACCENT_FILL = _hex(0x5AB0FF, 0x1463C4), _hex(0x2769B5, 0x9CC6FA)
ACCENT_HOVERED = _hex(0x347BCC, 0x84B7F5)
WARNING, ERROR, ERROR_FILL = _hex(0xFFD166, 0x8F5F00), _hex(0xFF8585, 0xC22532), _hex(0x5C2129, 0xFFD6D9)

CART = POSITION = _hex(0x4C9DF0, 0x1F6FD0)
POLE = ANGLE = _hex(0xFFB04A, 0xD9730A)
RODS = POLE, _hex(0xFF7F57, 0xD1431A), _hex(0xFFE58A, 0xA88A00)  # of a chain, from the lowest up
FORCE = SUCCESS = _hex(0x4FE0A8, 0x0A8F5E)
PUSH = _hex(0xFF6F9C, 0xD42A6B)
GHOST, RAIL, STEEL = _hex(0x9DB9E8, 0x2B4A80), _hex(0x5B6882, 0x76839C), _hex(0xC9D3E6, 0xAAB5CA)
TYRE, SHADOW = _hex(0x0C1019), Colour(_rgba(0x0C1019), (0.2, 0.25, 0.35, 0.35))

BLAME, PRAISE = _hex(0xF23D57), _hex(0x0FB573)  # credit below zero, and above
CREDIT_RAMP = _ramp(BLAME, _hex(0xA6ADBB), PRAISE)
RETURN_RAMP = _ramp(_hex(0x7B6CFF, 0x4636C9), _hex(0x4FC3E8, 0x1B9BC4), _hex(0xFFE45C, 0xE09A00))
POSITIVE, NEGATIVE = _hex(0x5AB0FF, 0x1463C4), _hex(0xFF9447, 0xE06A00)  # weights and units
NOISE = _hex(0xD59BFF, 0x9333D6)

# Maps are dark under either theme, and so what is drawn on them is white.
CHALK = _hex(0xE8ECF4)
FORCE_RAMP = tuple(map(_hex, (0xC98BFF, 0x63489C, 0x151A26, 0x23806A, 0x4FE0A8)))
VALUE_RAMP = tuple(map(_hex, (0x10141D, 0x232F63, 0x2C62A8, 0x3FA9C9, 0xC8F2E0)))
SUCCESS_RAMP, FAILURE = tuple(map(_hex, (0xC8F7DF, 0x2FB986, 0x14566B))), _hex(0xC23B48)
HILL_RAMP = tuple(map(_hex, (0x10141D, 0x161F3D, 0x1D3160, 0x255083, 0x3683A0)))
CLOUD, PLAIN_PATH, NATURAL_PATH = _hex(0x7DF5B8, 0x2FCB84), _hex(0xFFB04A, 0xF28F14), _hex(0xFF8FDC, 0xF060C4)
UNKNOWN = _hex(0x55575C)
VISIT_RAMP = tuple(map(_hex, (0x10141D, 0x4A2C45, 0xB05A42, 0xFFB04A, 0xFFF0C8)))

_WHEEL = (
    _hex(0xFF6F7F, 0xD62F45),
    _hex(0xFF9F4A, 0xDB7100),
    _hex(0xE8D060, 0x9C8400),
    _hex(0x9ED96A, 0x4A9416),
    _hex(0x4FD8C8, 0x009488),
    _hex(0x5AA0FF, 0x1F68D6),
    _hex(0xB79CFF, 0x7650D9),
    _hex(0xFF8FDC, 0xC737A0),
)


def estimator_colour(name: str) -> Colour:
    """A user's own stands out from the wheel."""
    index = list(variants()).index(name)
    return (
        _WHEEL[index] if index < len(_WHEEL) else (TEXT, *_WHEEL)[(index - len(_WHEEL)) % (len(_WHEEL) + 1)]
    )


def series_colour(index: int) -> Colour:
    """Neighbours are far apart in hue."""
    return _WHEEL[(5, 1, 4, 0, 6, 3, 7, 2)[index % len(_WHEEL)]]


def run_colour(number: int) -> Colour:
    return series_colour(number - 1)
