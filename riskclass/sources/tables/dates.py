"""Columns of dates and times. The order of day and month is proved by the file or asked for."""

import re
import unicodedata
from calendar import isleap
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import date
from functools import lru_cache

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from riskclass.arrow import as_arrow, as_numpy
from riskclass.config.tables import DateOrder
from riskclass.errors import DateOrderError
from riskclass.readings import DAY, HOUR, Times
from riskclass.sources.tables.numbers import numbers
from riskclass.sources.tables.table import Column, Indices, Mask, distinct_texts, encoded, first_text
from riskclass.sources.tables.words import NO_VALUE, words_of
from riskclass.sources.tables.zones import ABBREVIATIONS

Ticks = NDArray[np.int64]

NO_TIME = np.iinfo(np.int64).min

_EARLIEST, _LATEST = np.array(["1800", "2201"], "datetime64[s]").view(np.int64)
_SPREADSHEET_EPOCH = 25569
_DAY_AND_CLOCK = r"^(?P<day>.*?)(?:(?:^|[T_, ] *)(?P<clock>\d\d?[:h]\d\d.*|\d\d? ?[aApP][mM]))?\s*$"
_IN_FIGURES = r"^[\d./-]+ \d\d?:\d\d[\d:]*$"
_HHMM = r"^(\d{1,4})( [A-Z]+)?$"
_PART_OF_DAY = re.compile(r"0[.,](\d|\d{3,}|75)")
_CLOCK_AND_ZONE = re.compile(rf"(.*?) ?\(?({'|'.join(ABBREVIATIONS)}|LST)\)?")
_NOT_A_DATE = "{cell} is not a date such as 2024-07-23 or 23/07/2024 15:00. Correct it, or delete the row."
_NOT_A_CLOCK = "{cell} is not a time of day such as 15:00. Correct it, or delete the row."

_EPOCH = date(1970, 1, 1).toordinal()
_MONTHS = (
    "jan ιαν ene gen", "feb φεβ fev", "mar μαρ", "apr απρ abr avr", "may μαι mai mag", "jun ιουν juin giu",
    "jul ιουλ juil lug", "aug αυγ ago aou", "sep σεπ set", "oct οκτ okt ott out", "nov νοε",
    "dec δεκ dez dic",
)  # fmt: skip
_FILLERS = re.compile(r"st|nd|rd|th|of|de|(mon|tue|wed|thu|fri|sat|sun|δευ|τρι|τετ|πεμ|παρ|σαβ|κυρ)\w*")
_CLOCK = re.compile(
    r"(\d\d?)(?:[:.h](\d\d)(?::(\d\d(?:[.,]\d+)?))?)? ?(?:([apπμ])\.? ?[mμ]\.?|h)?"
    r" ?(z|utc|gmt)? ?(?:([-+])(\d\d?):?(\d\d)?(?: utc)?)?"
)


@dataclass(frozen=True, eq=False)
class Stamps:
    ticks: Ticks
    """Seconds since 1970 on the clock as written; NO_TIME for an empty cell."""
    offset: Ticks | int | None = None
    """Seconds ahead of UTC, where the file says."""
    has_clock: bool = True
    ends_days: bool = False
    """Whether 24:00 occurs, which marks the end of an hour."""
    zones: tuple[list[str], Indices] | None = None
    """Abbreviations after the times, and which each row has. What they mean depends on the station."""

    @property
    def absent(self) -> Mask:
        return np.equal(self.ticks, NO_TIME)

    @property
    def utc_if_known(self) -> Ticks:
        return self.ticks if self.offset is None else np.where(self.absent, NO_TIME, self.ticks - self.offset)


def dates(column: Column) -> Times:
    """The calendar day written in each cell as datetime64[D]; NaT where it is empty."""
    return stamps(column).ticks.view("datetime64[s]").astype("datetime64[D]")


def stamps(column: Column) -> Stamps:
    if re.search(r"\bYYMMDD", column.name, re.IGNORECASE):
        column = replace(column, cells=_with_century(column.cells))
    found = _typed(column) or _standard(column) or _counted(column) or _spelt_out(column)
    wild = ~found.absent & ((found.ticks < _EARLIEST) | (found.ticks > _LATEST))
    if wild.any():
        raise column.fault(wild.argmax(), _NOT_A_DATE)
    if found.has_clock:
        column.table.clocked.add(column.name)
    return replace(found, has_clock=column.name in column.table.clocked)


