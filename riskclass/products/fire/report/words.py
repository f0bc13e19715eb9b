"""The sentences that the fire map, the bulletin and the GIS files share."""

from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime
from functools import cached_property
from math import floor, log10
from typing import Any

import numpy as np

from riskclass.config.looks import Looks
from riskclass.decisions import Review
from riskclass.errors import listing
from riskclass.i18n import N_, _, format_day, join_clauses, ngettext
from riskclass.products.fire.bulletin import Bulletin, DayBasis, StationDanger
from riskclass.products.fire.daily.days import RECENT_DAYS, Basis
from riskclass.products.fire.report.classes import DangerClass, danger_classes
from riskclass.products.fire.surface import AreaDanger, may_be_higher
from riskclass.render.document import Cell, Imprint, format_time, review_text
from riskclass.render.words import NOT_OFFICIAL, fixed, name_of, season_ends, short_day

_RESTS_ON = {"doubtful": N_("on doubtful readings"), "estimated": N_("on estimated data")}
_CAUTIONS = {
    "doubtful": N_("The highest class rests on doubtful readings at {stations}."),
    "estimated": N_("The highest class rests on estimates for missing readings at {stations}."),
}
_MARKED = {
    "doubtful": N_("Some readings are doubtful at {stations}."),
    "estimated": N_("Missing readings were estimated at {stations}."),
}
_STAMPS = {"draft": N_("draft"), "unreviewed": N_("unreviewed")}
_SHIFTS = {
    "wind_speed": N_("wind {shift} km/h"),
    "temperature": N_("temperature {shift} °C"),
    "humidity": N_("humidity {shift} points"),
}
_STALE_HOURS = 24
_MOST_NAMED = 6
_MOST_IN_HEADLINE = 10


