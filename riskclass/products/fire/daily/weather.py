"""A station's readings as weather: one row for each temperature reading, with what was read beside it.

Weather has `time`, in seconds of local standard time since 1970; the `WEATHER_COLUMNS`, with NaN for what was
not read; `doubtful`, if the checks doubt any of them; and `issued`, the time at which the row's forecast was
issued.
"""

from collections.abc import Collection
from math import log
from typing import Any

import numpy as np
from numpy.typing import NDArray

from riskclass import features
from riskclass.products.fire.daily.days import WEATHER_COLUMNS
from riskclass.ranking import Ranked, first_known, merge
from riskclass.readings import HOUR, Columns, Floats, Mask, Seconds, select, stacked
from riskclass.variables import VARIABLES

SAME_READING = HOUR // 2
"""Variables read this many seconds apart or less belong together."""
LONGEST_MEAN = 3 * HOUR
"""Means over longer periods hide the peak, and are not used."""
ROUGHNESS = 0.03
"""The roughness length of open, level grassland, in metres."""


def at_ten_metres(ranked: Ranked, height: float, models: Collection[str]) -> Ranked:
    """The wind that was measured at this height, by the logarithmic profile. Models give it at 10 m."""
    factor = log(10 / ROUGHNESS) / log(height / ROUGHNESS)
    return {
        key: series | {"value": factor * series["value"]}
        if VARIABLES[key.variable].quantity == "speed" and key.source not in models
        else series
        for key, series in ranked.items()
    }


def as_weather(ranked: Ranked, offset: np.timedelta64) -> Columns:
    """Line up the variables. `offset` is what to add to UTC for local standard time."""
    temperature = merged(ranked, "temperature")
    time = temperature["time"].view(np.int64)
    return _read_at(time, ranked) | {"issued": temperature["issued"], "time": time + offset.astype(np.int64)}


def model_in_gaps(model: Columns, own: Columns, own_series: Ranked, offset: np.timedelta64) -> Columns:
    """The model's weather in the clock hours for which the station has no whole and sound row.

    What the station did read in such an hour replaces the model's value, so the model stands in for a dead
    sensor alone. A column such as `measured_humidity` says where.
    """
    whole = complete(own)
    taken = whole["time"][~whole["doubtful"]]
    gaps = select(model, ~np.isin(model["time"] // HOUR, taken // HOUR))
    sound = {key: select(series, ~series["doubtful"]) for key, series in own_series.items()}
    read = _read_at(gaps["time"] - offset.astype(np.int64), sound)
    for name in WEATHER_COLUMNS:
        gaps[name], gaps[f"measured_{name}"] = first_known(read[name], gaps[name]), ~np.isnan(read[name])
    return gaps


def with_gaps_filled(own: Columns, in_gaps: Columns) -> Columns:
    """The station's whole rows and the model's between them, in order of time."""
    weather = stacked(own, select(in_gaps, ~np.isin(in_gaps["time"], own["time"])))
    return select(weather, np.argsort(weather["time"]))


def is_mended(in_gaps: Columns) -> Mask:
    """Which rows of `model_in_gaps` are partly the station's and partly the model's."""
    measured = np.array([in_gaps[f"measured_{name}"] for name in WEATHER_COLUMNS])
    return np.asarray(measured.any(axis=0) & ~measured.all(axis=0))


def merged(ranked: Ranked, variable: str) -> Columns:
    """One variable's readings, less its means over long periods."""
    return merge({key: series for key, series in ranked.items() if key.period <= LONGEST_MEAN}, variable)


def _read_at(time: Seconds, ranked: Ranked) -> Columns:
    """The `WEATHER_COLUMNS` and `doubtful` at these UTC times."""

    def read(variable: str) -> tuple[Floats, Mask]:
        series = merged(ranked, variable)
        its_time = series["time"].view(np.int64)
        if np.array_equal(its_time, time):
            return series["value"], series["doubtful"]
        rows = nearest(its_time, time, SAME_READING)
        return picked(series["value"], rows), picked(series["doubtful"], rows)

    columns, doubtful = {}, {}
    for name in WEATHER_COLUMNS:
        columns[name], doubtful[name] = read(name)
    if (unknown := np.isnan(columns["humidity"])).any():
        dew_point, is_doubtful = read("dew_point")
        from_dew_point = features.relative_humidity(columns["temperature"], dew_point)
        columns["humidity"] = np.where(unknown, from_dew_point, columns["humidity"])
        doubtful["dew_point"] = unknown & is_doubtful
    return columns | {"doubtful": np.logical_or.reduce(list(doubtful.values()))}


def complete(weather: Columns, needs_wind: bool = True) -> Columns:
    """The rows that have all that an index needs."""
    lacking = np.isnan(weather["humidity"])
    if needs_wind:
        lacking |= np.isnan(weather["wind_speed"])
    return select(weather, ~lacking) if lacking.any() else weather


def picked(column: NDArray[Any], rows: NDArray[np.intp]) -> NDArray[Any]:
    """These rows of a column. Row -1 gives NaN, NaT or False, so whole numbers become floats."""
    blank = np.array([{"b": False, "M": np.datetime64("NaT", "s")}.get(column.dtype.kind, np.nan)])
    return np.concatenate([column, blank]).take(rows)


def nearest(times: Seconds, wanted: Seconds, within: int) -> NDArray[np.intp]:
    """The row of the time nearest to each wanted one (the earlier on a tie), or -1 where none is near."""
    if not len(times):
        return np.full(len(wanted), -1)
    after = np.searchsorted(times, wanted).clip(max=len(times) - 1)
    before = (after - 1).clip(min=0)
    rows = np.where(abs(wanted - times[before]) <= abs(times[after] - wanted), before, after)
    return np.where(abs(times[rows] - wanted) <= within, rows, -1)
