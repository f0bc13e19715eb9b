"""Readings that a correction withdrew or replaced. Those of one job form a set, named by its time."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from datetime import UTC, datetime
from pathlib import Path
from typing import Literal

import numpy as np

from riskclass.readings import DAY, Series, joined
from riskclass.store import partition

Kept = Literal["nothing", "withdrawn", "replaced too"]


def new_set_name() -> str:
    return f"{datetime.now(UTC):%Y%m%dT%H%M%SZ}"


def taken_out(before: Sequence[Series], after: Sequence[Series], keeps: Kept) -> list[Series]:
    """The observations that a write removes. A series' last day is revised as a matter of course."""
    now_held, taken = {partition.key_of(series): series for series in after}, []
    for old in before:
        new = now_held.get(partition.key_of(old))
        if keeps == "nothing" or old.issued is not None or new is old:
            continue
        values = np.full(len(old), np.nan) if new is None else new.at(old.time)
        is_taken = np.isnan(values)
        if keeps == "replaced too":
            is_taken |= (values != old.value) & (old.time < old.time[-1] - np.timedelta64(DAY, "s"))
        if is_taken.any():
            taken.append(old.take(is_taken))
    return taken


def keep(path: Path, taken: Sequence[Series]) -> None:
    """Add to a set's file. Of two values for one time, the one that was there first stays."""
    if not taken:
        return
    pieces = defaultdict(list)
    for series in [*taken, *partition.read(path)]:
        pieces[partition.key_of(series)].append(series)
    partition.write({path: [joined(parts) for parts in pieces.values()]})


def set_names(root: Path) -> list[str]:
    return sorted({path.parent.name for path in root.glob("withdrawn/*/[!.]*.parquet")})


def read_set(root: Path, name: str) -> Iterator[list[Series]]:
    """A station's year at a time."""
    return map(partition.read, sorted((root / "withdrawn" / name).glob("[!.]*.parquet")))
