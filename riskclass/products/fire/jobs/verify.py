"""`riskclass verify`: how far the classes can be trusted, on years that they were not fitted on."""

from dataclasses import dataclass
from datetime import date
from functools import partial
from pathlib import Path
from typing import Any

from riskclass.config.fire_indices import FIRE_INDICES
from riskclass.i18n import speaking
from riskclass.products.fire.jobs.chances import replayed
from riskclass.products.fire.jobs.records import fire_record, official_record
from riskclass.products.fire.jobs.settings import fire_settings
from riskclass.products.fire.jobs.stations import WeatherStation, for_each_station, weather_stations
from riskclass.products.fire.report.classes import danger_classes
from riskclass.products.fire.report.verification.output import as_json, as_text
from riskclass.products.fire.verification.holdout import DaysByIndex, Holdout, days_to_verify
from riskclass.products.fire.verification.replay import Replayed
from riskclass.products.fire.verification.result import HeldOutSkill, Verification
from riskclass.project import Project
from riskclass.readings import Times
from riskclass.workers import spread


@dataclass(frozen=True)
class Verified:
    result: Verification
    project: Project
    report: Path

    def as_json(self) -> dict[str, Any]:
        return as_json(self.result, fire_settings(self.project)) | {"report": str(self.report)}

    def as_text(self) -> str:
        classes = danger_classes(self.project.config.looks)[1:]
        return f"{as_text(self.result, fire_settings(self.project), classes)}\n\nReport: {self.report}"


def verify(
    project: Project, start: date | None = None, end: date | None = None, search: bool = False
) -> Verified:
    from riskclass.products.fire.report.verification.pages import write_report

    result = assess(project, start, end, search)
    report = project.config.reports / "verification" / "verification.pdf"
    with speaking(project.config.language):
        write_report(report, result, fire_settings(project), project.config, project.now())
    return Verified(result, project, report)


def assess(project: Project, start: date | None, end: date | None, search: bool) -> Verification:
    fire = fire_settings(project)
    sources = list(weather_stations(project).values())
    stations = [each.station for each in sources]
    # Every index is computed if there is a record to compare them on, and otherwise only ours.
    also = list(FIRE_INDICES) if fire.records or fire.official else []
    weather = list(for_each_station(project, _every_index, fire.model_copy(update={"also": also})))
    days = days_to_verify(fire, weather, start, end)
    fires = fire_record(project, stations) if fire.records else None
    needs_official = fire.official or fire.limits.method == "official"
    official = official_record(project, stations) if needs_official else None
    holdout, held_out = Holdout.of(fire, weather, days, fires, official), None
    if fires or official:
        fit_all = partial(spread, holdout.fit, description="Trying set-ups")
        decided = project.store.decisions.standing("fire")
        held_out = HeldOutSkill.of(holdout, search, fit_all, project.region, decided, project.now())
    replays = list(spread(partial(_replay, days), sources, "Replaying forecasts"))
    return Verification.of(holdout, held_out, replays, project.now())


def _every_index(station: WeatherStation) -> DaysByIndex:
    return station.danger.each_index(station.summary())


def _replay(days: Times, station: WeatherStation) -> Replayed | None:
    """A model point has no measurement to test its forecasts against."""
    return None if station.provenance.is_model_point else replayed(days, station)
