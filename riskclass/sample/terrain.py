"""Made-up relief, land cover and roads for the hills north of Athens."""

import json
from pathlib import Path

import numpy as np
import rasterio

from riskclass.readings import Floats

_WEST, _NORTH, _CELL, _SHAPE = 23.56, 38.25, 0.0006, (330, 590)
_PEAKS = ((23.72, 38.175, 1150, 0.085), (23.885, 38.085, 750, 0.04))  # About where Parnitha and Penteli are.
_ROADS = (
    [(23.74, 38.05), (23.80, 38.10), (23.845, 38.16), (23.84, 38.21), (23.76, 38.25)],
    [(23.56, 38.07), (23.65, 38.08), (23.73, 38.09), (23.745, 38.13), (23.72, 38.16)],
)
_TREES, _SHRUBS, _GRASS, _CROPS, _BUILT = 10, 20, 30, 40, 50  # As in ESA WorldCover.


def write_terrain(folder: Path) -> None:
    random = np.random.default_rng(0)
    lon, lat = np.meshgrid(_WEST + _CELL * np.arange(_SHAPE[1]), _NORTH - _CELL * np.arange(_SHAPE[0]))
    massifs = sum(
        top * np.exp(-(np.hypot(0.8 * (lon - x), lat - y) ** 2) / size**2 * 2) for x, y, top, size in _PEAKS
    )
    height = 220 + massifs - (25 + 0.16 * massifs) * abs(_noise(random, 1.9))
    patchy = height + 110 * _noise(random, 1.4)
    cover = np.select(
        [patchy > 1050, patchy > 520, patchy > 300, lat + 0.015 * _noise(random, 1.4) < 38.1],
        [_GRASS, _TREES, _SHRUBS, _BUILT],
        _CROPS,
    )

    folder.mkdir(parents=True, exist_ok=True)
    layout = {"height": _SHAPE[0], "width": _SHAPE[1], "count": 1, "crs": "EPSG:4326", "compress": "deflate"}
    transform = rasterio.Affine(_CELL, 0, _WEST, 0, -_CELL, _NORTH)
    for name, cells in (("elevation", height.astype(np.int16)), ("land_cover", cover.astype(np.uint8))):
        path = folder / f"{name}.tif"
        with rasterio.open(path, "w", dtype=cells.dtype, transform=transform, **layout) as file:
            file.write(cells, 1)
    (folder / "roads.geojson").write_text(json.dumps({"type": "MultiLineString", "coordinates": _ROADS}))


def _noise(random: np.random.Generator, smoothness: float) -> Floats:
    """A fractal surface with a spread of 1."""
    frequency = np.hypot(*np.meshgrid(np.fft.rfftfreq(_SHAPE[1]), np.fft.fftfreq(_SHAPE[0])))
    spectrum = np.fft.rfft2(random.normal(size=_SHAPE)) / (frequency + 0.01) ** (smoothness + 0.6)
    surface = np.fft.irfft2(spectrum, _SHAPE)
    return np.asarray((surface - surface.mean()) / surface.std())
