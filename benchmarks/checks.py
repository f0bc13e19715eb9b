"""What the checks add to a backfill and to a day's ingest, in CPU time of whole processes.

Give another number of stations than 50 as an argument.
"""

import sys

from harness import FORECASTS, Network, network_of, report_times_as_long
from release import release_python

REPEATS = 3
UNCHECKED = """
from riskclass.cli.app import main
from riskclass.project import Project
Project.checked = lambda self: {}
main(["ingest"])
"""
# A large ingest leaves the checks to the next command, and they count all the same.
CHECKED = """
from riskclass.cli.app import main
from riskclass.service.ingest import job
job.MOST_CHECKED_AT_ONCE = float("inf")
main(["ingest"])
"""


def backfill(network: Network, *command: str) -> float:
    network.forget()
    return network.python(*command).cpu_seconds


def daily_ingest(network: Network, seed: int) -> float:
    network.write_news(seed)
    return network.riskclass("ingest").cpu_seconds


def compare(stations: int) -> None:
    with network_of(stations) as short, network_of(stations) as long:
        short.write_history(years=1)
        long.write_history(years=10)
        commands = ("-c", UNCHECKED), ("-c", CHECKED)
        rounds = [[backfill(long, *command) for command in commands] for _ in range(REPEATS)]
        unchecked, checked = map(min, zip(*rounds, strict=True))
        case = f"Backfill, {stations} stations, 10 years, with the checks against without"
        report_times_as_long(case, checked, unchecked, 1.25)
        to_limits = long.riskclass("calibrate").cpu_seconds
        case = "The same through to its first calibration"
        report_times_as_long(case, checked + to_limits, unchecked + to_limits, 1.25)
        long.interpreter = release_python()
        released = min(backfill(long, "-m", "riskclass", "ingest") for _ in range(REPEATS))
        report_times_as_long(
            "The backfill with the checks, against the release's without", checked, released, 1.25
        )
        long.interpreter = short.interpreter
        long.forget()
        for network in (short, long):
            network.configure(sources=FORECASTS)
            daily_ingest(network, seed=0)
        days = [(daily_ingest(long, seed), daily_ingest(short, seed)) for seed in range(1, REPEATS + 1)]
        case = f"A day's ingest with the checks, {stations} stations, 10 years against 1"
        report_times_as_long(case, *map(min, zip(*days, strict=True)), 1.2)


if __name__ == "__main__":
    compare(int(sys.argv[1]) if len(sys.argv) > 1 else 50)
