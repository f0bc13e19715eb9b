"""Finding the header among the first rows of a sheet or a text file."""

import re
from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from itertools import takewhile, zip_longest

from riskclass.config.tables import TableFormat
from riskclass.sources.tables.words import BRACKETS, LIKE_A_DATE, NO_VALUE, fold, is_data, tidy

HEAD_ROWS = 300
_MOST_HEADER_ROWS = 8

Row = list[str]

_LIKE_A_UNIT = re.compile(
    r"[(\[].*[)\]]|(?!.*\d ?°).*[°%].*|.*(/h|/s|/m3|/m³)|deg.*|mm?|kts?|knots|mph|pp[bm]|[cfk]|units?"
    r"|celsius|fahrenheit|kelvin|percent|in|inches|(milli)?met(er|re)s.*|miles.*"
)
_KEY_AND_VALUE = re.compile(r"\w+ ?=")


@dataclass(frozen=True)
class Heading:
    headers: list[str]
    """As written. A table without any gets 1, 2, 3 and so on."""
    start: int = 0
    """How many rows stand above the data."""
    titles: list[Row] = field(default_factory=list)
    units: dict[int, str] = field(default_factory=dict)
    """From a row of units under the header, by column."""
    sample: list[Row] = field(default_factory=list)
    """The first rows of data."""
    labels: list[Row] = field(default_factory=list)
    """Any other rows between the header and the data."""

    @cached_property
    def has_commas(self) -> bool:
        return "," in "".join(map("".join, self.sample))

    @property
    def names(self) -> list[str]:
        """A distinct name for each column."""
        seen: Counter[str] = Counter()
        names = []
        for place, header in enumerate(self.headers, 1):
            name = header or f"column {place}"
            seen[name] += 1
            names.append(name if seen[name] == 1 else f"{name} #{seen[name]}")
        return names


def find_heading(
    head: Sequence[Sequence[str]], expected: Collection[str], settings: TableFormat
) -> Heading | None:
    """The header is the first row that is about as full as any, unless another has more expected names."""
    rows = list(map(_tidied, head))
    if not any(map(_size, rows)):
        return None
    if settings.header:
        return _heading(rows, [number - 1 for number in settings.header if number], settings)
    known = _folded(tuple(expected))
    above_data = rows[: settings.first_row - 1] if settings.first_row else rows
    hits = [len(set(map(fold, row)) & known) if _is_words(row) else 0 for row in above_data]
    is_known = max(hits, default=0) > 1
    at = hits.index(max(hits)) if is_known else _names_above(rows, _first_full_row(rows))
    if rows[at][0] and all(is_data(cell) or LIKE_A_DATE.match(cell) for cell in _filled(rows[at])):
        return _heading(rows, [], settings, start=at)
    under = _rows_under(rows, at)
    names_under = [row for row in under if _size(rows[row]) > 1 and not _is_units(rows[row])]
    if (
        names_under
        and not is_known
        and (not _is_words(rows[at]) or len(rows[at]) > len(rows[names_under[0]]))
    ):
        at, *names_under = names_under  # That row was about the logger, or numbered the columns.
    named_by = _rows_of_names(rows, at, names_under, known)
    return _heading(rows, named_by, settings, start=max([at, *under]) + 1)


def _tidied(row: Sequence[str]) -> Row:
    text = "".join(row)
    return list(map(str.strip if text.isascii() and "\0" not in text else tidy, row))


@lru_cache(maxsize=8)
def _folded(headers: tuple[str, ...]) -> set[str]:
    return set(map(fold, headers)) - {""}


def _heading(
    rows: list[Row], named_by: list[int], settings: TableFormat, start: int | None = None
) -> Heading:
    """With the names in these rows. `start` is where the data seem to begin."""
    named_by = [row for row in named_by if row < len(rows)]
    if start is None:
        last = max(named_by, default=-1)
        start = max([last, *_rows_under(rows, last)]) + 1
    start = settings.first_row - 1 if settings.first_row else max(start, settings.unit_row or 0)
    sample = rows[start:]
    if not named_by:
        width = len(next(filter(any, sample), []))
        return Heading([str(place + 1) for place in range(width)], start, rows[:start], sample=sample)
    first = min(named_by)
    labels = [row for at, row in enumerate(rows[:start]) if at > first and at not in named_by]
    over = [row for row in rows[max(first - 1, 0) : first] if len(row) == len(rows[first]) and _is_units(row)]
    units = max(filter(_count_units, labels + over), key=_count_units, default=[])
    if settings.unit_row and settings.unit_row <= len(rows):
        units = rows[settings.unit_row - 1]
    names = _joined([rows[at] for at in named_by])
    return Heading(names, start, rows[:first], dict(enumerate(units)), sample, labels)


