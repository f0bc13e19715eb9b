"""Cluster the stations of the complete block, and place the others on what they have."""

from dataclasses import dataclass
from functools import cached_property
from math import floor
from typing import Literal

import numpy as np
import pandas as pd

from riskclass import cluster
from riskclass.cluster.catalog.distances import PRECOMPUTED
from riskclass.cluster.catalog.methods import METHODS
from riskclass.cluster.catalog.validity import DEFAULT_RULE
from riskclass.config.groups import Groups
from riskclass.errors import NoDataError, listing
from riskclass.i18n import N_, Note, language
from riskclass.products.groups.features import Features, descriptive_columns
from riskclass.products.groups.inventory import LEAST_STATIONS, Inventory, complete_block
from riskclass.stations import Station
from riskclass.variables import VARIABLES

_UNFIT = {
    "profiles": N_("{pollutant} has no hourly profile."),
    "correlation": N_("{pollutant} has too few varying values to correlate."),
}
_FAR_OFF = N_("It is an outlier, far from every other station, and was set aside.")


@dataclass(frozen=True)
class Member:
    station: Station
    group: int
    """From 1; 0 is in no group."""
    status: Literal["clustered", "placed", "left out"]
    pollutants: list[str]
    """Those on which it got its group."""
    reasons: list[Note]
    """Why it was not clustered."""


@dataclass(frozen=True, eq=False)
class StationGroups:
    features: Features
    settings: Groups
    pollutants: list[str]
    """Those of the complete block."""
    grouping: "cluster.Grouping"
    """Of the stations of that block, but for those set aside as outliers."""
    members: list[Member]
    """One for each station of the inventory."""

    @property
    def inventory(self) -> Inventory:
        return self.features.inventory

    @cached_property
    def labels(self) -> pd.Series:
        """The group of each station that has one, by id."""
        return pd.Series({one.station.id: one.group for one in self.members if one.group})

    @cached_property
    def block_means(self) -> pd.DataFrame:
        """The annual means of the complete block, under the pollutants' labels."""
        means = self.features.means.loc[self.grouping.ids, self.pollutants]
        return means.rename(columns=lambda name: VARIABLES[name].label)

    @property
    def outliers(self) -> list[Station]:
        """A station with a group to itself is none: it may lie between the other groups."""
        far = [one for one in self.members if one.station.id in self.grouping.outliers]
        return [one.station for one in far if not one.group or self.grouping.sizes[one.group - 1] > 1]

    def with_status(self, status: str) -> list[Member]:
        return [one for one in self.members if one.status == status]


def group_stations(inventory: Inventory, settings: Groups) -> StationGroups:
    features = Features(inventory, settings.features)
    pollutants = _block_of(features, settings)
    table = features.table(pollutants).join(descriptive_columns(inventory.stations, settings.columns))
    grouping = _cluster(table, features.usable[pollutants].all(axis=1), settings)
    clustered, grouping = pd.Series(grouping.labels, grouping.ids), grouping.clustered
    placed = _place(features, grouping, table, pollutants)
    members = []
    for station in inventory.stations.values():
        if station.id not in clustered:
            group, used = placed.get(station.id, (0, []))
            reasons = _reasons_for(features, station, pollutants, is_placed=bool(group))
            members.append(Member(station, group, "placed" if group else "left out", used, reasons))
        elif group := int(clustered[station.id]):
            members.append(Member(station, group, "clustered", pollutants, []))
        else:
            reason = _FAR_OFF if station.id in grouping.outliers else N_("It lies in no dense region.")
            members.append(Member(station, 0, "left out", [], [Note(reason)]))
    return StationGroups(features, settings, pollutants, grouping, members)


def takes_square_root(settings: Groups) -> bool:
    """1 - r is a squared distance, and the methods that work with means need the plain one."""
    return any(METHODS[name].needs == "points" for name in settings.method)


def _block_of(features: Features, settings: Groups) -> list[str]:
    inventory, usable = features.inventory, features.usable
    block = [name for name in usable if name in settings.pollutants] or complete_block(usable)
    is_measured = set(settings.pollutants) <= set(block)
    if block and is_measured and usable[block].all(axis=1).sum() >= LEAST_STATIONS:
        return block
    wanted = " and ".join(settings.pollutants) or "the same pollutant"
    hourly = " by the hour" if settings.features == "profiles" else ""
    raise NoDataError(
        f"Grouping needs {LEAST_STATIONS} stations that measured {wanted}{hourly} for at least "
        f"{inventory.least_capture:g} % of {inventory.year}. Stations that did, copies counting once: "
        f"{listing(f'{name} {count}' for name, count in usable.sum().items())}. "
        "Choose another year, or lower `air.min_capture`."
    )


