"""Readings reduced to one row a day. A row depends on its own day alone, so it can be cached.

There are rows for each index and stream. Their columns are:

- `date`: consecutive local standard days.
- `blank`: the first thing that the day lacks.
- The fields of `Peak`, and `issued`: the reading that gives the day's value.
- `from_daily`: False here; `DailyDanger` sets it where it puts in an estimate from a daily table.
- `doubtful`: the checks doubt that reading, or one that may hide the day's worst.
- For an index taken at every reading: `worst`, the day's highest value, and `morning_hours` and
  `afternoon_hours`, how many of them have a reading.
- For an index with a fixed hour: `max_temperature`, and the columns that `rain` gives for that hour.
- For the model in gaps: the `measured_` columns of `weather.model_in_gaps`, and for an index taken at every
  reading `mended_hours`, the afternoon hours in which the station read some of the variables.

Beside the indices' rows are those of `conditions`, with the calendar day's rain, and those of `tables`.
"""

from enum import Enum, auto

import numpy as np
from numpy.typing import NDArray

from riskclass import readings
from riskclass.config.fire import Fire
from riskclass.config.fire_indices import DROUGHT, PARTS, readings_behind
from riskclass.products.fire.daily import conditions, rain, tables
from riskclass.products.fire.daily.days import Blank
from riskclass.products.fire.daily.indices import at_each_reading
from riskclass.products.fire.daily.scenario import Scenario
from riskclass.products.fire.daily.weather import (
    as_weather,
    complete,
    is_mended,
    model_in_gaps,
    nearest,
    picked,
    with_gaps_filled,
)
from riskclass.quality.check import AFTERNOON
from riskclass.ranking import Provenance, Ranked
from riskclass.readings import DAY, HOUR, Columns, Floats, Seconds, Times
from riskclass.stations import Station

LAYOUT = 5
"""Raise it when the columns change, so that cached rows are made again."""
CONDITIONS, TABLE = "conditions", "table"
MORNING = (6 * HOUR, 12 * HOUR - 1)
NEAR_THE_HOUR = HOUR
LOOKS_BACK = np.timedelta64(2, "D")
"""A day's row needs readings from this long before its date in UTC: a day for rain, and the zone's offset."""


class Stream(Enum):
    OWN = auto()
    MODEL = auto()
    MODEL_IN_GAPS = auto()
    """The model in the hours, and for the variables, that the station has no sound reading of."""


Summary = dict[tuple[str, Stream], Columns]


def parts_of_summary(fire: Fire, provenance: Provenance) -> list[tuple[str, Stream]]:
    streams = list(Stream) if provenance.has_model else [Stream.OWN]
    parts = [(name, stream) for stream in streams for name in readings_behind(fire.computed)]
    parts += [(CONDITIONS, stream) for stream in streams if stream is not Stream.MODEL]
    return parts + [(TABLE, stream) for stream in streams if stream is not Stream.MODEL_IN_GAPS]


