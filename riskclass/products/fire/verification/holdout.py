"""Set-ups to try, and their classes for each year from limits that were fitted without it."""

import logging
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import date
from functools import cached_property
from itertools import combinations
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from riskclass.config.fire import Blend, Fire
from riskclass.config.fire_indices import FIRE_INDICES
from riskclass.config.limits import CLASSES, PUBLISHED_SCALES, LimitsSetting
from riskclass.errors import InputError, NoDataError, from_until
from riskclass.i18n import N_, Note
from riskclass.products.fire.calibration.fit import Calibrator
from riskclass.products.fire.calibration.history import (
    History,
    commonest_blank,
    is_sound,
    season_days,
)
from riskclass.products.fire.daily.days import DROUGHT_TERM, Blank, StationDays
from riskclass.products.fire.daily.indices import blend
from riskclass.products.fire.limits import ClassLimits
from riskclass.products.fire.records.fires import FireRecord, Fires
from riskclass.products.fire.records.official import OfficialRecord
from riskclass.products.fire.verification.scores import Classes, auc, kappa, pairs
from riskclass.readings import Floats, Mask, Times, in_season, within
from riskclass.stations import Station

MOST_IN_A_BLEND = 3
MEMORIES = ((0, 0.5), *((days, weight) for days in (3, 7, 14) for weight in (0.25, 0.5)))

NEARLY_EVERY_DAY = 0.95
_FEWEST_INDICES_KEPT, _MOST_VALUES_KEPT = 16, 8_000_000
"""A search tries hundreds of blends, each several times."""

_NO_FIRE_DAYS = N_("The fire record covers none of these days, so nothing is said about fires.")
_NO_OFFICIAL_DAYS = N_("There is no official class on any of these days, so nothing is said about them.")
_FILLED_DAYS = N_(
    "Days that rest on filled or doubtful readings are scored as they would be published, but no limits are "
    "fitted on them: {counts}."
)

DaysByIndex = Mapping[str, StationDays]
"""One station's days, for every index."""


@dataclass(frozen=True)
class SetUp:
    """An index and a way of setting its limits."""

    index: str | Blend
    limits: LimitsSetting

    @classmethod
    def of(cls, fire: Fire) -> Self:
        return cls(fire.index, fire.limits)

    def applied_to(self, fire: Fire) -> Fire:
        scope = fire.scope if self.limits.needs_history else "shared"
        return fire.model_copy(update={"index": self.index, "limits": self.limits, "scope": scope})

    @property
    def index_text(self) -> str:
        """As it is written in the config."""
        if isinstance(self.index, str):
            return self.index
        weights = self.index.blend
        parts = f"[{', '.join(weights)}]"
        if len(set(weights.values())) > 1:
            parts = "{" + ", ".join(f"{name}: {weight:g}" for name, weight in weights.items()) + "}"
        memory = f", memory: {self.index.memory}, memory_weight: {self.index.memory_weight:g}"
        return f"{{blend: {parts}{memory if self.index.memory else ''}}}"

    def config_lines(self, fire: Fire) -> list[str]:
        """What to put under `fire:` in place of these keys' present lines."""
        lines = [f"index: {self.index_text}"]
        if self.limits != fire.limits or not self.limits.needs_history:
            lines.append(f"limits: {self.limits.method}")
        if fire.scope != "shared" or self.index == "fdi_drought":  # A named index brings its own scope.
            lines.append(f"scope: {self.applied_to(fire).scope}")
        return lines


class FittedSetUp(NamedTuple):
    """Limits and scores by the year left out, or under None for all years. A fit that failed has no entry."""

    setup: SetUp
    limits: dict[int | None, list[ClassLimits]]
    """For each station."""
    training_score: dict[int | None, float]
    """The score on the years that were fitted on."""


def days_of_index(indices: DaysByIndex, index: str | Blend) -> StationDays:
    return indices[index] if isinstance(index, str) else blend(indices, index)


def days_to_verify(fire: Fire, weather: Sequence[DaysByIndex], start: date | None, end: date | None) -> Times:
    """The days of the season in this period on which any station has readings."""
    ours = [days_of_index(each, fire.index) for each in weather]
    if all(season_days(each, fire.season, start, end).empty for each in ours):
        period = from_until(start, end)
        raise NoDataError(
            f"No day of the season{period} has a value of {fire.entry.label}.{commonest_blank(ours)}"
        )
    days = np.unique(np.concatenate([each.day[each.table["blank"] != Blank.NO_READINGS] for each in ours]))
    return np.asarray(days[within(days, start, end) & in_season(days, fire.season)])


def span_text(days: Times) -> str:
    return f"runs from {days.min()} to {days.max()}" if len(days) else "has no day at any station"


