"""Athens and Madrid in 2016, from the publishers' own files through `ingest`."""

import csv
import io
import json
from collections import Counter
from datetime import date

import pytest

from riskclass.products.air.jobs.publish import assess_day, publish_air
from riskclass.products.air.jobs.statistics import compliance, network_year
from riskclass.project import Project
from tests.support.air_faults import trial, untouched
from tests.support.commands import riskclass
from tests.support.drawing import blank_charts
from tests.support.networks import partition, sets
from tests.support.pdf import text_of
from tests.support.real_networks import ATHENS, MADRID, MARYLEBONE, ingested


@pytest.fixture(scope="module")
def athens(tmp_path_factory, shared_data):
    return ingested(tmp_path_factory.mktemp("athens"), ATHENS, shared_data)


@pytest.fixture(scope="module")
def madrid(tmp_path_factory, shared_data):
    return ingested(tmp_path_factory.mktemp("madrid"), MADRID, shared_data)


def statistics_of_2016(config):
    result = riskclass("export", "air", "-c", config, "--from", "2016-01-01", "--to", "2016-12-31")
    rows = list(csv.DictReader(io.StringIO(result.out)))
    assert {row["year"] for row in rows} == {"2016"}
    return {(row["station"], row["pollutant"], row["statistic"]): float(row["value"]) for row in rows}


def test_athens(athens):
    found = statistics_of_2016(athens)
    assert found["GR0030A", "no2", "mean"] == pytest.approx(64.25, abs=0.005)
    assert found["GR0037A", "o3", "mean"] == pytest.approx(91.09, abs=0.005)
    assert found["GR0028A", "pm10", "mean"] == pytest.approx(35.01, abs=0.005)
    assert found["GR0003A", "pm10", "days_over_50"] == 72
    assert found["GR0003A", "pm10", "exceeded_eu2008_day"] == 1


def test_athens_means_round_to_the_published_tables(athens, shared_data):
    found = statistics_of_2016(athens)
    ids = {station.name: station.id for station in Project.open(athens).stations.values()}
    pairs = []
    for table in (shared_data / "published").glob("*.csv"):
        for row in csv.DictReader(table.read_text().splitlines()):
            station = ids[row.pop("station")]
            for name, value in row.items():
                if mean := found.get((station, name.lower().replace(".", ""), "mean")):
                    pairs.append((round(mean), int(value)))
    ours, published = zip(*pairs, strict=True)
    assert len(ours) > 25
    assert ours == published


def test_madrid(madrid):
    found = statistics_of_2016(madrid)
    assert found["56", "no2", "mean"] == pytest.approx(55.62, abs=0.005)
    assert found["58", "no2", "mean"] == pytest.approx(17.97, abs=0.005)
    assert found["56", "no2", "hours_over_200"] == 46
    project = Project.open(madrid)
    verdicts = {
        (one.station.id, one.limit.period): one.verdict
        for one in compliance(project, network_year(project, 2016)).assessments
        if (one.limit.standard, one.limit.pollutant) == ("eu2008", "no2")
    }
    assert len(verdicts) == 2 * 24
    assert (verdicts["56", "hour"], verdicts["58", "year"]) == ("exceeded", "compliant")


def test_madrids_no2_episode_of_december_2016(madrid):
    products = publish_air(Project.open(madrid), date(2016, 12, 28))
    assert [path.name for path in products.files] == ["air.png", "air.pdf", "air.geojson", "air.json"]
    summary = json.loads(products.files[3].read_bytes())
    assert (summary["index"], summary["pollutant"], len(summary["stations"])) == (6, "no2", 24)
    text = text_of(products.files[1])
    assert "at Plaza Elíptica: index 6 Extremely poor, from NO₂ (208 µg/m³ at 19:00)" in text
    assert "not an official warning" in text


@blank_charts()
def test_athens_groups_cover_all_stations_and_notice_the_copies(athens):
    found = riskclass("groups", "--year", 2016, "-c", athens, "--json").json
    patision, athinas, aristotelous, piraeus = "GR0032A", "GR0002A", "GR0003A", "GR0030A"
    assert len(found["labels"]) == 14
    assert sets([patision, athinas, aristotelous, piraeus], ["GR0039A", "GR0037A"]) < partition(
        found["labels"]
    )
    assert found["copies"] == [
        {"pollutant": name, "original": aristotelous, "copies": [patision, athinas]}
        for name in ("pm10", "pm25")
    ]


@blank_charts()
def test_madrids_groups_keep_the_suburban_stations_together(madrid):
    found = riskclass("groups", "-c", madrid, "--json").json
    assert len(found["labels"]) == 24
    assert found["k"] <= 5
    assert frozenset(["24", "58", "59"]) in partition(found["labels"])
    review = found["review"]["no2"]
    assert len(review["proposed"]) == 8
    assert all(found["means"][station]["no2"] < 40.5 for station in review["proposed"])


def test_next_to_nothing_is_set_aside_of_the_untouched_records(athens, madrid):
    for config in (athens, madrid):
        assert untouched(Project.open(config))[0] < 0.0005


@pytest.mark.parametrize(
    "day",
    [date(2018, 3, 26), date(2019, 1, 29), date(2018, 12, 28), date(2020, 5, 17)],
    ids=["lasting dust", "a dust front", "wood smoke", "ozone downwind"],
)
def test_athens_episodes_keep_every_peak(athens, day):
    air = assess_day(Project.open(athens), day)
    assert air.worst.grade.band == 6
    # Athinas' ozone analyser was dead in May 2020.
    assert [one.station.name for one in air.stations if one.faults] in ([], ["Athinas"])


@pytest.mark.parametrize(
    ("day", "station", "pollutant", "peak"),
    [(date(2016, 6, 18), "Marousi", "o3", 257), (date(2018, 7, 23), "Koropi", "pm10", 268)],
    ids=["a heatwave's smog", "a gale's dust"],
)
def test_the_station_that_an_episode_hit_hardest_keeps_its_peak(athens, day, station, pollutant, peak):
    own = next(one for one in assess_day(Project.open(athens), day).stations if one.station.name == station)
    assert own.peaks[pollutant].value == pytest.approx(peak, abs=1)


def test_a_lone_kerbside_station_loses_little_but_its_zeros(tmp_path, shared_data):
    (tmp_path / "stations.csv").write_text("id,name,lat,lon\nMY1,Marylebone Road,51.5225,-0.1546\n")
    project = Project.open(ingested(tmp_path, MARYLEBONE, shared_data))
    assert untouched(project)[0] < 0.001
    assert sum(one.reason == "spike" for one in project.checked()["MY1"].verdicts) < 10


def test_seeded_faults_in_madrid_are_caught(madrid, tmp_path):
    found = sum(trial(madrid, tmp_path, 1, (2016, 2016)).values(), Counter())
    assert found["moved"] > 150
    assert found["right"] >= 0.9 * found["moved"]
