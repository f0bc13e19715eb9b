"""Days that depart from what the witnesses say, singly or for weeks.

Sizes are in limits, and positive on the side of more danger. The worst days look like faults, so it takes
more to set those aside. A day that may understate the danger costs little to doubt, so that takes the least.
"""

from collections.abc import Iterator

import numpy as np

from riskclass.i18n import N_
from riskclass.quality.check import Comparison, Finding
from riskclass.quality.records import GALE, beyond_the_record
from riskclass.quality.seasons import recent_level, season_record, usual_peak
from riskclass.quality.verdicts import UNDERSTATES
from riskclass.quality.windows import near, spells
from riskclass.quality.witnesses import Departure, departure, larger
from riskclass.readings import Floats, Mask
from riskclass.variables import VARIABLES

DEPARTURE, DRIFT = N_("far from its neighbours or the model"), N_("drift")

_EVIDENCE = 7
"""How far a spell's days must pass the limit between them, in limits: twice the limit for a week will do."""
_ONE_DAY = 4
"""The limits by which one day must depart. No day counts for more in a spell."""
_FAINT = 0.6
"""A departure that means something only if it lasts."""
_LEAD_IN = 30
"""The days by which a drift may begin before it shows."""
_BREEZE = 20
"""In km/h: force 4."""


def departures(days: Comparison) -> Iterator[Finding]:
    if days.variable == "rain":
        return
    found = departure(days)
    is_far, is_contradicted = _single_days(days, found)
    size = fresh = found.size
    if is_faint := (_in_spell(size, _FAINT, 5) | _in_spell(-size, _FAINT, 5)).any():
        # A level that has held for months is taken for that of a new sensor or site, and is only doubted.
        recent = np.nan_to_num(recent_level(size, days.day))
        fresh = _less(size, recent)
        from_itself = _less(found.from_itself, _first_dry_season(days))
        confirmed = _less(larger(from_itself, found.from_others * found.is_confirmed), recent)
        yield Finding(DRIFT, _with_today(_drifting(days, confirmed) & ~_has_reopened(days), size))
    yield Finding(DEPARTURE, is_contradicted)
    yield Finding(DRIFT, _is_failing(days, fresh))
    yield from beyond_the_record(days, found._replace(size=fresh))
    if is_faint:
        understates = _in_spell(-fresh, _FAINT, 5)
        # The safe side makes up for one class, which is too little for these.
        yield Finding(DRIFT, understates & (fresh < -3) & _is_dry(days))
        yield Finding(UNDERSTATES, _with_today(understates, size), set_aside=False)
        is_lasting = _in_spell(size, 1, _EVIDENCE) | _in_spell(-size, 1, _EVIDENCE)
        yield Finding(DRIFT, is_lasting & ~understates, set_aside=False)
    yield Finding(UNDERSTATES, is_far & (found.from_others < 0), set_aside=False)
    yield Finding(DEPARTURE, is_far & (found.from_others > 0), set_aside=False)


def _single_days(days: Comparison, found: Departure) -> tuple[Mask, Mask]:
    """The days that are far from the neighbours and the model, and those of them that cannot be true."""
    size, quantity = found.from_others, VARIABLES[days.variable].quantity
    is_far = abs(size) > _ONE_DAY
    # Dry air from aloft can reach one station alone, and not its neighbours.
    is_untrue = (size < 0) | (size > 1.6 * _ONE_DAY) | (quantity == "temperature")
    if quantity == "speed":
        is_far = (is_far | (size < -3.3)) & (np.maximum(days.own.mean, found.theirs) >= _BREEZE)
        # Damp air is often stable, and then one station can lie calm while the others blow.
        is_untrue &= (size > 0) | ~(days.other("humidity").afternoon >= 60)
        is_windy = size > 1.4  # Nearly twice their wind.
        if (is_gale := is_windy & (days.own.high >= GALE)).any():
            is_gale &= days.own.high > 1.8 * usual_peak(days.own.high, days.day)
            is_gale = near(is_gale, 3, 3) & is_windy
            is_far, is_untrue = is_far | is_gale, is_untrue | is_gale
    else:  # In a shower or a foehn, temperature and humidity explain each other.
        is_far &= found.from_itself * np.sign(size) > 1
    return is_far, is_far & is_untrue & found.is_confirmed


