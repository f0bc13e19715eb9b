"""The colours, names and wording of the five danger classes."""

from dataclasses import dataclass, replace

import numpy as np

from riskclass.config.looks import Looks, PaletteName
from riskclass.i18n import _, pgettext
from riskclass.render.palette import NO_DATA

CLASS_COLOURS: dict[PaletteName, tuple[str, ...]] = {
    # As on the daily map of the Greek General Secretariat for Civil Protection.
    "civil-protection": ("#a6ffa8", "#a7c8ee", "#ffff00", "#feae00", "#fa0200"),
    # Each is darker than the last, so the order also survives a grey printer.
    "colour-blind": ("#fffbd1", "#fdd870", "#f5953b", "#cf3f2e", "#6b0f3c"),
}


@dataclass(frozen=True)
class DangerClass:
    number: int
    """From 1 to 5, or 0 for no data."""
    colour: str
    name: str
    meaning: str
    readiness: str

    @property
    def label(self) -> str:
        return f"{self.number} {self.name}" if self.number else self.name


def _wording() -> tuple[tuple[str, str, str], ...]:
    return (
        (
            _("No data"),
            _("No station near enough has a value. The danger is unknown, not low."),
            _("Go by local observation and the official forecast."),
        ),
        (_("Low"), _("Fires start with difficulty and spread slowly."), _("Routine readiness.")),
        (
            pgettext("fire class", "Moderate"),
            _("Fires can start, and are usually held by the first crews."),
            _("Usual seasonal readiness. Take care with outdoor work that makes sparks."),
        ),
        (
            _("High"),
            _("Fires start easily, and some are hard to hold where the wind is strong."),
            _("Lookouts and afternoon patrols are advised. Outdoor burning is unsafe."),
        ),
        (
            _("Very high"),
            _("Fires spread fast, and can grow large if they escape the first attack."),
            _("Consider placing crews and water in advance, all-day patrols, and limits on forest access."),
        ),
        (
            _("Alarm"),
            _("Any fire can be out of control within minutes, until the weather changes."),
            _("Top readiness is advised. Consider calling in all staff and closing forests."),
        ),
    )


def danger_classes(looks: Looks) -> list[DangerClass]:
    """The classes in the current language, indexed by class number: item 0 stands for no data."""
    colours = (NO_DATA, *CLASS_COLOURS[looks.palette])
    classes = [DangerClass(number, colours[number], *wording) for number, wording in enumerate(_wording())]
    for number, text in looks.classes.items():
        classes[number] = replace(classes[number], **text.model_dump(exclude_none=True))
    return classes


def spell_limit(limit: float) -> str:
    return np.format_float_positional(limit, precision=4, fractional=False, trim="-")
