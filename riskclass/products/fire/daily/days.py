"""A station's fire danger, day by day: what calibration, maps and verification start from."""

from dataclasses import dataclass, field, fields
from datetime import UTC, date, datetime
from enum import IntEnum
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

from riskclass.config.fire_indices import LISTABLE
from riskclass.i18n import N_, _
from riskclass.readings import Columns, Floats, Times, select
from riskclass.stations import Station

if TYPE_CHECKING:
    import pandas as pd

RECENT_DAYS = 14
"""How many days of each station a bulletin shows."""


class Basis(IntEnum):
    """What a day's value was computed from."""

    NONE = 0
    OBSERVED = 1
    MODEL = 2
    OBSERVED_AND_FORECAST = 3
    FORECAST = 4

    @property
    def text(self) -> str:
        return _(_BASES[self])


class Blank(IntEnum):
    """Why a day has no value."""

    NOT_BLANK = 0
    NO_READINGS = 1
    NO_TEMPERATURE = 2
    NO_HUMIDITY = 3
    NO_WIND = 4
    AFTERNOON_NOT_COVERED = 5
    NOT_READ_AT_ITS_HOUR = 6
    NO_RAIN = 7
    RESTARTING = 8
    NO_ANNUAL_RAIN = 9
    WINTER = 10

    @property
    def text(self) -> str:
        return _(_BLANKS[self])


_BASES = {
    Basis.NONE: "",
    Basis.OBSERVED: N_("observed"),
    Basis.MODEL: N_("model weather"),
    Basis.OBSERVED_AND_FORECAST: N_("observed and forecast"),
    Basis.FORECAST: N_("forecast"),
}
_BLANKS = {
    Blank.NOT_BLANK: "",
    Blank.NO_READINGS: N_("no readings for this day"),
    Blank.NO_TEMPERATURE: N_("no usable temperature"),
    Blank.NO_HUMIDITY: N_("no usable humidity or dew point"),
    Blank.NO_WIND: N_("no usable wind speed"),
    Blank.AFTERNOON_NOT_COVERED: N_("too few readings between 12:00 and 17:00"),
    Blank.NOT_READ_AT_ITS_HOUR: N_("no reading at the hour the index is defined for"),
    Blank.NO_RAIN: N_("rain is missing"),
    Blank.RESTARTING: N_("the index is restarting after a long gap"),
    Blank.NO_ANNUAL_RAIN: N_("under a year of rain records, and no annual_rain given"),
    Blank.WINTER: N_("the index is shut down for the winter"),
}


@dataclass(frozen=True)
class Peak:
    """The weather when the index was at its worst, or at the hour it is read.

    Each field after `hour` names a variable. One added here becomes a column of every hourly and daily table.
    """

    hour: float
    """Local standard time, in hours. NaN if the weather was estimated from a daily table."""
    temperature: float
    humidity: float
    wind_speed: float


@dataclass(frozen=True)
class Conditions:
    """The day's weather for a briefing. Hours are of local standard time, and NaN is unknown."""

    max_temperature: float
    min_humidity: float
    max_wind: float
    """The highest mean wind of the day, in km/h."""
    max_gust: float
    wind_direction: float
    """In degrees, from where it blew when FDI was highest. From a daily table, the prevailing one."""
    peak_from: float
    peak_until: float
    """The start of the first and the end of the last hour in which FDI was near its highest."""
    change_hour: float
    change_from: float
    change_to: float
    """When the wind turned sharply, and its direction before and after. NaN if it did not."""
    rain: float
    """From midnight to midnight, in mm."""
    days_since_rain: float
    """Since the last earlier day with 1 mm or more, so 1 if that was yesterday."""


CONDITION_COLUMNS = tuple(each.name for each in fields(Conditions))
PEAK_COLUMNS = tuple(each.name for each in fields(Peak))
WEATHER_COLUMNS = tuple(name for name in PEAK_COLUMNS if name != "hour")
MARKS = {
    "uncorrected": N_("not corrected to the station's own climate"),
    "provisional": N_("provisional, as the index is still settling"),
    "bridged": N_("the index bridged a recent gap in the readings"),
    "fixed_hour": N_("read once an afternoon, which understates danger"),
    "from_daily": N_("estimated from the day's highest and lowest readings"),
    "doubtful": N_("rests on a doubtful reading, taken on the side of more danger"),
    "from_model": N_("missing readings were filled from the weather model"),
    "from_neighbours": N_("missing readings were filled from neighbouring stations"),
    "as_if_dry": N_("rain is missing, so the index ran as if none fell"),
}
"""What a reader is told about a value. Each is a field of `StationDay`."""
FLAGS = (*MARKS, "filled")
DROUGHT_TERM = "drought_term"
"""A further column in the days of an index that is a product."""


