"""The limits between the five classes, from a setting and an array of the index."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import islice
from math import inf, isnan, nextafter

import numpy as np
from numpy.typing import ArrayLike, NDArray

from riskclass.cluster.breaks import Candidate, place
from riskclass.cluster.breaks.resampling import BlockResamples, bootstrap
from riskclass.cluster.breaks.sample import Sample, tally
from riskclass.cluster.breaks.selection import choose, compare
from riskclass.cluster.catalog.breaks import BREAK_METHODS
from riskclass.config.limits import CLASSES, LimitsSetting, lower_is_worse
from riskclass.errors import ConfigError, NoDataError
from riskclass.readings import Floats, Times

COMPARED_KS = range(3, 8)
RARE_ENOUGH = 0.1
"""The largest share of days that class 5 may hold and still be heeded."""
LONG_TAILED = ("fdi", "fdi_drought")
"""Clustering is part of FDI's published method, and suits its long tail."""
LOWEST_ALARM = 97.5
"""Drawing that tail in lowers the top limit, so it is kept at this percentile or above."""
TAPERING_PERCENTILES = (30.0, 60.0, 85.0, 97.0)
"""About the shares that clustering gives an index with a long tail."""
NEWEST_DAYS = 45
"""The newest days of a record gain their weight by degrees, so that no one week can tip the limits."""
FLOOR, TOP = 5, 99.5
"""The percentiles to which the mildest and the worst days are drawn in for the fit."""
FENCE = 2
"""The worst days are lowered to the 90th percentile plus so many times its height over the median."""
REAL_TAIL = 200
"""A tail that holds so many values is no accident, and may reach beyond the fence."""
SLOW_RESAMPLES = 40
"""How many resamples a method other than k-means is fitted on."""


@dataclass(frozen=True)
class ClassLimits:
    method: str
    """The clustering method that won, `percentiles` if it left class 5 common, or the setting's method."""
    limits: tuple[float, ...]
    """Where classes 2 to 5 begin, in the index's own unit. They fall if lower is worse."""
    lower_is_worse: bool
    counts: tuple[int, ...]
    """How many of the values they were fitted on each class holds."""
    candidates: tuple[Candidate, ...] = ()

    @property
    def shares(self) -> tuple[float, ...]:
        return shares_of(self.counts)

    @property
    def winner(self) -> Candidate:
        """Of limits that were clustered, the five classes of the method that was used."""
        return next(each for each in self.candidates if (each.method, each.k) == (self.method, CLASSES))

    @property
    def rivals(self) -> list[Candidate]:
        """The five classes of the methods that were not published."""
        return [each for each in self.candidates if each.k == CLASSES and each.method != self.method]

    @property
    def runner_up(self) -> Candidate | None:
        """The eligible rival with the highest silhouette."""
        return max(
            (each for each in self.rivals if each.eligible), key=lambda each: each.silhouette, default=None
        )

    def times(self, factor: float) -> "ClassLimits":
        """The limits of a station that reads so many times as high. The counts stay the network's."""
        return replace(self, limits=tuple(factor * limit for limit in self.limits), candidates=())

    def classes(self, values: ArrayLike) -> NDArray[np.int8]:
        """From 1 to 5, and 0 for NaN. A value on a limit takes the more dangerous class."""
        return place(as_danger(values, self.lower_is_worse), as_danger(self.limits, self.lower_is_worse))


def as_danger(values: ArrayLike, lower_is_worse: bool) -> Floats:
    """Negate an index on which lower is worse, so that higher is worse. A second call undoes it."""
    values = np.asarray(values, dtype=np.float64)
    return -values if lower_is_worse else values


def shares_of(counts: Sequence[int]) -> tuple[float, ...]:
    return tuple(count / max(sum(counts), 1) for count in counts)


