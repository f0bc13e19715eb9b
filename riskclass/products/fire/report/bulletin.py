"""The fire danger bulletin: the map, the areas and the stations."""

from collections.abc import Callable, Sequence
from datetime import timedelta
from functools import cache, partial

from riskclass.config.fire_indices import LISTABLE
from riskclass.i18n import _, format_day, ngettext
from riskclass.products.fire.bulletin import AreaLine, StationDanger, StationDetail
from riskclass.products.fire.daily.clock import HOURS
from riskclass.products.fire.daily.days import MARKS, RECENT_DAYS, Basis
from riskclass.products.fire.report.front_page import change_cell, front_page
from riskclass.products.fire.report.words import (
    Wording,
    area_cell,
    basis_text,
    class_mark,
    class_name,
    covered,
    uncorrected,
)
from riskclass.render import document as doc
from riskclass.render.maps.lettering import shortened
from riskclass.render.maps.sheet import Sheet
from riskclass.render.palette import NO_DATA, tint
from riskclass.render.suspect import suspect_blocks
from riskclass.render.words import DASH, fixed, name_of, short_day

_MOST_ROWS = 500
_MOST_SUSPECT = 100

_BASIS_LETTERS = {Basis.FORECAST: "F", Basis.OBSERVED_AND_FORECAST: "O+F", Basis.MODEL: "M"}
_CAUTION_LETTERS = {
    "uncorrected": "U",
    "provisional": "P",
    "bridged": "B",
    "fixed_hour": "H",
    "from_daily": "Ed",
    "doubtful": "D",
    "from_model": "Em",
    "from_neighbours": "En",
    "as_if_dry": "R",
}


def fire_bulletin(
    words: Wording,
    sheet: Sheet,
    surface: doc.Block,
    terrain: Sequence[doc.Block],
    chances: Sequence[doc.Block],
    strips: Sequence[doc.Block],
) -> doc.Document:
    blocks: list[doc.Block] = [
        *front_page(words, sheet),
        *terrain,
        *_areas(words),
        *chances,
        surface,
        doc.titled(_("What the classes mean"), _meanings(words)),
        doc.Heading(_("Stations")),
        *_stations(words),
    ]
    if missing := words.bulletin.stations[len(words.bulletin.reporting) :]:
        blocks += [doc.Heading(_("Stations with no value")), _missing(words, missing)]
    blocks += [*_suspect(words), *strips]
    return doc.Document(words.title, words.subtitle, words.imprint, blocks)


def _areas(words: Wording) -> list[doc.Block]:
    bulletin = words.bulletin
    known = [line for line in bulletin.areas if any(each.danger_class for each in (line.now, *line.outlook))]
    blocks: list[doc.Block] = [doc.Heading(_("Areas and outlook") if bulletin.outlook else _("Areas"))]
    if known:
        blocks.append(_area_table(words, known[:_MOST_ROWS]))
    if len(known) > _MOST_ROWS:
        rest = _("These are the {count} areas in most danger; the GeoJSON file has them all.")
        blocks.append(doc.Paragraph(rest.format(count=_MOST_ROWS), small=True))
    if count := len(bulletin.areas) - len(known):
        text = ngettext(
            "{count} other area has no data: its danger is unknown, not low.",
            "{count} other areas have no data: their danger is unknown, not low.",
            count,
        )
        blocks.append(doc.Paragraph(text.format(count=count), small=True))
    return blocks + _outlook_notes(words)


def _area_table(words: Wording, lines: list[AreaLine]) -> doc.Table:
    bulletin = words.bulletin
    has_values = bulletin.calibration.has_one_scale
    header = [_("Area"), _("Class"), "", _("Since\nyesterday")]
    header += [words.mapped_index.replace(" ", "\n", 1), _("Covered")] if has_values else [_("Covered")]
    header += [format_day(day, "EEE'\n'd") for day in bulletin.outlook]
    rows: list[doc.Row] = [
        [
            name_of(line.now.area),
            area_cell(words, line.now),
            class_name(words.classes[line.now.danger_class], line.now.at_least),
            change_cell(line.change),
            *([words.value(line.now.value)] if has_values else []),
            covered(line.now),
            *(area_cell(words, later) for later in line.outlook),
        ]
        for line in lines
    ]
    align = ("lclcrr" if has_values else "lclcr") + "c" * len(bulletin.outlook)
    caption = _(
        "An area takes the class that the worst {percent:g} % of its ground reaches. "
        "Covered is the share of it within {km:g} km of a reporting station."
    ).format(percent=100 - bulletin.fire.map.area_percentile, km=bulletin.fire.map.reach_km)
    caption = f"{caption} {words.signs}".strip()
    is_dense = len(lines) > 40 or len(bulletin.outlook) > 7
    return doc.Table(header, rows, align, [3, 0, 2] + [0] * (len(align) - 3), caption, small=is_dense)


