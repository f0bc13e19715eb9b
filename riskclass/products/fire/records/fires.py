"""A table with a row for each fire, or several such tables."""

from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from riskclass.config.records import FireRecords
from riskclass.errors import InputError, suggest
from riskclass.geo.sphere import nearest, positions, unit_vectors
from riskclass.i18n import N_, Note
from riskclass.products.fire.records.kinds import FIRE_SERVICE_GROUND, HECTARES, KIND, burnt_in
from riskclass.products.fire.records.places import (
    DATE,
    STATION,
    Places,
    days_in,
    listed_under,
    optional,
    required,
    shared_column,
)
from riskclass.readings import Floats, Mask, Times
from riskclass.sources.finding import find_files
from riskclass.sources.station_list import degrees
from riskclass.sources.tables import Column, Rows, open_table
from riskclass.sources.tables.words import as_code, fold

Indices = NDArray[np.intp]

ELSEWHERE, NOWHERE = -1, -2
"""In place of a station: the fire was beyond them all, or its row does not say where it was."""
FEW_UNPLACED = 0.1

_UNPLACED = N_("Fires with no place, which are left out: {count}. So is any month in which most have none.")
_UNCOVERED = N_("Stations with no fire in the whole record, taken as not covered by it: {count}.")
_AREA = ("area", "Νομός")
_LON, _LAT = ("lon", "longitude", "long"), ("lat", "latitude")
_FIRE_SERVICE_LON, _FIRE_SERVICE_LAT, _NO_POSITION = "X-ENGAGE", "Y-ENGAGE", "Not Found"


@dataclass(frozen=True, eq=False)
class Fires:
    """Stations by days. Where `known` is false the record says nothing, and the rest is meaningless."""

    known: Mask
    count: Floats
    hectares: Floats
    largest: Floats
    fire_day: Mask
    large_day: Mask


@dataclass(frozen=True, eq=False)
class FireRecord:
    """One entry for each fire. Stations go by their place in the list that the record was read for."""

    station: Indices
    day: Times
    hectares: Floats
    """NaN where the size was not recorded."""
    covered: Times
    """The days on which no entry means no fire."""
    covered_stations: Mask
    """The stations that the record is about."""
    located: pd.DataFrame
    """Every fire with a position, also those of no station: `lon`, `lat`, `hectares` and `station`."""
    notes: list[Note]

    def on(self, days: Times, fire_ha: float, large_ha: float) -> Fires:
        column = pd.Index(days).get_indexer(pd.Index(self.day))
        found = column >= 0
        cells, sizes = (self.station[found], column[found]), np.nan_to_num(self.hectares[found])
        count, hectares, largest = np.zeros((3, len(self.covered_stations), len(days)))
        np.add.at(count, cells, 1)
        np.add.at(hectares, cells, sizes)
        np.maximum.at(largest, cells, sizes)
        known = np.outer(self.covered_stations, np.isin(days, self.covered))
        return Fires(known, count, hectares, largest, (count > 0) & (largest >= fire_ha), largest >= large_ha)


