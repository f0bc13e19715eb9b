"""The day's weather as a briefing gives it, whatever the index. `days.Conditions` describes the columns."""

import numpy as np
from numpy.typing import NDArray

from riskclass import features
from riskclass.products.fire.daily.rain import SMALL_GAP
from riskclass.products.fire.daily.weather import merged, nearest, picked
from riskclass.ranking import Ranked
from riskclass.readings import DAY, HOUR, Columns, Floats, Mask, Seconds

PEAK_SHARE = 0.8
"""The peak hours are those in which FDI reaches this share of the day's highest."""
WHOLE_DAY = 8
"""Readings in so many clock hours show the course of a day."""
WET_DAY = 1.0
"""In mm."""
CHANGE_HOURS = np.arange(9, 22)
CHANGE_DEGREES, CHANGE_SPEED = 60, 10
"""The wind changes if it turns by so much, and blows at so many km/h both before and after."""


def of_each_day(weather: Columns, series: Ranked, offset: int, days: Seconds) -> Columns:
    """`series` give the gusts and directions that go with the weather. `days` are their first seconds."""
    time, wind = weather["time"], weather["wind_speed"]
    gusts, vane = merged(series, "wind_gust"), merged(series, "wind_direction")
    fdi = features.fdi(weather["temperature"], weather["humidity"], wind)
    rows, cells = _first_of_each_hour(time, ~np.isnan(fdi), days)
    direction = picked(vane["value"], nearest(vane["time"].view(np.int64) + offset, time[rows], HOUR // 2))
    by_hour = np.full((3, 24 * len(days)), np.nan)
    for grid, values in zip(by_hour, (wind[rows], fdi[rows], direction), strict=True):
        grid[cells] = values
    hourly_wind, danger, directions = by_hour.reshape(3, len(days), 24)
    hours = np.count_nonzero(~np.isnan(hourly_wind), axis=1)
    is_peak = danger >= PEAK_SHARE * np.fmax.reduce(danger, axis=1, keepdims=True)
    has_course = (hours >= WHOLE_DAY) & is_peak.any(axis=1)
    return {
        "hours": hours.astype(np.int8),
        "max_temperature": _each_day(np.fmax, weather["temperature"], time, days),
        "min_humidity": _each_day(np.fmin, weather["humidity"], time, days),
        "max_wind": _each_day(np.fmax, wind, time, days),
        "mean_wind": np.nansum(hourly_wind, axis=1) / np.where(hours, hours, np.nan),
        "max_gust": _each_day(np.fmax, gusts["value"], gusts["time"].view(np.int64) + offset, days),
        "wind_direction": directions[np.arange(len(days)), np.nan_to_num(danger).argmax(axis=1)],
        "peak_from": np.where(has_course, is_peak.argmax(axis=1), np.nan),
        "peak_until": np.where(has_course, 24 - is_peak[:, ::-1].argmax(axis=1), np.nan),
    } | _wind_change(hourly_wind, directions)


def days_since_rain(rain: Floats, rain_missing: Seconds) -> Floats:
    """Since the last earlier wet day. NaN before the first, or if over a tenth of those days are unknown."""
    days = np.arange(len(rain))
    last_wet = np.maximum.accumulate(np.append(-1, np.where(rain >= WET_DAY, days, -1)))[:-1]
    unknown_before = np.append(0, np.cumsum(rain_missing > SMALL_GAP))
    since, unknown = days - last_wet, unknown_before[:-1] - unknown_before[last_wet + 1]
    return np.where((last_wet >= 0) & (unknown <= since / 10), since, np.nan)


def _wind_change(speed: Floats, direction: Floats) -> Columns:
    """The sharpest turn between the mean wind of three hours and that of the next three."""
    change = {name: np.full(len(speed), np.nan) for name in ("change_hour", "change_from", "change_to")}
    days = np.flatnonzero((~np.isnan(speed + direction)).any(axis=1))
    wind = speed[days] * np.exp(1j * np.radians(direction[days]))

    def mean_from(first: int) -> np.ndarray:
        hours = wind[:, CHANGE_HOURS[:, np.newaxis] + first + np.arange(3)]
        return np.asarray(np.nansum(hours, axis=2) / np.maximum((~np.isnan(hours)).sum(axis=2), 1))

    before, after = mean_from(-3), mean_from(0)
    turns = abs(np.angle(after * before.conj(), deg=True)) >= CHANGE_DEGREES
    turns &= np.minimum(abs(before), abs(after)) >= CHANGE_SPEED
    turns &= ~np.isnan(wind[:, CHANGE_HOURS])
    rows = np.flatnonzero(turns.any(axis=1))
    at = (abs(after - before) * turns)[rows].argmax(axis=1)
    change["change_hour"][days[rows]] = CHANGE_HOURS[at]
    for name, mean in (("change_from", before), ("change_to", after)):
        change[name][days[rows]] = np.angle(mean[rows, at], deg=True).round() % 360
    return change


def _first_of_each_hour(time: Seconds, is_whole: Mask, days: Seconds) -> tuple[NDArray[np.intp], Seconds]:
    """The first whole row of each clock hour in these days, and that hour, counted from their start."""
    hour = (time - (days[0] if len(days) else 0)) // HOUR
    rows = np.flatnonzero(is_whole & (hour >= 0) & (hour < 24 * len(days)))
    rows = rows[np.diff(hour[rows], prepend=-1) > 0]
    return rows, hour[rows]


def _each_day(extreme: np.ufunc, values: Floats, time: Seconds, days: Seconds) -> Floats:
    first, end = np.searchsorted(time, [days, days + DAY])
    found = extreme.reduceat(np.append(values, np.nan), np.column_stack([first, end]).ravel())[::2]
    return np.where(end > first, found, np.nan)
