"""The one reader of users' tables: delimited text (also gzipped), workbooks and Parquet."""

from collections.abc import Collection, Iterator
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from riskclass.config.tables import TableFile, TableFormat
from riskclass.errors import InputError
from riskclass.sources.tables.aligned import AlignedTable, is_aligned
from riskclass.sources.tables.dates import Stamps, dates, stamps
from riskclass.sources.tables.delimited import DelimitedTable, Head
from riskclass.sources.tables.numbers import column_type, numbers
from riskclass.sources.tables.parquet import ParquetTable
from riskclass.sources.tables.table import Column, NothingToReadError, Rows, Table
from riskclass.sources.tables.words import NO_VALUE, fold
from riskclass.sources.tables.workbook import open_sheets, which_sheet

if TYPE_CHECKING:
    import pandas as pd

__all__ = [
    "Column",
    "NothingToReadError",
    "Rows",
    "Stamps",
    "Table",
    "column_type",
    "dates",
    "fold",
    "numbers",
    "open_table",
    "open_tables",
    "read_frame",
    "read_table",
    "stamps",
]


def open_table(path: Path, settings: TableFormat | None = None, expected: Collection[str] = ()) -> Table:
    """Find a table's header. Headers that are `expected` help to tell it from the titles above."""
    table = next(open_tables(path, settings, expected))
    if len(table.sheets) > 1:
        raise which_sheet(path, table.sheets)
    return table


def open_tables(path: Path, settings: TableFormat | None, expected: Collection[str]) -> Iterator[Table]:
    """A file's one table, or those of a workbook's sheets."""
    settings = settings or TableFormat()
    expected = [*expected, *settings.where]
    try:
        with path.open("rb") as stream:
            magic = stream.read(4)
    except OSError as error:
        raise InputError(f"{path} cannot be read: {error.strerror}. Check the path.") from None
    if magic == b"PAR1":
        yield ParquetTable(path, settings)
    elif magic in {b"PK\x03\x04", b"\xd0\xcf\x11\xe0"}:
        yield from open_sheets(path, settings, expected)
    else:
        head = Head.read(path, settings.encoding)
        kind = AlignedTable if settings.widths or is_aligned(head.lines) else DelimitedTable
        yield kind(path, settings, expected, head)


def read_table(setting: TableFile, expected: Collection[str] = ()) -> Rows:
    """All the rows of a configured table that pass its filter."""
    mapped = [name for name in setting.columns.values() if isinstance(name, str)]
    return open_table(setting.path, setting, [*expected, *mapped]).read()


def read_frame(path: Path, settings: TableFormat | None = None, text: Collection[str] = ()) -> "pd.DataFrame":
    """A table with its columns of numbers as floats, and the others and those named in `text` as text.

    Columns with neither header nor values are dropped. `attrs["dates"]` names those whose text is dates.
    """
    import pandas as pd

    table = open_table(path, settings)
    rows = table.read()
    as_text = {table.require(header) for header in text}
    types = {
        name: column_type(rows[name])
        for name, header in zip(table.names, table.heading.headers, strict=True)
        if header or any(rows[name].distinct[0])
    }
    numeric = {name for name, kind in types.items() if kind == "numbers"} - as_text
    columns = {name: numbers(rows[name]) if name in numeric else _words(rows[name]) for name in types}
    frame = pd.DataFrame(columns)
    frame.attrs["dates"] = [name for name, kind in types.items() if kind == "dates"]
    return frame


def _words(column: Column) -> np.ndarray:
    texts, codes = column.distinct
    # "None" is a category as often as a gap.
    blanks = NO_VALUE - {"none"}
    return np.array([None if text.casefold() in blanks else text for text in texts], object)[codes]
