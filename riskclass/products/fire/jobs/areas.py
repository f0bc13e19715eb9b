"""The areas' daily classes and the officers' decisions, as tables for `export`."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import date
from itertools import compress

import pandas as pd

from riskclass.blocks import blocks_of
from riskclass.products.fire.bulletin import days_with_a_value, surface_of
from riskclass.products.fire.calibration.saved import Calibration
from riskclass.products.fire.daily.days import StationDays
from riskclass.products.fire.jobs.publish import calibration_in_use
from riskclass.products.fire.jobs.settings import fire_settings
from riskclass.products.fire.jobs.stations import current_days
from riskclass.products.fire.surface import Interpolator, Scale
from riskclass.products.interface import Selection
from riskclass.project import Project
from riskclass.workers import spread

DAYS_IN_A_BLOCK = 200
"""So many days go to one worker, and share a grid and its weights."""

_Row = tuple[str, date, int | None, int | None, str]


def area_tables(project: Project, selection: Selection) -> Iterator[pd.DataFrame]:
    """The published classes. A day without a map has those that `map` would give it; no data has no row."""
    stations, first, last = current_days(project), selection.start or date.min, selection.end or date.max
    with_value = {day for station in stations for day in days_with_a_value(station).tolist()}
    published = {
        date.fromisoformat(path.parent.name) for path in project.config.reports.glob("????-??-??/fire.json")
    }
    days = sorted(day for day in with_value | published if first <= day <= last)
    blocks = [
        (run, [each.around(run[0], run[-1], 0) for each in stations])
        for run in map(list, blocks_of(days, DAYS_IN_A_BLOCK))
    ]
    return spread(_AreaClasses(project.for_workers(), calibration_in_use(project)).table, blocks, "Areas")


def decision_tables(project: Project, selection: Selection) -> list[pd.DataFrame]:
    first, last = selection.start or date.min, selection.end or date.max
    record = [each for each in project.store.decisions.record("fire") if first <= each.day <= last]
    rows = [
        (each.time, each.by, each.day, each.action, each.area, each.level, each.computed, each.text)
        for each in sorted(record, key=lambda each: each.time)
    ]
    table = _table(project, rows, ["time", "by", "date", "action", "area", "class", "computed_class", "text"])
    return [table.assign(time=pd.to_datetime(table["time"], utc=True).dt.as_unit("s"))]


@dataclass(frozen=True)
class _AreaClasses:
    """It can be pickled, and so handed to a worker."""

    project: Project
    calibration: Calibration

    def table(self, block: tuple[list[date], list[StationDays]]) -> pd.DataFrame:
        project, (days, stations) = self.project, block
        places, decided = [each.station for each in stations], project.store.decisions.standing("fire")
        interpolator = Interpolator(
            project.region, places, Scale(self.calibration), fire_settings(project).map
        )
        rows: list[_Row] = []
        for day in days:
            if summary := project.published("fire", day):
                is_forecast = summary["forecast_issued"] is not None
                for area in summary["areas"]:
                    marks = _marks(
                        area.get("rests_on", ()), area.get("at_least"), area.get("override"), is_forecast
                    )
                    computed = area.get("computed_class", area["class"])
                    rows.append((area["id"], day, area["class"], computed, marks))
                continue
            on_day = [each.on(day) for each in stations]
            is_forecast = any(each.issued and not each.blank for each in on_day)
            for one in surface_of(interpolator, on_day, decided.get(day)).areas:
                marks = _marks([*one.marks, "unpublished"], one.at_least, one.override, is_forecast)
                computed = one.computed_class if one.override else one.danger_class
                rows.append((one.area.id, day, one.danger_class, computed or None, marks))
        columns = ["area", "date", "class", "computed_class", "marks"]
        return _table(project, [row for row in rows if row[2]], columns).sort_values(["date", "area"])


def _marks(others: Sequence[str], *flags: object) -> str:
    return " ".join([*compress(("at_least", "overridden", "forecast"), flags), *others])


def _table(project: Project, rows: Sequence[tuple[object, ...]], columns: list[str]) -> pd.DataFrame:
    names = {area.id: area.name_in(project.config.language) for area in project.region.areas}
    table = pd.DataFrame(rows, columns=columns)
    types = {"area": "str", "name": "str", "date": "datetime64[s]", "class": "Int8", "computed_class": "Int8"}
    return table.assign(name=table["area"].map(names)).astype(types)
