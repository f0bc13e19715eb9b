"""The default: FDI with a drought term, and limits that are adjusted to each station."""

import json
import logging
from dataclasses import replace
from datetime import UTC, date, datetime

import numpy as np
import pandas as pd
import pytest
import rasterio

from riskclass import features
from riskclass.api import OpenProject
from riskclass.config.fire import Fire
from riskclass.errors import ConfigError
from riskclass.products.fire.calibration.fit import Calibrator
from riskclass.products.fire.calibration.history import History
from riskclass.products.fire.jobs.calibrate import calibrate, calibrate_if_needed, recalibrate
from riskclass.products.fire.jobs.settings import fire_settings
from riskclass.products.fire.jobs.stations import current_days, observed_days, weather_stations
from riskclass.service.ingest.job import ingest
from riskclass.stations import Station
from tests.support.commands import riskclass
from tests.support.forecasts import ingested
from tests.support.projects import file_source, hourly_weather, open_project

WEATHER = hourly_weather("2021-05-31 22:00", 120)
SEASON = {"season": ["06-01", "09-30"]}
DAY = date(2021, 8, 20)


def project_of(folder, weather=WEATHER, fire=SEASON, **settings):
    weather.to_csv(folder / "weather.csv", index=False)
    project = open_project(folder, fire=fire, **settings)
    ingest(project)
    return project


def at_noon(weather):
    return weather.assign(rain=weather.rain.rolling(24).sum().round(6))[weather.time.dt.hour == 10][1:]


def canadian_codes(weather, **start):
    noon = at_noon(weather)
    inputs = (noon[name].to_numpy() for name in ("temperature", "humidity", "wind_speed", "rain"))
    return features.fwi(*inputs, noon.time.dt.month.to_numpy(), 38, **start)


@pytest.mark.parametrize(
    ("named", "index", "scope"),
    [
        ({}, "fdi_drought", "adjusted"),
        ({"index": "fdi_drought"}, "fdi_drought", "adjusted"),
        ({"index": "fdi_drought", "limits": [1, 2, 3, 4]}, "fdi_drought", "shared"),
        ({"index": "fdi"}, "fdi", "shared"),
        ({"scope": "station"}, "fdi", "station"),
        ({"limits": [1, 2, 3, 4]}, "fdi", "shared"),
    ],
)
def test_a_config_gets_what_it_names(tmp_path, named, index, scope):
    fire = fire_settings(project_of(tmp_path, WEATHER[:72], named))
    assert (fire.index, fire.scope) == (index, scope)


def test_an_index_that_falls_cannot_be_adjusted(tmp_path):
    with pytest.raises(ConfigError, match="scope: station"):
        open_project(tmp_path, fire={"index": "angstrom", "scope": "adjusted"})


def test_the_drought_term_scales_days_and_hours_alike(tmp_path):
    project = project_of(tmp_path, fire=SEASON | {"also": ["fdi"]})
    days = observed_days(project)[0].table
    term = np.minimum(canadian_codes(WEATHER, start=(85, 120, 500)).bui / 250, 1) ** 0.75
    np.testing.assert_allclose((days.value / days.fdi)[1:], term, rtol=1e-6)
    assert days.as_if_dry[:45].all()
    assert not days.as_if_dry[50:].any()
    hours = weather_stations(project)["LGAV"].hours(DAY, DAY)
    assert hours.columns["value"].max() == pytest.approx(days.value[str(DAY)])


def test_ffdi_at_its_peak_and_the_parts_of_fwi_are_exported(tmp_path):
    fire = {"index": "ffdi_peak", "also": ["ffdi", "drought_factor", "dc", "isi"], "annual_rain": 400}
    rows = OpenProject(project_of(tmp_path, fire=fire)).fire_days()
    table, codes = rows.pivot(index="date", columns="index", values="value"), canadian_codes(WEATHER)
    np.testing.assert_allclose(table[["dc", "isi"]].dropna().T, [codes.dc, codes.isi], rtol=1e-6)
    hours, day = WEATHER[WEATHER.time.dt.date == DAY], table.loc[str(DAY)]
    each_hour = features.ffdi(hours.temperature, hours.humidity, hours.wind_speed, day.drought_factor)
    assert day.ffdi_peak == pytest.approx(each_hour.max())
    assert (table.ffdi_peak - table.ffdi).min() == pytest.approx(0)
    assert table.ffdi_peak.mean() > table.ffdi.mean()


