"""The commands that a new user starts with: `init` and `demo`."""

import shlex
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from riskclass import progress
from riskclass.cli.common import DEFAULT_CONFIG, DONE_IN_PART, ConfigOption, JsonOption, emit

if TYPE_CHECKING:
    from riskclass.service.init.job import Started

SERVICES = ("iem", "open-meteo", "eea")


def init(
    preset: Annotated[
        str | None,
        typer.Argument(
            help="greece (live services), or own-files, which is the default.", show_default=False
        ),
    ] = None,
    country: Annotated[
        str | None,
        typer.Option(
            metavar="CODE", help="Find this country's stations online. With --from, only set the region."
        ),
    ] = None,
    table: Annotated[
        Path | None,
        typer.Option("--from", metavar="FILE", help="Draft the source from a table of your readings."),
    ] = None,
    encoding: Annotated[
        str | None, typer.Option(metavar="NAME", help="The --from file's encoding, such as cp1253.")
    ] = None,
    url: Annotated[
        list[str] | None,
        typer.Option(metavar="SERVICE=URL", help="Use another server for iem, open-meteo or eea."),
    ] = None,
    config: ConfigOption = DEFAULT_CONFIG,
    as_json: JsonOption = False,
) -> None:
    """Write a commented config and its station list."""
    if preset and (country or table):
        raise typer.BadParameter("Give a preset, or --country or --from, but not both.")
    urls = dict(map(_service_url, url or []))
    with progress.showing():
        if table:
            from riskclass.service.init.from_table import init_from

            started = init_from(config, table, country, encoding)
        elif country:
            from riskclass.service.init.country import init_country

            started = init_country(config, country, urls)
        else:
            from riskclass.service.init.job import OWN_FILES, init_preset

            started = init_preset(config, (preset or OWN_FILES).casefold(), urls)
    emit(vars(started), _describe(started), as_json)
    for error in started.errors:
        print(f"Error: {error} To try again, delete both files.", file=sys.stderr)
    if started.errors:
        raise typer.Exit(DONE_IN_PART)


def _service_url(given: str) -> tuple[str, str]:
    from riskclass.config.services import check_url

    service, _, url = given.partition("=")
    try:
        if service not in SERVICES:
            raise ValueError(f"expected SERVICE=URL, where SERVICE is one of {', '.join(SERVICES)}.")
        return service, check_url(url)
    except ValueError as error:
        raise typer.BadParameter(str(error), param_hint="--url") from None


def _describe(started: "Started") -> str:
    option = "" if started.config == DEFAULT_CONFIG else f" -c {shlex.quote(str(started.config))}"
    wrote = f"Wrote {started.config}. Its station list is {started.stations}."
    lines = [wrote, *(f"- {step}" for step in started.to_do)]
    if started.questions:
        lines.append(f"Answer these in {started.config}, in place of each TODO:")
        lines += [f"- {question}" for question in started.questions]
    return "\n".join([*lines, f"{'Then' if len(lines) > 1 else 'Next'}: riskclass run{option}"])


def demo(
    out: Annotated[Path, typer.Option(metavar="DIR", help="The folder to work in.")] = Path("riskclass-demo"),
    as_json: JsonOption = False,
) -> None:
    """Make every product offline, from a synthetic sample."""
    from riskclass.cli.demo import demo

    with progress.showing():
        result = demo(out.expanduser().absolute())
    emit(result.as_json(), result.as_text(), as_json)
    if result.ran.failures:
        raise typer.Exit(DONE_IN_PART)
