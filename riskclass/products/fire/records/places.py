"""Where and when: the columns that both kinds of record have, and the stations that their rows are about."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from riskclass.config.files import FileSource
from riskclass.config.records import PlacedFile
from riskclass.errors import InputError, listing, suggest
from riskclass.readings import Times
from riskclass.sources.files.matching import StationMatcher
from riskclass.sources.tables import Column, Rows, dates
from riskclass.sources.tables.words import as_code
from riskclass.stations import Station

if TYPE_CHECKING:
    from riskclass.geo.region import Region

DATE = ("date", "day", "start date", "Ημερ/νία Έναρξης", "Ημερομηνία")
STATION = ("station", "station id")

Lookup = Callable[[str], list[int]]


def optional(rows: Rows, mapped: str | None, usual: Sequence[str]) -> Column | None:
    """The column that the config names, or else the one under a usual header."""
    name = rows.table.require(mapped) if mapped else rows.table.find(*usual)
    if name is None:
        return None
    rows.table.refuse_twins(name)
    return rows[name]


def required(rows: Rows, mapped: str | None, usual: Sequence[str]) -> Column:
    column = optional(rows, mapped, usual)
    if column is None:
        raise InputError(
            f"{rows.table.path} has no column '{usual[0]}'. Its columns are: "
            f"{listing(rows.table.names, 30)}. Name the right one, as in `columns: {{{usual[0]}: HEADER}}`."
        )
    return column


def listed_under(header: str, stations: Sequence[Station]) -> list[str]:
    """The codes in a column of the station list, for the stations that have one."""
    return [as_code(text) for each in stations if (text := each.details.get(header.lower()))]


def shared_column(rows: Rows, stations: Sequence[Station]) -> Column | None:
    """A column that the station list has too, such as `prefecture`, with the values of most stations.

    Of several, it is the one that tells most stations apart, and then most rows: not `country`.
    """
    fineness = {}
    for header in rows.table.names:
        if own := listed_under(header, stations):
            found = set(map(as_code, rows[header].distinct[0]))
            if 2 * sum(code in found for code in own) > len(stations):
                fineness[header] = len(found.intersection(own)), len(found)
    return rows[max(fineness, key=fineness.__getitem__)] if fineness else None


def days_in(rows: Rows, mapped: str | None) -> Times:
    column = required(rows, mapped, DATE)
    days = dates(column)
    if np.isnat(days).any():
        raise column.fault(np.isnat(days).argmax(), "the date is missing. Fill it in, or delete the row.")
    return days


@dataclass(frozen=True)
class Places:
    """Finds the stations that a record's names stand for, as positions in `stations`."""

    stations: Sequence[Station]
    region: Callable[[], "Region"]
    """Called only if nothing else tells where the areas are."""

    @property
    def is_single(self) -> bool:
        return len(self.stations) == 1

    def are_listed_by(self, headers: Sequence[str]) -> bool:
        """Whether the station list has any of these columns."""
        return any(each.details.get(header.lower()) for each in self.stations for header in headers)

    def of_stations(self, names: Sequence[str], setting: PlacedFile) -> list[list[int]]:
        found = list(map(self._by_station(), names))
        if not any(found):
            ids = listing(station.id for station in self.stations)
            raise InputError(
                f"{setting.path} is about {listing(map(repr, names))}, but the stations with weather are "
                f"{ids}. Use their ids or names, or map that column as `area` and list it under `areas`."
            )
        return found

    def of_areas(self, names: Sequence[str], header: str, setting: PlacedFile) -> list[list[int]]:
        """By the first way that knows any of these areas, so that two numberings are never mixed."""
        for lookup in self._ways(header, setting):
            if any(found := list(map(lookup, names))):
                return found
        was_filtered = as_code(header) in map(as_code, setting.where)
        if self.is_single and not setting.areas and (was_filtered or len(set(names) - {""}) <= 1):
            return [[0] for _name in names]
        raise InputError(
            f"No station is known to lie in any area of {setting.path}: {listing(names)}. Say which does, as "
            f"in `areas: {{{names[0]}: {self.stations[0].id}}}`, or add a column '{header}' to the station "
            "list."
        )

    def require_single(self, setting: PlacedFile, wanted: str) -> None:
        if not self.is_single:
            raise InputError(
                f"{setting.path} does not say where each row belongs, and there are {len(self.stations)} "
                f"stations. It needs {wanted}. Name yours under `columns`."
            )

    def _ways(self, header: str, setting: PlacedFile) -> Iterator[Lookup]:
        if setting.areas:
            yield _lookup(
                (area, self._require(name)) for area, names in setting.areas.items() for name in names
            )
            return
        for column in (header.lower(), "area"):
            yield _lookup((each.details.get(column), at) for at, each in enumerate(self.stations))
        yield _lookup((each.zone, at) for at, each in enumerate(self.stations))
        yield self._by_region()
        yield self._by_station()

    def _by_region(self) -> Lookup:
        region = self.region()
        areas = {at: home for at, home in enumerate(region.homes(self.stations)) if home}
        # Areas with no ids get their row numbers, which must not be matched with a record's codes.
        row_numbers = [str(row + 1) for row in range(len(region.areas))]
        has_ids = region.setting.id_column or [area.id for area in region.areas] != row_numbers
        return _lookup(
            (name, at)
            for at, area in areas.items()
            for name in (area.id if has_ids else None, area.name, *area.translations.values())
        )

    def _by_station(self) -> Lookup:
        place = {station.id: at for at, station in enumerate(self.stations)}
        matcher = StationMatcher({each.id: each for each in self.stations}, FileSource(type="file", path="-"))
        return lambda name: [place[found]] if (found := matcher.match(name)) else []

    def _require(self, name: str) -> int:
        if found := self._by_station()(name):
            return found[0]
        advice = suggest(name, [station.id for station in self.stations])
        raise InputError(f"`areas` names '{name}', which is no listed station with weather. {advice}")


def _lookup(pairs: Iterable[tuple[str | None, int]]) -> Lookup:
    stations: dict[str, dict[int, None]] = defaultdict(dict)
    for name, station in pairs:
        if name:
            stations[as_code(name)][station] = None
    return lambda name: list(stations.get(as_code(name), ()))
