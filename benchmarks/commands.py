"""Every command and daemon job as a whole process, cold and warm, with its peak memory.

Give numbers of stations as arguments; the default is `1 50`. Each has ten years of hourly weather and
three of pollutants, and 500 need about 5 GB of disk. Cold is the first run, with nothing stored, cached or
compiled for it. To time only some parts, name them too: ingest, fdi, fwi, daemon, desk, verify, air.
"""

import os
import sys
from collections.abc import Callable
from datetime import timedelta
from functools import partial

import numpy as np
from harness import FORECASTS, TODAY, YESTERDAY, Network, Usage, join, network_of

from riskclass.sample.pollution import pollution
from riskclass.sample.readings import Sample

YEARS, AIR_YEARS = 10, 3
FEWEST_TO_GROUP = 10
AIR_SOURCE = "  - {type: file, name: air, path: air/*.csv, timezone: UTC}\n"


def row(network: Network, case: str, run: Callable[[], Usage], before: Callable[[int], object] = int) -> None:
    uses = []
    for attempt in (1, 2):
        before(attempt)
        uses.append(run())
    times = " | ".join(f"{use.seconds:.2f} ({use.cpu_seconds:.2f})" for use in uses)
    peak = max(use.peak_gb for use in uses)
    print(f"| {len(network.stations)} | {case} | {times} | {peak:.2f} |", flush=True)


def command(network: Network, line: str, note: str = "") -> None:
    row(network, f"`{line}`{note}", partial(network.riskclass, *line.split()))


def time_ingest(network: Network) -> None:
    files = network.write_history(YEARS)
    command(network, "ingest", ", a file a station")
    network.forget()
    join(files, network.folder / "weather/all.csv")
    command(network, "ingest", ", one file")
    command(network, "export readings")


def time_fire(network: Network, index: str) -> None:
    note = f", {index.upper()}"
    network.configure(index, FORECASTS, fire=", records: fires.csv")
    network.write_news(seed=0)
    network.riskclass("ingest")
    for line in ("calibrate", f"map --date {YESTERDAY}", "map", "export fire"):
        command(network, line, note)
    row(network, f"`run` with new readings{note}", partial(network.riskclass, "run"), network.write_news)


def time_daemon(network: Network) -> None:
    ingest = partial(network.job, "service.daemon.timetable", "read_sources(project)")
    row(network, "daemon: ingest", ingest, network.write_news)
    row(network, "daemon: maps", partial(network.job, "service.daily_maps", "make_daily_maps(project).error"))
    row(
        network,
        "daemon: summary",
        partial(network.job, "service.summaries", "summary_job(project).work(project) and None"),
    )
    for line in ("status", "check", "restore", "--help"):
        command(network, line)


def time_desk(network: Network) -> None:
    command(network, f"map --date {TODAY} --what-if wind_speed=+10")
    command(network, f"map --date {YESTERDAY} --hour 15")
    command(network, f"override --date {TODAY} --area Crete --class 5 --reason Drill --by Officer")
    for line in (
        f"export areas --from {TODAY.year - 1}-01-01",
        "export suspect",
        f"summary --year {TODAY.year - 1}",
    ):
        command(network, line)


def time_air(network: Network) -> None:
    network.write(Sample(pollution, TODAY - timedelta(365 * AIR_YEARS), YESTERDAY), "air")
    network.configure(sources=FORECASTS + AIR_SOURCE, sections="air: {}")
    command(network, "ingest", ", pollutants")
    for line in ("export air", "summary", "trends", "trends --normalise --pollutant no2"):
        command(network, line)
    if len(network.stations) >= FEWEST_TO_GROUP:
        groups = partial(network.job, "products.groups.jobs.due", "report_due(project) and None")
        row(network, "daemon: groups", groups)
        command(network, "groups")
        command(network, "cluster stations.csv --id id")


def write_fires(network: Network) -> None:
    random, count = np.random.default_rng(0), 50 * YEARS * len(network.stations)
    days = np.datetime64(YESTERDAY) - random.integers(365 * YEARS, size=count)
    places = random.choice([station.id for station in network.stations], count)
    rows = map("{},{},{:.1f}".format, days, places, random.lognormal(0, 2, count))
    (network.folder / "fires.csv").write_text("\n".join(["date,station,area_ha", *rows]))


PARTS = {
    "ingest": time_ingest,
    "fwi": partial(time_fire, index="fwi"),
    "fdi": partial(time_fire, index="fdi"),  # Last, since the desk maps an hour, and FWI has none.
    "daemon": time_daemon,
    "desk": time_desk,
    "verify": partial(command, line="verify"),
    "air": time_air,
}


def main(sizes: list[int], parts: list[str]) -> None:
    print("| Stations | Command | Cold: s (CPU s) | Warm: s (CPU s) | Peak GB |")
    for stations in sizes:
        with network_of(stations) as network:
            os.environ["NUMBA_CACHE_DIR"] = str(network.folder / "compiled")
            write_fires(network)
            if "ingest" not in parts:
                network.write_history(YEARS)
            for part in parts:
                if part not in ("ingest", "fdi", "fwi") and not (network.folder / "reports").exists():
                    network.configure("fdi", FORECASTS, fire=", records: fires.csv")
                    network.write_news(seed=0)
                    network.riskclass("run")
                PARTS[part](network)


if __name__ == "__main__":
    given = sys.argv[1:]
    main(
        [int(word) for word in given if word.isdigit()] or [1, 50],
        [part for part in PARTS if part in given] or list(PARTS),
    )
