"""Stations' daily and hourly fire danger, from the store."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from datetime import date, timedelta
from functools import cache, cached_property, partial
from math import inf
from secrets import token_bytes

import numpy as np

from riskclass.config.fire import Fire, Formulas
from riskclass.config.fire_indices import DROUGHT, PARTS
from riskclass.errors import NoDataError
from riskclass.geo import sphere
from riskclass.i18n import _
from riskclass.products.fire.daily import summary
from riskclass.products.fire.daily.danger import DailyDanger
from riskclass.products.fire.daily.days import (
    RECENT_DAYS,
    WEATHER_COLUMNS,
    StationDays,
    StationHours,
)
from riskclass.products.fire.daily.scenario import Scenario
from riskclass.products.fire.daily.summary import Summary
from riskclass.products.fire.daily.tables import MOISTURE, TABLE_VARIABLES, WINDS
from riskclass.products.fire.daily.weather import at_ten_metres
from riskclass.products.fire.jobs.settings import fire_settings
from riskclass.project import Project
from riskclass.quality.checked import CheckedStation
from riskclass.ranking import Provenance, Ranked, latest_issues
from riskclass.readings import Columns, Tables, in_season, utc_bounds
from riskclass.stations import Station
from riskclass.store import log
from riskclass.variables import ALL_POLLUTANTS, WEATHER
from riskclass.workers import Result, spread

Span = tuple[date, date]

NEIGHBOURS = 4
NEIGHBOUR_REACH = 250_000
"""Holes are filled from so many of the nearest stations, within so many metres: a weather system's size."""
KEPT = timedelta(400)
"""The days that are cached whole: the site's year, and a margin."""
FIRE_WEATHER = (*WEATHER, *WEATHER_COLUMNS, *TABLE_VARIABLES, "wind_gust", "wind_direction")


