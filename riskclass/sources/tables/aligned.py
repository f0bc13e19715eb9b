"""Text whose columns are lined up with spaces, or have fixed widths."""

import re
from collections import Counter
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from itertools import accumulate, islice, pairwise, takewhile
from pathlib import Path
from typing import Self

import numpy as np

from riskclass.arrow import text_cells
from riskclass.config.tables import TableFormat
from riskclass.errors import InputError
from riskclass.sources.tables.delimited import Head, TextTable, not_text
from riskclass.sources.tables.heading import Heading, Row, find_heading
from riskclass.sources.tables.table import RawChunk
from riskclass.sources.tables.words import is_data

Span = tuple[int, int]

_WORD = re.compile(r"\S+")
_WORD_OR_MOMENT = re.compile(r"\d{1,4}[-/.]\w+[-/.]\d{2,4} \d\d?:\d\d\S*(?: [AP]M)?|\S+")
_PHRASE = re.compile(r"\S+(?: \S+)*")
_ONE_VALUE = re.compile(rf"{_WORD_OR_MOMENT.pattern}|-?\d{{1,3}}( \d{{3}})+([.,]\d+)?")
_DIGIT = re.compile(r"\d")
_PLAIN_SEPARATOR = re.compile(r"[\t;|]|,\S*,")
_RULE = re.compile(r"[\s#]*[-=_*]{3}[-=_*+\s]*")
_DECIMAL_COMMA = re.compile(r"(?<!\S)[-+]?\d+,\d+(?!\S)")


