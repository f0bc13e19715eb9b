"""Sensors that have stopped following the weather, and loggers that repeat themselves."""

from collections.abc import Iterator

import numpy as np

from riskclass.i18n import N_
from riskclass.quality.check import AFTERNOON, Finding, Sensor
from riskclass.quality.windows import Rows, chains, extremes, in_spans, over_windows, rows_of, runs
from riskclass.readings import DAY, HOUR, Floats, Mask
from riskclass.variables import VARIABLES

STUCK = N_("stuck")

_ROUNDING = 1e-6
_ALL_DAY = 22 * HOUR
_LONGEST_STRETCH = 6 * DAY
_CALM = 2.0
"""In km/h. Cups start to turn at about one knot."""
_SATURATED, _HUMID = 93, 88
_SWING = 5
"""In °C. So much warming or cooling must show in the humidity."""
_DRY = 50
_WARM = 18
"""In air drier and warmer than this the sun is at work: there is no fog, and the air is stirred."""
_HUMIDITY_PER_DEGREE = 0.055
"""The share by which relative humidity falls when the same air warms by 1 °C."""


def unchanging(sensor: Sensor) -> Iterator[Finding]:
    """The same value, give or take the last digit, for a day or more."""
    if (jitter := sensor.rules.jitter) is None:
        return
    if sensor.variable == "rain":
        value = sensor.value
        first, last = chains((value[1:] == value[:-1]) & (value[1:] >= 1), 3)
        # Drizzle can give the same small total a few times running, but rain hardly ever does.
        is_fault = (last - first >= 4) | (value[first] >= 3)
        yield _stuck(sensor, first, last, is_fault & (sensor.time[last] - sensor.time[first] >= _ALL_DAY))
        return
    for tolerance, readings in ((0, 5), (jitter, 7)):
        first, last = _still(sensor, tolerance, _ALL_DAY, readings)
        if len(first):
            yield _stuck(sensor, first, last, ~_is_natural(sensor, first, last))


def _is_natural(sensor: Sensor, first: Rows, last: Rows) -> Mask:
    """Whether the weather itself can stand still like that."""
    lowest, highest = extremes(sensor.value, first, last)
    quantity, varies = VARIABLES[sensor.variable].quantity, highest > lowest
    if quantity == "humidity":
        # Fog lasts for days, and a damp place is saturated every night.
        is_damp = (highest >= _SATURATED) | (sensor.variable == "humidity_max")
        # In desert air a whole day's swing is less than the last digit.
        is_desert = (highest <= 5) & (last - first < 6)
        return is_damp | (is_desert | _may_be_chance(sensor, first, last)) & (lowest > 2)
    if quantity != "speed":
        return np.zeros(len(first), np.bool_)
    is_daily = sensor.series.period >= DAY
    _, gust = sensor.extremes_of("wind_gust_max" if is_daily else "wind_gust", first, last)
    # Light gusts show that the cups still turn. Many stations write 0 for "no gust".
    is_light = (gust > _CALM) & (gust < 15) & (lowest <= _CALM)
    is_unsaid = (highest == 0) & (sensor.variable == "wind_gust")
    is_steady = (lowest > _CALM) & (last - first < np.where(varies, 20, 5))
    is_sheltered = is_daily & varies & (highest > 0.25) & ~(gust <= _CALM)
    return np.asarray(is_light | is_unsaid | is_steady | is_sheltered)


def _may_be_chance(sensor: Sensor, first: Rows, last: Rows) -> Mask:
    """Under a week of one reading a day can be alike, since the sun stands the same at each."""
    return np.asarray(
        (last - first < 6) & (sensor.time[last] - sensor.time[first] > (last - first) * _ALL_DAY)
    )


