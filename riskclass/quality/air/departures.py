"""Stations that part from their neighbours, the model or their own past: for a day, for days or for weeks."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from riskclass.i18n import N_
from riskclass.quality import windows
from riskclass.quality.air.habits import HABITS, MIXED_OZONE, Usual, quantiles
from riskclass.quality.check import FIRST_DAYS, Comparison, Finding
from riskclass.readings import Floats, Mask
from riskclass.variables import PARTICLES

_BLOCK, _MEMORY, _LEAST_DAYS = 30, 720, 14
"""What is usual is worked out anew for each block of days, from the two years that end with it."""
_SAME_AIR_KM, _SAME_OZONE_KM = 30, 100
_TOWN_WIDE = ("o3", "no2")
"""They form in the air over a whole town."""
_WEEKS = 21
_DEAD = np.log(4)
_RAGGED = np.log(2)
"""Smoke comes in gusts, which widen a day's range by more than this. A wrong gain or zero does not."""


def _usual(values: NDArray[Any], day: NDArray[np.int64], tail: float = 0.35) -> Usual:
    """For each day, the median of the last two years and the quantiles at `tail` from each end."""
    block = day // _BLOCK - day[0] // _BLOCK
    padded = np.full((*values.shape[:-1], _MEMORY + block[-1] * _BLOCK), np.nan, np.float32)
    start = _MEMORY - _BLOCK + day[0] % _BLOCK
    padded[..., start : start + len(day)] = values
    memories = sliding_window_view(padded, _MEMORY, axis=-1)[..., ::_BLOCK, :]
    # The blocks of a series' first year all take that whole year.
    block = block.clip(min=min(FIRST_DAYS // _BLOCK, block[-1]))
    return Usual(*(one[..., block] for one in quantiles(memories, tail, _LEAST_DAYS)))


@dataclass(frozen=True)
class _Gap:
    """How a daily figure stands to what its witnesses lead one to expect. All are logarithms of ratios."""

    apart: Floats
    """From the middle witness."""
    above: Floats
    below: Floats
    """From the highest and the lowest. The outer quarters are left out, so a faulty one hides nothing."""
    spread: Floats
    """How far the station usually strays from a witness."""
    near: NDArray[np.intp]
    """How many near neighbours say so."""
    is_highest: Mask
    """Whether it reads more than its witnesses do, as a mended analyser that used to read low does not."""

    @property
    def is_firm(self) -> Mask:
        """One neighbour alone, or a model, may as well be the one that is wrong."""
        return self.near >= 2

    def margins(self, step: float, widest: Floats | float = np.inf) -> tuple[Floats, Floats]:
        """How far from its witnesses a sound station may stay for days, and for weeks."""
        caution, spread = np.where(self.is_firm, 1, 1.5), np.minimum(self.spread, widest)
        return caution * np.maximum(0.75 * step, 2.5 * spread), caution * np.maximum(0.5 * step, 1.5 * spread)

    @classmethod
    def of(cls, days: Comparison, figure: str) -> Self:
        habits, is_ozone = HABITS[days.variable], days.variable == "o3"
        own, near = getattr(days.own, figure), getattr(days.neighbours, figure)
        # Part of a day is compared with as much of one, or where it is above them with longer days' peaks.
        longer = days.neighbours.hours - days.own.hours
        is_above = (longer > 0) & (own > days.neighbours.high)
        near = np.where(np.abs(longer) <= 4, near, np.where(is_above, days.neighbours.high, np.nan))
        is_close = days.distances <= (_SAME_OZONE_KM if is_ozone else _SAME_AIR_KM)
        wants_model = (np.isfinite(near).sum(axis=0) < 2) & (days.own.hours >= 18)
        witnesses = np.vstack([near, np.where(wants_model, getattr(days.model, figure), np.nan)])
        apart = habits.level(own) - habits.level(witnesses)
        highs = np.vstack([days.neighbours.high, days.model.high])
        is_mixed = quantiles(highs.T, 0.5).middle > MIXED_OZONE if is_ozone else np.True_
        usual = _usual(np.where(is_mixed, apart, np.nan), days.day)
        unusual = np.where(is_mixed | (days.own.high > habits.high), apart - usual.middle, np.nan)
        least, middle, most = quantiles(unusual.T, 0.25)
        return cls(
            apart=middle,
            above=least,
            below=-most,
            spread=quantiles(usual.spread.T, 0.25).low,
            near=np.isfinite(unusual[:-1][is_close]).sum(axis=0),
            is_highest=quantiles(apart.T, 0.25).low > 0,
        )


def departures(days: Comparison) -> Iterator[Finding]:
    habits = HABITS[days.variable]
    if not len(days.distances) and np.isnan(days.model.mean).all():
        yield _from_its_past(days)
        return
    peak, mean = _Gap.of(days, "high"), _Gap.of(days, "mean")
    level = habits.level(days.own.high if days.variable == "o3" else days.own.mean)
    own_rise = level - _usual(level, days.day).middle
    yield from _too_high(days, peak, mean, own_rise)
    yield from _too_low(days, peak, mean, own_rise)


def _too_high(days: Comparison, peak: _Gap, mean: _Gap, own_rise: Floats) -> Iterator[Finding]:
    step, is_ozone = np.log(HABITS[days.variable].step), days.variable == "o3"
    gap = peak if is_ozone else mean
    # However much a station usually strays, that does not take it far above all the others.
    for_days, for_weeks = gap.margins(step, np.where(gap.is_highest, 0.6 * step, np.inf))
    above = np.where(_is_plume(days, peak, mean), 0, gap.above)
    # No plume keeps to one station and one pollutant for weeks.
    alone = np.where(gap.is_firm & ~_is_shared(days, "mean", mean.apart), gap.above, above)
    is_high, drifts = _lasting(above, for_days, 3), _lasting(alone, for_weeks, _WEEKS, 0.75)

    # Roadworks or a new chimney can raise a station somewhat for weeks, but not its ozone.
    is_wrong = is_high & _lasting(gap.apart, step, 3)
    is_wrong |= drifts & (is_ozone | is_high | ((alone > for_days) & (gap.apart > step)))
    # Of two stations that part, the one that left its own usual level is wrong. Smoke would do the same.
    has_left = (gap.near == 1) & (own_rise > step) & (days.variable in _TOWN_WIDE)
    is_wrong &= gap.is_highest & (gap.is_firm | has_left)
    # A fault that is certain on some days lasts for as long as the station stays apart.
    for _round in range(14 if is_wrong.any() else 0):
        is_wrong |= windows.near(is_wrong, 2, 2) & (gap.apart > step / 2)
    # An analyser does not mend for one day, though an episode can hide its fault.
    is_wrong[1:-1] |= is_wrong[:-2] & is_wrong[2:] & ~(gap.apart[1:-1] < 0)
    # It starts and ends within a day, and leaves its mark on that day's peak.
    is_wrong |= windows.near(is_wrong, 1, 1) & (peak.above > step / 2)
    yield Finding(N_("far above its neighbours"), is_wrong | _has_lone_peak(days, peak))
    yield Finding(N_("far above its neighbours"), is_high, set_aside=False)
    yield Finding(N_("drift"), drifts & ~is_high, set_aside=False)


def _too_low(days: Comparison, peak: _Gap, mean: _Gap, own_rise: Floats) -> Iterator[Finding]:
    """A low stretch raises no false alarm, so it is only doubted unless the analyser is all but dead."""
    step, is_ozone = np.log(HABITS[days.variable].step), days.variable == "o3"
    gap = peak if is_ozone else mean
    below, (for_days, for_weeks) = gap.below, gap.margins(step)
    if days.variable in PARTICLES:
        # A clean site that escapes the town's smoke is below its neighbours, but not below its usual level.
        below = np.where((below > 0) & (own_rise > -step / 2), np.nan, below)
    is_low, drifts = _lasting(below, for_days, 2 if is_ozone else 3), _lasting(below, for_weeks, _WEEKS, 0.75)
    yield Finding(N_("far below its neighbours"), is_low & gap.is_firm & (below > _DEAD))
    is_low |= windows.near(is_low, 1, 1) & (mean.below > step / 2)
    yield Finding(N_("far below its neighbours"), is_low & ~drifts, set_aside=False)
    yield Finding(N_("drift"), drifts, set_aside=False)


def _lasting(excess: Floats, least: Floats | float, length: int, share: float = 1) -> Mask:
    """The days of any stretch of this length in which that share of the days known exceed `least`."""
    if not (excess > least).any():
        return np.zeros(len(excess), np.bool_)
    window = np.ones(length)
    over, known = np.convolve(excess > least, window), np.convolve(np.isfinite(excess), window)
    is_lasting = (over >= share * known) & (over >= max(length / 3, min(length, 3)))
    inside = np.convolve(is_lasting, window, "valid") > 0
    # A stretch that needs only most of its days would otherwise spill over into sound ones.
    return np.asarray(
        inside & (windows.near(excess > least, 1, 1) | np.isnan(excess) if share < 1 else excess > least)
    )


def _has_lone_peak(days: Comparison, peak: _Gap) -> Mask:
    """No station has a day's peak of ozone or NO₂ to itself."""
    habits = HABITS[days.variable]
    if days.variable not in _TOWN_WIDE:
        return np.zeros(len(days.day), np.bool_)
    highest = np.fmax.reduce(days.neighbours.high, initial=0)
    is_alone = peak.is_firm & (days.own.high > np.maximum(habits.high, habits.step * highest))
    is_unusual = peak.above > np.maximum(np.log(habits.step), 3 * peak.spread)
    return np.asarray(is_alone & is_unusual & ~_is_shared(days, "high", peak.apart))


def _is_plume(days: Comparison, peak: _Gap, mean: _Gap) -> Mask:
    """A wrong gain or zero lasts all day, in one instrument. A plume comes and goes, and shows in two."""
    if days.variable == "o3":
        return (peak.apart > 0) & (mean.apart < peak.apart / 2)
    if days.variable in ("no2", "nox"):
        return np.zeros(len(days.day), np.bool_)
    trough = _Gap.of(days, "low").apart
    comes_and_goes = (trough < mean.apart / 3) | (peak.apart - trough > _RAGGED)
    # Smoke can fill one valley and miss the next, so far-off stations cannot speak against it.
    is_believed = comes_and_goes | ~mean.is_firm | _is_shared(days, "mean", mean.apart)
    return np.asarray((mean.apart > 0) & is_believed)


def _is_shared(days: Comparison, figure: str, rise: Floats) -> Mask:
    """Whether the pollutant's companion has half of this rise too."""
    name = HABITS[days.variable].companion
    if name not in days.others:
        return np.zeros(len(days.day), np.bool_)
    level = HABITS[name].level(getattr(days.others[name], figure))
    own = HABITS[days.variable].level(getattr(days.own, figure))
    # Their ratio moves by the whole of a fault, and by little of a plume.
    return np.asarray(own - level - _usual(own - level, days.day).middle < rise / 2)


def _from_its_past(days: Comparison) -> Finding:
    """With no witness, only weeks at a fraction or a multiple of the usual level are worth a doubt."""
    habits = HABITS[days.variable]
    level = habits.level(days.own.mean)
    past = _usual(level, days.day, tail=0.25)
    excess = past.low - level
    if days.variable in _TOWN_WIDE:  # The others can stay high for weeks, in smoke or in a heating season.
        excess = np.maximum(excess, level - past.high)
    is_odd = _lasting(excess, np.log(max(habits.step, 2)), 14, 0.75)
    return Finding(N_("far from its usual level"), is_odd, set_aside=False)


def weeks_of_zeros(days: Comparison) -> Iterator[Finding]:
    """Weeks of zeros are a fault where the air is usually well above zero, and a doubt elsewhere."""
    is_zero = np.where(np.isnan(days.own.high), np.nan, (days.own.high == 0) & (days.own.low == 0))
    if np.nansum(is_zero) >= 7:
        usual = _usual(np.where(is_zero == 0, days.own.low, np.nan), days.day).middle
        yield Finding(N_("long run of zeros"), _lasting(is_zero, 0, 14) & (usual > 0))
        yield Finding(N_("long run of zeros"), _lasting(is_zero, 0, 60), set_aside=False)
