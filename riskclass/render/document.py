"""A report as plain data. One typst template sets it as a PDF, and reads all text as text."""

import json
import re
from collections.abc import Sequence
from dataclasses import dataclass, field, is_dataclass
from datetime import datetime, tzinfo
from functools import cache, lru_cache
from importlib.resources import files
from itertools import chain, groupby
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING, Literal, Self

from riskclass.atomic import replacing
from riskclass.config.root import Config
from riskclass.decisions import Review
from riskclass.i18n import _, capitals, join_clauses, language
from riskclass.render.palette import INK, MUTED, ink_on
from riskclass.render.words import short_day

if TYPE_CHECKING:
    from typst import Fonts

_STRIP_TEXT, _STRIP_GAP = 5.5, 0.4
_MEASURABLE = re.compile(r"[ -~\xa0-\u04ff\u2010-\u2027\u2190-\u25ff]*")
"""One line, in the scripts and signs of our own typeface."""
_SLACK = 1.02
"""Kerning can also widen a word a little."""


@dataclass(frozen=True)
class Imprint:
    """What every page and map says about itself."""

    issued: datetime
    """In the time zone that it is to be shown in."""
    credits: Sequence[str] = ()
    disclaimer: str = ""
    watermark: str | None = None
    replaces: datetime | None = None
    """When the issue that this one replaces was made."""
    review: Review | None = None

    @classmethod
    def of(cls, config: Config, issued: datetime, disclaimer: str = "", *credits: str) -> Self:
        """With the config's watermark, and its credits before these."""
        return cls(issued, [*config.credits, *credits], disclaimer, config.looks.shown_watermark)

    @property
    def lines(self) -> list[str]:
        issued = _("Issued {time} by riskclass.").format(time=format_time(self.issued))
        credits = join_clauses(_(credit).rstrip(".") for credit in self.credits)
        data = _("Data: {credits}.").format(credits=credits) if credits else ""
        parts = issued, self.replacement, review_text(self.review, self.issued.tzinfo), data
        return [line for line in (self.disclaimer, " ".join(filter(None, parts))) if line]

    @property
    def replacement(self) -> str:
        if self.replaces is None:
            return ""
        before = self.replaces.astimezone(self.issued.tzinfo)
        time = format_time(before, seconds=format_time(before) == format_time(self.issued))
        return _("It replaces the issue of {time}.").format(time=time)


@dataclass(frozen=True)
class Heading:
    text: str
    level: Literal[1, 2] = 1


@dataclass(frozen=True)
class Paragraph:
    text: str
    lead: str = ""
    """Opening words, set in bold."""
    small: bool = False


@dataclass(frozen=True)
class Bullets:
    items: Sequence[str | Paragraph]


@dataclass(frozen=True)
class Callout:
    text: str
    lead: str = ""
    colour: str = "#1f4e79"


@dataclass(frozen=True)
class Cell:
    text: str
    fill: str | None = None
    """A colour as #rrggbb. Filled cells are centred, and their text is dark or white to suit."""
    bold: bool = False
    muted: bool = False
    span: int = 1


@dataclass(frozen=True)
class Strip:
    """A table cell that is a row of small coloured boxes, such as classes hour by hour."""

    boxes: Sequence[Cell]
    box_width: float = 3.2
    """In mm."""


Row = list[str | Cell]


@dataclass(frozen=True)
class Table:
    header: Sequence[str | Cell | Strip]
    """Repeated on each page. It may be empty if `align` is given."""
    rows: Sequence[Sequence[str | Cell | Strip]]
    align: str = ""
    """A letter for each column: l, c or r. By default the first is left and the rest are right."""
    widths: Sequence[float] = ()
    """For each column, its share of the spare width, or 0 to fit its text. By default all fit."""
    caption: str = ""
    small: bool = False


@dataclass(frozen=True)
class Picture:
    """An image; `figures.picture` makes one from a matplotlib figure."""

    data: bytes = field(repr=False)
    format: Literal["svg", "png", "pdf"]
    caption: str = ""
    width: float | None = None
    """In mm. It is scaled down where it would not fit; by default it takes the whole width."""


@dataclass(frozen=True)
class SideBySide:
    columns: Sequence[Sequence["Block"]]
    widths: Sequence[float] = ()


@dataclass(frozen=True)
class Together:
    """Blocks that must not be split between pages."""

    blocks: Sequence["Block"]


@dataclass(frozen=True)
class Landscape:
    """Blocks on pages of their own, turned sideways."""

    blocks: Sequence["Block"]


@dataclass(frozen=True)
class PageBreak:
    pass


Block = (
    Heading | Paragraph | Bullets | Callout | Table | Picture | SideBySide | Together | Landscape | PageBreak
)


@dataclass(frozen=True)
class Document:
    """A4, with 180 mm of text width (267 mm on landscape pages)."""

    title: str
    subtitle: str
    imprint: Imprint
    blocks: Sequence[Block]


def titled(title: str, *blocks: Block) -> Together:
    """Blocks on one page with their heading."""
    return Together([Heading(title), *blocks])


