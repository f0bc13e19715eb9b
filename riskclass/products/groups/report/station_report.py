"""The station-grouping report."""

from collections.abc import Mapping
from pathlib import Path

import numpy as np
import pandas as pd
from matplotlib.axes import Axes

from riskclass.geo.frame import frame_around
from riskclass.geo.region import Region
from riskclass.geo.sphere import positions
from riskclass.i18n import _
from riskclass.products.air.report.compliance import compliance_blocks
from riskclass.products.groups.features import HOURS, WEEKDAYS
from riskclass.products.groups.findings import Findings
from riskclass.products.groups.members import Member, StationGroups
from riskclass.products.groups.report import appendix, description, structure, style, wording
from riskclass.products.groups.report import station_sections as sections
from riskclass.products.groups.report import station_words as words
from riskclass.products.groups.report.plots import group_legend
from riskclass.products.groups.report.review import review_blocks
from riskclass.products.groups.report.style import badge, colour_of
from riskclass.products.groups.report.wording import Subject
from riskclass.render import document as doc
from riskclass.render.document import Block, Heading, Paragraph, Row, Table, Together
from riskclass.render.figures import house_style, new_figure, picture
from riskclass.render.maps.base import BaseMap
from riskclass.render.maps.content import LegendEntry, MapContent, Marker, Symbol
from riskclass.render.maps.sheet import map_picture
from riskclass.render.palette import MUTED
from riskclass.render.words import fixed, in_words, name_of, weekday_names
from riskclass.variables import VARIABLES

_MOST_MEANS = 4
_LETTERS_A_LINE, _TRAIT_LETTERS_A_LINE = 48, 26
_MAP_HEIGHTS = 55, 135
"""In mm: the map takes what page one has left, within these."""
_MOST_NAMED = 60
_LEFT_OUT = Symbol(MUTED, shape="X")


def write_station_report(
    path: Path, findings: Findings, region: Region, title: str, imprint: doc.Imprint
) -> None:
    groups, subject = findings.groups, words.subject_of(findings)
    profiles: list[Block] = [_profiles_picture(findings.mean_profiles)] if findings.mean_profiles else []
    annexed = [*sections.redundancy_blocks(findings), *sections.means_blocks(groups)]
    blocks = [
        *_first_page(findings, subject, region),
        *_compliance(findings),
        *sections.suspect_blocks(findings),
        *review_blocks(findings, region),
        *description.profile_blocks(subject, profiles),
        *structure.structure_blocks(subject),
        *structure.membership_blocks(subject),
        *sections.types_blocks(findings),
        *(sections.change_blocks(findings) if groups.inventory.network else []),
        *sections.coverage_blocks(groups),
        *appendix.appendix_blocks(subject, [*annexed, *sections.coverage_appendix(groups)]),
    ]
    subtitle = f"{title} · {groups.inventory.year}"
    doc.write_pdf(doc.Document(_("Air-quality station groups"), subtitle, imprint, blocks), path)


