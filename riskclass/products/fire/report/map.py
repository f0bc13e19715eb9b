"""The maps of fire danger, of the terrain class and of the risk that they make together."""

from collections.abc import Iterable, Sequence
from pathlib import Path

import numpy as np

from riskclass.config.terrain import Terrain
from riskclass.geo.grid import Grid
from riskclass.i18n import N_, _
from riskclass.products.fire.report.classes import CLASS_COLOURS
from riskclass.products.fire.report.words import Wording, area_mark, class_mark
from riskclass.products.fire.surface import AreaDanger
from riskclass.products.fire.terrain.factors import CANNOT_BURN, Classes
from riskclass.products.fire.terrain.risk import PICTURE_CELLS, Ground, Risk
from riskclass.render.document import Block, Cell, Heading, PageBreak, Paragraph, SideBySide, Table, titled
from riskclass.render.gis import reprojected, write_class_geotiff
from riskclass.render.maps.base import BaseMap
from riskclass.render.maps.content import Fill, LegendEntry, MapContent, Marker, Raster, Symbol, class_image
from riskclass.render.maps.sheet import Sheet, SheetText
from riskclass.render.palette import MUTED, NO_DATA
from riskclass.render.words import name_of, percent

_WHITE = "#ffffff"
_NO_VALUE = Symbol(MUTED, hollow=True)
_HATCHED = Symbol(_WHITE, shape="s", hatched=True)
_MOST_BADGES = 300
_MOST_LETTERS = 450
_SURFACE_WIDTH = 160
_MOST_UNKNOWN_NAMED = 40
_FEWEST_CELLS_TO_FLAG = 5
"""A smaller area gets no badge just to say that it has no data."""

# Not the danger colours: this map is the same on a wet day.
GROUND_COLOURS = (NO_DATA, *CLASS_COLOURS["colour-blind"])
_BARE = "#c4c8cc"
_GROUND_NAMES = (N_("Least prone"), N_("Less prone"), N_("Average"), N_("More prone"), N_("Most prone"))
_FACTORS = {
    "fuel": N_("fuel"),
    "slope": N_("slope"),
    "aspect": N_("aspect"),
    "people": N_("nearness to people"),
}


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
    content = MapContent(_markers(words), hatched=True, fills=fills, badges=_badges(words, areas))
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
    return _sheet(words, subtitle, too_far, base, MapContent(_markers(words), rasters, hatched=True))


def surface_block(sheet: Sheet) -> Block:
    caption = _(
        "The class of every point, estimated from the nearest stations. Hatched ground is out of their reach."
    )
    return titled(_("The surface between the stations"), sheet.map_alone(caption, _SURFACE_WIDTH))


def _sheet(words: Wording, subtitle: str, no_data: str, base: BaseMap, content: MapContent) -> Sheet:
    unknown, *classes = words.classes
    legend = [_entry(each.number, each.colour, each.name, words.span(each.number)) for each in classes[::-1]]
    text = SheetText(
        words.title,
        subtitle,
        words.imprint,
        _("Danger class"),
        [*legend, LegendEntry(_HATCHED, unknown.name, no_data)],
        _key(content),
        [*_officers(words), *words.warnings],
        words.notes,
    )
    return Sheet(base, content, text)


def _officers(words: Wording) -> list[str]:
    """Their words, if the sheet has room for them."""
    if sum(map(len, words.notices)) <= _MOST_LETTERS:
        return words.notices
    return [_("The bulletin gives the officers' changes and remarks.")]


def _markers(words: Wording) -> list[Marker]:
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


def _entry(number: int, colour: str, name: str, detail: str = "") -> LegendEntry:
    return LegendEntry(Symbol(colour, str(number), "s"), name, detail)


def _key(content: MapContent) -> list[LegendEntry]:
    """Only the symbols that are on the map."""
    fills, at_stations = content.fills.values(), [marker.symbol for marker in content.markers]
    has_plus = any("+" in badge.text for badge in content.badges.values())
    entries = (
        (bool(content.badges), Symbol(_WHITE, shape="s"), _("Class of a whole area")),
        (
            any(each.striped for each in fills),
            Fill(_BARE, striped=True),
            "+ " + _("At least: partly covered") if has_plus else _("Partly covered"),
        ),
        (
            any(each.dotted for each in fills),
            Fill(_BARE, dotted=True),
            "* " + _("Doubtful or estimated data"),
        ),
        (any(each.outlined for each in fills), Fill(_BARE, outlined=True), "! " + _("Set by an officer")),
        (True, Symbol(_WHITE), _("Class at a station")),
        (any("*" in each.text for each in at_stations), Symbol(_WHITE, "*"), _("Doubtful or estimated data")),
        (_NO_VALUE in at_stations, _NO_VALUE, _("Station with no value")),
    )
    return [LegendEntry(symbol, label) for is_on_map, symbol, label in entries if is_on_map]


