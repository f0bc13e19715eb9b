"""Finds room for labels, first come first served. All lengths are in points."""

from functools import lru_cache
from typing import Any

import numpy as np
import shapely
from numpy.typing import ArrayLike, NDArray

from riskclass.readings import Floats

# Right and left read best, then above and below, then the corners.
_BEARINGS = np.radians([0, 180, 90, 270, 35, 325, 145, 215])
_SIDES = np.column_stack([np.cos(_BEARINGS), np.sin(_BEARINGS)])
_SIDES /= np.abs(_SIDES).max(axis=1, keepdims=True)
_TRIED_AT_ONCE = 64


class Room:
    """The part of a map that is still free. Boxes are rows of left, bottom, right and top."""

    def __init__(self, width: float, height: float) -> None:
        far = np.inf
        edges = [
            (-far, -far, 1, far),
            (-far, -far, far, 1),
            (width - 1, -far, far, far),
            (-far, height - 1, far, far),
        ]
        self._taken = self._uncrossable = np.transpose(edges)

    def take(self, boxes: ArrayLike, crossable: bool = False) -> None:
        """A line that must get through may cross what is `crossable`."""
        columns = np.reshape(boxes, (-1, 4)).T
        self._taken = np.concatenate([self._taken, columns], axis=1)
        if not crossable:
            self._uncrossable = np.concatenate([self._uncrossable, columns], axis=1)

    def are_free(self, boxes: Floats, crossing: bool = False) -> NDArray[np.bool_]:
        """Which of these are on the map and touch nothing."""
        left, bottom, right, top = boxes.T[..., np.newaxis]
        taken = self._uncrossable if crossing else self._taken
        touched = (taken[0] < right) & (taken[2] > left) & (taken[1] < top) & (taken[3] > bottom)
        return np.asarray(~touched.any(axis=1))

    def claim(self, choices: Floats) -> list[float]:
        """Take the first of these boxes that is free, if any is."""
        for start in range(0, len(choices), _TRIED_AT_ONCE):
            boxes = choices[start : start + _TRIED_AT_ONCE]
            for box in boxes[self.are_free(boxes)]:
                self.take(box)
                return list(box.tolist())
        return []

    def claim_line(self, start: Floats, end: Floats, skip: float, crossing: bool) -> bool:
        """Take a line, less its first `skip` points, if it crosses nothing."""
        length = np.hypot(*(end - start))
        boxes = centred(start + np.outer(np.arange(skip, length, 2) / length, end - start), 1, 1)
        if is_clear := bool(self.are_free(boxes, crossing).all()):
            self.take(boxes, crossable=True)
        return is_clear


def centred(points: ArrayLike, width: float, height: float) -> Floats:
    points, half = np.reshape(points, (-1, 2)), np.array([width / 2, height / 2])
    return np.concatenate([points - half, points + half], axis=1)


def around(point: ArrayLike, width: float, height: float, gaps: ArrayLike) -> Floats:
    """For each gap, boxes that keep so far from the point on every side, the best placed first."""
    reaches = np.reshape(gaps, (-1, 1, 1)) + np.array([width / 2, height / 2])
    return centred(np.add(point, _SIDES * reaches), width, height)


@lru_cache(maxsize=8)
def offsets_within(reach: float, step: float) -> Floats:
    """The points of a lattice about the origin, nearest first."""
    count = round(reach / step)
    offsets = np.mgrid[-count : count + 1, -count : count + 1].reshape(2, -1).T * step
    return np.asarray(offsets[np.argsort(np.hypot(*offsets.T), kind="stable")], dtype=float)


def homes_of(polygons: NDArray[Any], owners: NDArray[np.intp]) -> dict[int, shapely.Geometry]:
    """Where each area is labelled: on its largest part, or an archipelago in the sea among its islands."""
    sizes, land = shapely.area(polygons), shapely.STRtree(polygons)
    homes = {}
    for owner in np.unique(owners[sizes > 0]).tolist():
        parts = np.flatnonzero((owners == owner) & (sizes > 0))
        homes[owner] = polygons[parts[sizes[parts].argmax()]]
        if sizes[parts].max() < 0.4 * sizes[parts].sum():
            middle = shapely.geometrycollections(polygons[parts]).centroid
            if not land.query(middle, "intersects").size:
                homes[owner] = middle.buffer(12)
    return homes


def spots_in(polygon: shapely.Geometry, stray: float) -> Floats:
    """Points inside a polygon, from its roomiest place outwards, then for a small one some beside it."""
    west, south, east, north = polygon.bounds
    circle = shapely.maximum_inscribed_circle(polygon, max(east - west, north - south) / 20)
    middle = shapely.get_coordinates(circle)[0]
    spots = middle + offsets_within(45, 3)
    shapely.prepare(polygon)
    inside = shapely.contains_xy(polygon, *spots.T)
    beside = ~inside & (np.hypot(*(spots - middle).T) < stray)
    return np.concatenate([spots[inside], spots[beside]])


def spread_apart(points: Floats, size: float) -> Floats:
    """Move each point a little way, if that takes its symbol off those of the points before it."""
    moved, offsets = points.copy(), offsets_within(1.75 * size, size / 4)
    for at in range(1, len(points)):
        if np.hypot(*(moved[:at] - points[at]).T).min() >= size:
            continue
        near = moved[:at][np.abs(moved[:at] - points[at]).max(axis=1) < 3 * size]
        gaps = np.linalg.norm((points[at] + offsets)[:, np.newaxis] - near, axis=2)
        moved[at] += offsets[np.argmax((gaps >= size).all(axis=1))]
    return moved
