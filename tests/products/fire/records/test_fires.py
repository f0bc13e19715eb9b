from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from riskclass.config.looks import RegionSetting
from riskclass.config.records import FireRecords
from riskclass.errors import InputError
from riskclass.geo.region import load_region
from riskclass.products.fire.records.fires import read_fires
from riskclass.products.fire.records.places import Places
from riskclass.stations import Station

ATHENS = Station("LGAV", "Athens", 37.94, 23.94, "UTC", details={"district": "67"})
CRETE = Station("LGIR", "Heraklion", 35.33, 25.18, "UTC", details={"district": "9"})


def read(path, stations=(ATHENS,), **settings):
    places = Places(stations, lambda: load_region(RegionSetting(country="GR")))
    return read_fires(FireRecords(path=path, **settings), places, reach_km=100)


@pytest.fixture
def table(tmp_path):
    def write(*lines, name="fires.csv"):
        (tmp_path / name).write_text("\n".join(lines), encoding="utf-8")
        return tmp_path / name

    return write


def on(record, *days):
    return record.on(np.array(days, "datetime64[D]"), 1, 10)


def test_days_outside_the_record_are_unknown_not_free_of_fire(table):
    path = table("date,area_ha", "2019-07-02,6", "2019-07-02,6", "2021-07-01,", "2021-07-03,10")
    days = "2019-07-01", "2019-07-02", "2019-07-03", "2020-07-01", "2021-07-01", "2021-07-03", "2021-07-04"
    fires = on(read(path), *days)
    assert fires.known.tolist() == [[False, True, True, False, True, True, False]]
    assert fires.count.tolist() == [[0, 2, 0, 0, 1, 1, 0]]
    assert fires.hectares[0, 1] == 12
    assert np.flatnonzero(fires.large_day).tolist() == [5]
    assert on(read(path, period=["2019-01-01", "2021-12-31"]), *days).known.all()


def test_columns_are_mapped_summed_converted_and_filtered(table):
    path = table(
        "Start;Wood;Grass;Cause", "23/07/2018;1,5;8,5;arson", "24/07/2018;7;;drill", "25/07/2018;;3;Arson"
    )
    columns = {"date": "start", "area_ha": {"name": ["Wood", "Grass"], "unit": "stremma"}}
    record = read(path, columns=columns, where={"cause": "arson"})
    assert record.day.astype(str).tolist() == ["2018-07-23", "2018-07-25"]
    assert record.hectares.tolist() == [1, 0.3]


@pytest.mark.parametrize(
    ("header", "places", "settings"),
    [
        ("station", ["heraklion", "LGAV", "LGTS"], {}),
        ("lon,lat", ["25.0,35.2", "23.7,38.0", "22.9,40.6"], {}),
        ("district", ["09", "67", "3"], {"columns": {"area": "district"}}),
        ("district", ["09", "67", "3"], {}),
        ("district,lon,lat", ["09,,", "67,,", "3,23.7,38.0"], {}),
        ("district,lon,lat", ["67,25.0,35.2", "9,23.7,38.0", "67,22.9,40.6"], {}),
        ("area", ["south", "north", "west"], {"areas": {"North": ["LGAV", "LGIR"], "South": "LGIR"}}),
        ("area", ["ΚΡΗΤΗ", "Attica", "GR-D"], {}),
    ],
)
def test_each_fire_goes_to_one_station_or_is_reported(table, header, places, settings):
    path = table(f"date,area_ha,{header}", *(f"2020-07-01,1,{place}" for place in places))
    record = read(path, (ATHENS, CRETE), **settings)
    assert record.station.tolist() == [1, 0]
    assert list(map(str, record.notes)) == ["Fires that belong to no station, and are left out: 1."]


def in_greece(*stations):
    return [replace(each, details={"country": "GR"} | each.details) for each in stations]


def test_the_finest_shared_column_places_the_fires(table):
    stations = in_greece(ATHENS, CRETE)
    path = table("date,area_ha,country,district", "2020-07-01,1,GR,09", "2020-07-02,1,GR,67")
    assert read(path, stations).station.tolist() == [1, 0]
    assert read(path, stations[:1]).day.astype(str).tolist() == ["2020-07-02"]
    with pytest.raises(InputError, match="does not say where"):
        read(table("date,area_ha,country", "2020-07-01,1,GR"), stations)


@pytest.mark.parametrize("header", ["country", "district"])
def test_a_column_that_stations_share_a_value_of_does_not_displace_positions(table, header):
    stations = in_greece(ATHENS, CRETE, replace(CRETE, id="LGSA", lon=24.15))
    one, other = ("GR", "GR") if header == "country" else ("9", "67")
    rows = [f"2020-07-01,1,{one},24.1,35.4", f"2019-07-01,1,{one},,", f"2019-07-02,1,{other},,"]
    assert read(table(f"date,area_ha,{header},lon,lat", *rows), stations).station.tolist() == [2]


def test_a_lone_stations_country_does_not_displace_positions(table):
    rows = ["2020-07-01,1,GR,23.9,37.9", "2020-07-01,1,GR,22.9,40.6", *["2019-07-01,1,GR,,"] * 3]
    assert len(read(table("date,area_ha,country,lon,lat", *rows), in_greece(ATHENS)).day) == 1


def test_a_station_or_month_that_the_record_cannot_speak_for_is_unknown(table):
    path = table("date,area_ha,lon,lat", "2020-06-01,1,23.9,37.9", "2020-07-09,1,,", "2020-08-30,1,23.9,37.9")
    fires = on(read(path, (ATHENS, CRETE)), "2020-06-20", "2020-07-20", "2020-08-20")
    assert fires.known.tolist() == [[True, False, True], [False] * 3]


