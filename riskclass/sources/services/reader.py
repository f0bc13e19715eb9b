"""What the job asks of a service, and the planning that services read by date have in common."""

import json
from abc import ABC, abstractmethod
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import UTC, date, datetime, timedelta
from functools import partial
from itertools import product
from typing import Any, ClassVar, Generic, NamedTuple, TypeVar

import numpy as np

from riskclass.atomic import digest
from riskclass.blocks import blocks_of
from riskclass.config.services import Service, first_day_of
from riskclass.errors import InputError, SourceError, listing
from riskclass.readings import Batch, Floats, Series, Times, joined, keep_last, utc_bounds
from riskclass.sources.checks import checked
from riskclass.sources.services.session import RefusedError, Session
from riskclass.sources.units import convert
from riskclass.stations import Station
from riskclass.variables import VARIABLES

ONE_DAY = timedelta(days=1)

ASKED = "asked"
"""Begins the keys of memos that track an unfinished `--from`/`--to` request."""

_SECOND = np.timedelta64(1, "s")

Settings = TypeVar("Settings", bound=Service, covariant=True)


class Days(NamedTuple):
    first: date
    last: date

    def __str__(self) -> str:
        return f"{self.first} to {self.last}"

    @property
    def length(self) -> int:
        return (self.last - self.first).days + 1

    @property
    def start(self) -> np.datetime64:
        return np.datetime64(self.first, "s")

    @property
    def end(self) -> np.datetime64:
        return np.datetime64(self.last + ONE_DAY, "s")

    def widened(self) -> "Days":
        return Days(self.first - ONE_DAY, self.last + ONE_DAY)


def united(spans: Iterable[Days]) -> list[Days]:
    whole: list[Days] = []
    for span in sorted(spans):
        if whole and span.first <= whole[-1].last + ONE_DAY:
            whole[-1] = Days(whole[-1].first, max(whole[-1].last, span.last))
        else:
            whole.append(span)
    return whole


def gaps(wanted: Days, read: Iterable[Days]) -> Iterator[Days]:
    first = wanted.first
    for span in united(read):
        if first <= (last := min(span.first - ONE_DAY, wanted.last)):
            yield Days(first, last)
        first = max(first, span.last + ONE_DAY)
    if first <= wanted.last:
        yield Days(first, wanted.last)


