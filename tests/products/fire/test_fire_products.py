import json
import re
from dataclasses import replace
from datetime import date, timedelta

import geopandas
import numpy as np
import pandas as pd
import pytest
import rasterio
from PIL import Image
from pyproj import Transformer

from riskclass.errors import InputError, NoDataError
from riskclass.products.fire.daily.days import Basis
from riskclass.products.fire.jobs.calibrate import calibrate
from riskclass.products.fire.jobs.publish import fire_figure, publish_fire
from riskclass.products.fire.jobs.stations import current_days
from riskclass.products.fire.product import FireDanger
from riskclass.products.fire.report.words import rounded_limits
from riskclass.service.ingest.job import ingest
from riskclass.service.publish import publish
from tests.support.drawing import blank_pictures
from tests.support.pdf import pages_of, text_of
from tests.support.projects import lgav_source, open_project

DAY = date(2024, 7, 10)
# Name, latitude, longitude and afternoon wind. The FDI of this weather is 0.03 times the wind.
NETWORK = [
    ("<script>", 37.94, 23.94, 70),
    ('#import "x"', 40.6, 23.0, 10),
    ("$x^{", 35.3, 25.1, 25),
    ("=1+1", 35.4, 24.0, 25),
    ("../a", 39.6, 20.8, None),
]
FIRE = {"limits": [0.5, 1, 1.5, 2], "season": ["06-01", "10-31"], "also": ["hdw"]}


def weather(station, wind):
    """The wind peaks at 12:00 UTC, which is 15:00 on Greek clocks; it was half as strong before `DAY`."""
    time = pd.date_range("2024-07-07", "2024-07-13" if wind else "2024-07-09", freq="h")
    speed = (wind or 10) / (1 + abs(time.hour - 12)) / np.where(time.date < DAY, 2, 1)
    columns = {"temperature": 30 + time.hour / 10, "humidity": 30 + time.hour / 10, "wind_speed": speed}
    return pd.DataFrame({"station": station, "time": time, **columns})


def assigned(days, **columns):
    table = days.table.assign(**columns)
    return replace(days, columns=days.columns | {name: table[name].to_numpy() for name in columns})


def published(*arguments, **options):
    return list(publish_fire(*arguments, **options))


def prepared(folder, **settings):
    stations = pd.DataFrame(
        [(f"S{at}", *row[:3]) for at, row in enumerate(NETWORK)], columns=["id", "name", "lat", "lon"]
    )
    tables = [weather(f"S{at}", row[3]) for at, row in enumerate(NETWORK)]
    pd.concat(tables).to_csv(folder / "weather.csv", index=False)
    project = open_project(
        folder, "2024-07-14", stations=stations.to_csv(index=False), **{"fire": FIRE} | settings
    )
    return loaded(project)


def loaded(project):
    ingest(project, None, None)
    return project, calibrate(project).calibration, current_days(project)


def by_name(entries):
    return {entry["name"]: entry for entry in entries}


@pytest.fixture(scope="module")
def network(tmp_path_factory):
    looks = {"watermark": "exercise", "classes": {5: {"readiness": "Ring the bell."}}}
    return prepared(tmp_path_factory.mktemp("network"), looks=looks)


@pytest.fixture(scope="module")
def issue(network, tmp_path_factory):
    folder = tmp_path_factory.mktemp("day")
    outlook = [DAY + timedelta(ahead) for ahead in (1, 2, 3)]
    return folder, published(*network, {DAY: folder, date(2024, 9, 1): folder / "x"}, outlook=outlook)


def test_a_day_has_its_files_and_an_empty_day_has_none(issue):
    folder, (made, missing) = issue
    assert set(folder.iterdir()) == {
        folder / f"fire.{kind}"
        for kind in ("png", "pdf", "surface.png", "geojson", "tif", "index.tif", "cap.xml", "json")
    }
    assert set(made.files) == set(folder.iterdir())
    assert missing.day == date(2024, 9, 1)
    assert json.loads((folder / "fire.json").read_text()) == made.summary


def test_stations_and_areas_have_their_classes(issue):
    summary = issue[1][0].summary
    stations, areas = by_name(summary["stations"]), by_name(summary["areas"])
    assert [(each["class"], each["value"]) for each in stations.values()] == [
        (5, 2.1), (2, 0.75), (2, 0.75), (1, 0.3), (None, None)
    ]  # fmt: skip
    assert (stations["<script>"]["peak"]["time"], stations["<script>"]["area"]) == ("15:00", "GR-I")
    assert (areas["Attica"]["class"], areas["Attica"]["change"], areas["Crete"]["class"]) == (5, 2, 2)
    assert (areas["Epirus"]["class"], stations["../a"]["missing"]) == (None, "no_readings")
    assert summary["headline"] == "Class 5 (Alarm) in Attica, Central Greece, South Aegean, Peloponnese."
    assert [areas[name]["at_least"] for name in ("Attica", "Peloponnese")] == [False, True]
    assert areas["Peloponnese"]["change"] is None