@dataclass(frozen=True)
class Wording:
    bulletin: Bulletin
    place: str
    looks: Looks
    issued: datetime
    credits: list[str]
    replaces: datetime | None = None
    review: Review | None = None
    shifts: Mapping[str, float] | None = None
    """For a scenario, what was added to each variable."""

    @cached_property
    def classes(self) -> list[DangerClass]:
        return danger_classes(self.looks)

    @property
    def colours(self) -> list[str]:
        return [each.colour for each in self.classes]

    @property
    def index(self) -> str:
        return self.bulletin.fire.entry.label

    @property
    def mapped_index(self) -> str:
        """What the limits and the areas' values are values of."""
        if self.bulletin.calibration.factors:
            return _("Adjusted {index}").format(index=self.index)
        return self.index

    @property
    def title(self) -> str:
        return _("Fire danger: {place}").format(place=self.place)

    @property
    def subtitle(self) -> str:
        when = format_day(self.bulletin.day)
        if self.bulletin.hour is not None:
            when = _("{day}, {hour:02}:00 local time").format(day=when, hour=self.bulletin.hour)
        if self.shifts:
            shifts = (_(_SHIFTS[name]).format(shift=f"{shift:+g}") for name, shift in self.shifts.items())
            return f"{when} · {_('scenario')}: {', '.join(shifts).replace('-', '−')}"
        return f"{when} · {basis_text(self.bulletin.provenance)}"

    @property
    def imprint(self) -> Imprint:
        disclaimer = f"{_(NOT_OFFICIAL)} {_(self.bulletin.fire.entry.leaves_out)}"
        stamp = _(_STAMPS.get(self.review.state, "")) if self.review else ""
        watermark = " · ".join(filter(None, [self.watermark, stamp])) or None
        return Imprint(self.issued, self.credits, disclaimer, watermark, self.replaces, self.review)

    @property
    def unreleased(self) -> str:
        """Empty unless the map needs an officer's word, and lacks it."""
        return review_text(self.review, None) if self.review and not self.review.is_released else ""

    @property
    def watermark(self) -> str | None:
        return (
            " · ".join(filter(None, [self.looks.shown_watermark, _("scenario") if self.shifts else ""]))
            or None
        )

    @property
    def description(self) -> str:
        """What a GIS file says of itself."""
        parts = (self.imprint.watermark, self.title, self.subtitle, self.imprint.disclaimer)
        return " · ".join(filter(None, [*parts, join_clauses(self.credits)]))

    def value(self, value: float) -> str:
        """With the decimals that suit the size of this index."""
        largest = max(map(abs, self.bulletin.limits.limits))
        return fixed(value, max(0, 2 - floor(log10(largest))))

    def span(self, danger_class: int) -> str:
        """The values of the index that a class stands for; nothing where limits are local."""
        if not danger_class or not self.bulletin.calibration.has_one_scale:
            return ""
        limits = self.bulletin.limits
        if danger_class == 1:
            words = _("{index} above {limit}") if limits.lower_is_worse else _("{index} below {limit}")
        else:
            words = _("{index} up to {limit}") if limits.lower_is_worse else _("{index} from {limit}")
        limit = rounded_limits(limits.limits)[max(0, danger_class - 2)]
        return words.format(index=self.mapped_index, limit=limit)

    @property
    def headline(self) -> str:
        """Where the highest class is: in whole areas, in areas that are partly covered, and at stations."""
        top, areas = self.classes[self.bulletin.highest_class], self.bulletin.worst_areas
        whole, partly = (
            [area_named(each) for each in areas if may_be_higher(top.number, each.at_least) == is_so]
            for is_so in (False, True)
        )
        peaks = self.bulletin.local_peaks
        stations = [station_named(each) for each in peaks]
        # A station whose area has no class, or that has no area, stands above nothing.
        classed = {line.now.area for line in self.bulletin.areas if line.now.danger_class}
        at_stations = (
            _("Locally, class {number} ({name}) at {places}.")
            if areas and any(each.area in classed for each in peaks)
            else _("Class {number} ({name}) at {places}.")
        )
        sentences = (
            (_("Class {number} ({name}) in {places}."), whole),
            (_("At least class {number} ({name}) in {places}."), partly),
            (at_stations, stations),
        )
        return " ".join(
            words.format(number=top.number, name=top.name, places=listing(names, _MOST_IN_HEADLINE))
            for words, names in sentences
            if names
        )

    @property
    def signs(self) -> str:
        """The key to those signs beside a class that are in use."""
        areas = [each for line in self.bulletin.areas for each in (line.now, *line.outlook)]
        sentences = []
        if any(may_be_higher(each.danger_class, each.at_least) for each in areas):
            sentences.append(_("+ means at least: it is the class of the part of an area that is covered."))
        if any(each.marks for each in areas) or any(each.rests_on for each in self.bulletin.stations):
            sentences.append(_("* marks a class that rests on doubtful or estimated data."))
        if any(each.override for each in areas):
            sentences.append(_("! marks a class that an officer has set."))
        return " ".join(sentences)

    @property
    def notices(self) -> list[str]:
        """What the officers have changed and said. Areas that share a reason share a sentence."""
        alike: dict[tuple[str, int, str], list[str]] = defaultdict(list)
        for each in self.bulletin.overridden:
            assert each.override
            computed = _("{area} (computed: {number})").format(
                area=name_of(each.area), number=each.computed_class
            )
            name = computed if each.computed_class else name_of(each.area)
            alike[each.override.by, each.danger_class, each.override.text].append(name)
        notices = [
            set_by_officer(by, number, listing(names, _MOST_NAMED), reason)
            for (by, number, reason), names in alike.items()
        ]
        if remark := self.bulletin.remark:
            notices.append(_("Remark by {by}: {text}").format(by=remark.by, text=_ended(remark.text)))
        return notices

    @property
    def warnings(self) -> list[str]:
        """What should make a reader trust this day's map less."""
        provenance, warnings = self.bulletin.provenance, []
        if self.shifts:
            warnings.append(_("This is a scenario: the weather is supposed, not observed or forecast."))
        if not self.bulletin.in_season:
            opens, closes = season_ends(self.bulletin.calibration.season)
            words = _("Out of season: the limits are for {opens} to {closes}.")
            warnings.append(words.format(opens=opens, closes=closes))
        if self._is_stale(provenance):
            warnings.append(self.forecast_age(provenance))
        if provenance.uncorrected:
            warnings.append(uncorrected(provenance))
        warnings += _naming_marked(self.bulletin.headline_rests_on, _CAUTIONS)
        if count := sum(each.day.provisional for each in self.bulletin.reporting):
            words = ngettext(
                "Provisional at {count} station, where the index is still settling.",
                "Provisional at {count} stations, where the index is still settling.",
                count,
            )
            warnings.append(words.format(count=count))
        return warnings

    @property
    def notes(self) -> list[str]:
        provenance, count = self.bulletin.provenance, len(self.bulletin.stations)
        words = _("Stations with a value: {reporting} of {count} ({bases}).")
        bases = ", ".join(f"{basis.text}: {stations}" for basis, stations in sorted(provenance.bases.items()))
        notes = [self._statistic, words.format(reporting=provenance.bases.total(), count=count, bases=bases)]
        if provenance.issued and not self._is_stale(provenance):
            notes.append(self.forecast_age(provenance))
        if all(each.day.fixed_hour for each in self.bulletin.reporting):
            notes.append(_("The stations are read once an afternoon, so the day's worst may be higher."))
        if count := sum(each.day.from_daily for each in self.bulletin.reporting):
            words = ngettext(
                "At {count} station it is estimated from the day's highest and lowest readings.",
                "At {count} stations it is estimated from the day's highest and lowest readings.",
                count,
            )
            notes.insert(1, words.format(count=count))
        if len(self.bulletin.headline_rests_on) < sum(
            bool(each.rests_on) for each in self.bulletin.reporting
        ):
            notes += _naming_marked(self.bulletin.reporting, _MARKED)
        if names := list(dict.fromkeys(name_of(at) for at, one in self.bulletin.suspect if one.set_aside)):
            words = _(
                "Readings of the last {days} days were set aside at {stations}; the bulletin lists them."
            )
            notes.append(words.format(days=RECENT_DAYS, stations=listing(names, _MOST_NAMED)))
        return [*notes, self._calibration]

    def forecast_age(self, provenance: DayBasis) -> str:
        if provenance.issued is None:
            return ""
        hours = self._age(provenance.issued)
        words = ngettext(
            "The forecast was issued {time}, and is {hours} hour old.",
            "The forecast was issued {time}, and is {hours} hours old.",
            hours,
        )
        return words.format(time=format_time(provenance.issued.astimezone(self.issued.tzinfo)), hours=hours)

    def _age(self, moment: datetime) -> int:
        return max(0, round((self.issued - moment).total_seconds() / 3600))

    def _is_stale(self, provenance: DayBasis) -> bool:
        return provenance.issued is not None and self._age(provenance.issued) > _STALE_HOURS

    @property
    def _statistic(self) -> str:
        if self.bulletin.hour is not None and self.bulletin.calibration.hourly:
            words = _("{title} ({index}) at this hour, on hourly limits: not comparable with a daily map.")
        elif self.bulletin.hour is not None:
            words = _("{title} ({index}) at this hour.")
        elif self.bulletin.fire.has_hourly_values:
            words = _("{title} ({index}) at its worst in the day.")
        else:
            words = _("{title} ({index}) for the day.")
        return words.format(title=_(self.bulletin.fire.entry.title), index=self.index)

    @property
    def _calibration(self) -> str:
        calibration = self.bulletin.calibration
        words = {
            "shared": _("Limits from calibration {number} of {day}."),
            "adjusted": _(
                "Limits from calibration {number} of {day}, for the index adjusted to each station."
            ),
            "zone": _("Each zone has its own limits, from calibration {number} of {day}."),
            "station": _("Each station has its own limits, from calibration {number} of {day}."),
        }[calibration.scope]
        return words.format(number=calibration.number, day=short_day(calibration.created.date()))


