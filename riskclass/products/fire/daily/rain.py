"""The rain of the 24 hours up to a moment, from gauges that report at any step, and from models.

A total counts for the 24 hours in which it is stamped. Each result has `rain`, the sum of what is known,
and `rain_missing`, the seconds that nothing covers.
"""

import numpy as np
from numpy.typing import NDArray

from riskclass.ranking import Ranked, merge
from riskclass.readings import DAY, HOUR, Columns, Seconds, select

LONGEST_TOTAL = DAY + HOUR
"""A day's total is this long when the clocks go back."""
SMALL_GAP = 2.5 * HOUR
"""With no more than this missing, a day's rain counts as measured."""


def measured(gauges: Ranked, ends: Seconds) -> Columns:
    """With `rain_doubtful`. Doubtful rain is left out of the sum, so that it never lowers an index."""
    totals = _totals(gauges)
    days = _by_day(_joined(totals), ends)
    if len(totals) > 1:
        # A daily total cannot fill single hours, but it can replace an incomplete day.
        for series in totals.values():
            alone = _by_day(series, ends)
            is_better = (days["rain_missing"] > 0) & (alone["rain_missing"] == 0)
            days = {name: np.where(is_better, alone[name], days[name]) for name in days}
    return days


def with_model(own: Columns, gauges: Ranked, models: Ranked, ends: Seconds) -> Columns:
    """The `measured` rain, and the models' for those hours alone that no gauge covers."""
    modelled = _totals(models, is_model=True)
    joined = _joined(_totals(gauges) | modelled)
    added = _by_day(select(joined, joined["is_model"]), ends)
    missing = np.maximum(own["rain_missing"] + added["rain_missing"] - DAY, 0)
    # Hours that the model has, but may not add, lie in a gauge's total that counts for another day.
    missing = np.minimum(missing, _by_day(_joined(modelled), ends)["rain_missing"])
    return {"rain": own["rain"] + added["rain"] * (own["rain_missing"] > 0), "rain_missing": missing}


def _totals(ranked: Ranked, is_model: bool = False) -> Ranked:
    return {
        key: series
        | {
            "period": np.full(len(series["time"]), key.period),
            "is_model": np.full(len(series["time"]), is_model),
        }
        for key, series in ranked.items()
        if key.variable == "rain" and key.period <= LONGEST_TOTAL
    }


def _joined(totals: Ranked) -> Columns:
    return {"period": np.empty(0, np.int64), "is_model": np.empty(0, bool)} | merge(totals, "rain")


def _by_day(totals: Columns, ends: Seconds) -> Columns:
    first, last = np.searchsorted(totals["time"].view(np.int64), [ends - DAY, ends], side="right")
    latest_period = np.append(0, totals["period"])[last]
    # Some stations report the last 24 hours several times a day.
    first = np.where(latest_period >= DAY - HOUR, np.maximum(first, last - 1), first)

    def summed(values: NDArray[np.generic]) -> NDArray[np.float64]:
        # Day by day, not from a running total, so that rounding never depends on where we began.
        sums = np.add.reduceat(np.append(values, 0.0), np.column_stack([first, last]).ravel())[::2]
        return np.where(last > first, sums, 0.0)

    missing = DAY - summed(totals["period"])
    return {
        # Rounded, so that tenths which add up to an index's threshold do not pass it.
        "rain": summed(np.where(totals["doubtful"], 0.0, totals["value"])).round(9),
        "rain_missing": np.where(missing > latest_period / 2, missing, 0).astype(np.int32),
        "rain_doubtful": summed(totals["doubtful"]) > 0,
    }
