"""The readings that the products use, and those that they do not, for `export` and the Python API."""

from collections.abc import Collection, Iterator
from datetime import date
from functools import partial

import pandas as pd

from riskclass.errors import InputError, NoDataError, suggest
from riskclass.project import Project
from riskclass.quality.checked import CheckedStation, verdict_table
from riskclass.ranking import EMPTY_SERIES, Provenance, merge
from riskclass.readings import repeated, stacked, utc_bounds
from riskclass.stations import Station
from riskclass.variables import VARIABLES
from riskclass.workers import spread

READING_COLUMNS = ("station", "time", "variable", "value")
SUSPECT_COLUMNS = ("station", "variable", "from", "to", "reason")


def reading_tables(
    project: Project,
    start: date | None,
    end: date | None,
    source: str | None = None,
    stations: Collection[str] | None = None,
    variables: Collection[str] | None = None,
) -> Iterator[pd.DataFrame]:
    """A table for each station: one source's readings, or else the preferred source's for each hour."""
    sources = _sources_held(project)
    if source is not None and source not in sources:
        raise InputError(f"The store holds nothing from a source '{source}'. {suggest(source, sources)}")
    names = [name for name in VARIABLES if variables is None or name in variables]
    preference, models = project.config.preference, project.model_sources
    work = partial(_station_table, (start, end), source, names, preference, models)
    return spread(work, _wanted(project, stations), "Readings")


def suspect_table(
    project: Project,
    start: date | None,
    end: date | None,
    stations: Collection[str] | None = None,
    variables: Collection[str] | None = None,
) -> pd.DataFrame:
    """The stretches that were set aside or doubted, where they touch these days."""
    _sources_held(project)
    table = verdict_table(
        (station.id, verdict)
        for station, checked in _wanted(project, stations)
        for verdict in checked.overlapping(variables, *utc_bounds(station, start, end))
    )
    table["reason"] = table["reason"].where(table["set_aside"], "doubtful: " + table["reason"].astype(str))
    return table[list(SUSPECT_COLUMNS)]


def _sources_held(project: Project) -> set[str]:
    if not (sources := {span.source for span in project.store.log.spans()}):
        raise NoDataError("The store is empty. Run `riskclass ingest` first.")
    return sources


def _wanted(project: Project, names: Collection[str] | None) -> list[tuple[Station, CheckedStation]]:
    checked = project.checked()
    return [(one, checked[name]) for name, one in project.stations.items() if names is None or name in names]


def _station_table(
    span: tuple[date | None, date | None],
    source: str | None,
    variables: list[str],
    preference: list[str],
    models: set[str],
    work: tuple[Station, CheckedStation],
) -> pd.DataFrame:
    station, checked = work
    ranked = checked.ranked(preference, None, *utc_bounds(station, *span))
    if source is None:
        held = [(key.source, key.variable, key.is_forecast) for key in ranked]
        ranked = Provenance.of(held, preference, models).own(ranked)
    else:
        ranked = {key: series for key, series in ranked.items() if key.source == source}
    present = [name for name in variables if any(key.variable == name for key in ranked)]
    merged = [merge(ranked, name) for name in present]
    rows = stacked(EMPTY_SERIES, *merged)
    columns = {
        "station": repeated([station.id], [len(rows["time"])]),
        "time": pd.DatetimeIndex(rows["time"], tz="UTC"),
        "variable": repeated(present, [len(series["time"]) for series in merged]),
        "value": rows["value"],
    }
    return pd.DataFrame(columns, copy=False)
