"""`riskclass ingest` against plain copies from CSV to Parquet, all as whole processes.

The peers check nothing, write one file, and do not wait for the disk.
"""

from compileall import compile_dir
from pathlib import Path
from tempfile import mkdtemp

import numpy as np
import pandas as pd
from harness import Network, Usage, join, network_of, report_ceiling, report_times_as_long

import riskclass

STATIONS, YEARS, REPEATS = 61, 10, 3
OPEN_THE_CONFIG = """
import riskclass.cli.app
from riskclass.cli.common import DEFAULT_CONFIG
from riskclass.project import Project
Project.open(DEFAULT_CONFIG)
"""
INGEST_AND_CHECK_SENSORS = """
from riskclass.service.ingest import job
job.MOST_CHECKED_AT_ONCE = float("inf")
import riskclass.cli.app
riskclass.cli.app.main(["ingest"])
"""
BARE_PANDAS = """
import pandas
table = pandas.read_csv("weather/all.csv")
table["time"] = pandas.to_datetime(table["time"])
table.to_parquet("pandas.parquet")
"""
# At its fastest: it is told the types, and may write the rows in any order.
DUCKDB = """
import duckdb
duckdb.connect(config={"preserve_insertion_order": False}).execute('''
    SET enable_progress_bar = false;
    COPY (FROM read_csv('weather/*.csv', auto_detect = false, header = true, columns = {
        station: 'VARCHAR', time: 'TIMESTAMP',
        temperature: 'DOUBLE', humidity: 'DOUBLE', wind_speed: 'DOUBLE', rain: 'DOUBLE'
    })) TO 'duckdb.parquet'
''')
"""


def best(runs: list[Usage]) -> Usage:
    return Usage(*np.min(runs, axis=0))


def report_against_duckdb(case: str, ours: Usage, duckdb: Usage) -> None:
    times = f"{ours.seconds:.3g} s against {duckdb.seconds:.3g} s"
    work = f"{ours.cpu_seconds:.3g} against {duckdb.cpu_seconds:.3g} CPU s; {ours.peak_gb:.1f} GB"
    ratio = ours.seconds / duckdb.seconds
    report_ceiling(f"{case}, against DuckDB", ratio, 1.5, "times as long", f"{times} ({work})")


def set_store_aside(network: Network) -> None:
    """Just after a store is deleted, ext4 can be slow to make files, which no first ingest meets."""
    if (store := network.folder / "data").exists():
        store.rename(Path(mkdtemp(dir=network.folder), "data"))


def time_ingest(network: Network) -> tuple[Usage, Usage]:
    """Ours and DuckDB's, once it is sure that both have the same readings."""
    ours, duckdb = [], []
    for _ in range(REPEATS):
        set_store_aside(network)
        ours.append(network.riskclass("ingest"))
        duckdb.append(network.python("-c", DUCKDB))
    copied = pd.read_parquet(network.folder / "duckdb.parquet", columns=["station", "time", "temperature"])
    store = network.project.store.readings
    for station, rows in copied.groupby("station"):
        (stored,) = store.read(station, ["temperature"])
        assert np.array_equal(stored.value, rows.sort_values("time")["temperature"])
    return best(ours), best(duckdb)


def one_large_file() -> None:
    with network_of(STATIONS) as network:
        join(network.write_history(YEARS), path := network.folder / "weather/all.csv")
        case = f"`ingest` of {path.stat().st_size / 1e6:.0f} MB"
        ours, duckdb = time_ingest(network)
        rounds = []
        for _ in range(2):
            set_store_aside(network)
            scripts = INGEST_AND_CHECK_SENSORS, BARE_PANDAS, OPEN_THE_CONFIG
            runs = [network.python("-c", script) for script in scripts]
            rounds.append([*runs, network.riskclass("ingest"), network.riskclass("--version")])
    whole, pandas, config, again, version = map(best, zip(*rounds, strict=True))
    report_against_duckdb(f"{case}, checked and durable", ours, duckdb)
    report_against_duckdb(f"{case} with the sensor checks that it leaves for later", whole, duckdb)
    report_times_as_long(f"{case}, against bare pandas", ours.seconds, pandas.seconds, 1.5)
    for name, start_up in (("`--version`", version), ("opening the config", config)):
        beyond = again.seconds - start_up.seconds
        report_times_as_long(f"{case} unchanged, beyond {name}", beyond, pandas.seconds, 0.1)


def small_files(stations: int, files_each: int) -> None:
    """A year of each station. The sensor checks run too."""
    with network_of(stations) as network:
        for path in network.write_history(1):
            header, *rows = path.read_bytes().splitlines(keepends=True)
            for number, part in enumerate(np.array_split(np.array(rows, object), files_each)):
                path.with_stem(f"{path.stem}-{number:02}").write_bytes(b"".join([header, *part]))
            path.unlink()
        sizes = [path.stat().st_size for path in network.folder.glob("weather/*")]
        case = f"`ingest` of {len(sizes)} × {np.mean(sizes) / 1e3:.0f} kB"
        report_against_duckdb(case, *time_ingest(network))


def main() -> None:
    compile_dir(Path(riskclass.__file__).parent, quiet=1)  # As pip has done for the peers.
    one_large_file()
    small_files(stations=30, files_each=12)
    small_files(stations=1, files_each=1)


if __name__ == "__main__":
    main()
