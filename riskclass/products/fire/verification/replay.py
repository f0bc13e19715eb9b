"""Stored forecasts, worked out again as the maps would have shown them."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from datetime import date, timedelta
from functools import partial
from typing import NamedTuple

import numpy as np

from riskclass.config.fire import Fire
from riskclass.products.fire.daily.danger import DailyDanger
from riskclass.products.fire.daily.days import Basis, StationDays
from riskclass.products.fire.daily.summary import LOOKS_BACK, Summary, before, summarise, trimmed
from riskclass.quality.check import AFTERNOON
from riskclass.ranking import Ranked, latest_issues
from riskclass.readings import DAY, Floats, Times, select, standard_offset

REPLAYED_DAYS = 366
"""Forecasts are replayed one issue at a time, so only for this many of the season's latest days."""


class Replayed(NamedTuple):
    """Arrays with a row for each lead time from 0 and a column for each day; NaN with no forecast."""

    value: Floats
    last_known: Floats
    """The station's own value on the day before the issue."""
    uncorrected: Floats


def replay_period(fire: Fire, days: Times) -> tuple[date, date]:
    """The days whose weather a replay needs."""
    first = days[-REPLAYED_DAYS:][0] - fire.forecast_days - LOOKS_BACK
    return first.item(), days[-1].item()


@dataclass(frozen=True, eq=False)
class Replay:
    """The forecasts that the maps would have shown, worked out again from what was known on each day."""

    danger: DailyDanger
    summary: Summary
    readings: Ranked
    forecasts: Ranked
    """Every issue."""

    def onto(self, days: Times, every: int = 1) -> Replayed:
        """Replay each local day's first issue, or that of one day in `every`.

        An issue made after noon does not count for its own day.
        """
        leads = np.arange(self.danger.fire.forecast_days + 1)
        replayed = np.full((len(Replayed._fields), len(leads), len(days)), np.nan)
        column_of = {day: column for column, day in enumerate(days.tolist())}
        for moment in self._first_issues()[::every]:
            local = moment + standard_offset(self.danger.station)
            today = local.astype("datetime64[D]")
            is_late = local > today + np.timedelta64(AFTERNOON[0], "s")
            wanted = [lead for lead in leads[1 if is_late else 0 :] if (today + lead).item() in column_of]
            if not wanted:
                continue
            shown = self._as_of(moment, today.item())
            yesterday = shown.on(today.item() - timedelta(days=1))
            known = yesterday.value if yesterday.basis == Basis.OBSERVED else np.nan
            for lead in wanted:
                day = shown.on((today + lead).item())
                if day.basis in (Basis.FORECAST, Basis.OBSERVED_AND_FORECAST):
                    replayed[:, lead, column_of[day.day]] = day.value, known, day.uncorrected
        return Replayed(*replayed)

    def _first_issues(self) -> Times:
        """Of each local day. Issues that thinning has cut to their first hours are passed over."""
        import pandas as pd

        rows = pd.concat(
            pd.DataFrame({"issued": each["issued"], "time": each["time"]}) for each in self.forecasts.values()
        )
        ends = rows.groupby("issued")["time"].max()
        moments = ends.index.to_numpy("datetime64[s]")
        day = (moments + standard_offset(self.danger.station)).astype("datetime64[D]")
        reach = ends - moments
        is_whole = (reach >= reach.groupby(day).transform("max") / 2).to_numpy()
        return np.asarray(moments[is_whole][np.unique(day[is_whole], return_index=True)[1]])

    def _as_of(self, moment: np.datetime64, today: date) -> StationDays:
        """Nothing after the moment is seen: not by the carried indices, and not by the correction."""
        danger, start = self.danger, np.datetime64(today) - LOOKS_BACK
        so_far = _known_at(self.readings, start, moment)
        issues = latest_issues(_known_at(self.forecasts, start, moment))
        past = before(self.summary, np.datetime64(today))
        summary = summarise(danger.station, so_far, issues, danger.provenance, danger.fire, past)
        neighbours = [partial(_until_yesterday, each, today) for each in danger.neighbours]
        return replace(danger, neighbours=neighbours).current(trimmed(summary), today)


def _until_yesterday(summary_of: Callable[[], Summary], today: date) -> Summary:
    return {part: select(rows, rows["date"] < np.datetime64(today)) for part, rows in summary_of().items()}


def _known_at(ranked: Ranked, start: np.datetime64, moment: np.datetime64) -> Ranked:
    """What had been read or issued by the moment, for the times from `start` on."""
    known = {}
    for key, series in ranked.items():
        # A row of a daily table is stamped at the start of its day, and is known only at the end.
        wait = np.timedelta64(DAY if key.period == DAY and key.variable != "rain" else 0, "s")
        had_come = series["issued"] <= moment if key.is_forecast else series["time"] + wait < moment
        rows = np.flatnonzero(had_come & (series["time"] >= start))
        if len(rows):
            known[key] = select(series, rows)
    return known
