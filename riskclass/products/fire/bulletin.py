"""Everything that one day's fire map and bulletin show."""

from collections import Counter
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass
from datetime import date, datetime, timedelta
from functools import lru_cache
from math import inf, isnan

import numpy as np

from riskclass.config.fire import Fire
from riskclass.decisions import Decision, Standing
from riskclass.errors import NoDataError
from riskclass.geo.area import Area
from riskclass.geo.grid import holds
from riskclass.geo.region import Keep, Region, keep_nothing
from riskclass.i18n import _, join_clauses
from riskclass.products.fire import VARIABLES
from riskclass.products.fire.briefing import Briefing, clock_time
from riskclass.products.fire.calibration.history import commonest_blank
from riskclass.products.fire.calibration.saved import Calibration
from riskclass.products.fire.daily import days as daily
from riskclass.products.fire.daily.clock import HourStrip, at_hour, hour_strip
from riskclass.products.fire.limits import ClassLimits
from riskclass.products.fire.surface import AreaDanger, Classes, Interpolator, Scale, Surface
from riskclass.quality.checked import CheckedStation
from riskclass.quality.summary import Suspect
from riskclass.readings import Floats, Times, in_season, utc_bounds
from riskclass.stations import Station

MOST_IN_DETAIL = 100
"""In a larger network, only the stations in most danger have their hours and recent days shown."""
RESTS_ON = {"doubtful": ("doubtful",), "estimated": ("from_model", "from_neighbours", "as_if_dry")}
"""What a class is said to rest on, and the marks of a day that stand for it."""
_LEAST_SAY = 0.25


@dataclass(frozen=True)
class StationDanger:
    day: daily.StationDay
    area: Area | None
    danger_class: int
    score: float
    percentile: float | None
    """Among the station's own days of the season."""
    last_value: date | None
    """For a station with no value, the latest earlier day on which it had one."""

    @property
    def station(self) -> Station:
        return self.day.station

    @property
    def rests_on(self) -> list[str]:
        return [kind for kind in RESTS_ON if _rests_on(self.day, kind)]

    @property
    def peak_time(self) -> str | None:
        """By the station's clock."""
        return clock_time(self.day, self.day.peak.hour) if self.day.peak else None

    @property
    def briefing(self) -> Briefing | None:
        return Briefing.of(self.day)


@dataclass(frozen=True)
class StationDetail:
    station: Station
    hours: HourStrip | None
    recent: list[int]
    """The classes of the last `RECENT_DAYS` days, ending with this one."""


@dataclass(frozen=True)
class DayBasis:
    """What the values of one day rest on."""

    bases: Counter[daily.Basis]
    """How many stations have each basis."""
    issued: datetime | None
    """When the oldest forecast that was used was issued."""
    uncorrected: int

    @classmethod
    def of(cls, days: Sequence[daily.StationDay]) -> "DayBasis":
        known = [day for day in days if not day.blank]
        forecast = [
            day for day in known if day.basis in (daily.Basis.FORECAST, daily.Basis.OBSERVED_AND_FORECAST)
        ]
        return cls(
            Counter(day.basis for day in known),
            min((day.issued for day in forecast if day.issued), default=None),
            sum(day.uncorrected for day in known),
        )


@dataclass(frozen=True)
class AreaLine:
    now: AreaDanger
    change: int | None
    """Classes gained since the day before, where both are known."""
    outlook: list[AreaDanger]
    witness: StationDanger | None
    """The station whose weather speaks for it."""
    marked_by: list[StationDanger]
    """The doubtful or estimated stations that its class rests on."""


