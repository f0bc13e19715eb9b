"""A table of any format, its rows and its columns. Each cell can name its place in the file."""

import re
from abc import ABC, abstractmethod
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from functools import cache, cached_property, lru_cache
from pathlib import Path
from typing import Any, Self

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from riskclass.arrow import as_arrow, as_numpy, text_cells
from riskclass.config.tables import DateOrder, TableFormat
from riskclass.errors import InputError, did_you_mean, listing
from riskclass.sources.tables.heading import Heading
from riskclass.sources.tables.words import as_code, fold, is_data, tidy, without_accents

_TOTALS = ("Total", "Totals", "Grand Total", "Average", "Σύνολο", "Σύνολα", "Μέσος όρος", "Μέση τιμή")
_STATISTICS = (
    *("Sum", "Mean", "Avg", "Max", "Maximum", "Min", "Minimum"),
    *("MinDate", "MaxDate", "MinTime", "MaxTime", "Num", "Count", "Data[%]", "STD"),
    *("Άθροισμα", "Μ.Ο.", "Μέγιστο", "Μέγιστη", "Ελάχιστο", "Ελάχιστη"),
)
"""Among names these could be names, so they mark a summary only under dates or numbers."""

_PART_OF_CELL = re.compile(r"(.+)\[([1-9]\d?)\]")
_WORTH_A_THREAD = 500_000
"""A file's bytes."""

Indices = NDArray[np.integer[Any]]
Mask = NDArray[np.bool_]
RawChunk = tuple[list[pa.Array], Indices]
"""Some rows of the columns asked for, and the line of each."""

# The largest tables that are read. Sizes are after decompression.
MAX_COLUMNS = 5_000
MAX_ROWS = 500_000_000
MAX_WHOLE_CELLS = 20_000_000
"""For what is held whole: worksheets, and every table other than readings."""


class NothingToReadError(InputError):
    """A sound table holds nothing that is wanted, which is no fault if others beside it do."""


