"""When a series' readings were taken in UTC, and the period that each covers."""

from bisect import bisect_left
from dataclasses import dataclass, replace
from datetime import UTC, datetime, timedelta, timezone, tzinfo
from functools import cache
from pathlib import Path
from typing import Literal
from zoneinfo import ZoneInfo

import numpy as np

from riskclass.config.files import FIXED_OFFSET, LOCAL_TIME, STANDARD_TIME
from riskclass.errors import InputError
from riskclass.readings import DAY, HOUR
from riskclass.sources.files.spool import SeriesKey
from riskclass.sources.tables.dates import Ticks
from riskclass.sources.tables.table import Mask
from riskclass.sources.tables.zones import resolved
from riskclass.stations import Station
from riskclass.variables import VARIABLES

_STEADY_STEPS = 6

_BLOCK = 364 * DAY


@dataclass
class Timing:
    path: Path
    zone_name: str | None
    stamp: Literal["start", "end"] | None
    """Which end of its period the file stamps a reading at; None for each variable's custom."""
    written_zone: str | None = None
    """What the header or the titles say. It serves where the source names no zone."""
    skipped: int = 0
    """How many times fell in the hour that clocks skip in spring."""

    _last: tuple[tzinfo, Ticks, Ticks] | None = None

    def zone(self, station: Station) -> tzinfo:
        return zone_of(self.zone_name or self._written(station) or LOCAL_TIME, station)

    def overrules_the_file(self, station: Station) -> bool:
        written = self._written(station)
        if not written or not self.zone_name:
            return False
        seasons = [datetime(2025, month, 15) for month in (1, 7)]
        return any(
            zone_of(written, station).utcoffset(day) != self.zone(station).utcoffset(day) for day in seasons
        )

    def _written(self, station: Station) -> str | None:
        return self.written_zone and resolved(self.written_zone, station.standard_offset)

    def in_order(self, ticks: Ticks, key: SeriesKey, station: Station) -> Ticks:
        """Times that sort rightly, and are the true time apart, when the clocks change too."""
        return ticks if key.is_utc or key.at or _is_daily(ticks, key) else self._to_utc(ticks, station)

    def place(self, ticks: Ticks, key: SeriesKey, station: Station) -> tuple[Ticks, int]:
        """Times in UTC, stamped as the store wants them, and their period."""
        variable = VARIABLES[key.variable]
        if key.at:
            utc, period = self._at_fixed_hour(ticks, key, station), key.period or DAY
        elif key.is_statistic or _is_daily(ticks, key):
            self._require_a_row_a_day(ticks, key)
            # A day's one direction is the prevailing one.
            if variable.is_instant and not key.is_statistic and variable.quantity != "direction":
                raise InputError(
                    f"{self.path} has dates but no time of day for {key.variable}, and fire danger "
                    "depends on the hour. Say when it was read under `columns`, as in "
                    f'`{key.variable}: {{at: "15:00"}}`, or give its `statistic`: mean, max or min.'
                )
            closes_day = key.has_clock and self.stamp == "end"  # Midnight then belongs to the day before.
            starts = self._day_starts((ticks - closes_day) // DAY * DAY, key, station)
            return starts + DAY if variable.stamp == "end" else starts, DAY
        else:
            utc = ticks if key.is_utc else self._to_utc(ticks, station)
            period = 0 if variable.is_instant else key.period or self._step(utc, key)
        if variable.is_instant:
            return utc, 0
        if self.stamp and self.stamp != variable.stamp:
            utc = utc + (period if variable.stamp == "end" else -period)
        return utc, period

    def by_rate(self, ticks: Ticks, key: SeriesKey) -> list[Mask | slice]:
        """The rows at each rate that the logger was set to, where the time step must tell the period."""
        if key.period or key.at or key.is_statistic or VARIABLES[key.variable].is_instant:
            return [slice(None)]
        starts, steps = _steady_stretches(ticks)
        if len(rates := set(steps.tolist())) < 2:
            return [slice(None)]
        ends_period = (self.stamp or VARIABLES[key.variable].stamp) == "end"
        step = steps[np.searchsorted(starts[1:], ticks, "left" if ends_period else "right")]
        return [step == rate for rate in sorted(rates)]

    def _to_utc(self, ticks: Ticks, station: Station) -> Ticks:
        zone = self.zone(station)
        # A station's variables mostly share their times.
        if not (self._last and self._last[0] == zone and np.array_equal(self._last[1], ticks)):
            utc, skipped = to_utc(ticks, zone)
            self.skipped += skipped
            self._last = zone, ticks, utc
        return self._last[2]

    def _at_fixed_hour(self, ticks: Ticks, key: SeriesKey, station: Station) -> Ticks:
        self._require_a_row_a_day(ticks, key)
        hours, minutes = map(int, str(key.at).split(":"))
        return to_utc(ticks // DAY * DAY + hours * HOUR + minutes * 60, self.zone(station))[0]

    def _require_a_row_a_day(self, ticks: Ticks, key: SeriesKey) -> None:
        """A day may be given twice by mistake; more often than that, the table is not daily."""
        if len(ticks) > 2 * (len(_gaps(ticks // DAY)) + 1):
            raise InputError(
                f"{self.path} has several rows a day for {key.variable} at one station, but is being read "
                "as a daily table. Name its `time` or `station` column under `columns`, and remove any `at` "
                "or `statistic`."
            )

    def _day_starts(self, ticks: Ticks, key: SeriesKey, station: Station) -> Ticks:
        """Days are standard days, 24 hours long all year."""
        name = self.zone_name or ("UTC" if self.written_zone == "UTC" else STANDARD_TIME)
        if key.is_statistic or name == LOCAL_TIME:
            name = STANDARD_TIME
        if name != STANDARD_TIME and not FIXED_OFFSET.fullmatch(name):
            station, name = replace(station, timezone=name), STANDARD_TIME
        return to_utc(ticks, zone_of(name, station))[0]

    def _step(self, utc: Ticks, key: SeriesKey) -> int:
        gaps = _gaps(utc)
        step, share = commonest(gaps)
        if VARIABLES[key.variable].is_total:
            if not 0 < step <= DAY:
                raise InputError(
                    f"{self.path} has too few times to tell how long each {key.variable} total covers. "
                    f"Say so under `columns`, as in `{key.variable}: {{period: 1h}}`."
                )
            return step
        if step and step % DAY == 0 and len(gaps) > 1:  # Filter samplers run for a day, not always every day.
            return DAY
        if 0 < step < HOUR:
            return step if share > 0.5 and HOUR % step == 0 else 0
        return 0 if (gaps % HOUR).any() and step != HOUR else HOUR


def _steady_stretches(ticks: Ticks) -> tuple[Ticks, Ticks]:
    """When each stretch of even steps begins, and its step."""
    gaps = _gaps(ticks)
    firsts = np.r_[0, np.flatnonzero(gaps[1:] != gaps[:-1]) + 1]
    if len(firsts) == 1:
        return ticks[:0], ticks[:0]
    steps, counts, (usual, _) = gaps[firsts], np.diff(firsts, append=len(gaps)), commonest(gaps)
    # Lost rows look like a slower rate, so that must last a day to be believed.
    is_rate = (HOUR % steps == 0) & (steps % 60 == 0) & ((steps < usual) | (counts * steps >= DAY))
    steady = (counts >= _STEADY_STEPS) & (is_rate | (steps == usual))
    return (ticks.min() + np.cumsum(counts * steps) - counts * steps)[steady], steps[steady]


def _is_daily(ticks: Ticks, key: SeriesKey) -> bool:
    if not key.has_clock:
        return True
    if key.period not in {0, DAY}:
        return False
    spans_days = not key.is_utc and ticks[0] != ticks[-1]
    return spans_days and not (ticks[:50] % DAY).any() and not (ticks % DAY).any()


def _gaps(ticks: Ticks) -> Ticks:
    """The steps between the distinct times."""
    gaps = np.diff(ticks)
    if (gaps > 0).all():
        return gaps
    gaps = np.diff(np.sort(ticks, kind="stable"))
    return gaps[gaps > 0]


def commonest(gaps: Ticks) -> tuple[int, float]:
    """The commonest gap, and its share of them all."""
    if not len(gaps):
        return 0, 0
    if (share := np.count_nonzero(gaps == gaps[0]) / len(gaps)) > 0.5:
        return int(gaps[0]), float(share)
    distinct, counts = np.unique(gaps, return_counts=True)
    return int(distinct[counts.argmax()]), counts.max() / len(gaps)


def zone_of(name: str, station: Station) -> tzinfo:
    if name == STANDARD_TIME:
        return timezone(station.standard_offset)
    if found := FIXED_OFFSET.fullmatch(name):
        return timezone(int(f"{found[1]}1") * timedelta(hours=int(found[2]), minutes=int(found[3] or 0)))
    return ZoneInfo(station.timezone if name == LOCAL_TIME else name)


def to_utc(local: Ticks, zone: tzinfo) -> tuple[Ticks, int]:
    """UTC for clock times in the file's order, and how many of them the clock skipped.

    Of the hour that comes twice in autumn, a time is the second one once the clock has been seen to go back.
    """
    first, last = int(local.min()) - DAY, int(local.max()) + DAY
    changes = [one for block in range(first // _BLOCK, last // _BLOCK + 1) for one in _changes(zone, block)]
    if not changes:
        return local - offset if (offset := _offset(zone, first)) else local, 0
    if local[0] > local[-1]:
        utc, skipped = to_utc(local[::-1], zone)
        return utc[::-1], skipped
    moments, before, after = np.array(changes).T
    # Each change has two edges on the local clock; the times between them are skipped or repeated.
    edges = np.sort([moments + before, moments + after], axis=0).T.ravel()
    span = np.searchsorted(edges, local, side="right")
    utc = local - np.r_[before.repeat(2), after[-1]][span]
    unclear = np.flatnonzero(span % 2 == 1)
    change = span[unclear] // 2
    goes_back = (after < before)[change]
    for one in set(change[goes_back].tolist()):
        rows = unclear[change == one]
        second = np.logical_or.accumulate(np.diff(local[rows], prepend=local[rows[0]] - 1) <= 0)
        utc[rows[second]] += before[one] - after[one]
    return utc, int(np.count_nonzero(~goes_back))


@cache
def _changes(zone: tzinfo, block: int) -> list[tuple[int, int, int]]:
    """When the zone's offset changed during one block of time, from what and to what."""
    changes = []
    for start in range(block * _BLOCK, (block + 1) * _BLOCK, 7 * DAY):
        week = range(start, start + 7 * DAY + 1)
        before, after = _offset(zone, week[0]), _offset(zone, week[-1])
        if before != after:
            second = bisect_left(week, True, key=lambda tick: _offset(zone, tick) != before)
            changes.append((week[second], before, after))
    return changes


def _offset(zone: tzinfo, tick: int) -> int:
    moment = datetime.fromtimestamp(0, UTC) + timedelta(seconds=tick)
    return int((moment.astimezone(zone).utcoffset() or timedelta()).total_seconds())
