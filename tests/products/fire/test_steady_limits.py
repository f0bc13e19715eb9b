"""Limits hold still. benchmarks/steady_limits.py has the whole trials, on real networks."""

import json
from dataclasses import replace
from datetime import date

import numpy as np
import pandas as pd
import pytest

from riskclass.config.fire import Fire
from riskclass.products.fire.calibration.fit import Calibrator
from riskclass.products.fire.calibration.history import History, season_values
from riskclass.products.fire.jobs.calibrate import (
    calibrate,
    calibrate_if_needed,
    current_calibration,
    recalibrate,
    recalibration,
)
from riskclass.products.fire.jobs.stations import observed_days
from riskclass.products.fire.product import FireDanger
from riskclass.readings import in_season
from riskclass.service.ingest.job import ingest
from riskclass.stations import Station
from tests.support.pdf import text_of
from tests.support.projects import hourly_weather, lgav_source, open_project

pytestmark = pytest.mark.usefixtures("undrawn")

SEASON = ("06-01", "10-31")


def made_up(stations, seed=0):
    """Four seasons of a skewed index that comes in spells and peaks in August."""
    day = np.arange("2018", "2022", dtype="datetime64[D]")
    day = day[in_season(day, SEASON)]
    noise = np.random.default_rng(seed).normal(size=(stations, len(day) + 1))
    summer = np.sin(np.pi * (np.arange(len(day)) % 153) / 153)
    places = [Station(id=f"S{at}", name="", lat=38, lon=23, timezone="UTC") for at in range(stations)]
    return History(places, day, np.exp(0.25 * (noise[:, 1:] + noise[:, :-1]) + 0.4 * summer))


def limits_of(history, in_use=None, **fire):
    return Calibrator(Fire(season=SEASON, **fire), in_use={None: in_use}).daily_limits(history)[0]


def with_fault(history, first, factor):
    rows = history.rows.copy()
    rows[:, first : first + 31] *= factor
    return replace(history, rows=rows)


@pytest.fixture(scope="module")
def athens(tmp_path_factory, shared_data):
    project = open_project(tmp_path_factory.mktemp("athens"), sources=[lgav_source(shared_data)])
    ingest(project, None, None)
    (days,) = observed_days(project)
    values = season_values(days, SEASON, None, None)
    return History([days.station], values.index.to_numpy("datetime64[D]"), values.to_numpy()[np.newaxis])


@pytest.mark.parametrize("stations", [1, 3, 12])
@pytest.mark.parametrize("factor", [0, 0.3, 1.5, 2, 50])
def test_a_faulty_month_that_no_check_caught_moves_no_limit_by_a_tenth(stations, factor):
    history = made_up(stations)
    clean = limits_of(history).limits
    for first in (0, 200, 380):
        assert limits_of(with_fault(history, first, factor)).limits == pytest.approx(clean, rel=0.1)


def test_named_limits_lose_only_a_month_that_is_far_out_of_line():
    history = made_up(1)
    clean, windy, broken = (with_fault(history, 200, factor) for factor in (1, 1.6, 50))
    assert limits_of(windy, limits="percentiles").limits == pytest.approx(
        np.percentile(windy.rows, [60, 80, 90, 97])
    )
    assert limits_of(broken, limits="percentiles").limits == pytest.approx(
        limits_of(clean, limits="percentiles").limits, rel=0.1
    )


def test_the_faulty_month_is_named():
    history = with_fault(made_up(1), 153 + 30, 5)
    ((first, last, stations),) = history.odd_spells(history.trust())
    assert (first, last, stations) == (date(2019, 7, 1), date(2019, 7, 31), history.stations)


@pytest.mark.parametrize("in_use", [None, "kmeans"])
def test_a_week_more_at_athens_never_reclasses_a_twentieth_of_the_days(athens, in_use):
    before = None
    for end in range(3 * 153, len(athens.day), 7):
        history = History(athens.stations, athens.day[:end], athens.rows[:, :end])
        limits = limits_of(history, in_use)
        if before:
            assert np.mean(limits.classes(history.values) != before.classes(history.values)) <= 0.05
        before = limits


def test_the_method_in_use_stays():
    history = made_up(1)
    assert [limits_of(history, in_use).method for in_use in (None, "fcm")] == ["kmeans", "fcm"]


def test_doubtful_and_filled_days_are_not_fitted_on(project):
    (days,) = observed_days(project)
    year = days.table.index.year
    marked = replace(days, columns=days.columns | {"doubtful": year == 2019, "filled": year == 2020})
    assert set(season_values(marked, SEASON, None, None).index.year) == {2021}


def in_2022(folder, **fire):
    return open_project(folder, "2022-07-02", fire={"season": ["07-01", "08-31"], **fire})


@pytest.fixture
def project(tmp_path):
    """Three short seasons, of which the last is far windier."""
    years = [hourly_weather(f"{year}-07-01", 62, seed=year) for year in (2019, 2020, 2021)]
    years[2]["wind_speed"] *= 1.5
    pd.concat(years).to_csv(tmp_path / "weather.csv", index=False)
    project = in_2022(tmp_path)
    ingest(project, None, None)
    return project


def test_calibrate_shows_the_old_limits_and_the_days_that_change_class(project):
    old = calibrate(project, end=date(2020, 12, 31))
    new = calibrate(project)
    values = season_values(observed_days(project)[0], SEASON, None, None)
    changed = (
        np.digitize(values, old.calibration.limits) != np.digitize(values, new.calibration.limits)
    ).sum()
    assert old.as_json()["previous"] is None
    previous = new.as_json()["previous"]
    assert (previous["limits"], previous["changed"]) == (list(old.calibration.limits), changed)
    for text in (new.as_text(), text_of(new.report)):
        assert f"{changed} of {len(values)} daily values change class" in text
        assert f"{old.calibration.limits[-1]:.4g}" in text


def test_a_refit_keeps_the_period_that_was_chosen(project, tmp_path):
    first = calibrate(project, start=date(2020, 1, 1)).calibration
    assert recalibrate(project).notice is None
    again = current_calibration(project)
    assert (again.number, again.period, again.limits) == (2, first.period, first.limits)
    assert calibrate_if_needed(in_2022(tmp_path, index="hdw")).document["period"][0] == "2020-07-01"


def test_a_refit_that_would_reclass_many_days_waits_for_the_user(project, tmp_path):
    project = in_2022(tmp_path, index="fdi")
    calibrate(project, date(2019, 7, 2), date(2020, 12, 31))
    # As an earlier version saved it last year, with no word on who chose its period.
    path = project.store.calibrations.folder / "0001.json"
    saved = json.loads(path.read_text()) | {"created": "2021-01-01T00:00:00Z"}
    path.write_text(
        json.dumps({key: saved[key] for key in saved.keys() - {"chosen_period", "previous", "odd_months"}})
    )
    assert recalibration(project).is_due_at_start

    command = "`riskclass calibrate --from 2019-07-02`"
    assert command in recalibrate(project).notice.body
    assert current_calibration(project).number == 1
    assert not recalibration(project).is_due_at_start
    assert command in FireDanger().health(project).lines[-1]

    calibrate(project, date(2019, 7, 2))
    assert FireDanger().health(project).document == {"calibration": {"number": 2, "age_days": 0}}
