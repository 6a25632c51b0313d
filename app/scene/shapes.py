"""A list of shapes for shaders/shape.vert, given in metres and painted in order."""

from typing import TypeAlias

import numpy as np

from swingup.app.palette import Colour
from swingup.app.scene.camera import Camera
from swingup.sim.physics import Array, Real

Point: TypeAlias = tuple[Real, Real]
_FIELDS = 13


class Shapes:
    def __init__(self) -> None:
        self._blocks: list[Array] = []

    def bar(
        self,
        start: Point,
        end: Point,
        colour: Colour,
        *,
        half_width: Real = 0.0,
        end_half_width: Real = None,
        rounding: Real = 0.0,
        blur: float = 0.0,
        opacity: Real = 1.0,
        gloss: float = 0.0,
    ) -> None:
        """One shape, or one for each element if start[0] is an array."""
        form = half_width, half_width if end_half_width is None else end_half_width, rounding, blur
        red, green, blue, alpha = colour.now
        fields = (*start, *end, *form, red, green, blue, alpha * opacity, gloss)
        if isinstance(start[0], np.ndarray):
            block = np.empty((len(start[0]), _FIELDS))
            for column, values in enumerate(fields):
                block[:, column] = values
        else:
            block = np.array([fields])
        self._blocks.append(block)

    def disc(
        self, centre: Point, radius: float, colour: Colour, *, blur: float = 0, gloss: float = 0
    ) -> None:
        self.bar(centre, centre, colour, rounding=radius, blur=blur, gloss=gloss)

    def instances(self, camera: Camera, pixel_ratio: float) -> Array:
        table = np.concatenate(self._blocks)
        table[:, 0:4:2], table[:, 1:4:2] = camera.from_centre(table[:, 0:4:2], table[:, 1:4:2])
        table[:, 4:8] *= camera.scale
        table[:, :8] *= pixel_ratio
        table[:, 7] += 1  # every edge is at least one pixel soft
        return table.astype(np.float32)
