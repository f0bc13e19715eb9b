"""`riskclass trends`: each station's pollutants over the years."""

from collections.abc import Collection, Mapping
from dataclasses import replace
from datetime import date
from functools import partial

import pandas as pd

from riskclass.atomic import safe_name, write_json
from riskclass.errors import NoDataError, from_until
from riskclass.i18n import speaking
from riskclass.products.air.copies import copy_families, find_copies, originals, whole_and_partial
from riskclass.products.air.jobs.stations import AirStation, air_settings, air_stations, days_held
from riskclass.products.air.jobs.weather import LocalWeather, local_weather
from riskclass.products.air.series import daily_series
from riskclass.products.air.trends import result
from riskclass.products.air.trends.result import SeriesTrend, WeatherModel, as_measured
from riskclass.products.air.trends.slopes import LEAST_MONTHS
from riskclass.products.interface import Report, Selection
from riskclass.project import Project
from riskclass.stations import Station
from riskclass.workers import spread


def find_trends(
    project: Project, selection: Selection, pollutants: Collection[str] | None, normalise: bool
) -> list[SeriesTrend]:
    """One for each series in the selection. At least one is long enough to have a trend."""
    held = days_held(project, air_settings(project).pollutants)
    if held is None:
        raise NoDataError("The store holds no measured pollutants. Run `riskclass ingest` first.")
    first, last = max(held[0], selection.start or date.min), min(held[1], selection.end or date.max)
    weather = local_weather(project, ["wind_speed"], first, last) if normalise else {}
    tasks = [
        (one, weather.get(one.station.id))
        for one in air_stations(project)
        if first <= last and (selection.stations is None or one.station.id in selection.stations)
    ]
    work = partial(_station_trends, first, last, pollutants, normalise)
    parts = list(spread(work, tasks, "Trends"))
    daily = {stored.station.id: means for (stored, _), (_, means) in zip(tasks, parts, strict=True)}
    found = _with_originals([one for own, _ in parts for one in own], _originals(daily, project))
    if not any(one.trend for one in found):
        raise NoDataError(
            f"A trend needs {LEAST_MONTHS} months of data, and no series has them"
            f"{from_until(selection.start, selection.end)}. "
            f"The store's measurements span {held[0]} to {held[1]}."
        )
    return found


def report_trends(
    project: Project, selection: Selection, pollutants: Collection[str] | None, normalise: bool
) -> Report:
    from riskclass.products.air.report.trends import trends_document, trends_text
    from riskclass.render.document import Imprint, write_pdf
    from riskclass.render.tables import write_csv

    found, config = find_trends(project, selection, pollutants, normalise), project.config
    fitted = [one for one in found if one.trend]
    name = "normalised" if normalise else "trends"
    # A look at a part of the network must not replace the report on all of it.
    period = [f"{word} {day}" for word, day in (("from", selection.start), ("to", selection.end)) if day]
    part = " ".join([*(selection.stations or ()), *(pollutants or ()), *period])
    stem = config.reports / "trends" / (f"{name}-{safe_name(part)}" if part else name)
    pdf, table, data = files = [stem.with_suffix(suffix) for suffix in (".pdf", ".csv", ".json")]
    with speaking(config.language):
        place = project.place_name([one.station for one in fitted])
        write_pdf(trends_document(found, place, Imprint.of(config, project.now())), pdf)
    write_csv(table, pd.concat([one.monthly() for one in fitted]))
    document = {
        "trends": [one.as_json() for one in fitted],
        "too_short": [
            {"station": one.station.id, "pollutant": one.pollutant} for one in found if not one.trend
        ],
    }
    write_json(data, document, indent=1)
    return Report(f"{trends_text(found)}\nReport: {pdf}", document | {"files": files})


def _station_trends(
    first: date,
    last: date,
    pollutants: Collection[str] | None,
    normalise: bool,
    task: tuple[AirStation, LocalWeather | None],
) -> tuple[list[SeriesTrend], dict[str, pd.Series]]:
    """With the daily means of all its pollutants, by which copies and their originals are told."""
    stored, local = task
    daily = {name: daily_series(one) for name, one in stored.measured(first, last).items()}
    wanted = [name for name in daily if not pollutants or name in pollutants]
    found = [as_measured(stored.station, name, daily[name]) for name in wanted]
    if not normalise:
        return found, daily
    if local is None:
        return [replace(one, declined=result.NO_WEATHER) for one in found], daily
    from riskclass.products.air.trends.normalising import daily_weather

    weather = daily_weather(local.hourly(first, last))
    return [_normalised(one, daily[one.pollutant], weather, local) for one in found], daily


def _with_originals(found: list[SeriesTrend], copied: Mapping[tuple[str, str], Station]) -> list[SeriesTrend]:
    """A copy gives way only to an original that has a trend."""
    fitted = {(one.station.id, one.pollutant) for one in found if one.trend}
    usable = {key: original for key, original in copied.items() if (original.id, key[1]) in fitted}
    return [replace(one, copy_of=usable.get((one.station.id, one.pollutant))) for one in found]


def _originals(
    daily: Mapping[str, Mapping[str, pd.Series]], project: Project
) -> dict[tuple[str, str], Station]:
    """By the station id and pollutant of each whole copy."""
    rows = [{name: series.count() for name, series in own.items()} for own in daily.values()]
    days = pd.DataFrame(rows, list(daily), dtype=float).fillna(0)
    families = []
    for name in days.columns:
        table = pd.DataFrame({station: own[name] for station, own in daily.items() if name in own})
        families += [(name, family) for family in copy_families(table.T)]
    copies = find_copies(families, project.stations, days >= days.max() / 2, days)
    whole, _partial = whole_and_partial(copies, daily)
    return originals(whole)


def _normalised(
    plain: SeriesTrend, daily: pd.Series, weather: pd.DataFrame, local: LocalWeather
) -> SeriesTrend:
    """Or else the trend as it was measured, with the reason."""
    from riskclass.products.air.trends.normalising import normalise

    station, pollutant = plain.station, plain.pollutant
    measured = as_measured(station, pollutant, daily[daily.index.isin(weather.index)]).trend
    if measured is None or (normalised := normalise(daily, weather)) is None:
        return replace(plain, declined=result.NO_WEATHER)
    model = WeatherModel(local.station, local.km, normalised.r2, normalised.skill)
    if not normalised.is_good:
        return replace(plain, model=model, declined=result.POOR_SKILL)
    return replace(as_measured(station, pollutant, normalised.daily), measured=measured, model=model)
