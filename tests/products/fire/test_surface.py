from datetime import UTC, datetime
from math import isnan, nan

import numpy as np
import pytest
import shapely
from hypothesis import given
from hypothesis import strategies as st

from riskclass.config.fire import FireMap
from riskclass.config.looks import RegionSetting
from riskclass.geo.area import Area
from riskclass.geo.region import Region
from riskclass.geo.sphere import positions, unit_vectors
from riskclass.products.fire.calibration.saved import Calibration, LocalLimits
from riskclass.products.fire.limits import ClassLimits
from riskclass.products.fire.surface import Interpolator, Scale, Weights, leave_one_out
from riskclass.stations import Station

STRIP = Region(
    [Area(str(west), str(west), shapely.box(west, 0, west + 1, 0.2), {}) for west in range(4)],
    RegionSetting(country="GR"),
)


def station(lon, lat=0.1):
    return Station(str(lon), str(lon), lat, lon, "UTC")


def limits(*values):
    return ClassLimits("manual", values, values[0] > values[1], (0,) * 5)


def survey(longitudes, values, daily=(1, 2, 3, 4), local=None, marked=None, **settings):
    calibration = Calibration(
        number=1,
        created=datetime(2024, 1, 1, tzinfo=UTC),
        index="fdi",
        settings={},
        season=("01-01", "12-31"),
        period=None,
        scope="station" if local else "shared",
        daily=limits(*daily),
        hourly=None,
        local={name: LocalLimits(daily=limits(*own), hourly=None) for name, own in (local or {}).items()},
        stations={},
    )
    interpolator = Interpolator(
        STRIP, list(map(station, longitudes)), Scale(calibration), FireMap(cell_km=2, **settings)
    )
    return interpolator.with_witnesses(interpolator.surface(values, marked), values)


def classes(surface):
    return [area.danger_class for area in surface.areas]


def test_a_weight_falls_with_the_square_of_distance_and_fades_at_twice_the_reach():
    points, stations = unit_vectors([0], [0]), unit_vectors(np.degrees([20 / 6371, -50 / 6371]), [0, 0])
    near, far = (1 / 20 - 1 / 200) ** 2, (1 / 50 - 1 / 200) ** 2
    estimate = Weights.at(points, stations, FireMap()).estimate(np.array([1.0, 11.0]))
    assert estimate == pytest.approx((near + 11 * far) / (near + far), rel=1e-5)


@given(st.lists(st.tuples(st.floats(0, 1), st.floats(0, 1), st.floats(0, 99)), min_size=1, max_size=20))
def test_an_estimate_stays_between_the_stations_values(network):
    lon, lat, values = np.transpose(network)
    points = unit_vectors([0.5, *lon], [0.5, *lat])
    estimates = Weights.at(points, unit_vectors(lon, lat), FireMap()).estimate(values)
    assert np.all((estimates >= values.min() - 1e-9) & (estimates <= values.max() + 1e-9))


def test_a_thinly_covered_area_has_at_least_the_class_of_that_part_from_class_3_up():
    assert classes(survey([0.4], [1.5])) == [2, 0, 0, 0]
    assert classes(survey([0.4], [2.5])) == [3, 3, 0, 0]
    surface = survey([0.4], [4.5])
    assert [area.at_least for area in surface.areas] == [False, True, False, False]
    assert [area.coverage for area in surface.areas] == pytest.approx([1, 0.3, 0, 0], abs=0.02)
    assert set(np.unique(surface.rasters[0])) == {0, 5}
    assert classes(survey([0.4], [1.5], min_coverage=25)) == [2, 2, 0, 0]


def test_a_sliver_at_the_edge_of_a_distant_stations_reach_does_not_class_an_area():
    sliver = survey([0.15], [4.5]).areas[1]
    assert (sliver.danger_class, sliver.coverage) == (0, pytest.approx(0.05, abs=0.02))
    around_its_own = survey([1.5], [4.5], reach_km=6).areas[1]
    assert (around_its_own.danger_class, around_its_own.coverage < 0.1) == (5, True)


def test_an_areas_own_station_speaks_for_it_if_it_reaches_the_class():
    assert survey([0.2, 1.05], [4.2, 4.9]).areas[0].witness[0] == 0
    assert survey([0.2, 1.05], [1.5, 4.9]).areas[0].witness[0] == 1


