"""The commands that look back over months and years."""

from datetime import datetime
from typing import Annotated

import typer

from riskclass.cli.common import (
    DEFAULT_CONFIG,
    DONE_IN_PART,
    FIRST_YEAR,
    LAST_YEAR,
    ConfigOption,
    FromOption,
    JsonOption,
    SchedulerOption,
    ToOption,
    check_order,
    check_year,
    emit,
    working_on,
)
from riskclass.errors import InputError, RiskclassError, suggest
from riskclass.products.interface import Selection
from riskclass.products.period import ReportPeriod
from riskclass.variables import ALL_POLLUTANTS

StationOption = Annotated[str | None, typer.Option(metavar="ID", help="This station alone, by id or name.")]


def _parse_month(text: str) -> ReportPeriod:
    try:
        first = datetime.strptime(text, "%Y-%m")
    except ValueError:
        raise typer.BadParameter(f"'{text}' is not a month such as 2024-08 (year-month).") from None
    check_year(first, text)
    return ReportPeriod(first.year, first.month)


def _parse_pollutant(text: str) -> str:
    name = text.casefold().replace(".", "")
    if name not in ALL_POLLUTANTS:
        raise typer.BadParameter(f"There is no pollutant '{text}'. {suggest(text, ALL_POLLUTANTS)}")
    return name


def summary(
    year: Annotated[
        int | None,
        typer.Option(
            min=FIRST_YEAR, max=LAST_YEAR, metavar="Y", help="A year; for fire, the season that begins in it."
        ),
    ] = None,
    month: Annotated[
        ReportPeriod | None,
        typer.Option(parser=_parse_month, metavar="YYYY-MM", help="A month. By default, last month."),
    ] = None,
    station: StationOption = None,
    scheduler: SchedulerOption = None,
    config: ConfigOption = DEFAULT_CONFIG,
    as_json: JsonOption = False,
) -> None:
    """Report on a month, or on a year and its fire season."""
    from riskclass.service.summaries import summarise

    if year and month:
        raise typer.BadParameter("Give either --year or --month.")
    with working_on(config, scheduler) as project:
        period = ReportPeriod(year) if year else month or ReportPeriod.month_before(project.today())
        made = summarise(project, period, station)
        if not made.reports:
            is_input = any(isinstance(error, InputError) for error in made.failures.values())
            raise (InputError if is_input else RiskclassError)(made.as_text())
    emit(made.as_json(), made.as_text(), as_json)
    if made.failures:
        raise typer.Exit(DONE_IN_PART)


def trends(
    normalise: Annotated[
        bool, typer.Option("--normalise", "--normalize", help="Take out the weather's part first.")
    ] = False,
    start: FromOption = None,
    end: ToOption = None,
    station: StationOption = None,
    pollutant: Annotated[
        str | None, typer.Option(parser=_parse_pollutant, metavar="NAME", help="This pollutant alone.")
    ] = None,
    scheduler: SchedulerOption = None,
    config: ConfigOption = DEFAULT_CONFIG,
    as_json: JsonOption = False,
) -> None:
    """Find whether each station's pollutants are rising or falling."""
    from riskclass.products.air.jobs.trends import report_trends

    check_order(start, end)
    with working_on(config, scheduler) as project:
        selection = Selection(start, end, [project.station_called(station).id] if station else None)
        report = report_trends(project, selection, [pollutant] if pollutant else None, normalise)
    emit(report.document, report.text, as_json)
