"""Sections on why this number of groups, and on how far the groups can be trusted."""

from collections.abc import Sequence

import pandas as pd

from riskclass.cluster import Candidate
from riskclass.cluster.catalog.methods import METHODS
from riskclass.cluster.catalog.validity import INDICES
from riskclass.i18n import N_, _
from riskclass.products.groups.report import style, wording
from riskclass.products.groups.report.plots import choice_figure, silhouette_figure
from riskclass.products.groups.report.wording import Subject
from riskclass.render.document import Block, Cell, Heading, Paragraph, Row, Table, Together
from riskclass.render.figures import picture
from riskclass.render.words import DASH, fixed, in_words

_ARROWS = {"highest": " ↑", "lowest": " ↓"}
_CHOSEN = "#dce8f4"
_MOST_SIZES = 6
_OTHER_SCALE = {"none": N_("The same method without scaling"), "standard": N_("The same method with scaling")}


def choice_blocks(subject: Subject) -> list[Block]:
    diagnostics, grouping = subject.diagnostics, subject.grouping
    sentences = [*wording.choice_sentences(grouping), wording.rule_sentence(grouping)]
    text = Paragraph(" ".join(filter(None, sentences + wording.evidence_sentences(diagnostics))))
    blocks: list[Block] = [Together([Heading(_("How many groups"), 2), text, _indices(subject)])]
    scores = pd.DataFrame(
        [(one.k, one.method, one.silhouette) for one in grouping.candidates], columns=["k", "method", "score"]
    ).pivot_table("score", "k", "method")
    if len(scores) > 1 or len(diagnostics.elbow) > 1:
        noise = diagnostics.structure.threshold
        figure = choice_figure(scores, grouping.method, grouping.k, noise, diagnostics.elbow, diagnostics.gap)
        blocks.append(picture(figure, _("The shaded band is the chosen number of groups.")))
    if len(scores.columns) > 1 and len(scores) <= style.MOST_GROUPS:
        blocks.append(Together([_every_silhouette(subject)]))
    widths = diagnostics.silhouettes["silhouette"].dropna()
    caption = _(
        "Each member's silhouette: near 1 it sits well inside its group, near 0 between two groups, and "
        "below 0 it is nearer to another. A group of one scores 0. The dashed line is the mean."
    )
    labels = diagnostics.labels[widths.index].to_numpy()
    figure = silhouette_figure(subject.named(widths.index), labels, widths.to_numpy())
    return [*blocks, picture(figure, caption)]


def stability_blocks(subject: Subject) -> list[Block]:
    diagnostics, k = subject.diagnostics, subject.grouping.k
    key = _(
        "Each figure is a Jaccard similarity: how much of a group is found again, from 0 to 1. A group "
        "is stable from 0.75 and dissolves at 0.5. Resampling leaves a group of one out of about a "
        "third of its trials, so such a group always scores low."
    )
    rows: list[Row] = []
    for (group, found), size in zip(diagnostics.stability.iterrows(), subject.grouping.sizes, strict=True):
        verdict = _(found["verdict"]) if size > 1 else _("alone")
        rows.append([style.badge(group), str(size), fixed(found["jaccard"]), verdict])
    resampled = Table([_("Group"), _("Members"), _("Under resampling"), ""], rows, "crrl")
    blocks: list[Block] = [Together([Heading(_("How stable the groups are"), 2), Paragraph(key), resampled])]
    rivals = [
        (_(METHODS[method].title), found["adjusted_rand"], [found[group] for group in range(1, k + 1)])
        for method, found in diagnostics.method_agreement.iterrows()
        if method != subject.grouping.method
    ]
    if scaling := diagnostics.scaling_agreement:
        rivals.append((_(_OTHER_SCALE[scaling.scale]), scaling.adjusted_rand, list(scaling.jaccard)))
    if rivals:
        blocks.append(Together([_agreement(rivals, k), *_moved_by_scaling(subject)]))
    return blocks


