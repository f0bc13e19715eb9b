"""Readings that the station's other variables contradict."""

from collections.abc import Iterator
from dataclasses import replace
from functools import wraps

import numpy as np

from riskclass.features.instant import dew_point, relative_humidity
from riskclass.i18n import N_
from riskclass.quality.check import Finding, Sensor, SensorCheck
from riskclass.quality.standstill import DRY
from riskclass.quality.windows import extremes
from riskclass.readings import DAY, HOUR, Mask, Seconds
from riskclass.variables import VARIABLES

DRY_AIR = N_("rain in dry air")

_HIGHEST_DEW_POINT = 32
"""In °C. Only the shores of the Persian Gulf and the Red Sea go beyond it."""
_SHOWER, _CLOUDBURST = 3, 10
"""In mm. So much rain seldom, and never, leaves the air dry."""
_DAMP_NIGHT = 55


def too_humid_for_the_heat(sensor: Sensor) -> Iterator[Finding]:
    """Such as 40 °C at 100 %."""
    name = {"humidity": "temperature", "humidity_min": "temperature_max"}.get(sensor.variable)
    if name and (heat := sensor.other(name)):
        hot = heat.time.view(np.int64)[heat.value > _HIGHEST_DEW_POINT]
        rows = np.searchsorted(sensor.time, hot).clip(max=len(sensor.time) - 1)
        found = np.zeros(len(sensor.value), np.bool_)
        found[rows] = dew_point(sensor.beside(name, rows), sensor.value[rows]) > _HIGHEST_DEW_POINT
        yield Finding(N_("too humid for the heat"), found)


def out_of_order(sensor: Sensor) -> Iterator[Finding]:
    """A wind above its gust, or a day's mean or lowest value above its highest."""
    measured, margin = VARIABLES[sensor.variable].extreme_of or sensor.variable, sensor.rules.jump
    is_daily = sensor.series.period >= DAY
    if measured == "wind_speed" and sensor.other(name := "wind_gust_max" if is_daily else "wind_gust"):
        gust = sensor.beside(name)
        yield Finding(N_("above its gust"), (gust > 0) & (sensor.value > gust + margin))
    elif is_daily and f"{measured}_max" in VARIABLES:
        lowest, highest = sensor.beside(f"{measured}_min"), sensor.beside(f"{measured}_max")
        found = (sensor.value > highest + margin / 2) | (sensor.value < lowest - margin / 2)
        yield Finding(N_("outside the day's range"), found)


def rain_in_dry_air(sensor: Sensor) -> Iterator[Finding]:
    """Rain, though the humidity stayed low from before it until after it."""
    if sensor.variable != "rain":
        return
    hygrometer = (
        sensor.other("humidity", False)
        or sensor.other("humidity_max", True)
        or sensor.other("humidity", True)
    )
    period = sensor.series.period
    rows = np.flatnonzero(sensor.value >= _CLOUDBURST if period >= DAY else sensor.value > 0)
    if hygrometer is None or not len(rows):
        return
    time, end, rain = hygrometer.time.view(np.int64), sensor.time[rows], sensor.value[rows]
    margin = max(hygrometer.period, HOUR)
    first, last = np.searchsorted(time, end - period - margin), np.searchsorted(time, end + HOUR + 1) - 1
    # A shower can pass between two readings that are far apart, but a deluge leaves its trace.
    needed = np.where(rain >= 5 * _CLOUDBURST, 1, max(period // (3 * HOUR), 1))
    dampest = extremes(hygrometer.value, first, last)[1]
    is_dry = (last - first >= needed) & (dampest < DRY)
    found, doubted = np.zeros((2, len(sensor.value)), np.bool_)
    found[rows] = is_dry & (rain >= _CLOUDBURST)
    yield Finding(DRY_AIR, found)
    if period < DAY:  # A day's total is left to the comparison, where the neighbours can bear it out.
        # A hygrometer that has shown no damp night for days may itself read too low.
        since = np.searchsorted(time, end[is_dry] - 5 * DAY)
        is_dry[is_dry] = extremes(hygrometer.value, since, last[is_dry])[1] >= _DAMP_NIGHT
        is_heavy = (last > first) & (dampest < 65) & (rain >= 2 * _CLOUDBURST)
        is_storm = (rain >= _SHOWER) & (dampest >= 80)
        doubted[rows] = is_heavy | is_dry & (rain >= _SHOWER) | _is_chattering(end, is_dry) & ~is_storm
        yield Finding(DRY_AIR, doubted, set_aside=False)


def _is_chattering(time: Seconds, is_dry: Mask) -> Mask:
    """A bucket that tips in dry air in three separate hours is not to be believed at night either."""
    hours = np.unique(time[is_dry] // HOUR) * HOUR
    return np.asarray(np.searchsorted(hours, time + DAY) - np.searchsorted(hours, time - DAY) >= 3)


def on_dew_point_too(check: SensorCheck) -> SensorCheck:
    """A dew point is judged as the humidity that it stands for."""

    @wraps(check)
    def checking(sensor: Sensor) -> Iterator[Finding]:
        if sensor.variable != "dew_point":
            yield from check(sensor)
            return
        humidity = relative_humidity(sensor.beside("temperature"), sensor.value)
        if (known := ~np.isnan(humidity)).any():
            series = replace(sensor.series, variable="humidity", value=humidity).take(known)
            for finding in check(Sensor(series, sensor.offset, [series, *sensor.others])):
                rows = known.copy()
                rows[known] = finding.rows
                yield finding._replace(rows=rows)

    return checking
