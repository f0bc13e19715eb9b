"""Daily tables: from a day's extremes to the weather that an index would have been read in.

The worst hour of a day is a little cooler and damper than the day's extremes, and its wind is about half of
the highest gust. A `Relation` holds those differences. It is learnt from stations that are read all day.
"""

from collections.abc import Iterable, Mapping
from typing import NamedTuple

import numpy as np

from riskclass import features
from riskclass.products.fire.daily.conditions import WHOLE_DAY
from riskclass.products.fire.daily.days import Blank
from riskclass.products.fire.daily.weather import nearest, picked
from riskclass.ranking import EMPTY_SERIES, Ranked, first_known, merge
from riskclass.readings import DAY, Columns, Floats, Mask, Seconds, in_season, select, stacked

WINDS = {"max_wind": "wind_speed_max", "max_gust": "wind_gust_max", "mean_wind": "wind_speed"}
"""The columns that can tell the wind, the best first, and the variable that each is stored as."""
MOISTURE = ("humidity_min", "dew_point", "humidity")
TABLE_VARIABLES = ("temperature_max", "temperature_min", *MOISTURE, *WINDS.values())
LEAST_DAYS, MOST_DAYS = 60, 5 * 365
"""Of the season, to learn a relation from; the most is for each station."""


class Relation(NamedTuple):
    temperature: float
    """What to add to the day's highest temperature."""
    humidity: float
    """What to add to its lowest humidity."""
    winds: Mapping[str, float]
    """What to multiply each of the `WINDS` by."""


# Measured at Athens airport and eight French stations by benchmarks/daily_tables.py.
AT_THE_PEAK = Relation(-0.4, 1.0, {"max_wind": 0.97, "max_gust": 0.51, "mean_wind": 1.8})
AT_A_FIXED_HOUR = Relation(-0.7, 3.5, {"max_wind": 0.78, "max_gust": 0.4, "mean_wind": 1.45})


def of_each_day(series: Ranked, offset: int, days: Seconds) -> Columns:
    """What these series say of each whole day. `days` are their first seconds in local standard time."""
    daily = {key: rows for key, rows in series.items() if key.period == DAY}

    nothing = {name: picked(column, np.full(len(days), -1)) for name, column in EMPTY_SERIES.items()}

    def read(variable: str) -> Columns:
        rows = merge(daily, variable)
        if not len(rows["time"]):
            return nothing
        at = nearest(rows["time"].view(np.int64) + offset, days, DAY // 2 - 1)
        return {name: picked(column, at) for name, column in rows.items()}

    highest, lowest_humidity = read("temperature_max"), read("humidity_min")
    winds = {column: read(variable) for column, variable in WINDS.items()}
    midrange = (highest["value"] + read("temperature_min")["value"]) / 2
    mean_temperature = first_known(read("temperature")["value"], midrange)
    from_means = features.dew_point(mean_temperature, read("humidity")["value"])
    # The dew point changes little through a day, so the air is driest when it is warmest.
    driest = features.relative_humidity(highest["value"], first_known(read("dew_point")["value"], from_means))
    return {
        "blank": np.where(np.isnan(highest["value"]), Blank.NO_READINGS, Blank.NOT_BLANK).astype(np.int8),
        "max_temperature": highest["value"],
        "min_humidity": first_known(lowest_humidity["value"], driest),
        **{column: rows["value"] for column, rows in winds.items()},
        "wind_direction": read("wind_direction")["value"],
        "issued": highest["issued"],
        "doubtful": highest["doubtful"] | lowest_humidity["doubtful"],
        **{f"doubtful_{column}": rows["doubtful"] for column, rows in winds.items()},
    }


def learn(stations: Iterable[tuple[Columns, Columns]], season: tuple[str, str], usual: Relation) -> Relation:
    """From each station's rows of an index and its `conditions`. What they cannot tell stays as `usual`.

    The figures are rounded, so that one more day seldom moves the past.
    """
    parts = []
    for rows, extremes in stations:
        is_sound = (rows["blank"] == Blank.NOT_BLANK) & ~rows["doubtful"] & (extremes["hours"] >= WHOLE_DAY)
        used = np.flatnonzero(is_sound & in_season(rows["date"], season))[-MOST_DAYS:]
        parts.append(select(extremes | {name: rows[name] for name in _READ}, used))
    if sum(len(part["date"]) for part in parts) < LEAST_DAYS:
        return usual
    days = stacked(*parts)
    return Relation(
        round(float(np.median(days["temperature"] - days["max_temperature"])), 1),
        round(float(np.median(days["humidity"] - days["min_humidity"]))),
        {column: _ratio(days["wind_speed"], days[column]) or usual.winds[column] for column in WINDS},
    )


_READ = ("temperature", "humidity", "wind_speed")


def estimated(table: Columns, relation: Relation, needs_wind: bool) -> Columns:
    """Each day's reading, with its `blank`, `doubtful` and `issued`."""
    wind, wind_is_doubtful = _wind(table, relation)
    humidity = np.minimum(table["min_humidity"] + relation.humidity, 100)
    lacking = [table["blank"] != Blank.NOT_BLANK, np.isnan(humidity), np.isnan(wind) & needs_wind]
    return {
        "blank": np.select(lacking, [table["blank"], Blank.NO_HUMIDITY, Blank.NO_WIND]).astype(np.int8),
        "temperature": table["max_temperature"] + relation.temperature,
        "humidity": humidity,
        "wind_speed": wind,
        "doubtful": table["doubtful"] | (wind_is_doubtful & needs_wind),
        "issued": table["issued"],
    }


def _wind(table: Columns, relation: Relation) -> tuple[Floats, Mask]:
    """From the day's highest wind; or else midway between what its gust and its mean wind say.

    A gust may be a thunderstorm's, and a mean hides the afternoon. One that is in doubt gives way to the
    other. Also gives the days on which only doubtful readings were left.
    """
    highest = relation.winds["max_wind"] * table["max_wind"]
    # Shelter lowers a mean more than a gust, so each is put on the scale of the better, at this station.
    by_gust = (_ratio(highest, table["max_gust"]) or relation.winds["max_gust"]) * table["max_gust"]
    better = first_known(highest, by_gust)
    by_mean = (_ratio(better, table["mean_wind"]) or relation.winds["mean_wind"]) * table["mean_wind"]
    gust = np.where(table["doubtful_max_gust"], np.nan, by_gust)
    mean = np.where(table["doubtful_mean_wind"], np.nan, by_mean)
    sound = first_known((gust + mean) / 2, np.fmax(gust, mean))
    wind = first_known(highest, first_known(sound, np.fmax(by_gust, by_mean)))
    return wind, np.where(np.isnan(highest), np.isnan(sound) & ~np.isnan(wind), table["doubtful_max_wind"])


def _ratio(one: Floats, other: Floats) -> float | None:
    """Of their means on the days that have both, to two digits. None if those are too few."""
    both = ~np.isnan(one + other)
    if both.sum() < LEAST_DAYS or not other[both].any():
        return None
    return float(f"{one[both].sum() / other[both].sum():.2g}")
