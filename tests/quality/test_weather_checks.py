"""Each kind of fault in made-up weather, and real extremes that look like one."""

from dataclasses import replace
from datetime import date

import numpy as np
import pandas as pd
import pytest

from riskclass.quality.checked import verdict_table
from riskclass.quality.windows import chains, extremes, near, spells
from riskclass.readings import DAY, HOUR
from tests.support.projects import file_source
from tests.support.weather_records import lively_weather, project_with, series_of, store_series

T, H, W = "temperature", "humidity", "wind_speed"
START = "2021-06-01"
TRIO = "id,lat,lon\nLGAV,38,23.0\nB,38,23.3\nC,38.3,23\n"


def found(folder, series, **settings):
    checked = project_with(folder, series, **settings).checked()
    return verdict_table((name, one) for name, station in checked.items() for one in station.verdicts)


def as_series(weather, station="LGAV", period=0):
    series = series_of(
        station, weather.index, dict(weather.drop(columns="rain", errors="ignore").items()), period
    )
    if "rain" in weather:
        series += series_of(station, weather.index, {"rain": weather.rain}, period or HOUR)
    return series


def share_set_aside(verdicts, variable, times):
    aside = verdicts[verdicts.set_aside & (verdicts.variable == variable)]
    times = times.tz_localize("UTC")
    return np.mean([((aside["from"] <= time) & (time <= aside["to"])).any() for time in times])


def at_step(step, days=20):
    weather = lively_weather(START, days, "10min")
    if step == "twice daily":
        return weather[(weather.index.minute == 0) & weather.index.hour.isin([7, 13])].copy()
    return weather.resample(step).first()


# The variables that a fault strikes, its days (0 for one afternoon reading), and what it makes of them.
FAULTS = {
    "humidity at 100 %": ([H], 4, lambda x: 100),
    "humidity at 1 %": ([H], 2, lambda x: 1),
    "nearly frozen hygrometer": ([H], 4, lambda x: 60 + np.arange(len(x)) % 2),
    "frozen thermometer": ([T], 4, lambda x: 14.2),
    "frozen probe": ([T, H], 4, lambda x: x.iloc[0] + 0.1 * (np.arange(len(x)) % 2)),
    "jittering anemometer": ([W], 4, lambda x: 0.1 * (np.arange(len(x)) % 2)),
    "rows of zeros": ([T, H, W], 1, lambda x: 0),
    "repeated rows": ([T, H, W], 3, lambda x: x.iloc[0]),
    "wind spike": ([W], 0, lambda x: 171),
    "wind code": ([W], 0, lambda x: 99.9),
    "humidity of 0": ([H], 0, lambda x: 0),
    "temperature spike": ([T], 0, lambda x: x - 30),
    "temperature step": ([T], 2, lambda x: x - 25),
}


@pytest.mark.parametrize("step", ["10min", "1h", "3h", "twice daily"])
def test_each_kind_of_fault_is_set_aside_at_any_step_and_little_else(tmp_path, step):
    series, struck = [], {}
    for kind, (variables, days, spoil) in FAULTS.items():
        weather = at_step(step)
        times = weather["2021-06-10 12:00":].index
        times = times[times <= times[0] + pd.Timedelta(days=days)]
        for variable in variables:
            weather.loc[times, variable] = spoil(weather.loc[times, variable])
        series += as_series(weather, kind)
        struck[kind] = times
    # They are too far apart to be each other's witnesses.
    listed = "".join(f"{kind},{5 * place},23\n" for place, kind in enumerate(["sound", *FAULTS]))
    verdicts = found(tmp_path, series + as_series(at_step(step), "sound"), stations=f"id,lat,lon\n{listed}")
    assert "sound" not in set(verdicts.station)
    for kind, times in struck.items():
        own, variables = verdicts[verdicts.station == kind], FAULTS[kind][0]
        assert set(own.variable) == set(variables), kind
        assert all(share_set_aside(own, variable, times[len(times) > 2 :]) == 1 for variable in variables), (
            kind
        )
        assert (own["to"] - own["from"]).max() <= times[-1] - times[0] + pd.Timedelta(hours=6), kind


