"""Finding the stretches in which a sensor stands still. Whether that is a fault is for the checks to say."""

import numpy as np

from riskclass.i18n import N_
from riskclass.quality.check import AFTERNOON, Finding, Sensor
from riskclass.quality.windows import Rows, chains, extremes, in_spans, rows_of
from riskclass.readings import DAY, HOUR, Floats, Mask

STUCK = N_("stuck")

ROUNDING = 1e-6
ALL_DAY = 22 * HOUR
LONGEST_STRETCH = 6 * DAY
CALM = 2.0
"""In km/h. Cups start to turn at about one knot."""
DRY, WARM = 50, 18
"""In air drier and warmer than this the sun is at work: there is no fog, and the air is stirred."""


def hour_of_day(sensor: Sensor, rows: Rows) -> Floats:
    return (sensor.time[rows] + sensor.offset) % DAY / HOUR


def is_afternoon(sensor: Sensor, rows: Rows) -> Mask:
    hour = hour_of_day(sensor, rows)
    return (hour >= AFTERNOON[0] / HOUR) & (hour <= AFTERNOON[1] / HOUR)


def quiet(sensor: Sensor, tolerance: float, seconds: int, readings: int) -> tuple[Rows, Rows]:
    """The runs that are this long, and in which no reading differs from the next by more than this."""
    start, end = chains(sensor.changes <= tolerance + ROUNDING, readings)
    is_long = sensor.time[end] - sensor.time[start] >= seconds
    return start[is_long], end[is_long]


def still(
    sensor: Sensor, tolerance: float, seconds: int, readings: int, among: tuple[Rows, Rows] | None = None
) -> tuple[Rows, Rows]:
    """Each shortest stretch that is this long, and that varies by no more than this as a whole."""
    start, end = among or quiet(sensor, tolerance, seconds, readings)
    if not len(start):
        return start, end
    time, value, tolerance = sensor.time, sensor.value, tolerance + ROUNDING
    first, run = rows_of(start, end - readings + 1)
    # Most are ruled out by their ends, which is far cheaper than by their extremes.
    fits = abs(value[first + readings - 1] - value[first]) <= tolerance
    first, run_end = first[fits], end[run[fits]]
    last = np.maximum(np.searchsorted(time, time[first] + seconds), first + readings - 1)
    fits = (last <= run_end) & (abs(value[np.minimum(last, run_end)] - value[first]) <= tolerance)
    first, last = first[fits], last[fits]
    lowest, highest = extremes(value, first, last)
    is_still = (highest - lowest <= tolerance) & (time[last] - time[first] <= LONGEST_STRETCH)
    return first[is_still], last[is_still]


def stuck(sensor: Sensor, first: Rows, last: Rows, is_fault: Mask) -> Finding:
    return Finding(STUCK, in_spans(len(sensor.value), first[is_fault], last[is_fault]))