def test_the_bulletin_says_it_all_and_names_stay_text(issue):
    text = text_of(issue[0] / "fire.pdf")
    for words in (
        *(row[0] for row in NETWORK),
        "Wednesday 10 July 2024 · observed",
        "Ring the bell.",
        "Areas and outlook",
        "Thu 11, Fri 12. Observed.",
        "HDW",
        "no readings for this day 8 Jul 2024",
        "calibration 1",
        "EXERCISE",
        "not an official warning. FDI ignores rain and drought.",
    ):
        assert words in text
    assert "Caution" not in text


def test_the_gis_files_put_the_classes_in_the_right_places(issue):
    folder = issue[0]
    areas = geopandas.read_file(folder / "fire.geojson").set_index("name")
    assert (len(areas), areas.loc["Attica", "class"], areas.is_valid.all()) == (14, 5, True)
    assert "issued" not in (folder / "fire.geojson").read_text().lower()
    with rasterio.open(folder / "fire.tif") as tiff:
        project = Transformer.from_crs(4326, tiff.crs.to_wkt(), always_xy=True).transform
        athens, heraklion, ioannina, sea = (23.73, 37.98), (25.1, 35.2), (20.85, 39.66), (23.6, 37.83)
        found = tiff.sample(project(*place) for place in (athens, heraklion, ioannina, sea))
        assert [int(each[0]) for each in found] == [5, 2, 0, 0]
        assert (tiff.nodata, tiff.colormap(1)[5][:3]) == (0, (250, 2, 0))
        assert "exercise" in tiff.tags()["TIFFTAG_IMAGEDESCRIPTION"]


def test_the_map_shows_the_colours_of_the_day_and_no_others(issue):
    image = Image.open(issue[0] / "fire.png")
    counts = {colour: count for count, colour in image.crop((0, 0, 1500, 1500)).getcolors(1 << 20)}
    assert counts[250, 2, 0] > 10_000
    assert (254, 174, 0) not in counts


def test_the_surface_is_a_second_view(issue):
    def red_and_blue(name):
        colours = Image.open(issue[0] / name).crop((0, 0, 1500, 1500)).getcolors(1 << 20)
        counts = {colour: count for count, colour in colours}
        return counts[250, 2, 0], counts.get((167, 200, 238), 0)

    assert red_and_blue("fire.png") != red_and_blue("fire.surface.png")
    assert "The surface between the stations" in text_of(issue[0] / "fire.pdf")


def test_a_day_without_values_gives_the_reasons(network, tmp_path):
    (missing,) = published(*network, {date(2024, 9, 1): tmp_path})
    assert re.search(r"no readings for this day \(5 of 5\).*nearest day .* 2024-07-12", missing.reason)
    assert not list(tmp_path.iterdir())


def test_an_hour_is_by_the_clock_and_has_files_of_its_own(network, tmp_path):
    (made,) = published(*network, {DAY: tmp_path}, hour=16)
    assert by_name(made.summary["stations"])["<script>"]["value"] == 1.05
    assert {path.name.partition(".")[0] for path in tmp_path.iterdir()} == {"fire-16h"}
    assert "16:00 local time" in text_of(tmp_path / "fire-16h.pdf")


def test_an_index_read_once_a_day_has_no_map_for_an_hour(network, tmp_path):
    project = open_project(tmp_path, fire={"index": "fwi"})
    with pytest.raises(InputError, match="one value a day"):
        published(project, *network[1:], {DAY: tmp_path}, hour=12)


def test_an_old_uncorrected_forecast_out_of_season_is_marked_as_all_three(network, tmp_path):
    project, calibration, stations = network
    marks = {"basis": Basis.FORECAST, "issued": np.datetime64("2024-07-09T00", "s")}
    marks |= dict.fromkeys(("uncorrected", "provisional"), lambda table: table["blank"] == 0)
    forecasts = [assigned(each, **marks) for each in stations]
    winter = calibration.model_copy(update={"season": ("11-01", "02-29")})
    published(project, winter, forecasts, {DAY: tmp_path})
    text = text_of(tmp_path / "fire.pdf")
    for words in (
        "July 2024 · forecast",
        "Out of season: the limits are for 1 November to 29 February.",
        "issued 9 Jul 2024, 03:00 EEST, and is 120 hours old.",
        "uncorrected at 4 stations",
        "Provisional at 4 stations",
        "F U P",
    ):
        assert words in text


