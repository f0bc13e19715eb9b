"""Cups that have stopped, or whose logger has."""

from collections.abc import Iterator

import numpy as np

from riskclass.features.instant import relative_humidity
from riskclass.quality.check import Finding, Sensor
from riskclass.quality.standstill import (
    ALL_DAY,
    CALM,
    DRY,
    ROUNDING,
    WARM,
    is_afternoon,
    quiet,
    still,
    stuck,
)
from riskclass.quality.windows import Rows, chains, extremes, over_windows, rows_of
from riskclass.ranking import first_known
from riskclass.readings import DAY, HOUR, Floats, Mask

_LAST_DIGIT = 0.4
"""In km/h: a tenth of a metre a second."""
_UNLIKELY, _UNTHINKABLE = 1e-3, 1e-7


def frozen(sensor: Sensor) -> Iterator[Finding]:
    """A wind that holds for longer than chance allows, given how often it has lately repeated.

    So it takes few readings of a fine instrument, and many of one that tells only the Beaufort force.
    """
    if sensor.variable != "wind_speed":
        return
    first, last, chance = _steady(sensor, sensor.rules.jitter or 0, ALL_DAY, readings=6)
    yield stuck(sensor, first, last, chance < _UNTHINKABLE)
    if not sensor.other("temperature"):  # Then nothing tells a fair day, and no index needs the wind.
        return
    # A fair afternoon should have brought a change, and today's class cannot wait for more proof.
    first, last, chance = _steady(sensor, _LAST_DIGIT, 4 * HOUR, readings=4)
    rows, stretch = rows_of(first, last)
    is_fair = np.zeros(len(first), np.bool_)
    is_fair[stretch[is_afternoon(sensor, rows) & ~(_humidity(sensor, rows) >= DRY)]] = True
    is_brief = sensor.time[last] - sensor.time[first] < DAY
    # A sea breeze can be as steady at its height, but it wanders, where a frozen reading only flickers.
    lowest, highest = (bound[stretch] for bound in extremes(sensor.value, first, last))
    wanders = np.zeros(len(first), np.bool_)
    wanders[stretch[(sensor.value[rows] > lowest) & (sensor.value[rows] < highest)]] = True
    yield stuck(sensor, first, last, is_fair & is_brief & ~wanders & (chance < _UNLIKELY))


def _steady(sensor: Sensor, tolerance: float, seconds: int, readings: int) -> tuple[Rows, Rows, Floats]:
    """The stretches of one steady breeze that are this long, and the chance of each."""
    first, last = quiet(sensor, tolerance, seconds, readings)
    lowest, highest = extremes(sensor.value, first, last)
    # A long stretch may take in a true reading at either end.
    is_steady = (lowest > CALM) & (highest - lowest <= tolerance * np.where(last - first > 5, 2, 1))
    first, last, spread = first[is_steady], last[is_steady], (highest - lowest)[is_steady]
    start = np.searchsorted(sensor.time, sensor.time[first] - 10 * DAY)
    rows, stretch = rows_of(start, first - 1)
    repeats = np.bincount(stretch, sensor.changes[rows] <= spread[stretch] + ROUNDING, len(first))
    return first, last, ((repeats + 1) / (first - start + 2)) ** (last - first)


def jammed(sensor: Sensor) -> Iterator[Finding]:
    """A breeze that never varies, or a calm through a dry afternoon at a place that has wind."""
    if sensor.variable != "wind_speed" or sensor.series.period >= DAY:
        return
    first, last = still(sensor, 0, 6 * HOUR, 6)
    yield stuck(sensor, first, last, sensor.value[first] >= 12)
    # Worn bearings still turn a little, so a near calm counts if it lasts all day.
    is_linked = sensor.gaps < DAY
    for calm, seconds, readings in ((CALM, 3 * HOUR, 2), (2.5 * CALM, ALL_DAY, 6)):
        is_calm = sensor.value <= calm
        first, last = chains(is_calm[1:] & is_calm[:-1] & is_linked, readings)
        is_long = sensor.time[last] - sensor.time[first] >= seconds
        first, last = first[is_long], last[is_long]
        yield stuck(sensor, first, last, _should_stir(sensor, first, last, calm, wind=3.5 * calm))
    # Where readings are far apart, one stands for the whole afternoon. It takes a windier place to doubt it.
    rows = 1 + np.flatnonzero((sensor.value[1:] < CALM) & (sensor.gaps > 4 * HOUR))
    yield stuck(sensor, rows, rows, _should_stir(sensor, rows, rows, CALM, wind=7 * CALM))


def _should_stir(sensor: Sensor, first: Rows, last: Rows, calm: float, wind: float) -> Mask:
    """Whether the first days of each calm take in a sunny afternoon, and follow days with this much wind."""
    time, value, found = sensor.time, sensor.value, np.zeros(len(first), np.bool_)
    if not len(first):
        return found
    rows, stretch = rows_of(first, np.minimum(last, np.searchsorted(time, time[first] + 5 * DAY)))
    is_calm = is_afternoon(sensor, rows) & (value[rows] < calm)
    rows, stretch = rows[is_calm], stretch[is_calm]
    is_sunny = (_humidity(sensor, rows) < DRY) & (sensor.beside("temperature", rows) > WARM)
    found[stretch[is_sunny]] = True
    end = first[found]
    start = np.searchsorted(time, time[end] - 5 * DAY)
    found[found] = over_windows(np.add, value, start, end) / np.maximum(end - start, 1) >= wind
    return found


def _humidity(sensor: Sensor, rows: Rows) -> Floats:
    from_dew_point = relative_humidity(sensor.beside("temperature", rows), sensor.beside("dew_point", rows))
    return first_known(sensor.beside("humidity", rows), from_dew_point)
