"""A web service into the store, a download at a time, so that a stopped run carries on where it was."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import closing, contextmanager
from dataclasses import replace
from datetime import date, timedelta
from importlib import import_module

import numpy as np

from riskclass.config.services import Network, OpenMeteo, Service
from riskclass.errors import BusyError, ConfigError, SourceError, listing
from riskclass.progress import track
from riskclass.project import Project
from riskclass.ranking import SUPERSEDED
from riskclass.readings import Series
from riskclass.service.ingest.models import move_to_source, set_aside_other_models
from riskclass.service.ingest.result import Ingested
from riskclass.sources.services.reader import (
    ASKED,
    Days,
    DaysRead,
    Download,
    Fetched,
    Progress,
    Query,
    Reader,
)
from riskclass.sources.services.selection import service_ids
from riskclass.sources.services.session import QuotaSpentError, ServiceDownError, Session
from riskclass.store.log import Change, Topic
from riskclass.store.records import DOUBTED_CALIBRATIONS, INCOMPLETE

MOST_FAULTS = 3
WRONG_CLOCK = f"{SUPERSEDED}dated by a wrong clock"
CLOCK_IN_DOUBT = timedelta(days=30)
"""A clock that is found to have run fast may have done so for this long."""
_QUOTAS = Topic("quotas", dict[str, list[float]])

_BACKFILLS = Topic("backfills", bool)


def ingest_service(
    project: Project, source: Service, start: date | None = None, end: date | None = None
) -> Ingested:
    """Read what the store lacks or, given a date, those days afresh. A service's failure is not raised."""
    service, stations = import_module(source.module), project.stations
    result = Ingested(source.label)
    # The first limits are fitted as soon as there is a season, which may be before the backfill ends.
    backfills_weather = source.gives_weather and start is None and end is None
    if backfills_weather and project.store.calibrations.latest() is None:
        project.store.log.remember(_BACKFILLS, {source.label: True})
    try:
        ids = service_ids(source, stations.values())
        session = Session(source, service.RULES, project.clock, project.pause)
    except (ConfigError, SourceError) as error:
        return replace(result, error=_sentence(source, {str(error): []}))
    with closing(session):
        _take_back_other_stations(project, source, ids, result)
        if isinstance(source, OpenMeteo):
            set_aside_other_models(project, source, ids, _progress_topic(source), result)
        run = _Run(project, session, result)
        asked, days_ahead = [stations[station] for station in ids], project.config.forecast_days
        season = project.config.fire.season if project.config.fire else None
        query = Query(source, asked, ids, project.now(), start, end, days_ahead, run.memos, season)
        readers = [reader for kind in service.READERS if (reader := kind(query, session)).variables]
        run.read(readers, query.is_dated)
    if backfills_weather and not any(reader.history() for reader in readers if not reader.is_extra):
        _end_backfill(project, source, result)
    return result


def _sentence(source: Service, failures: Mapping[str, Sequence[str]]) -> str:
    told = [
        fault.rstrip(".") + (f" ({listing(downloads, most=1)})" if downloads else "")
        for fault, downloads in failures.items()
    ]
    rest = f"; and {len(told) - MOST_FAULTS} more" if len(told) > MOST_FAULTS else ""
    return f"{source.label}: {'; '.join(told[:MOST_FAULTS])}{rest}."


