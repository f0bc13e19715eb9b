"""Faults that only a station's past or its witnesses reveal, each beside real weather that looks like it."""

import numpy as np
import pandas as pd
import pytest

from riskclass.readings import DAY
from tests.support.weather_records import lively_weather, project_with, series_of

T, H, W = "temperature", "humidity", "wind_speed"
THE_DAY = "2022-03-10"


def smoothly(weather, variable, factor, days=1):
    """Without a jump, which the sensor checks would see. It peaks at noon on the day."""
    away = (weather.index - pd.Timestamp(f"{THE_DAY} 12:00")) / pd.Timedelta(days=days)
    weather[variable] *= 1 + (factor - 1) * np.exp(-((2.5 * away.to_numpy()) ** 2))


def heat_at_the_same_humidity(weather):
    smoothly(weather, T, 1.7)
    smoothly(weather, H, 0.6)


def heat_wave(weather):
    smoothly(weather, T, 1.7, days=6)
    smoothly(weather, H, 0.25, days=6)


def gale_under_a_dry_sky(weather):
    smoothly(weather, W, 5)


def gale_with_rain(weather):
    smoothly(weather, W, 5)
    weather.loc["2022-03-11 00:00", "rain"] = 15


def calm_in_dry_heat(weather):
    weather.loc[f"{THE_DAY} 03:00" : f"{THE_DAY} 18:00", W] = [4, 3, 5, 4, 3, 4]
    smoothly(weather, H, 0.6)


def calm_in_damp_air(weather):
    weather.loc[f"{THE_DAY} 03:00" : f"{THE_DAY} 18:00", W] = [4, 3, 5, 4, 3, 4]
    smoothly(weather, H, 1.5)
    smoothly(weather, T, 0.8)


def sultry_beyond_the_season(weather):
    smoothly(weather, H, 2.2, days=2)


def sultry_in_rain(weather):
    smoothly(weather, H, 2.2, days=2)
    weather.loc["2022-03-10 00:00":"2022-03-11 00:00", "rain"] = np.arange(2, 11)


def hygrometer_between_two_failures(weather):
    weather.loc["2022-03-08":"2022-03-09", H] = weather.loc["2022-03-11":"2022-03-12", H] = 0
    weather.loc[THE_DAY, H] = [9, 12, 8, 6, 4, 5, 7, 9]


def deluge_in_dry_air(weather):
    smoothly(weather, H, 0.9)
    weather.loc[f"{THE_DAY} 00:00", "rain"] = 110


def deluge_in_damp_air(weather):
    weather.loc[f"{THE_DAY} 00:00", ["rain", H]] = 110, 92


def same_rain_for_three_days(weather):
    weather.loc[pd.date_range("2022-03-09", periods=3), "rain"] = 7


def same_drizzle_for_three_days(weather):
    weather.loc[pd.date_range("2022-03-09", periods=3), "rain"] = 1


ON_THE_DAY = {
    # Either sensor may have lifted the dew point.
    heat_at_the_same_humidity: {
        (T, "unheard of at the station", True),
        (H, "may understate the danger", False),
    },
    heat_wave: set(),
    gale_under_a_dry_sky: {(W, "unheard of at the station", True)},
    gale_with_rain: set(),
    calm_in_dry_heat: {(W, "unheard of at the station", True)},
    calm_in_damp_air: set(),
    sultry_beyond_the_season: {(H, "unheard of at the station", True)},
    sultry_in_rain: set(),
    hygrometer_between_two_failures: {(H, "drift", True)},
    deluge_in_dry_air: {("rain", "rain without a witness", False)},
    deluge_in_damp_air: set(),
    same_rain_for_three_days: {("rain", "stuck", True)},
    same_drizzle_for_three_days: set(),
}


def sound_weather(days=450, site=0):
    return lively_weather("2021-01-01", days, "3h", site).assign(rain=0.0)


def as_series(weather, station):
    """The gauge is read once a day."""
    totals = weather.rain.at_time("00:00")
    series = series_of(station, weather.index, {name: weather[name] for name in (T, H, W)})
    return series + series_of(station, totals.index, {"rain": totals}, DAY)


