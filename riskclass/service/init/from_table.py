"""A config and a station list drafted from a file of the user's own readings."""

import os
import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np

from riskclass.config.base import UNANSWERED
from riskclass.config.files import FileSource, StationList
from riskclass.config.looks import RegionSetting
from riskclass.config.tables import known_encoding
from riskclass.errors import InputError, listing
from riskclass.geo.embedded import countries_near
from riskclass.geo.region import load_region
from riskclass.geo.zones import cities_of, main_zone, only_zone, with_zones
from riskclass.service.init.country import country_code
from riskclass.service.init.draft import Open, draft_source
from riskclass.service.init.job import (
    OWN_FILES,
    STATIONS,
    Started,
    preset_config,
    refuse_existing,
    station_table,
    with_block,
    with_likely_season,
    with_value,
    write_project,
)
from riskclass.sources.files.guessing import ReadingColumn
from riskclass.sources.files.matching import StationMatcher
from riskclass.sources.files.sniffing import TableProfile, sniff
from riskclass.sources.finding import require_legible_name
from riskclass.sources.grids import is_grid
from riskclass.sources.grids.profile import GridProfile, describe
from riskclass.sources.services.discovery import EEA_COUNTRIES
from riskclass.sources.station_list import read_stations
from riskclass.stations import Station
from riskclass.variables import VARIABLES

_US_LAW = ("US", "PR", "VI", "GU", "AS", "MP")
_QUESTIONS = {
    "region": "Which country are the stations in? Give its code, such as GR.",
    "timezone": "Which time zone are the stations in, such as Europe/Athens?",
    "  season": 'When is the fire season, such as ["05-01", "10-31"] or ["10-01", "03-31"]?',
}


@dataclass
class Draft:
    source: str
    """One commented item of `sources`, as YAML."""
    stations: list[dict[str, Any]]
    placed: list[Station]
    """Those whose position is known, from the file or from the user's own list."""
    country: str | None
    domains: set[str]
    questions: list[str]
    to_do: list[str]


def init_from(config: Path, table: Path, country: str | None, encoding: str | None = None) -> Started:
    refuse_existing(config)
    folder = config.absolute().parent
    draft = draft_from(table, folder, known_encoding(encoding), country and country_code(country))
    text, questions = _with_place(_drafted_config(draft), draft)
    zones = {station.id: station.timezone for station in draft.placed}
    if len(set(zones.values())) > 1:
        draft.stations = [row | {"timezone": zones.get(row["id"])} for row in draft.stations]
    started = write_project(config, text, station_table(draft.stations), may_be_own=True)
    started.questions = [*questions, *draft.questions]
    if unplaced := [row["id"] for row in draft.stations if row["id"] not in zones]:
        started.to_do.append(f"Give the lat and lon of {listing(unplaced)} in {started.stations}.")
    started.to_do += draft.to_do
    return started


def draft_from(path: Path, folder: Path, encoding: str | None = None, country: str | None = None) -> Draft:
    """Draft the source for a config in `folder`."""
    if path.is_dir():
        raise InputError(f"{path} is a folder. Name one of its tables, and then widen `path` in the draft.")
    require_legible_name(path)
    grid = describe(path) if is_grid(path) else None
    found = _as_table(grid) if grid else sniff(path, encoding)
    settings: dict[str, Any] = {"type": "file", "path": _path_from(folder, path.absolute())}
    if grid or found.is_forecast:
        settings["kind"] = grid.kind if grid else "forecast"
    if encoding:
        settings["encoding"] = encoding
    own = _own_stations(folder / STATIONS)
    matcher = StationMatcher(own, FileSource(type="file", path=path.name, preset=found.preset))
    is_unlisted = len(found.stations) == 1 and not matcher.match(found.stations[0]["id"])
    if is_unlisted and "station" in found.roles and matcher.match_path(path):
        # The column holds the publisher's own code, so the file's name tells, as it does in an ingest.
        found.unread.append(found.roles.pop("station"))
        found.names_stations = False
    if not found.names_stations:
        settings["station"] = _the_station(found, path, matcher)
    if grid and grid.is_gridded and own:
        found.stations = [{"id": station} for station in own]
    placed = _placed(found.stations, matcher)
    country = country or _country_of(placed)
    placed = with_zones(placed, country)
    source = draft_source(path, settings, found, placed, country)
    if grid and grid.is_gridded and not own:
        source.to_do.append(f"{STATIONS} lists points spread over the grid. Put your own stations there.")
    return Draft(
        source.as_yaml(), found.stations, placed, country, source.domains, source.questions, source.to_do
    )


