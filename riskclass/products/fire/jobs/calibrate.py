"""`riskclass calibrate`: fit the class limits, save them under a number, and write their report."""

import logging
from contextlib import suppress
from dataclasses import replace
from datetime import date, datetime
from functools import partial
from typing import TYPE_CHECKING

from riskclass.config.schedule import next_run
from riskclass.errors import NoDataError, from_until
from riskclass.i18n import speaking
from riskclass.products.fire.calibration.change import change_between
from riskclass.products.fire.calibration.diagnostics import Diagnostics
from riskclass.products.fire.calibration.fit import Calibrator, Group, GroupFit
from riskclass.products.fire.calibration.history import History, commonest_blank, days_needed, season_days
from riskclass.products.fire.calibration.saved import Calibration, OutdatedCalibrationError, settings_of
from riskclass.products.fire.jobs.chances import large_fire_model
from riskclass.products.fire.jobs.settings import at_its_best, fire_settings
from riskclass.products.fire.jobs.stations import (
    FIRE_WEATHER,
    WeatherStation,
    observed_days,
    weather_stations,
)
from riskclass.products.fire.jobs.waiting import WAITING_REFIT, WaitingRefit, calibrate_command, waiting_refit
from riskclass.products.fire.report.calibration.change import waiting_in_words
from riskclass.products.fire.report.calibration.output import Calibrated
from riskclass.products.interface import Job, Notice, Report
from riskclass.project import Project
from riskclass.store.records import DOUBTED_CALIBRATIONS, INCOMPLETE, MISREAD
from riskclass.workers import spread

if TYPE_CHECKING:
    import pandas as pd

log = logging.getLogger(__name__)

MOST_RECLASSED = 0.1
"""A scheduled refit that would change the class of a larger share of the days waits for the user."""
_BETTER_INDEX = (
    "Calibration %d is for %s, and the default for this data is now %s. `riskclass calibrate` moves to it. "
    "To stay, write `index: %s` under `fire`."
)


def calibrate(project: Project, start: date | None = None, end: date | None = None) -> Calibrated:
    project = at_its_best(project)
    return _save(project, _fit(project, start, end))


def _fit(project: Project, start: date | None, end: date | None) -> Diagnostics:
    fire, old = fire_settings(project), _latest(project)
    # Under other settings the old method has no claim to stay.
    in_use = old.methods if old and old.settings == settings_of(fire) else {}
    stations = weather_stations(project) if project.stations_with(FIRE_WEATHER) else {}
    history, calibrator = (_history(project, stations, start, end), Calibrator(fire, in_use=in_use))
    tasks = [
        (group, {each.id: stations[each.id] for each in group.history.stations})
        for group in calibrator.groups(history)
    ]
    fits = spread(partial(_fit_group, calibrator), tasks, "Fitting limits")
    calibration, weather = calibrator.calibration(history, fits, project.now())
    previous = change_between(old, calibration, history) if old and old.index == calibration.index else None
    calibration = calibration.model_copy(update={"chosen_period": (start, end), "previous": previous})
    calibration = calibration.model_copy(update={"large_fire": large_fire_model(project, history)})
    return Diagnostics(calibration, history, weather)


def _save(project: Project, fitted: Diagnostics) -> Calibrated:
    from riskclass.products.fire.report.calibration.pages import write_report

    calibration = fitted.calibration
    project.store.create()
    # The report goes first, so that a crash never leaves limits in use without one.
    with project.store.calibrations.adding(calibration.model_dump(mode="json")) as number:
        calibration = calibration.model_copy(update={"number": number})
        report = project.config.reports / "calibration" / f"calibration-{number}.pdf"
        with speaking(project.config.language):
            write_report(
                report, replace(fitted, calibration=calibration), fire_settings(project), project.config
            )
    project.store.log.record("job", "calibrate")
    return Calibrated(calibration, report)


def _latest(project: Project) -> Calibration | None:
    document = project.store.calibrations.latest()
    return None if document is None else Calibration.model_validate(document)


def current_calibration(project: Project) -> Calibration | None:
    """The latest calibration, or None if there has been none. It must suit today's config."""
    if (calibration := _latest(project)) is None:
        return None
    misread = project.store.log.recall(DOUBTED_CALIBRATIONS).get(MISREAD)
    calibration.require_current(fire_settings(project), weather_was_misread=misread == calibration.number)
    return calibration


def find_or_make_calibration(project: Project) -> Calibration | None:
    """The current calibration, or else a new one, saved with its report, if that needs no history."""
    if calibration := _current_or_none(project):
        return calibration
    return None if fire_settings(project).limits.needs_history else calibrate(project).calibration


