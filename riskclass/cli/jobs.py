"""The commands that work on a configured project: reading, publishing, verifying, running unattended."""

import sys
from contextlib import nullcontext
from datetime import date, timedelta
from functools import partial
from typing import Annotated, NoReturn

import typer

from riskclass.cli.common import (
    DEFAULT_CONFIG,
    DONE_IN_PART,
    ConfigOption,
    FromOption,
    JsonOption,
    SchedulerOption,
    ToOption,
    check_order,
    day_option,
    emit,
    working_on,
)
from riskclass.errors import InputError, NoDataError, suggest
from riskclass.products.interface import Selection, Table
from riskclass.products.registry import table_owners

MAX_DAYS = 20_000
DAYS_WORTH_PROCESSES = 12

_STORE_TABLES = ("readings", "suspect")
_SUBJECTS = [*_STORE_TABLES, *table_owners()]
_SUBJECTS_HELP = (
    "Readings, those set aside or doubted, daily fire danger, the areas' daily classes, "
    "the record of officers' decisions, yearly air statistics, or daily or monthly air means."
)

_DAY_HELP = "The day to map. By default, today and the days ahead."
DateOption = Annotated[date | None, day_option("--date", _DAY_HELP)]


def calibrate(
    start: FromOption = None,
    end: ToOption = None,
    scheduler: SchedulerOption = None,
    config: ConfigOption = DEFAULT_CONFIG,
    as_json: JsonOption = False,
) -> None:
    """Fit and save the fire class limits, with a report."""
    from riskclass.products.fire.jobs.calibrate import calibrate

    check_order(start, end)
    with working_on(config, scheduler) as project:
        result = calibrate(project, start, end)
    emit(result.as_json(), result.as_text(), as_json)


def map_(
    day: DateOption = None,
    hour: Annotated[
        int | None,
        typer.Option(min=0, max=23, metavar="H", help="Map fire danger at this hour of the clock."),
    ] = None,
    what_if: Annotated[
        list[str] | None,
        typer.Option(
            metavar="NAME=+N",
            help="A scenario, apart from the published maps: add to wind_speed (km/h), temperature (°C) "
            "or humidity (points). Repeat it for several.",
        ),
    ] = None,
    start: FromOption = None,
    end: ToOption = None,
    scheduler: SchedulerOption = None,
    config: ConfigOption = DEFAULT_CONFIG,
    as_json: JsonOption = False,
) -> None:
    """Make the maps and bulletins of a day, or of a span of days."""
    from riskclass.service.publish import Published, publish
    from riskclass.service.site import refresh_existing_site
    from riskclass.workers import on_processes

    days = _days(day, start, end)
    if what_if and (start or hour is not None):
        raise typer.BadParameter("--what-if maps one whole day. Leave out --hour, --from and --to.")
    is_long = len(days or ()) >= DAYS_WORTH_PROCESSES and not scheduler
    drawing = on_processes("riskclass.products.fire.jobs.publish") if is_long else nullcontext()
    with working_on(config, scheduler) as project, drawing:
        if what_if:
            from riskclass.products.fire.jobs.scenario import map_scenario, parse_shifts

            made = map_scenario(project, day or project.today(), parse_shifts(what_if))
            published = Published([made], notes=["This is a scenario. It is not published or alerted on."])
        else:
            published = publish(project, days, hour)
        site = None if what_if else refresh_existing_site(project)  # With no map, a day may be withdrawn.
    if not published.maps:
        _give_up(published.failures, published.exit_status)
    emit(published.as_json(), published.as_text(), as_json)
    if published.failures or (site and site.error):
        raise typer.Exit(DONE_IN_PART)


def run(
    day: DateOption = None,
    scheduler: SchedulerOption = None,
    config: ConfigOption = DEFAULT_CONFIG,
    as_json: JsonOption = False,
) -> None:
    """Ingest, calibrate if need be, and publish all that is due."""
    from riskclass.service.run import run

    with working_on(config, scheduler, repairs=True) as project:
        ran = run(project, day)
    emit(ran.as_json(), ran.as_text(), as_json)
    if not ran.published.maps:
        _give_up(["No map could be made.", *ran.failures], ran.exit_status)
    if ran.failures:
        raise typer.Exit(DONE_IN_PART)


def _give_up(reasons: list[str], exit_status: int) -> NoReturn:
    kind = InputError if exit_status == InputError.exit_status else NoDataError
    raise kind("\n".join(reasons))


def _days(day: date | None, start: date | None, end: date | None) -> list[date] | None:
    if start is None and end is None:
        return [day] if day else None
    if day or start is None or end is None:
        raise typer.BadParameter("Give either --date, or both --from and --to.")
    check_order(start, end)
    if (count := (end - start).days + 1) > MAX_DAYS:
        raise typer.BadParameter(f"That is {count:,} days; map at most {MAX_DAYS:,} at a time.")
    return [start + timedelta(step) for step in range(count)]


def ingest(
    start: FromOption = None,
    end: ToOption = None,
    again: Annotated[
        bool, typer.Option("--again", help="Read also what has been read before. Nothing stored is lost.")
    ] = False,
    scheduler: SchedulerOption = None,
    config: ConfigOption = DEFAULT_CONFIG,
    as_json: JsonOption = False,
) -> None:
    """Read the sources into the store."""
    from riskclass.quality.summary import UNCHECKED_NOTE, has_unchecked_readings
    from riskclass.service.check import repairing
    from riskclass.service.ingest.job import forget_what_was_read, ingest, mismatch_of

    check_order(start, end)
    with working_on(config, scheduler, repairs=True) as project:
        if again:
            repairing(forget_what_was_read, project)
        results = repairing(partial(ingest, start=start, end=end), project, reads_sources=True)
        notes = [UNCHECKED_NOTE] if has_unchecked_readings(project.store.log) else []
        mismatch = mismatch_of(project, results)
    text = "\n".join([*(result.as_text() for result in results), *notes])
    emit({"sources": [result.as_json() for result in results]}, text, as_json)
    if mismatch:
        print(mismatch, file=sys.stderr)
    if mismatch or any(result.error for result in results):
        raise typer.Exit(DONE_IN_PART)