def _cluster(table: pd.DataFrame, is_complete: pd.Series, settings: Groups) -> "cluster.Grouping":
    block, distance, scale = table[is_complete], settings.distance, settings.scale
    if settings.features == "correlation":
        block, distance, scale = block[block.index], PRECOMPUTED, None
        block = np.sqrt(block) if takes_square_root(settings) else block
    elif settings.features == "profiles" and not settings.columns:
        # The ratios share one scale, and standardising them would blow up the noise of the flat hours.
        scale = scale or "none"
    # Left to itself, the default rule may drop categories, and stations with a gap. Here both were asked for.
    is_left_to_rule = settings.choose_by == DEFAULT_RULE and not settings.method and not distance
    if is_left_to_rule and block.apply(pd.to_numeric, errors="coerce").isna().any(axis=None):
        distance = "gower"
    methods, ks = settings.method or None, settings.k or None
    return cluster.group(block, methods, ks, distance=distance, scale=scale, choose_by=settings.choose_by)


def _place(
    features: Features, grouping: "cluster.Grouping", table: pd.DataFrame, block: list[str]
) -> dict[str, tuple[int, list[str]]]:
    """Each remaining station's nearest group, and the pollutants that say so: the block's, if it has any."""
    owned = {name: list(row.index[row]) for name, row in features.usable.drop(grouping.ids).iterrows()}
    in_block = {name: [p for p in own if p in block] for name, own in owned.items() if set(own) & set(block)}
    placed = {}
    if in_block:
        rows = table.loc[list(in_block)]
        if features.kind == "correlation":
            groups = _nearest(features, grouping, rows)
        else:
            found = cluster.Model.of(grouping).place(rows)
            groups = found["group"].mask(_is_chance_match(grouping, rows, found["group"]), found["runner_up"])
        placed = {name: (int(groups[name]), used) for name, used in in_block.items()}
    is_in_every_group = features.usable.loc[grouping.ids].groupby(grouping.labels).any().loc[1:].all()
    for name, own in owned.items():
        used = [pollutant for pollutant in own if is_in_every_group[pollutant]]
        if used and name not in placed:
            placed[name] = int(_nearest(features, grouping, features.table(used))[name]), used
    return {name: found for name, found in placed.items() if found[0]}


def _is_chance_match(grouping: "cluster.Grouping", rows: pd.DataFrame, groups: pd.Series) -> pd.Series:
    """Whether a row's group is one station, which stands apart only in something that the row lacks."""
    values, is_chance = grouping.data.select_dtypes("number"), pd.Series(False, rows.index)
    for group in np.flatnonzero(np.equal(grouping.sizes, 1)) + 1:
        lone, others = values[grouping.labels == group].iloc[0], values[grouping.labels != group]
        marks = values.columns[(lone < others.min()) | (lone > others.max())]
        is_chance |= (groups == group) & (len(marks) > 0) & rows[marks].isna().all(axis=1)
    return is_chance


def _nearest(features: Features, grouping: "cluster.Grouping", table: pd.DataFrame) -> pd.Series:
    """By mean 1 - r to a group's members, or by standardised distance to their mean; 0 if there is none."""
    if features.kind == "correlation":
        distances = table[grouping.ids].T.groupby(grouping.labels).mean().loc[1:].T
    else:
        scaled = table / table.std().replace(0, np.nan)
        centres = scaled.loc[grouping.ids].groupby(grouping.labels).mean().loc[1:]
        squares = {group: ((scaled - at) ** 2).mean(axis=1) for group, at in centres.iterrows()}
        distances = pd.DataFrame(squares)
    return distances.fillna(np.inf).idxmin(axis=1).where(distances.notna().all(axis=1), 0)


def _reasons_for(features: Features, station: Station, block: list[str], is_placed: bool) -> list[Note]:
    """Why a station was not among those that formed the groups."""
    inventory = features.inventory
    measured = inventory.mean.columns[
        inventory.mean.loc[station.id].notna() | inventory.is_suspect.loc[station.id]
    ]
    if measured.empty:
        return [Note(N_("Nothing was measured in {year}."), {"year": inventory.year})]
    reasons = []
    for pollutant in measured:
        if pollutant in block or not is_placed:
            reasons += _about_series(features, station, pollutant, is_placed)
    if absent := [VARIABLES[name].label for name in block if name not in measured]:
        reasons.append(Note(N_("Not measured: {pollutants}."), {"pollutants": ", ".join(absent)}))
    return reasons


def _about_series(features: Features, station: Station, pollutant: str, is_placed: bool) -> list[Note]:
    inventory = features.inventory
    fields: dict[str, object] = {"pollutant": VARIABLES[pollutant].label}
    for copy in inventory.copies:
        if copy.pollutant == pollutant and station in copy.copies:
            fields["original"] = copy.original.name_in(language())
            return [Note(N_("{pollutant} is a copy of the series of {original}."), fields)]
    if inventory.is_suspect.at[station.id, pollutant] and not inventory.is_counted.at[station.id, pollutant]:
        return [Note(N_("{pollutant} covers too little of the year without its suspect readings."), fields)]
    if inventory.is_short.at[station.id, pollutant]:
        # Rounded down, so that it never seems to reach the limit.
        fields["capture"] = floor(inventory.capture.at[station.id, pollutant])
        fields["least"] = inventory.least_capture
        return [Note(N_("{pollutant} covers {capture} % of the year, under {least:g} %."), fields)]
    if not features.usable.at[station.id, pollutant]:
        return [Note(_UNFIT[features.kind], fields)]
    return [] if is_placed else [Note(N_("{pollutant} cannot be compared with every group."), fields)]
