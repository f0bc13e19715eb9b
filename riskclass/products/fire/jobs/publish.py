"""The fire map, bulletin and GIS files of some days."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextvars import copy_context
from dataclasses import dataclass, replace
from datetime import date, datetime, timedelta
from functools import cache, cached_property, lru_cache, partial
from importlib import import_module
from itertools import chain
from math import ceil
from pathlib import Path
from statistics import median_low
from typing import TYPE_CHECKING, Any, TypeVar

from numpy.typing import NDArray

from riskclass.atomic import write_json
from riskclass.blocks import blocks_of
from riskclass.errors import InputError, NoDataError
from riskclass.geo import embedded
from riskclass.geo.frame import close_up
from riskclass.geo.region import kept_json
from riskclass.geo.sphere import positions
from riskclass.i18n import _
from riskclass.products.fire.bulletin import Bulletin, BulletinCompiler, days_with_a_value
from riskclass.products.fire.calibration.saved import Calibration
from riskclass.products.fire.chances.day import Chances, DayChances
from riskclass.products.fire.daily.days import RECENT_DAYS, StationDays
from riskclass.products.fire.jobs import feed
from riskclass.products.fire.jobs.calibrate import current_calibration, find_or_make_calibration
from riskclass.products.fire.jobs.chances import chances_of
from riskclass.products.fire.jobs.settings import fire_settings
from riskclass.products.fire.jobs.stations import WeatherStation, current_days, weather_stations
from riskclass.products.fire.jobs.terrain import TerrainMaps
from riskclass.products.fire.product import FireDanger
from riskclass.products.fire.report import data as fire_data
from riskclass.products.fire.report.bulletin import details, fire_bulletin
from riskclass.products.fire.report.chances import chance_blocks
from riskclass.products.fire.report.map import fire_map, surface_block, surface_map
from riskclass.products.fire.report.words import Wording
from riskclass.products.interface import DayMap, NoMap, Plan, default_days
from riskclass.project import Project
from riskclass.render import cap
from riskclass.render.document import Block, fonts, write_pdf
from riskclass.render.gis import geojson_geometries
from riskclass.render.maps.base import BaseMap
from riskclass.render.maps.sheet import Sheet
from riskclass.workers import capacity, spread

if TYPE_CHECKING:
    from matplotlib.figure import Figure

Spelling = TypeVar("Spelling")

DAYS_IN_A_BLOCK = 8
"""One worker draws so many days, or up to twice as many. They share a grid, its weights and a base map."""


def plan_maps(project: Project, days: Sequence[date] | None, hour: int | None) -> Plan:
    today = project.today()
    wanted = days or [today]
    stations = current_days(
        project, (min(wanted), max(wanted) + timedelta(fire_settings(project).forecast_days))
    )
    calibration = calibration_in_use(project)
    with_value = {day for station in stations for day in days_with_a_value(station).tolist()}
    coming = [day for day in project.days_ahead() if day in with_value]
    if days is None:
        days = default_days(project, coming, max((day for day in with_value if day < today), default=None))
    folders = {day: project.folder_of(day) for day in days}
    return Plan(days, partial(publish_fire, project, calibration, stations, folders, hour, coming))


def publish_fire(
    project: Project,
    calibration: Calibration,
    stations: Sequence[StationDays],
    folders: Mapping[date, Path],
    hour: int | None = None,
    outlook: Sequence[date] = (),
) -> Iterator[DayMap | NoMap]:
    """Write each day's files into its folder as it is asked for, in the current language.

    A day's outlook is the days after it, as far as forecasts go, among `folders` and `outlook`.
    """
    fire, available = fire_settings(project), {*folders, *outlook}
    if hour is not None and not fire.has_hourly_values:
        raise InputError(
            f"{fire.entry.label} has one value a day, so there is no map for an hour. Leave out --hour."
        )
    chances = chances_of(project, calibration) if hour is None else None
    series = _MapSeries(
        project.for_workers(), calibration, weather_stations(project), hour, available, chances
    )
    ahead = timedelta(fire.forecast_days)
    size = min(max(ceil(len(folders) / capacity()), DAYS_IN_A_BLOCK), 2 * DAYS_IN_A_BLOCK)
    blocks = (  # A worker's task: some days' folders, and only the daily values that their bulletins show.
        (run, [each.around(min(run), max(run) + ahead, RECENT_DAYS) for each in stations])
        for run in map(dict, blocks_of(sorted(folders.items()), size))
    )
    parts = spread(series.publish, blocks, "Fire maps", total=ceil(len(folders) / size))
    return chain.from_iterable(parts)


def fire_figure(project: Project, day: date) -> "Figure":
    """The sheet that fire.png shows. Raises NoDataError without class limits, or a value on that day."""
    stations = current_days(project, (day, day))
    series = _MapSeries(
        project, calibration_in_use(project), weather_stations(project), hour=None, days={day}
    )
    compiler = series.compiler(stations, day, day)
    writer = BulletinWriter(project, compiler)
    return writer.sheet(writer.wording(compiler.bulletin(day))).figure()


def calibration_in_use(project: Project) -> Calibration:
    # The second call says why, if there are limits that no longer suit the config.
    if calibration := find_or_make_calibration(project) or current_calibration(project):
        return calibration
    raise NoDataError(_("There are no class limits yet. Run `riskclass calibrate`, or `riskclass run`."))


def forecast_issued(project: Project, day: date) -> datetime | None:
    """When the forecast behind most stations' value for the day was issued."""
    try:
        days = [station.on(day) for station in current_days(project, (day, day))]
    except NoDataError:
        return None
    issues = [one.issued for one in days if one.issued and not one.blank]
    return median_low(issues) if issues else None


