"""Timing, reporting and set-up shared by the benchmarks. Run one as `python benchmarks/NAME.py`."""

import os
import subprocess
import sys
from collections.abc import Callable, Iterable, Iterator
from compileall import compile_dir
from contextlib import contextmanager
from datetime import date, timedelta
from functools import cache
from pathlib import Path
from shutil import rmtree
from tempfile import TemporaryDirectory
from time import perf_counter
from typing import NamedTuple

import numpy as np

import riskclass
from riskclass.config.looks import RegionSetting
from riskclass.geo.region import load_region
from riskclass.project import Project
from riskclass.sample.readings import Sample
from riskclass.sample.weather import model_weather, weather
from riskclass.workers import spread

TODAY = date.today()
YESTERDAY = TODAY - timedelta(1)
FORECASTS = "  - {type: file, name: forecast, kind: forecast, path: forecast/*.csv, timezone: UTC}\n"

_CONFIG = """
region: {region}
timezone: Europe/Athens
stations: stations.csv
sources:
  - {{type: file, name: weather, path: weather/*.csv, timezone: UTC}}
{sources}
fire: {{{index}season: [06-01, 10-31]{fire}}}
{sections}
"""
# A process starts with its parent's peak memory as its own, so a small one stands between.
_STOPWATCH = """
import resource, subprocess, sys, time
start = time.perf_counter()
subprocess.run(sys.argv[1:], stdout=subprocess.DEVNULL, check=True)
used = resource.getrusage(resource.RUSAGE_CHILDREN)
print(time.perf_counter() - start, used.ru_utime + used.ru_stime, used.ru_maxrss / 1024**2)
"""


class Usage(NamedTuple):
    seconds: float
    cpu_seconds: float
    peak_gb: float


class Network:
    """A project of synthetic hourly stations all over Greece, whose commands run as whole processes."""

    def __init__(self, folder: Path, stations: int) -> None:
        self.folder, self.interpreter = folder, Path(sys.executable)
        lon, lat = np.random.default_rng(0).uniform((19.5, 34.8), (28.5, 41.7), (20 * stations + 99, 2)).T
        on_land = np.flatnonzero(load_region(RegionSetting(country="GR")).locate(lon, lat) >= 0)[:stations]
        rows = [f"S{at},Station {at},{lat[at]:.4f},{lon[at]:.4f}" for at in on_land]
        (folder / "stations.csv").write_text("\n".join(["id,name,lat,lon", *rows]))
        self.configure()
        self.stations = list(self.project.stations.values())

    @property
    def project(self) -> Project:
        return Project.open(self.folder / "riskclass.yaml")

    def configure(
        self,
        index: str | None = "fdi",
        sources: str = "",
        fire: str = "",
        sections: str = "",
        region: object = "GR",
    ) -> None:
        named = f"index: {index}, " if index else ""
        text = _CONFIG.format(region=region, index=named, sources=sources, fire=fire, sections=sections)
        (self.folder / "riskclass.yaml").write_text(text)

    def write(self, sample: Sample, name: str) -> list[Path]:
        """A file for each station."""
        written = spread(lambda station: sample.write([station], self.folder / name), self.stations, name)
        return [path for (path,) in written]

    def write_history(self, years: int) -> list[Path]:
        return self.write(Sample(weather, TODAY - timedelta(round(365.25 * years)), YESTERDAY), "weather")

    def write_news(self, seed: int) -> None:
        """Today's readings and a new forecast, which differ with the seed."""
        today = Sample(weather, TODAY, TODAY, seed, gaps=False)
        join(self.write(today, "new"), self.folder / "weather/today.csv")
        ahead = Sample(model_weather, TODAY, TODAY + timedelta(3), seed, gaps=False)
        join(self.write(ahead, "new"), self.folder / "forecast/latest.csv")

    def forget(self, name: str = "data") -> None:
        rmtree(self.folder / name, ignore_errors=True)

    def riskclass(self, *arguments: object) -> Usage:
        return self.python("-m", "riskclass", *arguments)

    def job(self, module: str, call: str) -> Usage:
        """One of the daemon's jobs, as an expression that gives what went wrong."""
        return self.python(
            "-c",
            "from pathlib import Path; from riskclass.project import Project\n"
            f"from riskclass.{module} import {call.partition('(')[0]}\n"
            "project = Project.open(Path('riskclass.yaml'))\n"
            f"assert not (error := {call}), error",
        )

    def python(self, *arguments: object) -> Usage:
        return timed(self.folder, self.interpreter, *arguments)


def timed(folder: Path, *command: object, **variables: object) -> Usage:
    """Run a command with these environment variables. Its peak is that of its largest process."""
    _compile_as_pip_would()
    line = [sys.executable, "-S", "-c", _STOPWATCH, *map(str, command)]
    environment = os.environ | {name: str(value) for name, value in variables.items()}
    done = subprocess.run(line, cwd=folder, env=environment, capture_output=True, text=True)
    assert not done.returncode, done.stderr
    return Usage(*map(float, done.stdout.split()))


@cache
def _compile_as_pip_would() -> None:
    compile_dir(Path(riskclass.__file__).parent, quiet=1)


@contextmanager
def network_of(stations: int) -> Iterator[Network]:
    with TemporaryDirectory() as folder:
        yield Network(Path(folder), stations)


def join(paths: Iterable[Path], target: Path) -> None:
    """Replace CSV files by one that has all their rows."""
    target.parent.mkdir(exist_ok=True)
    with target.open("wb") as whole:
        for path in paths:
            header, rows = path.read_bytes().split(b"\n", 1)
            whole.write(rows if whole.tell() else header + b"\n" + rows)
            path.unlink()


def best_time(work: Callable[[], object], repeats: int = 5, warm_up: bool = True) -> float:
    """The shortest of several runs, in seconds."""
    if warm_up:
        work()
    times = []
    for _ in range(repeats):
        start = perf_counter()
        work()
        times.append(perf_counter() - start)
    return min(times)


def report_speedup(case: str, ours: float, peer: float, target: float) -> None:
    """Print how many times faster we are than a peer, and whether that meets the target."""
    ratio = peer / ours
    _print_row(case, f"{ours:.4g} s against {peer:.4g} s", f"{ratio:,.1f}x faster", target, ratio >= target)


def report_ceiling(case: str, value: float, ceiling: float, unit: str, detail: str = "") -> None:
    """Print a figure that must stay under a ceiling, such as memory or a ratio of times."""
    _print_row(case, detail, f"{value:.3g} {unit}", ceiling, value <= ceiling)


def report_times_as_long(case: str, seconds: float, baseline: float, ceiling: float) -> None:
    report_ceiling(
        case, seconds / baseline, ceiling, "times as long", f"{seconds:.3g} s against {baseline:.3g} s"
    )


def report_process(case: str, ours: Usage, baseline: Usage, ceiling: float) -> None:
    detail = "{:.3g} s ({:.3g} of CPU) against {:.3g} s ({:.3g})".format(*ours[:2], *baseline[:2])
    report_ceiling(case, ours.seconds / baseline.seconds, ceiling, "times as long", detail)


def _print_row(case: str, detail: str, figure: str, target: float, met: bool) -> None:
    print(f"| {case} | {detail} | {figure} | {target:,g}: {'met' if met else 'MISSED'} |", flush=True)
