"""Readings, and the rule of which source is preferred.

From the store upward, a station's readings are one table with these columns:

- `source`, `variable`: names, as categories.
- `period`: the seconds that a value covers; 0 for an instant, or where the source does not say.
- `issued`: when a forecast was issued; NaT for anything else.
- `time`: see `Variable.stamp` for readings over a period. Both times are UTC, and carry no zone.
- `value`: in the variable's own unit, and never NaN.
- `doubtful`: whether a check doubts the reading, though it is kept.

Its rows are sorted by these columns in turn. On their way into the store, readings are plain arrays.

For one station, a step in pandas costs more than the arithmetic does. So a table is built in one call where
it leaves a layer, its columns are taken out once, and the steps between work on `Columns`.
"""

from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field, replace
from datetime import date
from functools import cache
from itertools import pairwise
from typing import TYPE_CHECKING, Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from riskclass.stations import Station
from riskclass.variables import VARIABLES

if TYPE_CHECKING:  # An ingest makes no table, and starts sooner without pandas.
    import pandas as pd

Times = NDArray[np.datetime64]
Seconds = NDArray[np.int64]
Floats = NDArray[np.float64]
Mask = NDArray[np.bool_]
Columns = dict[str, NDArray[Any]]
"""Named arrays of one length."""

HOUR = 3600
DAY = 24 * HOUR


@dataclass(frozen=True, eq=False)
class Series:
    """One variable at one station from one source, in the unit that `VARIABLES` gives."""

    source: str
    station: str
    variable: str
    time: Times
    """UTC as datetime64[s], ascending, without repeats. See `Variable.stamp` for readings over a period."""
    value: Floats
    """On the way into the store NaN withdraws a stored reading; leave out what is merely absent."""
    period: int = 0
    """Seconds that each value covers; 0 for an instant, or where the source does not say."""
    issued: np.datetime64 | None = None
    """When a forecast was issued; None for anything else."""

    def __len__(self) -> int:
        return len(self.time)

    def take(self, rows: slice | NDArray[np.bool_] | NDArray[np.intp]) -> Self:
        return replace(self, time=self.time[rows], value=self.value[rows])

    def at(self, times: Times) -> Floats:
        """The values at exactly these times, with NaN where there is none."""
        rows = np.searchsorted(self.time.view(np.int64), times.view(np.int64)).clip(max=len(self) - 1)
        return np.where(self.time[rows] == times, self.value[rows], np.nan)

    def withdrawn(self) -> Self:
        """What to write in order to take these readings out of the store."""
        return replace(self, value=np.full(len(self), np.nan))

    def between(self, start: np.datetime64 | None, end: np.datetime64 | None) -> Self:
        """The readings from `start` up to, but not including, `end`."""
        if start is None and end is None:
            return self
        first = None if start is None else np.searchsorted(self.time, start)
        last = None if end is None else np.searchsorted(self.time, end)
        return self.take(slice(first, last))


@dataclass
class Batch:
    """What a source gives in one go."""

    series: list[Series] = field(default_factory=list)
    set_aside: Counter[tuple[str, str]] = field(default_factory=Counter)
    """Values that failed a check, counted by variable and reason."""
    notes: list[str] = field(default_factory=list)


def keep_last(time: Times, value: Floats) -> tuple[Times, Floats]:
    """Sort by time; where a time repeats, the value given last stands."""
    ticks = time.view(np.int64)
    if (ticks[1:] > ticks[:-1]).all():
        return time, value
    rows = _last_of_each(time)
    return time[rows], value[rows]


def _last_of_each(time: Times) -> NDArray[np.intp]:
    """The last row that has each time, in order of time."""
    ticks = time.view(np.int64)
    order = np.argsort(ticks, kind="stable")
    return order.compress(np.append(np.diff(ticks[order]) != 0, True))


def joined(parts: Sequence[Series]) -> Series:
    """Pieces of one series as a whole; later pieces win."""
    if len(parts) == 1:
        return parts[0]
    times, values = np.concatenate([p.time for p in parts]), np.concatenate([p.value for p in parts])
    time, value = keep_last(times, values)
    return replace(parts[0], time=time, value=value)


def disagree(one: Series, other: Series) -> bool:
    """Whether two series have different values for any time."""
    _, here, there = np.intersect1d(one.time, other.time, assume_unique=True, return_indices=True)
    first, second = one.value[here], other.value[there]
    return bool(((first < second) | (first > second)).any())


