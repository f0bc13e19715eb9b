"""The fire settings in force, where the config leaves the index and the scope to the data."""

from dataclasses import replace
from datetime import timedelta
from functools import lru_cache

from riskclass.config.fire import Fire
from riskclass.errors import ConfigError
from riskclass.project import Project
from riskclass.store.calibrations import Calibrations


def fire_settings(project: Project) -> Fire:
    """An index and scope that are left to the data stay as they were calibrated, until the next time."""
    fire, calibrations = project.config.fire, project.store.calibrations
    if fire is None:
        raise ConfigError("This needs a `fire:` section in the config.")
    if fire.is_left_to_data and (numbers := calibrations.saved()):
        used = _index_and_scope(calibrations, max(numbers))
        if used["index"] in ("fdi", "fdi_drought") and used["scope"] in ("shared", "adjusted"):
            return fire.model_copy(update=used)
    return at_its_best(project).config.fire or fire


def at_its_best(project: Project) -> Project:
    """With the best index and scope that the data allows, if the config leaves them to it."""
    fire = project.config.fire
    if fire is None or not fire.is_left_to_data:
        return project
    best = {"index": "fdi_drought" if _knows_rain(project) else "fdi", "scope": "adjusted"}
    return replace(project, config=project.config.model_copy(update={"fire": fire.model_copy(update=best)}))


@lru_cache(maxsize=4)
def _index_and_scope(calibrations: Calibrations, number: int) -> dict[str, str]:
    settings = calibrations.read(number)["settings"]
    return {key: settings[key] for key in ("index", "scope")}


def _knows_rain(project: Project) -> bool:
    """Whether the longest record of rain is at least half as long as that of temperature."""
    spans = [one for one in project.store.log.spans() if not one.forecast and one.station in project.stations]
    rain, temperature = (
        max((one.last - one.first for one in spans if one.variable in names), default=timedelta())
        for names in (("rain",), ("temperature", "temperature_max"))
    )
    return rain > temperature / 2
