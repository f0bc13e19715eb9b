"""Excel and OpenDocument workbooks."""

import re
from collections.abc import Collection, Iterable, Iterator
from datetime import timedelta
from pathlib import Path
from zipfile import BadZipFile, ZipFile, is_zipfile

import numpy as np
from python_calamine import CalamineError, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from riskclass.arrow import text_cells
from riskclass.config.tables import TableFormat
from riskclass.errors import InputError, listing, suggest
from riskclass.sources.tables.heading import HEAD_ROWS, find_heading
from riskclass.sources.tables.numbers import EITHER_MARK
from riskclass.sources.tables.table import MAX_WHOLE_CELLS, RawChunk, Table, check_limit
from riskclass.sources.tables.words import fold, is_data

MAX_WORKBOOK_BYTES = 500_000_000
_CELL_ADDRESS = re.compile(rb'<(?:\w+:)?c r="([A-Z]{1,3})(\d+)"[^>/]*>')


def open_sheets(path: Path, settings: TableFormat, expected: Collection[str]) -> Iterator[Table]:
    """The named sheet, or else each that holds data."""
    try:
        _check_size(path)
        with path.open("rb") as stream, CalamineWorkbook.from_filelike(stream) as book:
            names = _sheets_to_read(path, book, settings.sheet)
            for name in names:
                table = WorkbookTable(path, settings, expected, _rows_of(book, name))
                table.sheet, table.sheets = name, names
                yield table
    except (CalamineError, BadZipFile) as error:
        raise InputError(
            f"{path} cannot be opened as a workbook ({error}). Unpack it if it is an archive; "
            "otherwise save it again without a password."
        ) from None


def which_sheet(path: Path, sheets: Iterable[str]) -> InputError:
    return InputError(f"{path} has the sheets {listing(sheets)}. Say which to read with `sheet`.")


class WorkbookTable(Table):
    def __init__(
        self, path: Path, settings: TableFormat, expected: Collection[str], rows: list[list[object]]
    ) -> None:
        self._rows = rows
        head = [[_text(cell) for cell in row] for row in self._rows[:HEAD_ROWS]]
        super().__init__(path, settings, find_heading(head, expected, settings))

    def _chunks(self, places: list[int], floats: set[int]) -> Iterator[RawChunk]:
        rows = self._rows[self.heading.start :]
        cells = [text_cells([_text(row[place]) for row in rows]) for place in places]
        if rows:
            yield cells, np.arange(self.heading.start, len(self._rows)) + 1


def _sheets_to_read(path: Path, book: CalamineWorkbook, wanted: str | None) -> list[str]:
    sheets = [sheet for sheet in book.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet]
    if wanted is not None:
        for sheet in sheets:
            if fold(sheet.name) == fold(wanted):
                return [sheet.name]
        raise InputError(f"{path} has no sheet '{wanted}'. {suggest(wanted, book.sheet_names)}")
    names = [sheet.name for sheet in sheets if sheet.visible == SheetVisibleEnum.Visible]
    if len(names) > 1:
        names = [name for name in names if _holds_data(book, name)]
    if not names:
        raise which_sheet(path, book.sheet_names)
    return names


def _rows_of(book: CalamineWorkbook, name: str) -> list[list[object]]:
    sheet = book.get_sheet_by_name(name, load_merged_cells=False)
    blank_above: list[list[object]] = [[""] * sheet.width] * (sheet.start or (0, 0))[0]
    return blank_above + [list(row) for row in sheet.to_python()]


def _holds_data(book: CalamineWorkbook, name: str) -> bool:
    head = book.get_sheet_by_name(name, load_merged_cells=False).to_python(nrows=HEAD_ROWS)
    rows = [[_text(cell) for cell in row if cell != ""] for row in head]
    return sum(len(row) > 1 and any(map(is_data, row)) for row in rows) > 1


def _check_size(path: Path) -> None:
    check_limit(path, path.stat().st_size, MAX_WORKBOOK_BYTES, "bytes")
    if not is_zipfile(path):
        return
    with ZipFile(path) as archive:
        unpacked = sum(part.file_size for part in archive.infolist())
        check_limit(path, unpacked, MAX_WORKBOOK_BYTES, "bytes unpacked")
        for name in archive.namelist():
            if name.startswith("xl/worksheets/") and name.endswith(".xml"):
                cells = _cells_spanned(archive, name)
                check_limit(path, cells, MAX_WHOLE_CELLS, "cells in a sheet's used range")


def _cells_spanned(archive: ZipFile, name: str) -> int:
    """A sheet is held as a full rectangle, so one stray value in a far corner could take all memory."""
    height = width = 0
    with archive.open(name) as stream:
        while chunk := stream.read(1 << 22):
            if addresses := _CELL_ADDRESS.findall(chunk):
                letters, rows = map(set, zip(*addresses, strict=True))
                height = max(height, *map(int, rows))
                width = max(width, *(sum((c - 64) * 26**i for i, c in enumerate(x[::-1])) for x in letters))
    return height * width


def _text(cell: object) -> str:
    if isinstance(cell, float):
        text = f"{cell:.15g}"
        return f"{text}0" if EITHER_MARK.fullmatch(text) else text  # 1.2340 cannot be taken for 1234.
    if isinstance(cell, timedelta):  # How 24:00 is kept.
        return "{}:{:02}".format(*divmod(round(cell.total_seconds() / 60), 60))
    return str(cell)
