"""The site's archive: a page for each day and month, so that a new day rewrites only its own."""

import logging
import os
import re
from collections import defaultdict
from collections.abc import Callable, Collection, Mapping, Sequence
from datetime import date, datetime
from pathlib import Path, PurePosixPath
from typing import TypedDict

from riskclass import __version__
from riskclass.atomic import DRAFT_PATTERN, digest, read_json, write_json
from riskclass.errors import describe
from riskclass.i18n import language
from riskclass.render.site.content import PublishedDay, Section, year_until
from riskclass.render.site.downloads import ZIPPED, on_offer, zip_shapes
from riskclass.render.site.ledger import FOLDER, ArchivedDay, Rating, Withdrawal, archived, ledger_of, page_of
from riskclass.render.site.pages import Masthead, Shelf, write_day, write_month

log = logging.getLogger(__name__)

_DAY = re.compile(r"\d{4}-\d\d-\d\d")
_REPORTS = ("*.pdf", "*/*.pdf", "*.png")
_MOST_REDRAWN = 200
"""A rebuild draws only the newest days again, about a season, so that it cannot hold up a round for long."""


class _Month(TypedDict):
    looks: str
    """Changes with the looks of its pages."""
    days: str
    """Changes with the month's day folders."""
    last: dict[str, str]
    """The last day of each product."""


def _names_in(folder: Path) -> list[str]:
    """Without a Path for each, as ten years have thousands."""
    return [entry.name for entry in os.scandir(folder)] if folder.is_dir() else []