def _load_writers() -> None:
    """What the first day's files would otherwise wait for."""
    import_module("rasterio")
    fonts()


@dataclass(frozen=True)
class _MapSeries:
    """What the maps of one job share. It can be pickled, and so handed to a worker."""

    project: Project
    calibration: Calibration
    weather: dict[str, WeatherStation]
    hour: int | None
    days: set[date]
    """The days that may appear in an outlook."""
    chances: Chances | None = None

    def publish(self, block: tuple[dict[date, Path], list[StationDays]]) -> list[DayMap | NoMap]:
        folders, stations = block
        compiler = self.compiler(stations, min(folders), max(folders))
        writer = BulletinWriter(self.project, compiler)
        made: list[DayMap | NoMap] = []
        with ThreadPoolExecutor(1) as beside:  # Weighing the stations lets go of the GIL.
            beside.submit(_load_writers)
            for day, folder in folders.items():
                try:
                    bulletin = compiler.bulletin(day, self.days)
                except NoDataError as error:
                    made.append(NoMap(day, str(error)))
                else:
                    made.append(writer.publish(bulletin, folder, self.chances))
        return made

    def compiler(self, stations: Sequence[StationDays], first: date, last: date) -> BulletinCompiler:
        # A bulletin compares with the day before, which under summer time begins a standard day earlier.
        start = first - timedelta(2)
        hours_of = cache(lambda station_id: self.weather[station_id].hours(start, last, forecasts=True))
        region, store, fire = self.project.region, self.project.store, fire_settings(self.project)
        checked = {station_id: each.checked for station_id, each in self.weather.items()}
        # Officers decide on the day's classes, not on those of an hour.
        decided = store.decisions.standing("fire") if self.hour is None else {}
        return BulletinCompiler(
            region, fire, self.calibration, stations, hours_of, checked, self.hour, decided, store.keep
        )


