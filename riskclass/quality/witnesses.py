"""How far each day departs from what its witnesses say.

The witnesses are the neighbours, the model, and the station's own past and other variables. Places differ, so
each is first corrected by its usual difference from the station in that season.
"""

from typing import NamedTuple

import numpy as np

from riskclass.quality.check import Comparison, Days
from riskclass.quality.seasons import Anomaly, anomaly
from riskclass.quality.windows import near
from riskclass.readings import Floats, Mask
from riskclass.variables import VARIABLES

_SCATTERS = 2
"""A departure's limit, in standard deviations of five-day means."""
_WIND_FLOOR = 1.5
"""In km/h. Winds are compared by ratio, and this keeps calms from deciding it."""
_PARTNERS = {"temperature": "humidity", "temperature_max": "humidity_min", "temperature_min": "humidity_max"}
_PARTNERS |= {humidity: temperature for temperature, humidity in _PARTNERS.items()}
_COLD = 8
"""In °C. Cold spells have no bound, and no bearing on fire."""


class Departure(NamedTuple):
    """Each day's, in limits and positive on the side of more danger. NaN where no witness can tell."""

    from_itself: Floats
    """From the station's past, beyond what its other variables explain."""
    from_others: Floats
    """From the neighbours and the model."""
    is_confirmed: Mask
    """The model or several stations find the latter. Of two stations that disagree, either may be wrong."""
    theirs: Floats
    """The day's mean that they point to."""
    size: Floats
    """The larger of the two departures."""


def departure(days: Comparison) -> Departure:
    quantity, own = VARIABLES[days.variable].quantity, _level(days.variable, days.own)
    past = anomaly(own, days.day, is_seasonal=quantity == "temperature")
    unexplained = _unexplained(days, own, past)
    witnessed, is_confirmed = _against_others(days, own)
    from_itself, from_others = _in_limits(days, unexplained), _in_limits(days, witnessed)
    # What the others have had as well is weather. And where only they have moved, as when a heat wave
    # passes a coast by, the station is not at fault.
    from_itself[witnessed.amount * np.sign(unexplained.amount) < abs(unexplained.amount) / 2] = 0
    if quantity == "temperature":
        from_itself[own < _COLD] = 0
    theirs = days.own.mean - witnessed.amount
    if quantity == "speed":
        theirs = (days.own.mean + _WIND_FLOOR) * np.exp(-witnessed.amount)
    else:
        from_others[unexplained.amount * np.sign(witnessed.amount) < abs(witnessed.amount) / 3] = 0
        is_wet = _is_wet(days)
        for size in (from_itself, from_others):
            size[is_wet & (size < 0)] /= 2
        # A wet year in a desert is like none before it. Only others can tell it from a fault.
        from_itself[is_wet & (from_itself < -1)] = -1
    return Departure(from_itself, from_others, is_confirmed, theirs, larger(from_itself, from_others))


def larger(one: Floats, other: Floats) -> Floats:
    return np.where(np.isnan(one) | (abs(other) > abs(one)), other, one)


def partner_of(days: Comparison) -> Days:
    """The humidity that goes with a temperature, or the reverse."""
    return days.other(_PARTNERS.get(days.variable, ""))


def _level(variable: str, days: Days) -> Floats:
    """What is compared, on a scale that spreads the weather evenly."""
    if VARIABLES[variable].quantity == "speed":  # An afternoon's wind is too fitful by itself.
        return np.log((days.afternoon + days.mean + days.high) / 3 + _WIND_FLOOR).astype(np.float64)
    if VARIABLES[variable].quantity == "humidity":  # In points at 45 %. Drier air varies less.
        return np.asarray(70 * np.log(days.afternoon + 25), np.float64)
    return days.afternoon.astype(np.float64)


def _against_others(days: Comparison, own: Floats) -> tuple[Anomaly, Mask]:
    """The departure from the neighbours and the model, and whether the model or several stations find it."""
    levels = np.vstack([_level(days.variable, days.neighbours), _level(days.variable, days.model)])
    has_days = ~np.isnan(levels).all(axis=1)
    if not has_days.any():
        return Anomaly(*np.full((2, len(own)), np.nan)), np.zeros(len(own), np.bool_)
    votes = np.append(np.ones(len(days.distances)), 2)[has_days]
    each = anomaly(own - levels[has_days], days.day)
    is_known = ~np.isnan(each.amount)
    amounts = np.where(is_known, each.amount, 0)
    # The witness that follows the station most closely counts for most.
    weights = np.where(is_known, 1 / np.square(np.square(each.scatter) + 1e-4), 0)
    amount = (weights * amounts).sum(axis=0) / np.where(is_known.any(axis=0), weights.sum(axis=0), np.nan)
    # One faulty witness must not speak for all: most have to find at least half as much.
    agrees = amounts * np.sign(amount) > abs(amount) / 2
    amount *= 2 * agrees.sum(axis=0) > is_known.sum(axis=0)
    return Anomaly(amount, np.fmin.reduce(np.where(is_known, each.scatter, np.nan))), votes @ agrees >= 2


def _unexplained(days: Comparison, own: Floats, past: Anomaly) -> Anomaly:
    """What is left of the departure from the past once the other variables have had their say."""
    entry = VARIABLES[days.variable]
    left = anomaly(own - _expected(days), days.day, is_seasonal=entry.quantity == "temperature")
    # The fault may lie in the other variables, so they add half a limit at most, and only to a mild day.
    slack = -entry.rules.danger * entry.rules.departure / 2
    amount = np.clip(
        left.amount, past.amount.clip(max=0) + min(slack, 0), past.amount.clip(min=0) + max(slack, 0)
    )
    alone = past.amount if entry.quantity == "speed" else past.amount / 2
    return Anomaly(np.where(np.isnan(amount), alone, amount), np.fmin(past.scatter, left.scatter))


def _expected(days: Comparison) -> Floats:
    """The level that the other variables point to, less a constant. The slopes are those of real stations."""
    quantity = VARIABLES[days.variable].quantity

    def extreme(variable: str, daily: str, column: str) -> Floats:
        name = f"{variable}_{daily}" if f"{variable}_{daily}" in days.others else variable
        return np.asarray(getattr(days.other(name), column))

    if quantity == "temperature":  # A wet spell is cool, and a dry one hot.
        return -_level("humidity", partner_of(days)) / 3
    swing = np.log(1 + abs(extreme("temperature", "max", "high") - extreme("temperature", "min", "low")))
    if quantity == "humidity":  # Dry air also warms and cools the most.
        return np.asarray(-1.5 * _level("temperature", partner_of(days)) - 15 * swing)
    # Wind stirs the air, so that the night stays warm and dry.
    return np.asarray(-0.4 * swing - 0.01 * extreme("humidity", "max", "high"))


def _in_limits(days: Comparison, departure: Anomaly) -> Floats:
    rules = VARIABLES[days.variable].rules
    return rules.danger * departure.amount / np.maximum(rules.departure, _SCATTERS * departure.scatter)


def _is_wet(days: Comparison) -> Mask:
    """Rain cools and moistens the air at one station, on its day and for as long as the soil is wet."""
    rain = days.other("rain").mean
    in_five_days = np.convolve(np.fmax(rain, 0), np.ones(5))[: len(rain)]
    return near(rain >= 1, 2, 2) | near((rain >= 20) | (in_five_days >= 25), 2, 30)
