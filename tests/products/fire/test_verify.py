import numpy as np
import pandas as pd
import pytest
import yaml
from sklearn.metrics import cohen_kappa_score, roc_auc_score

from riskclass.products.fire.jobs.settings import fire_settings
from riskclass.products.fire.jobs.stations import observed_days
from riskclass.products.fire.jobs.verify import assess
from riskclass.products.fire.report.verification.output import as_json
from riskclass.products.fire.verification.holdout import season_years
from riskclass.service.ingest.job import ingest
from tests.support.commands import riskclass
from tests.support.pdf import text_of
from tests.support.projects import file_source, hourly_weather, lgav_source, open_project, write_config

SEASON = ["06-01", "08-31"]
PERCENTILES = [60, 80, 90, 97]


def verified(folder, search=False, **fire):
    project = open_project(folder, fire={"index": "fdi", "season": SEASON, "limits": "percentiles"} | fire)
    return as_json(assess(project, None, None, search), fire_settings(project))


def daily(folder, index):
    (days,) = observed_days(open_project(folder, fire={"index": index}))
    values = days.table["value"].dropna()
    return values[values.index.month.isin([6, 7, 8])]


def write_official(folder, name, classes):
    classes.rename("class").rename_axis("date").to_csv(folder / name)
    return name


def by_percentiles(values, training):
    return pd.Series(np.digitize(values, np.percentile(training, PERCENTILES)) + 1, values.index)


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    """One station over four summers, the last of them much windier, with no rain gauge."""
    folder = tmp_path_factory.mktemp("station")
    weather = hourly_weather("2018-05-25", 1200).drop(columns="rain")
    weather.loc[weather.time.dt.year == 2021, "wind_speed"] *= 1.5
    weather.to_csv(folder / "weather.csv", index=False)
    ingest(open_project(folder), None, None)
    return folder


def test_each_year_is_classed_by_the_others_and_scored_only_where_the_records_reach(folder):
    fdi, random = daily(folder, "fdi"), np.random.default_rng(0)
    ours = pd.concat(
        by_percentiles(its, fdi[fdi.index.year != year]) for year, its in fdi.groupby(fdi.index.year)
    )
    official = (by_percentiles(fdi, fdi) + random.integers(-1, 2, len(fdi))).clip(1, 5)["2019":]
    burning = (random.random(len(fdi)) < fdi / fdi.max())["2020-07":]
    fires = pd.DataFrame({"date": burning.index[burning], "area_ha": 2})
    fires.to_csv(folder / "fires.csv", index=False)
    burning = burning[fires.date.min() : fires.date.max()]

    found = verified(folder, official=write_official(folder, "noisy.csv", official), records="fires.csv")
    assert found["kappa"] == pytest.approx(cohen_kappa_score(official, ours["2019":], weights="quadratic"))
    assert found["auc"] == pytest.approx(roc_auc_score(burning, ours[burning.index]))
    assert [each["days"] for each in found["by_class"]] == np.bincount(ours[burning.index])[1:].tolist()
    missed = official.index[(official >= 4) & (ours["2019":] < 4)]
    assert [each["day"] for each in found["missed_days"]] == list(missed.date)
    rivals = {each["name"]: each for each in found["rivals"]}
    both = pd.concat([official, official.shift(freq="D")], axis=1, sort=True).dropna().to_numpy().T
    assert rivals["official yesterday"]["kappa"] == pytest.approx(
        cohen_kappa_score(*both, weights="quadratic")
    )
    assert rivals["fwi, effis"]["kappa"] is None
    assert "rain is missing" in rivals["fwi, effis"]["blank"][0]["reason"]


def test_a_clearly_better_index_is_recommended_in_lines_that_the_config_takes(folder):
    danger = -daily(folder, "angstrom")
    official = write_official(folder, "dry.csv", by_percentiles(danger, danger))
    found = verified(folder, official=official)
    assert found["recommendation"] == ["index: angstrom"]
    changed = verified(folder, official=official, **yaml.safe_load("\n".join(found["recommendation"])))
    assert changed["kappa"] == pytest.approx(found["choice"]["kappa"], abs=1e-4)  # On nearly the same days.
    assert changed["recommendation"] is None