@dataclass(frozen=True, eq=False)
class Bulletin:
    day: date
    hour: int | None
    fire: Fire
    calibration: Calibration
    surface: Surface
    areas: list[AreaLine]
    """Areas and stations both run from most danger to least, then those with no data."""
    stations: list[StationDanger]
    details: list[StationDetail]
    provenance: DayBasis
    outlook: dict[date, DayBasis]
    suspect: list[tuple[Station, Suspect]]
    """What the checks found in the weather of the last `RECENT_DAYS` days, the latest first."""
    remark: Decision | None = None

    @property
    def limits(self) -> ClassLimits:
        return self.calibration.limits_at(hourly=self.hour is not None)

    @property
    def in_season(self) -> bool:
        return bool(in_season(np.array([self.day], "datetime64[D]"), self.calibration.season)[0])

    @property
    def has_hours(self) -> bool:
        return self.details[0].hours is not None

    @property
    def reporting(self) -> list[StationDanger]:
        return [each for each in self.stations if each.danger_class]

    @property
    def highest_class(self) -> int:
        """The highest class of any area or station. An officer's class stands for the area's stations too."""
        return max([self.areas[0].now.danger_class, *(each.danger_class for each in self.above_their_areas)])

    @property
    def overridden(self) -> list[AreaDanger]:
        return [line.now for line in self.areas if line.now.override]

    @property
    def above_their_areas(self) -> list[StationDanger]:
        """The stations whose danger the computed class of their area would hide."""
        classes = {line.now.area: inf if line.now.override else line.now.danger_class for line in self.areas}
        return [
            each for each in self.stations if each.danger_class > (classes[each.area] if each.area else 0)
        ]

    @property
    def worst_areas(self) -> list[AreaDanger]:
        highest = self.highest_class
        return [line.now for line in self.areas if line.now.danger_class == highest]

    @property
    def local_peaks(self) -> list[StationDanger]:
        """The stations in the highest class, where the classes of the areas would hide them."""
        highest = self.highest_class
        return [each for each in self.above_their_areas if each.danger_class == highest]

    @property
    def headline_rests_on(self) -> list[StationDanger]:
        """The doubtful or estimated stations behind the highest class. None if sound readings give it too."""
        highest, set_aside = self.highest_class, {each.area for each in self.overridden}
        lines = [line for line in self.areas if line.now.danger_class == highest]
        stations = [
            each for each in self.stations if each.danger_class == highest and each.area not in set_aside
        ]
        if not all(line.now.marks for line in lines) or not all(each.rests_on for each in stations):
            return []
        behind = [*stations, *(each for line in lines for each in line.marked_by)]
        return list({each.station.id: each for each in behind}.values())


