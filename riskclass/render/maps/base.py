"""The map that all products draw on: land, areas, markers, labels, scale and north."""

from collections.abc import Iterator, Mapping, Sequence
from functools import cache
from itertools import compress, groupby, pairwise, product

import numpy as np
import shapely
from numpy.typing import ArrayLike

from riskclass.geo.frame import Frame, land_around
from riskclass.geo.grid import round_lengths
from riskclass.geo.region import Keep, Region, keep_nothing
from riskclass.i18n import _
from riskclass.readings import Floats
from riskclass.render.maps import content, labels
from riskclass.render.maps.labels import Room, around, centred
from riskclass.render.maps.lettering import shortened, text_width, wrapped
from riskclass.render.maps.marks import (
    POINTS_PER_MM,
    Backdrop,
    Cells,
    Group,
    Mark,
    Outline,
    Patch,
    Point,
    Stroke,
    Text,
)
from riskclass.render.palette import INK, MUTED
from riskclass.render.words import name_of

_SEA, _OTHER_LAND, _OWN_LAND, _BORDER = "#f1f6fa", "#dfe1e0", "#fbfaf6", "#2f3843"
_MARGIN = 0.035
_INSET = 42
_MARKER_SIZES = ((30, 9.5), (130, 8), (np.inf, 3.6))
"""Up to so many markers are drawn at this size."""
_MOST_NAMED_DOTS = 40
_NAME_SIZE = 6.2
_MOST_NAMED_AREAS = 40
_MOST_URGENT = 15
_NEAR, _FAR = (7, 14, 22), (7, 14, 22, 30, 39, 49, 60)


class BaseMap:
    """A region as seen in some frames, in a space given in mm. Later frames are insets of the first."""

    def __init__(
        self,
        region: Region,
        frames: Sequence[Frame],
        width: float = 180,
        height: float = 150,
        keep: Keep = keep_nothing,
    ) -> None:
        self.frames, self.width, self.height = frames, width, height
        main, *insets = frames
        left = _INSET + 1.5 if insets else 0
        self._panels = [_Panel(region, main, (left, 0, width - left, height), keep)]
        for row, frame in enumerate(insets, 1):
            step = (height + 1.5) / len(insets)
            self._panels.append(
                _Panel(region, frame, (0, height + 1.5 - row * step, _INSET, step - 1.5), keep)
            )

    def shows(self, area_id: str) -> bool:
        return any(area_id in panel.homes for panel in self._panels)

    def marks(self, layers: content.MapContent, zoom: float = 1) -> list[Mark]:
        """Symbols and text are `zoom` times their size, for a map to be shown that much smaller."""
        rasters: Sequence[content.Raster | None] = layers.rasters or [None] * len(self._panels)
        return [
            panel.marks(layers, raster, zoom) for panel, raster in zip(self._panels, rasters, strict=False)
        ]


class _Panel:
    """One frame, with its outlines in points, ready to be drawn for any number of days."""

    def __init__(
        self, region: Region, frame: Frame, place: tuple[float, float, float, float], keep: Keep
    ) -> None:
        left, bottom, width, height = (mm * POINTS_PER_MM for mm in place)
        self._corner, self.size = (left, bottom), np.array([width, height])
        self.frame = frame.widened(width / height, _MARGIN)
        self.scale = width / (self.frame.bounds[2] - self.frame.bounds[0])

        def shown(polygons: Floats) -> Floats:
            return np.asarray(
                shapely.clip_by_rect(shapely.transform(polygons, self.points), 0, 0, width, height)
            )

        polygons, owners = self.frame.polygons(region)
        polygons = shown(polygons)
        self._edge, self._own_land = Outline.of(shapely.box(0, 0, width, height)), Outline.of(polygons, keep)
        self._outlines = {region.areas[at].id: Outline.of(polygons[owners == at]) for at in np.unique(owners)}
        self._borders = Stroke(self._own_land, _BORDER, 0.45 if len(region.areas) < 60 else 0.38)
        other_land = Outline.of(shown(land_around(region, self.frame, keep)), keep)
        ground = [Patch(other_land, _OTHER_LAND), Patch(self._own_land, _OWN_LAND)]
        self._ground = Backdrop(ground, width, height, _SEA)
        self._hatched_ground = Backdrop([*ground, content.hatching(self._own_land)], width, height, _SEA)
        corners = [(0, 0), (width, 0), (width, height), (0, height), (0, 0)]
        self._sides = [Stroke(Outline.through(*ends), MUTED, 0.6) for ends in pairwise(corners)]
        homes = labels.homes_of(polygons, owners)
        self.spots_in = cache(labels.spots_in)
        self.homes = {region.areas[at].id: (region.areas[at], home) for at, home in homes.items()}

    def points(self, metres: Floats) -> Floats:
        return np.asarray((metres - self.frame.bounds[:2]) * self.scale)

    def marks(self, layers: content.MapContent, raster: content.Raster | None, zoom: float) -> Group:
        marks: list[Mark] = [self._hatched_ground if layers.hatched else self._ground]
        if raster is not None:
            left, bottom, right, top = self.points(np.reshape(raster.bounds, (2, 2))).ravel()
            within = self._own_land if raster.clipped else self._edge
            marks.append(Cells(raster.rgba, (left, bottom, right, top), within))
        marks += [
            *self._fills(layers.fills),
            *self._sides,
            Group(_Overlay(self, zoom).of(layers), [(0, 0)], zoom),
        ]
        return Group(marks, [self._corner])

    def _fills(self, fills: Mapping[str, content.Fill]) -> Iterator[Mark]:
        shown = [(outline, fills[area_id]) for area_id, outline in self._outlines.items() if area_id in fills]
        for outline, fill in shown:
            yield from content.filled(outline, fill)
        yield self._borders
        for outline, fill in shown:
            yield from content.rim(outline, fill)


