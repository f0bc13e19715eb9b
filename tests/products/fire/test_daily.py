import shutil
from datetime import date, timedelta

import numpy as np
import pandas as pd
import pytest

from riskclass import features
from riskclass.config.fire_indices import FIRE_INDICES
from riskclass.products.fire.daily.days import RECENT_DAYS, Basis, Blank
from riskclass.products.fire.jobs.stations import current_days, observed_days
from riskclass.service.ingest.job import ingest
from tests.support.projects import file_source, hourly_weather, open_project

START = "2021-04-01"
FORECAST = file_source("forecast.csv", kind="forecast")
MODEL = file_source("model.csv", kind="model")


def project_with(folder, weather, model=None, forecast=None, **settings):
    sources = [file_source()]
    weather.to_csv(folder / "weather.csv", index=False)
    for table, source in ((model, MODEL), (forecast, FORECAST)):
        if table is not None:
            table.to_csv(folder / source["path"], index=False)
            sources.append(source)
    project = open_project(folder, sources=sources, **settings)
    ingest(project)
    return project


def days_of(folder, weather, **fire):
    (days,) = observed_days(project_with(folder, weather, fire=fire or {"index": "fdi"}))
    return days


def plain_fdi(table):
    return (
        0.3
        * table.wind_speed.clip(lower=1)
        / (10 - 0.25 * (table.temperature - table.humidity)).clip(lower=1)
    )


def without(weather, first, last):
    return weather[~weather.time.between(first, last)]


def test_the_daily_value_is_the_maximum_over_the_local_standard_day(tmp_path):
    weather = hourly_weather(START, 20)
    # The peak is at midnight on the summer clock.
    weather.loc[weather.time.between("2021-04-05 19:00", "2021-04-05 23:00"), "wind_speed"] = [
        25,
        45,
        70,
        45,
        25,
    ]
    expected = plain_fdi(weather).groupby((weather.time + pd.Timedelta(hours=2)).dt.date).max()
    days = days_of(tmp_path, weather)
    np.testing.assert_allclose(days.table.value.iloc[:20], expected[:20])
    assert days.on(date(2021, 4, 5)).peak.hour == 23


def test_an_hourly_station_that_died_at_noon_has_no_value(tmp_path):
    days = days_of(tmp_path, without(hourly_weather(START, 9), "2021-04-05 11:00", "2021-04-06 23:00"))
    assert [days.on(date(2021, 4, day)).blank for day in (4, 5, 20)] == [
        Blank.NOT_BLANK,
        Blank.AFTERNOON_NOT_COVERED,
        Blank.NO_READINGS,
    ]
    assert np.isnan(days.on(date(2021, 4, 5)).value)


def test_a_station_read_once_an_afternoon_counts_and_is_marked(tmp_path):
    weather = hourly_weather(START, 9).drop(columns="rain")
    days = days_of(tmp_path, weather[weather.time.dt.hour == 13])
    assert days.table.fixed_hour.all()
    np.testing.assert_allclose(days.table.value, plain_fdi(weather[weather.time.dt.hour == 13]))


@pytest.mark.parametrize(
    ("column", "reason"),
    [("temperature", Blank.NO_TEMPERATURE), ("humidity", Blank.NO_HUMIDITY), ("wind_speed", Blank.NO_WIND)],
)
def test_a_blank_names_the_missing_input(tmp_path, column, reason):
    weather = hourly_weather(START, 9)
    weather.loc[weather.time.between("2021-04-03", "2021-04-06"), column] = np.nan
    assert days_of(tmp_path, weather).on(date(2021, 4, 4)).blank == reason


def test_dew_point_stands_in_for_humidity(tmp_path):
    weather = hourly_weather(START, 5)
    dewy = weather.assign(dew_point=features.dew_point(weather.temperature, weather.humidity))
    expected = plain_fdi(weather)[:22].max()
    assert days_of(tmp_path, dewy.drop(columns="humidity")).table.value.iloc[0] == pytest.approx(expected)


def test_fwi_reads_noon_standard_time_and_the_rain_up_to_it(tmp_path):
    weather = hourly_weather("2021-03-01", 90)
    noon = weather.assign(rain=weather.rain.rolling(24).sum().round(6))[weather.time.dt.hour == 10][1:]
    expected = features.fwi(
        noon.temperature, noon.humidity, noon.wind_speed, noon.rain, noon.time.dt.month, 38
    )
    days = days_of(tmp_path, weather, index="fwi")
    np.testing.assert_allclose(days.table.value.iloc[1:90], expected.fwi)
    assert days.table.blank.iloc[0] == Blank.NO_RAIN
    assert days.table.provisional.iloc[1]
    assert not days.table.provisional.iloc[89]