class _Run:
    def __init__(self, project: Project, session: Session, result: Ingested) -> None:
        self.store, self.session, self.source = project.store, session, session.source
        self.project, self.result = project, result
        self.failures: dict[str, list[str]] = {}
        """Each fault, and the downloads that met it."""
        self._topic = _progress_topic(self.source)
        self.memos: dict[str, Progress | None] = {**self.store.log.recall(self._topic)}
        # Sources that call one server share its quota.
        self._server = f"{self.source.type} {self.source.url or ''}"
        session.quota.spent = self.store.log.recall(_QUOTAS).get(self._server, {})

    def read(self, readers: Sequence[Reader[Service]], is_dated: bool) -> None:
        self._forget_days_to_come()
        try:
            for reader in readers:
                self._work_through(reader.recent, "Reading")
            self.session.quota.backfilling = True
            extras = [reader for reader in readers if reader.is_extra and not is_dated]
            for reader in readers:
                if reader not in extras:
                    self._work_through(reader.history, "Backfilling")
            if not self.failures:
                self._read_extras(extras)
            if is_dated and not self.failures:
                self._remember({key: None for key in self.memos if key.startswith(ASKED)})
        except QuotaSpentError as error:
            if self.session.quota.backfilling:
                advice = "Run the same command later to carry on" if is_dated else "Later runs carry on"
                self.result.notes.append(f"The backfill is not finished, as {error}. {advice}.")
            else:
                self._fail(error)
        except ServiceDownError as error:
            self._fail(error)
        if self.failures:
            self.result.error = _sentence(self.source, self.failures)

    def _forget_days_to_come(self) -> None:
        """Under a fast clock, days that had no readings yet were noted as read."""
        today = self.project.today()
        sure = today - CLOCK_IN_DOUBT
        for key, memo in list(self.memos.items()):
            if isinstance(memo, DaysRead) and any(days.last > today for days in memo.days):
                read = [Days(days.first, min(days.last, sure)) for days in memo.days if days.first <= sure]
                self._remember({key: replace(memo, days=read)})

    def _read_extras(self, readers: Sequence[Reader[Service]]) -> None:
        try:
            for reader in readers:
                self._work_through(reader.history, "Backfilling")
        except (QuotaSpentError, ServiceDownError) as error:
            self._fail(error)
        if self.failures:
            fault = next(iter(self.failures)).rstrip(".")
            self.result.notes.append(
                f"Past forecasts or gusts, which no map needs, are still to come: {fault}."
            )
            self.failures.clear()

    def _work_through(self, downloads: Callable[[], Iterable[Download]], doing: str) -> None:
        with self._noting_faults():
            for download in track(downloads(), f"{doing} {self.source.label}"):
                with self._noting_faults(download.label):
                    self._commit(download.fetch())

    @contextmanager
    def _noting_faults(self, *labels: str) -> Iterator[None]:
        """Carry on after a fault, unless no other request would fare better. What was spent is saved."""
        try:
            yield
        except (QuotaSpentError, ServiceDownError):
            raise
        except SourceError as error:
            self._fail(error, *labels)
        finally:
            if labels and self.session.quota.spent:
                self.store.log.remember(_QUOTAS, {self._server: self.session.quota.spent})

    def _commit(self, fetched: Fetched) -> None:
        by_station = defaultdict(list)
        for series in fetched.series:
            by_station[series.station].append(series)
        change, is_whole = Change(), True
        for station, given in by_station.items():
            self.store.create()
            try:
                change.include(self.store.readings.write(station, self._with_first_issue(station, given)))
            except BusyError as error:
                self._fail(str(error), station)
                is_whole = False
        if change.spans:
            self.store.log.set_spans(change.spans)
        if is_whole:
            self._remember(fetched.memos)
        self.result.change.include(change)
        self.result.take_note_of(fetched)
        for failure in fetched.failures:
            self._fail(failure)

    def _fail(self, fault: SourceError | str, *downloads: str) -> None:
        self.failures.setdefault(str(fault), []).extend(downloads)

    def _remember(self, memos: Mapping[str, Progress | None]) -> None:
        if changed := {key: memo for key, memo in memos.items() if self.memos.get(key) != memo}:
            self.store.log.remember(self._topic, changed)
            self.memos.update(changed)

    def _with_first_issue(self, station: str, given: list[Series]) -> list[Series]:
        """A forecast that the latest stored issue already holds is that issue, and so adds nothing."""
        if given[0].issued is None:
            return given
        start = min(series.time[0] for series in given if len(series))
        stored = self.store.readings.read(station, {one.variable for one in given}, start, forecasts=True)
        issues = [one for one in stored if one.source == self.source.label and one.issued is not None]
        now = np.datetime64(int(self.project.now().timestamp()), "s")
        if postdated := [one for one in issues if one.issued is not None and one.issued > now]:
            # They would outrank this forecast, which is newer whatever the clock said.
            end = max(series.time[-1] for series in given if len(series)) + np.timedelta64(1, "s")
            outranking = [one.between(None, end) for one in postdated]
            move_to_source(self.project, station, outranking, f"{self.source.label}{WRONG_CLOCK}")
            return given
        issued = max((one.issued for one in issues if one.issued is not None), default=None)
        latest = {one.variable: one for one in issues if one.issued == issued}
        if all(one.variable in latest and _holds(latest[one.variable], one) for one in given):
            return [replace(one, issued=issued) for one in given]
        return given


def _holds(stored: Series, new: Series) -> bool:
    new = new.take(~np.isnan(new.value))
    return bool(np.array_equal(stored.value[np.isin(stored.time, new.time)], new.value))


def _progress_topic(source: Service) -> Topic[Progress]:
    """Where the run log keeps what has been read from the source."""
    return Topic(f"service {source.label}", Progress)  # type: ignore[arg-type]


def _take_back_other_stations(
    project: Project, source: Service, ids: Mapping[str, str], result: Ingested
) -> None:
    """Withdraw what was read under an id that the station list has since corrected."""
    if not isinstance(source, Network):
        return
    log, topic = project.store.log, Topic(f"ids of {source.label}", str)
    known = log.recall(topic)
    # What follows a semicolon names more instruments of the same station.
    codes = {station: given.split(";")[0].strip().upper() for station, given in ids.items()}
    changed = {station: code for station, code in codes.items() if known.get(station) != code}
    for station in sorted(changed.keys() & known.keys()):
        _withdraw(project, source, station, known[station], result)
    if changed:
        log.remember(topic, changed)


def forget_progress(project: Project, source: Service, station: str | None) -> None:
    """Have the source read again for this station, or for all."""
    log, topic = project.store.log, _progress_topic(source)
    read = [
        key
        for key in log.keys(topic)
        if not station or f" {station} " in f"{key} " or key.startswith(("round", "recent"))
    ]
    log.remember(topic, dict.fromkeys(read))


def _withdraw(project: Project, source: Service, station: str, old_id: str, result: Ingested) -> None:
    store = project.store
    forget_progress(project, source, station)  # First, so that a crash costs a download and leaves no gap.
    if not (held := [one for one in store.readings.read(station) if one.source == source.label]):
        return
    if source.gives_weather:
        store.log.remember(_BACKFILLS, {source.label: True})
    result.change.include(store.write(station, [one.withdrawn() for one in held]))
    first = min(one.time[0] for one in held).astype("datetime64[D]")
    result.notes.append(f"{station} is no longer {old_id}, whose readings since {first} were withdrawn.")


def _end_backfill(project: Project, source: Service, result: Ingested) -> None:
    log = project.store.log
    if source.label not in log.recall(_BACKFILLS):
        return
    if latest := project.store.calibrations.latest():
        log.remember(DOUBTED_CALIBRATIONS, {INCOMPLETE: latest["number"]})
        result.notes.append(
            f"The backfill is finished, and calibration {latest['number']} was fitted without all of it. "
            "`riskclass run` and the daemon refit it by themselves."
        )
    log.remember(_BACKFILLS, {source.label: None})
