import os
from datetime import UTC, datetime, timedelta
from zoneinfo import ZoneInfo

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pydantic import ValidationError

from riskclass.config.file_presets import FILE_PRESETS
from riskclass.config.files import FileSource
from riskclass.errors import InputError
from riskclass.sources.files import spool
from riskclass.sources.files.timing import to_utc
from riskclass.sources.tables import NothingToReadError, delimited
from tests.support.file_source import ATHENS, TWO_STATIONS, plain, read_all

NOON = "2024-07-23T12:00"


@pytest.fixture
def read(tmp_path):
    def read(text, stations=ATHENS, file="readings.csv", **settings):
        (tmp_path / file).write_text(text.replace(" / ", "\n"))
        return read_all(tmp_path / file, stations, **settings)

    return read


@pytest.mark.parametrize(
    ("text", "settings"),
    [
        ("time,temperature / 2024-07-23 15:00,35", {}),
        ("Time (UTC),Temp (°F) / 2024-07-23 12:00,95", {}),
        ("time,temp_f / 2024-07-23 12:00Z,95", {"timezone": "Asia/Tokyo"}),
        ("time,T / ,K / 2024-07-23 14:00,308.15", {"timezone": "standard"}),
        ("Ημερομηνία;Ώρα;Θερμοκρασία / 23/7/2024;3:00 μμ;35,0", {}),
        ("date,hour,temperature / 2024-07-23,1730,35", {"timezone": "UTC+5:30"}),
        ("date,time,temperature / 2024-07-23,0.625,35", {}),
        ("year,month,day,hour,minute,temperature / 2024,7,23,15,0,35", {}),
        ("a,b,c / 2024-07-23,15:00,35", {"columns": {"time": ["a", "b"], "temperature": "c"}}),
        ("date,t3 / 2024-07-23,35", {"columns": {"temperature": {"name": "t3", "at": "15:00"}}}),
        ("time,parameter,value,unit / 2024-07-23 15:00,Air temperature,95,degF", {}),
        ("time,x / 2024-07-23 15:00,35", {"columns": {"value": "x"}, "variable": "temperature"}),
        ("time,Athens Airport / 2024-07-23 15:00,35", {"variable": "temperature"}),
        ("No,time,temperature / 1,2024-07-23 15:00,20 / 2,2024-07-23 15:00,35 / 3,2024-07-23 15:00,", {}),
    ],
)
def test_one_reading_in_many_layouts(read, text, settings):
    assert plain(read(text, **settings)) == {("LGAV", "temperature", 0): {NOON: 35}}


@pytest.mark.parametrize(
    ("header", "variable", "value"),
    [
        ("Wind speed (m/s)", "wind_speed", 36),
        ("wind_kt", "wind_speed", 18.52),
        ("Ταχύτητα ανέμου [km/h]", "wind_speed", 10),
        ("Wind in km/h", "wind_speed", 10),
        ("RH %", "humidity", 10),
        ("Dew point", "dew_point", 10),
        ("PM 2.5", "pm25", 10),
        ("PM2_5", "pm25", 10),
        ("NO₂ (µg/m³)", "no2", 10),
        ("NO", "no", 10),
        ("Ozone ppb", "o3", 19.9535),
        ("CO (ug/m3)", "co", 0.01),
    ],
)
def test_usual_headers(read, header, variable, value):
    (series,) = read(f"time,{header} / 2024-07-23 15:00,10").series
    assert (series.variable, series.value[0]) == (variable, pytest.approx(value, abs=1e-4))


def test_a_likely_column_that_is_left_unread_is_named(read):
    (note,) = read("time,t,Humidity outside / 2024-07-23 15:00,1,2").notes
    assert "'Humidity outside' was not read" in note


def test_stations_match_by_id_or_name(read):
    rows = "station,time,t / lgav,{0},1 / 7,{0},2 / ΘΕΣΣΑΛΟΝΙΚΗ,{1},3 / Volos,{0},oops"
    batch = read(rows.format("2024-07-23 15:00", "2024-07-23 16:00"), TWO_STATIONS)
    assert plain(batch) == {
        ("LGAV", "temperature", 0): {NOON: 1},
        ("007", "temperature", 0): {NOON: 2, "2024-07-23T13:00": 3},
    }
    assert batch.notes == ["readings.csv: left out 1 rows of unlisted stations: Volos."]


def test_the_file_name_gives_the_station_but_a_month_does_not(read):
    text = "time,t / 2024-07-23 15:00,1"
    assert read(text, TWO_STATIONS, "athens_airport-2024-07.csv").series[0].station == "LGAV"
    with pytest.raises(NothingToReadError):
        read(text, TWO_STATIONS, "weather-2024-07.csv")


def test_a_neighbours_file_is_not_taken_for_the_only_station(read, tmp_path):
    for name in ("LGAV.csv", "LGTS.csv"):
        (tmp_path / name).write_text("time,t\n2024-07-23 15:00,1\n")
    with pytest.raises(NothingToReadError, match="LGTS"):
        read_all(tmp_path / "*.csv")


