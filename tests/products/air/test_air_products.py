import json
from datetime import UTC, date, datetime

import numpy as np
import pytest

from riskclass.errors import NoDataError
from riskclass.products.air.jobs.publish import last_air_day, publish_air
from riskclass.readings import HOUR
from riskclass.render.palette import NO_DATA
from riskclass.service.site import refresh_site
from riskclass.stations import Station
from riskclass.store import partition
from tests.support.air import ATHENS, project_with, series
from tests.support.pdf import text_of

DAY = date(2023, 7, 10)


def day_of(station, start="2023-07-10", source="file", **levels):
    return [
        series([level] * 24, start, name, station=station, source=source) for name, level in levels.items()
    ]


def test_every_product_tells_measured_modelled_and_unknown_apart(tmp_path):
    readings = [
        *day_of("A", no2=10.04, o3=190, pm10=10),
        *day_of("B", no2=4),
        *day_of("C", source="model", no2=5, o3=250, pm25=3),
    ]
    project = project_with(tmp_path, readings, "looks: {watermark: exercise}")
    products = publish_air(project, DAY)
    folder = project.folder_of(DAY)
    assert set(folder.iterdir()) == set(products.files)

    features = json.loads((folder / "air.geojson").read_bytes())["features"]
    found = [
        [one["properties"][key] for key in ("station", "index", "pollutant", "basis")] for one in features
    ]
    assert found == [["C", 6, "o3", "model"], ["A", 6, "o3", "measured"], ["B", None, None, "measured"]]
    assert [one["properties"]["at_least"] for one in features] == [6, 6, 1]
    assert features[2]["properties"]["colour"] == NO_DATA
    assert features[0]["geometry"]["coordinates"] == [23.88, 37.9]

    summary = json.loads((folder / "air.json").read_bytes())
    assert summary["watermark"] == features[0]["properties"]["watermark"] == "exercise"
    assert summary["headline"].startswith("With model values, the worst air is at Gamma")
    assert [(one["station"], one["kind"]) for one in summary["thresholds"]] == [
        ("A", "information"),
        ("A", "limit"),
    ]

    text = text_of(folder / "air.pdf")
    for words in (
        "Air quality: Attica",
        "Gamma †",
        "Beta 1+ Incomplete",
        "No PM10 / PM2.5: Beta.",
        "10.1 190 10",
    ):
        assert words in text


def test_the_site_names_what_a_station_lacks(tmp_path):
    project = project_with(tmp_path, day_of("A", no2=4), now=datetime(2023, 7, 11, tzinfo=UTC))
    publish_air(project, DAY)
    refresh_site(project)
    pages = "".join(path.read_text() for path in tmp_path.rglob("*.html"))
    assert "Missing, wholly or in part: O₃, PM10/PM2.5." in pages


def test_a_day_without_data_writes_nothing(tmp_path):
    with pytest.raises(NoDataError):
        publish_air(project_with(tmp_path, day_of("A", co=1)), DAY)
    assert not (tmp_path / "reports").exists()


def test_a_day_reads_no_other_year(tmp_path, monkeypatch):
    project = project_with(tmp_path, [series(np.full(8760 * 9, 70), "2016-01-01")])
    project.checked()
    opened, read = set(), partition.read
    monkeypatch.setattr(partition, "read", lambda path, station: opened.add(path.stem) or read(path, station))
    assert publish_air(project, DAY).summary["index"] == 4
    assert opened == {"2023"}


def test_the_last_day_may_be_a_models(tmp_path):
    project = project_with(tmp_path, day_of("A", no2=1) + day_of("B", "2023-07-12", "model", o3=1))
    assert last_air_day(project) == date(2023, 7, 12)


@pytest.mark.parametrize(("hours", "period", "last"), [(26, 1, 10), (36, 1, 11), (2, 1, 10), (2, 24, 11)])
def test_a_few_hours_past_midnight_are_not_the_archives_last_day(tmp_path, hours, period, last):
    project = project_with(tmp_path, [series([20] * hours, "2023-07-10", period=period * HOUR)])
    assert last_air_day(project) == date(2023, 7, last)


def test_a_network_too_thin_for_the_index_is_still_told_its_worst_value(tmp_path):
    project = project_with(tmp_path, day_of("A", pm10=10) + day_of("B", pm10=30))
    summary = publish_air(project, DAY).summary
    assert summary["index"] is None
    assert "cannot be called good. The worst value is at Beta: PM10 (30 " in summary["headline"]


def test_a_town_across_a_border_is_named_after_its_areas(tmp_path):
    region = project_with(tmp_path, []).region
    thebes = Station("T", "Thebes", 38.32, 23.32, "Europe/Athens")
    assert region.name_for([ATHENS, thebes], "en") == "Attica and Central Greece, Greece"