def every_index_blocks(subject: Subject) -> list[Block]:
    rows: list[Row] = [
        [_index_title(name) + ("" if INDICES[name].verified else " *"), *style.fixed_alike([value], 4)]
        for name, value in subject.grouping.indices.items()
        if value is not None
    ]
    caption = _(
        "↑ higher is better; ↓ lower is better; the rest drift with k. * The definition could not be checked "
        "against other software. Indices that are undefined for this method or distance are left out."
    )
    table = style.two_abreast(Table([_("Index"), _("Value")], rows, "lr", caption=caption, small=True))
    return [Together([Heading(_("Every index of the chosen grouping"), 2), table])]


def _index_title(name: str) -> str:
    return _(INDICES[name].title) + _ARROWS.get(INDICES[name].best, "")


def _indices(subject: Subject) -> Table:
    grouping, best = subject.grouping, subject.diagnostics.best_by_k
    values = subject.diagnostics.main_indices
    decimals = {name: style.decimals_for(filter(None, column)) for name, column in values.items()}
    named = len({one.method for one in grouping.candidates}) > 1
    rows: list[Row] = []
    for row, one in enumerate(best):
        sizes = ", ".join(map(str, one.sizes[:_MOST_SIZES])) + ("…" if one.k > _MOST_SIZES else "")
        texts = [str(one.k), *([_(METHODS[one.method].title)] if named else []), sizes]
        texts += [fixed(column[row], decimals[name]) for name, column in values.items()]
        rows.append([Cell(text, bold=one.k == grouping.k, muted=not one.eligible) for text in texts])
    heads = [_index_title(name) for name in values]
    caption = _(
        "The best grouping for each number of groups, k, with the chosen one in bold. ↑ higher is better; "
        "↓ lower is better."
    )
    if named:
        header, align, widths = ["k", _("Method"), _("Sizes")], "rll", [0, 2.4, 1.9]
    else:
        header, align, widths = ["k", _("Sizes")], "rl", [0, 1.9]
    caption += f" {_outlier_key(best)}"
    widths += [1.15] * len(heads)
    return Table([*header, *heads], rows, align + "r" * len(heads), widths, caption, small=True)


def _every_silhouette(subject: Subject) -> Table:
    grouping = subject.grouping
    ks = sorted({one.k for one in grouping.candidates})
    rows: dict[str, Row] = {}
    for one in grouping.candidates:
        row = rows.setdefault(one.method, [_(METHODS[one.method].title), *[DASH] * len(ks)])
        is_chosen = (one.method, one.k) == (grouping.method, grouping.k)
        text = fixed(one.silhouette, 3)
        row[1 + ks.index(one.k)] = Cell(text, _CHOSEN if is_chosen else None, is_chosen, not one.eligible)
    caption = _("The mean silhouette of every grouping that was tried.")
    caption += f" {_outlier_key(grouping.candidates)}"
    header = [_("Method"), *(f"k = {k}" for k in ks)]
    return Table(header, list(rows.values()), "l" + "c" * len(ks), caption=caption, small=True)


def _outlier_key(candidates: Sequence[Candidate]) -> str:
    key = _(
        "A grouping in grey only splits off single members: it finds outliers, and is not chosen for that."
    )
    return "" if all(one.eligible for one in candidates) else key


def _agreement(rivals: list[tuple[str, float, list[float]]], k: int) -> Table:
    shown = min(k, style.MOST_GROUPS)
    header: Row = [_("Found again by"), *style.group_heads(shown), _("Adjusted Rand")]
    rows = [[title, *map(fixed, jaccard[:shown]), fixed(rand)] for title, rand, jaccard in rivals]
    caption = _(
        "Each group as other methods find it, given the same number of groups. The adjusted Rand index "
        "compares whole groupings: 1 is identical and 0 is chance."
    )
    return Table(header, rows, "l" + "c" * shown + "r", caption=caption + style.only_first_groups(k))


def _moved_by_scaling(subject: Subject) -> list[Block]:
    scaling = subject.diagnostics.scaling_agreement
    if scaling is None:
        return []
    if not len(scaling.moved):
        return [Paragraph(_("The groups are the same with and without scaling."))]
    sentence = _("These are in another group if the scaling is changed: {names}.")
    return [Paragraph(sentence.format(names=in_words(subject.named(scaling.moved), 20)))]
