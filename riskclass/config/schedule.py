"""The `schedule` and `alerts` sections. Cron lines are read against the wall clock."""

from datetime import UTC, datetime, time, timedelta, tzinfo
from typing import Annotated, Self

from cronsim import CronSim, CronSimError
from pydantic import AfterValidator, BeforeValidator, Field, model_validator

from riskclass.config.base import Section, Texts, matching


def next_run(line: str, zone: tzinfo | None, after: datetime) -> datetime:
    """The line's first time that is later than `after`.

    A time that the clocks skip runs an hour later, and one that they repeat runs only the first time.
    """
    # We start early, as a skipped time falls after wall-clock times that follow it.
    start = after.astimezone(zone).replace(tzinfo=None) - timedelta(hours=2)
    for wall in CronSim(line.lower().replace("-sun", "-7"), start):
        moment = wall.replace(tzinfo=zone).astimezone(UTC)
        if moment > after:
            return moment.astimezone(zone)
    raise ValueError("that day never comes")


def check_cron(line: str) -> str:
    try:
        if len(line.split()) != 5:
            raise ValueError("it needs five fields")
        next_run(line, UTC, datetime(2000, 1, 1, tzinfo=UTC))
    except (ValueError, CronSimError) as error:
        raise ValueError(
            f"'{line}' is not a cron line ({error}). Give minute, hour, day, month and weekday: "
            '"30 6 * * *" is 06:30 every day.'
        ) from None
    return line


def _without_zone(clock: time) -> time:
    if clock.tzinfo:
        raise ValueError("expected a local time such as 12:30, with no zone.")
    return clock


Cron = Annotated[str, AfterValidator(check_cron)]
Heartbeat = Annotated[str, matching(r"(https?://|\$\{)\S+", "expected an address that begins with https://.")]
ClockTime = Annotated[
    time,
    BeforeValidator(lambda given: given.zfill(5) if isinstance(given, str) else given),
    AfterValidator(_without_zone),
]


class Schedule(Section):
    ingest: Cron = "10 * * * *"
    maps: Cron = "30 6,11,18 * * *"
    groups: Cron = "0 5 * * mon"
    summary: Cron = "0 5 2 * *"
    """Reports on last month, and on its year or fire season so far."""
    calibrate: Cron | None = None
    """By default, once a year on the first of the month in which the fire season starts."""
    deadline: ClockTime = time(12, 30)
    retry_minutes: float = Field(default=10, gt=0, le=1440)
    fresh_hours: float = Field(default=12, gt=0, le=1000)
    """A forecast is fresh if it was issued today, or no more than this long ago."""
    silent_hours: float = Field(default=48, gt=0, le=100_000)
    catch_up_days: int = Field(default=60, ge=1, le=1000)


class Alerts(Section):
    to: Texts = Field(default_factory=list, repr=False)
    """Apprise addresses. ${NAME} stands for that environment variable."""
    heartbeat: Heartbeat | None = Field(default=None, repr=False)
    """A web address that is called after each good round, for a service that notices when the calls stop."""
    fire_class: int = Field(default=4, ge=1, le=5)
    air_index: int = Field(default=4, ge=1, le=6)
    places: Texts = Field(default_factory=list)
    """The areas and stations to alert on, by id or name. By default, all."""

    @model_validator(mode="after")
    def _reaches_someone(self) -> Self:
        if not self.to and not self.heartbeat:
            raise ValueError("'to' is missing; add it, with the addresses that get the alerts.")
        return self
