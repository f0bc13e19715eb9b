"""The classes, the official map and the chance of a large fire, on the same days and with as many alarms."""

from dataclasses import dataclass
from enum import StrEnum
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from riskclass.products.fire.calibration.saved import HIGH_CLASS
from riskclass.products.fire.chances.fit import HeldOutChances
from riskclass.products.fire.chances.large_fire import LargeFireModel
from riskclass.products.fire.records.fires import Fires
from riskclass.products.fire.verification import scores
from riskclass.products.fire.verification.holdout import Holdout
from riskclass.products.fire.verification.scores import Blocks, Classes, Estimate
from riskclass.readings import Floats, Mask

RELIABILITY_EDGES = (0.002, 0.005, 0.01, 0.02, 0.05, 0.1, 0.2, 0.5)
FEWEST_IN_A_BIN = 30


class Source(StrEnum):
    OURS = "ours"
    OFFICIAL = "official"
    CHANCE = "chance"
    USUAL = "place_and_season"


@dataclass(frozen=True)
class Warnings:
    """How well one source picks out the days with a large fire."""

    auc: Estimate
    auc_within: Estimate
    caught: int
    hit_rate: Estimate
    area_caught: Estimate
    """The share of all the burnt area that was from fires that began on a day with an alarm."""

    @classmethod
    def of(cls, ranked: NDArray[Any], alarms: Mask, fires: Fires, blocks: Blocks) -> Self:
        levels, size = scores.levels_of(ranked, blocks.cases)
        large, others = (blocks.sums(levels, size, each) for each in (fires.large_day, ~fires.large_day))
        hits, burnt = (blocks.sums(alarms, 2, each) for each in (fires.large_day, fires.hectares))
        events = hits[0].sum()
        return cls(
            Estimate(scores.auc(large, others)).of_cases(events),
            scores.auc_within(levels, size, fires.large_day, blocks),
            int(hits[0, 1]),
            *(
                Estimate(scores.ratio(each[:, 1], each.sum(axis=1))).of_cases(events)
                for each in (hits, burnt)
            ),
        )

    def lead_over(self, other: "Warnings") -> dict[str, Estimate]:
        names = ("auc", "auc_within", "hit_rate", "area_caught")
        return {name: getattr(self, name) - getattr(other, name) for name in names}


class Reliability(NamedTuple):
    """The days that were given about the same chance, and how many of them had a large fire."""

    days: int
    chance: float
    came_true: Estimate


@dataclass(frozen=True)
class ChanceSkill:
    is_shown: bool
    gain: Estimate
    """The share of the log loss of place and season that the weather removes."""
    reliability: list[Reliability]
    model: LargeFireModel


@dataclass(frozen=True)
class LargeFireSkill:
    days: int
    large_fire_days: int
    alarms: int
    """The official map's days in class 4 or 5, or without it our own. Each source gets as many."""
    sources: dict[Source, Warnings]
    chance: ChanceSkill | None
    """None if large fires are too few to fit it."""

    @classmethod
    def of(cls, holdout: Holdout, ours: Classes, levels: Floats) -> Self | None:
        """`levels` rank our days within their classes. None if no day with a class had a large fire."""
        if (fires := holdout.fires) is None:
            return None
        index, cases, official = holdout.fire.index, fires.known & (ours > 0), holdout.official
        history = holdout.history(index)
        held_out = HeldOutChances.of(history, holdout.values(index), fires, holdout.fire)
        # Each source has what its AUC is taken on, and what its alarms are picked by.
        rankings: dict[Source, tuple[NDArray[Any], NDArray[Any]]] = {Source.OURS: (ours, levels)}
        if held_out:
            cases &= np.isfinite(held_out.chances)
        setter = ours
        if official is not None and (cases & (official > 0) & fires.large_day).any():
            cases &= official > 0
            rankings[Source.OFFICIAL], setter = (official, official), official
        if not (cases & fires.large_day).any():
            return None
        blocks, alarms, chance = Blocks(holdout.days, cases), int((setter[cases] >= HIGH_CLASS).sum()), None
        if held_out:
            rankings[Source.CHANCE] = held_out.chances, held_out.chances
            rankings[Source.USUAL] = held_out.usual, held_out.usual
            bins = reliability(held_out.chances, fires.large_day, blocks)
            chance = ChanceSkill(held_out.beats_usual, held_out.gain, bins, held_out.model)
        sources = {
            source: Warnings.of(ranked, _highest(finely, cases, alarms), fires, blocks)
            for source, (ranked, finely) in rankings.items()
        }
        return cls(len(blocks), int(fires.large_day[cases].sum()), alarms, sources, chance)


def _highest(values: NDArray[Any], cases: Mask, count: int) -> Mask:
    chosen = np.zeros(cases.shape, bool)
    chosen.flat[np.flatnonzero(cases)[np.argsort(-values[cases], kind="stable")[:count]]] = True
    return chosen


def reliability(chances: Floats, happened: Mask, blocks: Blocks) -> list[Reliability]:
    """In rising bins. The highest chances are rare, so they share a bin until it holds enough days."""
    edges = [edge for edge in RELIABILITY_EDGES if (chances[blocks.cases] >= edge).sum() >= FEWEST_IN_A_BIN]
    bins = np.digitize(chances, edges)
    days, given, events = (blocks.sums(bins, len(edges) + 1, each) for each in (None, chances, happened))
    return [
        Reliability(int(days[0, at]), given[0, at] / days[0, at], Estimate(scores.ratio(events, days)[:, at]))
        for at in np.flatnonzero(days[0] >= FEWEST_IN_A_BIN)
    ]