def season_years(days: Times, season: tuple[str, str]) -> NDArray[np.int64]:
    """The year in which each day's season began."""
    years = days.astype("datetime64[Y]").view(np.int64) + 1970
    return np.where(in_season(days, (season[0], "12-31")), years, years - 1)


@dataclass(frozen=True, eq=False)
class Holdout:
    """Arrays are stations by days: the days of the season on which any station has weather."""

    fire: Fire
    weather: Sequence[DaysByIndex]
    days: Times
    record: FireRecord | None
    fires: Fires | None
    official: Classes | None
    official_yesterday: Classes | None
    notes: list[Note]
    _values: dict[str, tuple[Floats, Floats]] = field(default_factory=dict, init=False)

    @classmethod
    def of(
        cls,
        fire: Fire,
        weather: Sequence[DaysByIndex],
        days: Times,
        fires: FireRecord | None,
        official: OfficialRecord | None,
    ) -> Self:
        """Line the records up with the days. One that covers none of them is left out, with a note."""
        burnt, classes, yesterday, notes, spans = None, None, None, [], []
        if fires and fire.records:
            burnt = fires.on(days, fire.records.fire_ha, fire.records.large_ha)
            notes += fires.notes
            spans.append(f"`fire.records` {span_text(fires.day)}")
            if not burnt.known.any():
                burnt = None
                notes.append(Note(_NO_FIRE_DAYS, {}))
        if official:
            classes, yesterday = official.on(days), official.on(days - 1)
            notes += official.notes
            spans.append(f"`fire.official` {span_text(official.table.index.to_numpy('datetime64[D]'))}")
            if not classes.any():
                classes = None
                notes.append(Note(_NO_OFFICIAL_DAYS, {}))
        if spans and burnt is None and classes is None:
            raise NoDataError(
                f"The weather and the records share no day of the season: the weather {span_text(days)}, "
                f"{' and '.join(spans)}. Backfill with `riskclass ingest --from DATE`, or add later records."
            )
        holdout = cls(fire, weather, days, fires if burnt else None, burnt, classes, yesterday, notes)
        if counts := holdout._estimated_days():
            notes.append(Note(_FILLED_DAYS, {"counts": ", ".join(counts)}))
        return holdout

    def _estimated_days(self) -> list[str]:
        """Each index that has any such case in the records, with their number."""
        counts = []
        for name in self.weather[0]:
            is_estimate = np.isfinite(self.values(name)) & np.isnan(self.sound_values(name))
            if count := np.count_nonzero(is_estimate & self.recorded):
                counts.append(f"{FIRE_INDICES[name].label} {count}")
        return counts

    @cached_property
    def stations(self) -> list[Station]:
        return [next(iter(indices.values())).station for indices in self.weather]

    @cached_property
    def year(self) -> NDArray[np.int64]:
        return season_years(self.days, self.fire.season)

    @cached_property
    def years(self) -> list[int]:
        return np.unique(self.year).tolist()  # type: ignore[no-any-return]

    def values(self, index: str | Blend) -> Floats:
        """What is scored: the values as published, with NaN where the index is blank or still spinning up."""
        return self._published_and_sound(index)[0]

    def sound_values(self, index: str | Blend) -> Floats:
        """What limits are fitted on, and forecasts are tested against: none that is filled or doubtful."""
        return self._published_and_sound(index)[1]

    def _published_and_sound(self, index: str | Blend) -> tuple[Floats, Floats]:
        if (both := self._values.get(str(index))) is None:
            published, sound = np.full((2, len(self.weather), len(self.days)), np.nan)
            for row, indices in enumerate(self.weather):
                columns = days_of_index(indices, index).columns
                _, here, there = np.intersect1d(self.days, columns["date"], True, return_indices=True)
                published[row, here] = np.where(columns["provisional"], np.nan, columns["value"])[there]
                sound[row, here] = np.where(is_sound(columns), columns["value"], np.nan)[there]
            if len(self._values) >= max(_FEWEST_INDICES_KEPT, _MOST_VALUES_KEPT // (2 * published.size)):
                self._values.clear()
            self._values[str(index)] = both = published, sound
        return both

    @cached_property
    def recorded(self) -> Mask:
        """The cases that either record covers."""
        known = np.zeros((len(self.stations), len(self.days)), bool)
        if self.official is not None:
            known |= self.official > 0
        return known | self.fires.known if self.fires else known

    @cached_property
    def scored_cases(self) -> Mask:
        """The cases that set-ups are chosen by: those with an official class, or else a fire record."""
        ours = np.isfinite(self.values(self.fire.index))
        if self.official is not None:
            return np.asarray(ours & (self.official > 0))
        return np.asarray(ours & (self.fires.known if self.fires else False))

    @cached_property
    def usable_indices(self) -> list[str]:
        """Those that could replace the configured one, as they are seldom blank when it is not."""
        enough = NEARLY_EVERY_DAY * self.scored_cases.sum()
        known = {name: np.isfinite(self.values(name)[self.scored_cases]).sum() for name in self.weather[0]}
        return [name for name, count in known.items() if count >= enough]

    @cached_property
    def common_cases(self) -> Mask:
        """The scored cases that every usable index has, so that all set-ups are ranked on the same."""
        return np.asarray(self.scored_cases & np.isfinite(sum(map(self.values, self.usable_indices))))

    def standard_rivals(self) -> list[SetUp]:
        """Our index with its limits set in other ways, every other index, and the published scales."""
        fire = self.fire
        fitted = fire.limits if fire.limits.needs_history else LimitsSetting()
        setups = [
            *(SetUp(fire.index, limits) for limits in self._fitted_ways()),
            *(SetUp(name, fitted) for name in FIRE_INDICES if name != fire.index),
            *(SetUp(name, LimitsSetting(method=way)) for way, of in PUBLISHED_SCALES.items() for name in of),
        ]
        return [each for each in setups if each != SetUp.of(fire)]

    def wide_search(self) -> list[SetUp]:
        """Each index and each even blend of a few, with each memory and each way of fitting limits."""
        # Variants of another index would double the blends, so they are tried alone unless they are ours.
        usable = self.usable_indices
        blended = [name for name in usable if name in self.fire.components or not FIRE_INDICES[name].factors]
        mixes: list[tuple[str, ...]] = [(name,) for name in usable]
        mixes += [mix for size in range(2, MOST_IN_A_BLEND + 1) for mix in combinations(blended, size)]
        choices = [
            Blend(blend=dict.fromkeys(mix, 1), memory=days, memory_weight=weight)
            if days or len(mix) > 1
            else mix[0]
            for mix in mixes
            for days, weight in MEMORIES
        ]
        return [SetUp(index, limits) for index in choices for limits in self._fitted_ways()]

    def _fitted_ways(self) -> list[LimitsSetting]:
        ways = ["clustering", "percentiles", *([] if self.official is None else ["official"])]
        return [LimitsSetting(method=way) for way in ways]

    def fit(self, setup: SetUp) -> FittedSetUp:
        values, fitted = self.values(setup.index), FittedSetUp(setup, {}, {})
        history = self.history(setup.index)
        for year in (*self.years, None):
            training = self.year != year
            if limits := self._limits(setup, history.on_days(training)):
                fitted.limits[year] = limits
                fitted.training_score[year] = self._training_score(classes_by(limits, values), training)
        return fitted

    def classes(self, fitted: FittedSetUp) -> Classes:
        """Each year by the limits that were fitted without it."""
        values = self.values(fitted.setup.index)
        classes = np.zeros(values.shape, np.int8)
        for year in fitted.limits.keys() - {None}:
            classes[:, self.year == year] = classes_by(fitted.limits[year], values[:, self.year == year])
        return classes

    def history(self, index: str | Blend) -> History:
        """The sound values and the official classes, for limits to be fitted on."""
        history = History(self.stations, self.days, self.sound_values(index), self.official)
        if isinstance(index, str) and FIRE_INDICES[index].factors:
            drought, as_if_dry = (
                np.array([each[index].table[name].reindex(self.days) for each in self.weather], np.float64)
                for name in (DROUGHT_TERM, "as_if_dry")
            )
            return replace(history, drought=drought, as_if_dry=as_if_dry == 1)
        return history

    def _limits(self, setup: SetUp, history: History) -> list[ClassLimits] | None:
        fire = setup.applied_to(self.fire)
        if not history.is_enough_for(fire):
            return None
        try:
            # What is worth a warning in one calibration would be repeated here for every year and set-up.
            return Calibrator(fire, logging.DEBUG).daily_limits(history)
        except (InputError, NoDataError):  # Too few distinct values, or too few official classes.
            return None

    def _training_score(self, classes: Classes, training: Mask) -> float:
        cases = self.common_cases & training & (classes > 0)
        if self.official is not None:
            cells = pairs(self.official[cases], classes[cases])
            return float(kappa(np.bincount(cells, minlength=CLASSES**2).reshape(CLASSES, CLASSES)))
        burning = self.fires.fire_day if self.fires else np.zeros(cases.shape, bool)
        counts = (np.bincount(classes[cases & each], minlength=CLASSES + 1) for each in (burning, ~burning))
        return float(auc(*counts))


def classes_by(limits: Sequence[ClassLimits], values: Floats) -> Classes:
    return np.array([each.classes(row) for each, row in zip(limits, values, strict=True)])
