"""What the lines above a table's header say of its station, clock, month and units."""

import re
from datetime import timedelta
from functools import cached_property
from math import isnan
from typing import Any

from riskclass.sources.files.headers import guessed_variable, unit_in, variable_of
from riskclass.sources.station_list import angle
from riskclass.sources.tables import Table
from riskclass.sources.tables.dates import day_number
from riskclass.sources.tables.words import BRACKETS, is_data, without_accents
from riskclass.sources.tables.zones import offset_name, zone_in, zone_named
from riskclass.sources.units import is_unit
from riskclass.variables import VARIABLES

_FOOT = 0.3048
_AFTER_KEY = r"\b\.? ?(?P<remark>[(\[][^)\]]*[)\]])? *"
_DEGREES = r"[:=]?[ \t]*(?P<value>[-+]?\d[\d.,°º'′\"″ ]*(?:[NSEW]\b)?)"
_TEXT = r"[:=] {0,3}(?P<value>[^\s:=].*?)(?:\s{2}|$)"
_FACTS = {
    fact: re.compile(rf"(?im){key}{_AFTER_KEY}{value}")
    for fact, (key, value) in {
        "lat": (r"\b(?:lat|latitud[ei]?|latitudine|breite|πλατος)", _DEGREES),
        "lon": (r"\b(?:long?|longitud[ei]?|longitudine|lange|μηκος)", _DEGREES),
        "elevation": (
            r"\b(?:elev|elevation|altitude?|station height|hohe|hojd|υψομετρο)",
            r"[:=]?[ \t]*(?P<value>-?\d+(?:[.,]\d+)?) ?(?P<unit>ft|feet)?",
        ),
        "id": (r"^(?:station|(?:station|site)[ _](?:id|code|number)|stationsnummer|codigo|κωδικος)", _TEXT),
        "name": (r"^(?:name|(?:station|site)[ _]name|site|stationsnamn|estacao|estacion|σταθμος)", _TEXT),
        "variable": (r"^(?:variable|parameter|pollutant)", _TEXT),
        "unit": (r"^(?:units?|enhet|einheit|unidad|unite)", _TEXT),
        "offset": (r"^utc_offset_seconds", r"[:=]\s*(?P<value>-?\d{1,5})$"),
        "zone": (r"^(?:time ?zone|tz|utc offset|ζωνη ωρας|zeitzone|zona horaria|fuseau horaire)", _TEXT),
    }.items()
}
_POINT = re.compile(r"(?m)^Location=(?P<lon>-?\d+\.?\d*) (?P<lat>-?\d+\.?\d*) 4326$")
_ABOUT_TIMES = re.compile(r"(?i)\b(times?|timestamps?|dates?|hours?|hora|heures?|zeit|ωρα|ωρες|utc|gmt)\b")
_ABOUT_THE_FILE = re.compile(
    r"(?i)creat|generat|download|export|updat|print|retriev|actualiz|\d:\d\d(:\d\d)? ?[A-Z]{3}"
)


class Titles:
    def __init__(self, table: Table) -> None:
        self._table = table

    @cached_property
    def _lines(self) -> list[str]:
        """Each row as a line. A row of names over a row of values adds a `name: value` line for each."""
        rows = [row for row in self._table.heading.titles if any(row)]
        lines, pairs = [], []
        for row, below in zip(rows, [*rows[1:], []], strict=False):
            cells = list(filter(None, row))
            is_pair = len(cells) == 2 and not re.search("[:=]", cells[0])
            lines.append((": " if is_pair else "," if self._table.separator == "," else " ").join(cells))
            if len(row) == len(below) and len(cells) > 2 and not any(map(is_data, row)):
                pairs += [f"{name}: {value}" for name, value in zip(row, below, strict=True)]
        return [line.lstrip("# ") for line in lines + pairs]

    @cached_property
    def _text(self) -> str:
        return "\n".join(self._lines)

    @cached_property
    def _plain_text(self) -> str:
        """Without accents, and with each letter in its place."""
        return "".join(without_accents(letter)[:1] or letter for letter in self._text.replace("º", "°"))

    def _fact(self, name: str) -> re.Match[str] | None:
        return _FACTS[name].search(self._plain_text)

    def _value(self, name: str) -> str:
        found = self._fact(name)
        return self._text[slice(*found.span("value"))].strip(" ,") if found else ""

    @property
    def station_names(self) -> list[str]:
        return list(filter(None, map(self._value, ("id", "name"))))

    @property
    def station(self) -> dict[str, Any]:
        """Those of the station list's columns that the titles give."""
        found: dict[str, Any] = {key: value for key in ("id", "name") if (value := self._value(key))}
        point = _POINT.search(self._text)
        for key, most in (("lat", 90), ("lon", 180)):
            text = point[key] if point else self._value(key)
            is_plain = re.fullmatch(r"[-+]?\d+([.,]\d+)?", text)
            degrees = float(text.replace(",", ".")) if is_plain else angle(text, key)
            if not isnan(degrees) and abs(degrees) <= most:
                found[key] = round(degrees, 6)
        if height := self._fact("elevation"):
            in_feet = height["unit"] or re.search("ft|feet", height["remark"] or "")
            found["elevation"] = round(
                float(height["value"].replace(",", ".")) * (_FOOT if in_feet else 1), 1
            )
        return found

    @property
    def variable(self) -> str | None:
        return variable_of(self._value("variable"))

    @property
    def zone(self) -> str | None:
        if seconds := self._value("offset"):
            return zone_in(offset_name(timedelta(seconds=int(seconds))))
        if stated := zone_named(self._value("zone")):
            return stated
        lines = (line for line in self._lines if _ABOUT_TIMES.search(without_accents(line)))
        return next(filter(None, (zone_in(line) for line in lines if not _ABOUT_THE_FILE.search(line))), None)

    @property
    def says_hour_ending(self) -> bool:
        return bool(re.search(r"(?i)hour[- ]ending", self._text))

    @property
    def month(self) -> tuple[str, str] | None:
        """The year and the month, if the titles name just one."""
        named = re.findall(r"\b([^\W\d]{3,}|(?<![-/.\d])\d\d?(?=/))[./,]? ?((?:19|20)\d\d)\b", self._text)
        days = {day_number(f"{year} {month} 1", "year-first"): (year, month) for month, year in named}
        days.pop(None, None)
        return next(iter(days.values())) if len(days) == 1 else None

    def legend(self, column: str) -> str:
        """What a line that begins with the column's header says of it."""
        if (
            column not in self._text
        ):  # A pattern is slow to compile, and a table may have thousands of columns.
            return ""
        found = re.search(rf"(?m)^(?:\d+-\d+ +)?{re.escape(column)}(?:\s*[:=]|\s{{2}})[\s-]*(.+)", self._text)
        return found[1] if found else ""

    def unit(self, column: str, variable: str) -> str | None:
        """From the column's legend, a `Unit=` line, or a phrase such as `WIND SPEED (km/hr)`."""
        if unit := unit_in(self.legend(column), variable):
            return unit
        if is_unit(variable, unit := self._value("unit")):
            return unit
        entry = VARIABLES[variable]
        for phrase, unit in re.findall(rf"([^\W\d][\w ]*){BRACKETS.pattern}", self._text):
            meant = variable_of(phrase) or guessed_variable(phrase)
            # A gust is in the unit of the wind, but gases may each have their own.
            is_alike = meant and entry.domain == "weather" and VARIABLES[meant].quantity == entry.quantity
            if (meant == variable or is_alike) and is_unit(variable, unit):
                return str(unit)
        return None
