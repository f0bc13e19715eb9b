"""The sections that only the station report has."""

from dataclasses import replace
from itertools import groupby

import numpy as np

from riskclass.i18n import _, format_day
from riskclass.products.air.report.copies import words_on_copies
from riskclass.products.air.report.words import labels, labels_of, type_name
from riskclass.products.groups.findings import Findings
from riskclass.products.groups.members import StationGroups
from riskclass.products.groups.redundancy import CLOSE_CORRELATION, CLOSE_DIFFERENCE, StandIn, each_pair_once
from riskclass.products.groups.report import station_words as words
from riskclass.products.groups.report.description import confusion_table
from riskclass.products.groups.report.station_words import names_of
from riskclass.products.groups.report.style import badge, decimals_for, two_abreast
from riskclass.quality.verdicts import worded
from riskclass.render import document as doc
from riskclass.render.document import Block, Cell, Heading, Paragraph, Row, Table, Together
from riskclass.render.words import DASH, fixed, name_of, percent
from riskclass.variables import VARIABLES

_MOST_NAMED = 30
_MOST_IN_BODY = 30
_MOST_STATIONS = 10
_MOST_FOR_A_POLLUTANT = 3


def coverage_blocks(groups: StationGroups) -> list[Block]:
    sentences = [words.basis(groups), _("Distance: {distance}.").format(distance=words.distance_of(groups))]
    if groups.inventory.network:
        sentence = _(
            "A series counts if it covers at least {least:g} % of the year, is not a copy, and has at most "
            "a quarter of its readings in doubt."
        )
        sentences.append(sentence.format(least=groups.inventory.least_capture))
    if not groups.settings.pollutants and len(groups.pollutants) < len(groups.inventory.pollutants):
        sentences.append(
            _(
                "Stations measure different pollutants, so the groups rest on the block of stations and "
                "pollutants that has the most values and no gap. No value was estimated."
            )
        )
    sentences += map(str, groups.grouping.notes)
    table = _not_clustered(groups)
    if len(table.rows) > _MOST_IN_BODY:
        sentences.append(_("The annex gives the reasons, station by station."))
    shown = [table] if 0 < len(table.rows) <= _MOST_IN_BODY else []
    return [Together([Heading(_("Which stations were grouped")), Paragraph(" ".join(sentences)), *shown])]


def coverage_appendix(groups: StationGroups) -> list[Block]:
    table = _not_clustered(groups)
    return [Heading(_("Placed and left-out stations"), 2), table] if len(table.rows) > _MOST_IN_BODY else []


def suspect_blocks(findings: Findings) -> list[Block]:
    """The faults that the checks found, and the series that are copies."""
    rows: list[Row] = [
        [
            Cell(name_of(one.station), bold=one.is_lasting),
            VARIABLES[one.pollutant].label,
            "; ".join(map(worded, one.reasons)),
            *(format_day(day, "d MMM") for day in (one.first, one.last)),
            str(one.days),
        ]
        for one in findings.suspects[:_MOST_IN_BODY]
    ]
    heading, copies = Heading(_("Suspect instruments")), _copies(findings)
    if not rows:
        return [Together([heading, *copies])] if copies else []
    header = [_("Station"), _("Pollutant"), _("Reason"), _("From"), _("To"), _("Days")]
    caption = _(
        "These readings take no part in the groups or the closures. Bold marks an instrument that was "
        "suspect for a week or more in all."
    )
    if len(findings.suspects) > len(rows):
        caption += " " + _("Only the longest are shown; riskclass export suspect lists them all.")
    table = Table(header, rows, "lllrrr", [0, 0, 1, 0, 0, 0], caption, small=True)
    return [*doc.kept_together(table, heading), *copies]


def means_blocks(groups: StationGroups) -> list[Block]:
    inventory = groups.inventory
    decimals = {name: decimals_for(own) if (own % 1 > 0).any() else 0 for name, own in inventory.mean.items()}

    def cell(station: str, pollutant: str) -> Cell:
        text = fixed(inventory.mean.at[station, pollutant], decimals[pollutant])
        if inventory.is_copy.at[station, pollutant]:
            text = f"= {text}"
        elif inventory.is_short.at[station, pollutant]:
            text = f"({text})"
        return Cell(text, muted=not inventory.is_counted.at[station, pollutant])

    rows: list[Row] = []
    for one in sorted(groups.members, key=lambda one: one.group or np.inf):
        name = name_of(one.station) + (" *" if one.status == "placed" else "")
        rows.append([name, badge(one.group), *(cell(one.station.id, pollutant) for pollutant in decimals)])
    caption = _("Annual means in {units}.").format(units=words.units_of(inventory.pollutants))
    if groups.with_status("placed"):
        caption += " " + _("* was placed.")
    if inventory.is_short.any(axis=None):
        caption += " " + _("A mean in brackets covers too little of the year to count.")
    if inventory.copies:
        caption += " " + _("= marks a copy of another station's series.")
    header = [_("Station"), _("Group"), *(VARIABLES[name].label for name in inventory.pollutants)]
    table = Table(header, rows, "lc" + "r" * len(decimals), caption=caption, small=len(rows) > 16)
    is_long_and_narrow = len(rows) > 60 and len(decimals) <= 4
    return doc.kept_together(
        two_abreast(table) if is_long_and_narrow else table, Heading(_("Annual means"), 2)
    )


