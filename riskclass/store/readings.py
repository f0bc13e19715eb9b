"""Readings by station."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass, field
from itertools import pairwise
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from riskclass.atomic import DRAFT_PATTERN, safe_name
from riskclass.readings import Series, as_table, joined
from riskclass.store import partition, withdrawn
from riskclass.store.cache import FOR_EVER, StationCache
from riskclass.store.log import Change

if TYPE_CHECKING:
    import pandas as pd

_FORECAST = "forecast-"


@dataclass(frozen=True)
class Readings:
    root: Path
    withdrawn_set: str = field(default_factory=withdrawn.new_set_name)
    """Where the readings that this job takes out are kept."""

    def table(
        self,
        station: str,
        variables: Collection[str] | None = None,
        start: np.datetime64 | None = None,
        end: np.datetime64 | None = None,
        forecasts: bool = False,
    ) -> "pd.DataFrame":
        """The station's readings, or else its forecasts, from `start` up to but not including `end`."""
        return as_table(self.read(station, variables, start, end, forecasts))

    def read(
        self,
        station: str,
        variables: Collection[str] | None = None,
        start: np.datetime64 | None = None,
        end: np.datetime64 | None = None,
        forecasts: bool = False,
    ) -> list[Series]:
        """The rows of `table` as arrays, for checks and for comparing with what is about to be written."""
        first, last = (None if bound is None else _part_name(bound, forecasts) for bound in (start, end))
        prefix, pieces = _FORECAST if forecasts else "", defaultdict(list)
        for path in sorted(self._folder(station).glob(f"{prefix}[0-9]*.parquet")):
            if (first or path.stem) <= path.stem <= (last or path.stem):
                for series in partition.read(path, station):
                    if variables is None or series.variable in variables:
                        pieces[partition.key_of(series)].append(series.between(start, end))
        return [whole for _, parts in sorted(pieces.items()) if len(whole := joined(parts))]

    def write(self, station: str, series: Iterable[Series], keeps: withdrawn.Kept = "withdrawn") -> Change:
        """Merge series into the store, in order: a value replaces the stored one, and NaN withdraws it."""
        by_part = defaultdict(list)
        for one in series:
            for name, piece in _split(one):
                by_part[name].append(piece)
        change, folder, cache = Change(), self._folder(station), StationCache(self.root, station)
        stale_from, rewritten = FOR_EVER, {}
        with cache.lock:
            for leftover in list(folder.glob(DRAFT_PATTERN)):
                leftover.unlink()
            for name, incoming in sorted(by_part.items()):
                path = folder / f"{name}.parquet"
                stored, corrected = partition.read(path, station), change.replaced + change.withdrawn
                merged, changed_from = _merge(stored, incoming, change)
                if change.replaced + change.withdrawn > corrected:
                    kept = self.root / "withdrawn" / self.withdrawn_set / f"{folder.name}-{name}.parquet"
                    withdrawn.keep(kept, withdrawn.taken_out(stored, merged, keeps))
                if changed_from is not None:
                    stale_from, rewritten[path] = min(stale_from, changed_from), merged
                change.spans[station, name] = partition.spans_of(merged)
            if rewritten:
                cache.mark_stale(stale_from)
                partition.write(rewritten)
        return change

    def _folder(self, station: str) -> Path:
        return self.root / "readings" / safe_name(station)


def _part_name(time: np.datetime64, forecast: bool) -> str:
    # Forecasts overlap many times over, so a year of them would be slow to rewrite.
    return f"{_FORECAST}{time.astype('datetime64[M]')}" if forecast else str(time.astype("datetime64[Y]"))


def _split(series: Series) -> Iterator[tuple[str, Series]]:
    if not len(series):
        return
    forecast = series.issued is not None
    first, last = series.time[[0, -1]].astype("datetime64[M]" if forecast else "datetime64[Y]")
    parts = np.arange(first, last + 2)
    bounds = np.searchsorted(series.time, parts.astype(series.time.dtype)).tolist()
    for part, (start, end) in zip(parts.astype(str).tolist(), pairwise(bounds), strict=False):
        if end > start:
            yield _FORECAST + part if forecast else part, series.take(slice(start, end))


def _merge(stored: list[Series], incoming: list[Series], change: Change) -> tuple[list[Series], int | None]:
    """The part's new content, and the earliest second at which it differs from the old."""
    held = {partition.key_of(series): series for series in stored}
    pieces = defaultdict(list)
    for series in incoming:
        pieces[partition.key_of(series)].append(series)
    changed_from = []
    for key, parts in pieces.items():
        new, old = joined(parts), held.get(key)
        if old is None and not np.isnan(new.value).any():
            held[key] = new
            change.added += len(new)
            changed_from.append(int(new.time[0].astype(np.int64)))
            continue
        before = np.full(len(new), np.nan) if old is None else old.at(new.time)
        was_held, is_given = ~np.isnan(before), ~np.isnan(new.value)
        differs = (before != new.value) & (was_held | is_given)
        if differs.any():
            change.added += int(np.count_nonzero(differs & ~was_held))
            change.replaced += int(np.count_nonzero(differs & was_held & is_given))
            change.withdrawn += int(np.count_nonzero(differs & ~is_given))
            changed_from.append(int(new.time[differs.argmax()].astype(np.int64)))
            whole = new if old is None else joined([old, new])
            held[key] = whole.take(~np.isnan(whole.value))
    return [series for series in held.values() if len(series)], min(changed_from, default=None)