def read_fires(setting: FireRecords, places: Places, reach_km: float) -> FireRecord:
    within_km = setting.within_km or reach_km
    paths = find_files(setting.path.parent, setting.path.name)
    tables, kinds = zip(*(_read(path, setting, places, within_km) for path in paths), strict=True)
    _require_kinds(setting, set().union(*kinds))
    rows = pd.concat(tables, ignore_index=True)
    # A row that does not count still shows that the record was being kept.
    covered = _covered(rows["day"].to_numpy("datetime64[D]"), rows["station"].to_numpy() == NOWHERE, setting)
    fires = rows[~(rows["is_false_alarm"] | rows["is_left_out"])]
    station, hectares = fires["station"].to_numpy(), fires["hectares"].to_numpy()
    placed = station >= 0
    if fires.empty:
        raise InputError(f"{setting.path} has no fire but false alarms and what `leave_out` names.")
    if not placed.any():
        raise InputError(
            f"No fire in {setting.path} lies within {within_km:g} km of a station. Check that `lon` and "
            "`lat` are degrees east and north and are not swapped, or raise `within_km`."
        )
    covered_stations = np.bincount(station[placed], minlength=len(places.stations)) > 0
    counted = {
        N_("False alarms, which are left out: {count}."): rows["is_false_alarm"].to_numpy(),
        N_("Fires on kinds of ground that are left out: {count}."): rows["is_left_out"].to_numpy(),
        N_("Fires that belong to no station, and are left out: {count}."): station == ELSEWHERE,
        _UNPLACED: station == NOWHERE,
        N_("Fires with no size, which count as fires but add no area: {count}."): placed & np.isnan(hectares),
        _UNCOVERED: ~covered_stations,
    }
    notes = [Note(text, {"count": int(which.sum())}) for text, which in counted.items() if which.any()]
    day = fires["day"].to_numpy("datetime64[D]")
    located = fires[["lon", "lat", "hectares", "station"]].dropna(subset=["lon", "lat"])
    return FireRecord(
        station[placed], day[placed], hectares[placed], covered, covered_stations, located, notes
    )


def _read(
    path: Path, setting: FireRecords, places: Places, within_km: float
) -> tuple[pd.DataFrame, set[str]]:
    """The file's rows, and the kinds of ground that it tells apart."""
    mapped = setting.columns
    named = [name for _ours, name in mapped if isinstance(name, str)]
    sizes = mapped.area_ha.name if mapped.area_ha else [*HECTARES, *FIRE_SERVICE_GROUND.values()]
    usual = [*DATE, *STATION, *_AREA, *_LON, *_LAT, *KIND]
    lenient = setting.model_copy(update={"missing": [*setting.missing, _NO_POSITION]})
    rows = open_table(path, lenient, [*named, *sizes, *usual]).read()
    day, burnt = days_in(rows, mapped.date), burnt_in(rows, setting)._asdict()
    kinds = burnt.pop("kinds")
    table = pd.DataFrame({"day": day, "station": _stations(rows, setting, places, within_km), **burnt})
    table["lon"] = table["lat"] = np.nan
    with suppress(InputError):  # Positions that the stations were found by have been checked already.
        table["lon"], table["lat"] = _positions(rows, setting)
    return table, kinds


def _require_kinds(setting: FireRecords, kinds: set[str]) -> None:
    for name in setting.leave_out:
        if fold(name) not in map(fold, kinds):
            raise InputError(
                f"`leave_out` names '{name}', which is neither an area column of {setting.path} nor a value "
                f"of its `kind` column. {suggest(name, sorted(kinds))}"
            )


def _stations(rows: Rows, setting: FireRecords, places: Places, within_km: float) -> Indices:
    """A place column that the config names comes first; then station, position and area.

    If most fires have no position, a shared column that is as exact places them all, so that years compare.
    """
    mapped = setting.columns
    by_area = mapped.area or setting.areas
    station = optional(rows, mapped.station, () if by_area or mapped.lon else STATION)
    if station is not None:
        return _by_name(station, places.of_stations(station.distinct[0], setting), places)
    has_degrees = rows.table.find(*_LON) and rows.table.find(*_LAT)
    # The Fire Service's older years have no positions, so prefectures that the user has listed come first.
    has_its_own = rows.table.find(_FIRE_SERVICE_LON) and not places.are_listed_by(_AREA)
    if mapped.lon or mapped.lat or ((has_degrees or has_its_own) and not by_area):
        lon, lat = _positions(rows, setting)
        is_vague = not (mapped.lon or mapped.lat) and np.isnan(lon + lat).mean() > 0.5
        area = _shared_area(rows, places) if is_vague else None
        if area is None or not _is_exact(area, setting, places):
            return _by_position(lon, lat, places, within_km)
    else:
        area = (required if by_area else optional)(rows, mapped.area, _AREA)
        area = area or _shared_area(rows, places)
    if area is not None:
        return _by_name(area, places.of_areas(area.distinct[0], area.name, setting), places)
    places.require_single(setting, "a column `station` or `area`, or `lon` and `lat`")
    return np.zeros(len(rows), np.intp)


