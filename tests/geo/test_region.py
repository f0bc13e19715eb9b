import json

import geopandas
import numpy as np
import pytest
import shapely
from pydantic import ValidationError
from pyproj import Geod

from riskclass.config.looks import RegionSetting
from riskclass.errors import InputError
from riskclass.geo import embedded
from riskclass.geo.region import load_region
from riskclass.stations import Station

SQUARES = [shapely.box(22, 38, 23, 39), shapely.box(23, 38, 24, 39)]


def region(setting):
    return load_region(RegionSetting.model_validate(setting))


def write(path, shapes=SQUARES, crs=4326, layer=None, **columns):
    geopandas.GeoDataFrame(columns, geometry=shapes, crs=4326).to_crs(crs).to_file(path, layer=layer)
    return str(path)


def test_greece_has_its_area_and_its_names_in_both_languages():
    greece = region("gr")
    square_km = (
        sum(abs(Geod(ellps="WGS84").geometry_area_perimeter(shape)[0]) for shape in greece.shapes) / 1e6
    )
    assert square_km == pytest.approx(131_957, rel=0.01)
    athens = greece.areas[greece.locate(23.73, 37.98)[0]]
    assert (athens.id, athens.name, athens.name_in("el")) == ("GR-I", "Attica", "Αττική")
    assert (greece.name_in("en"), greece.name_in("el")) == ("Greece", "Ελλάδα")


def test_neighbours_share_their_edges():
    assert shapely.coverage_is_valid(region("GR").shapes)


def test_every_country_loads_with_distinct_ids():
    assert len(embedded.countries()) > 230
    for country in embedded.countries():
        areas = embedded.areas_of(country)
        assert len({area.id for area in areas}) == len(areas) > 0


def test_a_point_at_sea_is_in_no_area_unless_one_is_near():
    greece = region("GR")
    lon, lat = [23.6, 18.0], [37.88, 36.0]
    assert greece.locate(lon, lat).tolist() == [-1, -1]
    near, far = greece.locate(lon, lat, within_km=15)
    assert (greece.areas[near].name, far) == ("Attica", -1)


def test_only_keeps_areas_by_any_of_their_names():
    assert region({"country": "GR", "only": ["κρήτη", "GR-I"]}).name_in("en") == "Attica, Crete"
    with pytest.raises(InputError, match="Did you mean 'Attica'"):
        region({"country": "GR", "only": "Atica"})


@pytest.mark.parametrize(
    ("setting", "message"), [("XX", "two-letter"), ("GRC", "two-letter"), ("Greece", "GR")]
)
def test_what_is_neither_a_code_nor_a_file_is_refused(setting, message):
    with pytest.raises(InputError, match=message):
        region(setting)


def test_a_region_has_one_origin():
    with pytest.raises(ValidationError, match="either"):
        RegionSetting.model_validate({"country": "GR", "path": "a.gpkg"})


@pytest.mark.parametrize(("name", "crs"), [("a.gpkg", 2100), ("a.shp", 3035), ("a.geojson", 4326)])
def test_any_format_and_projection_reads_alike(tmp_path, name, crs):
    areas = region(write(tmp_path / name, crs=crs, kind=["x", "x"], TOPOS=["Άλφα", "Βήτα"], nr=[7, 9])).areas
    assert [(area.id, area.name) for area in areas] == [("7", "Άλφα"), ("9", "Βήτα")]
    np.testing.assert_allclose(areas[0].shape.bounds, (22, 38, 23, 39), atol=1e-6)


def test_repeated_names_are_told_apart_and_columns_can_be_chosen(tmp_path):
    path = write(tmp_path / "a.gpkg", name=["Wood", "Wood"], other=["a", "b"])
    assert [area.name for area in region(path).areas] == ["Wood (1)", "Wood (2)"]
    assert [area.id for area in region({"path": path, "id_column": "OTHER"}).areas] == ["a", "b"]
    with pytest.raises(InputError, match="Did you mean 'other'"):
        region({"path": path, "name_column": "othr"})
    with pytest.raises(InputError, match="repeats"):
        region({"path": path, "id_column": "name"})