def test_every_day_of_plain_fdi_has_a_value_and_is_fitted_on(tmp_path):
    """Read at 15:00 alone, with a month's rain missing, and told to leave holes blank."""
    weather = WEATHER.assign(rain=WEATHER.rain.mask(WEATHER.time.dt.month == 8))
    weather.loc[weather.time.dt.hour != 13, ["temperature", "humidity", "wind_speed"]] = np.nan
    days = observed_days(project_of(tmp_path, weather, SEASON | {"also": ["fdi"], "max_gap": 3}))[0].table
    assert days.value.count() == days.fdi.count() == 120
    assert not (days.filled | days.provisional).any()
    assert days.as_if_dry["2021-08-03":"2021-08-31"].all()


def test_a_station_without_rain_takes_a_neighbours_or_a_dry_spell(tmp_path):
    dry = WEATHER.assign(rain=np.nan)
    weather = pd.concat(
        [WEATHER.assign(station="gauge"), dry.assign(station="near"), dry.assign(station="far")]
    )
    stations = "id,lat,lon\ngauge,38,23\nnear,38,23.5\nfar,41,26\n"
    project = project_of(tmp_path, weather, SEASON | {"also": ["fdi"]}, stations=stations)
    gauge, near, far = (each.table[1:] for each in observed_days(project))
    np.testing.assert_allclose(near.value, gauge.value, rtol=1e-6)
    np.testing.assert_allclose(far.value / far.fdi, (gauge.value / gauge.fdi).quantile(0.9), atol=0.02)
    assert near.from_neighbours.all()
    assert far.as_if_dry.all()


def test_a_wet_place_does_not_speak_for_a_far_station_without_rain(tmp_path):
    soaked = WEATHER.assign(station="wet", rain=WEATHER.rain + 0.3, humidity=55 + 0.45 * WEATHER.humidity)
    weather = pd.concat([soaked, WEATHER.assign(station="dry"), WEATHER.assign(station="far", rain=np.nan)])
    stations = "id,lat,lon\nwet,39,24\ndry,37,22\nfar,41,26\n"
    project = project_of(tmp_path, weather, SEASON | {"also": ["fdi"]}, stations=stations)
    wet, dry, far = (each.table.value / each.table.fdi for each in observed_days(project))
    assert far.min() == pytest.approx(dry.quantile(0.9), abs=0.02)
    assert far.min() > 1.5 * wet.quantile(0.9)


@pytest.mark.parametrize("tells_rain", [True, False])
def test_a_forecast_carries_the_drought_on(tmp_path, tells_rain):
    """The model has half the true wind, and perhaps no rain."""
    truth = observed_days(project_of(tmp_path))[0].table
    forecasts = pd.concat(
        WEATHER[24 * day : 24 * (day + 3)].assign(issued=WEATHER.time[24 * day]) for day in range(30, 116)
    )
    forecasts["wind_speed"] /= 2
    if not tells_rain:
        forecasts["rain"] = np.nan
    now = WEATHER.time[24 * 115 + 6]
    project = ingested(tmp_path / "ahead", WEATHER[WEATHER.time < now], forecasts, fire=SEASON, now=str(now))
    ahead = current_days(project)[0].table.dropna(subset="value")[-3:]
    assert ahead.issued.notna().all()
    np.testing.assert_allclose(ahead.value, truth.value[ahead.index], rtol=0.1)
    assert ahead.as_if_dry.tolist() == [not tells_rain] * 3