def test_the_repeated_hour_of_autumn_keeps_both_readings(read):
    rows = [f"2024-10-27 {hour}:00,{value}" for value, hour in enumerate(["02", "03", "03", "04"])]
    expected = {"2024-10-26T23:00": 0, "2024-10-27T00:00": 1, "2024-10-27T01:00": 2, "2024-10-27T02:00": 3}
    for ordered in (rows, rows[::-1]):
        assert plain(read(" / ".join(["time,t", *ordered])))["LGAV", "temperature", 0] == expected


def test_a_logger_without_summer_time_is_noticed(read):
    assert "timezone: standard" in read("time,t / 2024-03-31 02:00,1 / 2024-03-31 03:00,1").notes[0]


@given(
    st.sampled_from(["Europe/Athens", "Australia/Lord_Howe", "America/Santiago", "Africa/Casablanca", "UTC"]),
    st.integers(1995, 2030),
)
def test_local_clocks_agree_with_zoneinfo(name, year):
    zone = ZoneInfo(name)
    utc = int(datetime(year, 1, 1, tzinfo=UTC).timestamp()) + 1800 * np.arange(365 * 48)
    offsets = [
        datetime.fromtimestamp(tick, zone).utcoffset() // timedelta(seconds=1) for tick in utc.tolist()
    ]
    converted, skipped = to_utc(utc + offsets, zone)
    np.testing.assert_array_equal(converted, utc)
    assert skipped == 0


@pytest.mark.parametrize(
    ("text", "settings", "period", "first"),
    [
        ("time,rain / 2024-07-23 15:00,1 / 2024-07-23 15:10,2", {}, 600, NOON),
        ("time,rain / 2024-07-23 14:00,1", {"stamp": "start", "period": "1h"}, 3600, NOON),
        ("date,rain / 2024-07-23,1", {}, 86400, "2024-07-23T22:00"),
        ("date,rain / 2024-07-23,1", {"columns": {"rain": {"at": "09:00"}}}, 86400, "2024-07-23T06:00"),
        ("time,no2 / 2024-07-23 15:00,1", {}, 3600, NOON),
        ("time,no2 / 2024-07-23 16:00,1", {"stamp": "end"}, 3600, NOON),
        ("date,hour,no2 / 2024-07-23,16,1 / 2024-07-23,24,2", {}, 3600, NOON),
        ("date,pm10 / 2024-07-23,1 / 2024-07-26,2", {}, 86400, "2024-07-22T22:00"),
        ("time,pm10 / 2024-07-23 00:00,1 / 2024-07-24 00:00,2", {}, 86400, "2024-07-22T22:00"),
    ],
)
def test_rain_is_stamped_at_its_end_and_pollutants_at_their_start(read, text, settings, period, first):
    (series,) = read(text, **settings).series
    assert (series.period, str(series.time[0])[:16], series.value[0]) == (period, first, 1)


def test_a_day_of_24_columns_knows_no_summer_time(read):
    hours = ",".join(map(str, range(1, 25)))
    (series,) = read(f"date,{hours} / 2024-03-31,{hours}", file="O3_2024.csv").series
    assert (series.variable, str(series.time[0])) == ("o3", "2024-03-30T22:00:00")
    assert series.value.tolist() == list(range(1, 25))


def test_flags_withdraw_while_gaps_and_sentinels_are_left_out(read):
    cells = ["-1.5,V", "70000,N", "-9999,V", ",", "50000,V"]
    rows = [f"2024-07-23 {hour}:00,{cell}" for hour, cell in enumerate(cells, 15)]
    batch = read(" / ".join(["time,no2,q", *rows]), columns={"flag": "q"}, valid="V")
    assert plain(batch)["LGAV", "no2", 3600] == {NOON: -1.5, "2024-07-23T13:00": None}
    assert batch.set_aside == {("no2", "flagged invalid"): 1, ("no2", "impossible value"): 1}


def test_a_forecasts_issue_time(read, tmp_path):
    text = "issued,time,t / 2024-07-22 03:00,2024-07-23 15:00,1 / 2024-07-23 03:00,2024-07-23 15:00,2"
    issues = [str(one.issued) for one in read(text, kind="forecast").series]
    assert issues == ["2024-07-22T00:00:00", "2024-07-23T00:00:00"]
    (stated,) = read("time,t / 2024-07-23 15:00,1", kind="forecast", issued="2024-07-22 06:00").series
    assert str(stated.issued) == "2024-07-22T06:00:00"
    os.utime(tmp_path / "readings.csv", (0, 86400))
    assert str(read_all(tmp_path, kind="forecast").series[0].issued) == "1970-01-02T00:00:00"


