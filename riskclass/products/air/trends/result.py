"""What is found for one pollutant at one station."""

from dataclasses import dataclass
from typing import Any

import pandas as pd

from riskclass.i18n import N_, Note
from riskclass.products.air.trends.slopes import LEAST_MONTHS, Trend, covered_months, trend_of
from riskclass.stations import Station

TOO_SHORT = Note(N_("it has under {months} months of data"), {"months": LEAST_MONTHS})
NO_WEATHER = Note(N_("no station nearby has two years of wind for the same days"))
POOR_SKILL = Note(N_("the weather explains too little of the held-out days"))


@dataclass(frozen=True)
class WeatherModel:
    station: Station
    """Where the weather was read."""
    km: float
    r2: float
    skill: float


@dataclass(frozen=True, eq=False)
class SeriesTrend:
    station: Station
    pollutant: str
    trend: Trend | None
    """None if the record is too short."""
    measured: Trend | None = None
    """Where `trend` is of the normalised series: that of the same days as they were measured."""
    model: WeatherModel | None = None
    declined: Note | None = None
    """Why it was not normalised, though that was asked for."""
    copy_of: Station | None = None

    def as_json(self) -> dict[str, Any]:
        assert self.trend
        months, model = self.trend.monthly.index, self.model
        return {
            "station": self.station.id,
            "pollutant": self.pollutant,
            "slope": self.trend.slope,
            "interval": list(self.trend.interval),
            "percent": self.trend.percent,
            "from": f"{months[0]:%Y-%m}",
            "to": f"{months[-1]:%Y-%m}",
            "months": len(months),
            "normalised": self.measured is not None,
            "measured_slope": (self.measured or self.trend).slope,
            "weather_from": model and model.station.id,
            "r2": model and model.r2,
            "skill": model and model.skill,
            "declined": self.declined and str(self.declined),
            "copy_of": self.copy_of and self.copy_of.id,
        }

    def monthly(self) -> pd.DataFrame:
        assert self.trend
        table = (self.measured or self.trend).monthly[["mean", "deseasonalised"]].copy()
        table["normalised"] = self.trend.monthly["deseasonalised"] if self.measured else None
        table.insert(0, "month", table.index.strftime("%Y-%m"))
        table.insert(0, "pollutant", self.pollutant)
        table.insert(0, "station", self.station.id)
        return table


def as_measured(station: Station, pollutant: str, daily: pd.Series) -> SeriesTrend:
    return SeriesTrend(station, pollutant, trend_of(covered_months(daily)))
