"""The run log, in SQLite: how jobs and sources fared, and what they must remember."""

import sqlite3
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import closing, contextmanager
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime
from functools import cached_property, partial
from pathlib import Path
from typing import Any, Generic, Literal, TypeVar

from pydantic import TypeAdapter, ValidationError

from riskclass.errors import DamagedError, RiskclassError
from riskclass.redaction import redact

_SCHEMA = """
CREATE TABLE IF NOT EXISTS outcomes (
    kind TEXT, name TEXT, succeeded TEXT, failed TEXT, error TEXT, PRIMARY KEY (kind, name));
CREATE TABLE IF NOT EXISTS spans (
    station TEXT, part TEXT, source TEXT, variable TEXT, forecast INTEGER, first INTEGER, last INTEGER,
    PRIMARY KEY (station, part, source, variable));
CREATE TABLE IF NOT EXISTS memos (topic TEXT, key TEXT, value TEXT, PRIMARY KEY (topic, key));
"""
_SMALLEST_DATABASE = 512


Record = TypeVar("Record")


@dataclass(frozen=True)
class Topic(Generic[Record]):
    """Records of one type, which the log keeps by key. Their JSON is part of the store's format."""

    name: str
    record: type[Record]

    @cached_property
    def adapter(self) -> TypeAdapter[Record]:
        return TypeAdapter(self.record)


_COUNTS = Topic("part counts", dict[str, int])
"""By part and station, and then by variable and source, how many values are held."""


@dataclass(frozen=True)
class Outcome:
    """The last success and the last failure of a job or a source."""

    kind: str
    name: str
    succeeded: datetime | None
    failed: datetime | None
    error: str | None

    @property
    def is_failing(self) -> bool:
        return self.failed is not None and (self.succeeded is None or self.failed > self.succeeded)


@dataclass(frozen=True)
class Span:
    """The first and last time that the store holds of one series."""

    source: str
    station: str
    variable: str
    forecast: bool
    first: datetime
    last: datetime
    count: int | None = field(default=None, compare=False)
    """How many values it has. This is known only within one part."""


@dataclass
class Change:
    """What a write of readings did. Hand `spans` to `set_spans`."""

    added: int = 0
    replaced: int = 0
    withdrawn: int = 0
    spans: dict[tuple[str, str], list[Span]] = field(default_factory=dict)

    def include(self, other: "Change") -> None:
        self.added += other.added
        self.replaced += other.replaced
        self.withdrawn += other.withdrawn
        self.spans |= other.spans


