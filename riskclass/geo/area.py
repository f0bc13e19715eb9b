"""Named pieces of ground that each get one class, and reading them from a user's vector file."""

import json
from collections import Counter
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from glob import escape
from pathlib import Path
from typing import Any

import numpy as np
import shapely
from numpy.typing import NDArray

from riskclass.config.looks import RegionSetting
from riskclass.errors import InputError, listing, suggest
from riskclass.readings import Tables, as_tables, contents_of

MAX_AREAS = 50_000

_NAME_HEADERS = ("name", "name_en", "όνομα", "ονομα", "ονομασία", "ονομασια", "nom", "nome", "nombre")
_ID_HEADERS = ("id", "code", "κωδικός", "κωδικος")

Columns = dict[str, list[str]]


@dataclass(frozen=True, eq=False)
class Area:
    id: str
    name: str
    shape: shapely.Geometry
    """Polygons in degrees of longitude and latitude."""
    translations: Mapping[str, str]

    def name_in(self, language: str) -> str:
        return self.translations.get(language, self.name)


def read_areas(path: Path, setting: RegionSetting) -> list[Area]:
    import pyogrio  # GDAL's vector drivers are slow to load, and most regions are countries.

    if not path.exists():
        raise InputError(
            f"The region file {path} does not exist. "
            "Set `region` to a vector file of areas, or to a two-letter country code such as GR."
        )
    try:
        layer = _layer(path, dict(pyogrio.list_layers(path)), setting.layer)
        about, _, wkb, fields = pyogrio.raw.read(path, layer=layer, force_2d=True, max_features=MAX_AREAS + 1)
    except (pyogrio.errors.DataSourceError, pyogrio.errors.DataLayerError) as error:
        raise InputError(
            f"{path} cannot be read as a vector file (GeoPackage, shapefile, GeoJSON, KML and so on): {error}"
        ) from None
    if len(wkb) > MAX_AREAS:
        raise InputError(f"{path} has more than {MAX_AREAS:,} areas. Merge them into larger ones.")

    shapes = _in_degrees(path, shapely.from_wkb(wkb, on_invalid="fix"), about["crs"])
    rows = np.flatnonzero(shapely.area(shapes) > 0)
    if not rows.size:
        raise InputError(f"{path} holds no polygons. A region is made of areas, not of points or lines.")
    columns = {key: list(map(_text, cells[rows])) for key, cells in zip(about["fields"], fields, strict=True)}
    names, ids = _names_and_ids(path, columns, setting, [str(row + 1) for row in rows])
    greek = _column(columns, ("name_el",)) or [""] * len(rows)
    return [
        Area(code, name, _polygons(shape), {"el": in_greek} if in_greek else {})
        for code, name, in_greek, shape in zip(ids, names, greek, shapes[rows], strict=True)
    ]


def packed(areas: Sequence[Area]) -> Tables:
    """As plain bytes: their words in JSON, and each shape in WKB."""
    words = json.dumps([(area.id, area.name, area.translations) for area in areas]).encode()
    return as_tables([words, *(area.shape.wkb for area in areas)])


def unpacked(tables: Tables) -> list[Area]:
    words, *shapes = contents_of(tables)
    return [
        Area(code, name, shapely.from_wkb(shape), translations)
        for (code, name, translations), shape in zip(json.loads(words), shapes, strict=True)
    ]


def stamp_of(path: Path) -> tuple[tuple[int, int, int], ...]:
    """It changes when the file does. A shapefile's columns and projection are in the files beside it."""
    parts = [*path.parent.glob(f"{escape(path.stem)}.*"), *path.glob("*"), *[path] * path.exists()]
    return tuple((stat.st_size, stat.st_mtime_ns, stat.st_ctime_ns) for stat in map(Path.stat, sorted(parts)))


def _layer(path: Path, layers: Mapping[str, str | None], wanted: str | None) -> str:
    kinds = {name: kind for name, kind in layers.items() if kind}
    if wanted is not None:
        if wanted not in kinds:
            raise InputError(f"{path} has no layer '{wanted}'. {suggest(wanted, kinds)}")
        return wanted
    of_areas = [name for name, kind in kinds.items() if "Point" not in kind and "Line" not in kind]
    if not of_areas:
        raise InputError(f"{path} holds no polygons. A region is made of areas, not of points or lines.")
    if len(of_areas) > 1:
        raise InputError(f"{path} has several layers: {listing(of_areas)}. Name one as `region.layer`.")
    return str(of_areas[0])


def _in_degrees(path: Path, shapes: NDArray[Any], crs: str | None) -> NDArray[Any]:
    if crs is not None:
        from pyproj import Transformer
        from pyproj.exceptions import ProjError

        with suppress(ProjError):  # A local system, which the next test refuses.
            transformer = Transformer.from_crs(crs, 4326, always_xy=True)
            shapes = shapely.transform(shapes, transformer.transform, interleaved=False)
    if not (np.abs(shapely.get_coordinates(shapes)) <= (360, 90)).all():
        raise InputError(
            f"{path} has coordinates that are not degrees, and does not name their projection rightly. "
            "Save it again with its projection; a shapefile keeps that in its .prj file."
        )
    is_west = shapely.bounds(shapes)[:, 0] >= 180  # In longitudes from 0 to 360.
    shapes[is_west] = shapely.transform(shapes[is_west], lambda points: points - (360, 0))
    faulty = ~shapely.is_valid(shapes)
    shapes[faulty] = shapely.make_valid(shapes[faulty], method="structure", keep_collapsed=False)
    return shapes


def _polygons(shape: shapely.Geometry) -> shapely.Geometry:
    parts = shapely.get_parts(shapely.get_parts(shape))
    return shapely.multipolygons(parts[shapely.area(parts) > 0])


def _text(value: Any) -> str:
    if value is None or isinstance(value, np.ndarray) or value != value:
        return ""
    # A column of whole numbers arrives as floats if one is missing.
    return " ".join(str(int(value) if isinstance(value, float) and value.is_integer() else value).split())


def _names_and_ids(
    path: Path, columns: Columns, setting: RegionSetting, numbers: list[str]
) -> tuple[list[str], list[str]]:
    for header in (setting.name_column, setting.id_column):
        if header is not None and _column(columns, (header,)) is None:
            raise InputError(f"{path} has no column '{header}'. {suggest(header, columns)}")
    names = _column(columns, (setting.name_column,) if setting.name_column else _NAME_HEADERS)
    names = names or max(columns.values(), key=_distinct_words, default=numbers)

    distinct = {header: cells for header, cells in columns.items() if len(set(cells) - {""}) == len(cells)}
    ids = _column(distinct, (setting.id_column,) if setting.id_column else _ID_HEADERS)
    if setting.id_column and ids is None:
        raise InputError(
            f"In {path}, column '{setting.id_column}' repeats or is empty, so it cannot be the id."
        )
    ids = ids or next((cells for cells in distinct.values() if all(map(str.isdigit, cells))), numbers)

    repeats = Counter(names)
    unique_names = [
        f"{name} ({code})" if name and repeats[name] > 1 else name or code
        for name, code in zip(names, ids, strict=True)
    ]
    return unique_names, ids


def _column(columns: Columns, headers: tuple[str, ...]) -> list[str] | None:
    """The first of these columns that exists, in any letter case."""
    folded = {header.casefold(): cells for header, cells in columns.items()}
    return next((folded[header.casefold()] for header in headers if header.casefold() in folded), None)


def _distinct_words(cells: list[str]) -> int:
    return sum(not any(map(str.isdigit, cell)) for cell in set(cells) - {""})