def test_under_max_gap_a_short_gap_is_bridged_and_a_long_one_blanks_until_restarted(tmp_path):
    weather = hourly_weather("2021-01-01", 300)
    weather.loc[weather.time == "2021-03-10 03:00", "rain"] = np.nan
    weather.loc[weather.time.between("2021-04-01 11:00", "2021-04-02 10:00"), "rain"] = np.nan
    weather.loc[weather.time.between("2021-06-01", "2021-06-20"), "rain"] = np.nan
    on = days_of(tmp_path, weather, index="fwi", max_gap=3).on
    assert on(date(2021, 3, 10)).bridged
    assert (on(date(2021, 4, 2)).blank, on(date(2021, 4, 3)).bridged) == (Blank.NO_RAIN, True)
    assert [on(date(2021, *day)).blank for day in [(6, 10), (6, 25), (10, 1)]] == [
        Blank.NO_RAIN,
        Blank.RESTARTING,
        Blank.NOT_BLANK,
    ]


def test_late_and_corrected_data_give_what_one_unbroken_run_gives(tmp_path):
    fire = {"index": "fwi", "also": list(FIRE_INDICES), "annual_rain": 400}
    weather = hourly_weather("2020-11-01", 120)
    corrected = weather.assign(rain=weather.rain.mask(weather.time == "2020-12-31 23:00", 40))
    for table in (without(weather[:1500], "2020-11-20", "2020-11-29"), weather[:2000], weather, corrected):
        resumed = days_of(tmp_path, table, **fire)
    shutil.rmtree(tmp_path / "data")
    unbroken = days_of(tmp_path, corrected, **fire)
    pd.testing.assert_frame_equal(resumed.table, unbroken.table, check_exact=True)
    assert np.isfinite(resumed.table[list(FIRE_INDICES)][1:120]).all(axis=None)


def test_a_blend_weighs_scaled_indices_and_remembers_recent_days(tmp_path):
    index = {"blend": {"fdi": 3, "angstrom": 1}, "memory": 2, "memory_weight": 0.25}
    days = days_of(tmp_path, hourly_weather(START, 9), index=index, also=["fdi", "angstrom"])
    today = (3 * days.table["fdi"].to_numpy() / 2 + (5 - days.table["angstrom"].to_numpy()) / 4) / 4
    assert days.table.value.iloc[0] == pytest.approx(today[0])
    assert days.table.value.iloc[5] == pytest.approx(0.75 * today[5] + 0.25 * today[3:5].mean())


def test_today_joins_what_was_observed_with_the_forecast_for_the_hours_to_come(tmp_path):
    forecast = hourly_weather(START, 6)
    observed = forecast[forecast.time <= "2021-04-03 08:00"].copy()
    forecast.loc[forecast.time == "2021-04-03 05:00", "wind_speed"] = 140  # It did not come.
    observed.loc[observed.time == "2021-04-03 08:00", "wind_speed"] = 60
    (days,) = current_days(project_with(tmp_path, observed, forecast=forecast, now="2021-04-03 08:30"))
    yesterday, today, tomorrow = (days.on(date(2021, 4, day)) for day in (2, 3, 4))
    assert [day.basis for day in (yesterday, today, tomorrow)] == [
        Basis.OBSERVED,
        Basis.OBSERVED_AND_FORECAST,
        Basis.FORECAST,
    ]
    assert today.value == pytest.approx(plain_fdi(observed).iloc[-1])
    assert (tomorrow.uncorrected, yesterday.issued, tomorrow.issued is None) == (True, None, False)


def test_a_carried_forecast_starts_from_the_observed_state(tmp_path):
    weather = hourly_weather(START, 50)
    expected = days_of(tmp_path, weather, index="fwi").table.value.iloc[47:50]
    shutil.rmtree(tmp_path / "data")
    project = project_with(tmp_path, weather[: 47 * 24], forecast=weather[46 * 24 :], fire={"index": "fwi"})
    np.testing.assert_allclose(current_days(project)[0].table.value.iloc[47:50], expected)