def test_a_lone_station_gets_fires_with_no_position_only_from_a_record_of_its_own_area(table):
    near, far, nowhere = "2020-07-01,1,23.9,37.9", "2020-07-01,1,22.9,40.6", "2019-07-01,1,,"
    assert len(read(table("date,area_ha,lon,lat", *[near] * 4, far, *[nowhere] * 5)).day) == 10
    assert len(read(table("date,area_ha,lon,lat", near, *[far] * 4, *[nowhere] * 5)).day) == 1


def test_a_pattern_reads_a_file_for_each_year(table):
    table("date,area_ha", "2019-07-01,1", name="fires-2019.csv")
    path = table("Hectares,Date", "2,2020-07-01", name="fires-2020.csv")
    assert read(path.with_name("fires-*.csv")).hectares.tolist() == [1, 2]


@pytest.mark.parametrize(
    ("lines", "message"),
    [
        (["date,size,station", "2020-07-01,1,LGAV"], "no column 'area_ha'"),
        (["date,area_ha", "2020-07-01,1"], "does not say where"),
        (["date,area_ha,station", "2020-07-01,1,LGAV", "2020-07-01,-9,LGAV"], "line 3.*'-9'"),
        (["date,area_ha,station", "2020-07-01,1,LGAV", ",2,LGAV"], "line 3.*date is missing"),
        (["date,area_ha,station", "2020-07-01,1,Paris"], "'Paris'.*LGAV, LGIR"),
        (["date,area_ha,area", "2020-07-01,1,Alps"], "areas: {Alps: LGAV}"),
        (["date,area_ha,lon,lat", "2020-07-01,1,37.9,23.9"], "swapped"),
        (["date,area_ha,lon,lat", "2020-07-01,1,476000,4200000"], "not in degrees"),
    ],
)
def test_faults_are_named(table, lines, message):
    with pytest.raises(InputError, match=message):
        read(table(*lines), (ATHENS, CRETE))


def test_the_fire_service_workbook_as_published_agrees_with_the_tidy_table(shared_data):
    record = read(shared_data / "greece" / "fire_service_2019.xlsx", where={"Νομός": "Αττικής"})
    tidy = pd.read_csv(shared_data / "greece" / "fires_2013_2024.csv.gz")
    tidy = tidy[(tidy.prefecture == "ΑΤΤΙΚΗΣ") & tidy.date.str.startswith("2019")]
    assert sorted(record.day.astype(str)) == sorted(tidy.date)
    assert record.hectares.sum() == pytest.approx(tidy.area_ha.sum())


def test_a_spreadsheets_lock_file_is_skipped_and_minutes_and_seconds_are_read(table, tmp_path):
    table("date;area_ha;lat;lon", "2019-07-02;6;35°20'N;25°10'E", "2019-07-03;6;37.9;23.9")
    table("locked by someone", name="~$fires.csv")
    assert read(tmp_path / "*.csv", (ATHENS, CRETE)).station.tolist() == [1, 0]


def test_kinds_of_ground_are_left_out_by_column_or_by_value(table):
    rows = ["2020-07-01,0,50,", "2020-07-02,2,50,", "2020-07-03,0,0,", "2020-07-04,9,0,Drill"]
    path = table("date,Wood,Stubble,kind", *rows, "2020-07-05,0,0,False alarm")
    record = read(path, columns={"area_ha": ["Wood", "Stubble"]}, leave_out=["stubble", "drill"])
    assert record.hectares.tolist() == [2, 0]
    assert on(record, "2020-07-01", "2020-07-05").known.all()
    assert [note.fields["count"] for note in record.notes] == [1, 2]
    with pytest.raises(InputError, match=r"'stuble'.*Stubble"):
        read(path, columns={"area_ha": ["Wood", "Stubble"]}, leave_out="stuble")


def test_stubble_is_left_out_of_the_fire_service_workbook(shared_data):
    path = shared_data / "greece" / "fire_service_2019.xlsx"
    sheet = pd.read_excel(path, header=1, engine="calamine").query("Νομός == 'ΛΑΡΙΣΑΣ'")
    stremmata = sheet.loc[:, "Δάση":"Σκουπι-δότοποι"].drop(columns="Υπολλείματα Καλλιεργειών")
    record = read(path, where={"Νομός": "ΛΑΡΙΣΑΣ"}, leave_out="stubble")
    assert record.hectares.sum() == pytest.approx(stremmata.sum().sum() / 10)
    assert len(record.day) < len(sheet)


def test_the_fire_services_2025_layout_has_positions_and_false_alarms(shared_data):
    path = shared_data / "cases" / "fire" / "false-alarms" / "2025.xlsx"
    assert len(read(path).day) == 93
    megara = Station("LGMG", "Megara", 37.98, 23.37, "UTC")
    assert set(read(path, (ATHENS, megara)).station) == {0, 1}
    listed = replace(megara, details={"νομός": "ΔΥΤΙΚΗΣ ΑΤΤΙΚΗΣ"})
    assert set(read(path, (ATHENS, listed)).station) == {1}


def test_a_position_that_was_not_found_is_no_fault(table):
    rows = [*["2020-07-01,1,23.9,37.9"] * 3, "2020-07-01,1,Not Found,Not Found"]
    assert len(read(table("date,area_ha,X-ENGAGE,Y-ENGAGE", *rows), (ATHENS, CRETE)).day) == 3
