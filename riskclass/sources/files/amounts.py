"""A station's rows of rain, whatever they hold, as amounts that can be added up."""

import numpy as np

from riskclass.errors import InputError
from riskclass.readings import HOUR, Floats
from riskclass.sources.files.rain import RainColumn, Totals, special_reports
from riskclass.sources.files.spool import FLAGGED, SeriesKey
from riskclass.sources.files.timing import commonest
from riskclass.sources.tables.dates import Ticks

TREATMENTS = {
    "special": "rain in special reports was left out, since the next hourly report repeats it.",
    "counter": "rain was taken for a running total, and the difference between rows was stored. "
    "To settle it, set `cumulative: true` or `false` for rain.",
    "rolling": "each row's rain covers several rows, so the rain since the row before was worked out. "
    "If it does not, set `cumulative: false` for rain.",
    "overlapping": "each row's rain covers several rows, so only totals that do not overlap were stored. "
    "If it does not, set `cumulative: false` for rain.",
}
"""What the user is told of each."""


class UnclearRainError(InputError):
    """A column may be a running total, or the rain of each row."""


def as_amounts(
    key: SeriesKey, time: Ticks, ticks: Ticks, values: Floats, where: str
) -> tuple[SeriesKey, Ticks, Floats, list[str]]:
    """The rows to store, and the treatments that they needed. `ticks` are `time` as written."""
    column, treatments = key.rain or RainColumn(), []
    rows: slice | np.ndarray = slice(None)
    if (np.diff(time) <= 0).any():
        # Of rows that share a time, the last with a value comes last.
        order = np.lexsort((~np.isnan(values), time))
        rows = order[np.append(np.diff(time[order]) != 0, True)]
    gaps = np.diff(time[rows])
    step, share = commonest(gaps)
    if column.is_headed_as_rate and 0 < step < HOUR:
        raise InputError(
            f"{where}: its rain is headed as a rate, but not as one for how long. Give a `unit` such as "
            "mm/h under `columns`; if each row has its own rain, set `cumulative: false`."
        )
    is_uneven = share < 1 and step and ((gaps < step).any() or (gaps[gaps != step] % step).any())
    if is_uneven and not column.cumulative:
        special = special_reports(time[rows], values[rows])
        if special is not None and special.any():
            treatments += ["special"] if (values[rows][special] > 0).any() else []
            kept = np.sort(np.arange(len(time))[rows][~special])
            key, ticks, values, more = as_amounts(key, time[kept], ticks[kept], values[kept], where)
            return key, ticks, values, treatments + more
    if not (is_known := values[rows] >= 0).all():
        rows = np.arange(len(time))[rows][is_known]
        step, _ = commonest(np.diff(time[rows]))
    totals, window = Totals(time[rows], ticks[rows], values[rows], step), key.period or column.window
    kind, span = totals.kind(column, window) if len(totals.time) else ("amounts", 0)
    if kind == "unclear":
        raise UnclearRainError(
            f"{where}: its rain stands still for hours, as a running total does. If it is one, set "
            "`rain: {cumulative: true}` under `columns`; if each row has its own rain, `cumulative: false`; "
            "and if each has that of the last so many hours, give them, as in `period: 6h`."
        )
    if kind == "amounts":
        return key._replace(period=window), ticks, values, treatments
    amounts = np.where(values == FLAGGED, FLAGGED, np.nan)
    if kind == "overlapping":
        amounts[rows] = totals.end_to_end(span)
        return key._replace(period=span), ticks, amounts, [kind]
    amounts[rows] = totals.differenced() if kind == "counter" else totals.unrolled(span)
    is_stated = column.cumulative or (kind == "rolling" and key.period)
    # Where only some rows have rain, those tell its period.
    period = step if len(totals.time) < len(gaps) / 2 else 0
    return key._replace(period=period), ticks, amounts, [] if is_stated else [kind]
