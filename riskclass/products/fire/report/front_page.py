"""The bulletin's first page, which must be enough on its own: the map, the worst areas and their weather."""

from bisect import bisect_right
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from itertools import accumulate

from riskclass.i18n import _, ngettext, pgettext
from riskclass.products.fire.briefing import Briefing
from riskclass.products.fire.bulletin import AreaLine, StationDanger
from riskclass.products.fire.report.words import Wording, area_mark, class_mark, covered, station_named
from riskclass.products.fire.surface import AreaDanger
from riskclass.render import document as doc
from riskclass.render.maps.lettering import shortened, wrapped
from riskclass.render.maps.marks import POINTS_PER_MM
from riskclass.render.maps.sheet import Sheet
from riskclass.render.palette import WARNING
from riskclass.render.words import DASH, fixed, name_of

# The page is shared out in mm before it is set. The sizes of type are those of document.typ.
_WIDTH, _HEIGHT = 180, 194
"""The height is what the title, the legend, the table's head and the captions leave."""
_SMALLEST_MAP, _USUAL_TABLE = 90, 45
_NAMES_TO_STATION = 2.8
_FIXED_COLUMNS, _WEATHER_COLUMN = 26, 11
_MOST_LETTERS_IN_A_ROW = 250

_Columns = dict[str, Callable[[Briefing], str]]
"""By its title, how a column spells a station's weather."""


@dataclass
class _Row:
    """Places that share a class, a change and a station."""

    danger_class: int
    mark: str
    change: int | None
    station: StationDanger | None
    names: list[str] = field(default_factory=list)

    @property
    def places(self) -> str:
        return ", ".join(self.names)

    @property
    def station_name(self) -> str:
        return shortened(name_of(self.station.station), 26) if self.station else DASH

    @property
    def briefing(self) -> Briefing | None:
        return self.station.briefing if self.station else None

    def height(self, weather_columns: int) -> float:
        station = (_WIDTH - _FIXED_COLUMNS - _WEATHER_COLUMN * weather_columns) / (1 + _NAMES_TO_STATION)
        lines = max(
            _lines(self.places, station * _NAMES_TO_STATION, 6.8, bold=True),
            _lines(self.station_name, station, 6.8),
            2 if self.briefing and self.briefing.wind_change else 1,
        )
        return 1.1 + 2.9 * lines


def front_page(words: Wording, sheet: Sheet) -> list[doc.Block]:
    callouts, rows = _callouts(words), _rows(words)
    is_striped = any(line.now.at_least for line in words.bulletin.areas)
    notes = " ".join([*([_("Striped areas are only partly covered.")] if is_striped else []), *words.notes])
    room = _HEIGHT - 3.5 * _lines(notes, _WIDTH, 7)
    for each in callouts:
        room -= 7 + 4.2 * _lines(f"{each.lead} {each.text}", _WIDTH - 7, 8.5, bold=bool(each.lead))
    # A column that no station can fill is left out.
    columns = {
        title: spell
        for title, spell in _weather_columns().items()
        if any(row.briefing and spell(row.briefing) for row in rows)
    }
    depths = list(accumulate(row.height(len(columns)) for row in rows))
    # The map gives way so that all of the highest class is named.
    highest = depths[sum(row.danger_class == rows[0].danger_class for row in rows) - 1]
    count = max(1, bisect_right(depths, min(max(_USUAL_TABLE, highest), room - _SMALLEST_MAP)))
    width = max(_SMALLEST_MAP / 2, room - depths[count - 1]) * sheet.base.width / sheet.base.height
    return [
        *callouts,
        _naming_only(rows[:count], sheet).map_alone(width=width),
        _legend(words),
        _table(words, rows[:count], columns, left_out=sum(len(row.names) for row in rows[count:])),
        doc.Paragraph(notes, small=True),
        doc.PageBreak(),
    ]


def _naming_only(rows: Sequence[_Row], sheet: Sheet) -> Sheet:
    """So small a map has room for the names of the table's stations, but not for all."""
    named = {name_of(row.station.station) for row in rows if row.station}
    markers = [each if each.label in named else replace(each, label="") for each in sheet.content.markers]
    return replace(sheet, content=replace(sheet.content, markers=markers))


def change_cell(change: int | None) -> doc.Cell:
    if not change:
        return doc.Cell(DASH if change is None else _("same"), muted=True)
    return doc.Cell(f"▲ {change}", bold=True) if change > 0 else doc.Cell(f"▼ {-change}")


def compass_point(degrees: float) -> str:
    points = pgettext("compass", "N NNE NE ENE E ESE SE SSE S SSW SW WSW W WNW NW NNW").split()
    return points[int(degrees / 22.5 + 0.5) % 16]


