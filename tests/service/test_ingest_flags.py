"""A flag in one source's file withdraws the same reading from another, and stations without a position."""

import pytest

from tests.support.commands import riskclass
from tests.support.projects import ATHENS, write_config

RAW = {"type": "file", "path": "raw*.csv", "timezone": "UTC"}
FLAGS = RAW | {"path": "qc.csv", "columns": {"flag": "qc"}, "invalid": ["X"]}


def humidity_after_ingest(folder, **settings):
    config = write_config(folder, **settings)
    assert riskclass("ingest", "-c", config).status == 0
    rows = riskclass("export", "readings", "-c", config).out.splitlines()[1:]
    return {row.split(",")[1][11:13]: float(row.split(",")[3]) for row in rows}


def write_hours(path, header, cells):
    rows = (f"2021-08-03 {hour}:00,{cell}" for hour, cell in cells.items())
    path.write_text("\n".join([header, *rows, ""]))


@pytest.mark.parametrize("first", [[RAW], [FLAGS], [RAW, FLAGS], [FLAGS, RAW]])
def test_a_flag_withdraws_the_reading_whichever_file_came_first(tmp_path, first):
    write_hours(tmp_path / "raw.csv", "time,humidity", {10: 30, 11: 100, 12: 28})
    write_hours(tmp_path / "qc.csv", "time,humidity,qc", {9: "31,V", 11: "100,X", 12: "99,X"})
    humidity_after_ingest(tmp_path, sources=first)
    # At noon another instrument was flagged.
    assert humidity_after_ingest(tmp_path, sources=[FLAGS, RAW]) == {"09": 31, "10": 30, "12": 28}
    write_hours(tmp_path / "raw.csv", "time,humidity", {10: 30, 11: 100, 12: 28, 13: 27})
    assert "11" not in humidity_after_ingest(tmp_path, sources=[FLAGS, RAW])


def test_a_bad_position_matters_only_once_the_station_has_readings(tmp_path):
    settings = {"sources": [RAW], "stations": f"{ATHENS}OLD,Closed,,\n"}
    write_hours(tmp_path / "raw_LGAV.csv", "time,humidity", {10: 30})
    assert humidity_after_ingest(tmp_path, **settings) == {"10": 30}
    write_hours(tmp_path / "raw_OLD.csv", "time,humidity", {10: 40})
    refused = riskclass("ingest", "-c", tmp_path / "riskclass.yaml")
    assert "line 3, column 'lat'" in refused.err
    assert "raw_OLD.csv has readings" in refused.err


@pytest.mark.parametrize(("more", "status"), [("", 0), ("LGTS,40.52,22.97\n", 3)])
def test_unread_files_fail_the_ingest_if_a_listed_station_has_nothing(tmp_path, more, status):
    for name in ("LGAV", "Salonica"):
        write_hours(tmp_path / f"{name}.csv", "time,humidity", {12: 40, 13: 45})
    sources = [{"type": "file", "path": "[LS]*.csv"}]
    config = write_config(tmp_path, f"id,lat,lon\nLGAV,37.94,23.94\n{more}", sources=sources)
    for _ in range(2):
        result = riskclass("ingest", "-c", config)
        assert (result.status, "; 1 file was not read" in result.out) == (status, True)
        assert ("Salonica.csv. Listed stations with no readings: LGTS." in result.err) == bool(status)


def test_a_model_does_not_make_up_for_a_stations_unread_file(tmp_path):
    for name in ("LGAV", "Salonica", "model_LGAV", "model_LGTS"):
        write_hours(tmp_path / f"{name}.csv", "time,humidity", {12: 40, 13: 45})
    sources = [
        {"type": "file", "path": "[LS]*.csv"},
        {"type": "file", "path": "model_*.csv", "kind": "model"},
    ]
    config = write_config(tmp_path, "id,lat,lon\nLGAV,37.94,23.94\nLGTS,40.52,22.97\n", sources=sources)
    result = riskclass("ingest", "-c", config)
    assert (result.status, "Not read: Salonica.csv. Listed" in result.err) == (3, True)


def test_like_notes_on_many_files_are_one(tmp_path):
    for year in range(48):
        write_hours(tmp_path / f"raw{year}.csv", "time,humidity,Wind at mast", {10: "30,5"})
    said = riskclass("ingest", "-c", write_config(tmp_path, sources=[RAW]))
    assert (said.out + said.err).count("was not read") == 1
