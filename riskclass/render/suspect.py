"""The table of suspect readings, as every bulletin has it."""

from collections.abc import Callable, Iterable
from datetime import datetime

from riskclass.i18n import _
from riskclass.quality.summary import Suspect
from riskclass.quality.verdicts import worded
from riskclass.render.document import Block, Row, Table, titled
from riskclass.render.words import name_of
from riskclass.stations import Station
from riskclass.variables import VARIABLES


def treatment(set_aside: bool) -> str:
    return _("set aside") if set_aside else _("kept, though doubtful")


def suspect_blocks(
    found: Iterable[tuple[Station, Suspect]], spell_time: Callable[[datetime], str], caption: str
) -> list[Block]:
    rows: list[Row] = [
        [
            name_of(station),
            _(VARIABLES[one.variable].label),
            *map(spell_time, (one.first, one.last)),
            worded(one.reason),
            treatment(one.set_aside),
        ]
        for station, one in found
    ]
    header = [_("Station"), _("Variable"), _("From"), _("To"), _("Why"), ""]
    table = Table(header, rows, "llllll", [2, 2, 2, 2, 3, 2], caption, small=True)
    return [titled(_("Suspect readings"), table)] if rows else []
