"""The `fire` section."""

import datetime as dt
from typing import Annotated, Any, Literal, Self

from pydantic import (
    AfterValidator,
    Field,
    NonNegativeFloat,
    PositiveFloat,
    ValidationInfo,
    field_validator,
    model_validator,
)

from riskclass.config.base import OneOrMany, Section, one_of
from riskclass.config.cap import Cap
from riskclass.config.fire_indices import FIRE_INDICES, LISTABLE, PARTS, FireIndex
from riskclass.config.limits import LimitsSetting, lower_is_worse
from riskclass.config.records import FireRecords, OfficialClasses
from riskclass.i18n import N_

IndexName = Annotated[str, one_of(FIRE_INDICES)]
Scope = Literal["shared", "adjusted", "zone", "station"]


def _check_month_day(text: str) -> str:
    try:
        return f"{dt.datetime.strptime(f'2000-{text}', '%Y-%m-%d'):%m-%d}"
    except ValueError:
        raise ValueError(f"'{text}' is not a month and day such as 06-01 (1 June).") from None


MonthDay = Annotated[str, AfterValidator(_check_month_day)]


class Blend(Section):
    """A weighted mean of indices, each scaled from its calm (0) to its severe value (1)."""

    blend: dict[IndexName, PositiveFloat] = Field(min_length=1)
    memory: int = Field(default=0, ge=0, le=60)
    """How many days of the recent past have a say in today's value."""
    memory_weight: float = Field(default=0.5, gt=0, lt=1)

    @field_validator("blend", mode="before")
    @classmethod
    def _weigh_a_list_equally(cls, given: Any) -> Any:
        return dict.fromkeys(map(str, given), 1) if isinstance(given, list) else given


class FdiSettings(Section):
    wind_share: PositiveFloat = 0.3
    min_wind: NonNegativeFloat = 1
    min_moisture: PositiveFloat = 1


class GrassSettings(Section):
    """The station list's `curing` and `fuel_load` columns win over these."""

    curing: float = Field(default=100, ge=0, le=100)
    fuel_load: PositiveFloat = 4.5


class FwiSettings(Section):
    overwinter: bool = False


class StartCodes(Section):
    """What FWI and KBDI start from. The station list's columns of these names, and `codes_date`, win."""

    ffmc: float = Field(default=85, ge=0, le=101)
    dmc: float | None = Field(default=None, ge=0, le=5000)
    dc: float | None = Field(default=None, ge=0, le=20_000)
    kbdi: float | None = Field(default=None, ge=0, le=203.2)
    """In mm."""
    date: dt.date | None = None
    """The day that these were the codes of. By default, the day before a station's first."""

    @model_validator(mode="after")
    def _has_both_slow_codes(self) -> Self:
        if (self.dmc is None) != (self.dc is None) or ("ffmc" in self.model_fields_set and self.dc is None):
            raise ValueError("FWI needs both `dmc` and `dc` to start from. Give the one that is missing.")
        return self


class FireMap(Section):
    """How the stations' values become a surface, and the surface a class for each area."""

    reach_km: float = Field(default=100, gt=0, le=2000)
    """Ground further than this from every reporting station has no data."""
    neighbours: int = Field(default=8, ge=1, le=32)
    power: float = Field(default=2, gt=0, le=8)
    cell_km: float | None = Field(default=None, ge=0.01, le=200)
    area_percentile: float = Field(default=90, ge=50, le=100)
    min_coverage: float = Field(default=50, gt=0, le=100)
    """The percentage of an area that must be in reach for it to have a class."""


