"""A day's air map and bulletin."""

from contextlib import suppress
from dataclasses import replace
from datetime import date
from operator import methodcaller

from riskclass.atomic import write_json
from riskclass.errors import NoDataError
from riskclass.i18n import _
from riskclass.products.air.day import AirDay, air_day
from riskclass.products.air.index import index_for
from riskclass.products.air.jobs.stations import air_settings, air_stations, days_held
from riskclass.products.air.limits import law_on, thresholds_on
from riskclass.products.interface import DayMap
from riskclass.project import Project
from riskclass.workers import spread


def publish_air(project: Project, day: date) -> DayMap:
    """Write the day's products into its folder, in the current language."""
    air = assess_day(project, day)

    from riskclass.geo.embedded import CREDIT
    from riskclass.products.air.report.bulletin import air_bulletin
    from riskclass.products.air.report.data import air_summary, write_air_geojson
    from riskclass.products.air.report.map import air_map
    from riskclass.products.air.report.words import disclaimer
    from riskclass.render.document import Imprint, write_pdf

    config, region, folder = project.config, project.region, project.folder_of(day)
    place = project.place_name([one.station for one in air.stations])
    title = _("Air quality: {place}").format(place=place)
    imprint = Imprint.of(config, project.now(), disclaimer(air.index), CREDIT)
    imprint = replace(imprint, replaces=project.issued("air", day))
    files = [folder / f"air.{kind}" for kind in ("png", "pdf", "geojson", "json")]
    picture, bulletin, points, digest = files
    sheet, summary = air_map(air, region, title, imprint), air_summary(air, imprint)
    sheet.save(picture)
    write_pdf(air_bulletin(air, title, imprint, sheet.map_alone()), bulletin)
    write_air_geojson(air, imprint, points)
    write_json(digest, summary)
    return DayMap("air", day, files, summary)


def last_air_day(project: Project) -> date | None:
    """The last day with a measurement or a model's value that the index takes."""
    air = air_settings(project)
    held = days_held(project, index_for(air).scales.keys() & air.pollutants, modelled=True)
    if held is None:
        return None
    _first, last = held
    if last < project.today():
        with suppress(NoDataError):
            return assess_day(project, last).last_day_worth_a_map
    return last


def assess_day(project: Project, day: date) -> AirDay:
    """Reads a fixed span of days before it, however long the archive is."""
    air, network = air_settings(project), air_stations(project)
    weeks = list(spread(methodcaller("week", day), network, "Air quality"))
    for at, week in enumerate(weeks):
        faulty = {fault.variable for fault in week.faults} & index_for(air).scales.keys()
        records = {name: one for name in sorted(faulty) if (one := network[at].estimate(name, day, network))}
        weeks[at] = replace(week, estimated=records)
    found = air_day(
        day, weeks, index_for(air), air.pollutants, thresholds_on(air, day), law_on(air, day), project.now()
    )
    if not found.reporting:
        held = days_held(project, found.pollutants, modelled=True)
        advice = _("The store has none: run `riskclass ingest`, with a source of one of them.")
        if held:
            advice = _("The store has them from {first} to {last}.").format(first=held[0], last=held[1])
        if any(one.faults for one in found.stations):
            advice = _("That day's readings were set aside: `riskclass export suspect` says why.")
        found_none = _("No station has NO2, O3, PM10, PM2.5 or SO2 readings for {day}.").format(day=day)
        raise NoDataError(f"{found_none} {advice}")
    return found
