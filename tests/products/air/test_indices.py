"""The US AQI, the index of daily samplers, and corrected forecasts."""

import json
from datetime import UTC, date, datetime

import numpy as np
import pandas as pd
import pytest

from riskclass.products.air.index import EUROPEAN, US, Grade
from riskclass.products.air.jobs.publish import assess_day, publish_air
from riskclass.products.air.report import map as air_map
from riskclass.readings import DAY, HOUR
from riskclass.service.site import refresh_site
from tests.support.air import PPB, project_with, series
from tests.support.pdf import text_of

JULY_10 = date(2023, 7, 10)
AQI = "  standard: us\n"


def hours(pollutant, values, **fields):
    values = np.full(24, values) if np.isscalar(values) else np.array(values)
    return series(PPB.get(pollutant, 1) * values, "2023-07-10", pollutant, **fields)


def alpha(folder, readings, air="", day=JULY_10, **settings):
    found = assess_day(project_with(folder, readings, air, **settings), day)
    return next(one for one in found.stations if one.station.id == "A")


@pytest.mark.parametrize(
    ("pollutant", "edges", "step"),
    [
        ("pm25", [9.0, 35.4, 55.4, 125.4, 225.4, 325.4], 0.1),
        ("pm10", [54, 154, 254, 354, 424, 604], 1),
        ("no2", [53, 100, 360, 649, 1249, 2049], 1),
        ("co", [4.4, 9.4, 12.4, 15.4, 30.4, 50.4], 0.1),
        ("o3", [54, 70, 85, 105], 1),
        ("so2", [35, 75, 185], 1),
    ],
)
def test_the_us_breakpoints_on_both_sides(pollutant, edges, step):
    scale = US.scales[pollutant][0]
    for band, (edge, aqi) in enumerate(zip(edges, [50, 100, 150, 200, 300, 500], strict=False), 1):
        assert (scale.bands(edge + 0.99 * step), scale.aqi(edge + 0.99 * step)) == (band, aqi)
        assert scale.bands(edge + step) == min(band + 1, 6)
        assert scale.aqi(edge + step) == aqi + 1 or aqi == 500


@pytest.mark.parametrize(
    ("pollutant", "values", "aqi"),
    [
        ("o3", 78.53, 126),
        ("o3", [30] * 12 + [124] + [30] * 11, 38),
        ("o3", [30] * 12 + [125] + [30] * 11, 101),
        ("o3", 201, 300),
        ("o3", 405, 301),
        ("so2", [2] * 23 + [700], 200),
        ("so2", 305, 201),
        ("pm25", [5] * 12 + [66.8] * 12, 102),
        ("pm25", -2, 0),
        ("pm25", 425.3, 699),
        ("co", 8.4, 90),
    ],
)
def test_a_days_aqi(tmp_path, pollutant, values, aqi):
    assert alpha(tmp_path, [hours(pollutant, values)], AQI).grade.aqi == aqi


def test_the_aqi_agrees_with_the_epas_own_file(shared_data):
    table = pd.read_csv(shared_data / "cases/layouts/epa-several-monitors/keeler.csv")
    table = table[table["Daily Mean PM10 Concentration"] <= 424]  # The top band was redrawn in 2024.
    ours = [US.sampled["pm10"].aqi(value) for value in table["Daily Mean PM10 Concentration"]]
    assert ours == table["DAILY_AQI_VALUE"].tolist()


def test_the_aqi_needs_ozone_or_particles(tmp_path):
    project = project_with(tmp_path, [hours("so2", 3), hours("pm25", 3, station="B")], AQI)
    assert {one.station.id: one.grade.shown for one in assess_day(project, JULY_10).stations} == {
        "A": 0,
        "B": 1,
    }


@pytest.mark.parametrize(("dust", "shown", "lacking"), [(154, 1, []), (155, 0, [("pm10", "pm25")])])
def test_ozone_alone_cannot_call_the_air_good_beside_a_dust_storm(tmp_path, dust, shown, lacking):
    found = alpha(tmp_path, [hours("o3", 30), hours("pm10", dust, station="B")], AQI)
    assert (found.grade.shown, found.lacking) == (shown, lacking)


def test_a_morning_has_an_aqi_from_the_nights_ozone(tmp_path):
    night = series([40 * PPB["o3"]] * 32, "2023-07-09", "o3")
    one = alpha(tmp_path, [night], AQI, now=datetime(2023, 7, 10, 6, 30, tzinfo=UTC))
    assert one.grade == Grade(1, True, 37)