def _naming_marked(stations: Sequence[StationDanger], sentences: Mapping[str, str]) -> list[str]:
    return [
        _(words).format(stations=listing(names, _MOST_NAMED))
        for kind, words in sentences.items()
        if (names := [name_of(each.station) for each in stations if kind in each.rests_on])
    ]


def basis_text(provenance: DayBasis) -> str:
    bases = set(provenance.bases)
    if Basis.OBSERVED_AND_FORECAST in bases or {Basis.OBSERVED, Basis.FORECAST} <= bases:
        return Basis.OBSERVED_AND_FORECAST.text
    if bases == {Basis.OBSERVED, Basis.MODEL}:
        return _("observed and model weather")
    return max(bases).text


def uncorrected(provenance: DayBasis) -> str:
    return ngettext(
        "Model weather is uncorrected at {count} station.",
        "Model weather is uncorrected at {count} stations.",
        provenance.uncorrected,
    ).format(count=provenance.uncorrected)


def rounded_limits(limits: Sequence[float]) -> list[str]:
    """To three figures, or to as many as keep them apart."""
    for figures in range(3, 18):
        texts = [np.format_float_positional(limit, figures, fractional=False, trim="-") for limit in limits]
        if len(set(texts)) == len(set(limits)):
            break
    return texts


