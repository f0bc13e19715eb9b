"""The weather that carries an index through a station's holes, and the marks that say where it came from.

The rows come with what the station's model could fill. Neighbours fill what is left. Failing them, rain is
taken as none, and other weather runs straight from one side of the hole to the other. None of this gives a
value to a day that lacks its own reading: `blank` stays as it is.
"""

from collections.abc import Iterator, Sequence

import numpy as np

from riskclass.config.fire_indices import FireIndex
from riskclass.features.results import BRIDGED_DAYS, MAX_GAP, SPIN_UP_DAYS
from riskclass.products.fire.daily.correction import corrected
from riskclass.products.fire.daily.days import Blank
from riskclass.products.fire.daily.rain import SMALL_GAP
from riskclass.products.fire.daily.start import Start
from riskclass.readings import DAY, Columns, Floats, Mask, Times

LEAD_IN_DAYS = 365
"""How long before its first day a new station's index begins, on its neighbours' weather."""
LONGEST_MARK_DAYS = SPIN_UP_DAYS["fwi"]
_ABSENT = {"blank": Blank.NO_READINGS, "rain": 0, "rain_missing": DAY}
"""What a day outside the record holds. Its other columns are False, NaN or NaT."""


def unfilled(rows: Columns) -> Columns:
    """Under `fire.max_gap`: a day that lacks its reading or its rain is a gap in the index."""
    return rows | {
        "rain": np.where(rows["rain_missing"] > SMALL_GAP, np.nan, rows["rain"]),
        "temperature": np.where(rows["blank"] == Blank.NOT_BLANK, rows["temperature"], np.nan),
        "bridged": rows["rain_missing"] > 0,
        "doubtful": _lingering(rows["doubtful"] | rows["rain_doubtful"]),
    }


def filled(
    rows: Columns, index: FireIndex, neighbours: Iterator[Columns], is_new: bool, start: Start | None
) -> Columns:
    """Rows without a hole, with their marks. Those of a new station begin up to a year earlier."""
    if not len(rows["date"]):
        return rows
    variables = index.variables
    first = _first_day(rows, is_new, start)
    rows = _on_dates(rows, np.arange(first, rows["date"][-1] + 1))
    rows, from_neighbours = _from_neighbours(rows, variables, neighbours, skip=0 if is_new or start else 1)
    lacks_weather = _lacks(rows, variables)
    if lacks_weather.all() or (rows["rain_missing"] == DAY).all():
        return unfilled(rows)  # There is no record to have a hole in.

    days, lacks_rain = np.arange(len(lacks_weather)), rows["rain_missing"] > SMALL_GAP
    begins = lacks_weather.argmin()
    # A record that begins partway through a day's 24 hours of rain starts its index on the next day.
    has_begun = days >= begins + lacks_rain[begins]
    if start:
        has_begun |= rows["date"] >= start.day
    rows["rain"] = np.where(has_begun, rows["rain"], np.nan)
    for name in variables:
        if (hole := np.isnan(rows[name])).any():
            rows[name][hole] = np.interp(days[hole], days[~hole], rows[name][~hole])
    rows["max_temperature"] = np.fmax(rows["max_temperature"], rows["temperature"])

    holes = {
        "from_model": rows.get("from_model", np.zeros(len(days), bool)),
        "from_neighbours": from_neighbours,
        "as_if_dry": lacks_rain & has_begun,
        "bridged": lacks_weather & has_begun,
        "doubtful": rows["doubtful"] | rows["rain_doubtful"],
    }
    # Codes that the user gives owe nothing to the holes before them.
    anew = [np.searchsorted(rows["date"], start.day)] if start else []

    def marked(hole: Mask, shortest: int = 1) -> Mask:
        return np.concatenate([_lingering(part, shortest) for part in np.split(hole, anew)])

    marks = {name: marked(hole) for name, hole in holes.items()}
    marks["bridged"] |= (rows["rain_missing"] > 0) & ~lacks_rain
    estimated = np.logical_or.reduce([hole for name, hole in holes.items() if name != "doubtful"])
    return rows | marks | {"filled": estimated | marked(estimated, MAX_GAP + 1)}


