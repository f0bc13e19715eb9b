"""The air summary of a month or a year."""

import json
from dataclasses import replace
from datetime import UTC, date, datetime
from unittest.mock import Mock

import numpy as np
import pandas as pd
import pytest

from riskclass.errors import InputError
from riskclass.products.air.episodes import find_episodes
from riskclass.products.air.summary import network_mean
from riskclass.products.fire.calibration.saved import OutdatedCalibrationError
from riskclass.products.fire.product import FireDanger
from riskclass.products.period import ReportPeriod
from riskclass.service.summaries import summarise, summary_job
from tests.support.air import project_with, series
from tests.support.commands import riskclass
from tests.support.drawing import blank_charts
from tests.support.pdf import text_of

DUST = [40, 41, 70]
"""Days of the year, from 0: 10 and 11 February, and 12 March."""


def pm10(station, level, also_over=()):
    values = level + np.random.default_rng(ord(station)).uniform(-4, 4, 365)
    values[DUST] *= 4
    values[list(also_over)] = 55
    return series(values, variable="pm10", period=86400, station=station)


def network(folder, air="", **when):
    readings = [pm10("A", 40, range(5, 365, 10)), pm10("B", 25), pm10("C", 20)]
    return project_with(folder, readings, air, **when)


def daily_limit(document, station):
    (found,) = [one for one in document["series"] if one["station"] == station]
    return next(limit for limit in found["limits"] if limit["period"] == "day")


def test_a_month_counts_the_year_so_far_with_and_without_the_episodes(tmp_path):
    report = summarise(network(tmp_path), ReportPeriod(2023, 3)).reports["air"]
    found = daily_limit(report.document, "A")
    assert (found["in_period"], found["so_far"], found["without_episodes"]) == (4, 12, 9)
    assert (found["allowed"], found["verdict"]) == (35, None)
    assert [one["days"] for one in report.document["episodes"]] == [["2023-03-12"]]
    text = text_of(report.document["files"][0])
    assert "12 of 35" in text
    assert "12 → 9" in text


@pytest.mark.parametrize(("every", "missed", "capture"), [(12, [], 100), (6, [72], 80)])
def test_a_samplers_month_is_measured_against_its_schedule(tmp_path, every, missed, capture):
    sampler = pm10("A", 20).take(np.setdiff1d(np.arange(0, 365, every), missed))
    report = summarise(project_with(tmp_path, [sampler]), ReportPeriod(2023, 3)).reports["air"]
    assert report.document["series"][0]["capture"] == capture


@blank_charts()
def test_pollutants_without_a_limit_come_last(tmp_path):
    readings = [series(np.full(24 * 31, 10), variable=name) for name in ("no", "pm10")]
    report = summarise(project_with(tmp_path, readings), ReportPeriod(2023, 1)).reports["air"]
    assert [one["pollutant"] for one in report.document["series"]] == ["pm10", "no"]


@blank_charts()
def test_a_copied_series_counts_once(tmp_path):
    over = pm10("A", 40, range(5, 365, 10))
    project = project_with(tmp_path, [over, replace(over, station="B"), pm10("C", 20)])
    report = summarise(project, ReportPeriod(2023)).reports["air"]
    assert [one["copy_of"] for one in report.document["series"]] == [None, "A", None]
    assert "days: Alpha (39).\n" in report.text
    assert "PM10 at Beta is a copy of the series of Alpha" in report.text
    assert report.document["episodes"] is None  # Two stations are too few.


@blank_charts()
@pytest.mark.parametrize(("own_days", "copy_of", "days_over"), [(55, None, 82), (10, "A", 45)])
def test_a_copy_does_not_hide_its_own_worse_days(tmp_path, own_days, copy_of, days_over):
    days, over = np.arange(365), range(5, 300, 8)
    original = pm10("A", 40, over).take(days[:-own_days])
    copy = replace(pm10("A", 40, [*over, *days[-own_days:]]), station="B").take(days[own_days + 30 :])
    report = summarise(project_with(tmp_path, [original, copy]), ReportPeriod(2023)).reports["air"]
    assert {one["station"]: one["copy_of"] for one in report.document["series"]} == {"A": None, "B": copy_of}
    assert f"days: Beta ({days_over}), Alpha (40).\n" in report.text
    assert ("PM10 at Beta: partly a copy of the series of Alpha" in report.text) == (copy_of is None)