@dataclass(frozen=True)
class RunLog:
    path: Path
    create_store: Callable[[], None]
    is_expected: Callable[[], bool]
    """Whether the store holds so much that a log which is empty must have been lost."""

    def record(self, kind: Literal["job", "source"], name: str, error: str | None = None) -> None:
        now = datetime.now(UTC).isoformat()
        with self._writing() as database:
            database.execute("INSERT OR IGNORE INTO outcomes (kind, name) VALUES (?, ?)", (kind, name))
            # A time that is still to come was set by a wrong clock, and would outrank the true ones.
            for column in ("succeeded", "failed"):
                database.execute(
                    f"UPDATE outcomes SET {column} = NULL WHERE kind = ? AND name = ? AND {column} > ?",
                    (kind, name, now),
                )
            change, values = (
                ("succeeded = ?", [now]) if error is None else ("failed = ?, error = ?", [now, redact(error)])
            )
            database.execute(
                f"UPDATE outcomes SET {change} WHERE kind = ? AND name = ?", (*values, kind, name)
            )

    def outcomes(self) -> list[Outcome]:
        return [
            Outcome(kind, name, _moment(succeeded), _moment(failed), error)
            for kind, name, succeeded, failed, error in self._select("SELECT * FROM outcomes ORDER BY 1, 2")
        ]

    def set_spans(self, spans: Mapping[tuple[str, str], Sequence[Span]]) -> None:
        """Replace what is known of these parts of the store, each named by its station and file."""
        with self._writing() as database:
            for part, held in spans.items():
                database.execute("DELETE FROM spans WHERE station = ? AND part = ?", part)
                database.executemany(
                    "INSERT INTO spans VALUES (?, ?, ?, ?, ?, ?, ?)",
                    [
                        (*part, s.source, s.variable, s.forecast, s.first.timestamp(), s.last.timestamp())
                        for s in held
                    ],
                )
                counts = {f"{s.variable} {s.source}": s.count for s in held if s.count}
                _put(database, _COUNTS, {_part_key(*part): counts or None})

    def spans(self) -> list[Span]:
        rows = self._select(
            "SELECT source, station, variable, forecast, min(first), max(last) FROM spans GROUP BY 1, 2, 3, 4"
        )
        return [_span(*row) for row in rows]

    def part_names(self) -> list[tuple[str, str]]:
        """The station and the name of each part that holds readings."""
        return self._select("SELECT DISTINCT station, part FROM spans ORDER BY 1, 2")

    def part_sizes(self) -> dict[tuple[str, str], int]:
        counts = self.recall(_COUNTS)
        return {part: sum(counts.get(_part_key(*part), {}).values()) for part in self.part_names()}

    def spans_of(self, station: str, part: str) -> list[Span]:
        counts = self.recall(_COUNTS).get(_part_key(station, part), {})
        query = "SELECT source, station, variable, forecast, first, last FROM spans "
        query += "WHERE station = ? AND part = ?"
        spans = [_span(*row) for row in self._select(query, station, part)]
        return [replace(span, count=counts.get(f"{span.variable} {span.source}")) for span in spans]

    def remember(self, topic: Topic[Record], records: Mapping[str, Record | None]) -> None:
        """Keep the records, all or none. None forgets its key."""
        with self.remembering() as remember:
            remember(topic, records)

    @contextmanager
    def remembering(self) -> Iterator[Callable[[Topic[Any], Mapping[str, Any]], None]]:
        """Yield a `remember` whose records are all kept at once, with one wait for the disk."""
        with self._writing() as database:
            yield partial(_put, database)

    def recall(self, topic: Topic[Record]) -> dict[str, Record]:
        rows = self._select("SELECT key, value FROM memos WHERE topic = ?", topic.name)
        try:
            return {key: topic.adapter.validate_json(value) for key, value in rows}
        except ValidationError as error:
            raise DamagedError(self.path, "is damaged") from error

    def keys(self, topic: Topic[Record]) -> list[str]:
        return [key for (key,) in self._select("SELECT key FROM memos WHERE topic = ?", topic.name)]

    def save(self, topic: Topic[Record], record: Record) -> None:
        """Keep a topic that has one record, with a key for each of its fields."""
        self.remember(Topic(topic.name, object), topic.adapter.dump_python(record, mode="json"))

    def load(self, topic: Topic[Record]) -> Record | None:
        fields = self.recall(Topic(topic.name, object))
        return topic.adapter.validate_python(fields) if fields else None

    def check_integrity(self) -> None:
        faults = [row for row in self._select("PRAGMA integrity_check") if row != ("ok",)]
        if faults or self._select("SELECT 1 FROM memos WHERE NOT json_valid(value)"):
            raise DamagedError(self.path, "is damaged")

    def begin_anew(self) -> None:
        """Start an empty log, unless there is one."""
        self.path.parent.mkdir(parents=True, exist_ok=True)
        with replace(self, is_expected=lambda: False)._connected():
            pass

    def _select(self, query: str, *values: str) -> list[Any]:
        if not self.path.exists() and not self.is_expected():
            return []
        with self._connected() as database:
            return database.execute(query, values).fetchall()

    @contextmanager
    def _writing(self) -> Iterator[sqlite3.Connection]:
        self.create_store()
        with self._connected() as database, database:
            database.execute("BEGIN IMMEDIATE")
            yield database

    @contextmanager
    def _connected(self) -> Iterator[sqlite3.Connection]:
        # SQLite would take a missing or empty file for a new database.
        size = self.path.stat().st_size if self.path.exists() else None
        if (size or 0) < _SMALLEST_DATABASE and self.is_expected():
            raise DamagedError(
                self.path, "is missing" if size is None else "is cut short" if size else "is empty"
            )
        try:
            with closing(sqlite3.connect(self.path, timeout=60)) as database:
                database.executescript(_SCHEMA)
                yield database
        except sqlite3.OperationalError as error:  # It is locked or read-only, or the disk is full.
            raise RiskclassError(f"The run log {self.path} cannot be used: {error}.") from error
        except sqlite3.DatabaseError as error:
            raise DamagedError(self.path, "is damaged") from error


def _put(database: sqlite3.Connection, topic: Topic[Record], records: Mapping[str, Record | None]) -> None:
    for key, record in records.items():
        if record is None:
            database.execute("DELETE FROM memos WHERE topic = ? AND key = ?", (topic.name, key))
        else:
            value = topic.adapter.dump_json(record).decode()
            database.execute("REPLACE INTO memos VALUES (?, ?, ?)", (topic.name, key, value))


def _part_key(station: str, part: str) -> str:
    return f"{part} {station}"


def _span(source: str, station: str, variable: str, forecast: int, first: int, last: int) -> Span:
    ends = datetime.fromtimestamp(first, UTC), datetime.fromtimestamp(last, UTC)
    return Span(source, station, variable, bool(forecast), *ends)


def _moment(text: str | None) -> datetime | None:
    return datetime.fromisoformat(text) if text else None
