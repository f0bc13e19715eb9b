"""The classes that the map would have published for the stations' areas, and what officers made of them."""

import logging
from collections.abc import Mapping
from dataclasses import dataclass
from datetime import date, datetime
from typing import NamedTuple, Self

import numpy as np

from riskclass.config.fire import FireMap
from riskclass.decisions import Standing
from riskclass.geo.frame import frames_of
from riskclass.geo.grid import land_cells
from riskclass.geo.region import Region
from riskclass.geo.sphere import positions, unit_vectors
from riskclass.products.fire.calibration.fit import Calibrator
from riskclass.products.fire.calibration.saved import HIGH_CLASS
from riskclass.products.fire.chances.forecast import class_levels
from riskclass.products.fire.surface import LOWEST_AT_LEAST, Scale, Weights, area_score
from riskclass.products.fire.verification.holdout import Holdout
from riskclass.products.fire.verification.scores import Classes
from riskclass.readings import Floats, Mask

MOST_CELLS = 300
"""An area is sampled at about so many of the map's cells, which makes years of maps affordable."""


class HeldOutMaps(NamedTuple):
    """Stations by days, each year by limits that were fitted without it."""

    levels: Floats
    """The station's class and the fraction of the way to the next."""
    area_classes: Classes
    """The class of the area that the station stands in."""


def held_out_maps(holdout: Holdout, years: list[int], region: Region, now: datetime) -> HeldOutMaps:
    fire, stations = holdout.fire, holdout.stations
    values, whole = holdout.values(fire.index), holdout.history(fire.index)
    scales, scores = {}, np.full(values.shape, np.nan)
    for year in years:
        history, days = whole.on_days(holdout.year != year), holdout.year == year
        calibration = Calibrator(fire, logging.DEBUG).daily_calibration(history.without_empty_stations(), now)
        scales[year] = scale = Scale(calibration)
        scores[:, days] = [
            scale.scores(row, each) for row, each in zip(values[:, days], stations, strict=True)
        ]
    of_areas, is_partial = _area_scores(holdout, scores, region, fire.map)
    levels, classes = np.full(values.shape, np.nan), np.zeros(values.shape, np.int8)
    for year, scale in scales.items():
        days = holdout.year == year
        levels[:, days], classes[:, days] = (
            class_levels(scale, scores[:, days]),
            scale.classes(of_areas[:, days]),
        )
    classes[is_partial & (classes < LOWEST_AT_LEAST)] = 0
    return HeldOutMaps(levels, classes)


def _area_scores(holdout: Holdout, scores: Floats, region: Region, settings: FireMap) -> tuple[Floats, Mask]:
    """The score of each station's area, as `Interpolator` finds it, and whether too little was covered."""
    lon, lat = positions(holdout.stations)
    lands = [land_cells(region, frame, settings.cell_km) for frame in frames_of(region, lon, lat)]
    homes = np.array([region.areas.index(home) if home else -1 for home in region.homes(holdout.stations)])
    samples = {}
    for home in set(homes.tolist()):
        if parts := [land.vectors[land.members[home]] for land in lands if len(land.members.get(home, ()))]:
            cells = np.concatenate(parts)
            samples[home] = cells[:: 1 + len(cells) // MOST_CELLS]
    found, is_partial = np.full(scores.shape, np.nan), np.zeros(scores.shape, bool)
    networks, network_of_day = np.unique(np.isfinite(scores), axis=1, return_inverse=True)
    for number, reporting in enumerate(networks.T):
        days = network_of_day == number
        vectors, known = unit_vectors(lon[reporting], lat[reporting]), scores[np.ix_(reporting, days)]
        for home, cells in samples.items() if reporting.any() else ():
            weights, cases = Weights.at(cells, vectors, settings), np.ix_(homes == home, days)
            estimates = weights.estimate(known)[weights.in_reach]
            coverage, has_station = weights.in_reach.mean(), bool(reporting[homes == home].any())
            found[cases], is_partial[cases] = area_score(estimates, coverage, has_station, settings)
    return found, is_partial


class OnChangedDays(NamedTuple):
    """How one set of classes did on the days that officers changed. None without the record for it."""

    high_days: int
    large_fire_days_caught: int | None
    same_as_official: int | None


@dataclass(frozen=True)
class Overrides:
    """The changes in areas that have a station. Every other score is of the computed classes alone."""

    days: int
    raised: int
    lowered: int
    large_fire_days: int | None
    computed: OnChangedDays
    changed: OnChangedDays

    @classmethod
    def of(cls, holdout: Holdout, decided: Mapping[date, Standing], region: Region) -> Self | None:
        """The computed class is the one that the officer saw. A change with none is left out."""
        computed, changed = np.zeros((2, len(holdout.stations), len(holdout.days)), np.int8)
        homes = [home and home.id for home in region.homes(holdout.stations)]
        for column, day in enumerate(holdout.days.tolist()):
            for area, decision in decided[day].overrides.items() if day in decided else ():
                rows = [home == area for home in homes]
                computed[rows, column], changed[rows, column] = decision.computed or 0, decision.level or 0
        if not (cases := (computed > 0) & holdout.recorded).any():
            return None
        fires, official = holdout.fires, holdout.official
        large = (fires.known & fires.large_day)[cases] if fires else None

        def scored(classes: Classes) -> OnChangedDays:
            is_high = classes[cases] >= HIGH_CLASS
            caught = None if large is None else int((is_high & large).sum())
            same = None if official is None else int((classes == official)[cases].sum())
            return OnChangedDays(int(is_high.sum()), caught, same)

        moves = (changed - computed)[cases]
        counts = len(moves), int((moves > 0).sum()), int((moves < 0).sum())
        return cls(*counts, None if large is None else int(large.sum()), scored(computed), scored(changed))
