"""Stretches of readings or days, each given by its first and last row. Both ends are included."""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from riskclass.readings import Floats, Mask

Rows = NDArray[np.intp]

_SPELL = 30
"""The days that are added up on either side of a spell's day. Twice as many bear on it."""


def runs(rows: Rows, is_linked: Mask | None = None) -> tuple[Rows, Rows]:
    """The runs of consecutive rows among these. `is_linked` says which rows may run on to the next."""
    if not len(rows):
        return rows, rows
    goes_on = np.diff(rows) == 1
    ends = np.flatnonzero(~goes_on if is_linked is None else ~(goes_on & is_linked[rows[:-1]]))
    return rows[np.append(0, ends + 1)], rows[np.append(ends, -1)]


def chains(is_linked: Mask, rows: int) -> tuple[Rows, Rows]:
    """The runs of at least this many rows, two or more, in which each is linked to the next."""
    # Short runs are the most by far. Wearing them away is quicker than listing them.
    is_start, links = is_linked, 1
    while (more := min(links, rows - 1 - links)) > 0:
        is_start, links = is_start[:-more] & is_start[more:], links + more
    is_start = np.concatenate([[False], is_start, [False]])
    edges = np.flatnonzero(is_start[1:] != is_start[:-1])
    return edges[::2], edges[1::2] + links - 1


def rows_of(first: Rows, last: Rows) -> tuple[Rows, Rows]:
    """Every row of the stretches, and the stretch that it belongs to."""
    lengths = last - first + 1
    stretch = np.arange(len(first)).repeat(lengths)
    return np.arange(len(stretch)) + (last + 1 - lengths.cumsum())[stretch], stretch


def in_spans(count: int, first: Rows, last: Rows) -> Mask:
    """Which of `count` rows lie in any of the stretches. Those come in order, and may overlap."""
    inside = np.zeros(count, np.bool_)
    if len(first):
        inside[rows_of(np.maximum(first, np.append(0, last[:-1] + 1)), last)[0]] = True
    return inside


def over_windows(operation: np.ufunc, values: Floats, start: Rows, end: Rows) -> Floats:
    """Each `values[start:end]` reduced to one number, or NaN if it is empty."""
    if not len(start):
        return np.empty(0)
    # `reduceat` also reduces what lies between the windows. In reverse order, that is nothing.
    bounds = np.column_stack([start, end])[::-1].ravel()
    padded = np.append(values, 0) if bounds.max() == len(values) else values
    return np.where(end > start, operation.reduceat(padded, bounds)[-2::-2], np.nan)


def extremes(values: Floats, first: Rows, last: Rows) -> tuple[Floats, Floats]:
    """The lowest and highest value of each stretch. One that ends before it starts has NaN."""
    end = last + 1
    return over_windows(np.minimum, values, first, end), over_windows(np.maximum, values, first, end)


def near(is_marked: Mask, before: int, after: int) -> Mask:
    """Which rows lie at most this far before or after a marked one."""
    marks = np.concatenate([np.zeros(after + 1, np.bool_), is_marked, np.zeros(before, np.bool_)]).cumsum()
    return marks[before + after + 1 :] > marks[: len(is_marked)]


def spells(score: Floats, least: float) -> Mask:
    """The stretches of days whose scores add up to more than `least`, as in a CUSUM test.

    A stretch begins and ends where that makes its sum the greatest. A day without a score costs little.
    """
    score, found = np.where(np.isnan(score), -0.1, score), np.zeros(len(score), np.bool_)
    if np.maximum(score, 0).sum() <= least:
        return found
    total = np.append(0, score.cumsum())
    # The best sums of any length are quick to find. They leave few days to be tried with a bounded one.
    best = np.maximum.accumulate(total[::-1])[-2::-1] - np.minimum.accumulate(total)[:-1]
    if len(rows := np.flatnonzero(best > least)):
        found[rows] = np.minimum(*_best_sums(score, rows)) > 0
        behind, ahead = _best_sums(np.where(found, score, -np.inf), rows)
        found[rows] &= behind + ahead - score[rows] > least
    return found


def _best_sums(score: Floats, rows: Rows) -> tuple[Floats, Floats]:
    """The greatest sum of a stretch that ends at each row, and of one that starts there."""
    windows = sliding_window_view(np.pad(score, _SPELL - 1), _SPELL)
    behind, ahead = windows[rows, ::-1], windows[rows + _SPELL - 1]
    return behind.cumsum(axis=1).max(axis=1), ahead.cumsum(axis=1).max(axis=1)
