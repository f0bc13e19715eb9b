"""Tables derived from readings or the region. Any of them can be deleted or damaged, and is then rebuilt."""

import json
import os
from collections.abc import Callable
from contextlib import AbstractContextManager, suppress
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from isal import isal_zlib

from riskclass import __version__
from riskclass.atomic import DRAFT_PATTERN, digest, replacing, safe_name
from riskclass.readings import Columns, Tables
from riskclass.store import locks

Rebuild = Callable[[Tables | None, np.datetime64 | None], Tables]

FOR_EVER = 2**62
NEVER = -(2**40)
"""Seconds since 1970 that lie after, and before, every reading."""

SUFFIX = ".tables"
MOST_KEPT_FILES, MOST_KEPT_BYTES = 64, 200_000_000
_CHECKSUM_BYTES = 4


@dataclass(frozen=True)
class StationCache:
    """A file is named by its settings, and by the second up to which it is true."""

    root: Path
    station: str

    @property
    def lock(self) -> AbstractContextManager[None]:
        """Whoever writes the station's readings, or its cache, holds this."""
        return locks.lock(self.root / "locks" / safe_name(self.station))

    @property
    def lock_if_free(self) -> AbstractContextManager[bool]:
        return locks.lock_if_free(self.root / "locks" / safe_name(self.station))

    def derived(self, settings: str, rebuild: Rebuild, even_if_true: bool = False) -> Tables:
        """Cached tables of numbers, brought up to date by `rebuild(old ones, earliest changed reading)`.

        Both arguments are None when there are no old tables.
        """
        if not even_if_true and (true := self._load_true(settings)) is not None:
            return true
        with self.lock_if_free as is_held:
            if not is_held:
                return rebuild(None, None)
            path = self._find(settings)
            if path is None or (old := load(path)) is None:
                tables = rebuild(None, None)
            elif _true_until(path) == FOR_EVER and not even_if_true:
                return old
            else:
                tables = rebuild(old, np.datetime64(_true_until(path), "s"))
            if path:
                path.unlink()
            _save(self._true_path(settings), tables)
        return tables

    def kept(self, name: str, basis: str, compute: Callable[[], Columns]) -> Columns:
        """A table that is computed anew whenever its `basis` differs. No lock is held meanwhile."""
        label = np.frombuffer(_key(basis).encode(), np.uint8)
        if (old := self._load_true(name)) and np.array_equal(old[0]["basis"], label):
            return old[1]
        table = compute()
        self.derived(name, lambda *_: [{"basis": label}, table], even_if_true=True)
        return table

    def checksum(self, settings: str) -> bytes | None:
        """Of the cached tables. None if they are missing or out of date."""
        try:
            with self._true_path(settings).open("rb") as file:
                file.seek(-_CHECKSUM_BYTES, os.SEEK_END)
                return file.read()
        except OSError:
            return None

    def peek(self, settings: str) -> Tables | None:
        """The tables as they were last saved, whether or not readings have changed since."""
        with suppress(FileNotFoundError):  # Only a file that is being replaced needs the lock.
            if path := self._find(settings):
                return load(path)
        with self.lock_if_free:
            path = self._find(settings)
            return load(path) if path else None

    def true_until(self, settings: str) -> int:
        path = self._find(settings)
        return _true_until(path) if path else NEVER

    def mark_stale(self, since: int, sparing: str | None = None) -> None:
        """Call it with the lock held and before the write, so that a crash costs only a rebuild.

        The tables that have the settings `sparing` stay as they are.
        """
        for leftover in list(self._folder.glob(DRAFT_PATTERN)):
            leftover.unlink()
        spared = None if sparing is None else self._find(sparing)
        for path in list(self._folder.glob(f"*{SUFFIX}")):
            if path != spared and _true_until(path) > since:
                path.replace(path.with_stem(f"{path.stem.partition('_')[0]}_{since}"))

    def _load_true(self, settings: str) -> Tables | None:
        """Tables that are true need no lock, for a writer renames them first."""
        try:
            return load(self._true_path(settings))
        except FileNotFoundError:
            return None

    def _true_path(self, settings: str) -> Path:
        return self._folder / f"{_key(settings)}_{FOR_EVER}{SUFFIX}"

    def _find(self, settings: str) -> Path | None:
        return next(self._folder.glob(f"{_key(settings)}_*{SUFFIX}"), None)

    @property
    def _folder(self) -> Path:
        return self.root / "cache" / "stations" / safe_name(self.station)


def kept(folder: Path, basis: str, compute: Callable[[], Tables]) -> Tables:
    """Tables that rest on no readings, but only on their `basis`. The oldest in the folder make room."""
    path = folder / f"{_key(basis)}{SUFFIX}"
    with suppress(OSError):
        if (old := load(path)) is not None:
            return old
    tables = compute()
    # One that took most of the room would push out the others, and they it, on every run.
    if sum(column.nbytes for table in tables for column in table.values()) <= MOST_KEPT_BYTES / 4:
        with suppress(OSError):  # The store may be open only for reading, or another job may be making room.
            _save(path, tables)
            _trim(folder)
    return tables


def _trim(folder: Path) -> None:
    size = 0
    for count, path in enumerate(sorted(folder.iterdir(), key=os.path.getmtime, reverse=True), 1):
        size += path.stat().st_size
        if count > MOST_KEPT_FILES or size > MOST_KEPT_BYTES:
            path.unlink()


def _key(settings: str) -> str:
    return digest(f"{__version__} {settings}")


def _true_until(path: Path) -> int:
    return int(path.stem.partition("_")[2])


def _save(path: Path, tables: Tables) -> None:
    """A line of JSON that names the columns, their bytes, and a checksum. `np.load` is ten times slower."""
    layout = [[(name, column.dtype.str, len(column)) for name, column in table.items()] for table in tables]
    columns = (column.tobytes() for table in tables for column in table.values())
    content = b"".join([json.dumps(layout).encode(), b"\n", *columns])
    with replacing(path) as draft, draft.open("wb") as file:
        file.writelines([content, _checksum(content)])


def load(path: Path) -> Tables | None:
    """None if the file is damaged."""
    saved = path.read_bytes()
    content = memoryview(saved)[:-_CHECKSUM_BYTES]
    if not content or _checksum(content) != saved[-_CHECKSUM_BYTES:]:
        return None
    tables, at = Tables(), saved.index(b"\n") + 1
    for layout in json.loads(saved[:at]):
        tables.append({})
        for name, dtype, length in layout:
            tables[-1][name] = column = np.frombuffer(content, dtype, length, at).copy()
            at += column.nbytes
    return tables


def _checksum(content: bytes | memoryview) -> bytes:
    return isal_zlib.crc32(content).to_bytes(_CHECKSUM_BYTES)