@pytest.mark.parametrize(
    ("variable", "value", "set_aside"), [(W, 171, True), (W, 99.9, True), (H, 0, True), (W, 75, False)]
)
def test_the_latest_reading_is_judged_as_it_arrives(tmp_path, variable, value, set_aside):
    weather = at_step("1h")[:"2021-06-10 12:00"].copy()
    weather.loc[weather.index[-1], variable] = value
    assert found(tmp_path, as_series(weather))[["variable", "set_aside"]].values.tolist() == [
        [variable, set_aside]
    ]


@pytest.mark.parametrize("step", ["10min", "1h", "3h"])
@pytest.mark.parametrize("variables", [[T, H], [W], [T, H, W]], ids=["probe", "anemometer", "logger"])
def test_sensors_that_froze_last_night_are_found_by_the_afternoon(tmp_path, step, variables):
    weather = at_step(step)[:"2021-06-15 12:00"].copy()
    frozen = weather["2021-06-15 00:00":].index
    for variable in variables:
        weather.loc[frozen, variable] = {T: 19.5, H: 68, W: 5.6}[variable] + 0.1 * (frozen.hour % 2)
    verdicts = found(tmp_path, as_series(weather))
    assert set(verdicts.variable) == set(variables)
    assert all(share_set_aside(verdicts, one, frozen[frozen.hour >= 6]) == 1 for one in variables)


def test_a_steady_force_passes_where_the_wind_is_told_in_beaufort(tmp_path):
    weather = at_step("3h")
    weather[W] = np.where(weather.index.hour.isin([9, 12, 15]), 16.0, 9.0)
    weather.loc["2021-06-10", W] = [4, 9, 9, 9, 9, 9, 16, 9]
    verdicts = found(tmp_path, as_series(weather))
    assert share_set_aside(verdicts, W, weather.loc["2021-06-10 06:00":"2021-06-10 15:00"].index) == 0


def test_a_nearly_frozen_breeze_is_found_between_two_readings_a_day(tmp_path):
    weather = at_step("twice daily", 30)
    frozen = weather["2021-06-15":"2021-06-22"].index
    weather.loc[frozen, W] = 5.4 + 0.36 * (np.arange(len(frozen)) % 2)
    assert share_set_aside(found(tmp_path, as_series(weather)), W, frozen) == 1


@pytest.mark.parametrize(
    "hours",
    [
        {T: [31, 32, 21, 20, 22], H: [35, 33, 88, 92, 80], W: [15, 18, 68, 30, 14]},
        {T: [38, 42, 45, 46, 41], H: [16, 8, 3, 1, 9], W: [30, 48, 66, 72, 45]},
        {W: [40, 70, 99, 92, 60, 35]},
    ],
    ids=["squall", "desert heat", "gale that passes through a code"],
)
def test_real_extremes_pass(tmp_path, hours):
    weather = at_step("1h")
    for variable, values in hours.items():
        weather.loc[weather["2021-06-10 10:00":].index[: len(values)], variable] = values
    assert not found(tmp_path, as_series(weather)).set_aside.any()


def test_a_leap_that_dies_away_by_degrees_is_set_aside(tmp_path):
    weather = at_step("1h")
    times = weather["2021-06-10 08:00":].index[:8]
    weather.loc[times, W] = [103, 97, 93, 87, 72, 58, 45, 30]
    assert share_set_aside(found(tmp_path, as_series(weather)), W, times[:-1]) == 1


@pytest.mark.parametrize("variables", [[T, H, W], [W]], ids=["repeated row", "calm"])
def test_one_bad_afternoon_is_found_between_two_readings_a_day(tmp_path, variables):
    weather = at_step("twice daily")
    weather.loc["2021-06-10 07:00", [T, H]] = 26, 45
    weather.loc["2021-06-10 13:00", [T, H]] = (26, 45) if T in variables else (29, 38)
    weather.loc["2021-06-10 13:00", W] = weather.loc["2021-06-10 07:00", W] if T in variables else 0
    verdicts = found(tmp_path, as_series(weather))
    assert set(verdicts.variable) == set(variables)
    assert verdicts.set_aside.all()
    assert set(verdicts["from"]) == set(verdicts["to"]) == {pd.Timestamp("2021-06-10 13:00Z")}


def test_a_hot_valley_passes_without_its_hygrometer(tmp_path):
    weather = at_step("1h").drop(columns=H)
    day = [21, 21, 29, 30, 32, 34, 35, 36, 39, 41, 41, 43, 43, 42, 38, 33, 32, 30, 27, 24]
    weather.loc["2021-06-10 03:00":"2021-06-10 22:00", T] = day
    assert found(tmp_path, as_series(weather)).empty


