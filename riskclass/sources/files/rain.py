"""What a column of rain holds, and from that the rain that fell between its rows.

Loggers and publishers also give counters that are reset now and then, totals for the last few hours in
rows that come more often, and special reports that repeat the hour's rain so far. Added up as they stand,
these give many times the true rain, and so too low a danger.
"""

import re
from dataclasses import dataclass
from typing import Literal, NamedTuple

import numpy as np

from riskclass.readings import DAY, HOUR, Floats, Mask
from riskclass.sources.tables.dates import Ticks
from riskclass.sources.tables.words import words_of

Kind = Literal["amounts", "counter", "rolling", "overlapping", "unclear"]

_COUNTER = re.compile(
    r"\b(daily|day|today|since|event|storm|week|month|year|ytd|season|counter|running|ac?cum|cum"
    r"|ημερησι|ημερασ|αθροιστ|diari|giornal|journ|tages|depuis|seit|desde)"
)
_WINDOW = re.compile(r"\b(\d+|one|three|six) (h|hrs?|hours?|min|mins|minutes?)\b")
_NUMBERS = {"one": 1, "three": 3, "six": 6}
_RATE = re.compile(r"\b(rate|intensi)")
_ENOUGH_ROWS = 12
_LONGEST_EVEN_RAIN = 12 * HOUR
_TRIED_ROWS, _TRIED_FALLS = 5000, 40
_LONGEST_WINDOW = 7 * DAY
_USUAL_WINDOWS = 2 * DAY, DAY, 12 * HOUR, 6 * HOUR, HOUR
_ROUNDING = 0.11
"""In mm. Totals converted from inches do not add up exactly."""
_DRIZZLE, _HEAVY = 0.5, 2
_PROOFS = (0.001, 4), (_ROUNDING, 12)
"""How closely sums must agree, and how often. A model's smooth rain often comes close by chance."""


class RainColumn(NamedTuple):
    """What the config, the header and the unit say of a column."""

    cumulative: bool | None = None
    is_headed_as_counter: bool = False
    window: int = 0
    """The seconds that the header says each total covers."""
    rate: int = 0
    """Where the values are rates, the seconds that they are rates for."""
    is_headed_as_rate: bool = False
    """Though its unit names no time."""

    @classmethod
    def of(cls, header: str, cumulative: bool | None, rate: int) -> "RainColumn":
        if cumulative is not None or rate:
            return cls(cumulative, rate=rate)
        text = " ".join(words_of(re.sub(r"(?<=[a-z])(?=[A-Z])", " ", header)))
        if _RATE.search(text):
            return cls(is_headed_as_rate=True)
        if (found := _WINDOW.search(text)) and not re.search(r"\dh\d", header):  # As in the code rre150h0.
            count = _NUMBERS.get(found[1]) or int(found[1])
            return cls(window=min(count * (HOUR if found[2].startswith("h") else 60), DAY))
        return cls(window=HOUR) if "hourly" in text else cls(is_headed_as_counter=bool(_COUNTER.search(text)))


