"""Scores of a set of classes, against other classes and against fires, with their intervals.

Intervals come from resampling whole fortnights, since neither successive days nor stations are independent.
Every score is a function of sums. So cases are summed once by block, and each resample is a weighted sum of
the blocks: one matrix product serves them all.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from riskclass.config.limits import CLASSES
from riskclass.products.fire.calibration.saved import HIGH_CLASS
from riskclass.products.fire.records.fires import Fires
from riskclass.readings import Floats, Mask, Times

BLOCK_DAYS = 14
RESAMPLES = 2000
FEWEST_BLOCKS = 6
FEWEST_CASES = 10
MOST_UNDEFINED = 0.05
CHANCE_LEVELS = 400
"""A chance is ranked in so many steps, so that its AUC too is a function of sums."""

Classes = NDArray[np.int8]


_APART = abs(np.subtract.outer(np.arange(CLASSES), np.arange(CLASSES)))


@dataclass(frozen=True, eq=False)
class Estimate:
    """A score on the days as they were, then on each resample of them."""

    draws: Floats

    @property
    def value(self) -> float | None:
        return None if np.isnan(self.draws[0]) else float(self.draws[0])

    @cached_property
    def interval(self) -> tuple[float, float] | None:
        """The middle 95 % of the resamples; None if the cases are too few or too alike to give one."""
        resampled = self.draws[1:]
        if np.isnan(resampled).mean() > MOST_UNDEFINED:
            return None
        low, high = np.nanpercentile(resampled, [2.5, 97.5]).tolist()
        return (low, high) if low < high else None

    def of_cases(self, count: float) -> "Estimate":
        """Resampling a handful of cases gives an interval that is far too narrow, so they get none."""
        if count >= FEWEST_CASES:
            return self
        return Estimate(np.append(self.draws[0], UNKNOWN.draws[1:]))

    @property
    def is_above_zero(self) -> bool:
        return self.interval is not None and self.interval[0] > 0

    @property
    def is_below_zero(self) -> bool:
        return self.interval is not None and self.interval[1] < 0

    def __sub__(self, other: "Estimate") -> "Estimate":
        """Scores of the same cases have the same resamples, so this is a paired difference."""
        return Estimate(self.draws - other.draws)


UNKNOWN = Estimate(np.full(1 + RESAMPLES, np.nan))


class Blocks:
    """The station-days that `cases` marks, in blocks of a fortnight that each hold all the stations."""

    def __init__(self, days: Times, cases: Mask) -> None:
        self.cases = cases
        fortnight = days.view(np.int64) // BLOCK_DAYS
        used = np.unique(fortnight[cases.any(axis=0)])
        self._block = np.broadcast_to(np.searchsorted(used, fortnight), cases.shape)[cases]
        self._count = len(used)

    def __len__(self) -> int:
        return len(self._block)

    def sums(self, cells: NDArray[Any], size: int, amounts: NDArray[Any] | None = None) -> Floats:
        """For each draw, the cases in each cell from 0 to `size` - 1, or else the total of their amounts."""
        return self._resampled(cells[self.cases], size, None if amounts is None else amounts[self.cases])

    def sums_by_station(
        self, cells: NDArray[Any], size: int, events: Mask
    ) -> Iterator[tuple[Floats, Floats]]:
        """For each station that has an event, the `sums` of its cases with the event and without."""
        ends = np.cumsum(self.cases.sum(axis=1))
        for known, row, happened, end in zip(self.cases, cells, events, ends, strict=True):
            if (its := happened[known]).any():
                part = slice(end - len(its), end)
                yield (
                    self._resampled(row[known], size, its, part),
                    self._resampled(row[known], size, ~its, part),
                )

    def _resampled(
        self, cells: NDArray[Any], size: int, amounts: NDArray[Any] | None, part: slice = slice(None)
    ) -> Floats:
        by_block = np.bincount(self._block[part] * size + cells, amounts, self._count * size)
        return np.asarray(_repeats(self._count) @ by_block.reshape(self._count, size))

    def mean(self, amounts: NDArray[Any]) -> Estimate:
        one_cell = np.zeros(self.cases.shape, np.int8)
        return Estimate((self.sums(one_cell, 1, amounts) / self.sums(one_cell, 1))[:, 0])


@lru_cache(maxsize=4)
def _repeats(blocks: int) -> Floats:
    """How often each draw takes each block."""
    repeats = np.full((1 + RESAMPLES, blocks), np.nan)
    repeats[0] = 1
    if blocks >= FEWEST_BLOCKS:
        repeats[1:] = np.random.default_rng(0).multinomial(blocks, np.full(blocks, 1 / blocks), RESAMPLES)
    return repeats


def kappa(confusion: NDArray[Any]) -> Floats:
    """Cohen's kappa with quadratic weights, over the last two axes."""
    penalty = _APART**2
    by_chance = np.einsum("...i,ij,...j->...", confusion.sum(axis=-1), penalty, confusion.sum(axis=-2))
    return 1 - ratio((confusion * penalty).sum(axis=(-2, -1)) * confusion.sum(axis=(-2, -1)), by_chance)


def auc(events: NDArray[Any], others: NDArray[Any]) -> Floats:
    """The area under the ROC curve, from counts by rising class on the last axis. A tie counts half."""
    return ratio(*_pairs_won(events, others))


