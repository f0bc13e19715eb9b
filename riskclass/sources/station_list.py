"""The station list: a table of ids and positions, with any other columns kept as details."""

import re
from dataclasses import replace

import numpy as np

from riskclass.arrow import text_cells
from riskclass.config.base import check_timezone
from riskclass.config.files import StationList
from riskclass.errors import InputError
from riskclass.readings import Floats
from riskclass.sources.tables import Column, Rows, Table, numbers, read_table
from riskclass.sources.tables.words import NO_VALUE
from riskclass.stations import Station

HEADERS = {
    "id": "id, station id, code, station code, icao, eoi code, wmo, location id, codigo corto, codigo, "
    "κωδικός, κωδικός σταθμού, station, site, σταθμός",
    "name": "name, station name, site name, location name, όνομα, ονομασία, station, site, location, "
    "estacion, nom usuel, σταθμός, stn name, city name, stationsname, nom site, navn",
    "lat": "lat, latitude, site latitude, latitude y, latitud, γεωγραφικό πλάτος, γεωγρ. πλάτος, πλάτος",
    "lon": "lon, longitude, site longitude, longitude x, long, lng, longitud, "
    "γεωγραφικό μήκος, γεωγρ. μήκος, μήκος",
    "elevation": "elevation, elevation m, elev, altitude, altitude m, alt, alti, altitud, "
    "υψόμετρο, υψόμετρο m",
    "wind_height": "wind height, wind height m, anemometer height, anemometer height m, ύψος ανεμομέτρου",
    "former_ids": "former ids, former id",
    "timezone": "timezone, tz, ζώνη ώρας",
    "zone": "zone, ζώνη",
    "type": "type, station type, site type, nom tipo, τύπος",
    "area": "area, station area",
}
_READ_APART = {"id", "lat", "lon", "elevation", "wind_height"}
_RANGES = {
    "annual_rain": (10, 15_000),
    "curing": (0, 100),
    "fuel_load": (0, 100),
    "ffmc": (0, 101),
    "dmc": (0, 5000),
    "dc": (0, 20_000),
    "kbdi": (0, 203.2),
}
"""The details that the fire indices read as numbers."""
# Greek Ν, for south, is left out: it cannot be told by eye from N.
_SIGNS = {"lat": {"N": 1, "Β": 1, "S": -1}, "lon": {"E": 1, "Ε": 1, "Α": 1, "W": -1, "Δ": -1}}
_LIKE_AN_ANGLE = re.compile(r"\d[°º:].|\d ?[^\W\d]$")
_PART = r"\d+(?:[.,]\d+)?"
_ANGLE = re.compile(
    rf"(?P<before>[-−+]|[^\W\d])? ?(?P<degrees>{_PART})(?:[°º˚: -]+(?P<minutes>{_PART})"
    rf"(?:['′’΄´: -]+(?P<seconds>{_PART}))?)?[°º˚'′’΄´\"″” ]*(?P<after>[^\W\d])?"
)


def read_stations(setting: StationList, default_timezone: str) -> list[Station]:
    rows = read_table(setting, ", ".join(HEADERS.values()).split(", "))
    found = _find_columns(rows.table, setting.columns)
    ids = _ids(rows[found.get("id") or found["name"]])
    lats, lons, faults = zip(*_places(rows, found["lat"], found["lon"]), strict=True)
    if all(faults):
        raise InputError(faults[0])
    elevations = _elevations(rows[found["elevation"]]) if "elevation" in found else [None] * len(rows)
    masts = _wind_heights(rows[found["wind_height"]]) if "wind_height" in found else [None] * len(rows)
    if "former_ids" in found:
        _check_former_ids(rows[found["former_ids"]], ids)
    if "timezone" in found:
        _check_timezones(rows[found["timezone"]])
    return [
        Station(
            id=ids[row],
            name=cells.pop("name", ids[row]),
            lat=lats[row],
            lon=lons[row],
            timezone=cells.pop("timezone", default_timezone),
            elevation=elevations[row],
            zone=cells.pop("zone", None),
            wind_height=masts[row],
            former_ids=_listed(cells.pop("former_ids", "")),
            details=cells,
            fault=faults[row],
        )
        for row, cells in enumerate(_other_cells(rows, found))
    ]


def find_column(table: Table, key: str) -> str | None:
    spellings = HEADERS[key].split(", ")
    return table.find(*spellings, *(f"{spelling} deg" for spelling in spellings if key in {"lat", "lon"}))


def degrees(column: Column, key: str) -> Floats:
    """A `lat` or `lon` column, in decimal degrees or with minutes, seconds and a side of the compass."""
    texts, codes = column.distinct
    angles = np.array([angle(text, key) for text in texts])[codes]
    if (unclear := np.isnan(angles) & np.array([bool(_LIKE_AN_ANGLE.search(t)) for t in texts])[codes]).any():
        example = "37°56'11\"N" if key == "lat" else "23°56'40\"E"
        raise column.fault(unclear.argmax(), f"{{cell}} is not a `{key}` such as {example}. Correct it.")
    if np.isnan(angles).all():
        return numbers(column)
    others = [text if np.isnan(value) else "" for text, value in zip(column.texts(), angles, strict=True)]
    return np.where(np.isnan(angles), numbers(replace(column, cells=text_cells(others))), angles)


