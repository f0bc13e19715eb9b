"""Readings that leap away from those around them, or from the station's other pollutants."""

from collections.abc import Iterator

import numpy as np

from riskclass.i18n import N_
from riskclass.quality.air.habits import HABITS, Means
from riskclass.quality.check import Finding, Sensor
from riskclass.quality.windows import runs
from riskclass.readings import DAY, HOUR, Floats

_CODES = (-9.999, -9.99, -9.9, -9, 0, 99, 99.9, 99.99, 888, 985, 999, 999.9, 999.99, 1000, 8888, 9999, 9999.9)
_DOUBLE = np.log(2)
_MOST_OZONE = 800
"""In µg/m³. No smog of recent decades came near it."""
_PARTS = {"pm25": "pm10", "no2": "nox"}
_WHOLES = {whole: part for part, whole in _PARTS.items()}


def codes(sensor: Sensor) -> Iterator[Finding]:
    """Numbers that loggers write for "missing", where the air did not pass through them."""
    value, habits = sensor.value, HABITS[sensor.variable]
    starts, lasts = runs(np.flatnonzero(np.isin(value, _CODES)))
    ends = lasts + 1
    padded = np.pad(value, 1, constant_values=np.nan)
    before, after, code = padded[starts], padded[ends + 1], value[starts]
    lower, higher = np.fmin(before, after), np.fmax(before, after)
    # A single 99 is as likely to be a reading.
    is_telling = (code % 1 > 0) | (code > 5 * habits.high) | (ends - starts > 2)
    is_code = (code < 0) & ~(lower < 0)
    is_code |= (code == 0) & (lower > 3 * habits.clean) & (ends - starts <= 6)
    is_code |= (code > 0) & is_telling & (habits.level(code) - habits.level(higher) > _DOUBLE)
    found = np.zeros(len(value), np.bool_)
    for start, end, one in zip(starts[is_code], ends[is_code], code[is_code], strict=True):
        found[start:end] = value[start:end] == one
    yield Finding(N_("code for missing"), found)


def spikes(sensor: Sensor) -> Iterator[Finding]:
    means = Means.of(sensor)
    level = means.habits.level(means.value)
    certain, doubtful = np.zeros((2, len(level)), np.bool_)
    for burst in _bursts(means, level):
        if _is_habit(means, level, burst) or _is_shared(sensor, means, level, burst):
            continue
        if (against := _witnesses_against(sensor, means, level, burst)) is None:
            continue
        top, has_ended = level[burst], burst.stop < len(level)
        is_brief, is_contradicted = len(top) <= means.steps(3, 0), against >= 2
        if sensor.variable == "o3":
            # Ozone does come down from aloft in a leap, but over a whole district and not to such heights.
            certain[burst] = is_contradicted or top.min() > means.habits.level(2.5 * means.habits.high)
        # A plume that stays for hours is ragged.
        is_plateau = is_contradicted and np.ptp(top) < _DOUBLE and not means.habits.may_rest
        certain[burst] |= has_ended and (is_brief or is_plateau)
        # A day of dust is all that a sampler sees of it.
        doubtful[burst] = is_brief or is_contradicted
    if sensor.variable == "o3":
        certain |= means.value > _MOST_OZONE
    yield Finding(N_("spike"), certain.repeat(means.counts))
    yield Finding(N_("spike"), (doubtful & ~certain).repeat(means.counts), set_aside=False)


def _bursts(means: Means, level: Floats) -> Iterator[slice]:
    """Stretches of up to two days that start with a leap, and end with a drop or have not ended yet."""
    jump = np.log(means.habits.jump)
    is_leap = (np.diff(level) > jump) & (means.value[1:] > means.habits.high)
    is_leap &= np.diff(means.time) <= means.steps(3 * HOUR, 6 * DAY)
    for start in np.flatnonzero(is_leap) + 1:
        before = level[start - 1]
        if level[start] - np.median(level[max(start - 5, 0) : start]) < jump / 2:
            continue  # It has only come back from a dip.
        ahead = level[start : start + means.steps(48, 2)]
        is_back = ahead < (before + level[start]) / 2
        if is_back.any():
            length = int(is_back.argmax())
            # Real smoke, as of fireworks, thins out and leaves a tail.
            has_tail = ahead[length] - before > max(np.log(1.5), (ahead[:length].max() - before) / 3)
            if not has_tail and ahead[length - 1] - ahead[length] > 0.8 * jump:
                yield slice(start, start + length)
        elif start + len(ahead) == len(level) and len(ahead) <= means.steps(3, 1):
            yield slice(start, len(level))


