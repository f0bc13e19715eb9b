"""Whether a station's year met each limit."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from riskclass.products.air.design_values import design_value
from riskclass.products.air.limits import Limit
from riskclass.products.air.records import Record, Records
from riskclass.products.air.statistics import count_over, peak_season, summer_of, values_of
from riskclass.stations import Station

LimitVerdict = Literal["compliant", "exceeded", "insufficient", "suspect"]
"""`suspect` would be `compliant`, but for the readings that it rests on."""

_OZONE_WINTER_SLACK = 15
"""Directive 2008/50 asks this many points less capture of ozone in winter than in summer."""
_NEAR_LEVEL, _NEAR_COUNT = 0.8, 0.5
"""The shares of a limit's level, and of the hours or days that it allows, from which a station is near it."""


@dataclass(frozen=True)
class Assessment:
    station: Station
    limit: Limit
    value: float | None
    """In the limit's unit, or for a limit that `is_count` the hours or days over it. None without any."""
    capture: float
    """The percentage of the year's hours or days, as the limit takes them, that are valid."""
    verdict: LimitVerdict
    years: int = 1
    """How many years `value` is the mean of."""
    is_suspect: bool = False
    """Whether it rests on an instrument that was at fault, or may have been."""
    is_estimate: bool = False
    """Whether a count is scaled up from a sampler's scheduled days to the whole year."""

    @property
    def is_near(self) -> bool:
        """Whether another year's weather could well take it over. Counts swing far more than means."""
        if self.value is None:
            return False
        if self.limit.is_count:
            return self.value > 0 and self.value >= _NEAR_COUNT * self.limit.allowed
        return self.value >= _NEAR_LEVEL * float(self.limit.value)


@dataclass(frozen=True)
class Compliance:
    year: int
    least_capture: float
    limits: list[Limit]
    assessments: list[Assessment]
    """One for each station and each limit on a pollutant that it measured."""


def stations_at_fault(assessments: Sequence[Assessment]) -> tuple[set[str], set[str]]:
    """The ids of the stations that exceeded a limit, and of the others with too little sound data to tell."""
    over = {one.station.id for one in assessments if one.verdict == "exceeded"}
    unsure = {one.station.id for one in assessments if one.verdict in ("insufficient", "suspect")}
    return over, unsure - over


def assess_year(
    station: Station, years: Mapping[int, Records], year: int, limits: Sequence[Limit], least: float
) -> list[Assessment]:
    """Judge one of a station's years against each limit on a pollutant that it measured then."""
    history = [years[one] for one in sorted(years, reverse=True) if one <= year]
    return [
        assess(station, [held[limit.pollutant] for held in history if limit.pollutant in held], limit, least)
        for limit in limits
        if limit.pollutant in years[year]
    ]


def assess(station: Station, years: Sequence[Record], limit: Limit, least_capture: float) -> Assessment:
    """Judge the first of the records. The rest are the years before it, for limits that average several."""
    years = [one for one in years if years[0].first_day.year - one.first_day.year < limit.years]
    found = _assess(station, years, limit, least_capture)
    is_suspect = any(one.is_suspect for one in years)
    if not is_suspect and any(one.doubtful.any() for one in years):
        without = _assess(station, [one.undoubted for one in years], limit, least_capture)
        is_suspect = without.verdict != found.verdict
    if is_suspect and found.verdict == "compliant":
        return replace(found, verdict="suspect", is_suspect=True)
    return replace(found, is_suspect=is_suspect)


def _assess(station: Station, years: Sequence[Record], limit: Limit, least_capture: float) -> Assessment:
    record = years[0]
    if limit.standard == "us":
        design = design_value(station, years, limit)
        value = None if np.isnan(design.value) else design.value
        verdict = _verdict(design.is_over, design.is_complete)
        is_estimate = limit.is_count and record.interval > 1
        return Assessment(
            station, limit, value, design.capture, verdict, design.years, is_estimate=is_estimate
        )
    capture, is_enough = _capture(station, record, limit, least_capture)
    if not limit.is_count:
        level = record.mean if limit.period == "year" else peak_season(record)
        if np.isnan(level):
            return Assessment(station, limit, None, capture, "insufficient")
        is_over = is_enough and level >= limit.exceeded_from
        return Assessment(station, limit, level, capture, _verdict(is_over, is_enough))
    if not capture:
        return Assessment(station, limit, None, capture, "insufficient")
    counts = [_count(record, limit, is_enough)]
    for one in years[1:]:
        was_enough = _capture(station, one, limit, least_capture)[1]
        count_then = _count(one, limit, was_enough)
        # A year with too little data would dilute the mean, so it is left out unless it was over anyway.
        if count_then > limit.allowed or was_enough:
            counts.append(count_then)
    count = sum(counts) / len(counts)
    # Gaps can only hide exceedances, so a count over its allowance stands whatever the capture.
    is_over = count >= limit.allowed + 0.5
    verdict, is_estimate = _verdict(is_over, is_enough), record.interval > 1
    return Assessment(station, limit, count, capture, verdict, len(counts), is_estimate=is_estimate)


def _count(record: Record, limit: Limit, is_enough: bool) -> float:
    """The hours or days over the limit. A sample on a schedule stands for the days between samples too."""
    values = values_of(record, limit.period)
    if record.interval == 1:
        return count_over(values, limit)
    samples = np.count_nonzero(~np.isnan(values))
    days_each = len(values) / samples if is_enough and samples else record.interval
    return float(count_over(values, limit) * days_each)


def _verdict(is_over: bool, is_enough: bool) -> LimitVerdict:
    if is_over:
        return "exceeded"
    return "compliant" if is_enough else "insufficient"


def _capture(station: Station, record: Record, limit: Limit, least: float) -> tuple[float, bool]:
    """The capture in per cent, and whether it is enough to call the year compliant."""
    if limit.period == "year":
        return record.capture, record.capture >= least
    is_valid = ~np.isnan(values_of(record, limit.period))
    if record.interval > 1 and is_valid.any():
        return record.capture, record.capture >= least
    capture = 100 * np.count_nonzero(is_valid) / is_valid.size
    if limit.pollutant != "o3":
        return float(capture), bool(capture >= least)
    is_summer = summer_of(record, station)
    summer, winter = 100 * is_valid[is_summer].mean(), 100 * is_valid[~is_summer].mean()
    return float(capture), bool(summer >= least and winter >= least - _OZONE_WINTER_SLACK)
