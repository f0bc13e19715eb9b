"""Hierarchical methods. Each gives a SciPy linkage matrix: two children, a height and a size in each row.

Among equally cheap merges the lowest pair of rows goes first, as in R's hclust. SciPy's chain algorithm
breaks ties otherwise, so on rounded or categorical data it would give other groups than R.
Ward's heights are √(2Δ), as in SciPy and R's ward.D2.
"""

import heapq
from collections.abc import Callable
from functools import partial

import numpy as np
from scipy.cluster.hierarchy import linkage

from riskclass.cluster.arrays import PAIRS_IN_BLOCK, Flags, Floats, Ints
from riskclass.cluster.data.space import MOST_ROWS_IN_MATRIX, Space
from riskclass.cluster.methods.lance_williams import (
    AVERAGE,
    CENTROID,
    COMPLETE,
    MEDIAN,
    WARD,
    WEIGHTED,
    first_least,
    join,
    merges_of,
)
from riskclass.cluster.methods.ward_chain import MOST_COLUMNS, chained_merges
from riskclass.compiled import kernel


def single(space: Space) -> Floats:
    """The edges of the minimum spanning tree, shortest first. Ties fall as in SciPy."""
    if len(space) > MOST_ROWS_IN_MATRIX:
        return np.asarray(linkage(space.condensed(), "single"))
    edges = np.empty((len(space) - 1, 3))
    _prim(space.matrix, edges)
    merges = edges[edges[:, 2].argsort(kind="stable")]
    # Prim's order lays the rows in a line, in which each group is a run and each edge joins two runs.
    line, other_end, firsts = [0, *edges[:, 1].tolist()], list(range(len(space))), []
    for left in merges[:, 0].astype(int).tolist():
        start, end = other_end[left], other_end[left + 1]
        other_end[start], other_end[end] = end, start
        firsts.append((line[start], line[left + 1]))
    merges[:, :2] = firsts
    return _as_linkage(merges)


@kernel
def _prim(matrix: Floats, edges: Floats) -> None:
    """Each step's number, the row that it reaches, and from how far."""
    row, reach, reached = 0, np.full(len(matrix), np.inf), np.zeros(len(matrix))
    for step in range(len(edges)):
        distances, reach[row], reached[row] = matrix[row], np.inf, np.inf
        for other in range(len(reach)):
            reach[other] = min(reach[other], distances[other] + reached[other])
        row = first_least(reach)
        edges[step, 0], edges[step, 1], edges[step, 2] = step, row, reach[row]


def _by_recurrence(recurrence: int, space: Space) -> Floats:
    on_squares = recurrence in (WARD, CENTROID, MEDIAN)
    squared = on_squares and not space.is_squared
    if recurrence == WARD and (merges := _chained(space)) is not None:
        tree = _as_linkage(merges)
    elif len(space) <= MOST_ROWS_IN_MATRIX:
        tree = _as_linkage(merges_of(space.matrix, squared, recurrence))
    else:
        costs = space.condensed()
        tree = _in_half_the_memory(np.square(costs, out=costs) if squared else costs, recurrence)
    if on_squares:
        tree[:, 2] = np.sqrt(np.maximum(tree[:, 2], 0))
    return tree


def _chained(space: Space) -> Floats | None:
    is_euclidean = space.metric and space.metric.entry.implementation in ("euclidean", "sqeuclidean")
    if not is_euclidean or space.points is None or len(space) ** 2 < PAIRS_IN_BLOCK:
        return None
    return chained_merges(space.points) if space.points.shape[1] <= MOST_COLUMNS else None


complete = partial(_by_recurrence, COMPLETE)
average = partial(_by_recurrence, AVERAGE)
weighted = partial(_by_recurrence, WEIGHTED)
ward = partial(_by_recurrence, WARD)
centroid = partial(_by_recurrence, CENTROID)
median = partial(_by_recurrence, MEDIAN)


def _in_half_the_memory(costs: Floats, recurrence: int) -> Floats:
    starts, _, _, groups = _neighbour_lists(costs)
    sizes = np.ones(len(groups))

    def merge(a: int, b: int) -> Floats:
        live = np.flatnonzero(sizes)
        to_a, to_b = (costs[starts[np.minimum(live, one)] + np.maximum(live, one)] for one in (a, b))
        join(recurrence, to_a, to_b, sizes[a], sizes[b], costs[starts[a] + b], sizes[live])
        sizes[a], sizes[b] = sizes[a] + sizes[b], 0
        joined = np.empty(len(sizes))
        joined[live] = to_a
        return joined

    return agglomerate(costs, merge)


def average_within(space: Space) -> Floats:
    across = space.matrix.copy()
    inside, sizes = np.zeros(len(space)), np.ones(len(space))

    def merge(a: int, b: int) -> Floats:
        inside[a] += inside[b] + across[a, b]
        sizes[a] += sizes[b]
        across[a] += across[b]
        across[:, a] = across[a]
        joined = sizes[a] + sizes
        return np.asarray((inside[a] + inside + across[a]) / (joined * (joined - 1) / 2))

    return agglomerate(space.condensed(), merge)


