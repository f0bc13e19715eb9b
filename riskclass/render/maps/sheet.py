"""A map with its legend: as a sheet for the wall, or as a figure in a report."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from math import ceil
from pathlib import Path
from typing import TYPE_CHECKING

import shapely
from PIL.Image import Image

from riskclass.atomic import replacing
from riskclass.i18n import capitals
from riskclass.render.document import Imprint, Picture
from riskclass.render.maps.base import BaseMap
from riskclass.render.maps.content import LegendEntry, MapContent, sample
from riskclass.render.maps.lettering import shortened, text_width, wrapped
from riskclass.render.maps.marks import POINTS_PER_MM, Group, Mark, Outline, Stroke, Text
from riskclass.render.maps.painter import paint
from riskclass.render.palette import ACCENT, INK, MUTED, WARNING
from riskclass.render.png import one_page_pdf, png

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_PIXELS_PER_MM = 8
_SMALLEST_PRINT = 0.88
"""In a PDF, labels are at least this share of their size on the sheet: 5.5 points."""
_EDGE, _HEAD, _SIDE, _GUTTER = 7, 24, 62, 6
_LEADING = 1.35


@dataclass(frozen=True)
class SheetText:
    title: str
    subtitle: str
    imprint: Imprint
    legend_title: str
    legend: Sequence[LegendEntry]
    """The classes, drawn large; give them square symbols."""
    key: Sequence[LegendEntry] = ()
    """Other symbols, drawn small."""
    warnings: Sequence[str] = ()
    notes: Sequence[str] = ()


@dataclass(frozen=True)
class Sheet:
    base: BaseMap
    content: MapContent
    text: SheetText

    def save(self, path: Path) -> None:
        with replacing(path) as draft:
            draft.write_bytes(png(self.image))

    @cached_property
    def image(self) -> Image:
        return _painted(*self._layout())

    def figure(self) -> "Figure":
        from riskclass.render.maps.vectors import figure_of

        figure = figure_of(*self._layout())
        figure.set_dpi(_PIXELS_PER_MM * 25.4)
        return figure

    def map_alone(self, caption: str = "", width: float | None = None) -> Picture:
        """The map without the sheet's text, for a PDF. One much narrower, in mm, has its labels set anew."""
        base, width = self.base, min(width or self.base.width, self.base.width)
        zoom = ceil(10 * _SMALLEST_PRINT * base.width / width) / 10  # In steps, so that days share stencils.
        if zoom > 1:
            cut = _painted(
                base.marks(self.content, zoom), base.width * POINTS_PER_MM, base.height * POINTS_PER_MM
            )
        else:
            left, top, right, bottom = (
                round(mm * _PIXELS_PER_MM) for mm in (_EDGE, _HEAD, _EDGE + base.width, _HEAD + base.height)
            )
            cut = self.image.crop((left, top, right, bottom))
        return Picture(one_page_pdf(cut), "pdf", caption, width)

    def _layout(self) -> tuple[list[Mark], float, float]:
        """The marks, and the width and height in points."""
        base, inner = self.base, self.base.width + _GUTTER + _SIDE
        footer = [
            line for each in self.text.imprint.lines for line in wrapped(each, inner * POINTS_PER_MM, 6)
        ]
        foot = round(_EDGE + len(footer) * 6 * _LEADING / POINTS_PER_MM)
        side, under = _Column(base.width + _GUTTER, base.height, _SIDE), _Column(0, -2.5, inner)
        _fill_side(side, self.text)
        under.write_lines(footer, 6, colour=MUTED)
        head = _head(self.text, inner * POINTS_PER_MM, base.height * POINTS_PER_MM)
        marks = [*base.marks(self.content), *head, *side.marks, *under.marks]
        placed = Group(marks, [(_EDGE * POINTS_PER_MM, foot * POINTS_PER_MM)])
        return [placed], (inner + 2 * _EDGE) * POINTS_PER_MM, (_HEAD + base.height + foot) * POINTS_PER_MM