def _shared_area(rows: Rows, places: Places) -> Column | None:
    """Not a column that is the same for all stations, which would give every fire to the first."""
    column = shared_column(rows, places.stations)
    if column and (places.is_single or len(set(listed_under(column.name, places.stations))) > 1):
        return column
    return None


def _is_exact(area: Column, setting: FireRecords, places: Places) -> bool:
    """Whether it can stand in for positions: each station has its own area, and not every fire is in it."""
    listed = listed_under(area.name, places.stations)
    was_filtered = as_code(area.name) in map(as_code, setting.where)
    return len(set(listed)) == len(listed) and (was_filtered or len(set(area.distinct[0]) - {""}) > 1)


def _by_name(column: Column, found: list[list[int]], places: Places) -> Indices:
    """A fire counts once, so the first of an area's stations stands for it."""
    names, codes = column.distinct
    each_name = [
        (stations[0] if stations else ELSEWHERE) if name else NOWHERE
        for name, stations in zip(names, found, strict=True)
    ]
    return _claim_unplaced(np.array(each_name, np.intp)[codes], places)


def _positions(rows: Rows, setting: FireRecords) -> tuple[Floats, Floats]:
    """NaN where there is none, which some records write as 0, 0."""
    lon = _degrees(required(rows, setting.columns.lon, (*_LON, _FIRE_SERVICE_LON)), "lon", 180)
    lat = _degrees(required(rows, setting.columns.lat, (*_LAT, _FIRE_SERVICE_LAT)), "lat", 90)
    known = (lon != 0) | (lat != 0)
    return np.where(known, lon, np.nan), np.where(known, lat, np.nan)


def _by_position(lon: Floats, lat: Floats, places: Places, within_km: float) -> Indices:
    known = ~np.isnan(lon + lat)
    stations = unit_vectors(*positions(places.stations))
    which, metres = nearest(unit_vectors(lon[known], lat[known]), stations, 1)
    station = np.full(len(lon), NOWHERE, np.intp)
    station[known] = np.where(metres[:, 0] <= 1000 * within_km, which[:, 0], ELSEWHERE)
    if _is_about_one_station(station, places) and np.mean(~known) > FEW_UNPLACED:
        # Leaving out the far fires only where positions are known would make those years look quieter.
        return np.zeros_like(station)
    return _claim_unplaced(station, places)


def _degrees(column: Column, key: str, most: int) -> Floats:
    values = degrees(column, key)
    if (wild := abs(values) > most).any():
        raise column.fault(wild.argmax(), f"{{cell}} is not in degrees, from -{most} to {most}. Convert it.")
    return values


def _claim_unplaced(station: Indices, places: Places) -> Indices:
    return np.where(station == NOWHERE, 0, station) if _is_about_one_station(station, places) else station


def _is_about_one_station(station: Indices, places: Places) -> bool:
    """There is only one station, and three in four of the fires with a place are its own."""
    return places.is_single and bool((station == 0).sum() >= 3 * (station == ELSEWHERE).sum())


def _covered(day: Times, unplaced: Mask, setting: FireRecords) -> Times:
    """The record's period, less the months in which most fires have no place."""
    first, last = np.array(setting.period or (day.min(), day.max()), "datetime64[D]")
    days = np.arange(first, last + 1)
    if not setting.period:
        days = days[np.isin(days.astype("datetime64[Y]"), np.unique(day.astype("datetime64[Y]")))]
    share_unplaced = pd.Series(unplaced).groupby(day.astype("datetime64[M]")).mean()
    vague = share_unplaced.index[share_unplaced > 0.5].to_numpy("datetime64[M]")
    return np.asarray(days[~np.isin(days.astype("datetime64[M]"), vague)])