def fit_limits(
    setting: LimitsSetting,
    index: str,
    values: ArrayLike,
    *,
    official_shares: Sequence[float] | None = None,
    repeats: Floats | None = None,
    trust: Floats | None = None,
    days: Times | None = None,
    in_use: str | None = None,
    ks: Sequence[int] = (CLASSES,),
) -> ClassLimits:
    """Fit on the values that are not NaN, each counted `repeats` times if that is given.

    `trust` is each value's weight in the fit, from 0 to 1. With each value's day, the default limits are
    averaged over resampled seasons, and keep the method `in_use` unless another wins across them.
    `official_shares` are the shares or counts of the five official classes. Clustering also scores the
    other `ks`, for comparison only.
    """
    falling = lower_is_worse(index)
    danger = as_danger(values, falling)
    weights = np.where(np.isfinite(danger), 1.0 if repeats is None else repeats, 0)
    trusted = weights if trust is None else weights * trust
    used = trusted > 0
    sample = tally(danger[used], trusted[used])
    method, candidates = setting.method, list[Candidate]()
    if fixed := setting.fixed_for(index):
        limits = as_danger(fixed, falling).tolist()
    elif len(sample) < CLASSES:
        raise NoDataError(
            f"Five classes cannot be fitted to an index that takes {len(sample)} distinct values. "
            "Check the readings, or set `fire.limits` by hand."
        )
    elif method == "percentiles":
        limits = _at_percentiles(sample, setting.percentiles)
    elif method == "official":
        limits = _at_percentiles(sample, _cumulative_percent(official_shares))
    else:
        whole = Sample(sample.values, np.ceil(sample.weights))  # Candidates count whole days.
        candidates = compare(whole, [k for k in ks if k <= len(sample)], list(BREAK_METHODS))
        if method in BREAK_METHODS:
            # Fitted on its own, so that values are capped if this method needs it, not if k-means does.
            chosen = choose(compare(whole, [CLASSES], [method]), [CLASSES], partial(bootstrap, whole))
            candidates = [
                chosen if (each.method, each.k) == (method, CLASSES) else each for each in candidates
            ]
            limits = chosen.limits
        else:
            seasons = None if days is None else _seasons(danger[used], trusted[used], days[used], index)
            resamples = partial(iter, seasons) if seasons else partial(bootstrap, whole)
            chosen = choose(candidates, [CLASSES], resamples, in_use)
            method, limits = _steadied(chosen, sample, seasons, keep_rare=index not in LONG_TAILED)
            if index in LONG_TAILED and seasons:
                limits[-1] = max(limits[-1], _mean_percentile(seasons, LOWEST_ALARM))
    counts = np.bincount(place(danger, limits), weights, minlength=CLASSES + 1)[1:]
    return ClassLimits(
        method,
        tuple(as_danger(limits, falling).tolist()),
        falling,
        tuple(counts.astype(int).tolist()),
        tuple(
            replace(each, limits=tuple(as_danger(each.limits, falling).tolist()))
            for each in candidates
            if not isnan(each.silhouette)
        ),
    )


def _seasons(danger: Floats, trust: Floats, days: Times, index: str) -> BlockResamples | None:
    """The record resampled by weeks, since weather comes in spells. None if the values are too alike.

    Both tails are drawn in, so that a few far-off days cannot win a class of their own.
    """
    sample = tally(danger, trust)
    floor, median, high, top = map(sample.percentile, (FLOOR, 50, 90, TOP))
    fence = high + FENCE * (high - median)
    if index not in LONG_TAILED:  # One heat wave can make most of FDI's tail, however many values it has.
        fence = max(fence, sample.percentile(100 * max(0, 1 - REAL_TAIL / sample.total)))
    ceiling = min(top, fence)
    dates, position = np.unique(days, return_inverse=True)
    phased_in = np.minimum(1, (len(dates) - position) / min(NEWEST_DAYS, len(dates) / 8))
    seasons = BlockResamples.of(danger.clip(floor, ceiling), trust * phased_in, days.astype(np.intp) // 7)
    return seasons if len(seasons.values) >= CLASSES else None


def _steadied(
    chosen: Candidate, sample: Sample, seasons: BlockResamples | None, keep_rare: bool
) -> tuple[str, list[float]]:
    """The method, and the mean of its limits over the resampled seasons.

    One fit can have two answers that are nearly as good as each other, and jumps between them. Their mean
    moves smoothly. For the same reason, each fit that leaves class 5 common gives way to percentiles alone.
    """
    from riskclass.cluster.breaks.kmeans import reweighted_limits  # Using limits needs no Numba.

    if seasons and chosen.method == "kmeans":
        fits = reweighted_limits(seasons.values, seasons.weights, CLASSES)
    else:
        refits = [
            compare(each, [CLASSES], [chosen.method])[0] for each in islice(seasons or (), SLOW_RESAMPLES)
        ]
        fits = np.array([each.limits for each in refits if each.limits] or [chosen.limits])
    top_shares = 1 - sample.weight_before[np.searchsorted(sample.values, fits[:, -1])] / sample.total
    is_common = keep_rare & (top_shares > RARE_ENOUGH)
    fits[is_common] = _at_percentiles(sample, TAPERING_PERCENTILES)
    return "percentiles" if is_common.mean() > 0.5 else chosen.method, fits.mean(axis=0).tolist()


def _mean_percentile(seasons: BlockResamples, percent: float) -> float:
    return float(np.mean([each.percentile(percent) for each in islice(seasons, SLOW_RESAMPLES)]))


def _at_percentiles(sample: Sample, percentiles: Sequence[float]) -> list[float]:
    """A limit that ties would put on the one before, or on the lowest value, moves up to the next value."""
    limits = []
    previous = float(sample.values[0])
    for percent in percentiles:
        limit = sample.percentile(percent)
        if limit <= previous:
            limit = float(sample.values[sample.values > previous].min(initial=inf))
        previous = limit if limit < inf else nextafter(previous, inf)
        limits.append(previous)
    return limits


def _cumulative_percent(official_shares: Sequence[float] | None) -> list[float]:
    if official_shares is None or not sum(official_shares) > 0:
        raise ConfigError(
            "`limits: official` matches the shares of the official classes, and there are none for these "
            "days. Give their record under `fire.official`."
        )
    return list(100 * np.cumsum(official_shares)[:-1] / sum(official_shares))
