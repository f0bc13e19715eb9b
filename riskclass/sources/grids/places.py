"""Which of a file's places stand for which stations."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np

from riskclass.config.files import FileSource
from riskclass.errors import listing
from riskclass.geo.sphere import EARTH_RADIUS, nearest, unit_vectors
from riskclass.sources.files.matching import StationMatcher
from riskclass.sources.grids.fields import Cells, Places
from riskclass.sources.tables import NothingToReadError
from riskclass.stations import Station

POINT_REACH_KM = 20
"""Half the diagonal of a reanalysis cell, since a series cut from one bears the cell's position."""
_CORNERS = 4
_MARGIN_DEGREES = 10


@dataclass
class Sampler:
    path: Path
    source: FileSource
    stations: Mapping[str, Station]
    found: list[str] = field(default_factory=list)
    """The stations that `choose` gave a row, in order."""
    notes: list[str] = field(default_factory=list)

    def choose(self, places: Places) -> Cells:
        by_station = self._on_grid(places) if places.is_grid else self._at_points(places)
        if not by_station and places.is_grid:
            lat, lon = places.lat, places.lon
            raise NothingToReadError(
                f"{self.path} covers latitudes {np.nanmin(lat):g} to {np.nanmax(lat):g} and longitudes "
                f"{np.nanmin(lon):g} to {np.nanmax(lon):g}, where no listed station lies."
            )
        if not by_station:
            raise NothingToReadError(
                f"{self.path} has no listed station by name or position. Set `station`, or `rename`."
            )
        self.found = list(by_station)
        return np.array(list(by_station.values()), np.intp)

    def _on_grid(self, places: Places) -> dict[str, list[int]]:
        stations = list(self.stations.values())
        if self.source.station:
            named = StationMatcher(self.stations, self.source).match(self.source.station)
            stations = [one for one in stations if one.id == named]
        lat, lon = np.reshape([(one.lat, one.lon) for one in stations], (-1, 2)).T
        south, north = lat.min(initial=90) - _MARGIN_DEGREES, lat.max(initial=-90) + _MARGIN_DEGREES
        near = np.flatnonzero((places.lat >= south) & (places.lat <= north) & np.isfinite(places.lon))
        if len(near) < 2 or not stations:
            return {}
        centres = unit_vectors(places.lon[near].astype(float), places.lat[near].astype(float))
        corners, distance = nearest(unit_vectors(lon, lat), centres, _CORNERS)
        cell_width = nearest(centres[corners[:, 0]], centres, _CORNERS)[1][:, -1]
        is_on = distance[:, 0] <= 0.75 * cell_width
        if off := [one.id for one, on in zip(stations, is_on, strict=True) if not on]:
            self.notes.append(f"left out stations that lie off the grid: {listing(off)}.")
        return {stations[row].id: near[corners[row]].tolist() for row in np.flatnonzero(is_on)}

    def _at_points(self, places: Places) -> dict[str, list[int]]:
        matcher, count = StationMatcher(self.stations, self.source), len(places.lat)
        names = [self.source.station] if self.source.station and count == 1 else places.names
        if named := {found: [place] for place, name in enumerate(names) if (found := matcher.match(name))}:
            if unlisted := [name for name in names if not matcher.match(name)]:
                self.notes.append(f"left out unlisted stations: {listing(unlisted)}.")
            return named
        if count == 1 and (found := matcher.match_path(self.path)):
            return {found: [0]}
        ids, lat, lon = zip(*((one.id, one.lat, one.lon) for one in self.stations.values()), strict=True)
        apart = unit_vectors(lon, lat)[:, np.newaxis] - unit_vectors(places.lon, places.lat)
        km = np.nan_to_num(np.linalg.norm(apart, axis=2) * EARTH_RADIUS / 1000, nan=np.inf)
        # Each must be the other's nearest, so that one series never passes for two stations.
        return {
            ids[row]: [place]
            for row, place in enumerate(km.argmin(axis=1))
            if km[:, place].argmin() == row and km[row, place] <= POINT_REACH_KM
        }
