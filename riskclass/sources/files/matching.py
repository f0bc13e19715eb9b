"""From the name that a file gives a station to its id in the station list."""

import re
from collections.abc import Callable, Mapping
from fnmatch import fnmatch
from functools import cached_property
from glob import escape
from pathlib import Path

from riskclass.config.files import FileSource
from riskclass.errors import InputError, did_you_mean, listing, suggest
from riskclass.sources.tables import NothingToReadError, Table
from riskclass.sources.tables.words import as_code, fold, words_of
from riskclass.stations import Station


class UnlistedStationError(NothingToReadError):
    """A file is only about stations that are not in the list."""


class StationMatcher:
    def __init__(self, stations: Mapping[str, Station], source: FileSource) -> None:
        self.stations = stations
        self._renamed = {fold(theirs): ours for theirs, ours in source.rename.items()}
        self._pattern = source.station_pattern
        self._files = Path(source.path).name
        self._matched: dict[str, str | None] = {}

    @cached_property
    def _indexes(self) -> list[tuple[Callable[[str], str], dict[str, str | None]]]:
        return [
            (key, _index({station.id: labels(station) for station in self.stations.values()}, key))
            for key in (str.casefold, as_code)
            for labels in (lambda station: [station.id, *station.former_ids], _names)
        ]

    def match(self, text: str) -> str | None:
        """By id, else by name; exactly, else without case, accents, spaces and leading zeros."""
        if text not in self._matched:
            self._matched[text] = self._look_up(text)
        return self._matched[text]

    def _look_up(self, text: str) -> str | None:
        part = re.search(self._pattern, text) if self._pattern else None
        for name in filter(None, (self._renamed.get(fold(text)), text, part and part[0])):
            if name in self.stations:
                return name
            for key, index in self._indexes:
                if station := index.get(key(name)):
                    return station
        return None

    def match_path(self, path: Path) -> str | None:
        """The station that a file's name mentions, or else the one its folder is named after."""
        if found := self._mentioned(Path(path.name.removesuffix(".gz")).stem):
            return found.pop() if len(found) == 1 else None
        return None if path.parent.name.isdigit() else self.match(path.parent.name)

    def match_sheet(self, table: Table) -> str | None:
        """Where a workbook's sheets are named after stations: this sheet's, or its name if unlisted."""
        # A lone sheet's `Sheet1` is not station 1, nor are months numbered from 1 stations.
        names = [name for name in table.sheets if not re.fullmatch(r"(?i)(sheet|φύλλο|hoja)? ?\d\d?", name)]
        if not any(map(self._mentioned, names)):
            return None
        found = self._mentioned(table.sheet) if table.sheet in names else set()
        return found.pop() if len(found) == 1 else table.sheet

    def _mentioned(self, name: str) -> set[str]:
        if station := self.match(name):
            return {station}
        words = words_of(name)
        # Among several numbers, one may be a month that happens to be a station's id.
        lone_number = sum(word.isdigit() for word in words) == 1
        for length in range(len(words), 0, -1):
            runs = {"".join(words[start : start + length]) for start in range(len(words) - length + 1)}
            likely = (run for run in runs if lone_number or len(run) > 4 or not run.isdigit())
            if found := set(filter(None, map(self.match, likely))):
                return found
        return set()

    def require(self, name: str) -> str:
        if station := self.match(name):
            return station
        raise InputError(
            f"The source's `station: {name}` is not in the station list. {suggest(name, self.stations)}"
        )

    def only_station(self, path: Path) -> str | None:
        """The list's one station, unless the file's neighbours are named after it and this file is not."""
        if len(self.stations) != 1:
            return None
        (station,) = self.stations
        pattern = self._files if path.match(self._files or "*") else f"*{path.suffix}"
        named = (
            other
            for other in path.parent.glob(f"*{escape(Path(station).name)}?*")
            if fnmatch(other.name, pattern)
        )
        return None if any(self.match_path(other) for other in named) else station

    def none_listed(self, path: Path, names: list[str]) -> UnlistedStationError:
        nearest = did_you_mean(names[0], [station.name for station in self.stations.values()])
        advice = f" {nearest}" if nearest else ""
        return UnlistedStationError(
            f"{path} is about {listing(map(repr, names))}, but the station list has only "
            f"{listing(self.stations)}.{advice} Add to the list, or tell the source with `station: ID`, "
            f"`rename: {{{names[0]}: ID}}` or a `station` entry under `columns`."
        )


def _names(station: Station) -> list[str]:
    return [station.name, *(name for key, name in station.details.items() if key.startswith("name_"))]


def _index(labels: dict[str, list[str]], key: Callable[[str], str]) -> dict[str, str | None]:
    """Stations by label; None where two share one."""
    index: dict[str, str | None] = {}
    for station, names in labels.items():
        for label in set(map(key, names)):
            index[label] = None if label in index else station
    return index
