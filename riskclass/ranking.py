"""The rule of which source is preferred, and of which sources are a station's own."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np

from riskclass.readings import HOUR, Columns, Floats, Mask, Series, last_of_each, select, stacked
from riskclass.variables import VARIABLES


class SeriesKey(NamedTuple):
    source: str
    variable: str
    period: int
    is_forecast: bool


Ranked = dict[SeriesKey, Columns]
"""A station's series, the preferred first. Each has these columns."""

EMPTY_SERIES: Columns = {
    "time": np.empty(0, "M8[s]"),
    "value": np.empty(0),
    "issued": np.empty(0, "M8[s]"),
    "doubtful": np.empty(0, np.bool_),
}


def rank_series(
    readings: Sequence[Series], preference: Sequence[str] = (), doubtful: Sequence[Mask] = ()
) -> Ranked:
    """Order a station's series, each with its `doubtful` rows, as their sources stand in the config.

    Sources since removed come last, and within a source the shorter period comes first. Each stretch of time
    is then taken from the first series that has it: by `merge` for readings, and by `first_known` for values
    worked out from each series. Forecasts keep every issue: see `latest_issues`.
    """
    pieces = defaultdict(list)
    for at, one in enumerate(readings):
        if len(one):
            pieces[SeriesKey(one.source, one.variable, int(one.period), one.issued is not None)].append(
                {
                    "time": one.time,
                    "value": one.value,
                    "issued": np.array([one.issued], "M8[s]").repeat(len(one)),
                    "doubtful": doubtful[at] if doubtful else np.zeros(len(one), np.bool_),
                }
            )
    return in_order({key: stacked(EMPTY_SERIES, *each) for key, each in pieces.items()}, preference)


def latest_issues(ranked: Ranked) -> Ranked:
    """For each time of a forecast, the value that was issued last."""
    return {
        key: select(series, last_of_each(series["time"])) if key.is_forecast else series
        for key, series in ranked.items()
    }


def in_order(series: Ranked, preference: Sequence[str]) -> Ranked:
    """Series of one source and period keep their order."""
    place = {source: number for number, source in enumerate(preference)}
    order = sorted(series, key=lambda key: (place.get(key.source, len(place)), key.source, key.period))
    return {key: series[key] for key in order}


def merge(ranked: Ranked, variable: str) -> Columns:
    """One variable's readings in order of time, less what a preferred series has covered.

    A total covers its period, so that no rain counts twice. Any other reading covers its clock hour.
    """
    candidates = {key: series for key, series in ranked.items() if key.variable == variable}
    if len(candidates) <= 1:
        return next(iter(candidates.values()), EMPTY_SERIES)
    kept, starts, ends = [], np.empty(0, np.int64), np.empty(0, np.int64)
    for key, series in candidates.items():
        time = series["time"].view(np.int64)
        if VARIABLES[variable].stamp == "end":
            start, end = time - key.period, time
        else:
            start = time - time % HOUR
            end = start + HOUR
        # A reading is free if every kept one that starts before its end has ended by its start.
        is_free = np.searchsorted(starts, end) == np.searchsorted(ends, start, side="right")
        starts, ends = np.sort(np.append(starts, start[is_free])), np.sort(np.append(ends, end[is_free]))
        kept.append(select(series, is_free))
    merged = stacked(*kept)
    return select(merged, np.argsort(merged["time"].view(np.int64), kind="stable"))


def first_known(preferred: Floats, other: Floats) -> Floats:
    """The preferred values, with the others in their gaps."""
    return np.where(np.isnan(preferred), other, preferred)


SUPERSEDED = ", formerly "
"""Joins a source's name to that of a model which it no longer asks for."""


@dataclass(frozen=True)
class Provenance:
    """Which sources make a station's own readings, and which are models that stand in for it."""

    preference: tuple[str, ...]
    models: tuple[str, ...]
    modelled_variables: tuple[str, ...]
    """Those that the station takes from a model by preference, or for want of an instrument."""
    has_model: bool

    @classmethod
    def of(
        cls, held: Collection[tuple[str, str, bool]], preference: Sequence[str], models: Collection[str]
    ) -> Self:
        """Work it out from the (source, variable, is a forecast) that the store holds for the station."""
        first_choice: dict[str, str] = {}
        for preferred in preference:
            for source, variable, is_forecast in held:
                if source == preferred and not is_forecast:
                    first_choice.setdefault(_sensor(variable), source)
        return cls(
            tuple(preference),
            tuple(sorted(models)),
            tuple(sorted(variable for variable, source in first_choice.items() if source in models)),
            any(source in models or is_forecast for source, _, is_forecast in held),
        )

    @property
    def is_model_point(self) -> bool:
        return "temperature" in self.modelled_variables

    def own(self, ranked: Ranked) -> Ranked:
        # Any source may fill a gauge's gaps: without rain the carried indices would stop.
        may_be_modelled = {"rain", *self.modelled_variables}
        return {
            key: series
            for key, series in ranked.items()
            if key.source not in self.models or _sensor(key.variable) in may_be_modelled
        }

    def model(self, ranked: Ranked, forecasts: Ranked) -> Ranked:
        """The latest forecasts, then the models' archives."""
        modelled = forecasts | {key: series for key, series in ranked.items() if key.source in self.models}
        return {key: series for key, series in modelled.items() if SUPERSEDED not in key.source}


def _sensor(variable: str) -> str:
    """The variable that stands for all that one instrument tells."""
    name = VARIABLES[variable].extreme_of or variable
    return {"dew_point": "humidity", "wind_gust": "wind_speed", "wind_direction": "wind_speed"}.get(
        name, name
    )
