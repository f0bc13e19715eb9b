"""A day's air at each station: the index, the pollutant responsible, exceedances and what is missing."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import UTC, date, datetime, time, timedelta
from typing import Literal

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from riskclass.geo.sphere import nearest, positions, unit_vectors
from riskclass.products.air.forecast import Modelled
from riskclass.products.air.index import LOWEST_BOUND_SHOWN, Grade, Index
from riskclass.products.air.limits import Threshold
from riskclass.products.air.peaks import Peak, hour_bands, peak_of
from riskclass.products.air.records import Record
from riskclass.products.air.statistics import values_for
from riskclass.quality.network import CLOSE_KM
from riskclass.quality.summary import Suspect
from riskclass.stations import Station

RECENT_DAYS = 7
_NIGHT_HOURS = 6
_DAILY_FROM = 5
"""A sampler that ran on this many days of the week is missed on any other."""

Basis = Literal["measured", "mixed", "model", "none"]
"""`mixed` is a day in progress whose remaining hours come from a model."""


@dataclass(frozen=True)
class StationWeek:
    """Records that end with the day to be mapped. The measured ones start `RECENT_DAYS` before it."""

    station: Station
    measured: Mapping[str, Record]
    modelled: Mapping[str, Modelled]
    faults: Sequence[Suspect] = ()
    """Those that touch the last day."""
    estimated: Mapping[str, Record] = field(default_factory=dict)
    """The faulty pollutants, with the neighbours standing in on the last day."""

    def midnight(self, day: date) -> datetime:
        return datetime.combine(day, time(), UTC) - self.station.standard_offset

    def hours_reported(self) -> int:
        """The last day's hours, up to the end of the latest one with a measurement."""
        hours = [np.flatnonzero(~np.isnan(record.hourly[-1])) for record in self.measured.values()]
        return max((int(found[-1]) + 1 for found in hours if len(found)), default=0)


@dataclass(frozen=True)
class Exceedance:
    threshold: Threshold
    peak: float
    """In the limit's unit."""
    is_doubtful: bool = False


@dataclass(frozen=True)
class StationAir:
    station: Station
    basis: Basis
    peaks: Mapping[str, Peak]
    lacking: list[tuple[str, ...]]
    """What the index needs and did not get in full; any one pollutant of a tuple would do."""
    grade: Grade
    hours: list[Grade]
    earlier: list[Grade]
    """The days before, from measurements, ending with yesterday."""
    exceedances: list[Exceedance]
    faults: Sequence[Suspect] = ()
    is_corrected: bool = False
    """Whether it has model values, and all were corrected against the station's own."""

    @property
    def responsible(self) -> Peak | None:
        return max(self.peaks.values(), key=lambda peak: peak.severity, default=None)


@dataclass(frozen=True)
class AirDay:
    day: date
    index: Index
    pollutants: list[str]
    """The index's pollutants that the config keeps."""
    stations: list[StationAir]
    """The worst first, and those without data last."""
    until: datetime | None
    """For a day in progress, when its measurements end."""
    law: str
    """The name of what the exceedances are of."""

    @property
    def reporting(self) -> list[StationAir]:
        return [one for one in self.stations if one.peaks]

    @property
    def covered(self) -> list[str]:
        """Those of the `pollutants` that any station has."""
        return [name for name in self.pollutants if any(name in one.peaks for one in self.stations)]

    @property
    def last_day_worth_a_map(self) -> date:
        """This day, or the one before if its readings merely run on into this day's night.

        An archive kept in UTC spills a few hours into one more local day.
        """
        had_readings_before = any(one.earlier[-1].band for one in self.stations)
        hours = [[hour.band for hour in one.hours] for one in self.reporting]
        if had_readings_before and all(any(bands) and not any(bands[_NIGHT_HOURS:]) for bands in hours):
            return self.day - timedelta(1)
        return self.day

    @property
    def worst(self) -> StationAir | None:
        """The worst station with an index to publish."""
        return next((one for one in self.stations if one.grade.shown), None)


def air_day(
    day: date,
    weeks: Sequence[StationWeek],
    index: Index,
    pollutants: Collection[str],
    thresholds: Sequence[Threshold],
    law: str,
    now: datetime,
) -> AirDay:
    in_use = [name for name in index.scales if name in pollutants]
    ends = [
        week.midnight(day) + timedelta(hours=hours)
        for week in weeks
        if now < week.midnight(day + timedelta(1)) and (hours := week.hours_reported())
    ]
    until = max(ends).astimezone(now.tzinfo) if ends else None
    stations = [_station_air(week, index, in_use, thresholds, _hours_due(week, day, until)) for week in weeks]
    for group in index.if_high_nearby:
        stations = _needing_where_high(group, stations)
    return AirDay(day, index, in_use, sorted(stations, key=_rank), until, law)


def _needing_where_high(group: tuple[str, ...], stations: list[StationAir]) -> list[StationAir]:
    """In a dust storm, a station that measures only ozone cannot call the air good."""
    bands = [
        max((one.peaks[name].grade.band for name in group if name in one.peaks), default=0)
        for one in stations
    ]
    is_high = np.greater_equal(bands, LOWEST_BOUND_SHOWN)
    if not is_high.any():
        return stations
    points = unit_vectors(*positions([one.station for one in stations]))
    is_close = nearest(points, points[is_high], 1)[1][:, 0] <= 1000 * CLOSE_KM
    return [
        replace(one, lacking=[*one.lacking, group], grade=replace(one.grade, is_complete=False))
        if close and not band and one.grade.is_complete and one.grade.band < LOWEST_BOUND_SHOWN
        else one
        for one, close, band in zip(stations, is_close, bands, strict=True)
    ]


