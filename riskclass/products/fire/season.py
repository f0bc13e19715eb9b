"""A month or a season of fire danger, beside the same days of earlier years."""

from collections.abc import Mapping
from dataclasses import dataclass
from datetime import date
from functools import cached_property

import pandas as pd

from riskclass.products.fire.calibration.saved import HIGH_CLASS
from riskclass.products.period import ReportPeriod, span_of
from riskclass.stations import Station

LEAST_COVER = 0.8
"""An earlier year is compared if it has values on this share of the days that this one has."""
WORST_DAYS = 10


def season_of(month: ReportPeriod, season: tuple[str, str]) -> ReportPeriod | None:
    """The year in which the season that holds this month begins."""
    for year in (ReportPeriod(month.year), ReportPeriod(month.year - 1)):
        first, last = span_of(year, season)
        if first <= month.last and month.first <= last:
            return year
    return None


def days_in_classes(classes: pd.DataFrame) -> pd.DataFrame:
    """From days by places: each place's days in classes 1 to 5, the worst place first."""
    counts = pd.DataFrame({number: (classes == number).sum() for number in range(1, 6)})
    counts = counts[counts.sum(axis=1) > 0]
    order = counts.assign(severe=counts.loc[:, HIGH_CLASS:].sum(axis=1))
    return counts.loc[order.sort_values(["severe", 5, 3, 2], ascending=False).index]


@dataclass(frozen=True, eq=False)
class SeasonSummary:
    """Its tables have a row for each day. A class is NaN where there is none."""

    period: ReportPeriod
    span: tuple[date, date]
    last: date
    """The span's last day, or the last that is over."""
    stations: Mapping[str, Station]
    history: pd.DataFrame
    """Each station's class in all years, by today's limits."""
    estimated: int
    """The period's station-days that rest on a doubtful reading, a model or a filled hole."""
    areas: pd.DataFrame
    """Each area's class in the period, as it was published or would have been."""
    area_names: Mapping[str, str]
    fires: pd.DataFrame | None
    """The `count`, `hectares` and `largest` of the recorded fires, on the days that the record covers."""

    @cached_property
    def classes(self) -> pd.DataFrame:
        return self.history.reindex(pd.date_range(self.span[0], self.last))

    @cached_property
    def _by_year(self) -> dict[int, pd.DataFrame]:
        """This year and those before it, on this year's dates. Days that this year lacks are left out."""
        days, is_known = self.classes.index, self.classes.notna().any(axis=1)
        found = {}
        for back in range(self.period.year - self.history.index[0].year + 1, -1, -1):
            then = self.history.reindex(days - pd.DateOffset(years=back)).set_axis(days)[is_known]
            if then.notna().any(axis=1).mean() >= LEAST_COVER:
                found[self.period.year - back] = then.reindex(days)
        return found

    @cached_property
    def mean_class(self) -> pd.DataFrame:
        """Of the stations that have one, with a column for each year."""
        return pd.DataFrame({year: classes.mean(axis=1) for year, classes in self._by_year.items()})

    @cached_property
    def severe_days(self) -> pd.DataFrame:
        """The running count of days from `HIGH_CLASS` up at the average station, with a column for each year.

        An earlier year's missing days count as its average day, so that they do not read as safe.
        """
        shares = pd.DataFrame(
            {
                year: (each >= HIGH_CLASS).sum(axis=1) / each.count(axis=1)
                for year, each in self._by_year.items()
            }
        )
        is_known = shares[self.period.year].notna()
        return shares.fillna(shares.mean()).mul(is_known, axis=0).cumsum()

    @cached_property
    def worst_days(self) -> pd.DataFrame:
        """By the `highest` class of any area or station, then by the stations' `mean` class."""
        highest = pd.concat([self.classes, self.areas], axis=1, sort=True).max(axis=1)
        days = pd.DataFrame({"highest": highest, "mean": self.classes.mean(axis=1)}).dropna(subset="highest")
        return days.sort_values(["highest", "mean"], ascending=False).head(WORST_DAYS)

    def places_in(self, day: pd.Timestamp, number: int) -> tuple[list[str], list[Station]]:
        """The names of the areas, and the stations, that had this class."""
        areas, stations = (each.loc[day] for each in (self.areas, self.classes))
        return (
            [self.area_names[area] for area in areas.index[areas == number]],
            [self.stations[name] for name in stations.index[stations == number]],
        )
