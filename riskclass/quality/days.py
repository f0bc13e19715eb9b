"""Each of a station's series day by day: what it is compared by, and what it offers as a witness."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from riskclass.quality.check import AFTERNOON, DAY_COLUMNS, Dates, Days
from riskclass.quality.verdicts import Key
from riskclass.quality.windows import Rows, over_windows
from riskclass.readings import DAY, HOUR, Columns, Series, Tables
from riskclass.variables import VARIABLES

MODEL = ""
"""Stands for the source of model output, whichever it is."""


class DayTable(NamedTuple):
    """From a series' first day to its last. A day without readings has NaN."""

    first: int
    columns: NDArray[np.float32]
    """A row for each of the `DAY_COLUMNS`."""

    @property
    def end(self) -> int:
        return self.first + int(self.columns.shape[1])

    def between(self, first: int, end: int) -> "DayTable":
        first = max(first, self.first)
        return DayTable(first, self.columns[:, first - self.first : max(end, first) - self.first])


DayRows = dict[Key, DayTable]
"""The preferred series first."""


def summarised(series: Mapping[Key, Series], offset: int) -> DayRows:
    rows, time = {}, np.empty(0, np.int64)
    for key, one in series.items():
        if VARIABLES[one.variable].is_compared and len(one):
            if not np.array_equal(time, one.time.view(np.int64)):  # Most share their logger's clock.
                time = one.time.view(np.int64)
                day = np.arange((time[0] + offset) // DAY, (time[-1] + offset) // DAY + 1)
                edges = np.searchsorted(time, day[:, np.newaxis] * DAY - offset + [0, *AFTERNOON]).T
            rows[key] = DayTable(int(day[0]), _columns(one, *edges))
    return rows


def _columns(series: Series, start: Rows, noon: Rows, evening: Rows) -> NDArray[np.float32]:
    """From the rows at which each day starts, and at which its afternoon starts and ends."""
    time, value, end = series.time.view(np.int64), series.value, np.append(start[1:], len(series))
    columns = np.full((len(DAY_COLUMNS), len(start)), np.nan, np.float32)
    days, total = Days(*columns), np.add.reduceat(value, start)
    days.hours[:] = (time[end - 1] - time[start] + max(series.period, HOUR)) / HOUR
    if VARIABLES[series.variable].is_total:
        days.mean[:] = total
    else:
        days.low[:], days.high[:] = np.minimum.reduceat(value, start), np.maximum.reduceat(value, start)
        days.mean[:] = days.afternoon[:] = total / np.maximum(end - start, 1)
        if series.period < DAY:
            days.afternoon[:] = over_windows(np.add, value, noon, evening) / (evening - noon)
    columns[:, end == start] = np.nan
    return columns


def extended(old: DayRows, new: DayRows, first_day: int) -> DayRows:
    """The old days before this one, and the new ones from it on."""
    rows = {}
    for key in old | new:
        parts = [old[key].between(old[key].first, first_day)] if key in old else []
        parts += [new[key].between(first_day, new[key].end)] if key in new else []
        if parts := [part for part in parts if part.end > part.first]:
            whole = DayTable(parts[0].first, _lined_up([parts], parts[0].first, parts[-1].end)[:, 0])
            if len(read := whole.first + np.flatnonzero(~np.isnan(Days(*whole.columns).hours))):
                rows[key] = whole.between(int(read[0]), int(read[-1]) + 1)
    return rows


def packed(rows: DayRows) -> Tables:
    """Two tables for the cache: the series with their days, and all their numbers."""
    index: Columns = {
        "source": np.array([source for source, _, _ in rows], np.str_),
        "variable": np.array([variable for _, variable, _ in rows], np.str_),
        "period": np.array([period for _, _, period in rows], np.int64),
        "first": np.array([one.first for one in rows.values()], np.int64),
        "size": np.array([one.columns.size for one in rows.values()], np.int64),
    }
    numbers = np.concatenate([np.empty(0, np.float32), *(one.columns for one in rows.values())], axis=None)
    return [index, {"numbers": numbers}]


def unpacked(tables: Tables | None) -> DayRows:
    if tables is None:
        return {}
    index, numbers = tables[0], tables[1]["numbers"]
    rows, start = {}, 0
    for source, variable, period, first, size in zip(*(one.tolist() for one in index.values()), strict=True):
        columns = numbers[start : start + size].reshape(len(DAY_COLUMNS), -1)
        rows[source, variable, period] = DayTable(first, columns)
        start += size
    return rows


def aligned(tables: Sequence[DayTable], day: Dates) -> Days:
    """Each day from the first of the tables that has it."""
    return Days(*_lined_up([tables], day[0], day[-1] + 1)[:, 0])


def of_stations(stations: Sequence[DayRows], variable: str, day: Dates) -> Days:
    """A row for each station."""
    return Days(*_lined_up([_measured(station, variable) for station in stations], day[0], day[-1] + 1))


def _measured(station: DayRows, variable: str) -> list[DayTable]:
    return [table for (source, name, _), table in station.items() if source != MODEL and name == variable]


def _lined_up(stations: Sequence[Sequence[DayTable]], first: int, end: int) -> NDArray[np.float32]:
    columns = np.full((len(DAY_COLUMNS), len(stations), end - first), np.nan, np.float32)
    for place, tables in enumerate(stations):
        for rank, table in enumerate(reversed(tables)):
            part = table.between(first, end)
            is_read = ~np.isnan(Days(*part.columns).hours) if rank else True
            np.copyto(columns[:, place, part.first - first : part.end - first], part.columns, where=is_read)
    return columns


@dataclass(frozen=True)
class OtherVariables(Mapping[str, Days]):
    """A station's measured variables, each lined up when a check asks for it."""

    rows: DayRows
    day: Dates

    def __getitem__(self, variable: str) -> Days:
        if not (tables := _measured(self.rows, variable)):
            raise KeyError(variable)
        return aligned(tables, self.day)

    def __contains__(self, variable: object) -> bool:
        return isinstance(variable, str) and bool(_measured(self.rows, variable))

    def __iter__(self) -> Iterator[str]:
        return iter(dict.fromkeys(variable for source, variable, _ in self.rows if source != MODEL))

    def __len__(self) -> int:
        return len(set(iter(self)))
