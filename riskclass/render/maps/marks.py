"""What a drawing is made of. Later marks cover earlier ones. Lengths are in points, from the lower left.

`painter.py` turns marks into pixels, and `vectors.py` into a matplotlib figure.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import accumulate, pairwise
from typing import Any, Literal, Self

import numpy as np
import shapely
from numpy.typing import ArrayLike, NDArray

from riskclass.geo.region import Keep
from riskclass.render.palette import INK

Box = tuple[float, float, float, float]
"""Left, bottom, right and top."""
Point = tuple[float, float]

POINTS_PER_MM = 72 / 25.4


def in_runs(points: NDArray[Any], lengths: Iterable[int]) -> list[NDArray[Any]]:
    """As `np.split`, which takes five times as long over a coast's thousands of rings."""
    return [points[start:end] for start, end in pairwise(accumulate(lengths, initial=0))]


@dataclass(frozen=True, eq=False)
class Outline:
    """Keep one that is drawn again: the painter remembers its pixels for as long as it lives."""

    rings: Sequence[NDArray[np.float64]]
    """Each outer ring runs anticlockwise, and is followed by its holes, which run clockwise."""
    keep: Keep | None = None
    """Where the pixels of a long coast wait for the next run."""

    @classmethod
    def of(cls, polygons: ArrayLike, keep: Keep | None = None) -> Self:
        return cls.along(shapely.get_rings(shapely.orient_polygons(shapely.get_parts(polygons))), keep)

    @classmethod
    def along(cls, rings: ArrayLike, keep: Keep | None = None) -> Self:
        return cls(in_runs(shapely.get_coordinates(rings), shapely.get_num_coordinates(rings).tolist()), keep)

    @classmethod
    def through(cls, *points: ArrayLike) -> Self:
        return cls([np.array(points, float)])


@dataclass(frozen=True)
class Patch:
    outline: Outline
    colour: str
    pattern: Literal["", "/", "-", "."] = ""
    """With a pattern, only its lines or dots have the colour."""
    opacity: float = 1


@dataclass(frozen=True)
class Stroke:
    outline: Outline
    colour: str
    width: float


@dataclass(frozen=True)
class Text:
    line: str
    x: float
    y: float
    size: float
    colour: str = INK
    bold: bool = False
    anchor: Literal["left", "center", "middle"] = "left"
    """The point is at the left or the centre of the baseline, or in the middle of the ink."""
    halo: bool = False


@dataclass(frozen=True, eq=False)
class Cells:
    rgba: NDArray[np.uint8]
    """With rows from the top."""
    box: Box
    within: Outline


@dataclass(frozen=True)
class Group:
    """Marks that are drawn once about each of some places."""

    marks: Sequence["Mark"]
    places: Sequence[Point]
    zoom: float = 1


@dataclass(frozen=True, eq=False)
class Backdrop:
    """Marks on a coloured rectangle at the origin. Like an outline, one that is kept is painted once."""

    marks: Sequence["Mark"]
    width: float
    height: float
    colour: str


Mark = Patch | Stroke | Text | Cells | Group | Backdrop
