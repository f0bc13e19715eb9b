"""Months that are out of line with the same weeks of other years, such as a fault that no check caught."""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from riskclass.readings import Floats, Times

MONTH, YEAR = 31, 365
MOST_JUDGED_ALONE = 10
"""In a larger network one station's month cannot move a limit, so only the network's mean is judged."""
FAR_OUT = 1.2
"""A month that departs so far has no weight."""
MOST_INFLUENCE = 1 / 80
"""The share of the record's total that one month may add, or take away, by being unusual."""
LEAST_LEEWAY = 0.2
"""However short the record, a month may depart by this share of a mean month."""
NEARBY_DAYS = (-30, -15, 0, 15, 30)
"""The months on either side have a say in what is usual, or with few years a faulty one would decide it."""


def departures(day: Times, rows: Floats) -> Floats:
    """For each value of stations by days, how far its month lies from the usual for the time of year.

    The unit is the distance from the median day to the 90th percentile, or to the 10th for a month that is
    too low. Only the month at the centre of each departure has one; the days around it get 0.
    """
    found = _of_network(day, rows)
    is_far_out = found >= FAR_OUT
    if not is_far_out.any():
        return found
    # Such a month distorts what is usual, and may hide the rest of a longer fault.
    return np.where(is_far_out, found, _of_network(day, np.where(is_far_out, np.nan, rows)))


def bounding_weights(day: Times, rows: Floats, trust: Floats) -> Floats:
    """For each day, the weight that bounds its month's pull on the mean. `trust` is in the shape of `rows`.

    A mild month whose values were doubled looks like a real bad one, so no test can find it. But either can
    count for less, as in Huber's robust mean. In a long record, no real month pulls hard enough to need it.
    """
    trust = np.where(np.isnan(rows), 0, trust)
    if not trust.any():
        return np.ones(len(day))
    at = (day - day[0]).astype(int)
    length = YEAR * (at[-1] // YEAR + 1)
    count, total = (np.bincount(at, np.nansum(each, axis=0), length) for each in (trust, trust * rows))
    means = _month_means(total / np.where(count > 0, count, np.nan))
    usual = _median(np.vstack([np.roll(means, days) for days in NEARBY_DAYS]))
    excess, weights = np.nan_to_num(total - count * np.resize(usual, length)), np.ones(length)
    allowed = abs(total.sum()) * max(MOST_INFLUENCE, LEAST_LEEWAY * MONTH / np.count_nonzero(count))
    while allowed and (pulls := abs(_month_sums(excess))).max() > allowed:
        centre = int(pulls.argmax())
        month = np.arange(max(centre - MONTH // 2, 0), min(centre + MONTH // 2 + 1, length))
        month = month[excess[month] != 0]  # Less the days that an overlapping month has taken.
        weights[month], excess[month] = allowed / pulls[centre], 0
    return np.asarray(weights[at])


def usual_for_the_date(day: Times, values: Floats) -> Floats:
    """For each day, the median over the years of the month around its date."""
    calendar, at = _on_calendar(day, values)
    return _median(_month_means(calendar))[at % YEAR]


def _on_calendar(day: Times, values: Floats) -> tuple[Floats, NDArray[np.intp]]:
    """Whole years from the first day, with NaN for the days between; and where each day lies in them."""
    at = (day - day[0]).astype(np.intp)
    calendar = np.full(YEAR * (at[-1] // YEAR + 1), np.nan)
    calendar[at] = values
    return calendar, at


def _of_network(day: Times, rows: Floats) -> Floats:
    known = np.isfinite(rows)
    if not known.any():
        return np.zeros(rows.shape)
    counts = known.sum(axis=0)
    mean = np.nansum(rows, axis=0) / np.where(counts, counts, np.nan)
    usual_spreads = np.median([_spreads(row[np.isfinite(row)]) for row in rows[known.any(axis=1)]], axis=0)
    found = np.broadcast_to(_of_series(day, mean, usual_spreads), rows.shape)
    if 1 < len(rows) <= MOST_JUDGED_ALONE:
        pooled = _spreads(rows[known])  # What is odd for a calm station may be nothing to the network.
        found = np.maximum(found, [_of_series(day, row, pooled) for row in rows])
    return found


def _of_series(day: Times, values: Floats, least_spreads: Floats) -> Floats:
    known = np.isfinite(values)
    if known.sum() < 2 * MONTH:
        return np.zeros(len(values))
    calendar, at = _on_calendar(day, values)
    anomalies = _month_sums(np.nan_to_num(calendar - _usual(calendar))) / MONTH
    below, above = np.maximum(_spreads(values[known]), least_spreads)
    size = np.maximum(anomalies / above, -anomalies / below)
    peaks = np.where(size == _highest_within(size, MONTH - 1), size, 0)
    return np.asarray(_highest_within(peaks, MONTH // 2)[at])


def _usual(calendar: Floats) -> Floats:
    """The median over the years of the month around each date.

    The median of all days has a vote too, which settles a record of one or two years.
    """
    years = _month_means(calendar)
    return np.tile(_median(np.vstack([years, np.full(YEAR, np.nanmedian(calendar))])), len(years))


def _month_means(calendar: Floats) -> Floats:
    """Years by dates: the mean of the month around each day that has a value."""
    known = np.isfinite(calendar)
    means = _month_sums(np.nan_to_num(calendar)) / np.where(known, _month_sums(1.0 * known), np.nan)
    return means.reshape(-1, YEAR)


def _median(years: Floats) -> Floats:
    """Of each date. NumPy's `nanmedian` is slower, and warns of the dates that are out of season."""
    votes = np.sort(years, axis=0)
    cast, dates = np.isfinite(votes).sum(axis=0), np.arange(YEAR)
    return np.asarray((votes[(cast - 1) // 2, dates] + votes[cast // 2, dates]) / 2)


def _spreads(values: Floats) -> Floats:
    """Below and above the median. Where most days are alike, nothing is out of line."""
    spreads = np.diff(np.percentile(values, [10, 50, 90])) if len(values) else np.zeros(2)
    return np.where(spreads > 0, spreads, np.inf)


def _month_sums(values: Floats) -> Floats:
    return np.convolve(values, np.ones(MONTH), "same")


def _highest_within(values: Floats, days: int) -> Floats:
    return np.asarray(sliding_window_view(np.pad(values, days), 2 * days + 1).max(axis=1))
