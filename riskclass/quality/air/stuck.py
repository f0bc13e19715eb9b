"""Analysers that have stopped moving, as against those that rest at a detection limit or round coarsely."""

from collections.abc import Iterator

import numpy as np

from riskclass.i18n import N_
from riskclass.quality.air.habits import Means
from riskclass.quality.check import Finding, Sensor
from riskclass.quality.windows import in_spans, runs
from riskclass.readings import DAY, Floats, Mask
from riskclass.variables import PARTICLES

_LONGEST_WINDOW = 12 * DAY


def stuck(sensor: Sensor) -> Iterator[Finding]:
    means = Means.of(sensor)
    value, habits, around = means.value, means.habits, means.steps(8 * 24 + 1, 9)

    def flat(hours: int, days: int, span: Floats | float = 0) -> Mask:
        return _in_flat_run(means, means.steps(hours, days), span)

    changes = np.abs(np.diff(value, prepend=value[0]))
    resolution = _centred(np.minimum, np.where(changes > 0, changes, np.inf), around)
    resolution = np.where(np.isinf(resolution), 0, resolution.clip(max=habits.clean / means.steps(2, 20)))
    jitter = np.maximum(0.03 * value, np.maximum(2.01 * resolution, habits.clean / 10))

    # The further a value is above the instrument's last digit, the sooner real air moves it.
    is_resolved = value > np.maximum(25 * resolution, habits.clean * (3 if habits.may_rest else 1))
    found = is_resolved & (flat(9, 5) | flat(30, 8, jitter))
    found |= (value > 1.2 * habits.high) & flat(5, 3)
    if not habits.may_rest:
        found |= (value > habits.clean) & (flat(18, 7) | flat(36, 8, jitter))
        # Traffic can use up all the ozone for days, but nothing else is ever nil.
        found |= (value <= 0) & flat(72 if sensor.variable == "o3" else 24, 5)
        found |= flat(7 * 24, 12, np.minimum(jitter, habits.clean / 5))

    # A detection limit is a value that the station comes down to in passing too. Others are no place to rest.
    is_quiet = flat(24 if sensor.variable == "o3" else 12, 8, jitter)
    is_empty = (value <= 0) & flat(18 if sensor.variable == "o3" else 6, 3)
    if (is_resting := is_quiet | is_empty).any():
        lowest = _centred(np.minimum, np.where(is_resting, np.inf, value), around)
        highest = _centred(np.maximum, np.where(is_resting, -np.inf, value), around)
        is_below = (value + habits.clean < lowest) & (not habits.may_rest)
        is_above = value - jitter > highest.clip(min=3 * habits.clean)
        is_odd = (is_quiet & (is_below | is_above)) | (is_empty & (lowest > habits.may_rest * jitter))
        rested = np.append(0, np.pad(is_resting, around // 2, "symmetric").cumsum())
        found |= is_odd & (rested[around:] - rested[:-around] <= 0.7 * around)

    is_saturated = _saturated(means, found)
    yield Finding(N_("at the top of its range"), is_saturated.repeat(means.counts), set_aside=False)
    yield Finding(N_("long run of zeros"), (found & (value == 0)).repeat(means.counts))
    yield Finding(N_("stuck"), (found & ~is_saturated).repeat(means.counts))


def _in_flat_run(means: Means, length: int, span: Floats | float) -> Mask:
    """Which means lie among this many in a row that differ by no more than `span`."""
    value, time = means.value, means.time
    if len(value) < length:
        return np.zeros(len(value), np.bool_)
    spans = _running(np.maximum, value, length) - _running(np.minimum, value, length)
    starts = np.flatnonzero(spans <= np.broadcast_to(span, len(value))[: len(spans)])
    starts = starts[time[starts + length - 1] - time[starts] <= _LONGEST_WINDOW]
    return in_spans(len(value), starts, starts + length - 1)


def _running(extreme: np.ufunc, values: Floats, length: int) -> Floats:
    """Of each `length` values in a row. Doubling the window at each pass beats SciPy's filters."""
    width = 1
    while step := min(width, length - width):
        values, width = extreme(values[step:], values[:-step]), width + step
    return values


def _centred(extreme: np.ufunc, values: Floats, length: int) -> Floats:
    return _running(extreme, np.pad(values, length // 2, "edge"), length)


def _saturated(means: Means, is_stuck: Mask) -> Mask:
    """Thick smoke or dust builds up until the monitor is at the top of its range. The truth is no lower."""
    value, found = means.value, np.zeros_like(is_stuck)
    if means.variable in PARTICLES:
        is_high = is_stuck & (value > 4 * means.habits.high)
        for start, last in zip(*runs(np.flatnonzero(is_high)), strict=True):
            has_built_up = start > 0 and value[start - 1] > value[start] / 3
            found[start : min(last + 1, start + means.steps(48, 3))] = has_built_up
    return found
