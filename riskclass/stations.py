"""A place that readings belong to."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import UTC, date, datetime, timedelta
from functools import cached_property
from zoneinfo import ZoneInfo


@dataclass(frozen=True)
class Station:
    id: str
    name: str
    lat: float
    lon: float
    timezone: str
    elevation: float | None = None
    zone: str | None = None
    details: Mapping[str, str] = field(default_factory=dict)
    """The station list's other columns, by lower-case header. Empty cells are left out."""
    wind_height: float | None = None
    """Of the anemometer above the ground, in metres."""
    former_ids: tuple[str, ...] = ()
    fault: str = ""
    """What is wrong with its position. That is an error only once the station has readings."""

    def name_in(self, language: str) -> str:
        return self.details.get(f"name_{language}", self.name)

    def day_at(self, moment: datetime) -> date:
        """The local standard day that a moment falls in."""
        return (moment.astimezone(UTC) + self.standard_offset).date()

    @cached_property
    def standard_offset(self) -> timedelta:
        """The zone's winter offset from UTC. Local standard days are 24 hours long all year."""
        zone = ZoneInfo(self.timezone)
        # A fixed year keeps the past from moving; the smaller offset also suits zones with negative saving.
        return min(datetime(2025, month, 15, tzinfo=zone).utcoffset() or timedelta() for month in (1, 7))
