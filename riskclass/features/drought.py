"""Indices of how long it has been dry."""

import numpy as np
from numpy.typing import ArrayLike

from riskclass.compiled import kernel
from riskclass.features.carry import Codes, Recurrence, Step, carry
from riskclass.features.inputs import Floats, celsius, keeps_labels, millimetres, percent, setting, within
from riskclass.features.instant import dew_point
from riskclass.features.results import MAX_GAP, SPIN_UP_DAYS, Daily, Status

_FIELD_CAPACITY = 203.2  # mm: eight inches
_INTERCEPTION = 5.08  # mm lost from each run of wet days
_WINDOW = 20  # days of rain behind the drought factor
_EVENT_RAIN = 2.0  # mm: a day with more is part of a rain event
_FADING = np.arange(1, _WINDOW + 1) ** -1.3  # by the days since an event's wettest day
_NESTEROV_RESET = 3.0  # mm


@keeps_labels(daily=True, settings=("annual_rain", "start"))
def kbdi(
    max_temperature: ArrayLike,
    rain: ArrayLike,
    annual_rain: ArrayLike,
    *,
    start: ArrayLike = 100,
    state: ArrayLike | None = None,
    max_gap: int = MAX_GAP,
) -> Daily:
    """The Keetch-Byram drought index: the soil moisture deficit Q.

    Rain lowers Q, less the first 5.08 mm of each run of wet days. Then the day adds
    0.001 (203.2 − Q) (0.968 exp(0.0875 T + 1.5552) − 8.30) / (1 + 10.88 exp(−0.001736 R)), if above 0.

    Parameters
    ----------
    max_temperature, rain : array_like
        The day's highest temperature T (°C) and its rain (mm).
    annual_rain, start : array_like
        For all stations or for each: the mean yearly rain R, and Q at the start (both mm). The default
        start lies midway, since saturated soil would understate the danger for months. A restart keeps Q
        if that is higher.
    state, max_gap : optional
        The `.state` of the run up to the day before, and the most missing days to bridge without a restart.

    Returns
    -------
    Daily
        `.values` is from 0 to 203.2 mm. Divide by 0.254 for the American scale of 0 to 800.

    References
    ----------
    Keetch and Byram (1968), with the constant 8.30 of Alexander (1990).

    Examples
    --------
    >>> kbdi([30, 32, 22], rain=[0, 0, 25], annual_rain=400).values.round(1)
    array([100.9, 101.9,  82.5])
    """
    readings = {"max_temperature": celsius(max_temperature), "rain": millimetres(rain)}
    settings = {
        "annual_rain": setting("annual_rain", annual_rain, 0, 30_000),
        "start": setting("start", start, 0, _FIELD_CAPACITY),
    }
    index = Recurrence(_kbdi, 2, SPIN_UP_DAYS["kbdi"])
    (values,), status, state = carry(index, readings, settings, state, max_gap)
    return Daily(values, status, state)


@keeps_labels(daily=True)
def drought_factor(
    rain: ArrayLike, deficit: ArrayLike, *, state: ArrayLike | None = None, max_gap: int = MAX_GAP
) -> Daily:
    """Griffiths' drought factor, 10.5 (1 − exp(−(Q + 30) / 40)) (41x² + x) / (40x² + x + 1).

    x is the least N^1.3 / (N^1.3 + P − 2) over the rain events of the last 20 days, each of P mm and
    N days old, and no more than a limit that rises with Q.

    Parameters
    ----------
    rain, deficit : array_like
        The day's rain (mm), and the soil moisture deficit Q (0 to 203.2 mm), such as `kbdi`.
    state, max_gap : optional, as for `kbdi`

    Returns
    -------
    Daily
        `.values` is from 0 to 10, for `ffdi`.

    References
    ----------
    Finkele et al. (2006).

    Examples
    --------
    >>> drought_factor(rain=[0, 25, 0], deficit=100).values.round(1)
    array([9.5, 1. , 3.3])
    """
    index = Recurrence(_drought_factor, _WINDOW - 1, SPIN_UP_DAYS["drought_factor"])
    readings = {"rain": millimetres(rain), "deficit": within(deficit, 0, _FIELD_CAPACITY)}
    (values,), status, state = carry(index, readings, {}, state, max_gap)
    return Daily(values, status, state)


@keeps_labels(daily=True)
def nesterov(
    temperature: ArrayLike,
    humidity: ArrayLike,
    rain: ArrayLike,
    *,
    state: ArrayLike | None = None,
    max_gap: int = MAX_GAP,
) -> Daily:
    """Nesterov's index: the sum of T (T − dew point) since the last day with over 3 mm of rain.

    Parameters
    ----------
    temperature, humidity : array_like
        Air temperature T (°C) and relative humidity H (%) at 15:00.
    rain : array_like
        The day's rain (mm).
    state, max_gap : optional, as for `kbdi`

    Returns
    -------
    Daily
        `.values` is in °C², from 0 up. Days of frost add nothing.

    References
    ----------
    WikiFire (WSL), Nesterov ignition index.

    Examples
    --------
    >>> nesterov(20, 50, rain=[0, 0, 5]).values.round()
    array([215., 430.,   0.])
    """
    readings = {"temperature": celsius(temperature), "humidity": percent(humidity), "rain": millimetres(rain)}
    index = Recurrence(_nesterov, 2, SPIN_UP_DAYS["nesterov"], output_count=2)
    (values, has_rained), status, state = carry(index, readings, {}, state, max_gap)
    # A sum never forgets its start: until rain clears it, it lacks the dry days before the record.
    status[(has_rained == 0) & (status < Status.SPIN_UP)] = Status.SPIN_UP
    return Daily(values, status, state)


