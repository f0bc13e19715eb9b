"""Trends, with and without the weather, and profiles."""

import json

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.signal import lfilter

from riskclass.products.air.profiles import profiles, roses
from riskclass.products.air.trends.normalising import daily_weather, normalise
from riskclass.products.air.trends.slopes import covered_months, trend_of
from tests.support.air import project_with, series
from tests.support.commands import riskclass
from tests.support.drawing import blank_charts
from tests.support.pdf import text_of

# From R's openair 2.19.0 on its Marylebone Road data, in ppb, ppm and µg/m³ a year:
# TheilSen(deseason = TRUE, autocor = TRUE) with its 95 % interval, and timeVariation's means of ozone.
OPENAIR_SLOPES = {
    "nox": (-8.610, -13.036, -7.199),
    "no2": (1.108, -0.561, 2.024),
    "o3": (0.338, 0.246, 0.416),
    "pm10": (0.119, -0.563, 0.604),
    "so2": (-0.419, -0.588, -0.258),
    "co": (-0.191, -0.231, -0.169),
    "pm25": (-0.558, -1.278, -0.073),
}
OPENAIR_OZONE = {
    "hour": "6.5295 7.5850 8.4044 8.2437 7.5145 6.0845 4.9804 4.9634 5.6553 6.7884 7.7633 8.6730 9.4720 "
    "9.9291 9.8984 9.3722 8.5958 7.6269 6.6271 5.8297 5.4119 5.0310 4.9335 5.3762",
    "weekday": "7.1785 6.5438 6.5054 6.3208 6.3830 7.7155 9.1954",
    "month": "4.8738 6.3976 7.4800 10.7250 11.8040 8.3833 8.7304 7.7151 6.4607 4.1553 3.6835 4.3440",
}


@pytest.fixture(scope="module")
def marylebone(shared_data):
    return pd.read_csv(
        shared_data / "air" / "marylebone_hourly.csv.gz", parse_dates=["date"], index_col="date"
    )


@pytest.mark.parametrize("pollutant", OPENAIR_SLOPES)
def test_slopes_agree_with_openair(marylebone, pollutant):
    days = marylebone[pollutant].resample("D")
    trend = trend_of(covered_months(days.mean().where(days.count() >= 18)))
    slope, low, high = OPENAIR_SLOPES[pollutant]
    assert trend.slope == pytest.approx(slope, abs=0.15 * (high - low))
    if pollutant == "o3":
        assert trend.slope == pytest.approx(slope, rel=0.03)


def test_profiles_equal_openairs(marylebone):
    for name, profile in profiles(marylebone["o3"]).items():
        assert profile["mean"].tolist() == pytest.approx(
            np.array(OPENAIR_OZONE[name].split(), float), abs=6e-5
        )


def months(values):
    return pd.Series(values, pd.date_range("2010-01", periods=len(values), freq="MS"))


@pytest.mark.parametrize(("count", "memory"), [(24, 0.6), (48, 0.0), (120, 0.8)])
def test_intervals_cover_a_known_trend_95_times_in_100(count, memory):
    random, years = np.random.default_rng(count), np.arange(count) / 12
    noise = lfilter([1], [1, -memory], random.normal(size=(300, count + 50)))[:, 50:]
    found = [trend_of(months(30 + 5 * np.sin(2 * np.pi * years) - 0.5 * years + each)) for each in noise]
    assert 0.915 <= np.mean([one.interval[0] <= -0.5 <= one.interval[1] for one in found]) <= 0.985


@given(st.floats(-5, 5), st.integers(0, 11), st.sets(st.integers(0, 47), max_size=10))
def test_neither_the_seasons_nor_gaps_bend_a_straight_line(slope, phase, gaps):
    years = np.arange(48) / 12
    monthly = months(100 + slope * years + 20 * np.cos(2 * np.pi * (years + phase / 12)))
    assert trend_of(monthly.drop(monthly.index[list(gaps)])).slope == pytest.approx(slope, abs=1e-9)


def test_two_years_are_needed_and_a_thin_month_is_left_out():
    assert trend_of(months(np.arange(23.0))) is None
    daily = pd.Series(1.0, pd.date_range("2020-01-01", "2020-04-03"))
    assert covered_months(daily).index.month.tolist() == [1, 2, 3]
    assert len(covered_months(daily[:-3][::6])) == 3