def kept_together(table: Table, *above: Block, most_rows: int = 30) -> list[Block]:
    """A short table stays on one page, with what goes above it."""
    return [Together([*above, table])] if len(table.rows) <= most_rows else [*above, table]


def format_time(moment: datetime, seconds: bool = False) -> str:
    clock = moment.strftime("%H:%M:%S %Z" if seconds else "%H:%M %Z")
    return f"{short_day(moment.date())}, {clock}".strip()


def review_text(review: Review | None, zone: tzinfo | None) -> str:
    if review is None:
        return ""
    if review.is_released and review.time:
        time = format_time(review.time.astimezone(zone))
        return _("The classes were released by {name}, {time}.").format(name=review.by, time=time)
    if review.is_draft:
        return _("This is a draft: no officer has released it.")
    return _("Unreviewed: no officer had released this map by the deadline.")


def write_pdf(document: Document, path: Path) -> None:
    import typst

    with TemporaryDirectory() as scratch:
        root = Path(scratch)
        (root / "document.json").write_text(_as_json(document, root), encoding="utf-8")
        (root / "main.typ").write_bytes((files("riskclass.render") / "document.typ").read_bytes())
        pdf = typst.compile(str(root / "main.typ"), font_paths=fonts())
    with replacing(path) as draft:
        draft.write_bytes(pdf)


@cache
def fonts() -> "Fonts":
    from typst import Fonts

    from riskclass.render.maps.lettering import font_folder

    return Fonts(include_system_fonts=False, font_paths=[font_folder()])


def _as_json(document: Document, root: Path) -> str:
    """Spell the document for the template, and put its pictures in `root`."""
    pictures: list[Path] = []

    def spell(part: object) -> dict[str, object]:
        if isinstance(part, Imprint):
            watermark = part.watermark and capitals(part.watermark)
            return {"lines": part.lines, "watermark": watermark, "language": language()}
        if isinstance(part, Strip):
            return _spell_strip(part)
        if not is_dataclass(part):
            raise TypeError(f"A document holds text and blocks, not {part!r}.")
        spelt = {"kind": type(part).__name__, **vars(part)}
        if isinstance(part, Picture):
            pictures.append(root / f"{len(pictures)}.{part.format}")
            pictures[-1].write_bytes(part.data)
            spelt["data"] = pictures[-1].name
        elif isinstance(part, Cell) and part.fill:
            spelt["ink"] = ink_on(part.fill)
        elif isinstance(part, Table):
            spelt["widest"] = _widest(part)
        return spelt

    return json.dumps(document, default=spell)


def _widest(table: Table) -> list[dict[str, float]] | None:
    """Each column's widest title and text in ems, and strip in mm. None if only typst can tell."""
    from riskclass.render.maps.lettering import text_width

    count = len(table.align or table.header)
    header, body = (
        [Cell(each) if isinstance(each, str) else each for each in cells]
        for cells in (table.header, chain(*table.rows))
    )
    texts = "".join(each.text.replace("\n", "") for each in header if isinstance(each, Cell))
    texts += "".join(each.text for each in body if isinstance(each, Cell))
    has_spans = any(each.span > 1 for each in header + body if isinstance(each, Cell))
    if has_spans or not body or not _MEASURABLE.fullmatch(texts):
        return None
    columns = [dict.fromkeys(("title", "text", "strip"), 0.0) for _ in range(count)]
    for at, each in enumerate(header + body):
        if isinstance(each, Strip):
            kind, width = "strip", len(each.boxes) * each.box_width
        elif at < len(header):
            kind, width = "title", text_width(each.text, _SLACK, bold=True)
        else:
            kind, width = "text", text_width(each.text, _SLACK, each.bold)
        columns[at % count][kind] = max(columns[at % count][kind], width)
    return columns


def _spell_strip(strip: Strip) -> dict[str, object]:
    """In points: dashed bars for each colour, and a spaced line of text for each run of labels alike."""
    step = strip.box_width * 72 / 25.4
    width = step - _STRIP_GAP
    bars: dict[str, list[tuple[float, float]]] = {}
    for fill, alike in groupby(enumerate(strip.boxes), lambda each: each[1].fill):
        places = [at * step for at, _box in alike]
        if fill:
            bars.setdefault(fill, []).append((places[0], places[-1] + width))
    labels, start = [], 0.0
    for (wide, ink), run in groupby(strip.boxes, _lettering):
        texts = [box.text for box in run]
        if wide:
            labels.append((" ".join(texts), start + (width - wide) / 2, step - wide, ink))
        start += len(texts) * step
    return {
        "kind": "Strip",
        "width": start,
        "size": _STRIP_TEXT,
        "dash": (width, _STRIP_GAP),
        "bars": bars,
        "labels": labels,
    }


@lru_cache(maxsize=256)
def _lettering(box: Cell) -> tuple[float, str]:
    from riskclass.render.maps.lettering import text_width

    return text_width(box.text, _STRIP_TEXT), ink_on(box.fill) if box.fill else MUTED if box.muted else INK
