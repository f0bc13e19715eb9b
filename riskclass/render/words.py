"""Numbers, days, names and lists, as every report spells them."""

import re
from collections.abc import Iterable, Iterator
from datetime import date
from math import floor, isinf, isnan
from typing import Protocol

from riskclass.errors import listing
from riskclass.i18n import N_, _, format_day, language

DASH = "–"
"""In place of a value that is missing."""
NOT_OFFICIAL = N_("This is not an official warning.")
NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


class Named(Protocol):
    def name_in(self, language: str) -> str: ...


def name_of(place: Named) -> str:
    return place.name_in(language())


def fixed(value: float | None, decimals: int = 2) -> str:
    if value is None or isnan(value):
        return DASH
    text = "∞" if isinf(value) else f"{abs(value):.{decimals}f}"
    return f"−{text}" if value < 0 and text.strip("0.") else text


def percent(share: float, decimals: int = 0) -> str:
    return DASH if isnan(share) else f"{fixed(100 * share, decimals)}\N{NO-BREAK SPACE}%"


def half_up(value: float, decimals: int = 0) -> str:
    return f"{floor(value * 10**decimals + 0.5 + 1e-9) / 10**decimals:.{decimals}f}"


def short_day(day: date) -> str:
    return format_day(day, "d MMM y")


def weekday_names() -> list[str]:
    """Short, from Monday."""
    return [format_day(date.fromisocalendar(2024, 1, number), "EEE") for number in range(1, 8)]


def season_ends(season: tuple[str, str]) -> Iterator[str]:
    return (format_day(date.fromisoformat(f"2000-{end}"), "d MMMM") for end in season)


def in_words(items: Iterable[str], most: int = 12, last: str = "") -> str:
    """A list as a sentence has it, cut short if it is long. `last` replaces the pattern with "and"."""
    names = list(items)
    comma = "; " if any("," in name for name in names) else ", "
    if len(names) > most + 1:
        return listing([comma.join(names[:most]), *names[most:]], 1)
    if len(names) < 2:
        return "".join(names)
    return (last or _("{names} and {last}")).format(names=comma.join(names[:-1]), last=names[-1])
