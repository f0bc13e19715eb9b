"""The files that the site offers: what each is called there, and the name that it is saved under."""

import re
import shutil
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path, PurePosixPath
from zipfile import ZIP_DEFLATED, ZipFile

from riskclass.atomic import replacing
from riskclass.i18n import N_, _
from riskclass.render.site.ledger import FOLDER

ZIPPED = PurePosixPath(FOLDER, "zipped")
"""From a folder, a browser shows a GeoJSON file as text, whatever its link says. It does save a zip."""

_LABELS = {
    "????-??-??/*.pdf": N_("Bulletin"),
    "*.pdf": N_("Report"),
    "*.surface.png": N_("Map of the surface"),
    "risk.png": N_("Risk with terrain"),
    "*.png": N_("Map"),
    "*.geojson": N_("Shapes for GIS"),
    "*.index*.tif": N_("Index for GIS"),
    "*.tif": N_("Classes for GIS"),
    "*.cap.xml": N_("Alert message"),
    "*.csv": N_("Table"),
    "*.json": N_("Data"),
}
"""The first pattern that fits a file names it."""
_ORDER = (".pdf", ".png", ".geojson", ".tif", ".json", ".xml", ".csv")
_VIEWED = (".pdf", ".png")
_ISSUE_TIME = re.compile(r"\d{8}T\d{6}Z")


@dataclass(frozen=True)
class Download:
    path: PurePosixPath
    """From the reports folder."""

    @property
    def label(self) -> str:
        return next(_(label) for pattern, label in _LABELS.items() if self.path.match(pattern))

    @property
    def saved_as(self) -> str:
        """With the day, month or year of its folder: fire-2025-07-10.pdf."""
        period, (stem, dot, suffixes) = self.path.parent.name, self.path.name.partition(".")
        return f"{stem}-{period}{dot}{suffixes}" if period[:4].isdigit() else self.path.name

    @property
    def is_viewed(self) -> bool:
        """Whether readers would rather open it in the browser than save it."""
        return self.path.suffix in _VIEWED

    @property
    def zipped(self) -> PurePosixPath | None:
        """The copy that is offered when the site is opened from a folder."""
        return ZIPPED / self.path.parent / f"{self.saved_as}.zip" if self.path.suffix == ".geojson" else None

    @property
    def issued(self) -> datetime | None:
        """An earlier issue has its time in its name."""
        found = _ISSUE_TIME.search(self.path.name)
        return datetime.fromisoformat(found[0]).astimezone(UTC) if found else None


def on_offer(paths: Iterable[Path]) -> list[Path]:
    """The files that readers can use, by kind, and with 2 before 10."""
    files = [
        path
        for path in paths
        if any(map(path.match, _LABELS)) and not (path.name.startswith(".") or path.match("*.withdrawn.json"))
    ]
    return sorted(files, key=lambda path: (_ORDER.index(path.suffix), len(path.stem), path.stem))


def zip_shapes(reports: Path, folder: str) -> None:
    """Bring the zipped copies of a folder's GeoJSON files up to date. None outlives its original."""
    shutil.rmtree(reports / ZIPPED / folder, ignore_errors=True)
    for path in on_offer((reports / folder).rglob("*.geojson")):
        download = Download(PurePosixPath(path.relative_to(reports).as_posix()))
        assert download.zipped
        with (
            replacing(reports / download.zipped) as draft,
            ZipFile(draft, "w", ZIP_DEFLATED, compresslevel=1) as zipped,
        ):
            zipped.writestr(download.saved_as, path.read_bytes())