def test_days_of_fog_and_calm_nights_pass(tmp_path):
    weather = at_step("1h")
    weather[T] -= 18
    weather.loc["2021-06-08":"2021-06-11", H] = 100
    weather.loc["2021-06-08":"2021-06-11", T] = 5 + 0.2 * weather[T]
    weather.loc[weather.index.hour < 5, W] = 0
    assert not found(tmp_path, as_series(weather)).set_aside.any()


@pytest.mark.parametrize(("days", "is_stuck"), [(5, False), (8, True)])
def test_one_reading_a_day_may_repeat_for_some_days(tmp_path, days, is_stuck):
    weather = at_step("1h").at_time("10:00").copy()
    weather.loc[weather.index[6 : 6 + days], H] = 42
    assert found(tmp_path, as_series(weather)).set_aside.any() == is_stuck


def test_variables_contradict_each_other(tmp_path):
    weather = at_step("3h").assign(wind_gust=lambda table: table[W] * 1.6, rain=0.0)
    weather.loc["2021-06-05 12:00", [T, H]] = 37, 82
    weather.loc["2021-06-09 12:00", [W, "wind_gust"]] = 45, 8
    weather.loc["2021-06-11 06:00":"2021-06-11 18:00", H] = [45, 38, 31, 34, 44]
    weather.loc[["2021-06-11 12:00", "2021-06-15 12:00"], "rain"] = [80, 999]
    series = as_series(weather.drop(columns="rain")) + series_of(
        "LGAV", weather.index, {"rain": weather.rain}, 3 * HOUR
    )
    verdicts = found(tmp_path, series)
    assert verdicts.set_aside.all()
    assert set(zip(verdicts.variable, verdicts["from"].dt.day, strict=True)) == {
        (H, 5),
        (W, 9),
        ("rain", 11),
        ("rain", 15),
    }


def test_a_dew_point_is_judged_as_its_humidity(tmp_path):
    weather = at_step("1h")
    weather["dew_point"] = weather[T] - (100 - weather.pop(H)) / 4
    weather.loc["2021-06-10":"2021-06-12", "dew_point"] = weather[T]
    verdicts = found(tmp_path, as_series(weather))
    assert share_set_aside(verdicts, "dew_point", weather.loc["2021-06-10":"2021-06-12"].index) == 1


def test_a_dew_point_tells_the_dry_afternoon_in_which_cups_must_turn(tmp_path):
    weather = at_step("1h")[:"2021-06-15 13:00"].copy()
    weather["dew_point"] = weather[T] - (100 - weather.pop(H)) / 4
    weather.loc["2021-06-15 06:00":, W] = 0
    verdicts = found(tmp_path, as_series(weather))
    assert share_set_aside(verdicts, W, weather["2021-06-15 06:00":].index) == 1


def test_daily_rows_show_a_dead_anemometer_but_not_a_sheltered_one(tmp_path):
    days = lively_weather(START, 60).resample("D")
    table = days.mean().assign(temperature_max=days[T].max(), humidity_min=days[H].min())
    table["wind_gust_max"] = 1.5 * days[W].max()
    table.loc["2021-06-10":"2021-06-20", [W, "wind_gust_max"]] = 0
    table.loc["2021-07-05":"2021-07-14", W] = [0.4, 0.5, 0.5, 0.3, 0.3, 0.4, 0.3, 0.4, 0.5, 0.4]
    table.loc["2021-07-25", "humidity_min"] = 0
    verdicts = found(tmp_path, as_series(table, period=DAY)).query("set_aside and reason != 'drift'")
    assert [(row.variable, f"{row[3]:%m-%d}", f"{row.to:%m-%d}") for row in verdicts.itertuples()] == [
        ("humidity_min", "07-25", "07-25"),
        ("wind_gust_max", "06-10", "06-20"),
        (W, "06-10", "06-20"),
    ]


