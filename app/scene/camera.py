"""A camera that follows the cart. It works in float64, so a cart far away draws as well as at home."""

import math
from typing import NamedTuple

from swingup.sim.physics import Real

# In pole lengths, at a zoom of 1: from the bottom of the view to its top, and the height of its middle.
_WHOLE_SWING, _UPPER_HALF = (2.25, 0.0), (1.55, 0.34)
_LEAST_WIDTH = 3.2


class Box(NamedTuple):
    """A part of the window, in ImGui's units, with y downward."""

    left: float
    top: float
    width: float
    height: float


class Camera:
    def __init__(self) -> None:
        self.x = self.y = 0.0
        self.box = Box(0, 0, 1, 1)
        self.scale = 1.0  # ImGui's units in a metre
        self._pulled_back = 1.0

    @property
    def half_width(self) -> float:
        return self.box.width / 2 / self.scale

    def hold(self, box: Box, span: tuple[float, float], pole_length: float, *, is_raised: bool) -> None:
        """Stand still, with this much of the track in view."""
        fitting = self._frame(box, pole_length, is_raised)
        self.x, self.scale = sum(span) / 2, min(fitting, box.width / (span[1] - span[0] + 1.2 * pole_length))

    def _frame(self, box: Box, pole_length: float, is_raised: bool) -> float:
        """A pole that only balances needs no room below the track. Returns the scale at which it fits."""
        lengths, middle = _UPPER_HALF if is_raised else _WHOLE_SWING
        self.box, self.y = box, middle * pole_length
        return min(box.height / lengths, box.width / _LEAST_WIDTH) / pole_length

    def follow(
        self,
        box: Box,
        cart_x: float,
        pole_length: float,
        zoom: float,
        seconds: float,
        *,
        is_raised: bool = False,
    ) -> None:
        """Hold still near home; then pull back a little, and then pan, to keep the cart in view."""
        full_scale = zoom * self._frame(box, pole_length, is_raised)
        room = max(box.width / 2 / full_scale - 1.3 * pole_length, 0.1 * pole_length)
        wanted = min(1.35, max(1, abs(cart_x) / room))
        self._pulled_back += (wanted - self._pulled_back) * -math.expm1(-1.2 * seconds)
        self.scale = full_scale / self._pulled_back
        room *= self._pulled_back
        aim = cart_x - min(max(cart_x, -0.5 * room), 0.5 * room)
        self.x += (aim - self.x) * -math.expm1(-4 * seconds)
        self.x = min(max(self.x, cart_x - room), cart_x + room)

    def from_centre(self, x: Real, y: Real) -> tuple[Real, Real]:
        """A point of the world as an offset from the middle of the view, with y upward."""
        return (x - self.x) * self.scale, (y - self.y) * self.scale

    def to_window(self, x: float, y: float) -> tuple[float, float]:
        right, up = self.from_centre(x, y)
        return self.box.left + self.box.width / 2 + right, self.box.top + self.box.height / 2 - up

    def to_world(self, left: float, top: float) -> tuple[float, float]:
        centre_left, centre_top = self.to_window(self.x, 0)
        return self.x + (left - centre_left) / self.scale, (centre_top - top) / self.scale

    def marks(self, least_gap: float) -> list[float]:
        """The round positions in view: every metre, or as few more as keep them apart."""
        # Less than a metre only in a view that narrow.
        finest = min(0, math.floor(math.log10(self.half_width)))
        gaps = (n * 10.0**power for power in range(finest, 12) for n in (1, 2, 5))
        gap = next(gap for gap in gaps if gap * self.scale >= least_gap)
        first, last = (round((self.x + side * self.half_width) / gap) for side in (-1, 1))
        return [index * gap for index in range(first - 1, last + 2)]
