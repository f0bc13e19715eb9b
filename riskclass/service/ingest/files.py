"""File sources into the store: read and check everything first, then write station by station."""

import shutil
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from datetime import date, datetime
from functools import cache, partial
from pathlib import Path
from tempfile import mkdtemp

import numpy as np

from riskclass.config.files import FileSource
from riskclass.errors import BusyError, InputError, describe
from riskclass.project import Project
from riskclass.readings import Batch, Series, utc_bounds
from riskclass.service.ingest.flagged import Flagged, Holdings, flagged_elsewhere, less_flagged
from riskclass.service.ingest.ledger import (
    Extent,
    FileState,
    Ledger,
    Misreading,
    Recipe,
    signature_of,
    to_be_read_again,
)
from riskclass.service.ingest.result import Ingested
from riskclass.service.ingest.stuck_wind import STUCK_WIND, sparing_good_wind
from riskclass.sources.checks import AFTER_TODAY, leave_out_the_future
from riskclass.sources.files.matching import UnlistedStationError
from riskclass.sources.finding import find_files
from riskclass.sources.tables import NothingToReadError
from riskclass.sources.tables.cut_row import may_be_growing
from riskclass.store import partition
from riskclass.store.readings import Readings
from riskclass.store.records import DOUBTED_CALIBRATIONS, MISREAD
from riskclass.store.staging import Parcel, Staging, staging_area
from riskclass.variables import VARIABLES
from riskclass.workers import spread

Parcels = dict[str, list[Parcel]]
_Task = tuple[FileState, list[Misreading], int | None]
"""A file, the ways in which it was misread and, for a forecast, when it was first saved."""


@dataclass
class _StagedFile:
    """One file, read and set down."""

    file: FileState
    given: Parcels = field(default_factory=dict)
    taken_back: Parcels = field(default_factory=dict)
    findings: Batch = field(default_factory=Batch)
    extent: Extent = field(default_factory=lambda: Extent([], 0, 0))
    measured: set[tuple[str, str]] = field(default_factory=set)
    """Its stations and their variables."""
    error: Exception | None = None
    is_final: bool = True
    """False if the same bytes may give more later: its last row is being written, or is dated after today."""
    is_another: bool = False
    """Another export has been saved over it, so that what it gave before is no misreading."""

    @property
    def as_read(self) -> FileState:
        return (
            self.file
            if self.is_final
            else replace(self.file, signature=to_be_read_again(self.file.signature))
        )


@dataclass
class _StagedSource:
    """All that one source has for the store."""

    result: Ingested
    recipe: Recipe
    is_correction: bool = False
    """Rows are taken back: the source, the station list or a file's name has changed."""
    has_new_settings: bool = False
    files: list[_StagedFile] = field(default_factory=list)
    unchanged: list[FileState] = field(default_factory=list)
    flagged: Flagged = field(default_factory=dict)
    """What other sources flag invalid."""


def ingest_files(
    project: Project, sources: list[FileSource], start: date | None, end: date | None, skip_bad: bool
) -> list[Ingested]:
    """A bad file raises before anything is written; with `skip_bad` it is reported and the rest go in."""
    with staging_area(project.store) as staging:
        ledger = Ledger(project)
        staged_sources = [_read_source(project, source, ledger, staging, skip_bad) for source in sources]
        observed = [one for one in staged_sources if one.recipe.source["kind"] == "observed"]
        holdings = [_holdings(project, one, ledger) for one in observed] if len(observed) > 1 else []
        flagged = flagged_elsewhere(holdings)
        for pending in staged_sources:
            pending.flagged = flagged.get(pending.result.source, {})
            # A correction takes back whole files, so it must give whole files too.
            days = (None, None) if pending.is_correction else (start, end)
            files = [staged.file for staged in pending.files]
            if files or pending.flagged:
                ledger.begin(files, pending.recipe)
                if _store(project, pending, *days) and days == (None, None):
                    ledger.finish({staged.as_read: staged.extent for staged in pending.files}, pending.recipe)
    return [pending.result for pending in staged_sources]


def _holdings(project: Project, pending: _StagedSource, ledger: Ledger) -> Holdings:
    label = pending.result.source
    changed = {staged.file.path: staged.extent for staged in pending.files}
    extents = {file.path: ledger.extent(file) for file in pending.unchanged} | changed
    stored = {(span.station, span.variable) for span in project.store.log.spans() if span.source == label}
    measured = stored.union(*(staged.measured for staged in pending.files))
    return Holdings(label, pending.recipe, extents, set(changed), measured)


