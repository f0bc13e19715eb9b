"""Field types and base classes that the sections of the config share."""

import os
import re
from collections.abc import Collection
from pathlib import Path
from typing import Annotated, Any, ClassVar, Literal
from zoneinfo import ZoneInfo, available_timezones

from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, ValidationInfo, model_validator
from pydantic_core import PydanticCustomError

from riskclass.errors import did_you_mean, suggest
from riskclass.variables import ALL_POLLUTANTS, VARIABLES

UNANSWERED = "TODO"
"""What `init` writes for a setting that only the user can give."""


class Section(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False, defer_build=True)

    bare_key: ClassVar[str | None] = None
    """The key that a value written in place of the whole section stands for."""

    @model_validator(mode="before")
    @classmethod
    def _check_keys(cls, given: Any) -> Any:
        if cls.bare_key and not isinstance(given, dict | cls):
            return {cls.bare_key: given}
        if isinstance(given, dict):
            known = [field.alias or name for name, field in cls.model_fields.items()]
            for key in given:
                if key not in known:
                    context = {"key": key, "advice": suggest(str(key), known)}
                    raise PydanticCustomError("unknown_key", "unknown key '{key}'. {advice}", context)
        return given


def one_of(choices: Collection[str]) -> AfterValidator:
    """Accept a name from a catalog table, in any letter case."""

    def check(name: str) -> str:
        if name.casefold() not in choices:
            raise ValueError(f"'{name}' is not known. {suggest(name, choices)}")
        return name.casefold()

    return AfterValidator(check)


def matching(pattern: str, complaint: str) -> AfterValidator:
    """Accept text of this form. `{text}` in the complaint stands for what was found."""

    def check(text: str) -> str:
        if not re.fullmatch(pattern, text):
            raise ValueError(complaint.format(text=text))
        return text

    return AfterValidator(check)


def check_timezone(name: str) -> str:
    try:
        ZoneInfo(name)
    except (KeyError, ValueError, OSError):
        advice = did_you_mean(name, sorted(available_timezones()))
        raise ValueError(f"'{name}' is not a time zone such as Europe/Athens or UTC. {advice}") from None
    return name


def beside_config(path: Path, info: ValidationInfo) -> Path:
    folder: Path = (info.context or {}).get("folder", Path())
    return folder / os.path.expanduser(path)  # noqa: PTH111 (`Path.expanduser` fails on an unknown user)


def _without_dots_and_spaces(given: Any) -> Any:
    return given.replace(".", "").replace(" ", "") if isinstance(given, str) else given


ConfigPath = Annotated[Path, AfterValidator(beside_config)]
TimeZone = Annotated[str, AfterValidator(check_timezone)]
VariableName = Annotated[str, one_of(VARIABLES)]
Pollutant = Annotated[str, BeforeValidator(_without_dots_and_spaces), one_of(ALL_POLLUTANTS)]
OneOrMany = BeforeValidator(lambda given: [given] if isinstance(given, str) else given)
"""Lets a list of one be written without brackets."""
Texts = Annotated[list[str], OneOrMany]


class Source(Section):
    """What every entry under `sources` has. Their order is the order of preference."""

    type: str
    name: str | None = None
    kind: Literal["observed", "model", "forecast"] = "observed"
    credit: str | None = None

    @property
    def label(self) -> str:
        """The name its readings are stored under."""
        return self.name or self.type

    @property
    def is_model(self) -> bool:
        return self.kind != "observed"

    @property
    def credits(self) -> list[str]:
        """What products that use this source must say."""
        return [self.credit] if self.credit else []
