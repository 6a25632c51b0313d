"""A perceptron as a diagram: its weights as lines, and its units as dots that light up."""

import functools
from typing import NamedTuple

import numpy as np
from imgui_bundle import imgui

from swingup.app import palette
from swingup.app.palette import blend, faded
from swingup.app.widgets.basic import packed, tip
from swingup.app.widgets.captions import write
from swingup.app.widgets.theme import SMALL_FONT_SIZE, px
from swingup.policy.explain.anatomy import anatomy_of
from swingup.policy.models.policy import Policy
from swingup.sim.physics import Array

_NAMES_WIDTH, _OUTPUT_WIDTH, _HEADING, _KEY = 142, 74, 20, 20
_FAINTEST = 0.06  # of the layer's largest weight; fainter lines would not show
_ABOUT = (
    "The policy's network, at the cart's present state. Each unit adds up those on its left, each times "
    "a weight. A line is a weight: the thicker, the larger. A dot is a unit: the stronger its colour, "
    "the more active. Lean is sin θ, and height is cos θ; bend and straightness are the same of the angle "
    "between two rods. Learning changes only the lines."
)


class _Line(NamedTuple):
    start: imgui.ImVec2
    end: imgui.ImVec2
    colour: int
    thickness: float


def network_diagram(policy: Policy, state: Array, width: float) -> None:
    corner, height = imgui.get_cursor_screen_pos(), max(1, imgui.get_content_region_avail().y)
    imgui.dummy((width, height))
    tip(_ABOUT)
    anatomy, draw = anatomy_of(policy), imgui.get_window_draw_list()
    frame = (
        corner.x + px(_NAMES_WIDTH),
        corner.y + px(_HEADING),
        width - px(_NAMES_WIDTH + _OUTPUT_WIDTH),
        height - px(_HEADING + _KEY),
    )
    places = _places(policy, *frame)
    for line in _lines(policy, frame, palette.is_light):
        draw.add_line(*line)

    radius = min(px(9), 0.42 * frame[3] / max(map(len, places)))
    layers = anatomy.activity(state)
    for centres, units in zip(places, layers, strict=True):
        for centre, unit in zip(centres, np.nan_to_num(units).clip(-1, 1).tolist(), strict=True):
            colour = blend(
                palette.SUNKEN, palette.POSITIVE if unit > 0 else palette.NEGATIVE, round(abs(unit), 1)
            )
            draw.add_circle_filled(centre, radius, packed(colour))
            draw.add_circle(centre, radius, packed(palette.MUTED))

    def small(
        text: str, left: float, top: float, colour: palette.Colour = palette.MUTED, align: float = 0
    ) -> float:
        return write(text, left, top, colour, align=align, size=SMALL_FONT_SIZE)

    for name, centre in zip(anatomy.input_names, places[0], strict=True):
        small(name, centre.x - radius - px(5), centre.y - px(7), palette.TEXT, 1)
    for name, centre in zip(anatomy.output_names(layers[-1]), places[-1], strict=True):
        small(name, centre.x + radius + px(5), centre.y - px(7), palette.TEXT)
    aligns = 0.9, *[0.5] * (len(places) - 2), 0.1  # the outer two lean away, to leave room
    for heading, centres, align in zip(anatomy.headings, places, aligns, strict=True):
        small(heading, centres[0].x, corner.y, align=align)
    left, bottom = corner.x, corner.y + height - px(16)
    for text, colour in (
        ("Lines are weights, dots are units:", palette.MUTED),
        ("positive", palette.POSITIVE),
        ("negative", palette.NEGATIVE),
    ):
        left += small(text, left, bottom, colour) + px(8)


@functools.lru_cache(1)
def _places(policy: Policy, left: float, top: float, width: float, height: float) -> list[list[imgui.ImVec2]]:
    counts = [len(units) for units in anatomy_of(policy).shown]
    return [
        [imgui.ImVec2(x, top + height * (row + 0.5) / count) for row in range(count)]
        for x, count in zip(np.linspace(left, left + width, len(counts)).tolist(), counts, strict=True)
    ]


@functools.lru_cache(1)
def _lines(policy: Policy, frame: tuple[float, float, float, float], is_light: bool) -> list[_Line]:
    """They change only with the policy, the layout and the theme."""
    places, lines = _places(policy, *frame), []
    for weights, starts, ends in zip(anatomy_of(policy).weights, places, places[1:], strict=False):
        sizes = np.abs(weights) / (np.abs(weights).max() or 1)
        for row, column in zip(*np.nonzero(sizes > _FAINTEST), strict=True):
            size = float(sizes[row, column])
            colour = faded(
                palette.POSITIVE if weights[row, column] > 0 else palette.NEGATIVE, 0.1 + 0.75 * size
            )
            lines.append(_Line(starts[column], ends[row], packed(colour), max(1, px(4 * size))))
    return sorted(lines, key=lambda line: line.thickness)
