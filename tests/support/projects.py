"""Small projects on disk, with weather made to order."""

from datetime import UTC, datetime

import numpy as np
import pandas as pd
import yaml

from riskclass.config.loader import load
from riskclass.project import Project

ATHENS = "id,name,lat,lon\nLGAV,Athens airport,37.9364,23.9445\n"
WIND_IN_KMH = {"wind_speed": {"name": "wind_speed", "unit": "km/h"}}


def file_source(path="weather.csv", **settings):
    return {"type": "file", "path": path, "timezone": "UTC", "columns": WIND_IN_KMH} | settings


def write_config(folder, stations=ATHENS, **settings):
    (folder / "stations.csv").write_text(stations, encoding="utf-8")
    defaults = {"region": "GR", "timezone": "Europe/Athens", "stations": "stations.csv"}
    config = defaults | {"sources": [file_source()], "fire": {"index": "fdi"}} | settings
    path = folder / "riskclass.yaml"
    path.write_text(yaml.safe_dump(config, allow_unicode=True), encoding="utf-8")
    return path


def open_project(folder, now="2030-01-01", **settings):
    moment = datetime.fromisoformat(now).replace(tzinfo=UTC)
    return Project(load(write_config(folder, **settings)), clock=lambda: moment)


def hourly_weather(first_day, days, seed=0):
    """Summer-like weather in UTC hours, with afternoon peaks, windy spells and a shower now and then."""
    random = np.random.default_rng(seed)
    time = pd.date_range(first_day, periods=days * 24, freq="h")
    sun = np.cos((time.hour.to_numpy() - 12.5) / 24 * 2 * np.pi)
    heat, windiness = (np.repeat(random.normal(size=days), 24) for _ in range(2))
    showers = np.repeat(random.random(days) < 0.1, 24) * random.exponential(0.4, len(time))
    humidity = (52 - 15 * sun - 7 * heat).clip(8, 100).round()
    return pd.DataFrame(
        {
            "time": time,
            "temperature": (25 + 6 * sun + 3 * heat + random.normal(0, 0.3, len(time))).round(1),
            "humidity": humidity,
            "wind_speed": (np.exp(0.4 * windiness) * (12 + 5 * sun) + random.random(len(time))).round(1),
            "rain": showers.round(1) * (humidity >= 50),
        }
    )


def lgav_source(shared_data):
    return file_source(
        str(shared_data / "greece" / "lgav_hourly_2018_2021.csv.gz"),
        station="LGAV",
        columns={
            "time": "valid",
            "temperature": {"name": "tmpf", "unit": "degF"},
            "humidity": "relh",
            "wind_speed": {"name": "sknt", "unit": "kt"},
        },
    )
