"""The maps of the terrain class, and of the risk that it makes with the weather."""

from collections.abc import Iterable, Sequence
from pathlib import Path

import numpy as np

from riskclass.config.terrain import Terrain
from riskclass.i18n import N_, _
from riskclass.products.fire.report.classes import CLASS_COLOURS
from riskclass.products.fire.report.map import (
    BARE,
    HATCHED,
    WHITE,
    class_entry,
    officers_words,
    station_markers,
)
from riskclass.products.fire.report.words import Wording
from riskclass.products.fire.terrain.factors import CANNOT_BURN, Classes
from riskclass.products.fire.terrain.risk import PICTURE_CELLS, Ground, Risk
from riskclass.render.document import Block, Cell, Heading, PageBreak, Paragraph, SideBySide, Table
from riskclass.render.gis import write_class_geotiff
from riskclass.render.maps.base import BaseMap
from riskclass.render.maps.content import LegendEntry, MapContent, Marker, Raster, Symbol, class_image
from riskclass.render.maps.sheet import Sheet, SheetText
from riskclass.render.palette import NO_DATA
from riskclass.render.words import percent

# Not the danger colours: this map is the same on a wet day.
GROUND_COLOURS = (NO_DATA, *CLASS_COLOURS["colour-blind"])
_GROUND_NAMES = (N_("Least prone"), N_("Less prone"), N_("Average"), N_("More prone"), N_("Most prone"))
_FACTORS = {
    "fuel": N_("fuel"),
    "slope": N_("slope"),
    "aspect": N_("aspect"),
    "people": N_("nearness to people"),
}


def risk_map(words: Wording, place: str, base: BaseMap, risk: Risk, settings: Terrain) -> Sheet:
    colours, names = words.colours, [each.name for each in words.classes[1:]]
    meaning = _("The day's weather class, raised or lowered by the terrain class.")
    text = SheetText(
        _("Fire risk with terrain: {place}").format(place=place),
        words.subtitle,
        words.imprint,
        _("Risk class"),
        _terrain_legend(colours, names),
        [LegendEntry(Symbol(WHITE), _("Weather class at a station"))],
        [*officers_words(words), *words.warnings],
        [meaning, _method(risk.ground, settings), *words.notes],
    )
    return Sheet(base, _shaded(risk.ground, risk.picture, colours, station_markers(words)), text)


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
    image = class_image(classes, [*colours, BARE])
    # Gentle, so that a shaded class is never taken for its neighbour.
    light = np.interp(ground.shade, [0, 1, 1.4], [0.5, 0.92, 1.1])[..., np.newaxis]
    image[..., :3] = (image[..., :3] * light).clip(max=255)
    bounds = ground.grid.coarsened(PICTURE_CELLS).bounds
    return MapContent(markers, [Raster(image, bounds, clipped=False)], hatched=True)


def _terrain_legend(colours: Sequence[str], names: Sequence[str]) -> list[LegendEntry]:
    entries = [class_entry(number, colours[number], name) for number, name in enumerate(names, 1)]
    bare = LegendEntry(Symbol(BARE, shape="s"), _("Cannot burn"))
    return [*reversed(entries), bare, LegendEntry(HATCHED, _("No data"))]


def _method(ground: Ground, settings: Terrain) -> str:
    factors = ", ".join(_(_FACTORS[factor]) for factor, weight in settings.factors.items() if weight)
    words = _(
        "The terrain class is from {factors}, in cells of {metres:.0f} m. It is not a published standard."
    )
    return words.format(factors=factors, metres=ground.grid.cell)
