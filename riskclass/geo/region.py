"""The areas that are mapped."""

import json
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from hashlib import sha256
from itertools import compress
from typing import Any
from unicodedata import combining, normalize

import numpy as np
import shapely
from numpy.typing import ArrayLike, NDArray

from riskclass.config.looks import RegionSetting
from riskclass.errors import ConfigError, InputError, listing, suggest
from riskclass.geo import embedded
from riskclass.geo.area import Area, packed, read_areas, stamp_of, unpacked
from riskclass.geo.sphere import EARTH_RADIUS, positions
from riskclass.readings import Tables, as_tables, contents_of
from riskclass.stations import Station

_ISO_CODES = {"EL": "GR", "UK": "GB"}
_MOST_IN_A_NAME = 3
_AT_SEA_KM, _FAR_KM = 15, 200

Keep = Callable[[str, str, Callable[[], Tables]], Tables]
"""Gives the tables of a name: those saved with the same basis, or else the computed ones."""


@dataclass(frozen=True, eq=False)
class Region:
    areas: Sequence[Area]
    setting: RegionSetting

    def name_in(self, language: str) -> str:
        if self.setting.only and len(self.areas) <= _MOST_IN_A_NAME:
            return ", ".join(area.name_in(language) for area in self.areas)
        if self.setting.path:
            words = self.setting.path.stem.replace("_", " ")
            return words[:1].upper() + words[1:]
        from babel import Locale

        country = _country(self.setting)
        return str(Locale(language).territories.get(country, country))

    def name_for(self, stations: Sequence[Station], language: str) -> str:
        """The areas that hold the stations, if they are a small part of the region, and then its name."""
        located = self.locate(*positions(stations), _AT_SEA_KM)
        held = np.unique(located)
        is_part = _MOST_IN_A_NAME < len(held) < len(self.areas) / 2
        # A file's name, such as "Forest districts", does not say where in it a town's network is.
        if (
            is_part
            and self.setting.path
            and not self.setting.only
            and (country := _country_holding(stations))
        ):
            return country.name_for(stations, language)
        is_few = 1 < len(held) <= _MOST_IN_A_NAME < len(self.areas) / 2
        if not is_few or held[0] < 0 or self.setting.only:
            return self.name_around(located, language)
        from babel.lists import format_list

        names = sorted(self.areas[at].name_in(language) for at in held)
        return f"{format_list(names, locale=language)}, {self.name_in(language)}"

    def name_around(self, located: NDArray[np.intp], language: str, share: float = 1) -> str:
        """The region's name, after that of the area which holds this share of some located points."""
        whole = self.name_in(language)
        counts = np.bincount(located[located >= 0], minlength=1)
        if self.setting.only or len(self.areas) == 1 or counts.max() < max(share * len(located), 1):
            return whole
        return f"{self.areas[int(counts.argmax())].name_in(language)}, {whole}"

    def area_called(self, name: str) -> Area:
        """By its id, or by its name in any language. Capitals and accents do not matter."""
        by_id = [area for area in self.areas if area.id == name]
        found = by_id or [area for area in self.areas if _folded(name) in map(_folded, _spellings(area))]
        if len(found) > 1:
            ids = listing(area.id for area in found)
            raise InputError(f"Several areas are called '{name}'. Give the id: {ids}.")
        if not found:
            names = [text for area in self.areas for text in (area.name, *area.translations.values())]
            raise InputError(f"The region has no area '{name}'. {suggest(name, names)}")
        return found[0]

    def homes(self, stations: Sequence[Station]) -> list[Area | None]:
        """The area that each station is in, or just off the coast of."""
        return [self.areas[at] if at >= 0 else None for at in self.locate(*positions(stations), _AT_SEA_KM)]

    @cached_property
    def shapes(self) -> NDArray[Any]:
        return np.array([area.shape for area in self.areas])

    @cached_property
    def fingerprint(self) -> str:
        """Of the areas' ids and shapes and their source, for the basis of what is kept."""
        about = repr([self.setting.path, *(area.id for area in self.areas)]).encode()
        return sha256(b"".join([about, *shapely.to_wkb(self.shapes)])).hexdigest()

    @cached_property
    def parts(self) -> tuple[NDArray[Any], NDArray[np.intp]]:
        """Its single polygons, with sides short enough to be projected by their ends, and whose each is."""
        parts, owners = shapely.get_parts(self.shapes, return_index=True)
        is_large = shapely.length(parts) > 2
        parts[is_large] = shapely.segmentize(parts[is_large], 1)
        return parts, owners

    def locate(self, lon: ArrayLike, lat: ArrayLike, within_km: float = 0) -> NDArray[np.intp]:
        """For each point, the index of the area that it is in, or -1.

        A point in no area takes the nearest one `within_km`, since drawn coasts leave harbours at sea.
        """
        points = shapely.points(np.atleast_1d(lon), np.atleast_1d(lat))
        found = np.full(len(points), -1)
        area, point = shapely.STRtree(points).query(self.shapes, "intersects")
        found[point] = area
        if within_km:
            outside = np.flatnonzero(found < 0)
            degrees = np.degrees(within_km * 1000 / EARTH_RADIUS)
            point, area = shapely.STRtree(self.shapes).query_nearest(points[outside], degrees)
            found[outside[point]] = area
        return found

    def swapped(self, stations: Sequence[Station]) -> list[Station]:
        """The stations that lie far outside, but inside if their lat and lon change places."""
        lon, lat = positions(stations)
        inside = self.locate(lat, lon, _AT_SEA_KM) >= 0
        if inside.any():
            inside &= self.locate(lon, lat, _FAR_KM) < 0
        return list(compress(stations, inside))


