"""Both chances, for the areas and stations of one bulletin."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from datetime import date, datetime, timedelta
from math import isnan

import numpy as np

from riskclass.products.fire.bulletin import Bulletin, DayBasis
from riskclass.products.fire.calibration.saved import saved_id
from riskclass.products.fire.chances.forecast import ForecastOdds, class_levels
from riskclass.products.fire.chances.large_fire import LargeFireModel, area_key
from riskclass.products.fire.daily.days import Basis
from riskclass.products.fire.surface import Scale
from riskclass.stations import Station

LEAST_REPORTING = 0.5
"""The stations that report must account for this share of an area's usual chance."""


@dataclass(frozen=True)
class LargeFireChance:
    chance: float
    usual: float
    """For the place and the date, whatever the weather."""


@dataclass(frozen=True)
class PlaceChances:
    large_fire: LargeFireChance | None = None
    high_class: dict[date, float] = field(default_factory=dict)
    """The chance of class 4 or above, on the bulletin's day and those of its outlook that have one."""


@dataclass(frozen=True)
class DayChances:
    large_ha: float | None = None
    areas: dict[str, PlaceChances] = field(default_factory=dict)
    stations: dict[str, PlaceChances] = field(default_factory=dict)
    """Both by id."""


@dataclass(frozen=True)
class Chances:
    """What has been learnt, from which any day's chances follow."""

    model: LargeFireModel | None
    odds: ForecastOdds
    now: datetime

    def of(self, bulletin: Bulletin) -> DayChances:
        """A day out of season has no chance of a large fire."""
        model = self.model if bulletin.in_season else None
        by_station, scale = _large_fire(model, bulletin) if model else {}, Scale(bulletin.calibration)
        stations = {}
        for each in bulletin.reporting:
            forecast = bulletin.day, DayBasis.of([each.day]), each.score
            high = self._high_class(scale, each.station, [forecast])
            name = saved_id(each.station, by_station)
            stations[each.station.id] = PlaceChances(by_station.get(name), high)
        areas, clock = {}, bulletin.stations[0].station
        days = {bulletin.day: bulletin.provenance, **bulletin.outlook}
        for line in bulletin.areas:
            forecasts = [
                (day, basis, danger.score)
                for (day, basis), danger in zip(days.items(), (line.now, *line.outlook), strict=True)
                if not danger.at_least
            ]
            large_fire = None
            if model and line.now.danger_class:
                large_fire = _in_area(
                    model, model.areas.get(area_key(line.now.area), {}), by_station, bulletin.day
                )
            areas[line.now.area.id] = PlaceChances(large_fire, self._high_class(scale, clock, forecasts))
        return DayChances(model.large_ha if model else None, areas, stations)

    def _high_class(
        self, scale: Scale, clock: Station, forecasts: Sequence[tuple[date, DayBasis, float]]
    ) -> dict[date, float]:
        """From each day's score. A day whose afternoon is being measured is no longer a forecast."""
        chances, before_noon = {}, clock.day_at(self.now + timedelta(hours=12))
        for day, basis, score in forecasts:
            if (
                basis.issued
                and not isnan(score)
                and (day >= before_noon or set(basis.bases) == {Basis.FORECAST})
            ):
                leads = (
                    self.odds.uncorrected
                    if 2 * basis.uncorrected > basis.bases.total()
                    else self.odds.corrected
                )
                if odds := leads.get((day - clock.day_at(basis.issued)).days):
                    chances[day] = float(odds.chance(class_levels(scale, score)))
        return chances


def _large_fire(model: LargeFireModel, bulletin: Bulletin) -> dict[str, LargeFireChance]:
    """By the id that each reporting station has in the model."""
    values = {saved_id(each.station, model.climates): [each.day.value] for each in bulletin.reporting}
    day = np.array([bulletin.day], "datetime64[D]")
    chances, usual = model.chances(list(values), day, np.array(list(values.values())))
    return {
        name: LargeFireChance(chance.item(), its_usual.item())
        for name, chance, its_usual in zip(values, chances, usual, strict=True)
        if name in model.climates
    }


def _in_area(
    model: LargeFireModel, shares: Mapping[str, float], by_station: Mapping[str, LargeFireChance], day: date
) -> LargeFireChance | None:
    """Chances are summed as rates. A silent station is taken to be as far from usual as the others."""
    shares = {name: share for name, share in shares.items() if name in model.climates}
    usual = model.usual.chances(list(shares), np.array([day], "datetime64[D]"))[:, 0]
    today = [by_station[name].chance if name in by_station else np.nan for name in shares]
    rates, usual_rates = -np.log1p(-np.array([today, usual])) * list(shares.values())
    reporting = usual_rates[np.isfinite(rates)].sum()
    if not shares or reporting < LEAST_REPORTING * usual_rates.sum():
        return None
    rate = np.nansum(rates) * usual_rates.sum() / reporting
    return LargeFireChance(*(-np.expm1([-rate, -usual_rates.sum()])).tolist())
