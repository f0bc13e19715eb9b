"""A day's fire danger for other programs. docs/formats.md lists the fields, which are a promise."""

from collections.abc import Sequence
from dataclasses import asdict
from datetime import date
from pathlib import Path
from typing import Any

from riskclass.atomic import digest
from riskclass.decisions import Decision
from riskclass.geo.grid import Grid
from riskclass.products.fire.bulletin import AreaLine, StationDanger
from riskclass.products.fire.calibration.saved import Calibration
from riskclass.products.fire.chances.day import DayChances, PlaceChances
from riskclass.products.fire.daily.days import MARKS, WEATHER_COLUMNS
from riskclass.products.fire.report.words import Wording
from riskclass.readings import Floats
from riskclass.render.gis import json_number, write_class_geotiff, write_geojson, write_value_geotiff
from riskclass.render.words import name_of


def summary(words: Wording, chances: DayChances, annex: object = None) -> dict[str, Any]:
    """`annex` is whatever else the files show, so that a change to it makes a new issue."""
    bulletin = words.bulletin
    forecast_issued = bulletin.provenance.issued
    return {
        **_identity(words),
        "issued": words.issued.isoformat(timespec="seconds"),
        "title": words.title,
        "index_label": words.index,
        "subtitle": words.subtitle,
        "headline": words.headline,
        "watermark": words.watermark,
        "limits": list(bulletin.limits.limits) if bulletin.calibration.has_one_scale else None,
        "ranges": [words.span(each.number) for each in words.classes[1:]],
        "in_season": bulletin.in_season,
        "basis": {basis.name.lower(): count for basis, count in sorted(bulletin.provenance.bases.items())},
        "forecast_issued": forecast_issued and forecast_issued.isoformat(),
        "warnings": [*words.notices, *words.warnings],
        "remark": bulletin.remark and {"text": bulletin.remark.text, **_signed(bulletin.remark)},
        "scenario": words.shifts and dict(words.shifts),
        "signs": words.signs,
        "disclaimer": words.imprint.disclaimer,
        "credits": words.credits,
        "highest_class": bulletin.highest_class or None,
        "areas": [
            _area(words, line) | _chances(chances.areas.get(line.now.area.id), bulletin.day)
            for line in bulletin.areas
        ],
        "stations": [
            _station(each, bulletin.calibration)
            | _chances(chances.stations.get(each.station.id), bulletin.day)
            for each in bulletin.stations
        ],
        "suspect": [one.as_json() for _station, one in bulletin.suspect],
        "outlook": {
            str(day): {line.now.area.id: line.outlook[at].danger_class or None for line in bulletin.areas}
            for at, day in enumerate(bulletin.outlook)
        },
        "digest": digest(repr((annex, words.classes))),
        "large_fire_ha": chances.large_ha,
    }


def write_areas(path: Path, words: Wording, geometries: Sequence[str]) -> None:
    """`geometries` are in the region's order."""
    lines = {line.now.area.id: line for line in words.bulletin.areas}
    in_order = [lines[each.area.id] for each in words.bulletin.surface.areas]
    remark = words.bulletin.remark
    shared = _identity(words) | {
        "remark": remark and remark.text,
        "review": words.review and words.review.state,
    }
    properties = [_area(words, line) | shared for line in in_order]
    write_geojson(path, geometries, properties, words.description)


def raster_paths(path: Path, frames: int) -> list[Path]:
    """The main frame goes to `path`. Each inset has its own projection, and so a file of its own."""
    return [path, *(path.with_stem(f"{path.stem}-inset-{number}") for number in range(1, frames))]


def write_rasters(path: Path, words: Wording, grids: Sequence[Grid], values: Sequence[Floats]) -> list[Path]:
    """The classes go to `path`, and the `values` of the index beside it."""
    paths, value_paths = (raster_paths(each, len(grids)) for each in (path, path.with_suffix(".index.tif")))
    tags = {name.upper(): str(value) for name, value in _identity(words).items() if value is not None}
    tags.update(ISSUED=words.issued.isoformat(timespec="seconds"), TIFFTAG_IMAGEDESCRIPTION=words.description)
    names = {f"CLASS_{each.number}": each.name for each in words.classes}
    changes = {"CHANGES": " ".join(words.notices)} if words.notices else {}
    for at, grid in enumerate(grids):
        classes = [words.bulletin.surface.rasters[at]]
        write_class_geotiff(paths[at], grid, classes, words.colours, tags | names | changes)
        write_value_geotiff(value_paths[at], grid, values[at], tags)
    return [*paths, *value_paths]


def _identity(words: Wording) -> dict[str, Any]:
    bulletin = words.bulletin
    return {
        "date": bulletin.day.isoformat(),
        "hour": bulletin.hour,
        "index": bulletin.fire.index_name,
        "scope": bulletin.calibration.scope,
        "calibration": bulletin.calibration.number,
    }


def _area(words: Wording, line: AreaLine) -> dict[str, Any]:
    danger = line.now
    return {
        "id": danger.area.id,
        "name": name_of(danger.area),
        "class": danger.danger_class or None,
        "at_least": danger.at_least,
        "rests_on": list(danger.marks),
        "class_name": words.classes[danger.danger_class].name,
        "colour": words.classes[danger.danger_class].colour,
        "value": json_number(danger.value),
        "coverage": round(danger.coverage, 3),
        "change": line.change,
        "station": line.witness and line.witness.station.id,
        "computed_class": (danger.computed_class if danger.override else danger.danger_class) or None,
        "override": danger.override
        and {
            "reason": danger.override.text,
            **_signed(danger.override),
            "computed": danger.override.computed,
        },
    }


def _chances(place: PlaceChances | None, day: date) -> dict[str, float | None]:
    large_fire = place.large_fire if place else None
    return {
        "large_fire_chance": round(large_fire.chance, 5) if large_fire else None,
        "usual_large_fire_chance": round(large_fire.usual, 5) if large_fire else None,
        "class_4_chance": json_number(place.high_class.get(day), 3) if place else None,
    }


def _signed(decision: Decision) -> dict[str, str]:
    return {"by": decision.by, "time": decision.time.isoformat()}


def _station(danger: StationDanger, calibration: Calibration) -> dict[str, Any]:
    day, station = danger.day, danger.station
    weather = {name: json_number(getattr(day.peak, name), 1) for name in WEATHER_COLUMNS if day.peak}
    return {
        "id": station.id,
        "name": name_of(station),
        "lon": station.lon,
        "lat": station.lat,
        "area": danger.area and danger.area.id,
        "class": danger.danger_class or None,
        "value": json_number(day.value),
        "adjusted_value": json_number(day.value / calibration.factor(station)),
        "percentile": json_number(danger.percentile, 1),
        "basis": day.basis.name.lower() if day.basis else None,
        "missing": day.blank.name.lower() if day.blank else None,
        "marks": [mark for mark in MARKS if getattr(day, mark)],
        "rests_on": danger.rests_on,
        "peak": {"time": danger.peak_time, **weather} if day.peak else None,
        "briefing": asdict(briefing) if (briefing := danger.briefing) else None,
        "also": {name: json_number(value) for name, value in day.others.items()},
    }
