"""The chance that a forecast day reaches class 4, learnt from what became of past forecasts."""

from dataclasses import dataclass, field
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from riskclass.products.fire.calibration.saved import HIGH_CLASS
from riskclass.products.fire.chances.large_fire import from_log_odds
from riskclass.products.fire.limits import as_danger
from riskclass.products.fire.surface import Scale
from riskclass.readings import Floats

FEWEST_FORECASTS = 60
FEWEST_OUTCOMES = 10
"""So many of the forecast days must have reached the class, and so many not."""
WEAK_PENALTY = 100
"""As scikit-learn's C. It only keeps the curve finite where no forecast was ever wrong."""


def class_levels(scale: Scale, scores: ArrayLike) -> Floats:
    """Scores as their class and the fraction of the way to the next, from 1 to 6."""
    if scale.is_local:
        return np.asarray(scores, np.float64)
    limits = as_danger(scale.calibration.limits, scale.calibration.daily.lower_is_worse)
    steps = [2 * limits[0] - limits[1], *limits, 2 * limits[-1] - limits[-2]]
    return np.asarray(np.interp(np.asarray(scores, np.float64), steps, range(1, len(steps) + 1)))


@dataclass(frozen=True)
class LeadOdds:
    """A logistic curve for one lead time, over the forecast's `class_levels`."""

    forecasts: int
    on_the_limit: float
    """The log odds of a forecast that lies just on the limit of class 4."""
    per_class: float

    @classmethod
    def learn(cls, forecast: Floats, outcome: Floats) -> Self | None:
        """From the levels that were forecast and that came about, or NaN. None if they are too few."""
        known = np.isfinite(forecast + outcome)
        was_high = outcome[known] >= HIGH_CLASS
        if known.sum() < FEWEST_FORECASTS or min(was_high.sum(), (~was_high).sum()) < FEWEST_OUTCOMES:
            return None
        from sklearn.linear_model import LogisticRegression

        beyond = forecast[known][:, np.newaxis] - HIGH_CLASS
        curve = LogisticRegression(C=WEAK_PENALTY, solver="newton-cholesky").fit(beyond, was_high)
        return cls(int(known.sum()), float(curve.intercept_[0]), float(curve.coef_[0, 0]))

    def chance(self, level: ArrayLike) -> Floats:
        return from_log_odds(self.on_the_limit + self.per_class * (np.asarray(level) - HIGH_CLASS))


@dataclass(frozen=True)
class ForecastOdds:
    """By lead time in days. Forecasts that could not yet be corrected err in their own way."""

    corrected: dict[int, LeadOdds] = field(default_factory=dict)
    uncorrected: dict[int, LeadOdds] = field(default_factory=dict)

    @classmethod
    def learn(cls, forecast: Floats, outcome: Floats, was_uncorrected: Floats) -> Self:
        """Each has a row for each lead time from 0."""

        def by_lead(levels: Floats) -> dict[int, LeadOdds]:
            return {lead: odds for lead, odds in enumerate(map(LeadOdds.learn, levels, outcome)) if odds}

        return cls(*(by_lead(np.where(was_uncorrected == each, forecast, np.nan)) for each in (0, 1)))
