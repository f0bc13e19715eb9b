"""The network review: for each pollutant, which stations could close, and where the network is thinnest."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from riskclass.geo.sphere import nearest, positions, unit_vectors
from riskclass.i18n import N_
from riskclass.products.air.compliance import Assessment
from riskclass.products.air.limits import Limit
from riskclass.products.air.records import NetworkYear
from riskclass.products.air.statistics import values_of
from riskclass.products.groups.inventory import LEAST_STATIONS, Inventory
from riskclass.products.groups.rebuilding import HeldOut, Regression
from riskclass.readings import Floats, Mask
from riskclass.stations import Station

PROTECTIONS = {
    "exceeded": N_("broke a limit"),
    "near a limit": N_("near a limit"),
    "highest": N_("highest in this network"),
    "last of its type": N_("last of its type"),
}
TOLERATED_ERROR = 0.2
"""Of a closed station's mean."""
_LEAST_MONTHS = 6
_MOST_STEPS = 40
"""The curve of a large network is measured at no more points than this."""
_THINNEST = 3


@dataclass(frozen=True)
class Step:
    """The network with the first `closed` stations of the ranking gone."""

    closed: int
    error: float
    """The root mean square error of their rebuilt daily means, in the pollutant's unit."""
    worst: float
    """The largest such error of one station, as a fraction of its mean."""
    exceedances: int
    """Their days over the limit."""
    unseen: int
    """Those of the days on which the rebuilt value is not over it."""


@dataclass(frozen=True)
class Site:
    station: Station
    mean: float
    error: float
    """Of its daily means, rebuilt from all the other stations, as a fraction of its mean."""
    kilometres: float
    """To the nearest other station that measures the pollutant."""
    protection: str | None
    is_near_a_limit: bool


