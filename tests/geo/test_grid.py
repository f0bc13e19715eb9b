import numpy as np
import pytest
import shapely
from pyproj import Geod
from scipy.spatial.distance import cdist

from riskclass.config.looks import RegionSetting
from riskclass.errors import ConfigError
from riskclass.geo.frame import close_up, frame_around, frames_of
from riskclass.geo.grid import land_cells
from riskclass.geo.region import load_region
from riskclass.geo.sphere import nearest, unit_vectors

EARTH = Geod(ellps="WGS84")


def view(country, *places):
    region = load_region(RegionSetting(country=country))
    return region, frames_of(region, *np.reshape(places, (-1, 2)).T)


def span_km(frame):
    west, south, east, north = frame.bounds
    return max(east - west, north - south) / 1000


@pytest.mark.parametrize(
    ("country", "place", "most_km"),
    [
        ("FR", (2.3, 48.9), 1200),
        ("PT", (-9.1, 38.7), 600),
        ("US", (-100, 40), 4800),
        ("AU", (145, -37.7), 4700),
        ("FJ", (178.4, -18.1), 1100),
        ("NZ", (174.8, -41.3), 2300),
    ],
)
def test_far_off_land_and_the_antimeridian_do_not_stretch_the_map(country, place, most_km):
    _, (frame,) = view(country, place)
    assert most_km * 0.7 < span_km(frame) < most_km


def test_far_off_land_with_a_station_is_an_inset_or_else_the_whole_map():
    lisbon, porto, azores = (-9.1, 38.7), (-8.6, 41.1), (-25.7, 37.7)
    _, (main, inset) = view("PT", azores, lisbon, porto)
    assert [frame.degrees(0, 0)[0] for frame in (main, inset)] == pytest.approx([-8, -28], abs=1)
    assert view("PT", azores)[1] == [inset]


def test_one_station_gets_a_view_of_some_size():
    assert span_km(frame_around(np.array([23.7]), np.array([38]))) == pytest.approx(12)


@pytest.mark.parametrize(("country", "place"), [("GR", (23, 38)), ("RU", (37, 55))])
def test_cells_add_up_to_the_true_size_of_each_large_area(country, place):
    region, (frame,) = view(country, place)
    grid = land_cells(region, frame)
    for index, area in enumerate(region.areas):
        true_cells = abs(EARTH.geometry_area_perimeter(area.shape)[0]) / grid.grid.cell**2
        assert len(grid.members[index]) > 0
        if true_cells > 2000:
            assert len(grid.members[index]) == pytest.approx(true_cells, rel=0.03)


def test_every_area_has_a_cell_however_coarse_the_grid():
    region, (frame,) = view("GR", (23, 38))
    assert all(len(cells) for cells in land_cells(region, frame, cell_km=100).members.values())


def test_too_fine_a_grid_is_refused():
    region, (frame,) = view("GR", (23, 38))
    with pytest.raises(ConfigError, match="4,000,000 cells"):
        land_cells(region, frame, cell_km=0.05)


def test_distances_agree_with_geodesics_across_the_antimeridian():
    lon, lat = np.random.default_rng(0).uniform((175, 60), (185, 70), (40, 2)).T
    which, metres = nearest(unit_vectors([-179.5], [65]), unit_vectors(lon, lat), 5)
    true = EARTH.inv(np.full(40, -179.5), np.full(40, 65), lon, lat)[2]
    np.testing.assert_allclose(metres[0], np.sort(true)[:5], rtol=0.005)
    assert which[0].tolist() == np.argsort(true)[:5].tolist()


@pytest.mark.parametrize("others", [1, 12, 700])
def test_the_nearest_are_those_of_a_full_search(others):
    random = np.random.default_rng(others)
    points, stations = (
        unit_vectors(*random.normal((175, 60), 8, (count, 2)).T) for count in (12_000, others)
    )
    apart = cdist(points, stations)
    expected = apart.argsort(axis=1)[:, :9]
    chords = np.take_along_axis(apart, expected, axis=1)
    which, metres = nearest(points, stations, 9)
    np.testing.assert_array_equal(which, expected)
    np.testing.assert_allclose(metres, 2 * 6_371_000 * np.arcsin(chords / 2), atol=0.1)


def test_a_close_up_holds_the_stations_reach_and_the_areas_asked_for():
    lon, lat = np.array([[-117.53, -120.54], [47.56, 46.57]])
    usa, (frame,) = view("US", *zip(lon, lat, strict=True))

    def holds(frame, *place):
        return shapely.box(*frame.bounds).contains(shapely.Point(frame.project(*place)))

    near = close_up(usa, frame, lon, lat, 100_000)
    assert (holds(near, -120.54, 45.75), holds(near, -120.54, 45.5)) == (True, False)  # 91 and 119 km south.
    texas = next(area.id for area in usa.areas if area.name == "Texas")
    assert holds(close_up(usa, frame, lon, lat, 100_000, [texas]), -97.5, 26)
    assert close_up(usa, frame, lon, lat, 4_000_000) == frame


def test_the_polygons_that_threads_share_are_never_indexed_in_place():
    greece = load_region(RegionSetting(country="GR"))
    (frame,) = frames_of(greece, np.array([23.7]), np.array([38.0]))
    land_cells(greece, frame, 20)
    assert not shapely.is_prepared([*frame.polygons(greece)[0], *greece.shapes]).any()
