"""Messages in the Common Alerting Protocol 1.2 (OASIS), and an Atom feed of them (RFC 4287)."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from typing import Any, Self
from uuid import NAMESPACE_URL, uuid5
from xml.etree import ElementTree

import numpy as np
import shapely
from numpy.typing import NDArray

from riskclass.atomic import write_text
from riskclass.render.maps.marks import Outline
from riskclass.render.words import NOT_IN_XML

CAP = "urn:oasis:names:tc:emergency:cap:1.2"
ATOM = "http://www.w3.org/2005/Atom"

Fields = Sequence[tuple[str, "str | Fields | None"]]
"""Elements in order, each with its text or its children. Those without either are left out."""

_GRID = 1e-4
_COARSEST = 0.005
"""In degrees, as is `_GRID`. An outline strays from its area's by at most about 500 m."""


@dataclass(frozen=True)
class Message:
    """What is needed of a message that has been sent, to list it or to refer to it."""

    sender: str
    identifier: str
    sent: str
    status: str
    kind: str
    references: list[str]
    headline: str

    @classmethod
    def read(cls, path: Path) -> Self | None:
        """None if the file is missing or damaged."""
        try:
            alert = ElementTree.parse(path).getroot()
        except (FileNotFoundError, ElementTree.ParseError):
            return None
        names = "sender", "identifier", "sent", "status", "msgType", "references", "info/headline"
        sender, identifier, sent, status, kind, references, headline = (
            alert.findtext(name, "", {"": CAP}) for name in names
        )
        return cls(sender, identifier, sent, status, kind, references.split(), headline)

    @property
    def chain(self) -> list[str]:
        """The references of a message that supersedes this one."""
        return [*self.references, f"{self.sender},{self.identifier},{self.sent}"]


def spell_time(moment: datetime) -> str:
    """CAP forbids Z, and writes UTC as -00:00."""
    return moment.isoformat(timespec="seconds").replace("+00:00", "-00:00")


def polygons(shapes: NDArray[Any]) -> list[list[str]]:
    """Shapes in degrees as closed rings of lat,lon. CAP has no holes, so a part with one is cut in two."""
    simple = shapely.simplify(shapes, np.minimum(_COARSEST, shapely.area(shapes) ** 0.5 / 100))
    faulty = ~shapely.is_valid(simple)
    simple[faulty] = shapely.make_valid(simple[faulty], method="structure", keep_collapsed=False)
    parts, owners = _without_holes(simple)
    rings = Outline.of(parts).rings
    spelt: list[list[str]] = [[] for _ in shapes]
    for owner, ring in zip(owners.tolist(), rings, strict=True):
        spelt[owner].append(" ".join(f"{lat:.4f},{lon:.4f}" for lon, lat in ring.tolist()))
    return spelt


def write_message(path: Path, fields: Fields) -> None:
    _write(path, _element("alert", fields, xmlns=CAP))


def write_feed(
    path: Path, title: str, author: str, address: str, entries: Iterable[tuple[Message, str]]
) -> None:
    """Each entry is a message and its link. `address` is the feed's own."""
    newest_first = sorted(entries, key=lambda entry: datetime.fromisoformat(entry[0].sent), reverse=True)
    newest = newest_first[0][0]
    about: Fields = [
        ("id", uuid5(NAMESPACE_URL, f"{newest.sender} {address}").urn),
        ("title", title),
        ("updated", newest.sent),
        ("author", [("name", author)]),
    ]
    feed = _element("feed", about, xmlns=ATOM)
    ElementTree.SubElement(feed, "link", rel="self", href=address)
    for message, link in newest_first:
        status = "" if message.status == "Actual" else f"[{message.status}] "
        unique = uuid5(NAMESPACE_URL, f"{message.sender} {message.identifier}").urn
        entry = _element(
            "entry", [("id", unique), ("title", status + message.headline), ("updated", message.sent)]
        )
        ElementTree.SubElement(entry, "category", term=message.kind)
        ElementTree.SubElement(entry, "link", rel="alternate", type="application/cap+xml", href=link)
        feed.append(entry)
    _write(path, feed)


def _without_holes(shapes: NDArray[Any]) -> tuple[NDArray[Any], NDArray[np.intp]]:
    """Single polygons, and the index of the shape that each is from."""
    parts, owners = shapely.get_parts(shapely.set_precision(shapes, _GRID), return_index=True)
    has_holes = shapely.get_num_interior_rings(parts) > 0
    is_whole = (shapely.area(parts) > 0) & ~has_holes
    if not has_holes.any():
        return parts[is_whole], owners[is_whole]
    holed = parts[has_holes]
    west, south, east, north = shapely.bounds(holed).T
    cut = shapely.get_x(shapely.point_on_surface(shapely.polygons(shapely.get_interior_ring(holed, 0))))
    halves = shapely.intersection(holed, shapely.box([west, cut], south, [cut, east], north), grid_size=_GRID)
    pieces, half = _without_holes(halves.ravel())
    return np.append(parts[is_whole], pieces), np.append(
        owners[is_whole], owners[has_holes][half % len(holed)]
    )


def _element(name: str, content: str | Fields, xmlns: str | None = None) -> ElementTree.Element:
    element = ElementTree.Element(name, {"xmlns": xmlns} if xmlns else {})
    if isinstance(content, str):
        element.text = NOT_IN_XML.sub(" ", content)
    else:
        element.extend([_element(child, inner) for child, inner in content if inner])
    return element


def _write(path: Path, root: ElementTree.Element) -> None:
    ElementTree.indent(root, " ")
    write_text(path, f'<?xml version="1.0" encoding="UTF-8"?>\n{ElementTree.tostring(root, "unicode")}\n')
