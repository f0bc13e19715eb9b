"""What is usual in a season, learnt from earlier years. Later days have no say, except in the first months.

Months have 30 days and count from 1970, so a day gets the same answer wherever the days around it start.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from riskclass.quality.check import Dates
from riskclass.readings import Floats

_MONTH, _PENTAD = 30, 5
_SAME_SEASON = np.array([11, 12, 13, 23, 24, 25])
"""How many months ago it was."""
_QUANTILES = np.array([[0.2], [0.5], [0.8]])
_LATEST = 4
"""The months that stand for a season which has not been seen."""


class Anomaly(NamedTuple):
    amount: Floats
    """Each day's value less what is usual."""
    scatter: Floats
    """The usual standard deviation of five-day means."""


def anomaly(values: Floats, day: Dates, is_seasonal: bool = False) -> Anomaly:
    """For one series, or for several in rows. A seasonal one has none until it has seen that season."""
    pentads = _pentads(values, day)
    month = np.arange(pentads.shape[-2] - 1)[:, np.newaxis]
    low, usual, high = figures = _quantiles_of(pentads, month - _SAME_SEASON, least=12)
    is_new = np.isnan(usual) & (not is_seasonal)
    new = np.flatnonzero(is_new.reshape(-1, len(month)).any(axis=0))
    latest = _quantiles_of(pentads, (month[new] - _LATEST).clip(min=0) + np.arange(_LATEST), least=5)
    figures[..., new] = np.where(is_new[..., new], latest, figures[..., new])
    # A fault can fill a quarter of a new season's months. Then it stretches one side far beyond the other.
    span, narrower = high - low, np.minimum(high - usual, usual - low)
    span = np.where(is_new & (span > 8 * narrower), np.maximum(4 * narrower, span / 4), span)
    # The middle 60 % of a normal distribution span 1.68 standard deviations. A new season is less sure.
    scatter = span / 1.68 * np.where(is_new, 1.3, 1)
    return Anomaly(values - _by_day(usual, day), _by_day(scatter, day))


def recent_level(values: Floats, day: Dates) -> Floats:
    """The median of the half year before each day's month."""
    pentads = _pentads(values, day)
    month = np.arange(pentads.shape[-2] - 1)[:, np.newaxis]
    return _by_day(_quantiles_of(pentads, month - np.arange(1, 7), least=24)[1], day)


def usual_peak(values: NDArray[np.floating], day: Dates) -> Floats:
    """The median of the highest values of the twelve months before each day's month."""
    peaks = np.fmax.reduce(_in_months(values, day), axis=-1, keepdims=True)
    month = np.arange(len(peaks) - 1)[:, np.newaxis]
    return _by_day(_quantiles_of(peaks, (month - 12).clip(min=0) + np.arange(12), least=4)[1], day)


def season_record(values: NDArray[np.floating], day: Dates) -> Floats:
    """The highest value of each day's season in the two years before. It takes three months of them."""
    peaks = np.fmax.reduce(_in_months(values, day), axis=-1)
    earlier = peaks[np.maximum(np.arange(len(peaks) - 1)[:, np.newaxis] - _SAME_SEASON, -1)]
    is_known = np.count_nonzero(~np.isnan(earlier), axis=1) >= 3
    return _by_day(np.where(is_known, np.fmax.reduce(earlier, axis=1), np.nan), day)


def _in_months(values: NDArray[np.floating], day: Dates) -> Floats:
    """A row for each month. An empty one is added at the end."""
    start, months = day[0] % _MONTH, day[-1] // _MONTH - day[0] // _MONTH + 2
    padded = np.full((*values.shape[:-1], months * _MONTH), np.nan)
    padded[..., start : start + len(day)] = values
    return padded.reshape(*values.shape[:-1], months, _MONTH)


def _pentads(values: Floats, day: Dates) -> Floats:
    """The means of five days, in a row for each month."""
    days = _in_months(values, day).reshape(*values.shape[:-1], -1, _MONTH // _PENTAD, _PENTAD)
    ones = np.ones(_PENTAD)
    means = days.reshape(-1, _PENTAD) @ ones / _PENTAD
    has_holes = np.flatnonzero(np.isnan(means))
    holed = days.reshape(-1, _PENTAD)[has_holes]
    is_known = ~np.isnan(holed)
    count = is_known @ ones
    means[has_holes] = np.where(is_known, holed, 0) @ ones / np.where(count >= 3, count, np.nan)
    return np.asarray(means.reshape(days.shape[:-1]))


def _quantiles_of(pentads: Floats, months: Dates, least: int) -> Floats:
    """The 20th, 50th and 80th percentiles over each row of `months`. Those outside the record are empty."""
    chosen = pentads.take(np.maximum(np.minimum(months, pentads.shape[-2] - 1), -1), axis=-2)
    pooled = chosen.reshape(-1, months.shape[1] * pentads.shape[-1])
    # As `np.nanquantile` by nearest rank, which is a hundred times slower.
    pooled.sort()
    count = ~np.isnan(pooled) @ np.ones(pooled.shape[1])
    ranks = np.rint(_QUANTILES * (count - 1)).astype(np.intp)
    figures = np.where(count >= least, pooled[np.arange(len(pooled)), ranks], np.nan)
    return figures.reshape(len(_QUANTILES), *chosen.shape[:-2])


def _by_day(monthly: Floats, day: Dates) -> Floats:
    return monthly.repeat(_MONTH, axis=-1)[..., day[0] % _MONTH :][..., : len(day)]
