"""Rain gauges beside their witnesses: the neighbours, the model and the station's own hygrometer."""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from riskclass.i18n import N_
from riskclass.quality.check import Comparison, Finding
from riskclass.quality.windows import near, spells
from riskclass.readings import Floats, Mask

NO_WITNESS = N_("rain without a witness")

_SOAKING, _DOWNPOUR, _DELUGE = 10, 20, 50
"""In mm a day."""
_DAMP_AFTER = (_DOWNPOUR, _DELUGE, 2 * _DELUGE), (65, 75, 80)
"""Amounts of rain, and the humidity that they nearly always leave behind."""
_UNLIKELY, _UNTHINKABLE = np.log([400, 20_000])
"""A working gauge would stay dry once in so many spells of such weather."""
_IN_CLOUD = 85
"""A day's mean humidity."""
_CLOSE_KM = 30
"""A neighbour this far away counts half as much as one next door, and as much as the model."""


def gauges(days: Comparison) -> Iterator[Finding]:
    if days.variable == "rain":
        theirs = np.vstack([days.neighbours.mean, days.model.mean], dtype=np.float64)
        # Rain is patchy, so one station is no witness by itself.
        has_witnesses = np.append(np.ones(len(days.distances)), 2) @ ~np.isnan(theirs) >= 2
        yield Finding(N_("dry while it rained all around"), _is_blocked(days, theirs, has_witnesses))
        # Gauges are read at different hours, so the days on either side count as well.
        wettest = np.pad(np.fmax.reduce(theirs, initial=0), 1)
        wettest = np.maximum.reduce([wettest[:-2], wettest[1:-1], wettest[2:]])
        yield Finding(NO_WITNESS, _keeps_tipping(days, wettest, has_witnesses))
        yield Finding(NO_WITNESS, _is_alone(days, wettest, has_witnesses), set_aside=False)


def _is_blocked(days: Comparison, theirs: Floats, has_witnesses: Mask) -> Mask:
    """The days that should have been wet, in a spell without a drop that has too many of them."""
    own, nearness = days.own.mean, 1 / (np.append(days.distances, _CLOSE_KM) + _CLOSE_KM)
    weight = np.where(has_witnesses, nearness @ ~np.isnan(theirs), np.inf)
    around = nearness @ np.fmax(np.minimum(theirs, _SOAKING), 0) / weight
    # The odds of some rain, as in both France and Australia. The dry air of a rain shadow lowers them.
    odds = 1.4 * around * _dampness(days.other("humidity").mean)
    # Gauges are read at different hours, so the days beside a wet one prove nothing.
    is_empty = (own == 0) & ~near(own > 0, 1, 1)
    surprise = np.where(is_empty, np.log1p(odds) * np.minimum(days.own.hours / 24, 1), 0)
    score = np.where(own > 0, -1000, surprise - 0.001)
    # The neighbours' rain will lower the danger, so a day that may well have been dry takes more proof.
    if (is_blocked := spells(score, _UNLIKELY)).any():
        return np.asarray(is_blocked & (odds >= 3) | spells(score, _UNTHINKABLE) & (odds >= 0.5))
    return is_blocked


def _is_alone(days: Comparison, wettest: Floats, has_witnesses: Mask) -> Mask:
    """A downpour that no witness had a fair share of."""
    own, dampest = days.own.mean, np.full(len(days.day), np.nan)
    for humidity in map(days.other, days.others.keys() & {"humidity", "humidity_max"}):
        dampest = np.fmax.reduce([dampest, humidity.high, np.append(np.nan, humidity.afternoon[:-1])])
    is_in_dry_air = (dampest < np.interp(own, *_DAMP_AFTER)) & (wettest < own / 5)
    # A lone thunderstorm leaves the air damp, and seldom brings a deluge.
    is_unshared = has_witnesses & (wettest < own / 10) & ((own >= _DELUGE) | ~(dampest >= 80))
    return np.asarray((own >= _DOWNPOUR) & (is_in_dry_air | is_unshared))


def _keeps_tipping(days: Comparison, wettest: Floats, has_witnesses: Mask) -> Mask:
    """Three wet days or more that should have been dry, as under a sprinkler or on a shaking mast."""
    own, humidity = days.own.mean, days.other("humidity").mean
    # The odds of a wet day, as in France, Greece and Australia. Its rain may have fallen the evening before.
    odds = 0.5 * np.where(has_witnesses, np.clip(wettest / np.fmax(own, 1), 0.2, 1) ** 2, 1)
    humidity = np.fmax(humidity, np.append(np.nan, humidity[:-1]))
    dampness = _dampness(humidity)
    # If the others had as much rain, it is the hygrometer that is wrong.
    odds *= np.where(wettest >= own, np.maximum(dampness, 0.5), dampness)
    # Wet days come in runs, so each is less of a surprise than it would be alone. But none ends a spell.
    surprise = np.log1p(np.sqrt(own.clip(0, _DOWNPOUR)) / odds) - 2.5
    surprise[humidity >= _IN_CLOUD] = 0  # A mountain or a windward coast can have days of rain to itself.
    return spells(np.where(own < 1, -3, surprise.clip(0.01, _UNLIKELY / 2.5)), _UNLIKELY) & (own > 0)


def _dampness(humidity: NDArray[np.floating]) -> Floats:
    """The factor by which a day's mean humidity changes the odds of rain."""
    return np.asarray(np.exp(np.nan_to_num(humidity - 75) / 14))
