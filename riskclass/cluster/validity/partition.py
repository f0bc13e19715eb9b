"""The intermediate results that indices share, each computed at most once for a partition."""

from functools import cached_property

import numpy as np
from scipy.spatial.distance import cdist

from riskclass.cluster.arrays import Floats, Ints, group_means, group_sums, in_columns, in_fours
from riskclass.cluster.data.space import Space, UndefinedError
from riskclass.cluster.methods import NOISE, Fit
from riskclass.compiled import kernel
from riskclass.i18n import N_

ONE_GROUP = N_("It needs at least two groups.")
NO_SPREAD = N_("The rows that it compares coincide.")
SAME_CENTRES = N_("Two groups have the same centre.")


class Pairs:
    """What the distances tell about the groups. On a large table, over a sample of rows."""

    def __init__(self, matrix: Floats, rows: Ints, labels: Ints, k: int) -> None:
        sums, fours = np.zeros((k, len(rows))), in_fours(np.arange(len(rows)), labels)
        in_columns(lambda at: _add_by_group(matrix, fours, at.start, at.stop, labels, sums), len(rows))
        self.matrix, self.rows, self.labels, self.sizes = (
            matrix,
            rows,
            labels,
            np.bincount(labels, minlength=k),
        )
        self.sums = sums.T  # from each row to all of each group

    @cached_property
    def extremes(self) -> tuple[float, float]:
        """The least distance between groups, and the largest within one."""
        nearest, farthest = np.full(len(self.rows), np.inf), np.zeros(len(self.rows))
        _scan(self.matrix, self.labels, nearest, farthest)
        return float(nearest.min()), float(farthest.max())

    @cached_property
    def totals(self) -> Floats:
        """From all of each group to all of each group."""
        return group_sums(self.sums, self.labels, len(self.sizes))

    @cached_property
    def widths(self) -> tuple[Floats, Ints]:
        return silhouette_widths(self.sums, self.labels, self.sizes)


class Partition:
    """Noise rows are no part of it. `finest` is the same method's fit at the largest k searched."""

    def __init__(self, space: Space, fit: Fit, finest: Fit | None = None) -> None:
        self.rows = np.flatnonzero(fit.labels != NOISE)
        if len(self.rows) < len(space):
            whole = space
            space = whole.cached(("without noise", self.rows.tobytes()), lambda: whole.take(self.rows))
        self.space, self.fit, self.finest = space, fit, finest or fit
        self.labels, self.k, self.n = fit.labels[self.rows], fit.k, len(self.rows)
        self.sizes = np.bincount(self.labels)

    def require_groups(self) -> None:
        if self.k < 2:
            raise UndefinedError(ONE_GROUP)

    @cached_property
    def pairs(self) -> Pairs:
        rows, space = self.space.pair_sample()
        labels = self.labels[rows]
        key = "pairs", self.k, labels.tobytes()
        return space.cached(key, lambda: Pairs(space.matrix, rows, labels, self.k))

    @property
    def points(self) -> Floats:
        return self.space.require_points()

    @cached_property
    def centres(self) -> Floats:
        # Measured from a member, so that a group of equal rows has exactly no spread.
        members = np.empty(self.k, dtype=int)
        members[self.labels] = np.arange(self.n)
        origins = self.points[members]
        return origins + group_means(self.points - origins[self.labels], self.labels, self.k)

    @cached_property
    def squares(self) -> Floats:
        """Squared distances, rows by centres."""
        return np.asarray(cdist(self.points, self.centres, "sqeuclidean"))

    @cached_property
    def own_squares(self) -> Floats:
        return self.squares[np.arange(self.n), self.labels]

    @cached_property
    def within(self) -> Floats:
        """Each group's sum of squares."""
        return np.bincount(self.labels, self.own_squares).astype(float)

    @cached_property
    def between(self) -> float:
        mean = self.sizes @ self.centres / self.n
        return float(self.sizes @ ((self.centres - mean) ** 2).sum(axis=1))

    @property
    def total(self) -> float:
        return self.between + float(self.within.sum())

    @cached_property
    def centre_distances(self) -> Floats:
        return np.asarray(cdist(self.centres, self.centres))

    @cached_property
    def variance_norms(self) -> Floats:
        """The length of each group's vector of variances."""
        variances = group_means((self.points - self.centres[self.labels]) ** 2, self.labels, self.k)
        return np.asarray(np.linalg.norm(variances, axis=1))

    @property
    def memberships(self) -> Floats:
        if self.fit.memberships is None:
            raise UndefinedError(N_("It needs fuzzy memberships."))
        self.require_groups()
        return self.fit.memberships

    @cached_property
    def fuzzy_weights(self) -> Floats:
        return self.memberships**self.fit.fuzziness

    @cached_property
    def fuzzy_centres(self) -> Floats:
        means = self.fuzzy_weights.T @ self.points / self.fuzzy_weights.sum(axis=0)[:, None]
        return means if self.fit.centres is None else self.fit.centres

    @cached_property
    def fuzzy_squares(self) -> Floats:
        return np.asarray(cdist(self.points, self.fuzzy_centres, "sqeuclidean"))


def silhouette_widths(sums: Floats, labels: Ints, sizes: Ints) -> tuple[Floats, Ints]:
    """Each row's silhouette (Rousseeuw, 1987) and its nearest other group."""
    if np.count_nonzero(sizes) < 2:
        raise UndefinedError(ONE_GROUP)
    rows, companions = np.arange(len(labels)), sizes[labels] - 1
    own = sums[rows, labels] / np.maximum(companions, 1)
    means = sums / np.maximum(sizes, 1)
    means[rows, labels], means[:, sizes == 0] = np.inf, np.inf
    neighbours = means.argmin(axis=1)
    other = means[rows, neighbours]
    larger = np.maximum(own, other)
    widths = np.divide(other - own, larger, out=np.zeros(len(rows)), where=(larger > 0) & (companions > 0))
    return widths, neighbours


@kernel
def _add_by_group(matrix: Floats, fours: Ints, first: int, last: int, labels: Ints, sums: Floats) -> None:
    for a, b, c, d in fours:
        w, x, y, z = (
            matrix[a, first:last],
            matrix[b, first:last],
            matrix[c, first:last],
            matrix[d, first:last],
        )
        total = sums[labels[a], first:last]
        for j in range(len(total)):
            total[j] = total[j] + w[j] + x[j] * (b >= 0) + y[j] * (c >= 0) + z[j] * (d >= 0)


@kernel
def _scan(matrix: Floats, labels: Ints, nearest: Floats, farthest: Floats) -> None:
    for i in range(len(matrix)):
        distances, own = matrix[i], labels[i]
        for j in range(i):
            inside = distances[j] if labels[j] == own else 0.0
            across = np.inf if labels[j] == own else distances[j]
            farthest[j] = inside if inside > farthest[j] else farthest[j]
            nearest[j] = across if across < nearest[j] else nearest[j]