class Formulas(Section):
    """The settings that a station's daily values depend on."""

    fdi: FdiSettings = Field(default_factory=FdiSettings)
    gfdi: GrassSettings = Field(default_factory=GrassSettings)
    fwi: FwiSettings = Field(default_factory=FwiSettings)
    annual_rain: PositiveFloat | None = None
    """Mean yearly rain in mm, for KBDI. The station list's `annual_rain` column wins."""
    hours: dict[IndexName, Annotated[int, Field(ge=0, le=23)]] = Field(default_factory=dict)
    """Other hours to read fixed-hour indices at, for stations that do not report at the proper one."""
    start_codes: StartCodes = Field(default_factory=StartCodes)
    max_gap: int | None = Field(default=None, ge=0, le=10)
    """If given, holes are not filled: up to this many days are skipped, and after more an index restarts."""

    def hour_of(self, index: str) -> int:
        """When a fixed-hour index is read, in local standard time."""
        return self.hours.get(index, PARTS[index].hour or 0)


class Fire(Formulas):
    """A config that names no `index`, `limits` or `scope` leaves them to the data: see `fire_settings`."""

    index: IndexName | Blend = "fdi"
    also: Annotated[list[Annotated[str, one_of(LISTABLE)]], OneOrMany] = Field(default_factory=list)
    season: tuple[MonthDay, MonthDay] = ("01-01", "12-31")
    limits: LimitsSetting = Field(default_factory=LimitsSetting)
    scope: Scope = "shared"
    map: FireMap = Field(default_factory=FireMap)
    records: FireRecords | None = None
    official: OfficialClasses | None = None
    forecast_days: int = Field(default=3, ge=0, le=15)
    review: bool = False
    """Whether maps wait as drafts until an officer releases them, or `schedule.deadline` passes."""
    cap: Cap = Field(default_factory=Cap)

    @model_validator(mode="before")
    @classmethod
    def _adjust_the_drought_index(cls, given: Any) -> Any:
        """Naming the default index gives its scope too."""
        if (
            isinstance(given, dict)
            and "limits" not in given
            and str(given.get("index")).lower() == "fdi_drought"
        ):
            return {"scope": "adjusted"} | given
        return given

    @field_validator("index", mode="plain")
    @classmethod
    def _name_or_blend(cls, given: Any) -> str | Blend:
        # Chosen here, since a union would report the faults of both forms.
        if isinstance(given, str):
            return str(one_of(FIRE_INDICES).func(given))  # type: ignore[call-arg]
        return Blend.model_validate(given)

    @field_validator("limits")
    @classmethod
    def _suits_the_index(cls, limits: LimitsSetting, info: ValidationInfo) -> LimitsSetting:
        if index := info.data.get("index"):
            limits.fixed_for(index if isinstance(index, str) else "blend")
        return limits

    @field_validator("scope")
    @classmethod
    def _suits_the_limits(cls, scope: str, info: ValidationInfo) -> str:
        if scope != "shared" and (limits := info.data.get("limits")) and not limits.needs_history:
            raise ValueError(f"{limits.method} limits are the same everywhere. Remove `scope` or `limits`.")
        if scope == "adjusted" and isinstance(index := info.data.get("index"), str) and lower_is_worse(index):
            raise ValueError(
                f"{index} falls as danger rises, so it cannot be adjusted. Use `scope: station`."
            )
        return scope

    @property
    def is_left_to_data(self) -> bool:
        return not self.model_fields_set & {"index", "limits", "scope"}

    @property
    def index_name(self) -> str:
        return self.index if isinstance(self.index, str) else "blend"

    @property
    def components(self) -> list[str]:
        return [self.index] if isinstance(self.index, str) else list(self.index.blend)

    @property
    def computed(self) -> list[str]:
        return sorted({*self.components, *self.also})

    @property
    def entry(self) -> FireIndex:
        """How the index that drives the classes is named and read."""
        if isinstance(self.index, str):
            return FIRE_INDICES[self.index]
        parts = [FIRE_INDICES[name] for name in self.components]
        needs_rain = any(part.needs_rain for part in parts)
        return FireIndex(
            label="+".join(part.label for part in parts),
            title=N_("Blend of fire danger indices"),
            leaves_out=N_("The blend ignores fuel and relief.")
            if needs_rain
            else N_("The blend ignores rain and drought."),
            needs_rain=needs_rain,
        )

    @property
    def has_hourly_values(self) -> bool:
        return isinstance(self.index, str) and self.entry.hour is None