def _read_source(
    project: Project, source: FileSource, ledger: Ledger, staging: Staging, skip_bad: bool
) -> _StagedSource:
    pending = _StagedSource(Ingested(source.label), Recipe.of(source, project))
    errors: list[Exception] = []
    try:
        paths = find_files(source.folder, source.path)
        files = [FileState(source.label, path, signature_of(path)) for path in paths]
        files.sort(key=ledger.arrival)
    except (InputError, OSError) as error:
        files, errors = [], [error]
    for staged in _read_what_changed(files, pending, ledger, staging, project):
        if staged.error is None:
            pending.files.append(staged)
            pending.result.take_note_of(staged.findings)
            pending.result.is_final &= staged.is_final
            if staged.is_another:
                pending.result.notes.append(
                    f"{staged.file.path.name} holds other readings than it did under the earlier settings, "
                    "so those that it gave then were kept."
                )
            continue
        errors.append(staged.error)
        if isinstance(staged.error, UnlistedStationError):
            pending.result.unread.append(staged.file.path.name)
        if not skip_bad and not isinstance(staged.error, NothingToReadError):
            break
    rank = {file: place for place, file in enumerate(files)}
    pending.files.sort(key=lambda staged: rank[staged.file])
    idle = [error for error in errors if isinstance(error, NothingToReadError)]
    if len(idle) < len(files):  # A folder may hold more stations than the list, or a file just begun.
        pending.result.notes += map(str, idle)
        errors = [error for error in errors if error not in idle]
    if errors and not skip_bad:
        raise errors[0]
    if errors:
        count = f" ({len(errors)} files failed.)" if len(errors) > 1 else ""
        pending.result.error = f"{describe(errors[0])}{count}"
        pending.result.has_bad_input = isinstance(errors[0], InputError)
    return pending


def _read_what_changed(
    files: list[FileState], pending: _StagedSource, ledger: Ledger, staging: Staging, project: Project
) -> Iterator[_StagedFile]:
    """The changed files, then the later ones that they overlap, whose values must go on top again."""
    recipe = pending.recipe
    misread = {file: ledger.misreadings(file, recipe) for file in files}
    pending.is_correction = any(misread.values())
    earlier = [old.recipe for olds in misread.values() for old in olds]
    pending.has_new_settings = any(old.source != recipe.source for old in earlier)
    # Rows taken back from one file may belong to its neighbour now, so a correction reads them all.
    changed = [file for file in files if pending.is_correction or not ledger.is_read(file, recipe)]
    read, extents = partial(_read_file, staging, recipe, project.now(), project.store.readings), {}

    def task(file: FileState) -> _Task:
        recipes = [recipe, *(old.recipe for old in misread[file])]
        is_forecast = any(each.source["kind"] == "forecast" for each in recipes)
        return file, misread[file], ledger.first_saved(file) if is_forecast else None

    for staged in spread(read, list(map(task, changed)), f"Reading {pending.result.source}"):
        extents[staged.file] = staged.extent
        yield staged
    rewritten: list[Extent] = []
    for file in files:
        if file not in extents and any(map(ledger.extent(file).overlaps, rewritten)):
            staged = read(task(file))
            extents[file] = staged.extent
            yield staged
        if file in extents:
            rewritten.append(extents[file])
    pending.unchanged = [file for file in files if file not in extents]


def _read_file(staging: Staging, recipe: Recipe, now: datetime, store: Readings, task: _Task) -> _StagedFile:
    file, misreadings, saved = task
    staged, ends = _StagedFile(file, is_final=not may_be_growing(file.path)), list[int]()

    def given() -> Iterator[list[Series]]:
        for batch in recipe.read(file.path, saved):
            leave_out_the_future(batch, recipe.by_id, now)
            staged.findings.set_aside += batch.set_aside
            staged.findings.notes += batch.notes
            for series in filter(len, batch.series):
                ends.extend(series.time.view(np.int64)[[0, -1]].tolist())
                staged.measured.add((series.station, series.variable))
            yield batch.series

    try:
        staged.given = staging.stage(given())
    except Exception as error:  # Whatever it is, it must cost this file alone.
        return _StagedFile(file, error=error)
    staged.is_final &= not any(reason == AFTER_TODAY for _, reason in staged.findings.set_aside)
    staged.extent = Extent(list(staged.given), min(ends, default=0), max(ends, default=0))
    if misreadings:
        staged.taken_back = staging.stage(_withdrawals(task, recipe, staging, store, staged))
    return staged