def test_one_day_without_a_range_is_set_aside_unless_it_was_wet(tmp_path):
    days = lively_weather(START, 60).resample("D")
    table = (
        days.mean().join(days[[T, H]].max().add_suffix("_max")).join(days[[T, H]].min().add_suffix("_min"))
    )
    table["wind_gust_max"] = 1.5 * days[W].max()
    thermometer, hygrometer = ([name, f"{name}_max", f"{name}_min"] for name in (T, H))
    table.loc["2021-06-20", [W, "wind_gust_max"]] = 0
    table.loc["2021-06-30", thermometer] = 22
    table.loc["2021-07-10", hygrometer] = 60
    table.loc["2021-07-20", hygrometer + thermometer] = [84, 84, 84, 21, 23, 20]
    verdicts = found(tmp_path, as_series(table, period=DAY)).query("reason == 'stuck'")
    assert verdicts.groupby(verdicts["to"].dt.strftime("%m-%d")).variable.agg(set).to_dict() == {
        "06-20": {W, "wind_gust_max"},
        "06-30": set(thermometer),
        "07-10": set(hygrometer),
    }


def test_a_bucket_that_tips_in_dry_air_is_not_believed_at_night_either(tmp_path):
    weather = at_step("1h").assign(rain=0.0)
    weather.loc["2021-06-05 12:00", "rain"] = 0.2  # A few drops can fall through dry air.
    weather.loc["2021-06-10", "rain"] = 0.2 * (1 + np.arange(24) % 4)
    weather.loc["2021-06-11 00:00":"2021-06-11 02:00", ["rain", H]] = [[5, 85], [12, 93], [6, 90]]  # A storm.
    verdicts = found(tmp_path, as_series(weather)).query("variable == 'rain'")
    assert [(one.reason, f"{one[3]:%d %H}", f"{one.to:%d %H}") for one in verdicts.itertuples()] == [
        ("rain in dry air", "10 00", "10 23")
    ]


def trio(days=200):
    """Three stations under the same weather."""
    return {
        name: lively_weather("2021-01-01", days, "3h", site) for site, name in enumerate(["LGAV", "B", "C"])
    }


def drifted(weather, variable, first, last):
    ramp = np.linspace(0, 1, len(weather[first:last]))
    values = weather.loc[first:last, variable]
    weather.loc[first:last, variable] = (
        values * (1 - 0.85 * ramp) if variable == W else (values + 45 * ramp).clip(upper=99)
    )
    return weather[first:last].index[ramp > 0.6]


@pytest.mark.parametrize("variable", [H, W])
@pytest.mark.parametrize("witness", ["neighbours", "model", "its past"])
def test_a_drift_is_found_by_any_witness(tmp_path, variable, witness):
    network = trio(600)
    far_gone = drifted(network["LGAV"], variable, "2022-05-01", "2022-06-30")
    series, settings = as_series(network.pop("LGAV")), {"stations": TRIO}
    if witness == "neighbours":
        series += [one for name, weather in network.items() for one in as_series(weather, name)]
    elif witness == "model":
        series += [replace(one, source="model") for one in as_series(network["B"])]
        settings["sources"] = [file_source(), file_source("model.csv", name="model", kind="model")]
    verdicts = found(tmp_path, series, **settings)
    assert set(zip(verdicts.station, verdicts.variable, strict=True)) == {("LGAV", variable)}
    assert share_set_aside(verdicts, variable, far_gone) > 0.95
    assert verdicts["from"].min().date() > date(2022, 4, 15)
    assert verdicts["to"].max().date() < date(2022, 7, 5)


def test_a_faint_drift_is_taken_on_the_side_of_more_danger_but_exported_as_measured(tmp_path):
    network = trio(600)
    network["LGAV"].loc["2022-05-01":"2022-06-15", W] *= 0.68
    series = [one for name, weather in network.items() for one in as_series(weather, name)]
    station = project_with(tmp_path, series, stations=TRIO).checked()["LGAV"]
    span = np.array(["2022-05-10", "2022-06-10"], "M8[s]")
    measured = network["LGAV"].loc["2022-05-10":"2022-06-09", W].to_numpy()
    (as_read,) = station.ranked((), [W], *span).values()
    assert as_read["value"].tolist() == measured.tolist()
    (used,) = station.ranked((), [W], *span, on_the_safe_side=True).values()
    assert used["doubtful"].all()
    assert used["value"] == pytest.approx(1.5 * measured + 2)


@pytest.mark.parametrize(("windy", "is_set_aside"), [(["LGAV"], True), (["LGAV", "B", "C"], False)])
def test_a_gale_like_no_other_needs_a_witness(tmp_path, windy, is_set_aside):
    network = trio(600)
    for name in windy:
        network[name].loc["2022-05-01":"2022-05-02", W] *= 1 + 4.5 * np.hanning(16)
    series = [one for name, weather in network.items() for one in as_series(weather, name)]
    assert found(tmp_path, series, stations=TRIO).set_aside.any() == is_set_aside


