"""Grids of square cells, and which of their cells make up each area of a region."""

from collections.abc import Iterator
from copy import copy
from dataclasses import dataclass, replace
from math import ceil, floor, log10
from typing import Self

import numpy as np
import shapely
from numpy.typing import ArrayLike, NDArray
from pyproj import Proj

from riskclass.errors import ConfigError
from riskclass.geo.frame import Bounds, Frame
from riskclass.geo.region import Keep, Region, keep_nothing
from riskclass.geo.sphere import unit_vectors
from riskclass.readings import Floats, Tables

MAX_CELLS = 4_000_000
_MOST_ACROSS = 1000
"""Cells along the longer side, where no size is set: two or three pixels each on the map."""

Indices = NDArray[np.intp]


@dataclass(frozen=True)
class Grid:
    """Square cells in a metric projection, with rows from north to south."""

    crs: str
    west: float
    north: float
    cell: float
    height: int
    width: int

    @classmethod
    def over(cls, frame: Frame, cell: float) -> Self:
        west, south, east, north = frame.bounds
        # Rounded first, so that a raster's own extent does not gain a cell.
        height, width = (max(ceil(round(span / cell, 4)), 1) for span in (north - south, east - west))
        return cls(frame.crs, west, north, cell, height, width)

    @property
    def shape(self) -> tuple[int, int]:
        return self.height, self.width

    @property
    def transform(self) -> tuple[float, ...]:
        return self.cell, 0, self.west, 0, -self.cell, self.north

    @property
    def bounds(self) -> Bounds:
        return self.west, self.north - self.height * self.cell, self.west + self.width * self.cell, self.north

    @property
    def frame(self) -> Frame:
        return Frame(self.crs, self.bounds)

    def window(self, row: int, column: int, height: int, width: int) -> Self:
        west, north = self.west + column * self.cell, self.north - row * self.cell
        return replace(self, west=west, north=north, height=height, width=width)

    def padded(self, cells: int) -> Self:
        return self.window(-cells, -cells, self.height + 2 * cells, self.width + 2 * cells)

    def within(self, bounds: Bounds) -> Self | None:
        """The cells that reach into the bounds, if any."""
        rows, columns = self._reached_by(bounds)
        if not rows.size or not columns.size:
            return None
        return self.window(int(rows[0]), int(columns[0]), len(rows), len(columns))

    def tiles(self, size: int) -> Iterator[list[Self]]:
        """Rows of windows, from north to south."""
        for row in range(0, self.height, size):
            height = min(size, self.height - row)
            columns = range(0, self.width, size)
            yield [self.window(row, at, height, min(size, self.width - at)) for at in columns]

    def step_for(self, most: int) -> int:
        """How many cells to take as one, for at most this many along a side."""
        return ceil(max(self.shape) / most)

    def coarsened(self, most: int) -> Self:
        """With at most this many cells along a side."""
        step = self.step_for(most)
        height, width = (ceil(size / step) for size in self.shape)
        return replace(self, cell=self.cell * step, height=height, width=width)

    def centres(self, rows: ArrayLike, columns: ArrayLike) -> tuple[Floats, Floats]:
        return self.west + np.add(columns, 0.5) * self.cell, self.north - np.add(rows, 0.5) * self.cell

    def degrees(self) -> tuple[Floats, Floats]:
        """The longitude and latitude of each cell's centre."""
        return self.frame.degrees(*self.centres(*np.indices(self.shape)))

    def cells_at(self, points: Floats) -> Indices:
        """The flat indices of the cells that hold these points; points outside are left out."""
        row, column = (self.north - points[:, 1]) // self.cell, (points[:, 0] - self.west) // self.cell
        inside = (row >= 0) & (row < self.height) & (column >= 0) & (column < self.width)
        return np.asarray(row * self.width + column)[inside].astype(np.intp)

    def cells_in(self, polygon: shapely.Geometry) -> Indices:
        """Those whose centre is inside. An island smaller than a cell gets the one it lies in."""
        rows, columns = np.meshgrid(*self._reached_by(polygon.bounds), indexing="ij")
        inside = (rows * self.width + columns)[holds(polygon, *self.centres(rows, columns))]
        return inside if inside.size else self.cells_at(shapely.get_coordinates(polygon.point_on_surface()))

    def is_true_to_scale(self) -> bool:
        """Whether the grid's metres are the ground's. Web Mercator's are not, and would flatten slopes."""
        west, south, east, north = self.bounds
        factors = Proj(self.crs).get_factors(*self.frame.degrees([(west + east) / 2], [(south + north) / 2]))
        return bool(np.allclose([factors.meridional_scale, factors.parallel_scale], 1, atol=0.02))

    def _reached_by(self, bounds: Bounds) -> tuple[Indices, Indices]:
        """The rows and the columns that reach into the bounds."""
        west, south, east, north = bounds
        top, bottom = np.clip((self.north - np.array([north, south])) / self.cell, 0, self.height)
        left, right = np.clip((np.array([west, east]) - self.west) / self.cell, 0, self.width)
        return np.arange(floor(top), ceil(bottom)), np.arange(floor(left), ceil(right))