def _pairs_won(events: NDArray[Any], others: NDArray[Any]) -> tuple[Floats, Floats]:
    """The pairs of an event and another case in which the event ranks higher, and all such pairs."""
    outranked = others.cumsum(axis=-1) - others / 2
    return (events * outranked).sum(axis=-1), events.sum(axis=-1) * others.sum(axis=-1)


def auc_within(levels: NDArray[Any], size: int, events: Mask, blocks: Blocks) -> Estimate:
    """AUC over the pairs of days at one station, so that knowing where fires are common earns nothing."""
    totals = np.zeros((2, 1 + RESAMPLES))
    for counts in blocks.sums_by_station(levels, size, events):
        totals += _pairs_won(*counts)
    return Estimate(ratio(*totals)).of_cases(events[blocks.cases].sum())


def levels_of(scores: NDArray[Any], cases: Mask) -> tuple[NDArray[np.intp], int]:
    """Classes or chances as rising whole numbers from 0, and how many of these there are."""
    steps = np.unique(scores[cases])
    if len(steps) > CHANCE_LEVELS:
        steps = np.unique(np.quantile(scores[cases], np.arange(CHANCE_LEVELS) / CHANCE_LEVELS))
    return np.searchsorted(steps, scores, side="right") - 1, len(steps)


def ratio(top: NDArray[Any], bottom: NDArray[Any]) -> Floats:
    return np.asarray(top / np.where(bottom > 0, bottom, np.nan))


def _rate(amounts: Floats, cases: Floats) -> Estimate:
    return Estimate(ratio(amounts, cases)).of_cases(cases[0])


def pairs(reference: Classes, classes: Classes) -> Classes:
    """Each case's cell in a flattened confusion matrix that has a row for each class of the reference."""
    return np.asarray((reference - 1) * CLASSES + classes - 1)


@dataclass(frozen=True)
class Alarms:
    """Class 4 or 5, taken as a warning of some event."""

    events: int
    hits: int
    quiet_days: int
    false_alarms: int
    hit_rate: Estimate
    false_alarm_rate: Estimate
    """The share of the days without the event that had a warning."""

    @classmethod
    def of(cls, events: Floats, others: Floats) -> Self:
        """From the days with the event and those without, each counted by resample and by class."""
        total, quiet = events.sum(axis=1), others.sum(axis=1)
        hits, false = (each[:, HIGH_CLASS - 1 :].sum(axis=1) for each in (events, others))
        return cls(
            int(total[0]), int(hits[0]), int(quiet[0]), int(false[0]), _rate(hits, total), _rate(false, quiet)
        )


@dataclass(frozen=True)
class Agreement:
    days: int
    confusion: list[list[int]]
    """A row for each class of the reference."""
    kappa: Estimate
    same_class: Estimate
    within_one: Estimate
    alarms: Alarms
    """The event is class 4 or 5 in the reference."""

    @classmethod
    def of(cls, classes: Classes, reference: Classes, blocks: Blocks) -> Self:
        confusion = blocks.sums(pairs(reference, classes), CLASSES**2).reshape(-1, CLASSES, CLASSES)
        days = confusion.sum(axis=(1, 2))
        low, high = np.split(confusion, [HIGH_CLASS - 1], axis=1)
        return cls(
            len(blocks),
            confusion[0].astype(int).tolist(),
            Estimate(kappa(confusion)),
            Estimate(confusion[:, _APART == 0].sum(axis=1) / days),
            Estimate(confusion[:, _APART <= 1].sum(axis=1) / days),
            Alarms.of(high.sum(axis=1), low.sum(axis=1)),
        )


@dataclass(frozen=True)
class ClassFires:
    days: int
    fires: int
    area_ha: float
    fire_days: int
    large_fire_days: int
    fires_per_day: Estimate
    area_ha_per_day: Estimate
    share_of_days: float
    share_of_fires: float
    share_of_area: float


@dataclass(frozen=True)
class FireSkill:
    days: int
    fire_days: int
    auc: Estimate
    large_fire_auc: Estimate
    auc_within: Estimate
    large_fire_auc_within: Estimate
    alarms: Alarms
    """The event is a large fire."""
    by_class: list[ClassFires]

    @classmethod
    def of(cls, classes: Classes, fires: Fires, blocks: Blocks) -> Self:
        days, count, hectares, some, large = (
            blocks.sums(classes - 1, CLASSES, amounts)
            for amounts in (None, fires.count, fires.hectares, fires.fire_day, fires.large_day)
        )
        by_class = []
        for at in range(CLASSES):
            totals = int(days[0, at]), int(count[0, at]), float(hectares[0, at])
            rates = _rate(count[:, at], days[:, at]), _rate(hectares[:, at], days[:, at])
            shares = (float(each[0, at] / (each[0].sum() or 1)) for each in (days, count, hectares))
            by_class.append(ClassFires(*totals, int(some[0, at]), int(large[0, at]), *rates, *shares))
        return cls(
            len(blocks),
            int(some[0].sum()),
            Estimate(auc(some, days - some)).of_cases(some[0].sum()),
            Estimate(auc(large, days - large)).of_cases(large[0].sum()),
            auc_within(classes - 1, CLASSES, fires.fire_day, blocks),
            auc_within(classes - 1, CLASSES, fires.large_day, blocks),
            Alarms.of(large, days - large),
            by_class,
        )