def _withdrawals(
    task: _Task, recipe: Recipe, staging: Staging, store: Readings, staged: _StagedFile
) -> Iterator[list[Series]]:
    """The rows that the file gives under earlier settings or an earlier name, as withdrawals."""
    file, misreadings, saved = task
    for old in misreadings:
        as_it_was = path = file.path
        if old.path != path:
            as_it_was = Path(mkdtemp(dir=staging.folder), old.path.parent.name, old.path.name)
            as_it_was.parent.mkdir(exist_ok=True)
            shutil.copy2(path, as_it_was)
        try:
            for batch in old.recipe.read(as_it_was, saved):
                others = set() if old.is_unchanged else _never_stored(batch.series, store)
                staged.is_another |= bool(others)
                yield [
                    series.withdrawn()
                    for series in batch.series
                    if series.station not in others
                    # Dropping a station from the list is no reason to lose its readings.
                    if series.station in recipe.by_id or old.recipe.source != recipe.source
                ]
        except InputError:
            continue  # The file has changed its layout since. Its old rows are reported as kept.


def _never_stored(given: list[Series], store: Readings) -> set[str]:
    """The stations for which the store mostly holds other values than these, and so got them elsewhere."""
    alike, unlike = Counter[str](), Counter[str]()
    for series in filter(len, given):
        end = series.time[-1] + np.timedelta64(1, "s")
        for held in store.read(
            series.station, [series.variable], series.time[0], end, series.issued is not None
        ):
            if partition.key_of(held) == partition.key_of(series):
                stored = held.at(series.time)
                # Dry hours and calms are alike at any two stations.
                is_telling = ~np.isnan(stored + series.value) & ((stored != 0) | (series.value != 0))
                alike[series.station] += int(np.count_nonzero(is_telling & (stored == series.value)))
                unlike[series.station] += int(np.count_nonzero(is_telling & (stored != series.value)))
    return {station for station in unlike if unlike[station] >= alike[station]}


def _store(project: Project, pending: _StagedSource, start: date | None, end: date | None) -> bool:
    """Whether every station's readings went in."""
    parcels: Parcels = defaultdict(list, {station: [] for station in pending.flagged})
    for group in [file.taken_back for file in pending.files] + [file.given for file in pending.files]:
        for station, its_parcels in group.items():
            parcels[station] += its_parcels
    work = []
    for station, its_parcels in parcels.items():
        listed = project.stations.get(station)
        bounds = utc_bounds(listed, start, end) if listed else (None, None)
        work.append((station, its_parcels, pending.flagged.get(station, []), *bounds))
    result, is_whole = pending.result, True
    store_station = partial(_store_station, project.store.readings, result.source)
    for stored in spread(store_station, work, f"Storing {result.source}", waits_for_disk=True):
        result.change.include(stored.change)
        result.set_aside += stored.set_aside
        result.error, is_whole = result.error or stored.error, is_whole and not stored.error
    project.store.log.set_spans(result.change.spans)
    if pending.has_new_settings and (result.change.replaced or result.change.withdrawn):
        # Limits fitted on wind in the wrong unit would be as wrong as the wind was.
        changed = {span.variable for spans in result.change.spans.values() for span in spans}
        is_weather = any(VARIABLES[name].domain == "weather" for name in changed)
        if is_weather and (latest := project.store.calibrations.latest()):
            project.store.log.remember(DOUBTED_CALIBRATIONS, {MISREAD: latest["number"]})
    if pending.has_new_settings and (kept := _count_kept(project, pending)):
        result.notes.append(
            f"{kept:,} stored readings are no longer in this source's files, so its new settings could not "
            "be applied to them. They were kept as they were."
        )
    return is_whole


def _store_station(
    readings: Readings,
    source: str,
    item: tuple[str, list[Parcel], list[Series], np.datetime64 | None, np.datetime64 | None],
) -> Ingested:
    station, parcels, flagged, start, end = item
    given: Iterator[Series] = (series.between(start, end) for parcel in parcels for series in parcel.unpack())
    stored = cache(partial(readings.read, station, ["wind_speed"]))
    try:
        if flagged:
            held = readings.read(station, {series.variable for series in flagged}, start, end)
            given = less_flagged(given, [series for series in held if series.source == source], flagged)
        kept, spared = sparing_good_wind(given, stored)
        return Ingested(source, readings.write(station, kept, "replaced too"), Counter({STUCK_WIND: spared}))
    except (BusyError, OSError) as error:
        return Ingested(source, error=describe(error))


def _count_kept(project: Project, pending: _StagedSource) -> int:
    """How many of the source's stored readings its files did not give this time."""
    source, kept = pending.result.source, 0
    for station in {span.station for span in project.store.log.spans() if span.source == source}:
        given = defaultdict(list)
        for parcel in (parcel for file in pending.files for parcel in file.given.get(station, [])):
            for series in parcel.unpack():
                given[series.variable].append(series.time)
        for series in project.store.readings.read(station) if station in project.stations else []:
            if series.source == source:
                times = np.concatenate([series.time[:0], *given[series.variable]])
                kept += int(np.count_nonzero(~np.isin(series.time, times)))
    return kept
