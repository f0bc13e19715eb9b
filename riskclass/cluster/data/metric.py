"""A distance fitted to a table: how columns are scaled and rotated before rows are compared."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from scipy.spatial.distance import cdist

from riskclass.cluster.arrays import Flags, Floats, principal_axes, steps_of
from riskclass.cluster.catalog.distances import DISTANCES, Distance
from riskclass.cluster.data import correspondence, distances
from riskclass.cluster.data.table import UNORDERED, Column, Table
from riskclass.cluster.settings import Measure
from riskclass.errors import InputError, listing

_LEAST_STEPS, _MOST_AT_LEAST_VALUE = 5, 0.1
# Logarithms are taken if the mean skewness is above the first, and they leave less than this share of it.
_MARKED_SKEW, _SKEW_LEFT = 0.5, 2 / 3


@dataclass(frozen=True, eq=False)
class Metric:
    """Features are (values - centre) / spread, times the rotation if there is one.

    Under chi-square the values are first spread out into one indicator for each category. A column on the
    log scale is first replaced by its logarithm.
    """

    distance: str
    scale: str
    columns: tuple[Column, ...]
    weights: Floats
    power: float
    centre: Floats
    spread: Floats
    rotation: Floats | None = None
    floors: Floats | None = (
        None  # what a lower value in a new row counts as; 0 for a column that is not logged
    )

    @property
    def entry(self) -> Distance:
        return DISTANCES[self.distance]

    @property
    def is_correspondence(self) -> bool:
        return self.distance == "chi-square"

    @property
    def is_correlation(self) -> bool:
        return self.distance in ("pearson", "spearman")

    def scaled(self, values: Floats) -> Floats:
        if self.is_correspondence:
            indicators = np.zeros((len(values), len(self.centre)))
            np.put_along_axis(indicators, correspondence.slots(values, self.columns), 1, axis=1)
            values = indicators
        return (logged(values, self.floors) - self.centre) / self.spread

    def features(self, values: Floats) -> Floats:
        if self.rotation is None:
            return np.ascontiguousarray(self.scaled(values))
        if self.is_correspondence:
            positions = correspondence.slots(values, self.columns)
            return correspondence.row_coordinates(positions, self.centre, self.spread, self.rotation)
        # Unlike BLAS, einsum gives equal rows exactly equal results.
        return np.ascontiguousarray(np.einsum("ij,jk->ik", self.scaled(values), self.rotation))

    def points(self, features: Floats) -> Floats | None:
        """Coordinates whose Euclidean distance, or its square, is this distance; None if there are none."""
        if self.entry.geometry is None or np.isnan(features).any():
            return None
        if self.is_correlation:
            rows = distances.row_ranks(features) if self.distance == "spearman" else features
            return np.ascontiguousarray(distances.unit_rows(rows) * 0.5**0.5)
        return features

    def between(self, x: Floats, y: Floats, kept: Flags | None = None) -> Floats:
        """Distances between rows of features, on the kept columns alone if those are given."""
        name, terms = self.entry.implementation, self._terms
        if kept is not None:
            x, y, terms = x[:, kept], y[:, kept], terms.select(kept) if self.rotation is None else terms
        measure = getattr(distances, name, None)
        return np.asarray(measure(x, y, terms) if measure else cdist(x, y, name))

    @cached_property
    def _terms(self) -> distances.Terms:
        kinds = np.array([column.kind for column in self.columns])
        return distances.Terms(self.weights, np.isin(kinds, UNORDERED), kinds == "asymmetric", self.power)


def fit_metric(table: Table, distance: Distance, measure: Measure) -> Metric:
    weights = np.array([measure.weights.get(name, 1.0) for name in table.names], dtype=float)
    if distance.name == "chi-square":
        analysis = correspondence.analyse(correspondence.slots(table.values, table.columns), table, weights)
        axes = analysis.axes[:, : _axes_kept(analysis.inertias, measure.components)]
        if measure.coordinates == "standard":
            axes = axes / np.sqrt(analysis.inertias[: axes.shape[1]])
        shares, spreads = analysis.shares, analysis.spreads
        return Metric(distance.name, "none", table.columns, weights, measure.power, shares, spreads, axes)
    scales = column_scales(table, distance, measure.scale)
    floors = floors_of(table, scales)
    table = replace(table, values=logged(table.values, floors))
    centre, spread = scaling(table, scales)
    if distance.takes != "numbers":
        as_coded = table.of_kind(*UNORDERED) | (distance.takes != "anything")
        centre, spread = np.where(as_coded, 0, centre), np.where(as_coded, 1, spread)
    if distance.power is not None:
        spread = spread / weights ** (1 / distance.power)
    rotation = None
    if distance.name == "mahalanobis" or measure.components is not None:
        rotation = _rotation((table.values - centre) / spread, distance, measure.components)
    scale = scales[0] if len(set(scales)) == 1 else "by column"
    return Metric(
        distance.name, scale, table.columns, weights, measure.power, centre, spread, rotation, floors
    )


def column_scales(table: Table, distance: Distance, scale: str | Mapping[str, str] | None) -> list[str]:
    if scale is None or not distance.rescalable:
        scale = distance.scale
    return [scale if isinstance(scale, str) else scale.get(name, distance.scale) for name in table.names]


def floors_of(table: Table, scales: list[str]) -> Floats | None:
    """Half the least value of each column on the log scale, as for a reading under a detection limit."""
    is_logged, least = np.array(scales) == "log", np.fmin.reduce(table.values)
    if (unfit := is_logged & ~((least > 0) & table.of_kind("numeric"))).any():
        raise InputError(
            "The log scale takes numbers above 0, unlike these columns: "
            f"{listing(table.select(unfit).names)}. Give them another scale."
        )
    return np.where(is_logged, least / 2, 0) if is_logged.any() else None


def logged(values: Floats, floors: Floats | None) -> Floats:
    return (
        values if floors is None else np.log(np.maximum(values, floors), out=values.copy(), where=floors > 0)
    )


def skewed_amounts(table: Table) -> Flags:
    """The columns of positive amounts, if most columns are such, and logarithms shorten their long tails.

    The spread of such amounts grows with their level, so on their own scale the low groups seem one.
    """
    # Logarithms would open gaps between small whole numbers, and make a group of rows at a detection limit.
    least = table.values.min(axis=0)
    is_amount: Flags = least >= _LEAST_STEPS * steps_of(table.values)
    is_amount &= (table.values == least).mean(axis=0) <= _MOST_AT_LEAST_VALUE
    if is_amount.mean() <= 0.5:
        return np.zeros_like(is_amount)
    values = table.values[:, is_amount]
    # A few wild values are no tail.
    ordered, cut = np.sort(values, axis=0), 1 + len(values) // 100
    values = np.clip(values, ordered[cut], ordered[-1 - cut])
    skew = _skewness(values).mean()
    is_skewed = skew > _MARKED_SKEW and np.abs(_skewness(np.log(values))).mean() < _SKEW_LEFT * skew
    return is_amount if is_skewed else np.zeros_like(is_amount)


def _skewness(values: Floats) -> Floats:
    centred = values - values.mean(axis=0)
    standard = centred / np.maximum(centred.std(axis=0), 1e-300)
    return np.asarray((standard * standard * standard).mean(axis=0))


def scaling(table: Table, scales: list[str]) -> tuple[Floats, Floats]:
    """What to subtract from each column and what to divide it by. Logarithms are standardised."""
    values, asked = table.values, np.array(scales)
    centre, spread = np.zeros(len(scales)), np.ones(len(scales))
    ranged = (asked == "range") | table.of_kind("ordinal")
    centre[ranged], spread[ranged] = np.fmin.reduce(values[:, ranged]), table.ranges[ranged]
    for position in np.flatnonzero(table.of_kind("ordinal") & (asked == "none")):
        if levels := table.columns[position].levels:
            centre[position], spread[position] = 0, len(levels) - 1
    standard = np.isin(asked, ["standard", "log"]) & (table.ranges > 0)
    mean, deviation = (np.nanmean, np.nanstd) if table.gaps.any() else (np.mean, np.std)
    values = values[:, standard]
    centre[standard], spread[standard] = mean(values, axis=0), deviation(values, axis=0, ddof=1)
    return centre, np.where(spread > 0, spread, 1)


def components_of(rows: Floats) -> tuple[Floats, Floats]:
    """The variances and axes of the principal components of some rows."""
    centred = (rows - rows.mean(axis=0)) / np.sqrt(len(rows) - 1)
    if len(rows) >= rows.shape[1]:
        return principal_axes(centred.T @ centred)
    variances, row_axes = principal_axes(centred @ centred.T)
    return variances, centred.T @ row_axes / np.sqrt(variances)


def _rotation(scaled: Floats, distance: Distance, components: float | None) -> Floats:
    variances, axes = components_of(scaled)
    kept = _axes_kept(variances, components)
    if distance.name != "mahalanobis":
        return axes[:, :kept]
    if components is None and kept < scaled.shape[1]:
        raise InputError(
            "The Mahalanobis distance does not exist here: there are too few rows, or one column follows "
            "from the others. Leave columns out, set components, or use the distance 'standardised'."
        )
    return axes[:, :kept] / np.sqrt(variances[:kept])


def _axes_kept(variances: Floats, components: float | None) -> int:
    if components is None:
        return len(variances)
    if components < 1:
        return 1 + int(np.searchsorted(variances.cumsum() / variances.sum(), components))
    return min(int(components), len(variances))
