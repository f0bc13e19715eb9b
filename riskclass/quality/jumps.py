"""Spikes and steps: readings that jump away from the weather, and mostly jump back.

A jump's size is counted in the largest change that the weather often makes in that time. A change that
another variable explains, as a shower cools the air and wets it at once, counts for less.
"""

from collections.abc import Iterator

import numpy as np

from riskclass.i18n import N_
from riskclass.quality.check import Finding, Sensor
from riskclass.quality.windows import Rows
from riskclass.readings import DAY, HOUR, Floats
from riskclass.variables import VARIABLES

SPIKE, STEP = N_("spike"), N_("step")

_RETURN, _ODD, _FRONT, _STRONG, _IMPOSSIBLE = 0.6, 1, 1.3, 1.5, 2
"""Sizes of jumps."""
_BRIEF = 12 * HOUR
_LONGEST_STEP = 10 * DAY
_USUAL = 5 * DAY
_SATURATION_PER_DEGREE = 0.06


def temperature_and_wind(sensor: Sensor) -> Iterator[Finding]:
    if VARIABLES[sensor.variable].quantity != "humidity":
        yield from _excursions(sensor)


def humidity(sensor: Sensor) -> Iterator[Finding]:
    """It comes second, since a faulty temperature would pass for its witness."""
    if VARIABLES[sensor.variable].quantity == "humidity":
        yield from _excursions(sensor)


def _excursions(sensor: Sensor) -> Iterator[Finding]:
    if not sensor.rules.jump:
        return
    time, (rows, sizes) = sensor.time, _jumps(sensor)
    found: dict[tuple[str, bool], list[slice]] = {}
    for place in np.flatnonzero(abs(sizes) >= _ODD).tolist():
        start, size = rows[place], sizes[place]
        if not _leaves_the_usual(sensor, start):
            continue
        horizon = time[start] + _LONGEST_STEP
        later = slice(
            place + 1, np.searchsorted(rows, np.searchsorted(time, horizon, side="right"), side="right")
        )
        returns = rows[later][sizes[later] * -np.sign(size) >= np.clip(abs(size) / 2, _RETURN, _ODD)]
        if len(returns) and (
            time[returns[0] - 1] - time[start] <= _BRIEF or _stays_away(sensor, start, returns[0])
        ):
            # A front can come and go between readings that are hours apart.
            is_sparse = time[start] - time[start - 1] > 2 * HOUR
            end, set_aside = returns[0], not (is_sparse and 0 < size * sensor.rules.danger < _FRONT)
        else:
            end = np.searchsorted(
                time, horizon if abs(size) >= _STRONG else time[start] + _BRIEF, side="right"
            )
            is_running = end == len(time) or time[end] - time[end - 1] > DAY
            if not is_running and abs(size) < _STRONG:
                continue
            if not is_running:
                end = min(np.searchsorted(time, time[start] + DAY), _back_by_degrees(sensor, start))
            # Nothing has contradicted it yet, so the side of more danger gets the benefit of the doubt.
            set_aside = abs(size) >= (_IMPOSSIBLE if size * sensor.rules.danger > 0 else _STRONG)
        if time[end - 1] - time[start] <= _BRIEF or _stays_away(sensor, start, end):
            found.setdefault((SPIKE if end == start + 1 else STEP, bool(set_aside)), []).append(
                slice(start, end)
            )
    for (reason, set_aside), stretches in sorted(found.items(), key=lambda item: not item[0][1]):
        flagged = np.zeros(len(time), np.bool_)
        flagged[np.r_[*stretches]] = True
        yield Finding(reason, flagged, set_aside)


