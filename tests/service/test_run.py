import json

import pytest
import rasterio

from tests.support.commands import riskclass
from tests.support.inboxes import webhook
from tests.support.projects import file_source, hourly_weather, lgav_source, write_config

pytestmark = pytest.mark.usefixtures("undrawn")

BY_HAND = {"limits": [0.3, 0.6, 1, 1.5]}


@pytest.fixture
def weather(tmp_path):
    table = hourly_weather("2021-06-01", 70)
    table.to_csv(tmp_path / "weather.csv", index=False)
    return table


def test_athens_airport_from_its_file_to_the_map_of_the_mati_fire(shared_data, tmp_path):
    config = write_config(tmp_path, sources=[lgav_source(shared_data)], fire={"season": ["06-01", "10-31"]})
    ran = riskclass("run", "--json", "--date", "2018-07-23", "-c", config).json
    one_kmeans_fit = [0.537, 0.845, 1.175, 1.587]
    assert ran["calibration"]["limits"] == pytest.approx(one_kmeans_fit, rel=0.15)
    assert ran["calibration"]["shares"][4] <= 0.035
    days = {row["date"]: row for row in riskclass("export", "fire", "--json", "-c", config).json}
    for day, value in (("2018-07-23", 2.3055), ("2021-08-03", 1.8774)):
        assert (round(days[day]["value"], 4), days[day]["class"]) == (value, 5)
    folder = tmp_path / "reports" / "2018-07-23"
    areas = [area["properties"] for area in json.loads((folder / "fire.geojson").read_bytes())["features"]]
    assert {area["name"]: area["class"] for area in areas}.items() >= {("Attica", 5), ("Crete", None)}
    assert set(rasterio.open(folder / "fire.tif").read(1).ravel()) == {0, 5}


def test_a_store_that_ends_earlier_gives_its_last_day_says_so_and_alerts(tmp_path, weather):
    with webhook() as hook:
        result = riskclass("run", "-c", write_config(tmp_path, fire=BY_HAND, alerts={"to": hook.address}))
    assert (result.status, "last day that it can give: 2021-08-09" in result.out) == (0, True)
    assert [message["title"][:18] for message in hook.messages] == ["No fire danger map"]
    health = riskclass("status", "-c", tmp_path / "riskclass.yaml")
    assert (health.status, "Job maps: no round has yet made all that was due" in health.out) == (1, True)


def test_too_little_history_is_refused_once_with_the_remedies(tmp_path, weather):
    result = riskclass("run", "-c", write_config(tmp_path))
    assert result.status == 1
    assert (result.out + result.err).count("Or set the limits by hand") == 1


def test_limits_set_by_hand_need_no_calibrate_command(tmp_path, weather):
    config = write_config(tmp_path, fire=BY_HAND)
    riskclass("ingest", "-c", config)
    assert riskclass("map", "--json", "-c", config).json["products"][0]["limits"] == BY_HAND["limits"]


def test_limits_fitted_on_the_wrong_unit_are_not_used_once_it_is_fixed(tmp_path, weather):
    def config_for(unit):
        source = file_source(columns={"wind_speed": {"name": "wind_speed", "unit": unit}})
        return write_config(tmp_path, sources=[source], fire={"season": ["06-01", "07-31"]})

    riskclass("ingest", "-c", config_for("km/h"))
    before = riskclass("calibrate", "--json", "-c", config_for("km/h")).json["limits"]
    riskclass("ingest", "-c", config_for("kt"))
    assert "Run `riskclass calibrate`" in riskclass("map", "-c", config_for("kt")).err
    after = riskclass("run", "--json", "-c", config_for("kt")).json["calibration"]["limits"]
    assert after == pytest.approx([1.852 * limit for limit in before])


def test_the_map_of_a_day_whose_readings_are_withdrawn_is_put_away(tmp_path, weather):
    source = file_source(invalid=["bad"])
    source["columns"] = source["columns"] | {"flag": "qc"}
    with_the_azores = "id,lat,lon\nLisbon,38.77,-9.13\nAzores,37.74,-25.7\n"
    sources = [source | {"station": name, "name": name} for name in ("Lisbon", "Azores")]
    config = write_config(tmp_path, with_the_azores, region="PT", fire=BY_HAND, sources=sources)
    for flag, status in (("ok", 0), ("bad", 1)):
        flags = weather.time.between("2021-06-04", "2021-06-07").map({True: flag, False: "ok"})
        weather.assign(qc=flags).to_csv(tmp_path / "weather.csv", index=False)
        assert riskclass("run", "--date", "2021-06-05", "-c", config).status == status
    folder = tmp_path / "reports" / "2021-06-05"
    assert {path.name for path in folder.iterdir()} == {"earlier", "fire.cap.xml", "fire.withdrawn.json"}
    assert len(list(folder.glob("earlier/*.pdf"))) == len(list(folder.glob("earlier/fire-inset-*"))) == 1


@pytest.mark.parametrize(
    ("settings", "options", "message"),
    [
        ({"alerts": {"to": "json://127.0.0.1:9", "places": ["Attika"]}}, [], "Did you mean 'attica'"),
        ({}, ["--date", "9999-12-31"], "between the years"),
        ({}, ["--date", "23/07/2018"], "year-month-day"),
    ],
)
def test_bad_usage_is_refused_before_any_work(tmp_path, weather, settings, options, message):
    result = riskclass("run", *options, "-c", write_config(tmp_path, **settings))
    assert (result.status, message in result.err, (tmp_path / "data").exists()) == (2, True, False)
