"""Rivals beside the configured classes, each pair on the days that both have."""

from collections import defaultdict
from dataclasses import dataclass, field
from datetime import date
from enum import StrEnum
from typing import NamedTuple, Self

import numpy as np
import pandas as pd

from riskclass.i18n import N_
from riskclass.products.fire.calibration.saved import HIGH_CLASS
from riskclass.products.fire.daily.days import Blank
from riskclass.products.fire.verification import scores
from riskclass.products.fire.verification.holdout import Holdout, SetUp, days_of_index
from riskclass.readings import Mask
from riskclass.stations import Station

_SPINNING_UP = N_("the index is still spinning up")
_TOO_SHORT = N_("the other years are too few to fit limits on")

FIRE_SCORES = ("auc", "auc_within", "large_fire_auc", "large_fire_auc_within")
LARGEST_FIRES = 10


class Benchmark(StrEnum):
    """Classes to compare with that do not come from a single set-up."""

    OFFICIAL = "official"
    OFFICIAL_YESTERDAY = "official yesterday"
    YESTERDAY = "ours yesterday"
    AREAS = "areas"
    CHOSEN = "chosen"


@dataclass(frozen=True)
class Skill:
    """Either part is None without its record, or without a day in common with it."""

    official: scores.Agreement | None
    fires: scores.FireSkill | None

    @classmethod
    def of(
        cls, holdout: Holdout, classes: scores.Classes, cases: Mask, *, with_official: bool = True
    ) -> Self:
        agreement, fires = None, None
        if with_official and holdout.official is not None and (both := cases & (holdout.official > 0)).any():
            agreement = scores.Agreement.of(classes, holdout.official, scores.Blocks(holdout.days, both))
        if holdout.fires and (both := cases & holdout.fires.known).any():
            fires = scores.FireSkill.of(classes, holdout.fires, scores.Blocks(holdout.days, both))
        return cls(agreement, fires)

    @property
    def headline(self) -> dict[str, scores.Estimate]:
        found: dict[str, scores.Estimate] = {}
        if self.official:
            found |= {"kappa": self.official.kappa, "hit_rate": self.official.alarms.hit_rate}
        if self.fires:
            found |= {name: getattr(self.fires, name) for name in FIRE_SCORES}
        return found


class Gap(NamedTuple):
    """Days on which a set-up has no class, for one reason."""

    reason: Blank | str
    days: int
    by_year: dict[int, int]


@dataclass(frozen=True)
class Rival:
    who: SetUp | Benchmark
    skill: Skill
    ours: Skill
    """The configured classes on the same days."""
    gaps: list[Gap] = field(default_factory=list)

    @classmethod
    def of(
        cls, holdout: Holdout, who: SetUp | Benchmark, classes: scores.Classes, ours: scores.Classes
    ) -> Self:
        cases, with_official = (classes > 0) & (ours > 0), who != Benchmark.OFFICIAL
        skill = Skill.of(holdout, classes, cases, with_official=with_official)
        our_skill = Skill.of(holdout, ours, cases, with_official=with_official)
        lacking = (classes == 0) & (ours > 0) & holdout.recorded
        return cls(who, skill, our_skill, gaps_of(holdout, who, lacking) if isinstance(who, SetUp) else [])

    @property
    def gains(self) -> dict[str, scores.Estimate]:
        ours = self.ours.headline
        return {name: score - ours[name] for name, score in self.skill.headline.items()}


class MissedDay(NamedTuple):
    """A day below class 4 that had an official class of 4 or 5, or a large fire."""

    station: Station
    day: date
    value: float
    danger_class: int
    official_class: int | None
    largest_fire_ha: float | None


class LargeFire(NamedTuple):
    station: Station
    day: date
    area_ha: float
    danger_class: int | None
    official_class: int | None


def gaps_of(holdout: Holdout, setup: SetUp, lacking: Mask) -> list[Gap]:
    """Why a set-up has no class in these cases, the commonest reason first."""
    if not lacking.any():
        return []
    reasons: list[Blank | str] = [*Blank, _SPINNING_UP]
    codes = np.full(lacking.shape, Blank.NO_READINGS, np.int8)
    for row, indices in zip(codes, holdout.weather, strict=True):
        table = days_of_index(indices, setup.index).table
        is_spinning_up = table["provisional"] & (table["blank"] == Blank.NOT_BLANK)
        why = table["blank"].mask(is_spinning_up, reasons.index(_SPINNING_UP))
        row[:] = why.reindex(holdout.days, fill_value=Blank.NO_READINGS)
    by_reason: dict[Blank | str, dict[int, int]] = defaultdict(dict)
    for year in holdout.years:
        counts = np.bincount(codes[lacking & (holdout.year == year)])
        for code in np.flatnonzero(counts):
            by_reason[reasons[code] or _TOO_SHORT][year] = int(counts[code])
    gaps = [Gap(reason, sum(by_year.values()), by_year) for reason, by_year in by_reason.items()]
    return sorted(gaps, key=lambda gap: -gap.days)


def day_before(holdout: Holdout, classes: scores.Classes) -> scores.Classes:
    by_day = pd.DataFrame(classes.T, index=holdout.days)
    return np.asarray(by_day.reindex(holdout.days - 1, fill_value=0)).T


def largest_fires(holdout: Holdout, ours: scores.Classes) -> list[LargeFire]:
    """Of the days tested, the largest first. A fire on a day with no class is listed too."""
    if (record := holdout.record) is None:
        return []
    official = np.zeros_like(ours) if holdout.official is None else holdout.official
    column = pd.Index(holdout.days).get_indexer(pd.Index(record.day))
    sizes = pd.Series(record.hectares)[
        (column >= 0) & (record.hectares > 0) & np.isin(record.day, record.covered)
    ]
    found = []
    for at in sizes.nlargest(LARGEST_FIRES).index:
        case = record.station[at], column[at]
        classes = int(ours[case]) or None, int(official[case]) or None
        found.append(LargeFire(holdout.stations[case[0]], record.day[at].item(), float(sizes[at]), *classes))
    return found


def missed_days(holdout: Holdout, ours: scores.Classes) -> list[MissedDay]:
    """In date order."""
    official = np.zeros_like(ours) if holdout.official is None else holdout.official
    fires, values = holdout.fires, holdout.values(holdout.fire.index)
    large = fires.known & fires.large_day if fires else np.zeros(ours.shape, bool)
    missed = (ours > 0) & (ours < HIGH_CLASS) & (large | (official >= HIGH_CLASS))
    return [
        MissedDay(
            holdout.stations[row],
            holdout.days[column].item(),
            float(values[row, column]),
            int(ours[row, column]),
            int(official[row, column]) or None,
            float(fires.largest[row, column]) if fires and fires.known[row, column] else None,
        )
        for column, row in np.argwhere(missed.T)
    ]