def checked(folder, network, degrees_apart):
    listed = "".join(f"{name},{degrees_apart * place},23\n" for place, name in enumerate(network))
    series = [one for name, weather in network.items() for one in as_series(weather, name)]
    return project_with(folder, series, stations=f"id,lat,lon\n{listed}").checked()


def verdicts_on(station, day):
    found = station.overlapping(None, *np.array([day, f"{day}T15"], "M8[s]"))
    return {(one.variable, one.reason, one.set_aside) for one in found}


@pytest.fixture(scope="module")
def lone_stations(tmp_path_factory):
    network = {case.__name__: sound_weather() for case in ON_THE_DAY}
    for case in ON_THE_DAY:
        case(network[case.__name__])
    return checked(tmp_path_factory.mktemp("lone"), network, degrees_apart=5)


@pytest.mark.parametrize("case", ON_THE_DAY, ids=lambda case: case.__name__)
def test_a_lone_station_is_judged_by_its_past_and_its_other_variables(lone_stations, case):
    assert verdicts_on(lone_stations[case.__name__], THE_DAY) == ON_THE_DAY[case]


def test_a_gauge_that_misses_two_wet_days_is_blocked_unless_its_air_stayed_dry(tmp_path):
    network = {name: sound_weather(90, site) for site, name in enumerate(["blocked", "B", "C", "D", "lee"])}
    for name, weather in network.items():
        weather.loc[["2021-03-09", "2021-03-10"], "rain"] = 0 if name in ("blocked", "lee") else [12, 15]
        if name != "lee":
            weather.loc["2021-03-09":"2021-03-10", H] = 85 + weather[H] / 8
    stations = checked(tmp_path, network, degrees_apart=0.2)
    assert ("rain", "dry while it rained all around", True) in verdicts_on(stations["blocked"], "2021-03-10")
    assert not stations["lee"].overlapping(["rain"])


@pytest.mark.parametrize(
    ("wet", "in_cloud", "is_set_aside"), [("A", False, True), ("ABC", False, False), ("A", True, False)]
)
def test_a_week_of_light_rain_needs_wet_neighbours_or_damp_air(tmp_path, wet, in_cloud, is_set_aside):
    network = {name: sound_weather(90, site) for site, name in enumerate("ABC")}
    if in_cloud:
        network["A"].loc["2021-03-05":"2021-03-13", H] = 85 + network["A"][H] / 8
    for name in wet:
        network[name].loc[pd.date_range("2021-03-07", periods=7), "rain"] = [3, 5, 2, 6, 4, 7, 3]
    verdicts = verdicts_on(checked(tmp_path, network, degrees_apart=0.2)["A"], "2021-03-10")
    assert (("rain", "rain without a witness", True) in verdicts) == is_set_aside


def test_a_deluge_needs_a_share_at_the_neighbours(tmp_path):
    network = {name: sound_weather(90, site) for site, name in enumerate("ABC")}
    days = pd.to_datetime(["2021-02-10", "2021-03-10"])
    network["A"].loc[days, ["rain", H]] = 120, 92
    network["B"].loc[days, "rain"] = [4, 30]
    found = checked(tmp_path, network, degrees_apart=0.2)["A"]
    assert [verdicts_on(found, f"{day:%F}") for day in days] == [
        {("rain", "rain without a witness", False)},
        set(),
    ]


def test_a_station_that_reopens_at_a_new_level_is_only_doubted(tmp_path):
    network = {name: sound_weather(800, site) for site, name in enumerate("ABC")}
    network["A"].loc["2023-01-01":, W] *= 0.55
    network["A"].loc["2022-05-01":"2022-12-31"] = np.nan
    found = checked(tmp_path, network, degrees_apart=0.2)["A"]
    assert verdicts_on(found, "2023-02-01") == {(W, "may understate the danger", False)}


def test_a_faulty_month_does_not_pass_for_a_new_stations_usual_scatter(tmp_path):
    network = {name: sound_weather(150, site) for site, name in enumerate("ABC")}
    network["A"].loc["2021-03-01":"2021-03-30", W] *= 0.4
    found = checked(tmp_path, network, degrees_apart=0.2)["A"]
    assert verdicts_on(found, "2021-03-15") == {(W, "drift", True)}
