"""What reports say of the checks. `status` has it from the run log alone. No numeric library is loaded."""

from dataclasses import dataclass
from datetime import UTC, datetime, timedelta

from riskclass.store.log import RunLog, Topic

UNCHECKED_NOTE = (
    "The new readings have not been checked for faulty sensors yet. The next command that uses them "
    "does that first, as does `riskclass export suspect`."
)


@dataclass(frozen=True)
class Suspect:
    """A stretch of a sensor's readings that a check, or the user, has set aside or doubted."""

    station: str
    variable: str
    first: datetime
    last: datetime
    """Both are included, and in the station's standard time, whose dates `exclude` and `keep` take."""
    reason: str
    set_aside: bool
    period: int = 0
    """The seconds that a reading covers, if the source says."""

    @property
    def end(self) -> datetime:
        """For means: `last` is the start of the last one, or else the last second of a day."""
        return self.last + timedelta(seconds=1 if self.last.second == 59 else self.period or 3600)

    def as_json(self) -> dict[str, object]:
        return {
            "station": self.station,
            "variable": self.variable,
            "from": self.first.astimezone(UTC).isoformat(),
            "to": self.last.astimezone(UTC).isoformat(),
            "reason": self.reason,
            "set_aside": self.set_aside,
        }

    def __str__(self) -> str:
        reason = self.reason if self.set_aside else f"doubtful: {self.reason}"
        return f"{self.station} {self.variable} ({reason}, {self.first:%Y-%m-%d} to {self.last:%Y-%m-%d})"


SUSPECT = Topic("suspect", list[Suspect])
_CHECKS = Topic("checks", bool)


def has_unchecked_readings(log: RunLog) -> bool:
    """Whether readings have arrived since the suspect sensors were listed."""
    return log.recall(_CHECKS).get("due", False)


def note_unchecked_readings(log: RunLog, are_any: bool) -> None:
    if has_unchecked_readings(log) != are_any:
        log.remember(_CHECKS, {"due": are_any})


def suspect_sensors(log: RunLog) -> list[Suspect]:
    """The sensors in which the checks have found a fault, the latest first."""
    return sorted(log.recall(SUSPECT).get("sensors", []), key=lambda one: one.last, reverse=True)
