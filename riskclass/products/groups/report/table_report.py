"""The report on the groups of any table."""

from collections.abc import Sequence
from pathlib import Path

from riskclass.cluster import Comparison
from riskclass.i18n import N_, Note, _, format_number
from riskclass.products.groups.report import appendix, description, structure, validity, wording
from riskclass.products.groups.report.style import badge, brief
from riskclass.products.groups.report.wording import Subject
from riskclass.render import document as doc
from riskclass.render.document import Block, Heading, Paragraph, Row, Table, Together
from riskclass.render.words import fixed, in_words, percent

_KINDS = {
    "numeric": N_("Numbers:"),
    "ordinal": N_("Ordered categories:"),
    "nominal": N_("Categories:"),
    "binary": N_("Two-valued:"),
    "asymmetric": N_("Present or absent:"),
}


def write_table_report(
    path: Path,
    subject: Subject,
    source: str,
    notes: Sequence[Note],
    comparison: tuple[str, Comparison] | None,
    imprint: doc.Imprint,
) -> None:
    blocks = [
        wording.verdict(subject.diagnostics, wording.table_headline(subject.diagnostics)),
        *([_agreement(*comparison)] if comparison else []),
        _groups(subject),
        doc.Bullets(_facts(subject, notes)),
        *structure.structure_blocks(subject),
        *structure.icicle_blocks(subject),
        *structure.membership_blocks(subject),
        *description.profile_blocks(subject),
        *appendix.appendix_blocks(
            subject, [*validity.every_index_blocks(subject), *([_indices(*comparison)] if comparison else [])]
        ),
    ]
    doc.write_pdf(doc.Document(_("Cluster analysis"), brief(source, 80), imprint, blocks), path)


def _groups(subject: Subject) -> Table:
    diagnostics, has_columns = subject.diagnostics, not subject.diagnostics.data.columns.empty
    rows: list[Row] = []
    for group, size in enumerate(subject.grouping.sizes, 1):
        typical = subject.named(diagnostics.most_typical(group, 10))
        names = ", ".join(brief(name, 24) for name in typical) + ("…" if size > len(typical) else "")
        character = [wording.character(diagnostics, group)] if has_columns else []
        share = percent(size / len(subject.names))
        rows.append([badge(group), format_number(size), share, *character, names])
    character = [_("What sets it apart")] if has_columns else []
    header = [_("Group"), _("Size"), _("Share"), *character, _("Members, the most typical first")]
    return Table(header, rows, "crr" + "l" * (len(header) - 3), [0, 0, 0, *[1] * (len(header) - 3)])


def _facts(subject: Subject, notes: Sequence[Note]) -> list[str | Paragraph]:
    grouping = subject.grouping
    facts: list[str | Paragraph] = [
        " ".join(wording.choice_sentences(grouping)),
        _("Distance: {distance}.").format(distance=wording.distance_phrase(grouping)),
    ]
    for kind, title in _KINDS.items():
        if names := [name for name, own in grouping.kinds.items() if own == kind]:
            facts.append(f"{_(title)} {in_words(map(brief, names), 20)}.")
    remarks = [wording.outlier_sentence(subject.named(grouping.outliers)), *map(str, notes)]
    return [*facts, *filter(None, remarks)]


def _agreement(column: str, comparison: Comparison) -> Block:
    sentence = _(
        "The adjusted Rand index is {rand}, where 1 is identical and 0 is chance. With each group matched "
        "to one class, {share} of the rows disagree."
    ).format(
        rand=fixed(comparison.indices["adjusted_rand"]),
        share=percent(comparison.indices["disagreement_rate"] or 0),
    )
    caption = _("Rows by group and class; each group's commonest class is in bold.")
    lead = _("Agreement with {column}").format(column=brief(column))
    return Together([Paragraph(sentence, f"{lead}."), description.confusion_table(comparison, caption)])


def _indices(column: str, comparison: Comparison) -> Block:
    heading = Heading(_("Agreement with {column}").format(column=brief(column)), 2)
    return Together([heading, description.external_table(comparison)])
