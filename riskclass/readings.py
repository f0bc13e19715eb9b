"""Readings, as arrays and as tables.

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
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from datetime import date
from functools import cache
from typing import TYPE_CHECKING, Any, Self

import numpy as np
from numpy.typing import NDArray

from riskclass.stations import Station

if TYPE_CHECKING:  # An ingest makes no table, and starts sooner without pandas.
    import pandas as pd

Times = NDArray[np.datetime64]
Seconds = NDArray[np.int64]
Floats = NDArray[np.float64]
Mask = NDArray[np.bool_]
Columns = dict[str, NDArray[Any]]
"""Named arrays of one length."""
Tables = list[Columns]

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


def as_tables(contents: Iterable[bytes]) -> Tables:
    """So that the cache can hold them."""
    return [{"bytes": np.frombuffer(each, np.uint8)} for each in contents]


def contents_of(tables: Tables) -> list[bytes]:
    return [table["bytes"].tobytes() for table in tables]


def keep_last(time: Times, value: Floats) -> tuple[Times, Floats]:
    """Sort by time; where a time repeats, the value given last stands."""
    ticks = time.view(np.int64)
    if (ticks[1:] > ticks[:-1]).all():
        return time, value
    rows = last_of_each(time)
    return time[rows], value[rows]


def last_of_each(time: Times) -> NDArray[np.intp]:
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


def as_table(series: Sequence[Series]) -> "pd.DataFrame":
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
        "doubtful": np.zeros(sum(lengths), np.bool_),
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
