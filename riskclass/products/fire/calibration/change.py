"""What new limits would change, measured on the days that they were fitted on."""

import numpy as np

from riskclass.products.fire.calibration.history import History
from riskclass.products.fire.calibration.saved import Calibration, Reclassing


def change_between(old: Calibration, new: Calibration, history: History) -> Reclassing:
    """Each station is classed by the limits that apply to it."""
    raised = lowered = 0
    for station, _days, values in history.by_station():
        steps = new.classes(values, station) - old.classes(values, station)
        raised += int(np.count_nonzero(steps > 0))
        lowered += int(np.count_nonzero(steps < 0))
    return Reclassing(
        number=old.number,
        method=old.method,
        limits=old.limits,
        days=len(history.values),
        raised=raised,
        lowered=lowered,
    )
