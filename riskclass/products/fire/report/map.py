"""The maps of fire danger: by area, and as a surface."""

from collections.abc import Sequence

from riskclass.geo.grid import Grid
from riskclass.i18n import _
from riskclass.products.fire.report.words import Wording, area_mark, class_mark
from riskclass.products.fire.surface import AreaDanger
from riskclass.render.document import Block, titled
from riskclass.render.gis import reprojected
from riskclass.render.maps.base import BaseMap
from riskclass.render.maps.content import Fill, LegendEntry, MapContent, Marker, Raster, Symbol, class_image
from riskclass.render.maps.sheet import Sheet, SheetText
from riskclass.render.palette import MUTED
from riskclass.render.words import name_of

WHITE = "#ffffff"
_NO_VALUE = Symbol(MUTED, hollow=True)
BARE = "#c4c8cc"
HATCHED = Symbol(WHITE, shape="s", hatched=True)
_MOST_BADGES = 300
_MOST_LETTERS = 450
_SURFACE_WIDTH = 160
_MOST_UNKNOWN_NAMED = 40
_FEWEST_CELLS_TO_FLAG = 5
"""A smaller area gets no badge just to say that it has no data."""


def fire_map(words: Wording, base: BaseMap) -> Sheet:
    """Each area in the colour of its class."""
    areas = [line.now for line in words.bulletin.areas if base.shows(line.now.area.id)]
    fills = {
        each.area.id: Fill(
            words.classes[each.danger_class].colour, each.at_least, bool(each.marks), bool(each.override)
        )
        for each in areas
        if each.danger_class
    }
    content = MapContent(station_markers(words), hatched=True, fills=fills, badges=_badges(words, areas))
    return _sheet(
        words, words.subtitle, _("Too little of the area is near a reporting station"), base, content
    )


def surface_map(words: Wording, base: BaseMap, grids: Sequence[Grid]) -> Sheet:
    """The class of every cell, from which the areas take theirs."""
    rasters = []
    for classes, grid, frame in zip(words.bulletin.surface.rasters, grids, base.frames, strict=True):
        shown, bounds = reprojected(classes, grid, frame)
        rasters.append(Raster(class_image(shown, words.colours), bounds))
    too_far = _("Over {km:g} km from a reporting station").format(km=words.bulletin.fire.map.reach_km)
    subtitle = words.subtitle + " · " + _("the surface between the stations")
    return _sheet(words, subtitle, too_far, base, MapContent(station_markers(words), rasters, hatched=True))


def surface_block(sheet: Sheet) -> Block:
    caption = _(
        "The class of every point, estimated from the nearest stations. Hatched ground is out of their reach."
    )
    return titled(_("The surface between the stations"), sheet.map_alone(caption, _SURFACE_WIDTH))


def _sheet(words: Wording, subtitle: str, no_data: str, base: BaseMap, content: MapContent) -> Sheet:
    unknown, *classes = words.classes
    legend = [
        class_entry(each.number, each.colour, each.name, words.span(each.number)) for each in classes[::-1]
    ]
    text = SheetText(
        words.title,
        subtitle,
        words.imprint,
        _("Danger class"),
        [*legend, LegendEntry(HATCHED, unknown.name, no_data)],
        _key(content),
        [*officers_words(words), *words.warnings],
        words.notes,
    )
    return Sheet(base, content, text)


def officers_words(words: Wording) -> list[str]:
    """Their words, if the sheet has room for them."""
    if sum(map(len, words.notices)) <= _MOST_LETTERS:
        return words.notices
    return [_("The bulletin gives the officers' changes and remarks.")]


def station_markers(words: Wording) -> list[Marker]:
    markers = []
    for each in words.bulletin.stations:
        station, number = each.station, each.danger_class
        symbol = (
            Symbol(words.classes[number].colour, class_mark(number, rests_on=each.rests_on))
            if number
            else _NO_VALUE
        )
        markers.append(Marker(station.lon, station.lat, name_of(station), symbol))
    return markers


def _badges(words: Wording, areas: Sequence[AreaDanger]) -> dict[str, Symbol]:
    are_few = len(areas) <= _MOST_UNKNOWN_NAMED
    badges = {
        each.area.id: Symbol(words.classes[each.danger_class].colour, area_mark(each), "s")
        for each in areas
        if each.danger_class or (are_few and each.cells >= _FEWEST_CELLS_TO_FLAG)
    }
    return badges if len(badges) <= _MOST_BADGES else {}


def class_entry(number: int, colour: str, name: str, detail: str = "") -> LegendEntry:
    return LegendEntry(Symbol(colour, str(number), "s"), name, detail)


def _key(content: MapContent) -> list[LegendEntry]:
    """Only the symbols that are on the map."""
    fills, at_stations = content.fills.values(), [marker.symbol for marker in content.markers]
    has_plus = any("+" in badge.text for badge in content.badges.values())
    entries = (
        (bool(content.badges), Symbol(WHITE, shape="s"), _("Class of a whole area")),
        (
            any(each.striped for each in fills),
            Fill(BARE, striped=True),
            "+ " + _("At least: partly covered") if has_plus else _("Partly covered"),
        ),
        (
            any(each.dotted for each in fills),
            Fill(BARE, dotted=True),
            "* " + _("Doubtful or estimated data"),
        ),
        (any(each.outlined for each in fills), Fill(BARE, outlined=True), "! " + _("Set by an officer")),
        (True, Symbol(WHITE), _("Class at a station")),
        (any("*" in each.text for each in at_stations), Symbol(WHITE, "*"), _("Doubtful or estimated data")),
        (_NO_VALUE in at_stations, _NO_VALUE, _("Station with no value")),
    )
    return [LegendEntry(symbol, label) for is_on_map, symbol, label in entries if is_on_map]
