"""The fire summary of a month or a season."""

import io
from datetime import date

import numpy as np
import pandas as pd
import pytest
import yaml

from riskclass.products.fire.season import SeasonSummary, season_of
from riskclass.products.period import ReportPeriod, span_of
from riskclass.products.registry import PRODUCTS
from riskclass.project import Project
from tests.support.commands import riskclass
from tests.support.pdf import text_of
from tests.support.projects import hourly_weather, write_config


@pytest.fixture(scope="module")
def config(tmp_path_factory):
    folder = tmp_path_factory.mktemp("season")
    weather = hourly_weather("2022-06-01", 830)
    weather[~weather["time"].between("2024-07-10", "2024-07-13")].to_csv(folder / "weather.csv", index=False)
    (folder / "fires.csv").write_text("date,ha\n2024-06-01,1\n2024-07-20,300\n2024-07-20,12\n2024-08-31,1\n")
    fire = {
        "index": "fdi",
        "limits": [0.3, 0.6, 1, 1.5],
        "season": ["06-01", "08-31"],
        "records": {"path": "fires.csv"},
    }
    config = write_config(folder, fire=fire)
    assert riskclass("ingest", "-c", config).status == 0
    return config


def exported(config, subject, first, last):
    text = riskclass("export", subject, "--from", first, "--to", last, "-c", config).out
    return pd.read_csv(io.StringIO(text), parse_dates=["date"])


def test_a_month_agrees_with_the_exports_and_leaves_its_holes_out_of_every_year(config):
    found = riskclass("summary", "--month", "2024-07", "-c", config, "--json").json["fire"]
    areas, days = (
        exported(config, "areas", "2024-07-01", "2024-07-31"),
        exported(config, "fire", "2022-07-01", "2024-07-31"),
    )
    for area, own in areas.groupby("area"):
        assert found["areas"][area] == np.bincount(own["class"], minlength=6)[1:].tolist()
    july = days[(days["date"].dt.month == 7) & ~days["date"].dt.day.isin([10, 11, 12])]
    severe = (july["class"] >= 4).groupby(july["date"].dt.year.astype(str)).sum()
    assert found["severe_days"] == severe.to_dict()
    assert found["worst_days"][0]["class"] == areas["class"].max()
    text = text_of(found["files"][0])
    assert "No station has a value on 3 of the 31 days" in text
    assert "2 recorded fires, 312 ha" in text


def test_other_products_are_told_of_a_days_danger_and_fires(config):
    events = PRODUCTS["fire"].events_on(
        Project.open(config), [date(2024, 7, 11), date(2024, 7, 20), date(2019, 1, 1)]
    )
    number = exported(config, "fire", "2024-07-20", "2024-07-20")["class"].item()
    assert list(events) == [date(2024, 7, 11), date(2024, 7, 20)]
    assert events[date(2024, 7, 11)] == "no recorded fire"
    assert events[date(2024, 7, 20)].startswith(f"fire danger up to {number} ")
    assert events[date(2024, 7, 20)].endswith("2 recorded fires, 312 ha")


def test_a_days_fires_are_told_without_current_class_limits(config):
    settings, unfitted = yaml.safe_load(config.read_text()), config.with_stem("unfitted")
    del settings["fire"]["limits"]
    unfitted.write_text(yaml.safe_dump(settings))
    events = PRODUCTS["fire"].events_on(Project.open(unfitted), [date(2024, 7, 20)])
    assert events == {date(2024, 7, 20): "2 recorded fires, 312 ha"}


def test_a_season_with_no_values_names_the_days_that_have_them(config):
    result = riskclass("summary", "--year", "2015", "-c", config)
    assert (result.status, "There are values from 2022-06-01" in result.err) == (1, True)


def test_a_southern_season_belongs_to_the_year_in_which_it_begins():
    season = "10-01", "02-29"
    assert span_of(ReportPeriod(2022), season) == (date(2022, 10, 1), date(2023, 2, 28))
    assert [season_of(ReportPeriod(2023, month), season) for month in (1, 6, 10)] == [
        ReportPeriod(2022),
        None,
        ReportPeriod(2023),
    ]


def test_an_earlier_years_holes_do_not_read_as_safe_days():
    history = pd.DataFrame({"A": 4.0}, pd.date_range("2021-07-01", "2023-07-31"))
    history["2021-07-05":"2021-07-31"] = history["2022-07-01":"2022-07-05"] = np.nan
    july = date(2023, 7, 1), date(2023, 7, 31)
    summary = SeasonSummary(ReportPeriod(2023, 7), july, july[1], {}, history, 0, pd.DataFrame(), {}, None)
    assert summary.severe_days.iloc[-1].to_dict() == {2022: 31, 2023: 31}
