"""Pollutants' readings as hours and days of local standard time, under the EU capture rules."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import date, datetime, time, timedelta
from functools import cached_property
from math import ceil, floor
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from riskclass.quality.summary import Suspect
from riskclass.ranking import Ranked, first_known
from riskclass.readings import DAY, HOUR, Floats, Mask, standard_offset
from riskclass.stations import Station
from riskclass.variables import ALL_POLLUTANTS

if TYPE_CHECKING:
    import pandas as pd

CAPTURE = 0.75
"""The share of an hour, an 8-hour window or a day that must be measured for its statistic to stand."""
SUSPECT_FROM = 2
"""In per cent of a year, which is about a week."""
_SCHEDULES = (3, 6, 12)
"""Samplers are commonly run on one day in so many."""
_LEAST_REGULAR_GAPS = 3


@dataclass(frozen=True, eq=False)
class Record:
    """One pollutant at one station over whole days. NaN is missing or too thinly measured."""

    first_day: date
    hourly: Floats
    """Days by 24 hours. All NaN for a daily sampler."""
    hours_before: Floats
    hours_after: Floats
    """The 7 hours before the first day and after the last, which 8-hour means reach into."""
    daily: Floats
    day_total: Floats
    day_hours: Floats
    """What each day adds to a mean over time: concentration times hours, and those hours."""
    doubtful: Mask
    """The days that rest on a reading which a check doubts."""
    set_aside: float = 0
    """The percentage of the time whose readings were set aside, and that nothing else covers."""
    schedule: int = 0
    """The `interval`, where a longer record has told it."""

    @property
    def in_doubt(self) -> float:
        """The percentage of the time that was measured on doubtful days."""
        return float(100 * self.interval * self.day_hours[self.doubtful].sum() / self.hourly.size)

    @property
    def is_suspect(self) -> bool:
        """Whether the instrument was at fault, or may have been, for long enough to bear on a year."""
        return self.set_aside + self.in_doubt >= SUSPECT_FROM

    @cached_property
    def undoubted(self) -> "Record":
        """Without the doubtful days."""
        return replace(
            self,
            hourly=np.where(self.doubtful[:, np.newaxis], np.nan, self.hourly),
            daily=np.where(self.doubtful, np.nan, self.daily),
            day_total=np.where(self.doubtful, 0, self.day_total),
            day_hours=np.where(self.doubtful, 0, self.day_hours),
            doubtful=np.zeros_like(self.doubtful),
        )

    @property
    def days(self) -> NDArray[np.datetime64]:
        return np.datetime64(self.first_day) + np.arange(len(self.daily))

    @cached_property
    def interval(self) -> int:
        """The days from one sample to the next, for a sampler that keeps a schedule. Otherwise 1."""
        if not np.isnan(self.hourly).all():
            return 1
        if self.schedule:
            return self.schedule
        gaps = np.diff(np.flatnonzero(self.day_hours))
        regular = {days: np.count_nonzero(gaps == days) for days in _SCHEDULES}
        return next((days for days, n in regular.items() if n >= max(len(gaps) / 2, _LEAST_REGULAR_GAPS)), 1)

    def captured(self, shares: Floats | Mask) -> Floats:
        """For each day, how much was measured of what was due, given how much of that day was.

        Days off a sampler's schedule are NaN. A sample on one makes up for the last that was missed.
        """
        if self.interval == 1:
            return np.asarray(shares, np.float64)
        first = np.bincount(np.flatnonzero(self.day_hours) % self.interval).argmax()
        due, found = np.arange(first, len(shares), self.interval), np.full(len(shares), np.nan)
        found[due] = np.maximum.reduceat(shares, due)
        return found

    @property
    def capture(self) -> float:
        """The percentage of the time, or of a sampler's scheduled days, that was measured."""
        if self.interval == 1:
            return float(100 * self.day_hours.sum() / self.hourly.size)
        return float(100 * np.nanmean(self.captured(self.day_hours / 24)))

    @property
    def mean(self) -> float:
        """Over every measured hour, whatever the capture."""
        hours = self.day_hours.sum()
        return float(self.day_total.sum() / hours) if hours else np.nan

    @cached_property
    def running_8h(self) -> Floats:
        """The 8-hour means that end with each hour, and with each of the `hours_after`."""
        hours = np.concatenate([self.hours_before, self.hourly.ravel(), self.hours_after])
        measured = ~np.isnan(hours)
        totals, counts = _sums_of_8(np.where(measured, hours, 0)), _sums_of_8(measured.astype(np.float64))
        return _mean_if_captured(totals, counts, 8)

    @property
    def ending_8h(self) -> Floats:
        """Days by 24 means, from the one that ends at 01:00 to the one that ends at 24:00."""
        return self.running_8h[:-7].reshape(-1, 24)

    @property
    def starting_8h(self) -> Floats:
        """Days by the 17 means of the US ozone standard, which start from 07:00 to 23:00."""
        return self.running_8h[7:].reshape(-1, 24)[:, 7:]

    @cached_property
    def max_8h(self) -> Floats:
        """Each day's highest 8-hour mean, of those that end in it."""
        return highest_if_captured(self.ending_8h)


