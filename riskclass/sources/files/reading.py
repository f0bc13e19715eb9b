"""A file of readings to checked series."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from itertools import combinations
from pathlib import Path
from tempfile import SpooledTemporaryFile

import numpy as np

from riskclass.config.files import STANDARD_TIME, FileSource
from riskclass.errors import InputError, listing
from riskclass.readings import Batch, Series, disagree, joined, keep_last
from riskclass.sources.checks import checked, refuse_misread
from riskclass.sources.files.amounts import TREATMENTS, as_amounts
from riskclass.sources.files.layout import find_layout
from riskclass.sources.files.matching import StationMatcher
from riskclass.sources.files.opening import open_readings
from riskclass.sources.files.roles import is_other_sheet, written_zone
from riskclass.sources.files.scan import LeftOut, Scan
from riskclass.sources.files.spool import FLAGGED, Part, SeriesKey, Spool
from riskclass.sources.files.timing import Timing, to_utc, zone_of
from riskclass.sources.files.titles import Titles
from riskclass.sources.grids import is_grid
from riskclass.sources.tables import NothingToReadError
from riskclass.stations import Station

BATCH_VALUES = 2_000_000
_MOST_CORRECTIONS = 10, 0.2
"""Past this count and this share of a series, repeated times are no corrections but another series."""


def read_file(
    path: Path,
    source: FileSource,
    stations: Mapping[str, Station],
    default_timezone: str,
    saved: int | None = None,
) -> Iterator[Batch]:
    """A file's readings, a few stations at a time. All that it holds of one station comes in one batch.

    `saved` is the second at which its content first appeared, if not when the file was last changed.
    """
    if is_grid(path):
        from riskclass.sources.grids.reading import read_grid

        yield from read_grid(path, source, stations, saved)
        return
    builder = _SeriesBuilder(path, source, default_timezone, saved)
    with SpooledTemporaryFile(1) as overflow:  # It is made only if it is written to.
        spool = Spool(overflow)
        notes = _scan_tables(builder, stations, spool)
        batch, size = Batch(), 0
        for station, by_key in spool.drain():
            if fault := stations[station].fault:
                raise InputError(f"{fault} {path.name} has readings of this station.")
            if size >= BATCH_VALUES:
                yield batch
                batch, size = Batch(), 0
            builder.add(batch, stations[station], by_key)
            size += sum(len(ticks) for ticks, _ in by_key.values())
        batch.notes = [f"{path.name}: {note}" for note in dict.fromkeys([*notes, *builder.notes()])]
        yield batch


def flagged_readings(path: Path, source: FileSource, stations: Mapping[str, Station]) -> Iterator[Series]:
    """The observations that a file flags invalid, with the values that it gives for them."""
    withdrawn = {
        (series.station, series.variable, series.period): series.time[np.isnan(series.value)]
        for batch in read_file(path, source, stations, "UTC")
        for series in batch.series
    }
    if not any(map(len, withdrawn.values())):
        return
    for batch in read_file(path, source.model_copy(update={"valid": [], "invalid": []}), stations, "UTC"):
        for series in batch.series:
            times = withdrawn.get((series.station, series.variable, series.period), series.time[:0])
            if len(flagged := series.take(np.isin(series.time, times))):
                yield flagged


def _scan_tables(builder: "_SeriesBuilder", stations: Mapping[str, Station], spool: Spool) -> list[str]:
    """Spool a file's table, or each of its sheets, and return what the user should know of them."""
    notes: list[str] = []
    unread: dict[str, InputError] = {}
    for table, source in open_readings(builder.path, builder.source):
        if is_other_sheet(table, source):
            unread[table.sheet] = InputError(
                f"{table.path} has no sheet with dates under a known header. "
                "Name their column under `columns`, as in `time: HEADER`."
            )
            continue
        try:
            matcher = StationMatcher(stations, source)
            scan = Scan(table, source, find_layout(table, source, matcher), matcher)
            scan.into(spool)
        except NothingToReadError as error:
            unread = {table.sheet: error} | unread
        except InputError as error:
            if len(table.sheets) < 2:
                raise
            raise type(error)(f"Sheet '{table.sheet}' of {error} To read one sheet, set `sheet`.") from None
        else:
            builder.timings[table.sheet] = _timing(scan)
            spool.discard(table.sheet, scan.left_out.faults)
            builder.left_out[table.sheet] = scan.left_out
            notes += _notes(scan)
    if not builder.timings:
        raise next(iter(unread.values()))
    if unread:
        notes.append(f"left out sheets with no readings of a listed station: {listing(unread)}.")
    return notes


