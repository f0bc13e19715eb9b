import doctest
import io
import shutil
from datetime import date

import pandas as pd
import pytest
from matplotlib.figure import Figure

import riskclass
from riskclass import api
from riskclass.errors import DamagedError, InputError, NoDataError
from tests.support.commands import riskclass as command
from tests.support.projects import hourly_weather, write_config


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("api")
    rush_hours = [20.0, 22, 25, 28, 35, 41, 39, 36, 33, 30, 27, 24]
    weather = hourly_weather("2023-01-01", 731).assign(no2=rush_hours * 2 * 731)
    weather.to_csv(folder / "weather.csv", index=False)
    config = write_config(folder, fire={"limits": [0.3, 0.6, 1, 1.5], "also": ["hdw"]}, air={})
    assert command("ingest", "-c", config).status == command("calibrate", "-c", config).status == 0
    return folder


@pytest.fixture
def project(folder):
    return riskclass.open(folder)


@pytest.mark.parametrize(
    ("method", "subject"), [("readings", "readings"), ("fire_days", "fire"), ("air_statistics", "air")]
)
def test_a_table_equals_its_export(project, folder, method, subject):
    table = getattr(project, method)("2024-03-01", date(2024, 3, 20))
    text = command(
        "export", subject, "--from", "2024-03-01", "--to", "2024-03-20", "-c", folder / "riskclass.yaml"
    ).out
    exported = pd.read_csv(
        io.StringIO(text), parse_dates=[name for name in ("time", "date") if name in table]
    )
    assert len(table) > 5
    pd.testing.assert_frame_equal(table, exported.astype(table.dtypes), atol=1e-6)


def test_filters_take_one_name_or_several_and_an_empty_result_keeps_its_columns(project):
    day = pd.Timestamp("2024-07-02")
    assert set(project.readings(day, day, variables=["rain", "no2"], stations="LGAV")["variable"]) == {
        "rain",
        "no2",
    }
    for empty, columns in [
        (project.readings("2030-01-01"), 4),
        (project.readings(stations=[]), 4),
        (project.fire_days(end="2000-01-01"), 5),
        (project.air_statistics(2030), 5),
    ]:
        assert empty.shape == (0, columns)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"stations": "LGAW"}, "no station 'LGAW'. Did you mean 'LGAV'"),
        ({"variables": "wind"}, "no variable 'wind'"),
        ({"start": "02/07/2024"}, "year-month-day"),
        ({"start": "2024-07-02", "end": "2024-07-01"}, "is after the end"),
    ],
)
def test_a_bad_filter_is_named(project, arguments, message):
    with pytest.raises(InputError, match=message):
        project.readings(**arguments)


def test_a_map_is_a_figure_and_publishes_nothing(project, folder):
    assert isinstance(project.fire_map(date(2024, 7, 15)), Figure)
    assert not (folder / "reports" / "2024-07-15").exists()
    with pytest.raises(NoDataError):
        project.fire_map("2030-01-01")


@pytest.mark.parametrize("method", ["readings", "fire_days", "air_statistics", "trends", "fire_map"])
def test_a_store_that_loses_a_file_while_it_is_open_is_refused(folder, tmp_path, method):
    project = riskclass.open(shutil.copytree(folder, tmp_path / "copy"))
    next(tmp_path.glob("copy/data/readings/*/2023.parquet")).unlink()
    with pytest.raises(DamagedError, match=r"2023\.parquet is missing"):
        getattr(project, method)()


def test_the_examples_run(project, folder, monkeypatch):
    monkeypatch.chdir(folder)
    names = {"riskclass": riskclass, "project": project}
    for outcome in (
        doctest.testmod(api, extraglobs=names),
        doctest.testfile("../docs/python.md", extraglobs=names, optionflags=doctest.NORMALIZE_WHITESPACE),
    ):
        assert (outcome.failed, outcome.attempted > 5) == (0, True)
