"""Small air networks for tests, written straight into a store."""

from dataclasses import replace
from datetime import UTC, date, datetime

import numpy as np

from riskclass.config.loader import load
from riskclass.products.air.records import make_record
from riskclass.project import Project
from riskclass.ranking import rank_series
from riskclass.readings import HOUR, Series
from riskclass.stations import Station

ATHENS = Station("A", "Alpha", 37.98, 23.73, "Europe/Athens")
STATIONS = """id,name,lat,lon,type
A,Alpha,37.98,23.73,background
B,Beta,38.05,23.54,traffic
C,Gamma,37.90,23.88,background
"""
CONFIG = """
region: GR
timezone: Europe/Athens
stations: stations.csv
sources:
  - {type: file, name: file, path: a/*.csv, timezone: UTC}
  - {type: file, name: spare, path: b/*.csv, timezone: UTC}
  - {type: file, name: model, kind: model, path: c/*.csv, timezone: UTC}
"""
PPB = {"no2": 46.0055 / 24.055, "o3": 47.9982 / 24.055, "so2": 64.064 / 24.055, "co": 28.0101 / 24.055}
"""In µg/m³ at 20 °C; for CO, a ppm in mg/m³."""
KEEP_ALL = "keep: [{station: A}, {station: B}, {station: C}]\n"


def series(values, start="2023-01-01", variable="no2", period=HOUR, step=None, **fields):
    """Values from a time in Athens' standard time on. NaN is left out, as the store leaves it out."""
    values = np.asarray(values, float)
    time = np.datetime64(start, "s") - 2 * HOUR + np.arange(len(values)) * (step or period or HOUR)
    fields = {"source": "file", "station": "A"} | fields
    return Series(variable=variable, time=time, value=values, period=period, **fields).take(~np.isnan(values))


def ranked(*preferred_first):
    found = {}
    for place, one in enumerate(preferred_first):
        found |= rank_series([replace(one, source=str(place))])
    return found


def year_of(values, year=2023, station=ATHENS, **fields):
    return make_record(
        ranked(series(values, f"{year}-01-01", **fields)), station, date(year, 1, 1), date(year, 12, 31)
    )


def project_with(folder, readings, air="", now=datetime(2030, 1, 1, tzinfo=UTC), checked=False):
    """Most tests use constant readings, which the checks would take for stuck ones."""
    more = sorted({one.station for one in readings} - set("ABC"))
    (folder / "stations.csv").write_text(STATIONS + "".join(f"{id},{id},38,23.8,background\n" for id in more))
    (folder / "riskclass.yaml").write_text(CONFIG + ("" if checked else KEEP_ALL) + "air:\n" + air)
    project = Project(load(folder / "riskclass.yaml"), lambda: now)
    project.store.create()
    for station in {one.station for one in readings}:
        change = project.store.readings.write(station, [one for one in readings if one.station == station])
        project.store.log.set_spans(change.spans)
    return project