def test_a_calm_station_does_not_speak_for_a_high_class_though_it_is_nearest():
    area = survey([0.95, 0.85], [0.5, 40]).areas[1]
    assert (area.danger_class, area.witness[0]) == (5, 1)


@pytest.mark.parametrize(
    ("measured", "marks"), [((0.3, 4.5), ()), ((0.3, 2.5), ("estimated",)), ((2.2, 4.5), ("estimated",))]
)
def test_a_class_rests_on_estimates_only_if_the_measured_stations_do_not_give_it(measured, marks):
    area = survey([0.7, measured[0]], [9, measured[1]], marked={"estimated": [True, False]}).areas[0]
    assert (area.danger_class, area.marks) == (5, marks)


@pytest.mark.parametrize(("measured", "marks"), [(3.5, ("doubtful",)), (4.5, ())])
def test_a_station_that_lifts_an_area_marks_it_with_little_say(measured, marks):
    marked = {"doubtful": [True, False, False], "estimated": [False, False, True]}
    area = survey([0.5, 1.15, 0.05], [30, measured, 2], marked=marked).areas[1]
    assert (area.danger_class, area.marks) == (5, marks)


def test_one_marked_station_does_not_vouch_for_another():
    marked = {"doubtful": [True, False], "estimated": [False, True]}
    assert survey([0.3, 0.7], [9, 9], marked=marked).areas[0].marks == ("doubtful", "estimated")


def test_a_silent_station_is_as_if_it_were_not_there():
    with_silent, without = survey([0.5, 1.5, 3.5], [2.5, nan, nan]), survey([0.5], [2.5])
    np.testing.assert_array_equal(with_silent.rasters[0], without.rasters[0])
    assert classes(survey([0.5], [nan])) == [0, 0, 0, 0]


def test_a_value_on_a_limit_takes_the_upper_class_everywhere():
    surface = survey([0.3, 0.9, 1.7], [0.7] * 3, daily=(0.1, 0.3, 0.7, 0.9))
    assert set(np.unique(surface.rasters[0])) == {0, 4}


def test_many_days_at_once_keep_values_on_a_limit_exactly():
    points, stations = (unit_vectors(np.linspace(0, 1, count), np.zeros(count)) for count in (50, 4))
    limits = np.array([0.3, 0.7, 11.2, 21.3])
    assert (Weights.at(points, stations, FireMap()).estimate(np.tile(limits, (4, 1))) == limits).all()


def test_an_area_goes_by_its_worse_part_not_its_mean():
    network = [0.05, 0.4, 0.7, 0.95], [4.9, 0.1, 0.1, 0.1]
    assert classes(survey(*network))[0] == 5
    assert classes(survey(*network, area_percentile=50))[0] == 1


def test_where_lower_is_worse_an_area_goes_by_its_low_values():
    area = survey([0.05, 0.4, 0.7, 0.95], [0.1, 4.9, 4.9, 4.9], daily=(4, 3, 2, 1)).areas[0]
    assert area.danger_class == 5
    assert 0.1 < area.value < 1


def test_with_local_limits_two_stations_in_one_class_give_it_to_the_ground_between():
    local = {"0.5": (1, 2, 3, 4), "1.5": (10, 20, 30, 40)}
    surface = survey([0.5, 1.5], [2.1, 29], local=local)
    assert set(np.unique(surface.rasters[0])) == {0, 3}
    assert isnan(surface.areas[0].value)


def test_leaving_a_station_out_equals_a_map_made_without_it():
    random = np.random.default_rng(1)
    stations = [station(*place) for place in random.uniform(0, 2, (14, 2))]
    stations += [stations[0], station(30)]
    values = np.where(random.random((16, 6)) < 0.2, nan, random.random((16, 6)))
    vectors, expected = unit_vectors(*positions(stations)), np.full(values.shape, nan)
    for own, day in np.argwhere(~np.isnan(values)):
        others = ~np.isnan(values[:, day]) & (np.arange(16) != own)
        expected[own, day] = Weights.at(vectors[[own]], vectors[others], FireMap()).estimate(
            values[others, day]
        )[0]
    np.testing.assert_allclose(leave_one_out(stations, values, FireMap()), expected, atol=1e-6)
    assert np.isnan(expected[-1]).all()
