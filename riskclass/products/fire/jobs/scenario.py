"""`riskclass map --what-if`: a day's map under supposed weather, where no site, archive or alert looks."""

import re
from collections.abc import Iterable
from datetime import date

from riskclass.errors import InputError, suggest
from riskclass.i18n import speaking
from riskclass.products.fire.bulletin import BulletinCompiler
from riskclass.products.fire.daily.scenario import Scenario
from riskclass.products.fire.jobs.publish import BulletinWriter, calibration_in_use
from riskclass.products.fire.jobs.settings import fire_settings
from riskclass.products.fire.jobs.stations import current_days, weather_stations
from riskclass.products.interface import DayMap
from riskclass.project import Project

_LARGEST = {"wind_speed": (200, "km/h"), "temperature": (40, "°C"), "humidity": (100, "percentage points")}
_SHIFT = re.compile(r"\s*(\w+)\s*=\s*([+-]\d+(?:\.\d+)?)\s*")


def parse_shifts(texts: Iterable[str]) -> dict[str, float]:
    shifts: dict[str, float] = {}
    for text in ",".join(texts).split(","):
        if not (found := _SHIFT.fullmatch(text)):
            raise InputError(
                f"--what-if '{text}' is not a change with a sign and no unit, such as wind_speed=+20 (km/h), "
                "temperature=+3 (°C) or humidity=-10 (percentage points)."
            )
        variable, shift = found[1], float(found[2])
        if variable not in _LARGEST:
            raise InputError(f"--what-if cannot change '{variable}'. {suggest(variable, _LARGEST)}")
        if variable in shifts:
            raise InputError(f"--what-if changes {variable} twice. Give it once.")
        most, unit = _LARGEST[variable]
        if abs(shift) > most:
            raise InputError(f"--what-if '{text}' is too large. Change it by at most {most} {unit}.")
        shifts[variable] = shift
    return shifts


def map_scenario(project: Project, day: date, shifts: dict[str, float]) -> DayMap:
    """The classes are the computed ones: no officer has judged this weather."""
    stations = current_days(project, (day, day), Scenario(day, shifts))
    checked = {station_id: each.checked for station_id, each in weather_stations(project).items()}
    compiler = BulletinCompiler(
        project.region, fire_settings(project), calibration_in_use(project), stations, None, checked
    )
    name = "_".join([str(day), *(f"{variable}{shift:+g}" for variable, shift in sorted(shifts.items()))])
    with speaking(project.config.language):
        writer = BulletinWriter(project, compiler, shifts)
        return writer.publish(compiler.bulletin(day), project.config.data / "scenarios" / name)
