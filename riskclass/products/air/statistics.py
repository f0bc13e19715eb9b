"""The statistics of a pollutant at one station: over a calendar year, and day by day."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from riskclass.config.air import Period
from riskclass.products.air.limits import Limit
from riskclass.products.air.records import CAPTURE, Record, Records, highest_if_captured
from riskclass.readings import Floats, Mask
from riskclass.stations import Station

if TYPE_CHECKING:
    import pandas as pd

_COUNTED = {"hour": "hours", "8h": "days_8h", "day": "days"}
# The percentiles that stand for the allowances of Directive 2008/50 in a year with gaps.
_PERCENTILES: dict[str, dict[Period, float]] = {
    "no2": {"hour": 99.79},
    "o3": {"8h": 93.15},
    "pm10": {"day": 90.4},
    "so2": {"hour": 99.73, "day": 99.18},
}
_JUDGED_BY_8H = ("o3", "co")
_SEASON_MONTHS = 6


def annual_statistics(record: Record, pollutant: str, limits: Iterable[Limit]) -> dict[str, float]:
    """Statistics by name. One that the record cannot give, such as a sampler's worst hour, is left out."""
    own = [limit for limit in limits if limit.pollutant == pollutant]
    found = {"mean": record.mean, "capture": record.capture}
    found |= {
        name: share
        for name, share in (("set_aside", record.set_aside), ("doubtful", record.in_doubt))
        if share
    }
    if record.interval > 1:
        found["sampling_interval"] = record.interval
    if not record.capture:
        del found["mean"]
    periods: list[Period] = ["hour", "day"]
    if pollutant in _JUDGED_BY_8H or any(limit.period == "8h" for limit in own):
        periods.append("8h")
    for period in periods:
        values = values_of(record, period).ravel()
        if len(values := values[~np.isnan(values)]):
            found[f"valid_{_COUNTED[period]}"] = len(values)
            found[f"max_{period}"] = float(values.max())
            if percent := _PERCENTILES.get(pollutant, {}).get(period):
                found[f"p{percent}_{period}"] = _percentile(values, percent)
            for limit in own:
                if limit.period == period:
                    name = f"{_COUNTED[period]}_over_{limit.written}{limit.mixing_ratio}"
                    judged = values_for(record, limit) if limit.mixing_ratio else values
                    found[name] = count_over(judged, limit)
    if pollutant == "o3" and not np.isnan(season := peak_season(record)):
        found["peak_season"] = season
    return found


def daily_means(record: Record) -> "pd.DataFrame":
    """The days that have a mean. `capture` is the percentage measured, and `doubtful` that in doubt."""
    import pandas as pd

    capture = 100 * record.day_hours / 24
    columns = {"mean": record.daily, "capture": capture, "doubtful": capture * record.doubtful}
    return pd.DataFrame({"date": record.days, **columns}).dropna()


def monthly_means(record: Record) -> "pd.DataFrame":
    """Over every measured hour, whatever the capture, of a record of whole months."""
    import pandas as pd

    shares = record.day_hours / 24
    days = {
        "total": record.day_total,
        "hours": record.day_hours,
        "capture": 100 * record.captured(shares),
        "doubtful": 100 * record.captured(shares * record.doubtful),
    }
    months = pd.DataFrame(days).groupby(record.days.astype("datetime64[M]").astype(str))
    sums, table = months.sum(), months[["capture", "doubtful"]].mean()
    table.insert(0, "mean", sums["total"] / sums["hours"])
    return table.dropna().reset_index(names="month")


def values_of(record: Record, period: Period) -> Floats:
    """The values that limits of this period are judged on, with the days on the first axis."""
    if period in ("8h", "peak_season"):
        return record.max_8h
    return record.hourly if period == "hour" else record.daily


def values_for(record: Record, limit: Limit) -> Floats:
    """The values that this limit is judged on. US ozone has 8-hour windows of its own."""
    if (limit.standard, limit.pollutant, limit.period) != ("us", "o3", "8h"):
        return values_of(record, limit.period)
    # A day over the level counts however little of it was measured.
    highest = np.fmax.reduce(record.starting_8h, axis=1)
    return np.where(highest >= limit.exceeded_from, highest, highest_if_captured(record.starting_8h))


def daily_highs(values: Floats) -> Floats:
    return np.fmax.reduce(values, axis=1) if values.ndim > 1 else values


def count_over(values: Floats, limit: Limit) -> int:
    return int(np.count_nonzero(values >= limit.exceeded_from))


def months_of(record: Record) -> NDArray[np.int64]:
    """Each day's month, from 0 for January."""
    return record.days.astype("datetime64[M]").astype(np.int64) % 12


def summer_of(record: Record, station: Station) -> Mask:
    """The days from April to September, or of the other six months south of the equator."""
    month = months_of(record)
    return np.asarray(((month >= 3) & (month <= 8)) == (station.lat >= 0))


def peak_season(record: Record) -> float:
    """The highest mean of daily 8-hour maxima over six consecutive months of the year.

    The months wrap round from December to January, for the southern summer.
    """
    month, is_valid = months_of(record), ~np.isnan(record.max_8h)
    seasons = (np.arange(12)[:, None] + np.arange(_SEASON_MONTHS)) % 12
    totals, valid_days, days = (
        np.bincount(month, weights, 12)[seasons].sum(axis=1)
        for weights in (np.where(is_valid, record.max_8h, 0), is_valid, None)
    )
    is_captured = valid_days >= CAPTURE * days
    return float((totals[is_captured] / valid_days[is_captured]).max()) if is_captured.any() else np.nan


def _percentile(values: Floats, percent: float) -> float:
    """A value that was measured, by rank: of 365 days, the 90.4th percentile is the 36th highest."""
    rank = max(int(len(values) * percent / 100 + 0.5), 1) - 1
    return float(np.partition(values, rank)[rank])


@dataclass(frozen=True, eq=False)
class PollutantHistory:
    """A pollutant day by day, against the limits that count days or hours."""

    pollutant: str
    period: Period
    values: Floats
    """Each day's highest value over that period."""
    days_over: dict[Limit, int]


def pollutant_histories(records: Records, limits: Sequence[Limit]) -> list[PollutantHistory]:
    """For each pollutant, the statistic of its first limit that the station can give, or the daily mean."""
    histories = []
    for pollutant, record in records.items():
        own = [limit for limit in limits if limit.pollutant == pollutant and limit.is_short_term]
        periods: list[Period] = [*(limit.period for limit in own), "day"]
        for period in periods:
            values = daily_highs(values_of(record, period))
            if not np.isnan(values).all():
                alike = [limit for limit in own if limit.period == period]
                days_over = {one: count_over(daily_highs(values_for(record, one)), one) for one in alike}
                histories.append(PollutantHistory(pollutant, period, values, days_over))
                break
    return histories
