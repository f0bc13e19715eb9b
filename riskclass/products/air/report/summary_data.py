"""The air summary as JSON."""

from typing import Any

from riskclass.products.air.episodes import Episode
from riskclass.products.air.summary import AirSummary, Instrument
from riskclass.render.gis import json_number


def summary_data(summary: AirSummary) -> dict[str, Any]:
    return {
        "period": str(summary.period),
        "to": summary.last.isoformat(),
        "standard": summary.standard,
        "series": [_instrument_data(one) for one in summary.instruments],
        "episodes": summary.episodes and [_episode_data(summary, one) for one in summary.episodes],
        "profiles": {
            each.pollutant: {name: list(map(json_number, one["mean"])) for name, one in each.profiles.items()}
            for each in summary.pollutants
        },
    }


def _instrument_data(one: Instrument) -> dict[str, Any]:
    figures = {"capture": one.capture, "mean": one.mean, "highest_day": one.highest_day}
    limits = [
        {
            "period": each.limit.period,
            "limit": float(each.limit.value),
            "unit": each.limit.unit,
            "allowed": each.limit.allowed if each.limit.is_count else None,
            "in_period": each.in_period if each.limit.is_short_term else None,
            "so_far": json_number(each.so_far),
            "without_episodes": json_number(each.without_episodes),
            "verdict": each.assessment.verdict
            if each.assessment
            else "exceeded"
            if each.is_exceeded
            else None,
        }
        for each in one.standings
    ]
    numbers = {name: json_number(value) for name, value in figures.items()}
    return {
        "station": one.station.id,
        "pollutant": one.pollutant,
        **numbers,
        "suspect": one.is_suspect,
        "copy_of": one.copy_of and one.copy_of.id,
        "limits": limits,
    }


def _episode_data(summary: AirSummary, episode: Episode) -> dict[str, Any]:
    days = {day.isoformat(): list(summary.events.get(day, ())) for day in episode.days}
    return {**vars(episode), "days": list(days), "events": days}