def test_a_region_far_from_every_station_has_no_class_anywhere(tmp_path):
    (made,) = published(*prepared(tmp_path, region="PT"), {DAY: tmp_path / "out"})
    assert {area["class"] for area in made.summary["areas"]} == {None}
    assert made.summary["headline"] == "Class 5 (Alarm) at <script> (outside the mapped areas)."
    assert made.summary["highest_class"] == 5


@pytest.mark.parametrize(
    ("top_limit", "number", "headline", "row", "label"),
    [
        (2, 5, "Class 5 (Alarm) in Attica.", "5 Alarm", "Attica"),
        (3, 4, "At least class 4 (Very high) in Attica.", "4+ Very high, at least", "Attica (at least)"),
    ],
)
def test_a_partly_covered_area_has_at_least_its_class_unless_that_is_the_top(
    tmp_path, top_limit, number, headline, row, label
):
    fire = FIRE | {"limits": [0.5, 1, 1.5, top_limit], "map": {"reach_km": 15}}
    network = prepared(tmp_path, fire=fire)
    (made,) = published(*network, {DAY: tmp_path})
    assert made.summary["headline"] == headline
    assert by_name(made.summary["areas"])["Crete"]["class"] is None
    attica = geopandas.read_file(tmp_path / "fire.geojson").set_index("name").loc["Attica"]
    assert (attica["class"], attica["at_least"]) == (number, True)
    assert all(words in text_of(tmp_path / "fire.pdf") for words in (row, "Striped areas are only"))
    (worst,) = [
        each for each in FireDanger().places(made.summary, network[0].config.looks) if each.level == number
    ]
    assert worst.label == label


@blank_pictures()
def test_a_station_in_an_area_with_no_class_is_not_called_a_local_peak(tmp_path):
    network = prepared(tmp_path, fire=FIRE | {"limits": [5, 6, 7, 8], "map": {"reach_km": 60}})
    (made,) = published(*network, {DAY: tmp_path})
    assert made.summary["headline"].startswith("Class 1 (Low) in ")
    assert ". Class 1 (Low) at " in made.summary["headline"]


@blank_pictures()
def test_a_station_above_every_area_leads_the_headline_and_sets_the_readiness(tmp_path):
    network = prepared(tmp_path, fire=FIRE | {"map": {"reach_km": 1000, "power": 1, "area_percentile": 50}})
    (made,) = published(*network, {DAY: tmp_path})
    assert max(area["class"] or 0 for area in made.summary["areas"]) < made.summary["highest_class"] == 5
    assert made.summary["headline"] == "Class 5 (Alarm) at <script>."
    assert "Top readiness" in pages_of(tmp_path / "fire.pdf")[0]


@pytest.mark.parametrize(
    ("mark", "kind", "remark"),
    [("doubtful", "doubtful", "on doubtful readings"), ("as_if_dry", "estimated", "on estimated data")],
)
def test_a_class_that_rests_on_doubtful_or_estimated_data_says_so(network, tmp_path, mark, kind, remark):
    project, calibration, (athens, *others) = network
    marked = assigned(athens, **{mark: True})
    (made,) = published(project, calibration, [marked, *others], {DAY: tmp_path})
    areas, station = by_name(made.summary["areas"]), made.summary["stations"][0]
    assert (station["marks"], station["rests_on"]) == ([mark], [kind])
    assert (areas["Attica"]["rests_on"], areas["Crete"]["rests_on"]) == ([kind], [])
    assert f"in Attica ({remark})," in made.summary["headline"]
    assert made.summary["warnings"][0].endswith("at <script>.")
    assert f"Attica ({remark})" in [
        each.label for each in FireDanger().places(made.summary, project.config.looks)
    ]
    assert "5* Alarm" in text_of(tmp_path / "fire.pdf")


def test_an_estimate_that_the_highest_class_does_not_rest_on_is_noted_without_a_caution(network, tmp_path):
    project, calibration, (athens, north, *others) = network
    marked = assigned(north, as_if_dry=True)
    (made,) = published(project, calibration, [athens, marked, *others], {DAY: tmp_path})
    assert made.summary["warnings"] == []
    text = text_of(tmp_path / "fire.pdf")
    assert 'Missing readings were estimated at #import "x".' in text
    assert "% covered)" in text