def as_table(series: Sequence[Series], doubtful: Mask | None = None) -> "pd.DataFrame":
    """One station's series as a table of readings, in the order given."""
    import pandas as pd

    lengths = [len(one) for one in series]
    columns = {
        "source": repeated([one.source for one in series], lengths),
        "variable": repeated([one.variable for one in series], lengths),
        "period": np.array([one.period for one in series], np.int32).repeat(lengths),
        "issued": np.array([one.issued for one in series], "datetime64[s]").repeat(lengths),
        "time": np.concatenate([np.empty(0, "datetime64[s]"), *(one.time for one in series)]),
        "value": np.concatenate([np.empty(0), *(one.value for one in series)]),
        "doubtful": np.zeros(sum(lengths), np.bool_) if doubtful is None else doubtful,
    }
    return pd.DataFrame(columns, copy=False)


def repeated(names: Sequence[str], lengths: Sequence[int]) -> "pd.Categorical":
    """A column in which each name stands as many times as its length says."""
    import pandas as pd

    distinct = tuple(sorted(set(names)))
    codes = [distinct.index(name) for name in names]
    return pd.Categorical.from_codes(codes, dtype=_categories(distinct), validate=False).repeat(lengths)


@cache
def _categories(names: tuple[str, ...]) -> "pd.CategoricalDtype":
    import pandas as pd

    return pd.CategoricalDtype(pd.Index(names, dtype="str"))


def select(columns: Columns, rows: slice | Mask | NDArray[np.intp]) -> Columns:
    return {name: column[rows] for name, column in columns.items()}


def stacked(*parts: Columns) -> Columns:
    return {name: np.concatenate([part[name] for part in parts]) for name in parts[0]}


class SeriesKey(NamedTuple):
    source: str
    variable: str
    period: int
    is_forecast: bool


Ranked = dict[SeriesKey, Columns]
"""A table of readings split into its series, the preferred first. Each has these columns."""

EMPTY_SERIES: Columns = {
    "time": np.empty(0, "M8[s]"),
    "value": np.empty(0),
    "issued": np.empty(0, "M8[s]"),
    "doubtful": np.empty(0, np.bool_),
}


def rank_series(readings: "pd.DataFrame", preference: Sequence[str] = ()) -> Ranked:
    """Split a table into series, and order them as their sources stand in the config.

    Sources since removed come last, and within a source the shorter period comes first. Each stretch of time
    is then taken from the first series that has it: by `merge` for readings, and by `first_known` for values
    worked out from each series. Forecasts keep every issue: see `latest_issues`.
    """
    if not len(readings):
        return {}
    source, variable = readings["source"].array, readings["variable"].array
    period = readings["period"].to_numpy()
    columns = {name: readings[name].to_numpy() for name in EMPTY_SERIES}
    is_forecast = not np.isnat(columns["issued"][0])
    # The rows are sorted, so each series is one slice. That is many times faster than `groupby`.
    changes = np.any([key[1:] != key[:-1] for key in (source.codes, variable.codes, period)], axis=0)
    series = {
        SeriesKey(source[at], variable[at], int(period[at]), is_forecast): select(columns, slice(at, end))
        for at, end in pairwise([0, *(np.flatnonzero(changes) + 1), len(readings)])
    }
    return in_order(series, preference)


def latest_issues(ranked: Ranked) -> Ranked:
    """For each time of a forecast, the value that was issued last."""
    return {
        key: select(series, _last_of_each(series["time"])) if key.is_forecast else series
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


def standard_offset(station: Station) -> np.timedelta64:
    """What to add to UTC for the station's local standard time."""
    return np.timedelta64(int(station.standard_offset.total_seconds()), "s")


def utc_bounds(
    station: Station, first_day: date | None, last_day: date | None
) -> tuple[np.datetime64 | None, np.datetime64 | None]:
    """When a span of the station's local standard days starts and ends."""
    offset = standard_offset(station)
    start = None if first_day is None else np.datetime64(first_day) - offset
    end = None if last_day is None else np.datetime64(last_day) + np.timedelta64(1, "D") - offset
    return start, end


def within(days: Times, first: date | None, last: date | None) -> Mask:
    """Which days are from `first` to `last`, both included."""
    return (days >= np.datetime64(first or date.min)) & (days <= np.datetime64(last or date.max))


def in_season(days: Times, season: tuple[str, str]) -> Mask:
    """Which days lie in a season given as two MM-DD texts. It may cross the new year."""
    months = days.astype("datetime64[M]")
    month_day = 100 * (months.astype(int) % 12 + 1) + (days - months) // np.timedelta64(1, "D") + 1
    first, last = (int(end.replace("-", "")) for end in season)
    after_first, before_last = month_day >= first, month_day <= last
    return np.asarray(after_first & before_last if first <= last else after_first | before_last)