def _timing(scan: Scan) -> Timing:
    roles, zone = scan.layout.roles, scan.source.timezone
    written = written_zone(scan.table, roles)
    # A day that always has 24 hours knows no summer time.
    if "first_hour" in roles and not (zone or written):
        zone = STANDARD_TIME
    ends_hours = scan.ends_days or Titles(scan.table).says_hour_ending
    stamp = scan.source.stamp or ("start" if "end" in roles else "end" if ends_hours else None)
    return Timing(scan.table.path, zone, stamp, written)


@dataclass
class _SeriesBuilder:
    path: Path
    source: FileSource
    default_timezone: str
    saved: int | None
    timings: dict[str, Timing] = field(default_factory=dict)
    left_out: dict[str, LeftOut] = field(default_factory=dict)
    """Both are by sheet."""
    overruled: int = 0
    """How many values gave way to a different one for the same time."""
    remarks: dict[str, None] = field(default_factory=dict)

    def add(self, batch: Batch, station: Station, by_key: dict[SeriesKey, Part]) -> None:
        parts = defaultdict(list)
        # Later parts win, so the first monitor comes last.
        for key in sorted(by_key, key=lambda key: (len(key.monitor), key.monitor), reverse=True):
            with self.left_out[key.sheet].on_fault(key.variable):
                for series in self._series_by_rate(station, key, *by_key[key]):
                    parts[series.variable, series.period, series.issued].append((key.sheet, series))
        for series in self._sound_series(station, list(parts.values())):
            if (flagged := series.value == FLAGGED).any():
                batch.set_aside[series.variable, "flagged invalid"] += int(flagged.sum())
                series = replace(series, value=np.where(flagged, np.nan, series.value))
            if len(series := checked(series, batch.set_aside)):
                batch.series.append(series)

    def _series_by_rate(
        self, station: Station, key: SeriesKey, ticks: np.ndarray, values: np.ndarray
    ) -> Iterator[Series]:
        timing = self.timings[key.sheet]
        if np.isnan(values).all():
            return
        if not key.is_utc and key.has_clock and timing.overrules_the_file(station):
            self.remarks[
                f"its times are in {timing.written_zone}, it says, but were read as {timing.zone_name}, "
                "as the config says. If the file is right, remove the source's `timezone`."
            ] = None
        if key.is_statistic:  # Its rows may stand among those of the hours.
            ticks, values = ticks[~np.isnan(values)], values[~np.isnan(values)]
        if key.rain:
            time = timing.in_order(ticks, key, station)
            key, ticks, values, kinds = as_amounts(
                key, time, ticks, values, f"{self.path}, station {station.id}"
            )
            self.remarks |= dict.fromkeys(TREATMENTS[kind] for kind in kinds)
        for rows in timing.by_rate(ticks, key):
            if not np.isnan(values[rows]).all():
                yield self._series(station, key, ticks[rows], values[rows])

    def notes(self) -> Iterator[str]:
        yield from self.remarks
        for left_out in self.left_out.values():
            for variable, fault in left_out.faults.items():
                yield f"{variable} was left out: {str(fault).removeprefix(str(self.path)).lstrip(',: ')}"
        if self.overruled:
            yield f"{self.overruled:,} times came twice with different values; the last was kept."
        if any(timing.skipped for timing in self.timings.values()):
            yield (
                "some times fall in the hour that clocks skip in spring. If the logger keeps winter time "
                "or UTC all year, set `timezone: standard` or `timezone: UTC`."
            )

    def _sound_series(self, station: Station, parts: list[list[tuple[str, Series]]]) -> list[Series]:
        """Join each series' parts from several sheets, and refuse any that was evidently misread."""
        whole, sound = [joined([series for _, series in by_sheet]) for by_sheet in parts], []
        for series, by_sheet in zip(whole, parts, strict=True):
            first_sheet = by_sheet[0][0]
            with self.left_out[first_sheet].on_fault(series.variable):
                self._refuse_disagreement(by_sheet)
                refuse_misread(series, whole, f"{self.path}, station {station.id}")
                sound.append(series)
        return sound

    def _refuse_disagreement(self, by_sheet: list[tuple[str, Series]]) -> None:
        """Sheets that disagree are about different things, such as stations or raw and checked values."""
        for (sheet, one), (other_sheet, other) in combinations(by_sheet, 2):
            overlap = one.time[0] <= other.time[-1] and other.time[0] <= one.time[-1]
            if sheet != other_sheet and overlap and disagree(one, other):
                raise InputError(
                    f"{self.path}: sheets '{sheet}' and '{other_sheet}' give {one.station} different "
                    f"{one.variable} for the same times. Name each sheet after its station, "
                    "or say which to read with `sheet`."
                )

    def _series(self, station: Station, key: SeriesKey, ticks: np.ndarray, values: np.ndarray) -> Series:
        utc, period = self.timings[key.sheet].place(ticks, key, station)
        if (absent := np.isnan(values)).any():
            utc, values = utc[~absent], values[~absent]
        time, value = keep_last(utc.view("datetime64[s]"), values)
        if len(time) < len(utc):
            order = np.argsort(utc, kind="stable")
            repeats = np.flatnonzero(np.diff(utc[order]) == 0)
            differing = repeats[values[order[repeats]] != values[order[repeats + 1]]]
            self.overruled += len(differing)
            count, share = _MOST_CORRECTIONS
            if len(differing) > max(count, share * len(time)):
                raise InputError(
                    f"{self.path} gives {station.id} different {key.variable} for one time, "
                    f"{len(differing):,} times over, so it holds several stations, instruments or forecasts. "
                    "Name the column that tells them apart under `columns`, as `station`, `monitor` or "
                    "`issued`, or pick one with `where`."
                )
        if key.rain and key.rain.rate:
            value = np.round(value * period / key.rain.rate, 10)
        issued = self._issued(key, station) if self.source.kind == "forecast" else None
        return Series(self.source.label, station.id, key.variable, time, value, period, issued)

    def _issued(self, key: SeriesKey, station: Station) -> np.datetime64:
        stated = self.source.issued
        if key.issued is not None:
            written, zone = np.array([key.issued]), self.timings[key.sheet].zone(station)
            tick = key.issued if key.issued_is_utc else to_utc(written, zone)[0][0]
        elif stated:
            zone = stated.tzinfo or zone_of(self.source.timezone or self.default_timezone, station)
            tick = stated.replace(tzinfo=zone).timestamp()
        else:
            tick = self.path.stat().st_mtime if self.saved is None else self.saved
        return np.datetime64(int(tick), "s")


def _notes(scan: Scan) -> Iterator[str]:
    yield from (*scan.layout.notes, *scan.overruled_units)
    if scan.table.cut_row:
        yield (
            f"its last row, {scan.table.cut_row[:80]!r}, seems to be cut short and was left out. "
            "If it is whole, end it with a line break."
        )
    if scan.table.encoding_advice:
        yield scan.table.encoding_advice
    if scan.unlisted:
        yield f"left out {scan.unlisted.total():,} rows of unlisted stations: {listing(scan.unlisted)}."
    if scan.unknown_variables:
        yield f"left out other variables: {listing(scan.unknown_variables)}."
