"""How often days that are given a 30 % or a 70 % chance of class 4 reach it, on forecasts with known errors.

The forecasts have half the true wind, and an error that grows by 15 % for each day of lead. The chances are
learnt as a map of 1 April would learn them, and then given to the days of the next year.
"""

import tempfile
from datetime import date
from pathlib import Path

import numpy as np
import pandas as pd

from riskclass.products.fire.calibration.saved import HIGH_CLASS
from riskclass.products.fire.jobs.calibrate import calibrate
from riskclass.products.fire.jobs.chances import chances_of, forecasts_and_outcomes
from riskclass.products.fire.jobs.stations import weather_stations
from riskclass.products.fire.surface import Scale
from tests.support.forecasts import forecasts_of, ingested
from tests.support.projects import hourly_weather

STATIONS, DAYS = 8, 800
LEARNT, TESTED = date(2022, 4, 1), date(2023, 4, 1)


def main(folder: Path) -> None:
    weather = {at: hourly_weather("2021-01-25", DAYS, at) for at in range(STATIONS)}
    readings = pd.concat(table.assign(station=f"S{at}") for at, table in weather.items())
    forecasts = pd.concat(
        forecasts_of(table, range(DAYS - 3), 100 + at).assign(station=f"S{at}")
        for at, table in weather.items()
    )
    stations = "id,lat,lon\n" + "".join(f"S{at},{36 + 0.7 * at},22\n" for at in weather)
    fire = {"index": "fdi", "forecast_days": 2}
    project = ingested(folder, readings, forecasts, stations=stations, fire=fire, now=str(LEARNT))
    calibration = calibrate(project, end=LEARNT).calibration
    leads = chances_of(project, calibration).odds.corrected
    later = weather_stations(project).values()
    replays = [forecasts_and_outcomes(Scale(calibration), TESTED, 1, each) for each in later]
    levels, outcomes, _uncorrected = np.concatenate(replays, axis=2)
    chances = np.array([leads[lead].chance(levels[lead]) for lead in (1, 2)])
    was_high = outcomes[1:] >= HIGH_CLASS
    for middle in (0.1, 0.3, 0.5, 0.7, 0.9):
        days = abs(chances - middle) < 0.1
        print(f"Given {chances[days].mean():.0%} on {days.sum():,} days: true on {was_high[days].mean():.0%}")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(scratch))
