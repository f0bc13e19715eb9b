"""Copied series, in words."""

from collections.abc import Sequence

from riskclass.i18n import _, ngettext
from riskclass.products.air.copies import Copy
from riskclass.products.air.report.words import labels_of
from riskclass.render.words import in_words, name_of


def words_on_copies(copies: Sequence[Copy], most: int | None = None) -> list[str]:
    """A sentence for each set of stations that share series."""
    sentences = [
        ngettext(
            "{pollutants} at {copies} is a copy of the series of {original}, and counts once.",
            "{pollutants} at {copies} are copies of the series of {original}, and count once.",
            len(pollutants),
        ).format(pollutants=labels_of(pollutants), copies=others, original=original)
        for (original, others), pollutants in _by_stations(copies).items()
    ]
    if most is not None and len(sentences) > most:
        return [*sentences[:most], _("The report lists the others.")]
    return sentences


def words_on_partial_copies(copies: Sequence[Copy]) -> list[str]:
    text = _("{pollutants} at {copies}: partly a copy of the series of {original}, but counted separately.")
    return [
        text.format(pollutants=labels_of(pollutants), copies=others, original=original)
        for (original, others), pollutants in _by_stations(copies).items()
    ]


def _by_stations(copies: Sequence[Copy]) -> dict[tuple[str, str], list[str]]:
    """The pollutants, by the names of the original and of its copies."""
    shared: dict[tuple[str, str], list[str]] = {}
    for one in copies:
        stations = name_of(one.original), in_words(map(name_of, one.copies))
        shared.setdefault(stations, []).append(one.pollutant)
    return shared
