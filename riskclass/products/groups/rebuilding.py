"""Estimating the daily values of closed stations from those that remain, by linear regression.

Arrays are stations by days, with NaN where nothing was measured.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from riskclass.products.groups.features import mean_of_present
from riskclass.readings import Floats, Mask

FOLDS = 4
"""Every fourth month is held out in turn, so that each regression has seen every season."""
_RIDGE = 0.02
"""This share of each station's variance is taken for noise, or near twins would get wild weights."""


@dataclass(frozen=True, eq=False)
class Regression:
    means: Floats
    precision: Floats
    """The inverse of the stations' covariance, which holds the regression of any of them on the rest."""

    @classmethod
    def fit(cls, values: Floats) -> "Regression":
        filled = _filled(values, np.nan_to_num(mean_of_present(values)))
        covariance = np.cov(filled)
        variances = np.maximum(covariance.diagonal(), 1e-6 * covariance.diagonal().max() or 1)
        return cls(filled.mean(axis=1), np.linalg.inv(covariance + _RIDGE * np.diag(variances)))

    def rebuild(self, values: Floats, closed: list[int]) -> Floats:
        """A row for each closed station. Their own values play no part, not even in filling others' gaps."""
        kept = np.delete(np.arange(len(values)), closed)
        departures = _filled(values[kept], self.means[kept]) - self.means[kept, None]
        inside, across = self.precision[closed][:, closed], self.precision[closed][:, kept]
        return np.maximum(self.means[closed, None] - np.linalg.solve(inside, across @ departures), 0)

    def closing_order(self, may_close: Callable[[list[int]], Mask], most: int) -> list[int]:
        """At each step, the station whose loss adds least to the squared error of all that are closed.

        `may_close` says which stations are free to go, given those already gone.
        """
        precision, order = self.precision.copy(), list[int]()
        weights = np.zeros((0, len(precision)))  # of the open stations, in each closed one's regression
        while len(order) < most:
            free = np.setdiff1d(np.flatnonzero(may_close(order)), order)
            if not len(free):
                break
            costs = (1 + (weights[:, free] ** 2).sum(axis=0)) / precision.diagonal()[free]
            order.append(station := int(free[costs.argmin()]))
            own = -precision[station] / precision[station, station]
            weights = np.vstack([weights + np.outer(weights[:, station], own), own])
            precision += np.outer(precision[:, station], own)
        return order


@dataclass(frozen=True, eq=False)
class HeldOut:
    """Each month is rebuilt by a regression that was fitted without it."""

    values: Floats
    months: NDArray[np.integer]

    def rebuild(self, closed: list[int]) -> Floats:
        rebuilt = np.full((len(closed), len(self.months)), np.nan)
        for days, regression in self._folds:
            rebuilt[:, days] = regression.rebuild(self.values[:, days], closed)
        return rebuilt

    def errors(self, closed: list[int]) -> Floats:
        """Each closed station's root mean square error."""
        return np.sqrt(np.nan_to_num(mean_of_present((self.rebuild(closed) - self.values[closed]) ** 2)))

    @cached_property
    def _folds(self) -> list[tuple[Mask, Regression]]:
        is_measured = ~np.isnan(self.values).all(axis=0)
        held = [self.months % FOLDS == fold for fold in range(FOLDS)]
        return [(days, Regression.fit(self.values[:, is_measured & ~days])) for days in held]


def _filled(values: Floats, means: Floats) -> Floats:
    """A gap gets the station's mean, scaled by how the other stations stood to theirs on that day."""
    is_known = ~np.isnan(values)
    usual = means @ is_known
    ratios = np.divide(np.nansum(values, axis=0), usual, out=np.ones(len(usual)), where=usual > 0)
    return np.where(is_known, values, np.outer(means, ratios))
