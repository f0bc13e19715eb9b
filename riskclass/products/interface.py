"""What the service asks of a product. `status` and `--help` load this, so it imports no numeric library."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import date, datetime
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, ClassVar

from riskclass.atomic import write_json
from riskclass.decisions import Review
from riskclass.errors import NoDataError
from riskclass.i18n import language
from riskclass.products.period import ReportPeriod
from riskclass.workers import spread

if TYPE_CHECKING:
    import pandas as pd

    from riskclass.config.looks import Looks
    from riskclass.config.root import Config
    from riskclass.config.schedule import Alerts
    from riskclass.project import Project
    from riskclass.render.document import Document
    from riskclass.render.site.archive import Archive
    from riskclass.render.site.content import Current, Level, Section
    from riskclass.stations import Station

Summary = dict[str, Any]
"""What a product's JSON file holds."""


@dataclass(frozen=True)
class Notice:
    """Something that waits for the user. It is logged as a warning, and sent as an alert once."""

    event: str
    """What tells it from other notices. It begins with a date, as 2026-06-01."""
    title: str
    """In the config's language, as is the body."""
    body: str


@dataclass(frozen=True)
class Report:
    """What a piece of work came to, for the terminal and for `--json`."""

    text: str
    document: Summary
    notice: Notice | None = None


@dataclass(frozen=True)
class Job:
    """Work that the daemon does on a schedule of its own, in a process of its own."""

    name: str
    cron_line: str
    work: Callable[[Project], Report | None]
    is_due_at_start: bool


@dataclass(frozen=True)
class Health:
    """A product's part of `status`."""

    problems: Sequence[str] = ()
    lines: Sequence[str] = ()
    document: Summary = field(default_factory=dict)


@dataclass(frozen=True)
class Selection:
    """Which rows of a table are wanted. None stands for all."""

    start: date | None = None
    end: date | None = None
    stations: Collection[str] | None = None
    forecasts: bool = False
    marks: bool = False
    """Whether to add the table's `mark_columns`."""


@dataclass(frozen=True)
class SummaryRequest:
    period: ReportPeriod
    station: Station | None
    """None for the whole network."""
    stem: Path
    """The path of the files to write, but for their suffixes."""
    events_on: Callable[[Sequence[date]], Mapping[date, Sequence[str]]]
    """What all the products have to say of some days."""

    def place(self, project: Project, stations: Sequence[Station]) -> str:
        """For the title of a summary of these stations."""
        return self.station.name_in(language()) if self.station else project.place_name(stations)

    def write(self, document: Document, data: Summary, text: str) -> Report:
        from riskclass.render.document import write_pdf

        pdf, json = files = [self.stem.with_suffix(suffix) for suffix in (".pdf", ".json")]
        write_pdf(document, pdf)
        write_json(json, data)
        return Report(f"{text}\nReport: {pdf}", data | {"files": files})


@dataclass(frozen=True)
class Table:
    """A table that `export` prints."""

    columns: Sequence[str]
    mark_columns: Sequence[str] = ()
    """Those that follow on request, and say what each value rests on."""
    has_forecasts: bool = False

    def columns_of(self, selection: Selection) -> Sequence[str]:
        return [*self.columns, *self.mark_columns] if selection.marks else self.columns


@dataclass(frozen=True)
class DayMap:
    """One product's files for one day. The summary has a `headline`, and says when it was `issued`."""

    subject: str
    day: date
    files: list[Path]
    summary: Summary

    @property
    def is_draft(self) -> bool:
        review = Review.of(self.summary)
        return review is not None and review.is_draft


@dataclass(frozen=True)
class NoMap:
    day: date
    reason: str


@dataclass(frozen=True)
class Plan:
    """The days to publish, and the call that writes their files in the current language."""

    days: Sequence[date]
    publish: Callable[[], Iterable[DayMap | NoMap]]


@dataclass(frozen=True)
class RatedPlace:
    """An area or a station with its level on a day's map, as alerts name it."""

    id: str
    """The word `area` or `station`, a space, and the id."""
    label: str
    level: int
    level_name: str


class Product:
    """Something that riskclass publishes. A product overrides only what it has."""

    name: ClassVar[str]
    variables: ClassVar[Collection[str]]
    """The readings that it rests on."""
    report_name: ClassVar[str | None] = None
    """The key in `run --json` for what `prepare` or `follow_up` reports."""
    folders: ClassVar[Mapping[str, str]] = {}
    """The site's titles for its folders of reports."""
    tables: ClassVar[Mapping[str, Table]] = {}
    """By the names that `export` knows them by."""

    def is_configured(self, config: Config) -> bool:
        return getattr(config, self.name) is not None

    def prepare(self, project: Project) -> Report | None:
        """Do what must come before a round's maps. A NoDataError says why there can be none."""
        return None

    def follow_up(self, project: Project) -> Report | None:
        """Do what `run` leaves until the maps and alerts are out."""
        return None

    def job(self, project: Project) -> Job | None:
        return None

    def summarise(self, project: Project, request: SummaryRequest) -> Report | None:
        """Write its report on a month or a year, in the current language."""
        return None

    def periods_to_summarise(self, config: Config, month: ReportPeriod) -> list[ReportPeriod]:
        """Those that the daemon reports on when a month has ended."""
        return [month, ReportPeriod(month.year)]

    def events_on(self, project: Project, days: Sequence[date]) -> Mapping[date, str]:
        """What it knows of these days, for another product's summary."""
        return {}

    def health(self, project: Project) -> Health:
        """Asked even of a product that is not configured, so that `status --json` always has its keys."""
        return Health()

    def rows(self, table: str, project: Project, selection: Selection) -> Iterable[pd.DataFrame]:
        """One of its `tables`, in parts."""
        return ()

    def section(self, project: Project, archive: Archive) -> Section | None:
        """Its part of the site's front page, once it has published something."""
        return None


