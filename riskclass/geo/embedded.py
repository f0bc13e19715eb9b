"""The boundaries that ship with the package; see BOUNDARIES.md."""

import json
from functools import cache
from io import BytesIO
from pathlib import Path
from typing import Any
from zipfile import ZipFile

import numpy as np
import shapely

from riskclass.geo.area import Area
from riskclass.readings import Floats

CREDIT = "Natural Earth"
ARCHIVE = Path(__file__).with_name("boundaries.zip")
STEP = 0.001
"""Each point is stored as a whole number of these degrees from the point before."""
TILE = 5
TILES_MEMBER = "tiles.json"
"""For each country, the squares of `TILE` degrees that it reaches into."""


def countries() -> list[str]:
    return list(_tiles())


def areas_of(country: str) -> tuple[Area, ...]:
    packed = _member(f"{country}.json")
    degrees = np.array(packed["steps"], np.int32).cumsum(axis=1).T * STEP
    offsets = [np.array(each) for each in packed["offsets"]]
    shapes = shapely.from_ragged_array(shapely.GeometryType.MULTIPOLYGON, degrees.copy(), offsets)
    return tuple(
        Area(code, name, shape, {"el": greek})
        for (code, name, greek), shape in zip(packed["areas"], shapes, strict=True)
    )


def countries_near(lon: Floats, lat: Floats) -> list[str]:
    wanted = tiles_at(lon, lat)
    return [country for country, tiles in _tiles().items() if not wanted.isdisjoint(tiles)]


def tiles_at(lon: Floats, lat: Floats) -> set[int]:
    return set(((lon + 180) // TILE * 100 + (lat + 90) // TILE).astype(int).tolist())


@cache
def _tiles() -> dict[str, list[int]]:
    return dict(_member(TILES_MEMBER))


def _member(name: str) -> Any:
    return json.loads(_archive().read(name))


@cache
def _archive() -> ZipFile:
    return ZipFile(BytesIO(ARCHIVE.read_bytes()))
