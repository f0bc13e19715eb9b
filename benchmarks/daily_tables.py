"""The built-in relation of daily tables, and how near it comes to the true daily value.

It needs the third-party data sets, in `../shared/data` or in the folder that is given as an argument.
Each hourly station's days are reduced to a table, and the index is worked out from that and from the hours.
"""

import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import yaml

from riskclass.config.limits import LimitsSetting
from riskclass.products.fire.daily import tables
from riskclass.products.fire.daily.conditions import WHOLE_DAY
from riskclass.products.fire.daily.days import Blank
from riskclass.products.fire.daily.summary import CONDITIONS, TABLE, Stream, Summary
from riskclass.products.fire.jobs.stations import WeatherStation, weather_stations
from riskclass.products.fire.limits import fit_limits
from riskclass.project import Project
from riskclass.readings import in_season
from riskclass.service.ingest.job import ingest
from tests.support.holes import FRANCE
from tests.support.projects import lgav_source, open_project

FIRE = {"index": "fdi", "also": ["fwi"], "season": ["05-01", "10-31"]}
WINDS = ({"max_wind"}, {"max_gust", "mean_wind"}, {"max_gust"}, {"mean_wind"})


def athens(data: Path, folder: Path) -> Project:
    gauge = data / "greece/hellinikon_daily_rain.csv.gz"
    rain = {
        "type": "file",
        "path": str(gauge),
        "station": "LGAV",
        "columns": {"time": "DATE", "rain": "PRCP"},
    }
    return open_project(folder, sources=[lgav_source(data), rain], fire=FIRE)


def france(data: Path, folder: Path) -> Project:
    config = yaml.safe_load(FRANCE.format(data=data)) | {"fire": FIRE}
    config["sources"][0]["columns"]["wind_gust"] = {"name": "gust_ms", "unit": "m/s"}
    (folder / "riskclass.yaml").write_text(yaml.safe_dump(config))
    return Project.open(folder / "riskclass.yaml")


def as_table(summary: Summary, winds: set[str]) -> Summary:
    """The summary of a station that gives only each whole day's extremes, and these winds."""
    day, table = summary[CONDITIONS, Stream.OWN], summary[TABLE, Stream.OWN]
    is_whole = day["hours"] >= WHOLE_DAY
    table = table | {name: day[name] for name in ("max_temperature", "min_humidity", *winds)}
    table["blank"] = np.where(is_whole, Blank.NOT_BLANK, Blank.NO_READINGS)
    no_readings = {"blank": np.full(len(is_whole), Blank.NO_READINGS, np.int8)}
    unread = {(name, Stream.OWN): summary[name, Stream.OWN] | no_readings for name in ("fdi", "fwi")}
    return summary | unread | {(TABLE, Stream.OWN): table}


def true_and_estimated(station: WeatherStation, index: str, winds: set[str]) -> np.ndarray:
    summary = station.summary()
    true, estimated = (station.danger.one_part(index, each) for each in (summary, as_table(summary, winds)))
    pairs = np.array([true["value"], estimated["value"]])
    return pairs[:, in_season(true["date"], station.fire.season) & np.isfinite(pairs).all(axis=0)]


def try_network(name: str, stations: list[WeatherStation]) -> None:
    summaries = [each.summary() for each in stations]
    for index, usual in (("fdi", tables.AT_THE_PEAK), ("fwi", tables.AT_A_FIXED_HOUR)):
        rows = [(each[index, Stream.OWN], each[CONDITIONS, Stream.OWN]) for each in summaries]
        print(f"{name}, {index}: {tables.learn(rows, stations[0].fire.season, usual)}")
        for winds in WINDS:
            true, estimated = np.hstack([true_and_estimated(each, index, winds) for each in stations])
            if len(true):
                limits = fit_limits(LimitsSetting(method="kmeans"), index, true)
                steps = abs(limits.classes(estimated) - limits.classes(true))
                error = np.median(abs(estimated - true)[true > 0] / true[true > 0])
                print(
                    f"  from {' and '.join(sorted(winds))}: {len(true):,} days, median error {error:.0%}, "
                    f"bias {estimated.sum() / true.sum() - 1:+.0%}, same class {np.mean(steps == 0):.0%}, "
                    f"within one {np.mean(steps <= 1):.1%}"
                )


if __name__ == "__main__":
    data = Path(sys.argv[1] if sys.argv[1:] else "../shared/data").resolve()
    if not data.is_dir():
        print(f"Skipped: the data sets are not in {data}.")
        sys.exit()
    for network in (athens, france):
        with TemporaryDirectory() as folder:
            project = network(data, Path(folder))
            ingest(project)
            try_network(network.__name__, list(weather_stations(project).values()))
