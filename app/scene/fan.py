"""Many recorded carts at once, each in a colour that says how well it did."""

from itertools import pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from swingup.app import palette
from swingup.app.cart.pose import Pose
from swingup.app.palette import Colour
from swingup.app.scene import figure
from swingup.app.scene.camera import Camera
from swingup.app.scene.shapes import Shapes
from swingup.sim.physics import Array
from swingup.sim.plant import Plant

_NOISE_HEIGHT = 0.1


class Picked(NamedTuple):
    """The cart that stands out from the others."""

    x: float
    thetas: Array  # [rods]
    colour: Colour | None = None  # with none, it is drawn in full
    mean: float = 0  # its forces, in force limits
    noise: float = 0


class Fan(NamedTuple):
    xs: Array
    thetas: Array  # [rods, carts]
    opacities: Array
    ramp: tuple[Colour, ...]
    shades: NDArray[np.int64]  # each cart's place on the ramp
    picked: Picked | None = None


def compose_fan(fan: Fan, plant: Plant, camera: Camera, ui_scale: float) -> Shapes:
    shapes, size = Shapes(), plant.length
    figure.draw_track(shapes, camera, size, plant.rail_limit, ui_scale)
    level = size * (figure.CART_TOP + figure.CART_BOTTOM) / 2
    for shade in np.unique(fan.shades):
        x, thetas, opacity = (each[..., fan.shades == shade] for each in fan[:3])
        joints, colour = Pose(x, thetas, plant.pole_length).joints, fan.ramp[shade]
        ends = (x - 0.06 * size, level), (x + 0.06 * size, level)
        shapes.bar(*ends, colour, half_width=0.02 * size, rounding=0.02 * size, opacity=0.3 * opacity)
        for rod in pairwise(joints):
            shapes.bar(*rod, colour, rounding=0.009 * size, opacity=0.8 * opacity)
        shapes.bar(joints[-1], joints[-1], colour, rounding=0.024 * size, opacity=opacity)
    if (picked := fan.picked) and picked.colour:
        rods = list(pairwise(Pose(picked.x, picked.thetas, plant.pole_length).joints))
        for colour, rounding in ((palette.TEXT, 0.032), (picked.colour, 0.022)):
            for rod in rods:
                shapes.bar(*rod, colour, rounding=rounding * size)
    elif picked:
        figure.draw_cart(shapes, picked.x, size)
        figure.draw_arrow(shapes, picked.x, figure.FORCE_HEIGHT, picked.mean, size, palette.FORCE)
        figure.draw_arrow(shapes, picked.x, _NOISE_HEIGHT, picked.noise, size, palette.NOISE)
        figure.draw_rods(shapes, Pose(picked.x, picked.thetas, plant.pole_length), plant)
    return shapes
