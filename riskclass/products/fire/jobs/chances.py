"""Learns the two chances from the project's records and stored forecasts."""

import logging
from dataclasses import dataclass
from datetime import date
from functools import partial
from math import ceil

import numpy as np

from riskclass.errors import DamagedError, InputError
from riskclass.products.fire.calibration.history import History, season_values
from riskclass.products.fire.calibration.saved import Calibration
from riskclass.products.fire.chances.day import Chances
from riskclass.products.fire.chances.forecast import FEWEST_FORECASTS, ForecastOdds, class_levels
from riskclass.products.fire.chances.large_fire import LargeFireModel
from riskclass.products.fire.jobs.settings import fire_settings
from riskclass.products.fire.jobs.stations import WeatherStation, weather_stations
from riskclass.products.fire.surface import Scale
from riskclass.products.fire.verification.replay import REPLAYED_DAYS, Replay, Replayed, replay_period
from riskclass.project import Project
from riskclass.readings import Floats, Times, utc_bounds
from riskclass.store.log import Topic
from riskclass.variables import WEATHER
from riskclass.workers import spread

log = logging.getLogger(__name__)

MOST_STATIONS, MOST_ISSUES = 12, 1000
"""A map waits while forecasts are replayed, so only a sample of a large network's are."""
RELEARN_AFTER_DAYS = 7


@dataclass(frozen=True)
class _Learnt:
    day: date
    basis: str
    """What it was learnt from. A new calibration or a backfill of forecasts changes this."""
    odds: ForecastOdds


_FORECAST_ODDS = Topic("forecast odds", _Learnt)


def chances_of(project: Project, calibration: Calibration) -> Chances:
    model = calibration.large_fire if fire_settings(project).records else None
    try:
        odds = _forecast_odds(project, calibration)
    except DamagedError as error:  # The map needs none of the old forecasts.
        log.warning("The maps give no chance of class 4. %s", error)
        odds = ForecastOdds()
    return Chances(model, odds, project.now())


def large_fire_model(project: Project, history: History) -> LargeFireModel | None:
    """None without a record, or unless it beats place and season. No fault here may hold up the limits."""
    fire = fire_settings(project)
    if fire.records is None or not history.stations:
        return None
    from riskclass.products.fire.chances.fit import HeldOutChances, area_shares
    from riskclass.products.fire.jobs.records import fire_record

    stations = [each.station for each in weather_stations(project).values()]
    try:
        record = fire_record(project, stations)
    except InputError as error:
        log.warning("The maps will give no chance of a large fire. %s", error)
        return None
    rows = np.full((len(stations), len(history.day)), np.nan)
    rows[[stations.index(each) for each in history.stations]] = history.rows
    fires = record.on(history.day, fire.records.fire_ha, fire.records.large_ha)
    held_out = HeldOutChances.of(History(stations, history.day, rows), rows, fires, fire)
    if not (held_out and held_out.beats_usual):
        log.warning(
            "The maps will give no chance of a large fire: on this record it does not clearly beat place and "
            "season alone. `riskclass verify` gives the figures."
        )
        return None
    areas = area_shares(record, stations, project.region, fire.records.large_ha)
    return held_out.model.model_copy(update={"areas": areas})


def replayed(days: Times, station: WeatherStation, every: int = 1) -> Replayed | None:
    """None if the station has no forecast for these days."""
    if not station.provenance.has_model or not len(days):
        return None
    bounds = utc_bounds(station.station, *replay_period(station.fire, days))
    if not (forecasts := station.forecasts(*bounds)):
        return None
    return Replay(station.danger, station.summary(), station.readings(*bounds), forecasts).onto(days, every)


def _forecast_odds(project: Project, calibration: Calibration) -> ForecastOdds:
    """They are kept in the run log, and learnt again each week."""
    today, since = project.today(), dict[str, date]()
    for span in project.store.log.spans():
        if span.forecast and span.variable in WEATHER:
            since[span.station] = min(span.first.date(), since.get(span.station, today))
    days_held = {station: min((today - first).days, REPLAYED_DAYS) for station, first in since.items()}
    if sum(days_held.values()) < FEWEST_FORECASTS:
        return ForecastOdds()
    basis = f"{calibration.number} {fire_settings(project).forecast_days} {len(since)} {min(since.values())}"
    old = project.store.log.load(_FORECAST_ODDS)
    keeps_for = RELEARN_AFTER_DAYS if old and old.odds.corrected else 1
    if old and old.basis == basis and 0 <= (today - old.day).days < keeps_for:
        return old.odds
    stations = [each for name, each in weather_stations(project).items() if name in since]
    stations = stations[:: ceil(len(stations) / MOST_STATIONS) or 1]
    every = ceil(sum(days_held[each.station.id] for each in stations) / MOST_ISSUES) or 1
    work = partial(forecasts_and_outcomes, Scale(calibration), today, every)
    replays = [each for each in spread(work, stations, "Replaying forecasts") if each is not None]
    odds = ForecastOdds.learn(*np.concatenate(replays, axis=2)) if replays else ForecastOdds()
    project.store.log.save(_FORECAST_ODDS, _Learnt(today, basis, odds))
    return odds


def forecasts_and_outcomes(scale: Scale, today: date, every: int, station: WeatherStation) -> Floats | None:
    """The three arrays that `ForecastOdds.learn` takes, each of lead times by days."""
    outcomes = season_values(station.observed_days(), station.fire.season, None, today)
    outcomes = outcomes[outcomes.index < str(today)].iloc[-REPLAYED_DAYS:]
    if (replay := replayed(np.asarray(outcomes.index, "datetime64[D]"), station, every)) is None:
        return None
    values = np.array(np.broadcast_arrays(replay.value, outcomes))
    return np.array([*class_levels(scale, scale.scores(values, station.station)), replay.uncorrected])
