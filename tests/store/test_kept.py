"""What is worked out from the region, and kept from run to run."""

import json
from functools import partial

import numpy as np
import pytest
import shapely

from riskclass.config.looks import RegionSetting
from riskclass.geo.frame import frame_around, frames_of, land_around
from riskclass.geo.grid import land_cells
from riskclass.geo.region import keep_nothing, load_region
from riskclass.readings import as_tables, contents_of
from riskclass.render.maps.base import BaseMap
from riskclass.render.maps.content import MapContent
from riskclass.render.maps.painter import paint
from riskclass.render.site.drawing import Drawing
from riskclass.store import cache
from tests.support.damage import HARMS


def kept(folder, basis, content):
    return contents_of(cache.kept(folder, basis, partial(as_tables, [content])))[0]


@pytest.mark.parametrize("harm", HARMS)
def test_tables_are_kept_by_their_basis_until_they_are_damaged(tmp_path, harm):
    assert [kept(tmp_path, "a", b"1"), kept(tmp_path, "b", b"2"), kept(tmp_path, "a", b"3")] == [
        b"1",
        b"2",
        b"1",
    ]
    for path in tmp_path.iterdir():
        HARMS[harm](path)
    assert [kept(tmp_path, "a", b"4"), kept(tmp_path, "a", b"5")] == [b"4", b"4"]


@pytest.mark.parametrize(("size", "files"), [(1, 6), (200, 4), (251, 0)])
def test_the_folder_is_bounded(tmp_path, monkeypatch, size, files):
    monkeypatch.setattr(cache, "MOST_KEPT_FILES", 6)
    monkeypatch.setattr(cache, "MOST_KEPT_BYTES", 1000)
    for basis in "abcdefgh":
        assert kept(tmp_path, basis, bytes(size)) == bytes(size)
    assert len(list(tmp_path.iterdir())) == files


def test_a_folder_that_cannot_be_written_costs_only_time(tmp_path):
    (tmp_path / "file").touch()
    assert kept(tmp_path / "file", "a", b"1") == b"1"


def test_what_is_kept_follows_the_shapes_the_ids_and_the_view(tmp_path):
    def keep(name, basis, compute):
        return cache.kept(tmp_path / "cache", f"{name} {basis}", compute)

    def worked_out(region, frame, keep):
        (panel,), cells = Drawing(region, [frame], keep).panels, land_cells(region, frame, 2, keep)
        around = shapely.to_wkb(land_around(region, frame, keep)).tolist()
        pixels = paint(BaseMap(region, [frame], 40, 30, keep).marks(MapContent(hatched=True)), 115, 85, 1)
        return (
            pixels.tobytes(),
            frames_of(region, [14.4], [35.9], keep),
            panel.outlines,
            panel.homes,
            panel.other_land,
            cells.cells.tolist(),
            around,
        )

    path = tmp_path / "areas.geojson"
    for code, east, north in ("A", 14.4, 36), ("A", 14.45, 36), ("B", 14.45, 36), ("B", 14.45, 36.2):
        shape = shapely.box(14.3, 35.8, east, 35.9)
        feature = {"type": "Feature", "properties": {"name": code}, "geometry": shape.__geo_interface__}
        path.write_text(json.dumps({"type": "FeatureCollection", "features": [feature]}))
        region = load_region(RegionSetting(path=path), keep)
        frame = frame_around(np.array([14.3, 14.5]), np.array([35.8, north]))
        assert (region.areas[0].name, region.areas[0].shape.bounds) == (code, shape.bounds)
        expected = worked_out(region, frame, keep_nothing)
        assert worked_out(region, frame, keep) == worked_out(region, frame, keep) == expected
