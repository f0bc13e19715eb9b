from pathlib import Path

import numpy as np
import pytest
import shapely

from riskclass.config.looks import RegionSetting
from riskclass.geo.cover import MAX_POINTS, cover
from riskclass.geo.region import load_region
from riskclass.geo.sphere import nearest, unit_vectors
from riskclass.project import Project
from riskclass.service.init.country import country_code
from riskclass.stations import Station
from tests.support.commands import riskclass
from tests.support.drafts import answered
from tests.support.services import faults, serving

PORTUGAL = [
    Station("LPPT", "Lisboa", 38.77, -9.13, "Europe/Lisbon", 114, details={"iem": "LPPT", "country": "PT"}),
    Station(
        "LPPD", "Ponta Delgada", 37.74, -25.7, "Atlantic/Azores", 72, details={"iem": "LPPD", "country": "PT"}
    ),
    Station("LPXX", "Closed", 40, -8, "Europe/Lisbon", 1, details={"iem": "LPXX", "country": "PT"}),
    Station("PT03075", "=Avenida", 38.72, -9.15, "", 44, details={"eea": "PT03075", "type": "traffic"}),
    Station(
        "ES0118A", "Aguirre", 40.42, -3.68, "", 670, details={"eea": "ES0118A", "point": "SP_28079008_8_8"}
    ),
]


@pytest.fixture(autouse=True)
def in_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def web():
    with serving() as web:
        web.stations, web.iem.silent = PORTUGAL, {"LPXX"}
        yield web


def init_country(web, country, *more):
    return riskclass(
        "init", "--country", country, *(f"--url={name}={url}" for name, url in web.urls.items()), *more
    )


def opened(result):
    return Project.open(Path(result.json["config"]))


def answer(answers):
    config = Path("riskclass.yaml")
    config.write_text(answered(config.read_text("utf-8"), answers), "utf-8")
    return Project.open(config)


def remotest_km(project, stations):
    corners = shapely.get_coordinates(project.region.shapes)
    places = unit_vectors([one.lon for one in stations], [one.lat for one in stations])
    return nearest(unit_vectors(*corners.T), places, 1)[1].max() / 1000


def test_the_greek_preset_reaches_every_region_and_island():
    project = opened(riskclass("init", "greece", "--json"))
    stations = list(project.stations.values())
    weather = [one for one in stations if one.details["network"] != "air"]
    areas = project.region.locate([one.lon for one in weather], [one.lat for one in weather], within_km=5)
    assert set(areas) >= set(range(len(project.region.areas)))
    assert remotest_km(project, weather) < 80
    assert {"Serres", "Ilioupoli"} <= {one.name for one in weather}
    assert all(one.name_in("el") != one.name for one in stations)
    assert all({"eea", "type", "area"} <= one.details.keys() for one in stations if one not in weather)
    assert project.config.fire.season == ("05-01", "10-31")
    assert project.config.air is not None
    assert project.model_sources == {"open-meteo"}


def test_the_default_is_a_valid_config_for_ones_own_files():
    result = riskclass("init", "-c", "office/mine.yaml")
    assert "riskclass run -c office/mine.yaml" in result.out
    assert Project.open(Path("office/mine.yaml")).config.sources[0].type == "file"
    assert Path("office/stations.csv").is_file()


def test_no_file_is_overwritten():
    Path("stations.csv").write_text("mine")
    assert riskclass("init", "--json").json["stations"] == "stations.csv"
    config = Path("riskclass.yaml").read_text()
    again = riskclass("init", "greece")
    assert again.status == 2
    assert "already exists" in again.err
    assert "serres" in opened(riskclass("init", "greece", "-c", "live.yaml", "--json")).stations
    assert (Path("stations.csv").read_text(), Path("riskclass.yaml").read_text()) == ("mine", config)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["grece"], "Did you mean 'greece'?"),
        (["--country", "Atlantis"], "ISO country code"),
        (["greece", "--country", "PT"], "not both"),
        (["greece", "--url", "iem"], "--url"),
        (["--from", "absent.csv"], "absent.csv"),
    ],
)
def test_bad_usage_writes_nothing(web, arguments, message):
    result = riskclass("init", *arguments)
    assert result.status == 2
    assert message in result.err
    assert list(Path().iterdir()) == []


def test_a_country_gets_airports_model_points_and_monitors(web):
    project = opened(init_country(web, "pt", "--json"))
    stations = project.stations
    assert {"LPPT", "LPPD", "PT03075"} == {
        id for id, one in stations.items() if one.details["network"] != "model"
    }
    weather = [one for one in stations.values() if one.details["network"] != "air"]
    areas = project.region.locate([one.lon for one in weather], [one.lat for one in weather], within_km=5)
    assert set(areas) == set(range(len(project.region.areas)))
    assert {one.timezone for one in weather if one.lon < -24} == {"Atlantic/Azores"}
    assert (project.config.timezone, project.config.region.country) == ("Europe/Lisbon", "PT")
    assert [source.url for source in project.config.sources] == list(web.urls.values())
    assert stations["PT03075"].details["type"] == "traffic"
    assert ",'=Avenida," in Path("stations.csv").read_text()


def test_sampling_points_are_listed_where_files_are_not_named_after_the_station(web):
    project = opened(init_country(web, "Spain", "--json"))
    assert project.stations["ES0118A"].details["eea"] == "ES0118A;SP_28079008_8_8"
    assert [source.type for source in project.config.sources] == ["open-meteo", "eea"]