def _is_habit(means: Means, level: Floats, burst: slice) -> bool:
    """A station beside a source has had such plumes lately. Ozone has no chimneys."""
    since = means.time[burst.start - 1] - (7 * DAY if means.habits.may_rest or means.is_daily else DAY)
    lately = level[np.searchsorted(means.time, since) : burst.start].max()
    return bool(means.variable != "o3" and level[burst].max() - lately < _DOUBLE)


def _is_shared(sensor: Sensor, means: Means, level: Floats, burst: slice) -> bool:
    """Whether the pollutant's companion at the station rose with it."""
    if not (name := means.habits.companion):
        return False
    companion = HABITS[name].level(means.beside(sensor, name, slice(burst.start - 1, burst.stop)))
    rise = level[burst].max() - level[burst.start - 1]
    return bool(np.fmax.reduce(companion[1:]) - companion[0] > rise / 3)


def _witnesses_against(sensor: Sensor, means: Means, level: Floats, burst: slice) -> int | None:
    """How many stations close by were reading then. None if they saw it too."""
    habits, top, margin = means.habits, level[burst].max(), means.steps(2 * HOUR, 0)
    start, end = means.time[burst.start] - margin, means.time[burst.stop - 1] + margin + HOUR
    since, against, alike = start - means.steps(6 * HOUR, 6 * DAY), 0, 0
    lately = level[min(np.searchsorted(means.time, since), burst.start - 1) : burst.start]
    leap = top - np.median(lately)
    for other in sensor.nearby(sensor.variable, since, end) if sensor.nearby else ():
        earlier, first, last = np.searchsorted(other.time.view(np.int64), [since, start, end])
        if not earlier < first < last or (other.period >= DAY) != means.is_daily:
            continue
        peak = habits.level(other.value[first:last].max())
        # The neighbours are not yet checked, and one that is stuck has seen nothing.
        is_moving = means.is_daily or np.ptp(other.value[earlier:last]) > habits.clean / 5
        is_as_high = is_moving and peak > top - np.log(habits.jump) / 2
        rise = peak - habits.level(np.median(other.value[earlier:first]))
        # Ozone rises every morning, so only its height tells.
        has_risen = rise > leap / 2 and means.variable != "o3"
        if is_as_high and has_risen:
            return None
        alike, against = (alike + 1, against) if is_as_high or has_risen else (alike, against + 1)
    # Among many stations, one is often high or rising for reasons of its own. That excuses no brief leap.
    is_outvoted = burst.stop - burst.start <= means.steps(3, 0) and alike == 1 and against >= 3
    return None if alike and not is_outvoted else against


def part_above_whole(sensor: Sensor) -> Iterator[Finding]:
    """PM2.5 well above PM10, or NO₂ above NOx. The one that strays further from its recent level is wrong."""
    is_part = sensor.variable in _PARTS
    other = (_PARTS | _WHOLES).get(sensor.variable)
    if other is None:
        return
    means = Means.of(sensor)
    beside = means.beside(sensor, other)
    part, whole = (means.value, beside) if is_part else (beside, means.value)
    habits = HABITS[other if is_part else sensor.variable]
    # Two sound instruments differ by less than this, even at low levels or in damp air.
    clash = part > 1.5 * (whole + habits.clean)
    found = np.zeros(len(clash), np.bool_)
    day = means.time // DAY
    for one in np.unique(day[clash]):
        week = slice(*np.searchsorted(day, [one - 7, one + 2]))
        rows = week.start + np.flatnonzero(clash[week] & (day[week] == one))
        agrees = part[week] <= whole[week]
        if not agrees.any():
            found[rows] = True
            continue
        rise, fall = (habits.level(x[rows]) - habits.level(np.median(x[week][agrees])) for x in (part, whole))
        found[rows] = (rise > -fall) == is_part
    reason = N_("PM2.5 above PM10") if other.startswith("pm") else N_("NO₂ above NOx")
    yield Finding(reason, found.repeat(means.counts))