class _Overlay:
    """The symbols and text over a panel, which share out its room. Their points are `zoom` of the panel's."""

    def __init__(self, panel: _Panel, zoom: float) -> None:
        self._panel, self._zoom, self._size = panel, zoom, panel.size / zoom
        self._room = Room(*self._size)
        self._marks: list[Mark] = []

    def of(self, layers: content.MapContent) -> list[Mark]:
        self._add_scale()
        self._add_north()
        markers, points = self._locate(layers.markers)
        size = next(size for most, size in _MARKER_SIZES if len(markers) <= most)
        is_legible = size >= content.LEGIBLE
        points = self._moved_apart(points, size) if is_legible else points
        shown = list(zip(markers, points, strict=True))
        for symbol, alike in groupby(reversed(shown), lambda each: each[0].symbol):
            self._marks.append(content.symbols(symbol, [(x, y) for _marker, (x, y) in alike], size))
        # Badges give way to numbered markers, but not to a crowd of dots.
        boxes = centred(points, size, size)
        self._room.take(boxes if is_legible else [], crossable=True)
        self._add_badges(layers.badges)
        self._room.take([] if is_legible else boxes, crossable=True)
        named = [each for each in shown if each[0].label]
        for rank, (marker, point) in enumerate(named if is_legible else named[:_MOST_NAMED_DOTS]):
            is_urgent = rank < _MOST_URGENT and marker.symbol == named[0][0].symbol
            self._marks += name_point(self._room, shortened(marker.label), point, size / 2 + 0.8, is_urgent)
        return self._marks

    def _points(self, lon: ArrayLike, lat: ArrayLike) -> Floats:
        return self._panel.points(np.column_stack(self._panel.frame.project(lon, lat))) / self._zoom

    def _locate(self, markers: Sequence[content.Marker]) -> tuple[list[content.Marker], Floats]:
        points = self._points([marker.lon for marker in markers], [marker.lat for marker in markers])
        inside = ((points >= 0) & (points <= self._size)).all(axis=1)
        return list(compress(markers, inside)), points[inside]

    def _moved_apart(self, true: Floats, size: float) -> Floats:
        """Move markers that would hide each other, each on a line to its true place."""
        moved = labels.spread_apart(true, size + 0.6)
        for at in np.flatnonzero(np.hypot(*(moved - true).T) > size / 2):
            self._marks.append(Stroke(Outline.through(true[at], moved[at]), INK, 0.5))
        return moved

    def _add_scale(self) -> None:
        scale = self._panel.scale / self._zoom
        longest = min(self._size[0] / 3, 100) / scale
        metres = max(length for length in round_lengths(longest) if length <= longest)
        left, right = 9, 9 + metres * scale
        bar = Outline.through((left, 12), (left, 9), (right, 9), (right, 12))
        words = f"{metres / 1000:g} km" if metres >= 1000 else f"{metres:g} m"
        self._marks += [Stroke(bar, INK, 0.7), *_lines(words, (left, 15, right, 15))]
        self._room.take([0, 0, right + 3, 21])

    def _add_north(self) -> None:
        """The arrow follows the meridian where it stands, which leans on a map of a continent."""
        foot, frame = self._size - (15, 30), self._panel.frame
        lon, lat = frame.degrees(*(foot * self._zoom / self._panel.scale + frame.bounds[:2]))
        along = self._points(lon, lat + 0.01)[0] - foot
        if np.isfinite(along).all():
            along /= np.hypot(*along)
            across = np.array([along[1], -along[0]])
            corners = [foot + 13 * along, foot + 3.5 * across, foot + 3 * along, foot - 3.5 * across]
            x, y = foot + 19 * along
            arrow = Patch(Outline.of(shapely.Polygon(corners)), MUTED)
            self._marks += [arrow, *_lines(_("N"), (x, y, x, y), bold=True, colour=MUTED)]
        self._room.take(centred((foot[0], foot[1] + 12), 24, 30))

    def _add_badges(self, badges: Mapping[str, content.Symbol]) -> None:
        """Each area's badge near its middle, and its name under or near that if the areas are few."""
        homes = self._panel.homes
        are_few = len(homes.keys() & badges.keys()) <= _MOST_NAMED_AREAS
        size = 9 if are_few else 7
        places: dict[content.Symbol, list[Point]] = {}
        unnamed = []
        for area_id, symbol in badges.items():
            if area_id not in homes:
                continue
            area, home = homes[area_id]
            spots = self._panel.spots_in(home, 13 if are_few else 7) / self._zoom
            name = "\n".join(wrapped(shortened(name_of(area), 44), 62, _NAME_SIZE, bold=True))
            named = self._name_area(name, spots, size) if are_few else []
            if box := named or self._room.claim(centred(spots, size + 1, size + 1)):
                point = (box[0] + box[2]) / 2, box[3] - size / 2
                places.setdefault(symbol, []).append(point)
                if are_few and not named:
                    unnamed.append((name, np.array(point)))
        for name, middle in unnamed:
            self._marks += name_point(self._room, name, middle, size / 2 + 1.2, is_urgent=True, bold=True)
        self._marks += [content.symbols(symbol, points, size) for symbol, points in places.items()]

    def _name_area(self, name: str, spots: Floats, badge: float) -> list[float]:
        """Write the name where there is also room for a badge above it, and return the box of both."""
        width, height = (
            text_width(name, _NAME_SIZE, bold=True) + 2,
            (name.count("\n") + 1) * _NAME_SIZE * 1.2 + 3,
        )
        if box := self._room.claim(centred(spots - (0, height / 2), max(width, badge), height + badge)):
            self._marks += _lines(name, (*box[:3], box[3] - badge), bold=True)
        return box