def test_the_size_of_pieces_and_of_memory_changes_nothing(read, monkeypatch):
    times = np.arange("2024-10-26", "2024-10-29", dtype="datetime64[h]")
    rows = [f"{name},{time}:00,{n % 30},{n % 7}" for n, time in enumerate(times) for name in TWO_STATIONS]
    text = " / ".join(["station,time,t,rain", *rows])
    whole = plain(read(text, TWO_STATIONS))
    monkeypatch.setattr(delimited, "BLOCK_BYTES", 200)
    monkeypatch.setattr(spool, "MEMORY_BYTES", 1000)
    assert plain(read(text, TWO_STATIONS)) == whole
    assert [len(values) for values in whole.values()] == [72] * 4


@pytest.mark.parametrize("mark", ".,")
@pytest.mark.parametrize(
    "cell",
    ["", " ", '""', " 7", '"7"', "NA", "nan", "-999", "1e1", "1.5", "1,5", "1.234", "7s", "x", "inf", "0x1"],
)
def test_a_cell_means_the_same_far_down_a_file_as_at_its_top(read, monkeypatch, mark, cell):
    times = np.arange("2024-07-01", "2024-07-15", dtype="datetime64[h]")
    rows = [f"{time}:00;20;{cell if n == 320 else f'{n % 30}{mark}5'}" for n, time in enumerate(times)]

    def outcome():
        try:
            return plain(read(" / ".join(["time;t;rh", *rows])))
        except InputError as error:
            return str(error)

    whole = outcome()
    monkeypatch.setattr(delimited, "BLOCK_BYTES", 3000)
    assert outcome() == whole
    assert ("line 322, column 'rh'" in whole) == (cell in {"x", "inf", "0x1"})


def hours(header, *values):
    return " / ".join([header, *(f"2024-07-23 {hour:02}:00,{value}" for hour, value in enumerate(values))])


@pytest.mark.parametrize(
    ("text", "settings", "message"),
    [
        (hours("time,wind", 1), {}, "column 'wind': nothing says which unit"),
        (hours("time,wind", 1), {"columns": {"wind_speed": {"unit": "degC"}}}, "not a unit of wind_speed"),
        (hours("time,t", 70, 80, 90), {}, "column 't'.*look like °F"),
        (hours("time,rh", 0.2, 0.3, 0.9), {}, "look like fractions"),
        (hours("time,t", 1), {"columns": {"humidity": "relh"}}, "no column 'relh'"),
        (hours("time,t,temp", "1,2"), {}, "both look like temperature"),
        (hours("time,x", 1), {}, "no weather or pollutant column"),
        (hours("when,t", 1), {}, "no column of dates"),
        (hours("time,rain", 1), {}, "how long each rain total covers"),
        (hours("time,t", 1), {"station": "LGAX"}, "Did you mean 'LGAV'"),
        (hours("time,t,station", "1,LGAV", "2,LGTS"), {"station": "LGAV"}, "several stations"),
        (hours("time,t,station", "1,LGTS"), {}, "is about 'LGTS'"),
        (hours("time,t", 1) + " / ,2", {}, "line 3, column 'time': this row has readings"),
        ("date,t / 2024-07-23,1", {}, 'no time of day for temperature.*at: "15:00"'),
        ("date,hr.min,rain" + " / 2024-07-23,1,1" * 5, {}, "several rows a day"),
    ],
)
def test_faults_are_named(read, text, settings, message):
    with pytest.raises(InputError, match=message):
        read(text, **settings)


def test_no_matching_file_is_an_error(tmp_path):
    (tmp_path / "~$open.xlsx").touch()
    with pytest.raises(InputError, match="No file matches"):
        read_all(tmp_path / "*.xlsx")


@pytest.mark.parametrize("preset", FILE_PRESETS)
def test_settings_survive_being_stored_and_moved(preset, tmp_path):
    given = {"type": "file", "path": "a/*.csv", "preset": preset, "columns": {"rain": {"at": "09:00"}}}
    source = FileSource.model_validate(given, context={"folder": tmp_path})
    stored = source.model_dump(mode="json")
    assert FileSource.model_validate(stored).model_dump(mode="json") == stored
    assert str(tmp_path) not in str(stored)
    assert source.label == "a/*.csv"


@pytest.mark.parametrize(
    "settings",
    [{"columns": {"flag": "q"}}, {"period": "2 weeks"}, {"timezone": "Athens"}, {"issued": "2024-01-01"}],
)
def test_wrong_settings_are_refused(settings):
    with pytest.raises(ValidationError):
        FileSource.model_validate({"type": "file", "path": "a.csv", **settings})


def test_a_guessed_encoding_is_told_until_it_is_set(tmp_path):
    path = tmp_path / "LGAV.csv"
    path.write_bytes("time,Θερμοκρασία\n2024-07-01 12:00,30\n".encode("cp1253"))
    assert "set `encoding`" in read_all(path).notes[0]
    assert read_all(path, encoding="cp1253").notes == []
    path.write_bytes("ΗΜΕΡΑ ΚΑΙ ΩΡΑ,temp\n2024-07-01 12:00,30\n".encode("cp1253"))
    with pytest.raises(InputError, match="set `encoding`"):
        read_all(path)
