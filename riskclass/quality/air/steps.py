"""An analyser whose gain or zero is too high from one hour to another, as after a bad calibration."""

from collections.abc import Iterator
from itertools import islice

import numpy as np

from riskclass.i18n import N_
from riskclass.quality.air.habits import HABITS, MIXED_OZONE, Means, quantiles
from riskclass.quality.check import Finding, Sensor
from riskclass.readings import DAY, HOUR, Floats, Seconds

_SHORTEST, _LONGEST = 18, 10 * 24
"""In hours. A night's inversion is shorter, and the comparison of whole days finds what is longer."""
_BEFORE = 24
"""The hours that show how the station stood to its neighbours."""
_GUSTY = 0.3
"""A plume's level mostly changes by more than this from hour to hour."""


def steps(sensor: Sensor) -> Iterator[Finding]:
    """It leaps away from its neighbours, keeps its distance, and falls straight back. Smoke builds up."""
    means = Means.of(sensor)
    if means.is_daily:
        return
    level, found = _level(sensor.variable, means.value), np.zeros(len(means.value), np.bool_)
    for start in _lasting_leaps(means, level):
        if not found[start]:
            rows = slice(start - _BEFORE, np.searchsorted(means.time, means.time[start] + _LONGEST * HOUR))
            found[start : start + _hours_apart(sensor, means, level[rows], rows)] = True
    yield Finding(N_("step"), found.repeat(means.counts))


def _level(variable: str, values: Floats) -> Floats:
    """Ozone leaps whenever the wind clears a street of the traffic's NO, but only to the town's level."""
    return HABITS[variable].level(np.maximum(values, MIXED_OZONE) if variable == "o3" else values)


def _lasting_leaps(means: Means, level: Floats) -> list[int]:
    """The hours that leap and stay up at a level that matters. Only for these are the neighbours read."""
    habits, step = means.habits, np.log(means.habits.step)
    rows = np.flatnonzero(np.diff(level) > step) + 1
    rows = rows[(rows >= _BEFORE) & (rows + _SHORTEST < len(level))]
    rows = rows[means.time[rows] - means.time[rows - _BEFORE] <= 3 * DAY]
    before, after = (level[rows[:, np.newaxis] + hours] for hours in (range(-_BEFORE, 0), range(_SHORTEST)))
    stays_up = (after.mean(axis=1) - before.mean(axis=1) > step) & (after.min(axis=1) > level[rows - 1])
    return list(rows[stays_up & (after.max(axis=1) > habits.level(0.75 * habits.high))])


def _hours_apart(sensor: Sensor, means: Means, level: Floats, rows: slice) -> int:
    """How long the fault lasts that starts after the first day of these rows, or 0 if there is none."""
    step, changes = np.log(means.habits.step), np.diff(level[_BEFORE - 1 :])
    falls = _SHORTEST + np.flatnonzero(changes[_SHORTEST:] < -step)
    if not len(falls) or _is_shared(sensor, means, level, rows):
        return 0
    apart = level - _town(sensor, means.time[rows])
    if not (usual := _median(apart[:_BEFORE])) < step:
        return 0  # It is in a plume already, and this may be a gust of it.
    excess = apart - usual
    length = int(falls[np.nancumsum(excess[_BEFORE:] - step)[falls - 1].argmax()])
    end = _BEFORE + length
    least, size, _most = quantiles(excess[_BEFORE:end], 0.1, _SHORTEST)
    edges = np.max([_median(excess[_BEFORE - 3 : _BEFORE]), _median(excess[end : end + 3])])
    is_abrupt = min(changes[0], -changes[length]) > size / 2 and edges < size / 3
    is_steady = least > size / 3 and np.median(np.abs(changes[1:length])) < _GUSTY
    # An analyser that used to read too low also leaps when it is mended, but not above the others.
    is_above = size > step and _median(apart[_BEFORE:end]) > 0
    return length if is_abrupt and is_steady and is_above else 0


def _is_shared(sensor: Sensor, means: Means, level: Floats, rows: slice) -> bool:
    """Whether the pollutant's companion has half of the rise too."""
    name, first = means.habits.companion, slice(_BEFORE + _SHORTEST)
    companion = HABITS[name].level(means.beside(sensor, name, rows)[first])
    own, theirs = (_median(one[_BEFORE:]) - _median(one[:_BEFORE]) for one in (level[first], companion))
    return theirs > own / 2


def _median(values: Floats) -> float:
    return float(quantiles(values, 0.5).middle)


def _town(sensor: Sensor, time: Seconds) -> Floats:
    """The middle level of the five nearest stations, in the hours when at least two of them were reading."""
    values = [np.full(len(time), np.nan)]
    for other in islice(sensor.nearby(sensor.variable, time[0], time[-1]), 5) if sensor.nearby else ():
        if other.period < DAY and len(theirs := other.time.view(np.int64)):
            rows = np.searchsorted(theirs, time).clip(max=len(theirs) - 1)
            values.append(np.where(np.abs(theirs[rows] - time) < HOUR, other.value[rows], np.nan))
    return quantiles(_level(sensor.variable, np.transpose(values)), 0.5, least=2).middle
