"""The distance from each of some scaled rows to each of some others. NaN where it is undefined."""

from dataclasses import dataclass
from functools import partial

import numpy as np
import pandas as pd
from scipy.spatial.distance import cdist

from riskclass.blocks import in_blocks
from riskclass.cluster.arrays import PAIRS_IN_BLOCK, Flags, Floats
from riskclass.compiled import kernel

# Two points always correlate perfectly.
LEAST_VALUES_TO_CORRELATE = 3


@dataclass(frozen=True, eq=False)
class Terms:
    """What each column contributes."""

    weights: Floats
    unordered: Flags
    asymmetric: Flags
    power: float

    def select(self, kept: Flags) -> "Terms":
        return Terms(self.weights[kept], self.unordered[kept], self.asymmetric[kept], self.power)


def euclidean(x: Floats, y: Floats, terms: Terms, is_squared: bool = False) -> Floats:
    """SciPy's distances, summed in the same order, but several at a time and on all cores."""
    if len(x) * len(y) < PAIRS_IN_BLOCK:
        return np.asarray(cdist(x, y, "sqeuclidean" if is_squared else "euclidean"))
    rows, columns = padded_columns(x), padded_columns(y).T.copy()
    found, size = np.zeros((len(x), len(y))), PAIRS_IN_BLOCK // len(y) + 1
    # Between long rows, half of a symmetric matrix is quicker to copy than to measure.
    is_mirrored = x.shape[1] > 16 and np.array_equal(x, y)
    in_blocks(
        lambda at: add_squares(rows[at], columns, at.start if is_mirrored else 0, is_squared, found[at]),
        len(x),
        size,
    )
    if is_mirrored:
        in_blocks(lambda at: _mirror(found, at.start, at.stop), len(x), size)
    return found


sqeuclidean = partial(euclidean, is_squared=True)


def padded_columns(rows: Floats) -> Floats:
    """With columns of zeros added, as `add_squares` needs them."""
    return np.ascontiguousarray(np.pad(rows, ((0, 0), (0, -rows.shape[1] % 4))))


