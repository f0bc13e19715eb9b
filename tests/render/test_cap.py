from datetime import UTC, datetime

import numpy as np
import pytest
import shapely
from hypothesis import given
from hypothesis import strategies as st

from riskclass.config.looks import RegionSetting
from riskclass.geo.region import load_region
from riskclass.render.cap import polygons, spell_time
from tests.support.desk import ring_of


def assert_outlined(shape, error):
    rings = list(map(ring_of, polygons(np.array([shapely.box(0, 0, 1, 1), shape, shape]))[1]))
    assert all(ring.is_valid for ring in rings)
    assert shapely.union_all(rings).symmetric_difference(shape).area <= error * shape.area


def test_latitude_comes_first():
    (ring,) = polygons(np.array([shapely.box(23, 37, 24, 38)]))[0]
    assert set(ring.split()) == {"37.0000,23.0000", "37.0000,24.0000", "38.0000,24.0000", "38.0000,23.0000"}


@given(st.lists(st.tuples(st.floats(-1, 1), st.floats(-1, 1), st.floats(0.0001, 0.3)), max_size=8))
def test_holes_stay_out_of_an_area(holes):
    discs = [shapely.Point(x, y).buffer(radius) for x, y, radius in holes]
    assert_outlined(shapely.box(-1, -1, 1, 1).difference(shapely.union_all(discs)), 0.02)


@pytest.mark.parametrize("country", ["GR", "IT", "FJ"])
def test_real_coasts_and_enclaves_keep_their_shape(country):
    for area in load_region(RegionSetting(country=country)).areas:
        assert_outlined(area.shape, 0.05)


def test_utc_is_written_as_the_standard_asks():
    assert spell_time(datetime(2024, 7, 10, 5, 30, 1, 999, UTC)) == "2024-07-10T05:30:01-00:00"
