"""What every job starts from: the config, and what it points at."""

import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from datetime import UTC, date, datetime, timedelta
from functools import cached_property, partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self
from zoneinfo import ZoneInfo

from riskclass.atomic import read_json
from riskclass.config.loader import load
from riskclass.config.root import Config
from riskclass.decisions import Review
from riskclass.errors import InputError, suggest
from riskclass.i18n import language
from riskclass.stations import Station
from riskclass.store import Store
from riskclass.store.records import IS_MODEL

if TYPE_CHECKING:
    from riskclass.geo.region import Region
    from riskclass.quality.checked import CheckedStation


@dataclass(frozen=True)
class Edition:
    """Maps that are being drawn, and are not public yet."""

    folder: Path
    review: Review | None


@dataclass(frozen=True)
class Project:
    config: Config
    clock: Callable[[], datetime] = field(default=partial(datetime.now, UTC))
    pause: Callable[[float], None] = field(default=time.sleep)
    """How jobs wait. They also call it with 0 wherever they can safely be stopped."""
    edition: Edition | None = None

    @classmethod
    def open(cls, path: Path) -> Self:
        return cls(load(path))

    @cached_property
    def store(self) -> Store:
        return Store(self.config.data)

    @cached_property
    def stations(self) -> dict[str, Station]:
        """Those with a sound position. A fault in another is an error only if it has readings."""
        if unplaced := self.unplaced:
            for span in self.store.log.spans():
                if span.station in unplaced:
                    raise InputError(unplaced[span.station].fault)
        return {station.id: station for station in self._listed if not station.fault}

    @property
    def unplaced(self) -> dict[str, Station]:
        return {station.id: station for station in self._listed if station.fault}

    @cached_property
    def _listed(self) -> list[Station]:
        from riskclass.sources.station_list import read_stations

        return read_stations(self.config.stations, self.config.timezone)

    @cached_property
    def region(self) -> "Region":
        from riskclass.geo.region import load_region

        return load_region(self.config.region, self.store.keep)

    @cached_property
    def model_sources(self) -> set[str]:
        """The sources that hold model output. One taken out of the config does not become a measurement."""
        configured = {source.label: source.is_model for source in self.config.sources}
        return {name for name, is_model in (self.store.log.recall(IS_MODEL) | configured).items() if is_model}

    def checked(self) -> dict[str, "CheckedStation"]:
        """Each listed station's readings, with the checks brought up to date. Products read through these."""
        from riskclass.quality.network import checked_stations

        return checked_stations(self.store, self.config, self.stations, self.model_sources)

    @property
    def zone(self) -> ZoneInfo:
        return ZoneInfo(self.config.timezone)

    def now(self) -> datetime:
        return self.clock().astimezone(self.zone)

    def for_workers(self) -> Self:
        """A copy that pickles: it has loaded nothing, and its clock stands still."""
        return self.at(self.clock())

    def at(self, moment: datetime) -> Self:
        return replace(self, clock=partial(datetime.fromisoformat, moment.isoformat()))

    def today(self) -> date:
        return self.now().date()

    def days_ahead(self) -> list[date]:
        """Today and the forecast days."""
        return [self.today() + timedelta(ahead) for ahead in range(self.config.forecast_days + 1)]

    def stations_with(self, variables: tuple[str, ...]) -> list[Station]:
        """The listed stations for which the store holds any of these variables."""
        held = {span.station for span in self.store.log.spans() if span.variable in variables}
        return [station for station in self.stations.values() if station.id in held]

    def place_name(self, stations: Sequence[Station] | None = None) -> str:
        """For titles: the config's own, or else the name of the region or of the part with these stations."""
        if title := self.config.looks.title:
            return title
        if stations is None:
            return self.region.name_in(language())
        return self.region.name_for(stations, language())

    def station_called(self, name: str) -> Station:
        """By its id or its name, in any letter case."""
        known = {text.casefold(): one for one in self.stations.values() for text in (one.name, one.id)}
        if station := self.stations.get(name) or known.get(name.casefold()):
            return station
        raise InputError(f"There is no station '{name}'. {suggest(name, self.stations)}")

    def folder_of(self, day: date) -> Path:
        """Where a day's files are written."""
        return (self.edition.folder if self.edition else self.config.reports) / day.isoformat()

    def published(self, stem: str, day: date) -> dict[str, Any]:
        """The summary of a day's public map. Empty if there is none."""
        return read_json(self.config.reports / day.isoformat() / f"{stem}.json")

    def issued(self, stem: str, day: date) -> datetime | None:
        issued = self.published(stem, day).get("issued")
        return datetime.fromisoformat(issued) if issued else None

    @property
    def drafts(self) -> Path:
        return self.config.data / "drafts"
