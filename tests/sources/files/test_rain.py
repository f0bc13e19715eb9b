"""However a column gives it, the rain stored is the rain that fell."""

import numpy as np
import pandas as pd
import pytest

from riskclass.errors import InputError
from tests.support.file_source import read_all


@pytest.fixture
def read(tmp_path):
    def read(column, header="rain", **rain):
        column.round(3).rename(header).rename_axis("time").to_csv(tmp_path / "w.csv")
        batch = read_all(tmp_path / "w.csv", timezone="UTC", columns={"rain": {"name": header, **rain}})
        (series,) = batch.series
        return pd.Series(series.value, series.time)

    return read


def showers(seed, step, count=12):
    """A month of a tipping bucket's rain, dry on the first and the last day."""
    random, time = np.random.default_rng(seed), pd.date_range("2024-07-01", "2024-07-31", freq=step, unit="s")
    rain, day = np.zeros(len(time)), len(time) // 30
    for start in random.integers(day, 28 * day, count):
        length = random.integers(2, 9)
        rain[start : start + length] += 0.2 * random.integers(1, 12, length)
    return pd.Series(rain, time)


def since_midnight(rain):
    return rain.groupby((rain.index - pd.Timedelta("1s")).date).cumsum()


def test_a_column_that_rose_once_and_has_stood_since_is_asked_about(read):
    counter = pd.Series([0.4] * 50 + [1.0] * 46, pd.date_range("2024-07-01", periods=96, freq="h"))
    with pytest.raises(InputError, match="cumulative: true"):
        read(counter)
    assert read(counter, cumulative=True).sum() == pytest.approx(0.6)


@pytest.mark.parametrize("header", ["precip_mm_per_hour", "rain_mm_hr", "Rain rate (mm/h)"])
def test_a_rate_is_known_however_its_unit_is_joined(read, header):
    rain = showers(0, "10min")
    assert read(6 * rain, header).sum() == pytest.approx(rain.sum())


def test_a_rate_for_no_stated_time_is_asked_about(read):
    with pytest.raises(InputError, match="mm/h"):
        read(6 * showers(0, "10min"), "Rain Rate (mm)")


FORMS = {
    "amounts": lambda rain: rain,
    "for ever": lambda rain: rain.cumsum() + 310,
    "since midnight": since_midnight,
    "last hour": lambda rain: rain.rolling("1h").sum(),
    "last day": lambda rain: rain.rolling("24h").sum(),
}


@pytest.mark.parametrize("seed", range(6))
@pytest.mark.parametrize("step", ["10min", "1h"])
@pytest.mark.parametrize("form", FORMS)
def test_the_values_alone_tell_what_they_are(read, seed, step, form):
    rain = showers(seed, step)
    found = read(FORMS[form](rain))
    assert found[1 - len(rain) :].to_numpy() == pytest.approx(rain[1:].to_numpy(), abs=1e-6)


@pytest.mark.parametrize("hours", [2, 3, 5, 6, 12, 36])
def test_a_rolling_total_of_any_window_is_told_from_its_values(read, hours):
    rain = showers(hours, "1h", count=8)
    totals = rain.rolling(hours, min_periods=1).sum()
    assert read(totals).to_numpy() == pytest.approx(rain.to_numpy(), abs=1e-6)
    assert read(totals, cumulative=False).sum() == pytest.approx(totals.sum())
    assert read(totals.drop(totals.idxmax())).sum() < 1.3 * rain.sum()


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize(
    ("header", "form"),
    [("Daily Rain", "since midnight"), ("Hourly rain", "last hour"), ("rain_24h", "last day")],
)
def test_lost_rows_never_add_much_rain(read, seed, header, form):
    rain = showers(seed, "10min")
    column = FORMS[form](rain).sample(frac=0.95, random_state=seed).sort_index()
    assert 0.8 < read(column, header).sum() / rain.sum() < 1.05


def test_one_tip_in_a_dry_month_is_told_by_the_header_or_asked_about(read):
    rain = showers(0, "10min", count=0)
    rain["2024-07-10 13:00"] = 0.2
    assert read(since_midnight(rain), "Rain today").sum() == pytest.approx(0.2)
    assert read(since_midnight(rain), cumulative=True).sum() == pytest.approx(0.2)
    for unclear in (since_midnight(rain), rain * 0 + 48):
        with pytest.raises(InputError, match=r"running total.*cumulative: false"):
            read(unclear)


def test_smooth_showers_that_look_like_rolling_totals_by_chance_are_kept(read):
    values = [0, 0.6, 1.5, 0.9, 0, 0, 0.4, 0.9, 1.3, 1.8, 1.0, 0, 0.6, 0.8, 0.6, 0.3, 0]
    assert read(pd.Series(values, pd.date_range("2024-07-01", periods=17, freq="h"))).tolist() == values


def test_a_days_rain_shared_out_among_its_hours_is_kept(read):
    rain = showers(1, "1h")
    assert read(rain.groupby(rain.index.date).transform("mean")).sum() == pytest.approx(rain.sum(), abs=0.2)


def test_a_counter_that_wavers_drops_out_or_was_long_away(read):
    time = pd.date_range("2024-07-01", periods=9, freq="h").append(
        pd.date_range("2024-08-01", periods=2, freq="h")
    )
    counter = pd.Series([150, 149.8, 150, 151, 0, 0, 151, 0.4, 1, 90, 91], time)
    assert read(counter, cumulative=True).tolist() == [0, 0, 1, 0, 0, 0, 0.4, 0.6, 1]


@pytest.mark.parametrize(
    ("unit", "factor"), [("mm/h", 6), ("mm/day", 144), ("in/hr", 6 / 25.4), ("0.1 mm", 10)]
)
def test_rates_and_tenths(read, unit, factor):
    rain = showers(2, "10min")
    assert read(rain * factor, f"Rain ({unit})").sum() == pytest.approx(rain.sum(), rel=1e-3)


@pytest.mark.parametrize("seed", range(4))
def test_special_reports_add_nothing(read, seed):
    rain = showers(seed, "1h").shift(53, "min")
    wet = rain[rain > 0]
    minutes = pd.to_timedelta(np.random.default_rng(seed).integers(1, 55, len(wet)), "min")
    specials = pd.Series(wet.to_numpy() / 2, wet.index - minutes)
    assert read(pd.concat([rain, specials]).sort_index()).sum() == pytest.approx(rain.sum())


def test_a_report_that_is_a_minute_late_is_no_special_one(read):
    rain = showers(0, "1h")
    rain.index += pd.to_timedelta((rain.to_numpy() > 1) * 60, "s")
    assert read(rain).sum() == pytest.approx(rain.sum())


@pytest.mark.parametrize("hours", [6, 12, 48])
@pytest.mark.parametrize("seed", range(3))
def test_rolling_totals_with_lost_rows_are_read_rightly(read, hours, seed):
    rain = showers(seed, "1h", count=6)
    totals = rain.rolling(hours, min_periods=1).sum().sample(frac=0.9, random_state=seed).sort_index()
    assert read(totals).sum() == pytest.approx(rain.sum(), rel=0.1)


def test_heavy_rain_that_repeats_with_no_window_is_asked_about(read):
    spells = [np.repeat([0, 3 + length, 2.5], [30, length, 1]) for length in (5, 9, 2, 7, 4)]
    values = np.append(np.concatenate(spells), 0)
    with pytest.raises(InputError, match="period: 6h"):
        read(pd.Series(values, pd.date_range("2024-07-01", periods=len(values), freq="h")))
