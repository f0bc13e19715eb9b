"""Where a summary's daily tables stand in for readings through the day."""

from collections.abc import Callable, Sequence

import numpy as np

from riskclass.config.fire import Fire
from riskclass.config.fire_indices import PARTS
from riskclass.products.fire.daily import tables
from riskclass.products.fire.daily.conditions import days_since_rain
from riskclass.products.fire.daily.coverage import afternoon_cover
from riskclass.products.fire.daily.days import CONDITION_COLUMNS, Blank
from riskclass.products.fire.daily.indices import at_each_reading
from riskclass.products.fire.daily.rain import SMALL_GAP
from riskclass.products.fire.daily.scenario import Scenario
from riskclass.products.fire.daily.summary import CONDITIONS, TABLE, Stream, Summary
from riskclass.ranking import first_known
from riskclass.readings import Columns, Mask
from riskclass.stations import Station


def with_tables(
    summary: Summary,
    fire: Fire,
    station: Station,
    hourly_stations: Sequence[Callable[[], Summary]] = (),
    scenario: Scenario | None = None,
) -> Summary:
    """The summary with estimates on the days that an index has a table for, but too few readings."""
    mended = dict(summary)
    for (name, stream), rows in summary.items():
        table = summary[TABLE, Stream.OWN if stream is Stream.OWN else Stream.MODEL]
        if name not in PARTS or table["blank"].all():
            continue
        index = PARTS[name]
        hourly = (summary, *(summary_of() for summary_of in hourly_stations))
        relation = tables.learn(
            ((each[name, Stream.OWN], each[CONDITIONS, Stream.OWN]) for each in hourly),
            fire.season,
            tables.AT_THE_PEAK if index.hour is None else tables.AT_A_FIXED_HOUR,
        )
        estimate = tables.estimated(table, relation, index.needs_wind)
        estimate |= {"hour": np.full(len(rows["date"]), np.nan), "max_temperature": table["max_temperature"]}
        if scenario:
            estimate = scenario.applied_to(estimate, rows["date"])
        estimate["from_daily"] = estimate["blank"] == Blank.NOT_BLANK
        is_lacking = rows["blank"] != Blank.NOT_BLANK
        if index.hour is None:
            estimate["worst"] = at_each_reading(name, estimate, fire, station)
            is_lacking |= ~afternoon_cover(rows)[0]
        # A table that lacks something says why the day is blank, if there are no readings to say it.
        is_used = np.where(estimate["from_daily"], is_lacking, rows["blank"] == Blank.NO_READINGS)
        mended[name, stream] = rows | {
            column: np.where(is_used, estimate[column], rows[column]) for column in rows.keys() & estimate
        }
    return mended


def briefing(summary: Summary, uses_model: Mask) -> Columns:
    """The columns of `Conditions`. On days whose value uses a model, it fills the hours with no reading."""
    own = _with_table(summary[CONDITIONS, Stream.OWN], summary[TABLE, Stream.OWN])
    joint = own
    if (TABLE, Stream.MODEL) in summary:
        joint = _with_table(summary[CONDITIONS, Stream.MODEL_IN_GAPS], summary[TABLE, Stream.MODEL])
    rain = {
        "rain": np.where(joint["rain_missing"] > SMALL_GAP, np.nan, joint["rain"]),
        "days_since_rain": days_since_rain(joint["rain"], joint["rain_missing"]),
    }
    weather = (name for name in CONDITION_COLUMNS if name not in rain)
    return {name: np.where(uses_model, joint[name], own[name]) for name in weather} | rain


def _with_table(conditions: Columns, table: Columns) -> Columns:
    """A table's extremes come first, since readings miss what happens between them."""
    extremes = ("max_temperature", "max_wind", "max_gust")
    return conditions | {
        **{name: np.fmax(table[name], conditions[name]) for name in extremes},
        "min_humidity": np.fmin(table["min_humidity"], conditions["min_humidity"]),
        "wind_direction": first_known(conditions["wind_direction"], table["wind_direction"]),
    }
