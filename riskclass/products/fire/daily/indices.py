"""Each index of the catalog, fed with a station's weather and settings; and blends of them.

An index without a fixed hour maps readings to values. One with a fixed hour maps consecutive days' rows
(see `summary` and `filling`) to values and their `features.Status`.
"""

from collections.abc import Callable, Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from riskclass import features
from riskclass.config.fire import Blend, Formulas
from riskclass.config.fire_indices import DROUGHT, FIRE_INDICES, read_as
from riskclass.features import SPIN_UP_DAYS, Daily, Status
from riskclass.features.results import MAX_GAP
from riskclass.products.fire.daily.days import DROUGHT_TERM, FLAGS, PEAK_COLUMNS, Blank, StationDays
from riskclass.products.fire.daily.rain import SMALL_GAP
from riskclass.products.fire.daily.start import Start
from riskclass.readings import Columns, Floats, select
from riskclass.stations import Station

Outcome = tuple[Floats, NDArray[np.uint8]]

LEAST_DAYS_FOR_ANNUAL_RAIN = 330
FULL_DROUGHT = 250
"""From this Buildup Index up, all the fuel can burn. The drought term is then 1, which leaves plain FDI."""
DROUGHT_POWER = 0.75
"""Near the 0.81 by which FWI itself rises with the Buildup Index, before it levels off."""
DROUGHT_START = (85, 120, 500)
"""A dry summer's codes, with a Buildup Index of 150. The usual ones would understate danger for weeks."""


def at_each_reading(name: str, weather: Columns, settings: Formulas, station: Station) -> Floats:
    inputs = _heat_dryness_wind(weather)
    if name == "fdi":
        return features.fdi(*inputs, **settings.fdi.model_dump())
    if name == "dry_ffdi":
        return features.ffdi(*inputs, drought_factor=10)
    if name == "gfdi":
        curing = float(station.details.get("curing", settings.gfdi.curing))
        fuel_load = float(station.details.get("fuel_load", 0)) or settings.gfdi.fuel_load
        return features.gfdi(*inputs, curing, fuel_load)
    return {"fosberg": features.fosberg, "hdw": features.hdw}[name](*inputs)


def day_by_day(
    name: str, rows: Columns, settings: Formulas, station: Station, start: Start | None
) -> Outcome:
    if name == "angstrom":
        values = features.angstrom(rows["temperature"], rows["humidity"])
        return values, np.where(np.isnan(values), Status.MISSING, Status.OK).astype(np.uint8)
    if name == "nesterov":
        daily = features.nesterov(rows["temperature"], rows["humidity"], rows["rain"], max_gap=_gap(settings))
        return daily.values, daily.status
    if name == DROUGHT:
        buildup, status = _canadian(
            "bui",
            rows | {"wind_speed": np.zeros(len(rows["date"]))},
            Formulas(),
            station,
            start,
            DROUGHT_START,
        )
        return np.minimum(buildup / FULL_DROUGHT, 1) ** DROUGHT_POWER, status
    if read_as(name) == "fwi":
        return _canadian(name, rows, settings, station, start)
    return _mcarthur(name, rows, settings, station, start)


def _canadian(
    name: str,
    rows: Columns,
    settings: Formulas,
    station: Station,
    start: Start | None,
    usual_start: tuple[float, float, float] = (85, 6, 15),
) -> Outcome:
    """FWI, or one of its parts."""
    overwinter = settings.fwi.overwinter
    season = features.fire_season(rows["max_temperature"]).active if overwinter else None

    def run(
        days: slice, start: tuple[float, float, float] = usual_start, state: Floats | None = None
    ) -> Daily:
        part = select(rows, days)
        codes = features.fwi(
            *_heat_dryness_wind(part),
            part["rain"],
            month=part["date"].astype("datetime64[M]").astype(int) % 12 + 1,
            lat=station.lat,
            season=True if season is None else season[days],
            overwinter=overwinter,
            max_gap=_gap(settings),
            start=start,
            state=state,
        )
        return Daily(getattr(codes, name), codes.status, codes.state)

    return _from_start(run, rows, start, SPIN_UP_DAYS["fwi"])


