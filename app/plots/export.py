"""Plots as files: CSV for the numbers, and PNG or SVG on white, with every axis labelled."""

import io
import math
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from swingup.app.plots.plot import Axis, Plot, Series
from swingup.policy.store.storage import write_atomically, write_table

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from PIL.Image import Image

SUFFIXES = ".png", ".svg", ".csv"
_STYLE: dict[Any, Any] = {
    "text.parse_math": False,  # a name with dollars in it is still a name
    "svg.fonttype": "none",
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.titlesize": "medium",
    "legend.fontsize": "small",
    "legend.frameon": False,
    "grid.alpha": 0.25,
}
_MARKERS = {"dots": "o", "ring": "o", "cross": "x"}
_MOST_IN_LEGEND = 16


def save_plot(plot: Plot, path: Path, *, overwrite: bool) -> None:
    """The kind of file follows from its suffix."""
    if path.suffix.lower() == ".csv":
        write_table(path, _rows(plot), overwrite=overwrite)
    else:
        save_picture([plot], path, overwrite=overwrite)


def save_image(image: "Image", path: Path, *, overwrite: bool) -> None:
    content = io.BytesIO()
    image.save(content, "PNG")
    write_atomically(path, content.getvalue(), overwrite=overwrite)


def _rows(plot: Plot) -> Iterator[Sequence[object]]:
    if image := plot.image:
        yield plot.x.label, plot.y.label, image.label
        ys, xs = map(_centres, (plot.y, plot.x), image.values.shape)
        for y, values in zip(ys, image.values.tolist(), strict=True):
            yield from ((x, y, value) for x, value in zip(xs, values, strict=True))
        return
    has_band = any(series.band for series in plot.series)
    yield "series", plot.x.label, plot.y.label, *(("band low", "band high") if has_band else ())
    for series in plot.series:
        band = series.band or [np.full(len(series.xs), math.nan)] * 2 * has_band
        yield from ((series.name, *row) for row in np.transpose([series.xs, series.ys, *band]).tolist())


def _centres(axis: Axis, count: int) -> list[float]:
    assert axis.limits
    return [float(centre) for centre in np.linspace(*axis.limits, 2 * count + 1)[1::2]]


def save_picture(plots: Sequence[Plot], path: Path, *, overwrite: bool) -> None:
    """One above another, or in two columns if they are maps."""
    import matplotlib
    from matplotlib.figure import Figure

    columns = 2 if len(plots) > 1 and plots[0].image else 1
    rows, content = math.ceil(len(plots) / columns), io.BytesIO()
    has_legend = any(series.is_in_legend for plot in plots for series in plot.series)
    with matplotlib.rc_context(_STYLE):
        figure = Figure((10 if has_legend or columns > 1 else 6.4, 4 * rows), dpi=150, layout="constrained")
        for index, plot in enumerate(plots):
            _draw(figure.add_subplot(rows, columns, index + 1), plot)
        figure.savefig(content, format=path.suffix[1:].lower())
    write_atomically(path, content.getvalue(), overwrite=overwrite)


def _draw(axes: "Axes", plot: Plot) -> None:
    from matplotlib.colors import LinearSegmentedColormap
    from matplotlib.ticker import LogFormatter

    axes.set_title(plot.title)
    axes.grid(not plot.image)
    if image := plot.image:
        assert plot.x.limits
        assert plot.y.limits
        ramp = LinearSegmentedColormap.from_list("ramp", [colour.dark for colour in image.ramp])
        shown = axes.imshow(
            image.values,
            ramp.with_extremes(bad=image.blank.dark),
            aspect="auto",
            origin="lower",
            extent=(*plot.x.limits, *plot.y.limits),
        )
        shown.set_clim(*image.span)
        axes.figure.colorbar(shown, label=image.label)
    drawn = [(series, _draw_series(axes, series)) for series in plot.series]
    for letter, axis in zip("xy", (plot.x, plot.y), strict=True):
        if axis.knee:
            getattr(axes, f"set_{letter}scale")("function", functions=(axis.place, axis.value_at))
        else:
            axes.set(**{f"{letter}scale": axis.scale})
        if axis.scale != "linear":  # matplotlib's own labels there are in TeX, which is turned off
            ticked = getattr(axes, f"{letter}axis")
            ticked.set_major_formatter(lambda value, _: f"{value:,.7g}".replace("-", "−"))
            ticked.set_minor_formatter(LogFormatter(minor_thresholds=(1, 0.4)) if axis.scale == "log" else "")
        if axis.ticks and axis.scale == "linear":
            getattr(axes, f"set_{letter}ticks")(*zip(*axis.ticks, strict=True))
        axes.set(**{f"{letter}label": axis.label}, **{f"{letter}lim": axis.limits} if axis.limits else {})
    if plot.is_square:
        axes.set_aspect("equal")
    if named := [(series.name, artist) for series, artist in drawn if series.is_in_legend][:_MOST_IN_LEGEND]:
        names, artists = zip(*named, strict=True)
        legend = axes.legend(artists, ["-"] * len(names), loc="upper left", bbox_to_anchor=(1, 1))
        for text, name in zip(legend.get_texts(), names, strict=True):
            text.set_text(name)  # afterwards, since a label that starts with _ would be left out


def _draw_series(axes: "Axes", series: Series) -> object:
    from matplotlib.patches import FancyArrowPatch

    xs, ys, colour = series.xs, series.ys, series.colour.light
    if series.band:
        axes.fill_between(xs, *series.band, color=colour, alpha=0.18, linewidth=0)
    if series.kind == "bars":
        return axes.bar(xs, ys, series.size, color=colour)
    if series.kind == "mark":
        if series.is_named:
            place = axes.get_xaxis_transform()
            axes.text(xs[0], 0.02, series.name, transform=place, rotation=90, ha="right", color=colour)
        return axes.axvline(xs[0], color=colour, linewidth=1)
    if series.kind == "arrow":
        if series.is_named:
            axes.text(xs[0], ys[0], f" {series.name}", color=colour)
        style: dict[str, Any] = {
            "arrowstyle": "-|>",
            "mutation_scale": 10,
            "shrinkA": 0,
            "shrinkB": 0,
            "zorder": 3,
        }
        return [axes.add_artist(FancyArrowPatch(*ends, color=colour, **style)) for ends in series.arrows]
    if series.kind == "line":
        return axes.plot(xs, ys, color=colour, linewidth=0.8 * series.size)[0]
    fill = "none" if series.kind == "ring" else colour
    return axes.plot(xs, ys, _MARKERS[series.kind], color=colour, mfc=fill, markersize=1.6 * series.size)[0]