def diana(space: Space) -> Floats:
    """DIANA (Kaufman and Rousseeuw, 1990), read backwards as merges. Heights are diameters."""
    matrix, count = space.matrix, len(space)
    tree = np.empty((count - 1, 4))
    # Kept for each row within its present group, so that splitting off a few rows costs little.
    totals, farthest = matrix.sum(axis=1), matrix.argmax(axis=1)
    side_of = np.zeros(count, dtype=int)
    waiting = [(-matrix.max(), 0, np.arange(count), (-1, 0))]
    for step in reversed(range(count - 1)):
        negative_diameter, _, rows, place = heapq.heappop(waiting)
        tree[step, 2:] = -negative_diameter, len(rows)
        if step < count - 2:
            tree[place] = count + step
        moved = _splinter(matrix, rows, totals)
        side_of[rows[moved]] = step + 1
        for side, part in enumerate((rows[moved], rows[~moved])):
            if len(part) == 1:
                tree[step, side] = part[0]
                continue
            stale = part[side_of[farthest[part]] != side_of[part]]
            backwards = part[::-1]  # Splinters start from the first of equals, so the last stays longest.
            farthest[stale] = backwards[matrix[np.ix_(stale, backwards)].argmax(axis=1)]
            heapq.heappush(waiting, (-matrix[part, farthest[part]].max(), int(part[0]), part, (step, side)))
    return tree


def _splinter(matrix: Floats, rows: Ints, totals: Floats) -> Flags:
    """Which rows leave the group. `totals` become the sums of distances within the two new groups."""
    moved, to_splinter, to_all = np.zeros(len(rows), dtype=bool), np.zeros(len(rows)), totals[rows]
    mover = to_all.argmax()
    for size in range(1, len(rows)):
        moved[mover] = True
        to_splinter += matrix[rows[mover], rows]
        others = len(rows) - size - 1
        if not others:
            break
        pull = np.where(moved, -np.inf, (to_all - to_splinter) / others - to_splinter / size)
        mover = pull.argmax()
        if pull[mover] <= 0:
            break
    totals[rows] = np.where(moved, to_splinter, to_all - to_splinter)
    return moved


def branches(tree: Floats, k: int) -> Ints:
    """Each row's node once the last k - 1 merges are undone. Heights play no part, since they can fall."""
    rows = len(tree) + 1
    parent = np.arange(2 * rows - k)
    parent[tree[: rows - k, :2].astype(int)] = np.arange(rows, 2 * rows - k)[:, None]
    while not np.array_equal(above := parent[parent], parent):
        parent = above
    return parent[:rows]


def cut(tree: Floats, k: int) -> Ints:
    return np.unique(branches(tree, k), return_inverse=True)[1]


def agglomerate(costs: Floats, merge: Callable[[int, int], Floats]) -> Floats:
    """Merge the cheapest pair until one group is left. `costs`, in SciPy's condensed order, is overwritten.

    `merge(a, b)` absorbs group b into group a, and returns the cost of joining the result to every group.
    """
    starts, nearest, least, live = _neighbour_lists(costs)
    merges = np.empty((len(starts) - 1, 3))
    for step in range(len(merges)):
        a = _cheapest(costs, starts, nearest, least)
        b = int(nearest[a])
        merges[step] = a, b, least[a]
        _absorb(costs, starts, nearest, least, live[: len(live) - step], a, b, merge(a, b))
    return _as_linkage(merges)


def _neighbour_lists(costs: Floats) -> tuple[Ints, Ints, Floats, Ints]:
    """The cost of a and b > a is costs[starts[a] + b]. Each group's cheapest later partner is `nearest`.

    `least` is only a lower bound on that cost, brought up to date when it comes first (Müllner, 2011).
    """
    live = np.arange(int(np.ceil(np.sqrt(2 * len(costs)))))
    least = np.append(np.full(len(live) - 1, -np.inf), np.inf)
    return live * (2 * len(live) - live - 3) // 2 - 1, live + 1, least, live


def _as_linkage(merges: Floats) -> Floats:
    count = len(merges) + 1
    nodes, sizes, cells = list(range(count)), [1] * count, list[int]()
    for node, (a, b) in enumerate(zip(*merges[:, :2].T.astype(int).tolist(), strict=True), count):
        sizes[a] += sizes[b]
        cells += nodes[a], nodes[b], 0, sizes[a]
        nodes[a] = node
    tree = np.array(cells, dtype=float).reshape(-1, 4)
    tree[:, :2], tree[:, 2] = np.sort(tree[:, :2]), merges[:, 2]
    return tree


@kernel
def _cheapest(costs: Floats, starts: Ints, nearest: Ints, least: Floats) -> int:
    while True:
        a, bound = 0, np.inf
        for group in range(len(least)):
            if least[group] < bound:
                a, bound = group, least[group]
        if costs[starts[a] + nearest[a]] == bound or bound == np.inf:
            return a
        later, best, bound = costs[starts[a] + a + 1 : starts[a] + len(least)], 0, np.inf
        for offset in range(len(later)):
            if later[offset] < bound:
                best, bound = offset, later[offset]
        nearest[a], least[a] = a + 1 + best, bound


@kernel
def _absorb(
    costs: Floats, starts: Ints, nearest: Ints, least: Floats, live: Ints, a: int, b: int, joined: Floats
) -> None:
    """Give a its new costs, and drop b from the costs and from `live`."""
    least[a] = least[b] = costs[starts[a] + b] = np.inf
    kept = 0
    for other in live:
        if other == b:
            continue
        live[kept] = other
        kept += 1
        if other < b:
            costs[starts[other] + b] = np.inf
        if other != a:
            low, high = min(other, a), max(other, a)
            cost = costs[starts[low] + high] = joined[other]
            if cost < least[low] or (cost == least[low] and high < nearest[low]):
                nearest[low], least[low] = high, cost
