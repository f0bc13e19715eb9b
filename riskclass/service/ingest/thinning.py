"""Old forecasts are thinned out. No past map changes, as the value issued last for each hour stays."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from datetime import datetime, timedelta
from typing import TYPE_CHECKING

from riskclass.project import Project
from riskclass.store.log import Topic

if TYPE_CHECKING:
    from riskclass.readings import Series

ALL_ISSUES_FOR = timedelta(days=30)
DAILY_ISSUES_FOR = timedelta(days=3 * 365)
"""Errors by lead are learnt from recent seasons only, since models change."""

_THINNED = Topic("thinned forecasts", tuple[bool, int])
"""By part and station: whether a daily issue was kept, and how many values were left."""


def thin_forecasts(project: Project) -> None:
    store, log = project.store, project.store.log
    # A clock that runs fast must not age the forecasts, so the newest one has a say too.
    now = min(project.now(), max((span.last for span in log.spans() if span.forecast), default=project.now()))
    thinned, sizes = log.recall(_THINNED), log.part_sizes()
    deadline = datetime.combine(now.date(), project.config.schedule.deadline, project.zone)
    for station, part in log.part_names():
        month, key = part.removeprefix("forecast-"), f"{part} {station}"
        if month == part or month >= f"{now - ALL_ISSUES_FOR:%Y-%m}":
            continue
        keeps_daily = month >= f"{now - DAILY_ISSUES_FOR:%Y-%m}"
        if thinned.get(key) == (keeps_daily, sizes.get((station, part))):
            continue
        from riskclass.store import partition

        with store.lock("ingest"):
            held = partition.read(store.path_of(station, part))
            surplus = list(_surplus(held, int(deadline.timestamp()) if keeps_daily else None))
            change = store.readings.write(station, surplus)
            log.set_spans(change.spans or {(station, part): partition.spans_of(held)})
            log.remember(_THINNED, {key: (keeps_daily, sum(map(len, held)) - change.withdrawn)})


def _surplus(held: Sequence["Series"], deadline: int | None) -> Iterator["Series"]:
    """Withdrawals of all that a later issue covers, but for the issue that stood at each day's deadline."""
    import numpy as np

    from riskclass.readings import DAY

    issues = defaultdict(list)
    for series in held:
        issues[series.source, series.variable, series.period].append(series)
    for oldest_first in issues.values():
        covered, days_kept = oldest_first[0].time[:0], set()
        for series in reversed(oldest_first):
            issued = int(np.array(series.issued, "datetime64[s]").astype(np.int64))
            day = None if deadline is None else (deadline - issued) // DAY
            if day is None or day in days_kept:
                yield series.take(np.isin(series.time, covered)).withdrawn()
            days_kept.add(day)
            covered = np.union1d(covered, series.time)
