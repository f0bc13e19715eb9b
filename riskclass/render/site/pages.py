"""The site's pages. All that they need is inside them, and users' text stays text."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from datetime import date, datetime
from functools import cache
from itertools import groupby
from pathlib import Path, PurePosixPath
from typing import Any

from jinja2 import Environment, FileSystemBytecodeCache, PackageLoader, StrictUndefined

from riskclass.atomic import write_text
from riskclass.i18n import _, format_day, language
from riskclass.render.document import Imprint, format_time
from riskclass.render.palette import ink_on
from riskclass.render.site.content import Level, Section, Summary
from riskclass.render.site.downloads import Download
from riskclass.render.site.ledger import FOLDER, MARKS, ArchivedDay, page_of


@dataclass(frozen=True)
class Shelf:
    """A folder of reports that belong to no day."""

    period: str
    """Such as 2025-07, or empty."""
    written: date
    files: Sequence[str]


@dataclass(frozen=True)
class Legend:
    """How the archive shows a daily product."""

    title: str
    levels: Sequence[Level]
    level_key: str
    """Where a day's summary holds its highest level."""
    marks: Callable[[Summary], list[str]]


@dataclass(frozen=True)
class Masthead:
    """What every page shares."""

    place: str
    imprint: Imprint
    scales: Mapping[str, Legend]
    feeds: Sequence[str]

    @property
    def looks(self) -> str:
        """What makes the archive's pages out of date if it changes."""
        return f"{self.place} {[scale.levels for scale in self.scales.values()]} {self.imprint.watermark}"

    @property
    def edition(self) -> str:
        """It is in every link to a file, so that no cache can answer with an earlier issue."""
        return f"{round(self.imprint.issued.timestamp() * 1000):x}"


def write_front(
    path: Path,
    masthead: Masthead,
    sections: Sequence[Section],
    months: Sequence[str],
    recent: Mapping[date, ArchivedDay],
    shelves: Mapping[str, Sequence[Shelf]],
) -> None:
    """The months have an archive page each, as YYYY-MM. The `recent` days' own pages answer links to them."""
    firsts = sorted(date.fromisoformat(f"{month}-01") for month in months)
    years = [(year, list(within)) for year, within in groupby(firsts, lambda first: first.year)]
    today = masthead.imprint.issued.date()
    oldest_shown = min([today, *(each.current.days[0].day for each in sections if each.current)])
    _write(
        path,
        "index.html",
        masthead,
        root="",
        sections=sections,
        years=years[::-1],
        shelves=shelves,
        notices={day: entry for day, entry in recent.items() if day >= oldest_shown},
        day_pages=[day.isoformat() for day, entry in recent.items() if entry["has_page"]],
    )


def write_day(
    path: Path, masthead: Masthead, day: date, entry: ArchivedDay, sections: Sequence[Section]
) -> None:
    _write(path, "day.html", masthead, root="../", day=day, entry=entry, sections=sections, day_pages=[])


def write_month(path: Path, masthead: Masthead, days: Mapping[str, ArchivedDay]) -> None:
    rows = [(date.fromisoformat(day), entry) for day, entry in sorted(days.items(), reverse=True)]
    _write(path, "month.html", masthead, root="../", rows=rows)


def _write(path: Path, template: str, masthead: Masthead, **content: Any) -> None:
    page = _environment().get_template(template)
    write_text(path, page.render(**vars(masthead), edition=masthead.edition, **content))


@cache
def _environment() -> Environment:
    environment = Environment(
        loader=PackageLoader(__package__),
        bytecode_cache=FileSystemBytecodeCache(),  # Compiling takes longer than writing a day.
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.policies["json.dumps_kwargs"] = {"ensure_ascii": False, "separators": (",", ":")}
    environment.globals.update(_=_, language=language, page_of=page_of, FOLDER=FOLDER, MARKS=MARKS)
    environment.tests["ending"] = str.endswith
    environment.filters.update(
        day=format_day,
        time=format_time,
        ink=ink_on,
        moment=datetime.fromisoformat,
        download=lambda file: Download(PurePosixPath(file)),
    )
    return environment