@blank_charts()
@pytest.mark.parametrize(("mean", "is_over"), [(40.5, True), (40.2, False)])
def test_a_mean_over_the_limit_once_rounded_is_told_though_too_little_was_measured(tmp_path, mean, is_over):
    project = project_with(tmp_path, [series(np.full(200, mean), period=86400)])
    text = summarise(project, ReportPeriod(2023)).reports["air"].text
    assert ("Over, but too little was measured" in text) == is_over
    assert ("for a verdict: NO₂, annual mean over 40 µg/m³: Alpha (41)." in text) == is_over


def test_a_finished_year_has_verdicts_and_works_for_one_station(tmp_path):
    network(tmp_path)
    result = riskclass(
        "summary", "--year", "2023", "--station", "alpha", "--json", "-c", tmp_path / "riskclass.yaml"
    )
    document = json.loads(result.out)["air"]
    assert [one["station"] for one in document["series"]] == ["A"]
    found = daily_limit(document, "A")
    assert (found["so_far"], found["without_episodes"], found["verdict"]) == (39, 36, "exceeded")
    assert len(document["episodes"]) == 2


@blank_charts()
def test_excluded_readings_are_no_episode_and_no_exceedance(tmp_path):
    project = network(tmp_path, "exclude: [{station: B, from: 2023-03-10, to: 2023-03-14}]")
    document = summarise(project, ReportPeriod(2023, 3)).reports["air"].document
    assert (document["episodes"], daily_limit(document, "B")["in_period"]) == ([], 0)


def test_a_few_hours_and_no_whole_day_still_make_a_report(tmp_path):
    project = project_with(tmp_path, [series([20, 35, 28], "2023-05-03")], "language: el")
    (found,) = summarise(project, ReportPeriod(2023, 5)).reports["air"].document["series"]
    assert (found["highest_day"], found["capture"] < 1) == (None, True)


@pytest.mark.parametrize(
    ("arguments", "status", "message"),
    [
        (["--month", "2019-01"], 1, "Its measurements span 2023-01-01 to 2023-12-31"),
        (["--month", "March"], 2, "not a month such as 2024-08"),
        (["--year", "2023", "--month", "2023-03"], 2, "either --year or --month"),
        (["--year", "2023", "--station", "Z"], 2, "There is no station 'Z'"),
    ],
)
def test_a_request_that_cannot_be_met_says_why(tmp_path, arguments, status, message):
    network(tmp_path)
    result = riskclass("summary", *arguments, "-c", tmp_path / "riskclass.yaml")
    assert (result.status, message in result.err) == (status, True)


def test_what_fails_in_fire_does_not_cost_the_air_its_summary(tmp_path, monkeypatch, caplog):
    monkeypatch.setattr(FireDanger, "summarise", Mock(side_effect=OutdatedCalibrationError("Calibrate.")))
    monkeypatch.setattr(FireDanger, "events_on", Mock(side_effect=InputError("fires.csv has no date.")))
    made = summarise(network(tmp_path, "fire: {}\n"), ReportPeriod(2023, 3)).as_json()
    assert (made["failures"], len(made["air"]["episodes"])) == (["Calibrate."], 1)
    assert "fires.csv has no date." in caplog.text


@blank_charts()
def test_the_daemons_job_reports_on_last_month_and_the_year_so_far(tmp_path):
    project = network(tmp_path, now=datetime(2023, 3, 2, 3, tzinfo=UTC))
    summary_job(project).work(project)
    folder = project.config.reports / "summary"
    assert sorted(path.name for path in folder.iterdir()) == ["2023", "2023-02"]
    assert json.loads((folder / "2023" / "air.json").read_bytes())["to"] == "2023-03-01"


def test_one_stations_rise_is_no_episode_and_two_stations_cannot_tell():
    daily = pd.DataFrame(20.0, pd.date_range("2023-01-01", periods=60), list("ABC"))
    daily.iloc[20, 0] = daily.iloc[40] = 90
    span = date(2023, 1, 1), date(2023, 3, 1)
    assert [one.days for one in find_episodes({"pm10": daily}, *span)] == [[date(2023, 2, 10)]]
    assert find_episodes({"pm10": daily[["A", "B"]]}, *span) is None


def test_the_networks_mean_holds_when_its_clean_station_drops_out():
    values = pd.DataFrame({"street": [60.0, 60, 60, np.nan], "park": [20, np.nan, 20, np.nan]})
    assert network_mean(values).tolist() == pytest.approx([40, 40, 40, np.nan], nan_ok=True)
