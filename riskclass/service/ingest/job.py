"""Every source into the store."""

import logging
from datetime import date

from riskclass.config.files import FileSource
from riskclass.config.services import Service
from riskclass.errors import DamagedError, InputError, describe, listing
from riskclass.project import Project
from riskclass.quality.summary import note_unchecked_readings
from riskclass.service.ingest.ledger import INPUTS, mark_all_unread, signature_of_inputs
from riskclass.service.ingest.result import Ingested
from riskclass.service.ingest.thinning import thin_forecasts
from riskclass.store.log import RunLog
from riskclass.store.records import IS_MODEL, STATION_LIST

MOST_CHECKED_AT_ONCE = 5_000_000
"""More readings are an archive. That often comes in parts, and each would have its years checked anew."""


def ingest(
    project: Project, start: date | None = None, end: date | None = None, skip_bad_files: bool = False
) -> list[Ingested]:
    """Files go first, so that bad input stops the job before anything has changed. Pollutants go last."""
    sources, log = project.config.sources, project.store.log
    files = [source for source in sources if isinstance(source, FileSource)]
    services = [source for source in sources if not isinstance(source, FileSource)]
    results = _ingest_if_changed(project, files, start, end, skip_bad_files)
    log.remember(IS_MODEL, {source.label: source.is_model for source in sources})
    for result in results:
        log.record("source", result.source, result.error)
    for service in sorted(services, key=lambda service: not service.gives_weather):
        results.append(_ingest_service(project, service, start, end))
        log.record("source", service.label, results[-1].error)
    thin_forecasts(project)
    project.store.calibrations.copy_new()
    project.store.list_withdrawn()
    if changed := sum(each.change.added + each.change.replaced + each.change.withdrawn for each in results):
        note_unchecked_readings(log, True)
        if changed <= MOST_CHECKED_AT_ONCE:
            project.checked()  # So that `status` can name the suspect sensors.
    log.record("job", "ingest", failure_of(results))
    return results


def forget_what_was_read(project: Project, station: str | None = None) -> None:
    """Have the next ingest read every file again, and the services for this station or for all."""
    from riskclass.service.ingest.services import forget_progress

    mark_all_unread(project.store.log)
    for source in project.config.sources:
        if not isinstance(source, FileSource):
            forget_progress(project, source, station)


def _ingest_service(project: Project, service: Service, start: date | None, end: date | None) -> Ingested:
    from riskclass.service.ingest.services import ingest_service

    with project.store.lock("ingest"):
        try:
            return ingest_service(project, service, start, end)
        except (DamagedError, InputError):
            raise
        except Exception as error:  # Whatever it is, it must cost this source alone.
            return Ingested(service.label, error=f"{service.label}: {describe(error)}")


def _ingest_if_changed(
    project: Project, sources: list[FileSource], start: date | None, end: date | None, skip_bad: bool
) -> list[Ingested]:
    """Finding that no file has changed takes no lock and loads no numeric library."""
    log, signature = project.store.log, signature_of_inputs(project, sources)
    if signature and log.recall(INPUTS).get("settled") == signature:
        return [Ingested(source.label) for source in sources]
    from riskclass.ranking import SUPERSEDED
    from riskclass.service.ingest.files import ingest_files
    from riskclass.service.ingest.former_ids import move_histories

    listed = list(project.stations)
    with project.store.lock("ingest"):
        move_histories(project)
        results = ingest_files(project, sources, start, end, skip_bad)
    log.remember(STATION_LIST, {"listed": listed})
    if unlisted := unlisted_stations(log):
        logging.getLogger(__name__).warning("%s", unlisted_note(unlisted))
    held = {span.source for span in log.spans() if SUPERSEDED not in span.source}
    if removed := sorted(held - set(project.config.preference)):
        logging.getLogger(__name__).warning(
            "The store keeps readings from sources that are not in the config: %s. They fill the hours that "
            "no other source has.",
            listing(removed),
        )
    if not (start or end or any(each.error or each.notes or not each.is_final for each in results)):
        log.remember(INPUTS, {"settled": signature})
    return results


def unlisted_stations(log: RunLog) -> list[str]:
    """The ids that have a history, and were not in the station list at the last ingest."""
    listed = log.recall(STATION_LIST).get("listed")
    return sorted({station for station, _ in log.part_names()} - set(listed)) if listed else []


def unlisted_note(stations: list[str]) -> str:
    return (
        f"The store keeps readings of stations that are no longer in the station list: {listing(stations)}. "
        "If one has a new id, give the old one in the list's `former_ids` column."
    )


def mismatch_of(project: Project, results: list[Ingested]) -> str | None:
    """A folder may hold more stations than the list. But if listed ones have nothing, names likely differ."""
    if not (unread := [name for result in results for name in result.unread]):
        return None
    # A model has values for every station, which do not make up for measurements that were not read.
    models = project.model_sources
    lacks_measurements = any(result.unread and result.source not in models for result in results)
    spans = project.store.log.spans()
    held = {span.station for span in spans if not (lacks_measurements and span.source in models)}
    if not (empty := [each.name for each in project.stations.values() if each.id not in held]):
        return None
    return (
        f"Not read: {listing(unread)}. Listed stations with no readings: {listing(empty)}. "
        "If these are the same stations, match their names with `rename`."
    )


def failure_of(results: list[Ingested]) -> str | None:
    failed = ", ".join(result.source for result in results if result.error)
    return f"These sources failed: {failed}." if failed else None