def test_a_model_with_too_little_wind_is_corrected_to_the_stations_class_shares(tmp_path):
    truth = hourly_weather("2016-01-01", 2000)
    error = np.repeat(np.random.default_rng(1).lognormal(0, 0.15, 2000), 24)
    model = truth.assign(wind_speed=(0.7 * truth.wind_speed * error).round(1))
    own = plain_fdi(truth).groupby((truth.time + pd.Timedelta(hours=2)).dt.date).max().to_numpy()[1001:2000]
    (days,) = current_days(project_with(tmp_path, truth[:24_000], model[:24_000], model[24_000:]))

    def shares(values):
        return np.bincount(np.digitize(values, np.quantile(own, [0.35, 0.65, 0.85, 0.96]))) / len(values)

    assert (days.table.basis.iloc[1001:2000] == Basis.FORECAST).all()
    assert not days.table.uncorrected.any()
    np.testing.assert_allclose(shares(days.table.value.iloc[1001:2000]), shares(own), atol=0.03)
    assert abs(shares(0.7 * own) - shares(own)).max() > 0.2


def test_a_record_forecast_is_not_clipped_to_the_range_seen(tmp_path):
    weather = hourly_weather(START, 100)
    forecast = hourly_weather("2021-07-10", 2).assign(temperature=44, humidity=8)
    (days,) = current_days(project_with(tmp_path, weather, weather, forecast))
    assert days.on(date(2021, 7, 11)).value > np.nanmax(days.table.value.iloc[:100])


def test_model_weather_stays_out_of_a_stations_own_history(tmp_path):
    weather = hourly_weather(START, 10)
    project = project_with(tmp_path, without(weather, "2021-04-04", "2021-04-07"), model=weather)
    assert observed_days(project)[0].on(date(2021, 4, 5)).blank == Blank.NO_READINGS
    assert current_days(project)[0].on(date(2021, 4, 5)).basis == Basis.MODEL


def test_a_station_takes_from_the_next_source_what_the_first_lacks(tmp_path):
    weather = hourly_weather(START, 10)
    model = weather.assign(temperature=weather.temperature - 5)
    project = project_with(tmp_path, weather.drop(columns="rain"), model=model, fire={"index": "fwi"})
    day = observed_days(project)[0].on(date(2021, 4, 5))
    assert day.peak.temperature == weather.set_index("time").temperature["2021-04-05 10:00"]


@pytest.mark.parametrize("day", [date(2020, 6, 1), date(2021, 2, 20), date(2021, 3, 25), date(2022, 1, 1)])
def test_the_days_around_a_map_hold_all_that_it_shows(tmp_path, day):
    weather = hourly_weather("2021-01-01", 120)
    project = project_with(tmp_path, weather[~weather.time.between("2021-02-01", "2021-03-15")])
    (whole,), (cut,) = current_days(project), current_days(project, (day, day))
    assert len(cut.day) < len(whole.day) / 2
    for back in range(RECENT_DAYS):
        assert repr(cut.on(day - timedelta(back))) == repr(whole.on(day - timedelta(back)))

    def nearest_with_a_value(days):
        known = days.day[days.table.blank == 0].tolist()
        return [one for one in known if one < day][-1:], [one for one in known if one > day][:1]

    assert nearest_with_a_value(cut) == nearest_with_a_value(whole)


@pytest.mark.parametrize("observed_until", ["11:00", "14:00"])
def test_a_forecast_of_the_remaining_hours_alone_completes_today(tmp_path, observed_until):
    weather, now = hourly_weather(START, 6), f"2021-04-03 {observed_until}"
    weather.loc[weather.time == "2021-04-03 16:00", "wind_speed"] = 90
    project = project_with(
        tmp_path, weather[weather.time <= now], forecast=weather[weather.time > now], now=now
    )
    today = current_days(project)[0].on(date(2021, 4, 3))
    assert (today.basis, today.peak.wind_speed) == (Basis.OBSERVED_AND_FORECAST, 90)


def test_an_hourly_station_that_dies_every_noon_never_counts(tmp_path):
    weather = hourly_weather(START, 70)
    assert np.isnan(days_of(tmp_path, weather[weather.time.dt.hour <= 10]).table.value).all()


def test_a_damaged_cache_is_rebuilt(tmp_path):
    project = project_with(tmp_path, hourly_weather(START, 5))
    expected = observed_days(project)[0].table.value
    next(tmp_path.rglob("*.tables")).write_bytes(b"")
    np.testing.assert_array_equal(observed_days(project)[0].table.value, expected)
