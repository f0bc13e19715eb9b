"""Marks as a matplotlib figure, whose text stays text."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import shapely
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.image import AxesImage
from matplotlib.patches import PathPatch
from matplotlib.path import Path
from matplotlib.patheffects import withStroke

from riskclass.readings import Floats
from riskclass.render.figures import house_style, new_figure
from riskclass.render.maps.lettering import ink_of
from riskclass.render.maps.marks import (
    POINTS_PER_MM,
    Backdrop,
    Cells,
    Group,
    Mark,
    Outline,
    Patch,
    Stroke,
    Text,
)

_HATCHES = {"/": "//////", "-": "---", ".": "..."}
_IN_TURN: dict[str, Any] = {"zorder": 1, "clip_on": False}


@house_style()
def figure_of(marks: Sequence[Mark], width: float, height: float) -> Figure:
    """Of this size in points."""
    figure = new_figure(width / POINTS_PER_MM, height / POINTS_PER_MM, arranged=False)
    axes = figure.add_axes((0, 0, 1, 1), xlim=(0, width), ylim=(0, height))
    axes.set_axis_off()
    _add(axes, marks, np.zeros((1, 2)), 1)
    return figure


def _add(axes: Axes, marks: Sequence[Mark], origins: Floats, zoom: float) -> None:
    def path(outline: Outline) -> Path:
        return Path.make_compound_path(*(Path(at + ring * zoom) for at in origins for ring in outline.rings))

    def trace(outline: Outline, **style: Any) -> None:
        # `add_patch` would walk every segment in Python, to find limits.
        axes.add_artist(PathPatch(path(outline), joinstyle="round", snap=False, **style, **_IN_TURN))

    for mark in marks:
        match mark:
            case Patch(pattern=""):
                trace(mark.outline, facecolor=mark.colour, linewidth=0)
            case Patch():
                ink = mark.colour, mark.opacity
                trace(mark.outline, fill=False, hatch=_HATCHES[mark.pattern], edgecolor=ink, linewidth=0)
            case Stroke():
                trace(mark.outline, fill=False, edgecolor=mark.colour, linewidth=mark.width * zoom)
            case Text():
                _write(axes, mark, origins, zoom)
            case Cells():
                (left, bottom), (right, top) = origins[0] + np.reshape(mark.box, (2, 2)) * zoom
                image = AxesImage(axes, extent=(left, right, bottom, top), interpolation="nearest", zorder=1)
                image.set_data(mark.rgba)
                axes.add_image(image).set_clip_path(path(mark.within), axes.transData)
            case Group():
                places = origins[:, np.newaxis] + np.multiply(mark.places, zoom)
                _add(axes, mark.marks, places.reshape(-1, 2), zoom * mark.zoom)
            case Backdrop():
                paper = Patch(Outline.of(shapely.box(0, 0, mark.width, mark.height)), mark.colour)
                _add(axes, [paper, *mark.marks], origins, zoom)


def _write(axes: Axes, text: Text, origins: Floats, zoom: float) -> None:
    drop = ink_of(text.line, text.bold)[0] * text.size if text.anchor == "middle" else 0
    style: dict[str, Any] = {
        "size": text.size * zoom,
        "color": text.colour,
        "weight": "bold" if text.bold else "normal",
        "ha": "left" if text.anchor == "left" else "center",
        "path_effects": [withStroke(linewidth=2 * zoom, foreground="#ffffffe8")] if text.halo else [],
    }
    for x, y in origins + np.multiply((text.x, text.y - drop), zoom):
        axes.text(x, y, text.line, **style, **_IN_TURN)