def export(
    subject: Annotated[str, typer.Argument(metavar="|".join(_SUBJECTS), help=_SUBJECTS_HELP)],
    start: FromOption = None,
    end: ToOption = None,
    source: Annotated[str | None, typer.Option(metavar="NAME", help="Readings of this source alone.")] = None,
    forecasts: Annotated[
        bool, typer.Option("--forecasts", help="Also the fire days that maps take from model weather.")
    ] = False,
    marks: Annotated[
        bool, typer.Option("--marks", help="Also columns that say what each fire value rests on.")
    ] = False,
    scheduler: SchedulerOption = None,
    config: ConfigOption = DEFAULT_CONFIG,
    as_json: JsonOption = False,
) -> None:
    """Print a table as CSV."""
    from riskclass.render.tables import write_table
    from riskclass.service.readings import READING_COLUMNS, SUSPECT_COLUMNS, reading_tables, suspect_table

    check_order(start, end)
    product = table_owners().get(subject)
    table = (
        product.tables[subject]
        if product
        else Table(SUSPECT_COLUMNS if subject == "suspect" else READING_COLUMNS)
    )
    if not product and subject not in _STORE_TABLES:
        raise typer.BadParameter(f"There is no table '{subject}'. {suggest(subject, _SUBJECTS)}")
    if source and subject != "readings":
        raise typer.BadParameter("--source goes with `export readings`.")
    if forecasts and not table.has_forecasts:
        raise typer.BadParameter(f"`export {subject}` has no forecasts. Leave out --forecasts.")
    if marks and not table.mark_columns:
        raise typer.BadParameter(f"`export {subject}` has no marks. Leave out --marks.")
    selection = Selection(start, end, forecasts=forecasts, marks=marks)
    with working_on(config, scheduler, prints=True) as project:
        if product:
            rows = product.rows(subject, project, selection)
        elif subject == "suspect":
            rows = [suspect_table(project, start, end)]
        else:
            rows = reading_tables(project, start, end, source)
        write_table(sys.stdout, table.columns_of(selection), rows, as_json)


def verify(
    start: FromOption = None,
    end: ToOption = None,
    search: Annotated[
        bool,
        typer.Option("--search", help="Also try hundreds of blends, memories and ways of setting limits."),
    ] = False,
    list_official: Annotated[
        bool,
        typer.Option("--list-official", help="Only print the official classes as they are read, as CSV."),
    ] = False,
    scheduler: SchedulerOption = None,
    config: ConfigOption = DEFAULT_CONFIG,
    as_json: JsonOption = False,
) -> None:
    """Test the classes against fires and official classes, a year at a time."""
    check_order(start, end)
    if list_official:
        from riskclass.products.fire.jobs import records

        with working_on(config, prints=True) as project:
            records.list_official(project, sys.stdout, start, end, as_json)
        return

    from riskclass.products.fire.jobs import verify as job

    with working_on(config, scheduler) as project:
        verified = job.verify(project, start, end, search)
    emit(verified.as_json(), verified.as_text(), as_json)


def daemon(
    scheduler: SchedulerOption = None, config: ConfigOption = DEFAULT_CONFIG, as_json: JsonOption = False
) -> None:
    """Ingest, calibrate, publish and alert on a schedule, until stopped."""
    from riskclass.project import Project
    from riskclass.service.daemon.service import serve

    serve(Project.open(config), scheduler)
    if as_json:
        emit({"daemon": "stopped"}, "", as_json)


def status(config: ConfigOption = DEFAULT_CONFIG, as_json: JsonOption = False) -> None:
    """Show how jobs, sources and stations are faring. Exits with 1 when unhealthy."""
    from riskclass.project import Project
    from riskclass.service.status import status

    found = status(Project.open(config))
    emit(found.as_json(), found.as_text(), as_json)
    if found.problems:
        raise typer.Exit(1)


def check(
    repair: Annotated[
        bool, typer.Option("--repair", help="Set damaged files aside, and rebuild or read again what can be.")
    ] = False,
    config: ConfigOption = DEFAULT_CONFIG,
    as_json: JsonOption = False,
) -> None:
    """Test every file of the store. Exits with 1 when one is damaged."""
    from riskclass.service.check import check

    with working_on(config, repairs=True) as project:
        checked = check(project, repair)
    emit(checked.as_json(), checked.as_text(), as_json)
    if not checked.is_whole:
        raise typer.Exit(1)
    if checked.failures:
        raise typer.Exit(DONE_IN_PART)


def restore(
    name: Annotated[
        str | None, typer.Argument(help="The set to put back. Without it, the sets are listed.")
    ] = None,
    station: Annotated[str | None, typer.Option(metavar="ID", help="Only this station's readings.")] = None,
    config: ConfigOption = DEFAULT_CONFIG,
    as_json: JsonOption = False,
) -> None:
    """Get back readings that a correction withdrew or replaced."""
    from riskclass.service.restore import list_sets, restore

    with working_on(config) as project:
        report = restore(project, name, station) if name else list_sets(project)
    emit(report.document, report.text, as_json)