def _class_cell(words: Wording, number: int, rests_on: Sequence[str] = ()) -> doc.Cell:
    return doc.Cell(class_mark(number, rests_on=rests_on), words.classes[number].colour, bold=True)


def _outlook_notes(words: Wording) -> list[doc.Block]:
    """What each day of the outlook rests on; days that rest on the same share a line."""
    days_by_note: dict[str, list[str]] = {}
    for day, provenance in words.bulletin.outlook.items():
        parts = [f"{basis_text(provenance).capitalize()}.", words.forecast_age(provenance)]
        parts.append(uncorrected(provenance) if provenance.uncorrected else "")
        days_by_note.setdefault(" ".join(filter(None, parts)), []).append(format_day(day, "EEE d"))
    return [doc.Paragraph(note, f"{', '.join(days)}.", small=True) for note, days in days_by_note.items()]


def _meanings(words: Wording) -> doc.Table:
    no_data, *classes = words.classes
    rows: list[doc.Row] = [
        [_class_cell(words, each.number), doc.Cell(each.name, bold=True), each.meaning, each.readiness]
        for each in (*reversed(classes), no_data)
    ]
    return doc.Table([doc.Cell(_("Class"), span=2), _("Meaning"), _("Readiness")], rows, "llll", [0, 0, 1, 1])


def _stations(words: Wording) -> list[doc.Block]:
    bulletin = words.bulletin
    stations, is_daily = bulletin.reporting, bulletin.hour is None
    marks = _marks(stations)
    rows = [_station_row(words, each, with_notes=bool(marks)) for each in stations]
    header = [_("Station"), _("Area"), _("Class"), words.index]
    if bulletin.calibration.factors:
        header.append(_("Adjusted"))
    if is_daily:
        header += [_("Own\npercentile"), *(_(LISTABLE[name].label) for name in bulletin.fire.also)]
    header += [_("At"), "°C", _("RH\n%"), _("Wind\nkm/h")]
    align = "llc".ljust(len(header), "r")
    if marks:
        header.append(_("Notes"))
        align += "l"
    caption = _("The weather is that of the reading behind the value, at local time.")
    if bulletin.calibration.factors:
        caption += " " + _("The class goes by the adjusted value, which allows for the station's exposure.")
    if is_daily:
        caption += " " + _("The percentile is among the station's own days of the season.")
    if any(each.day.basis in _BASIS_LETTERS and not each.day.uncorrected for each in stations):
        caption += " " + _(
            "A forecast's or a model's value is corrected to the station's climate; its weather is not."
        )
    key = "".join(f" {letter}: {text}." for letter, text in marks.items())
    widths = [1, 1] + [0] * (len(align) - 2)
    return [doc.Paragraph(caption + key, small=True), doc.Table(header, rows, align, widths, small=True)]


def _marks(stations: list[StationDanger]) -> dict[str, str]:
    """The letters that apply to any of these stations, with their meanings."""
    bases = {each.day.basis for each in stations}
    marks = {letter: basis.text for basis, letter in _BASIS_LETTERS.items() if basis in bases}
    for caution, letter in _CAUTION_LETTERS.items():
        if any(getattr(each.day, caution) for each in stations):
            marks[letter] = _(MARKS[caution])
    return marks


