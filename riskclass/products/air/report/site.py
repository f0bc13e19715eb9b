"""The site's air map, from the files that were published, and its charts."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from datetime import tzinfo
from typing import Any

import numpy as np

from riskclass.i18n import N_, _, format_day, ngettext
from riskclass.products.air.index import INDICES, Grade, Index
from riskclass.products.air.limits import Limit, Threshold, standard_title
from riskclass.products.air.report.compliance import as_judged, describe
from riskclass.products.air.report.words import (
    concentration,
    disclaimer,
    estimate_text,
    fault_text,
    grade_number,
    labels,
    wording_of,
)
from riskclass.products.air.statistics import PollutantHistory
from riskclass.render.document import format_time
from riskclass.render.site.content import Issue, Level, Place, PublishedDay, Summary, chart_values
from riskclass.render.site.drawing import Drawing
from riskclass.variables import VARIABLES

_STATISTICS = {
    "hour": N_("{pollutant}, each day's highest hour"),
    "8h": N_("{pollutant}, each day's highest 8-hour mean"),
    "day": N_("{pollutant}, daily mean"),
}
_THRESHOLDS = {"alert": N_("Alert threshold: {limit}."), "information": N_("Information threshold: {limit}.")}


def band_levels(index: Index) -> list[Level]:
    """Indexed by band number."""
    return [Level(number, band.colour, _(band.name)) for number, band in enumerate(wording_of(index).bands)]


def air_issue(published: PublishedDay, points: list[Summary], drawing: Drawing, zone: tzinfo) -> Issue:
    summary = published.summary
    index = INDICES[summary.get("scale", "european")]
    faults: dict[str, list[str]] = {point["station"]: [] for point in points}
    for one in summary.get("suspect", ()):
        text = fault_text(one["variable"], one["reason"], one["set_aside"])
        if text not in faults[one["station"]]:
            faults[one["station"]].append(text)
    episodes = [one for one in summary.get("thresholds", ()) if one["kind"] in _THRESHOLDS]
    suspect = [f"{point['name']}: {' '.join(own)}" for point in points if (own := faults[point["station"]])]
    return Issue(
        published.day.isoformat(),
        published.day,
        f"{format_day(published.day)} · {summary['basis']}",
        summary["headline"],
        band_levels(index)[::-1],
        [_station(index, one, faults[one["station"]], episodes, drawing) for one in points],
        published.files,
        level=summary["index"] or 0,
        warnings=_exceeded(episodes, points),
        notes=[
            *suspect,
            disclaimer(index),
            _("Issued {time}.").format(time=format_time(published.issued.astimezone(zone))),
            _(wording_of(index).shows),
            _("A + means that a missing pollutant could make the index worse."),
        ],
    )


def air_chart(history: PollutantHistory, year: int, thresholds: Sequence[Threshold]) -> dict[str, Any]:
    variable, measured = VARIABLES[history.pollutant], int(np.count_nonzero(~np.isnan(history.values)))
    return {
        "pollutant": history.pollutant,
        "title": _(_STATISTICS[history.period]).format(pollutant=variable.label),
        "unit": variable.unit,
        "values": chart_values(history.values, 2 if history.pollutant == "co" else 1),
        "limits": [
            {"value": float(limit.value) * limit.unit_size, "text": _limit_text(limit, year, count, measured)}
            for limit, count in history.days_over.items()
        ],
        "thresholds": [
            {
                "value": float(one.limit.value) if one.limit.period == history.period else None,
                "text": _rule(one),
            }
            for one in thresholds
            if one.kind in _THRESHOLDS and one.limit.pollutant == history.pollutant
        ],
    }


def _rule(threshold: Threshold) -> str:
    kind, limit, in_a_row = threshold
    run = (
        _("It takes {count} days in a row.")
        if limit.period == "day"
        else _("It takes {count} hours in a row.")
    )
    return f"{_named(kind, limit)} {run.format(count=in_a_row)}" if in_a_row > 1 else _named(kind, limit)


def _named(kind: str, limit: Limit) -> str:
    return _(_THRESHOLDS[kind]).format(limit=describe(limit))


def _exceeded(episodes: Sequence[Summary], points: Sequence[Summary]) -> list[str]:
    """A sentence for each threshold, the gravest first. It names every station, as each calls for action."""
    names, found = {point["station"]: point["name"] for point in points}, defaultdict(list)
    for one in sorted(episodes, key=lambda one: (list(_THRESHOLDS).index(one["kind"]), -one["value"])):
        if one["station"] in names:
            limit = Limit("eu", one["pollutant"], one["period"], round(one["threshold"]))
            doubt = f", {_('in doubt')}" if one.get("doubtful") else ""
            figure = as_judged(limit, one["value"])
            found[_named(one["kind"], limit)].append(f"{names[one['station']]} ({figure}{doubt})")
    words = _("{threshold} Exceeded at {stations}.")
    return [words.format(threshold=name, stations=", ".join(where)) for name, where in found.items()]


def _limit_text(limit: Limit, year: int, count: int, measured: int) -> str:
    words = ngettext(
        "{standard}: over {limit} {unit} on {count} day of the {measured} measured in 12 months.",
        "{standard}: over {limit} {unit} on {count} days of the {measured} measured in 12 months.",
        count,
    )
    standard, unit = standard_title(limit.standard, year), limit.unit
    return words.format(standard=standard, limit=limit.written, unit=unit, count=count, measured=measured)


def _station(
    index: Index,
    point: Summary,
    faults: list[str],
    episodes: Sequence[Summary],
    drawing: Drawing,
) -> Place:
    band = point["index"] or 0
    mark = (
        grade_number(
            Grade(point["at_least"], point["complete"], point.get("aqi"), point.get("estimated", False))
        )
        if point["at_least"]
        else "?"
    )
    where = drawing.locate(point["lon"], point["lat"])
    facts = [*_exceeded(episodes, [point]), *_facts(index, point), *faults]
    name, cause, advice = point["name"], point["pollutant"], _(wording_of(index).bands[band].advice)
    return Place("station", point["station"], name, where, band, mark, point["band"], facts, cause, advice)


def _facts(index: Index, point: Summary) -> Iterator[str]:
    if point["pollutant"]:
        yield _("The pollutant responsible is {pollutant}.").format(pollutant=labels([point["pollutant"]]))
    if point.get("estimated"):
        yield estimate_text(point["pollutant"])
    scales = {name: own[0] for name, own in index.scales.items() if point.get(name) is not None}
    peaks = [(labels([name]), concentration(one, point[name]), one.unit) for name, one in scales.items()]
    if peaks:
        yield _("Highest values: {values}.").format(values=", ".join(map("\N{NO-BREAK SPACE}".join, peaks)))
    if lacking := point["lacking"]:
        groups = [labels(group.split("/"), "/") for group in lacking.split(", ")]
        yield _("Missing, wholly or in part: {pollutants}.").format(pollutants=", ".join(groups))
    if point["basis"] in ("model", "mixed"):
        yield _("From a model, wholly or in part")
