"""Official danger classes by day and place, from a table or from the colours of published maps."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date
from pathlib import Path

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from PIL import Image, ImageColor

from riskclass.config.limits import CLASSES
from riskclass.config.records import OfficialClasses
from riskclass.errors import InputError, listing
from riskclass.i18n import N_, Note
from riskclass.products.fire.records.places import (
    DATE,
    STATION,
    Places,
    days_in,
    optional,
    required,
    shared_column,
)
from riskclass.progress import track
from riskclass.readings import Times
from riskclass.sources.tables import numbers, open_table
from riskclass.stations import Station

_CLASS = ("class", "danger class", "official class", "Κατηγορία")

COLOUR_TOLERANCE = 30
"""As a distance in RGB. JPEG moves a flat colour by a few units; the nearest two classes are 81 apart."""

SAME_SHAPE = 0.01
"""Images whose proportions differ by more than this cannot be one map at two sizes."""

Size = tuple[int, int]

_SUFFIXES = {".jpg", ".jpeg", ".png", ".gif", ".bmp", ".tif", ".tiff", ".webp"}
_DAY_IN_NAME = re.compile(r"(?<!\d)(?:(\d{4})[-_.]?(\d\d)[-_.]?(\d\d)|(\d\d)(\d\d)(\d\d))(?!\d)")
_UNREADABLE = (OSError, Image.DecompressionBombError)

_NOT_AN_IMAGE = N_("{file} cannot be read as an image, and is left out.")
_NO_DATE = N_("{file} has no date such as 2023-08-22 or 230822 in its name, and is left out.")
_OTHER_SHAPE = N_("{file} differs in shape from the maps of {width} by {height} pixels, and is left out.")
_SCALED = N_(
    "The maps differ in size. The points are taken to be for {width} by {height} pixels, and are scaled to "
    "the others; if that is wrong, give `size`."
)
_NO_MATCH = N_("{file}: the colour {colour} at {place} matches no class, so that day has none there.")


@dataclass(frozen=True, eq=False)
class OfficialRows:
    """Official classes as the record gives them, under its own names for places."""

    names: list[str]
    rows: pd.DataFrame
    """The columns are `place` (a position in `names`), `date` and `class`."""
    header: str | None
    """What the places are called; None if the record names none."""
    are_stations: bool
    notes: list[Note]


@dataclass(frozen=True, eq=False)
class OfficialRecord:
    table: pd.DataFrame
    """A row for each day and a column for each station's id, with 0 where it has no official class."""
    notes: list[Note]

    def on(self, days: Times) -> NDArray[np.int8]:
        """As an array of stations by days."""
        return np.asarray(self.table.reindex(days, fill_value=0)).T


def read_official_table(setting: OfficialClasses, stations: Sequence[Station]) -> OfficialRows:
    if setting.path.is_dir():
        raise InputError(
            f"{setting.path} is a folder. To read map images from it, give a pixel inside each area, as in "
            "`points: {Lavrio: [600, 835]}`."
        )
    mapped = setting.columns
    named = [name for _ours, name in mapped if name]
    rows = open_table(setting.path, setting, [*named, *DATE, *_CLASS, *STATION, "area"]).read()
    column = required(rows, mapped.danger_class, _CLASS)
    classes = numbers(column)
    known = ~np.isnan(classes)
    if (wrong := known & ~np.isin(classes, range(1, CLASSES + 1))).any():
        raise column.fault(
            wrong.argmax(), "{cell} is not a class from 1 to 5. Correct it, or list it under `missing`."
        )
    station = optional(rows, mapped.station, () if mapped.area or setting.areas else STATION)
    place = station or (required if setting.areas else optional)(rows, mapped.area, ("area",))
    if place is None and len(stations) > 1:
        place = shared_column(rows, stations)
    names = place.distinct[0] if place else [""]
    codes = place.distinct[1].astype(np.intp) if place else np.zeros(len(rows), np.intp)
    table = pd.DataFrame({"place": codes, "date": days_in(rows, mapped.date), "class": classes})
    header = place.name if place else None
    return OfficialRows(names, table[known].astype({"class": np.int8}), header, bool(station), [])


def at_stations(listed: OfficialRows, setting: OfficialClasses, places: Places) -> OfficialRecord:
    """Each station takes the class of its area."""
    if listed.header is None:
        places.require_single(setting, "a column `station` or `area`")
        found = [[0]]
    elif listed.are_stations:
        found = places.of_stations(listed.names, setting)
    else:
        found = places.of_areas(listed.names, listed.header, setting)
    ids = [station.id for station in places.stations]
    pairs = [(place, ids[at]) for place, stations in enumerate(found) for at in stations]
    rows = pd.DataFrame(pairs, columns=["place", "station"]).merge(listed.rows, on="place")
    rows = rows.drop_duplicates(["date", "station", "class"])
    clashes = rows[rows.duplicated(["date", "station"], keep=False)].sort_values(["date", "station"])
    if len(clashes):
        one, other = clashes.iloc[0], clashes.iloc[1]
        raise InputError(
            f"{setting.path} gives {one['station']} both class {one['class']} and class {other['class']} on "
            f"{one['date']:%Y-%m-%d}. If it covers several areas, keep one with a filter such as "
            "`where: {district: 67}`, or name their column, as in `columns: {area: district}`."
        )
    table = rows.pivot(index="date", columns="station", values="class").reindex(columns=ids)
    return OfficialRecord(table.fillna(0).astype(np.int8), listed.notes + _notes(listed, found, places))


