import pandas as pd
import pytest
import yaml

from riskclass.errors import InputError
from riskclass.service.init.from_table import draft_from
from riskclass.stations import Station
from tests.support.drafts import answered
from tests.support.file_source import plain, read_all
from tests.support.layouts import FOUND


@pytest.fixture
def draft(tmp_path):
    def draft(text):
        (tmp_path / "my: data #1.csv").write_text(text)
        return draft_from(tmp_path / "my: data #1.csv", tmp_path)

    return draft


def settings(draft, answers=None):
    return yaml.load(answered(draft.source, answers or {}), yaml.BaseLoader)[0]


def read_as_drafted(path, zone, answers=None, country="GR"):
    drafted = draft_from(path, path.parent, country=country)
    given = settings(drafted, answers)
    stations = {row["id"]: Station(row["id"], "", 0, 0, zone) for row in drafted.stations}
    return read_all(path.parent / given.pop("path"), stations, **given)


def test_a_draft_reads_its_own_file(draft, tmp_path):
    drafted = draft(
        "Site;Lat;Lon;Taken;Outside temp: 2 m (°F);Wind (m/s)\nΆρτα;39,1;21,0;23/07/2024 12:00Z;95;10\n"
    )
    assert drafted.stations == [{"id": "Άρτα", "lat": 39.1, "lon": 21.0}]
    assert drafted.domains == {"weather"}
    given = settings(drafted)
    batch = read_all(tmp_path / given.pop("path"), {"Άρτα": Station("Άρτα", "", 0, 0, "UTC")}, **given)
    assert plain(batch) == {
        ("Άρτα", "temperature", 0): {"2024-07-23T12:00": 35},
        ("Άρτα", "wind_speed", 0): {"2024-07-23T12:00": 36},
    }


def test_a_files_name_tells_its_station_where_its_column_has_an_unlisted_code(tmp_path):
    (tmp_path / "stations.csv").write_text(
        "id,name,lat,lon\nGR22,Marousi,38.03,23.79\nGR12,Koropi,37.9,23.88\n"
    )
    (tmp_path / "Marousi.csv").write_text("time,station_id,pm10\n2016-01-01 00:00Z,11,31\n")
    drafted = draft_from(tmp_path / "Marousi.csv", tmp_path)
    assert (drafted.country, "station: GR22" in drafted.source, "station: station_id" in drafted.source) == (
        "GR",
        True,
        False,
    )


def test_what_the_file_cannot_settle_is_asked_and_left_unset(draft):
    drafted = draft("Date;Temp3pm;RH;Wind;MaxTemp\n01/02/2024;30;20;5;33\n")
    given = settings(
        drafted,
        {"date_order": "day-first", "humidity.at": "9:00", "wind_speed.unit": "kt", "wind_speed.at": "9:00"},
    )
    assert given["columns"] == {
        "date": "Date",
        "temperature": [{"name": "Temp3pm", "at": "15:00"}, {"name": "MaxTemp", "statistic": "max"}],
        "humidity": {"name": "RH", "at": "9:00"},
        "wind_speed": {"name": "Wind", "unit": "kt", "at": "9:00"},
    }


@pytest.mark.parametrize(
    ("headers", "chosen"),
    [
        ("PTemp_C,AirTemp_C", "AirTemp_C"),
        ("Temp In (°C),Temp Outside (°C)", "Temp Outside (°C)"),
        ("Indoor temperature,Temperatura exterior (°C)", "Temperatura exterior (°C)"),
        ("DailyAverageDryBulbTemperature,HourlyDryBulbTemperature", "HourlyDryBulbTemperature"),
        ("Soil temp (°C),Lufttemperatur (°C)", "Lufttemperatur (°C)"),
        ("inTemp,outTemp", "outTemp"),
        ("Temp A (°C),Temp B (°C)", "TODO"),
    ],
)
def test_the_open_airs_temperature_is_chosen_or_asked_for(draft, headers, chosen):
    drafted = draft(f"time utc,{headers}\n2024-07-23 12:00,30,31\n")
    reading = yaml.load(drafted.source, yaml.BaseLoader)[0]["columns"]["temperature"]
    assert (reading if isinstance(reading, str) else reading["name"]) == chosen


def test_fahrenheit_makes_the_unit_of_rain_a_question(draft):
    rows = "".join(f"2024-07-23 1{hour}:00,8{hour},0.0{hour % 2}\n" for hour in range(5))
    given = settings(draft(f"time utc,temp,rain\n{rows}"), {"temperature.unit": "degF", "rain.unit": "in"})
    assert given["columns"]["rain"] == {"name": "rain", "unit": "in"}


def test_a_draft_also_suits_a_station_that_measures_less(draft, tmp_path):
    given = settings(
        draft("time,no2,o3\n2024-07-23 12:00,30,60\n"),
        {"timezone": "UTC", "stamp": "start", "no2.unit": "ppb", "o3.unit": "ppb"},
    )
    del given["path"]
    (tmp_path / "other.csv").write_text("time,o3\n2024-07-23 12:00,50\n")
    stations = {given["station"]: Station(given["station"], "", 0, 0, "UTC")}
    assert [one.variable for one in read_all(tmp_path / "other.csv", stations, **given).series] == ["o3"]


def test_a_table_without_dates_gets_a_draft_that_asks_for_them(draft):
    assert "time: TODO" in draft("station,no2\nA,1\n").source


def test_an_ensemble_is_a_forecast_of_which_one_member_is_read(draft):
    rows = "".join(f"2024-07-23 12:00,3{member},{member},2024-07-22 06:00\n" for member in range(2))
    drafted = draft(f"time utc,temp_c,member,issued\n{rows}")
    given = settings(drafted, {"where.member": "0"})
    assert (given["kind"], given["columns"]["issued"], drafted.to_do) == ("forecast", "issued", [])


