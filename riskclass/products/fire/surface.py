"""From the stations' values to a class for every cell and area, by inverse distance along the ground."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache, cached_property, lru_cache
from itertools import compress
from math import isnan, nan
from typing import Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from riskclass.cluster.breaks import NO_CLASS, place
from riskclass.config.fire import FireMap
from riskclass.config.limits import CLASSES
from riskclass.decisions import Decision
from riskclass.geo.area import Area
from riskclass.geo.frame import frames_of
from riskclass.geo.grid import land_cells
from riskclass.geo.region import Keep, Region, keep_nothing
from riskclass.geo.sphere import nearest, positions, unit_vectors
from riskclass.products.fire.calibration.saved import Calibration
from riskclass.products.fire.limits import as_danger
from riskclass.readings import Floats
from riskclass.stations import Station

Classes = NDArray[np.int8]

_LEVELS = (2.0, 3.0, 4.0, 5.0)
LOWEST_AT_LEAST = 3
"""From this class up, a part speaks for its area. A low class in one corner says nothing of the rest."""
SLIVER = 0.1
"""So small a part, at the edge of the reach of stations that stand elsewhere, does not speak for an area."""
MARKED_SHARE = 0.25
"""An area takes the mark of stations that have so much of the say where it reaches its class, unless the
unmarked stations alone give it that class too. Stations that lift it to its class mark it with any say."""


@dataclass(frozen=True)
class Scale:
    """Scores that mean the same at every station, and rise with danger.

    With shared limits a score is the index itself, and with adjusted ones the index over the station's
    factor. With local ones it is the class and the fraction of the way to the next, from 1 to 6.
    """

    calibration: Calibration
    hourly: bool = False

    @property
    def is_local(self) -> bool:
        return not self.calibration.has_one_scale

    def scores(self, values: ArrayLike, station: Station) -> Floats:
        danger = self._as_danger(values)
        if not self.is_local:
            return danger / self.calibration.factor(station)
        limits = self._as_danger(self.calibration.limits_at(station, hourly=self.hourly).limits)
        ends = 2 * limits[0] - limits[1], 2 * limits[-1] - limits[-2]
        return np.asarray(np.interp(danger, [ends[0], *limits, ends[1]], [1, *_LEVELS, 6]))

    def classes(self, scores: ArrayLike) -> Classes:
        shared = self._as_danger(self.calibration.limits_at(hourly=self.hourly).limits)
        return place(scores, _LEVELS if self.is_local else shared)

    def value(self, score: float) -> float:
        """The index that a score stands for; NaN with local limits, where it stands for many."""
        return nan if self.is_local else float(self._as_danger(score))

    def _as_danger(self, values: ArrayLike) -> Floats:
        return as_danger(values, self.calibration.daily.lower_is_worse)


@dataclass(frozen=True)
class AreaDanger:
    area: Area
    danger_class: int
    """From 1 to 5, or 0 for no data."""
    score: float
    value: float
    cells: int
    coverage: float
    """The fraction of the area that is in reach of a reporting station."""
    at_least: bool = False
    """Too little is covered for a class of the whole, and this is the class of that part."""
    marks: tuple[str, ...] = ()
    witness: tuple[int, float] | None = None
    """The index of the station whose weather speaks for it, and the metres from there to its worst ground."""
    override: Decision | None = None
    computed_class: int = NO_CLASS
    """The class that the `override` replaces. The score and the value are always the computed ones."""

    @property
    def verdict(self) -> tuple[int, bool]:
        """Its class, and whether it may be higher."""
        return self.danger_class, may_be_higher(self.danger_class, self.at_least)


def may_be_higher(danger_class: int, at_least: bool) -> bool:
    """Whether to say "at least" of a partly covered area. Nothing is above the top class."""
    return at_least and danger_class < CLASSES


@dataclass(frozen=True, eq=False)
class Surface:
    rasters: list[NDArray[np.uint8]]
    """The classes of each grid's cells, with 0 for no data."""
    areas: list[AreaDanger]
    """In the region's order."""
    scores: list[Floats]
    """For each grid's land."""