def _rows_under(rows: list[Row], at: int) -> range:
    """The header's further rows. They can be told only from data that have dates or numbers."""
    below = rows[at + 1 : at + 1 + _MOST_HEADER_ROWS]
    count = len(list(takewhile(lambda row: not _is_dated(row) and not any(map(is_data, row)), below)))
    if count < len(below) and _is_dated(below[count]):
        return range(at + 1, at + 1 + count)
    has_units = len(below) > 1 and _is_units(below[0]) and any(map(is_data, below[1]))
    return range(at + 1, at + 1 + has_units)


def _rows_of_names(rows: list[Row], at: int, under: list[int], known: set[str]) -> list[int]:
    """Names run on over the rows around if that makes more of them known, or else more of them distinct."""

    def merit(named_by: list[int]) -> tuple[int, int]:
        names = _joined([rows[row] for row in named_by])
        unique = {fold(BRACKETS.sub("", name)) for name in names if names.count(name) == 1}
        return len(unique & known), len(set(names) - {""})

    def may_hold_names(row: int) -> bool:
        return len(rows[row]) == len(rows[at]) and _is_words(rows[row]) and not _is_units(rows[row])

    choices = [[at, *under[:count]] for count in range(len(under) + 1)]
    best = max(choices, key=merit)
    if merit(best)[0] and len(set(rows[at])) < len(rows[at]):
        above = takewhile(may_hold_names, range(at - 1, max(at - 4, -1), -1))
        choices = [best, *([*range(top, at), *best] for top in above if any(rows[top][1:]))]
    return max(choices, key=merit)


def _joined(rows: list[Row]) -> Row:
    if len(rows) == 2 and _has_merged_cells(*rows):
        upper = list(rows[0])
        for place in range(1, len(upper)):
            upper[place] = upper[place] or upper[place - 1]
        rows = [upper, rows[1]]
    return [
        " ".join(word for cell in cells for word in cell.lstrip("#:").split())
        for cells in zip_longest(*rows, fillvalue="")
    ]


def _has_merged_cells(upper: Row, lower: Row) -> bool:
    """As where `Temperature` and `Humidity` each stand over a `max` and a `min`."""
    uncovered = [
        below for cell, below in zip(upper, lower, strict=False) if not cell and lower.count(below) > 1
    ]
    return len(uncovered) > len(set(uncovered))


def _size(row: Row) -> int:
    if row and (_KEY_AND_VALUE.match(row[0]) or (row[0].endswith(":") and len(_filled(row)) == 2)):
        return 0
    return len(set(row) - {""}) if _is_words(row) else len(_filled(row))


def _is_dated(row: Row) -> bool:
    return any(map(LIKE_A_DATE.match, row)) or (bool(row) and is_data(row[0]))


def _first_full_row(rows: list[Row]) -> int:
    sizes = list(map(_size, rows))
    usual = Counter(size for size in sizes if size > 1).most_common(1) or [(1, 0)]
    least = max(0.7 * usual[0][0], min(2, usual[0][0]))
    # A header may leave the corner above the row names empty.
    full = [at for at, row in enumerate(rows) if sizes[at] and sizes[at] + (not row[0]) >= least]
    # Pairs such as "Station, Athens" are as wide as a narrow table, but a blank row ends them.
    after_blank = [at for at in full[1:12] if not sizes[at - 1] and _is_words(rows[at])]
    for at in reversed(after_blank):  # Small tables about the station may come before the readings.
        dated = [_is_dated(row) for row in rows]
        if rows[at] not in rows[:at] and sum(dated[:at]) <= 2 <= sum(dated[at:]):
            return at
    for at in after_blank:
        if rows[at] != rows[full[0]] and not all(map(_is_words, rows[at:])):
            return at
    return full[0]


def _names_above(rows: list[Row], at: int) -> int:
    """A header that repeats each name over a value and its flags looks less full than the data."""
    if not _is_dated(rows[at]):
        return at
    above = takewhile(
        lambda row: len(rows[row]) == len(rows[at]) and _is_words(rows[row]), reversed(range(at))
    )
    return next((row for row in above if all(rows[row])), at)


def _filled(row: Row) -> list[str]:
    return [cell for cell in row if cell]


def _is_words(row: Row) -> bool:
    # From the right, where the cells recur and so are remembered.
    return not any(map(is_data, reversed(row))) and NO_VALUE.isdisjoint(map(str.casefold, _filled(row)))


def _count_units(row: Row) -> int:
    return sum(bool(_LIKE_A_UNIT.fullmatch(cell.casefold())) for cell in row)


def _is_units(row: Row) -> bool:
    units = _count_units(row)
    if row and row[0] in {"", "-"}:  # Here a dash means no unit, and not a missing value.
        units += row.count("-")
    return not any(map(is_data, row)) and 2 * units >= len(_filled(row)) > 0
