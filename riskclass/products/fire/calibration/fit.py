"""Fits a calibration a group of stations at a time, so that hourly values are never all in memory."""

import logging
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from datetime import date, datetime
from typing import Any, NamedTuple

import numpy as np

from riskclass.cluster.breaks.sample import Sample, tally
from riskclass.config.fire import Fire
from riskclass.config.limits import CLASSES
from riskclass.errors import ConfigError, InputError, NoDataError
from riskclass.products.fire.calibration import exposure, saved
from riskclass.products.fire.calibration.history import History, Spread, WeatherSpread, days_needed
from riskclass.products.fire.daily.days import StationHours
from riskclass.products.fire.limits import COMPARED_KS, ClassLimits, fit_limits
from riskclass.readings import Floats, Times, select

log = logging.getLogger(__name__)

# Hourly values are rounded to this many bits, about four digits, so that a tally of any number stays small.
HOURLY_BITS = 13
WIDE_LEEWAY = 3
"""Limits that the config names lose only months that are so many times further out of line."""
NO_VALUES = Sample(np.empty(0), np.empty(0))


class Group(NamedTuple):
    """Stations that share local limits under a name, or one station with no local limits and no name."""

    name: str | None
    history: History
    factor: float = 1
    """Of a station whose limits are adjusted."""


class GroupFit(NamedTuple):
    name: str | None
    limits: saved.LocalLimits | None
    hourly: Sample
    weather: dict[str, WeatherSpread]


@dataclass(frozen=True)
class Calibrator:
    fire: Fire
    log_level: int = logging.WARNING
    in_use: Mapping[str | None, str] = field(default_factory=dict)
    """The methods of the limits in use, by the name of their group. None is the network."""

    def groups(self, history: History) -> list[Group]:
        """Every station once, in the groups that `fit_group` takes."""
        local, factors = self._local_groups(history), self._factors(history)
        grouped = {station.id for group in local for station in group.history.stations}
        alone = [each for each in history.stations if each.id not in grouped]
        return [
            *local,
            *(Group(None, history.of_stations([each]), factors.get(each.id, 1)) for each in alone),
        ]

    def fit_group(self, group: Group, hours_of: Callable[[str, date, date], StationHours]) -> GroupFit:
        """`hours_of` reads a station's hours, given its id and the first and last day."""
        hourly, weather = NO_VALUES, {}
        for station, days, _values in group.history.by_station():
            hours = hours_of(station.id, days[0].item(), days[-1].item())
            sound = group.history.of_stations([station]).with_known_rain()
            trusted = sound.days[sound.trust(WIDE_LEEWAY) > 0]
            weather[station.id], values = _summarise_hours(hours, trusted, group.factor)
            hourly = _pooled(hourly, values)
        limits = None
        if daily := self._fit_local(group):
            own_hourly = self._fit_hourly(f"hourly limits for {group.name}", group.history, hourly, daily)
            limits = saved.LocalLimits(
                daily=_limits_only(daily), hourly=own_hourly and _limits_only(own_hourly)
            )
        return GroupFit(group.name, limits, hourly, weather)

    def calibration(
        self, history: History, fits: Iterable[GroupFit], created: datetime
    ) -> tuple[saved.Calibration, dict[str, WeatherSpread]]:
        """The calibration, as yet unnumbered, and the weather behind it."""
        factors = self._factors(history)
        daily = self._fit(exposure.evened(history, factors), ks=COMPARED_KS)
        hourly, weather, local = NO_VALUES, dict[str, WeatherSpread](), {}
        for fit in fits:
            hourly = _pooled(hourly, fit.hourly)
            weather |= fit.weather
            if fit.name and fit.limits:
                local[fit.name] = fit.limits
        days, hourly_limits = (
            history.days,
            self._fit_hourly("hourly limits", history, hourly, daily, COMPARED_KS),
        )
        for name, factor in factors.items():
            local[name] = saved.LocalLimits(
                daily=daily.times(factor), hourly=hourly_limits and hourly_limits.times(factor)
            )
        limits = saved.Calibration(
            number=0,
            created=created,
            index=self.fire.index_name,
            settings=saved.settings_of(self.fire),
            season=self.fire.season,
            period=(days[0].item(), days[-1].item()) if len(days) else None,
            scope="shared" if self.fire.scope == "adjusted" and not factors else self.fire.scope,
            daily=daily,
            hourly=hourly_limits,
            local=local,
            stations={},
            odd_months=self._odd_months(history),
            factors=factors,
        )
        needed = days_needed(self.fire.season)
        climates = {
            station.id: _climate(values, limits.limits_at(station), needed)
            for station, _days, values in history.by_station()
        }
        return limits.model_copy(update={"stations": climates}), weather

    def daily_limits(self, history: History) -> list[ClassLimits]:
        """The limits that a calibration on this history would apply to each station's daily values."""
        if factors := self._factors(history):
            network = self._fit(exposure.evened(history, factors))
            return [network.times(factors[each.id]) for each in history.stations]
        shared = self._fit(history)
        local = {group.name: self._fit_local(group) for group in self._local_groups(history)}
        names = (saved.local_name(each, self.fire.scope) for each in history.stations)
        return [_limits_only(local.get(name) or shared) for name in names]

    def daily_calibration(self, history: History, created: datetime) -> saved.Calibration:
        """A calibration with no hourly limits, which needs no readings."""
        fits = [
            GroupFit(group.name, saved.LocalLimits(daily=daily, hourly=None), NO_VALUES, {})
            for group in self._local_groups(history)
            if (daily := self._fit_local(group))
        ]
        return self.calibration(history, fits, created)[0]

    def _odd_months(self, history: History) -> tuple[saved.OddMonth, ...]:
        """Those of the network's limits."""
        if not self.fire.limits.needs_history:
            return ()
        return tuple(
            saved.OddMonth(first=first, last=last, stations=[each.id for each in stations])
            for first, last, stations in history.odd_spells(self._trust(history))
        )

    def _factors(self, history: History) -> dict[str, float]:
        if self.fire.scope != "adjusted" or self.fire.entry.lower_is_worse:
            return {}
        return exposure.factors(history, days_needed(self.fire.season))

    def _local_groups(self, history: History) -> list[Group]:
        """Those whose limits are fitted on their own values."""
        if self.fire.scope == "adjusted":
            return []
        members = defaultdict(list)
        for station in history.stations:
            if (name := saved.local_name(station, self.fire.scope)) is not None:
                members[name].append(station)
        if self.fire.scope == "zone" and not members:
            raise ConfigError(
                "`scope: zone` needs a `zone` column in the station list, and no station has one."
            )
        return [Group(name, history.of_stations(stations)) for name, stations in members.items()]

    def _fit_local(self, group: Group) -> ClassLimits | None:
        if group.name and group.history.is_enough_for(self.fire):
            with self._optional(f"limits for {group.name}"):
                return self._fit(group.history, group.name)
        return None

    def _fit_hourly(
        self, what: str, history: History, hourly: Sample, daily: ClassLimits, ks: Sequence[int] = (CLASSES,)
    ) -> ClassLimits | None:
        if hourly.total > sum(daily.counts):  # With one reading a day, the hourly values are the daily ones.
            with self._optional(what):
                return self._fit_values(
                    history, hourly.values, repeats=hourly.weights, in_use=daily.method, ks=ks
                )
        return None

    @contextmanager
    def _optional(self, what: str) -> Iterator[None]:
        try:
            yield
        except (InputError, NoDataError) as error:
            log.log(self.log_level, "There are no %s, so other limits stand in. %s", what, error)

    def _fit(self, history: History, name: str | None = None, ks: Sequence[int] = (CLASSES,)) -> ClassLimits:
        """Limits for the daily values of the network, or of the group with this name."""
        if self.fire.limits.needs_history:
            history = history.with_capped_drought(days_needed(self.fire.season))
        trust = self._trust(history)
        if self.fire.limits.method == "clustering":
            trust = history.bounded(trust)
        steadying = {"days": history.day_of_values, "trust": trust}
        return self._fit_values(history, history.values, in_use=self.in_use.get(name), ks=ks, **steadying)

    def _trust(self, history: History) -> Floats:
        return history.trust(1 if self.fire.limits.method == "clustering" else WIDE_LEEWAY)

    def _fit_values(self, history: History, values: Floats, **options: Any) -> ClassLimits:
        setting, index = self.fire.limits, self.fire.index_name
        shares = history.official_counts if setting.method == "official" else None
        if shares is not None and sum(shares) < (needed := days_needed(self.fire.season)):
            raise NoDataError(
                f"`limits: official` needs an official class on {needed} days of the season that have a "
                f"value of {self.fire.entry.label}, and there are {sum(shares)}. Extend `fire.official` or "
                "the weather."
            )
        return fit_limits(setting, index, values, official_shares=shares, **options)


