"""Options and output that the commands share."""

import json
import sys
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from datetime import date
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from riskclass import progress

if TYPE_CHECKING:
    from riskclass.project import Project

DEFAULT_CONFIG = Path("riskclass.yaml")
DONE_IN_PART = 3
FIRST_YEAR, LAST_YEAR = 1800, 2200


def _parse_day(text: str) -> date:
    try:
        day = date.fromisoformat(text)
    except ValueError:
        raise typer.BadParameter(f"'{text}' is not a date such as 2024-08-11 (year-month-day).") from None
    check_year(day, text)
    return day


def check_year(day: date, text: str) -> None:
    if not FIRST_YEAR <= day.year <= LAST_YEAR:
        raise typer.BadParameter(f"{text} is not between the years {FIRST_YEAR} and {LAST_YEAR}.")


def day_option(flag: str, help_text: str) -> Any:
    return typer.Option(flag, parser=_parse_day, metavar="YYYY-MM-DD", help=help_text)


ConfigOption = Annotated[Path, typer.Option("--config", "-c", metavar="FILE", help="The config file.")]
JsonOption = Annotated[bool, typer.Option("--json", help="Print the result as one JSON document.")]
FromOption = Annotated[date | None, day_option("--from", "The first day.")]
ToOption = Annotated[date | None, day_option("--to", "The last day.")]
SchedulerOption = Annotated[
    str | None, typer.Option(metavar="ADDRESS", help="Work on the Dask cluster with this scheduler.")
]


def check_order(start: date | None, end: date | None) -> None:
    if start and end and start > end:
        raise typer.BadParameter(f"--from {start} is after --to {end}.")


@contextmanager
def working_on(
    config: Path, scheduler: str | None = None, prints: bool = False, repairs: bool = False
) -> Iterator["Project"]:
    """Open the project, and show progress while the block runs, unless it `prints` to the terminal.

    A damaged store is refused, unless the job `repairs` it.
    """
    from riskclass.project import Project
    from riskclass.store.damage import require_whole
    from riskclass.workers import on_cluster

    project = Project.open(config)
    if not repairs:
        require_whole(project.store)
    with (
        on_cluster(scheduler, [project.config.data, project.config.reports]) if scheduler else nullcontext(),
        nullcontext() if prints and sys.stdout.isatty() else progress.showing(),
    ):
        yield project


def emit(document: Any, text: str, as_json: bool) -> None:
    """Print a result. Paths and dates in the document become text; it must hold no NaN."""
    if as_json:
        text = json.dumps(document, indent=2, ensure_ascii=False, allow_nan=False, default=str)
    print(text)
