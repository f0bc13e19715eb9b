"""Do the default limits hold still? A faulty month, and a week at a time, on three real networks.

It needs the third-party data sets, in `../shared/data` or in the folder that is given as an argument.
Each trial is made with no earlier calibration, and with one whose method is in use.
"""

import sys
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
import pandas as pd
import yaml
from harness import report_ceiling

from riskclass.config.fire import Fire
from riskclass.products.fire.calibration.fit import Calibrator
from riskclass.products.fire.calibration.history import History, season_days
from riskclass.products.fire.jobs.stations import observed_days
from riskclass.products.fire.limits import ClassLimits
from riskclass.project import Project
from riskclass.service.ingest.job import ingest

INDICES = ("fdi_drought", "fdi", "fwi")
SENSOR_FAULTS: dict[str, tuple[str, Callable[[pd.Series], Any]]] = {
    "humidity at 1 %": ("humidity", lambda _: 1.0),
    "humidity at 100 %": ("humidity", lambda _: 100.0),
    "humidity halved": ("humidity", lambda values: values / 2),
    "wind at 0": ("wind_speed", lambda _: 0.0),
    "km/h read as knots": ("wind_speed", lambda values: values * 1.852),
    "10 °C too warm": ("temperature", lambda values: values + 10),
}
UNCAUGHT_FACTORS = (0, 0.5, 1.5, 2, 4)
Limits = list[ClassLimits]
"""For each station."""


@dataclass(frozen=True)
class Network:
    name: str
    stations: pd.DataFrame
    weather: pd.DataFrame
    """In °C, % and km/h, with a `time` and a `station`."""
    rain: pd.DataFrame
    rain_period: str
    settings: dict[str, Any]
    fire: dict[str, Any]
    faulty_months: tuple[str, ...]

    def histories(self, weather: pd.DataFrame) -> dict[str, History]:
        """The days that `calibrate` would fit each index on, after ingest and the checks."""
        with TemporaryDirectory() as name:
            folder = Path(name)
            for stem, table in (("stations", self.stations), ("weather", weather), ("rain", self.rain)):
                table.to_csv(folder / f"{stem}.csv", index=False)
            columns = {
                "weather": {"wind_speed": {"name": "wind_speed", "unit": "km/h"}},
                "rain": {"rain": {"name": "rain", "period": self.rain_period}},
            }
            sources = [
                {"type": "file", "name": stem, "path": f"{stem}.csv", "columns": its}
                | self.settings["source"]
                for stem, its in columns.items()
            ]
            config = self.settings["project"] | {
                "stations": "stations.csv",
                "sources": sources,
                "fire": self.fire,
            }
            (folder / "riskclass.yaml").write_text(yaml.safe_dump(config))
            project = Project.open(folder / "riskclass.yaml")
            ingest(project, None, None)
            return {index: history_of(project, self.fire_with(index)) for index in INDICES}

    def fire_with(self, index: str) -> Fire:
        return Fire.model_validate(self.fire | {"index": index})


def history_of(project: Project, fire: Fire) -> History:
    stations = observed_days(project, fire)
    tables = [season_days(each, fire.season, None, None) for each in stations]
    return History.of([each.station for each in stations], tables)


def networks(data: Path) -> Iterator[Network]:
    """Four seasons of each: a short record is the harder case."""
    read = pd.read_csv(data / "greece/lgav_hourly_2018_2021.csv.gz")
    gauge = pd.read_csv(data / "greece/hellinikon_daily_rain.csv.gz").query("DATE >= '2018'")
    yield Network(
        "Athens airport",
        pd.DataFrame({"id": ["LGAV"], "lat": 37.9364, "lon": 23.9445}),
        _weather("LGAV", read.valid, (read.tmpf - 32) / 1.8, read.relh, read.sknt * 1.852),
        pd.DataFrame({"station": "LGAV", "time": gauge.DATE + " 06:00", "rain": gauge.PRCP}),
        "24h",
        {"project": {"region": "GR", "timezone": "Europe/Athens"}, "source": {"timezone": "UTC"}},
        {"season": ["06-01", "10-31"]},
        ("2019-08", "2018-06", "2020-10"),
    )
    read = pd.read_csv(data / "france/synop_3hourly.csv.gz", dtype={"station": str}).query(
        "time_utc < '2017'"
    )
    yield Network(
        "France",
        pd.read_csv(data / "france/stations.csv", dtype={"id": str}),
        _weather(read.station, read.time_utc, read.temp_c, read.rh_pct, read.wind_ms * 3.6),
        pd.DataFrame({"station": read.station, "time": read.time_utc, "rain": read.rain_3h_mm}),
        "3h",
        {"project": {"region": "FR", "timezone": "Europe/Paris"}, "source": {"timezone": "UTC"}},
        {"season": ["06-01", "09-30"]},
        ("2014-07", "2016-08", "2013-06"),
    )
    read = pd.read_csv(data / "australia/weather.csv.gz").query("'2017-07' <= Date < '2021-07'")
    yield Network(
        "Australia",
        pd.read_csv(data / "australia/stations.csv"),
        _weather(read.Location, read.Date + " 15:00", read.Temp3pm, read.Humidity3pm, read.WindSpeed3pm),
        pd.DataFrame({"station": read.Location, "time": read.Date + " 09:00", "rain": read.Rainfall}),
        "24h",
        {"project": {"region": "AU", "timezone": "Australia/Sydney"}, "source": {}},
        {"season": ["10-01", "03-31"], "hours": {"fwi": 15}},
        ("2019-01", "2019-12", "2020-10"),
    )