def risk_map(words: Wording, place: str, base: BaseMap, risk: Risk, settings: Terrain) -> Sheet:
    colours, names = words.colours, [each.name for each in words.classes[1:]]
    meaning = _("The day's weather class, raised or lowered by the terrain class.")
    text = SheetText(
        _("Fire risk with terrain: {place}").format(place=place),
        words.subtitle,
        words.imprint,
        _("Risk class"),
        _terrain_legend(colours, names),
        [LegendEntry(Symbol(_WHITE), _("Weather class at a station"))],
        [*_officers(words), *words.warnings],
        [meaning, _method(risk.ground, settings), *words.notes],
    )
    return Sheet(base, _shaded(risk.ground, risk.picture, colours, _markers(words)), text)


def ground_map(words: Wording, place: str, base: BaseMap, ground: Ground, settings: Terrain) -> Sheet:
    text = SheetText(
        _("Terrain class: {place}").format(place=place),
        _("How prone the ground is to fire, whatever the weather"),
        words.imprint,
        _("Terrain class"),
        _terrain_legend(GROUND_COLOURS, [_(name) for name in _GROUND_NAMES]),
        notes=[_method(ground, settings)],
    )
    return Sheet(base, _shaded(ground, ground.picture, GROUND_COLOURS), text)


def risk_blocks(words: Wording, sheet: Sheet, risk: Risk, settings: Terrain) -> list[Block]:
    classes = words.classes
    shares: list[list[str | Cell]] = [
        [Cell(each.label, each.colour, bold=True), percent(share, 1)]
        for each, share in zip(classes[1:], risk.shares, strict=True)
    ]
    table: list[list[str | Cell]] = [
        [classes[weather].label, *(Cell(str(number), classes[number].colour) for number in row)]
        for weather, row in enumerate(settings.risk, 1)
    ]
    by_class = Table([_("Risk class"), _("Share of ground that can burn")], shares, align="lr")
    rule = Table([_("Weather, by terrain class"), *"12345"], table, align="lccccc")
    return [
        Heading(_("Risk with terrain")),
        sheet.map_alone(_("Grey ground cannot burn, and hatched ground has no data.")),
        SideBySide([[by_class], [rule]]),
        Paragraph(_method(risk.ground, settings), small=True),
        PageBreak(),
    ]


def write_classes(
    path: Path, ground: Ground, strips: Iterable[Classes], colours: Sequence[str], about: str
) -> None:
    """Ground that cannot burn is masked, like ground without data."""
    masked = (np.where(strip == CANNOT_BURN, 0, strip) for strip in strips)
    write_class_geotiff(path, ground.grid, masked, colours, {"TIFFTAG_IMAGEDESCRIPTION": about})


def _shaded(
    ground: Ground, classes: Classes, colours: Sequence[str], markers: Sequence[Marker] = ()
) -> MapContent:
    image = class_image(classes, [*colours, _BARE])
    # Gentle, so that a shaded class is never taken for its neighbour.
    light = np.interp(ground.shade, [0, 1, 1.4], [0.5, 0.92, 1.1])[..., np.newaxis]
    image[..., :3] = (image[..., :3] * light).clip(max=255)
    bounds = ground.grid.coarsened(PICTURE_CELLS).bounds
    return MapContent(markers, [Raster(image, bounds, clipped=False)], hatched=True)


def _terrain_legend(colours: Sequence[str], names: Sequence[str]) -> list[LegendEntry]:
    entries = [_entry(number, colours[number], name) for number, name in enumerate(names, 1)]
    bare = LegendEntry(Symbol(_BARE, shape="s"), _("Cannot burn"))
    return [*reversed(entries), bare, LegendEntry(_HATCHED, _("No data"))]


def _method(ground: Ground, settings: Terrain) -> str:
    factors = ", ".join(_(_FACTORS[factor]) for factor, weight in settings.factors.items() if weight)
    words = _(
        "The terrain class is from {factors}, in cells of {metres:.0f} m. It is not a published standard."
    )
    return words.format(factors=factors, metres=ground.grid.cell)