def _painted(marks: Sequence[Mark], width: float, height: float) -> Image:
    return paint(marks, width, height, _PIXELS_PER_MM / POINTS_PER_MM)


def map_picture(base: BaseMap, content: MapContent, legend: Sequence[LegendEntry]) -> Picture:
    """The map as vectors, with its legend in rows under it."""
    from riskclass.render.figures import picture
    from riskclass.render.maps.vectors import figure_of

    marks, x, y = base.marks(content), 0.0, -3.8 * POINTS_PER_MM
    for entry in legend:
        width = text_width(entry.label, 7) + 28
        if x and x + width > base.width * POINTS_PER_MM:
            x, y = 0, y - 5 * POINTS_PER_MM
        marks += [sample(entry.symbol, x + 6, y, 8.5), Text(entry.label, x + 14, y - 2.5, 7)]
        x += width
    foot = 2.2 * POINTS_PER_MM - y if legend else 0
    size = base.width * POINTS_PER_MM, base.height * POINTS_PER_MM + foot
    return picture(figure_of([Group(marks, [(0, foot)])], *size))


class _Column:
    """Text that runs down from a place given in mm."""

    def __init__(self, left: float, top: float, width: float) -> None:
        self.x, self.y, self.width = (mm * POINTS_PER_MM for mm in (left, top, width))
        self.marks: list[Mark] = []

    def write(self, text: str, size: float, indent: float = 0, bold: bool = False, colour: str = INK) -> None:
        self.write_lines(wrapped(text, self.width - indent, size, bold), size, indent, bold, colour)

    def write_lines(
        self, lines: list[str], size: float, indent: float = 0, bold: bool = False, colour: str = INK
    ) -> None:
        for line in lines:
            self.marks.append(Text(line, self.x + indent, self.y - size, size, colour, bold))
            self.y -= size * _LEADING

    def entry(self, entry: LegendEntry, symbol_size: float, size: float, bold: bool) -> None:
        top = self.y
        self.marks.append(sample(entry.symbol, self.x + 11, top - symbol_size / 2 - 0.5, symbol_size))
        self.y -= 0 if entry.detail else max(0, symbol_size - size * _LEADING) / 2
        self.write(entry.label, size, 28, bold)
        self.write(entry.detail, 6.5, 28, colour=MUTED)
        self.y = min(self.y, top - symbol_size) - 4


def _head(text: SheetText, width: float, y: float) -> list[Mark]:
    room = width
    marks: list[Mark] = [Stroke(Outline.through((0, y + 7), (width, y + 7)), ACCENT, 1.2)]
    if text.imprint.watermark:
        words = capitals(text.imprint.watermark)
        left = width - 5 - text_width(words, 9, bold=True)
        frame = Outline.of(shapely.box(left, y + 36, width - 5, y + 44.5).buffer(4))
        marks += [Stroke(frame, WARNING, 1), Text(words, left, y + 37, 9, WARNING, bold=True)]
        room = left - 20
    title, subtitle = shortened(text.title, 150), shortened(text.subtitle, 150)
    return [
        *marks,
        Text(title, 0, y + 33, 19 * min(1, room / text_width(title, 19, bold=True)), bold=True),
        Text(subtitle, 0, y + 15, 12 * min(1, width / (text_width(subtitle, 12) + 1)), MUTED),
    ]


def _fill_side(column: _Column, text: SheetText) -> None:
    column.write(text.legend_title, 9, bold=True, colour=ACCENT)
    column.y -= 4
    for entry in text.legend:
        column.entry(entry, 20, 9, bold=True)
    column.y -= 6
    for entry in text.key:
        column.entry(entry, 8.5, 7, bold=False)
    column.y -= 5
    for warning in text.warnings:
        column.write(warning, 7, bold=True, colour=WARNING)
        column.y -= 4
    for note in text.notes:
        column.write(note, 6.5, colour=MUTED)
        column.y -= 4
