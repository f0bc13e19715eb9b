"""What a pollutant's day, and each of its hours, come to on an index."""

from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from riskclass.config.air import Period
from riskclass.products.air.index import Grade, Index, IndexBands
from riskclass.products.air.limits import unit_size
from riskclass.products.air.records import CAPTURE, Record


@dataclass(frozen=True)
class Peak:
    pollutant: str
    scale: IndexBands
    value: float
    """In the scale's unit."""
    hour: int | None
    """When the worst hour or 8 hours began, in local standard time. None for a daily mean."""
    is_whole: bool
    """Whether enough was measured to trust that the day was no worse."""
    is_doubtful: bool = False
    """A check doubts the day's readings. They may be too low, so the peak is not whole either."""
    is_estimated: bool = False

    @property
    def grade(self) -> Grade:
        band = int(self.scale.bands(self.value))
        return Grade(band, self.is_whole, self.scale.aqi(self.value), self.is_estimated)

    @property
    def severity(self) -> float:
        return self.scale.severity(self.value)


def peak_of(index: Index, pollutant: str, record: Record, row: int, due: int = 24) -> Peak | None:
    """The worst of one of the record's days, of which `due` hours have passed."""
    count, sample = np.count_nonzero(~np.isnan(record.hourly[row])), float(record.daily[row])
    scales, is_whole = index.scales[pollutant], bool(count >= CAPTURE * due)
    found = [(scale, *_highest(pollutant, record, row, scale.period)) for scale in scales] if count else []
    if not is_whole and not np.isnan(sample):
        # On a scale for shorter means, a sample is a lower bound.
        is_whole = pollutant in index.sampled
        found += [(scale, sample, None) for scale in ([index.sampled[pollutant]] if is_whole else scales)]
    is_doubtful = bool(record.doubtful[row])
    peaks = [
        Peak(pollutant, scale, value / unit_size(pollutant, scale.mixing_ratio), hour, is_whole)
        for scale, value, hour in found
    ]
    worst = max(
        (one for one in peaks if one.scale.bands(one.value)), key=lambda one: one.severity, default=None
    )
    return replace(worst, is_whole=False, is_doubtful=True) if worst and is_doubtful else worst


def _highest(pollutant: str, record: Record, row: int, period: Period) -> tuple[float, int | None]:
    """A day's highest mean over the period, and the hour at which that began."""
    hours = record.hourly[row]
    choices = [(hours, 0)] if period == "hour" else []
    if period == "8h":
        # Ozone's own windows begin at 07:00, so until midday the night's stand in for them.
        choices = [(record.starting_8h[row], 7)] if pollutant == "o3" else []
        choices.append((record.ending_8h[row], -7))
    for means, first_hour in choices:
        if not np.isnan(means).all():
            return float(np.nanmax(means)), (first_hour + int(np.nanargmax(means))) % 24
    return float(np.nanmean(hours)), None


def hour_bands(index: Index, pollutant: str, record: Record) -> NDArray[np.intp]:
    """For each hour of the record's last day, the band of the mean that ends with it."""
    import pandas as pd

    hours, bands = record.hourly[-1], []
    for scale in index.scales[pollutant]:
        means = record.ending_8h[-1] if scale.period == "8h" else hours
        if scale.period == "day":
            running = pd.Series(record.hourly[-2:].ravel()).rolling(24, min_periods=int(CAPTURE * 24))
            means = running.mean().to_numpy()[-24:]
        bands.append(scale.bands(means / unit_size(pollutant, scale.mixing_ratio)))
    return np.where(np.isnan(hours), 0, np.max(bands, axis=0))
