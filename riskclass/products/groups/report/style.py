"""How groups, names and numbers look, alike in every figure and table."""

from collections.abc import Collection, Iterable
from dataclasses import replace
from itertools import zip_longest
from math import ceil, floor, log10

import numpy as np
from numpy.typing import NDArray

from riskclass.i18n import _
from riskclass.render.document import Cell, Table
from riskclass.render.palette import GROUP_MARKERS, group_colour
from riskclass.render.words import DASH, fixed

Labels = NDArray[np.integer]
"""Group numbers from 1; 0 is in no group."""


UNGROUPED = "#b9bec4"
MOST_GROUPS = 12


def colour_of(group: int) -> str:
    return group_colour(group - 1) if group else UNGROUPED


def shape_of(group: int) -> str:
    return GROUP_MARKERS[(group - 1) % len(GROUP_MARKERS)] if group else "."


def title_of(group: int) -> str:
    return _("Group {number}").format(number=group) if group else _("In no group")


def badge(group: int) -> Cell:
    return Cell(str(group) if group else DASH, colour_of(group), bold=True)


def group_heads(k: int) -> list[Cell]:
    return [badge(group) for group in range(1, k + 1)]


def only_first_groups(k: int) -> str:
    """The end of a caption, for a table that has a column for each group."""
    sentence = _("Only the first {count} groups are shown.").format(count=MOST_GROUPS)
    return f" {sentence}" if k > MOST_GROUPS else ""


def two_abreast(table: Table) -> Table:
    """A long, narrow table in half the height; it reads down the left half and then down the right."""
    half, blank = ceil(len(table.rows) / 2), [""] * len(table.header)
    pairs = zip_longest(table.rows[:half], table.rows[half:], fillvalue=blank)
    widths = [1, *[0] * (len(table.header) - 1)]
    return replace(
        table,
        header=[*table.header, "", *table.header],
        rows=[[*left, "", *right] for left, right in pairs],
        align=f"{table.align}l{table.align}",
        widths=[*widths, 0.2, *widths],
    )


def decimals_for(values: Iterable[float], digits: int = 3) -> int:
    """The decimals that show the largest of these values to so many significant digits."""
    largest = max((abs(value) for value in values if np.isfinite(value)), default=0)
    return min(max(digits - 1 - floor(log10(largest)), 0), 10) if largest else 0


def fixed_alike(values: Collection[float], digits: int = 3) -> list[str]:
    """A column of numbers, all with the decimals of `decimals_for`."""
    decimals = decimals_for(values, digits)
    return [fixed(value, decimals) for value in values]


def p_value(p: float) -> str:
    return "< 0.001" if p < 0.001 else fixed(p, 3)


def brief(name: str, most: int = 40) -> str:
    """Cut in the middle, since long names of one table often differ only at their ends."""
    name = " ".join(name.split())
    tail = most // 3
    return name if len(name) <= most else f"{name[: most - tail - 1]}…{name[-tail:]}"
