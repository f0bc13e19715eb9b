"""Our short cuts to pixels, against the libraries that take the long way."""

import subprocess
import sys
from io import BytesIO

import numpy as np
import pytest
import shapely
from PIL import Image
from pypdf import PdfReader

from riskclass.render.document import Document, Imprint, Picture, write_pdf
from riskclass.render.figures import picture
from riskclass.render.maps.content import Symbol, symbols
from riskclass.render.maps.lettering import text_width
from riskclass.render.maps.marks import Backdrop, Cells, Group, Outline, Patch, Stroke, Text
from riskclass.render.maps.painter import paint
from riskclass.render.maps.vectors import figure_of
from riskclass.render.png import one_page_pdf, png
from riskclass.sample.demo import NOW


def noise(*shape):
    return np.random.default_rng(0).integers(256, size=shape, dtype=np.uint8)


@pytest.mark.parametrize("shape", [(1, 1, 3), (37, 53, 3)])
def test_every_pixel_reaches_the_png_and_the_pdf(shape, tmp_path):
    image = Image.fromarray(noise(*shape))
    Image.open(BytesIO(png(image))).verify()
    assert Image.open(BytesIO(png(image))).tobytes() == image.tobytes()
    assert PdfReader(BytesIO(one_page_pdf(image)), strict=True).pages[0].mediabox[2:] == list(image.size)
    write_pdf(Document("", "", Imprint(NOW), [Picture(one_page_pdf(image), "pdf")]), tmp_path / "map.pdf")
    (embedded,) = PdfReader(tmp_path / "map.pdf").pages[0].images
    assert embedded.image.tobytes() == image.tobytes()


ISLAND_IN_A_LAKE = [
    shapely.Point(70, 36).buffer(30) - shapely.box(55, 20, 85, 50),
    shapely.box(65, 30, 75, 40),
]
LAND = Outline.of(ISLAND_IN_A_LAKE[::-1])
CELLS = noise(4, 6, 4) | np.uint8([0, 0, 0, 255])
DRAWINGS = {
    "patch": Patch(LAND, "#ff0000"),
    "stroke": Stroke(LAND, "#000000", 1.6),
    "cells": Cells(CELLS, (10, 8, 90, 70), LAND),
    "cells beyond the paper": Cells(CELLS, (-40, -25, 300, 60), Outline.of(shapely.box(0, 0, 144, 72))),
    "backdrop": Group([Backdrop([Patch(LAND, "#0000ff")], 110, 70, "#ffff00")], [(20, 1)]),
    **{anchor: Text("Σέρρες $1", 70, 40, 9, anchor=anchor) for anchor in ("left", "center", "middle")},
    **{shape: symbols(Symbol("#ffff00", "3+", shape), [(30, 30), (90, 40)], 20) for shape in "osDvX"},
    "zoom": Group([symbols(Symbol("#ff0000", "5"), [(30, 20)], 9), Text("Crete", 40, 9, 6)], [(5, 5)], 1.7),
}


@pytest.mark.parametrize("name", DRAWINGS)
def test_the_painter_agrees_with_matplotlib(name):
    def in_points(image):
        return np.asarray(image.convert("RGB").reduce(6), int)

    figure_of([DRAWINGS[name]], 144, 72).savefig(saved := BytesIO(), dpi=216)
    ours, theirs = in_points(paint([DRAWINGS[name]], 144, 72, 3)), in_points(Image.open(saved))
    assert np.abs(ours - theirs).sum() < 0.2 * (255 - theirs).sum()


@pytest.mark.parametrize(
    ("pattern", "share"), [("/", 0.4 * 2**0.5 / 4), ("-", 0.4 / 4), (".", np.pi * 0.6**2 / 16)]
)
def test_a_pattern_inks_its_share_and_runs_on_from_patch_to_patch(pattern, share):
    def ink(*boxes):
        patches = [Patch(Outline.of(shapely.box(*box)), "#000000", pattern) for box in boxes]
        return 1 - np.asarray(paint(patches, 40, 40, 3).convert("L")) / 255

    whole = ink((0, 0, 40, 40))
    assert whole.mean() == pytest.approx(share, rel=0.1)
    assert np.abs(ink((0, 0, 17, 40), (17, 0, 40, 9), (17, 9, 40, 40)) - whole).max() < 0.3


@pytest.mark.parametrize("order", [1, -1])
def test_an_enclave_fills_its_hole(order):
    enclave = shapely.box(15, 15, 25, 25)
    land = Outline.of([shapely.box(0, 0, 40, 40) - enclave, enclave][::order])
    assert np.asarray(paint([Patch(land, "#000000")], 40, 40, 3)).max() == 0


def test_text_is_as_wide_as_it_was_reckoned():
    columns = np.nonzero(np.asarray(paint([Text("Σέρρες $1", 9, 9, 9)], 99, 30, 3).convert("L")) < 128)[1]
    assert np.ptp(columns) / 3 == pytest.approx(text_width("Σέρρες $1", 9), rel=0.05)


def test_the_daily_maps_and_the_site_load_neither_matplotlib_nor_pandas():
    modules = (
        "riskclass.products.fire.jobs.publish, riskclass.products.air.jobs.publish, riskclass.service.site"
    )
    subprocess.run(
        [
            sys.executable,
            "-c",
            f"import sys, {modules}; assert not sys.modules.keys() & {{'matplotlib', 'pandas'}}",
        ],
        check=True,
    )


def test_a_line_stays_text_in_a_drawing():
    assert b">Serres</text>" in picture(figure_of([Text("Serres", 10, 10, 9)], 99, 30)).data