def test_a_self_crossing_outline_is_mended_and_a_row_without_one_is_left_out(tmp_path):
    bow_tie = shapely.Polygon([(0, 0), (2, 2), (2, 0), (0, 2)])
    (area,) = region(write(tmp_path / "a.gpkg", [None, bow_tie])).areas
    assert area.shape.area == pytest.approx(2)


def test_one_of_several_layers_must_be_named(tmp_path):
    path = write(tmp_path / "a.gpkg", layer="both")
    write(path, SQUARES[:1], layer="west")
    with pytest.raises(InputError, match=r"region\.layer"):
        region(path)
    assert len(region({"path": path, "layer": "west"}).areas) == 1


def test_a_file_is_read_again_only_when_it_or_its_columns_change(tmp_path):
    path = write(tmp_path / "a[1].shp", name=["West", "East"])
    assert region(path) is region(path)
    write(tmp_path / "b.shp", name=["Weald", "Downs"])
    (tmp_path / "b.dbf").replace(tmp_path / "a[1].dbf")
    assert [area.name for area in region(path).areas] == ["Weald", "Downs"]


def test_unusable_files_say_why(tmp_path, monkeypatch):
    (tmp_path / "text.gpkg").write_text("not a map")
    (tmp_path / "empty.geojson").write_text('{"type": "FeatureCollection", "features": []}')
    write(tmp_path / "metres.shp", crs=2100)
    (tmp_path / "metres.prj").unlink()
    write(tmp_path / "points.gpkg", [shapely.Point(1, 2)])
    write(tmp_path / "many.gpkg", SQUARES * 2)
    monkeypatch.setattr("riskclass.geo.area.MAX_AREAS", 3)
    for name, message in {
        "text.gpkg": "cannot be read",
        "empty.geojson": "no polygons",
        "metres.shp": r"\.prj",
        "points.gpkg": "no polygons",
        "many.gpkg": "more than 3 areas",
    }.items():
        with pytest.raises(InputError, match=message):
            region(str(tmp_path / name))


def test_serres_is_in_forest_district_9(shared_data):
    districts = region(str(shared_data / "greece" / "forest_districts.gpkg"))
    assert len(districts.areas) == 118
    assert districts.areas[districts.locate(23.55, 41.09)[0]].id == "9"


def test_a_network_in_part_of_a_file_is_named_after_its_place(tmp_path):
    strips = [shapely.box(23.7 + n / 50, 37.9, 23.72 + n / 50, 38.1) for n in range(10)]
    districts = region(write(tmp_path / "districts.gpkg", strips, name=list("ABCDEFGHIJ")))
    stations = [Station("", "", 38, 23.71 + n / 50, "UTC") for n in range(10)]
    assert districts.name_for(stations[:4], "en") == "Attica, Greece"
    assert districts.name_for(stations, "en") == "Districts"


def test_a_station_off_the_coast_has_a_home_and_a_network_in_one_area_its_name(tmp_path):
    at_sea, far_out = (Station("", "", lat, 22.5, "UTC") for lat in (37.88, 37.8))
    squares = region(write(tmp_path / "squares.gpkg", name=["West", "East"]))
    assert squares.homes([at_sea, far_out]) == [squares.areas[0], None]
    assert squares.name_for([at_sea], "en") == "West, Squares"
    assert squares.name_for([at_sea, far_out], "en") == "Squares"


def test_a_file_may_have_lists_among_its_columns_and_longitudes_to_360(tmp_path):
    shape = shapely.box(351, 38, 352, 39).__geo_interface__
    feature = {"type": "Feature", "properties": {"name": "A", "codes": [1, 2]}, "geometry": shape}
    (path := tmp_path / "a.geojson").write_text(json.dumps(feature))
    assert region(str(path)).locate(-8.5, 38.5).tolist() == [0]


def test_only_takes_greek_capitals_without_accents():
    assert [area.id for area in region({"country": "GR", "only": ["ΑΓΙΟ ΟΡΟΣ"]}).areas] == ["GR-69"]
