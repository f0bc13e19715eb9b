"""The top level of the config."""

from collections import Counter
from pathlib import Path
from typing import Annotated, Self

from pydantic import BeforeValidator, Field, field_validator, model_validator

from riskclass.config.air import Air
from riskclass.config.base import ConfigPath, Section, Source, TimeZone
from riskclass.config.exclude import SensorPeriod
from riskclass.config.files import FileSource, StationList
from riskclass.config.fire import Fire
from riskclass.config.looks import Looks, RegionSetting
from riskclass.config.schedule import Alerts, Schedule
from riskclass.config.services import ServiceSource
from riskclass.config.terrain import Terrain
from riskclass.errors import suggest
from riskclass.i18n import Language

# A bare key, whose last entry has been commented out, comes as an empty section.
_Periods = Annotated[list[SensorPeriod], BeforeValidator(lambda given: given or [])]


class Config(Section):
    region: RegionSetting
    timezone: TimeZone
    stations: StationList
    sources: list[Annotated[FileSource | ServiceSource, Field(discriminator="type")]] = Field(min_length=1)
    exclude: _Periods = Field(default_factory=list)
    keep: _Periods = Field(default_factory=list)
    fire: Fire | None = None
    air: Air | None = None
    terrain: Terrain | None = None
    schedule: Schedule = Field(default_factory=Schedule)
    alerts: Alerts | None = None
    looks: Looks = Field(default_factory=Looks)
    language: Language = "en"
    data: ConfigPath = Field(default=Path("data"), validate_default=True)
    reports: ConfigPath = Field(default=Path("reports"), validate_default=True)

    @model_validator(mode="after")
    def _has_a_product(self) -> Self:
        if self.fire is None and self.air is None:
            raise ValueError(
                "there is nothing to publish. Add a `fire:` section, an `air:` section, or both."
            )
        return self

    @model_validator(mode="after")
    def _names_known_sources(self) -> Self:
        for entry in (*self.exclude, *self.keep):
            if entry.source is not None and entry.source not in self.preference:
                advice = suggest(entry.source, self.preference)
                raise ValueError(f"`exclude` or `keep` names the unknown source '{entry.source}'. {advice}")
        return self

    @field_validator("sources")
    @classmethod
    def _tell_sources_apart(cls, sources: list[Source]) -> list[Source]:
        """Number the second and later of the sources that would be stored under one name."""
        seen: Counter[str] = Counter()
        distinct = []
        for source in sources:
            seen[source.label] += 1
            count = seen[source.label]
            if count > 1 and source.name:
                raise ValueError(f"two sources are named '{source.name}'. Give each its own name.")
            numbered = {"name": f"{source.label} {count}"} if count > 1 else {}
            distinct.append(source.model_copy(update=numbered))
        return distinct

    @property
    def preference(self) -> list[str]:
        return [source.label for source in self.sources]

    @property
    def forecast_days(self) -> int:
        """How far ahead services are asked for forecasts, and maps are made."""
        return (self.fire or Fire()).forecast_days

    @property
    def has_forecast_source(self) -> bool:
        return any(source.kind == "forecast" or source.type == "open-meteo" for source in self.sources)

    @property
    def expects_forecasts(self) -> bool:
        """Whether there should be fire maps for the days ahead."""
        return self.has_forecast_source and self.fire is not None and self.fire.forecast_days > 0

    @property
    def credits(self) -> list[str]:
        return list(dict.fromkeys(credit for source in self.sources for credit in source.credits))
