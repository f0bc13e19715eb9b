"""The project's records of fires and of official classes."""

import logging
from collections.abc import Sequence
from datetime import date
from typing import TextIO

from riskclass.config.records import OfficialClasses
from riskclass.errors import ConfigError
from riskclass.products.fire.jobs.settings import fire_settings
from riskclass.products.fire.records import official
from riskclass.products.fire.records.fires import FireRecord, read_fires
from riskclass.products.fire.records.places import Places
from riskclass.products.fire.report.classes import CLASS_COLOURS
from riskclass.project import Project
from riskclass.readings import within
from riskclass.render.tables import write_table
from riskclass.stations import Station

log = logging.getLogger(__name__)


def fire_record(project: Project, stations: Sequence[Station]) -> FireRecord:
    fire = fire_settings(project)
    assert fire.records
    return read_fires(
        fire.records,
        Places(stations, lambda: project.region),
        fire.map.reach_km,
    )


def official_record(project: Project, stations: Sequence[Station]) -> official.OfficialRecord:
    return official.at_stations(
        _as_listed(project), _official(project), Places(stations, lambda: project.region)
    )


def list_official(
    project: Project, stream: TextIO, start: date | None, end: date | None, as_json: bool
) -> None:
    """The official classes under the record's own place names, which needs no weather."""
    listed = _as_listed(project)
    for note in listed.notes:
        log.warning("%s", note)
    place = "station" if listed.are_stations else "area"
    rows = listed.rows[within(listed.rows["date"].to_numpy("datetime64[D]"), start, end)]
    rows = rows.sort_values("place", kind="stable")
    rows[place] = [listed.names[at] for at in rows["place"]]
    write_table(stream, ("date", place, "class"), [rows], as_json)


def _as_listed(project: Project) -> official.OfficialRows:
    setting = _official(project)
    if setting.points:
        return official.read_official_images(setting, CLASS_COLOURS["civil-protection"])
    return official.read_official_table(setting, list(project.stations.values()))


def _official(project: Project) -> OfficialClasses:
    if (official := fire_settings(project).official) is None:
        raise ConfigError("This needs the official classes. Give their table or maps under `fire.official`.")
    return official
