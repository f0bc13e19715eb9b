"""Air quality as the service sees it. Each method imports what it needs, since `status` loads this."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from datetime import date
from typing import TYPE_CHECKING, ClassVar

from riskclass.i18n import N_, _
from riskclass.products import interface
from riskclass.products.air import AIR_COLUMNS, MEAN_COLUMNS
from riskclass.variables import ALL_POLLUTANTS, VARIABLES

if TYPE_CHECKING:
    import pandas as pd

    from riskclass.config.looks import Looks
    from riskclass.config.root import Config
    from riskclass.config.schedule import Alerts
    from riskclass.project import Project
    from riskclass.render.site.content import Current, Level, Section


class AirQuality(interface.DailyProduct):
    name = "air"
    variables = ALL_POLLUTANTS
    folders: ClassVar = {"summary": N_("Summaries"), "trends": N_("Trends")}
    tables: ClassVar = {
        name: interface.Table(columns) for name, columns in {"air": AIR_COLUMNS, **MEAN_COLUMNS}.items()
    }
    short_title = N_("Air")
    alert_title = N_("Air quality {level} ({name}) on {day}")
    no_map_title = N_("No air quality map for {day}")
    level_key = "index"

    def rows(self, table: str, project: Project, selection: interface.Selection) -> Iterable[pd.DataFrame]:
        from riskclass.products.air.jobs.statistics import mean_tables, statistics_tables

        if table in MEAN_COLUMNS:
            return mean_tables(table, project, selection)
        return statistics_tables(project, selection.start, selection.end, selection.stations)

    def summarise(self, project: Project, request: interface.SummaryRequest) -> interface.Report:
        from riskclass.products.air.jobs.summary import summarise_air

        return summarise_air(project, request)

    def levels(self, config: Config) -> list[Level]:
        from riskclass.products.air.index import EUROPEAN, index_for
        from riskclass.products.air.report.site import band_levels

        return band_levels(index_for(config.air) if config.air else EUROPEAN)

    def alert_level(self, alerts: Alerts) -> int:
        return alerts.air_index

    def places(self, summary: interface.Summary, looks: Looks) -> list[interface.RatedPlace]:
        return [
            interface.RatedPlace(
                f"station {station['station']}",
                f"{station['name']} ({_cause(station)})",
                station["index"],
                station["band"],
            )
            for station in summary["stations"]
            if station["index"]
        ]

    def plan(self, project: Project, days: Sequence[date] | None, hour: int | None) -> interface.Plan:
        from riskclass.products.air.jobs.publish import last_air_day, publish_air

        if days is None:
            last = last_air_day(project)
            ahead = [day for day in project.days_ahead() if last and day <= last]
            days = interface.default_days(project, ahead, last)
        return interface.day_by_day(project, days, publish_air)

    def daily_section(self, project: Project, current: Current) -> Section | None:
        from riskclass.products.air.jobs.site import air_section

        return air_section(project, current)

    def marks(self, summary: interface.Summary) -> list[str]:
        bases = {station["basis"] for station in summary["stations"]}
        found = {"part": summary.get("measured_until"), "model": bases & {"model", "mixed"}}
        return [mark for mark, applies in found.items() if applies]


def _cause(station: interface.Summary) -> str:
    label = VARIABLES[station["pollutant"]].label
    if station.get("aqi") is not None:
        label += f", AQI {station['aqi']}"
    return f"{label}, {_('in doubt')}" if station.get("doubtful") else label