def test_limits_in_use_stay_when_rain_arrives_until_the_user_calibrates(tmp_path, caplog):
    project = project_of(tmp_path, WEATHER.drop(columns="rain"))
    first = calibrate(project).calibration
    assert (first.index, first.scope, first.factors) == ("fdi", "shared", {})
    WEATHER[["time", "rain"]].to_csv(tmp_path / "rain.csv", index=False)
    project = open_project(
        tmp_path, fire=SEASON, sources=[file_source(), file_source("rain.csv", columns={})]
    )
    ingest(project)
    with caplog.at_level(logging.WARNING):
        assert calibrate_if_needed(project) is None
    assert "now fdi_drought" in caplog.text
    assert recalibrate(project).document["index"] == fire_settings(project).index == "fdi"
    assert calibrate(project).calibration.index == fire_settings(project).index == "fdi_drought"


def test_a_network_publishes_its_limits_and_the_adjusted_index(tmp_path):
    sheltered = WEATHER.assign(station="sheltered", wind_speed=WEATHER.wind_speed / 2)
    stations = "id,lat,lon\nopen,35.2,25\nsheltered,41,26\n"
    project = project_of(tmp_path, pd.concat([WEATHER.assign(station="open"), sheltered]), stations=stations)
    calibration = calibrate(project).calibration
    riskclass("map", "-c", tmp_path / "riskclass.yaml", "--date", DAY)
    folder = tmp_path / "reports" / str(DAY)
    day = json.loads((folder / "fire.json").read_text())
    assert (day["scope"], day["limits"]) == ("adjusted", list(calibration.limits))
    assert day["ranges"][4].startswith("Adjusted FDI-D from")
    assert calibration.factors["sheltered"] < 0.9
    areas = {area["id"]: area for area in day["areas"]}
    for station in day["stations"]:
        adjusted = pytest.approx(station["value"] / calibration.factors[station["id"]], abs=1e-3)
        assert station["adjusted_value"] == adjusted
        assert areas[station["area"]]["value"] == adjusted
        assert station["class"] == 1 + np.searchsorted(day["limits"], station["adjusted_value"])
    with rasterio.open(folder / "fire.index.tif") as raster:
        highest = np.nanmax(raster.read(1))
    assert highest == pytest.approx(max(each["adjusted_value"] for each in day["stations"]), abs=1e-3)


def adjusted_limits(rows, drought=None):
    stations = [Station(str(at), "", 38, 23, "UTC") for at in range(len(rows))]
    fire = Fire.model_validate(SEASON | {"index": "fdi", "scope": "adjusted", "limits": "percentiles"})
    return np.array(
        [
            each.limits
            for each in Calibrator(fire).daily_limits(History(stations, DAYS, rows, drought=drought))
        ]
    )


DAYS = np.concatenate([np.datetime64(f"{year}-06-01") + np.arange(122) for year in range(2018, 2022)])
VALUES = np.random.default_rng(0).gamma(4, 0.2, 4 * 122)


def test_limits_allow_for_shelter_and_not_for_a_damp_climate():
    drought = np.ones((3, len(VALUES))) * [[1], [1], [0.5]]
    open_ground, sheltered, damp = adjusted_limits(np.array([VALUES, VALUES / 2, VALUES]) * drought, drought)
    assert sheltered == pytest.approx(open_ground * 0.5**0.75, rel=0.02)
    assert damp == pytest.approx(open_ground)


@pytest.mark.parametrize("scope", ["shared", "adjusted", "station"])
def test_the_quick_limits_of_a_search_are_those_of_a_calibration(scope):
    stations = [Station(name, "", 38, 23, "UTC") for name in "AB"]
    history = History(stations, DAYS, np.array([VALUES, VALUES / 2]))
    calibrator = Calibrator(Fire.model_validate(SEASON | {"scope": scope, "limits": "percentiles"}))
    calibration = calibrator.daily_calibration(history, datetime(2022, 1, 1, tzinfo=UTC))
    quick = [each.limits for each in calibrator.daily_limits(history)]
    assert quick == [calibration.limits_at(station).limits for station in stations]


