"""Quality checks on readings in their stored units."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace
from datetime import datetime, timedelta

import numpy as np
from numpy.typing import NDArray

from riskclass.errors import InputError
from riskclass.readings import HOUR, Batch, Floats, Series, standard_offset
from riskclass.stations import Station
from riskclass.variables import VARIABLES

AFTER_TODAY = "dated after today"
_ENOUGH_TO_JUDGE = 24
_SAMPLED = 500
_FUTURE = (
    "Readings dated after today were left out. Correct the dates or, for a forecast, set `kind: forecast`."
)


def checked(series: Series, set_aside: Counter[tuple[str, str]]) -> Series:
    """Leave out impossible values, and count them."""
    if (impossible := _impossible(series.value, series.variable, series.period)).any():
        set_aside[series.variable, "impossible value"] += int(np.count_nonzero(impossible))
        series = series.take(~impossible)
    cap = VARIABLES[series.variable].capped_at
    if cap is None or not (series.value > cap).any():
        return series
    return replace(series, value=np.minimum(series.value, cap))


def leave_out_the_future(batch: Batch, stations: Mapping[str, Station], now: datetime) -> None:
    """Nothing can have been observed after today. The rest of today is allowed for clocks that are off."""
    for place, series in enumerate(batch.series):
        station = stations[series.station]
        today = station.day_at(now)
        midnight = np.datetime64(today + timedelta(1)) - standard_offset(station)
        if series.issued is None and series.time[-1] > midnight:
            ahead = int(np.count_nonzero(series.time > midnight))
            batch.series[place] = series.take(slice(len(series) - ahead))
            batch.set_aside[series.variable, AFTER_TODAY] += ahead
            if _FUTURE not in batch.notes:
                batch.notes.append(_FUTURE)
    batch.series = list(filter(len, batch.series))


def refuse_implausible(values: Floats, variable: str, where: str) -> None:
    """Refuse a column that is wrong as a whole, naming the likely cause."""
    values = np.sort(values[np.isfinite(values)])
    cause = _wrong_unit(values, variable)
    if not cause and len(values) >= 10 and _impossible(values, variable).mean() > 0.5:
        cause = "Most are impossible. Check the column and its `unit`, or list a code under `missing`."
    if cause:
        raise _refusal(values, variable, where, cause)


def refuse_misread(series: Series, of_station: Sequence[Series], where: str) -> None:
    """Refuse what shows only in order of time, or beside the station's other readings."""
    variable = VARIABLES[series.variable]
    sample = series.value[evenly_spaced(len(series), _SAMPLED)]
    cause = _wrong_unit(np.sort(sample[np.isfinite(sample)]), series.variable)
    ceilings = [one for one in of_station if one.variable == variable.never_above]
    if any(_is_above(series, ceiling) for ceiling in ceilings if ceiling.issued == series.issued):
        cause = f"They lie above the {variable.never_above}, so they look like °F. If so, set `unit: degF`."
    if cause:
        raise _refusal(series.value[np.isfinite(series.value)], series.variable, where, cause)


def evenly_spaced(count: int, wanted: int) -> slice:
    """About `wanted` of `count` rows. The step is odd, so that it meets every hour of the day."""
    step = count // wanted
    return slice(None, None, step if step % 2 else step + 1)


def looks_like_fahrenheit(values: Floats, variable: str = "temperature") -> bool:
    values = values[(values > -90) & (values < 135)]
    too_warm = np.count_nonzero(_impossible(values, variable))
    usually_hot = len(values) >= _ENOUGH_TO_JUDGE and np.count_nonzero(values > 48) > len(values) / 2
    return bool(usually_hot or too_warm >= max(3, len(values) / 10))


def _refusal(values: Floats, variable: str, where: str, cause: str) -> InputError:
    return InputError(
        f"{where}: read as {variable}, its values run from {values.min():.4g} to {values.max():.4g} "
        f"{VARIABLES[variable].unit}. {cause}"
    )


def _wrong_unit(ascending: Floats, variable: str) -> str | None:
    count = len(ascending)
    if count < 3:
        return None
    middle, top = ascending[count // 2], ascending[count * 95 // 100]
    quantity, (lowest, highest) = VARIABLES[variable].quantity, VARIABLES[variable].usual
    if quantity == "temperature":
        if ascending[count // 20] > 200 and top < 330:
            return "They look like kelvin (`unit: K`) or tenths of a degree (`scale: 0.1`)."
        if 135 < middle <= top < 600:
            return "They look like tenths of a degree. If so, set `scale: 0.1`."
        if looks_like_fahrenheit(ascending, variable):
            return "They look like °F. If so, set `unit: degF`."
    elif quantity == "humidity":
        fractions = np.count_nonzero((ascending > 0) & (ascending < 1))
        # A sensor that has stopped at 1 % gives no value between 0 and 1.
        if (0 < middle <= 1.03 and fractions) or fractions >= max(3, count / 10):
            return "They look like fractions. If so, set `unit: fraction`."
    elif middle > highest:
        return "They look like µg/m³ or ppb. Correct the `unit`."
    elif count >= _ENOUGH_TO_JUDGE and 0 < middle <= top < lowest:
        return "They look like ppm or mg/m³. Correct the `unit`."
    return None


def _is_above(series: Series, other: Series) -> bool:
    sample = series.take(evenly_spaced(len(series), _SAMPLED))
    excess = sample.value - other.at(sample.time)
    excess = excess[~np.isnan(excess)]
    return bool(np.count_nonzero((excess > 3) & (excess < 80)) >= max(3, len(excess) / 4))


def _impossible(values: Floats, variable: str, period: int = 0) -> NDArray[np.bool_]:
    low, high = VARIABLES[variable].possible
    if 0 < period <= HOUR:
        high = VARIABLES[variable].most_in_an_hour or high
    return (values < low) | (values > high)
