"""Checks that depend on more than one file, or on the clock."""

import os
import shutil
from itertools import pairwise

import numpy as np
import pandas as pd
import pytest

from riskclass.errors import InputError
from riskclass.products.fire.daily.days import Blank
from riskclass.products.fire.daily.summary import Stream
from riskclass.products.fire.jobs.stations import observed_days, weather_stations
from riskclass.service.ingest.job import ingest
from riskclass.service.ingest.stuck_wind import STUCK_WIND
from tests.support.commands import riskclass
from tests.support.projects import file_source, hourly_weather, open_project


@pytest.fixture
def weather():
    return hourly_weather("2024-07-01", 10).drop(columns="rain")


@pytest.fixture
def add(tmp_path):
    def add(name, table, now="2030-01-01", **settings):
        table.to_csv(tmp_path / f"w{name}.csv", index=False)
        project = open_project(tmp_path, now, sources=[file_source("w*.csv", **settings)])
        return project, ingest(project)[0]

    return add


@pytest.mark.parametrize(("start", "cut"), [(93, 240), (96, 12), (101, 7)])
def test_stuck_wind_is_found_wherever_it_starts_and_files_are_cut(tmp_path, weather, add, start, cut):
    weather.loc[start : start + 23, "wind_speed"] = 0
    cuts = [at for at in range(cut, len(weather), cut) if start - cut <= at <= start + 24 + cut]
    for first, end in pairwise([0, *cuts, len(weather)]):
        project, _ = add(f"{first:03}", weather[first:end])
        (days,) = observed_days(project)
    assert days.table.blank.iloc[4] in (Blank.NO_WIND, Blank.AFTERNOON_NOT_COVERED)
    assert np.count_nonzero(days.table.blank[:10]) == 1
    day = days.day[4].item()
    assert weather_stations(project)["LGAV"].hours(day, day).columns["wind_speed"].all()
    exported = riskclass("export", "readings", "-c", tmp_path / "riskclass.yaml").out
    assert exported.count("wind_speed") == len(weather) - 24


def test_a_summary_kept_up_to_date_equals_a_fresh_one_when_late_wind_shows_a_run_stuck(weather, add):
    sparse = weather[2::3].copy()
    sparse.loc[65:122, "wind_speed"] = 5
    for part in (sparse.loc[:121], sparse.loc[122:]):
        project, _ = add(part.index[0], part)
        kept = weather_stations(project)["LGAV"].summary()["fdi", Stream.OWN]
    shutil.rmtree(project.store.cache)
    fresh = weather_stations(project)["LGAV"].summary()["fdi", Stream.OWN]
    assert pd.DataFrame(kept).equals(pd.DataFrame(fresh))
    assert Blank.NO_WIND in kept["blank"]


def test_junk_in_a_later_file_leaves_good_readings_alone(weather, add):
    add("a", weather)
    weather.loc[10:16, "temperature"], weather.loc[50:79, "wind_speed"] = 6553.5, 0
    _, result = add("b", weather)
    assert result.set_aside == {("temperature", "impossible value"): 7, STUCK_WIND: 30}
    assert (result.change.replaced, result.change.withdrawn) == (0, 0)


def test_calm_hours_that_replace_nothing_are_stored(weather, add):
    add("a", weather.loc[:50])
    weather.loc[50:79, "wind_speed"] = 0
    _, result = add("b", weather.loc[50:79])
    assert (result.change.added, result.set_aside) == (3 * 29, {STUCK_WIND: 1})


def test_readings_after_today_are_not_observations(weather, add):
    project, result = add("a", weather, now="2024-07-05 09:00")
    assert "kind: forecast" in result.notes[0]
    assert {str(one.time[-1]) for one in project.store.readings.read("LGAV")} == {"2024-07-05T22:00:00"}


def test_a_forecast_saved_again_keeps_its_issue_time(tmp_path, weather, add):
    def issues(project):
        return {str(one.issued) for one in project.store.readings.read("LGAV", forecasts=True)}

    project, _ = add("a", weather, kind="forecast")
    first = issues(project)
    os.utime(tmp_path / "wa.csv", (0, 2_000_000_000))
    assert ingest(project)[0].change.added == 0
    corrected = open_project(tmp_path, sources=[file_source("w*.csv", kind="forecast", timezone="UTC+1")])
    assert ingest(corrected)[0].change.withdrawn == 3
    assert issues(corrected) == first
    weather[1:].to_csv(tmp_path / "wa.csv", index=False)
    os.utime(tmp_path / "wa.csv", (0, 2_000_000_000))
    ingest(corrected)
    assert issues(corrected) == first | {"2033-05-18T03:33:20"}


def test_a_file_just_begun_stops_nothing_unless_it_is_the_only_one(weather, add):
    with pytest.raises(InputError, match="no rows"):
        add("b", weather[:0])
    _, result = add("a", weather)
    assert result.change.added == 3 * len(weather)
    assert "no rows" in result.notes[0]
    with pytest.raises(InputError, match="is empty"):
        add("c", pd.DataFrame())
