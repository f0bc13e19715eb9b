"""New limits against the old, in words."""

from collections.abc import Sequence

from riskclass.i18n import _, format_number
from riskclass.products.fire.calibration.saved import Reclassing
from riskclass.products.fire.report.classes import spell_limit
from riskclass.render.words import percent


def change_in_words(change: Reclassing) -> str:
    return _(
        "Against calibration {number}, {changed} of {days} daily values change class ({share}): "
        "{raised} up and {lowered} down."
    ).format(
        number=change.number,
        changed=format_number(change.changed),
        days=format_number(change.days),
        share=percent(change.share, 1),
        raised=format_number(change.raised),
        lowered=format_number(change.lowered),
    )


def waiting_in_words(limits: Sequence[float], change: Reclassing, command: str) -> tuple[str, str]:
    """The title and the body of the alert on a refit that waits."""
    old, new = (", ".join(map(spell_limit, each)) for each in (change.limits, limits))
    sentences = (
        _("The scheduled refit would move the limits from {old} to {new}.").format(old=old, new=new),
        change_in_words(change),
        _(
            "The old limits stay in use. Check the readings; to accept the new limits, run `{command}`."
        ).format(command=command),
    )
    return _("New fire class limits wait for your decision"), " ".join(sentences)