def summarise(
    station: Station,
    ranked: Ranked,
    forecasts: Ranked,
    provenance: Provenance,
    fire: Fire,
    earlier: Summary | None,
    scenario: Scenario | None = None,
) -> Summary:
    """Rows for the days of these readings, or `earlier` with rows added for the days after it."""
    offset, own_series = readings.standard_offset(station), provenance.own(ranked)
    own = as_weather(own_series, offset)
    streams = {Stream.OWN: (own, own_series)}
    if provenance.has_model:
        model_series = provenance.model(ranked, forecasts)
        model = as_weather(model_series, offset)
        streams[Stream.MODEL] = model, model_series
        streams[Stream.MODEL_IN_GAPS] = model_in_gaps(model, own, own_series, offset), {}
    dates = _dates_to_summarise(ranked | forecasts, offset, earlier)
    days, seconds, summary = dates.view(np.int64) * DAY, int(offset.astype(np.int64)), Summary()
    for name, stream in parts_of_summary(fire, provenance):
        weather, series = streams[stream]
        if name == TABLE:
            rows = tables.of_each_day(series, seconds, days)
        elif name == CONDITIONS:
            if stream is Stream.MODEL_IN_GAPS:
                weather, series = with_gaps_filled(complete(own), weather), own_series | model_series
            rows = conditions.of_each_day(weather, series, seconds, days)
        else:
            if scenario:
                weather = scenario.applied_to(weather, (weather["time"] // DAY).view("datetime64[D]"))
            rows = _daily_rows(name, weather, series, dates, fire, station)
        summary[name, stream] = {"date": dates} | rows
    gauges, models = _rain_sources(ranked, forecasts, provenance)
    rain_until = {
        name: fire.hour_of(name) for name in readings_behind(fire.computed) if PARTS[name].needs_rain
    }
    for name, hour in (rain_until | {CONDITIONS: 24}).items():
        ends = days + hour * HOUR - seconds
        summary[name, Stream.OWN] |= (measured := rain.measured(gauges, ends))
        if provenance.has_model:
            summary[name, Stream.MODEL_IN_GAPS] |= rain.with_model(measured, gauges, models, ends)
    return (
        {part: readings.stacked(earlier[part], rows) for part, rows in summary.items()}
        if earlier
        else summary
    )


def first_day_touched(station: Station, time: np.datetime64) -> np.datetime64:
    """The first day whose row can use a reading of this UTC time."""
    # A total of rain takes the place of the model's for all the hours before it that it covers.
    reach = np.timedelta64(rain.LONGEST_TOTAL, "s")
    day: np.datetime64 = (time + readings.standard_offset(station) - reach).astype("datetime64[D]")
    return day


def before(summary: Summary, day: np.datetime64) -> Summary | None:
    """The rows before this day, or None if there are none."""
    end = np.searchsorted(_dates_of(summary), day)
    return {part: readings.select(rows, slice(end)) for part, rows in summary.items()} if end else None


def trimmed(summary: Summary) -> Summary:
    """The rows from the first day with weather to the last."""
    has_weather = [rows["blank"] != Blank.NO_READINGS for rows in summary.values() if "blank" in rows]
    days = np.flatnonzero(np.any(has_weather, axis=0))
    span = slice(days[0], days[-1] + 1) if len(days) else slice(0)
    return {part: readings.select(rows, span) for part, rows in summary.items()}


def _rain_sources(ranked: Ranked, forecasts: Ranked, provenance: Provenance) -> tuple[Ranked, Ranked]:
    """The station's own series, and those that fill their gaps. Archives come before forecasts."""
    if "rain" in provenance.modelled_variables:
        return ranked, forecasts
    archives = provenance.model(ranked, {})
    return {key: series for key, series in ranked.items() if key not in archives}, archives | forecasts


def _dates_of(summary: Summary) -> Times:
    return next(iter(summary.values()))["date"]


def _dates_to_summarise(ranked: Ranked, offset: np.timedelta64, earlier: Summary | None) -> Times:
    if not ranked:
        return np.empty(0, "datetime64[D]")
    ends = np.array([series["time"][[0, -1]] for series in ranked.values()])
    days = (ends + offset).astype("datetime64[D]")
    first = _dates_of(earlier)[-1] + 1 if earlier else days.min()
    return np.arange(first, days.max() + 2)  # The last day's rain counts towards the next day's index.


def _daily_rows(
    name: str, weather: Columns, series: Ranked, dates: Times, fire: Fire, station: Station
) -> Columns:
    index, days = PARTS[name], dates.view(np.int64) * DAY
    offset = readings.standard_offset(station).astype(np.int64)
    usable = complete(weather, index.needs_wind)
    time = usable["time"]

    # Each step overwrites the reason on the days that got further.
    blank = np.full(len(days), Blank.NO_READINGS, np.int8)
    for key, rows in series.items():
        if key.variable != "rain" and key.period < DAY:
            blank[_count(rows["time"].view(np.int64), days - offset) > 0] = Blank.NO_TEMPERATURE
    blank[_count(weather["time"], days) > 0] = Blank.NO_HUMIDITY
    blank[_count(complete(weather, needs_wind=False)["time"], days) > 0] = Blank.NO_WIND
    blank[_count(time, days) > 0] = Blank.NOT_BLANK

    columns: Columns = {"blank": blank, "from_daily": np.zeros(len(days), bool)}
    if index.hour is None:
        values = at_each_reading(name, usable, fire, station)
        chosen = _highest_of_each_day(time, values, days)
        peak = {variable: picked(column, chosen) for variable, column in usable.items()}
        peak["doubtful"] |= _hours_read(time[usable["doubtful"]], days, *AFTERNOON) > 0
        columns["worst"] = picked(values, chosen)
        columns["morning_hours"] = _hours_read(time, days, *MORNING)
        columns["afternoon_hours"] = _hours_read(time, days, *AFTERNOON)
        if "measured_temperature" in usable:
            columns["mended_hours"] = _hours_read(time[is_mended(usable)], days, *AFTERNOON)
    else:
        moments = days + fire.hour_of(name) * HOUR
        chosen = nearest(time, moments, NEAR_THE_HOUR)
        if name == DROUGHT:  # It moves so slowly that any reading of the afternoon will do.
            middle, half = sum(AFTERNOON) // 2, (AFTERNOON[1] - AFTERNOON[0]) // 2
            chosen = np.where(chosen < 0, nearest(time, days + middle, half), chosen)
        blank[(chosen < 0) & (blank == Blank.NOT_BLANK)] = Blank.NOT_READ_AT_ITS_HOUR
        # A reading that lacks a variable gives no value, but the rest of it carries the index on.
        moments[chosen >= 0] = time[chosen[chosen >= 0]]
        chosen = nearest(weather["time"], moments, NEAR_THE_HOUR)
        peak = {variable: picked(column, chosen) for variable, column in weather.items()}
        warmest = _highest_of_each_day(weather["time"], weather["temperature"], days)
        columns["max_temperature"] = picked(weather["temperature"], warmest)
    columns["hour"] = peak.pop("time") % DAY / HOUR
    return columns | peak


def _highest_of_each_day(time: Seconds, values: Floats, days: Seconds) -> NDArray[np.intp]:
    """The row of each day's first highest value, or -1. The days must run on to the last time."""
    chosen, count = np.full(len(days), -1), _count(time, days)
    has_rows = count > 0
    if has_rows.any():
        first = np.searchsorted(time, days[has_rows])
        highest = np.repeat(np.maximum.reduceat(values, first), count[has_rows])
        at_highest = first[0] + np.flatnonzero(values[first[0] :] == highest)
        chosen[has_rows] = at_highest[np.searchsorted(at_highest, first)]
    return chosen


def _hours_read(time: Seconds, days: Seconds, earliest: int, latest: int) -> NDArray[np.int8]:
    """How many clock hours of each day have a reading between these seconds of the day."""
    starts = np.arange(earliest, latest + 1, HOUR)
    bounds = np.searchsorted(time, days[:, np.newaxis] + np.append(starts, latest + 1))
    return np.asarray(np.count_nonzero(np.diff(bounds), axis=1), np.int8)


def _count(time: Seconds, days: Seconds) -> NDArray[np.intp]:
    """How many of these ascending times fall in each day."""
    return np.searchsorted(time, days + DAY) - np.searchsorted(time, days)
