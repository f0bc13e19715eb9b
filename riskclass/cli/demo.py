"""`riskclass demo`: the ordinary jobs, offline, on the embedded sample."""

import json
import shutil
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from hashlib import sha256
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from riskclass import processes
from riskclass.atomic import replacing, write_json
from riskclass.config.loader import load
from riskclass.errors import InputError
from riskclass.products.interface import Report, Selection
from riskclass.products.period import ReportPeriod
from riskclass.products.registry import PRODUCTS
from riskclass.project import Project
from riskclass.render.document import Imprint
from riskclass.sample import athens
from riskclass.sample.demo import CONFIG, NOW, write_readings
from riskclass.sample.terrain import write_terrain
from riskclass.service.init.job import preset_stations
from riskclass.service.publish import prepare, publish
from riskclass.service.rounds import read_sources
from riskclass.service.run import Ran
from riskclass.service.site import PAGE, refresh_site
from riskclass.service.summaries import summarise
from riskclass.workers import capacity

_CONFIG = "riskclass.yaml"


@dataclass(frozen=True)
class Demo:
    config: Path
    page: Path
    ran: Ran
    athens: list[Report]
    looks_back: dict[str, Report]

    def as_json(self) -> dict[str, Any]:
        return {
            "config": self.config,
            "date": NOW.date(),
            **self.ran.as_json(),
            **{name: report.document for name, report in self.looks_back.items()},
            "athens_2016": [report.document for report in self.athens],
        }

    def as_text(self) -> str:
        lines = [self.ran.as_text(), *(report.text for report in self.looks_back.values())]
        lines.append(f"The Athens stations, grouped on their real means of {athens.YEAR}:")
        lines += [f"  {report.text}" for report in self.athens]
        note = f"All but that grouping is a synthetic sample of {NOW.date()}, so its maps say they are old."
        return "\n".join([*lines, "", note, f"Open this file in a browser: {self.page}"])


def demo(folder: Path, looks_back: bool = True) -> Demo:
    """The steps of `run`, with the reports made beside the maps. The summary and the trends look back."""
    with (
        processes.helper_processes(capacity() - 1, compiles=False) as pool,
        processes.helper_processes(1) as compiler,
    ):
        compiler.submit(_compile_kernels)
        pool.submit(processes.load, "riskclass.products.groups.jobs.stations")
        with TemporaryDirectory() as scratch:
            _write_inputs(Path(scratch))
            install(Path(scratch), folder)
        project = Project(load(folder / _CONFIG)).at(NOW)

        def start(job: Callable[[Project], object]) -> Any:
            return pool.submit(partial(job, project.for_workers()))

        in_athens, sources = start(_group_athens), read_sources(project)
        project.checked()  # Once, before the jobs that need it part ways.
        groups, prepared = start(PRODUCTS["groups"].follow_up), prepare(project)
        later = {"summary": start(_summarise), "trends": start(_find_trends)} if looks_back else {}
        published = publish(project, refusals=prepared.refusals)
        grouped, followed_up = in_athens.result(), groups.result()
        reports = {name: report.result() for name, report in later.items()}
    followed_up = {"groups": followed_up} if followed_up else {}
    errors = list(prepared.errors.values())
    ran = Ran(sources, prepared.reports, published, followed_up, refresh_site(project), errors)
    return Demo(folder / _CONFIG, project.config.reports / PAGE, ran, grouped, reports)


def _compile_kernels() -> None:
    """A small fit leaves the calibration's kernels in Numba's cache while the readings come in."""
    import numpy as np

    from riskclass.config.limits import LimitsSetting
    from riskclass.products.fire.limits import fit_limits

    days = np.arange("2023", "2025", dtype="datetime64[D]")
    fit_limits(LimitsSetting(), "fdi", np.random.default_rng(0).exponential(size=len(days)), days=days)


def _summarise(project: Project) -> Report:
    made = summarise(project, ReportPeriod.month_before(project.today()))
    return Report(made.as_text(), made.as_json())


def _find_trends(project: Project) -> Report:
    from riskclass.products.air.jobs.trends import report_trends

    return report_trends(project, Selection(), ["no2"], normalise=False)


def _write_inputs(folder: Path) -> None:
    (folder / _CONFIG).write_bytes(CONFIG.read_bytes())
    shutil.copyfile(preset_stations("greece"), folder / "stations.csv")
    write_readings(list(Project.open(folder / _CONFIG).stations.values()), folder / "sample")
    write_terrain(folder / "sample" / "terrain")


def _group_athens(project: Project) -> list[Report]:
    from riskclass.products.groups.jobs.stations import report_from_means

    stations, imprint, reports = list(project.stations.values()), Imprint(project.now(), [athens.CREDIT]), []
    for name, table in athens.TABLES.items():
        means = {id_: dict(zip(table.pollutants, row, strict=True)) for id_, row in table.by_station.items()}
        folder = project.config.reports / f"athens-{athens.YEAR}" / name
        made = report_from_means(means, stations, athens.YEAR, project.region, "Athens", imprint, folder)
        reports.append(Report(str(made.files[0]), made.as_json()))
    return reports


_LEDGER = ".riskclass-demo.json"
"""The digests of the files that the demo wrote, by which it knows them from the user's."""
_OUTPUTS = ("data", "reports")


def install(made: Path, folder: Path) -> None:
    """Copy the files under `made` to the folder, or refuse before anything has changed."""
    new = {path.relative_to(made).as_posix(): _digest(path) for path in made.rglob("*") if path.is_file()}
    written = _written_before(folder)
    if not written:
        for name in sorted({*_OUTPUTS, *(path.name for path in made.iterdir())}):
            if (folder / name).exists():
                raise _refusal(f"{folder / name} is not the demo's, and the demo would write to it.")
    held = {name: _digest(folder / name) for name in new if (folder / name).exists()}
    for name, digest in held.items():
        if digest not in written:
            raise _refusal(f"{folder / name} has been changed since the demo wrote it.")
    # The ledger goes first, so that an interrupted demo can be run again.
    write_json(folder / _LEDGER, sorted(written | set(new.values())))
    for name, digest in new.items():
        if held.get(name) != digest:
            with replacing(folder / name) as draft:
                shutil.copyfile(made / name, draft)


def _written_before(folder: Path) -> set[str]:
    if folder.exists() and not folder.is_dir():
        raise _refusal(f"{folder} is a file.")
    try:
        return set(json.loads((folder / _LEDGER).read_bytes()))
    except (FileNotFoundError, ValueError):
        return set()


def _digest(path: Path) -> str:
    return sha256(path.read_bytes()).hexdigest()


def _refusal(reason: str) -> InputError:
    return InputError(f"{reason} Nothing was changed. Give the demo another folder with --out.")
