"""A region as the paths of an SVG map. Lengths are in the map's own units, from its top left corner."""

from base64 import b64encode
from collections.abc import Mapping, Sequence
from contextlib import nullcontext
from dataclasses import dataclass
from functools import lru_cache
from io import BytesIO
from pathlib import Path
from typing import Any

import numpy as np
import shapely
from numpy.typing import NDArray
from PIL import Image

from riskclass.atomic import read_json
from riskclass.geo.frame import Frame, frame_around, land_around
from riskclass.geo.region import Keep, Region, keep_nothing, kept_json
from riskclass.readings import Floats
from riskclass.render.maps.labels import homes_of
from riskclass.render.maps.marks import Outline
from riskclass.render.palette import rgb

WIDTH = 8000
"""Enough that whole numbers still draw a smooth coast at the closest zoom."""

_TOLERANCE = 1.5
_MARGIN = 0.04
_INSET = 1800
_GAP = 60
_HEIGHTS = (0.65 * WIDTH, 0.95 * WIDTH)

Point = tuple[int, int]


@dataclass(frozen=True)
class Box:
    x: float
    y: float
    width: float
    height: float


@dataclass(frozen=True)
class Surface:
    """A picture of a day's classes, clear where there is no data."""

    box: Box
    source: str


class Panel:
    """One frame, in its place on the map."""

    def __init__(self, region: Region, frame: Frame, box: Box, keep: Keep) -> None:
        self.box = box
        self._frame = frame.widened(box.width / box.height, _MARGIN)
        self.metres_per_unit = (self._frame.bounds[2] - self._frame.bounds[0]) / box.width
        basis = f"{frame} {box} {region.fingerprint}"
        other_land, outlines, homes = kept_json(keep, "site-map", basis, lambda: self._trace(region))
        self.other_land: str = other_land
        self.outlines: dict[str, str] = outlines
        self.homes: dict[str, Point] = {area_id: (x, y) for area_id, (x, y) in homes.items()}

    def locate(self, lon: float, lat: float) -> Point | None:
        (x, y), box = self._points(np.array(self._frame.project(lon, lat))), self.box
        is_inside = 0 <= x - box.x <= box.width and 0 <= y - box.y <= box.height
        return (round(x), round(y)) if is_inside else None

    def surface(self, raster: Path, colours: Sequence[str]) -> Surface:
        """From a GeoTIFF of classes, which need not have been made for this frame."""
        import rasterio
        from rasterio.vrt import WarpedVRT

        with (
            rasterio.open(raster) as tiff,
            nullcontext(tiff)
            if tiff.crs == self._frame.crs
            else WarpedVRT(tiff, crs=self._frame.crs) as flat,
        ):
            picture, (west, south, east, north) = Image.fromarray(flat.read(1)), flat.bounds
        picture.putpalette([part for colour in colours for part in rgb(colour)])
        picture.save(png := BytesIO(), "png", transparency=0)
        (left, top), (right, bottom) = self._points(np.array([[west, north], [east, south]])).tolist()
        source = f"data:image/png;base64,{b64encode(png.getvalue()).decode()}"
        return Surface(Box(left, top, right - left, bottom - top), source)

    def _trace(self, region: Region) -> tuple[str, dict[str, str], dict[str, Point]]:
        """The path of the land around, and each area's path and home."""
        polygons, owners = self._frame.polygons(region)
        polygons = self._on_map(polygons)
        outlines = {region.areas[at].id: _path(polygons[owners == at]) for at in np.unique(owners)}
        homes = {region.areas[at].id: _middle(home) for at, home in homes_of(polygons, owners).items()}
        return _path(self._on_map(land_around(region, self._frame))), outlines, homes

    def _points(self, metres: Floats) -> Floats:
        west, _south, _east, north = self._frame.bounds
        from_corner = (metres - (west, north)) * (1, -1) / self.metres_per_unit
        return np.asarray(from_corner + np.array([self.box.x, self.box.y]))

    def _on_map(self, polygons: NDArray[Any]) -> NDArray[Any]:
        box, placed = self.box, shapely.transform(polygons, self._points)
        return np.asarray(shapely.clip_by_rect(placed, box.x, box.y, box.x + box.width, box.y + box.height))


class Drawing:
    """Later frames are insets, down the left of the first."""

    width = WIDTH

    def __init__(self, region: Region, frames: Sequence[Frame], keep: Keep) -> None:
        main, *insets = frames
        west, south, east, north = main.bounds
        left = _INSET + _GAP if insets else 0
        self.height = round(np.clip((WIDTH - left) * (north - south) / (east - west), *_HEIGHTS))
        self.panels = [Panel(region, main, Box(left, 0, WIDTH - left, self.height), keep)]
        for row, frame in enumerate(insets):
            step = (self.height + _GAP) / len(insets)
            self.panels.append(Panel(region, frame, Box(0, row * step, _INSET, step - _GAP), keep))

    def locate(self, lon: float, lat: float) -> Point | None:
        return next(filter(None, (panel.locate(lon, lat) for panel in self.panels)), None)

    def home_of(self, area_id: str) -> Point | None:
        return next(filter(None, (panel.homes.get(area_id) for panel in self.panels)), None)


@lru_cache(maxsize=4)
def drawing_of(region: Region, *frames: Frame, keep: Keep = keep_nothing) -> Drawing:
    """Most days of a refresh share one."""
    return Drawing(region, frames, keep)


def drawing_around(region: Region, points: Sequence[Mapping[str, Any]]) -> Drawing:
    return drawing_of(region, frame_around(*positions(points)))


def points_in(geojson: Path) -> list[dict[str, Any]]:
    """The properties of a file's points, with `lon` and `lat`."""
    return [
        point["properties"] | dict(zip(("lon", "lat"), point["geometry"]["coordinates"], strict=True))
        for point in read_json(geojson).get("features", [])
    ]


def positions(points: Sequence[Mapping[str, Any]]) -> tuple[Floats, Floats]:
    """As they were published, whatever the station list now says."""
    return np.array([point["lon"] for point in points]), np.array([point["lat"] for point in points])


def _middle(polygon: shapely.Geometry) -> Point:
    x, y = shapely.get_coordinates(shapely.maximum_inscribed_circle(polygon, 10))[0]
    return round(x), round(y)


def _path(polygons: NDArray[Any]) -> str:
    """Each ring as a start and then steps, which spell shorter than positions."""
    rings = shapely.get_rings(shapely.get_parts(polygons))
    simple = shapely.simplify(rings, _TOLERANCE, preserve_topology=False)
    outline = Outline.along(np.where(shapely.is_empty(simple), rings, simple))
    spelt = (
        np.diff(ring[:-1].round().astype(int), axis=0, prepend=0).ravel().tolist() for ring in outline.rings
    )
    return "".join(f"M{x} {y}l{' '.join(map(str, steps))}z" for x, y, *steps in spelt).replace(" -", "-")
