"""A reading that one source's file flags invalid is withdrawn from other file sources that have it too.

Only the same value at the same time is the same reading. Another instrument's value stands.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import permutations
from pathlib import Path

import numpy as np

from riskclass.errors import InputError
from riskclass.readings import Mask, Series
from riskclass.service.ingest.ledger import Extent, Recipe
from riskclass.sources.files.reading import flagged_readings

Flagged = dict[str, list[Series]]
"""By station."""


@dataclass(frozen=True)
class Holdings:
    """What a source of observations has, in the store or on its way there."""

    label: str
    recipe: Recipe
    extents: dict[Path, Extent]
    changed: set[Path]
    measured: set[tuple[str, str]]
    """Stations and their variables."""


def flagged_elsewhere(sources: Sequence[Holdings]) -> dict[str, Flagged]:
    """For each source, what the others flag. Files are read for this only where they meet a change."""
    found: dict[str, Flagged] = defaultdict(lambda: defaultdict(list))
    for flagger, other in permutations(sources, 2):
        source = flagger.recipe.file_source
        if not ((source.valid or source.invalid) and flagger.measured & other.measured):
            continue
        for path, extent in flagger.extents.items():
            met = {name for name, its_extent in other.extents.items() if extent.overlaps(its_extent)}
            if met and (path in flagger.changed or met & other.changed):
                with suppress(InputError):  # Ingesting that file has named the fault.
                    for series in flagged_readings(path, source, flagger.recipe.by_id):
                        found[other.label][series.station].append(series)
    return found


def less_flagged(given: Iterable[Series], stored: list[Series], flagged: list[Series]) -> Iterator[Series]:
    """What to write: withdrawals of the stored readings that are flagged, then the new ones less those."""
    for series in stored:
        if (rows := _are_flagged(series, flagged)).any():
            yield series.withdrawn().take(rows)
    for series in given:
        yield replace(series, value=np.where(_are_flagged(series, flagged), np.nan, series.value))


def _are_flagged(series: Series, flagged: list[Series]) -> Mask:
    rows = np.zeros(len(series), np.bool_)
    for other in flagged:
        if other.variable == series.variable:
            rows |= np.isclose(other.at(series.time), series.value)
    return rows