def _callouts(words: Wording) -> list[doc.Callout]:
    top = words.classes[words.bulletin.highest_class]
    callouts = [doc.Callout(top.readiness, words.headline, top.colour)]
    if said := " ".join(words.notices):
        callouts.append(doc.Callout(said))
    if cautions := " ".join(filter(None, [words.unreleased, *words.warnings])):
        callouts.append(doc.Callout(cautions, _("Caution."), WARNING))
    return callouts


def _legend(words: Wording) -> doc.Table:
    caption = _(
        "Squares give the class of a whole area, and circles that of a station. Hatched ground has no data."
    )
    classes = words.classes[1:]
    rows = [[doc.Cell(each.label, each.colour, bold=True) for each in classes]]
    if words.span(1):
        rows.append([doc.Cell(words.span(each.number), muted=True) for each in classes])
    return doc.Table(
        [], rows, "c" * len(classes), [1] * len(classes), f"{caption} {words.signs}".strip(), small=True
    )


def _rows(words: Wording) -> list[_Row]:
    """In order of danger. A station has a row of its own if its area's class would hide it."""
    rows: list[_Row] = []
    open_rows: dict[tuple[object, ...], _Row] = {}
    for line in (line for line in words.bulletin.areas if line.now.danger_class):
        row = open_rows.get(key := _alike(line))
        if row is None or len(row.places) > _MOST_LETTERS_IN_A_ROW:
            row = open_rows[key] = _Row(line.now.danger_class, area_mark(line.now), line.change, line.witness)
            rows.append(row)
        row.names.append(_with_coverage(line.now))
    for each in words.bulletin.above_their_areas:
        mark, name = class_mark(each.danger_class, rests_on=each.rests_on), station_named(each, _("station"))
        rows.append(_Row(each.danger_class, mark, None, each, [shortened(name, 100)]))
    return sorted(rows, key=lambda row: -row.danger_class)


def _with_coverage(area: AreaDanger) -> str:
    name = shortened(name_of(area.area), 60)
    if not area.at_least:
        return name
    return _("{area} ({share} covered)").format(area=name, share=covered(area))


def _alike(line: AreaLine) -> tuple[object, ...]:
    return area_mark(line.now), line.change, line.witness and line.witness.station.id


def _lines(text: str, width: float, size: float, bold: bool = False) -> int:
    return len(wrapped(text, width * POINTS_PER_MM, size, bold))


def _table(words: Wording, rows: Sequence[_Row], columns: _Columns, left_out: int) -> doc.Table:
    weather = [[spell(row.briefing) if row.briefing else "" for spell in columns.values()] for row in rows]
    body: list[doc.Row] = [
        [
            doc.Cell(row.mark, words.classes[row.danger_class].colour, bold=True),
            doc.Cell(row.places, bold=True),
            change_cell(row.change),
            doc.Cell(row.station_name, muted=True),
            *(cell or DASH for cell in cells),
        ]
        for row, cells in zip(rows, weather, strict=True)
    ]
    header = ["", _("Most danger first"), _("Since\nyesterday"), _("Station"), *columns]
    caption = []
    if any(row.station for row in rows):
        caption.append(
            _("An area shows its own station or, if none there reaches its class, the nearest that does.")
        )
    if any("≈" in cell for cells in weather for cell in cells):
        caption.append(_("≈ marks an estimate."))
    if left_out:
        text = ngettext(
            "{count} more place, in no greater danger, is on the next pages.",
            "{count} more places, in no greater danger, are on the next pages.",
            left_out,
        )
        caption.append(text.format(count=left_out))
    align, widths = "clcl" + "c" * len(columns), [0, _NAMES_TO_STATION, 0, 1] + [0] * len(columns)
    return doc.Table(header, body, align, widths, " ".join(caption), small=True)


def _weather_columns() -> _Columns:
    return {
        _("Wind\nkm/h"): _wind,
        _("Gusts\nkm/h"): lambda day: _whole(day.max_gust),
        _("Wind\nchange"): _wind_change,
        _("Max\n°C"): lambda day: _whole(day.max_temperature),
        _("Min\nRH %"): lambda day: _whole(day.min_humidity),
        _("Peak\nhours"): _peak_hours,
        _("Days\nsince rain"): lambda day: _whole(day.days_since_rain),
    }


def _whole(value: float | None) -> str:
    return "" if value is None else fixed(value, 0)


def _wind(day: Briefing) -> str:
    direction = "" if day.wind_direction is None else compass_point(day.wind_direction)
    speed = _whole(day.max_wind) if day.estimated_wind is None else f"≈{_whole(day.estimated_wind)}"
    return "\N{NO-BREAK SPACE}".join(filter(None, [direction, speed]))


def _wind_change(day: Briefing) -> str:
    change = day.wind_change
    return f"{change.time}\n{compass_point(change.before)}→{compass_point(change.after)}" if change else ""


def _peak_hours(day: Briefing) -> str:
    return f"{day.peak_from}–{day.peak_until}".replace(":00", "") if day.peak_from and day.peak_until else ""
