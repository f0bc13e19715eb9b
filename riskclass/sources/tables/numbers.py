"""Numbers with a decimal point or comma, with or without thousands marks."""

import re
import unicodedata
from collections.abc import Iterable, Mapping
from contextlib import suppress
from functools import lru_cache
from math import nan
from typing import Literal

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from riskclass.arrow import as_numpy
from riskclass.readings import Floats
from riskclass.sources.tables.table import Column, Table
from riskclass.sources.tables.words import LIKE_A_DATE, NO_VALUE, fold, is_data

EITHER_MARK = re.compile(r"[-+]?[1-9]\d{0,2}[.,]\d{3}")
"""A number whose one mark may part either decimals or thousands."""

_MOST_CELLS = 0.7
_MARKS = {"point": ".", "comma": ","}
_FORMS = {
    mark: re.compile(
        rf"[-+]?(?:(?:[1-9]\d{{0,2}}(?:[{other} '’]\d{{3}})+|\d+)(?:[{mark}]\d*)?|[{mark}]\d+)"
        r"(?:[eE][-+]?\d+)?",
        re.ASCII,
    )
    for mark, other in (".,", ",.")
}


def numbers(column: Column, words: Mapping[str, float] | None = None) -> Floats:
    """A column's values, with NaN where it has none. Text not among `words` is an error at its cell."""
    values = _cast(column)
    if values is None:
        values = _spelt_out(column, words or {})
    for code in column.table.settings.missing:
        with suppress(ValueError):
            values = np.where(values == float(code.replace(",", ".")), nan, values)
    if (infinite := np.isinf(values)).any():
        raise column.fault(infinite.argmax(), "{cell} is not a finite number. Correct or empty the cell.")
    return values


def column_type(column: Column) -> Literal["numbers", "dates", "text"]:
    """What most of a column's filled cells are, so that any other among them is a slip."""
    if pa.types.is_temporal(column.cells.type):
        return "dates"
    if _cast(column) is not None:
        return "numbers"
    texts, codes = column.distinct
    counts = np.bincount(codes)
    enough = _MOST_CELLS * counts[[not _is_blank(text, column.table) for text in texts]].sum()
    if counts[[bool(_fitting_marks(_plain(text))) for text in texts]].sum() > enough:
        return "numbers"
    return "dates" if counts[[bool(LIKE_A_DATE.match(text)) for text in texts]].sum() > enough else "text"


def _cast(column: Column) -> Floats | None:
    """The quick way, for columns in which every cell is plain."""
    cells = column.cells
    if pa.types.is_temporal(cells.type):
        return None
    with suppress(pa.ArrowInvalid):
        if pa.types.is_string(cells.type):
            if has_decimal_commas(column.table):
                if pc.any(pc.match_substring(cells, ".")).as_py():
                    return None
                cells = pc.replace_substring(cells, ",", ".")
            cells[:100].cast(pa.float64())  # A cast that fails still visits every cell, slowly.
        return as_numpy(cells.cast(pa.float64(), safe=False), np.float64, nan)
    return None


def _spelt_out(column: Column, words: Mapping[str, float]) -> Floats:
    written, codes = column.distinct
    texts = ["" if _is_blank(text, column.table) else _plain(text) for text in written]
    stated = column.table.settings.decimal
    usual = _MARKS[stated] if stated else _shown_mark(texts) or _table_mark(column.table)
    values = np.full(len(texts), nan)
    for code, text in enumerate(texts):
        if not text:
            continue
        if words and fold(text) in words:
            values[code] = words[fold(text)]
            continue
        marks = _fitting_marks(text)
        if EITHER_MARK.fullmatch(text):
            marks = usual or ("." if "." in text else "," if column.table.separator == ";" else "")
        if not marks:
            raise column.fault((codes == code).argmax(), _advice(text))
        values[code] = float(re.sub(rf"[^-+\deE{marks[0]}]", "", text).replace(",", "."))
    return values[codes]


def _advice(text: str) -> str:
    if EITHER_MARK.fullmatch(text):
        return (
            "the comma in {cell} may part decimals or thousands. Set `decimal: comma` or `decimal: point`, "
            "or save the file with decimal points and no thousands marks."
        )
    if marked := re.fullmatch(r"[-+]?[\d.,]+ ?([^\W\d]{1,2})", text):
        return (
            "{cell} is not a number. Correct or empty the cell. If its letter tells a reading's quality, "
            f"say what it means, as in `marks: {{{marked[1]}: valid}}` or `invalid`."
        )
    return "{cell} is not a number. Correct or empty the cell. If it means no value, list it under `missing`."


def _is_blank(text: str, table: Table) -> bool:
    return text.casefold() in NO_VALUE or text.casefold() in map(str.casefold, table.settings.missing)


def _plain(text: str) -> str:
    return unicodedata.normalize("NFKC", text).replace("−", "-").rstrip("%° ") or text


@lru_cache(maxsize=20_000)
def _fitting_marks(text: str) -> str:
    """The decimal marks under which a text is a number."""
    return "".join(mark for mark, form in _FORMS.items() if form.fullmatch(text))


def _shown_mark(texts: Iterable[str]) -> str:
    """The decimal mark that these texts prove, if they agree on one."""
    shown = {marks for marks in map(_fitting_marks, texts) if len(marks) == 1}
    return shown.pop() if len(shown) == 1 else ""


def has_decimal_commas(table: Table) -> bool:
    return bool(table.settings.decimal or table.heading.has_commas) and _table_mark(table) == ","


def _table_mark(table: Table) -> str:
    if table.settings.decimal:
        return _MARKS[table.settings.decimal]
    if table.decimal_mark is None:
        cells = filter(is_data, set().union(*table.heading.sample))
        table.decimal_mark = _shown_mark(cells)
    return table.decimal_mark
