"""Fire danger as the service sees it. Each method imports what it needs, since `status` loads this."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from datetime import date, datetime
from pathlib import Path
from typing import TYPE_CHECKING, ClassVar

from riskclass.i18n import N_, _, format_day
from riskclass.products import interface
from riskclass.products.fire import VARIABLES

if TYPE_CHECKING:
    import pandas as pd

    from riskclass.config.looks import Looks
    from riskclass.config.root import Config
    from riskclass.config.schedule import Alerts
    from riskclass.products.period import ReportPeriod
    from riskclass.project import Project
    from riskclass.render.site.content import Current, Level, Section

OLD_CALIBRATION_DAYS = 2 * 365


class FireDanger(interface.DailyProduct):
    name = "fire"
    variables = VARIABLES
    report_name = "calibration"
    folders: ClassVar = {
        "summary": N_("Summaries"),
        "calibration": N_("Calibration"),
        "verification": N_("Verification"),
        "terrain": N_("Terrain"),
    }
    short_title = N_("Fire")
    alert_title = N_("Fire danger {level} ({name}) on {day}")
    no_map_title = N_("No fire danger map for {day}")
    old_forecast_title = N_("The fire danger map for {day} uses an old forecast")
    level_key = "highest_class"
    other_files = ("risk.*",)
    has_hour_maps = True
    takes_overrides = True
    tables: ClassVar = {
        "fire": interface.Table(
            ("station", "date", "index", "value", "class"), ("basis", "marks"), has_forecasts=True
        ),
        "areas": interface.Table(("area", "date", "class"), ("name", "computed_class", "marks")),
        "overrides": interface.Table(
            ("time", "by", "date", "action", "area", "name", "class", "computed_class", "text")
        ),
    }

    def prepare(self, project: Project) -> interface.Report | None:
        from riskclass.products.fire.jobs.calibrate import calibrate_if_needed

        return calibrate_if_needed(project)

    def job(self, project: Project) -> interface.Job | None:
        from riskclass.products.fire.jobs.calibrate import recalibration

        return recalibration(project)

    def health(self, project: Project) -> interface.Health:
        from riskclass.products.fire.jobs.waiting import waiting_refit

        latest, fire = project.store.calibrations.latest(), project.config.fire
        if latest is None:
            problems = ["There is no calibration."] if fire else []
            return interface.Health(problems, document={"calibration": None})
        number, age = latest["number"], (project.now() - datetime.fromisoformat(latest["created"])).days
        refit = waiting_refit(project, number)
        waiting = {"waiting_refit": refit.as_json()} if refit else {}
        is_overdue = fire and fire.limits.needs_history and age > OLD_CALIBRATION_DAYS
        return interface.Health(
            ["The calibration is over two years old."] if is_overdue else [],
            [f"Calibration {number}: {age} days old", *([refit.as_text()] if refit else [])],
            {"calibration": {"number": number, "age_days": age, **waiting}},
        )

    def rows(self, table: str, project: Project, selection: interface.Selection) -> Iterable[pd.DataFrame]:
        from riskclass.products.fire.jobs import areas, export

        makers = {"fire": export.fire_tables, "areas": areas.area_tables, "overrides": areas.decision_tables}
        return makers[table](project, selection)

    def summarise(self, project: Project, request: interface.SummaryRequest) -> interface.Report:
        from riskclass.products.fire.jobs.summary import summarise_fire

        return summarise_fire(project, request)

    def periods_to_summarise(self, config: Config, month: ReportPeriod) -> list[ReportPeriod]:
        """The month and its season, if it lies in one."""
        from riskclass.products.fire.season import season_of

        season = config.fire and season_of(month, config.fire.season)
        return [month, season] if season else []

    def events_on(self, project: Project, days: Sequence[date]) -> dict[date, str]:
        from riskclass.products.fire.jobs.summary import events_on

        return events_on(project, days)

    def levels(self, config: Config) -> list[Level]:
        from riskclass.products.fire.report.classes import danger_classes
        from riskclass.render.site.content import Level

        return [Level(each.number, each.colour, each.name) for each in danger_classes(config.looks)]

    def alert_level(self, alerts: Alerts) -> int:
        return alerts.fire_class

    def places(self, summary: interface.Summary, looks: Looks) -> list[interface.RatedPlace]:
        """The areas, and each station that is worse off than its area."""
        from riskclass.products.fire.report.classes import danger_classes
        from riskclass.products.fire.report.words import qualified

        names = [each.name for each in danger_classes(looks)]
        # An officer's class stands for the area's stations too.
        area_classes = {
            area["id"]: len(names) if area.get("override") else area["class"] or 0
            for area in summary["areas"]
        }
        places = [
            interface.RatedPlace(f"area {area['id']}", qualified(area), level, names[level])
            for area in summary["areas"]
            if (level := area["class"])
        ]
        for station in summary["stations"]:
            level = station["class"] or 0
            if level > area_classes.get(station["area"], 0):
                label = qualified(station, _("station"))
                places.append(interface.RatedPlace(f"station {station['id']}", label, level, names[level]))
        return places

    def firm_places(self, project: Project, day_map: interface.DayMap) -> list[interface.RatedPlace]:
        """The areas that an officer has touched; and every place, once no forecast has a say.

        A class that is only "at least" so high is no sign that the danger has fallen.
        """
        from riskclass.products.fire.report.words import qualified

        summary, names = day_map.summary, [level.name for level in self.levels(project.config)]
        touched = {each.area for each in project.store.decisions.record(self.name) if each.day == day_map.day}
        is_observed = summary["forecast_issued"] is None
        places: list[tuple[str, interface.Summary, tuple[str, ...]]] = [
            ("area", each, ()) for each in summary["areas"] if is_observed or each["id"] in touched
        ]
        if is_observed:
            places += [("station", each, (_("station"),)) for each in summary["stations"]]
        return [
            interface.RatedPlace(
                f"{kind} {each['id']}",
                qualified(each, *remarks),
                each["class"] or 0,
                names[each["class"] or 0],
            )
            for kind, each, remarks in places
            if not each.get("at_least")
        ]

    def notices(self, day_map: interface.DayMap) -> Iterator[interface.Notice]:
        """For each override that the computed class has since risen above."""
        for area in day_map.summary["areas"]:
            change, computed = area["override"], area["computed_class"] or 0
            if change and computed > max(area["class"], change["computed"] or 0):
                day = format_day(day_map.day)
                title = _("The computed class of {area} on {day} is above its override")
                body = _("It is now {computed}. The map still shows class {number}, which {by} set: {reason}")
                yield interface.Notice(
                    f"{change['time']} fire {day_map.day} area {area['id']} computed {computed}",
                    title.format(area=area["name"], day=day),
                    body.format(
                        computed=computed, number=area["class"], by=change["by"], reason=change["reason"]
                    ),
                )

    def is_reviewed(self, config: Config) -> bool:
        return config.fire is not None and config.fire.review

    def computed_levels(self, summary: interface.Summary) -> dict[str, int | None]:
        return {area["id"]: area.get("computed_class", area["class"]) for area in summary.get("areas", ())}

    def officers_words(self, summary: interface.Summary) -> object:
        overrides = {area["id"]: area["override"] for area in summary["areas"] if area.get("override")}
        return overrides, summary.get("remark")

    def cancel(self, project: Project, day: date) -> Sequence[Path]:
        from riskclass.products.fire.jobs.feed import cancel

        return cancel(project, day)

    def after_issue(self, project: Project) -> None:
        from riskclass.products.fire.jobs.feed import refresh_feed

        refresh_feed(project)

    def plan(self, project: Project, days: Sequence[date] | None, hour: int | None) -> interface.Plan:
        from riskclass.products.fire.jobs.publish import plan_maps

        return plan_maps(project, days, hour)

    def daily_section(self, project: Project, current: Current) -> Section:
        from riskclass.products.fire.jobs.site import fire_section

        return fire_section(project, current)

    def marks(self, summary: interface.Summary) -> list[str]:
        from riskclass.products.fire.report.season import published_marks

        return published_marks(summary)

    def is_forecast(self, config: Config) -> bool:
        return config.expects_forecasts

    def forecast_issued(self, project: Project, day: date) -> datetime | None:
        from riskclass.products.fire.jobs.publish import forecast_issued

        return forecast_issued(project, day)
