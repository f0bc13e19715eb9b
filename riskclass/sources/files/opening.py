"""A file's tables, each with the publisher's preset that fits it."""

import re
from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from pathlib import Path

from riskclass.config.file_presets import FILE_PRESETS, SIGNS
from riskclass.config.files import Columns, FileSource, Reading
from riskclass.sources.files.headers import KNOWN_HEADERS
from riskclass.sources.tables import Table, fold, open_tables
from riskclass.sources.tables.delimited import first_bytes


def open_readings(path: Path, source: FileSource) -> Iterator[tuple[Table, FileSource]]:
    """Each table of a file, with its source as completed by the preset."""
    source = _with_preset(source, source.preset or _preset_of_text(path))
    for table in open_tables(path, source, [*KNOWN_HEADERS, *_headers_in(source.columns)]):
        fitted = _less_absent_columns(_with_preset(source, source.preset or _preset_of(table, source)), table)
        table.settings, table.may_be_cut = fitted, True
        yield table, fitted


def stated_time(source: FileSource) -> str | None:
    return source.columns.time or source.columns.date or source.columns.year


def _with_preset(source: FileSource, preset: str | None) -> FileSource:
    if preset == source.preset:
        return source
    return FileSource.model_validate(source.model_dump(exclude_defaults=True) | {"preset": preset})


def _preset_of_text(path: Path) -> str | None:
    with suppress(OSError):  # Opening it will name the fault.
        text = first_bytes(path).decode("latin-1")
        return next((name for name, sign in SIGNS.items() if sign.text and re.search(sign.text, text)), None)
    return None


def _preset_of(table: Table, source: FileSource) -> str | None:
    folded = set(map(fold, table.names))
    for name, sign in SIGNS.items():
        if sign.headers and set(map(fold, sign.headers)) <= folded:
            return name
    if stated_time(source):  # Usual headers such as `time` and `value` prove less than a sign does.
        return None
    titles = {row[0] for row in table.heading.titles if row}
    for name, preset in FILE_PRESETS.items():
        if name not in SIGNS and ("station_row" not in preset or preset["station_row"] in titles):
            headers = {one for one in _headers_of(name) if not one.isdigit()}
            if headers and headers <= set(table.names):
                return name
    return None


def _less_absent_columns(source: FileSource, table: Table) -> FileSource:
    if source.preset not in SIGNS or source.columns.variable:
        return source
    absent = {name for name in _headers_of(source.preset) if not table.find(name)}

    def fitted(reading: Reading) -> Reading:
        has_flag = reading.flag is None or table.find(reading.flag)
        return reading if has_flag else reading.model_copy(update={"flag": None})

    readings = {
        variable: [fitted(one) for one in readings if one.name not in absent]
        for variable, readings in source.columns.readings.items()
    }
    roles = {role: None for role, header in source.columns if isinstance(header, str) and header in absent}
    return source.model_copy(update={"columns": source.columns.model_copy(update={**readings, **roles})})


@cache
def _headers_of(preset: str) -> list[str]:
    return _headers_in(Columns.model_validate(FILE_PRESETS[preset]["columns"]))


def _headers_in(columns: Columns) -> list[str]:
    of_readings = [one.name for readings in columns.readings.values() for one in readings if one.name]
    return [header for _, header in columns if isinstance(header, str)] + of_readings