def _first_day(rows: Columns, is_new: bool, start: Start | None) -> np.datetime64:
    first: np.datetime64 = rows["date"][0]
    if start and start.day <= first:
        return start.day
    return first - LEAD_IN_DAYS if is_new else first


def _from_neighbours(
    rows: Columns, variables: Sequence[str], neighbours: Iterator[Columns], skip: int
) -> tuple[Columns, Mask]:
    """Weather from the nearest neighbour that has it, and rain from them all; and the days that took any.

    Nothing is fetched for the first `skip` days, nor for those after the last day with a value.
    """
    own, used = rows, np.zeros(len(rows["date"]), bool)
    rows = own | {name: own[name].copy() for name in (*variables, "max_temperature")}
    matters = np.logical_or.accumulate((rows["blank"] == Blank.NOT_BLANK)[::-1])[::-1]
    matters[:skip] = False
    neighbours = (_on_dates(other, own["date"]) for other in neighbours)
    if (lacks_rain := matters & (rows["rain_missing"] > SMALL_GAP)).any() and (gauges := list(neighbours)):
        neighbours, around = iter(gauges), _rain_around(gauges)
        used = lacks_rain & ~np.isnan(around)
        # What the neighbours had beyond the station's own rain is shared evenly over the day's hours.
        share = np.maximum(around - rows["rain"], 0) * rows["rain_missing"] / DAY
        rows["rain"] = np.where(used, rows["rain"] + share, rows["rain"])
        rows["rain_missing"] = np.where(used, 0, rows["rain_missing"])
    while (matters & _lacks(rows, variables)).any() and (other := next(neighbours, None)):
        is_sound = matters & ~other["doubtful"]
        lacked_weather = _lacks(rows, variables)
        for name in (*variables, "max_temperature"):
            # The station's own highest temperature may be that of a morning alone.
            is_hole = lacked_weather if name == "max_temperature" else np.isnan(rows[name])
            if (takes := is_hole & is_sound & ~np.isnan(other[name])).any():
                values, _ = corrected(name, other[name][takes], other, own)
                rows[name][takes] = np.fmax(rows[name][takes], values)
                used |= takes
    return rows, used


def _rain_around(gauges: Sequence[Columns]) -> Floats:
    """The nearer count for more. Square roots are averaged, so that one gauge's storm soaks no other."""
    is_read = np.array([each["rain_missing"] <= SMALL_GAP for each in gauges])
    roots = np.sqrt(np.where(is_read, [each["rain"] for each in gauges], 0))
    weights = 1 / np.arange(1, len(gauges) + 1)
    return np.asarray(np.square(weights @ roots / np.where(is_read.any(axis=0), weights @ is_read, np.nan)))


def _lacks(rows: Columns, variables: Sequence[str]) -> Mask:
    return np.asarray(np.isnan(sum(rows[name] for name in variables)))


def _on_dates(rows: Columns, dates: Times) -> Columns:
    """The rows of these consecutive days."""
    first, end = np.searchsorted(rows["date"], [dates[0], dates[-1] + 1])
    before = np.searchsorted(dates, rows["date"][first]) if end > first else 0
    placed = {"date": dates}
    for name in rows.keys() - placed:
        absent = _ABSENT.get(name, False if rows[name].dtype == bool else None)
        placed[name] = np.full(len(dates), np.array(absent, rows[name].dtype))
        placed[name][before : before + end - first] = rows[name][first:end]
    return placed


def _lingering(holes: Mask, shortest: int = 1) -> Mask:
    """The days that holes of `shortest` days or more tell on: as long again, and at least a week."""
    if not holes.any():
        return holes
    days = np.arange(len(holes))
    length = days - np.maximum.accumulate(np.where(holes, -1, days))
    until = np.where(length >= shortest, days + length.clip(BRIDGED_DAYS, LONGEST_MARK_DAYS), -1)
    return np.asarray(np.maximum.accumulate(until) >= days)
