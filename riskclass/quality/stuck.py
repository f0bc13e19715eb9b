"""Sensors that have stopped following the weather, and loggers that repeat themselves."""

from collections.abc import Iterator

import numpy as np

from riskclass.i18n import N_
from riskclass.quality.check import AFTERNOON, Finding, Sensor
from riskclass.quality.standstill import (
    ALL_DAY,
    CALM,
    DRY,
    LONGEST_STRETCH,
    ROUNDING,
    STUCK,
    hour_of_day,
    is_afternoon,
    quiet,
    still,
    stuck,
)
from riskclass.quality.verdicts import UNDERSTATES
from riskclass.quality.windows import Rows, chains, extremes, in_spans, runs
from riskclass.readings import DAY, HOUR, Floats, Mask
from riskclass.variables import VARIABLES

_SATURATED, _HUMID, _DAMP = 93, 88, 80
_PROBE = {"temperature": "humidity", "humidity": "temperature"}
_MORNING = 5 * HOUR
_SWING = 5
"""In °C. So much warming or cooling must show in the humidity."""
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
        yield stuck(sensor, first, last, is_fault & (sensor.time[last] - sensor.time[first] >= ALL_DAY))
        return
    for tolerance, readings in ((0, 5), (jitter, 7)):
        first, last = still(sensor, tolerance, ALL_DAY, readings)
        if len(first):
            yield stuck(sensor, first, last, ~_is_natural(sensor, first, last))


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
    is_light = (gust > CALM) & (gust < 15) & (lowest <= CALM)
    is_unsaid = (highest == 0) & (sensor.variable == "wind_gust")
    is_steady = (lowest > CALM) & (last - first < np.where(varies, 20, 5))
    is_sheltered = is_daily & varies & (highest > 0.25) & ~(gust <= CALM)
    return np.asarray(is_light | is_unsaid | is_steady | is_sheltered)


def _may_be_chance(sensor: Sensor, first: Rows, last: Rows) -> Mask:
    """Under a week of one reading a day can be alike, since the sun stands the same at each."""
    return np.asarray(
        (last - first < 6) & (sensor.time[last] - sensor.time[first] > (last - first) * ALL_DAY)
    )


def day_without_range(sensor: Sensor) -> Iterator[Finding]:
    """In a daily table: the highest value is the lowest, or the wind never rose above a calm."""
    entry = VARIABLES[sensor.variable]
    if sensor.series.period < DAY or not entry.rules.jitter:
        return
    if entry.quantity == "speed":
        peak = np.fmax(sensor.beside("wind_gust_max"), sensor.beside("wind_speed_max"))
        # Many stations write 0 for "no gust", and then the mean wind still stands.
        yield Finding(STUCK, (peak <= CALM) & (sensor.value <= CALM))
        return
    measured = entry.extreme_of or sensor.variable
    lowest, highest = sensor.beside(f"{measured}_min"), sensor.beside(f"{measured}_max")
    found = abs(highest - lowest) <= entry.rules.jitter + ROUNDING
    if entry.quantity == "humidity":  # It can rain all day, and a worn hygrometer never reaches 100 %.
        coldest, warmest = sensor.beside("temperature_min"), sensor.beside("temperature_max")
        found &= (lowest < _DAMP) | (warmest - coldest >= _telling_swing(lowest, warmest))
    yield Finding(STUCK, found)


def frozen_probe(sensor: Sensor) -> Iterator[Finding]:
    """Temperature and humidity, which often share a probe, both stand still while the sun climbs.

    Neither is left to bear witness against the other, but only fog and rain hold both for so long.
    """
    if not (partner := _PROBE.get(sensor.variable)) or sensor.series.period >= DAY:
        return
    first, last = still(sensor, sensor.rules.jitter or 0, _MORNING, 3)
    yield _still_in_the_morning(sensor, partner, VARIABLES[partner].rules.jitter or 0, first, last)
    # Two readings that are as far apart can be alike by chance.
    first = np.flatnonzero(sensor.gaps >= _MORNING)
    first = first[sensor.changes[first] <= ROUNDING]
    found = _still_in_the_morning(sensor, partner, 0, first, first + 1)
    yield found._replace(reason=UNDERSTATES, set_aside=False)