def _kbdi(temperature: Floats, rain: Floats, annual_rain: Floats, *rest: np.ndarray) -> None:
    vegetation = 1 / (1 + 10.88 * np.exp(-0.001736 * annual_rain[:, np.newaxis]))
    demand = 0.968 * np.exp(0.0875 * temperature + 1.5552) - 8.30
    # The fitted curve turns negative below 6.8 °C, but cold does not wet the soil.
    _follow_deficit(np.clip(0.001 * vegetation * demand, 0, 1), rain, *rest)


@kernel
def _follow_deficit(
    drying: Floats, rain: Floats, start: Floats, steps: Codes, memory: Floats, values: Floats
) -> None:
    for station in range(len(steps)):
        deficit, intercepted = memory[station]
        for day, step in enumerate(steps[station]):
            if step == Step.HOLD.value:
                continue
            if step == Step.START.value:
                # Forgetting a drought over a gap would understate the danger long after the spin-up.
                deficit, intercepted = max(deficit, start[station]), 0.0
            lost = min(rain[station, day], _INTERCEPTION - intercepted)
            intercepted = intercepted + lost if rain[station, day] > 0 else 0.0
            water = min(_FIELD_CAPACITY - deficit + (rain[station, day] - lost), _FIELD_CAPACITY)
            values[station, day] = deficit = _FIELD_CAPACITY - water * (1 - drying[station, day])
        memory[station] = deficit, intercepted


def _drought_factor(rain: Floats, deficit: Floats, steps: Codes, memory: Floats, values: Floats) -> None:
    _follow_events(rain, steps, memory, values)
    # Griffiths' x is 1 / (1 + wetness). Its reciprocal needs fewer divisions.
    least = np.where(deficit < 20, 1 + 0.1135 * deficit, 270.525 / 75 - 1.267 / 75 * deficit)
    damping = np.maximum(1 + values, least)
    fuel = (41 + damping) / (40 + damping * (1 + damping))
    np.minimum(10.5 * (1 - np.exp(-0.025 * deficit - 0.75)) * fuel, 10, out=values)


@kernel
def _follow_events(rain: Floats, steps: Codes, memory: Floats, values: Floats) -> None:
    """Write each day's wetness: the most that any rain event in its window still gives."""
    earlier = _WINDOW - 1
    for station in range(len(steps)):
        # Both leave out the days that are skipped, and begin with the remembered ones.
        history = np.zeros(earlier + steps.shape[1])
        wetness = np.zeros(len(history) + _WINDOW)
        for day in range(earlier):
            history[day] = memory[station, day]
            _spread_event(history, day, wetness)
        today = earlier
        for day, step in enumerate(steps[station]):
            if step == Step.HOLD.value:
                continue
            if step == Step.START.value:
                history[today - earlier : today] = wetness[today : today + _WINDOW] = 0.0
            history[today] = rain[station, day]
            _spread_event(history, today, wetness)
            values[station, day] = wetness[today]
            today += 1
        for day in range(earlier):
            memory[station, day] = history[today - earlier + day]


@kernel(inline="always")
def _spread_event(history: Floats, today: int, wetness: Floats) -> None:
    """Raise the wetness of the coming days by the event, if any, that has lasted up to today.

    Should the event go on, it can only give more. Looking ahead from wet days alone is much
    less work than looking back from every day.
    """
    first, peak, total = today + 1, today, 0.0
    # The last day whose window holds today sees no earlier rain, and each day before it sees one day more.
    while first > max(today + 1 - _WINDOW, 0) and history[first - 1] > _EVENT_RAIN:
        first -= 1
        total += history[first]
        peak = first if history[first] > history[peak] else peak
        last = first + _WINDOW - 1
        wetness[last] = max(wetness[last], (total - _EVENT_RAIN) * _FADING[last - peak])
    if total > 0:
        for day in range(today, first + _WINDOW - 1):
            wetness[day] = max(wetness[day], (total - _EVENT_RAIN) * _FADING[day - peak])


def _nesterov(temperature: Floats, humidity: Floats, *rest: np.ndarray) -> None:
    warmth = np.maximum(temperature, 0)
    _sum_since_rain(warmth * np.maximum(warmth - dew_point(temperature, humidity), 0), *rest)


@kernel
def _sum_since_rain(
    drying: Floats, rain: Floats, steps: Codes, memory: Floats, values: Floats, has_rained: Floats
) -> None:
    for station in range(len(steps)):
        total, rained = memory[station]
        for day, step in enumerate(steps[station]):
            if step == Step.HOLD.value:
                continue
            if step == Step.START.value:
                total = rained = 0.0
            total += drying[station, day]
            if rain[station, day] > _NESTEROV_RESET:
                total, rained = 0.0, 1.0
            values[station, day], has_rained[station, day] = total, rained
        memory[station] = total, rained
