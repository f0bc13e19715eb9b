import csv
import json
from collections import Counter
from pathlib import Path

import pytest

from riskclass.cli.demo import install
from riskclass.errors import InputError
from riskclass.project import Project
from riskclass.sample import athens
from tests.support.commands import riskclass
from tests.support.pdf import first_page_of


@pytest.fixture(scope="module")
def demo(tmp_path_factory):
    folder = tmp_path_factory.mktemp("demo") / "Δοκιμή [1]"
    result = riskclass("demo", "--out", folder, "--json")
    assert result.status == 0, result.err
    return folder, result.json


def test_the_demo_publishes_fire_and_air(demo):
    folder, result = demo
    names = {path.name for path in (folder / "reports" / result["date"]).iterdir()}
    assert names >= {"fire.png", "fire.pdf", "fire.geojson", "fire.tif", "air.png", "air.pdf"}
    assert [product["subject"] for product in result["products"]] == ["fire"] * 3 + ["air"]
    assert all(Path(path).is_file() for product in result["products"] for path in product["files"])
    assert not result["missing"]
    assert not any(source["set_aside"] for source in result["sources"])


def test_the_site_leads_to_every_report(demo):
    folder, result = demo
    pages = [Path(result["site"]["page"]), *(folder / "reports" / "site").glob("*.html")]
    text = "".join(page.read_text(encoding="utf-8") for page in pages)
    for path in (folder / "reports").rglob("*.pdf"):
        assert path.relative_to(folder / "reports").as_posix() in text


def test_the_demo_day_shows_every_class_and_a_dead_station(demo):
    folder, result = demo
    day = folder / "reports" / result["date"]
    fire, air = (json.loads((day / name).read_bytes())["stations"] for name in ("fire.json", "air.json"))
    assert {station["class"] for station in fire} == {None, 1, 2, 3, 4, 5}
    assert [station["name"] for station in air if station["basis"] == "none"] == ["Liosia"]


def test_the_demo_shows_a_fault_a_trend_and_the_later_reports(demo):
    folder, result = demo
    reports = folder / "reports"
    suspect = json.loads((reports / result["date"] / "fire.json").read_bytes())["suspect"]
    assert ("LGAV", "temperature", True) in {
        (one["station"], one["variable"], one["set_aside"]) for one in suspect
    }
    assert {path.name for path in (reports / "summary" / "2025-06").glob("*.pdf")} == {"fire.pdf", "air.pdf"}
    assert list((reports / "trends").glob("trends-no2-*.pdf"))
    assert (reports / result["date"] / "fire.cap.xml").exists()


def test_only_the_real_figures_go_unmarked(demo):
    documents = list((demo[0] / "reports").rglob("*.pdf"))
    assert len(documents) >= 5
    for path in documents:
        is_marked = "synthetic sample" in first_page_of(path).lower()
        assert is_marked == ("athens-2016" not in path.parts), path


@pytest.fixture
def made(tmp_path):
    (tmp_path / "made" / "sample").mkdir(parents=True)
    (tmp_path / "made" / "sample" / "a.csv").write_text("readings")
    (tmp_path / "made" / "riskclass.yaml").write_text("config")
    return tmp_path / "made"


def contents(folder):
    return {path: (path.read_bytes(), path.stat().st_mtime_ns) for path in folder.rglob("[!.]*.*")}


def test_a_repeat_leaves_unchanged_files_and_the_users_own_alone(made, tmp_path):
    out = tmp_path / "out"
    out.mkdir()
    (out / "notes.txt").write_text("mine")
    install(made, out)
    before = contents(out)
    install(made, out)
    assert contents(out) == before
    assert len(before) == 3


def test_a_new_version_of_the_sample_replaces_the_old(made, tmp_path):
    install(made, tmp_path / "out")
    (made / "riskclass.yaml").write_text("newer")
    install(made, tmp_path / "out")
    assert (tmp_path / "out" / "riskclass.yaml").read_text() == "newer"


@pytest.mark.parametrize("own", ["riskclass.yaml", "data/log.sqlite", "reports/mine.pdf", "sample/b.csv"])
def test_a_users_project_is_refused(made, tmp_path, own):
    path = tmp_path / "out" / own
    path.parent.mkdir(parents=True)
    path.write_text("mine")
    with pytest.raises(InputError, match="is not the demo's"):
        install(made, tmp_path / "out")
    assert [found for found in (tmp_path / "out").rglob("*") if found.is_file()] == [path]


def test_a_demo_that_the_user_has_edited_is_refused(made, tmp_path):
    install(made, tmp_path / "out")
    (tmp_path / "out" / "riskclass.yaml").write_text("mine")
    with pytest.raises(InputError, match=r"riskclass\.yaml has been changed"):
        install(made, tmp_path / "out")
    assert (tmp_path / "out" / "riskclass.yaml").read_text() == "mine"


def test_the_embedded_athens_means_are_the_published_ones(demo, shared_data):
    stations = Project.open(demo[0] / "riskclass.yaml").stations
    for name, table in athens.TABLES.items():
        path = shared_data / "published" / f"athens_2016_{name.replace('-', '_')}.csv"
        header, *rows = csv.reader(path.read_text().splitlines())
        assert tuple(column.lower().replace(".", "") for column in header[1:]) == table.pollutants
        assert [[stations[code].name, *map(str, row)] for code, row in table.by_station.items()] == rows


def test_athens_falls_into_the_three_published_groups(demo):
    sizes = [sorted(Counter(report["labels"].values()).values()) for report in demo[1]["athens_2016"]]
    assert sizes == [[1, 2, 7], [2, 2, 3]]
