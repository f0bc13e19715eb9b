"""A month or a year of a network's air, and where it leaves each limit."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import date
from functools import cached_property

import numpy as np
import pandas as pd

from riskclass.products.air.compliance import Assessment, Compliance
from riskclass.products.air.copies import Copy
from riskclass.products.air.episodes import LEAST_RISE, Episode
from riskclass.products.air.limits import Limit
from riskclass.products.air.profiles import Roses, profiles
from riskclass.products.air.records import Record, Records
from riskclass.products.air.series import daily_series, hourly_series
from riskclass.products.air.statistics import daily_highs, values_for
from riskclass.products.period import ReportPeriod
from riskclass.readings import Floats, within
from riskclass.stations import Station
from riskclass.variables import ALL_POLLUTANTS


@dataclass(frozen=True)
class Standing:
    """Where one station stands against one limit, from 1 January to the period's end."""

    limit: Limit
    assessment: Assessment | None
    """Once the year is over."""
    so_far: float
    """The mean, in the limit's unit, or the hours or days over a short-term limit's level."""
    in_period: int
    """How many of those hours or days fell in the period."""
    without_episodes: float

    @property
    def value(self) -> float:
        """What is held against the limit. Once the year is over, it may be a mean of several years."""
        return self.so_far if not self.assessment or self.assessment.value is None else self.assessment.value

    @property
    def is_exceeded(self) -> bool:
        """Before the year is over, only a count that has used up all the years' allowance is sure."""
        if self.assessment:
            return self.assessment.verdict == "exceeded"
        return self.limit.is_count and self.so_far > self.limit.allowed * self.limit.years

    @property
    def is_over_so_far(self) -> bool:
        if self.limit.is_short_term:
            return self.limit.is_count and self.so_far > self.limit.allowed
        return self.so_far * self.limit.unit_size >= self.limit.exceeded_from

    @property
    def is_over_on_too_little(self) -> bool:
        """The year's mean is over the limit, but too little was measured for a verdict."""
        is_open = self.assessment is not None and self.assessment.verdict == "insufficient"
        is_over = self.value * self.limit.unit_size >= self.limit.exceeded_from
        return is_open and not self.limit.is_short_term and is_over


@dataclass(frozen=True, eq=False)
class Instrument:
    """One pollutant at one station."""

    station: Station
    pollutant: str
    record: Record | None
    """Of the period. None if it measured only earlier in the year."""
    is_suspect: bool
    standings: list[Standing]
    copy_of: Station | None = None

    @property
    def mean(self) -> float:
        return self.record.mean if self.record else np.nan

    @property
    def capture(self) -> float:
        return self.record.capture if self.record else 0

    @property
    def highest_day(self) -> float:
        return float(np.fmax.reduce(self.record.daily)) if self.record else np.nan


@dataclass(frozen=True, eq=False)
class Wind:
    station: Station
    """Whose pollutant the roses show."""
    read_at: Station
    roses: Roses


@dataclass(frozen=True, eq=False)
class PollutantSummary:
    pollutant: str
    instruments: list[Instrument]
    """The highest mean first."""
    limits: list[Limit]

    @cached_property
    def records(self) -> dict[str, Record]:
        """A copied series is here once."""
        own = less_copies([one for one in self.instruments if one.capture])
        return {one.station.id: one.record for one in own if one.record}

    @cached_property
    def daily(self) -> pd.DataFrame:
        """A column for each station."""
        return pd.DataFrame({name: daily_series(record) for name, record in self.records.items()})

    @cached_property
    def profiles(self) -> dict[str, pd.DataFrame]:
        """Of the stations' mean. Empty where there are only daily samplers."""
        hourly = pd.DataFrame({name: hourly_series(record) for name, record in self.records.items()})
        return profiles(network_mean(hourly)) if hourly.notna().any(axis=None) else {}

    @property
    def days_over(self) -> pd.DatetimeIndex:
        """The days on which a station passed a short-term limit's level."""
        is_over = np.zeros(len(self.daily), np.bool_)
        for limit in (one for one in self.limits if one.is_short_term):
            for record in self.records.values():
                is_over |= daily_highs(values_for(record, limit)) >= limit.exceeded_from
        return self.daily.index[is_over]


