"""A new calibration, for the terminal and for `--json`."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

from riskclass.errors import listing
from riskclass.products.fire.calibration.saved import Calibration
from riskclass.products.fire.report.calibration.change import change_in_words
from riskclass.products.fire.report.classes import spell_limit
from riskclass.products.interface import Report


@dataclass(frozen=True)
class Calibrated:
    calibration: Calibration
    report: Path

    def as_json(self) -> dict[str, Any]:
        calibration, previous = self.calibration, self.calibration.previous
        return {
            "limits": calibration.limits,
            "method": calibration.method,
            "shares": calibration.shares,
            "counts": calibration.counts,
            "candidates": [asdict(each) for each in calibration.candidates],
            "never_high": calibration.never_high,
            **calibration.model_dump(mode="json", exclude={"daily", "stations", "settings"}),
            "previous": previous
            and previous.model_dump(mode="json")
            | {"changed": previous.changed, "share_changed": previous.share},
            "report": str(self.report),
        }

    def as_report(self) -> Report:
        return Report(self.as_text(), self.as_json())

    def as_text(self) -> str:
        calibration = self.calibration
        lines = [f"Calibration {calibration.number}: {calibration.index} limits by {calibration.method}"]
        if calibration.period:
            first, last = calibration.period
            lines[0] += f", with {sum(calibration.counts):,} daily values from {first} to {last}"
        previous, falling = calibration.previous, calibration.daily.lower_is_worse
        bounds = _bounds(calibration.limits, falling)
        for at, share in enumerate(calibration.daily.shares):
            line = f"  class {at + 1}  {bounds[at]:<13}" + (f"{share:6.1%}" if calibration.period else "")
            lines.append(line + (f"   was {_bounds(previous.limits, falling)[at]}" if previous else ""))
        if previous and previous.days:
            lines.append(change_in_words(previous))
        if calibration.odd_months:
            spells = listing([f"{each.first} to {each.last}" for each in calibration.odd_months])
            lines.append(f"Out of line with other years, and given little or no weight: {spells}.")
        if factors := calibration.factors.values():
            span = f"{min(factors):.2f} to {max(factors):.2f}"
            lines.append(f"Those are the network's. Each station's are {span} times as high.")
        elif calibration.scope != "shared":
            lines.append(
                f"Those are the network's. Local limits, by {calibration.scope}: {len(calibration.local)}."
            )
        if calibration.never_high:
            lines.append(f"Never in class 4 or 5: {listing(calibration.never_high)}.")
        if model := calibration.large_fire:
            lines.append(f"The maps will give the chance of a fire of {model.large_ha:g} ha or more.")
        return "\n".join([*lines, f"Report: {self.report}"])


def _bounds(limits: Sequence[float], lower_is_worse: bool) -> list[str]:
    spelt = [spell_limit(each) for each in limits]
    return [f"{'above' if lower_is_worse else 'below'} {spelt[0]}", *(f"from {each}" for each in spelt)]