def _limits_only(limits: ClassLimits) -> ClassLimits:
    """Without the candidates, which only the network's limits keep for the report."""
    return replace(limits, candidates=())


def _climate(values: Floats, limits: ClassLimits, needed: int) -> saved.StationClimate:
    counts = np.bincount(limits.classes(values), minlength=CLASSES + 1)[1:]
    quantiles = np.percentile(values, range(101)).tolist() if len(values) >= needed else []
    by_danger = quantiles[::-1] if limits.lower_is_worse else quantiles
    return saved.StationClimate(counts=counts.tolist(), quantiles=by_danger)


def _summarise_hours(hours: StationHours, days: Times, factor: float) -> tuple[WeatherSpread, Sample]:
    """The weather of these days, and a tally of their hourly values over the factor."""
    day = hours.columns["time"].astype("datetime64[D]")
    used = select(hours.columns, np.isin(day.view(np.int64), days.view(np.int64)))
    spreads = {name: Spread.of(used[name]) for name in ("temperature", "humidity", "wind_speed")}
    values = used["value"] / factor
    fractions, exponents = np.frexp(values[np.isfinite(values)])
    rounded = np.ldexp(np.round(fractions * 2**HOURLY_BITS), exponents - HOURLY_BITS)
    return WeatherSpread(len(values), **spreads), tally(rounded)


def _pooled(one: Sample, other: Sample) -> Sample:
    return tally(np.append(one.values, other.values), np.append(one.weights, other.weights))