@dataclass(frozen=True)
class WeatherStation:
    """One station's weather in the store. It pickles, so a worker can be handed one."""

    station: Station
    provenance: Provenance
    fire: Fire
    checked: CheckedStation
    today: date
    """In the station's standard time."""
    neighbours: tuple["WeatherStation", ...] = ()
    """The nearest first. They have no neighbours of their own."""
    is_new: bool = False
    """A neighbour's record begins before the station's."""
    hourly_stations: tuple["WeatherStation", ...] = ()
    """For a station with a daily table, the nearest that have none."""
    gauges: tuple["WeatherStation", ...] = ()
    """For a station with no rain, the nearest that have some, however far."""

    @property
    def danger(self) -> DailyDanger:
        summaries = [cache(each.summary) for each in self.neighbours]
        hourly = [cache(each.summary) for each in self.hourly_stations]
        danger = DailyDanger(self.station, self.fire, self.provenance, summaries, self.is_new, hourly)
        return replace(danger, dry_spell=self._driest_spell) if self.gauges else danger

    def _driest_spell(self) -> float:
        """The nearest gauge may stand in a far wetter place, and would play the danger down."""
        return max(each.drought_of_a_dry_spell() for each in self.gauges)

    def drought_of_a_dry_spell(self) -> float:
        """The drought term that a tenth of the season's days exceed. Rounded, so that it seldom moves."""
        days = self.danger.one_part(DROUGHT, self.summary())
        terms = days["value"][in_season(days["date"], self.fire.season)]
        return round(float(np.percentile(terms, 90)), 2) if len(terms) else 1.0

    def observed_days(self) -> StationDays:
        return self.danger.observed(self.summary())

    def current_days(self, span: Span | None = None, scenario: Scenario | None = None) -> StationDays:
        is_recent = span is not None and span[0] >= self.today - KEPT
        days = self._recent_days() if is_recent and not scenario else self._all_days(scenario)
        return days.around(*span, RECENT_DAYS) if span else days

    def _all_days(self, scenario: Scenario | None = None) -> StationDays:
        rows = self.summary()
        if scenario:
            rows = summary.trimmed(self._summarised_from(np.datetime64(scenario.day), rows, scenario))
        return replace(self.danger, scenario=scenario).current(rows, self.today)

    def _recent_days(self) -> StationDays:
        """They are kept, since a round asks for them several times, and each would run the whole history."""
        rests_on = (self,), self.neighbours, self.hourly_stations, self.gauges
        checksums = [[(each._settings, each._checksum()) for each in group] for group in rests_on]
        basis = f"{self.today} {self.fire.model_dump_json()} {self.is_new} {checksums}"

        def compute() -> Columns:
            return self._all_days().around(self.today - KEPT, date.max, RECENT_DAYS).columns

        return StationDays(self.station, self.checked.cache.kept("recent days", basis, compute))

    def _checksum(self) -> bytes:
        """Of the summary, brought up to date. If another job kept it from being saved, it matches nothing."""
        if known := self.checked.cache.checksum(self._settings):
            return known
        self.summary()
        return self.checked.cache.checksum(self._settings) or token_bytes()

    def hours(self, first_day: date | None, last_day: date | None, forecasts: bool = False) -> StationHours:
        bounds = utc_bounds(self.station, first_day, last_day)
        if not forecasts:
            return self.danger.hours(self.readings(*bounds), None, self.observed_days)
        days = partial(self.current_days, (first_day or date.min, last_day or date.max))
        return self.danger.hours(self.readings(*bounds), latest_issues(self.forecasts(*bounds)), days)

    def readings(self, start: np.datetime64 | None, end: np.datetime64 | None = None) -> Ranked:
        ranked = self.checked.ranked(
            self.provenance.preference, FIRE_WEATHER, start, end, on_the_safe_side=True
        )
        height = self.station.wind_height
        return at_ten_metres(ranked, height, self.provenance.models) if height else ranked

    def forecasts(self, start: np.datetime64 | None, end: np.datetime64 | None = None) -> Ranked:
        """Every issue."""
        if not self.provenance.has_model:
            return {}
        return self.checked.forecasts(self.provenance.preference, FIRE_WEATHER, start, end)

    def summary(self) -> Summary:
        """The cached rows, with those that new readings bear on worked out again."""
        parts = summary.parts_of_summary(self.fire, self.provenance)

        def rebuild(old: Tables | None, changed: np.datetime64 | None) -> Tables:
            if old is None or changed is None:
                return list(self._summarised_from(None, {}).values())
            first_day = summary.first_day_touched(self.station, changed)
            return list(self._summarised_from(first_day, dict(zip(parts, old, strict=True))).values())

        return summary.trimmed(
            dict(zip(parts, self.checked.cache.derived(self._settings, rebuild), strict=True))
        )

    @property
    def is_summarised(self) -> bool:
        """Whether the cached summary lacks no more than the recent days."""
        true_until = np.datetime64(self.checked.cache.true_until(self._settings), "s")
        return bool(true_until > np.datetime64(self.today - KEPT))

    @cached_property
    def _settings(self) -> str:
        """What the summary depends on, besides the readings and the verdicts on them."""
        parts = summary.parts_of_summary(self.fire, self.provenance)
        formulas = self.fire.model_dump_json(include=set(Formulas.model_fields))
        return f"{summary.LAYOUT} {WEATHER_COLUMNS} {parts} {formulas} {self.station} {self.provenance}"

    def _summarised_from(
        self, day: np.datetime64 | None, old: Summary, scenario: Scenario | None = None
    ) -> Summary:
        kept, start = (None, None) if day is None else (summary.before(old, day), day - summary.LOOKS_BACK)
        readings, forecasts = self.readings(start), latest_issues(self.forecasts(start))
        return summary.summarise(
            self.station, readings, forecasts, self.provenance, self.fire, kept, scenario
        )


