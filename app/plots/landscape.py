"""The landscape's plots."""

from collections.abc import Container
from typing import Any, NamedTuple

import numpy as np

from swingup.app import palette
from swingup.app.names import CLOUD, ELLIPSE, GRADIENT, NATURAL, PLAIN
from swingup.app.palette import faded
from swingup.app.plots.plot import Axis, Image, Plot, Series, point, quantity
from swingup.policy.explain.landscape import LIMITS, PATH_STEPS, Gains, Survey, cell_centres
from swingup.sim.physics import Array

_DEPTHS = np.array([0.4, 1, 2, 4, 6, 9, 14])  # of the contours, below the top
_COLOURED_DEPTH = 14
_ARROWS = 6  # of a path's steps; more heads would crowd the top
LAYER_COLOURS = {
    GRADIENT: palette.CHALK,
    CLOUD: palette.CLOUD,
    ELLIPSE: palette.NATURAL_PATH,
    PLAIN: palette.PLAIN_PATH,
    NATURAL: palette.NATURAL_PATH,
}
_ABOUT = (
    "Each point is a policy: force = one weight × angle + the other × spin + noise. The lighter it is, the "
    "more return its carts earn, on average. The learner never sees this map. Click or drag to move the "
    "policy."
)


class Terrain(NamedTuple):
    image: Image
    contours: Series
    top: Series
    height: float  # of the top


def terrain_of(returns: Array) -> Terrain:
    from contourpy import contour_generator

    (across, up), most = cell_centres(returns.shape), float(returns.max())
    tracer = contour_generator(across, up, returns, line_type="ChunkCombinedNan")
    pieces = [
        np.array(tracer.lines(most - depth)[0][0], float).reshape(-1, 2)
        for depth in _DEPTHS
        if most - depth > returns.min()
    ]
    xs, ys = np.concatenate([part for each in pieces for part in (each, [[np.nan] * 2])]).T.copy()
    row, column = np.unravel_index(returns.argmax(), returns.shape)
    span = most - _COLOURED_DEPTH, most
    return Terrain(
        Image.of(
            "expected return",
            returns,
            palette.HILL_RAMP,
            span,
            f"return {span[0]:.0f} or less",
            f"{most:.0f}",
        ),
        Series("contours", xs, ys, faded(palette.CHALK, 0.3), size=1),
        Series("the best policy", *point(across[column], up[row]), palette.CHALK, "cross", 7),
        most,
    )


def map_plot(terrain: Terrain, chosen: Gains, survey: Survey | None, layers: Container[str]) -> Plot:
    series = [terrain.contours, terrain.top, *(_layers(survey, layers) if survey else ())]
    series.append(Series("this policy", *point(*chosen), palette.CHALK, "dots", 6))
    axes = Axis("weight on the angle (N/rad)", LIMITS[0]), Axis("weight on the spin (N·s/rad)", LIMITS[1])
    title = "Expected return of every policy with two weights"
    return Plot(title, *axes, series, terrain.image, is_square=True, legend="on paper", about=_ABOUT)


def _layers(survey: Survey, layers: Container[str]) -> list[Series]:
    """The gradient and its estimates are drawn as the plain steps that they would give."""
    here, rate = np.array(survey.point)[:, None], survey.ascent.ascent_rate
    series = []

    def add(layer: str, points: Array, **options: Any) -> None:
        if layer in layers:
            series.append(Series(layer, points[0], points[1], LAYER_COLOURS[layer], **options))

    add(ELLIPSE, here + survey.slope.ellipse(survey.ascent.kl_radius), size=1.3)
    for layer, path in ((PLAIN, survey.plain), (NATURAL, survey.natural)):
        gains = path.gains.clip(-1e3, 1e3)
        first = gains[:, : _ARROWS + 1]
        add(layer, first[:, 1:], kind="arrow", size=2.4, tails=tuple(first[:, :-1]))
        add(layer, gains[:, _ARROWS:].copy(), size=2.4)
    add(CLOUD, here + rate * survey.cloud, kind="dots", size=2)
    add(GRADIENT, here + rate * survey.slope.gradient[:, None], kind="arrow", size=3, tails=tuple(here))
    return series


def climb_plot(terrain: Terrain, survey: Survey, layers: Container[str]) -> Plot:
    paths = {PLAIN: survey.plain, NATURAL: survey.natural}
    series = [
        Series(
            "the best",
            np.array([0.0, PATH_STEPS]),
            np.full(2, terrain.height),
            faded(palette.MUTED, 0.7),
            size=1,
        ),
        *(
            Series(
                name,
                np.arange(len(path.returns), dtype=float),
                path.returns,
                LAYER_COLOURS[name],
                is_named=True,
            )
            for name, path in paths.items()
            if name in layers
        ),
    ]
    return Plot(
        "Return along the path",
        Axis("updates", (0, 1.04 * PATH_STEPS)),
        quantity("expected return"),
        series,
        about="The height of the map at each point of a path. The grey line is the best that any policy "
        "earns.",
    )
