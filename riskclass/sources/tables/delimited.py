"""CSV and its kin, plain or gzipped, parsed by Arrow a block at a time."""

import codecs
import csv
import gzip
import io
import os
import re
import zlib
from collections import Counter
from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager
from itertools import islice
from pathlib import Path
from typing import IO, NamedTuple, Self

import numpy as np
import pyarrow as pa
from pyarrow import csv as arrow_csv

from riskclass.config.tables import TableFormat
from riskclass.decoding import encoding_of
from riskclass.errors import InputError
from riskclass.sources.tables.cut_row import may_be_growing, without_cut_row
from riskclass.sources.tables.heading import HEAD_ROWS, Heading, find_heading
from riskclass.sources.tables.numbers import has_decimal_commas
from riskclass.sources.tables.table import RawChunk, Table, check_limit
from riskclass.sources.tables.words import is_data

_SEPARATORS = "\t;,|"
_MOST_STRAY_ROWS = 10_000
_NUMBERS_APART = re.compile(r"\d.*[\t;,|] *-?\d")
_PLAIN_NUMBER = re.compile(r"[-+\d.,eE]*")

BLOCK_BYTES = 4_000_000
"""Larger blocks outgrow the processor's cache."""
MAX_LINE_BYTES = 1_000_000
MAX_TEXT_BYTES = 20_000_000_000
MAX_EXPANSION = 200
"""How many times its own size a gzipped file may grow. Real tables grow 4 to 40 times."""

_CONTROL_CHARACTERS = re.compile(r"[\x00-\x08\x0e-\x1a]")
_HEAD_BYTES = 2 * MAX_LINE_BYTES


class Head(NamedTuple):
    """The first lines of a text file."""

    lines: list[str]
    encoding: str

    @classmethod
    def read(cls, path: Path, encoding: str | None) -> Self:
        text, encoding = read_head(path, encoding)
        lines = list(islice(io.StringIO(text.removeprefix("\ufeff"), newline=""), HEAD_ROWS))
        check_limit(path, max(map(len, lines), default=0), MAX_LINE_BYTES, "bytes in a row")
        return cls(lines, encoding)


