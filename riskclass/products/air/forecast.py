"""A model's or the neighbours' concentrations, as the station would have measured them."""

from collections.abc import Sequence
from dataclasses import replace
from functools import reduce
from typing import NamedTuple

import numpy as np

from riskclass.features.correction import Correction
from riskclass.products.air.records import Record
from riskclass.ranking import first_known
from riskclass.readings import Floats

LEARNING_DAYS = 200
"""Enough for a sampler that runs one day in three. Of an analyser's hours, the latest eleven weeks count."""
_LEAST_DAYS, _LEAST_DAYS_BESIDE = 30, 14
"""Shared with a model, and with a neighbour, which follows the station more closely."""
_NEAR_ZERO = 0.1


class Modelled(NamedTuple):
    record: Record
    """Only its hours are corrected."""
    is_corrected: bool


def corrected(models: Sequence[Record], own: Record | None) -> Modelled:
    """Each model is corrected by its own days before the last. An hour comes from the first that has it."""
    merged: list[Floats] = []
    is_corrected = True
    for model in models:
        hourly = _corrected_hours(model, own.undoubted, _LEAST_DAYS) if own else None
        is_open = np.isnan([one[-1] for one in merged]).all(axis=0)
        is_used = (is_open & ~np.isnan(model.hourly[-1])).any()
        is_corrected &= hourly is not None or not is_used
        merged.append(model.hourly if hourly is None else hourly)
    hourly = reduce(first_known, merged)
    # The hours of the next morning are not corrected, so the 8-hour means do without them.
    return Modelled(replace(models[0], hourly=hourly, hours_after=np.full(7, np.nan)), is_corrected)


def estimated(own: Record, neighbours: Sequence[Record]) -> Record | None:
    """The record with its last day's gaps filled, and its doubtful hours raised, to the middle neighbour.

    No hour is put above the highest that a neighbour measured that day, so an estimate raises no alarm alone.
    """
    import pandas as pd

    sound = [one.undoubted for one in neighbours]
    matched = (_corrected_hours(one, own.undoubted, _LEAST_DAYS_BESIDE) for one in sound)
    if not (scaled := [hours[-1] for hours in matched if hours is not None]):
        return None
    highest = np.fmax.reduce([one.hourly[-1] for one in sound], axis=None)
    estimate, hourly = np.minimum(pd.DataFrame(scaled).median().to_numpy(), highest), own.hourly.copy()
    hourly[-1] = np.fmax(hourly[-1], estimate) if own.doubtful[-1] else first_known(hourly[-1], estimate)
    return replace(own, hourly=hourly, doubtful=own.undoubted.doubtful)


def _corrected_hours(model: Record, own: Record, least_days: int) -> Floats | None:
    theirs, ours = model.hourly[:-1].ravel(), own.hourly[:-1].ravel()
    if np.count_nonzero(~np.isnan(theirs + ours)) >= 24 * least_days:
        correction = Correction.learn(theirs, ours)
        return correction.apply(model.hourly) if correction else None
    if correction := Correction.learn(model.daily[:-1], own.daily[:-1]):
        # A sampler knows only whole days, so each day's hours are scaled alike.
        means = (model.day_total / model.day_hours.clip(min=1)).clip(min=_NEAR_ZERO)
        return np.asarray(model.hourly * (correction.apply(means) / means)[:, np.newaxis])
    return None