def class_mark(
    danger_class: int, at_least: bool = False, rests_on: Collection[str] = (), is_set: bool = False
) -> str:
    plus = "+" if may_be_higher(danger_class, at_least) else ""
    return f"{danger_class or '?'}{plus}{'*' if rests_on else ''}{'!' if is_set else ''}"


def area_mark(area: AreaDanger) -> str:
    return class_mark(area.danger_class, area.at_least, area.marks, bool(area.override))


def covered(area: AreaDanger) -> str:
    """Rounded down, so that only the whole is 100 %."""
    share = int(100 * area.coverage)
    return f"{'<1' if area.coverage and not share else share}\N{NO-BREAK SPACE}%"


def area_cell(words: Wording, area: AreaDanger) -> Cell:
    return Cell(area_mark(area), words.classes[area.danger_class].colour, bold=True)


def class_name(danger: DangerClass, at_least: bool) -> str:
    if may_be_higher(danger.number, at_least):
        return _("{name}, at least").format(name=danger.name)
    return danger.name


def qualified(place: Mapping[str, Any], *remarks: str) -> str:
    """The name of an area or a station of fire.json, with what a reader must know of its class."""
    at_least = [_("at least")] if may_be_higher(place["class"], place.get("at_least", False)) else []
    is_set = [_("set by an officer")] if place.get("override") else []
    return _with_remarks(place["name"], place.get("rests_on", ()), *remarks, *at_least, *is_set)


def area_named(area: AreaDanger, *remarks: str) -> str:
    is_set = [_("set by an officer")] if area.override else []
    return _with_remarks(name_of(area.area), area.marks, *remarks, *is_set)


def station_named(danger: StationDanger, *remarks: str) -> str:
    outside = [] if danger.area else [_("outside the mapped areas")]
    return _with_remarks(name_of(danger.station), danger.rests_on, *remarks, *outside)


def _with_remarks(name: str, rests_on: Collection[str], *remarks: str) -> str:
    remarks += tuple(_(_RESTS_ON[kind]) for kind in rests_on)
    return f"{name} ({', '.join(remarks)})" if remarks else name


def set_by_officer(by: str, number: int, areas: str, reason: str) -> str:
    words = _("{by} set class {number} for {areas}: {reason}")
    return words.format(by=by, number=number, areas=areas, reason=_ended(reason))


def _ended(text: str) -> str:
    return text if text[-1] in ".!?…;" else f"{text}."