class Archive:
    def __init__(self, reports: Path, masthead: Masthead) -> None:
        self._reports, self._folder, self._masthead = reports, reports / FOLDER, masthead
        self._months: dict[str, _Month] = read_json(self._folder / "months.json")
        self._days: dict[str, list[str]] = defaultdict(list)
        self._others = []
        for name in sorted(_names_in(reports)):
            if _DAY.fullmatch(name):
                self._days[name[:7]].append(name)
            else:
                self._others.append(reports / name)

    def update(self, changed: Collection[str], sections_on: Callable[[date], list[Section]]) -> None:
        """Take in the days that are new or gone, and the `changed` ones. No other day's folder is opened."""
        for leftover in [*self._others, *self._folder.glob(DRAFT_PATTERN)]:
            if leftover.match(DRAFT_PATTERN):
                leftover.unlink()
        gone = set(_names_in(self._reports / ZIPPED)).difference(*self._days.values())
        for folder in {*gone, *(path.name for path in self._others)} - {FOLDER}:
            zip_shapes(self._reports, folder)
        to_draw = {*changed, *[day for days in self._days.values() for day in days][-_MOST_REDRAWN:]}

        def take_in(day: str) -> ArchivedDay:
            entry = self._look_at(day)
            zip_shapes(self._reports, day)
            if day in to_draw:
                entry["has_page"] = self._draw(date.fromisoformat(day), entry, sections_on)
            return entry

        looks = digest(f"{__version__} {language()} {self._masthead.looks}")
        changed_months, months = {day[:7] for day in changed}, dict[str, _Month]()
        for month in sorted(self._days.keys() | self._months.keys()):
            known, days = self._months.get(month), digest(str(self._days[month]))
            is_alike = known is not None and known.get("looks") == looks
            if known and is_alike and known["days"] == days and month not in changed_months:
                months[month] = known
            elif entries := self._rewrite(month, changed if is_alike else self._days[month], take_in):
                last = {subject: day for day, entry in entries.items() for subject in entry["ratings"]}
                months[month] = {"looks": looks, "days": days, "last": last}
        self._months = months
        write_json(self._folder / "months.json", months)

    @property
    def months(self) -> list[str]:
        return list(self._months)

    def last_year(self) -> dict[date, ArchivedDay]:
        """The newest day, and those of the year before it."""
        if not self._months:
            return {}
        return archived(self._reports, year_until(date.fromisoformat(self._days[max(self._months)][-1])))

    def last_day(self, name: str) -> date | None:
        """The last that a product has published."""
        last = max((month["last"].get(name, "") for month in self._months.values()), default="")
        return date.fromisoformat(last) if last else None

    def published(self, name: str, days: Sequence[date], patterns: Sequence[str]) -> list[PublishedDay]:
        """Those of the days that a product has published. Its files match the patterns."""
        found = []
        for day in days:
            folder = self._reports / day.isoformat()
            if summary := read_json(folder / f"{name}.json"):
                files = [
                    file for file in self.files_in(folder) if any(map(PurePosixPath(file).match, patterns))
                ]
                found.append(PublishedDay(day, summary, files))
        return found

    def shelves(self, titles: Mapping[str, str]) -> dict[str, list[Shelf]]:
        """The reports that belong to no day, in the order of their folders' titles, and the newest first."""
        visible = [path for path in self._others if not path.name.startswith(".")]
        folders = {found.parent for path in visible for pattern in _REPORTS for found in path.glob(pattern)}
        shelves: dict[str, list[Shelf]] = {title: [] for title in titles.values()}
        for folder in sorted(folders, reverse=True):
            top, *within = folder.relative_to(self._reports).parts
            if files := self.files_in(folder):
                changed = max((self._reports / file).stat().st_mtime for file in files)
                written = datetime.fromtimestamp(changed, self._masthead.imprint.issued.tzinfo).date()
                shelves.setdefault(titles.get(top, top), []).append(Shelf("".join(within), written, files))
        return {title: found for title, found in shelves.items() if found}

    def files_in(self, folder: Path) -> list[str]:
        """As paths from the reports folder."""
        return [path.relative_to(self._reports).as_posix() for path in on_offer(folder.glob("*"))]

    def _rewrite(
        self, month: str, stale: Collection[str], take_in: Callable[[str], ArchivedDay]
    ) -> dict[str, ArchivedDay]:
        ledger, page = ledger_of(self._reports, month), self._folder / f"{month}.html"
        known: Mapping[str, ArchivedDay] = read_json(ledger)
        entries = {
            day: known[day] if day in known and day not in stale else take_in(day)
            for day in self._days[month]
        }
        days = {day: entry for day, entry in entries.items() if entry["files"] or entry["withdrawals"]}
        for gone in known.keys() - days.keys():
            (self._reports / page_of(gone)).unlink(missing_ok=True)
        if days:
            write_month(page, self._masthead, days)
            write_json(ledger, days)
        else:
            page.unlink(missing_ok=True)
            ledger.unlink(missing_ok=True)
        return days

    def _look_at(self, day: str) -> ArchivedDay:
        folder, ratings, withdrawals = self._reports / day, {}, {}
        for name, scale in self._masthead.scales.items():
            if summary := read_json(folder / f"{name}.json"):
                ratings[name] = Rating(level=summary[scale.level_key] or 0, marks=scale.marks(summary))
            elif record := read_json(folder / f"{name}.withdrawn.json"):
                withdrawals[name] = Withdrawal(time=record["withdrawn"], reason=record["reason"])
        return ArchivedDay(
            ratings=ratings,
            withdrawals=withdrawals,
            files=self.files_in(folder),
            earlier=[file for file in self.files_in(folder / "earlier") if file.endswith(".pdf")],
            has_page=(self._reports / page_of(day)).exists(),
        )

    def _draw(self, day: date, entry: ArchivedDay, sections_on: Callable[[date], list[Section]]) -> bool:
        """Returns whether the day has a page. Its damaged files must not hold back today's."""
        page = self._reports / page_of(day)
        try:
            sections = sections_on(day)
        except Exception as error:
            log.warning("The site has no map of %s: %s", day, describe(error))
            sections = []
        if not sections and not entry["withdrawals"]:
            page.unlink(missing_ok=True)
            return False
        write_day(page, self._masthead, day, entry, sections)
        return True
