"""The groups against the stations' official types, and against the groups of the year before."""

from contextlib import suppress
from dataclasses import dataclass

import pandas as pd

from riskclass import cluster
from riskclass.cluster.catalog.methods import METHODS
from riskclass.errors import InputError, NoDataError
from riskclass.products.groups.features import descriptive_columns
from riskclass.products.groups.inventory import Inventory
from riskclass.products.groups.members import Member, StationGroups, group_stations

USUAL_COLUMN = "type"
_ASTRAY = 2.5
"""In standard deviations within its own type or the other, whichever varies more."""


@dataclass(frozen=True)
class Mislabelled:
    """Its group is mostly of another type, its own type has a group elsewhere, and its values agree."""

    member: Member
    official: str
    resembles: str


@dataclass(frozen=True, eq=False)
class TypeAgreement:
    types: pd.Series
    """By id, for the stations that have both a group and a type."""
    comparison: "cluster.Comparison"
    suspects: list[Mislabelled]
    is_circular: bool
    """The types themselves helped to form the groups."""


def official_types(groups: StationGroups) -> pd.Series:
    """By id, where known. Spellings that differ only in letter case are one type."""
    stations, column = groups.inventory.stations, groups.settings.types
    if column is None and not any(USUAL_COLUMN in station.details for station in stations.values()):
        return pd.Series(dtype=str)
    types = descriptive_columns(stations, [column or USUAL_COLUMN]).iloc[:, 0].dropna().astype(str)
    return types.groupby(types.str.casefold()).transform("first")


def type_agreement(groups: StationGroups) -> TypeAgreement | None:
    """None unless the grouped stations are of two types or more."""
    types = official_types(groups).reindex(groups.labels.index).dropna()
    if types.nunique() < 2:
        return None
    labels = groups.labels[types.index]
    has_formed = types.index.isin(groups.grouping.ids).astype(int)
    formed, suspects = pd.crosstab(labels, types, has_formed, aggfunc="sum").fillna(0), []
    for member in groups.members:
        if (official := types.get(member.station.id)) is None:
            continue
        # Other placed stations are no evidence, since their own groups are uncertain.
        counts = formed.copy()
        counts.loc[member.group, official] += member.status == "placed"
        likelier = _likelier_type(counts, member.group, official)
        if likelier and _reads_like(groups, member, types, likelier):
            suspects.append(Mislabelled(member, official, likelier))
    column = (groups.settings.types or USUAL_COLUMN).casefold()
    is_circular = column in map(str.casefold, groups.settings.columns)
    return TypeAgreement(types, cluster.compare(labels, types), suspects, is_circular)


def _likelier_type(counts: pd.DataFrame, group: int, official: str) -> str | None:
    """None unless the groups tell the two types apart. Groups of regions, or one shared by both, do not."""
    peers = counts.loc[group]
    main = peers.drop(official).idxmax()
    is_outnumbered = peers[main] >= 2 and peers[main] > peers.sum() / 2
    is_home = counts[official] > counts[main]
    at_home = counts.loc[is_home, official].sum()
    is_astray = at_home >= 2 and at_home > counts[official].sum() / 2
    return str(main) if is_outnumbered and is_astray else None


def _reads_like(groups: StationGroups, member: Member, types: pd.Series, likelier: str) -> bool:
    """Whether, on what it measures, it is mostly nearer to the other type, and somewhere far from its own."""
    if groups.features.kind == "correlation":
        return False  # Timing follows the weather of a region, and says nothing of a station's type.
    name = member.station.id
    table = groups.features.table(member.pollutants)
    others = table.drop(name).groupby(types)
    apart = (others.mean() - table.loc[name]).abs()
    is_nearer = apart.loc[likelier] < apart.loc[types[name]]
    is_outside = apart.loc[types[name]] > _ASTRAY * others.std().loc[[types[name], likelier]].max()
    return bool(is_nearer.mean() > 0.5 and (is_nearer & is_outside).any())


@dataclass(frozen=True)
class Move:
    member: Member
    before: int
    """This year's number for the group that it was in; 0 if that group has no successor."""


@dataclass(frozen=True)
class Regrouping:
    year: int
    pollutants: list[str]
    """Those that formed the earlier groups."""
    groups: int
    """How many groups that year has when it is grouped for itself. The moves are at this year's k."""
    compared: int
    """How many stations have a group in both years."""
    adjusted_rand: float | None
    moves: list[Move]
    joined: list[Member]
    dropped: list[Member]


def change_since(earlier: Inventory, groups: StationGroups) -> Regrouping | None:
    """None if the earlier year has too little data."""
    own = before = _grouped(earlier, groups, groups.settings.k)
    if own is None:
        return None
    if own.grouping.k != groups.grouping.k and METHODS[groups.grouping.method].gives != "dense regions":
        before = _grouped(earlier, groups, [groups.grouping.k])
    if before is None or len(both := groups.labels.index.intersection(before.labels.index)) < 2:
        return None
    comparison = cluster.compare(before.labels[both], groups.labels[both])
    then = before.labels.map(lambda group: int(comparison.matching.get(group, 0)))
    moved = [one for one in groups.members if one.station.id in both and then[one.station.id] != one.group]
    moves = [Move(one, int(then[one.station.id])) for one in moved]
    joined = [one for one in groups.members if one.group and one.station.id not in then]
    dropped = [one for one in groups.members if not one.group and one.station.id in then]
    rand = comparison.indices["adjusted_rand"]
    return Regrouping(
        earlier.year, before.pollutants, own.grouping.k, len(both), rand, moves, joined, dropped
    )


def _grouped(earlier: Inventory, groups: StationGroups, ks: list[int]) -> StationGroups | None:
    """If possible on this year's pollutants, so that a change is one of the stations."""
    for pollutants in (groups.pollutants, groups.settings.pollutants):
        alike = groups.settings.model_copy(update={"k": ks, "pollutants": pollutants})
        with suppress(NoDataError, InputError):
            return group_stations(earlier, alike)
    return None