def angle(text: str, key: str) -> float:
    """NaN for a plain number, and for anything that is not a sound angle."""
    found = _ANGLE.fullmatch(text.upper())
    if not found or re.fullmatch(rf"[-−+]?{_PART}", text) or (found["before"] and found["after"]):
        return np.nan
    parts = [float(part.replace(",", ".")) for part in found.group("degrees", "minutes", "seconds") if part]
    if any(part >= 60 for part in parts[1:]) or any(part % 1 for part in parts[:-1]):
        return np.nan
    sign = (_SIGNS[key] | {"+": 1, "-": -1, "−": -1}).get(found["before"] or found["after"] or "+", np.nan)
    return sign * sum(part / 60.0**place for place, part in enumerate(parts))


def _find_columns(table: Table, mapped: dict[str, str]) -> dict[str, str]:
    found = {key: table.require(header) for key, header in mapped.items()}
    for key in HEADERS:
        if key not in found and (name := find_column(table, key)) and name not in found.values():
            table.refuse_twins(name)
            found[key] = name
    for key in ("name" if "name" in found else "id", "lat", "lon"):
        if key not in found:
            raise InputError(
                f"{table.path} has no column '{key}'; a station list needs id, lat and lon. "
                f"{table.describe_columns()} Rename one, or write "
                f"`stations: {{path: ..., columns: {{{key}: ...}}}}`."
            )
    return found


def _ids(column: Column) -> list[str]:
    ids = column.texts()
    first_rows: dict[str, int] = {}
    for row, station in enumerate(ids):
        if not station:
            raise column.fault(row, "this station has no id. Give it one, or delete the row.")
        if (first := first_rows.setdefault(station.casefold(), row)) != row:
            where = f"{column.table.line_word} {column.lines[first]}"
            raise column.fault(row, f"{{cell}} is already on {where}. Give each station its own id.")
    return ids


def _places(rows: Rows, lat: str, lon: str) -> list[tuple[float, float, str]]:
    """Each row's position, or else what is wrong with it."""
    try:
        return [
            (*place, "")
            for place in zip(_positions(rows[lat], "lat"), _positions(rows[lon], "lon"), strict=True)
        ]
    except InputError as error:
        if len(rows) == 1:
            return [(np.nan, np.nan, str(error))]
    is_early = np.arange(len(rows)) < len(rows) // 2
    return _places(rows.take(is_early), lat, lon) + _places(rows.take(~is_early), lat, lon)


def _positions(column: Column, key: str) -> list[float]:
    values, most = degrees(column, key), 90 if key == "lat" else 180
    if (wrong := ~(abs(values) <= most)).any():
        damage = " A spreadsheet may have lost its decimal mark." if abs(values[wrong][0]) > 1000 else ""
        expected = f"degrees from -{most} to {most}, such as 37.9364 or 37°56'11\""
        raise column.fault(wrong.argmax(), f"{{cell}} is not in {expected}.{damage} Correct it.")
    return list(map(float, values))


def _elevations(column: Column) -> list[float | None]:
    values = numbers(column)
    if (values > 9000).any():
        raise column.fault((values > 9000).argmax(), "{cell} is not a height in metres. Correct or empty it.")
    return [float(value) if value > -999 else None for value in values]


def _wind_heights(column: Column) -> list[float | None]:
    values = numbers(column)
    if (wrong := (values > -999) & ((values < 0.5) | (values > 200))).any():
        advice = "{cell} is not a height above the ground, from 0.5 to 200 metres. Correct or empty it."
        raise column.fault(wrong.argmax(), advice)
    return [float(value) if value > 0 else None for value in values]


def _listed(text: str) -> tuple[str, ...]:
    parts = (part.strip() for part in re.split("[;,|]", text))
    return tuple(part for part in parts if part.casefold() not in NO_VALUE)


def _check_former_ids(column: Column, ids: list[str]) -> None:
    owners = {station.casefold(): station for station in ids}
    for row, text in enumerate(column.texts()):
        for former in _listed(text):
            if (owner := owners.setdefault(former.casefold(), ids[row])) != ids[row]:
                raise column.fault(row, f"'{former}' also belongs to station {owner}. Keep one of the two.")


def _check_timezones(column: Column) -> None:
    names, codes = column.distinct
    for code, name in enumerate(names):
        try:
            if name.casefold() not in NO_VALUE:
                check_timezone(name)
        except ValueError as error:
            raise column.fault((codes == code).argmax(), str(error)) from None


def _other_cells(rows: Rows, found: dict[str, str]) -> list[dict[str, str]]:
    """Each row's filled cells other than id and position, by our name for the column or else its own."""
    keys = {name: name.lower() for name in rows.table.names} | {name: key for key, name in found.items()}
    columns = {key: _texts(rows[name], key) for name, key in keys.items() if key not in _READ_APART}
    return [
        {key: texts[row] for key, texts in columns.items() if texts[row].casefold() not in NO_VALUE}
        for row in range(len(rows))
    ]


def _texts(column: Column, key: str) -> list[str]:
    """As typed, but for the numbers of `_RANGES`, which are checked and respelt for `float`."""
    if key not in _RANGES:
        return column.texts()
    values, (least, most) = numbers(column), _RANGES[key]
    if (wrong := (values < least) | (values > most)).any():
        advice = "Correct it, with no thousands mark, or empty the cell."
        raise column.fault(wrong.argmax(), f"{{cell}} is not a number from {least} to {most}. {advice}")
    return ["" if np.isnan(value) else f"{value:.12g}" for value in values]