def test_a_southern_country_outside_europe(web):
    project = opened(init_country(web, "NZ", "--json"))
    assert (project.config.timezone, project.config.fire.season) == ("Pacific/Auckland", ("11-01", "04-30"))
    assert project.config.air is None
    assert web.asked("eea") == []


def test_a_vast_country_is_mapped_whole_from_widely_spaced_points(web):
    result = init_country(web, "AU", "--json")
    assert any("free quota" in step for step in result.json["to_do"])
    assert opened(result).config.fire.map.reach_km > 200


def test_airports_filed_by_province_are_found_and_thinned_evenly(web):
    def airport(code, lat, lon, height=700):
        return Station(
            code, code, lat, lon, "America/Edmonton", height, details={"iem": code, "country": "CA"}
        )

    crowd = [airport(f"C{number:03}", 51 + number / 100, -114) for number in range(150)]
    web.stations = [*PORTUGAL, *crowd, airport("CYZF", 62.5, -114.4, height=-999)]
    stations = opened(init_country(web, "CA", "--json")).stations
    airports = {code for code, one in stations.items() if one.details["network"] == "airport"}
    assert len(airports) == 100
    assert {"C000", "C149", "CYZF"} <= airports
    assert "LPPT" not in airports
    assert stations["CYZF"].elevation is None


def test_a_service_that_fails_is_left_out_and_named(web):
    web.fail("eea", faults.status(404))
    result = init_country(web, "PT", "--json")
    assert result.status == 3
    assert "eea: HTTP 404" in result.err
    assert [source.type for source in opened(result).config.sources] == ["iem", "open-meteo"]


def test_recorded_station_metadata(web, shared_data):
    web.eea.metadata = (shared_data / "replies/eea/metadata_MT.csv.zip").read_bytes()
    stations = opened(init_country(web, "MT", "--json")).stations
    assert "MT00003" not in stations  # Closed in 2016.
    assert stations["MT00011"].details["type"] == "traffic"
    assert stations["MT00011"].timezone == "Europe/Malta"


@pytest.mark.parametrize("country", ["AU", "FJ", "SI"])
def test_model_points_lie_on_land_and_fit_the_quota(country):
    region = load_region(RegionSetting(country=country))
    area, lon, lat = np.transpose(cover(region, [], []).points)
    assert 0 < len(area) <= MAX_POINTS
    assert (region.locate(lon, lat) >= 0).all()


def test_a_config_drafted_from_a_table_reads_that_table():
    rows = [
        f"Porto,41.15,-8.6,2024-07-01 {hour:02}:00,{20 + hour / 2},{70 - hour},{hour}" for hour in range(24)
    ]
    header = "station,lat,lon,time,temperature (°C),humidity (%),wind speed (km/h)"
    Path("my data.csv").write_text("\n".join([header, *rows]), "utf-8")
    (question,) = riskclass("init", "--from", "my data.csv", "--json").json["questions"]
    unanswered = riskclass("ingest")
    assert unanswered.status == 2
    assert f"line 10: {question}" in unanswered.err
    project = answer({"timezone": "local"})
    assert (project.config.region.country, project.config.timezone) == ("PT", "Europe/Lisbon")
    assert riskclass("ingest", "--json").json["sources"][0]["added"] == 72


def test_a_table_of_pollutants_turns_on_the_air_products_alone():
    Path("air.csv").write_text("station,time,no2\nA,2024-07-01 10:00,31\nA,2024-07-01 11:00,35\n")
    result = riskclass("init", "--from", "air.csv", "--country", "NO", "--json")
    config = answer({"timezone": "UTC", "stamp": "end", "no2.unit": "ppb"}).config
    assert (config.fire, config.region.country, config.timezone) == (None, "NO", "Europe/Oslo")
    assert any("lat and lon" in step for step in result.json["to_do"])


def test_a_place_that_the_file_does_not_give_is_asked_for():
    Path("w.csv").write_text("time utc,temp_c\n2024-07-01 10:00,31\n")
    riskclass("init", "--from", "w.csv")
    project = answer({"region": "CL", "timezone": "America/Santiago", "season": '["11-01", "04-30"]'})
    assert project.config.fire.season == ("11-01", "04-30")


def test_a_country_gives_the_season_but_not_one_of_several_zones():
    Path("w.csv").write_text("time utc,temp_c\n2024-07-01 10:00,31\n")
    riskclass("init", "--from", "w.csv", "--country", "AU")
    assert answer({"timezone": "Australia/Perth"}).config.fire.season == ("10-01", "03-31")


def test_each_station_gets_the_zone_that_it_stands_in():
    rows = ["East,40.5,-96.5", "Further east,41,-96", "West,41.9,-103.6"]
    Path("w.csv").write_text(
        "site,lat,lon,time utc,temp_c\n" + "".join(f"{row},2024-07-01 10:00,31\n" for row in rows)
    )
    project = opened(riskclass("init", "--from", "w.csv", "--json"))
    assert (project.config.timezone, project.stations["West"].timezone) == (
        "America/Chicago",
        "America/Denver",
    )


def test_a_grid_is_read_at_points_spread_over_it(shared_data):
    path = next((shared_data / "grids").glob("*.nc"))
    result = riskclass("init", "--from", str(path), "--json")
    assert result.json["questions"] == []
    assert opened(result).config.sources[0].kind == "model"
    assert riskclass("ingest", "--json").json["sources"][0]["added"] > 0


def test_a_country_is_known_by_its_name_and_by_any_code_that_region_takes():
    assert [country_code(given) for given in ("uk", "EL", "pt", "greece")] == ["GB", "GR", "PT", "GR"]
