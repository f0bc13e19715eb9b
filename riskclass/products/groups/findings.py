"""All that the station report says."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import pandas as pd

from riskclass.cluster.diagnostics.summary import Diagnostics
from riskclass.i18n import _
from riskclass.products.air.compliance import Assessment, Compliance
from riskclass.products.groups.closure import ClosureReview, closing_whole, review_network
from riskclass.products.groups.comparisons import Regrouping, TypeAgreement, official_types, type_agreement
from riskclass.products.groups.features import HOURS, profile
from riskclass.products.groups.instruments import SuspectInstrument
from riskclass.products.groups.members import StationGroups
from riskclass.products.groups.redundancy import Redundancy, redundancy
from riskclass.stations import Station
from riskclass.variables import VARIABLES


@dataclass(frozen=True, eq=False)
class Findings:
    groups: StationGroups
    change: Regrouping | None = None
    compliance: Compliance | None = None
    is_finished: bool = True
    """Whether the year is over."""
    suspects: Sequence[SuspectInstrument] = ()

    @cached_property
    def diagnostics(self) -> Diagnostics:
        """However they were formed, groups are described by annual means, which readers know."""
        groups, grouping = self.groups, self.groups.grouping
        descriptive = [name for name in groups.settings.columns if name in grouping.kinds]
        described = groups.block_means.join([self.profile_summary, grouping.data[descriptive]])
        return Diagnostics(grouping, described)

    @cached_property
    def profile_summary(self) -> pd.DataFrame:
        """For groups of profiles, each profile in two figures, as percentages of the annual mean."""
        groups, figures = self.groups, {}
        for name in groups.pollutants if groups.settings.features == "profiles" else ():
            steps, label = 100 * groups.features.table([name]), VARIABLES[name].label
            hours, days = steps.iloc[:, : len(HOURS)], steps.iloc[:, len(HOURS) :]
            swing = hours.max(axis=1) - hours.min(axis=1)
            drop = days.iloc[:, :5].mean(axis=1) - days.iloc[:, 5:].mean(axis=1)
            figures[_("{pollutant} daily swing").format(pollutant=label)] = swing
            figures[_("{pollutant} weekend drop").format(pollutant=label)] = drop
        return pd.DataFrame(figures, groups.grouping.ids)

    @cached_property
    def types(self) -> TypeAgreement | None:
        return type_agreement(self.groups)

    @cached_property
    def redundancy(self) -> Redundancy | None:
        """None where only annual means are known."""
        inventory = self.groups.inventory
        return redundancy(inventory, inventory.network) if inventory.network else None

    @cached_property
    def reviews(self) -> list[ClosureReview]:
        limits = self.compliance.limits if self.compliance else []
        types = official_types(self.groups)
        return review_network(self.groups.inventory, types, limits, self.under_limits_in_force)

    @cached_property
    def closing_whole(self) -> list[Station]:
        return closing_whole(self.groups.inventory, self.reviews)

    @cached_property
    def mean_profiles(self) -> dict[str, pd.DataFrame]:
        """For each pollutant of the block that has hourly values, the groups' mean `profile`."""
        groups, network = self.groups, self.groups.inventory.network
        if network is None:
            return {}
        ids, labels = groups.grouping.ids, groups.grouping.labels
        means = {
            name: profile(network, name).loc[ids].groupby(labels).mean().loc[1:] for name in groups.pollutants
        }
        return {name: table for name, table in means.items() if table[HOURS[0]].notna().any()}

    @cached_property
    def under_limits_in_force(self) -> list[Assessment]:
        """The assessments against the first standard of the table, less those of copied series."""
        if self.compliance is None or not self.compliance.limits:
            return []
        standard, is_copy = self.compliance.limits[0].standard, self.groups.inventory.is_copy
        return [
            one
            for one in self.compliance.assessments
            if one.limit.standard == standard and not is_copy.at[one.station.id, one.limit.pollutant]
        ]