def _drifting(days: Comparison, size: Floats) -> Mask:
    """Spells that are beyond weather, with the days that lead into them."""
    found = np.zeros(len(size), np.bool_)
    quantity = VARIABLES[days.variable].quantity
    # A drift often ends in a sensor that is plainly dead. But cups can jam now and then, and turn in between.
    is_dead = days.is_faulty & (quantity != "speed")
    milder = np.where(is_dead, 1, (-size).clip(-1, _ONE_DAY) - 1)
    worse = np.where(is_dead, 1, size.clip(-1, _ONE_DAY) - 1)
    worse[_is_unheard_of(days) & (size > 1)] = _ONE_DAY + 1
    # A dry wind off the hills can blow on one station for days, but a heat wave is wide.
    caution = 1 if quantity == "temperature" and len(days.distances) > 1 else 2
    for side, score, evidence in ((-size, milder, _EVIDENCE), (size, worse, caution * _EVIDENCE)):
        if (is_sure := spells(score, evidence)).any():
            found |= is_sure | near(is_sure, _LEAD_IN, 0) & spells(side.clip(-1, 1.5) - _FAINT, _EVIDENCE / 2)
    return found


def _is_failing(days: Comparison, size: Floats) -> Mask:
    """A sensor that is plainly at fault on two days of a week loses the benefit of the doubt on the rest."""
    is_windy = (size > 0) & (VARIABLES[days.variable].quantity == "speed")  # An anemometer dies calm.
    return np.asarray((np.convolve(days.is_faulty, np.ones(7))[3:-3] >= 2) & (abs(size) > 2) & ~is_windy)


def _is_dry(days: Comparison) -> Mask:
    """By a witness other than the sensor itself."""
    if VARIABLES[days.variable].quantity == "speed":
        return days.other("humidity").afternoon < 50
    return ~near(days.other("rain").mean >= 1, 1, 1)


def _first_dry_season(days: Comparison) -> Floats:
    """It is like nothing that the station has known, so this much more dryness is only doubted."""
    is_unseen = np.isnan(season_record(days.own.afternoon, days.day))
    return np.asarray(0.75 * is_unseen * (VARIABLES[days.variable].quantity == "humidity"))


def _has_reopened(days: Comparison) -> Mask:
    """A station that was silent for half a year may have been rebuilt, so a new level is only doubted."""
    is_closed = ~near(~np.isnan(days.own.mean) | days.is_faulty, 0, 180)
    return near(is_closed, 0, 120)


def _is_unheard_of(days: Comparison) -> Mask:
    """Far windier or drier than the worst day of a usual month at that station."""
    match VARIABLES[days.variable].quantity:
        case "speed":
            return days.own.high > np.maximum(1.5 * usual_peak(days.own.high, days.day), GALE)
        case "humidity":
            return days.own.low < -usual_peak(-days.own.low, days.day) / 5
    return np.zeros(len(days.day), np.bool_)


def _in_spell(size: Floats, beyond: float, evidence: float) -> Mask:
    return spells(size.clip(-1, _ONE_DAY) - beyond, evidence)


def _with_today(is_found: Mask, size: Floats) -> Mask:
    """A spell runs on into a day that cannot be judged, such as today before its afternoon."""
    return is_found | near(is_found, 0, 1) & np.isnan(size)


def _less(size: Floats, level: Floats) -> Floats:
    """What is left of each size beyond a level. It never grows, nor changes sides."""
    return np.clip(size - level, size.clip(max=0), size.clip(min=0))
