import csv
import json
from datetime import UTC, datetime

import numpy as np
import pytest

from riskclass.products.groups.jobs.due import report_due
from riskclass.products.registry import PRODUCTS
from riskclass.service.daemon.timetable import do_job
from riskclass.service.run import run
from tests.support.air import series
from tests.support.commands import riskclass
from tests.support.drawing import blank_charts
from tests.support.networks import partition, readings, sets, two_kinds
from tests.support.pdf import pages_of
from tests.support.projects import open_project

AWKWARD = "=1+1 #bold[$x$] {a}"


def network(folder, years, now="2030-01-01"):
    names = list(years[max(years)])
    stations = "id,name,lat,lon,type\n" + "".join(
        f"{name},{AWKWARD if name == 'rural0' else name},{38 + row / 50},{23.6 + row % 3 / 20},{name[:-1]}\n"
        for row, name in enumerate(names)
    )
    project = open_project(folder, now, stations=stations, air={})
    project.store.create()
    for name in names:
        held = [
            series(values, f"{year}-01-01", pollutant, station=name)
            for year, values_of in years.items()
            for pollutant, values in values_of[name].items()
        ]
        for one in held:
            project.store.log.set_spans(project.store.readings.write(name, [one]).spans)
    return project


def thin():
    return {name: {"no2": readings(20, seed, share=0.1)} for seed, name in enumerate(two_kinds())}


@pytest.fixture(scope="module")
def issued(tmp_path_factory):
    folder, before, now = tmp_path_factory.mktemp("groups"), two_kinds(), two_kinds(seed=1)
    now["rural2"]["no2"] = readings(60, 70)
    del before["rural2"]["no2"], now["rural2"]["o3"]
    project = network(folder, {2021: before, 2022: now, 2023: thin()})
    return project, riskclass("groups", "-c", folder / "riskclass.yaml", "--json").json


def test_the_latest_year_with_enough_data_is_reported(issued):
    _, found = issued
    assert (found["year"], found["k"]) == (2022, 2)
    assert partition(found["labels"]) == sets(
        ["rural0", "rural1"], ["rural2", "traffic0", "traffic1", "traffic2"]
    )
    assert list(found["placed"]) == list(found["change"]["moved"]) == ["rural2"]
    assert found["official_types"]["mislabelled"] == {"rural2": {"type": "rural", "resembles": "traffic"}}


def test_page_one_gives_the_finding_and_names_stay_text(issued):
    first, *rest = pages_of(issued[0].config.reports / "groups" / "2022" / "groups.pdf")
    for words in ("6 stations fall into 2 groups", "rural2 changed group since 2021", "mislabelled", AWKWARD):
        assert words in first
    order = [first.index(lead) for lead in ("Exceedances.", "Suspect instruments.", "2 groups", "Closure")]
    assert order == sorted(order)
    assert "Compliance" in rest[0]
    for words in (
        "Dendrogram",
        "Tukey",
        "descriptive only",
        "Compliance",
        "Agglomeration",
        "Distance matrix",
    ):
        assert words in " ".join(rest)


def test_the_files_beside_the_report_agree_with_it(issued):
    project, found = issued
    folder = project.config.reports / "groups" / "2022"
    rows = list(csv.DictReader((folder / "groups.csv").read_text("utf-8-sig").splitlines()))
    points = json.loads((folder / "groups.geojson").read_text("utf-8"))["features"]
    assert {row["station"]: int(row["group"]) for row in rows} == found["labels"]
    assert {one["properties"]["station"]: one["properties"]["group"] for one in points} == found["labels"]
    assert points[0]["geometry"]["coordinates"] == [23.6, 38]
    assert (rows[0]["name"], rows[2]["status"], rows[2]["o3_mean"]) == (f"'{AWKWARD}", "placed", "")


def test_a_new_station_is_placed_in_the_saved_groups(issued, tmp_path):
    project, found = issued
    (tmp_path / "new.csv").write_text("name,no2\nkerb,55\nfield,11\n")
    saved = project.config.reports / "groups" / "2022" / "centres.json"
    placed = riskclass("cluster", tmp_path / "new.csv", "--id", "name", "--place-in", saved, "--json").json
    assert placed["labels"] == {"kerb": found["labels"]["traffic0"], "field": found["labels"]["rural0"]}


def test_nothing_is_due_once_the_latest_full_year_has_its_report(issued):
    assert report_due(issued[0]) is None


@blank_charts()
def test_a_report_is_due_when_the_year_ends_even_if_a_provisional_one_exists(tmp_path, monkeypatch):
    project = network(tmp_path, {2023: two_kinds(["no2"])}, now="2023-12-31")
    assert report_due(project) is None
    summary = project.config.reports / "groups" / "2023" / "summary.json"
    summary.parent.mkdir(parents=True)
    summary.write_text('{"finished": false}')
    later = type(project)(project.config, lambda: datetime(2024, 1, 2, tzinfo=UTC))
    monkeypatch.setattr("riskclass.service.rounds.read_sources", lambda project: [])
    assert run(later).as_json()["groups"]["year"] == 2023
    assert report_due(later) is None


@blank_charts()
def test_the_daemon_issues_the_report_once_and_puts_it_on_the_site(tmp_path):
    project = network(tmp_path, {2023: two_kinds(["no2"])})
    do_job(PRODUCTS["groups"].job(project), project)
    pdf = project.config.reports / "groups" / "2023" / "groups.pdf"
    written = pdf.stat().st_mtime_ns
    assert "groups/2023/groups.pdf" in (project.config.reports / "index.html").read_text("utf-8")
    do_job(PRODUCTS["groups"].job(project), project)
    assert pdf.stat().st_mtime_ns == written


@blank_charts()
def test_groups_of_profiles_are_described_by_their_shapes(tmp_path):
    hours = np.arange(8760) % 24
    swings = {"flat0": 0.02, "flat1": 0.04, "peaked0": 0.5, "peaked1": 0.52}
    levels = {name: {"no2": 30 * (1 + swing * np.cos(np.pi * hours / 12))} for name, swing in swings.items()}
    network(tmp_path, {2023: levels})
    found = riskclass("groups", "-c", tmp_path / "riskclass.yaml", "--features", "profiles", "--json").json
    means = [row["mean"] for row in found["descriptives"] if row["variable"] == "NO₂ daily swing"]
    assert sorted(means) == pytest.approx([6, 102])


@pytest.mark.parametrize(
    ("options", "status", "words"),
    [
        (["--year", 2023], 1, "at least 75 % of 2023"),
        (["--year", 1999], 1, "2021 to 2023"),
        (["--k", "many"], 2, "range such as 2-6"),
        (["--method", "wrd"], 2, "Did you mean 'ward'"),
        (["--features", "correlation", "--columns", "type"], 2, "takes no `columns`"),
    ],
)
def test_what_cannot_be_done_is_explained(issued, options, status, words):
    result = riskclass("groups", "-c", issued[0].config.data.parent / "riskclass.yaml", *options)
    assert result.status == status
    assert words in result.err
