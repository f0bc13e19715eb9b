"""The instruments whose readings the checks set aside or doubted during a year."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import date, timedelta

import pandas as pd

from riskclass.products.air.records import NetworkYear
from riskclass.quality.summary import Suspect
from riskclass.stations import Station


@dataclass(frozen=True)
class SuspectInstrument:
    station: Station
    pollutant: str
    reasons: list[str]
    first: date
    last: date
    days: int
    """How many days of the year the faults touch."""
    is_lasting: bool
    """Whether they are enough to bear on the year's figures."""


def suspects_in(network: NetworkYear, faults: Mapping[str, Sequence[Suspect]]) -> list[SuspectInstrument]:
    """`faults` are by station id. The longest trouble comes first."""
    found = []
    for name, own in faults.items():
        for pollutant in dict.fromkeys(one.variable for one in own):
            spans = [(one.reason, _days(one, network.year)) for one in own if one.variable == pollutant]
            if days := {day for _reason, touched in spans for day in touched}:
                reasons = list(dict.fromkeys(reason for reason, touched in spans if touched))
                period, is_lasting = (min(days), max(days), len(days)), (name, pollutant) in network.suspect
                found.append(
                    SuspectInstrument(network.stations[name], pollutant, reasons, *period, is_lasting)
                )
    return sorted(found, key=lambda one: (not one.is_lasting, -one.days))


def _days(fault: Suspect, year: int) -> list[date]:
    last = (fault.end - timedelta(seconds=1)).date()
    return list(pd.date_range(max(fault.first.date(), date(year, 1, 1)), min(last, date(year, 12, 31))).date)