def test_a_file_name_that_cannot_be_decoded_is_refused(tmp_path):
    with pytest.raises(InputError, match=r"k\?.csv.*Rename it"):
        draft_from(tmp_path / "k\udce1.csv", tmp_path)


def test_a_table_with_a_broken_row_gets_a_draft_too(draft):
    drafted = draft("time,temp,rh\n2024-07-23 12:00,20,30\n2024-07-23 13:00,20,5,30\n2024-07-23 14:00,2,3\n")
    assert "line 3" in drafted.to_do[0]


@pytest.mark.parametrize("name", FOUND)
def test_publishers_layouts_in_several_languages(tmp_path, name):
    layout = FOUND[name]
    (tmp_path / "download.txt").write_bytes(layout.text.encode(layout.encoding))
    found = plain(read_as_drafted(tmp_path / "download.txt", layout.zone, layout.answers, None))
    day = {
        f"{variable}@{time[11:]}".removesuffix(f"@{layout.at}"): value
        for (_, variable, _), values in found.items()
        for time, value in values.items()
        if time.startswith("2024-07-15") and value is not None
    }
    compared = {key: value for key, value in day.items() if "@" not in key or key in layout.right}
    assert compared == pytest.approx(layout.right, abs=0.005)


def test_units_are_asked_for_unless_something_shows_the_file_to_be_metric(draft):
    assert len(draft("time utc,temp,rain\n2024-01-23 12:00,35,0.1\n").questions) == 2
    assert not draft("time utc,temp,rain,wind_kmh\n2024-01-23 12:00,35,0.1,9\n").questions
    kelvin = draft("time utc;temp\n2024-01-23 12:00;300\n2024-01-23 13:00;301\n2024-01-23 14:00;302\n")
    assert (settings(kelvin, {"temperature.unit": "K"})["station"], kelvin.to_do) == ("my: data #1", [])


def test_the_hours_rain_is_chosen_over_a_total_given_once_a_day(draft):
    drafted = draft(
        "time utc;precipitation;hourly_precipitation\n2024-07-23 11:00;;0\n2024-07-23 12:00;7;1\n"
    )
    assert settings(drafted)["columns"]["rain"] == "hourly_precipitation"


def test_a_running_mean_is_not_taken_for_the_hours(draft):
    assert "o3:" not in draft("time,PM10,O3 8h (ppb)\n2024-07-23 12:00,20,30\n").source


def test_days_past_31_without_a_month_are_days_of_the_year(draft):
    assert settings(draft("Year,Day,Hour UTC,temp_c\n2024,197,1200,20\n"))["columns"]["day_of_year"] == "Day"


def test_a_draft_names_what_fire_danger_still_lacks(draft):
    assert "humidity and wind_speed" in draft("time utc,temp_c,U,F\n2024-07-23 12:00,20,30,4\n").to_do[0]


LCD = {"temperature.unit": "degC", "wind_speed.unit": "m/s", "rain.unit": "mm"}
CASES = {
    "campbell-toa5/Hill_Hourly.dat": {"timezone": "standard"},
    "cffdrs-daily-noon/fwi_input.csv": {},
    "daily-rain-dry-month/w.csv": {"timezone": "standard"},
    "davis-export-tabs/export.txt": {"timezone": "local", "wind_speed.unit": "km/h"},
    "ecowitt-hourly-rain/202407A.csv": {"timezone": "local"},
    "enhydris-hts/S1_temperature.hts": {},
    "hobo-offset-in-header/logger.csv": {},
    "init-zone-guess/w.csv": {"timezone": "local", "temperature.unit": "degC"},
    "isd-packed-cells/isd.csv": {},
    "lcd-daily-average-guessed/lcd.csv": {"temperature.unit": "degF", "wind_speed.unit": "mph"},
    "lcd-special-reports-rain/lcd.csv": LCD,
    "lcd-trace-and-suspect/lcd.csv": LCD,
    "logger-day-of-year/logger.csv": {},
    "mesowest-unit-row/S1.csv": {},
    "nasa-power-mm-per-day/POWER_Point_Hourly.csv": {},
    "noa-monthly-summary/2024-07.txt": {},
    "special-reports-rain-fwi/w.csv": {"timezone": "standard"},
}


@pytest.mark.parametrize("name", CASES)
def test_loggers_and_archives_give_their_known_values(shared_data, name):
    path = shared_data / "cases/layouts" / name
    place = yaml.safe_load(path.with_name("riskclass.yaml").read_text("utf-8"))
    batch = read_as_drafted(path, place["timezone"], CASES[name], place["region"])
    found = {(key[1], time): value for key, values in plain(batch).items() for time, value in values.items()}
    expected = pd.read_csv(path.with_name("expected.csv"))
    assert [found[row.variable, row.time[:16]] for row in expected.itertuples()] == pytest.approx(
        expected["value"].tolist(), abs=0.001
    )


@pytest.mark.parametrize(
    ("name", "preset", "station"),
    [
        ("formats/eea_legacy_BETR740_2013.csv.gz", "eea-legacy", "BETR740"),
        ("formats/uk_air_dundee_2024.csv.gz", "uk-air", "Dundee Mains Loan"),
        ("greek_ministry/athinas_CO_2016_2019.dat", "greek-ministry", "Athinas"),
    ],
)
def test_publishers_get_their_preset(shared_data, tmp_path, name, preset, station):
    drafted = draft_from(shared_data / "air" / name, tmp_path)
    assert (settings(drafted)["preset"], [row["id"] for row in drafted.stations]) == (preset, [station])
    assert (drafted.domains, drafted.questions) == ({"air"}, [])