def is_aligned(lines: list[str]) -> bool:
    """Whether most lines are numbers parted by spaces and by nothing else."""
    parted = list(islice(filter(_is_parted, lines), (len(lines) + 1) // 2))
    if 2 * len(parted) >= len(lines):
        return False
    data = [line for line in lines if _holds_data(line)]
    commas = {line.count(",") for line in data} - {0}
    has_such_a_header = any(line.count(",") in commas and not re.search(r"\d,\d", line) for line in lines)
    names = [len(line.split()) for line in lines if line.strip() and not re.search(r"\d", line)]
    is_one_column = names == [1] or all(_ONE_VALUE.fullmatch(line.strip()) for line in data)
    return len(set(data) - set(parted)) > len(parted) and not has_such_a_header and not is_one_column


def _is_parted(line: str) -> bool:
    is_parted = _PLAIN_SEPARATOR.search(line) or "," in _DECIMAL_COMMA.sub("", line)
    return bool(is_parted and _DIGIT.search(line))


def _holds_data(line: str) -> bool:
    words = line.split()
    count = sum(map(is_data, words))
    return count >= 2 and (2 * count >= len(words) or is_data(words[0]))


@dataclass(frozen=True)
class _Columns:
    word: re.Pattern[str]
    width: int
    spans: list[Span]
    """Where on the line each column stands; empty if the lines are ragged."""

    @classmethod
    def of(cls, data: list[str], header: list[str]) -> Self:
        """From some lines of data and the lines just above them."""
        apart = Counter(len(line.split()) for line in data).most_common(1)[0][0]
        word = _WORD if any(len(line.lstrip("#").split()) == apart for line in header) else _WORD_OR_MOMENT
        words = [list(word.finditer(line)) for line in data]
        spans = _merged([one.span() for line in words for one in line])
        numbers = [[_nearest(one.span(), spans) for one in line if is_data(one[0])] for line in words]
        if any(len(set(places)) < len(places) for places in numbers):
            return cls(word, Counter(map(len, words)).most_common(1)[0][0], [])
        names = [one.span() for one in _PHRASE.finditer(header[-1])] if header else []
        if len(names) > len(spans):  # Some columns are empty so far.
            spans = sorted(spans + [name for name in names if all(_gap(name, one) >= 0 for one in spans)])
        return cls(word, len(spans), spans)

    def cells(self, line: str) -> Row | None:
        """None if the line's words cannot be placed."""
        for pattern in (self.word, _PHRASE):
            if len(words := pattern.findall(line)) == self.width:
                return words
        if not self.spans:
            return None
        cells = [""] * self.width
        for word in self.word.finditer(line):
            place = _nearest(word.span(), self.spans)
            cells[place] = f"{cells[place]} {word[0]}".lstrip()
        return cells


def _merged(spans: list[Span]) -> list[Span]:
    merged: list[Span] = []
    for start, end in sorted(set(spans)):
        if merged and start <= merged[-1][1]:
            merged[-1] = merged[-1][0], max(end, merged[-1][1])
        else:
            merged.append((start, end))
    return merged


def _gap(one: Span, other: Span) -> int:
    """Below zero where they overlap."""
    return max(one[0], other[0]) - min(one[1], other[1])


def _nearest(word: Span, spans: list[Span]) -> int:
    return min(range(len(spans)), key=lambda place: _gap(word, spans[place]))


class AlignedTable(TextTable):
    def __init__(self, path: Path, settings: TableFormat, expected: Collection[str], head: Head) -> None:
        lines = [line.rstrip("\r\n") for line in head.lines]
        self._fields = list(pairwise([0, *accumulate(settings.widths.values())]))
        heading: Heading | None
        if self._fields:
            start = (settings.first_row or 1) - 1
            heading = Heading(list(settings.widths), start, sample=list(map(self._fixed, lines[start:])))
        else:
            heading = find_heading(self._head_rows(lines), expected, settings)
        super().__init__(path, settings, heading, head.encoding)
        self._above = head.lines[: self.heading.start]

    def _head_rows(self, lines: list[str]) -> list[Row]:
        """Titles stay whole, while the header's lines and the data are cut into columns."""
        usual = Counter(len(line.split()) for line in lines if _holds_data(line)).most_common(1)[0][0]
        start = next(at for at, line in enumerate(lines) if _holds_data(line) and len(line.split()) == usual)
        while start and (words := lines[start - 1].split()) and is_data(words[0]):
            start -= 1
        data = list(filter(_holds_data, takewhile(lambda line: not _RULE.fullmatch(line), lines[start:])))
        bare = ["" if _RULE.fullmatch(line) else re.sub("^#", " ", line) for line in lines]
        end = next((at for at in range(start, 0, -1) if bare[at - 1].strip()), 0)
        header = list(takewhile(lambda line: line.strip() and ": " not in line, reversed(bare[:end])))[::-1]
        self._columns = _Columns.of(data, header)
        titles = [[line] for line in bare[: end - len(header)]]
        return titles + [self._columns.cells(line) or [line] for line in bare[len(titles) :]]

    def _fixed(self, line: str) -> Row:
        return [line[start:end].strip() for start, end in self._fields]

    def _chunks(self, places: list[int], floats: set[int]) -> Iterator[RawChunk]:
        number, past_rule, past_titles = len(self._above), False, False
        known = {line.strip() for line in self._above}
        least = min((len(" ".join(row).split()) for row in self.heading.sample[:20] if any(row)), default=0)
        for block in self._blocks(str.split, 0 if self._fields else least):
            rows, numbers = [], []
            for line in self._lines(block):
                number += 1
                if _RULE.fullmatch(line):
                    past_rule = True
                elif not line.strip() or line.strip() in known or line.startswith("#"):
                    continue
                elif self._is_note(line, past_rule):
                    past_titles |= past_rule
                elif past_titles:
                    raise InputError(
                        f"{self.path}, line {number}: a second table begins, under titles of its own. "
                        "Save each table as a file."
                    )
                else:
                    rows.append(self._row(line, number))
                    numbers.append(number)
            if rows:
                yield [text_cells(row[place] for row in rows) for place in places], np.array(numbers)

    def _lines(self, block: memoryview) -> list[str]:
        try:
            return [line.decode() for line in bytes(block).splitlines()]
        except UnicodeError:
            raise not_text(self.path) from None

    def _is_note(self, line: str, past_rule: bool) -> bool:
        """Under a closing rule, totals and remarks are told from data by not filling the columns."""
        if self._fields:
            return False
        if past_rule:
            return not _holds_data(line) or len(self._columns.word.findall(line)) != self._columns.width
        return not any(map(is_data, line.split()))

    def _row(self, line: str, number: int) -> Row:
        row = self._fixed(line) if self._fields else self._columns.cells(line)
        if row is None:
            raise InputError(
                f"{self.path}, line {number}: this row has {len(line.split())} cells and others have "
                f"{self._columns.width}, so its values may be in the wrong columns. Write NA in each gap."
            )
        return row