def test_a_year_has_no_say_in_its_own_choice(folder):
    dry, windy = -daily(folder, "angstrom")[:"2018"], daily(folder, "fosberg")["2019":"2019"]
    official = pd.concat([by_percentiles(dry, dry), by_percentiles(windy, windy)])
    found = verified(folder, official=write_official(folder, "split.csv", official))
    by_year = found["choice"]["by_year"]
    assert by_year["2019"]["index"] == "angstrom" != by_year["2018"]["index"]
    assert (found["choice"]["verdict"], found["recommendation"]) == ("too few years", None)


def test_the_wide_search_finds_nothing_in_noise(folder):
    days = daily(folder, "fdi").index
    noise = pd.Series(np.random.default_rng(0).choice(5, len(days), p=[0.3, 0.3, 0.25, 0.12, 0.03]) + 1, days)
    found = verified(folder, search=True, official=write_official(folder, "noise.csv", noise))
    assert found["choice"]["tried"] > 500
    assert found["choice"]["kappa_interval"][0] < 0
    assert found["recommendation"] is None


@pytest.mark.parametrize(
    ("fire", "arguments", "status", "message"),
    [
        ({}, [], 2, "fire.records"),
        ({"records": "old.csv"}, [], 1, "`fire.records` runs from 2001-07-01"),
        ({"records": "one.csv"}, ["--to", "2018-12-31"], 1, "in other years"),
        ({"records": "one.csv", "index": "fwi"}, [], 1, "rain is missing"),
        ({"records": "absent.csv"}, [], 2, "No file matches"),
    ],
)
def test_what_cannot_be_verified_says_why(folder, fire, arguments, status, message):
    (folder / "old.csv").write_text("date,area_ha\n2001-07-01,1\n")
    (folder / "one.csv").write_text("date,area_ha\n2018-07-01,1\n")
    result = riskclass("verify", "-c", write_config(folder, fire={"season": SEASON} | fire), *arguments)
    assert result.status == status
    assert message in result.err


def test_a_record_of_one_fire_gives_a_report_that_claims_nothing(folder):
    (folder / "one.csv").write_text("date,area_ha\n2018-07-01,1\n")
    result = riskclass("verify", "-c", write_config(folder, fire={"season": SEASON, "records": "one.csv"}))
    assert "cannot be scored" in result.out
    assert "Keep the present set-up" in result.out


def test_a_season_that_crosses_the_new_year_is_held_out_whole():
    days = np.array(["2019-03-31", "2019-10-01", "2019-12-31", "2020-01-01"], "datetime64[D]")
    assert season_years(days, ("10-01", "03-31")).tolist() == [2018, 2019, 2019, 2019]


def test_attica(tmp_path, shared_data):
    greece = shared_data / "greece"
    rain = {"time": "DATE", "rain": {"name": "PRCP", "at": "06:00", "period": "24h"}}
    gauge = file_source(str(greece / "hellinikon_daily_rain.csv.gz"), station="LGAV", columns=rain)
    fire = {
        "index": "fdi",
        "season": ["06-01", "10-31"],
        "records": {"path": str(greece / "fires_2013_2024.csv.gz"), "where": {"prefecture": "ΑΤΤΙΚΗΣ"}},
        "official": {"path": str(greece / "official_classes.csv.gz"), "where": {"district": 67}},
    }
    sources = [lgav_source(shared_data), gauge]
    config = write_config(tmp_path, sources=sources, fire=fire)
    assert riskclass("ingest", "-c", config).status == 0
    found = riskclass("verify", "-c", config, "--json").json
    assert [found[score] for score in ("kappa", "auc")] == pytest.approx([0.69, 0.675], abs=0.015)
    assert (np.diff([each["fires_per_day"] for each in found["by_class"]]) > 0).all()
    assert found["official"]["alarms"]["events"] == 99
    assert "the official map is a forecast made the day before" in text_of(found["report"])
    # The rain record ends in 2020, which bars no index.
    assert not any(each["blank"] for each in found["rivals"] if each["name"].startswith(("fwi", "ffdi")))
    assert found["choice"]["left_out"] == []
    assert any("no limits are fitted on them: " in note and "FWI" in note for note in found["notes"])

    config = write_config(tmp_path, sources=sources, fire=fire | {"index": "fwi", "max_gap": 3})
    assert "153 in 2021): rain is missing" in " ".join(riskclass("verify", "-c", config).out.split())
