"""A station's readings as the products get them."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

import numpy as np

from riskclass.quality.verdicts import UNDERSTATES, Verdict, covered, key_of
from riskclass.ranking import Ranked, rank_series
from riskclass.readings import Series
from riskclass.store.cache import FOR_EVER, NEVER, StationCache
from riskclass.store.readings import Readings
from riskclass.variables import VARIABLES

if TYPE_CHECKING:
    import pandas as pd

VERDICT_COLUMNS = ("station", "variable", "from", "to", "reason", "set_aside")

_SAFE_FACTOR = 1.5
"""For wind and humidity. One class limit is about this many times the last."""
_STALLED = 2
"""In km/h: the wind that worn cups do not turn in."""


@dataclass(frozen=True)
class CheckedStation:
    """It pickles, so a worker can be handed one. Periods are in UTC, and do not include their `end`."""

    store: Readings
    station: str
    verdicts: Sequence[Verdict] = ()

    def ranked(
        self,
        preference: Sequence[str],
        variables: Collection[str] | None = None,
        start: np.datetime64 | None = None,
        end: np.datetime64 | None = None,
        on_the_safe_side: bool = False,
    ) -> Ranked:
        """The readings less those set aside. The column `doubtful` marks those kept though in doubt.

        On the safe side, those that may understate the danger are made worse by about one class.
        """
        verdicts = self.overlapping(variables, start, end)
        passed, doubtful = [], []
        for series in self.store.read(self.station, variables, start, end):
            own = [one for one in verdicts if one.key == key_of(series)]
            if aside := [(one.first, one.last) for one in own if one.set_aside]:
                series = series.take(~covered(series.time.view(np.int64), aside))
            mild = [(one.first, one.last) for one in own if one.reason == UNDERSTATES]
            passed.append(_made_worse(series, mild) if on_the_safe_side and mild else series)
            doubts = [(one.first, one.last) for one in own if not one.set_aside]
            doubtful.append(covered(series.time.view(np.int64), doubts))
        return rank_series(passed, preference, doubtful)

    def forecasts(
        self,
        preference: Sequence[str],
        variables: Collection[str] | None = None,
        start: np.datetime64 | None = None,
        end: np.datetime64 | None = None,
    ) -> Ranked:
        """Every issue. Model output is not checked."""
        return rank_series(self.store.read(self.station, variables, start, end, forecasts=True), preference)

    @property
    def cache(self) -> StationCache:
        """For what is derived from the readings. A changed verdict counts as a changed reading."""
        return StationCache(self.store.root, self.station)

    def overlapping(
        self,
        variables: Collection[str] | None = None,
        start: np.datetime64 | None = None,
        end: np.datetime64 | None = None,
    ) -> list[Verdict]:
        first, last = _seconds(start, NEVER), _seconds(end, FOR_EVER)
        wanted = (one for one in self.verdicts if variables is None or one.variable in variables)
        return [one for one in wanted if one.last >= first and one.first < last]


def verdict_table(verdicts: Iterable[tuple[str, Verdict]]) -> "pd.DataFrame":
    """Stations' verdicts, with `from` and `to` in UTC. `verdicts.worded` translates a reason."""
    import pandas as pd

    rows = [(station, v.variable, v.first, v.last, v.reason, v.set_aside) for station, v in verdicts]
    table = pd.DataFrame(rows, columns=VERDICT_COLUMNS).drop_duplicates(ignore_index=True)
    for end in ("from", "to"):
        table[end] = pd.to_datetime(table[end], unit="s", utc=True)
    return table.astype({"set_aside": bool})


def _made_worse(series: Series, spans: Iterable[tuple[int, int]]) -> Series:
    entry = VARIABLES[series.variable]
    if entry.quantity == "temperature":
        worse = series.value + entry.rules.danger * entry.rules.departure
    elif entry.quantity == "speed":
        worse = series.value * _SAFE_FACTOR + _STALLED
    else:
        worse = series.value / _SAFE_FACTOR
    return replace(series, value=np.where(covered(series.time.view(np.int64), spans), worse, series.value))


def _seconds(time: np.datetime64 | None, default: int) -> int:
    return default if time is None else int(time.astype("datetime64[s]").astype(np.int64))
