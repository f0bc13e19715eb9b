"""Seeded faults in the Athens and Madrid air records, and what the checks set aside of the untouched ones.

It takes the folder of the third-party data sets, by default ../shared/data.
"""

import shutil
import sys
import time
from collections import Counter, defaultdict
from collections.abc import Callable
from pathlib import Path
from tempfile import TemporaryDirectory

from riskclass.project import Project

sys.path.insert(0, str(Path(__file__).parents[1]))
from tests.support.air_faults import FAULTS, trial, untouched
from tests.support.commands import riskclass
from tests.support.real_networks import ATHENS, MADRID, ingested

NETWORKS = {
    "Athens": (ATHENS, (2016, 2020), range(300, 308)),
    "Madrid": (MADRID, (2016, 2016), range(300, 316)),
}
OUTCOMES = ("right", "lower bound", "in doubt", "unaided")


def report(name: str, config: Path, years: tuple[int, int], seeds: range) -> None:
    aside, doubtful = untouched(Project.open(config))
    print(f"\n{name}, untouched: {aside:.3%} set aside, {doubtful:.3%} in doubt")
    totals = defaultdict(Counter)
    for seed in seeds:
        with TemporaryDirectory() as folder:
            for kind, counts in trial(config, Path(folder), seed, years).items():
                totals[kind] += counts
                totals["all"] += counts
    print(f"{'fault':<24}{'days moved':>12}", *(f"{outcome:>12}" for outcome in OUTCOMES))
    for kind in (*FAULTS, "all"):
        moved = totals[kind]["moved"]
        print(f"{kind:<24}{moved:>12}", *(f"{totals[kind][one] / max(moved, 1):>12.1%}" for one in OUTCOMES))


def cpu_time(work: Callable[[], object]) -> float:
    start = time.process_time()
    work()
    return time.process_time() - start


def backfill(folder: Path, text: str, data: Path, last_day: str) -> Path:
    """`ingest` into an empty store, then the first `run`. It prints what the checks add to that CPU time."""
    config = folder / "riskclass.yaml"
    for _round in range(2):  # The first pays for imports and compiling.
        shutil.rmtree(folder)
        folder.mkdir()
        ingest = cpu_time(lambda: ingested(folder, text, data))
        run = cpu_time(lambda: riskclass("run", "--date", last_day, "--json", "-c", config).json)
    shutil.rmtree(Project.open(config).store.cache)
    checks = cpu_time(Project.open(config).checked)
    ingest -= checks
    print(f"\nIngest takes {ingest:.2f} s, its checks {checks:.2f} s more, and the first run {run:.2f} s")
    print(f"The checks add {checks / (ingest + run):.0%} to both, and {checks / ingest:.0%} to ingest alone")
    return config


if __name__ == "__main__":
    data = Path(sys.argv[1]) if len(sys.argv) > 1 else Path(__file__).parents[2] / "shared" / "data"
    if not (data / "air").is_dir():
        print(f"Skipped: there are no air records in {data}.")
        sys.exit()
    for name, (text, years, seeds) in NETWORKS.items():
        with TemporaryDirectory() as folder:
            report(name, backfill(Path(folder), text, data.resolve(), f"{years[1]}-12-30"), years, seeds)
