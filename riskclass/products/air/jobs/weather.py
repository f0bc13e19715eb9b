"""The weather at an air station: its own, or else the nearest station's."""

from collections import defaultdict
from collections.abc import Collection
from dataclasses import dataclass
from datetime import date

import pandas as pd

from riskclass.geo.sphere import nearest, positions, unit_vectors
from riskclass.project import Project
from riskclass.quality.checked import CheckedStation
from riskclass.ranking import merge
from riskclass.readings import standard_offset, utc_bounds
from riskclass.stations import Station
from riskclass.variables import VARIABLES

REACH_KM = 50
_WEATHER = [name for name, variable in VARIABLES.items() if variable.domain == "weather"]


@dataclass(frozen=True)
class LocalWeather:
    """It pickles, so a worker can be handed one."""

    station: Station
    """Where it was read."""
    km: float
    preference: list[str]
    checked: CheckedStation

    def hourly(self, first: date, last: date) -> pd.DataFrame:
        """A column for each variable, with the first reading of each hour of standard time that has one."""
        ranked = self.checked.ranked(self.preference, _WEATHER, *utc_bounds(self.station, first, last))
        columns = {}
        for name in dict.fromkeys(key.variable for key in ranked):
            series = merge(ranked, name)
            hours = pd.DatetimeIndex(series["time"] + standard_offset(self.station)).floor("h")
            by_hour = pd.Series(series["value"], hours).groupby(level=0)
            columns[name] = by_hour.sum() if VARIABLES[name].is_total else by_hour.first()
        return pd.DataFrame(columns, index=None if columns else pd.DatetimeIndex([]))


def local_weather(
    project: Project, needed: Collection[str], first: date, last: date
) -> dict[str, LocalWeather]:
    """By station id, from the nearest within `REACH_KM` that has these variables in the period."""
    held = defaultdict(set)
    for span in project.store.log.spans():
        if not span.forecast and span.first.date() <= last and span.last.date() >= first:
            held[span.station].add(span.variable)
    stations = list(project.stations.values())
    able = [one for one in stations if held[one.id] >= set(needed)]
    if not able:
        return {}
    which, metres = nearest(unit_vectors(*positions(stations)), unit_vectors(*positions(able)), 1)
    checked, found = project.checked(), {}
    for station, at, km in zip(stations, which.ravel(), metres.ravel() / 1000, strict=True):
        source = station if station in able else able[at]
        if km <= REACH_KM:
            found[station.id] = LocalWeather(source, float(km), project.config.preference, checked[source.id])
    return found
