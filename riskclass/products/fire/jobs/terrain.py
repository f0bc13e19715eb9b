"""The terrain class, computed once and cached, and each day's risk map."""

import json
from contextlib import suppress
from dataclasses import asdict
from functools import cached_property
from math import ceil
from pathlib import Path

import numpy as np
import shapely
from numpy.lib.format import write_array_header_1_0

from riskclass import __version__
from riskclass.atomic import digest, read_json, replacing, write_json
from riskclass.config.terrain import Terrain
from riskclass.errors import InputError
from riskclass.geo.area import stamp_of
from riskclass.geo.grid import Grid
from riskclass.i18n import language
from riskclass.products.fire.report import terrain as report
from riskclass.products.fire.report.words import Wording
from riskclass.products.fire.terrain.risk import PICTURE_CELLS, Ground, Risk, WeatherAt
from riskclass.progress import track
from riskclass.project import Project
from riskclass.render.document import Block
from riskclass.render.maps.base import BaseMap
from riskclass.store.locks import lock

LONGEST_OVERLAY = 3600
"""Seconds for which we wait while another job works out the ground."""


class TerrainMaps:
    def __init__(self, settings: Terrain, project: Project) -> None:
        self._settings, self._region = settings, project.region
        self._cache, self._reports = project.store.cache / "terrain", project.config.reports / "terrain"

    def publish(self, words: Wording, folder: Path, weather_at: WeatherAt) -> tuple[list[Path], list[Block]]:
        """Write the day's risk into its folder. Returns the files, and the bulletin's page on it."""
        risk = Risk(self.ground, self._settings.risk, weather_at)
        picture, raster = folder / "risk.png", folder / "risk.tif"
        sheet = report.risk_map(words, self._place(words), self._base, risk, self._settings)
        sheet.save(picture)
        report.write_classes(raster, self.ground, risk.strips(), words.colours, words.description)
        self._publish_ground(words)
        return [picture, raster], report.risk_blocks(words, sheet, risk, self._settings)

    @cached_property
    def ground(self) -> Ground:
        with suppress(OSError, ValueError, EOFError):  # It is only a cache, and may be missing or damaged.
            return self._load_ground()
        with lock(self._cache / ".lock", LONGEST_OVERLAY):  # Several blocks of days may be drawn at once.
            with suppress(OSError, ValueError, EOFError):
                return self._load_ground()
            self._compute_ground()
        return self._load_ground()

    def _load_ground(self) -> Ground:
        grid = Grid(**json.loads(self._cached("json").read_bytes()))
        classes = np.load(self._cached("classes.npy"), mmap_mode="r")
        return Ground(grid, classes, np.load(self._cached("npy")))

    def _compute_ground(self) -> None:
        from riskclass.products.fire.terrain.overlay import TILE, Overlay  # GDAL is slow to load.

        overlay = Overlay(self._settings, tuple(shapely.total_bounds(self._region.shapes)))
        with replacing(self._cached("classes.npy")) as draft, draft.open("wb") as file:
            write_array_header_1_0(
                file, {"descr": "|u1", "fortran_order": False, "shape": overlay.grid.shape}
            )
            file.writelines(track(map(bytes, overlay.strips()), "Terrain", ceil(overlay.grid.height / TILE)))
        with replacing(self._cached("npy")) as draft:
            np.save(draft, overlay.hillshade(overlay.grid.coarsened(PICTURE_CELLS)))
        write_json(self._cached("json"), asdict(overlay.grid))  # Last: it says that the rest is there.
        for outdated in self._cache.glob("[!.]*"):
            if not outdated.name.startswith(self._key):
                outdated.unlink(missing_ok=True)

    def _publish_ground(self, words: Wording) -> None:
        picture, ground = self._reports / "terrain.png", self.ground
        about = " · ".join(filter(None, [words.looks.shown_watermark, *words.credits]))
        place = self._place(words)
        drawn, wording = self._cached("drawn.json"), f"{language()} {place} {about}"
        if picture.exists() and read_json(drawn).get("wording") == wording:
            return
        strips = (ground.classes[rows] for rows in ground.strips())
        report.write_classes(picture.with_suffix(".tif"), ground, strips, report.GROUND_COLOURS, about)
        report.ground_map(words, place, self._base, ground, self._settings).save(picture)
        write_json(drawn, {"wording": wording})

    def _place(self, words: Wording) -> str:
        """A terrain's rectangle spills over borders and coasts, so four fifths of its land decide."""
        if words.looks.title:
            return words.place
        lon, lat = self.ground.grid.coarsened(12).degrees()
        areas = self._region.locate(lon.ravel(), lat.ravel())
        return self._region.name_around(areas[areas >= 0], language(), share=0.8)

    @cached_property
    def _base(self) -> BaseMap:
        return BaseMap(self._region, [self.ground.grid.frame], height=150)

    @cached_property
    def _key(self) -> str:
        files = []
        for layer in self._settings.layers:
            if not layer.path.exists():
                raise InputError(f"The terrain layer {layer.path} does not exist.")
            files.append(stamp_of(layer.path))
        settings = self._settings.model_dump_json(exclude={"risk"})
        return digest(f"{__version__} {settings} {files} {shapely.total_bounds(self._region.shapes)}")

    def _cached(self, kind: str) -> Path:
        return self._cache / f"{self._key}.{kind}"
