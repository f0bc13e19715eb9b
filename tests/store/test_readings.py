import errno
import os
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from riskclass.atomic import write_together
from riskclass.errors import InputError, RiskclassError
from riskclass.readings import Series
from riskclass.store import Store
from riskclass.store.cache import StationCache
from riskclass.store.readings import Readings

NEW_YEARS_EVE = np.datetime64("2020-12-31T20:00:00")


def series(hours, values, station="A", source="file", **rest):
    time = NEW_YEARS_EVE + np.array(hours, "timedelta64[h]")
    return Series(source, station, "temperature", time, np.array(values, float), **rest)


def as_dict(stored):
    return {
        int((time - NEW_YEARS_EVE) / np.timedelta64(1, "h")): value
        for one in stored
        for time, value in zip(one.time, one.value, strict=True)
    }


@given(st.lists(st.dictionaries(st.integers(0, 8), st.sampled_from([1.5, -2.0, np.nan])), max_size=4))
def test_writes_behave_like_updates_of_a_dictionary(tmp_path_factory, writes):
    readings, expected = Readings(tmp_path_factory.mktemp("store")), {}
    for write in writes:
        before = len(expected)
        change = readings.write("A", [series(sorted(write), [write[hour] for hour in sorted(write)])])
        expected = {hour: value for hour, value in (expected | write).items() if not np.isnan(value)}
        assert change.added - change.withdrawn == len(expected) - before
    assert as_dict(readings.read("A")) == expected


def test_writing_the_same_again_touches_no_file(tmp_path):
    readings = Readings(tmp_path)
    readings.write("A", [series([0, 5], [1, 2])])
    before = {path: path.stat().st_mtime_ns for path in tmp_path.rglob("*.parquet")}
    change = readings.write("A", [series([0, 5], [1, 2])])
    assert (change.added, change.replaced, change.withdrawn) == (0, 0, 0)
    assert len(before) == 2
    assert {path: path.stat().st_mtime_ns for path in tmp_path.rglob("*.parquet")} == before


def test_a_forecast_never_overwrites_an_observation(tmp_path):
    readings = Readings(tmp_path)
    readings.write("A", [series([0], [1]), series([0], [9], issued=NEW_YEARS_EVE - 3600)])
    assert as_dict(readings.read("A")) == {0: 1}
    (forecast,) = readings.read("A", forecasts=True)
    assert (forecast.value[0], forecast.issued) == (9, NEW_YEARS_EVE - 3600)


def test_reading_a_span_includes_its_start_and_not_its_end(tmp_path):
    readings = Readings(tmp_path)
    readings.write("A", [series(range(8), range(8))])
    assert list(as_dict(readings.read("A", None, NEW_YEARS_EVE + 7200, NEW_YEARS_EVE + 5 * 3600))) == [
        2,
        3,
        4,
    ]


def test_station_names_choose_no_path_and_do_not_collide(tmp_path):
    readings, names = Readings(tmp_path / "store"), ["../a", "a", "A", "Σέρρες", "Αθήνα", "x" * 500]
    for value, name in enumerate(names):
        readings.write(name, [series([0], [value], name)])
    assert [readings.read(name)[0].value[0] for name in names] == list(range(len(names)))
    assert [path.name for path in tmp_path.iterdir()] == ["store"]


def test_files_are_plain_parquet_for_other_programs(tmp_path):
    Readings(tmp_path).write("A", [series([0], [1.5], period=600)])
    (row,) = pd.read_parquet(next(tmp_path.rglob("*.parquet"))).to_dict("records")
    assert (row["source"], row["variable"], row["period"], row["value"]) == ("file", "temperature", 600, 1.5)
    assert row["time"] == pd.Timestamp("2020-12-31T20:00Z")


def test_a_damaged_file_is_named_and_not_overwritten(tmp_path):
    readings = Readings(tmp_path)
    readings.write("A", [series([0], [1])])
    path = next(tmp_path.rglob("*.parquet"))
    path.write_bytes(path.read_bytes()[:100])
    with pytest.raises(RiskclassError, match=r"2020\.parquet is damaged"):
        readings.write("A", [series([1], [1])])
    assert path.stat().st_size == 100


def test_a_store_from_a_later_version_is_refused(tmp_path):
    (tmp_path / "FORMAT").write_text("99\n")
    with pytest.raises(InputError, match="format 99"):
        Store(tmp_path)


def test_a_derived_table_is_rebuilt_from_the_earliest_change_only(tmp_path):
    readings, calls = Readings(tmp_path), []

    def rebuild(old, since):
        calls.append(since)
        return [{"calls": np.array([len(calls)])}]

    readings.write("A", [series([0, 1, 2, 6], [1, 1, 1, 1])])
    assert [StationCache(tmp_path, "A").derived("settings", rebuild)[0]["calls"][0] for _ in range(2)] == [
        1,
        1,
    ]
    readings.write("A", [series([0, 2], [1, 5])])
    readings.write("A", [series([6], [5])])
    StationCache(tmp_path, "A").derived("settings", rebuild)
    StationCache(tmp_path, "A").derived("other settings", rebuild)
    assert calls == [None, NEW_YEARS_EVE + 7200, None]


def test_writers_at_once_lose_nothing(tmp_path):
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(lambda hour: Readings(tmp_path).write("A", [series([hour], [hour])]), range(16)))
    assert as_dict(Readings(tmp_path).read("A")) == {hour: hour for hour in range(16)}


def test_readers_during_writes_get_whole_data(tmp_path):
    def rewrite():
        for version in range(1, 60):
            length = 1000 + 50 * version
            Readings(tmp_path).write("A", [series(range(4, 4 + length), [version] * length)])

    versions = set()
    with ThreadPoolExecutor(1) as pool:
        writing = pool.submit(rewrite)
        while not writing.done():
            for one in Readings(tmp_path).read("A"):
                (version,) = set(one.value)
                assert len(one) == 1000 + 50 * version
                versions.add(version)
    writing.result()
    assert len(versions) > 1


def test_files_written_together_all_stay_as_they_were_if_one_cannot_be_synced(tmp_path, monkeypatch):
    paths = [tmp_path / name for name in "abc"]
    write_together(dict.fromkeys(paths, b"old"))
    syncs = iter([None])

    def sync_once(_):
        if next(syncs, "full"):
            raise OSError(errno.ENOSPC, "")

    monkeypatch.setattr(os, "fsync", sync_once)
    with pytest.raises(OSError, match=r"No space left.*b'"):
        write_together(dict.fromkeys(paths, b"new"))
    assert {path: path.read_bytes() for path in tmp_path.iterdir()} == dict.fromkeys(paths, b"old")