@dataclass(frozen=True)
class ClosureReview:
    pollutant: str
    sites: list[Site]
    ranking: list[Site]
    """In the order in which they could close."""
    curve: list[Step]
    limit: Limit | None
    """The one whose exceedances the curve counts."""

    @property
    def proposal(self) -> Step | None:
        """The most stations, up to a third, that can all be rebuilt within the tolerated error."""
        tolerable = [step for step in self.curve if step.worst <= TOLERATED_ERROR]
        return next((step for step in reversed(tolerable) if step.closed <= len(self.sites) // 3), None)

    @property
    def proposed(self) -> list[Site]:
        return self.ranking[: self.proposal.closed] if self.proposal else []

    @property
    def thinnest(self) -> list[Site]:
        """Where the other stations tell least of the air."""
        closing = self.proposed
        kept = [site for site in self.sites if site not in closing]
        return sorted(kept, key=lambda site: -site.error)[: min(_THINNEST, len(self.sites) // 3)]


def review_network(
    inventory: Inventory, types: pd.Series, limits: Sequence[Limit], in_force: Sequence[Assessment]
) -> list[ClosureReview]:
    """Each pollutant is reviewed alone, if enough stations measured it in enough months."""
    network, reviews = inventory.network, []
    if network is None:
        return []
    for pollutant in inventory.pollutants:
        daily = network.daily(pollutant)[inventory.is_counted[pollutant]]
        months = daily.notna().T.groupby(daily.columns.month).any().sum()
        daily = daily[(months >= _LEAST_MONTHS) & (daily.mean(axis=1) > 0)]
        if len(daily) >= LEAST_STATIONS:
            judged = [one for one in in_force if one.limit.pollutant == pollutant]
            own = [limit for limit in limits if limit.pollutant == pollutant and limit.is_count]
            reviews.append(_review(network, pollutant, daily, types, own, judged))
    return reviews


def closing_whole(inventory: Inventory, reviews: Sequence[ClosureReview]) -> list[Station]:
    """The stations that are proposed for every pollutant on which they are judged.

    One near a limit stays, and so does one with a copied series, since it may be the one that measured it.
    """
    proposed = {
        (site.station.id, one.pollutant)
        for one in reviews
        for site in one.proposed
        if not site.is_near_a_limit
    }
    is_needed = inventory.is_essential | inventory.is_copy
    needed = {name: row.index[row] for name, row in is_needed.iterrows() if row.any()}
    return [
        inventory.stations[name] for name, own in needed.items() if all((name, p) in proposed for p in own)
    ]


def _review(
    network: NetworkYear,
    pollutant: str,
    daily: pd.DataFrame,
    types: pd.Series,
    limits: Sequence[Limit],
    judged: Sequence[Assessment],
) -> ClosureReview:
    means = HeldOut(daily.to_numpy(), daily.columns.month.to_numpy())
    levels = network.mean.loc[daily.index, pollutant].to_numpy()
    is_over = daily.index.isin([one.station.id for one in judged if one.verdict == "exceeded"])
    near = [one for one in judged if one.is_near]
    # Rebuilt values keep a station's mean, but smooth away the peaks that a count rests on.
    is_near = daily.index.isin([one.station.id for one in near if one.limit.is_short_term])
    kinds = pd.factorize(types.reindex(daily.index))[0]

    def may_close(closed: list[int]) -> Mask:
        return np.asarray(~is_over & ~is_near & (levels < levels.max()) & ~_is_last_of_type(kinds, closed))

    relative = daily.dropna(axis=1, how="all").to_numpy() / levels[:, None]
    order = Regression.fit(relative).closing_order(may_close, len(daily) // 2)
    reasons = [is_over, is_near, levels == levels.max(), _is_last_of_type(kinds, order)]
    protections = np.select(reasons, list(PROTECTIONS), "").tolist()
    stations = [network.stations[name] for name in daily.index]
    places = unit_vectors(*positions(stations))
    kilometres = nearest(places, places, 2)[1][:, 1] / 1000
    sites = [
        Site(
            station,
            level,
            means.errors([row]).item() / level,
            float(kilometres[row]),
            protections[row] or None,
            any(one.station.id == station.id for one in near),
        )
        for row, (station, level) in enumerate(zip(stations, levels.tolist(), strict=True))
    ]
    limit, peaks = _counted_limit(network, daily.index, limits)
    highs = HeldOut(peaks, means.months)
    curve = []
    for count in _counts_to_measure(len(order), len(daily) // 3):
        closed = order[:count]
        errors = means.errors(closed)
        over = unseen = np.zeros(0, dtype=bool)
        if limit:
            over = peaks[closed] >= limit.exceeded_from
            unseen = over & (highs.rebuild(closed) < limit.exceeded_from)
        error, worst = np.sqrt(np.mean(errors**2)), (errors / levels[closed]).max()
        curve.append(Step(count, float(error), float(worst), int(over.sum()), int(unseen.sum())))
    return ClosureReview(pollutant, sites, [sites[row] for row in order], curve, limit)


def _is_last_of_type(kinds: NDArray[np.intp], closed: list[int]) -> Mask:
    """`kinds` numbers the types from 0, and is -1 for a station without one."""
    is_open = ~np.isin(np.arange(len(kinds)), closed) & (kinds >= 0)
    return np.asarray(is_open & (np.bincount(kinds + 1, is_open)[kinds + 1] == 1))


def _counts_to_measure(ranked: int, third: int) -> list[int]:
    spaced = np.linspace(1, ranked, min(ranked, _MOST_STEPS)).round().astype(int)
    return sorted({*spaced.tolist(), min(third, ranked)} - {0})


def _counted_limit(
    network: NetworkYear, ids: pd.Index, limits: Sequence[Limit]
) -> tuple[Limit | None, Floats]:
    """The first limit that all can be judged on and one was over, with each day's highest value."""
    for limit in limits:
        series = [values_of(network.records[name][limit.pollutant], limit.period) for name in ids]
        peaks = np.array([np.fmax.reduce(values.reshape(len(values), -1), axis=1) for values in series])
        if np.isfinite(peaks).any(axis=1).all() and (peaks >= limit.exceeded_from).any():
            return limit, peaks
    return None, np.empty((0, 0))
