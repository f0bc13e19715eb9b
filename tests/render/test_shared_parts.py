from datetime import UTC, datetime
from itertools import combinations

import matplotlib
import numpy as np
import pytest
from pypdf import PdfReader

from riskclass.config.looks import Looks, RegionSetting
from riskclass.geo.frame import frames_of
from riskclass.geo.region import load_region
from riskclass.products.fire.report.classes import danger_classes
from riskclass.render import document as doc
from riskclass.render.figures import house_style, new_figure, picture
from riskclass.render.maps.base import BaseMap, name_point
from riskclass.render.maps.content import LegendEntry, MapContent, Marker, Symbol
from riskclass.render.maps.labels import Room, centred, spread_apart
from riskclass.render.maps.marks import POINTS_PER_MM
from riskclass.render.maps.sheet import map_picture
from riskclass.render.maps.vectors import figure_of
from riskclass.stations import Station

AWKWARD = ["<script>", '#import "x"', "$x^{$", "=1+1", "../a", "*Αθήνα*"]
ATHENS = Station("", "", 38, 23.7, "UTC")


def pages(tmp_path, blocks):
    imprint = doc.Imprint(datetime(2024, 7, 1, 9, 30, tzinfo=UTC), ["A service"], "Unofficial.", "exercise")
    doc.write_pdf(doc.Document("Title", "Subtitle", imprint, blocks), tmp_path / "a.pdf")
    return PdfReader(tmp_path / "a.pdf").pages


@pytest.mark.parametrize("text", AWKWARD)
def test_text_stays_text_in_every_block(tmp_path, text):
    with house_style():
        figure = new_figure()
        figure.subplots().bar([f"{text}\x07"], [1])
    blocks = [
        doc.Heading(text),
        doc.SideBySide([[doc.Paragraph(text)], [doc.Bullets([text])]]),
        doc.Together([doc.Callout(text), doc.Table([text], [[doc.Cell(text, "#ff0000")]])]),
    ]
    with pytest.warns(UserWarning, match="Glyph"):
        blocks.append(picture(figure, text))
    assert pages(tmp_path, blocks)[0].extract_text().count(text) == 8


def test_every_page_repeats_the_table_header_and_the_imprint(tmp_path):
    table = doc.Table(["Station", "Value"], [[f"row {row}", "1"] for row in range(70)])
    found = pages(tmp_path, [table, doc.Landscape([doc.Table(["Station"], [["wide"]])])])
    assert [page.mediabox.width > page.mediabox.height for page in found] == [False, False, True]
    for number, page in enumerate(found, 1):
        for words in (
            "Station",
            "EXERCISE",
            "Unofficial.",
            "1 Jul 2024, 09:30 UTC",
            "A service",
            f"{number} / 3",
        ):
            assert words in page.extract_text()


@pytest.mark.parametrize("small", [False, True])
@pytest.mark.parametrize("text", ["Αθήνα – 3", "Two\nlines", "A long name " * 5, "A long name " * 30])
def test_sizes_that_typst_is_told_are_those_that_it_would_find(tmp_path, monkeypatch, text, small):
    def places():
        rows = [[text, doc.Cell("5", "#ff0000"), doc.Strip([doc.Cell("1", "#00ff00")])]] * 3
        table = doc.Table(["Name", "Its\nclass", "Hours"], rows, widths=[1, 0, 0], small=small)
        found = []
        (page,) = pages(tmp_path, [table, doc.SideBySide([[table], []])])
        page.extract_text(visitor_text=lambda words, at, *_: found.extend(at[4:] * bool(words.strip())))
        return found

    told = places()
    monkeypatch.setattr(doc, "_widest", lambda _table: None)
    assert len(set(told)) > 10
    assert told == pytest.approx(places(), abs=1)


def test_the_style_does_not_outlast_the_drawing():

    with house_style():
        assert not matplotlib.rcParams["text.parse_math"]
    assert matplotlib.rcParams["text.parse_math"]


def test_a_class_keeps_the_wording_that_is_not_replaced():
    usual, own = danger_classes(Looks())[5], danger_classes(Looks(classes={5: {"name": "Extreme"}}))[5]
    assert (own.label, own.readiness) == ("5 Extreme", usual.readiness)


@pytest.mark.parametrize("zoom", [1, 1.6])
def test_labels_in_a_crowd_neither_collide_nor_leave_the_map(zoom):
    greece = load_region(RegionSetting(country="GR"))
    markers = [
        Marker(22 + at % 6 / 3, 38 + at // 6 / 3, f"$x^{{$ {at}", Symbol("#ff0000")) for at in range(36)
    ]
    content = MapContent(markers, badges={area.id: Symbol("#ffff00", "3", "s") for area in greece.areas})
    base = BaseMap(greece, frames_of(greece, [ATHENS.lon], [ATHENS.lat]))
    figure = figure_of(base.marks(content, zoom), 180 * POINTS_PER_MM, 150 * POINTS_PER_MM)
    names = [text for text in figure.axes[0].texts if text.get_path_effects()]
    boxes = {text.get_text(): text.get_window_extent().padded(-zoom) for text in names}
    assert {text.get_size() for text in names} == {6.2 * zoom}
    assert {"Crete", "$x^{$ 0", "100 km" if zoom == 1 else "200 km", "N"} <= boxes.keys()
    assert not any(one.overlaps(other) for one, other in combinations(boxes.values(), 2))
    assert all(figure.bbox.contains(*corner) for box in boxes.values() for corner in box.corners())


def test_an_urgent_name_gets_out_of_a_crowd_of_markers():
    room, point = Room(200, 200), np.array([100.0, 100])
    room.take(centred(point, 70, 70), crossable=True)
    assert not name_point(room, "calm", point, 4, is_urgent=False)
    assert name_point(room, "urgent", point, 4, is_urgent=True)[-1].line == "urgent"


def test_a_map_in_a_report_has_its_legend(tmp_path):
    greece = load_region(RegionSetting(country="GR"))
    base = BaseMap(greece, frames_of(greece, [ATHENS.lon], [ATHENS.lat]), height=80)
    legend = [LegendEntry(Symbol("#0072b2"), f"Group {number}") for number in range(15)]
    assert "Group 14" in pages(tmp_path, [map_picture(base, MapContent(), legend)])[0].extract_text()


def test_markers_on_one_spot_move_apart_and_the_rest_stay():
    moved = spread_apart(np.array([[0.0, 0.0]] * 6 + [[50.0, 50.0]]), size=8)
    assert moved[[0, -1]].tolist() == [[0, 0], [50, 50]]
    assert min(np.hypot(*(one - other)) for one, other in combinations(moved, 2)) >= 8