Records = dict[str, Record]
"""A station's records, by pollutant."""


@dataclass(frozen=True, eq=False)
class NetworkYear:
    """A calendar year of a network. Its tables have a row for each station, by id, and NaN for no value."""

    year: int
    stations: Mapping[str, Station]
    records: Mapping[str, Records]

    @cached_property
    def pollutants(self) -> list[str]:
        return [name for name in ALL_POLLUTANTS if any(name in held for held in self.records.values())]

    @cached_property
    def mean(self) -> "pd.DataFrame":
        """Of each pollutant, whatever the capture."""
        return self._by_pollutant("mean")

    @cached_property
    def capture(self) -> "pd.DataFrame":
        """Of each pollutant, in per cent."""
        return self._by_pollutant("capture").fillna(0)

    @cached_property
    def suspect(self) -> list[tuple[str, str]]:
        """The station and pollutant of each instrument whose year `is_suspect`."""
        held = self.records.items()
        return [(station, name) for station, own in held for name, one in own.items() if one.is_suspect]

    def hourly(self, pollutant: str) -> "pd.DataFrame":
        """A column for each hour of the stations' local standard time."""
        return self._by_time(pollutant, "hourly", "h")

    def daily(self, pollutant: str) -> "pd.DataFrame":
        """A column for each day. Daily samplers are here and not in `hourly`."""
        return self._by_time(pollutant, "daily", "D")

    def _by_pollutant(self, field: str) -> "pd.DataFrame":
        import pandas as pd

        rows = [{name: getattr(one, field) for name, one in held.items()} for held in self.records.values()]
        return pd.DataFrame(rows, list(self.records), self.pollutants, float)

    def _by_time(self, pollutant: str, field: str, step: str) -> "pd.DataFrame":
        import pandas as pd

        times = pd.date_range(date(self.year, 1, 1), date(self.year + 1, 1, 1), freq=step, inclusive="left")
        values = np.full((len(self.records), len(times)), np.nan)
        for row, held in enumerate(self.records.values()):
            if pollutant in held:
                values[row] = getattr(held[pollutant], field).ravel()
        return pd.DataFrame(values, list(self.records), times, copy=False)


def span_to_read(station: Station, first_day: date, last_day: date) -> tuple[np.datetime64, np.datetime64]:
    """The UTC bounds of the readings that `make_record` needs for these days."""
    start, end = np.array([first_day - timedelta(1), last_day + timedelta(2)], "datetime64[s]")
    return start - standard_offset(station), end - standard_offset(station)


def make_records(
    ranked: Ranked,
    pollutants: Iterable[str],
    station: Station,
    first_day: date,
    last_day: date,
    faults: Sequence[Suspect] = (),
) -> Records:
    """A record for each of the pollutants that has a valid value on these days, or had one set aside."""
    records = {}
    for name in pollutants:
        own = {key: series for key, series in ranked.items() if key.variable == name}
        aside = [one for one in faults if one.variable == name and one.set_aside]
        if own or aside:
            record = make_record(own, station, first_day, last_day)
            record = replace(record, set_aside=_lost_to(aside, record))
            if record.capture or record.set_aside:
                records[name] = record
    return records


def _lost_to(faults: Sequence[Suspect], record: Record) -> float:
    """The percentage of the record's time that is empty during these faults."""
    if not faults:
        return 0
    start, hour = datetime.combine(record.first_day, time()), timedelta(hours=1)
    is_faulty = np.zeros(record.hourly.size, np.bool_)
    for one in faults:
        first, end = ((moment.replace(tzinfo=None) - start) / hour for moment in (one.first, one.end))
        is_faulty[max(floor(first), 0) : max(ceil(end), 0)] = True
    lost = np.minimum(_by_day(is_faulty.reshape(-1, 24) & np.isnan(record.hourly)), 24 - record.day_hours)
    return float(100 * lost.sum() / record.hourly.size)


