"""Whether an afternoon was read often enough for its worst reading to stand for the day."""

import numpy as np
from numpy.typing import NDArray

from riskclass.readings import Columns, Mask

AFTERNOON_HOURS = 6
LEAST_AFTERNOON_COVER = 0.75
USUAL_RATE_DAYS = 61
HOURLY = 5
"""A morning or an afternoon with readings in this many of its six hours was read hour by hour."""


def afternoon_cover(rows: Columns) -> tuple[Mask, Mask]:
    """Which summary rows are covered, and on which the station is usually read once an afternoon."""
    usual = _usual_afternoon_hours(rows["afternoon_hours"])
    # A morning read hour by hour shows the station's rate, even if it dies every noon.
    usual = np.where(rows["morning_hours"] >= HOURLY, np.maximum(usual, HOURLY), usual)
    is_covered = rows["afternoon_hours"] >= LEAST_AFTERNOON_COVER * usual
    return is_covered | rows["from_daily"], (usual == 1) & ~rows["from_daily"]


def _usual_afternoon_hours(hours: NDArray[np.int8]) -> NDArray[np.int32]:
    """The median over the station's latest days with an afternoon, or over its first ones to begin with."""
    reported = hours[hours > 0]
    window = min(USUAL_RATE_DAYS, len(reported))
    if not window:
        return np.ones(len(hours), np.int32)
    # The higher of two middle values is the most hours that half the window reach. Sorting is slower.
    medians = np.ones(len(reported) - window + 1, np.int32)
    for least in range(2, reported.max() + 1):
        reaching = np.cumsum(np.append(0, reported >= least))
        medians += 2 * (reaching[window:] - reaching[:-window]) >= window
    reported_so_far = np.cumsum(hours > 0)
    return np.asarray(medians[np.maximum(reported_so_far - window, 0)])