@dataclass(frozen=True, eq=False)
class AirSummary:
    period: ReportPeriod
    last: date
    """The period's last day, or the last that is over."""
    station: Station | None
    standard: str
    """The one in force."""
    pollutants: list[PollutantSummary]
    compliance: Compliance | None
    """Against every standard, once the year is over."""
    episodes: list[Episode] | None
    """Those that touch the period. None where too few stations measure particles."""
    events: Mapping[date, Sequence[str]]
    winds: Mapping[str, Wind]
    copies: list[Copy]
    partial_copies: list[Copy]
    """These have many days that their original lacks, and count as series of their own."""

    @property
    def instruments(self) -> list[Instrument]:
        return [one for each in self.pollutants for one in each.instruments]


def less_copies(instruments: Sequence[Instrument]) -> list[Instrument]:
    """Without the copies whose original is among them."""
    present = {(one.station.id, one.pollutant) for one in instruments}
    return [one for one in instruments if not one.copy_of or (one.copy_of.id, one.pollutant) not in present]


def network_mean(values: pd.DataFrame) -> pd.Series:
    """Of a column for each station. It does not leap when a clean or a dirty station drops out."""
    usual = values.mean()
    reporting = (values.notna() * usual).sum(axis=1)
    plain = values.mean(axis=1)
    return (values.sum(axis=1) / reporting * usual.mean()).where(reporting > 0, plain)


def by_pollutant(instruments: Sequence[Instrument], limits: Sequence[Limit]) -> list[PollutantSummary]:
    """Those without a limit come last."""
    limited = {limit.pollutant for limit in limits}
    ranked = sorted(instruments, key=lambda one: (-np.nan_to_num(one.mean, nan=-np.inf), bool(one.copy_of)))
    return [
        PollutantSummary(name, own, [limit for limit in limits if limit.pollutant == name])
        for name in sorted(ALL_POLLUTANTS, key=lambda name: name not in limited)
        if (own := [one for one in ranked if one.pollutant == name])
    ]


def instruments_of(
    station: Station,
    year_so_far: Records,
    period: Records,
    limits: Sequence[Limit],
    assessments: Sequence[Assessment],
    episodes: Sequence[Episode],
    originals: Mapping[tuple[str, str], Station],
) -> list[Instrument]:
    assessed = {one.limit: one for one in assessments if one.station.id == station.id}
    episode_days = np.array([day for one in episodes for day in one.days], "datetime64[D]")
    found = []
    for name, record in year_so_far.items():
        in_period = within(record.days, period[name].first_day if name in period else date.max, None)
        is_plain = ~np.isin(record.days, episode_days) | (name not in LEAST_RISE)
        standings = []
        for limit in (one for one in limits if one.pollutant == name):
            totals, weights = _by_day(record, limit)
            so_far, without = (_sum_up(totals, weights, days) for days in (slice(None), is_plain))
            count = int(totals[in_period].sum()) if limit.is_short_term else 0
            standings.append(Standing(limit, assessed.get(limit), so_far, count, without))
        copy_of = originals.get((station.id, name))
        found.append(Instrument(station, name, period.get(name), record.is_suspect, standings, copy_of))
    return found


def _by_day(record: Record, limit: Limit) -> tuple[Floats, Floats | None]:
    """What each day adds to the limit's figure, and its weight if that is a mean."""
    if limit.period == "year":
        return record.day_total / limit.unit_size, record.day_hours
    values = values_for(record, limit)
    if not limit.is_short_term:  # The peak season is not known until the year is over.
        return np.zeros(len(values)), np.zeros(len(values))
    is_over = (values if limit.is_count else daily_highs(values)) >= limit.exceeded_from
    return is_over.reshape(len(values), -1).sum(axis=1).astype(np.float64), None


def _sum_up(totals: Floats, weights: Floats | None, days: slice | np.ndarray) -> float:
    if weights is None:
        return float(totals[days].sum())
    return float(totals[days].sum() / weights[days].sum()) if weights[days].any() else np.nan
