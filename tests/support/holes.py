"""The French and Australian networks as projects, and a trial that hides some of their days."""

import numpy as np

from riskclass.config.limits import PUBLISHED_SCALES
from riskclass.products.fire.daily.days import Blank
from riskclass.products.fire.daily.summary import Stream
from riskclass.products.fire.jobs.stations import weather_stations
from riskclass.project import Project
from riskclass.readings import DAY, in_season
from tests.support.commands import riskclass

FRANCE = """
region: FR
timezone: Europe/Paris
stations: {data}/france/stations.csv
sources:
  - type: file
    path: {data}/france/synop_3hourly.csv.gz
    timezone: UTC
    columns:
      time: time_utc
      temperature: temp_c
      humidity: rh_pct
      dew_point: dewpoint_c
      wind_speed: {{name: wind_ms, unit: m/s}}
      rain: {{name: rain_3h_mm, period: 3h}}
fire: {{index: fwi, also: [ffdi], season: [06-01, 09-30]}}
"""
AUSTRALIA = """
region: AU
timezone: Australia/Sydney
stations: {data}/australia/stations.csv
sources:
  - type: file
    path: {data}/australia/weather.csv.gz
    columns:
      time: Date
      station: Location
      temperature: {{name: Temp3pm, at: "15:00"}}
      humidity: {{name: Humidity3pm, at: "15:00"}}
      wind_speed: {{name: WindSpeed3pm, unit: km/h, at: "15:00"}}
      rain: {{name: Rainfall, at: "09:00", period: 24h}}
fire: {{index: fwi, also: [ffdi], hours: {{fwi: 15}}, season: [10-01, 03-31]}}
"""
NETWORKS = {"france": FRANCE, "australia": AUSTRALIA}
SCALES = {"fwi": PUBLISHED_SCALES["effis"]["fwi"], "ffdi": PUBLISHED_SCALES["australian"]["ffdi"]}
LENGTHS = (1, 4, 10, 30, 90)


def network(name, data, folder):
    config = folder / "riskclass.yaml"
    config.write_text(NETWORKS[name].format(data=data))
    ingested = riskclass("ingest", "-c", config)
    assert ingested.status == 0, ingested.err
    return list(weather_stations(Project.open(config)).values())


def coverage(stations):
    """For each index, the share of the season's days with their hour's weather on which it has a value."""
    has_value = {index: [] for index in SCALES}
    for station in stations:
        summary = station.summary()
        for index, days in station.danger.each_index(summary).items():
            was_read = summary[index, Stream.OWN]["blank"] == Blank.NOT_BLANK
            has_value[index].append(
                days.table.value.notna()[was_read & in_season(days.day, station.fire.season)]
            )
    return {index: np.concatenate(parts).mean() for index, parts in has_value.items()}


def hidden_days(stations, length, seed=0):
    """For each index, by how many classes the season's filled days miss the truth.

    Holes of this length start 100 to 200 days apart. Half of them hide everything, and half the rain alone.
    """
    random, steps = np.random.default_rng(seed), {index: [] for index in SCALES}
    for station in stations:
        danger, summary = station.danger, station.summary()
        count = len(summary["fwi", Stream.OWN]["date"])
        no_rain, no_weather = np.zeros((2, count), bool)
        for first in np.cumsum(length + random.integers(100, 200, count // 100)):
            no_rain[first : first + length] = True
            no_weather[first : first + length] = random.random() < 0.5
        truth = danger.each_index(summary)
        holed = danger.each_index(
            summary
            | {
                (name, Stream.OWN): _without(summary[name, Stream.OWN], no_rain, no_weather)
                for name in SCALES
            }
        )
        for index, limits in SCALES.items():
            true, filled = truth[index].table, holed[index].table
            scored = _is_marked(filled) & ~_is_marked(true) & ~true.provisional & true.value.notna()
            scored &= in_season(truth[index].day, station.fire.season)
            classes = [np.digitize(table.value[scored], limits) for table in (filled, true)]
            steps[index].append(classes[0] - classes[1])
    return {index: np.concatenate(parts) for index, parts in steps.items()}


def _is_marked(table):
    return table.from_neighbours | table.as_if_dry | table.bridged


def _without(rows, no_rain, no_weather):
    weather = ("temperature", "humidity", "wind_speed", "max_temperature")
    return rows | {
        **{name: np.where(no_weather, np.nan, rows[name]) for name in weather},
        "blank": np.where(no_weather, Blank.NO_READINGS, rows["blank"]).astype(np.int8),
        "rain": np.where(no_rain, 0, rows["rain"]),
        "rain_missing": np.where(no_rain, DAY, rows["rain_missing"]),
    }
