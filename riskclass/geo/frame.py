"""Rectangles of ground in a metric projection, chosen so that any region maps well."""

from collections.abc import Collection
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Any

import numpy as np
import shapely
from numpy.typing import ArrayLike, NDArray
from pyproj import Proj

from riskclass.config.looks import RegionSetting
from riskclass.geo import embedded
from riskclass.geo.region import Keep, Region, keep_nothing, kept_json, load_region
from riskclass.geo.sphere import EARTH_RADIUS, centre_of, nearest, unit_vectors
from riskclass.readings import Floats, as_tables, contents_of

Bounds = tuple[float, float, float, float]
"""West, south, east and north, in metres."""

_FAR_OFF = 700_000
"""Land beyond this many metres from the rest gets its own frame: Madeira does, Borneo does not."""
_NARROWEST = 12_000
_SAMPLES = 40
_WORTH_A_CLOSE_UP = 0.75
"""If the data spans more of a frame than this, readers are better served by the outline that they know."""


@dataclass(frozen=True)
class Frame:
    crs: str
    """A projection in metres, as text that PROJ reads."""
    bounds: Bounds

    def project(self, lon: ArrayLike, lat: ArrayLike) -> tuple[Floats, Floats]:
        x, y = _projection(self.crs)(np.asarray(lon, float), np.asarray(lat, float))
        return x, y

    def degrees(self, x: ArrayLike, y: ArrayLike) -> tuple[Floats, Floats]:
        lon, lat = _projection(self.crs)(np.asarray(x, float), np.asarray(y, float), inverse=True)
        return lon, lat

    def polygons(self, region: Region) -> tuple[NDArray[Any], NDArray[np.intp]]:
        """The region's single polygons that reach into the frame, projected, and whose each is."""
        parts, owners = region.parts
        west, south, east, north = self.bounds
        middle = unit_vectors(*self.degrees([(west + east) / 2], [(south + north) / 2]))[0]
        # Land on the far side of the Earth would be projected as a ring around everything.
        facing = unit_vectors(*shapely.bounds(parts)[:, :2].T) @ middle > -0.5
        flat = _projected(region, self.crs)[facing]
        shown = shapely.intersects(shapely.envelope(flat), shapely.box(*self.bounds))
        return flat[shown], owners[facing][shown]

    def widened(self, aspect: float, margin: float) -> "Frame":
        """With a margin, as a share of its size, and then grown to this ratio of width to height."""
        west, south, east, north = self.bounds
        half_width = max(east - west, (north - south) * aspect) * (0.5 + margin)
        x, y, half_height = (west + east) / 2, (south + north) / 2, half_width / aspect
        return replace(self, bounds=(x - half_width, y - half_height, x + half_width, y + half_height))


@lru_cache(maxsize=32)
def _projection(crs: str) -> Proj:
    return Proj(crs)


@lru_cache(maxsize=32)
def _projected(region: Region, crs: str) -> NDArray[Any]:
    return np.asarray(shapely.transform(region.parts[0], _projection(crs), interleaved=False))


def frame_around(lon: Floats, lat: Floats, margin: float = 0.12) -> Frame:
    """A close view of some points."""
    frame = enclosing(lon, lat)
    west, south, east, north = frame.bounds
    span = max(east - west, north - south)
    pad = max(margin * span, (_NARROWEST - span) / 2)
    return replace(frame, bounds=(west - pad, south - pad, east + pad, north + pad))


def frames_of(
    region: Region, station_lon: Floats, station_lat: Floats, keep: Keep = keep_nothing
) -> list[Frame]:
    """One frame for each far-apart piece of the region that has stations, the one with most first."""
    marks, pieces, frames = kept_json(keep, "pieces", region.fingerprint, lambda: _far_apart(region))
    landmarks, piece = np.array(marks), np.array(pieces)
    which, metres = nearest(unit_vectors(station_lon, station_lat), landmarks, 1)
    served = np.bincount(piece[which[metres < _FAR_OFF]], minlength=piece.max() + 1)
    ranked = np.lexsort((-np.bincount(piece), -served))
    return [
        Frame(frames[each][0], tuple(frames[each][1])) for each in ranked[: max(1, np.count_nonzero(served))]
    ]


@lru_cache(maxsize=4)
def _far_apart(region: Region) -> object:
    """A point of the region in each square degree, the piece that each is in, and each piece's frame."""
    lon, lat = shapely.get_coordinates(region.parts[0]).T
    _, kept, square = np.unique(lon.round() * 1000 + lat.round(), return_index=True, return_inverse=True)
    landmarks = unit_vectors(lon[kept], lat[kept])
    piece = _pieces(landmarks)
    frames = (enclosing(lon[piece[square] == each], lat[piece[square] == each]) for each in np.unique(piece))
    return landmarks.tolist(), piece.tolist(), [(frame.crs, frame.bounds) for frame in frames]


