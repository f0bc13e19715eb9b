"""Ward's linkage from the groups' centres, by a chain of nearest neighbours.

It needs no matrix of distances. Its order of merging is its own, so it gives up wherever two costs tie.
"""

import numpy as np

from riskclass.cluster.arrays import Floats, Ints
from riskclass.cluster.data.distances import add_squares, padded_columns
from riskclass.cluster.methods.lance_williams import first_least
from riskclass.compiled import kernel

MOST_COLUMNS = 20
"""With more, a distance is quicker to look up than to measure again."""
_ROUNDING = 1e-12


def chained_merges(points: Floats) -> Floats | None:
    """Each merge's two groups, by their first rows, and its cost. None if rounding could change the tree."""
    centres = padded_columns(points - np.median(points, axis=0)).T.copy()
    merges, extent = np.empty((len(points) - 1, 3)), float(np.abs(centres).max())
    firsts, chain = np.arange(len(points)), np.zeros(len(points) + 1, dtype=int)
    if not _follow_chains(centres, np.ones(len(points)), firsts, chain, extent, merges):
        return None
    merges = merges[merges[:, 2].argsort()]
    heights = np.sqrt(merges[:, 2])
    return merges if (np.diff(heights) > _ROUNDING * (extent + heights[1:])).all() else None


@kernel
def _follow_chains(
    centres: Floats, sizes: Floats, firsts: Ints, chain: Ints, extent: float, merges: Floats
) -> bool:
    """The groups that are left stand in the first `live` places, so that each search is shorter."""
    centre, all_costs, live, end = np.zeros((1, len(centres))), np.zeros(len(sizes)), len(sizes), 0
    while live > 1:
        a, costs, size = chain[end], all_costs[:live], sizes[chain[end]]
        for column in range(len(centres)):
            centre[0, column] = centres[column, a]
        costs[:] = 0.0
        add_squares(centre, centres, 0, True, costs.reshape((1, live)))
        for at in range(live):
            costs[at] *= 2 * size * sizes[at] / (size + sizes[at])
        costs[a] = np.inf
        b, rivals = first_least(costs), 0
        nearly = (np.sqrt(costs[b]) * (1 + _ROUNDING) + _ROUNDING * extent) ** 2
        for at in range(live):
            rivals += costs[at] <= nearly
        if rivals > 1:
            return False
        if not end or b != chain[end - 1]:
            end += 1
            chain[end] = b
            continue

        merge, live, end = merges[len(sizes) - live], live - 1, max(end - 2, 0)
        merge[0], merge[1], merge[2] = min(firsts[a], firsts[b]), max(firsts[a], firsts[b]), costs[b]
        a, b = min(a, b), max(a, b)
        for row in centres:
            row[a] += (row[b] - row[a]) * sizes[b] / (sizes[a] + sizes[b])
            row[b] = row[live]
        sizes[a], firsts[a] = sizes[a] + sizes[b], min(firsts[a], firsts[b])
        sizes[b], firsts[b] = sizes[live], firsts[live]
        for at in range(end + 1):
            chain[at] = a if chain[at] == b else b if chain[at] == live else chain[at]
    return True
