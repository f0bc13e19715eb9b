"""What can be shown on a map, and the marks of its symbols and fills."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import lru_cache

import numpy as np
import shapely
from numpy.typing import NDArray

from riskclass.geo.frame import Bounds
from riskclass.render.maps.lettering import ink_of
from riskclass.render.maps.marks import Group, Mark, Outline, Patch, Point, Stroke, Text
from riskclass.render.palette import INK, ink_on, rgb

LEGIBLE = 7
"""The smallest symbol that can hold text."""

_SHAPES = {
    "o": shapely.Point(0, 0).buffer(0.5),
    "s": shapely.box(-0.5, -0.5, 0.5, 0.5),
    "D": shapely.Point(0, 0).buffer(0.5**0.5, quad_segs=1),
    "v": shapely.Polygon([(-0.5, 0.5), (0, -0.5), (0.5, 0.5)]),
    "X": shapely.MultiLineString([[(-0.37, side), (0.37, -side)] for side in (-0.37, 0.37)]).buffer(
        0.18, cap_style="flat"
    ),
}


@dataclass(frozen=True)
class Symbol:
    colour: str
    text: str = ""
    """Up to three characters inside it, such as a class number."""
    shape: str = "o"
    """A circle, square, diamond, triangle or cross: o, s, D, v or X."""
    hollow: bool = False
    hatched: bool = False


@dataclass(frozen=True)
class Marker:
    lon: float
    lat: float
    label: str
    symbol: Symbol


@dataclass(frozen=True, eq=False)
class Raster:
    """An image in the projection of its frame, with rows from north to south."""

    rgba: NDArray[np.uint8]
    bounds: Bounds
    clipped: bool = True
    """Shown only inside the region."""


@dataclass(frozen=True)
class Fill:
    """How an area is painted. The marks show even where there is no room for its badge."""

    colour: str
    striped: bool = False
    dotted: bool = False
    outlined: bool = False


@dataclass(frozen=True)
class MapContent:
    markers: Sequence[Marker] = ()
    """The most important first: they keep their exact place, and get their labels first."""
    rasters: Sequence[Raster] = ()
    """One for each frame."""
    hatched: bool = False
    """Where no raster or fill covers the region, it is hatched as having no data."""
    fills: Mapping[str, Fill] = field(default_factory=dict)
    """By area id."""
    badges: Mapping[str, Symbol] = field(default_factory=dict)
    """By area id, the most important first. An area with a badge also has its name, room allowing."""


@dataclass(frozen=True)
class LegendEntry:
    symbol: Symbol | Fill
    label: str
    detail: str = ""


def class_image(classes: NDArray[np.uint8], colours: Sequence[str]) -> NDArray[np.uint8]:
    """Colour a raster of class numbers; 0 stays clear. `colours` is indexed by class number."""
    table = [(*rgb(colour), 255 if number else 0) for number, colour in enumerate(colours)]
    return np.array(table, np.uint8).take(classes, axis=0)


def hatching(outline: Outline) -> Patch:
    """The mark of ground with no data."""
    return Patch(outline, "#b4b7b9", "/")


def filled(outline: Outline, fill: Fill) -> list[Mark]:
    """Without its `rim`, which goes over its neighbours."""
    ink = ink_on(fill.colour)
    stripes, dots = Patch(outline, ink, "-", 0.7), Patch(outline, ink, ".", 0.7)
    return [Patch(outline, fill.colour), *[stripes] * fill.striped, *[dots] * fill.dotted]


def rim(outline: Outline, fill: Fill) -> list[Mark]:
    return [Stroke(outline, INK, 1.6)] if fill.outlined else []


def sample(shown: Symbol | Fill, x: float, y: float, size: float) -> Group:
    """For a legend."""
    if isinstance(shown, Symbol):
        return symbols(shown, [(x, y)], size)
    outline = Outline.of(shapely.box(-size, -0.6 * size, size, 0.6 * size))
    return Group([*filled(outline, shown), *rim(outline, shown)], [(x, y)])


def symbols(symbol: Symbol, places: Sequence[Point], size: float) -> Group:
    """One symbol at many places. Its text is left out where it would be too small to read."""
    return Group(_marks_of(symbol, size), places)


@lru_cache(maxsize=256)
def _marks_of(symbol: Symbol, size: float) -> list[Mark]:
    fill = "#ffffff" if symbol.hollow else symbol.colour
    edge, edge_width = (symbol.colour, size / 7) if symbol.hollow else (INK, min(0.6, size / 12))
    inside = _grown(symbol.shape, size, -edge_width / 2)
    marks: list[Mark] = [
        Patch(_grown(symbol.shape, size, min(1, size / 8)), "#ffffff"),  # Against ground of its own colour.
        Patch(_grown(symbol.shape, size, edge_width / 2), edge),
        Patch(inside, fill),
    ]
    if symbol.hatched:
        marks.append(hatching(inside))
    if symbol.text and size >= LEGIBLE:
        extent = size * {1: 0.56, 2: 0.7}.get(len(symbol.text), 0.88)
        marks.append(
            Text(symbol.text, 0, 0, extent / ink_of(symbol.text, True)[1], ink_on(fill), True, "middle")
        )
    return marks


@lru_cache(maxsize=256)
def _grown(shape: str, size: float, margin: float) -> Outline:
    scaled = shapely.transform(_SHAPES[shape], lambda corners: corners * size)
    return Outline.of(scaled.buffer(margin, join_style="mitre"))
