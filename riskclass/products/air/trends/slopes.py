"""Theil-Sen slopes of deseasonalised monthly means."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.polynomial.polynomial import polyval
from numpy.typing import NDArray
from scipy.special import softmax, stdtr

from riskclass.readings import Floats

MONTH_CAPTURE = 0.5
"""A month needs this share of the days that the series' usual month has, which also suits a sampler."""
LEAST_MONTHS = 24
"""With fewer, the seasons cannot be told from the trend."""
CONFIDENCE = 0.95
_AUTOCORRELATIONS = np.linspace(-0.22, 0.98, 25)
"""From month to month. Before the record is seen, all are taken as equally likely."""


@dataclass(frozen=True, eq=False)
class Trend:
    slope: float
    """A year, in the pollutant's unit."""
    interval: tuple[float, float]
    monthly: pd.DataFrame
    """Each month's `mean`, `deseasonalised` mean and value on the `line`."""

    @property
    def direction(self) -> int:
        """1 for a rise, -1 for a fall, and 0 where the interval allows both."""
        return int(self.interval[0] > 0) - int(self.interval[1] < 0)

    @property
    def percent(self) -> float | None:
        """The slope as a percentage of the mean."""
        mean = float(self.monthly["mean"].mean())
        return 100 * self.slope / mean if mean > 0 else None


def covered_months(daily: pd.Series) -> pd.Series:
    """The mean of each month that has enough daily values, whether measured or normalised."""
    months, which = np.unique(daily.dropna().index.to_numpy("datetime64[M]"), return_inverse=True)
    days = np.bincount(which)
    means = pd.Series(np.bincount(which, daily.dropna()) / days, pd.DatetimeIndex(months, name="month"))
    return means[days >= MONTH_CAPTURE * np.median(days)] if len(days) else means


def trend_of(monthly: pd.Series) -> Trend | None:
    """None for too short a record: `LEAST_MONTHS` must share their calendar month with another."""
    values, month = monthly.to_numpy(), monthly.index.to_numpy("datetime64[M]").astype(np.int64)
    _calendar, season, repeats = np.unique(month % 12, return_inverse=True, return_counts=True)
    if repeats[repeats > 1].sum() < LEAST_MONTHS:
        return None
    years = (month - month[0]) / 12
    earlier, later = np.triu_indices(len(values), 1)
    apart = years[later] - years[earlier]
    # Slopes between like months owe nothing to the seasons, so they can take the trend out of the cycle.
    first_slope = np.median(((values[later] - values[earlier]) / apart)[season[earlier] == season[later]])
    cycle = np.bincount(season, values - first_slope * years) / repeats
    flat = values - (cycle - cycle.mean())[season]
    slopes = (flat[later] - flat[earlier]) / apart
    slope = float(np.median(slopes))
    line = slope * years + np.median(flat - slope * years)
    margin = _margin(flat - line, month, season)
    table = pd.DataFrame({"mean": values, "deseasonalised": flat, "line": line}, monthly.index)
    return Trend(slope, (slope - margin, slope + margin), table)


def _margin(residuals: Floats, month: NDArray[np.int64], season: NDArray[np.intp]) -> float:
    """Half the slope's interval, for noise that is autoregressive of order 1.

    A few years hardly tell the autocorrelation, and one estimate of it makes the interval too narrow. So
    Student's t is averaged over all of them, each weighted by its restricted likelihood.
    """
    years, seasons = (month - month[0]) / 12, np.eye(season.max() + 1)[season]
    columns, freedom = np.column_stack([seasons, years, residuals]), len(years) - seasons.shape[1] - 1
    carried = np.pad(_AUTOCORRELATIONS[:, np.newaxis] ** np.diff(month), ((0, 0), (1, 0)))[..., np.newaxis]
    fresh = np.sqrt(1 - carried**2)
    whitened = (columns - carried * np.roll(columns, 1, axis=0)) / fresh
    # What is left of each column once those before it are fitted. The last is the noise.
    left = np.abs(np.diagonal(np.linalg.qr(whitened, "r"), axis1=1, axis2=2)).clip(min=1e-12)
    noise = left[:, -1]
    fit = -np.log(fresh).sum(axis=(1, 2)) - np.log(left[:, :-1]).sum(axis=1) - freedom * np.log(noise)

    leverage = years - (years @ seasons / seasons.sum(axis=0))[season]
    by_lag = np.bincount(np.abs(month[:, np.newaxis] - month).ravel(), np.outer(leverage, leverage).ravel())
    errors = noise * np.sqrt(polyval(_AUTOCORRELATIONS, by_lag) / freedom) / (leverage @ leverage)
    margins = np.geomspace(errors.min(), 3 * errors.max(), 40)
    covered = 2 * stdtr(freedom, margins[:, np.newaxis] / errors) @ softmax(fit) - 1
    return float(np.interp(CONFIDENCE, covered, margins))