class Table(ABC):
    line_word = "row"
    separator = ""
    sheet = ""
    sheets: Sequence[str] = ()
    """In a workbook, all the sheets that are to be read."""

    encoding_advice = ""
    """What to tell the user where the text's encoding is only a guess."""
    may_be_cut = False
    """Whether a logger may have been caught in the middle of the last row."""
    cut_row = ""
    """Such a row, once it has been left out."""

    def __init__(self, path: Path, settings: TableFormat, heading: Heading | None) -> None:
        if heading is None:
            raise InputError(f"{path} is empty. Expected a table with a header row.")
        check_limit(path, len(heading.headers), MAX_COLUMNS, "columns")
        self.path = path
        self.settings = settings
        self.heading = heading
        self.names = heading.names
        self._places = {name: place for place, name in enumerate(self.names)}
        self._folded = {fold(name): name for name in reversed(self.names) if fold(name)}
        self.date_orders: dict[str, DateOrder] = {}
        """What each column's dates were found to be, for chunks that cannot tell."""
        self.first_clocks: dict[str, list[str]] = {}
        """Likewise the first times of day that each column gave, which show how it writes them."""
        self.clocked: set[str] = set()
        """And the columns of dates that have shown a time of day, which midnight alone does not."""
        self.decimal_mark: str | None = None
        """What the first rows prove, once looked for: a point, a comma or nothing."""

    def find(self, *spellings: str) -> str | None:
        """The column under the first of these headers that the table has, however it is cased or spaced.

        `WND[4]` stands for the fourth of the parts, between commas, of each cell of `WND`. `A+B` stands
        for the cells of two columns run together, and `T #1` for the first of several under one header.
        """
        for spelling in spellings:
            if spelling in self._places or self._places.keys() >= set(_made_of(spelling)):
                return spelling
            if name := self._folded.get(fold(spelling)):
                return name
        return None

    def require(self, header: str) -> str:
        if name := self.find(header):
            return name
        advice = f"{did_you_mean(header, self.names)} {self.describe_columns()}"
        raise InputError(f"{self.path} has no column '{header}'. {advice.lstrip()}")

    def place(self, name: str) -> int:
        return self._places[self._sources(name)[0]]

    def _sources(self, name: str) -> list[str]:
        return [name] if name in self._places else _made_of(name)

    def describe_columns(self) -> str:
        return f"Its columns are: {listing(self.names, 30)}. {self.encoding_advice}".strip()

    def refuse_twins(self, name: str) -> None:
        if f"{name} #2" in self.names:
            raise InputError(
                f"{self.path} has two columns headed '{name}'. Rename one, or call them '{name} #1' and "
                f"'{name} #2'."
            )

    def chunks(self, names: Iterable[str], of_numbers: Collection[str] = ()) -> Iterator["Rows"]:
        """These columns of the data rows that pass the `where` setting, a part of the file at a time.

        The further columns `of_numbers` may come as floats, where all their cells are plain.
        """
        filters = {self.require(header): values for header, values in self.settings.where.items()}
        texts = [*self.names[:2], *names, *filters]
        wanted = list(dict.fromkeys([*texts, *of_numbers]))
        read = list(dict.fromkeys(source for name in wanted for source in self._sources(name)))
        to_make = [name for name in wanted if name not in self._places]
        floats = set(read).difference(texts, *map(_made_of, to_make))
        chunks = self._chunks(list(map(self.place, read)), set(map(self.place, floats)))
        count = 0
        for cells, lines in _one_ahead(chunks) if self.path.stat().st_size > _WORTH_A_THREAD else chunks:
            count += len(lines)
            check_limit(self.path, count, MAX_ROWS, "rows")
            rows = Rows(self, dict(zip(read, cells, strict=True)), lines).without_clutter()
            if made := {name: _made(name, rows.cells) for name in to_make}:
                rows = replace(rows, cells={**rows.cells, **made})
            for name, values in filters.items():
                rows = rows.take(rows[name].is_among(values))
            if len(rows):
                yield rows

    def read(self) -> "Rows":
        """Every row and column at once."""
        chunks: list[Rows] = []
        for rows in self.chunks(self.names):
            chunks.append(rows)
            check_limit(self.path, sum(map(len, chunks)) * len(self.names), MAX_WHOLE_CELLS, "cells")
        if not chunks:
            raise self.no_rows()
        cells = {name: pa.concat_arrays([rows.cells[name] for rows in chunks]) for name in self.names}
        return Rows(self, cells, np.concatenate([rows.lines for rows in chunks]))

    def no_rows(self) -> InputError:
        if self.settings.where:
            wanted = "; ".join(f"{name}: {listing(values)}" for name, values in self.settings.where.items())
            return NothingToReadError(f"No row of {self.path} passes `where` ({wanted}). Check the spelling.")
        return NothingToReadError(f"{self.path} has a header but no rows of data.")

    @abstractmethod
    def _chunks(self, places: list[int], floats: set[int]) -> Iterator[RawChunk]:
        """The columns in these places. Those among `floats` may be converted."""


@dataclass(frozen=True, eq=False)
class Rows:
    table: Table
    cells: Mapping[str, pa.Array]
    lines: Indices

    def __len__(self) -> int:
        return len(self.lines)

    def __getitem__(self, name: str) -> "Column":
        return self._columns[name]

    @cached_property
    def _columns(self) -> dict[str, "Column"]:
        return {name: Column(self.table, name, cells, self.lines) for name, cells in self.cells.items()}

    def take(self, keep: Mask) -> Self:
        if keep.all():
            return self
        rows = as_arrow(np.flatnonzero(keep))
        cells = {name: cells.take(rows) for name, cells in self.cells.items()}
        return replace(self, cells=cells, lines=self.lines[keep])

    def without_clutter(self) -> Self:
        """Drop blank rows, repeated headers, totals, comments and footnotes."""
        first, *others = self.cells.values()
        if not pa.types.is_string(first.type):
            return self
        under_data = any(is_data(row[0]) for row in self.table.heading.sample[:3] if row)
        clutter = _is_in(first, _summary_words(under_data)) | self._repeats_header()
        if all(cells.null_count for cells in others or [first]):
            bare = np.ones(len(self), np.bool_)
            for cells in others:
                bare &= as_numpy(cells.is_null(), np.bool_)
            blank = bare & as_numpy(first.is_null(), np.bool_)
            end = len(self) - bare[::-1].argmin() if others else len(self)
            for row in np.flatnonzero(bare & ~blank).tolist():
                text = str(first[row]).strip()
                is_footnote = row >= end and (blank[row - 1] or ":" in text or text.count(" ") > 2)
                clutter[row] |= not text or text.startswith("#") or (is_footnote and not is_data(text))
            clutter |= blank
        return self.take(~clutter)

    def _repeats_header(self) -> Mask:
        headers = self.table.heading.headers[:2]
        has_header = self.table.heading.start > 0 and any(headers) and not is_data(headers[0])
        repeats = np.full(len(self), has_header)
        for header, cells in zip(headers, self.cells.values(), strict=False):
            if header and repeats.any():
                repeats &= _is_in(cells, _padded([header, f"\ufeff{header}"]))
        return repeats