def _as_table(grid: GridProfile) -> TableProfile:
    """NetCDF and GRIB name their variables and are in UTC, so only a unit can be open."""
    readings = [
        ReadingColumn(name, None, None if name in grid.without_unit else VARIABLES[name].unit)
        for name in grid.variables
    ]
    return TableProfile(
        readings=readings,
        unread=grid.unread,
        stations=grid.stations,
        names_stations=grid.is_gridded or len(grid.stations) > 1,
    )


def _path_from(folder: Path, path: Path) -> str:
    """Relative where the file is in or beside the project, so that both can be moved together."""
    is_near = path.is_relative_to(folder.parent) and folder.parent != folder.parent.parent
    return (Path(os.path.relpath(path, folder)) if is_near else path).as_posix()


def _own_stations(path: Path) -> dict[str, Station]:
    with suppress(InputError):  # It is absent or unfinished, and the first run will say which.
        return {
            station.id: station for station in read_stations(StationList(path=path), "") if not station.fault
        }
    return {}


def _the_station(found: TableProfile, path: Path, matcher: StationMatcher) -> str | Open:
    """For a file without a column of stations. In the user's own list it may go by another id."""
    (row,) = found.stations
    if not matcher.stations:
        return str(row["id"])
    if listed := matcher.match(row["id"]) or matcher.match_path(path) or matcher.only_station(path):
        row["id"] = listed
        return listed
    return Open(f"Which station of the list is the file about: {listing(matcher.stations)}?", row["id"])


def _placed(rows: list[dict[str, Any]], matcher: StationMatcher) -> list[Station]:
    if matcher.stations:
        listed = {row["id"]: matcher.match(row["id"]) for row in rows}
        return [replace(matcher.stations[own], id=name) for name, own in listed.items() if own]
    return [
        Station(row["id"], "", row["lat"], row["lon"], row.get("timezone", ""))
        for row in rows
        if abs(row.get("lat", np.inf)) <= 90 and abs(row.get("lon", np.inf)) <= 180
    ]


def _drafted_config(draft: Draft) -> str:
    text = with_block(preset_config(OWN_FILES), "sources:", f"sources:\n{draft.source}")
    text = with_block(text, "# Your own", "# Drafted by `riskclass init`. Paths are relative to this file.")
    if draft.domains == {"air"}:
        text = with_block(with_block(text, "  # Forecasts", ""), "fire:", "")
    return text.replace("# air:", _air_section(draft.country)) if "air" in draft.domains else text


def _air_section(country: str | None) -> str:
    """Where we do not hold a country's own law, the WHO guidelines stand in."""
    standard = "eu" if country in {*EEA_COUNTRIES, None} else "us" if country in _US_LAW else "who"
    index = "european" if standard == "eu" else "us"
    lines = {f"  standard: {standard}": "eu, us or who", f"  index: {index}": "european or us"}
    return "air:" + "".join(f"\n{setting:32}# {choices}" for setting, choices in lines.items())


def _with_place(text: str, draft: Draft) -> tuple[str, list[str]]:
    """Set the region, the zone and the season from where the stations are, or else ask for them."""
    cities = cities_of(draft.country) if draft.country else []
    zone = main_zone(draft.placed, draft.country) if draft.placed else only_zone(cities)
    latitudes = [station.lat for station in draft.placed or cities]
    known = {"region": draft.country, "timezone": zone, "  season": latitudes}
    text = with_value(with_value(text, "region", draft.country or ""), "timezone", zone or "")
    text = with_likely_season(text, latitudes, draft.country) if latitudes else text
    questions = []
    for key, question in _QUESTIONS.items():
        if not known[key]:
            text, count = re.subn(rf"(?m)^{key}:.*", f"{key}: {UNANSWERED}   # {question}", text, count=1)
            questions += [question] * count
    return text, questions


def _country_of(stations: Sequence[Station]) -> str | None:
    """The country that holds most of them."""
    if not stations:
        return None
    lon, lat = np.transpose([(station.lon, station.lat) for station in stations])
    held = {
        country: np.count_nonzero(load_region(RegionSetting(country=country)).locate(lon, lat) >= 0)
        for country in countries_near(lon, lat)
    }
    return max(filter(held.get, held), key=lambda country: held[country], default=None)