def _still_in_the_morning(sensor: Sensor, partner: str, tolerance: float, first: Rows, last: Rows) -> Finding:
    """Those of the stretches that take in 11:00, and in which the partner stands still as well."""
    since, until = hour_of_day(sensor, first), hour_of_day(sensor, last)
    is_morning = (since <= 11) & (until >= 11) & (sensor.time[last] - sensor.time[first] < DAY / 2)
    first, last = first[is_morning], last[is_morning]
    lowest, highest = sensor.extremes_of(partner, first, last)
    humidity = highest if partner == "humidity" else sensor.value[first]
    return stuck(sensor, first, last, (highest - lowest <= tolerance + ROUNDING) & (humidity < _HUMID))


def frozen_thermometer(sensor: Sensor) -> Iterator[Finding]:
    """A temperature that stands still for hours while the humidity follows the sun."""
    if sensor.variable == "temperature" and sensor.series.period < DAY:
        for tolerance, hours, readings in ((0, 6, 3), (sensor.rules.jitter or 0, 8, 4)):
            first, last = still(sensor, tolerance, hours * HOUR, readings)
            lowest, highest = sensor.extremes_of("humidity", first, last)
            noons = [(sensor.time[rows] + sensor.offset - AFTERNOON[0]) // DAY for rows in (first, last)]
            yield stuck(
                sensor,
                first,
                last,
                (lowest < DRY)
                & (highest > 1.5 * lowest)
                & (noons[1] > noons[0])
                & ~_may_be_chance(sensor, first, last),
            )


def frozen_hygrometer(sensor: Sensor) -> Iterator[Finding]:
    """A humidity that stands still while the air warms or cools by several degrees."""
    if sensor.variable != "humidity" or sensor.series.period >= DAY:
        return
    for tolerance, readings in ((0, 3), (sensor.rules.jitter or 0, 5)):
        start, end = quiet(sensor, tolerance, 4 * HOUR, readings)
        # No part of a run can be at fault if the whole has too small a swing for its driest reading.
        coldest, warmest = sensor.extremes_of("temperature", start, end)
        wide = np.flatnonzero((swing := warmest - coldest) >= _SWING)
        driest, _ = extremes(sensor.value, start[wide], end[wide])
        wide = wide[swing[wide] >= _telling_swing(driest, warmest[wide])]
        start, end = start[wide], end[wide]
        for hours in (4, 8, 12, 48):
            is_long = sensor.time[end] - sensor.time[start] >= hours * HOUR
            first, last = still(sensor, tolerance, hours * HOUR, readings, (start[is_long], end[is_long]))
            if not len(first):
                break
            coldest, warmest = sensor.extremes_of("temperature", first, last)
            value, swing = sensor.value[first], warmest - coldest
            is_fault = swing >= _telling_swing(value, warmest)
            is_fault &= value * _HUMIDITY_PER_DEGREE * swing > 6 + 3 * tolerance
            # Three readings can be alike by chance, so dry ones get the benefit of the doubt.
            is_brief = sensor.time[last] - sensor.time[first] < DAY
            is_fault &= (last - first > 2) | (value >= DRY) & ((swing >= 7) | is_brief)
            is_fault &= ~_may_be_chance(sensor, first, last) | (value >= _HUMID) & (warmest >= 24)
            yield stuck(sensor, first, last, is_fault | (value <= 2) & (swing >= 8))


def _telling_swing(humidity: Floats, warmest: Floats) -> Floats:
    """Air that cools at saturation stays saturated, so fog and cloud take a wider swing."""
    return np.where((humidity >= _HUMID) & (warmest < 24), np.where(warmest < 15, 12.0, 9.0), _SWING)


def repeated_rows(sensor: Sensor) -> Iterator[Finding]:
    """Temperature, humidity and wind that all repeat exactly for hours."""
    variables = ("temperature", "wind_speed", "humidity")
    if sensor.variable not in variables:
        return
    rows = 1 + np.flatnonzero(sensor.changes <= ROUNDING)
    for variable in variables:
        if variable != sensor.variable:
            rows = rows[sensor.beside(variable, rows) == sensor.beside(variable, rows - 1)]
    first, last = runs(rows[sensor.gaps[rows - 1] <= LONGEST_STRETCH / 2])
    seconds, humidity = sensor.time[last] - sensor.time[first - 1], sensor.beside("humidity", first)
    # In fog all three can stand still. Two rows can be alike by chance, but hardly from morning to afternoon.
    is_by_day = (seconds < DAY / 2) & is_afternoon(sensor, last) & (humidity < _DAMP)
    is_fault = (seconds >= 4 * HOUR) & (is_by_day | (last > first) & (humidity < _SATURATED))
    yield Finding(N_("repeated rows"), in_spans(len(sensor.value), first[is_fault], last[is_fault]))