def frozen_thermometer(sensor: Sensor) -> Iterator[Finding]:
    """A temperature that stands still for hours while the humidity follows the sun."""
    if sensor.variable == "temperature" and sensor.series.period < DAY:
        for tolerance, hours, readings in ((0, 6, 3), (sensor.rules.jitter or 0, 8, 4)):
            first, last = _still(sensor, tolerance, hours * HOUR, readings)
            lowest, highest = sensor.extremes_of("humidity", first, last)
            noons = [(sensor.time[rows] + sensor.offset - AFTERNOON[0]) // DAY for rows in (first, last)]
            yield _stuck(
                sensor,
                first,
                last,
                (lowest < _DRY)
                & (highest > 1.5 * lowest)
                & (noons[1] > noons[0])
                & ~_may_be_chance(sensor, first, last),
            )


def frozen_hygrometer(sensor: Sensor) -> Iterator[Finding]:
    """A humidity that stands still while the air warms or cools by several degrees."""
    if sensor.variable != "humidity" or sensor.series.period >= DAY:
        return
    for tolerance, readings in ((0, 3), (sensor.rules.jitter or 0, 5)):
        start, end = _quiet(sensor, tolerance, 4 * HOUR, readings)
        # No part of a run can be at fault if the whole has too small a swing for its driest reading.
        coldest, warmest = sensor.extremes_of("temperature", start, end)
        wide = np.flatnonzero((swing := warmest - coldest) >= _SWING)
        driest, _ = extremes(sensor.value, start[wide], end[wide])
        wide = wide[swing[wide] >= _telling_swing(driest, warmest[wide])]
        start, end = start[wide], end[wide]
        for hours in (4, 12, 48):
            is_long = sensor.time[end] - sensor.time[start] >= hours * HOUR
            first, last = _still(sensor, tolerance, hours * HOUR, readings, (start[is_long], end[is_long]))
            if not len(first):
                break
            coldest, warmest = sensor.extremes_of("temperature", first, last)
            value, swing = sensor.value[first], warmest - coldest
            is_fault = swing >= _telling_swing(value, warmest)
            is_fault &= value * _HUMIDITY_PER_DEGREE * swing > 6 + 3 * tolerance
            # Three readings can be alike by chance, so dry ones get the benefit of the doubt.
            is_brief = sensor.time[last] - sensor.time[first] < DAY
            is_fault &= (last - first > 2) | (value >= _DRY) & ((swing >= 7) | is_brief)
            is_fault &= ~_may_be_chance(sensor, first, last) | (value >= _HUMID) & (warmest >= 24)
            yield _stuck(sensor, first, last, is_fault | (value <= 2) & (swing >= 8))


def _telling_swing(humidity: Floats, warmest: Floats) -> Floats:
    """Air that cools at saturation stays saturated, so fog and cloud take a wider swing."""
    return np.where((humidity >= _HUMID) & (warmest < 24), np.where(warmest < 15, 12.0, 9.0), _SWING)


def jammed_anemometer(sensor: Sensor) -> Iterator[Finding]:
    """A breeze that never varies, or a calm through a dry afternoon at a place that has wind."""
    if sensor.variable != "wind_speed" or sensor.series.period >= DAY:
        return
    first, last = _still(sensor, 0, 6 * HOUR, 6)
    yield _stuck(sensor, first, last, sensor.value[first] >= 12)
    # Worn bearings still turn a little, so a near calm counts if it lasts all day.
    is_linked = sensor.gaps < DAY
    for calm, seconds, readings in ((_CALM, 3 * HOUR, 2), (2.5 * _CALM, _ALL_DAY, 6)):
        is_calm = sensor.value <= calm
        first, last = chains(is_calm[1:] & is_calm[:-1] & is_linked, readings)
        is_long = sensor.time[last] - sensor.time[first] >= seconds
        first, last = first[is_long], last[is_long]
        yield _stuck(sensor, first, last, _should_stir(sensor, first, last, calm, wind=3.5 * calm))
    # Where readings are far apart, one stands for the whole afternoon. It takes a windier place to doubt it.
    rows = 1 + np.flatnonzero((sensor.value[1:] < _CALM) & (sensor.gaps > 4 * HOUR))
    yield _stuck(sensor, rows, rows, _should_stir(sensor, rows, rows, _CALM, wind=7 * _CALM))


def _should_stir(sensor: Sensor, first: Rows, last: Rows, calm: float, wind: float) -> Mask:
    """Whether the first days of each calm take in a sunny afternoon, and follow days with this much wind."""
    time, value, found = sensor.time, sensor.value, np.zeros(len(first), np.bool_)
    if not len(first):
        return found
    rows, stretch = rows_of(first, np.minimum(last, np.searchsorted(time, time[first] + 5 * DAY)))
    is_afternoon = _is_afternoon(sensor, rows) & (value[rows] < calm)
    rows, stretch = rows[is_afternoon], stretch[is_afternoon]
    is_sunny = (sensor.beside("humidity", rows) < _DRY) & (sensor.beside("temperature", rows) > _WARM)
    found[stretch[is_sunny]] = True
    end = first[found]
    start = np.searchsorted(time, time[end] - 5 * DAY)
    found[found] = over_windows(np.add, value, start, end) / np.maximum(end - start, 1) >= wind
    return found


def repeated_rows(sensor: Sensor) -> Iterator[Finding]:
    """Temperature, humidity and wind that all repeat exactly for hours."""
    variables = ("temperature", "wind_speed", "humidity")
    if sensor.variable not in variables:
        return
    rows = 1 + np.flatnonzero(sensor.changes <= _ROUNDING)
    for variable in variables:
        if variable != sensor.variable:
            rows = rows[sensor.beside(variable, rows) == sensor.beside(variable, rows - 1)]
    first, last = runs(rows[sensor.gaps[rows - 1] <= _LONGEST_STRETCH / 2])
    seconds, humidity = sensor.time[last] - sensor.time[first - 1], sensor.beside("humidity", first)
    # In fog all three can stand still. Two rows can be alike by chance, but hardly from morning to afternoon.
    is_by_day = (seconds < DAY / 2) & _is_afternoon(sensor, last) & (humidity < 80)
    is_fault = (seconds >= 4 * HOUR) & (is_by_day | (last > first) & (humidity < _SATURATED))
    yield Finding(N_("repeated rows"), in_spans(len(sensor.value), first[is_fault], last[is_fault]))


def _is_afternoon(sensor: Sensor, rows: Rows) -> Mask:
    hour = (sensor.time[rows] + sensor.offset) % DAY
    return (hour >= AFTERNOON[0]) & (hour <= AFTERNOON[1])


def _quiet(sensor: Sensor, tolerance: float, seconds: int, readings: int) -> tuple[Rows, Rows]:
    """The runs that are this long, and in which no reading differs from the next by more than this."""
    start, end = chains(sensor.changes <= tolerance + _ROUNDING, readings)
    is_long = sensor.time[end] - sensor.time[start] >= seconds
    return start[is_long], end[is_long]


def _still(
    sensor: Sensor, tolerance: float, seconds: int, readings: int, among: tuple[Rows, Rows] | None = None
) -> tuple[Rows, Rows]:
    """Each shortest stretch that is this long, and that varies by no more than this as a whole."""
    start, end = among or _quiet(sensor, tolerance, seconds, readings)
    if not len(start):
        return start, end
    time, value, tolerance = sensor.time, sensor.value, tolerance + _ROUNDING
    first, run = rows_of(start, end - readings + 1)
    # Most are ruled out by their ends, which is far cheaper than by their extremes.
    fits = abs(value[first + readings - 1] - value[first]) <= tolerance
    first, run_end = first[fits], end[run[fits]]
    last = np.maximum(np.searchsorted(time, time[first] + seconds), first + readings - 1)
    fits = (last <= run_end) & (abs(value[np.minimum(last, run_end)] - value[first]) <= tolerance)
    first, last = first[fits], last[fits]
    lowest, highest = extremes(value, first, last)
    is_still = (highest - lowest <= tolerance) & (time[last] - time[first] <= _LONGEST_STRETCH)
    return first[is_still], last[is_still]


def _stuck(sensor: Sensor, first: Rows, last: Rows, is_fault: Mask) -> Finding:
    return Finding(STUCK, in_spans(len(sensor.value), first[is_fault], last[is_fault]))
