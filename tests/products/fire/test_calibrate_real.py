"""Calibration on real weather, from the files as they were published."""

from datetime import date

import pandas as pd
import pytest

from riskclass.products.fire.jobs.calibrate import calibrate
from riskclass.products.fire.jobs.publish import publish_fire
from riskclass.products.fire.jobs.stations import observed_days
from riskclass.project import Project
from tests.support.commands import riskclass

ATHENS = """
region: GR
timezone: Europe/Athens
stations: stations.csv
sources:
  - type: file
    path: {data}/greece/lgav_hourly_2018_2021.csv.gz
    station: LGAV
    timezone: UTC
    columns:
      time: valid
      temperature: {{name: tmpf, unit: degF}}
      humidity: relh
      wind_speed: {{name: sknt, unit: kt}}
fire:
  season: [06-01, 10-31]
"""
AUSTRALIA = """
region: AU
timezone: Australia/Sydney
stations: {data}/australia/stations.csv
sources:
  - type: file
    path: {data}/australia/weather.csv.gz
    columns:
      time: Date
      station: Location
      temperature: {{name: Temp3pm, at: "15:00"}}
      humidity: {{name: Humidity3pm, at: "15:00"}}
      wind_speed: {{name: WindSpeed3pm, unit: km/h, at: "15:00"}}
fire:
  season: [10-01, 03-31]
"""


def calibrated(folder, config):
    (folder / "riskclass.yaml").write_text(config)
    ingested = riskclass("ingest", "-c", folder / "riskclass.yaml")
    assert ingested.status == 0, ingested.err
    project = Project.open(folder / "riskclass.yaml")
    return calibrate(project).calibration, {days.station.id: days for days in observed_days(project)}


def test_the_days_of_the_mati_and_varympompi_fires_are_in_a_rare_class_5(tmp_path, shared_data):
    (tmp_path / "stations.csv").write_text("id,lat,lon\nLGAV,37.9364,23.9445\n")
    calibration, days = calibrated(tmp_path, ATHENS.format(data=shared_data))
    fires = [days["LGAV"].on(day).value for day in (date(2018, 7, 23), date(2021, 8, 3))]
    assert fires == pytest.approx([2.3055, 1.8774], abs=5e-5)
    assert calibration.classes(fires).tolist() == [5, 5]
    one_fit = next(each for each in calibration.candidates if (each.method, each.k) == ("kmeans", 5))
    assert one_fit.limits == pytest.approx([0.537, 0.845, 1.175, 1.587], abs=1e-3)
    assert calibration.limits == pytest.approx(one_fit.limits, rel=0.15)
    assert calibration.shares[-1] < 0.06


@pytest.fixture(scope="module")
def australia(tmp_path_factory, shared_data):
    folder = tmp_path_factory.mktemp("australia")
    return *calibrated(folder, AUSTRALIA.format(data=shared_data)), folder


def test_australias_headline_follows_the_worst_that_is_known(australia):
    calibration, days, folder = australia
    darwin, black_saturday = date(2009, 10, 18), date(2009, 2, 7)
    folders = {day: folder / str(day) for day in (black_saturday, darwin)}
    made = list(
        publish_fire(Project.open(folder / "riskclass.yaml"), calibration, list(days.values()), folders)
    )
    summaries = {each.day: each.summary for each in made}
    assert summaries[darwin]["highest_class"] == 5
    assert "class 5 (alarm) in northern territory" in summaries[darwin]["headline"].lower()
    (state,) = [each for each in summaries[black_saturday]["areas"] if each["name"] == "New South Wales"]
    assert (state["class"], state["at_least"], state["rests_on"]) == (5, True, [])
    assert "estimate" not in " ".join(
        [summaries[black_saturday]["headline"], *summaries[black_saturday]["warnings"]]
    )


def test_australias_driest_days_are_in_class_5_and_do_not_have_it_to_themselves(australia, shared_data):
    calibration, days, _folder = australia
    weather = pd.read_csv(shared_data / "australia" / "weather.csv.gz").dropna(subset="WindSpeed3pm")
    driest = weather[10 - 0.25 * (weather.Temp3pm - weather.Humidity3pm) <= 0]
    values = [days[row.Location].on(date.fromisoformat(row.Date)).value for row in driest.itertuples()]
    assert calibration.classes(values).tolist() == [5] * 17
    assert calibration.classes(days["MelbourneAirport"].on(date(2009, 2, 7)).value) == 5
    assert min(calibration.shares) >= 0.005
    assert calibration.shares[-1] < 0.03
    assert calibration.hourly is None
