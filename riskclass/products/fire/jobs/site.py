"""Fire danger's section of the site: the published maps, and the last year from the store."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from datetime import date

import numpy as np

from riskclass.errors import NoDataError
from riskclass.geo.frame import close_up, frames_of
from riskclass.i18n import _
from riskclass.products.fire.calibration.saved import OutdatedCalibrationError
from riskclass.products.fire.daily.days import Basis
from riskclass.products.fire.jobs.calibrate import current_calibration
from riskclass.products.fire.jobs.settings import fire_settings
from riskclass.products.fire.jobs.stations import current_days
from riskclass.products.fire.report import season
from riskclass.products.fire.report.classes import danger_classes
from riskclass.products.fire.report.site import FireIssues
from riskclass.project import Project
from riskclass.render.site.content import Current, Section, year_until
from riskclass.render.site.drawing import Drawing, drawing_of, positions
from riskclass.render.site.ledger import archived
from riskclass.render.site.season import Season


def fire_section(project: Project, current: Current) -> Section:
    drawing = _drawing(project, current)
    maker = FireIssues(project.config.reports, drawing, danger_classes(project.config.looks), current.zone)
    issues = [maker.issue(day) for day in current.days]
    section = Section("fire", _("Fire danger"), _("Danger class"), drawing, issues, current, has_areas=True)
    if current.is_archived:
        return section
    days = year_until(current.days[-1].day)
    years = _classed_years(project, days)
    note = _("The line is dashed where it rests on a model or a forecast. Classes are by the present limits.")
    history = season.fire_history(days, years, fire_settings(project).entry.label)
    return replace(section, history=history, history_note=note, season=_season(project, days, years))


def _drawing(project: Project, current: Current) -> Drawing:
    """The view of fire.png, made wide enough for every day on show."""
    stations = current.days[-1].summary["stations"]
    areas = [area for day in current.days for area in day.summary["areas"]]
    whole = {area["id"] for area in areas if area["class"] and not area.get("at_least")}
    whole |= {station["area"] for station in stations}
    region, (lon, lat), reach = (
        project.region,
        positions(stations),
        1000 * fire_settings(project).map.reach_km,
    )
    views = (
        close_up(region, frame, lon, lat, reach, whole)
        for frame in frames_of(region, lon, lat, project.store.keep)
    )
    return drawing_of(region, *views, keep=project.store.keep)


def _season(project: Project, days: Sequence[date], years: Sequence[season.ClassedYear]) -> Season | None:
    """What was published counts. The store fills in the other days, but for those that wait for review."""
    span = season.latest_season(fire_settings(project).season, days[-1])
    drafts = {path.parent.name for path in project.drafts.glob("*/fire.json")}
    computed = season.computed_days(days, years, project.today())
    rated = {day: computed[day] for day in span if day in computed and day.isoformat() not in drafts}
    rated |= season.published_days(archived(project.config.reports, span))
    return Season(span[0], span[-1], rated) if any(day.level for day in rated.values()) else None


def _classed_years(project: Project, days: Sequence[date]) -> list[season.ClassedYear]:
    """Empty while the config has no limits: the published maps are still worth showing."""
    years = []
    with suppress(NoDataError, OutdatedCalibrationError):
        if calibration := current_calibration(project):
            for held in current_days(project, (days[0], days[-1])):
                limits = calibration.limits_at(held.station)
                values = held.values_until(days[-1], len(days))
                bases = np.nan_to_num(held.values_until(days[-1], len(days), "basis"), nan=Basis.NONE).astype(
                    np.int8
                )
                years.append(season.ClassedYear(held.station, values, limits.classes(values), bases, limits))
    return years