def types_blocks(findings: Findings) -> list[Block]:
    found, heading = findings.types, Heading(_("Agreement with the official types"))
    if found is None:
        advice = _(
            "The station list does not give these stations two or more types, so nothing was compared."
        )
        return [Together([heading, Paragraph(advice)])]
    sentence = _(
        "The adjusted Rand index of groups and types is {rand}, where 1 is identical and 0 is chance; "
        "{share} of the stations have their group's commonest type."
    )
    rand, purity = found.comparison.indices["adjusted_rand"], found.comparison.indices["purity"]
    sentences = [sentence.format(rand=fixed(rand), share=percent(purity or 0)), words.types(findings)]
    named = replace(found.comparison, table=found.comparison.table.rename(columns=type_name))
    counts = confusion_table(named, _("Stations by group and official type."))
    rows: list[Row] = []
    for one in found.suspects:
        member, types = one.member, (type_name(one.official), type_name(one.resembles))
        rows.append([name_of(member.station), badge(member.group), *types, labels_of(member.pollutants)])
    caption = _(
        "A station is named when most of its group has one other type, most of its own type is in groups of "
        "their own, and its values lie outside theirs. That is a reason to review its siting, not proof of "
        "an error."
    )
    header = [_("Station"), _("Group"), _("Official type"), _("Behaves like"), _("Judged on")]
    suspects = doc.kept_together(Table(header, rows, "lclll", caption=caption)) if rows else []
    return [Together([heading, Paragraph(" ".join(sentences)), counts]), *suspects]


def change_blocks(findings: Findings) -> list[Block]:
    change, year = findings.change, findings.groups.inventory.year - 1
    heading = Heading(_("Change since {year}").format(year=year))
    if change is None:
        sentence = _("There is too little data for {year} to compare.").format(year=year)
        return [Together([heading, Paragraph(sentence)])]
    sentence = _(
        "To follow the stations, that year was divided into as many groups as this one, on {pollutants}, and "
        "its groups were matched to this year's. {count} stations have a group in both years (adjusted "
        "Rand index {rand})."
    ).format(pollutants=labels_of(change.pollutants), count=change.compared, rand=fixed(change.adjusted_rand))
    sentences = [words.change(findings), sentence]
    if change.joined:
        sentences.append(_("New this year: {names}.").format(names=names_of(change.joined, _MOST_NAMED)))
    if change.dropped:
        sentences.append(_("No longer grouped: {names}.").format(names=names_of(change.dropped, _MOST_NAMED)))
    head: list[Block] = [heading, Paragraph(" ".join(sentences))]
    rows: list[Row] = [
        [name_of(one.member.station), badge(one.before) if one.before else DASH, badge(one.member.group)]
        for one in change.moves
    ]
    table = Table([_("Station"), str(year), str(year + 1)], rows, "lcc", small=len(rows) > 16)
    return doc.kept_together(table, *head) if rows else [Together(head)]


def _not_clustered(groups: StationGroups) -> Table:
    rows: list[Row] = []
    for one in (*groups.with_status("left out"), *groups.with_status("placed")):
        placed_on, reasons = labels_of(one.pollutants) or _("left out"), " ".join(map(str, one.reasons))
        rows.append([name_of(one.station), badge(one.group), placed_on, reasons])
    header = [_("Station"), _("Group"), _("Placed on"), _("Why it did not help to form the groups")]
    caption = _("A placed station does not move the groups, and its own group is less certain.")
    return Table(header, rows, "lcll", [0, 0, 0, 1], caption, small=len(rows) > 12)


def redundancy_blocks(findings: Findings) -> list[Block]:
    found, heading = findings.redundancy, Heading(_("The closest pairs of stations"), 2)
    if found is None:
        sentence = _(
            "With annual means alone no series can be compared. The distance matrix shows close pairs."
        )
        return [Together([heading, Paragraph(sentence)])]
    key = _(
        "Daily means are compared by their correlation, r, and by their root mean square difference against "
        "the mean level. A close match, in bold, has r of at least {r} and a difference of at most "
        "{difference}. Likeness alone does not show that a station could close, since it may be protected."
    ).format(r=CLOSE_CORRELATION, difference=percent(CLOSE_DIFFERENCE))
    whole = _(
        "The most redundant stations. The match measures every pollutant of the station but NO and NOx, and "
        "the figures are the worst among those pollutants."
    )
    by_pollutant = []
    for _pollutants, alike in groupby(found.series, lambda one: one.pollutants):
        by_pollutant += each_pair_once(list(alike))[:_MOST_FOR_A_POLLUTANT]
    stations = _stand_ins_table(each_pair_once(found.stations)[:_MOST_STATIONS], whole)
    series = _stand_ins_table(by_pollutant, _("The closest pairs on each pollutant alone."))
    head = Together([heading, Paragraph(f"{words.redundancy(findings)} {key}"), *stations])
    return [head, *(Together([table]) for table in series)]


def _copies(findings: Findings) -> list[Block]:
    if not (copies := words_on_copies(findings.groups.inventory.copies)):
        return []
    caveat = _(
        "These series agree reading for reading, which two instruments do not. The data cannot show which "
        "station measured them: each is credited to the one with the fewest other series. Ask the publisher, "
        "and until then do not rely on the copies' compliance figures."
    )
    return [Heading(_("Copied series"), 2), doc.Bullets(copies), Paragraph(caveat)]


def _stand_ins_table(found: list[StandIn], caption: str) -> list[Table]:
    rows: list[Row] = []
    for one in found:
        pair = Cell(name_of(one.station), bold=one.is_close), name_of(one.stand_in)
        figures = fixed(one.correlation, 3), percent(one.difference, 1), fixed(one.kilometres, 1)
        rows.append([*pair, labels(one.pollutants), *figures])
    header = [_("Station"), _("Best match"), _("Pollutants"), "r", _("Difference"), _("Apart, km")]
    return [Table(header, rows, "lllrrr", [1, 1, 1, 0, 0, 0], caption)] if rows else []