class TextTable(Table):
    line_word = "line"
    _above: list[str]
    """The lines before the data."""

    def __init__(self, path: Path, settings: TableFormat, heading: Heading | None, encoding: str) -> None:
        self._encoding = encoding
        if not settings.encoding and not encoding.startswith("utf"):
            self.encoding_advice = (
                f"Its text was taken for {encoding}; if letters are wrong, set `encoding`, "
                "such as cp1253 (Greek), cp1252 (Western) or cp1250 (Central European)."
            )
        super().__init__(path, settings, heading)

    def _blocks(self, cells_of: Callable[[str], list[str]], width: int) -> Iterator[memoryview]:
        size = BLOCK_BYTES * min(1 + width // 25, 4)  # Each column of a block takes time, however short.
        for block in read_blocks(self.path, self._encoding, len("".join(self._above).encode()), size):
            whole = block
            if self.may_be_cut and block[-1] not in b"\r\n":
                whole, self.cut_row = without_cut_row(block, cells_of, width, may_be_growing(self.path))
            if whole:
                yield whole


class DelimitedTable(TextTable):
    def __init__(self, path: Path, settings: TableFormat, expected: Collection[str], head: Head) -> None:
        lines = head.lines
        try:
            self.separator = _separator_of(lines)
            reader = csv.reader(lines, delimiter=self.separator, skipinitialspace=True)
            numbered = [(row, reader.line_num) for row in reader]
        except csv.Error:
            raise InputError(f"{path} has a huge cell near its top. Look for an unclosed quote.") from None
        heading = find_heading([row for row, _ in numbered], expected, settings)
        super().__init__(path, settings, heading, head.encoding)
        self._above = lines[: max((end for _, end in numbered[: self.heading.start]), default=0)]
        self._pads_quotes = any(f'{self.separator} "' in line for line in lines)
        # A separator may end every row but the header, or the header alone.
        widths = Counter(len(row) for row in self.heading.sample if self._misfit(row) is None and any(row))
        self._width = widths.most_common(1)[0][0] if widths else len(self.names)

    def _chunks(self, places: list[int], floats: set[int]) -> Iterator[RawChunk]:
        line, converted = len(self._above) + 1, set[int]()
        for number, block in enumerate(self._blocks(self._cells, self._width)):
            if number == 1:  # The first block stays text, so that its cells can show what they are.
                converted = set(filter(self._begins_plain, floats))
            try:
                parsed, strays = self._parse(block, places, converted, line)
            except (pa.ArrowInvalid, UnicodeError):
                raise not_text(self.path) from None
            count = parsed.num_rows + len(strays)
            lines = np.arange(line, line + count)
            cells = [one.chunk(0) if one.num_chunks == 1 else one.combine_chunks() for one in parsed]
            if parsed.num_rows:
                yield cells, np.delete(lines, strays) if strays else lines
            line += count

    def _cells(self, line: str) -> list[str]:
        return next(csv.reader([line], delimiter=self.separator, skipinitialspace=True))

    def _begins_plain(self, place: int) -> bool:
        cells = (row[place] for row in self.heading.sample[:30] if place < len(row))
        return all(map(_PLAIN_NUMBER.fullmatch, cells))

    def _parse(
        self, block: memoryview, places: list[int], floats: set[int], line: int
    ) -> tuple[pa.Table, list[int]]:
        """The block's rows as columns, and the places of the titles and notes left out.

        One cell that is no number empties `floats`, and the rest of the file comes as text.
        """
        if not self._pads_quotes:
            try:
                parsed, strays = self._split(block, places, self._width, floats)
            except pa.ArrowInvalid:
                floats.clear()
                parsed, strays = self._split(block, places, self._width)
            plain = not any(self.separator in text or _NUMBERS_APART.match(text) for text in strays.values())
            if plain and len(strays) < _MOST_STRAY_ROWS and not _ends_in_quotes(block):
                return parsed, list(strays)
        return self._split(self._squared(str(block, "utf-8"), line), places, len(self.names))[0], []

    def _split(
        self, block: memoryview, places: list[int], width: int, floats: Collection[int] = ()
    ) -> tuple[pa.Table, dict[int, str]]:
        strays: dict[int, str] = {}

        def skip(row: arrow_csv.InvalidRow) -> str:
            if len(strays) < _MOST_STRAY_ROWS:
                strays[row.number - 1] = row.text
            return "skip"

        names = [str(place) for place in places]
        every = [str(place) for place in range(width)]
        reading = arrow_csv.ReadOptions(column_names=every, use_threads=False, block_size=len(block) + 1)
        parsing = arrow_csv.ParseOptions(
            delimiter=self.separator, ignore_empty_lines=False, invalid_row_handler=skip
        )
        converting = arrow_csv.ConvertOptions(
            include_columns=names,
            include_missing_columns=True,
            column_types={str(place): pa.float64() if place in floats else pa.string() for place in places},
            decimal_point="," if floats and has_decimal_commas(self) else ".",
            null_values=[""],
            strings_can_be_null=True,
            check_utf8=not (isinstance(block.obj, bytes) and block.obj.isascii()),
        )
        return arrow_csv.read_csv(pa.BufferReader(block), reading, parsing, converting), strays

    def _squared(self, block: str, line: int) -> memoryview:
        """Give every row the header's width, where that moves and loses no value. Slow, but rarely needed."""
        width = len(self.names)
        squared = io.StringIO()
        writer = csv.writer(squared, delimiter=self.separator)
        rows = csv.reader(io.StringIO(block, newline=""), delimiter=self.separator, skipinitialspace=True)
        try:
            for row in rows:
                if row and row[-1].count("\n") > 1 and self.separator in row[-1]:
                    raise csv.Error
                if (misfit := self._misfit(row)) and not _is_note(row, width):
                    raise InputError(f"{self.path}, line {line}: {misfit}")
                writer.writerow([""] * width if misfit else (row + [""] * width)[:width])
                line += 1
        except csv.Error:
            raise InputError(f"{self.path}, line {line}: a quotation mark is not closed. Mend it.") from None
        return memoryview(squared.getvalue().encode())

    def _misfit(self, row: list[str]) -> str | None:
        if len(row) == len(self.names):
            return None
        lacking = self.heading.headers[len(row) :]
        if lacking and not lacking[0] and lacking[-1].endswith(":"):  # Remarks in the margin.
            return None
        if any(lacking) or any(cell.strip() for cell in row[len(self.names) :]):
            return (
                f"this row has {len(row)} cells and the header has {len(self.names)}, so its values may be "
                f"in the wrong columns. Look for a missing or extra {self.separator!r}."
            )
        return None


def _separator_of(lines: list[str]) -> str:
    first, *others = [line.strip() for line in lines if line.strip()] or [""]
    if "," not in first and all(re.fullmatch(r"-?\d+(,\d+)?", line) for line in others):
        return ";"  # One column, perhaps with decimal commas.
    for separator in "\t;":  # Unlike commas, these are not on every line for any other reason.
        if all(separator in line for line in lines if line.strip()):
            return separator
    text = "".join(lines)
    used = [separator for separator in _SEPARATORS if separator in text]
    if len(used) == 1:
        return used[0]
    return max(used or _SEPARATORS, key=lambda separator: _fitness(lines, separator))


def _fitness(lines: list[str], separator: str) -> tuple[int, int]:
    """How many numbers and dates a separator lays bare, and how many lines it splits."""
    rows = [row for row in csv.reader(lines, delimiter=separator, skipinitialspace=True) if len(row) > 1]
    return sum(is_data(cell.strip()) for row in rows[-30:] for cell in row), len(rows)


def _is_note(row: list[str], width: int) -> bool:
    """Whether a row of the wrong width is a title or a footer rather than damaged data."""
    filled = [cell.strip() for cell in row if cell.strip()]
    if len(filled) < 2:
        return not any(map(_NUMBERS_APART.match, filled))
    if re.match(r"#|\D+:|total", filled[0], re.IGNORECASE):
        return True
    return abs(len(row) - width) > 1 and not any(map(is_data, filled))


def _ends_in_quotes(block: memoryview) -> bool:
    """Arrow would let an unclosed quote in the last column swallow the rows below it."""
    return _count_quotes(block) % 2 == 1


def _count_quotes(text: memoryview) -> int:
    """Several times as fast as `bytes.count`, and other threads run meanwhile."""
    codes, step = np.frombuffer(text, np.uint8), 2**18  # Steps that fit in the processor's cache.
    return sum(int(np.count_nonzero(codes[at : at + step] == ord('"'))) for at in range(0, len(codes), step))


def read_head(path: Path, encoding: str | None) -> tuple[str, str]:
    """The start of a file, and the encoding that it was read in."""
    with _opened(path) as stream:
        head = stream.read(_HEAD_BYTES)
        encoding = encoding or encoding_of(head)
        # The head may end in the middle of a character.
        text = codecs.getincrementaldecoder(encoding)().decode(head)
    if len(_CONTROL_CHARACTERS.findall(text[:1000])) > 20:
        raise not_text(path)
    return text, encoding


def first_bytes(path: Path) -> bytes:
    with _opened(path) as stream:
        return stream.read(1000).removeprefix(codecs.BOM_UTF8)


def read_blocks(path: Path, encoding: str, skip: int, block_bytes: int) -> Iterator[memoryview]:
    """The file after its first `skip` bytes of UTF-8, which no byte-order mark is counted in."""
    check_limit(path, path.stat().st_size, MAX_TEXT_BYTES, "bytes of text")
    decoder = codecs.getincrementaldecoder(encoding)()
    size, rest = 0, b""
    with _opened(path) as stream:
        while raw := stream.read(block_bytes):
            data = raw if encoding in {"utf-8", "utf-8-sig"} else decoder.decode(raw).encode()
            if not size and data.startswith(codecs.BOM_UTF8):
                skip += len(codecs.BOM_UTF8)
            size += len(raw)
            # Against the bytes unpacked so far, so that a bomb is refused at its start.
            packed = os.lseek(stream.fileno(), 0, os.SEEK_CUR)
            most = min(MAX_TEXT_BYTES, max(packed * MAX_EXPANSION, 100_000_000))
            check_limit(path, size, most, "bytes of text")
            data = rest + data
            end = len(data) if len(raw) < block_bytes else _end_of_last_row(data)
            if end > skip:
                yield memoryview(data)[skip:end]
            skip, rest = max(skip - end, 0), data[end:]
            check_limit(path, len(rest), MAX_LINE_BYTES, "bytes in a row")
    if len(rest) > skip:
        yield memoryview(rest)[skip:]


def not_text(path: Path) -> InputError:
    return InputError(
        f"{path} is not a table in a known format or text encoding. Save it as CSV (UTF-8), Excel or "
        "Parquet, or name its `encoding`, such as cp1251."
    )


def _end_of_last_row(data: bytes) -> int:
    newline = b"\n" if b"\n" in data else b"\r"
    last = end = data.rfind(newline, 0, -1) + 1
    quotes = _count_quotes(memoryview(data)[:end])
    for _ in range(100):
        if quotes % 2 == 0:
            return end
        start = data.rfind(newline, 0, max(end - 1, 0)) + 1
        quotes, end = quotes - data.count(b'"', start, end), start
    return last  # A lone quotation mark, as for seconds of arc, opens nothing.


@contextmanager
def _opened(path: Path) -> Iterator[IO[bytes] | gzip.GzipFile]:
    try:
        with path.open("rb") as stream:
            yield gzip.GzipFile(fileobj=stream) if stream.peek().startswith(b"\x1f\x8b") else stream
    except (EOFError, zlib.error, gzip.BadGzipFile):
        raise InputError(f"{path} is a damaged or unfinished gzip file. Copy or download it again.") from None
    except UnicodeError:
        raise not_text(path) from None
