"""`exclude:` and `keep:`, by which a user overrules the checks on readings."""

from datetime import date
from typing import Annotated, Self

from pydantic import BeforeValidator, Field, model_validator

from riskclass.config.base import OneOrMany, Section, VariableName
from riskclass.variables import VARIABLES

_SAME_SENSOR = {"dew_point": "humidity", "wind_gust": "wind_speed"}


class SensorPeriod(Section):
    """Some of a station's sensors, for some of its local standard days."""

    station: Annotated[str, BeforeValidator(str)]
    variables: Annotated[list[VariableName], OneOrMany, Field(min_length=1)] | None = None
    first: date | None = Field(default=None, alias="from")
    last: date | None = Field(default=None, alias="to")
    source: str | None = None
    reason: str | None = None

    @model_validator(mode="after")
    def _is_in_order(self) -> Self:
        if self.first and self.last and self.first > self.last:
            raise ValueError(f"`from`, {self.first}, is after `to`, {self.last}.")
        return self

    def covers(self, source: str, variable: str) -> bool:
        """A sensor also gives its daily extremes, a hygrometer the dew point, and an anemometer the gusts."""
        measured = VARIABLES[variable].extreme_of or variable
        names = {variable, measured, _SAME_SENSOR.get(measured, measured)}
        return self.source in (None, source) and (self.variables is None or bool(names & set(self.variables)))
