"""The fire summary of a month or a season, and what is known of the fires and danger of single days."""

from collections.abc import Sequence
from contextlib import suppress
from datetime import date, timedelta

import numpy as np
import pandas as pd

from riskclass.errors import NoDataError
from riskclass.products.fire.bulletin import RESTS_ON
from riskclass.products.fire.calibration.saved import OutdatedCalibrationError
from riskclass.products.fire.daily.days import Basis, StationDays
from riskclass.products.fire.jobs.areas import area_tables
from riskclass.products.fire.jobs.publish import calibration_in_use
from riskclass.products.fire.jobs.records import fire_record
from riskclass.products.fire.jobs.settings import fire_settings
from riskclass.products.fire.jobs.stations import current_days
from riskclass.products.fire.report import summary as pages
from riskclass.products.fire.season import SeasonSummary
from riskclass.products.interface import Report, Selection, SummaryRequest
from riskclass.products.period import span_of
from riskclass.project import Project
from riskclass.readings import within
from riskclass.render.document import Imprint
from riskclass.render.words import name_of
from riskclass.stations import Station


def summarise_fire(project: Project, request: SummaryRequest) -> Report:
    summary, config = season_summary(project, request), project.config
    place = request.place(project, list(summary.stations.values()))
    document = pages.summary_document(summary, place, config.looks, Imprint.of(config, project.now()))
    return request.write(document, pages.summary_data(summary), pages.summary_text(summary))


def season_summary(project: Project, request: SummaryRequest) -> SeasonSummary:
    span, network = span_of(request.period, fire_settings(project).season), current_days(project)
    first, last = span[0], min(span[1], project.today() - timedelta(1))
    chosen = [each for each in network if request.station in (None, each.station)]
    history, days = _classes(project, chosen), pd.date_range(first, last)
    if history.reindex(days).isna().all(axis=None):
        held = history.dropna(how="all").index
        advice = f" There are values from {held[0]:%Y-%m-%d} to {held[-1]:%Y-%m-%d}." if len(held) else ""
        raise NoDataError(f"No finished day from {span[0]} to {span[1]} has a fire danger value.{advice}")
    areas = pd.DataFrame(index=days)
    if request.station is None:
        rows = pd.concat(area_tables(project, Selection(first, last)))
        areas = rows.pivot(index="date", columns="area", values="class").astype(float).reindex(days)
    return SeasonSummary(
        request.period,
        span,
        last,
        {each.station.id: each.station for each in chosen},
        history,
        sum(_estimated(each, first, last) for each in chosen),
        areas,
        {area.id: name_of(area) for area in project.region.areas},
        _fires(project, [each.station for each in network], request.station),
    )


def events_on(project: Project, days: Sequence[date]) -> dict[date, str]:
    """Nothing, where the store has no weather. Without current class limits, only the fires."""
    with suppress(NoDataError):
        network, dates = current_days(project, (min(days), max(days))), pd.DatetimeIndex(days)
        highest = pd.Series(np.nan, dates)
        with suppress(NoDataError, OutdatedCalibrationError):
            highest = _classes(project, network).reindex(dates).max(axis=1)
        fires = _fires(project, [each.station for each in network], None)
        found = {
            day.date(): pages.day_in_brief(day, highest[day], fires, project.config.looks) for day in dates
        }
        return {day: text for day, text in found.items() if text}
    return {}


def _classes(project: Project, network: Sequence[StationDays]) -> pd.DataFrame:
    calibration = calibration_in_use(project)
    columns = {
        each.station.id: pd.Series(calibration.classes(each.columns["value"], each.station), each.table.index)
        for each in network
    }
    classes = pd.DataFrame(columns).sort_index()
    return classes.where(classes > 0)


def _estimated(days: StationDays, first: date, last: date) -> int:
    columns = days.columns
    marked = [columns[mark] for marks in RESTS_ON.values() for mark in marks]
    is_estimate = np.any([*marked, columns["basis"] != Basis.OBSERVED], axis=0)
    return int((is_estimate & ~np.isnan(columns["value"]) & within(days.day, first, last)).sum())


def _fires(project: Project, network: Sequence[Station], station: Station | None) -> pd.DataFrame | None:
    if not (settings := fire_settings(project).records):
        return None
    record = fire_record(project, network)
    wanted = record.covered_stations & [station in (None, each) for each in network]
    if not wanted.any():
        return None
    fires = record.on(record.covered, settings.fire_ha, settings.large_ha)
    columns = {
        "count": fires.count[wanted].sum(axis=0),
        "hectares": fires.hectares[wanted].sum(axis=0),
        "largest": fires.largest[wanted].max(axis=0),
    }
    return pd.DataFrame(columns, pd.DatetimeIndex(record.covered))