def test_every_product_speaks_the_aqi(tmp_path):
    readings = [hours("o3", [30] * 10 + [78] * 8 + [30] * 6), hours("pm25", 60, station="B")]
    project = project_with(tmp_path, readings, AQI, now=datetime(2023, 7, 11, tzinfo=UTC))
    published = publish_air(project, JULY_10)
    assert [published.summary[key] for key in ("scale", "index", "aqi", "band")] == [
        "us",
        4,
        154,
        "Unhealthy",
    ]
    text = text_of(published.files[1])
    assert "Exceedances of US air quality standards" in text
    assert "O₃, 8-hour mean over 70 ppb: Alpha (78)." in text
    refresh_site(project)
    pages = "".join(path.read_text() for path in tmp_path.rglob("*.html"))
    assert "Unhealthy for sensitive groups" in pages
    assert not [word for word in ("European", "Directive", "Extremely poor") if word in text + pages]


@pytest.mark.parametrize(
    ("pollutant", "edges"), [("pm10", [15, 40, 50, 100, 150]), ("pm25", [5, 15, 25, 50, 75])]
)
def test_the_daily_bands_are_never_kinder_than_the_hourly(pollutant, edges):
    daily, values = EUROPEAN.sampled[pollutant], np.arange(0, 400, 0.5)
    assert (daily.bands(edges).tolist(), daily.bands(np.add(edges, 0.1)).tolist()) == (
        [1, 2, 3, 4, 5],
        [2, 3, 4, 5, 6],
    )
    assert (daily.bands(values) >= EUROPEAN.scales[pollutant][0].bands(values)).all()


def test_a_network_of_samplers_gets_a_real_index(tmp_path, monkeypatch):
    readings = [
        series([level], "2023-07-10", "pm10", DAY, station=name) for name, level in {"A": 12, "B": 60}.items()
    ]
    labels, sheet = [], air_map.Sheet
    monkeypatch.setattr(
        air_map,
        "Sheet",
        lambda base, content, text: (
            labels.extend(one.label for one in content.markers) or sheet(base, content, text)
        ),
    )
    published = publish_air(project_with(tmp_path, readings), JULY_10)
    assert [(one["index"], one["complete"]) for one in published.summary["stations"]] == [
        (4, True),
        (1, True),
    ]
    assert labels == ["Beta", "Alpha"]
    assert "PM10 (a daily mean of 60 µg/m³)" in text_of(published.files[1])


def test_a_sampler_of_gases_alone_cannot_call_the_air_good(tmp_path):
    assert alpha(tmp_path, [series([3], "2023-07-10", "so2", DAY)], "  pollutants: so2").grade.shown == 0


def town(days):
    """Hourly PM10 from 1 January 2023."""
    rng = np.random.default_rng(0)
    return 40 * rng.lognormal(0, 0.4, days).repeat(24) * rng.lognormal(0, 0.2, 24 * days)


def forecast(values, **fields):
    return series(values, variable="pm10", source="model", issued=np.datetime64("2022-12-31", "s"), **fields)


@pytest.mark.parametrize("period", [HOUR, DAY])
def test_a_forecast_that_reads_half_is_doubled(tmp_path, period):
    truth = town(191)
    past = truth[:-24] if period == HOUR else truth[:-24].reshape(-1, 24).mean(axis=1)
    if period == DAY:
        past[np.arange(190) % 3 > 0] = np.nan
    one = alpha(tmp_path, [series(past, variable="pm10", period=period), forecast(truth / 2)])
    assert (one.basis, one.is_corrected) == ("model", True)
    assert one.responsible.value == pytest.approx(truth[-24:].max())


def test_a_forecast_is_corrected_only_by_its_own_models_past(tmp_path):
    truth = town(191)
    other = series(
        truth[-24:] / 2, "2023-07-10", "pm10", source="spare", issued=np.datetime64("2023-07-09", "s")
    )
    one = alpha(tmp_path, [series(truth[:-24], variable="pm10"), forecast(truth / 4), other])
    assert (one.is_corrected, one.responsible.value) == (False, truth[-24:].max() / 2)


def test_the_bulletin_names_the_stations_with_too_short_a_past(tmp_path):
    truth = town(191)
    readings = [series(truth[:-24], variable="pm10"), series(truth[: 29 * 24], variable="pm10", station="B")]
    readings += [forecast(truth / 2, station=name) for name in "AB"]
    published = publish_air(project_with(tmp_path, readings), JULY_10)
    features = json.loads(published.files[2].read_bytes())["features"]
    assert [one["properties"]["corrected"] for one in features] == [True, False]
    assert "each station's own past. That is too short at Beta." in text_of(published.files[1])
