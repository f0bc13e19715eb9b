"""What a user sees of the checks, and how they overrule them, through the command line."""

import numpy as np
import pytest

from riskclass.config.exclude import SensorPeriod
from tests.support.commands import riskclass
from tests.support.pdf import text_of
from tests.support.projects import file_source, write_config
from tests.support.weather_records import lively_weather

LIMITS = {"index": "fdi", "limits": [0.3, 0.5, 0.9, 1.4]}
WEATHER = lively_weather("2021-07-20", 18)


def ingested(folder, weather, **settings):
    folder.mkdir(exist_ok=True)
    weather.to_csv(folder / "weather.csv", index_label="time")
    config = write_config(folder, **{"fire": LIMITS} | settings)
    assert riskclass("ingest", "-c", config).status == 0
    return config


def values(config):
    return {row["date"]: row["value"] for row in riskclass("export", "fire", "-c", config, "--json").json}


def suspect(config):
    return riskclass("export", "suspect", "-c", config).out.splitlines()


@pytest.mark.parametrize(("variable", "value"), [("wind_speed", 171), ("wind_speed", 99.9), ("humidity", 0)])
def test_one_wild_reading_leaves_the_day_as_it_was(tmp_path, variable, value):
    faulty = WEATHER.copy()
    faulty.loc["2021-08-03 03:00", variable] = value
    assert values(ingested(tmp_path / "faulty", faulty)) == values(ingested(tmp_path / "true", WEATHER))


def test_a_stuck_hygrometer_gives_no_value_and_is_listed_everywhere(tmp_path):
    faulty = WEATHER.copy()
    faulty.loc["2021-07-31":"2021-08-03", "humidity"] = 100
    config = ingested(tmp_path, faulty)
    assert not values(config).keys() & {"2021-07-31", "2021-08-01", "2021-08-02", "2021-08-03"}
    assert suspect(config) == [
        "station,variable,from,to,reason",
        "LGAV,humidity,2021-07-31T00:00:00Z,2021-08-03T23:00:00Z,stuck",
    ]
    assert "LGAV humidity (stuck, 2021-07-31 to 2021-08-04)" in riskclass("status", "-c", config).out
    assert riskclass("map", "--date", "2021-08-05", "-c", config).status == 0
    bulletin = next((tmp_path / "reports").glob("**/2021-08-05/*.pdf"))
    assert "stuck" in text_of(bulletin).partition("Suspect readings")[2]


def test_status_says_that_an_archive_is_unchecked_until_it_is_first_used(tmp_path, monkeypatch):
    monkeypatch.setattr("riskclass.service.ingest.job.MOST_CHECKED_AT_ONCE", 100)
    faulty = WEATHER.copy()
    faulty.loc["2021-07-31":"2021-08-03", "humidity"] = 100
    config = ingested(tmp_path, faulty)
    for command in ("ingest", "status"):
        assert "not been checked" in riskclass(command, "-c", config).out
    assert "2021-08-01" not in values(config)
    after = riskclass("status", "-c", config).out
    assert "LGAV humidity (stuck" in after
    assert "not been checked" not in after


def test_exclude_takes_a_sensor_out_and_keep_puts_one_back(tmp_path):
    faulty = WEATHER.copy()
    faulty.loc["2021-08-03 03:00", "wind_speed"] = 171
    before = values(ingested(tmp_path, faulty))
    sensor = {"station": "LGAV", "variables": ["humidity"], "from": "2021-07-25", "to": "2021-07-26"}
    keep = [{"station": "LGAV", "variables": "wind_speed", "from": "2021-08-03", "to": "2021-08-03"}]
    config = write_config(tmp_path, fire=LIMITS, exclude=[sensor | {"reason": "wasps"}], keep=keep)
    after = values(config)
    assert before.keys() - after.keys() == {"2021-07-25", "2021-07-26"}
    assert after["2021-08-03"] > 2 * before["2021-08-03"]
    assert suspect(config)[1:] == ["LGAV,humidity,2021-07-24T22:00:00Z,2021-07-26T21:00:00Z,excluded: wasps"]
    assert values(write_config(tmp_path, fire=LIMITS)) == before


def test_an_excluded_anemometer_takes_its_gusts_with_it():
    entry = SensorPeriod(station="LGAV", variables="wind_speed")
    assert all(entry.covers("file", name) for name in ("wind_speed_max", "wind_gust", "wind_gust_max"))
    assert not SensorPeriod(station="LGAV", variables="wind_gust").covers("file", "wind_speed")


@pytest.mark.parametrize("index", ["fdi", "fosberg"])
def test_an_anemometer_that_died_this_morning_does_not_overrule_the_forecast(tmp_path, index):
    def today(folder, weather):
        folder.mkdir()
        WEATHER["2021-08-02":].to_csv(folder / "forecast.csv", index_label="time")
        sources = [file_source(), file_source("forecast.csv", kind="forecast")]
        config = ingested(folder, weather[:"2021-08-03 16:00"], sources=sources, fire={"index": index})
        rows = riskclass("export", "fire", "--forecasts", "-c", config, "--json").json
        return next(row["value"] for row in rows if row["date"] == "2021-08-03")

    dead = WEATHER.copy()
    dead.loc["2021-08-03 05:00":, "wind_speed"] = 0.1 * (np.arange(len(dead["2021-08-03 05:00":])) % 2)
    assert today(tmp_path / "dead", dead) == pytest.approx(today(tmp_path / "true", WEATHER))
