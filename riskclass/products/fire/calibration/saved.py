"""A saved set of class limits, with what they were fitted on. Using one needs NumPy alone."""

from collections.abc import Container
from datetime import date, datetime
from math import isnan
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray
from pydantic import BaseModel, ConfigDict

from riskclass.cluster.breaks import Candidate
from riskclass.config.fire import Fire, Scope
from riskclass.config.fire_indices import readings_behind
from riskclass.config.limits import CLASSES
from riskclass.errors import RiskclassError, listing
from riskclass.products.fire.chances.large_fire import LargeFireModel
from riskclass.products.fire.limits import ClassLimits, as_danger, shares_of
from riskclass.stations import Station

HIGH_CLASS = 4
"""From this class up, a day counts as one of high danger."""


class OutdatedCalibrationError(RiskclassError):
    """The saved limits were fitted for another index or under other settings."""


class _Record(BaseModel):
    model_config = ConfigDict(frozen=True, defer_build=True)


class StationClimate(_Record):
    counts: tuple[int, ...]
    """Its days of the season in each class, by the limits that apply to it."""
    quantiles: tuple[float, ...]
    """Its daily values at percentiles 0 to 100 of danger. Empty with under about a season of history."""


class LocalLimits(_Record):
    daily: ClassLimits
    hourly: ClassLimits | None


class Reclassing(_Record):
    """The calibration that was in use before, and what became of the history's classes."""

    number: int
    method: str
    limits: tuple[float, ...]
    days: int
    """All the station-days that were compared."""
    raised: int
    lowered: int

    @property
    def changed(self) -> int:
        return self.raised + self.lowered

    @property
    def share(self) -> float:
        return self.changed / max(self.days, 1)


class OddMonth(_Record):
    """Days that were out of line with other years, and had little or no weight in the fit."""

    first: date
    last: date
    stations: tuple[str, ...]


class Calibration(_Record):
    number: int
    created: datetime
    index: str
    settings: dict[str, Any]
    """The settings that give the limits their meaning; see `settings_of`."""
    season: tuple[str, str]
    period: tuple[date, date] | None
    """The first and last day that was used. Limits that are given, not fitted, may have none."""
    scope: Scope
    daily: ClassLimits
    """Fitted on all stations. With a local scope, they serve wherever there are no local limits."""
    hourly: ClassLimits | None
    local: dict[str, LocalLimits]
    """By zone or by station id, as the scope says."""
    stations: dict[str, StationClimate]
    chosen_period: tuple[date | None, date | None] | None = None
    """The user's `--from` and `--to`. None in a calibration from before these were saved."""
    previous: Reclassing | None = None
    odd_months: tuple[OddMonth, ...] = ()
    large_fire: LargeFireModel | None = None
    factors: dict[str, float] = {}
    """With `scope: adjusted`, each station's limits over the network's."""

    @property
    def period_to_keep(self) -> tuple[date | None, date | None]:
        """What a refit is confined to. Where the choice is unknown, the first day may have been chosen."""
        return self.chosen_period or (self.period[0] if self.period else None, None)

    @property
    def methods(self) -> dict[str | None, str]:
        """By the name of the local limits; None is the network."""
        return {None: self.method, **{name: each.daily.method for name, each in self.local.items()}}

    @property
    def method(self) -> str:
        return self.daily.method

    @property
    def limits(self) -> tuple[float, ...]:
        return self.daily.limits

    @property
    def candidates(self) -> tuple[Candidate, ...]:
        return self.daily.candidates

    @property
    def counts(self) -> tuple[int, ...]:
        """The season's station-days in each class, each station by the limits that apply to it."""
        return tuple(sum(each.counts[at] for each in self.stations.values()) for at in range(CLASSES))

    @property
    def shares(self) -> tuple[float, ...]:
        return shares_of(self.counts)

    @property
    def never_high(self) -> list[str]:
        """The stations that, in a season or more, never reached either of the top two classes."""
        return [
            station
            for station, climate in self.stations.items()
            if climate.quantiles and not any(climate.counts[HIGH_CLASS - 1 :])
        ]

    @property
    def has_one_scale(self) -> bool:
        """Whether the network's limits class every station, once its values are divided by its factor."""
        return self.scope in ("shared", "adjusted")

    def factor(self, station: Station) -> float:
        return self.factors.get(saved_id(station, self.factors), 1.0)

    def limits_at(self, where: Station | str | None = None, *, hourly: bool = False) -> ClassLimits:
        """The limits for a station, for a zone by its name, or for the whole network."""
        if isinstance(where, Station):
            where = where.zone if self.scope == "zone" else saved_id(where, self.local)
        found = self.local.get(where or "", self)
        return (found.hourly if hourly else None) or found.daily

    def classes(
        self, values: ArrayLike, where: Station | str | None = None, *, hourly: bool = False
    ) -> NDArray[np.int8]:
        """From 1 to 5, and 0 for NaN, in the shape of `values`."""
        return self.limits_at(where, hourly=hourly).classes(values)

    def percentile(self, station: Station, value: float) -> float | None:
        """The percentage of this station's own days of the season that were less dangerous."""
        climate = self.stations.get(saved_id(station, self.stations))
        if climate is None or not climate.quantiles or isnan(value):
            return None
        quantiles = as_danger(climate.quantiles, self.daily.lower_is_worse)
        danger = as_danger(value, self.daily.lower_is_worse)
        above = int(np.clip(np.searchsorted(quantiles, danger), 1, 100))
        if danger <= quantiles[0]:
            return 0.0
        return float(np.interp(danger, quantiles[above - 1 : above + 1], [above - 1, above]))

    def require_current(self, fire: Fire, weather_was_misread: bool) -> None:
        """Refuse limits that were fitted under other settings, or on readings that were corrected since."""
        now = settings_of(fire)
        changed = [key for key in self.settings | now if self.settings.get(key) != now.get(key)]
        if self.index != fire.index_name:
            reason = f"is for {self.index}, and the config now asks for {fire.index_name}"
        elif changed:
            reason = f"was made before a change to {listing(f'`fire.{key}`' for key in changed)}"
        elif weather_was_misread and fire.limits.needs_history:
            reason = "was fitted before a source's settings were corrected"
        else:
            return
        raise OutdatedCalibrationError(f"Calibration {self.number} {reason}. Run `riskclass calibrate`.")


def local_name(station: Station, scope: Scope) -> str | None:
    """The name that a station's local limits go by."""
    return {"shared": None, "zone": station.zone}.get(scope, station.id)


def saved_id(station: Station, saved: Container[str]) -> str:
    """A station may have had another id when the limits were fitted."""
    return next((each for each in (station.id, *station.former_ids) if each in saved), station.id)


def settings_of(fire: Fire) -> dict[str, Any]:
    """As JSON values. The settings of indices that do not drive the classes are left out."""
    parts = readings_behind(fire.components)
    keys = {"season", "scope", "limits", *parts}
    if "ffdi" in parts:
        keys.add("annual_rain")
    settings = fire.model_dump(mode="json", include=keys)
    index = fire.index if isinstance(fire.index, str) else fire.index.model_dump(mode="json")
    hours = {name: hour for name, hour in fire.hours.items() if name in parts}
    return {"index": index, **settings, "hours": hours}
