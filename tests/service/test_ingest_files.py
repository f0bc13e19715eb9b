import os
import shutil
import subprocess
import sys

import pandas as pd
import pytest

from riskclass.service.ingest.job import ingest
from riskclass.service.ingest.ledger import Recipe
from tests.support.commands import riskclass
from tests.support.projects import ATHENS, file_source, hourly_weather, open_project, write_config

TWO_STATIONS = ATHENS + "LGTS,Thessaloniki,40.52,22.97\n"


@pytest.fixture
def weather(tmp_path):
    table = hourly_weather("2020-12-29", 6).drop(columns="rain")
    table.to_csv(tmp_path / "weather.csv", index=False)
    return table


def ingested(folder, *options, **settings):
    return riskclass("ingest", "--json", "-c", write_config(folder, **settings), *options).json["sources"][0]


def exported(folder):
    return riskclass("export", "readings", "-c", folder / "riskclass.yaml").out


def snapshot(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def test_an_ingest_of_csv_starts_without_the_libraries_that_it_does_not_need(tmp_path, weather):
    command = [sys.executable, "-X", "importtime", "-m", "riskclass", "ingest", "-c", write_config(tmp_path)]
    done = subprocess.run(command, capture_output=True, text=True, check=True)
    loaded = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
    assert loaded & {"pyarrow", "pandas", "numba", "scipy", "chardet"} == {"pyarrow"}


def test_readings_come_back_out_as_they_went_in(tmp_path, weather):
    assert ingested(tmp_path)["added"] == 3 * len(weather)
    header, first, *_ = exported(tmp_path).splitlines()
    assert header == "station,time,variable,value"
    assert first == f"LGAV,2020-12-29T00:00:00Z,temperature,{weather.temperature[0]:g}"


def test_an_unchanged_file_is_not_read_again(tmp_path, weather, monkeypatch):
    ingested(tmp_path)
    monkeypatch.setattr("riskclass.service.ingest.ledger.Recipe.read", None)
    assert ingested(tmp_path)["added"] == 0


def test_a_file_is_not_read_again_when_its_neighbour_is_new(tmp_path, weather, monkeypatch):
    settings, read = {"sources": [file_source("w*.csv")]}, []
    ingested(tmp_path, **settings)
    hourly_weather("2021-02-01", 1).drop(columns="rain").to_csv(tmp_path / "w2.csv", index=False)
    original = Recipe.read
    monkeypatch.setattr(
        Recipe, "read", lambda self, path, saved: read.append(path.name) or original(self, path, saved)
    )
    assert riskclass("ingest", "--json", "-c", tmp_path / "riskclass.yaml").json["sources"][0]["added"] == 72
    assert read == ["w2.csv"]


@pytest.mark.parametrize(("stored", "unwanted"), [(False, "matplotlib"), (True, "numpy")])
def test_ingest_loads_only_what_it_needs(tmp_path, weather, stored, unwanted):
    config = write_config(tmp_path)
    if stored:
        riskclass("ingest", "-c", config)
    command = [sys.executable, "-X", "importtime", "-m", "riskclass", "ingest", "-c", config]
    imported = subprocess.run(command, capture_output=True, text=True, check=True).stderr.split()
    assert "riskclass.service.ingest.job" in imported
    assert unwanted not in imported


def test_going_back_to_earlier_settings_after_a_partial_ingest_restores_the_readings(tmp_path, weather):
    ingested(tmp_path)
    config, before = tmp_path / "riskclass.yaml", exported(tmp_path)
    right = config.read_text()
    config.write_text(right.replace("km/h", "m/s"))
    assert riskclass("ingest", "-c", config, "--to", "2021-01-01").status == 0
    assert exported(tmp_path) != before
    config.write_text(right)
    riskclass("ingest", "-c", config)
    assert exported(tmp_path) == before


def test_a_new_value_replaces_the_old_and_absence_deletes_nothing(tmp_path, weather):
    ingested(tmp_path)
    weather.loc[100, "temperature"] += 1
    weather[50:].to_csv(tmp_path / "weather.csv", index=False)
    result = ingested(tmp_path)
    assert (result["added"], result["replaced"], result["withdrawn"]) == (0, 1, 0)


def test_a_span_of_days_does_not_mark_the_file_as_read(tmp_path, weather):
    assert ingested(tmp_path, "--from", "2020-12-31", "--to", "2020-12-31")["added"] == 3 * 24
    assert ingested(tmp_path)["added"] == 3 * (len(weather) - 24)


@pytest.mark.parametrize(
    "mistake",
    [
        {"timezone": "Asia/Kolkata"},
        {"station": "LGTS"},
        {"columns": {"wind_speed": {"name": "wind_speed", "unit": "kt"}}},
        {"timezone": "Asia/Tokyo", "path": "p*.csv"},
    ],
    ids=["zone", "station", "unit", "zone and path"],
)
def test_fixing_a_source_gives_the_store_of_a_fresh_start(tmp_path, weather, mistake):
    right = file_source("part*.csv", station="LGAV")
    for folder in (tmp_path / "fixed", tmp_path / "fresh"):
        folder.mkdir()
        weather[:70].to_csv(folder / "part1.csv", index=False)
        weather[70:].to_csv(folder / "part2.csv", index=False)
    ingested(tmp_path / "fixed", stations=TWO_STATIONS, sources=[right | mistake])
    assert ingested(tmp_path / "fixed", stations=TWO_STATIONS, sources=[right])["notes"] == []
    ingested(tmp_path / "fresh", stations=TWO_STATIONS, sources=[right])
    fixed, fresh = (
        {path.relative_to(folder): content for path, content in snapshot(folder).items()}
        for folder in (tmp_path / "fixed/data/readings", tmp_path / "fresh/data/readings")
    )
    assert fixed == fresh


def test_rows_that_the_file_no_longer_holds_are_kept_and_reported(tmp_path, weather):
    ingested(tmp_path, sources=[file_source(timezone="Etc/GMT-2")])
    weather[48:].to_csv(tmp_path / "weather.csv", index=False)
    assert "144 stored readings are no longer in" in ingested(tmp_path)["notes"][0]
    assert len(exported(tmp_path).splitlines()) == 1 + 3 * len(weather)


def test_taking_a_station_off_the_list_loses_none_of_its_readings(tmp_path, weather):
    both = pd.concat([weather.assign(station="LGAV"), weather.assign(station="LGTS")])
    both.to_csv(tmp_path / "weather.csv", index=False)
    ingested(tmp_path, stations=TWO_STATIONS)
    assert ingested(tmp_path, stations=ATHENS)["withdrawn"] == 0


def test_a_file_rewritten_with_its_old_size_and_date_is_read_again(tmp_path, weather):
    ingested(tmp_path)
    path = tmp_path / "weather.csv"
    before = path.stat()
    weather.assign(humidity=weather.humidity[::-1].to_numpy()).to_csv(path, index=False)
    os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))
    assert ingested(tmp_path)["replaced"] > 0