def windows(span: Days, months: int) -> Iterator[Days]:
    """Cut a span on the calendar, so that a resumed run asks for what an unbroken one would have."""
    first = span.first
    while first <= span.last:
        year, month = divmod(first.year * 12 + ((first.month - 1) // months + 1) * months, 12)
        following = date(year, month + 1, 1)
        yield Days(first, min(following - ONE_DAY, span.last))
        first = following


@dataclass(frozen=True)
class DaysRead:
    identity: str
    """A digest of the settings that they were read under."""
    days: list[Days]


@dataclass(frozen=True)
class FilesRead:
    identity: list[Any]
    etags: dict[str, str | None]
    """By address."""


Progress = DaysRead | FilesRead | list[Any]
"""What the run log keeps of a service. A list holds the marks of a finished round, or two times."""


@dataclass
class Fetched(Batch):
    memos: dict[str, Progress] = field(default_factory=dict)
    """To be remembered once the series are stored."""
    failures: list[str] = field(default_factory=list)
    """The stations or files that failed while the rest arrived."""


@dataclass(frozen=True)
class Download:
    """Work that is fetched and stored in one go, and may fail alone."""

    label: str
    fetch: Callable[[], Fetched]


@dataclass(frozen=True)
class Query(Generic[Settings]):
    """What one run wants from one source."""

    source: Settings
    stations: Sequence[Station]
    ids: Mapping[str, str]
    """The service's own id of each station."""
    now: datetime
    """In the config's time zone."""
    start: date | None
    end: date | None
    forecast_days: int
    memos: Mapping[str, Progress | None]
    """What earlier downloads left to be remembered; the job keeps it up to date."""
    season: tuple[str, str] | None = None
    """The first and last MM-DD of the days whose past forecasts are wanted, if any are."""

    @property
    def is_dated(self) -> bool:
        return self.start is not None or self.end is not None

    @property
    def utc_today(self) -> date:
        return self.now.astimezone(UTC).date()

    @property
    def utc_now(self) -> np.datetime64:
        return np.datetime64(int(self.now.timestamp()), "s")

    @property
    def first_day(self) -> date:
        return self.start or first_day_of(self.source.backfill, self.last_day)

    @property
    def last_day(self) -> date:
        return min(self.end or date.max, self.now.date())


class Reader(ABC, Generic[Settings]):
    is_extra: ClassVar[bool] = False
    """No map waits for its history, which is read last and whose faults are only noted."""

    def __init__(self, query: Query[Settings], session: Session) -> None:
        self.query, self.source, self.session = query, query.source, session

    @property
    def variables(self) -> list[str]:
        return self.source.wanted

    @abstractmethod
    def recent(self) -> Iterable[Download]:
        """What today's products need."""

    def history(self) -> Iterable[Download]:
        """What is still missing of the past, newest first."""
        return []

    def add(
        self,
        fetched: Fetched,
        station: Station,
        variable: str,
        readings: tuple[Times, Floats],
        unit: str,
        period: int = 0,
    ) -> None:
        """Convert and check one variable's readings. A fault costs that variable alone."""
        time, value = keep_last(*readings)
        if not len(time):
            return
        try:
            value = convert(value, variable, unit)
            series = Series(self.source.label, station.id, variable, time, value, period)
            fetched.series.append(checked(series, fetched.set_aside))
        except InputError as error:
            fetched.failures.append(f"{station.id} {variable}: {error}")

    def crop(self, fetched: Fetched, start: np.datetime64 | None, end: np.datetime64 | None) -> None:
        """Keep what lies in the span, is not in the future, and is on the local days that were asked for."""
        stations = {station.id: station for station in self.query.stations}
        kept = []
        for series in fetched.series:
            first, last = utc_bounds(stations[series.station], self.query.start, self.query.end)
            if VARIABLES[series.variable].stamp == "end":
                first, last = (None if bound is None else bound + _SECOND for bound in (first, last))
            part = series.between(start, end).between(first, last).between(None, self.query.utc_now + _SECOND)
            if len(part):
                kept.append(part)
        fetched.series = kept


def present(time: Times, value: Floats) -> tuple[Times, Floats]:
    """Drop what is merely missing, since NaN would withdraw a stored reading."""
    given = ~np.isnan(value)
    return time[given], value[given]


def best_by(series: Iterable[Series], attribute: str) -> list[Series]:
    """Join parallel instruments: a valid value beats a withdrawn one, and then the last one wins."""
    alike = defaultdict(list)
    for one in series:
        alike[getattr(one, attribute)].append(one)
    return [joined([*parts, *(one.take(~np.isnan(one.value)) for one in parts)]) for parts in alike.values()]


def names(stations: Iterable[Station]) -> str:
    return listing((station.id for station in stations), most=3)


class DatedReader(Reader[Settings]):
    """A service that is asked for a span of days. Days older than the overlap are read once."""

    overlap: ClassVar[int] = 3
    """Days that are read again on every run, for late and corrected data."""
    window_months: ClassVar[int] = 12
    earliest: ClassVar[date] = date(1900, 1, 1)
    has_gaps: ClassVar[bool] = True
    """Whether a span without readings can be the truth."""

    def __init__(self, query: Query[Settings], session: Session) -> None:
        super().__init__(query, session)
        margin = ONE_DAY if query.is_dated else timedelta()  # Local days reach into the UTC days around them.
        last = min(query.last_day + margin, query.utc_today) if query.end else query.utc_today
        self._wanted = Days(max(max(query.first_day, self.earliest) - margin, self.earliest), last)
        self._unsettled = query.utc_today - timedelta(days=self.overlap)
        self._refused: set[str] = set()
        self._answered: set[str] = set()
        self.heard: set[str] = set()
        self._is_mute = False

    @abstractmethod
    def read(self, stations: Sequence[Station], days: Days) -> Fetched:
        """At least these days of these stations."""

    def stations_per_download(self, days: Days) -> int:
        return 1

    def identity(self, station: Station) -> list[Any]:
        """The settings that a station's readings depend on. When they change, it is read afresh."""
        return [self.query.ids[station.id], self.source.needed]

    def recent(self) -> Iterator[Download]:
        days = Days(max(self._unsettled, self._wanted.first), self._wanted.last)
        if days.length < 1:
            return
        yield from self._downloads(self.query.stations, days)
        self._is_mute = not self.heard
        if self._is_mute and self._answered and not self.query.is_dated:
            raise SourceError(f"no station has a reading from {days}. Check the ids, or try again later")
        if silent := sorted(self._answered - self.heard):
            note = f"No readings from {days} at {listing(silent)}."
            yield Download("silent stations", lambda: Fetched(notes=[note]))

    def past(self) -> list[Days]:
        """The days that are read once."""
        return [Days(self._wanted.first, min(self._wanted.last, self._unsettled - ONE_DAY))]

    def history(self) -> list[Download]:
        lacking = defaultdict(list)
        for settled, station in product(self.past(), self.query.stations):
            for gap in gaps(settled, self._days_read(station)):
                for days in windows(gap, self.window_months):
                    lacking[days].append(station)
        newest_first = sorted(lacking, key=lambda days: (days.last, days.first), reverse=True)
        return [download for days in newest_first for download in self._downloads(lacking[days], days)]

    def _downloads(self, stations: Sequence[Station], days: Days) -> list[Download]:
        return [
            Download(f"{names(group)}, {days}", partial(self._fetch, group, days))
            for group in blocks_of(stations, self.stations_per_download(days))
        ]

    def _fetch(self, stations: Sequence[Station], days: Days) -> Fetched:
        if not (stations := [station for station in stations if station.id not in self._refused]):
            return Fetched()
        is_settled = days.last < self._unsettled
        try:
            fetched = self.read(stations, days)
            if is_settled and not fetched.series and not fetched.failures:
                fetched = self.read(stations, days)  # A reply cut off at its start looks like no data.
        except RefusedError:
            self._refused.update(station.id for station in stations)
            raise
        self.crop(fetched, days.start, days.end)
        heard = {series.station for series in fetched.series}
        if not is_settled:
            self._answered.update(station.id for station in stations)
            self.heard |= heard
        elif not fetched.failures:
            self._mark_read(fetched, stations, days, heard)
        return fetched

    def _mark_read(self, fetched: Fetched, stations: Sequence[Station], days: Days, heard: set[str]) -> None:
        for station in stations:
            if station.id in heard or (self.has_gaps and not self._is_mute):
                spans = united([*self._days_read(station), days])
                fetched.memos[self._key(station)] = DaysRead(self._fingerprint(station), spans)
            elif not self.query.is_dated:
                fetched.notes.append("Some past days came back empty; the next run asks for them again.")

    def _days_read(self, station: Station) -> list[Days]:
        memo = self.query.memos.get(self._key(station))
        if not isinstance(memo, DaysRead) or memo.identity != self._fingerprint(station):
            return []
        return memo.days

    def _key(self, station: Station) -> str:
        return f"{ASKED if self.query.is_dated else 'read'} {type(self).__name__} {station.id}"

    def _fingerprint(self, station: Station) -> str:
        asked = [self.query.start, self.query.end]
        return digest(json.dumps([self.source.url, *self.identity(station), *asked], default=str))
