"""`riskclass trends`: each station's pollutants over the years."""

from collections.abc import Collection
from dataclasses import replace
from datetime import date
from functools import partial

import pandas as pd

from riskclass.atomic import safe_name, write_json
from riskclass.errors import NoDataError, from_until
from riskclass.i18n import speaking
from riskclass.products.air.jobs.stations import AirStation, air_settings, air_stations, days_held
from riskclass.products.air.jobs.weather import LocalWeather, local_weather
from riskclass.products.air.series import daily_series
from riskclass.products.air.trends import result
from riskclass.products.air.trends.result import SeriesTrend, WeatherModel, as_measured
from riskclass.products.air.trends.slopes import LEAST_MONTHS
from riskclass.products.interface import Report, Selection
from riskclass.project import Project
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
    found = [one for part in spread(work, tasks, "Trends") for one in part]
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
) -> list[SeriesTrend]:
    stored, local = task
    records = stored.measured(first, last)
    daily = {name: daily_series(one) for name, one in records.items() if not pollutants or name in pollutants}
    found = [as_measured(stored.station, name, series) for name, series in daily.items()]
    if not normalise:
        return found
    if local is None:
        return [replace(one, declined=result.NO_WEATHER) for one in found]
    from riskclass.products.air.trends.normalising import daily_weather

    weather = daily_weather(local.hourly(first, last))
    return [_normalised(one, daily[one.pollutant], weather, local) for one in found]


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