def weather_stations(project: Project, fire: Fire | None = None) -> dict[str, WeatherStation]:
    """The listed stations, less those that are known only for their pollutants."""
    held, measure_air, since = defaultdict(list), set(), dict[str, date]()
    spans = project.store.log.spans()
    whole_tables = _whole_tables(spans)
    for span in spans:
        in_a_table = span.variable in TABLE_VARIABLES and (span.station, span.source) in whole_tables
        if span.variable in WEATHER or in_a_table:
            held[span.station].append((span.source, span.variable, span.forecast))
            since[span.station] = min(span.first.date(), since.get(span.station, date.max))
        elif span.variable in ALL_POLLUTANTS:
            measure_air.add(span.station)
    if not held.keys() & project.stations.keys():
        raise NoDataError(
            _("The store holds no weather for the listed stations. Run `riskclass ingest` first.")
        )
    checked, fire, now = project.checked(), fire or fire_settings(project), project.now()
    stations = {
        station.id: WeatherStation(
            station,
            Provenance.of(held[station.id], project.config.preference, project.model_sources),
            fire,
            checked[station.id],
            station.day_at(now),
        )
        for station in project.stations.values()
        if station.id in held or (project.config.air is None and station.id not in measure_air)
    }
    reporting = [each for name, each in stations.items() if name in since]
    if any(PARTS[name].needs_rain for name in fire.computed):
        for name, near in _nearest(reporting, reporting, NEIGHBOUR_REACH).items():
            is_new = any(since[each.station.id] < since[name] for each in near)
            stations[name] = replace(stations[name], neighbours=near, is_new=is_new)
        have_rain = {span.station for span in spans if span.variable == "rain" and not span.forecast}
        gauges = [each for each in reporting if each.station.id in have_rain]
        for name, near in _nearest(
            [each for each in reporting if each.station.id not in have_rain], gauges
        ).items():
            stations[name] = replace(stations[name], gauges=near)
    have_tables = {station for station, _source in whole_tables}
    daily = [each for each in reporting if each.station.id in have_tables]
    hourly = [each for each in reporting if each.station.id not in have_tables]
    for name, near in _nearest(
        daily, [each for each in hourly if not each.provenance.is_model_point]
    ).items():
        stations[name] = replace(stations[name], hourly_stations=near)
    return stations


def _whole_tables(spans: Iterable[log.Span]) -> set[tuple[str, str]]:
    """Each station and source whose daily table tells heat, dryness and wind. Others leave it to a model."""
    variables = defaultdict(set)
    for span in spans:
        variables[span.station, span.source].add(span.variable)
    needs = ["temperature_max"], MOISTURE, WINDS.values()
    return {key for key, held in variables.items() if all(held.intersection(any_of) for any_of in needs)}


def _nearest(
    stations: list[WeatherStation], among: list[WeatherStation], reach: float = inf
) -> dict[str, tuple[WeatherStation, ...]]:
    """By id, the others that are nearest to each station, within so many metres."""
    if not stations or not among:
        return {}
    here, there = (
        sphere.unit_vectors(*sphere.positions([each.station for each in group]))
        for group in (stations, among)
    )
    return {
        one.station.id: tuple(among[row] for row in rows[metres <= reach] if among[row] is not one)[
            :NEIGHBOURS
        ]
        for one, rows, metres in zip(stations, *sphere.nearest(here, there, NEIGHBOURS + 1), strict=True)
    }


def observed_days(project: Project, fire: Fire | None = None) -> list[StationDays]:
    """Each station's whole history, on the days for which it has weather of its own."""
    return list(for_each_station(project, WeatherStation.observed_days, fire))


def current_days(
    project: Project, span: Span | None = None, scenario: Scenario | None = None
) -> list[StationDays]:
    """Each station's history and days ahead, with corrected model weather where it has none of its own.

    With a span, only as much as the maps of those days need.
    """
    work = partial(WeatherStation.current_days, span=span, scenario=scenario)
    return list(for_each_station(project, work))


def for_each_station(
    project: Project, work: Callable[[WeatherStation], Result], fire: Fire | None = None
) -> Iterator[Result]:
    stations = weather_stations(project, fire).values()
    # Summarising years of readings gains from threads. A few days' worth is all small NumPy calls.
    is_routine = all(each.is_summarised for each in stations)
    return spread(work, stations, "Daily values", holds_the_gil=is_routine)
