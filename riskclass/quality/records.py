"""Days beyond all that a station has known, which its other variables do not bear out.

Records do fall, on the very days that matter most. So a record alone is never enough, and one that the
neighbours or the model share is weather.
"""

from collections.abc import Iterator

import numpy as np

from riskclass.features.instant import dew_point
from riskclass.i18n import N_
from riskclass.quality.check import Comparison, Finding
from riskclass.quality.seasons import anomaly, season_record, usual_peak
from riskclass.quality.verdicts import UNDERSTATES
from riskclass.quality.windows import near
from riskclass.quality.witnesses import Departure, partner_of
from riskclass.readings import Mask
from riskclass.variables import VARIABLES

UNHEARD_OF = N_("unheard of at the station")

_HOTTER, _MOISTER = 7, 3
"""In °C: the margins by which the temperature and the dew point must break the season's record."""
_NEAR_GALE, GALE = 50, 62
"""In km/h: forces 7 and 8."""
_PARCHED, _FAIR = 35, 60
"""An afternoon's humidity."""


def beyond_the_record(days: Comparison, found: Departure) -> Iterator[Finding]:
    is_unshared = ~(abs(found.from_others) < 1)
    match VARIABLES[days.variable].quantity:
        case "temperature":
            yield Finding(UNHEARD_OF, _is_false_heat(days) & is_unshared)
        case "speed":
            yield Finding(
                UNHEARD_OF, (_is_false_gale(days, found) | _is_false_calm(days, found)) & is_unshared
            )
        case "humidity":
            is_sultry = _is_sultry(days) & is_unshared
            yield Finding(UNHEARD_OF, is_sultry & (found.size < -1.5))
            yield Finding(UNDERSTATES, is_sultry, set_aside=False)


def _is_false_heat(days: Comparison) -> Mask:
    """Real heat dries the air, and builds up unless it comes with a dry wind. A fault lifts the dew point."""
    is_record = days.own.high > season_record(days.own.high, days.day) + _HOTTER
    if not is_record.any():
        return is_record
    moisture = anomaly(dew_point(days.own.afternoon, partner_of(days).afternoon), days.day).amount
    is_sudden = np.diff(days.own.high, prepend=np.nan) > 10
    return is_record & near(is_record & (moisture > np.where(is_sudden, 0, 10)), 3, 3)


def _is_sultry(days: Comparison) -> Mask:
    """Without rain, the air holds no more water than the sea and the land around can give it."""
    moisture = dew_point(partner_of(days).afternoon, days.own.afternoon)
    return (moisture > season_record(moisture, days.day) + _MOISTER) & ~(days.other("rain").mean >= 1)


def _is_false_gale(days: Comparison, found: Departure) -> Mask:
    """Twice the strongest wind of a usual month takes a cyclone or a thunderstorm, and those are wet."""
    if not (is_gale := days.own.high >= _NEAR_GALE).any():
        return is_gale
    peak = usual_peak(days.own.high, days.day)
    is_gale &= (days.own.high > np.where(days.own.high < GALE, 2.5, 2) * peak) & (days.own.afternoon > peak)
    is_gale &= (days.other("humidity").afternoon < 70) & ~near(days.other("rain").mean >= 5, 1, 0)
    return is_gale | near(is_gale, 3, 3) & (days.own.high > peak) & (found.from_itself > 1.4)


def _is_false_calm(days: Comparison, found: Departure) -> Mask:
    """The sun stirs dry air. So half the wind of a usual month's calmest fair afternoon is too little."""
    humidity, wind = days.other("humidity").afternoon, days.own.afternoon
    if not (is_calm := (humidity < _PARCHED) & (found.size < -1.5)).any():
        return is_calm
    return is_calm & (wind < -usual_peak(np.where(humidity < _FAIR, -wind, np.nan), days.day) / 2)