def keep_nothing(_name: str, _basis: str, compute: Callable[[], Tables]) -> Tables:
    return compute()


def kept_json(keep: Keep, name: str, basis: str, compute: Callable[[], object]) -> Any:
    """Plain data, as JSON gives it back."""
    (spelt,) = contents_of(keep(name, basis, lambda: as_tables([json.dumps(compute()).encode()])))
    return json.loads(spelt)


def load_region(setting: RegionSetting, keep: Keep = keep_nothing) -> Region:
    """The same one while its file is unchanged, so that what is worked out from it can be kept."""
    return _loaded(_Source(setting, keep, setting.model_dump_json(), setting.path and stamp_of(setting.path)))


@dataclass(frozen=True)
class _Source:
    setting: RegionSetting = field(compare=False)
    keep: Keep = field(compare=False)
    spelt: str
    stamp: object


@lru_cache(maxsize=64)
def _loaded(source: _Source) -> Region:
    setting = source.setting
    areas: Sequence[Area]
    if path := setting.path:
        keep = keep_nothing if path.suffix.lower() == ".vrt" else source.keep  # Its areas are in other files.
        basis = f"{path.resolve()} {source.spelt} {source.stamp}"
        areas = unpacked(keep("areas", basis, lambda: packed(read_areas(path, setting))))
    else:
        areas = embedded.areas_of(_country(setting))
    return Region(_chosen(areas, setting.only) if setting.only else areas, setting)


def _country_holding(stations: Sequence[Station]) -> Region | None:
    lon, lat = positions(stations)
    near = (load_region(RegionSetting(country=code)) for code in embedded.countries_near(lon, lat))
    return next((one for one in near if (one.locate(lon, lat, _AT_SEA_KM) >= 0).all()), None)


def iso_code(given: str) -> str | None:
    """The code under which we hold a country's boundaries, if we do."""
    code = _ISO_CODES.get(given.upper(), given.upper())
    return code if code in embedded.countries() else None


def _country(setting: RegionSetting) -> str:
    if (code := iso_code(setting.country or "")) is None:
        raise ConfigError(
            f"The region '{setting.country}' is not a two-letter ISO country code, such as GR or AU. "
            "Give one, or the path of a vector file of areas."
        )
    return code


def _spellings(area: Area) -> tuple[str, ...]:
    return area.id, area.name, *area.translations.values()


def _folded(text: str) -> str:
    return "".join(letter for letter in normalize("NFD", text.strip().casefold()) if not combining(letter))


def _chosen(areas: Sequence[Area], wanted: list[str]) -> list[Area]:
    def spellings(area: Area) -> set[str]:
        return set(map(_folded, _spellings(area)))

    known = set().union(*map(spellings, areas))
    for name in wanted:
        if _folded(name) not in known:
            advice = suggest(name, [area.name for area in areas])
            raise ConfigError(f"`region.only` names '{name}', which is no area of the region. {advice}")
    folded = set(map(_folded, wanted))
    return [area for area in areas if spellings(area) & folded]