class BulletinCompiler:
    """Compiles the bulletins of a run of days, which share the grid, the weights and their surfaces."""

    def __init__(
        self,
        region: Region,
        fire: Fire,
        calibration: Calibration,
        stations: Sequence[daily.StationDays],
        hours_of: Callable[[str], daily.StationHours] | None,
        checked: Mapping[str, CheckedStation],
        hour: int | None = None,
        decided: Mapping[date, Standing] | None = None,
        keep: Keep = keep_nothing,
    ) -> None:
        self._fire, self._calibration, self._hour = fire, calibration, hour
        self._stations, self._hours_of, self._checked = stations, hours_of, checked
        self._decided = decided or {}
        places = [each.station for each in stations]
        self.interpolator = Interpolator(region, places, Scale(calibration, hour is not None), fire.map, keep)
        self._on = lru_cache(maxsize=32)(self._days_on)
        self.surface = lru_cache(maxsize=fire.forecast_days + 3)(self._surface_on)  # From yesterday on.

    def values(self, day: date) -> list[float]:
        return [each.value for each in self._on(day)]

    def classes_at(self, day: date, lon: Floats, lat: Floats) -> Classes:
        """The day's map at any points, in their shape."""
        classes = self.interpolator.classes_at(self.values(day), lon, lat)
        for each in self.surface(day).areas:
            if each.override:
                classes[holds(each.area.shape, lon, lat)] = each.danger_class
        return classes

    def bulletin(self, day: date, available: Collection[date] = ()) -> Bulletin:
        """The outlook takes its days from those `available`."""
        days = self._on(day)
        if all(each.blank for each in days):
            raise NoDataError(self._why_nothing(day))
        outlook = self._outlook(day, available)
        stations = list(map(self._station_danger, days, self._stations, self.interpolator.homes))
        order = sorted(range(len(days)), key=lambda at: _rank(stations[at]))
        has_hours = self._fire.has_hourly_values and not all(
            each.fixed_hour or each.from_daily or each.blank for each in days
        )
        surface = self.interpolator.with_witnesses(self.surface(day), self.values(day))
        return Bulletin(
            day,
            self._hour,
            self._fire,
            self._calibration,
            surface,
            self._areas(day, surface, list(outlook), stations),
            [stations[at] for at in order],
            [self._detail(self._stations[at], day, has_hours) for at in order[:MOST_IN_DETAIL]],
            DayBasis.of(days),
            outlook,
            self._suspect(day),
            self._decided.get(day, Standing()).remark,
        )

    def _surface_on(self, day: date) -> Surface:
        return surface_of(self.interpolator, self._on(day), self._decided.get(day))

    def _suspect(self, day: date) -> list[tuple[Station, Suspect]]:
        found = []
        for station in (each.station for each in self._stations):
            bounds = utc_bounds(station, day - timedelta(daily.RECENT_DAYS - 1), day)
            found += [
                (station, each.at(station))
                for each in self._checked[station.id].overlapping(VARIABLES, *bounds)
            ]
        return sorted(found, key=lambda pair: pair[1].last, reverse=True)

    def _days_on(self, day: date) -> list[daily.StationDay]:
        days = [each.on(day) for each in self._stations]
        if self._hour is None or self._hours_of is None:
            return days
        return [at_hour(one, self._hours_of(one.station.id), self._hour, self._calibration) for one in days]

    def _outlook(self, day: date, available: Collection[date]) -> dict[date, DayBasis]:
        """The forecast days after this one that have any value. An hour's map has no outlook."""
        if self._hour is not None:
            return {}
        ahead = (day + timedelta(lead) for lead in range(1, self._fire.forecast_days + 1))
        outlook = {later: DayBasis.of(self._on(later)) for later in ahead if later in available}
        return {later: basis for later, basis in outlook.items() if basis.bases}

    def _areas(
        self, day: date, surface: Surface, ahead: list[date], stations: Sequence[StationDanger]
    ) -> list[AreaLine]:
        others = [self.surface(each).areas for each in (day - timedelta(1), *ahead)]
        lines = []
        for index, (now, before, *later) in enumerate(zip(surface.areas, *others, strict=True)):
            are_known = all(each.danger_class and not each.at_least for each in (before, now))
            change = now.danger_class - before.danger_class if are_known else None
            witness = stations[now.witness[0]] if now.witness else None
            marked_by = self._marked_by(day, index, stations) if now.marks else []
            lines.append(AreaLine(now, change, later, witness, marked_by))
        return sorted(lines, key=lambda line: _area_rank(line.now))

    def _marked_by(self, day: date, area: int, stations: Sequence[StationDanger]) -> list[StationDanger]:
        """For each of the area's marks, the station with most say, and those with nearly as much."""
        surface, found = self.surface(day), []
        shares = self.interpolator.shares_in(surface, area, self.values(day))
        for kind in surface.areas[area].marks:
            own = shares * [kind in each.rests_on for each in stations]
            found += [stations[at] for at in np.argsort(-own) if own[at] >= _LEAST_SAY * own.max()]
        return found

    def _station_danger(
        self, day: daily.StationDay, history: daily.StationDays, home: Area | None
    ) -> StationDanger:
        is_hourly = self._hour is not None
        last_value = None
        if day.blank and not is_hourly:
            known = days_with_a_value(history)
            earlier = known[known < np.datetime64(day.day)]
            last_value = earlier[-1].item() if len(earlier) else None
        return StationDanger(
            day,
            home,
            int(self._calibration.classes(day.value, day.station, hourly=is_hourly)),
            float(self.interpolator.scale.scores(day.value, day.station)),
            None if is_hourly else self._calibration.percentile(day.station, day.value),
            last_value,
        )

    def _detail(self, history: daily.StationDays, day: date, has_hours: bool) -> StationDetail:
        station = history.station
        values = history.values_until(day, daily.RECENT_DAYS)
        hours = self._hours_of(station.id) if has_hours and self._hours_of else None
        strip = hour_strip(hours, day, self._calibration) if hours else None
        return StationDetail(station, strip, self._calibration.classes(values, station).tolist())

    def _why_nothing(self, day: date) -> str:
        if self._hour is not None:
            if any(each.on(day).from_daily for each in self._stations):
                return _("Daily tables have no hours, so there is no map for an hour. Leave out --hour.")
            words = _("No station has a full reading within half an hour of {hour:02}:00 on {day}.")
            return words.format(hour=self._hour, day=day)
        reasons = Counter(each.blank for each in self._on(day))
        why = join_clauses(
            _("{reason} ({count} of {total})").format(reason=reason.text, count=count, total=reasons.total())
            for reason, count in reasons.most_common()
        )
        known = np.concatenate([days_with_a_value(each) for each in self._stations])
        if len(known):
            closest = known[np.abs(known - np.datetime64(day)).argmin()]
            advice = " " + _("The nearest day with a value is {day}.").format(day=closest)
        else:
            advice = commonest_blank(self._stations)
        return _("No station has a value on {day}: {reasons}.").format(day=day, reasons=why) + advice


def surface_of(
    interpolator: Interpolator, days: Sequence[daily.StationDay], standing: Standing | None
) -> Surface:
    """One day's classes, with the officers' changes. A day without any value has none."""
    marked = {kind: [_rests_on(each, kind) for each in days] for kind in RESTS_ON}
    surface = interpolator.surface([each.value for each in days], marked)
    if standing and not all(each.blank for each in days):
        return interpolator.overridden(surface, standing.overrides)
    return surface


def days_with_a_value(days: daily.StationDays) -> Times:
    return days.day[np.flatnonzero(days.columns["blank"] == daily.Blank.NOT_BLANK)]


def _rests_on(day: daily.StationDay, kind: str) -> bool:
    return not day.blank and any(getattr(day, mark) for mark in RESTS_ON[kind])


def _area_rank(area: AreaDanger) -> tuple[float, ...]:
    """An officer's choice leads its class. Around a lone station all score alike, and the nearest lead."""
    number, score = _rank(area)
    return number, not area.override, score, area.witness[1] if area.witness else inf


def _rank(danger: StationDanger | AreaDanger) -> tuple[int, float]:
    return -danger.danger_class, inf if isnan(danger.score) else -danger.score