def calibrate_if_needed(project: Project) -> Report | None:
    """Calibrate if there are no limits for the config's settings, or they rest on part of a backfill."""
    current, best = _current_or_none(project), at_its_best(project)
    if current is None:
        return _save(best, _refit(best)).as_report()
    if _is_incomplete(project, current) and fire_settings(project).limits.needs_history:
        with suppress(NoDataError):  # A refit that fails leaves the limits in use.
            return _save(best, _fit(best, *current.chosen_period or (None, None))).as_report()
    if (better := fire_settings(best).index_name) != current.index:
        log.warning(_BETTER_INDEX, current.number, current.index, better, current.index)
    return None


def recalibrate(project: Project) -> Report | None:
    """The scheduled refit. It keeps the user's period, and waits for them if it would reclass many days."""
    current = _current_or_none(project)
    if current is None or _is_incomplete(project, current):
        return calibrate_if_needed(project)
    fitted = _fit(project, *current.period_to_keep)
    new, change = fitted.calibration, fitted.calibration.previous
    if change is None or change.share <= MOST_RECLASSED:
        return _save(project, fitted).as_report()
    command = calibrate_command(*current.period_to_keep)
    refit = WaitingRefit(current.number, new.created, new.limits, change.share, command)
    project.store.log.save(WAITING_REFIT, refit)
    with speaking(project.config.language):
        title, body = waiting_in_words(new.limits, change, command)
    notice = Notice(f"{project.today()} fire refit {current.number}", title, body)
    return Report(f"Calibration {current.number} stays in use.", {"waiting_refit": refit.as_json()}, notice)


def _current_or_none(project: Project) -> Calibration | None:
    with suppress(OutdatedCalibrationError):
        return current_calibration(project)
    return None


def _is_incomplete(project: Project, calibration: Calibration) -> bool:
    return project.store.log.recall(DOUBTED_CALIBRATIONS).get(INCOMPLETE) == calibration.number


def _refit(project: Project) -> Diagnostics:
    """Under new settings, on the period that the user last chose, if that still holds enough days."""
    if (old := _latest(project)) and old.chosen_period and any(old.chosen_period):
        try:
            return _fit(project, *old.chosen_period)
        except NoDataError:
            log.warning("The period of calibration %d has too few days now, so all are used.", old.number)
    return _fit(project, None, None)


def recalibration(project: Project) -> Job | None:
    """By default once a year, on the first of the month in which the season starts."""
    fire = fire_settings(project)
    if not fire.limits.needs_history:
        return None
    line = project.config.schedule.calibrate or f"0 5 1 {int(fire.season[0][:2])} *"
    was_missed = False
    if latest := project.store.calibrations.latest():
        refit = waiting_refit(project, latest["number"])
        last_fit = refit.fitted if refit else datetime.fromisoformat(latest["created"])
        was_missed = next_run(line, project.zone, last_fit) <= project.now()
    return Job("calibrate", line, recalibrate, was_missed)


def _history(
    project: Project, weather: dict[str, WeatherStation], start: date | None, end: date | None
) -> History:
    fire, stations = fire_settings(project), [each.station for each in weather.values()]
    tables = spread(partial(_season_days, start, end), weather.values(), "Daily values")
    history = History.of(stations, list(tables))
    if not history.is_enough_for(fire):
        blanks = commonest_blank(observed_days(project)) if weather else ""
        period = from_until(start, end)
        advice = (
            "Widen --from and --to."
            if period
            else f"Backfill with `riskclass ingest --from {project.today().year - 3}-01-01`, first adding "
            "older files or an open-meteo source if yours do not reach back."
        )
        raise NoDataError(
            f"Fitting limits needs about a season of history: {days_needed(fire.season)} days between "
            f"{fire.season[0]} and {fire.season[1]} (`fire.season`) with a value of {fire.entry.label}. "
            f"The store has {len(history.days)}{period}.{blanks}\n"
            f"{advice} Or set the limits by hand, as a list of four numbers under `fire.limits`."
        )
    if fire.limits.method == "official":
        from riskclass.products.fire.jobs.records import official_record

        record = official_record(project, stations)
        for note in record.notes:
            log.warning("%s", note)
        history = replace(history, official=record.on(history.day))
    return history.without_empty_stations()


def _season_days(start: date | None, end: date | None, station: WeatherStation) -> "pd.DataFrame":
    return season_days(station.observed_days(), station.fire.season, start, end)


def _fit_group(calibrator: Calibrator, task: tuple[Group, dict[str, WeatherStation]]) -> GroupFit:
    group, stations = task
    return calibrator.fit_group(group, lambda station, first, last: stations[station].hours(first, last))