def name_point(
    room: Room, name: str, point: Floats, gap: float, is_urgent: bool, bold: bool = False
) -> list[Mark]:
    """The name beside a symbol, or else a little way off on a line, or else not at all.

    An urgent name goes further, and its line may cross markers.
    """
    size = text_width(name, _NAME_SIZE, bold) + 1.5, (name.count("\n") + 1) * (_NAME_SIZE + 1.5)
    if box := room.claim(around(point, *size, gap)):
        return _lines(name, box, bold)
    boxes = around(point, *size, np.add(gap, _FAR if is_urgent else _NEAR))
    for crossing, box in product(
        [False, True] if is_urgent else [False], boxes[room.are_free(boxes)].tolist()
    ):
        end = np.clip(point, box[:2], box[2:])
        if room.claim_line(point, end, gap + 2, crossing):
            room.take(box)
            start = point + (end - point) * (gap - 0.8) / np.hypot(*(end - point))
            return [Stroke(Outline.through(start, end), INK, 0.5), *_lines(name, box, bold)]
    return []


def _lines(text: str, box: Sequence[float], bold: bool = False, colour: str = INK) -> list[Mark]:
    lines, leading = text.split("\n"), 1.15 * _NAME_SIZE
    x, y = (box[0] + box[2]) / 2, (box[1] + box[3]) / 2
    first = y + leading * (len(lines) - 1) / 2 - 0.36 * _NAME_SIZE  # A capital is 0.73 of the size high.
    return [
        Text(line, x, first - row * leading, _NAME_SIZE, colour, bold, "center", halo=True)
        for row, line in enumerate(lines)
    ]