@dataclass(frozen=True, eq=False)
class Column:
    table: Table
    name: str
    cells: pa.Array
    """Text, with nulls for empty cells, or else floats; from Parquet, any type."""
    lines: Indices

    def __len__(self) -> int:
        return len(self.lines)

    @cached_property
    def distinct(self) -> tuple[list[str], Indices]:
        """The different texts in order of appearance, and which of them each row has."""
        return distinct_texts(self.cells)

    def texts(self) -> list[str]:
        texts, codes = self.distinct
        return [texts[code] for code in codes.tolist()]

    def is_among(self, values: Sequence[str]) -> Mask:
        texts, codes = self.distinct
        wanted = set(map(as_code, values))
        return np.array([as_code(text) in wanted for text in texts], np.bool_)[codes]

    def fault(self, row: int | np.integer, message: str, kind: type[InputError] = InputError) -> InputError:
        """An error at a cell. `{cell}` in the message stands for its text."""
        text = str(self.cells[row].as_py() if self.cells[row].is_valid else "").strip()[:60]
        place = f"{self.table.path}, {self.table.line_word} {self.lines[row]}, column '{self.name}'"
        return kind(f"{place}: {message.replace('{cell}', repr(text))}")


@lru_cache(maxsize=1000)
def _made_of(name: str) -> list[str]:
    part = _PART_OF_CELL.fullmatch(name)
    return [part[1]] if part else name.removesuffix(" #1").split("+")


def _made(name: str, cells: Mapping[str, pa.Array]) -> pa.Array:
    texts = [cells[source].cast(pa.string()) for source in _made_of(name)]
    if part := _PART_OF_CELL.fullmatch(name):
        pattern = f"^(?:[^,]*,){{{int(part[2]) - 1}}}(?P<part>[^,]+)"
        return pc.struct_field(pc.extract_regex(texts[0], pattern), "part")
    return pc.binary_join_element_wise(*texts, "")


def _is_in(cells: pa.Array, texts: pa.Array) -> Mask:
    return as_numpy(pc.is_in(cells, texts), np.bool_)


def _padded(texts: Iterable[str]) -> pa.Array:
    return text_cells(f"{left}{text}{right}" for text in texts for left in ("", " ") for right in ("", " "))


@cache
def _summary_words(with_statistics: bool) -> pa.Array:
    words = _TOTALS + _STATISTICS if with_statistics else _TOTALS
    cases = (str, str.lower, str.title, lambda word: without_accents(word).upper())
    cased = {case(word) for word in words for case in cases}
    return _padded(word + end for word in cased for end in ("", ":"))


def _one_ahead(chunks: Iterator[RawChunk]) -> Iterator[RawChunk]:
    """Parse the next chunk while the caller works on this one."""
    with ThreadPoolExecutor(1) as parser:
        coming = parser.submit(next, chunks, None)
        while chunk := coming.result():
            coming = parser.submit(next, chunks, None)
            yield chunk


def first_text(cells: pa.Array) -> str:
    return str(next((cell for cell in cells if cell.is_valid), "")).strip()


def encoded(cells: pa.Array) -> tuple[pa.Array, Indices]:
    """The distinct cells in order of appearance, and which of them each row has."""
    coded = cells.dictionary_encode(null_encoding="encode")
    return coded.dictionary, as_numpy(coded.indices, np.int32)


def distinct_texts(cells: pa.Array) -> tuple[list[str], Indices]:
    distinct, codes = encoded(cells)
    return [tidy(text or "") for text in distinct.cast(pa.string()).to_pylist()], codes


def check_limit(path: Path, count: int, limit: int, what: str) -> None:
    if count > limit:
        raise InputError(
            f"{path} has over {limit:,} {what}, the most that is read. Split it into smaller files."
        )
