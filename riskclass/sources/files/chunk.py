"""A part of a table: the time of each row, and the rows of each variable, unit and station together."""

import re
from dataclasses import replace
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np

from riskclass.readings import DAY, HOUR, Floats
from riskclass.sources.files.timing import to_utc, zone_of
from riskclass.sources.files.titles import Titles
from riskclass.sources.tables import Column, Rows, Stamps, stamps
from riskclass.sources.tables.dates import (
    NO_TIME,
    Ticks,
    clock_seconds,
    filled_down,
    stamps_from_parts,
    with_clock,
)
from riskclass.sources.tables.table import Indices, Mask, first_text
from riskclass.sources.tables.zones import resolved, zone_named
from riskclass.stations import Station


class RowKind(NamedTuple):
    """What a row's cells say of its values; empty where the table has no such column."""

    variable: str
    unit: str
    period: int
    issued: int | None
    monitor: str


class RowGroup(NamedTuple):
    """The rows of one kind, station after station."""

    rows: slice | Indices
    ticks: Ticks
    stations: list[tuple[str, slice]]


class _Coded(NamedTuple):
    distinct: list[Any]
    codes: Indices | None = None

    def at(self, row: int) -> Any:
        return self.distinct[0 if self.codes is None else self.codes[row]]


class Chunk:
    def __init__(self, rows: Rows, roles: dict[str, str], station_column: str | None, above: int) -> None:
        self.rows = rows
        self.names_stations = station_column is not None
        self.times, time_column = row_times(rows, roles, above)
        self._ticks = self.times.utc_if_known
        self._blanks: list[tuple[Column, Mask]] = [(time_column, self.times.absent)]
        self._stations = self._texts(station_column)
        self._variables = self._texts(roles.get("variable"))
        self._monitors = self._texts(roles.get("monitor"))
        if station_column and "" in self._stations.distinct:
            self._blanks.append((rows[station_column], rows[station_column].is_among([""])))
        self._periods = _coded(self._lengths(rows[roles["end"]])) if "end" in roles else _Coded([0])
        self._issues, self.issued_is_utc = _Coded([None]), False
        if "issued" in roles:
            issued = stamps(rows[roles["issued"]])
            self._blanks.append((rows[roles["issued"]], issued.absent))
            self._issues, self.issued_is_utc = _coded(issued.utc_if_known), issued.offset is not None
        self._blanks = [(column, blank) for column, blank in self._blanks if blank.any()]
        self.zones = self._zones(rows, roles) if self.times.has_clock and self.times.offset is None else None
        self._grouped: dict[str | None, dict[RowKind, RowGroup]] = {}

    def require_time_and_station(self, values: Floats) -> None:
        for column, blank in self._blanks:
            if (stranded := blank & np.isfinite(values)).any():
                advice = "this row has readings but nothing here. Fill it in, or delete the row."
                raise column.fault(stranded.argmax(), advice)

    def in_utc(self, group: RowGroup, span: slice, ticks: Ticks, station: Station) -> Ticks:
        """The times of one station's rows, where each row names its zone."""
        names, codes = self.zones or ([], np.empty(0, np.intp))
        codes, utc = codes[group.rows][span], np.empty_like(ticks)
        for code in np.unique(codes):
            zone = zone_of(resolved(names[code], station.standard_offset), station)
            utc[codes == code] = to_utc(ticks[codes == code], zone)[0]
        return utc

    def _zones(self, rows: Rows, roles: dict[str, str]) -> tuple[list[str], Indices] | None:
        """The zones named after the times or in a column, and which of them each row has."""
        if not self.times.zones and "timezone" not in roles:
            return None
        column = rows[roles.get("time") or roles["date"]] if self.times.zones else rows[roles["timezone"]]
        texts, codes = self.times.zones or column.distinct
        if not any(texts):
            return None
        zones = [zone_named(text) or "" for text in texts]
        if (unknown := np.array([not zone for zone in zones])[codes] & ~self.times.absent).any():
            advice = "{cell} names no time zone such as UTC, PDT or +02:00. Correct it, or set `timezone`."
            raise column.fault(unknown.argmax(), advice)
        names, merged = np.unique(zones, return_inverse=True)
        return names.tolist(), merged[codes]

    def groups(self, unit_column: str | None) -> dict[RowKind, RowGroup]:
        if unit_column not in self._grouped:
            self._grouped[unit_column] = self._sort(self._texts(unit_column))
        return self._grouped[unit_column]

    def _sort(self, units: _Coded) -> dict[RowKind, RowGroup]:
        keys = self._variables, units, self._periods, self._issues, self._monitors
        kinds = np.zeros(len(self.rows), np.int64)
        for key in keys:
            if key.codes is not None and len(key.distinct) > 1:
                kinds = kinds * len(key.distinct) + key.codes
        for _, blank in self._blanks:
            kinds[blank] = -1
        groups = {}
        order, bounds = _sorted(kinds)
        for start, end in pairwise(bounds):
            first, rows = (start, slice(start, end)) if order is None else (order[start], order[start:end])
            if kinds[first] >= 0:
                groups[RowKind(*(key.at(first) for key in keys))] = self._by_station(rows)
        return groups

    def _by_station(self, rows: slice | Indices) -> RowGroup:
        names, codes = self._stations
        if codes is None:
            return RowGroup(rows, self._ticks[rows], [("", slice(None))])
        order, bounds = _sorted(codes[rows])
        if order is not None:
            rows = order + rows.start if isinstance(rows, slice) else rows[order]
        firsts = codes[rows][bounds[:-1]].tolist()
        stations = [(names[code], slice(*span)) for code, span in zip(firsts, pairwise(bounds), strict=True)]
        return RowGroup(rows, self._ticks[rows], stations)

    def _texts(self, column: str | None) -> _Coded:
        if column is None:
            return _Coded([""])
        texts, codes = self.rows[column].distinct
        # Cells that differ only in their padding are one text.
        first: dict[str, int] = {}
        merged = np.array([first.setdefault(text, code) for code, text in enumerate(texts)])
        return _Coded(texts, codes if len(first) == len(texts) else merged[codes])

    def _lengths(self, end: Column) -> Ticks:
        ends = stamps(end)
        self._blanks.append((end, ends.absent))
        lengths = np.where(ends.absent | self.times.absent, 1, ends.utc_if_known - self._ticks)
        if (lengths <= 0).any():
            raise end.fault((lengths <= 0).argmax(), "{cell} is not after the row's start. Correct it.")
        # Ends written as 23:59:59 or 00:59 mean the full day or hour.
        is_short = (lengths % HOUR >= HOUR - 60) & (lengths < DAY)
        return np.where(is_short, (lengths // HOUR + 1) * HOUR, lengths)


def _coded(ticks: Ticks) -> _Coded:
    distinct, codes = np.unique(ticks, return_inverse=True)
    return _Coded(distinct.tolist(), codes)


def _sorted(codes: Indices) -> tuple[Indices | None, list[int]]:
    """The stable order of the codes, or None if they have it already, and where each begins in it."""
    order = None
    if (codes[1:] < codes[:-1]).any():
        # NumPy sorts 16-bit keys in linear time.
        order = np.argsort(codes.astype(np.int16) if codes.max() < 2**15 else codes, kind="stable")
        codes = codes[order]
    return order, [0, *(np.flatnonzero(codes[1:] != codes[:-1]) + 1).tolist(), len(codes)]


def row_times(rows: Rows, roles: dict[str, str], above: int = NO_TIME) -> tuple[Stamps, Column]:
    """Each row's time, and the column to blame where it has none. `above` is the time before the first."""
    columns = {role: rows[name] for role, name in roles.items()}
    clock = columns.get("time")
    if clock and "date" in columns and first_text(clock.cells) == "-" and clock.distinct[0] == ["-"]:
        clock = None  # Daily means, in a layout made for hours.
    parts = [columns[role] for role in date_parts(roles)]
    month = Titles(rows.table).month if len(parts) == 1 else ()
    if clock and not (("date" in columns or (parts and month is not None)) and _holds_clocks(clock)):
        days, blamed, clock = stamps(clock), clock, None
    elif "date" in columns:
        days, blamed = stamps(columns["date"]), columns["date"]
    else:
        days, blamed = stamps_from_parts(*parts, before=month or ()), parts[-1]
    if clock is None and "hour" in columns and not (days.ticks[~days.absent] % DAY).any():
        clock = columns["hour"]
    if clock and days.absent.any():
        clocks = with_clock(Stamps(np.zeros_like(days.ticks)), clock, columns.get("minute"))
        days = filled_down(days, clocks, above)
    if clock:
        return with_clock(days, clock, columns.get("minute")), blamed if days.absent.any() else clock
    if "first_hour" in roles:
        return replace(days, offset=None, has_clock=True), blamed
    return days, blamed


def date_parts(roles: dict[str, str]) -> tuple[str, ...]:
    """The roles that make up the date. A day alone needs its month from the titles."""
    ways = ("year", "month", "day"), ("year", "day_of_year"), ("day",)
    return next((parts for parts in ways if roles.keys() >= set(parts)), ())


def _holds_clocks(column: Column) -> bool:
    first = re.sub(r" [A-Z]{3,4}$", "", first_text(column.cells))
    is_spreadsheet_time = first.startswith(("0.", "0,", "1899", "1900"))
    return len(first) <= 4 or is_spreadsheet_time or clock_seconds(first) is not None
