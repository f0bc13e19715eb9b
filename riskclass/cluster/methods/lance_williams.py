"""The linkages whose new costs follow from the old ones (Lance and Williams, 1967).

Updating a column of the matrix waits on memory at every cell. So only rows are ever touched: a group's row
is left alone until it is needed, and then replays the merges that it missed, with the same arithmetic.
"""

from typing import Any, NamedTuple

import numpy as np

from riskclass.blocks import in_blocks
from riskclass.cluster.arrays import PAIRS_IN_BLOCK, Floats, Ints
from riskclass.compiled import kernel

COMPLETE, AVERAGE, WEIGHTED, WARD, CENTROID, MEDIAN = range(6)
_STALE = _NO_ROW = -1
_RUN = 128


class _Groups(NamedTuple):
    """A group goes by its first row. Only merged groups keep a row of costs, in which the absorbed cost ∞."""

    matrix: Floats
    squared: bool  # whether a cost is the square of the matrix's cell
    recurrence: int
    rows: Floats
    row_of: Ints
    seen: Ints  # how many merges there had been when each group's row was written
    sizes: Floats
    pairs: Ints  # for each merge, the two groups
    terms: Floats  # and their sizes and cost


def merges_of(matrix: Floats, squared: bool, recurrence: int) -> Floats:
    """Each merge's two groups and cost. The matrix is not changed."""
    count = len(matrix)
    nearest, least = np.zeros(count, dtype=int), np.full(count, np.inf)
    in_blocks(
        lambda at: _find_nearest(matrix[at], at.start, nearest, least), count, PAIRS_IN_BLOCK // count + 1
    )
    groups = _Groups(
        matrix,
        squared,
        recurrence,
        rows=np.empty((count // 2, count)),
        row_of=np.full(count, _NO_ROW),
        seen=np.zeros(count, dtype=int),
        sizes=np.ones(count),
        pairs=np.empty((count - 1, 2), dtype=np.uint32),
        terms=np.empty((count - 1, 3)),
    )
    _merge_all(groups, nearest, least**2 if squared else least, np.arange(len(groups.rows)))
    return np.column_stack([groups.pairs, groups.terms[:, 2]])


@kernel
def join(
    recurrence: int, to_a: Floats, to_b: Floats, m: float, n: float, apart: float, sizes: Floats
) -> None:
    """Turn the costs of joining a, of size m, into those of joining its union with b, of size n."""
    for at in range(len(to_a)):
        to_a[at] = _joined(recurrence, to_a[at], to_b[at], m, n, apart, sizes[at])


@kernel
def _joined(recurrence: int, x: float, y: float, m: float, n: float, apart: float, size: float) -> float:
    if recurrence == WARD:
        return ((m + size) * x + (n + size) * y - size * apart) / (m + n + size)
    if recurrence == COMPLETE:
        return max(x, y)
    if recurrence == AVERAGE:
        return (m * x + n * y) / (m + n)
    if recurrence == WEIGHTED:
        return (x + y) / 2
    if recurrence == CENTROID:
        return (m * x + n * y - m * n * apart / (m + n)) / (m + n)
    return (x + y) / 2 - apart / 4


@kernel
def _merge_all(groups: _Groups, nearest: Ints, least: Floats, free: Ints) -> None:
    """`nearest` is each group's cheapest later partner. If it is stale, `least` is only a lower bound."""
    start: Any = np.int64(0)  # For a literal, Numba would compile the callee once more.
    taken = 0  # The rows from free[taken] on are spare.
    costs, to_b, row_of = np.zeros(len(least)), np.zeros(len(least)), groups.row_of
    for step in range(len(groups.pairs)):
        a = first_least(least)
        while nearest[a] == _STALE:
            _replay(groups, a, step, a, costs)
            nearest[a] = a + 1 + first_least(costs[a + 1 :])
            least[a] = costs[nearest[a]]
            a = first_least(least)
        b = nearest[a]
        m, n, apart = groups.sizes[a], groups.sizes[b], least[a]
        _replay(groups, a, step, start, costs)
        _replay(groups, b, step, start, to_b)
        join(groups.recurrence, costs, to_b, m, n, apart, groups.sizes)
        for group in (b, a):
            if row_of[group] != _NO_ROW:
                taken -= 1
                free[taken] = row_of[group]
        row_of[a], taken = free[taken], taken + 1
        _copy(costs, False, groups.rows[row_of[a]])
        groups.pairs[step, 0], groups.pairs[step, 1] = a, b
        groups.terms[step, 0], groups.terms[step, 1], groups.terms[step, 2] = m, n, apart
        groups.seen[a], groups.sizes[a] = step + 1, m + n
        for other in range(b):
            nearest[other] = _STALE if nearest[other] == b else nearest[other]
        for other in range(a):
            is_stale = (nearest[other] == a) | (costs[other] <= least[other])
            nearest[other] = _STALE if is_stale else nearest[other]
            least[other] = min(least[other], costs[other])
        nearest[a] = a + 1 + first_least(costs[a + 1 :])
        least[a], least[b] = costs[nearest[a]], np.inf


@kernel
def _replay(groups: _Groups, group: int, step: int, first: int, costs: Floats) -> None:
    """The group's present costs from `first` on. The replay jumps about, so it needs a copy in the cache."""
    row, size, recurrence = groups.row_of[group], groups.sizes[group], groups.recurrence
    written = groups.matrix[group, first:] if row == _NO_ROW else groups.rows[row, first:]
    _copy(written, groups.squared and row == _NO_ROW, costs[first:])
    costs[group] = np.inf
    pairs, terms = groups.pairs[groups.seen[group] : step], groups.terms[groups.seen[group] : step]
    for at in range(len(pairs)):
        a, b = pairs[at, 0], pairs[at, 1]
        costs[a] = _joined(recurrence, costs[a], costs[b], terms[at, 0], terms[at, 1], terms[at, 2], size)
        costs[b] = np.inf


@kernel
def _copy(values: Floats, squared: bool, target: Floats) -> None:
    for at in range(len(values)):
        target[at] = values[at] ** 2 if squared else values[at]


@kernel
def _find_nearest(block: Floats, first: int, nearest: Ints, least: Floats) -> None:
    for row in range(first, min(first + len(block), len(least) - 1)):
        nearest[row] = row + 1 + first_least(block[row - first, row + 1 :])
        least[row] = block[row - first, nearest[row]]


@kernel
def first_least(values: Floats) -> int:
    """Counting is several times quicker than searching, so only a run with a lower value is searched."""
    best, least = 0, np.inf
    for first in range(0, len(values), _RUN):
        run, lower = values[first : first + _RUN], 0
        for at in range(len(run)):
            lower += run[at] < least
        if lower:
            for at in range(len(run)):
                if run[at] < least:
                    best, least = first + at, run[at]
    return best