@dataclass(frozen=True)
class Totals:
    """A station's values in order of time, none of them missing."""

    time: Ticks
    clock: Ticks
    """The times as written."""
    value: Floats
    step: int

    def kind(self, column: RainColumn, window: int) -> tuple[Kind, int]:
        """What the values are and, where they overlap, the seconds that each covers."""
        if column.cumulative or column.rate:
            return "counter" if column.cumulative else "amounts", 0
        changes = _Changes.of(self)
        if window > 1.1 * self.step > 0:
            if not self._share_rolled_off(window) < 0.75:
                return "rolling", window
            return (
                ("counter", 0)
                if changes.are_resets and column.cumulative is None
                else ("overlapping", window)
            )
        if column.cumulative is False:
            return "amounts", 0
        found = self._rolling_window() if len(changes.falls) >= 3 and changes.wet >= 8 else 0
        if found and not changes.are_spread:
            return "rolling", found
        if column.is_headed_as_counter and self.step < DAY:
            return "counter" if changes.still + changes.rises + 2 >= len(changes.falls) else "unclear", 0
        return changes.kind(), 0

    def differenced(self) -> Floats:
        """A counter's rain since the row before. NaN where that cannot be told."""
        value = _without_dropouts(self.time, self.value)
        before, after = value[:-1], value[1:]
        # A weighing gauge wavers, and must regain its level before more rain is counted.
        is_reset = np.r_[False, (after < 0.9 * before) | _at_daily_reset(self.clock[1:], before, after)]
        lift = np.cumsum(is_reset) * (value.max() + 1)
        level = np.maximum.accumulate(value + lift) - lift
        return self._where_known(np.where(is_reset, value, np.diff(level, prepend=level[0])))

    def unrolled(self, window: int) -> Floats:
        """The rain since the row before, where each row has the total of the last `window` seconds."""
        return self._where_known(_unrolled(self.time, self.value, window)[0])

    def end_to_end(self, window: int) -> Floats:
        """Only totals that do not overlap, at the commonest place on the clock."""
        places, counts = np.unique(self.time % window, return_counts=True)
        return np.where(self.time % window == places[counts.argmax()], self.value, np.nan)

    def _where_known(self, amounts: Floats) -> Floats:
        """The first row has none before it, and rain from a long gap belongs to no one day."""
        amounts = amounts.round(6)
        amounts[1:][(np.diff(self.time) > DAY + self.step) & (amounts[1:] > 0)] = np.nan
        amounts[0] = np.nan if self.value[0] else 0
        return amounts

    def _rolling_window(self) -> int:
        """The seconds that each value covers, if the values show that they are rolling totals; else 0."""
        showers, longest = self._showers(), _LONGEST_WINDOW
        if len(showers) > 1:
            # No shower is over before the window has passed.
            longest = min(longest, sorted(map(len, showers))[len(showers) // 5] * self.step)
            for rows in range(longest // self.step, 1, -1):  # The longer first: 6 hours are also twice 3.
                if _are_in_balance(showers, rows):
                    return rows * self.step
        # Where many rows are lost or uneven, only the usual windows can be told.
        usual = (tried for tried in _USUAL_WINDOWS if 3 * self.step <= tried <= longest + self.step)
        return next((tried for tried in usual if self._share_rolled_off(tried) >= 0.9), 0)

    def _showers(self) -> list[Floats]:
        """The first wet spells that are more than drizzle, with NaN for the few rows that they may lack."""
        edges = np.flatnonzero(np.diff(self.value > 0))[int(self.value[0] > 0) :] + 1
        showers: list[Floats] = []
        for start, end in edges[: len(edges) // 2 * 2].reshape(-1, 2)[:_TRIED_ROWS].tolist():
            if len(showers) == _TRIED_FALLS:
                break
            rows = np.rint((self.time[start : end + 1] - self.time[start - 1]) / self.step).astype(int) - 1
            is_nearly_whole = rows[-1] <= 1.5 * (end - start) and (np.diff(rows, prepend=-1) > 0).all()
            if is_nearly_whole and self.value[start:end].max() > _DRIZZLE:
                showers.append(np.full(rows[-1], np.nan))
                showers[-1][rows[:-1]] = self.value[start:end]
        return showers

    def _share_rolled_off(self, window: int) -> float:
        """Of the times that the total falls, how often it is by the rain that has just left the window.

        NaN if it never falls.
        """
        end = np.flatnonzero(self.value > 0)[:_TRIED_ROWS].max(initial=0) + 2
        falls = np.flatnonzero(np.diff(self.value[:end]) < -_ROUNDING)[:_TRIED_FALLS] + 1
        if not len(falls):
            return np.nan
        _, excess = _unrolled(self.time[: falls[-1] + 1], self.value[: falls[-1] + 1], window)
        return float(np.mean(excess[falls] <= _ROUNDING))


@dataclass(frozen=True)
class _Changes:
    """What the values do after a wet row. Rain eases as often as it grows; a counter mostly stands still."""

    totals: Totals
    wet: int
    rises: int
    falls: Ticks
    """The rows that are lower than the one before."""

    @classmethod
    def of(cls, totals: Totals) -> "_Changes":
        before, after = totals.value[:-1], totals.value[1:]
        is_wet = before > 0
        rises = np.count_nonzero(is_wet & (after > before))
        return cls(totals, int(np.count_nonzero(is_wet)), int(rises), np.flatnonzero(after < before) + 1)

    @property
    def still(self) -> int:
        return self.wet - self.rises - len(self.falls)

    @property
    def are_resets(self) -> bool:
        """Whether nearly every fall is to nothing, or at one time of day."""
        at_one_time = np.bincount(self.totals.clock[self.falls] % DAY // 60, minlength=1).max()
        to_nothing = np.count_nonzero(self.totals.value[self.falls] == 0)
        return bool(max(at_one_time, to_nothing) >= 0.8 * len(self.falls))

    @property
    def are_spread(self) -> bool:
        """Whether the values change only every so many hours, as longer totals do when shared out evenly."""
        moments = self.totals.time[1:][np.diff(self.totals.value) != 0]
        every = int(np.gcd.reduce(np.diff(moments))) if len(moments) > 1 else 0
        return every > self.totals.step and every >= HOUR and not (DAY % every and every % DAY)

    def kind(self) -> Kind:
        """By the values alone."""
        value = self.totals.value
        if not len(self.falls):
            if self.rises >= _ENOUGH_ROWS or (self.still >= 2 and value.sum() > 200):
                return "counter" if self.rises else "unclear"
            if self.still >= _ENOUGH_ROWS and self.rises >= 3:
                return "counter"
            # As a counter does after the one shower of a dry month.
            has_stood = self.still >= max(_ENOUGH_ROWS, _LONGEST_EVEN_RAIN / max(self.totals.step, 1))
            return "unclear" if has_stood and value[-1] > value[0] else "amounts"
        if self.wet < _ENOUGH_ROWS or self.are_spread:
            return "amounts"
        if 2 * self.still < self.wet:
            return self._amounts_or_unclear()
        if not self.are_resets:
            return "counter" if self.rises >= 3 + 1.5 * len(self.falls) else self._amounts_or_unclear()
        if self.rises >= 3:
            return "counter"
        clocks = set((self.totals.clock[self.falls] % DAY).tolist())
        ends_daily = len(clocks) == 1 and (len(self.falls) > 1 or min(clocks) <= self.totals.step)
        return "unclear" if ends_daily and self.totals.step < DAY else self._amounts_or_unclear()

    def _amounts_or_unclear(self) -> Kind:
        """Drizzle may tip a bucket once a row for hours, but heavy rain is seldom so even."""
        value = self.totals.value
        repeats = (value[1:] == value[:-1])[value[:-1] > _HEAVY]
        return "unclear" if repeats.sum() >= max(_ENOUGH_ROWS, len(repeats) / 4) else "amounts"


def _are_in_balance(showers: list[Floats], rows: int) -> bool:
    """Totals over so many rows, taken end to end, give a shower's rain whichever row they start from.

    Rain that fell row by row does that only by chance.
    """
    sums = np.array([np.bincount(np.arange(len(each)) % rows, each, rows) for each in showers])
    comparisons = np.isfinite(sums).sum(axis=1) - 1
    imbalance = np.fmax.reduce(sums, axis=1) - np.fmin.reduce(sums, axis=1)
    for tolerance, agreements in _PROOFS:
        agrees = (imbalance <= tolerance) & (comparisons > 0)
        if agrees.sum() >= 0.8 * len(showers) and comparisons[agrees].sum() >= agreements:
            return True
    return False


def _unrolled(time: Ticks, total: Floats, window: int) -> tuple[Floats, Floats]:
    """Each row's own rain, and by how much the earlier rain in its window exceeds its total."""
    amounts, excess = np.zeros(len(total)), np.zeros(len(total))
    # The slack is for clocks that run a few seconds off.
    firsts = np.searchsorted(time, time - window + min(30, window // 10), side="right")
    for row in np.flatnonzero((total > 0) | np.r_[False, total[:-1] > 0]).tolist():
        new = total[row] - amounts[firsts[row] : row].sum()
        amounts[row], excess[row] = max(new, 0), max(-new, 0)
    return amounts, excess


def _without_dropouts(time: Ticks, counter: Floats) -> Floats:
    """A counter that drops to nothing and comes back at its old level was not reset."""
    counter, wet = counter.copy(), np.flatnonzero(counter)
    last, back = wet[:-1], wet[1:]
    regained = (counter[back] >= counter[last]) & (counter[back] <= 1.1 * counter[last])
    dropped = (back > last + 1) & regained & (counter[last] >= 5) & (time[back] - time[last] < DAY)
    for start, end in zip(last[dropped], back[dropped], strict=True):
        counter[start:end] = counter[start]
    return counter


def _at_daily_reset(clock: Ticks, before: Floats, after: Floats) -> Mask:
    """At the time of day when a counter mostly falls, it was reset even if rain has since made up for it."""
    minute = clock % DAY // 60
    falls, wet = (np.bincount(minute[rows], minlength=DAY // 60) for rows in (after < before, before > 0))
    return np.asarray(((falls >= 2) & (2 * falls > wet))[minute])


def special_reports(time: Ticks, rain: Floats) -> Mask | None:
    """Rows between hourly reports that give the hour's rain so far, which the next report gives again."""
    neighbours = sum(np.isin(time + hours * HOUR, time).astype(int) for hours in (-2, -1, 1, 2))
    routine = np.flatnonzero(neighbours >= 2)
    hours = len(np.unique(time // HOUR))
    if not hours / 2 <= len(routine) <= 1.2 * hours:
        return None
    following = np.searchsorted(time[routine], time).clip(max=len(routine) - 1)
    nearest = np.minimum(*(abs(time - time[routine[at]]) for at in (following, (following - 1).clip(0))))
    # An hourly report that is a few minutes late is nearly an hour from both of its neighbours.
    is_special = (nearest > 0) & (nearest < HOUR - 300)
    report = rain[routine[following]]
    compared = is_special & (rain > 0) & (report >= 0) & (time < time[routine[-1]])
    is_more = compared & (rain > report + _ROUNDING)
    return is_special if np.count_nonzero(is_more) <= np.count_nonzero(compared) / 5 else None
