"""Ratings from 1 to 5 for each factor, and the class that they make. The limits are our own."""

from collections.abc import Mapping

import numpy as np
from numpy.typing import NDArray

Cells = NDArray[np.floating]
Classes = NDArray[np.uint8]

NO_DATA = 0
CANNOT_BURN = 6

SLOPE_LIMITS = (5, 10, 25, 35)
"""In per cent, after Erten et al. (2004). Below the first, ground counts as flat."""
ROAD_LIMITS = (100, 200, 400, 800)
SETTLEMENT_LIMITS = (250, 500, 1000, 2000)
CLASS_LIMITS = (1.8, 2.6, 3.4, 4.2)

# From north, clockwise. Afternoon sun makes the west drier than the east.
_ASPECT_RATINGS = np.array([1, 1, 2, 4, 5, 5, 4, 2], np.float32)
_FLAT_RATING = 3


def slope_and_aspect(elevation: Cells, cell: float) -> tuple[Cells, Cells]:
    """Slope in per cent and downhill bearing in degrees, by Horn's (1981) method, for all but the rim."""
    east, north = gradient(elevation, cell)
    return 100 * np.hypot(east, north), np.degrees(np.arctan2(-east, -north)) % 360


def gradient(elevation: Cells, cell: float) -> tuple[Cells, Cells]:
    """The rise per metre to the east and to the north, for all but the rim."""
    height, width = elevation.shape
    centre = elevation[1:-1, 1:-1]

    def rise(down: int, right: int) -> Cells:
        """Across the cell, towards that neighbour. Beside a void, the other side alone tells it."""
        ahead = elevation[1 + down : height - 1 + down, 1 + right : width - 1 + right] - centre
        behind = centre - elevation[1 - down : height - 1 - down, 1 - right : width - 1 - right]
        both = ahead + behind
        voids = np.isnan(both) & ~np.isnan(centre)
        both[voids] = np.nan_to_num(2 * np.fmax(ahead[voids], behind[voids]))
        return both

    north_east, south_east = rise(-1, 1), rise(1, 1)
    east, north = north_east + 2 * rise(0, 1) + south_east, north_east + 2 * rise(-1, 0) - south_east
    return east / (8 * cell), north / (8 * cell)


def hillshade(elevation: Cells, cell: float) -> Cells:
    """Light from 45° up in the north-west: 1 on flat ground, less in shade, more facing the light."""
    east, north = gradient(elevation, cell)
    sloping = np.hypot(east, north)[np.abs(east) > 0]
    if sloping.size:
        exaggeration = np.clip(0.45 / np.percentile(sloping, 90), 1, 8)  # Gentle relief would not show.
        east, north = east * exaggeration, north * exaggeration
    light = (1 + (east - north) / np.sqrt(2)) / np.sqrt(1 + east**2 + north**2)
    return np.asarray(np.nan_to_num(light, nan=1).clip(min=0), np.float32)


def rate_slope(slope: Cells) -> Cells:
    return np.where(np.isnan(slope), slope, _limits_reached(slope, SLOPE_LIMITS) + 1)


def rate_aspect(aspect: Cells, slope: Cells, latitude: Cells) -> Cells:
    """Slopes that face the equator are the driest."""
    bearing = np.where(latitude < 0, 180 - aspect, aspect)
    ratings = _ASPECT_RATINGS[np.rint(np.nan_to_num(bearing) / 45).astype(np.int8) % 8]
    return np.where(np.isnan(slope), slope, np.where(slope < SLOPE_LIMITS[0], _FLAT_RATING, ratings))


def rate_nearness(metres: Cells, limits: tuple[int, ...]) -> Cells:
    return np.asarray(5 - _limits_reached(metres, limits), np.float32)


def terrain_class(ratings: Mapping[str, Cells], weights: Mapping[str, float]) -> Classes:
    """A cell that lacks any one factor has no class, unless it is known not to burn."""
    weighted = [weight * ratings[factor] for factor, weight in weights.items()]
    score = np.sum(weighted, axis=0) / sum(weights.values())
    classes = np.where(np.isnan(score), NO_DATA, _limits_reached(score + 1e-5, CLASS_LIMITS) + 1)
    return np.where(ratings.get("fuel", 1) == 0, CANNOT_BURN, classes).astype(np.uint8)


def _limits_reached(values: Cells, limits: tuple[float, ...]) -> Classes:
    """With so few limits, this is many times faster than `np.digitize`."""
    return np.asarray(np.sum([values >= limit for limit in limits], axis=0, dtype=np.uint8))
