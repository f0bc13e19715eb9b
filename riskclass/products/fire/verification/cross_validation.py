"""How near the map between stations, and the forecasts, come to what the stations then measured."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from riskclass.products.fire.calibration.saved import HIGH_CLASS, Calibration
from riskclass.products.fire.surface import Scale, leave_one_out
from riskclass.products.fire.verification.holdout import Holdout, classes_by
from riskclass.products.fire.verification.replay import Replayed
from riskclass.products.fire.verification.scores import Agreement, Blocks, Estimate
from riskclass.stations import Station


@dataclass(frozen=True)
class Accuracy:
    classes: Agreement
    mean_error: Estimate
    """The mean absolute error."""
    bias: Estimate


class StationError(NamedTuple):
    station: Station
    days: int
    same_class: float
    class_bias: float
    high_days: int
    high_days_shown: int


@dataclass(frozen=True)
class MapError:
    overall: Accuracy
    in_classes: bool
    """With local limits errors are in fractions of a class, and not in the index's unit."""
    stations: list[StationError]
    """Those that the others stand in for least well come first."""
    out_of_reach: list[Station]


@dataclass(frozen=True)
class LeadSkill:
    lead: int
    forecast: Accuracy
    uncorrected: float
    """The share of the forecasts that came too early for a correction to have been learnt."""
    gain: Estimate | None
    """How much smaller the mean error is than that of repeating the last day measured."""


def map_error(holdout: Holdout, calibration: Calibration) -> MapError | None:
    """Each station in turn is left off the map. None if no station has another in reach."""
    scale, values = Scale(calibration), holdout.values(holdout.fire.index)
    scores = np.array([scale.scores(row, each) for row, each in zip(values, holdout.stations, strict=True)])
    estimates = leave_one_out(holdout.stations, scores, holdout.fire.map)
    cases = np.isfinite(estimates)
    if not cases.any():
        return None
    shown, measured = scale.classes(estimates), scale.classes(scores)
    errors = estimates - scores
    if calibration.daily.lower_is_worse and not scale.is_local:
        errors = -errors  # Scores rise with danger, while the bias is given in the index itself.
    blocks = Blocks(holdout.days, cases)
    overall = Accuracy(Agreement.of(shown, measured, blocks), blocks.mean(abs(errors)), blocks.mean(errors))
    stations, out_of_reach = [], []
    for station, known, on_map, own in zip(holdout.stations, cases, shown, measured, strict=True):
        if known.any():
            off, high = (on_map - own)[known], known & (own >= HIGH_CLASS)
            counts = int(high.sum()), int((on_map[high] >= HIGH_CLASS).sum())
            same, bias = float(np.mean(off == 0)), float(off.mean())
            stations.append(StationError(station, len(off), same, bias, *counts))
        elif own.any():
            out_of_reach.append(station)
    return MapError(overall, scale.is_local, sorted(stations, key=lambda each: each.same_class), out_of_reach)


def forecast_skill(
    holdout: Holdout, calibration: Calibration, replays: Sequence[Replayed | None]
) -> list[LeadSkill]:
    """From one replay for each station, or None if it has none."""
    rows = [at for at, each in enumerate(replays) if each]
    if not rows:
        return []
    measured = holdout.sound_values(holdout.fire.index)[rows]
    limits = [calibration.limits_at(holdout.stations[at]) for at in rows]
    by_lead = np.array([each for each in replays if each]).transpose(2, 1, 0, 3)
    skills = []
    for lead, (value, last_known, uncorrected) in enumerate(by_lead):
        errors = value - measured
        if (cases := np.isfinite(errors)).any():
            blocks = Blocks(holdout.days, cases)
            classes = Agreement.of(classes_by(limits, value), classes_by(limits, measured), blocks)
            accuracy = Accuracy(classes, blocks.mean(abs(errors)), blocks.mean(errors))
            gains = abs(last_known - measured) - abs(errors)
            gain = Blocks(holdout.days, known).mean(gains) if (known := np.isfinite(gains)).any() else None
            skills.append(LeadSkill(lead, accuracy, float(uncorrected[cases].mean()), gain))
    return skills
