"""Air quality's section of the site: the published maps, and the last year from the store."""

from collections.abc import Sequence
from datetime import date
from functools import partial
from itertools import chain
from typing import Any

from riskclass.i18n import _
from riskclass.products.air.index import index_for
from riskclass.products.air.jobs.stations import AirStation, air_settings, air_stations
from riskclass.products.air.limits import Limit, limits_for, thresholds_on
from riskclass.products.air.report.site import air_chart, air_issue
from riskclass.products.air.report.words import wording_of
from riskclass.products.air.statistics import PollutantHistory, pollutant_histories
from riskclass.project import Project
from riskclass.render.site.content import Current, Section, station_history, year_until
from riskclass.render.site.drawing import drawing_around, points_in
from riskclass.workers import spread


def air_section(project: Project, current: Current) -> Section | None:
    points = [points_in(project.folder_of(one.day) / "air.geojson") for one in current.days]
    if not any(points):
        return None
    drawing = drawing_around(project.region, list(chain.from_iterable(points)))
    issues = [
        air_issue(one, its, drawing, current.zone)
        for one, its in zip(current.days, points, strict=True)
        if its
    ]
    caveat = _(
        "Measurements only. Limits allow some exceedances in a calendar year, "
        "so this is no verdict on compliance."
    )
    title, scale = _("Air quality"), _(wording_of(index_for(air_settings(project))).title)
    history = {} if current.is_archived else _history(project, min(current.days[-1].day, project.today()))
    return Section("air", title, scale, drawing, issues, current, history, caveat)


def _history(project: Project, last: date) -> dict[str, Any]:
    days, air, stored = year_until(last), air_settings(project), air_stations(project)
    read, thresholds = partial(_histories, days, limits_for(air, last.year)), thresholds_on(air, last)
    histories = zip(stored, spread(read, stored, "Air history"), strict=True)
    charts = [(one.station, air_chart(each, last.year, thresholds)) for one, own in histories for each in own]
    return station_history(days, charts)


def _histories(days: Sequence[date], limits: Sequence[Limit], stored: AirStation) -> list[PollutantHistory]:
    return pollutant_histories(stored.measured(days[0], days[-1]), limits)
