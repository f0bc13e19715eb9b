"""Which series of a year may take part in the grouping, and the complete block among them."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import combinations
from typing import Self

import numpy as np
import pandas as pd

from riskclass.products.air.copies import Copy, families_in, find_copies
from riskclass.products.air.records import NetworkYear
from riskclass.stations import Station

LEAST_STATIONS = 4
"""Two groups of two."""
_LEAST_CAPTURE_MISSED = 10
_MOST_DOUBTED = 0.25
_LOCAL = ["no", "nox"]


@dataclass(frozen=True, eq=False)
class Inventory:
    """Its tables are stations, by id, by pollutants."""

    year: int
    stations: Mapping[str, Station]
    mean: pd.DataFrame
    """NaN where nothing was measured."""
    least_capture: float = 0
    network: NetworkYear | None = None
    """The series behind the means, where they are at hand, without the days that a check doubts."""
    measured: NetworkYear | None = None
    """The same with those days, on which an exceedance still counts."""

    @classmethod
    def of_network(cls, network: NetworkYear, least_capture: float) -> Self:
        records = {
            station: {name: record.undoubted for name, record in own.items()}
            for station, own in network.records.items()
        }
        trusted = replace(network, records=records)
        return cls(network.year, network.stations, trusted.mean, least_capture, trusted, network)

    @property
    def pollutants(self) -> list[str]:
        return list(self.mean.columns)

    @property
    def capture(self) -> pd.DataFrame:
        """In per cent, with the doubted days; NaN where it is not known."""
        return self.measured.capture if self.measured else pd.DataFrame().reindex_like(self.mean)

    @cached_property
    def copies(self) -> list[Copy]:
        if self.network is None:
            return []
        is_enough = self.mean.notna() & ~self.is_short
        return find_copies(families_in(self.network.records), self.stations, is_enough, self.network.capture)

    @cached_property
    def is_short(self) -> pd.DataFrame:
        return self.mean.notna() & ((self.capture < self.least_capture) | self.is_too_doubtful)

    @cached_property
    def is_too_doubtful(self) -> pd.DataFrame:
        """A few weeks of doubt only cost those days. With more, the rest says too little of the year."""
        sound = self.network.capture if self.network else self.capture
        return sound < (1 - _MOST_DOUBTED) * self.capture

    @cached_property
    def is_suspect(self) -> pd.DataFrame:
        """The instruments that were at fault, or in doubt, for long enough to bear on the year."""
        found = pd.DataFrame(False, self.mean.index, self.mean.columns)
        for station, pollutant in self.measured.suspect if self.measured else ():
            found.loc[station, pollutant] = True
        return found

    @cached_property
    def is_copy(self) -> pd.DataFrame:
        found = pd.DataFrame(False, self.mean.index, self.mean.columns)
        for copy in self.copies:
            found.loc[[station.id for station in copy.copies], copy.pollutant] = True
        return found

    @cached_property
    def is_counted(self) -> pd.DataFrame:
        """The series that are measured, complete enough, and no copy."""
        return self.mean.notna() & ~self.is_short & ~self.is_copy

    @cached_property
    def is_essential(self) -> pd.DataFrame:
        """The series that would be missed with their station, even if too short for the grouping.

        NO and NOx have no limit for health and vary by the street, so they count only if there is no other.
        """
        is_own = ((self.capture >= _LEAST_CAPTURE_MISSED) | self.is_suspect) & ~self.is_copy
        has_others = is_own.drop(columns=_LOCAL, errors="ignore").any(axis=1)
        return is_own & ~np.outer(has_others, is_own.columns.isin(_LOCAL))


def complete_block(usable: pd.DataFrame) -> list[str]:
    """The columns whose complete rows hold most values, ties going to more rows; none if rows are too few."""
    best: tuple[int, int] = (0, 0)
    chosen: list[str] = []
    for width in range(1, len(usable.columns) + 1):
        for columns in map(list, combinations(usable.columns, width)):
            rows = int(usable[columns].to_numpy().all(axis=1).sum())
            if rows >= LEAST_STATIONS and (rows * width, rows) > best:
                best, chosen = (rows * width, rows), columns
    return chosen
