"""Whether another set-up would score better.

The best of many set-ups looks better than it is. So it is the choosing that is tested: each year is
classed by the set-up that did best on the other years.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum
from math import isnan

import numpy as np

from riskclass.products.fire.limits import RARE_ENOUGH
from riskclass.products.fire.verification.comparison import Benchmark, Rival
from riskclass.products.fire.verification.holdout import FittedSetUp, Holdout, SetUp, classes_by
from riskclass.products.fire.verification.scores import Classes

FEWEST_YEARS = 3
SMALLEST_GAIN = 0.01
"""The whole interval of a gain must be above this, since people have learnt the present classes."""


class Recommendation(StrEnum):
    CHANGE = "change"
    TOO_FEW_YEARS = "too few years"
    ALREADY_BEST = "already best"
    WITHIN_CHANCE = "within chance"
    WORSE_ELSEWHERE = "worse elsewhere"


@dataclass(frozen=True)
class Choice:
    criterion: str
    tried: int
    left_out: list[str]
    """The indices that are too often blank to take part."""
    by_year: dict[int, SetUp]
    best: SetUp
    """On all years."""
    configured: SetUp
    result: Rival

    @property
    def verdict(self) -> Recommendation:
        gains = self.result.gains
        if len(self.by_year) < FEWEST_YEARS:
            return Recommendation.TOO_FEW_YEARS
        if self.best == self.configured:
            return Recommendation.ALREADY_BEST
        interval = gains[self.criterion].interval
        if interval is None or interval[0] <= SMALLEST_GAIN:
            return Recommendation.WITHIN_CHANCE
        is_worse = any(each.is_below_zero for each in gains.values())
        return Recommendation.WORSE_ELSEWHERE if is_worse else Recommendation.CHANGE


def choose(
    holdout: Holdout, configured: FittedSetUp, others: Sequence[FittedSetUp], ours: Classes
) -> Choice | None:
    """None if the record has too few years to choose on one and test on another."""
    usable = set(holdout.usable_indices)
    pool = [configured]
    pool += [each for each in others if set(each.setup.applied_to(holdout.fire).components) <= usable]
    scored = np.unique(holdout.year[(holdout.scored_cases & (ours > 0)).any(axis=0)]).tolist()
    winners = {year: winner for year in scored if (winner := _best(pool, year))}
    best = _best(pool, None)
    if not winners or best is None:
        return None
    classes = np.zeros_like(ours)
    for year, winner in winners.items():
        values, held_out = holdout.values(winner.setup.index), holdout.year == year
        classes[:, held_out] = classes_by(winner.limits[year], values[:, held_out])
    result = Rival.of(holdout, Benchmark.CHOSEN, classes, ours)
    criterion = "auc" if holdout.official is None else "kappa"
    if criterion not in result.gains:
        return None
    by_year = {year: winner.setup for year, winner in winners.items()}
    left_out = [name for name in holdout.weather[0] if name not in usable]
    return Choice(criterion, len(pool), left_out, by_year, best.setup, configured.setup, result)


def _best(pool: Sequence[FittedSetUp], year: int | None) -> FittedSetUp | None:
    """The first on a tie. No rival may win with a class 5 that is too common to be heeded."""
    fit = [
        each
        for each in pool
        if not isnan(each.training_score.get(year, np.nan))
        and (each is pool[0] or max(limits.shares[-1] for limits in each.limits[year]) <= RARE_ENOUGH)
    ]
    return max(fit, key=lambda each: each.training_score[year], default=None)