def _notes(listed: OfficialRows, found: list[list[int]], places: Places) -> list[Note]:
    areas = {at: name for name, stations in zip(listed.names, found, strict=True) for at in stations}
    notes = []
    if listed.header and not listed.are_stations:
        pairs = listing((f"{places.stations[at].id}: {areas[at]}" for at in sorted(areas)), most=100)
        notes.append(Note(N_("The official area of each station is {pairs}."), {"pairs": pairs}))
    if without := [each.id for at, each in enumerate(places.stations) if at not in areas]:
        names = listing(without, most=100)
        notes.append(Note(N_("Stations with no official class: {names}."), {"names": names}))
    return notes


def read_official_images(setting: OfficialClasses, usual_colours: Sequence[str]) -> OfficialRows:
    named = setting.colours or usual_colours
    colours = np.array([ImageColor.getrgb(f"#{each.removeprefix('#')}") for each in named])
    notes: list[Note] = []
    maps = _maps_in(setting, notes)
    sizes = _sizes_for_points(setting, [size for _day, size in maps.values()])
    patches: dict[Size, dict[Path, list[NDArray[np.uint8]]]] = {size: {} for size in sizes}
    for path in track(maps, "Official maps", len(maps)):
        try:
            with Image.open(path) as image:
                for size in (each for each in sizes if _is_same_shape(each, image.size)):
                    patches[size][path] = [_patch(image, point, size) for point in setting.points.values()]
        except _UNREADABLE:
            notes.append(Note(_NOT_AN_IMAGE, {"file": path.name}))

    def matches(size: Size) -> int:
        return sum(_class_of(patch, colours) > 0 for each in patches[size].values() for patch in each)

    # Points that are read at the wrong scale tend to land in the sea.
    size = max(sizes, key=matches)
    pixels: dict[str, object] = {"width": size[0], "height": size[1]}
    if not setting.size and any(maps[path][1] != size for path in patches[size]):
        notes.append(Note(_SCALED, pixels))
    names, entries = list(setting.points), []
    for path, (day, own_size) in maps.items():
        if not _is_same_shape(size, own_size):
            notes.append(Note(_OTHER_SHAPE, {"file": path.name, **pixels}))
        for place, patch in enumerate(patches[size].get(path, ())):
            if found := _class_of(patch, colours):
                entries.append((place, day, found))
            else:
                colour = "#" + bytes(patch[len(patch) // 2].tolist()).hex()
                notes.append(Note(_NO_MATCH, {"file": path.name, "colour": colour, "place": names[place]}))
    if not entries:
        raise InputError(
            f"No class could be read from {setting.path}. Check `points` and `colours`. {notes[-1]}"
        )
    rows = pd.DataFrame(entries, columns=["place", "date", "class"]).astype({"date": "datetime64[s]"})
    return OfficialRows(names, rows, "area", False, notes)


def _maps_in(setting: OfficialClasses, notes: list[Note]) -> dict[Path, tuple[date, Size]]:
    """The dated images, in date order."""
    found = {}
    for path in sorted(each for each in setting.path.rglob("*") if each.suffix.lower() in _SUFFIXES):
        try:
            with Image.open(path) as image:
                found[path] = _day_in(path.stem), image.size
        except _UNREADABLE:
            notes.append(Note(_NOT_AN_IMAGE, {"file": path.name}))
        except ValueError:
            notes.append(Note(_NO_DATE, {"file": path.name}))
    if not found:
        raise InputError(
            f"{setting.path} is not a folder of map images named by their day, as 2023-08-22.png or "
            "230822.jpg."
        )
    return dict(sorted(found.items(), key=lambda item: item[1]))


def _sizes_for_points(setting: OfficialClasses, of_maps: Sequence[Size]) -> list[Size]:
    """The sizes that the points may have been taken from, the commonest first."""
    sizes = [setting.size] if setting.size else [size for size, _count in Counter(of_maps).most_common()]
    sizes = [size for size in sizes if _is_same_shape(size, sizes[0])]
    for name, (x, y) in setting.points.items():
        width, height = max(sizes)
        if not (sizes := [size for size in sizes if x < size[0] and y < size[1]]):
            raise InputError(
                f"The point of {name}, [{x}, {y}], is outside the maps of {width} by {height} pixels. "
                "Count from the left, then from the top."
            )
    return sizes


def _is_same_shape(one: Size, other: Size) -> bool:
    return abs(one[0] * other[1] / (one[1] * other[0]) - 1) <= SAME_SHAPE


def _patch(image: Image.Image, point: tuple[int, int], size: Size) -> NDArray[np.uint8]:
    """The nine pixels around a point that was taken from an image of that size."""
    x, y = (int((at + 0.5) * own / given) for at, own, given in zip(point, image.size, size, strict=True))
    return np.asarray(image.crop((x - 1, y - 1, x + 2, y + 2)).convert("RGB")).reshape(-1, 3)


def _day_in(name: str) -> date:
    """Raises ValueError if there is none."""
    match = _DAY_IN_NAME.search(name)
    year, month, day = (int(part) for part in match.groups() if part) if match else (0, 0, 0)
    return date(year if year >= 100 else 2000 + year, month, day)


def _class_of(patch: NDArray[np.uint8], colours: NDArray[np.int64]) -> int:
    """The class whose colour most of the pixels have, or 0."""
    distances = np.linalg.norm(patch[:, np.newaxis] - colours, axis=2)
    matched = distances.argmin(axis=1)[distances.min(axis=1) <= COLOUR_TOLERANCE]
    votes = np.bincount(matched, minlength=1)
    return int(votes.argmax()) + 1 if votes.max() > len(patch) / 2 else 0
