"""The part of each station's history that limits are fitted on."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import date
from functools import cache, cached_property
from math import ceil
from typing import TYPE_CHECKING, Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from riskclass.config.fire import Fire
from riskclass.config.limits import CLASSES
from riskclass.i18n import _, format_number
from riskclass.products.fire.calibration.odd_months import MONTH, bounding_weights, departures
from riskclass.products.fire.daily.days import DROUGHT_TERM, Blank, StationDays
from riskclass.readings import Columns, Floats, Mask, Times, in_season, within
from riskclass.stations import Station

if TYPE_CHECKING:
    import pandas as pd

SHARE_OF_A_SEASON = 0.7
FEWEST_DAYS = 30
FAIRLY_DRY = 75
"""A percentile of the drought term. The median would miss that the worst days are drier than most."""
ODD_MONTH = (0.8, 1.2)
"""Between these `departures` a month loses its weight, by degrees, so that limits do not jump as it does."""


@cache
def days_needed(season: tuple[str, str]) -> int:
    """How many days with a value count as about one season of history."""
    year = np.arange("2001", "2002", dtype="datetime64[D]")
    return max(FEWEST_DAYS, ceil(SHARE_OF_A_SEASON * in_season(year, season).sum()))


def is_sound(columns: Columns) -> Mask:
    """The days that limits may be fitted on: none that is provisional, doubtful or filled."""
    return np.asarray(~(columns["provisional"] | columns["doubtful"] | columns["filled"]))


def season_days(
    days: StationDays, season: tuple[str, str], start: date | None, end: date | None
) -> "pd.DataFrame":
    """The `value` and any drought term of the season's sound days."""
    is_wanted = within(days.day, start, end) & in_season(days.day, season)
    drought = [DROUGHT_TERM, "as_if_dry"] if DROUGHT_TERM in days.columns else []
    return days.table[["value", *drought]][is_sound(days.columns) & is_wanted].dropna()


def season_values(
    days: StationDays, season: tuple[str, str], start: date | None, end: date | None
) -> "pd.Series":
    return season_days(days, season, start, end)["value"]


