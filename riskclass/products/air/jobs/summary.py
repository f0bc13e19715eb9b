"""The air summary of a month or a year."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from datetime import date, timedelta
from functools import cache, partial
from typing import NamedTuple

import pandas as pd

from riskclass.errors import NoDataError
from riskclass.products.air.compliance import Compliance
from riskclass.products.air.copies import Copy, families_in, find_copies, originals, whole_and_partial
from riskclass.products.air.episodes import LEAST_RISE, USUAL_DAYS, Episode, find_episodes
from riskclass.products.air.jobs.stations import AirStation, air_settings, air_stations, days_held
from riskclass.products.air.jobs.statistics import compliance
from riskclass.products.air.jobs.weather import local_weather
from riskclass.products.air.limits import limits_for
from riskclass.products.air.profiles import roses
from riskclass.products.air.records import NetworkYear, Records
from riskclass.products.air.report.summary import summary_document, summary_text
from riskclass.products.air.report.summary_data import summary_data
from riskclass.products.air.series import daily_series, hourly_series
from riskclass.products.air.summary import AirSummary, PollutantSummary, Wind, by_pollutant, instruments_of
from riskclass.products.interface import Report, SummaryRequest
from riskclass.project import Project
from riskclass.render.document import Imprint
from riskclass.workers import spread

_SCHEDULE_SPAN = timedelta(120)
"""A month has too few samples to tell a sampler's schedule by."""


class _Read(NamedTuple):
    so_far: Records
    period: Records
    particles: dict[str, pd.Series]


def summarise_air(project: Project, request: SummaryRequest) -> Report:
    summary, config = air_summary(project, request), project.config
    stations = list({one.station.id: one.station for one in summary.instruments}.values())
    document = summary_document(summary, request.place(project, stations), Imprint.of(config, project.now()))
    return request.write(document, summary_data(summary), summary_text(summary))


def air_summary(project: Project, request: SummaryRequest) -> AirSummary:
    period, air, network = request.period, air_settings(project), air_stations(project)
    new_year, last = date(period.year, 1, 1), min(period.last, project.today() - timedelta(1))
    network = network if period.first <= last else []
    stations = {one.station.id: one.station for one in network if request.station in (None, one.station)}
    work = partial(_read, set(stations), new_year, period.first, last)
    everywhere = list(spread(work, network, f"Reading {period}"))
    read = [own for one, own in zip(network, everywhere, strict=True) if one.station.id in stations]
    if not any(record.capture for own in read for record in own.period.values()):
        held = days_held(project, air.pollutants)
        advice = "Its measurements span {} to {}.".format(*held) if held else "Run `riskclass ingest` first."
        at = f" at {request.station.name}" if request.station else ""
        raise NoDataError(f"The store holds no measured pollutants{at} for {period}. {advice}")

    judged: Compliance | None = None
    if last == date(period.year, 12, 31):
        year = {name: own.so_far for name, own in zip(stations, read, strict=True)}
        judged = compliance(project, NetworkYear(period.year, stations, year))
    standard = (limits := limits_for(air, period.year))[0].standard
    in_force = [limit for limit in limits if limit.standard == standard]
    copies, partial_copies = _copies(
        project, {one.station.id: own.so_far for one, own in zip(network, everywhere, strict=True)}
    )
    copied = originals(copies)
    particles = [
        {name: days for name, days in own.particles.items() if (one.station.id, name) not in copied}
        for one, own in zip(network, everywhere, strict=True)
    ]
    episodes = _episodes(particles, new_year, last)
    assessments = judged.assessments if judged else []
    instruments = [
        one
        for station, own in zip(stations.values(), read, strict=True)
        for one in instruments_of(
            station, own.so_far, own.period, in_force, assessments, episodes or [], copied
        )
    ]
    pollutants = by_pollutant(instruments, in_force)
    episodes = episodes and [one for one in episodes if one.days[-1] >= period.first]
    events = request.events_on([day for one in episodes for day in one.days]) if episodes else {}
    winds = _winds(project, pollutants, period.first, last)
    return AirSummary(
        period,
        last,
        request.station,
        standard,
        pollutants,
        judged,
        episodes,
        events,
        winds,
        copies,
        partial_copies,
    )


def _read(chosen: Collection[str], new_year: date, first: date, last: date, stored: AirStation) -> _Read:
    """Episodes need every station's particles, and the days around the year for the usual level."""
    if stored.station.id not in chosen:
        stored = replace(stored, pollutants=[name for name in stored.pollutants if name in LEAST_RISE])
    margin, sampled_from = timedelta(USUAL_DAYS // 2), min(first, last - _SCHEDULE_SPAN)
    spans = [(new_year, last), (first, last), (sampled_from, last), (new_year - margin, last + margin)]
    so_far, period, longer, around = stored.periods(spans)
    period = {name: replace(one, schedule=longer.get(name, one).interval) for name, one in period.items()}
    return _Read(so_far, period, {name: daily_series(around[name]) for name in LEAST_RISE if name in around})


def _copies(project: Project, records: Mapping[str, Records]) -> tuple[list[Copy], list[Copy]]:
    """The whole copies, and the partial ones."""
    rows = [{name: one.capture for name, one in own.items()} for own in records.values()]
    capture = pd.DataFrame(rows, list(records), dtype=float).fillna(0)
    is_enough = capture >= air_settings(project).min_capture
    copies = find_copies(families_in(records), project.stations, is_enough, capture)
    daily = {at: {name: pd.Series(one.daily) for name, one in own.items()} for at, own in records.items()}
    return whole_and_partial(copies, daily)


def _episodes(by_station: Sequence[dict[str, pd.Series]], first: date, last: date) -> list[Episode] | None:
    daily = {
        name: pd.concat(columns, axis=1)
        for name in LEAST_RISE
        if (columns := [own[name] for own in by_station if name in own])
    }
    return find_episodes(daily, first, last)


def _winds(
    project: Project, pollutants: Sequence[PollutantSummary], first: date, last: date
) -> dict[str, Wind]:
    """For each pollutant, at the station with the highest mean that has a wind vane near it."""
    local, winds = local_weather(project, ["wind_speed", "wind_direction"], first, last), {}
    weather_at = cache(lambda station: local[station].hourly(first, last))
    for each in pollutants:
        for name in (name for name in each.records if name in local):
            if found := roses(hourly_series(each.records[name]), weather_at(name)):
                winds[each.pollutant] = Wind(project.stations[name], local[name].station, found)
                break
    return winds