@pytest.mark.parametrize("witness", ["neighbours", "model"])
def test_a_gauge_is_judged_by_the_rain_around_it(tmp_path, witness):
    network = {name: weather.assign(rain=0.0) for name, weather in trio(120).items()}
    for weather in network.values():
        weather.loc[weather.index[4::40], "rain"] = 8
        weather.loc[weather.index.day_of_year % 5 == 1, H] += 15
    network["LGAV"].loc["2021-02-01":"2021-02-28", "rain"] = 0
    network["LGAV"].loc["2021-03-14 12:00", "rain"] = 40
    series, settings = as_series(network.pop("LGAV")), {"stations": TRIO}
    if witness == "neighbours":
        series += [one for name, weather in network.items() for one in as_series(weather, name)]
    else:
        series += [replace(one, source="model") for one in as_series(network["B"])]
        settings["sources"] = [file_source(), file_source("model.csv", name="model", kind="model")]
    verdicts = found(tmp_path, series, **settings)
    assert set(zip(verdicts.station, verdicts.variable, strict=True)) == {("LGAV", "rain")}
    days = verdicts["to"].dt.strftime("%m-%d")
    assert days[verdicts.set_aside].tolist() == ["02-05", "02-10", "02-15", "02-20", "02-25"]
    assert days[~verdicts.set_aside].tolist() == ["03-14"]


def test_a_spell_that_the_neighbours_share_is_weather(tmp_path):
    network = trio(600)
    for weather in network.values():
        drifted(weather, W, "2022-05-01", "2022-06-30")
    series = [one for name, weather in network.items() for one in as_series(weather, name)]
    assert "drift" not in set(found(tmp_path, series, stations=TRIO).reason)


def test_a_mast_that_is_moved_for_good_is_used_again_after_some_months(tmp_path):
    network = trio(800)
    network["LGAV"].loc["2022-03-01":, W] *= 0.4
    series = [one for name, weather in network.items() for one in as_series(weather, name)]
    aside = found(tmp_path, series, stations=TRIO).query("set_aside and reason == 'drift'")
    assert 60 < (aside["to"].max().date() - date(2022, 3, 1)).days < 150


def test_verdicts_kept_up_to_date_equal_fresh_ones(tmp_path):
    network = trio(1500)
    drifted(network["LGAV"], H, "2024-11-01", "2024-12-20")
    network["B"].loc["2024-12-10":"2024-12-30", W] = 0
    network["C"].loc["2024-12-19 21:00", W] = 150

    def part(first, last):
        return [one for name, weather in network.items() for one in as_series(weather[first:last], name)]

    project = project_with(tmp_path / "kept", part(None, "2024-11-30"), stations=TRIO)
    for first, last in (("2024-12-01", "2024-12-10"), ("2024-12-11", "2024-12-19"), ("2024-12-20", None)):
        project.checked()
        store_series(project, part(first, last))
    fresh = project_with(tmp_path / "fresh", part(None, None), stations=TRIO).checked()
    for name, station in project.checked().items():
        assert station.verdicts == fresh[name].verdicts != []


def test_stretches_agree_with_plain_loops():
    random = np.random.default_rng(0)
    values, first = random.normal(-0.5, 1.5, 150), np.sort(random.integers(0, 140, 30))
    last = first + random.integers(-1, 10, 30)
    plain = [
        values[start : end + 1] if end >= start else [np.nan] for start, end in zip(first, last, strict=True)
    ]
    np.testing.assert_equal(extremes(values, first, last), ([*map(min, plain)], [*map(max, plain)]))
    assert near(values > 2, 2, 2).tolist() == [
        (values[max(at - 2, 0) : at + 3] > 2).any() for at in range(150)
    ]
    links = np.array([1, 1, 0, 1, 1, 1, 1, 0, 1, 0, 1, 1, 1], bool)
    np.testing.assert_equal(chains(links, 4), ([3, 10], [7, 13]))
    assert np.flatnonzero(spells(np.array([-1, 1, -2, 3, -1, 3, -1, 0.5, -4, 2]), 4)).tolist() == [3, 4, 5]
