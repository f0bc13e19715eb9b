"""PAM and CLARA (Kaufman and Rousseeuw, 1990, chapters 2 and 3).

SWAP prices all exchanges in one pass over the distances (Schubert and Rousseeuw, 2021), and still makes
the one that the original makes.
"""

from typing import NamedTuple

import numpy as np

from riskclass.cluster.arrays import Floats, Ints, in_columns, in_fours
from riskclass.cluster.data.space import Space
from riskclass.cluster.methods import Fit
from riskclass.cluster.settings import Options
from riskclass.compiled import kernel

# On a larger table CLARA's sets of medoids are compared on this many rows.
ROWS_FOR_SCORING = 10_000


def pam(space: Space, k: int, options: Options) -> Fit:
    # BUILD for k groups starts with its medoids for fewer.
    built: list[int] = space.cached("built medoids", list)
    return _around(space, _medoids(space.matrix, k, built))


def clara(space: Space, k: int, options: Options) -> Fit:
    rows, scored = space.sample(ROWS_FOR_SCORING)
    random, size = space.random(k), min(len(scored), 40 + 2 * k)
    best, least = np.empty(0, dtype=int), np.inf
    for _ in range(options.samples if size < len(scored) else 1):
        drawn = scored.order[random.choice(len(scored), size, replace=False)]
        sample = np.sort(np.concatenate([best, drawn[~np.isin(drawn, best)]])[:size])
        matrix = np.ascontiguousarray(scored.between(sample, sample))
        medoids = sample[_medoids(matrix, k, [])]
        cost = scored.between(medoids, slice(None)).min(axis=0).sum()
        if cost < least:
            best, least = medoids, cost
    return _around(space, rows[best])


def _around(space: Space, medoids: Ints) -> Fit:
    medoids = np.sort(medoids)
    distances = space.between(medoids, slice(None))
    return Fit(distances.argmin(axis=0), medoids=medoids, objective=float(distances.min(axis=0).mean()))


class _Places(NamedTuple):
    """Each row's nearest medoid, its distance, and how much further the next one is.

    One more place, of zeros, serves the padding of `in_fours`.
    """

    own: Ints
    nearest: Floats
    room: Floats

    @classmethod
    def of(cls, distances: Floats, is_building: bool) -> "_Places":
        distances = np.column_stack([distances, np.zeros(len(distances))])
        nearest = distances.min(axis=0)
        if is_building:
            return cls(np.zeros(len(nearest), dtype=int), nearest, np.zeros(len(nearest)))
        own = distances.argmin(axis=0)
        second = np.where(own == np.arange(len(distances))[:, None], np.inf, distances).min(axis=0)
        return cls(own, nearest, np.append(second[:-1], 0) - nearest)


class _Exchanges:
    """The change in cost if each row became a medoid, and the further change if each medoid then left.

    After an exchange, only the rows whose two nearest medoids changed are read again.
    """

    def __init__(self, matrix: Floats, k: int) -> None:
        self.matrix, self.noise = matrix, 1e-12 * matrix[0].sum()
        self.gains, self.losses = np.zeros(len(matrix)), np.zeros((k, len(matrix)))
        self.places = _Places.of(np.zeros((1, len(matrix))), is_building=True)

    def best(self, medoids: Ints, is_building: bool) -> tuple[int, int, float]:
        """Which medoid leaves, which row joins, and the change in cost. In BUILD, none leaves."""
        matrix, before, now = self.matrix, self.places, _Places.of(self.matrix[medoids], is_building)
        self.places, changed = now, np.flatnonzero(np.not_equal(before, now).any(axis=0))
        fours = in_fours(changed, (before.own * len(medoids) + now.own)[changed])
        shares = _Places(
            *(np.stack([new[fours], old[fours]], axis=1) for new, old in zip(now, before, strict=True))
        )
        in_columns(
            lambda at: _reprice(matrix, fours, at.start, at.stop, shares, self.gains, self.losses),
            len(matrix),
        )
        changes = self.gains + self.losses.min(axis=0)
        changes[medoids] = np.inf
        # Rounding has built up in the running sums, so the closest rivals are summed afresh, row by row.
        rivals = np.flatnonzero(changes <= changes.min() + self.noise)
        gains, losses = np.zeros(len(rivals)), np.zeros((len(medoids), len(rivals)))
        _price(matrix, rivals, now, gains, losses)
        leaving, joining = np.unravel_index((gains + losses).argmin(), losses.shape)
        return int(leaving), int(rivals[joining]), float(gains[joining] + losses[leaving, joining])


def _medoids(matrix: Floats, k: int, built: list[int]) -> Ints:
    """BUILD, which extends the list that it is given, and then SWAP."""
    exchanges = _Exchanges(matrix, k)
    if not built:
        totals = np.empty(len(matrix))
        in_columns(lambda at: np.copyto(totals[at], matrix[at].sum(axis=1)), len(matrix))
        built.append(int(totals.argmin()))
    while len(built) < k:
        built.append(exchanges.best(np.array(built), is_building=True)[1])
    medoids = np.array(built[:k])
    while True:
        leaving, joining, change = exchanges.best(medoids, is_building=False)
        if change >= -exchanges.noise:
            return medoids
        medoids[leaving] = joining


@kernel
def _price(matrix: Floats, columns: Ints, places: _Places, gains: Floats, losses: Floats) -> None:
    own, nearest, room = places
    for i in range(len(matrix)):
        for j in range(len(columns)):
            gains[j] -= _saved(matrix[i, columns[j]], nearest[i])
            losses[own[i], j] += _lost(matrix[i, columns[j]], nearest[i], room[i])


@kernel
def _reprice(
    matrix: Floats, fours: Ints, first: int, last: int, places: _Places, gains: Floats, losses: Floats
) -> None:
    """For these columns, add each row's share of the sums by its present place, and take away the earlier."""
    (own, nearest, room), gain = places, gains[first:last]
    for at in range(len(fours)):
        w, x = matrix[fours[at, 0], first:last], matrix[fours[at, 1], first:last]
        y, z = matrix[fours[at, 2], first:last], matrix[fours[at, 3], first:last]
        has_moved = _four(nearest[at, 0]) != _four(nearest[at, 1])
        for when, sign in ((0, 1.0), (1, -1.0)):
            (a, b, c, d), (p, q, r, s) = _four(nearest[at, when]), _four(room[at, when])
            if has_moved and (a or b or c or d):
                for j in range(len(gain)):
                    gain[j] -= sign * (_saved(w[j], a) + _saved(x[j], b) + _saved(y[j], c) + _saved(z[j], d))
            if p or q or r or s:
                loss = losses[own[at, when, 0], first:last]
                for j in range(len(loss)):
                    lost = _lost(w[j], a, p) + _lost(x[j], b, q) + _lost(y[j], c, r) + _lost(z[j], d, s)
                    loss[j] += sign * lost


@kernel(inline="always")
def _four(values: Floats) -> tuple[float, float, float, float]:
    return values[0], values[1], values[2], values[3]


@kernel
def _saved(distance: float, nearest: float) -> float:
    """What a row gains by a new medoid at this distance. `max` would look out for NaN, which is slower."""
    return nearest - distance if distance < nearest else 0.0


@kernel
def _lost(distance: float, nearest: float, room: float) -> float:
    """What it loses if its own medoid then leaves."""
    further = distance - nearest if distance > nearest else 0.0
    return further if further < room else room