@dataclass(frozen=True, eq=False)
class LandCells:
    """The cells of a grid that a region covers."""

    grid: Grid
    cells: Indices
    """The flat indices, in order, of the cells that touch the region."""
    vectors: Floats
    """Where each of `cells` is on the globe."""
    members: dict[int, Indices]
    """By the index of an area, its cells as positions in `cells`."""

    def raster(self, classes: NDArray[np.int8]) -> NDArray[np.uint8]:
        """Lay out the classes of `cells` in rows and columns, with 0 elsewhere."""
        raster = np.zeros(self.grid.shape, np.uint8)
        raster.flat[self.cells] = classes
        return raster


def holds(shape: shapely.Geometry, x: Floats, y: Floats) -> NDArray[np.bool_]:
    """Which points are inside. GEOS indexes the shape in place, which corrupts one that threads share."""
    return np.asarray(shapely.contains_xy(copy(shape), x, y))


def land_cells(
    region: Region, frame: Frame, cell_km: float | None = None, keep: Keep = keep_nothing
) -> LandCells:
    grid = _grid_over(frame, cell_km)
    basis = f"{frame} {grid} {region.fingerprint}"
    land, members = keep("cells", basis, lambda: _land_tables(region, frame, grid))
    by_area = {int(owner): cells for owner, cells in members.items()}
    return LandCells(grid, land["cells"], land["vectors"].reshape(-1, 3), by_area)


def _land_tables(region: Region, frame: Frame, grid: Grid) -> Tables:
    polygons, owners = frame.polygons(region)
    parts: dict[int, list[Indices]] = {}
    for polygon, owner in zip(polygons, owners.tolist(), strict=True):
        parts.setdefault(owner, []).append(grid.cells_in(polygon))
    cells = {owner: np.concatenate(each) for owner, each in parts.items()}

    is_land = np.zeros(grid.shape, bool).ravel()
    coast = shapely.segmentize(shapely.boundary(polygons), grid.cell / 4)
    is_land[np.concatenate([grid.cells_at(shapely.get_coordinates(coast)), *cells.values()])] = True
    land = np.flatnonzero(is_land)
    members = {str(owner): np.searchsorted(land, each) for owner, each in cells.items()}
    vectors = unit_vectors(*frame.degrees(*grid.centres(*np.divmod(land, grid.width))))
    return [{"cells": land, "vectors": vectors.ravel()}, members]


def round_lengths(near: float) -> list[float]:
    """Lengths such as 1, 2 and 5, in rising order, from below `near` to above it."""
    return [digit * 10.0 ** floor(log10(near)) for digit in (1, 2, 5, 10)]


def _grid_over(frame: Frame, cell_km: float | None) -> Grid:
    west, south, east, north = frame.bounds
    finest = max(east - west, north - south) / _MOST_ACROSS
    cell = cell_km * 1000 if cell_km else next(size for size in round_lengths(finest) if size >= finest)
    west, north = floor(west / cell) * cell, ceil(north / cell) * cell
    rows, columns = floor((north - south) / cell) + 1, floor((east - west) / cell) + 1
    if rows * columns > MAX_CELLS:
        raise ConfigError(
            f"Cells of {cell_km:g} km would make a grid of {rows:,} by {columns:,}, and the limit is "
            f"{MAX_CELLS:,} cells. Raise `fire.map.cell_km`, or leave it out."
        )
    return Grid(frame.crs, west, north, cell, rows, columns)
