"""The month or year that a summary is about."""

from calendar import isleap, monthrange
from dataclasses import dataclass
from datetime import date, timedelta
from typing import Self

from riskclass.i18n import format_day


@dataclass(frozen=True)
class ReportPeriod:
    year: int
    month: int | None = None

    @classmethod
    def month_before(cls, day: date) -> Self:
        last = day.replace(day=1) - timedelta(1)
        return cls(last.year, last.month)

    @property
    def first(self) -> date:
        return date(self.year, self.month or 1, 1)

    @property
    def last(self) -> date:
        month = self.month or 12
        return date(self.year, month, monthrange(self.year, month)[1])

    @property
    def title(self) -> str:
        return format_day(self.first, "LLLL y" if self.month else "y")

    def __str__(self) -> str:
        return f"{self.year}-{self.month:02}" if self.month else str(self.year)


def span_of(period: ReportPeriod, season: tuple[str, str]) -> tuple[date, date]:
    """A month's ends, or those of the season that begins in the year."""
    if period.month:
        return period.first, period.last

    def in_year(end: str, year: int) -> date:
        return date.fromisoformat(f"{year:04}-{'02-28' if end == '02-29' and not isleap(year) else end}")

    return in_year(season[0], period.year), in_year(season[1], period.year + (season[1] < season[0]))