@dataclass(frozen=True)
class StationDay:
    """One station on one day. `value` is NaN exactly when `blank` gives a reason."""

    station: Station
    day: date
    value: float
    blank: Blank
    basis: Basis = Basis.NONE
    peak: Peak | None = None
    provisional: bool = False
    """A carried index is still spinning up."""
    bridged: bool = False
    """A carried index crossed a short gap lately."""
    fixed_hour: bool = False
    """A day's worst value from a station that reports once an afternoon, which understates danger."""
    from_daily: bool = False
    """The weather was estimated from a daily table."""
    uncorrected: bool = False
    """Model weather that could not be mapped onto the station's own climate."""
    doubtful: bool = False
    """The value rests on a reading that the checks kept but doubt."""
    from_model: bool = False
    from_neighbours: bool = False
    as_if_dry: bool = False
    """These three say what stood in for missing readings, on this day or lately for a carried index."""
    filled: bool = False
    """So much of the value is estimated that limits are not fitted on it. The marks say from what."""
    issued: datetime | None = None
    """When the forecast that was used was issued."""
    others: dict[str, float] = field(default_factory=dict)
    """The indices listed under `fire.also`."""
    conditions: Conditions | None = None
    """Only in a station's current days."""


@dataclass(frozen=True, eq=False)
class StationDays:
    """One station's local standard days, consecutive unless cut by `around`."""

    station: Station
    columns: Columns
    """`date`, the fields of `StationDay`, `Peak` and `Conditions`, and `fire.also`."""

    @property
    def day(self) -> Times:
        return self.columns["date"]

    @cached_property
    def table(self) -> "pd.DataFrame":
        """Indexed by date. It is made when asked for, since that takes longer than most indices do."""
        import pandas as pd

        dates = pd.DatetimeIndex(self.day.astype("datetime64[s]"), name="date", copy=False)
        values = {name: column for name, column in self.columns.items() if name != "date"}
        return pd.DataFrame(values, dates, copy=False)

    def around(self, first: date, last: date, lead_in: int) -> "StationDays":
        """These days, the nearest day with a value on each side, and `lead_in` days before the earlier."""
        start = np.searchsorted(self.day, np.datetime64(first))
        end = np.searchsorted(self.day, np.datetime64(last), side="right")
        known = np.flatnonzero(self.columns["blank"] == Blank.NOT_BLANK)
        before, after = known[known < start], known[known >= end]
        earlier = int(before[-1]) if len(before) else 0
        rows = np.append(np.arange(max(earlier - lead_in, 0), end), after[:1])
        return StationDays(self.station, select(self.columns, rows))

    def values_until(self, last: date, count: int, column: str = "value") -> Floats:
        """One for each of so many days, NaN where there is none."""
        places = (self.day - np.datetime64(last)) // np.timedelta64(1, "D") + count - 1
        values, wanted = np.full(count, np.nan), (places >= 0) & (places < count)
        values[places[wanted]] = self.columns[column][wanted]
        return values

    def on(self, day: date) -> StationDay:
        at = int(np.searchsorted(self.day, np.datetime64(day)))
        if at == len(self.day) or self.day[at] != np.datetime64(day):
            return StationDay(self.station, day, np.nan, Blank.NO_READINGS)
        row = {name: column.item(at) for name, column in self.columns.items()}
        return StationDay(
            self.station,
            day,
            row["value"],
            Blank(row["blank"]),
            Basis(row["basis"]),
            peak=None if row["blank"] else Peak(**{name: row[name] for name in PEAK_COLUMNS}),
            issued=row["issued"].replace(tzinfo=UTC) if row["issued"] else None,
            others={name: value for name, value in row.items() if name in LISTABLE},
            conditions=Conditions(*(row[name] for name in CONDITION_COLUMNS)) if "rain" in row else None,
            **{name: row[name] for name in FLAGS},
        )


@dataclass(frozen=True, eq=False)
class StationHours:
    """The index and its weather at each of a station's readings."""

    station: Station
    columns: Columns
    """`time` in local standard time, `WEATHER_COLUMNS`, `issued`, `value` and `is_forecast`."""
