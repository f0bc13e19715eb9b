"""Write docs/clustering-reference.md from the catalog. Run it after adding a method, distance or index."""

import re
from collections.abc import Callable, Iterable
from pathlib import Path

from riskclass.cluster.catalog.distances import DISTANCES, Distance
from riskclass.cluster.catalog.methods import METHODS, MOST_ROWS_SEARCHED_IN_PAIRS, Method
from riskclass.cluster.catalog.validity import EXTERNAL, INDICES, RULES, Index

PAGE = Path(__file__).resolve().parents[1] / "docs" / "clustering-reference.md"
GIVES = {
    "tree": "These build a tree:",
    "partition": "These cut the rows into groups directly:",
    "memberships": "These give each row a share in every group:",
    "dense regions": "These find dense regions:",
}
BEST = {"highest": "high", "lowest": "low", "knee": "bend", "fall": "fall"}


def listed(names: Iterable[str]) -> str:
    *others, last = (f"`{name}`" for name in names)
    return f"{', '.join(others)} and {last}" if others else last


def methods(test: Callable[[Method], object]) -> str:
    return listed(name for name, method in METHODS.items() if test(method))


def distances(test: Callable[[Distance], object]) -> str:
    return listed(name for name, distance in DISTANCES.items() if test(distance))


def described(entry: Method | Index) -> str:
    """The title is left out where the name already spells it."""
    first_word = re.split(r"[ ']", entry.title)[0].lower()
    is_spelt = re.sub(r"[-_]", "", entry.name).startswith(re.sub(r"[-_,]", "", first_word))
    return f"{entry.summary}." if is_spelt else f"{entry.title}. {entry.summary}."


def method_lists() -> str:
    return "\n\n".join(
        f"{heading}\n\n"
        + "\n".join(f"- `{each.name}`: {described(each)}" for each in METHODS.values() if each.gives == gives)
        for gives, heading in GIVES.items()
    )


def row_limits() -> str:
    limits = sorted({method.most_rows for method in METHODS.values() if method.most_rows})
    return "; ".join(
        f"{most:,} for {methods(lambda each, most=most: each.most_rows == most)}" for most in limits
    )


def formulas(*takes: str) -> str:
    return "\n".join(f"- `{each.name}`: {each.formula}" for each in DISTANCES.values() if each.takes in takes)


def indices(entries: Iterable[Index]) -> str:
    return "\n".join(
        f"- `{each.name}` ({BEST[each.best]}{'' if each.verified else ', **unverified**'}): {described(each)}"
        for each in entries
    )


def page() -> str:
    rules = "\n".join(f"- `{rule.name}`: {rule.summary}." for rule in RULES.values())
    tied = ", ".join(f"`{m.name}` needs `{m.only_distance}`" for m in METHODS.values() if m.only_distance)
    return f"""# Clustering reference

[Clustering](clustering.md) says how to choose among these.

## Methods

{method_lists()}

{methods(lambda m: m.needs == "points" and not m.only_distance)} need a Euclidean distance.
{tied}, and {methods(lambda m: m.needs == "columns")} needs a table with no number missing.

The most rows allowed are {row_limits()}.

If you name no method, riskclass tries {methods(lambda m: m.searched == "always")},
and under the default rule {methods(lambda m: m.searched == "by default")}.
Up to {MOST_ROWS_SEARCHED_IN_PAIRS:,} rows it adds {methods(lambda m: m.searched == "small")},
and above that {methods(lambda m: m.searched == "large")}.

## Distances

These compare numbers, which are standardised first for all but
{distances(lambda d: d.takes == "numbers" and d.scale != "standard")}.
You can choose another scale for all but {distances(lambda d: d.takes == "numbers" and not d.rescalable)}.

{formulas("numbers")}

These compare binary columns, where a counts those that are 1 in both rows, b and c those that differ, and d
those that are 0 in both:

{formulas("binary")}

These compare categories, and {distances(lambda d: d.takes == "anything")} any mixture of columns:

{formulas("categories", "anything")}

{distances(lambda d: d.geometry)} count as Euclidean.
All allow gaps but {distances(lambda d: not d.takes_gaps)}.
All take weights but {distances(lambda d: not d.takes_weights)}.

## Indices of a grouping

The brackets say where an index is best: when high, when low, at its bend, or after its largest fall. Any can
choose the method and k, except the **unverified**, whose published definition we could not confirm.

{indices(INDICES.values())}

## Other rules for choosing k

{rules}

## Indices of agreement with known classes

{indices(EXTERNAL.values())}
"""


if __name__ == "__main__":
    PAGE.write_text(page(), encoding="utf-8")
