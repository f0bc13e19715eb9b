"""Series that a publisher has copied from one station to others."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from riskclass.products.air.records import Records
from riskclass.readings import Floats
from riskclass.stations import Station
from riskclass.variables import ALL_POLLUTANTS

_LEAST_SHARE = 0.9
"""Of the changes that two series both record, the share that must be identical."""
_LEAST_CHANGES = 24
_LEAST_COVERED = 0.9
"""Of a whole copy's days, the share that its original has too."""
_SAMPLED_STEPS = 200
_CANDIDATE_SHARE = 0.7

Family = tuple[str, list[str]]
"""A pollutant, and the ids of the stations that have one series of it."""


@dataclass(frozen=True)
class Copy:
    """One series under several stations. The data cannot say which measured it; it counts at `original`."""

    pollutant: str
    original: Station
    copies: list[Station]


def families_in(records: Mapping[str, Records]) -> list[Family]:
    """The records, by station id, are all of the same days."""
    families = []
    for name in ALL_POLLUTANTS:
        held = {station: own[name] for station, own in records.items() if name in own}
        # Monitors are compared by their hours, and daily samplers by their days.
        sampled = {station: one.daily for station, one in held.items() if np.isnan(one.hourly).all()}
        hourly = {station: one.hourly.ravel() for station, one in held.items() if station not in sampled}
        for rows in (each for each in (hourly, sampled) if len(each) > 1):
            table = pd.DataFrame(np.array(list(rows.values())), list(rows), copy=False)
            families += [(name, family) for family in copy_families(table)]
    return families


def find_copies(
    families: Sequence[Family],
    stations: Mapping[str, Station],
    is_enough: pd.DataFrame,
    capture: pd.DataFrame,
) -> list[Copy]:
    """Choose each family's original. The tables are stations, by id, by pollutants."""
    is_own = is_enough.copy()
    for pollutant, family in families:
        is_own.loc[family, pollutant] = False
    copies = []
    for pollutant, family in families:
        # Publishers copy a series to fill out the stations that lack it, so the original has least else.
        merits = zip(is_enough[pollutant], -is_own.sum(axis=1), capture[pollutant], strict=True)
        merit_of = dict(zip(is_own.index, merits, strict=True))
        original = max(family, key=merit_of.__getitem__)
        others = [stations[station] for station in family if station != original]
        copies.append(Copy(pollutant, stations[original], others))
    return copies


def whole_and_partial(
    copies: Sequence[Copy], daily: Mapping[str, Mapping[str, pd.Series]]
) -> tuple[list[Copy], list[Copy]]:
    """A series that goes on beyond its original is partly its own, so the original cannot stand for it.

    The daily means are by station id and pollutant.
    """
    whole, partial = [], []
    for one in copies:
        original, covered, beyond = daily[one.original.id][one.pollutant], [], []
        for station in one.copies:
            own = daily[station.id][one.pollutant]
            if (own + original).count() >= _LEAST_COVERED * own.count():
                covered.append(station)
            else:
                beyond.append(station)
        whole += [replace(one, copies=covered)] if covered else []
        partial += [replace(one, copies=beyond)] if beyond else []
    return whole, partial


def originals(copies: Sequence[Copy]) -> dict[tuple[str, str], Station]:
    """By the station id and pollutant of each copy."""
    return {(station.id, one.pollutant): one.original for one in copies for station in one.copies}


def copy_families(table: pd.DataFrame) -> list[list[str]]:
    """The sets of rows, of stations by time steps, that are one series."""
    series, family = table.to_numpy(), np.arange(len(table))
    for one, other in _candidate_pairs(series):
        if family[one] != family[other] and _is_copy(series[one], series[other]):
            family[family == family[other]] = family[one]
    shared = np.flatnonzero(np.bincount(family) > 1)
    return [list(table.index[family == name]) for name in shared]


def _candidate_pairs(series: Floats) -> list[tuple[int, int]]:
    """Pairs that a sample of the time steps cannot tell apart. It spares comparing all pairs in full."""
    sample = series[:, :: max(1, series.shape[1] // _SAMPLED_STEPS)].astype(np.float32)
    present = (~np.isnan(sample)).astype(np.float32)
    shared = present @ present.T
    pairs = []
    for row in np.flatnonzero(shared.diagonal()).tolist():
        equal = np.count_nonzero(sample[row + 1 :] == sample[row], axis=1)
        later = np.flatnonzero((equal > 0) & (equal >= _CANDIDATE_SHARE * shared[row, row + 1 :]))
        pairs += [(row, row + 1 + int(offset)) for offset in later]
    return pairs


def _is_copy(one: Floats, other: Floats) -> bool:
    """Only readings that differ from the one before count: clean sites all sit at the detection limit."""
    both = ~np.isnan(one + other)
    one, other = one[both], other[both]
    changed = (np.diff(one) != 0) | (np.diff(other) != 0)
    equal = (one == other)[1:][changed]
    return len(equal) >= _LEAST_CHANGES and bool(equal.mean() >= _LEAST_SHARE)
