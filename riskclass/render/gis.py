"""GeoJSON and GeoTIFF files."""

import json
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import partial
from math import isnan, nan
from pathlib import Path
from typing import Any

import numpy as np
import shapely
from numpy.typing import NDArray

from riskclass.atomic import replacing, write_text
from riskclass.geo.frame import Bounds, Frame
from riskclass.geo.grid import Grid
from riskclass.render.palette import rgb

_CELLS_ACROSS = 1000


def geojson_geometries(shapes: Iterable[shapely.Geometry]) -> list[str]:
    """Spell shapes in degrees as RFC 7946 asks: outer rings anticlockwise, and no needless digits."""
    rounded = shapely.transform(list(shapes), lambda degrees: degrees.round(5))
    return list(shapely.to_geojson(shapely.orient_polygons(rounded)))


def write_geojson(
    path: Path, geometries: Sequence[str], properties: Sequence[Mapping[str, object]], description: str = ""
) -> None:
    """One feature a line. The geometries come ready spelt, since many days share them."""
    spell = partial(json.dumps, ensure_ascii=False, allow_nan=False)
    features = ",\n".join(
        f'{{"type":"Feature","properties":{spell(about)},"geometry":{geometry}}}'
        for geometry, about in zip(geometries, properties, strict=True)
    )
    head = f'"type":"FeatureCollection","description":{spell(description)}'
    write_text(path, f'{{{head},"features":[\n{features}\n]}}\n')


def write_class_geotiff(
    path: Path, grid: Grid, strips: Iterable[NDArray[Any]], colours: Sequence[str], tags: Mapping[str, str]
) -> None:
    """One band of class numbers, where 0 is no data, that opens in its colours in any GIS.

    The strips are its rows, some at a time. `colours` is indexed by class number.
    """
    with _geotiff(path, grid, tags, dtype="uint8", nodata=0) as tiff:
        tiff.write_colormap(1, {number: rgb(colour) for number, colour in enumerate(colours)})
        row = 0
        for strip in strips:
            tiff.write(strip, 1, window=((row, row + len(strip)), (0, grid.width)))
            row += len(strip)


def write_value_geotiff(path: Path, grid: Grid, values: NDArray[Any], tags: Mapping[str, str]) -> None:
    """One band of numbers, where NaN is no data."""
    with _geotiff(path, grid, tags, dtype="float32", nodata=nan, zlevel=1, blockysize=64) as tiff:
        tiff.write(values.astype("float32", copy=False)[np.newaxis])


@contextmanager
def _geotiff(path: Path, grid: Grid, tags: Mapping[str, str], **band: object) -> Iterator[Any]:
    from rasterio import Affine
    from rasterio.io import MemoryFile

    layout = {"width": grid.width, "height": grid.height, "count": 1, "compress": "deflate", **band}
    # Built in memory, because GDAL only logs a full disk, and would leave a cut-off file to be published.
    with MemoryFile() as memory:
        with memory.open(driver="GTiff", crs=grid.crs, transform=Affine(*grid.transform), **layout) as tiff:
            yield tiff
            tiff.update_tags(**tags)
        with replacing(path) as draft:
            draft.write_bytes(memory.read())


def reprojected(classes: NDArray[Any], grid: Grid, frame: Frame) -> tuple[NDArray[Any], Bounds]:
    """A raster of classes in the projection of a frame, and its bounds there. 0 is no data."""
    if frame.crs == grid.crs:
        return classes, grid.bounds
    from rasterio import Affine
    from rasterio.warp import reproject

    # A map shows more than its frame, to fill its space.
    view = frame.widened(1, 0.3)
    target = Grid.over(view, (view.bounds[2] - view.bounds[0]) / _CELLS_ACROSS)
    warped = np.zeros(target.shape, classes.dtype)
    source = {"src_crs": grid.crs, "src_transform": Affine(*grid.transform)}
    reproject(classes, warped, dst_crs=target.crs, dst_transform=Affine(*target.transform), **source)
    return warped, target.bounds


def json_number(value: float | None, decimals: int = 4) -> float | None:
    """JSON has no NaN."""
    return None if value is None or isnan(value) else round(float(value), decimals)