class BulletinWriter:
    """Writes bulletins out. What does not change from day to day is prepared once."""

    def __init__(
        self, project: Project, compiler: BulletinCompiler, shifts: Mapping[str, float] | None = None
    ) -> None:
        """`shifts` make it a scenario. That has no CAP message, nor terrain maps, as some are public."""
        self._project, self._compiler, self._shifts = project, compiler, shifts
        self._grids = compiler.interpolator.grids
        self._issued = project.now()
        self._base_of = lru_cache(maxsize=2)(
            partial(BaseMap, project.region, height=165, keep=project.store.keep)
        )
        self._terrain_maps = project.config.terrain and TerrainMaps(project.config.terrain, project)

    def wording(self, bulletin: Bulletin) -> Wording:
        config = self._project.config
        place = self._project.place_name()
        words = Wording(bulletin, place, config.looks, self._issued, [*config.credits, embedded.CREDIT])
        if edition := self._project.edition:
            replaces = self._project.issued(FireDanger().stem(bulletin.hour), bulletin.day)
            return replace(words, replaces=replaces, review=edition.review)
        return replace(words, shifts=self._shifts)

    def sheet(self, words: Wording) -> Sheet:
        return fire_map(words, self._base(words.bulletin))

    def publish(self, bulletin: Bulletin, folder: Path, learnt: Chances | None = None) -> DayMap:
        words, chances = self.wording(bulletin), learnt.of(bulletin) if learnt else DayChances()
        stem = folder / FireDanger().stem(bulletin.hour)
        png, pdf, data = map(stem.with_suffix, (".png", ".pdf", ".json"))

        terrain_files, terrain = list[Path](), list[Block]()
        is_for_the_day = bulletin.hour is None and not self._shifts
        if is_for_the_day and self._terrain_maps:
            weather_at = partial(self._compiler.classes_at, bulletin.day)
            terrain_files, terrain = self._terrain_maps.publish(words, folder, weather_at)
        with ThreadPoolExecutor(2) as beside:  # GEOS, GDAL and typst let go of the GIL, which drawing holds.
            for_programs = beside.submit(copy_context().run, self._write_gis, words, stem, is_for_the_day)
            base, strips = self._base(bulletin), details(words)
            sheet, surface = fire_map(words, base), surface_map(words, base, self._grids)
            blocks = surface_block(surface), terrain, chance_blocks(words, chances), strips
            setting = beside.submit(copy_context().run, write_pdf, fire_bulletin(words, sheet, *blocks), pdf)
            sheet.save(png)
            surface.save(surface_png := stem.with_suffix(".surface.png"))
            summary = fire_data.summary(words, chances, (strips, terrain, bulletin.fire.cap))
        setting.result()
        files = [png, pdf, surface_png, *for_programs.result()]
        write_json(data, summary)
        return DayMap("fire", bulletin.day, [*files, data, *terrain_files], summary)

    def _write_gis(self, words: Wording, stem: Path, with_cap: bool) -> list[Path]:
        fire_data.write_areas(geojson := stem.with_suffix(".geojson"), words, self._geometries)
        at_stations = self._compiler.values(words.bulletin.day)
        values = self._compiler.interpolator.value_rasters(words.bulletin.surface, at_stations)
        files = [geojson, *fire_data.write_rasters(stem.with_suffix(".tif"), words, self._grids, values)]
        if with_cap:
            files.append(stem.parent / feed.MESSAGE)
            feed.cap_writer(self._project, words.bulletin.day).write_alert(files[-1], words, self._outlines)
        return files

    def _base(self, bulletin: Bulletin) -> BaseMap:
        """Silent stations count too, so that the view holds still from day to day."""
        lon, lat = positions([each.station for each in bulletin.stations])
        whole = {each.area.id for each in bulletin.surface.areas if each.danger_class and not each.at_least}
        whole |= {each.area.id for each in bulletin.stations if each.area}
        region, reach = self._project.region, 1000 * bulletin.fire.map.reach_km
        frames = self._compiler.interpolator.frames
        return self._base_of(tuple(close_up(region, frame, lon, lat, reach, whole) for frame in frames))

    @cached_property
    def _outlines(self) -> dict[str, list[str]]:
        ids = [area.id for area in self._project.region.areas]
        return dict(zip(ids, self._spelt("cap", cap.polygons), strict=True))

    @cached_property
    def _geometries(self) -> list[str]:
        return self._spelt("geojson", geojson_geometries)

    def _spelt(self, name: str, spell: Callable[[NDArray[Any]], list[Spelling]]) -> list[Spelling]:
        """Each area's shape as a file format has it."""
        region, keep = self._project.region, self._project.store.keep
        return list(kept_json(keep, name, region.fingerprint, lambda: spell(region.shapes)))