def make_record(ranked: Ranked, station: Station, first_day: date, last_day: date) -> Record:
    """Merge one pollutant's series: an hour or a day comes from the first series that has it."""
    start, end = span_to_read(station, first_day, last_day)
    days = (last_day - first_day).days + 3
    hourly = np.full((days, 24), np.nan)
    sampled = np.full(days, np.nan)
    doubtful = np.zeros(days, np.bool_)
    for key, series in ranked.items():
        rows = slice(*np.searchsorted(series["time"], [start, end]))
        seconds = series["time"][rows].view(np.int64) - start.astype(np.int64)
        value, doubted = series["value"][rows], seconds[series["doubtful"][rows]]
        if key.period <= HOUR:
            means = _hourly_means(seconds, value, key.period, days * 24)
            doubtful[doubted[np.isnan(hourly.ravel()[doubted // HOUR])] // DAY] = True
            hourly = first_known(hourly, means.reshape(days, 24))
        elif key.period <= DAY:
            has_hours = _by_day(~np.isnan(hourly)) >= CAPTURE * 24
            # A sample belongs to the day that holds its middle.
            day = (seconds + key.period // 2) // DAY
            means = _binned_means(day, value, np.full(len(value), key.period), days, DAY)
            is_doubted = np.isin(np.arange(days), (doubted + key.period // 2) // DAY)
            doubtful |= is_doubted & ~has_hours & np.isnan(sampled)
            sampled = first_known(sampled, np.where(has_hours, np.nan, means))
    measured = ~np.isnan(hourly)
    total, hours = _by_day(np.where(measured, hourly, 0)), _by_day(measured)
    is_sampled = ~np.isnan(sampled)
    daily = np.where(is_sampled, sampled, _mean_if_captured(total, hours, 24))
    total, hours = np.where(is_sampled, 24 * sampled, total), np.where(is_sampled, 24, hours)
    by_day = daily[1:-1], total[1:-1], hours[1:-1], doubtful[1:-1]
    return Record(first_day, hourly[1:-1], hourly[0, -7:], hourly[-1, :7], *by_day)


def highest_if_captured(values: Floats) -> Floats:
    """Each row's highest value, where enough of the row is known."""
    known = ~np.isnan(values) @ np.ones(values.shape[1])
    return np.where(known >= CAPTURE * values.shape[1], np.fmax.reduce(values, axis=1), np.nan)


def _by_day(hours: NDArray[Any]) -> Floats:
    """Each day's sum. A product does it several times faster than `sum` along so short an axis."""
    return np.asarray(hours @ np.ones(24))


def _hourly_means(seconds: NDArray[np.int64], value: Floats, period: int, hours: int) -> Floats:
    hour = seconds // HOUR
    if period in (0, HOUR) and (hour[1:] > hour[:-1]).all():
        means = np.full(hours, np.nan)
        means[hour] = value
        return means
    covers = np.full(len(value), period) if period else _usual_steps(seconds)
    return _binned_means(hour, value, covers, hours, HOUR)


def _usual_steps(seconds: NDArray[np.int64]) -> Floats:
    """How long each reading of unstated length stands for: its day's usual step, up to an hour."""
    days = np.split(seconds, np.flatnonzero(np.diff(seconds // DAY)) + 1)
    steps = [min(np.median(np.diff(day)), HOUR) if len(day) > 1 else HOUR for day in days]
    return np.repeat(np.array(steps, np.float64), [len(day) for day in days])


def _binned_means(
    bins: NDArray[np.int64], value: Floats, covers: NDArray[Any], count: int, length: int
) -> Floats:
    totals, covered = (np.bincount(bins, weights, count)[:count] for weights in (value * covers, covers))
    return _mean_if_captured(totals, covered, length)


def _sums_of_8(values: Floats) -> Floats:
    """Running sums of eight values: of pairs first, then of pairs of those, and so on."""
    for width in (1, 2, 4):
        values = values[width:] + values[:-width]
    return values


def _mean_if_captured(totals: NDArray[Any], covered: NDArray[Any], whole: int) -> Floats:
    means = np.full(totals.shape, np.nan)
    np.divide(totals, covered, out=means, where=covered >= CAPTURE * whole)
    return means
