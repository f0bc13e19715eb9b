"""A station's hours as its clocks show them, which is how people read a bulletin."""

from dataclasses import dataclass, replace
from datetime import date, datetime, time
from math import nan
from zoneinfo import ZoneInfo

import numpy as np
from numpy.typing import NDArray

from riskclass.products.fire.calibration.saved import Calibration
from riskclass.products.fire.daily.days import WEATHER_COLUMNS, Basis, Blank, Peak, StationDay, StationHours
from riskclass.stations import Station

HOURS = 24


@dataclass(frozen=True, eq=False)
class HourStrip:
    """Each hour of the clock, from 00 to 23."""

    classes: NDArray[np.int8]
    is_forecast: NDArray[np.bool_]


def clock_shift(station: Station, day: date) -> float:
    """The hours by which the station's clocks are ahead of its standard time, at noon."""
    offset = datetime.combine(day, time(12), ZoneInfo(station.timezone)).utcoffset()
    assert offset is not None
    return (offset - station.standard_offset).total_seconds() / 3600


def hour_strip(hours: StationHours, day: date, calibration: Calibration) -> HourStrip:
    rows = _worst_in_each_hour(hours, day, calibration)
    found = rows >= 0
    classes, is_forecast = np.zeros(HOURS, np.int8), np.zeros(HOURS, bool)
    values = hours.columns["value"][rows[found]]
    classes[found] = calibration.classes(values, hours.station, hourly=True)
    is_forecast[found] = hours.columns["is_forecast"][rows[found]]
    return HourStrip(classes, is_forecast)


def at_hour(whole_day: StationDay, hours: StationHours, hour: int, calibration: Calibration) -> StationDay:
    """The station as it stood at one hour of that day."""
    station, day = whole_day.station, whole_day.day
    row = _worst_in_each_hour(hours, day, calibration)[hour]
    if row < 0:
        return StationDay(station, day, nan, Blank.NOT_READ_AT_ITS_HOUR)
    reading = {name: column[row] for name, column in hours.columns.items()}
    weather = {name: float(reading[name]) for name in WEATHER_COLUMNS}
    peak = Peak(float(_since_midnight(hours, day)[row]), **weather)
    observed = StationDay(station, day, float(reading["value"]), Blank.NOT_BLANK, Basis.OBSERVED, peak)
    if not reading["is_forecast"] and whole_day.basis not in (Basis.MODEL, Basis.FORECAST):
        return observed
    # Corrections are learnt on daily values, so a model's single hour goes without.
    basis = Basis.FORECAST if whole_day.issued else Basis.MODEL
    return replace(observed, basis=basis, issued=whole_day.issued, uncorrected=True)


def _since_midnight(hours: StationHours, day: date) -> NDArray[np.float64]:
    return np.asarray((hours.columns["time"] - np.datetime64(day)) / np.timedelta64(1, "h"))


def _worst_in_each_hour(hours: StationHours, day: date, calibration: Calibration) -> NDArray[np.intp]:
    """For each hour of the clock, the row of the worst reading within half an hour of it, or -1."""
    clock = np.floor(_since_midnight(hours, day) + clock_shift(hours.station, day) + 0.5).astype(int)
    value = hours.columns["value"]
    usable = np.flatnonzero((clock >= 0) & (clock < HOURS) & ~np.isnan(value))
    rising = usable[np.argsort(value[usable])]
    worst_first = rising if calibration.daily.lower_is_worse else rising[::-1]
    found, first = np.unique(clock[worst_first], return_index=True)
    rows = np.full(HOURS, -1)
    rows[found] = worst_first[first]
    return rows