def _with_century(cells: pa.Array) -> pa.Array:
    texts = pc.utf8_trim_whitespace(cells.cast(pa.string()))
    is_last_century = pc.match_substring_regex(texts, "^(69|[7-9])")
    return pc.binary_join_element_wise(pc.if_else(is_last_century, "19", "20"), texts, "")


def stamps_from_parts(*columns: Column, before: tuple[str, ...] = ()) -> Stamps:
    """Dates from a year, a month and a day, or a year and its day. `before` are parts that all rows share."""
    combined = np.zeros(len(columns[0]), np.int64)
    for column in columns:
        combined = combined * len(column.distinct[0]) + column.distinct[1]
    _, firsts, codes = np.unique(combined, return_index=True, return_inverse=True)
    ticks = np.full(len(firsts), NO_TIME)
    for code, row in enumerate(firsts):
        cells = (texts[its_codes[row]] for texts, its_codes in (column.distinct for column in columns))
        parts = [*before, *(re.sub(r"\.0+$", "", cell) for cell in cells)]
        if all(parts):
            if len(parts) == 2:
                parts[1] = parts[1].zfill(3)
            number = day_number("-".join(parts), "year-first")
            if number is None:
                names = "year and day" if len(parts) == 2 else "year, month and day"
                raise columns[-1].fault(row, f"{names} {', '.join(parts)} are not a date. Correct them.")
            ticks[code] = number * DAY
    return Stamps(ticks[codes], has_clock=False)


