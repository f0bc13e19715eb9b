"""Sections on what the groups are like, and on which variables tell them apart."""

from collections.abc import Sequence

import pandas as pd

from riskclass.cluster import Comparison
from riskclass.cluster.catalog.validity import EXTERNAL
from riskclass.i18n import _
from riskclass.products.groups.report import style
from riskclass.products.groups.report.plots import means_figure
from riskclass.products.groups.report.style import badge, brief
from riskclass.products.groups.report.wording import Subject, discriminant_sentences
from riskclass.render.document import Block, Cell, Heading, Paragraph, Row, Table, Together, kept_together
from riskclass.render.figures import picture
from riskclass.render.words import DASH, fixed, percent

MOST_VARIABLES = 20
_MOST_PANELS = 12
_MOST_COMPARED = 6
_MOST_CATEGORIES = 120
_MOST_CLASSES = 10
_SIGNIFICANT = 0.05
_LOCATIONS = ("mean", "low", "high", "min", "max")


def profile_blocks(subject: Subject, more: Sequence[Block] = ()) -> list[Block]:
    """`more` follows the descriptives."""
    diagnostics, names = subject.diagnostics, _leading_variables(subject, MOST_VARIABLES)
    parts: list[Block] = []
    if names:
        drawn = diagnostics.numbers[_leading_variables(subject, _MOST_PANELS)]
        figure = means_figure(diagnostics.descriptives, drawn, subject.grouping.labels, subject.units)
        caption = _(
            "Each group's members (dots) and mean, with its 95 % interval where there are three or more."
        )
        parts += [picture(figure, caption), *kept_together(_descriptives(subject, names)), *more]
    if not diagnostics.category_shares.empty:
        parts += kept_together(_categories(subject))
    if not parts:
        return []
    heading = Heading(_("What the groups are like"))
    first, *rest = parts
    return [heading, *parts] if isinstance(first, Table) else [Together([heading, first]), *rest]


def separation_blocks(subject: Subject) -> list[Block]:
    names = _leading_variables(subject, MOST_VARIABLES)
    if not names and subject.diagnostics.discriminant is None:
        return []
    warning = _(
        "These tests are descriptive only. The groups were made to differ on this data, so a small p is "
        "expected and proves nothing. Use them to see which variables separate the groups most."
    )
    head: list[Block] = [Heading(_("What tells the groups apart"), 2), Paragraph(warning)]
    if sentences := discriminant_sentences(subject):
        head.append(Paragraph(" ".join(sentences), _("Discriminant check.")))
    if not names:
        return [Together(head)]
    tukey = kept_together(_tukey(subject)) if subject.grouping.k <= style.MOST_GROUPS else []
    return [Together([*head, _anova(subject, names)]), *tukey]


def confusion_table(comparison: Comparison, caption: str) -> Table:
    counts = comparison.table.iloc[:, :_MOST_CLASSES]
    rows: list[Row] = [
        [badge(group), *(Cell(str(n), bold=n == max(row), muted=not n) for n in row)]
        for group, row in counts.iterrows()
    ]
    if (hidden := len(comparison.table.columns) - _MOST_CLASSES) > 0:
        caption += " " + _("Classes not shown: {count}.").format(count=hidden)
    header = [_("Group"), *(brief(str(name), 22) for name in counts.columns)]
    return Table(header, rows, "c" * len(header), caption=caption, small=len(header) > 7)


def external_table(comparison: Comparison) -> Table:
    rows: list[Row] = [
        [_(EXTERNAL[name].title), fixed(value, 3), _(comparison.undefined.get(name, ""))]
        for name, value in comparison.indices.items()
    ]
    return Table([_("Index of agreement"), _("Value"), ""], rows, "lrl")


def _leading_variables(subject: Subject, most: int) -> list[str]:
    """Those with the largest F, in the table's order."""
    leading = set(subject.diagnostics.anova["f"].astype(float).fillna(float("inf")).nlargest(most).index)
    return [name for name in subject.diagnostics.numbers.columns if name in leading]


def _only_leading(subject: Subject, names: list[str]) -> str:
    sentence = _("Only the {count} variables with the largest F are shown.").format(count=len(names))
    return f" {sentence}" if len(names) < len(subject.diagnostics.numbers.columns) else ""