@dataclass(frozen=True, eq=False)
class History:
    """The daily values that limits are fitted on. Arrays, not tables, since a search makes thousands."""

    stations: Sequence[Station]
    day: Times
    rows: Floats
    """Stations by days, with NaN where there is no value."""
    official: NDArray[np.int8] | None = None
    """The official classes in the same shape, with 0 where there is none."""
    drought: Floats | None = None
    """In the same shape, the drought term of an index that has one."""
    as_if_dry: Mask | None = None
    """Where that term rests on no record of rain."""

    @classmethod
    def of(cls, stations: Sequence[Station], tables: Sequence["pd.DataFrame"]) -> Self:
        """From each station's `season_days`."""
        import pandas as pd

        if not tables:
            return cls(stations, np.empty(0, "datetime64[D]"), np.empty((0, 0)))
        joined = pd.concat(tables, axis="columns", sort=True)
        rows = {name: joined[[name]].to_numpy(np.float64).T for name in tables[0]}
        day = np.asarray(joined.index, "datetime64[D]")
        as_if_dry = rows["as_if_dry"] == 1 if "as_if_dry" in rows else None
        return cls(stations, day, rows["value"], drought=rows.get(DROUGHT_TERM), as_if_dry=as_if_dry)

    def is_enough_for(self, fire: Fire) -> bool:
        """Limits that are fitted need about a season of days; those that are given need none."""
        return not fire.limits.needs_history or int(self._known.any(axis=0).sum()) >= days_needed(fire.season)

    def of_stations(self, stations: Sequence[Station]) -> "History":
        at = [self._row_of[station.id] for station in stations]
        return self._cut(stations, self.day, at)

    def on_days(self, days: Mask | slice) -> "History":
        return self._cut(self.stations, self.day[days], (slice(None), days))

    def _cut(self, stations: Sequence[Station], day: Times, at: Any) -> "History":
        layers = self.official, self.drought, self.as_if_dry
        return History(stations, day, self.rows[at], *(None if each is None else each[at] for each in layers))

    def with_known_rain(self) -> "History":
        if self.as_if_dry is None:
            return self
        return replace(self, rows=np.where(self.as_if_dry, np.nan, self.rows))

    def with_capped_drought(self, days_needed: int) -> "History":
        """Days that ran as if dry read too high, and limits fitted on them would play down all the others.

        So their drought is capped at that of a fairly dry day, if the rain of enough days is known.
        """
        gauged = self.with_known_rain()
        if self.drought is None or self.as_if_dry is None or len(gauged.days) < days_needed:
            return self
        cap = np.percentile(self.drought[gauged._known], FAIRLY_DRY)
        drought = np.where(self.as_if_dry, np.minimum(self.drought, cap), self.drought)
        return replace(
            self, rows=np.where(drought < self.drought, self.weather * cap, self.rows), drought=drought
        )

    def without_empty_stations(self) -> "History":
        return self.of_stations([station for station, days, _values in self.by_station() if len(days)])

    def by_station(self) -> Iterator[tuple[Station, Times, Floats]]:
        """Each station with the days on which it has a value, and those values."""
        for station, values, known in zip(self.stations, self.rows, self._known, strict=True):
            yield station, self.day[known], values[known]

    @property
    def days(self) -> Times:
        """The days on which any station has a value."""
        return self.day[self._known.any(axis=0)]

    @property
    def values(self) -> Floats:
        """All the values, one station after another."""
        return self.rows[self._known]

    @property
    def day_of_values(self) -> Times:
        return np.broadcast_to(self.day, self.rows.shape)[self._known]

    @cached_property
    def weather(self) -> Floats:
        """The rows without their drought term."""
        if self.drought is None:
            return self.rows
        return self.rows / np.where(self.drought > 0, self.drought, np.nan)

    def trust(self, leeway: float = 1) -> Floats:
        """The weight of each of `values`: 1, or less in a month that is out of line by over the `leeway`.

        A drought term is left out of that judgement: a month of real drought is what it is there to tell.
        """
        return np.interp(departures(self.day, self.weather)[self._known] / leeway, ODD_MONTH, (1, 0))

    def bounded(self, trust: Floats) -> Floats:
        """These weights of `values`, lowered where a month's weather would pull too hard on the limits."""
        by_day = bounding_weights(self.day, self.weather, self.as_rows(trust))
        return trust * np.broadcast_to(by_day, self.rows.shape)[self._known]

    def as_rows(self, of_values: Floats) -> Floats:
        """In the shape of `rows`, with 0 where there is no value."""
        rows = np.zeros(self.rows.shape)
        rows[self._known] = of_values
        return rows

    @property
    def official_counts(self) -> list[int] | None:
        """How many of the values fall on a day of each official class."""
        if self.official is None:
            return None
        counts = np.bincount(self.official[self._known], minlength=CLASSES + 1)
        return [int(count) for count in counts[1:]]

    def odd_spells(self, trust: Floats) -> Iterator[tuple[date, date, list[Station]]]:
        """Each run of days on which values lost over half of their weight: its ends, and the stations."""
        is_odd = self._known & (self.as_rows(trust) < 0.5)
        odd_days = np.flatnonzero(is_odd.any(axis=0))
        for spell in np.split(
            odd_days, np.flatnonzero(np.diff(self.day[odd_days]).astype(int) > MONTH // 2) + 1
        ):
            if len(spell):
                stations = [self.stations[at] for at in np.flatnonzero(is_odd[:, spell].any(axis=1)).tolist()]
                yield self.day[spell[0]].item(), self.day[spell[-1]].item(), stations

    @cached_property
    def _row_of(self) -> dict[str, int]:
        return {station.id: row for row, station in enumerate(self.stations)}

    @cached_property
    def _known(self) -> Mask:
        return np.isfinite(self.rows)


def commonest_blank(observed: Sequence[StationDays]) -> str:
    """A sentence on why days with readings are blank, since backfilling would not mend those."""
    counts = np.zeros(len(Blank), int)
    for days in observed:
        counts += np.bincount(days.columns["blank"], minlength=len(Blank))
    counts[Blank.NO_READINGS] = 0
    commonest = Blank(int(counts.argmax()))
    if not commonest:
        return ""
    words = _("{count} days are blank: {reason}.")
    if commonest == Blank.NOT_READ_AT_ITS_HOUR:
        words += " " + _("`fire.hours` names another hour to read it at.")
    return " " + words.format(count=format_number(counts[commonest]), reason=commonest.text)


class Spread(NamedTuple):
    lowest: float
    mean: float
    highest: float

    @classmethod
    def of(cls, values: Floats) -> Self | None:
        values = values[np.isfinite(values)]
        return cls(float(values.min()), float(values.mean()), float(values.max())) if len(values) else None


class WeatherSpread(NamedTuple):
    """A station's readings on the days that were used."""

    readings: int
    temperature: Spread | None
    humidity: Spread | None
    wind_speed: Spread | None