def with_clock(days: Stamps, clock: Column, minute: Column | None = None) -> Stamps:
    """Join dates to a column of times of day, or of hours."""
    texts, codes = clock.distinct
    texts = _with_colons([*texts, *clock.table.first_clocks.setdefault(clock.name, texts)])[: len(texts)]
    timed = _add_clocks(clock, days.ticks // DAY * DAY, [_as_clock(text) for text in texts], codes)
    minutes = np.zeros(1) if minute is None else numbers(minute)
    if minute and (wrong := (minutes < 0) | (minutes > 59)).any():
        raise minute.fault(wrong.argmax(), "{cell} is not a minute from 0 to 59. Correct it.")
    absent = days.absent | np.array([not text for text in texts])[codes] | np.isnan(minutes)
    ticks = timed.ticks + np.nan_to_num(minutes * 60).astype(int)
    return replace(timed, ticks=np.where(absent, NO_TIME, ticks))


def _with_colons(texts: list[str]) -> list[str]:
    """Times of day whose form only the others can show."""
    texts = _from_decimal_hours(texts) or texts
    if any(map(_PART_OF_DAY.fullmatch, texts)):  # Then 0.25 is 06:00, and not 00:25.
        texts = [re.sub(r"^0[.,]25$", "6:00", text) for text in texts]
    if any(re.fullmatch(_HHMM, text) and len(text.split()[0]) > 2 for text in texts):
        texts = [re.sub(_HHMM, _with_colon, text) for text in texts]
    return texts


def _from_decimal_hours(texts: list[str]) -> list[str] | None:
    """Hours such as 13.5 and 13.75 as clocks. But 13.30 is one already, and 0.5 alone is a part of a day."""
    if not all(re.fullmatch(r"(\d\d?([.,]\d+)?)?", text) for text in texts):
        return None
    minutes = {text: 60 * float(text.replace(",", ".")) for text in texts if text}
    whole = {text: 5 * round(count / 5) for text, count in minutes.items()}
    past_the_hour = {count % 60 for count in whole.values()}
    if any(abs(minutes[text] - count) > 0.4 for text, count in whole.items()):
        return None
    if max(whole.values(), default=0) <= 60 or (past_the_hour != {0, 30} and max(past_the_hour) < 36):
        return None
    return [text and "{}:{:02}".format(*divmod(whole[text], 60)) for text in texts]


def _with_colon(hhmm: re.Match[str]) -> str:
    return "{}:{:02}".format(*divmod(int(hhmm[1]), 100)) + (hhmm[2] or "")


def filled_down(days: Stamps, clocks: Stamps, above: int) -> Stamps:
    """Give a row with no date that of the row above, if its clock is later. `above` precedes the first."""
    day, clock = (NO_TIME, NO_TIME) if above == NO_TIME else (above - above % DAY, above % DAY)
    earlier = np.r_[clock, clocks.ticks[:-1]]
    follows = days.absent & (earlier != NO_TIME) & (clocks.ticks > earlier)
    rows = np.maximum.accumulate(np.where(follows, 0, np.arange(len(follows)) + 1))
    return replace(days, ticks=np.r_[day, days.ticks][rows])


def _as_clock(text: str) -> str:
    """Undo a spreadsheet's ways of keeping a time: under some date, or as a part of a day."""
    if _PART_OF_DAY.fullmatch(text):
        return "{}:{:02}".format(*divmod(round(float(text.replace(",", ".")) * 24 * 60), 60))
    return re.sub(r"^\d{4}-\d\d-\d\d[T ]|(?<=^\d)\.0$|(?<=^\d\d)\.0$", "", text)


def _typed(column: Column) -> Stamps | None:
    kind = column.cells.type
    if pa.types.is_date(kind):
        return Stamps(_seconds(column.cells), has_clock=False)
    if not pa.types.is_timestamp(kind):
        return None
    if not kind.tz:
        return Stamps(_seconds(column.cells))
    local = _seconds(pc.local_timestamp(column.cells))
    return Stamps(local, local - _seconds(column.cells))


def _standard(column: Column) -> Stamps | None:
    """The quick way, for ISO 8601 without an offset or in UTC."""
    if not pa.types.is_string(column.cells.type):
        return None
    for zone in (None, "UTC"):
        with suppress(pa.ArrowInvalid):
            kind = pa.timestamp("s", zone)
            column.cells[:100].cast(kind)  # A cast that fails still visits every cell, slowly.
            if zone and not pc.all(pc.ends_with(column.cells, "Z")).as_py():
                return None
            longest = pc.max(pc.binary_length(column.cells)).as_py() or 0
            return Stamps(_seconds(column.cells.cast(kind)), 0 if zone else None, longest > len("2024-07-23"))
    return None


def _seconds(cells: pa.Array) -> Ticks:
    return as_numpy(cells.cast(pa.timestamp("s"), safe=False), np.int64, NO_TIME)


def _counted(column: Column) -> Stamps | None:
    """Spreadsheet day numbers, and seconds or milliseconds since 1970."""
    first = first_text(column.cells)
    found = re.fullmatch(r"(\d{5}|\d{9,10}|\d{12,13})([.,]\d+)?", first)
    if not found or re.fullmatch(r"(19|20)\d\d(0[1-9]|1[0-2])[0-3]\d[0-2]\d(\d\d)?", first):
        return None
    values, digits = numbers(column), len(found[1])
    if digits == 5:
        seconds = np.round((values - _SPREADSHEET_EPOCH) * 24 * 60) * 60
    else:
        seconds = np.round(values / (1000 if digits > 10 else 1))
    ticks = np.where(np.isnan(seconds), NO_TIME, seconds.clip(_EARLIEST - 1, _LATEST + 1)).astype(np.int64)
    if digits == 5:
        return Stamps(ticks, has_clock=bool(np.nansum(values % 1)))
    return Stamps(ticks, offset=0)


def _spelt_out(column: Column) -> Stamps:
    (days, day_codes), (clocks, clock_codes) = _split(column)
    if column.table.sheet:
        _refuse_half_swapped(column, days, day_codes)
    order = _date_order(column, days)
    ticks = np.full(len(days), NO_TIME)
    for code, text in enumerate(days):
        if (number := day_number(text, order)) is not None:
            ticks[code] = number * DAY
        elif text.casefold() not in NO_VALUE:
            as_read = f" Dates in this column are read {order}." if _fitting_orders(text) else ""
            raise column.fault((day_codes == code).argmax(), _NOT_A_DATE + as_read)
    timed = _add_clocks(column, ticks[day_codes], clocks, clock_codes)
    return replace(timed, ticks=np.where(ticks[day_codes] == NO_TIME, NO_TIME, timed.ticks))


def _refuse_half_swapped(column: Column, days: list[str], codes: Indices) -> None:
    """A spreadsheet set to the other order swaps the dates that it can, and leaves the rest as text."""
    taken = [found for text in days if (found := re.fullmatch(r"\d{4}-(\d\d)-(\d\d)", text))]
    if all(int(found[2]) <= 12 for found in taken) and any(found[1] != found[2] for found in taken):
        for code, text in enumerate(days):
            if len(_fitting_orders(text)) == 1:
                raise column.fault(
                    (codes == code).argmax(),
                    "{cell} is text, while the date cells, such as " + taken[0][0] + ", never pass the 12th. "
                    "The spreadsheet has probably swapped their day and month. Use the file that it was "
                    "made from, or import that again with the right order of day and month.",
                )


def _split(column: Column) -> list[tuple[list[str], Indices]]:
    """Days and clocks apart, since there are few distinct ones of each."""
    cells, rows = encoded(column.cells.cast(pa.string()))
    texts = pc.utf8_trim_whitespace(cells)
    if re.fullmatch(r"\d{8}[T _:]?\d{2,6}Z?", first_text(texts)):
        texts = pc.replace_substring_regex(texts, r"^(\d{8})[T _:]?(\d\d)(Z?)$", r"\1 \2:00\3")
        texts = pc.replace_substring_regex(texts, r"^(\d{8})[T _:]?(\d\d)(\d\d)(\d\d)?(Z?)$", r"\1 \2:\3\5")
    if pc.all(pc.match_substring_regex(texts, _IN_FIGURES)).as_py():  # The quick way, for the usual form.
        pairs = pc.split_pattern(texts, " ")
        parts = [pc.list_element(pairs, place) for place in as_arrow(np.arange(2))]
    else:
        parts = pc.extract_regex(texts, f"(?s){_DAY_AND_CLOCK}").flatten()
    return [(distinct, codes[rows]) for distinct, codes in map(distinct_texts, parts)]


def _add_clocks(column: Column, midnights: Ticks, clocks: list[str], codes: Indices) -> Stamps:
    parsed, zones = [], None
    marked = [_CLOCK_AND_ZONE.fullmatch(text) for text in clocks]
    if any(found and found[2] not in {"UTC", "GMT"} for found in marked):
        zones = [found[2] if found else "" for found in marked], codes
        clocks = [found[1] if found else text for found, text in zip(marked, clocks, strict=True)]
    for code, text in enumerate(clocks):
        if (clock := clock_seconds(text or "0")) is None:
            raise column.fault((codes == code).argmax(), _NOT_A_CLOCK)
        parsed.append(clock)
    seconds = np.array([second for second, _ in parsed])
    offset = None
    if any(ahead is not None for _, ahead in parsed):
        unzoned = np.array([ahead is None for _, ahead in parsed])[codes] & (midnights != NO_TIME)
        if unzoned.any():
            advice = "{cell} has no offset from UTC but others do. Write all alike."
            raise column.fault(unzoned.argmax(), advice)
        offset = np.array([ahead or 0 for _, ahead in parsed])[codes]
    return Stamps(midnights + seconds[codes], offset, any(clocks), bool((seconds == 24 * HOUR).any()), zones)


def _date_order(column: Column, days: list[str]) -> DateOrder:
    table = column.table
    if known := table.settings.date_order or table.date_orders.get(column.name):
        return known
    open_dates = [code for code, text in enumerate(days) if len(_fitting_orders(text)) == 2]
    proved: DateOrder | None = "year-first" if _begin_with_the_year(days) else _proved_order(days)
    if not proved and open_dates:
        orders = (_proved_order(_split(rows[column.name])[0][0]) for rows in table.chunks([column.name]))
        proved = next(filter(None, orders), None) or _order_in_header(column.name)
        if not proved:
            raise column.fault(
                (_split(column)[0][1] == open_dates[0]).argmax(),
                "{cell} may have the day or the month first, and no date in the file settles it. "
                "Set `date_order: day-first` or `date_order: month-first`.",
                DateOrderError,
            )
    if proved:
        table.date_orders[column.name] = proved
    return proved or "day-first"


def _begin_with_the_year(days: list[str]) -> bool:
    """24-07-01, 24-07-02 and 24-07-03 are three days in a row, and not one day of three years."""
    triples = [re.findall(r"\d\d", text) for text in days if re.fullmatch(r"\d\d\D\d\d\D\d\d", text)]
    if len(triples) < 3 or None in (day_number("-".join(each), "year-first") for each in triples):
        return False
    first_changes, _, last_changes = np.not_equal(triples[1:], triples[:-1]).mean(axis=0)
    return bool(first_changes < 0.25 and last_changes > 0.75)


def _order_in_header(header: str) -> DateOrder | None:
    found = re.search(r"\b(?<![-/.])(?:(dd|tt|jj)\W?mm|(mm)\W?dd)", header.lower())
    return None if not found else "month-first" if found[2] else "day-first"


def _proved_order(days: list[str]) -> DateOrder | None:
    return next((orders[0] for orders in map(_fitting_orders, days) if len(orders) == 1), None)


def _fitting_orders(text: str) -> list[DateOrder]:
    """The orders under which a text is a date; none where the order makes no difference."""
    orders: list[DateOrder] = ["day-first", "month-first"]
    readings = [day_number(text, order) for order in orders]
    if readings[0] == readings[1]:
        return []
    return [order for order, reading in zip(orders, readings, strict=True) if reading is not None]


@lru_cache(maxsize=100_000)
def day_number(text: str, order: DateOrder) -> int | None:
    """Days since 1970, or None if the text is no date. `order` counts only where the text leaves it open."""
    parts = [word for word in words_of(text) if not _FILLERS.fullmatch(word)]
    if len(parts) == 1 and len(parts[0]) == 8:
        parts = [parts[0][:4], parts[0][4:6], parts[0][6:]]
    if len(parts) == 2 and re.fullmatch(r"(\d\d){1,2}\D\d{3}", text):
        return _by_day_of_year(*parts)
    if len(parts) != 3:
        return None
    if len(parts[0]) == 4 and parts[0].isdigit():
        order = "year-first"
    elif not parts[0].isdigit():
        order = "month-first"
    elif not parts[1].isdigit():
        order = "day-first"
    places = {"day-first": (2, 1, 0), "month-first": (2, 0, 1), "year-first": (0, 1, 2)}[order]
    year, month, day = (parts[at] for at in places)
    try:
        return date(_year(year), _month(month), int(day)).toordinal() - _EPOCH
    except (ValueError, OverflowError):
        return None


def _by_day_of_year(year: str, day: str) -> int | None:
    with suppress(ValueError):
        if 1 <= int(day) <= 365 + isleap(_year(year)):
            return date(_year(year), 1, 1).toordinal() + int(day) - 1 - _EPOCH
    return None


def clock_seconds(text: str) -> tuple[int, int | None] | None:
    """Seconds into the day and any offset from UTC, or None if the text is no time of day."""
    found = _CLOCK.fullmatch(unicodedata.normalize("NFKC", text).casefold())
    if not found:
        return None
    hours, minutes, seconds, half, utc, sign, offset_hours, offset_minutes = found.groups("")
    hour, minute, second = int(hours), int(minutes or 0), round(float(seconds.replace(",", ".") or 0))
    if minute > 59 or second > 60 or (half and hour > 12):
        return None
    if half:
        hour = hour % 12 + (12 if half in "pμ" else 0)
    clock = hour * HOUR + minute * 60 + second
    if clock > DAY:
        return None
    if sign:
        return clock, int(f"{sign}1") * (int(offset_hours) * HOUR + int(offset_minutes or 0) * 60)
    return clock, 0 if utc else None


def _year(text: str) -> int:
    if len(text) == 2:
        return int(text) + (2000 if int(text) < 69 else 1900)
    if not 1800 <= int(text) <= 2200:
        raise ValueError(text)
    return int(text)


def _month(text: str) -> int:
    named = (number for number, stems in enumerate(_MONTHS, 1) if text.startswith(tuple(stems.split())))
    return int(text) if text.isdigit() else next(named, 0)