def _station_row(words: Wording, danger: StationDanger, with_notes: bool) -> doc.Row:
    day, peak = danger.day, danger.day.peak
    assert peak is not None
    row: doc.Row = [
        name_of(danger.station),
        doc.Cell(name_of(danger.area) if danger.area else "", muted=True),
        _class_cell(words, danger.danger_class, danger.rests_on),
        doc.Cell(words.value(day.value), bold=True),
    ]
    if words.bulletin.calibration.factors:
        row.append(words.value(danger.score))
    if words.bulletin.hour is None:
        row.append(DASH if danger.percentile is None else str(int(danger.percentile)))
        row += [fixed(day.others.get(name), 1) for name in words.bulletin.fire.also]
    row.append(danger.peak_time or DASH)
    row += [fixed(peak.temperature, 1), fixed(peak.humidity, 0), fixed(peak.wind_speed, 0)]
    return [*row, " ".join(_marks([danger]))] if with_notes else row


def _missing(words: Wording, stations: list[StationDanger]) -> doc.Table:
    is_daily = words.bulletin.hour is None
    rows = [
        [
            name_of(each.station),
            each.day.blank.text if is_daily else _("no full reading within half an hour"),
            short_day(each.last_value) if each.last_value else DASH,
        ]
        for each in stations
    ]
    return doc.Table([_("Station"), _("Why"), _("Last value")], rows, "llr", [2, 3, 0], small=True)


def _suspect(words: Wording) -> list[doc.Block]:
    suspect, zone = words.bulletin.suspect, words.issued.tzinfo
    caption = _("What the checks found in the last {days} days.").format(days=RECENT_DAYS)
    if len(suspect) > _MOST_SUSPECT:
        more = _("These are the latest {count}; the JSON file has them all.")
        caption += " " + more.format(count=_MOST_SUSPECT)
    return suspect_blocks(suspect[:_MOST_SUSPECT], lambda at: doc.format_time(at.astimezone(zone)), caption)


def details(words: Wording) -> list[doc.Block]:
    bulletin = words.bulletin
    days = [bulletin.day - timedelta(back) for back in reversed(range(RECENT_DAYS))]
    first, last = (format_day(day, "d MMM") for day in (days[0], days[-1]))
    strips = {_("Days, {first} to {last}").format(first=first, last=last): [str(day.day) for day in days]}
    if bulletin.has_hours:
        strips = {_("Hours, local time"): [f"{hour:02}" for hour in range(HOURS)], **strips}
    scales = [doc.Strip([doc.Cell(mark, muted=True) for mark in marks]) for marks in strips.values()]
    header: list[str | doc.Strip] = ["", *strips, _("Station"), *scales]
    box = cache(partial(_box, words))
    rows = [_detail(each, box) for each in bulletin.details]
    widths = [1, 0, 0] if bulletin.has_hours else [0, 1]
    table = doc.Table(header, rows, "l" * len(widths), widths, small=True)
    title = _("Hour by hour, and recent days") if bulletin.has_hours else _("Recent days")
    return [doc.Heading(title), doc.Paragraph(_details_key(words), small=True), table]


def _details_key(words: Wording) -> str:
    bulletin = words.bulletin
    sentences = [_("Grey has no value.")]
    if bulletin.has_hours and bulletin.calibration.hourly:
        sentences.append(_("Hours have limits of their own, so one can be in a higher class than its day."))
    if any(each.hours and each.hours.is_forecast.any() for each in bulletin.details):
        sentences.append(_("Pale hours are uncorrected model weather."))
    if len(bulletin.details) < len(bulletin.stations):
        text = _("These are the {count} stations in most danger.")
        sentences.append(text.format(count=len(bulletin.details)))
    return " ".join(sentences)


def _detail(detail: StationDetail, box: Callable[..., doc.Cell]) -> list[str | doc.Strip]:
    name = shortened(name_of(detail.station), 60)
    recent = doc.Strip([box(each) for each in detail.recent])
    if detail.hours is None:
        return [name, recent]
    hours = zip(detail.hours.classes.tolist(), detail.hours.is_forecast.tolist(), strict=True)
    return [name, doc.Strip([box(*each) for each in hours]), recent]


def _box(words: Wording, danger_class: int, pale: bool = False) -> doc.Cell:
    if not danger_class:
        return doc.Cell("", tint(NO_DATA))
    colour = words.classes[danger_class].colour
    return doc.Cell(str(danger_class), tint(colour) if pale else colour)
