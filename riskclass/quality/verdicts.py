"""Verdicts: the stretches of a series that a check, or the user, has set aside or doubted."""

from collections.abc import Iterable, Sequence
from datetime import datetime, timezone
from typing import NamedTuple

import numpy as np

from riskclass.i18n import N_, _
from riskclass.quality.summary import Suspect
from riskclass.readings import DAY, Mask, Seconds, Series
from riskclass.stations import Station

EXCLUDED = N_("excluded")
UNDERSTATES = N_("may understate the danger")
"""The doubt under which a reading is moved to the side of more danger."""

_LONGEST_GAP = 3 * DAY
"""A longer silence ends a verdict."""

Key = tuple[str, str, int]
"""The source, variable and period, which tell a station's series apart."""
Found = dict[tuple[str, bool], Mask]
"""The rows that were found at fault, by the reason and by whether they are set aside."""


class Verdict(NamedTuple):
    source: str
    variable: str
    period: int
    reason: str
    set_aside: bool
    first: int
    last: int
    """In seconds since 1970, UTC. Both ends are included."""

    @property
    def key(self) -> Key:
        return self.source, self.variable, self.period

    def at(self, station: Station) -> Suspect:
        zone = timezone(station.standard_offset)
        first, last = (datetime.fromtimestamp(end, zone) for end in (self.first, self.last))
        return Suspect(station.id, self.variable, first, last, self.reason, self.set_aside, self.period)


def key_of(series: Series) -> Key:
    return series.source, series.variable, series.period


def worded(reason: str) -> str:
    """The reason in the current language. A user's own words stay as they are."""
    ours, colon, theirs = reason.partition(": ")
    return f"{_(ours)}{colon}{theirs}"


def covered(time: Seconds, spans: Iterable[tuple[int, int]]) -> Mask:
    """Which times lie in any of the spans, both ends included."""
    inside = np.zeros(len(time), np.bool_)
    for first, last in spans:
        inside[np.searchsorted(time, first) : np.searchsorted(time, last, side="right")] = True
    return inside


def continued(
    old: Sequence[Verdict],
    key: Key,
    found: Found,
    time: Seconds,
    cut: int,
    lasting: int = 0,
) -> list[Verdict]:
    """One series' old verdicts before `cut`, and from there on what was found, by reason and severity.

    `time` must start some days before the cut. Each time stands for `lasting` seconds after it as well.
    """
    row = int(np.searchsorted(time, cut))
    before = int(time[row - 1]) + lasting if row else cut
    verdicts = [one._replace(last=min(one.last, before)) for one in old if one.first < cut]
    open_ended = {(one.reason, one.set_aside): at for at, one in enumerate(verdicts) if one.last == before}
    for kind, flagged in found.items():
        if not len(rows := row + np.flatnonzero(flagged[row:])):
            continue
        goes_on = (rows > 0) & (time[rows] - time[rows - 1] <= _LONGEST_GAP)
        starts = np.append(True, (np.diff(rows) > 1) | ~goes_on[1:])
        firsts, lasts = time[rows[starts]].tolist(), (time[rows[np.roll(starts, -1)]] + lasting).tolist()
        if rows[0] == row and goes_on[0] and kind in open_ended:
            verdicts[open_ended[kind]] = verdicts[open_ended[kind]]._replace(last=lasts[0])
            firsts, lasts = firsts[1:], lasts[1:]
        verdicts += [Verdict(*key, *kind, *span) for span in zip(firsts, lasts, strict=True)]
    return verdicts


def first_difference(old: Sequence[Verdict], new: Sequence[Verdict]) -> int | None:
    """The earliest second at which the two may treat a reading differently."""
    ends: dict[tuple[object, ...], list[Verdict]] = {}
    for one in set(old) ^ set(new):
        ends.setdefault(one[:-1], []).append(one)
    # A verdict that has only grown or shrunk differs from where the shorter one ends.
    since = (min(one.last for one in pair) if len(pair) > 1 else pair[0].first for pair in ends.values())
    return min(since, default=None)