def close_up(
    region: Region, frame: Frame, lon: Floats, lat: Floats, reach: float, area_ids: Collection[str] = ()
) -> Frame:
    """The part of a frame that is within `reach` metres of these stations, and holds these areas whole."""
    low, high = np.reshape(frame.bounds, (2, 2))

    def near_frame(lon: Floats, lat: Floats, distance: float) -> Floats:
        points = np.column_stack(frame.project(lon, lat))
        return np.asarray(points[((points >= low - distance) & (points <= high + distance)).all(axis=1)])

    bearings = np.linspace(0, 2 * np.pi, 16, endpoint=False)
    circle = reach * np.column_stack([np.cos(bearings), np.sin(bearings)])
    reached = (near_frame(lon, lat, reach)[:, np.newaxis] + circle).reshape(-1, 2)
    envelopes = shapely.envelope([area.shape for area in region.areas if area.id in area_ids])
    corner_lon, corner_lat = shapely.get_coordinates(envelopes).T
    points = np.vstack([reached, near_frame(corner_lon, corner_lat, _FAR_OFF / 2)]).clip(low, high)
    if not points.size or (np.ptp(points, axis=0) / (high - low)).max() > _WORTH_A_CLOSE_UP:
        return frame
    return frame_around(*frame.degrees(*points.T), margin=0)


def land_around(region: Region, frame: Frame, keep: Keep = keep_nothing) -> NDArray[Any]:
    """Projected polygons of the land in the frame, for context."""
    basis = f"{frame} {region.fingerprint}"
    kept = keep("land-around", basis, lambda: as_tables(shapely.to_wkb(_land_around(region, frame))))
    return np.asarray(shapely.from_wkb(np.array(contents_of(kept), object)))


def _land_around(region: Region, frame: Frame) -> NDArray[Any]:
    lon, lat = frame.degrees(*_sample_points(frame.bounds))
    on_earth = np.isfinite(lon)
    codes = embedded.countries_near(lon[on_earth], lat[on_earth])
    countries = [load_region(RegionSetting(country=code)) for code in codes]
    # The user's own coast is better than ours, which would show as a fringe around it.
    others = [each for each in countries if not (region.setting.path and _covers(region, each))]
    return np.concatenate([np.empty(0, object), *(frame.polygons(each)[0] for each in others)])


@lru_cache(maxsize=32)
def _covers(region: Region, country: Region) -> bool:
    near = shapely.intersects(
        shapely.envelope(country.shapes), shapely.box(*shapely.total_bounds(region.shapes))
    )
    if shapely.area(country.shapes) @ near < 0.9 * shapely.area(country.shapes).sum():
        return False
    lon, lat = _sample_points(shapely.total_bounds(country.shapes))
    on_land = country.locate(lon, lat) >= 0
    return bool(on_land.any() and np.mean(region.locate(lon[on_land], lat[on_land]) >= 0) > 0.9)


def _sample_points(bounds: Bounds) -> tuple[Floats, Floats]:
    west, south, east, north = bounds
    x, y = np.meshgrid(np.linspace(west, east, _SAMPLES), np.linspace(south, north, _SAMPLES))
    return x.ravel(), y.ravel()


def enclosing(lon: Floats, lat: Floats) -> Frame:
    """Lambert's equal-area projection, centred on the points, so that every cell counts alike."""
    east, north = centre_of(unit_vectors(lon, lat))
    crs = f"+proj=laea +lat_0={north:.1f} +lon_0={east:.1f} +datum=WGS84 +units=m"
    x, y = _projection(crs)(lon, lat)
    return Frame(crs, (float(x.min()), float(y.min()), float(x.max()), float(y.max())))


def _pieces(vectors: Floats) -> NDArray[np.intp]:
    """Number the sets of points that are joined by steps shorter than `_FAR_OFF`."""
    piece = np.full(len(vectors), -1)
    least_cosine = np.cos(_FAR_OFF / EARTH_RADIUS)
    while (piece < 0).any():
        number, reached = piece.max() + 1, np.flatnonzero(piece < 0)[:1]
        while reached.size:
            piece[reached] = number
            free = np.flatnonzero(piece < 0)
            reached = free[(vectors[free] @ vectors[reached].T > least_cosine).any(axis=1)]
    return piece
