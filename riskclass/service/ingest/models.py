"""Keeps one weather model under each source's name, since a correction learnt on one fits no other."""

from collections.abc import Iterable
from dataclasses import replace

import numpy as np

from riskclass.config.services import IFS, MODELS_SINCE, OpenMeteo
from riskclass.project import Project
from riskclass.ranking import SUPERSEDED
from riskclass.readings import Series
from riskclass.service.ingest.result import Ingested
from riskclass.sources.services.open_meteo import FIRST_FORECAST
from riskclass.sources.services.reader import Progress
from riskclass.store.log import Topic
from riskclass.store.records import IS_MODEL
from riskclass.variables import VARIABLES


def _models_of(source: OpenMeteo) -> Topic[str]:
    """By station, the model whose output is stored under the source's name."""
    return Topic(f"models of {source.label}", str)


def note_models_anew(project: Project) -> None:
    """For a run log that has been lost. With no record, all stored forecasts would be set aside."""
    log = project.store.log
    spans = log.spans()
    log.remember(IS_MODEL, {span.source: True for span in spans if SUPERSEDED in span.source})
    for source in project.config.sources:
        if isinstance(source, OpenMeteo):
            stations = {span.station for span in spans if span.source == source.label}
            log.remember(_models_of(source), dict.fromkeys(stations, source.model))


def set_aside_other_models(
    project: Project, source: OpenMeteo, stations: Iterable[str], progress: Topic[Progress], result: Ingested
) -> None:
    """Move what another model gave to a name of its own, where it is kept but corrects no forecast."""
    log, topic = project.store.log, _models_of(source)
    known, moved_to = log.recall(topic), set[str]()
    for renamed in project.stations.values():
        if former := next((each for each in renamed.former_ids if each in known), None):
            known.setdefault(renamed.id, known[former])
    changed = [station for station in stations if known.get(station) != source.model]
    for station in changed:
        # With no record, the service chose: a regional model for forecasts, and IFS for the archive.
        forecaster, archive = (
            known.get(station, "best_match"),
            known.get(station, source.archive_model or IFS),
        )
        readings = project.store.readings
        by_model = [(forecaster, readings.read(station, forecasts=True))]
        stale = [f"forecast weather {station}"]
        if archive != source.model:
            since = np.datetime64(min(MODELS_SINCE.values()), "s")
            by_model.append((archive, readings.read(station, start=since)))
            stale += ["recent weather", f"read WeatherArchive {station}", f"read WindArchive {station}"]
        if station in known:
            stale += [FIRST_FORECAST, f"read PreviousRuns {station}"]
        # Forgetting comes first, so that a crash costs a download and leaves no gap.
        log.remember(progress, dict.fromkeys(stale))
        for model, held in by_model:
            own = [
                one
                for one in held
                if one.source == source.label and VARIABLES[one.variable].domain == "weather"
            ]
            if own:
                moved_to.add(name := f"{source.label}{SUPERSEDED}{model}")
                move_to_source(project, station, own, name)
    if changed:
        log.remember(topic, dict.fromkeys(changed, source.model))
    if moved_to:
        result.notes.append(
            f"Forecasts and the past now both come from {source.model}. What other models gave is kept as "
            f"{' and '.join(map(repr, sorted(moved_to)))}, and is not used to correct forecasts."
        )


def move_to_source(project: Project, station: str, held: list[Series], name: str) -> None:
    project.store.log.remember(IS_MODEL, {name: True})
    copies = [replace(one, source=name) for one in held]
    project.store.write(station, copies + [one.withdrawn() for one in held], keeps="nothing")