def _rank(one: StationAir) -> tuple[int, bool, float]:
    worst = one.responsible
    if worst is None:
        return 0, True, np.inf
    # Within a band, a sound reading makes the headline before a doubtful or an estimated one.
    return -one.grade.shown, worst.is_doubtful or worst.is_estimated, -worst.severity


def _hours_due(week: StationWeek, day: date, until: datetime | None) -> int:
    return 24 if until is None else min(max((until - week.midnight(day)) // timedelta(hours=1), 1), 24)


def _station_air(
    week: StationWeek, index: Index, in_use: list[str], thresholds: Sequence[Threshold], due: int
) -> StationAir:
    records = {name: week.measured[name] for name in in_use if name in week.measured}
    needed = _needed(week.station, index, in_use, records)
    earlier = [_peaks(index, records, row) for row in range(RECENT_DAYS)]
    peaks = _peaks(index, records, -1, due)
    basis: Basis = "measured" if peaks else "none"
    if carried_on := _with_model(week, in_use, first=due if peaks else 0):
        basis = "mixed" if peaks else "model"
        records |= carried_on
        peaks = _peaks(index, records, -1)
    peaks |= worse_estimates(index, peaks, week.estimated)
    return StationAir(
        station=week.station,
        basis=basis,
        peaks=peaks,
        lacking=_lacking(peaks, needed),
        grade=_day_grade(peaks, needed),
        hours=_hour_grades(index, records, needed),
        earlier=[_day_grade(one, needed) for one in earlier],
        exceedances=_exceedances(week.measured, thresholds),
        faults=week.faults,
        is_corrected=bool(carried_on) and all(week.modelled[name].is_corrected for name in carried_on),
    )


def _needed(
    station: Station, index: Index, in_use: list[str], records: Mapping[str, Record]
) -> list[tuple[str, ...]]:
    hourly = {name for name, one in records.items() if not np.isnan(one.hourly).all()}
    daily = {name for name, one in records.items() if np.count_nonzero(one.day_hours) >= _DAILY_FROM}
    faulty = {name for name, one in records.items() if one.set_aside}
    usual = hourly | faulty | (daily & index.sampled.keys())
    return index.needs(station, in_use, usual, is_sampler=bool(records) and not hourly)


def _with_model(week: StationWeek, in_use: list[str], first: int) -> dict[str, Record]:
    """The records that a model can carry on from the `first` hour of their last day."""
    records = {}
    for name, (model, _is_corrected) in week.modelled.items():
        ahead = np.where(np.arange(24) >= first, model.hourly[-1], np.nan)
        if name in in_use and not np.isnan(ahead).all():
            own = week.measured.get(name)
            # The model's earlier hours only fill the running means of a day with no measurement.
            before = np.full((1, 24), np.nan) if first else model.hourly[-2:-1]
            record = own or replace(model, daily=np.full_like(model.daily, np.nan))
            hourly = record.hourly.copy() if own else np.full_like(model.hourly, np.nan)
            hourly[-2:] = np.where(np.isnan(hourly[-2:]), np.vstack([before, ahead]), hourly[-2:])
            records[name] = replace(record, hourly=hourly)
    return records


def _peaks(index: Index, records: Mapping[str, Record], row: int, due: int = 24) -> dict[str, Peak]:
    return {name: peak for name, one in records.items() if (peak := peak_of(index, name, one, row, due))}


def worse_estimates(
    index: Index, peaks: Mapping[str, Peak], estimated: Mapping[str, Record]
) -> dict[str, Peak]:
    """An estimate counts only where it makes a station's day worse, and never calls the air good or fair."""
    if not peaks:
        return {}
    to_beat = max(LOWEST_BOUND_SHOWN - 1, *(peak.grade.band for peak in peaks.values()))
    return {
        name: replace(peak, is_whole=False, is_estimated=True)
        for name, peak in _peaks(index, estimated, -1).items()
        if peak.grade.band > to_beat
    }


def _lacking(peaks: Mapping[str, Peak], needed: list[tuple[str, ...]]) -> list[tuple[str, ...]]:
    return [group for group in needed if not any(name in peaks and peaks[name].is_whole for name in group)]


def _day_grade(peaks: Mapping[str, Peak], needed: list[tuple[str, ...]]) -> Grade:
    if not peaks:
        return Grade()
    worst = max(peaks.values(), key=lambda peak: peak.severity)
    return replace(worst.grade, is_complete=not _lacking(peaks, needed))


def _hour_grades(index: Index, records: Mapping[str, Record], needed: list[tuple[str, ...]]) -> list[Grade]:
    bands = {name: hour_bands(index, name, record) for name, record in records.items()}
    worst = np.max([np.zeros(24, int), *bands.values()], axis=0)
    is_complete = np.full(24, not any(record.doubtful[-1] for record in records.values()))
    for group in needed:
        is_complete &= sum(bands.get(name, 0) for name in group) > 0
    return list(map(Grade, worst.tolist(), is_complete.tolist()))


def _exceedances(records: Mapping[str, Record], thresholds: Iterable[Threshold]) -> list[Exceedance]:
    """On the records' last day."""
    found = []
    for threshold in thresholds:
        _kind, limit, in_a_row = threshold
        if record := records.get(limit.pollutant):
            values = values_for(record, limit)
            # A run that began before today counts today.
            recent = values.ravel()[-(values[-1].size + in_a_row - 1) :]
            if sliding_window_view(recent >= limit.exceeded_from, in_a_row).all(axis=1).any():
                peak = float(np.nanmax(values[-1])) / limit.unit_size
                days = in_a_row if limit.period == "day" else 1
                found.append(Exceedance(threshold, peak, bool(record.doubtful[-days:].any())))
    return found