@kernel
def add_squares(rows: Floats, columns: Floats, start: int, is_squared: bool, found: Floats) -> None:
    """Four columns at a time, against as many other rows as stay in the processor's cache."""
    width = max(64, 65_536 // len(columns))
    for first in range(start, found.shape[1], width):
        last = first + width
        for i in range(len(rows)):
            sums = found[i, first:last]
            for at in range(0, len(columns), 4):
                a, b, c, d = rows[i, at], rows[i, at + 1], rows[i, at + 2], rows[i, at + 3]
                p, q = columns[at, first:last], columns[at + 1, first:last]
                r, s = columns[at + 2, first:last], columns[at + 3, first:last]
                for j in range(len(sums)):
                    sums[j] = sums[j] + (a - p[j]) ** 2 + (b - q[j]) ** 2 + (c - r[j]) ** 2 + (d - s[j]) ** 2
            if not is_squared:
                for j in range(len(sums)):
                    sums[j] = np.sqrt(sums[j])


@kernel
def _mirror(matrix: Floats, first: int, last: int) -> None:
    """Fill these rows up to column `first`, in tiles that stay in the cache."""
    for left in range(0, first, 256):
        for i in range(first, min(last, len(matrix))):
            row, column = matrix[i, left : min(left + 256, first)], matrix[left:, i]
            for j in range(len(row)):
                row[j] = column[j]


def minkowski(x: Floats, y: Floats, terms: Terms) -> Floats:
    return np.asarray(cdist(x, y, "minkowski", p=terms.power, w=terms.weights))


def pearson(x: Floats, y: Floats, terms: Terms) -> Floats:
    """Each pair of rows is correlated on the columns that both have."""
    has_x, has_y = np.isfinite(x).astype(float), np.isfinite(y).astype(float)
    x, y = np.nan_to_num(unit_rows(x)), np.nan_to_num(unit_rows(y))
    if has_x.all() and has_y.all():
        count, products = np.full((1, 1), x.shape[1]), x @ y.T
        squares_x, squares_y = (x**2).sum(axis=1)[:, None], (y**2).sum(axis=1)[None]
    else:
        count, sum_x, sum_y = has_x @ has_y.T, x @ has_y.T, has_x @ y.T
        divisor = np.maximum(count, 1)
        products = x @ y.T - sum_x * sum_y / divisor
        squares_x = x**2 @ has_y.T - sum_x**2 / divisor
        squares_y = has_x @ y.T**2 - sum_y**2 / divisor
    defined = (count >= LEAST_VALUES_TO_CORRELATE) & (squares_x > 1e-14) & (squares_y > 1e-14)
    distance = 1 - products / np.sqrt(np.where(defined, squares_x * squares_y, np.nan))
    return np.where(distance < 1e-14, 0, distance)


def spearman(x: Floats, y: Floats, terms: Terms) -> Floats:
    return pearson(row_ranks(x), row_ranks(y), terms)


def row_ranks(rows: Floats) -> Floats:
    return np.asarray(pd.DataFrame(rows).rank(axis=1))


def unit_rows(rows: Floats) -> Floats:
    """Rows centred and of length 1; a constant row becomes zeros."""
    shifted = rows - np.fmin.reduce(rows, axis=1)[:, None]
    counts = np.maximum(np.isfinite(rows).sum(axis=1, keepdims=True), 1)
    centred = shifted - np.nansum(shifted, axis=1, keepdims=True) / counts
    lengths = np.sqrt(np.nansum(centred**2, axis=1, keepdims=True))
    return np.asarray(centred / np.where(lengths > 0, lengths, 1))


def _binary(x: Floats, y: Floats, terms: Terms, present: float, absent: float) -> Floats:
    """Mismatches over mismatches plus matches, with shared presences and absences counted as given."""
    ones, zeros = (x == 1) * terms.weights, (x == 0) * terms.weights
    other_ones, other_zeros = (y == 1).T.astype(float), (y == 0).T.astype(float)
    both, neither = ones @ other_ones, zeros @ other_zeros
    differ = ones @ other_zeros + zeros @ other_ones
    total = differ + present * both + absent * neither
    return np.divide(differ, total, out=np.where(neither > 0, 0, np.nan), where=total > 0)  # type: ignore[no-any-return]


simple_matching = partial(_binary, present=1, absent=1)
rogers_tanimoto = partial(_binary, present=0.5, absent=0.5)
sokal_sneath_symmetric = partial(_binary, present=2, absent=2)
sokal_sneath_asymmetric = partial(_binary, present=0.5, absent=0)
jaccard = partial(_binary, present=1, absent=0)
dice = partial(_binary, present=2, absent=0)


def nominal(x: Floats, y: Floats, terms: Terms) -> Floats:
    every = np.ones(x.shape[1], dtype=bool)
    return gower(x, y, Terms(terms.weights, every, ~every, terms.power))


def gower(x: Floats, y: Floats, terms: Terms) -> Floats:
    """Gower (1971), on numbers already divided by their range."""
    # Codes differ by 1 or more, so capping a difference at 1 turns it into a mismatch.
    caps = np.where(terms.unordered, 1.0, np.inf)
    distances = np.zeros((len(x), len(y)))
    _gower(np.array(x, order="C"), np.array(y.T, order="C"), terms.weights, caps, terms.asymmetric, distances)
    return distances


@kernel
def _gower(x: Floats, columns: Floats, weights: Floats, caps: Floats, asymmetric: Flags, out: Floats) -> None:
    counted = np.empty(out.shape[1])
    for i in range(len(x)):
        total = out[i]
        counted[:] = 0.0
        for column in range(len(columns)):
            value, others, weight, cap = x[i, column], columns[column], weights[column], caps[column]
            least = 1.0 if asymmetric[column] and value == 0 else 0.0
            for j in range(len(others)):
                difference = abs(value - others[j])
                counts = difference >= least  # False if either is missing, or both are absent.
                total[j] += weight * min(difference, cap) if counts else 0.0
                counted[j] += weight if counts else 0.0
        for j in range(len(total)):
            total[j] /= counted[j]