def _weather(*columns: Any) -> pd.DataFrame:
    return pd.DataFrame(
        dict(zip(("station", "time", "temperature", "humidity", "wind_speed"), columns, strict=True))
    )


def limits_of(fire: Fire, history: History, earlier: Limits | None = None) -> Limits:
    return Calibrator(fire, in_use={None: earlier[0].method} if earlier else {}).daily_limits(history)


def classes_by(limits: Limits, history: History) -> np.ndarray:
    classes = np.array([each.classes(row) for each, row in zip(limits, history.rows, strict=True)])
    return classes[classes > 0]


def moved(fire: Fire, clean: Limits, faulty: History) -> float:
    """The largest move of any limit at any station, in percent."""
    fits = [[each.limits for each in limits_of(fire, faulty, earlier)] for earlier in (None, clean)]
    return float(100 * np.abs(np.divide(fits, [each.limits for each in clean]) - 1).max())


def with_sensor_fault(
    network: Network, month: str, variable: str, fault: Callable[[pd.Series], Any]
) -> pd.DataFrame:
    """Every station has the fault, as when a feed goes wrong."""
    values, is_faulty = (
        network.weather[variable],
        network.weather["time"].str.startswith(month),
    )
    return network.weather.assign(**{variable: values.mask(is_faulty, fault(values))})


def with_each_month_scaled(history: History, factor: float) -> Iterator[History]:
    """The index itself is scaled, at every station, so no check can see it."""
    months = history.day.astype("datetime64[M]")
    for month in np.unique(months):
        yield replace(history, rows=history.rows * np.where(months == month, factor, 1))


def weekly_steps(fire: Fire, history: History, keeps_method: bool) -> Iterator[float]:
    """The percentage of days that each further week reclasses, through the last season of the record."""
    before = None
    for end in range(3 * len(history.day) // 4, len(history.day) + 7, 7):
        part = history.on_days(slice(end))
        limits = limits_of(fire, part, before if keeps_method else None)
        if before:
            yield float(100 * np.mean(classes_by(limits, part) != classes_by(before, part)))
        before = limits


def try_network(network: Network) -> None:
    clean = network.histories(network.weather)
    faulty = {
        name: [
            network.histories(with_sensor_fault(network, month, *fault)) for month in network.faulty_months
        ]
        for name, fault in SENSOR_FAULTS.items()
    }
    for index, history in clean.items():
        fire, case = network.fire_with(index), f"{network.name}, {index}"
        limits = limits_of(fire, history)
        report_ceiling(
            f"{case}, class 5", 100 * limits[0].shares[-1], 10, "% of days", f"{len(history.day)} days"
        )
        for name, histories in faulty.items():
            report_ceiling(
                f"{case}, {name}", max(moved(fire, limits, each[index]) for each in histories), 10, "% moved"
            )
        for factor in UNCAUGHT_FACTORS:
            moves = np.array([moved(fire, limits, each) for each in with_each_month_scaled(history, factor)])
            detail = f"{(moves > 10).sum()} of {len(moves)} months over"
            report_ceiling(f"{case}, index times {factor}", moves.max(), 10, "% moved", detail)
        for keeps_method, words in ((False, "no earlier calibration"), (True, "an earlier calibration")):
            worst = max(weekly_steps(fire, history, keeps_method))
            report_ceiling(f"{case}, a week at a time, {words}", worst, 5, "% reclassed")


if __name__ == "__main__":
    data = Path(sys.argv[1] if sys.argv[1:] else "../shared/data").resolve()
    if data.is_dir():
        for each in networks(data):
            try_network(each)
    else:
        print(f"Skipped: the data sets are not in {data}.")
