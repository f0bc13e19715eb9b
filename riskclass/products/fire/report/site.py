"""The site's fire map, from the files that were published."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime, tzinfo
from pathlib import Path

from riskclass.config.fire_indices import LISTABLE
from riskclass.decisions import Review
from riskclass.i18n import N_, _, join_clauses, ngettext
from riskclass.products.fire.daily.days import MARKS, Basis, Blank
from riskclass.products.fire.report.chances import chance_facts
from riskclass.products.fire.report.classes import DangerClass, spell_limit
from riskclass.products.fire.report.data import raster_paths
from riskclass.products.fire.report.words import class_mark, class_name, set_by_officer
from riskclass.quality.verdicts import worded
from riskclass.render.document import format_time, review_text
from riskclass.render.site import content
from riskclass.render.site.drawing import Drawing
from riskclass.render.suspect import treatment
from riskclass.variables import VARIABLES

_MOST_SUSPECT = 8
_TERRAIN_MAP = "risk.png"
_WEATHER = (
    ("temperature", N_("{value:.0f} °C")),
    ("humidity", N_("humidity {value:.0f} %")),
    ("wind_speed", N_("wind {value:.0f} km/h")),
)


@dataclass(frozen=True)
class FireIssues:
    reports: Path
    drawing: Drawing
    classes: Sequence[DangerClass]
    zone: tzinfo

    def issue(self, published: content.PublishedDay) -> content.Issue:
        summary, key = published.summary, published.day.isoformat()
        rasters = raster_paths(self.reports / key / "fire.tif", len(self.drawing.panels))
        colours = [each.colour for each in self.classes]
        ranges = [_("Unknown, not low"), *summary["ranges"]]
        terrain = f"{key}/{_TERRAIN_MAP}"
        review = Review.of(summary)
        unreviewed = [review_text(review, self.zone)] if review and not review.is_released else []
        return content.Issue(
            key,
            published.day,
            summary["subtitle"],
            summary["headline"],
            [
                content.Level(each.number, each.colour, each.name, ranges[each.number])
                for each in self.classes[::-1]
            ],
            [self._area(area, summary) for area in summary["areas"]]
            + [self._station(station, summary) for station in summary["stations"]],
            published.files,
            level=summary["highest_class"] or 0,
            warnings=[*unreviewed, *summary["warnings"]],
            findings=list(self._suspect(summary)),
            notes=list(self._notes(published)),
            surfaces=[
                panel.surface(raster, colours)
                for panel, raster in zip(self.drawing.panels, rasters, strict=True)
                if raster.exists()
            ],
            terrain=terrain if terrain in published.files else None,
        )

    def _suspect(self, summary: content.Summary) -> Iterator[str]:
        suspect, names = (
            summary.get("suspect", []),
            {each["id"]: each["name"] for each in summary["stations"]},
        )
        for each in suspect[:_MOST_SUSPECT]:
            first, last = (datetime.fromisoformat(each[end]).astimezone(self.zone) for end in ("from", "to"))
            yield _("{station}, {variable}, from {first} to {last}: {reason} ({treatment}).").format(
                station=names[each["station"]],
                variable=_(VARIABLES[each["variable"]].label),
                first=format_time(first),
                last=format_time(last),
                reason=worded(each["reason"]),
                treatment=treatment(each["set_aside"]),
            )
        if len(suspect) > _MOST_SUSPECT:
            yield _("The bulletin lists more suspect readings.")

    def _notes(self, published: content.PublishedDay) -> Iterator[str]:
        summary = published.summary
        if signs := summary.get("signs"):
            yield signs
        yield summary["disclaimer"]
        yield _("Issued {time}.").format(time=format_time(published.issued.astimezone(self.zone)))
        if (review := Review.of(summary)) and review.is_released:
            yield review_text(review, self.zone)
        if forecast := summary["forecast_issued"]:
            moment = datetime.fromisoformat(forecast).astimezone(self.zone)
            yield _("The forecast was issued {time}.").format(time=format_time(moment))
        yield _("Limits from calibration {number}.").format(number=summary["calibration"])

    def _area(self, area: content.Summary, summary: content.Summary) -> content.Place:
        danger = self.classes[area["class"] or 0]
        at_least, override = area.get("at_least", False), area.get("override")  # Older files have neither.
        return content.Place(
            "area",
            area["id"],
            area["name"],
            self.drawing.home_of(area["id"]),
            danger.number,
            class_mark(danger.number, at_least, area.get("rests_on", ()), bool(override)),
            class_name(danger, at_least),
            list(filter(None, self._area_facts(area, summary))),
            advice=danger.readiness,
            station=area.get("station"),
            is_partial=at_least,
        )

    def _area_facts(self, area: content.Summary, summary: content.Summary) -> Iterator[str]:
        share = max(1, int(100 * area["coverage"]))
        if area.get("override"):
            yield _override(area)
        if area["class"] or not area["coverage"]:
            yield self.classes[area["class"] or 0].meaning
        if 0 < area["coverage"] < 0.995:
            yield _("Only {share} % of the area is near a reporting station.").format(share=share)
        if area["coverage"] and not area["class"]:
            yield _("That is too little for a class. The danger is unknown, not low.")
        yield _change(area["change"])
        yield from chance_facts(area, summary)
        if area["value"] is not None:
            yield f"{summary['index_label']} {spell_limit(area['value'])}"
        if area.get("rests_on"):
            yield _("The class rests on doubtful or estimated data.")

    def _station(self, station: content.Summary, summary: content.Summary) -> content.Place:
        danger = self.classes[station["class"] or 0]
        advice = danger.readiness
        if danger.number:
            readings = self._readings(station, summary["index_label"])
            facts = [danger.meaning, *readings, *chance_facts(station, summary)]
        else:
            facts = [_("No value: {reason}.").format(reason=Blank[station["missing"].upper()].text)]
        for area in summary["areas"]:
            if area["id"] == station["area"] and area.get("override"):
                words = _("An officer has set class {number} for its area. {advice}")
                advice = words.format(number=area["class"], advice=self.classes[area["class"]].readiness)
                facts.append(_override(area))
        return content.Place(
            "station",
            station["id"],
            station["name"],
            self.drawing.locate(station["lon"], station["lat"]),
            danger.number,
            class_mark(danger.number, rests_on=station.get("rests_on", ())),
            danger.name,
            facts,
            advice=advice,
        )

    def _readings(self, station: content.Summary, index: str) -> Iterator[str]:
        basis = [Basis[station["basis"].upper()].text, *(_(MARKS[mark]) for mark in station["marks"])]
        yield f"{index} {spell_limit(station['value'])} ({join_clauses(basis)})"
        peak = station["peak"] or {}
        weather = [_(text).format(value=peak[name]) for name, text in _WEATHER if peak.get(name) is not None]
        if weather:
            yield ": ".join(filter(None, [peak["time"], ", ".join(weather)]))
        if station["percentile"] is not None:
            words = _("Worse than {percent} % of this station's days of the season.")
            yield words.format(percent=int(station["percentile"]))
        for name, value in station["also"].items():
            if value is not None:
                yield f"{_(LISTABLE[name].label)} {spell_limit(value)}"


def _override(area: content.Summary) -> str:
    return set_by_officer(area["override"]["by"], area["class"], area["name"], area["override"]["reason"])


def _change(classes: int | None) -> str:
    if not classes:
        return "" if classes is None else _("The same class as the day before.")
    count = abs(classes)
    up = ngettext("Up {count} class on the day before.", "Up {count} classes on the day before.", count)
    down = ngettext("Down {count} class on the day before.", "Down {count} classes on the day before.", count)
    return (up if classes > 0 else down).format(count=count)
