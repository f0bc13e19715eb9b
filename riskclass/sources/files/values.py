"""A column's numbers and their unit, however the cells are marked, flagged or scaled."""

import re
from collections.abc import Mapping
from dataclasses import replace

import numpy as np
import pyarrow as pa

from riskclass.arrow import text_cells
from riskclass.config.files import FileSource
from riskclass.errors import InputError
from riskclass.readings import Floats
from riskclass.sources.files.headers import unit_in
from riskclass.sources.files.layout import ValueColumn
from riskclass.sources.files.spool import FLAGGED
from riskclass.sources.files.titles import Titles
from riskclass.sources.tables import Column, Rows, Table, numbers
from riskclass.sources.tables.table import first_text
from riskclass.sources.tables.words import as_code
from riskclass.sources.units import is_unit
from riskclass.variables import VARIABLES

SENTINELS = (-99999, -9999, -9999.9, -9900, -999, -999.9, -99.9, -99, 999.9, 9999, 9999.9, 99999)

_SUSPECT = dict.fromkeys("s*?", "invalid")
_MARKED = re.compile(r"(.*?[\dT])\s*([^\d\s.,].*)")
_PACKED = re.compile(r"[-+]\d{4,},\w|\d+(,\w+){2,}")
_WORDS_IN_MIXED_ROWS = {
    word: value for one in VARIABLES.values() if not one.optional for word, value in one.words.items()
}


def read_values(rows: Rows, value_column: ValueColumn, variable: str | None, source: FileSource) -> Floats:
    """In the file's unit. NaN stands for no value, and FLAGGED for one that the file calls invalid."""
    column, reading = rows[value_column.column], value_column.reading
    if _PACKED.fullmatch(first_text(column.cells)):
        advice = f'{{cell}} holds several values. Name the one to read, as in `"{column.name}[1]"`.'
        raise column.fault(0, f"{advice} If it is in tenths, add `scale: 0.1`.")
    words = VARIABLES[variable].words if variable else _WORDS_IN_MIXED_ROWS
    try:
        values = numbers(column, words)
    except InputError:
        if pa.types.is_floating(column.cells.type):  # Only text has marks.
            raise
        marks = _SUSPECT | source.marks
        if variable and (unit := _unit_in_cells(rows.table, column.name, variable)):
            marks[unit] = "valid"
        values = _marked_numbers(column, words, marks, _share_of_limit(variable))
    if not -99 < np.fmin.reduce(values) <= np.fmax.reduce(values) < 999:
        # In tenths, -99 is a real frost.
        codes = [code for code in SENTINELS if code != -99 or not reading.scale]
        values = np.where(np.isin(values, codes), np.nan, values)
    if reading.empty is not None:
        values = np.where(column.is_among([""]), reading.empty, values)
    if value_column.flag:
        flags, places = rows[value_column.flag].distinct
        invalid = np.array([not _is_valid(flag, source) for flag in flags])[places]
        unsaid = np.array([not flag for flag in flags])[places] & np.isnan(values)
        values = np.where(invalid & ~unsaid, FLAGGED, values)
    for name, wanted in reading.where.items():
        values = np.where(rows[name].is_among(wanted), values, np.nan)
    return values


def _share_of_limit(variable: str | None) -> float:
    """What `<2` stands for. By custom a concentration below the limit of detection is half of that."""
    if variable is None or VARIABLES[variable].domain == "air":
        return 0.5
    return 0 if VARIABLES[variable].is_total else np.nan


def _marked_numbers(
    column: Column, words: Mapping[str, float], marks: Mapping[str, str], share: float
) -> Floats:
    written, codes = column.distinct
    # Text that is listed under `missing` stays so.
    is_below = [
        bool(re.match(r"< ?\d", text)) and text not in column.table.settings.missing for text in written
    ]
    texts = [text.lstrip("< ") if below else text for text, below in zip(written, is_below, strict=True)]
    parts = [
        found.groups() if (found := _MARKED.fullmatch(text)) and found[2] in marks else (text, "")
        for text in texts
    ]
    values = numbers(replace(column, cells=text_cells(bare for bare, _ in parts).take(codes)), words)
    values = values * np.where(is_below, share, 1)[codes]
    return np.where(np.array([marks.get(mark) == "invalid" for _, mark in parts])[codes], FLAGGED, values)


def _is_valid(flag: str, source: FileSource) -> bool:
    """A flag is the whole cell or its first word, as in `V ugm-3`."""
    spellings = {as_code(flag), as_code(flag.partition(" ")[0])}
    if spellings & set(map(as_code, source.invalid)):
        return False
    return not source.valid or bool(spellings & set(map(as_code, source.valid)))


def written_unit(table: Table, column: str, variable: str) -> str | None:
    """From a row of units, else the header, the cells or the titles."""
    under_header = table.heading.units.get(table.place(column), "")
    if is_unit(variable, under_header):
        return under_header
    return (
        unit_in(column, variable)
        or unit_in(under_header, variable)
        or _unit_in_cells(table, column, variable)
        or Titles(table).unit(column, variable)
    )


def _unit_in_cells(table: Table, column: str, variable: str) -> str | None:
    """As in `12 km/h`. It follows every number, which a mark of quality does not."""
    place = table.place(column)
    cells = [
        row[place] for row in table.heading.sample[:20] if re.match(r"-?\d", "".join(row[place : place + 1]))
    ]
    marks = {found[2] if (found := _MARKED.fullmatch(cell)) else "" for cell in cells}
    return next((mark for mark in marks if len(marks) == 1 and is_unit(variable, mark)), None)
