"""The daily air map."""

from collections import Counter

from riskclass.geo.frame import frame_around
from riskclass.geo.region import Region
from riskclass.geo.sphere import positions
from riskclass.i18n import _, format_day, ngettext
from riskclass.products.air.day import AirDay, StationAir
from riskclass.products.air.index import US
from riskclass.products.air.report import words
from riskclass.render.document import Imprint
from riskclass.render.maps.base import BaseMap
from riskclass.render.maps.content import LegendEntry, MapContent, Marker, Symbol
from riskclass.render.maps.lettering import shortened
from riskclass.render.maps.sheet import Sheet, SheetText
from riskclass.render.palette import MUTED, NO_DATA
from riskclass.render.words import name_of

_MODEL_SHAPE = "s"


def air_map(air: AirDay, region: Region, title: str, imprint: Imprint) -> Sheet:
    wording, counts = words.wording_of(air.index), Counter(one.grade.shown for one in air.stations)
    legend = []
    for number in range(len(wording.bands) - 1, 0, -1):
        band, count = wording.bands[number], counts[number]
        details = [words.aqi_range(number)] if air.index is US else []
        if count:
            details.append(ngettext("{count} station", "{count} stations", count).format(count=count))
        symbol = Symbol(band.colour, "" if air.index is US else str(number), "s")
        legend.append(LegendEntry(symbol, _(band.name), " · ".join(details)))
    common = _common_cause(air)
    covers = [
        _(wording.shows),
        _("The index covers {pollutants}.").format(pollutants=words.labels(air.covered)),
        _cause_note(common),
        words.model_note(air),
        _("Times are in local standard time."),
    ]
    subtitle = f"{format_day(air.day)} · {words.basis_of(air)}"
    notes = [words.headline(air), " ".join(filter(None, covers))]
    text = SheetText(title, subtitle, imprint, _(wording.title), legend, _key(air), notes=notes)
    base = BaseMap(region, [frame_around(*positions([one.station for one in air.stations]))], height=140)
    return Sheet(base, MapContent([_marker(one, wording, common) for one in air.stations]), text)


def _common_cause(air: AirDay) -> str | None:
    """The pollutant that is responsible at every station, if one is. The labels then leave it out."""
    causes = {one.responsible.pollutant for one in air.stations if one.responsible}
    return causes.pop() if len(causes) == 1 else None


def _cause_note(common: str | None) -> str:
    if common is None:
        return _("Labels name the pollutant responsible.")
    return _("The pollutant responsible is {pollutant} at every station.").format(
        pollutant=words.labels([common])
    )


def _marker(one: StationAir, wording: words.Wording, common: str | None) -> Marker:
    label, peak = shortened(name_of(one.station), 22), one.responsible
    if peak is None:
        symbol = Symbol(MUTED, hollow=True)
    else:
        shape = "o" if one.basis == "measured" else _MODEL_SHAPE
        symbol = Symbol(wording.bands[one.grade.shown].colour, words.grade_number(one.grade), shape)
        label += "" if common else f" · {words.labels([peak.pollutant])}"
        label += " ?" if peak.is_doubtful else ""
    return Marker(one.station.lon, one.station.lat, label, symbol)


def _key(air: AirDay) -> list[LegendEntry]:
    """Only the symbols that are on the map."""
    bounds = [one.grade for one in air.stations if "+" in words.grade_number(one.grade)]
    key = []
    if any(grade.shown for grade in bounds):
        key.append(LegendEntry(Symbol("#ffffff", "+"), _("At least this band: a pollutant is missing")))
    if not all(grade.shown for grade in bounds):
        key.append(
            LegendEntry(
                Symbol(NO_DATA, "50+" if air.index is US else "2+"),
                _("Too little measured: this band or worse"),
            )
        )
    if any(one.responsible and one.responsible.is_doubtful for one in air.stations):
        key.append(LegendEntry(Symbol("#ffffff", "?"), _("That reading is in doubt.")))
    if any(one.grade.is_estimated for one in air.stations):
        key.append(LegendEntry(Symbol("#ffffff", "≈"), _("Estimated from the stations nearby")))
    if len(air.reporting) < len(air.stations):
        key.append(LegendEntry(Symbol(MUTED, hollow=True), _("No data")))
    if any(one.basis != "measured" for one in air.reporting):
        key.append(LegendEntry(Symbol("#ffffff", shape=_MODEL_SHAPE), _("From a model, wholly or in part")))
    return key
