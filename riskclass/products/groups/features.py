"""What stations are compared on: annual means, profiles or correlation, and any descriptive columns."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
import pandas as pd

from riskclass.errors import ConfigError, suggest
from riskclass.products.air.records import NetworkYear
from riskclass.products.groups.inventory import Inventory
from riskclass.readings import Floats
from riskclass.stations import Station
from riskclass.variables import VARIABLES

HOURS = [f"{hour:02}:00" for hour in range(24)]
WEEKDAYS = ["Mon", "Tue", "Wed", "Thu", "Fri", "Sat", "Sun"]
_LEAST_SHARED_STEPS = 30


class Similarity(NamedTuple):
    """Stations by stations, over the times that both measured; NaN where those are too few."""

    correlation: pd.DataFrame
    difference: pd.DataFrame
    """The root mean square difference, as a fraction of the pair's mean level."""


@dataclass(frozen=True, eq=False)
class Features:
    """Tables have a row for each station, by id, and NaN where a series does not count."""

    inventory: Inventory
    kind: str

    @cached_property
    def usable(self) -> pd.DataFrame:
        """Stations by pollutants. A daily sampler has no profile, and a constant series no correlation."""
        usable = {
            name: ~np.isnan(np.diag(table)) if self.kind == "correlation" else table.notna().all(axis=1)
            for name, table in self._tables.items()
        }
        return pd.DataFrame(usable, self.means.index)

    @cached_property
    def means(self) -> pd.DataFrame:
        return self.inventory.mean.where(self.inventory.is_counted)

    def table(self, pollutants: Sequence[str]) -> pd.DataFrame:
        """The pollutants side by side; for correlation, each pair's mean 1 - r over those that both have."""
        tables = [self._tables[name] for name in pollutants]
        if self.kind == "correlation":
            return pd.concat(tables).groupby(level=0, sort=False).mean()
        return pd.concat(tables, axis=1)

    @cached_property
    def _tables(self) -> dict[str, pd.DataFrame]:
        return {name: self._table_of(name) for name in self.inventory.pollutants}

    def _table_of(self, pollutant: str) -> pd.DataFrame:
        mean, label, network = self.means[pollutant], VARIABLES[pollutant].label, self.inventory.network
        if self.kind == "means" or network is None:
            return mean.to_frame(label)
        if self.kind == "correlation":
            series = network.hourly(pollutant)
            # One daily sampler among the stations means that all are compared by the day.
            if series[mean.notna()].isna().all(axis=1).any():
                series = network.daily(pollutant)
            return 1 - similarity(series.where(mean.notna(), axis=0)).correlation
        # As a ratio to the station's mean, so that shape decides and not level, which the means cover.
        shape = profile(network, pollutant).div(mean.where(mean > 0), axis=0)
        return shape.where(shape.notna().all(axis=1), axis=0).add_prefix(f"{label} ")


def descriptive_columns(stations: Mapping[str, Station], names: Sequence[str]) -> pd.DataFrame:
    """Columns of the station list, by their headers in any letter case."""
    rows = [
        {"lat": one.lat, "lon": one.lon, "elevation": one.elevation, "zone": one.zone, **one.details}
        for one in stations.values()
    ]
    known = pd.DataFrame(rows, list(stations)).dropna(axis=1, how="all")
    chosen = {}
    for name in names:
        header = name.casefold()
        if header in ("height", "altitude") and header not in known:
            header = "elevation"
        if header not in known:
            raise ConfigError(f"The station list has no values in a column '{name}'. {suggest(name, known)}")
        chosen[name] = known[header]
    return pd.DataFrame(chosen, known.index)


def profile(network: NetworkYear, pollutant: str) -> pd.DataFrame:
    """Each station's mean at the `HOURS` of the day and on the `WEEKDAYS`."""
    daily = network.daily(pollutant)
    by_hour = mean_of_present(network.hourly(pollutant).to_numpy().reshape(len(daily), -1, 24))
    by_weekday = [mean_of_present(daily.to_numpy()[:, daily.columns.day_of_week == day]) for day in range(7)]
    return pd.DataFrame(np.column_stack([by_hour, *by_weekday]), daily.index, HOURS + WEEKDAYS)


def similarity(table: pd.DataFrame) -> Similarity:
    """Compare all pairs of rows. Matrix products do it many times faster than `DataFrame.corr`."""
    series = np.ascontiguousarray(table)
    present, values = (~np.isnan(series)).astype(float), np.nan_to_num(series)
    count = present @ present.T
    count[count < _LEAST_SHARED_STEPS] = np.nan
    mean = values @ present.T / count
    square = values**2 @ present.T / count
    product = values @ values.T / count
    variance = square - mean**2
    variance[variance <= 1e-12 * square] = np.nan
    level = (mean + mean.T) / 2
    level[level <= 0] = np.nan
    correlation = np.clip((product - mean * mean.T) / np.sqrt(variance * variance.T), -1, 1)
    difference = np.sqrt(np.maximum(square + square.T - 2 * product, 0)) / level
    return Similarity(*(pd.DataFrame(pairs, table.index, table.index) for pairs in (correlation, difference)))


def mean_of_present(values: Floats) -> Floats:
    """As `np.nanmean` along the second axis, without its warning for a station that has nothing."""
    count = np.count_nonzero(~np.isnan(values), axis=1)
    return np.asarray(np.nansum(values, axis=1) / np.where(count, count, np.nan))
