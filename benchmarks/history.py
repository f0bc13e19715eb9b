"""How the jobs grow with ten times the history, as whole processes. It needs about 3 GB of disk.

Give other numbers of stations than 50 and 500 as arguments.
"""

import sys

from harness import FORECASTS, Network, network_of, report_ceiling, report_times_as_long

REPEATS = 3


def daily_job(network: Network, seed: int) -> float:
    """New readings and a new forecast arrive; `run` stores them and maps today and the days ahead."""
    network.write_news(seed)
    return network.riskclass("run").seconds


def compare(stations: int) -> None:
    with network_of(stations) as short, network_of(stations) as long:
        short.write_history(years=1)
        long.write_history(years=10)
        for name, command in {"Backfill": "ingest", "First calibration": "calibrate"}.items():
            little, much = short.riskclass(command), long.riskclass(command)
            case = f"{name}, {stations} stations, 10 years"
            report_times_as_long(f"{case} against 1", much.seconds, little.seconds, 12)
            report_ceiling(f"{case}: peak memory", much.peak_gb, 2, "GB")
        for index in ("fdi", "fdi_drought", "fwi"):
            for network in (short, long):
                network.configure(index, FORECASTS)
                daily_job(network, seed=0)
            rounds = [(daily_job(long, seed), daily_job(short, seed)) for seed in range(1, REPEATS + 1)]
            case = f"Daily job, {index.upper()}, {stations} stations, 10 years against 1"
            report_times_as_long(case, *map(min, zip(*rounds, strict=True)), 1.2)


if __name__ == "__main__":
    for count in map(int, sys.argv[1:] or (50, 500)):
        compare(count)