def test_a_faulty_feed_leaves_every_factor():
    rows = np.random.default_rng(1).gamma(4, 0.2, (3, len(VALUES))) * [[1], [0.6], [1.3]]
    faulty = rows * np.where(DAYS.astype("datetime64[M]") == np.datetime64("2019-07"), 3, 1)
    clean, found = (limits / limits[0] for limits in map(adjusted_limits, (rows, faulty)))
    assert found == pytest.approx(clean, rel=0.005)


def default_limits(history):
    return Calibrator(Fire.model_validate(SEASON | {"index": "fdi_drought"})).daily_limits(history)[0].limits


def test_years_before_the_gauge_do_not_play_down_the_years_with_it(tmp_path):
    """In a wet climate, days that run as if dry read several times too high."""
    summers = [hourly_weather(f"{year}-05-31 22:00", 122) for year in (2019, 2020, 2021)]
    for each in summers:
        each["rain"] = np.where(np.arange(len(each)) % 120 == 0, 15.0, 0)
    summers[0]["rain"] = np.nan
    project = project_of(tmp_path, pd.concat(summers), SEASON | {"index": "fdi_drought"})
    days = observed_days(project)[0].table.dropna(subset="value")
    gauged = days.value[~days.as_if_dry]
    assert days.value[days.as_if_dry].mean() > 2 * gauged.mean()
    assert (calibrate(project).calibration.classes(gauged) >= 4).mean() > 0.1


def test_stations_without_rain_do_not_play_down_the_one_with_it():
    stations = [Station(str(at), "", 38, 23, "UTC") for at in range(4)]
    drought = np.ones((4, len(VALUES))) * [[0.3], [1], [1], [1]]
    network = History(stations, DAYS, VALUES * drought, drought=drought, as_if_dry=drought == 1)
    assert default_limits(network) == pytest.approx(
        default_limits(network.of_stations(stations[:1])), rel=0.02
    )
    without_rain = network.of_stations(stations[1:])
    assert default_limits(without_rain) == default_limits(replace(without_rain, as_if_dry=None))


def test_a_months_influence_is_bounded():
    is_odd = (np.datetime64("2019-07-10") <= DAYS) & (np.datetime64("2019-08-09") >= DAYS)
    history = History([None], DAYS, np.where(is_odd, 1.5, 1)[np.newaxis])
    weights = history.bounded(np.ones(len(DAYS)))
    assert weights[~is_odd] == pytest.approx(1)
    assert 0.5 * weights[is_odd].sum() == pytest.approx(history.values.sum() / 80, rel=0.02)
    one_season = replace(history, rows=VALUES[np.newaxis]).on_days(slice(122))
    assert (one_season.bounded(np.ones(122)) == 1).all()


def test_a_month_of_drought_is_not_out_of_line():
    drought = np.full((1, len(VALUES)), 0.25)
    drought[0, 150:180] = 1
    history = History([None], DAYS, VALUES * drought, drought=drought)
    assert history.trust().min() == 1
    assert replace(history, drought=None).trust().min() == 0


def test_a_short_record_moves_them_less_and_a_mild_year_not_at_all():
    values = VALUES * np.repeat([1, 1, 1, 0.7], 122)
    rows = np.array([*[values] * 12, values, values / 2, values])
    rows[-3, :-122] = rows[-2, :-9] = rows[-1] = np.nan
    *_, old, one_mild_year, nine_days, no_record = adjusted_limits(rows)
    assert one_mild_year == pytest.approx(old, rel=0.04)
    assert no_record == pytest.approx(old, rel=0.02)
    assert nine_days == pytest.approx(old, rel=0.1)


def test_a_faulty_month_at_one_station_of_many_leaves_its_limits():
    clean = np.array([VALUES] * 12)
    faulty = clean.copy()
    faulty[0, 150:180] *= 4
    assert adjusted_limits(faulty)[0] == pytest.approx(adjusted_limits(clean)[0], rel=0.04)