def _jumps(sensor: Sensor) -> tuple[Rows, Floats]:
    """The rows that differ much from the one before, and by what size, with its sign."""
    rules, quantity = sensor.rules, VARIABLES[sensor.variable].quantity
    rows = 1 + np.flatnonzero(sensor.changes >= _RETURN * rules.jump)
    rows = rows[sensor.gaps[rows - 1] <= DAY + HOUR]
    old, new = sensor.value[rows - 1], sensor.value[rows]
    hours = np.minimum(sensor.gaps[rows - 1] / HOUR, 6)
    allowed = rules.jump + rules.jump_per_hour * hours
    size = (new - old) / allowed
    if not len(rows):
        return rows, size
    was, temperature = sensor.beside("temperature", rows - 1), sensor.beside("temperature", rows)
    warming = np.nan_to_num(temperature - was)
    if quantity == "temperature":
        drying = np.log((sensor.beside("humidity", rows - 1) + 1) / (sensor.beside("humidity", rows) + 1))
        # The sun breaks a valley's inversion at once, and at dusk it forms as fast.
        hour = (sensor.time[rows - 1] + sensor.offset) % DAY / HOUR
        is_sun = np.where(new > old, (hour >= 4) & (hour < 11), (hour >= 15) & (hour < 22)) & (hours <= 3)
        size[is_sun | (drying / (new - old) > _SATURATION_PER_DEGREE / 3)] /= 2
    elif quantity == "humidity":
        # A cool summit goes in and out of cloud.
        is_cloud = (
            (np.maximum(old, new) > 85) & (np.minimum(old, new) > 10) & (np.fmax(was, temperature) < 15)
        )
        # Both are taken at the warmer of the two temperatures, so that only a change of moisture is left.
        old = old * np.exp(-_SATURATION_PER_DEGREE * warming.clip(min=0))
        new = new * np.exp(_SATURATION_PER_DEGREE * warming.clip(max=0))
        unexplained = np.clip((new - old) / allowed, 2 * size.clip(max=0), 2 * size.clip(min=0))
        # Dry air has few points to lose, so a fall to a small share counts as well.
        share = np.log((new + 1) / (old + 1)) / np.log(6)
        size = np.where((abs(new - old) >= 15) & (abs(share) > abs(unexplained)), share, unexplained)
        size[is_cloud] /= 2
    else:
        windier = np.where(new > old, rows, rows - 1)
        is_squall = (abs(warming) >= 3) & (hours <= 1)
        has_gusts = (sensor.variable == "wind_speed") & (
            sensor.beside("wind_gust", windier) > sensor.value[windier]
        )
        size[is_squall | has_gusts | (np.maximum(old, new) < 2.5 * np.minimum(old, new))] /= 2
    return rows[abs(size) >= _RETURN], size[abs(size) >= _RETURN]


def _back_by_degrees(sensor: Sensor, start: int) -> int:
    """The row at which the readings have undone most of a jump, if that is soon."""
    time, value = sensor.time, sensor.value
    soon = value[start : np.searchsorted(time, time[start] + _BRIEF, side="right") + 1]
    is_back = (soon - value[start - 1]) / (value[start] - value[start - 1]) < 0.25
    return start + int(is_back.argmax()) if is_back.any() else len(time)


def _leaves_the_usual(sensor: Sensor, row: int) -> bool:
    """Whether a jump leads away from what the last days had at that hour. A fault's end leads back."""
    time, value = sensor.time, sensor.value
    earlier = np.searchsorted(time, time[row] - np.arange(DAY, _USUAL + 1, DAY))
    earlier = earlier[earlier < row]
    if not len(earlier):
        earlier = np.arange(np.searchsorted(time, time[row] - _USUAL), row)
    usual = np.sort(value[earlier])[len(earlier) // 2]
    change = value[row] - value[row - 1]
    return bool((value[row] - usual) / change > 0.4)


def _stays_away(sensor: Sensor, start: int, end: int) -> bool:
    """Whether the level as a whole has moved by half of the jump."""
    time, value = sensor.time, sensor.value
    earlier = value[np.searchsorted(time, time[start] - _USUAL) : start]
    return bool((value[start:end].mean() - earlier.mean()) / (value[start] - value[start - 1]) > 0.5)