def _first_page(findings: Findings, subject: Subject, region: Region) -> list[Block]:
    table, points = _groups(findings, subject), words.key_points(findings)
    # A rough estimate of the mm that the text will take, since only typst knows it exactly.
    lines = sum(1 + len(point.text) // 105 for point in points)
    k = len(table.rows)
    table_lines = sum(
        1 + max(len(str(row[-1])) // _LETTERS_A_LINE, len(str(row[1])) // _TRAIT_LETTERS_A_LINE)
        for row in table.rows
    )
    room = 186 - 2 * k - 3.3 * table_lines - 3.6 * lines - 1.2 * len(points)
    return [
        *([doc.Bullets(leading)] if (leading := words.leading_points(findings)) else []),
        wording.verdict(subject.diagnostics, words.headline(findings)),
        _groups_map(findings.groups, region, min(max(room, _MAP_HEIGHTS[0]), _MAP_HEIGHTS[1])),
        table,
        doc.Bullets(words.group_points(findings)),
        *([doc.PageBreak()] if room >= _MAP_HEIGHTS[0] else []),
    ]


def _lines_a_group(k: int) -> int:
    return 4 if k <= 3 else 3 if k <= 5 else 2


def _compliance(findings: Findings) -> list[Block]:
    if findings.compliance is None or not findings.compliance.limits:
        return []
    head: list[Block] = [Heading(_("Compliance"))]
    if findings.groups.inventory.copies:
        head.append(Paragraph(_("Copied series appear here as they were published, under every station.")))
    key, first, *rest = compliance_blocks(findings.compliance)
    if isinstance(first, Together):
        return [Together([*head, key, first]), *rest]
    return [*head, key, first, *rest]


def _groups(findings: Findings, subject: Subject) -> Table:
    groups, diagnostics = findings.groups, subject.diagnostics
    shown = list(groups.block_means.columns[:_MOST_MEANS])
    means = {name: diagnostics.descriptives.loc[name, "mean"] for name in shown}
    rows: list[Row] = []
    for (group, placed_on), members in words.parts_of(groups).items():
        if placed_on:
            names, figures = [f"{name_of(one.station)}*" for one in members], [""] * len(shown)
        else:
            names = subject.named(diagnostics.most_typical(group, len(members)))
            figures = [fixed(means[name][group], style.decimals_for(means[name], 2)) for name in shown]
        letters = np.cumsum([len(name) + 2 for name in names])
        room = _LETTERS_A_LINE * _lines_a_group(groups.grouping.k) - _LETTERS_A_LINE // 2
        listed = in_words(names, max(1, int(np.searchsorted(letters, room))))
        character = words.character(findings, group, placed_on)
        rows.append([badge(group), character, *figures, str(len(names)), listed])
    caption = _("Each group's annual means in {units}, and its stations, the most typical first.").format(
        units=words.units_of(groups.pollutants[:_MOST_MEANS])
    )
    if groups.with_status("placed"):
        caption += " " + _("* was placed afterwards, and is not in the means.")
    header = [_("Group"), _("What sets it apart"), *shown, _("Size"), _("Stations")]
    widths = [0, 1.15, *[0] * (len(shown) + 1), 1.7]
    return Table(header, rows, "cl" + "r" * (len(shown) + 1) + "l", widths, caption, small=len(rows) > 5)


def _groups_map(groups: StationGroups, region: Region, height: float) -> doc.Picture:
    # The rare groups go on top, where they cannot be hidden.
    sizes = groups.labels.value_counts()
    members = sorted(groups.members, key=lambda one: sizes.get(one.group, len(groups.members)))
    is_named = len(members) <= _MOST_NAMED
    markers = [
        Marker(one.station.lon, one.station.lat, name_of(one.station) if is_named else "", _symbol(one))
        for one in members
    ]
    legend = [
        LegendEntry(Symbol(colour_of(group), str(group)), style.title_of(group))
        for group in sorted(sizes.index)
    ]
    if groups.with_status("placed"):
        legend.append(LegendEntry(Symbol(MUTED, hollow=True), _("Placed afterwards")))
    if len(groups.labels) < len(members):
        legend.append(LegendEntry(_LEFT_OUT, style.title_of(0)))
    base = BaseMap(region, [frame_around(*positions([one.station for one in groups.members]))], height=height)
    return map_picture(base, MapContent(markers), legend)


@house_style()
def _profiles_picture(profiles: Mapping[str, pd.DataFrame]) -> doc.Picture:
    figure = new_figure(180, 14 + min(34, 170 / len(profiles)) * len(profiles))
    grid = {"width_ratios": [1.9, 1], "wspace": 0.05}
    panels = figure.subplots(len(profiles), 2, sharex="col", sharey="row", squeeze=False, gridspec_kw=grid)
    for (by_hour, by_day), (pollutant, table) in zip(panels, profiles.items(), strict=True):
        _draw_lines(by_hour, table[HOURS])
        _draw_lines(by_day, table[WEEKDAYS])
        by_hour.set(title=VARIABLES[pollutant].label, ylabel=VARIABLES[pollutant].unit)
        by_hour.set_ylim(bottom=min(0, table.min(axis=None)))
    by_hour.set(xticks=range(0, 24, 3), xlabel=_("Hour beginning, local standard time"))
    by_day.set_xticks(range(7), weekday_names())
    group_legend(figure, table.index.to_numpy())
    return picture(figure, _("Each group's mean course through the day and through the week."))


def _symbol(member: Member) -> Symbol:
    if not member.group:
        return _LEFT_OUT
    return Symbol(colour_of(member.group), str(member.group), hollow=member.status == "placed")


def _draw_lines(axes: Axes, table: pd.DataFrame) -> None:
    for group, values in table.iterrows():
        axes.plot(values.to_numpy(), color=colour_of(group), marker=style.shape_of(group), markersize=2.4)
    axes.grid(axis="y")
