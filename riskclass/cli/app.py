"""The `riskclass` command."""

import atexit
import gc
import io
import logging
import os
import sys
from typing import Annotated

import typer

from riskclass import __version__
from riskclass.cli import cluster, desk, jobs, periods, start
from riskclass.errors import describe, exit_status_of
from riskclass.redaction import redact_logs

_LIBRARY_SETTINGS = {
    "PYDANTIC_DISABLE_PLUGINS": "1",  # It would search every installed package for them.
    "ARROW_DEFAULT_MEMORY_POOL": "system",  # Then NumPy can reuse what Arrow frees.
    # Their idle threads would spin on the cores that ours need.
    "OMP_WAIT_POLICY": "passive",
    "OPENBLAS_THREAD_TIMEOUT": "20",
}

app = typer.Typer(
    no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False, rich_markup_mode=None
)

# In the order that help lists them.
for command in (
    *(start.demo, start.init, jobs.ingest, jobs.calibrate, jobs.map_, jobs.run),
    *(desk.override, desk.release),
    *(periods.summary, periods.trends),
    *(cluster.groups, cluster.cluster, jobs.verify, jobs.export, jobs.daemon, jobs.status),
    *(jobs.check, jobs.restore),
):
    app.command(command.__name__.removesuffix("_"))(command)


def _print_version(wanted: bool) -> None:
    if wanted:
        print(f"riskclass {__version__}")
        raise typer.Exit


@app.callback()
def _options(
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, is_eager=True, help="Show the version.")
    ] = False,
) -> None:
    """Fire danger classes and air-quality station groups from your own stations."""


def tune_process() -> None:
    """Call it before the numeric libraries are loaded."""
    for name, value in _LIBRARY_SETTINGS.items():
        os.environ.setdefault(name, value)
    gc.set_threshold(50_000)  # Loading the libraries would otherwise set off hundreds of idle sweeps.
    atexit.register(gc.freeze)  # Spares a last sweep through all that the libraries have loaded.


def main(arguments: list[str] | None = None) -> None:
    for stream in (sys.stdout, sys.stderr):
        # A terminal that lacks a letter, such as µ, must not stop the job, and a file must keep it.
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding=None if stream.isatty() else "utf-8", errors="backslashreplace")
    redact_logs()
    logging.basicConfig(format="%(message)s")
    logging.getLogger("riskclass").setLevel(logging.INFO)
    tune_process()
    try:
        app(arguments, prog_name="riskclass")
    except Exception as error:
        print(f"Error: {describe(error)}", file=sys.stderr)
        sys.exit(exit_status_of(error))