@pytest.mark.parametrize(
    "spoil",
    [
        lambda table: "",
        lambda table: table.drop(columns="wind_speed").to_csv(index=False),
        lambda table: table.assign(temperature=table.temperature * 1.8 + 32).to_csv(index=False),
    ],
    ids=["empty", "missing column", "wrong unit"],
)
def test_a_bad_file_gives_one_message_and_leaves_the_store_as_it_was(tmp_path, weather, spoil):
    config = write_config(tmp_path, sources=[file_source("w*.csv", station="LGAV")])
    riskclass("ingest", "-c", config)
    before = snapshot(tmp_path / "data")
    hourly_weather("2021-02-01", 3).to_csv(tmp_path / "weather_good.csv", index=False)
    (tmp_path / "weather_spoilt.csv").write_text(spoil(weather))
    result = riskclass("ingest", "-c", config)
    assert (result.status, result.out) == (2, "")
    assert "weather_spoilt.csv" in result.err
    assert snapshot(tmp_path / "data") == before


def test_unattended_a_bad_file_stops_no_other(tmp_path, weather):
    (tmp_path / "wa.csv").write_text("")
    project = open_project(
        tmp_path, sources=[file_source("missing.csv"), file_source("w*.csv", station="LGAV")]
    )
    missing, partly_bad = ingest(project, skip_bad_files=True)
    assert "missing.csv" in missing.error
    assert "wa.csv" in partly_bad.error
    assert partly_bad.change.added == 3 * len(weather)
    assert all(outcome.is_failing for outcome in project.store.log.outcomes())


def test_a_later_files_corrections_stand_when_an_earlier_file_grows(tmp_path, weather):
    settings = {"sources": [file_source("w*.csv", station="LGAV")]}
    weather[:100].to_csv(tmp_path / "weather.csv", index=False)
    ingested(tmp_path, **settings)
    weather[40:41].assign(temperature=29.25).to_csv(tmp_path / "w_corrections.csv", index=False)
    assert ingested(tmp_path, **settings)["replaced"] == 1
    weather.to_csv(tmp_path / "weather.csv", index=False)
    assert ingested(tmp_path, **settings)["replaced"] == 0
    assert ingested(tmp_path, stations=TWO_STATIONS, **settings)["replaced"] == 0
    assert "temperature,29.25" in exported(tmp_path)


def test_renaming_a_misnamed_file_moves_its_readings(tmp_path, weather):
    settings = {"stations": TWO_STATIONS, "sources": [file_source("L*.csv")]}
    misnamed = (tmp_path / "weather.csv").rename(tmp_path / "LGAV.csv")
    ingested(tmp_path, **settings)
    misnamed.rename(tmp_path / "LGTS.csv")
    ingested(tmp_path, **settings)
    assert {line[:4] for line in exported(tmp_path).splitlines()[1:]} == {"LGTS"}


def test_deleted_readings_are_read_again(tmp_path, weather):
    ingested(tmp_path)
    shutil.rmtree(tmp_path / "data" / "readings")
    assert ingested(tmp_path)["added"] == 3 * len(weather)


def test_exported_rain_counts_once(tmp_path):
    hourly_weather("2021-01-01", 3).assign(rain=0.5).to_csv(tmp_path / "weather.csv", index=False)
    (tmp_path / "gauge.csv").write_text("date,rain\n2021-01-02,20\n")
    gauge = file_source("gauge.csv", columns={"rain": {"name": "rain", "at": "09:00", "period": "24h"}})
    ingested(tmp_path, sources=[gauge, file_source()])
    amounts = [float(line.split(",")[-1]) for line in exported(tmp_path).splitlines() if ",rain," in line]
    assert sum(amounts) == 20 + 48 * 0.5


def test_readings_that_outgrow_memory_are_stored_alike(tmp_path, weather, monkeypatch):
    settings = {"stations": TWO_STATIONS}
    both = pd.concat([weather.assign(station="LGAV"), weather[1:].assign(station="LGTS")])
    exports = []
    for room in (10**9, 10_000, 0):  # For both stations, for one, and for neither.
        monkeypatch.setattr("riskclass.store.staging.MEMORY_BYTES", room)
        (folder := tmp_path / str(room)).mkdir()
        both.to_csv(folder / "weather.csv", index=False)
        assert ingested(folder, **settings)["added"] == 3 * len(both)
        exports.append(exported(folder))
    assert exports[0] == exports[1] == exports[2]