class DailyProduct(Product, ABC):
    """A map for each day, which is published, archived and alerted on. Its files are named NAME.*."""

    short_title: ClassVar[str]
    alert_title: ClassVar[str]
    """With {level}, {name} and {day}. This and the other titles are translated where they are shown."""
    no_map_title: ClassVar[str]
    old_forecast_title: ClassVar[str]
    """With {day}. Only a product that `is_forecast` needs it."""
    level_key: ClassVar[str]
    """Where its summary holds the day's highest level."""
    suffixes: ClassVar[Sequence[str]] = (".png", ".pdf")
    """Besides NAME.json, the files without which a day's map counts as missing."""
    other_files: ClassVar[Sequence[str]] = ()
    """Patterns for the files of a day that do not begin with its name."""
    has_hour_maps: ClassVar[bool] = False
    takes_overrides: ClassVar[bool] = False
    """Whether its maps follow the officers' decisions in the store."""

    @abstractmethod
    def levels(self, config: Config) -> list[Level]:
        """Indexed by level number: item 0 stands for no data."""

    @abstractmethod
    def alert_level(self, alerts: Alerts) -> int:
        """The lowest level that is alerted on."""

    @abstractmethod
    def places(self, summary: Summary, looks: Looks) -> list[RatedPlace]: ...

    @abstractmethod
    def plan(self, project: Project, days: Sequence[date] | None, hour: int | None) -> Plan:
        """For these days, or else for `default_days`. A NoDataError here leaves earlier maps in place."""

    @abstractmethod
    def daily_section(self, project: Project, current: Current) -> Section | None: ...

    def marks(self, summary: Summary) -> list[str]:
        """What the archive must say of a day's level: keys of `render.site.ledger.MARKS`."""
        return []

    def is_forecast(self, config: Config) -> bool:
        """Whether maps of the days ahead are due. If not, yesterday's map will do for today's."""
        return False

    def forecast_issued(self, project: Project, day: date) -> datetime | None:
        return None

    def is_reviewed(self, config: Config) -> bool:
        """Whether its maps wait as drafts. It then stamps them with `project.edition.review`."""
        return False

    def computed_levels(self, summary: Summary) -> Mapping[str, int | None]:
        """By the areas' ids, their levels before any override. The summary may be empty."""
        return {}

    def officers_words(self, summary: Summary) -> object:
        """What a release vouches for, besides the levels."""
        return None

    def firm_places(self, project: Project, day_map: DayMap) -> list[RatedPlace]:
        """Those whose level will not swing back with the next forecast, so that a fall is worth an alert."""
        return []

    def notices(self, day_map: DayMap) -> Iterable[Notice]:
        """What a map, even a draft, has to tell the officers."""
        return ()

    def cancel(self, project: Project, day: date) -> Sequence[Path]:
        """A day is being withdrawn. Returns the files that say so, which stay in its folder."""
        return ()

    def after_issue(self, project: Project) -> None:
        """Bring up to date what lists its public days."""

    def stem(self, hour: int | None) -> str:
        return self.name if hour is None else f"{self.name}-{hour:02}h"

    def section(self, project: Project, archive: Archive) -> Section | None:
        """Today and the days ahead, or else the last day that was published."""
        section = self._section_of(project, archive, project.days_ahead(), is_archived=False)
        if section is None and (last := archive.last_day(self.name)):
            return self._section_of(project, archive, [last], is_archived=False)
        return section

    def archived_section(self, project: Project, archive: Archive, day: date) -> Section | None:
        return self._section_of(project, archive, [day], is_archived=True)

    def _section_of(
        self, project: Project, archive: Archive, days: Sequence[date], is_archived: bool
    ) -> Section | None:
        from riskclass.render.site.content import Current

        if not (found := archive.published(self.name, days, [f"{self.name}[.-]*", *self.other_files])):
            return None
        current = Current(found, self.is_forecast(project.config), project.zone, is_archived)
        return self.daily_section(project, current)


def default_days(project: Project, coming: Collection[date], last: date | None) -> list[date]:
    """Today and the `coming` days that have data, or else the `last` day that has."""
    if coming or last is None:
        return sorted({project.today(), *coming})
    return [last]


def day_by_day(project: Project, days: Sequence[date], publish: Callable[[Project, date], DayMap]) -> Plan:
    """The plan for days that share no work. `publish` raises NoDataError for a day that it cannot map."""
    return Plan(days, lambda: spread(partial(_try_day, publish, project.for_workers()), days, "Maps"))


def _try_day(publish: Callable[[Project, date], DayMap], project: Project, day: date) -> DayMap | NoMap:
    try:
        return publish(project, day)
    except NoDataError as error:
        return NoMap(day, str(error))
