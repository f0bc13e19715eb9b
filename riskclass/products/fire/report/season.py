"""The site's charts of the last year, and its calendar of the season."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from datetime import date, timedelta
from typing import Any

import numpy as np
from numpy.typing import NDArray

from riskclass.decisions import Review
from riskclass.products.fire.daily.days import Basis
from riskclass.products.fire.limits import ClassLimits
from riskclass.products.period import ReportPeriod, span_of
from riskclass.readings import Floats
from riskclass.render.site.content import Summary, chart_values, station_history
from riskclass.render.site.ledger import FOLDER, ArchivedDay, page_of
from riskclass.render.site.season import CalendarDay
from riskclass.stations import Station


@dataclass(frozen=True, eq=False)
class ClassedYear:
    """A station's values and classes on consecutive days."""

    station: Station
    values: Floats
    classes: NDArray[np.int8]
    bases: NDArray[np.int8]
    limits: ClassLimits


def fire_history(days: Sequence[date], years: Sequence[ClassedYear], index: str) -> dict[str, Any]:
    def chart(year: ClassedYear) -> dict[str, Any]:
        return {
            "title": index,
            "unit": "",
            "values": chart_values(year.values, 4),
            "classes": _digits(year.classes),
            "modelled": _digits(year.bases > Basis.OBSERVED),
            "bounds": year.limits.limits,
            "lowerIsWorse": year.limits.lower_is_worse,
        }

    return station_history(days, [(year.station, chart(year)) for year in years])


def published_marks(summary: Summary) -> list[str]:
    bases = {Basis[name.upper()] for name in summary.get("basis", ())}
    checked = summary.get("confirmed") or summary.get("issued")
    marks = _basis_marks(bases, is_over=not checked or checked[:10] > summary["date"])
    if any(area.get("override") for area in summary.get("areas", ())):
        marks.append("set")
    if (review := Review.of(summary)) and not review.is_released:
        marks.append("unreviewed")
    return marks


def computed_days(days: Sequence[date], years: Sequence[ClassedYear], today: date) -> dict[date, CalendarDay]:
    """The highest class at any station, which is what a bulletin would give. Up to today."""
    found = {}
    for at, day in enumerate(days):
        if day <= today:
            classed = [year for year in years if year.classes[at]]
            marks = _basis_marks({Basis(year.bases[at]) for year in classed}, is_over=day < today)
            found[day] = CalendarDay(max((int(year.classes[at]) for year in classed), default=0), marks)
    return found


def published_days(entries: Mapping[date, ArchivedDay]) -> dict[date, CalendarDay]:
    found = {}
    for day, entry in entries.items():
        link = page_of(day) if entry["has_page"] else f"{FOLDER}/{day:%Y-%m}.html#{day}"
        if rating := entry["ratings"].get("fire"):
            found[day] = CalendarDay(rating["level"], rating["marks"], link)
        elif "fire" in entry["withdrawals"]:
            found[day] = CalendarDay(0, ["withdrawn"], link)
    return found


def latest_season(ends: tuple[str, str], shown: date) -> list[date]:
    """The days of the last season to have opened by the day on show."""
    spans = (span_of(ReportPeriod(year), ends) for year in (shown.year, shown.year - 1))
    first, last = next(span for span in spans if span[0] <= shown)
    return [first + timedelta(ahead) for ahead in range((last - first).days + 1)]


def _basis_marks(bases: Collection[Basis], is_over: bool) -> list[str]:
    marks = ["model"] if Basis.MODEL in bases else []
    if Basis.FORECAST in bases and all(basis in (Basis.FORECAST, Basis.MODEL) for basis in bases):
        return ["forecast", *marks]
    is_part = Basis.FORECAST in bases or Basis.OBSERVED_AND_FORECAST in bases
    return ["part", *marks] if is_part or (Basis.OBSERVED in bases and not is_over) else marks


def _digits(numbers: NDArray[Any]) -> str:
    """One character a day, which keeps the page small."""
    return (numbers.astype(np.uint8) + ord("0")).tobytes().decode()