@dataclass(frozen=True, eq=False)
class Weights:
    """How much say each of its nearest stations has at each point that is in reach."""

    in_reach: NDArray[np.bool_]
    stations: NDArray[np.intp]
    shares: Floats

    @classmethod
    def at(cls, points: Floats, stations: Floats, settings: FireMap) -> Self:
        """Points and stations are unit vectors, and there is at least one station."""
        return cls.of_neighbours(*nearest(points, stations, settings.neighbours + 1), settings)

    @classmethod
    def of_neighbours(cls, stations: NDArray[np.intp], metres: Floats, settings: FireMap) -> Self:
        """From each point's nearest stations in order, with one more than is used if there is one.

        A weight fades to nothing at that further station, or at twice the reach, so the surface has
        no steps where the set of neighbours changes (modified Shepard weights).
        """
        reach, used = settings.reach_km * 1000, settings.neighbours
        in_reach = metres[:, 0] <= reach
        metres = metres[in_reach].clip(min=1)
        horizon = metres[:, used:].min(axis=1, keepdims=True, initial=2 * reach) + 1
        weights = (1 / metres[:, :used] - 1 / horizon).clip(min=0) ** settings.power
        return cls(in_reach, stations[in_reach, :used], weights / weights.sum(axis=1, keepdims=True))

    def estimate(self, values: Floats) -> Floats:
        """From a value, or a row of days, for each station; NaN out of reach."""
        near = values.take(self.stations, axis=0)
        estimates = np.full((len(self.in_reach), *values.shape[1:]), np.nan)
        # As a step from the nearest, so that rounding cannot take a value on a limit below it.
        of_nearest = near[:, 0].copy()
        near -= of_nearest[:, np.newaxis]
        estimates[self.in_reach] = of_nearest + np.einsum("ij,ij...->i...", self.shares, near)
        return estimates


def area_score(known: Floats, coverage: float, has_station: bool, settings: FireMap) -> tuple[Floats, bool]:
    """From the cells in reach (or cells by days), and whether they are too few to stand for the whole."""
    is_partial = 100 * coverage < settings.min_coverage
    if not len(known) or (is_partial and coverage < SLIVER and not has_station):
        return np.full(known.shape[1:], nan), is_partial
    return np.percentile(known, settings.area_percentile, axis=0, method="higher"), is_partial


