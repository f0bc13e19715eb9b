"""One pass of the sensor checks over a station's series. Each check sees only what the earlier ones left."""

from collections.abc import Mapping
from itertools import zip_longest

import numpy as np

from riskclass.quality.catalog import SENSOR_CHECKS
from riskclass.quality.check import Finding, Nearby, Sensor
from riskclass.quality.verdicts import Found, Key
from riskclass.readings import Mask, Series
from riskclass.variables import VARIABLES


class Screening:
    def __init__(self, measured: Mapping[Key, Series], offset: int, nearby: Nearby) -> None:
        self.found: dict[Key, Found] = {key: {} for key in measured}
        self._measured = measured
        self._remaining = {key: np.ones(len(series), np.bool_) for key, series in measured.items()}
        # The sensors share this list. One is kept until it loses readings, so that its work is done once.
        self._passed = list(measured.values())
        self._sensors = {key: Sensor(one, offset, self._passed, nearby) for key, one in measured.items()}

    def note(self, key: Key, finding: Finding) -> None:
        """Its rows are those of the whole series."""
        kind = finding.reason, finding.set_aside
        self.found[key][kind] = finding.rows | self.found[key].get(kind, False)
        if finding.set_aside:
            self._remaining[key] = self._remaining[key] & ~finding.rows

    def run(self, kept: Mapping[Key, Mask]) -> dict[Key, Series]:
        """What passes of each series. The readings in `kept` pass whatever is found."""
        for checks in zip_longest(*SENSOR_CHECKS.values()):
            self._leave_out_faults()
            by_domain = dict(zip(SENSOR_CHECKS, checks, strict=True))
            for key, sensor in self._sensors.items():
                if not len(sensor.series) or not (check := by_domain[VARIABLES[sensor.variable].domain]):
                    continue
                given = self._remaining[key]
                for finding in check(sensor):
                    if finding.rows.any():
                        rows = given.copy()
                        rows[given] = finding.rows
                        self.note(key, finding._replace(rows=rows & self._remaining[key] & ~kept[key]))
        self._leave_out_faults()
        return dict(zip(self._measured, self._passed, strict=True))

    def _leave_out_faults(self) -> None:
        for place, (key, old) in enumerate(self._sensors.items()):
            if self.found[key] and np.count_nonzero(self._remaining[key]) < len(old.series):
                self._passed[place] = self._measured[key].take(self._remaining[key])
                self._sensors[key] = Sensor(self._passed[place], old.offset, self._passed, old.nearby)