def test_the_day_of_the_mati_fire_from_one_station(shared_data, tmp_path):
    project = open_project(tmp_path, sources=[lgav_source(shared_data)], fire={"season": ["06-01", "10-31"]})
    (made,) = published(*loaded(project), {date(2018, 7, 23): tmp_path / "out"})
    (airport,) = made.summary["stations"]
    assert (airport["value"], airport["class"], airport["percentile"] > 99) == (2.3055, 5, True)
    assert [(area["name"], area["class"]) for area in made.summary["areas"] if area["coverage"] > 0.5] == [
        ("Attica", 5)
    ]


def test_the_first_page_names_every_district_in_the_highest_class_and_the_nearest_first(
    shared_data, tmp_path
):
    districts = str(shared_data / "greece" / "forest_districts.gpkg")
    project = open_project(tmp_path, region=districts, sources=[lgav_source(shared_data)], fire=FIRE)
    (made,) = published(*loaded(project), {date(2018, 7, 23): tmp_path / "out"})
    worst = [area["name"] for area in made.summary["areas"] if area["class"] == 5]
    page = pages_of(tmp_path / "out" / "fire.pdf")[0]
    assert (worst[0], len(worst), [name for name in worst if name not in page]) == ("ΠΕΝΤΕΛΗΣ", 18, [])


def test_the_first_page_briefs_crews_in_clock_time_and_stays_one_page(network, tmp_path):
    project, calibration, stations = network
    weather = {
        "max_wind": 48,
        "wind_direction": 290,
        "max_gust": 91,
        "max_temperature": 39,
        "min_humidity": 14,
    }
    weather |= {"change_hour": 16.5, "change_from": 290, "change_to": 355, "peak_from": 13, "peak_until": 17}
    briefed = [assigned(each, **weather, days_since_rain=21) for each in stations]
    published(project, calibration, briefed, {DAY: tmp_path})
    page = pages_of(tmp_path / "fire.pdf")[0]
    assert re.search(r"5 Attica ▲ ?2 <script> WNW 48 91 17:30 WNW→N 39 14 14–18 21", page)
    assert "Limits from calibration 1" in page


def test_printed_limits_are_rounded_but_stay_apart():
    assert rounded_limits([0.52038, 1.0892, 14.501, 1234.5]) == ["0.52", "1.09", "14.5", "1230"]
    assert rounded_limits([1.2341, 1.2349, 2, 3]) == ["1.234", "1.235", "2", "3"]


def test_swapped_positions_are_named(tmp_path):
    stations = "id,lat,lon\nA,23.78,38.11\nB,38.11,23.78\nSofia,42.7,23.3\n"
    (note,) = publish(open_project(tmp_path, stations=stations), [DAY]).notes
    assert "puts A far outside Greece" in note


@blank_pictures()
def test_a_corrected_forecast_says_that_its_weather_is_not(network, tmp_path):
    project, calibration, stations = network
    forecasts = [assigned(each, basis=Basis.FORECAST) for each in stations]
    for days, is_corrected in ((stations, False), (forecasts, True)):
        published(project, calibration, days, {DAY: tmp_path})
        assert ("its weather is not" in text_of(tmp_path / "fire.pdf")) == is_corrected


def test_the_figure_is_the_published_sheet(network, issue, tmp_path):
    project = network[0]
    before = set(project.config.reports.rglob("*"))
    figure = fire_figure(project, DAY)
    figure.savefig(tmp_path / "saved.png", dpi=figure.dpi)
    saved, published = (
        Image.open(path).convert("RGB") for path in (tmp_path / "saved.png", issue[0] / "fire.png")
    )
    assert saved.size == published.size
    assert np.abs(np.asarray(saved.reduce(32), int) - np.asarray(published.reduce(32))).max() < 40
    assert figure._repr_png_().startswith(b"\x89PNG")
    assert set(project.config.reports.rglob("*")) == before


def test_a_figure_needs_limits_and_a_value(network, tmp_path):
    with pytest.raises(NoDataError, match="No station has a value on 2024-09-01"):
        fire_figure(network[0], date(2024, 9, 1))
    weather("LGAV", 10).to_csv(tmp_path / "weather.csv", index=False)
    project = open_project(tmp_path, "2024-07-14", fire={})
    ingest(project, None, None)
    with pytest.raises(NoDataError, match="no class limits yet"):
        fire_figure(project, DAY)


def test_a_figure_by_limits_set_by_hand_needs_no_calibrating(tmp_path):
    weather("LGAV", 10).to_csv(tmp_path / "weather.csv", index=False)
    project = open_project(tmp_path, "2024-07-14", fire={"limits": [1, 2, 3, 4]})
    ingest(project, None, None)
    texts = [text.get_text() for axes in fire_figure(project, DAY).axes for text in axes.texts]
    assert any(text.endswith("from 4") for text in texts)