def _mcarthur(name: str, rows: Columns, settings: Formulas, station: Station, start: Start | None) -> Outcome:
    """FFDI, or one of its parts."""
    max_temperature, rain, max_gap = rows["max_temperature"], rows["rain"], _gap(settings)
    annual_rain = float(station.details.get("annual_rain", 0)) or settings.annual_rain or _annual_rain(rows)
    if annual_rain is None:
        return np.full(len(rain), np.nan), np.full(len(rain), Status.MISSING, np.uint8)

    def run(days: slice, **beginning: Any) -> Daily:
        return features.kbdi(max_temperature[days], rain[days], annual_rain, max_gap=max_gap, **beginning)

    deficit, status = _from_start(run, rows, start, SPIN_UP_DAYS["kbdi"])
    if name == "kbdi":
        return deficit, status
    drought = features.drought_factor(rain, deficit, max_gap=max_gap)
    values = drought.values
    if name == "ffdi":
        values = features.ffdi(*_heat_dryness_wind(rows), values)
    elif name == "ffdi_drought":
        values = features.ffdi(0, 0, 0, values) / features.ffdi(0, 0, 0, 10)
    return values, np.maximum(status, drought.status)


def _from_start(run: Callable[..., Daily], rows: Columns, start: Start | None, spin_up: int) -> Outcome:
    """Run a carried index, taking the user's codes on their day. They need no time to settle."""
    can_run = ~np.isnan(rows["rain"] + rows["temperature"] + rows["humidity"])
    if start is None or not (since := can_run & (rows["date"] >= start.day)).any():
        whole = run(slice(None))
        return whole.values, whole.status
    at = since.argmax()
    # The codes serve this one day: a later spring must not open from them.
    opening = run(slice(at, at + 1), start=start.codes)
    parts = run(slice(at)), opening, run(slice(at + 1, None), state=opening.state)
    status = np.concatenate([part.status for part in parts])
    settling = status[at : at + spin_up]
    settling[settling == Status.SPIN_UP] = Status.OK
    return np.concatenate([part.values for part in parts]), status


def _gap(settings: Formulas) -> int:
    return MAX_GAP if settings.max_gap is None else settings.max_gap


def _heat_dryness_wind(table: Columns) -> tuple[Floats, Floats, Floats]:
    return table["temperature"], table["humidity"], table["wind_speed"]


def _annual_rain(rows: Columns) -> float | None:
    known = rows["rain"][rows["rain_missing"] <= SMALL_GAP]
    # Rounded, so that one more day of rain seldom moves the past.
    return (
        max(round(float(np.nanmean(known)) * 365, -1), 10)
        if len(known) >= LEAST_DAYS_FOR_ANNUAL_RAIN
        else None
    )


def product(weather: Columns, drought: Columns) -> Columns:
    """An index of the day's weather times its drought term, with the marks of both."""
    blank = np.where(weather["blank"], weather["blank"], drought["blank"])
    known = blank == Blank.NOT_BLANK
    return weather | {
        "value": weather["value"] * drought["value"],
        DROUGHT_TERM: drought["value"],
        "blank": blank,
        "basis": weather["basis"] * known,
        **{flag: known & (weather[flag] | drought.get(flag, False)) for flag in FLAGS},
    }


def blend(parts: Mapping[str, StationDays], setting: Blend) -> StationDays:
    """A day lacking any one of the indices is blank, for that one's reason. The peak is the first index's."""
    tables = {name: parts[name].columns for name in setting.blend}
    weighted = []
    for name, weight in setting.blend.items():
        # Fixed anchors: a blend then means the same at every station, and nothing is fitted to its data.
        calm, severe = FIRE_INDICES[name].calm, FIRE_INDICES[name].severe
        weighted.append(weight * np.maximum((tables[name]["value"] - calm) / (severe - calm), 0))
    value = np.sum(weighted, axis=0) / sum(setting.blend.values())
    columns = {"value": _with_memory(value, setting.memory, setting.memory_weight)}
    for column in ("blank", "basis", "issued", *FLAGS):
        columns[column] = np.fmax.reduce([table[column] for table in tables.values()])
    first = parts[next(iter(setting.blend))]
    columns |= {column: first.columns[column] for column in ("date", *PEAK_COLUMNS)}
    return StationDays(first.station, columns)


def _with_memory(value: Floats, days: int, weight: float) -> Floats:
    """Each value mixed with the mean of those known on the days before it."""
    if not days or not len(value):
        return value
    known = ~np.isnan(value)
    earlier = np.append(0, np.ones(days))
    total = np.convolve(np.where(known, value, 0), earlier)[: len(value)]
    count = np.convolve(known, earlier)[: len(value)]
    recent = np.divide(total, count, out=value.copy(), where=count > 0)
    return np.asarray((1 - weight) * value + weight * recent)
