"""How each pollutant behaves in real air, what is usual, and a sensor's readings as hours or days."""

from collections import defaultdict
from dataclasses import dataclass
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from riskclass.quality.check import Sensor
from riskclass.readings import DAY, HOUR, Floats, Seconds


class Habits(NamedTuple):
    """Concentrations are in the pollutant's own unit."""

    clean: float
    """Differences below this mean nothing. It is added to both sides of every ratio."""
    high: float
    """From about here, a single hour matters to health."""
    jump: float
    """Real air seldom rises by this factor at once and falls straight back."""
    step: float
    """A station seldom parts from all its neighbours by this factor for days."""
    companion: str = ""
    """What rises with it in a real plume."""
    may_rest: bool = False
    """Whether clean air holds it at the detection limit for weeks, between plumes."""

    def level(self, values: NDArray[Any] | float) -> Floats:
        """A logarithm, so that a difference of levels is a ratio of concentrations."""
        return np.asarray(np.log(np.maximum(values, 0) + self.clean))


_KNOWN = {
    "o3": Habits(clean=20, high=120, jump=1.7, step=1.5),
    "no2": Habits(clean=10, high=100, jump=2.5, step=2, companion="no"),
    "nox": Habits(clean=20, high=600, jump=6, step=3, companion="co"),
    "no": Habits(clean=20, high=400, jump=8, step=4, companion="no2", may_rest=True),
    "pm10": Habits(clean=10, high=120, jump=3, step=2, companion="pm25"),
    "pm25": Habits(clean=5, high=50, jump=3, step=2, companion="pm10"),
    "so2": Habits(clean=10, high=125, jump=6, step=3, may_rest=True),
    "co": Habits(clean=0.3, high=5, jump=5, step=3, companion="no", may_rest=True),
}
HABITS = defaultdict(lambda: Habits(clean=1, high=np.inf, jump=8, step=4, may_rest=True), _KNOWN)
"""Of a pollutant that is not known here, little is assumed."""
MIXED_OZONE = 60
"""In µg/m³. On days that stay below this, ozone differs from street to street and from hill to valley."""


class Usual(NamedTuple):
    low: Floats
    middle: Floats
    high: Floats

    @property
    def spread(self) -> Floats:
        """A standard deviation from the middle of the values, which a long fault does not swell."""
        return (self.high - self.low) / 0.77


def quantiles(values: NDArray[Any], tail: float, least: int = 1) -> Usual:
    """Along the last axis, leaving out NaN. Many times faster than `nanquantile`."""
    ranked, count = np.sort(values), np.isfinite(values).sum(axis=-1, keepdims=True)
    outer, last = (tail * count).astype(np.intp), (count - 1).clip(min=0)
    places = np.concatenate([outer, last // 2, count // 2, last - outer], axis=-1)
    found = np.where(count >= least, np.take_along_axis(ranked, places, axis=-1), np.nan)
    return Usual(found[..., 0], found[..., 1:3].mean(axis=-1), found[..., 3])


@dataclass(frozen=True)
class Means:
    """A sensor's hourly means, or a sampler's daily ones. An hour without readings has no entry."""

    variable: str
    is_daily: bool
    time: Seconds
    value: Floats
    counts: NDArray[np.intp]
    """How many readings make each mean, which is how often `repeat` must give it to get back to them."""

    @classmethod
    def of(cls, sensor: Sensor) -> Self:
        is_daily = sensor.series.period >= DAY
        if (sensor.gaps >= HOUR).all():
            return cls(
                sensor.variable, is_daily, sensor.time, sensor.value, np.ones(len(sensor.time), np.intp)
            )
        hours, starts, counts = np.unique(sensor.time // HOUR, return_index=True, return_counts=True)
        return cls(
            sensor.variable, is_daily, hours * HOUR, np.add.reduceat(sensor.value, starts) / counts, counts
        )

    @property
    def habits(self) -> Habits:
        return HABITS[self.variable]

    def steps(self, hours: int, days: int) -> int:
        """A number of means: one for an analyser, and another for a daily sampler."""
        return days if self.is_daily else hours

    def beside(self, sensor: Sensor, variable: str, rows: slice = slice(None)) -> Floats:
        """Another of the station's variables for these means, averaged in the same way."""
        if len(sensor.time) == len(self.time):
            return sensor.beside(variable, rows)
        counts, first = self.counts[rows], self.counts[: rows.start or 0].sum()
        readings = sensor.beside(variable, slice(first, first + counts.sum()))
        return np.add.reduceat(readings, np.cumsum(counts) - counts) / counts