def made_up_air(seed, step=0.7):
    """Four years, of which the last two are windier, and have lower emissions."""
    random, days = np.random.default_rng(seed), pd.date_range("2018-01-01", "2021-12-31")
    is_after, season = days.year >= 2020, np.cos(2 * np.pi * days.day_of_year / 365)
    spells = lfilter([0.7], [1, -0.7], random.normal(size=(2, len(days))))
    wind = 12 * np.exp(0.45 * spells[0] + 0.3 * is_after)
    temperature = 18 - 8 * season + 3 * spells[1]
    emitted = 40 * np.where(is_after, step, 1) * np.where(days.day_of_week > 4, 0.8, 1)
    no2 = emitted * (12 / wind) ** 0.7 * np.exp((18 - temperature) / 50 + random.normal(0, 0.12, len(days)))
    return pd.Series(no2, days), pd.DataFrame({"wind_speed": wind, "temperature": temperature}, days)


@pytest.mark.parametrize("seed", range(3))
def test_normalising_recovers_a_step_in_emissions_that_the_weather_exaggerates(seed):
    no2, weather = made_up_air(seed)
    found = normalise(no2, daily_weather(weather))
    measured, normalised = (1 - each["2020":].mean() / each[:"2019"].mean() for each in (no2, found.daily))
    assert measured > 0.38
    assert normalised == pytest.approx(0.3, rel=0.1)
    assert found.is_good


def test_weather_that_has_no_bearing_is_declined():
    no2, weather = made_up_air(0)[0], made_up_air(1)[1]
    assert not normalise(no2, daily_weather(weather)).is_good
    assert normalise(no2[:300], daily_weather(weather)) is None


def test_roses_point_into_the_wind_and_do_not_favour_round_directions():
    hours = pd.date_range("2020-01-01", periods=3600, freq="h")
    weather = pd.DataFrame({"wind_speed": 15.0, "wind_direction": np.arange(3600) % 36 * 10}, hours)
    found = roses(pd.Series(np.where(abs(weather["wind_direction"] - 90) <= 10, 80.0, 20), hours), weather)
    assert found.hours[:, 1] == pytest.approx(100 / 16)
    assert (found.means[4], found.means[12], found.calm) == (80, 20, 0)


@blank_charts()
def test_a_copied_series_has_one_trend_but_one_that_outlasts_its_twin_keeps_its_own(tmp_path):
    values, day = np.random.default_rng(0).uniform(20, 40, 1500), {"start": "2018-01-01", "period": 86400}
    spans = {"A": slice(800), "B": slice(800), "C": slice(740, None)}
    project_with(tmp_path, [series(values, station=name, **day).take(at) for name, at in spans.items()])
    config = tmp_path / "riskclass.yaml"
    document = riskclass("trends", "--json", "-c", config).json
    assert [one["copy_of"] for one in document["trends"]] == [None, "A", None]
    text = text_of(document["files"][0])
    assert (text.count("Beta"), "NO₂ at Beta is a copy of the series of Alpha" in text) == (1, True)


def test_the_command_uses_the_nearest_weather_and_no_excluded_reading(tmp_path):
    no2, weather = made_up_air(0)
    no2["2021-07":] *= 9
    day = {"start": "2018-01-01", "period": 86400}
    readings = [
        series(no2, **day),
        series(no2[:400], station="C", **day),
        *(series(values, variable=name, station="B", **day) for name, values in weather.items()),
    ]
    project_with(tmp_path, readings, "exclude: [{station: A, variables: [no2], from: 2021-07-01}]")
    config = tmp_path / "riskclass.yaml"
    document = json.loads(riskclass("trends", "--normalise", "--json", "-c", config).out)
    (found,) = document["trends"]
    assert (found["station"], found["weather_from"], found["to"]) == ("A", "B", "2021-06")
    assert found["measured_slope"] < found["slope"] < found["interval"][1]
    assert document["too_short"] == [{"station": "C", "pollutant": "no2"}]
    assert "The weather is from Beta" in text_of(document["files"][0])

    narrowed = riskclass("trends", "--normalise", "--station", "A", "--json", "-c", config).json
    assert not set(narrowed["files"]) & set(document["files"])

    short = riskclass("trends", "--station", "gamma", "-c", config)
    assert (short.status, "A trend needs 24 months" in short.err) == (1, True)
