"""Rows sorted into their series while a file is read, on disk once they outgrow memory."""

from collections import defaultdict
from collections.abc import Collection, Iterator
from dataclasses import dataclass, field
from typing import IO, NamedTuple

import numpy as np

from riskclass.readings import Floats
from riskclass.sources.files.rain import RainColumn
from riskclass.sources.tables.dates import Ticks

MEMORY_BYTES = 400_000_000

FLAGGED = -np.inf
"""Stands for a value that the file marks invalid, where NaN stands for an empty cell."""


class SeriesKey(NamedTuple):
    """What rows must share to be timed and checked together."""

    variable: str
    at: str | None
    period: int
    """0 where the time step must tell."""
    is_utc: bool
    has_clock: bool
    issued: int | None
    issued_is_utc: bool
    sheet: str
    monitor: str
    is_statistic: bool
    """Whether each value is the mean or an extreme of its day."""
    rain: RainColumn | None


Part = tuple[Ticks, Floats]


@dataclass
class _Rows:
    """One series so far."""

    times: list[tuple[Ticks, slice]] = field(default_factory=list)
    """These are not copied, since the series of one table's columns share them."""
    values: bytearray = field(default_factory=bytearray)
    """It grows in place, so that each part of the file can be parsed into the memory of the last."""
    on_disk: list[range] = field(default_factory=list)


class Spool:
    def __init__(self, overflow: IO[bytes]) -> None:
        self._overflow = overflow
        self.values = 0
        self._rows: dict[str, dict[SeriesKey, _Rows]] = defaultdict(lambda: defaultdict(_Rows))

    def add(self, key: SeriesKey, ticks: Ticks, values: Floats, stations: list[tuple[str, slice]]) -> None:
        """Give each station its span of the rows."""
        self.values += len(values)
        fits = self.values * (ticks.itemsize + values.itemsize) <= MEMORY_BYTES
        for station, span in stations:
            rows = self._rows[station][key]
            if fits:
                rows.times.append((ticks, span))
                rows.values += values.data[span]
            else:
                start = self._overflow.tell()
                self._overflow.writelines([ticks[span].data, values[span].data])
                rows.on_disk.append(range(start, self._overflow.tell()))

    def discard(self, sheet: str, variables: Collection[str]) -> None:
        for by_key in self._rows.values():
            for key in [one for one in by_key if one.sheet == sheet and one.variable in variables]:
                del by_key[key]

    def drain(self) -> Iterator[tuple[str, dict[SeriesKey, Part]]]:
        """Each station's series, with their rows in the file's order."""
        for station in list(self._rows):
            shared: dict[object, Ticks] = {}
            yield station, {key: self._whole(rows, shared) for key, rows in self._rows.pop(station).items()}

    def _whole(self, rows: _Rows, shared: dict[object, Ticks]) -> Part:
        times = [ticks[span] for ticks, span in rows.times]
        for place in rows.on_disk:
            self._overflow.seek(place.start)
            times.append(np.frombuffer(self._overflow.read(len(place) // 2), np.int64))
            rows.values += self._overflow.read(len(place) // 2)
        origin = *((id(ticks), span.start) for ticks, span in rows.times), *rows.on_disk
        if origin not in shared:
            shared[origin] = np.concatenate(times)
        return shared[origin], np.frombuffer(rows.values)
