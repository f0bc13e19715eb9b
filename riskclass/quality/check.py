"""What a check is given, and what it answers. A check is a function that yields findings."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, fields
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from riskclass.quality.windows import Rows, extremes
from riskclass.readings import DAY, HOUR, Floats, Mask, Seconds, Series
from riskclass.variables import VARIABLES, Rules

REACH = 40 * DAY
"""No reading further off than this may bear on a sensor check's finding, through earlier checks or not.

So the days around new readings are checked again, and no others.
"""
DAYS_BEHIND = 1100
DAYS_AHEAD = 90
"""The same for a comparison: the days before and after a day that may bear on it."""
FIRST_DAYS = 360
"""A new series has no past to be judged by, so this many of its first days may all bear on each other."""

Dates = NDArray[np.int64]
"""Days since 1970, without a gap."""

Nearby = Callable[[str, int, int], Iterator[Series]]
"""A variable's unchecked series at the stations close by, between two seconds. It reads the store."""


class Finding(NamedTuple):
    reason: str
    """A few words for the user, marked with `N_`."""
    rows: Mask
    """Which of the sensor's readings, or of the days."""
    set_aside: bool = True
    """Otherwise they are only doubtful: they are used, and what rests on them is marked."""


@dataclass(frozen=True)
class Sensor:
    """One measured series, less what earlier checks have set aside. Its readings come at any time step."""

    series: Series
    offset: int
    """The seconds to add to UTC for local standard time."""
    others: Sequence[Series] = ()
    """The station's measured series, the preferred first."""
    nearby: Nearby | None = None

    @property
    def variable(self) -> str:
        return self.series.variable

    @property
    def value(self) -> Floats:
        return self.series.value

    @cached_property
    def time(self) -> Seconds:
        return self.series.time.view(np.int64)

    @cached_property
    def gaps(self) -> Seconds:
        """The seconds from each reading to the next."""
        return np.diff(self.time)

    @cached_property
    def changes(self) -> Floats:
        """How much each reading differs from the next, without the sign."""
        changes = np.diff(self.value)
        return np.abs(changes, out=changes)

    @property
    def rules(self) -> Rules:
        return VARIABLES[self.variable].rules

    def beside(self, variable: str, rows: Rows | slice = slice(None)) -> Floats:
        """Another variable at the times of these readings, with NaN where it was not read."""
        wanted = self.time[rows]
        if not len(wanted) or (other := self.other(variable)) is None:
            return np.full(len(wanted), np.nan)
        if self._is_in_step(other, rows):
            return other.value[rows]
        return other.at(wanted.view("M8[s]"))

    def extremes_of(self, variable: str, first: Rows, last: Rows) -> tuple[Floats, Floats]:
        """Another variable's lowest and highest value during each stretch. It takes two readings."""
        if not len(first) or (other := self.other(variable)) is None:
            return np.full(len(first), np.nan), np.full(len(first), np.nan)
        if not (self._is_in_step(other, first) and self._is_in_step(other, last)):
            time = other.time.view(np.int64)
            first, last = time.searchsorted(self.time[first]), time.searchsorted(self.time[last], "right") - 1
        return extremes(other.value, first, np.where(last > first, last, -1))

    def _is_in_step(self, other: Series, rows: Rows | slice) -> bool:
        """Whether these rows have the same times in both series, which spares a search."""
        return len(other) == len(self.time) and np.array_equal(
            other.time.view(np.int64)[rows], self.time[rows]
        )

    def other(self, variable: str, is_daily: bool | None = None) -> Series | None:
        """Another variable's series, by default a daily one if this is. Its own source comes first."""
        is_daily = self.series.period >= DAY if is_daily is None else is_daily
        held = (one for one in self.others if one.variable == variable and len(one))
        alike = (one for one in held if (one.period >= DAY) == is_daily)
        return min(alike, key=lambda one: one.source != self.series.source, default=None)


@dataclass(frozen=True)
class Days:
    """What passed the sensor checks, for each of a run of local standard days. NaN stands for no reading.

    For several stations, each array has a row for each.
    """

    low: NDArray[np.float32]
    mean: NDArray[np.float32]
    """For rain, the day's total, which has no `low`, `high` or `afternoon`."""
    high: NDArray[np.float32]
    afternoon: NDArray[np.float32]
    """The mean from noon to 17:00. A daily value stands for it."""
    hours: NDArray[np.float32]
    """How long the day's readings span. A day that is still running has few."""


DAY_COLUMNS = tuple(column.name for column in fields(Days))
AFTERNOON = (12 * HOUR, 17 * HOUR)


@dataclass(frozen=True)
class Comparison:
    """One measured series day by day, beside its witnesses."""

    variable: str
    day: Dates
    own: Days
    neighbours: Days
    """The nearest stations that measure the variable, the nearest first. There may be none."""
    distances: Floats
    """To each neighbour, in km."""
    model: Days
    """A model's archive at the station, or else its latest forecast."""
    others: Mapping[str, Days]
    """The station's other variables."""
    is_faulty: Mask
    """The days whose afternoon the sensor checks have set aside."""

    def other(self, variable: str) -> Days:
        """Another variable of the station, all NaN if it has none."""
        if variable in self.others:
            return self.others[variable]
        return Days(*np.full((len(DAY_COLUMNS), len(self.day)), np.nan, np.float32))


SensorCheck = Callable[[Sensor], Iterator[Finding]]
ComparisonCheck = Callable[[Comparison], Iterator[Finding]]