class Interpolator:
    """Makes the surfaces of one region and one network, for any number of days."""

    def __init__(
        self,
        region: Region,
        stations: Sequence[Station],
        scale: Scale,
        settings: FireMap,
        keep: Keep = keep_nothing,
    ) -> None:
        self.region, self.scale, self.settings = region, scale, settings
        self.frames = frames_of(region, *positions(stations), keep)
        self._lands = [land_cells(region, frame, settings.cell_km, keep) for frame in self.frames]
        self.grids = [land.grid for land in self._lands]
        self._stations = stations
        self._vectors = unit_vectors(*positions(stations))
        self.homes = region.homes(stations)
        self._weights = lru_cache(maxsize=2)(self._weigh)

    def surface(self, values: Sequence[float], marked: Mapping[str, Sequence[bool]] | None = None) -> Surface:
        """From one value of the index for each station, NaN if it has none, and who has each mark."""
        reporting, scores = self._scores(values)
        cells = self._cells(reporting, scores)
        areas = self._areas(reporting, cells)
        if marked := {mark: has_it for mark, has_it in (marked or {}).items() if any(has_it)}:
            areas = self._with_marks(areas, values, cells, marked)
        rasters = [
            land.raster(self.scale.classes(each)) for land, each in zip(self._lands, cells, strict=True)
        ]
        return Surface(rasters, areas, cells)

    def with_witnesses(self, surface: Surface, values: Sequence[float]) -> Surface:
        """Name for each area the station whose weather speaks for it.

        Calm weather would not explain a high class, so the station must reach the area's class. Of those,
        the area's own come first, and then the nearest to its worst ground.
        """
        reporting, of_stations = self._scores(values)
        classes = dict(zip(reporting, self.scale.classes(of_stations).tolist(), strict=True))
        reaching = {least: [at for at in reporting if classes[at] >= least] for least in range(CLASSES + 1)}
        vectors, areas = [land.vectors for land in self._lands], list(surface.areas)
        own = self._stations_by_area(reporting)
        for index, danger in enumerate(areas):
            scores = self._within(index, surface.scores)
            if danger.danger_class and not np.isnan(scores).all():
                least = danger.computed_class if danger.override else danger.danger_class
                chosen = [at for at in own.get(danger.area.id, ()) if classes[at] >= least]
                chosen = chosen or reaching[least] or list(reporting)
                worst = self._within(index, vectors)[scores >= np.nanmax(scores)]
                which, metres = nearest(worst, self._vectors[chosen], 1)
                at = metres.argmin()
                areas[index] = replace(danger, witness=(chosen[which[at, 0]], float(metres[at, 0])))
        return replace(surface, areas=areas)

    def shares_in(self, surface: Surface, area: int, values: Sequence[float]) -> Floats:
        """How much of the say each station has where the area reaches its class."""
        reporting = np.flatnonzero(~np.isnan(values))
        is_worst = self._within(area, surface.scores) >= surface.areas[area].score
        worst = self._within(area, [land.vectors for land in self._lands])[is_worst]
        weights = Weights.at(worst, self._vectors[reporting], self.settings)
        says = np.bincount(reporting[weights.stations].ravel(), weights.shares.ravel(), len(values))
        return np.asarray(says / len(worst))

    def overridden(self, surface: Surface, overrides: Mapping[str, Decision]) -> Surface:
        """An officer's class covers all of its area, in reach or not."""
        areas, rasters = list(surface.areas), [raster.copy() for raster in surface.rasters]
        for index, danger in enumerate(areas):
            if (change := overrides.get(danger.area.id)) and change.level:
                changed = replace(danger, danger_class=change.level, at_least=False, marks=())
                areas[index] = replace(changed, override=change, computed_class=danger.danger_class)
                for land, raster in zip(self._lands, rasters, strict=True):
                    if index in land.members:
                        raster.flat[land.cells[land.members[index]]] = change.level
        return replace(surface, areas=areas, rasters=rasters)

    def value_rasters(self, surface: Surface, values: Sequence[float]) -> list[Floats]:
        """The index in each grid's cells, adjusted if the limits are. NaN is no data."""
        if self.scale.is_local:
            reporting, _scores = self._scores(values)
            adjusted = [values[at] / self.scale.calibration.factor(self._stations[at]) for at in reporting]
            cells = self._cells(reporting, np.array(adjusted))
        else:
            cells = [as_danger(each, self.scale.calibration.daily.lower_is_worse) for each in surface.scores]
        rasters = [np.full(grid.shape, nan) for grid in self.grids]
        for land, raster, its_cells in zip(self._lands, rasters, cells, strict=True):
            raster.flat[land.cells] = its_cells
        return rasters

    def classes_at(self, values: Sequence[float], lon: Floats, lat: Floats) -> Classes:
        """The same surface at any points, in their shape."""
        reporting, scores = self._scores(values)
        points = unit_vectors(lon.ravel(), lat.ravel())
        weights = Weights.at(points, self._vectors[list(reporting)], self.settings)
        return self.scale.classes(weights.estimate(scores)).reshape(lon.shape)

    def _scores(self, values: Sequence[float]) -> tuple[tuple[int, ...], Floats]:
        reporting = tuple(index for index, value in enumerate(values) if not isnan(value))
        return reporting, np.array([self.scale.scores(values[at], self._stations[at]) for at in reporting])

    @cached_property
    def _whole_network(self) -> list[tuple[NDArray[np.intp], Weights]]:
        """For each frame, a column of the stations that bear on each cell if all report, and weights."""
        found = (nearest(land.vectors, self._vectors, self.settings.neighbours + 1) for land in self._lands)
        return [
            (which.T.copy(), Weights.of_neighbours(which, metres, self.settings)) for which, metres in found
        ]

    def _weigh(self, reporting: tuple[int, ...]) -> list[tuple[NDArray[np.intp], Weights]]:
        """The cells near a silent station, which alone need other weights, and those weights."""
        is_silent = ~np.isin(np.arange(len(self._stations)), reporting)
        changed = [np.flatnonzero(is_silent[which].any(axis=0)) for which, _usual in self._whole_network]
        return [
            (cells, Weights.at(land.vectors[cells], self._vectors[~is_silent], self.settings))
            for land, cells in zip(self._lands, changed, strict=True)
        ]

    def _cells(self, reporting: tuple[int, ...], values: Floats) -> list[Floats]:
        """Each frame's land, from one value for each reporting station."""
        if not reporting:
            return [np.full(len(land.cells), nan) for land in self._lands]
        of_all = np.full(len(self._stations), nan)
        of_all[list(reporting)] = values
        layers = [usual.estimate(of_all) for _which, usual in self._whole_network]
        for layer, (cells, weights) in zip(layers, self._weights(reporting), strict=True):
            layer[cells] = weights.estimate(values)
        return layers

    def _within(self, area: int, cells: list[Floats]) -> Floats:
        layers = zip(self._lands, cells, strict=True)
        parts = [each[land.members[area]] for land, each in layers if area in land.members]
        return np.concatenate(parts) if parts else np.empty(0)

    def _stations_by_area(self, stations: Sequence[int]) -> dict[str, list[int]]:
        found: dict[str, list[int]] = {}
        for at in stations:
            if home := self.homes[at]:
                found.setdefault(home.id, []).append(at)
        return found

    def _areas(self, reporting: tuple[int, ...], cells: list[Floats]) -> list[AreaDanger]:
        own = self._stations_by_area(reporting)
        return [
            self._area_danger(area, self._within(index, cells), area.id in own)
            for index, area in enumerate(self.region.areas)
        ]

    def _with_marks(
        self,
        areas: list[AreaDanger],
        values: Sequence[float],
        cells: list[Floats],
        marked: Mapping[str, Sequence[bool]],
    ) -> list[AreaDanger]:
        reporting, scores = self._scores(values)
        classes = self.scale.classes(scores)
        has_mark = {mark: np.array(has_it, np.bool_)[list(reporting)] for mark, has_it in marked.items()}
        is_sound = ~np.any(list(has_mark.values()), axis=0)
        sound = tuple(compress(reporting, is_sound))

        @cache
        def say(mark: str, least_class: int) -> list[Floats]:
            return self._cells(reporting, (has_mark[mark] & (classes >= least_class)).astype(np.float64))

        found = list(areas)
        for index, danger in enumerate(areas):
            if not (number := danger.danger_class):
                continue
            is_worst = self._within(index, cells) >= danger.score
            weighty = [
                mark for mark in marked if self._within(index, say(mark, 0))[is_worst].mean() >= MARKED_SHARE
            ]
            lifting = [mark for mark in marked if self._within(index, say(mark, number))[is_worst].any()]
            if weighty or lifting:
                alone = self._alone(index, sound, scores[is_sound])
                reasons = weighty + lifting if alone.danger_class < number else weighty
                if alone.verdict != danger.verdict:
                    found[index] = replace(danger, marks=tuple(mark for mark in marked if mark in reasons))
        return found

    def _alone(self, index: int, reporting: tuple[int, ...], scores: Floats) -> AreaDanger:
        """One area from these stations' scores, without the work of a whole surface."""
        area, points = self.region.areas[index], self._within(index, [land.vectors for land in self._lands])
        cells = np.full(len(points), nan)
        if reporting:
            cells = Weights.at(points, self._vectors[list(reporting)], self.settings).estimate(scores)
        return self._area_danger(area, cells, area.id in self._stations_by_area(reporting))

    def _area_danger(self, area: Area, cells: Floats, has_station: bool) -> AreaDanger:
        known = cells[~np.isnan(cells)]
        coverage = len(known) / max(len(cells), 1)
        of_known, at_least = area_score(known, coverage, has_station, self.settings)
        score, number = float(of_known), int(self.scale.classes(of_known))
        if at_least and number < LOWEST_AT_LEAST:
            return AreaDanger(area, NO_CLASS, nan, nan, len(cells), coverage)
        return AreaDanger(area, number, score, self.scale.value(score), len(cells), coverage, at_least)


def leave_one_out(stations: Sequence[Station], values: Floats, settings: FireMap) -> Floats:
    """What the map would show at each station without it. `values` and the result are stations by days.

    NaN where the station has no value, or no other is in reach. For local limits, pass `Scale.scores`.
    """
    vectors = unit_vectors(*positions(stations))
    estimates = np.full(values.shape, np.nan)
    known, weights = None, None
    for day, on_day in enumerate(values.T):
        reporting = np.flatnonzero(~np.isnan(on_day))
        if len(reporting) < 2:
            continue
        if weights is None or known is None or not np.array_equal(reporting, known):
            known, weights = reporting, _weights_of_others(vectors[reporting], settings)
        estimates[reporting, day] = weights.estimate(on_day[reporting])
    return estimates


def _weights_of_others(vectors: Floats, settings: FireMap) -> Weights:
    which, metres = nearest(vectors, vectors, settings.neighbours + 2)
    # Where stations share a spot, a station need not come first in its own list.
    others = np.argsort(which == np.arange(len(which))[:, np.newaxis], axis=1, kind="stable")[:, :-1]
    which, metres = np.take_along_axis(which, others, 1), np.take_along_axis(metres, others, 1)
    return Weights.of_neighbours(which, metres, settings)
