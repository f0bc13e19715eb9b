"""The chance of a large fire, as it is saved with a calibration. Using it needs NumPy alone.

The odds of a large fire are the product of three figures: one for the place, one for the time of year, and
one for how far the day's index stands above the station's median.
"""

from collections.abc import Sequence
from math import asinh, exp, nan
from statistics import median
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import ArrayLike
from pydantic import BaseModel

from riskclass.readings import Floats, Times

if TYPE_CHECKING:
    from riskclass.geo.area import Area


class Odds(BaseModel, frozen=True, defer_build=True):
    """The terms of a logistic regression, as natural logarithms of odds."""

    places: dict[str, float]
    """By station id."""
    season: tuple[float, float]
    """Of the sine and cosine of the time of year."""
    weather: dict[str, float] = {}
    """Of `severity`, by station id."""

    def chances(self, stations: Sequence[str], days: Times, severity: ArrayLike = 0) -> Floats:
        """Stations by days, with NaN for a station that took no part in the fit."""
        places = np.array([self.places.get(each, nan) for each in stations])[:, np.newaxis]
        slopes = np.array([self.weather.get(each, 0) for each in stations])[:, np.newaxis]
        return from_log_odds(places + time_of_year(days) @ self.season + slopes * np.asarray(severity))


class LargeFireModel(BaseModel, frozen=True, defer_build=True):
    large_ha: float
    climates: dict[str, tuple[float, float]]
    """By station id, its median day and its day that only one in ten is worse than, in the index's unit."""
    usual: Odds
    """From place and season alone."""
    with_weather: Odds
    areas: dict[str, dict[str, float]] = {}
    """By `area_key`, how many of the area's fires go with one fire of each station."""

    @property
    def bad_day_factor(self) -> float:
        """How many times a typical station's odds rise from its median day to its one-in-ten day."""
        return exp(median(self.with_weather.weather.values()) * asinh(1))

    def chances(self, stations: Sequence[str], days: Times, values: Floats) -> tuple[Floats, Floats]:
        """From the index as stations by days: the chances, and the usual ones for those places and dates."""
        climates = np.array([self.climates.get(each, (nan, nan)) for each in stations])
        with_weather = self.with_weather.chances(stations, days, severity(values, climates))
        return with_weather, self.usual.chances(stations, days)


def severity(values: Floats, climates: Floats) -> Floats:
    """0 on a station's median day. Far out it grows like a logarithm, so one wild value decides nothing."""
    middle, bad = climates.T[:, :, np.newaxis]
    return np.asarray(np.arcsinh((values - middle) / (bad - middle)))


def time_of_year(days: Times) -> Floats:
    angle = 2 * np.pi * (days - days.astype("datetime64[Y]")).astype(float) / 365.25
    return np.column_stack([np.sin(angle), np.cos(angle)])


def from_log_odds(log_odds: ArrayLike) -> Floats:
    return np.asarray(1 / (1 + np.exp(-np.asarray(log_odds))))


def area_key(area: "Area") -> str:
    """An id alone may be a row number, which another file of areas would give to another place."""
    return f"{area.id} {area.name}"
