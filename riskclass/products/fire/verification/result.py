"""All that a verification finds."""

import logging
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from datetime import date, datetime
from itertools import compress
from typing import Self

import numpy as np

from riskclass.decisions import Standing
from riskclass.errors import ConfigError, NoDataError
from riskclass.geo.region import Region
from riskclass.i18n import Note
from riskclass.products.fire.calibration.fit import Calibrator
from riskclass.products.fire.calibration.history import days_needed
from riskclass.products.fire.verification import comparison, cross_validation
from riskclass.products.fire.verification.areas import Overrides, held_out_maps
from riskclass.products.fire.verification.choice import Choice, Recommendation, choose
from riskclass.products.fire.verification.holdout import FittedSetUp, Holdout, SetUp, span_text
from riskclass.products.fire.verification.large_fires import LargeFireSkill
from riskclass.products.fire.verification.replay import Replayed
from riskclass.readings import Mask
from riskclass.stations import Station

Period = tuple[date, date]


@dataclass(frozen=True)
class HeldOutSkill:
    """The configured classes, held out, against the records."""

    ours: comparison.Skill
    gaps: list[comparison.Gap]
    """The days that the records cover and that we have no class for."""
    years: list[int]
    official_period: Period | None
    fire_period: Period | None
    with_official: list[Station]
    with_fires: list[Station]
    """The stations that each record tested."""
    rivals: list[comparison.Rival]
    choice: Choice | None
    missed: list[comparison.MissedDay]
    largest_fires: list[comparison.LargeFire]
    large_fires: LargeFireSkill | None
    overrides: Overrides | None
    is_network: bool

    @classmethod
    def of(
        cls,
        holdout: Holdout,
        search: bool,
        fit_all: Callable[[list[SetUp]], Iterable[FittedSetUp]],
        region: Region,
        decided: Mapping[date, Standing],
        now: datetime,
    ) -> Self:
        """`fit_all` applies `holdout.fit` to each set-up, in order."""
        fire, has_official = holdout.fire, holdout.official is not None
        configured = holdout.fit(SetUp.of(fire))
        ours = holdout.classes(configured)
        classed = ours > 0
        if not (holdout.recorded & classed).any():
            also = " and an official class" if fire.limits.method == "official" else ""
            raise NoDataError(
                "Each year is tested on limits from the other years, so a year of the records needs "
                f"{days_needed(fire.season)} days of the season in other years with a value{also}. The "
                f"weather {span_text(holdout.days)}. Backfill with `riskclass ingest --from DATE`."
            )
        rivals = holdout.standard_rivals()
        wider = holdout.wide_search() if search else []
        fits = list(fit_all(rivals + [each for each in wider if each not in [configured.setup, *rivals]]))
        maps = held_out_maps(holdout, [year for year in configured.limits if year], region, now)
        benchmarks = {
            comparison.Benchmark.AREAS: maps.area_classes,
            comparison.Benchmark.OFFICIAL: holdout.official,
            comparison.Benchmark.OFFICIAL_YESTERDAY: holdout.official_yesterday if has_official else None,
            comparison.Benchmark.YESTERDAY: comparison.day_before(holdout, ours),
        }
        compared = [
            comparison.Rival.of(holdout, who, classes, ours)
            for who, classes in benchmarks.items()
            if classes is not None
        ]
        compared += [
            comparison.Rival.of(holdout, each.setup, holdout.classes(each), ours)
            for each in fits[: len(rivals)]
        ]
        untested = np.zeros_like(classed)
        with_official = untested if holdout.official is None else classed & (holdout.official > 0)
        with_fires = classed & holdout.fires.known if holdout.fires else untested
        return cls(
            comparison.Skill.of(holdout, ours, classed),
            comparison.gaps_of(holdout, configured.setup, ~classed & holdout.recorded),
            sorted(set(holdout.year[(classed & holdout.recorded).any(axis=0)].tolist())),
            _period(holdout, with_official),
            _period(holdout, with_fires),
            _stations(holdout, with_official),
            _stations(holdout, with_fires),
            compared,
            choose(holdout, configured, fits, ours),
            comparison.missed_days(holdout, ours),
            comparison.largest_fires(holdout, ours),
            LargeFireSkill.of(holdout, ours, maps.levels),
            Overrides.of(holdout, decided, region),
            len(holdout.stations) > 1,
        )

    def benchmark(self, who: comparison.Benchmark) -> comparison.Rival | None:
        return next((each for each in self.rivals if each.who == who), None)

    @property
    def recommended(self) -> SetUp | None:
        return self.choice.best if self.choice and self.choice.verdict == Recommendation.CHANGE else None


@dataclass(frozen=True)
class Verification:
    stations: list[Station]
    period: Period
    held_out: HeldOutSkill | None
    """None without either record."""
    map_error: cross_validation.MapError | None
    forecasts: list[cross_validation.LeadSkill]
    notes: list[Note]

    @classmethod
    def of(
        cls,
        holdout: Holdout,
        held_out: HeldOutSkill | None,
        replays: Sequence[Replayed | None],
        now: datetime,
    ) -> Self:
        between_stations, forecasts = None, []
        if len(holdout.stations) > 1 or any(replays):
            # Estimate and measurement are classed by the same limits, so these may come from all the years.
            history = holdout.history(holdout.fire.index).without_empty_stations()
            calibration = Calibrator(holdout.fire, logging.DEBUG).daily_calibration(history, now)
            between_stations = cross_validation.map_error(holdout, calibration)
            forecasts = cross_validation.forecast_skill(holdout, calibration, replays)
        if not (held_out or between_stations or forecasts):
            raise ConfigError(
                "There is nothing to verify against. Give a table of fires as "
                "`fire.records: {path: fires.csv}`, or of official classes as "
                "`fire.official: {path: official.csv}`."
            )
        period = holdout.days[0].item(), holdout.days[-1].item()
        return cls(holdout.stations, period, held_out, between_stations, forecasts, holdout.notes)

    @property
    def tested(self) -> int:
        """How many stations the leading scores rest on: the records', or else those of the map's error."""
        if self.held_out:
            return len({each.id for each in self.held_out.with_fires + self.held_out.with_official})
        return len(self.map_error.stations if self.map_error else self.stations)


def _stations(holdout: Holdout, cases: Mask) -> list[Station]:
    return list(compress(holdout.stations, map(np.any, cases)))


def _period(holdout: Holdout, cases: Mask) -> Period | None:
    days = holdout.days[cases.any(axis=0)]
    return (days[0].item(), days[-1].item()) if len(days) else None
