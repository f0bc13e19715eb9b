"""Annual air statistics for 300 stations and 6 pollutants, against pandas."""

from datetime import date
from functools import partial

import numpy as np
import pandas as pd
from harness import best_time, report_speedup

from riskclass.config.air import Air
from riskclass.products.air.limits import limits_for
from riskclass.products.air.records import make_records
from riskclass.products.air.statistics import annual_statistics
from riskclass.ranking import rank_series
from riskclass.sample.pollution import pollution
from riskclass.sample.readings import Sample
from riskclass.stations import Station

POLLUTANTS = ("no2", "o3", "pm10", "pm25", "so2", "co")
FIRST, LAST = date(2024, 1, 1), date(2024, 12, 31)
LIMITS = limits_for(Air(), FIRST.year)
PERCENTILES = {
    "no2": {"hour": 99.79},
    "o3": {"8h": 93.15},
    "pm10": {"day": 90.4},
    "so2": {"hour": 99.73, "day": 99.18},
}
COUNTED = {"hour": "hours", "8h": "days_8h", "day": "days"}


def network(count):
    places = np.random.default_rng(1).uniform((35, 20), (41, 27), (count, 2))
    stations = [Station(f"S{n}", "", lat, lon, "Europe/Athens") for n, (lat, lon) in enumerate(places)]
    sample = Sample(pollution, FIRST, LAST)
    return {s.id: (s, rank_series(list(sample.series(s)))) for s in stations}


def ours(readings):
    return {
        (station.id, name): annual_statistics(record, name, LIMITS)
        for station, ranked in readings.values()
        for name, record in make_records(ranked, POLLUTANTS, station, FIRST, LAST).items()
    }


def with_pandas(readings):
    """One frame of hours by stations for each pollutant, which beats a pivot of a long table."""
    local_hours = pd.date_range(FIRST, periods=366 * 24, freq="h", unit="s")
    utc_hours = local_hours.shift(-2)
    columns = {name: {} for name in POLLUTANTS}
    for station, ranked in readings.values():
        for key, series in ranked.items():
            if key.variable in columns:
                values = pd.Series(series["value"], series["time"], copy=False)
                columns[key.variable][station.id] = values.reindex(utc_hours)
    return {
        name: pandas_statistics(name, pd.DataFrame(by_station).set_axis(local_hours))
        for name, by_station in columns.items()
    }


def pandas_statistics(name, hourly):
    found = {"mean": hourly.mean(), "capture": 100 * hourly.count() / len(hourly)}
    days = hourly.resample("D")
    periods = {"hour": hourly, "day": days.mean().where(days.count() >= 18)}
    if name in ("o3", "co"):
        windows = hourly.rolling(8, min_periods=6).mean().resample("D")
        periods["8h"] = windows.max().where(windows.count() >= 18)
    for period, values in periods.items():
        count = found[f"valid_{COUNTED[period]}"] = values.count()
        found[f"max_{period}"] = values.max()
        if percent := PERCENTILES.get(name, {}).get(period):
            ranks = (count.to_numpy() * percent / 100 + 0.5).astype(int) - 1
            ordered = np.sort(values.to_numpy(), axis=0)
            found[f"p{percent}_{period}"] = pd.Series(ordered[ranks, range(len(ranks))], values.columns)
        for level in {one.value for one in LIMITS if (one.pollutant, one.period) == (name, period)}:
            found[f"{COUNTED[period]}_over_{level}"] = (values >= level + 0.5 - 1e-9).sum()
    if name == "o3":
        months = periods["8h"].resample("MS")
        totals, valid = (
            pd.concat([part, part[:5]]).rolling(6).sum() for part in (months.sum(), months.count())
        )
        length = pd.concat([months.size(), months.size()[:5]]).rolling(6).sum()
        found["peak_season"] = (totals / valid).where(valid.ge(0.75 * length, axis=0)).max()
    return pd.DataFrame(found)


def check(found, expected):
    for (station, name), statistics in found.items():
        row = expected[name].loc[station]
        assert set(statistics) == set(row.index)
        np.testing.assert_allclose(list(statistics.values()), row[list(statistics)], rtol=1e-9)


def main():
    for count in (12, 300):
        readings = network(count)
        check(ours(readings), with_pandas(readings))
        times = (best_time(partial(work, readings), 3, warm_up=False) for work in (ours, with_pandas))
        report_speedup(f"Annual air statistics, {count} stations by 6 pollutants, against pandas", *times, 2)


if __name__ == "__main__":
    main()