def _descriptives(subject: Subject, names: list[str]) -> Table:
    rows: list[Row] = []
    for name in names:
        own = subject.diagnostics.descriptives.loc[name]
        decimals = style.decimals_for(own["mean"], 4)
        for place, (group, found) in enumerate(own.iterrows()):
            mean, low, high, least, most = (fixed(found[key], decimals) for key in _LOCATIONS)
            sd, se = fixed(found["sd"], decimals + 1), fixed(found["se"], decimals + 1)
            interval = _("{low} to {high}").format(low=low, high=high) if found["n"] > 1 else DASH
            title = Cell("" if place else brief(subject.with_unit(name)), bold=True)
            rows.append([title, badge(group), f"{found['n']:.0f}", mean, sd, se, interval, least, most])
    spread = _("Std. deviation"), _("Standard error"), _("95 % interval"), _("Least"), _("Greatest")
    header = [_("Variable"), _("Group"), "n", _("Mean"), *spread]
    caption = _("Descriptives. The interval is that of the mean, by Student's t.")
    caption += _only_leading(subject, names)
    return Table(header, rows, "lcrrrrrrr", caption=caption, small=len(rows) > 16)


def _categories(subject: Subject) -> Table:
    shares = subject.diagnostics.category_shares.iloc[:_MOST_CATEGORIES, : style.MOST_GROUPS]
    discriminant = subject.diagnostics.discriminant
    tests = discriminant.variables["p"] if discriminant else pd.Series()
    is_first = ~shares.index.get_level_values(0).duplicated()
    rows: list[Row] = [
        [
            Cell(brief(name) if first else "", bold=True),
            brief(str(category)),
            *(Cell(percent(share), bold=share > 0.5, muted=not share) for share in row),
            style.p_value(tests[name]) if first and name in tests else "",
        ]
        for first, ((name, category), row) in zip(is_first, shares.iterrows(), strict=True)
    ]
    caption = _("The share of each group that is in each category, and the p of a chi-square test.")
    caption += style.only_first_groups(subject.grouping.k)
    if len(shares) < len(subject.diagnostics.category_shares):
        caption += " " + _("Only the first {count} categories are shown.").format(count=len(shares))
    header: Row = [_("Variable"), _("Category"), *style.group_heads(len(shares.columns)), "p"]
    return Table(header, rows, "ll" + "r" * (len(shares.columns) + 1), caption=caption, small=True)


def _anova(subject: Subject, names: list[str]) -> Table:
    rows: list[Row] = []
    for name, found in subject.diagnostics.anova.loc[names].iterrows():
        anova = fixed(found["f"], 3), f"{found['df1']:.0f}, {found['df2']:.0f}", style.p_value(found["p"])
        rows.append([brief(name), *anova, fixed(found["levene"], 3), style.p_value(found["levene_p"])])
    caption = _(
        "One-way ANOVA, and Levene's test about the means, which leaves out groups of one. "
        "A small Levene p says that the groups differ in spread."
    )
    header = [_("Variable"), "F", _("Degrees of freedom"), "p", _("Levene"), _("Levene p")]
    return Table(header, rows, caption=caption)


def _tukey(subject: Subject) -> Table:
    names = _leading_variables(subject, _MOST_COMPARED)
    found = subject.diagnostics.tukey(names).set_index(["first", "second", "variable"])
    decimals = {
        name: style.decimals_for(subject.diagnostics.descriptives.loc[name, "mean"]) for name in names
    }
    rows: list[Row] = []
    for first, second in found.index.droplevel("variable").unique().sort_values():
        row: Row = [badge(first), badge(second)]
        for name in names:
            difference, p = found.reindex([(first, second, name)]).iloc[0]
            text = f"{fixed(difference, decimals[name])} ({style.p_value(p)})"
            row.append(Cell(text, bold=bool(p < _SIGNIFICANT)))
        rows.append(row)
    caption = _(
        "Tukey's HSD: the first group's mean less the second's, and in brackets p; bold is under 0.05."
    )
    caption += _only_leading(subject, names)
    header: Row = [Cell(_("Groups"), span=2), *(brief(name, 16) for name in names)]
    widths = [0, 0, *[1] * len(names)] if len(names) > 2 else []
    is_small = len(names) > 4 or len(rows) > 10
    return Table(header, rows, "cc" + "r" * len(names), widths, caption, is_small)
