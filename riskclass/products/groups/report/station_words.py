"""The station report's findings, each as a sentence or two."""

from collections.abc import Iterable, Mapping, Sequence

from riskclass.cluster.diagnostics.summary import Trait
from riskclass.config.groups import STATION_FEATURES
from riskclass.i18n import N_, _, ngettext
from riskclass.products.air.compliance import stations_at_fault
from riskclass.products.air.limits import Limit, standard_title
from riskclass.products.air.report.copies import words_on_copies
from riskclass.products.air.report.words import labels_of
from riskclass.products.groups.findings import Findings
from riskclass.products.groups.members import Member, StationGroups, takes_square_root
from riskclass.products.groups.report.review import closure_sentence
from riskclass.products.groups.report.wording import Subject, describe, distance_phrase, outlier_sentence
from riskclass.render.document import Paragraph
from riskclass.render.words import in_words, name_of
from riskclass.variables import VARIABLES

_MOST_NAMED = 5
_MOST_COPIES = 2
_ALIKE_RAND = 0.5
_AMONG_STATIONS = {
    "high": N_("{variables}: above the average."),
    "low": N_("{variables}: below the average."),
}
_EXTREMES = {
    "high": N_("{variables}: highest in this network."),
    "low": N_("{variables}: lowest in this network."),
}


def subject_of(findings: Findings) -> Subject:
    groups = findings.groups
    names = [name_of(groups.inventory.stations[one]) for one in groups.grouping.ids]
    units = {VARIABLES[name].label: VARIABLES[name].unit for name in groups.pollutants}
    units |= dict.fromkeys(findings.profile_summary.columns, "%")
    return Subject(findings.diagnostics, names, _("Station"), units)


def names_of(members: Iterable[Member], most: int = _MOST_NAMED) -> str:
    return in_words((name_of(one.station) for one in members), most)


def units_of(pollutants: Iterable[str]) -> str:
    return _("µg/m³ (CO in mg/m³)") if "co" in pollutants else "µg/m³"


def headline(findings: Findings) -> str:
    groups, sentence = findings.groups, _("In {year}, {count} stations were divided into {k} groups.")
    if findings.diagnostics.structure.clear:
        sentence = _("In {year}, {count} stations fall into {k} groups.")
    return sentence.format(year=groups.inventory.year, count=len(groups.labels), k=groups.grouping.k)


def parts_of(groups: StationGroups) -> dict[tuple[int, tuple[str, ...]], list[Member]]:
    """The members by group and by the pollutants that placed them, if they were placed."""
    parts: dict[tuple[int, tuple[str, ...]], list[Member]] = {}
    for one in groups.members:
        if one.group:
            parts.setdefault((one.group, placed_on(one)), []).append(one)
    return dict(sorted(parts.items()))


def placed_on(member: Member) -> tuple[str, ...]:
    return tuple(member.pollutants) if member.status == "placed" else ()


def character(findings: Findings, group: int, placed_on: Sequence[str] = ()) -> str:
    """What sets a group apart in this network. Stations that were placed in it did not earn its label."""
    if placed_on:
        return _("Nearest to this group on {pollutants} alone.").format(pollutants=labels_of(placed_on))
    diagnostics, groups = findings.diagnostics, findings.groups
    means = groups.features.means.rename(columns=lambda name: VARIABLES[name].label)

    def sentence_for(trait: Trait) -> str:
        side = trait.side.removeprefix("very ")
        if not trait.is_extreme or trait.variable not in means:
            return _AMONG_STATIONS[side]
        # Placed stations are of the network too, and the label does not speak of them.
        furthest = means[trait.variable].idxmax() if side == "high" else means[trait.variable].idxmin()
        return (_EXTREMES if diagnostics.labels.get(furthest) == group else _AMONG_STATIONS)[side]

    return describe(diagnostics, diagnostics.traits(group), sentence_for)


def distance_of(groups: StationGroups) -> str:
    if groups.settings.features != "correlation":
        return distance_phrase(groups.grouping)
    if takes_square_root(groups.settings):
        return _("the square root of 1 − r, averaged over the pollutants")
    return _("1 − r, averaged over the pollutants")


def basis(groups: StationGroups) -> str:
    sentence = _("The groups were formed from the {features} of {pollutants} at {count} stations.")
    features, pollutants = _(STATION_FEATURES[groups.settings.features]), labels_of(groups.pollutants)
    sentences = [sentence.format(features=features, pollutants=pollutants, count=len(groups.grouping.ids))]
    if groups.settings.columns:
        sentence = _("These columns of the station list also took part: {columns}.")
        sentences.append(sentence.format(columns=in_words(groups.settings.columns)))
    if placed := len(groups.with_status("placed")):
        sentence = ngettext(
            "{count} more was placed in the nearest group on what it measures.",
            "{count} more were placed in the nearest group on what they measure.",
            placed,
        )
        sentences.append(sentence.format(count=placed))
    if left_out := groups.with_status("left out"):
        sentence = ngettext("{names} was left out.", "{names} were left out.", len(left_out))
        sentences.append(sentence.format(names=names_of(left_out)))
    return " ".join(sentences)


def leading_points(findings: Findings) -> list[Paragraph]:
    """What the reader must act on."""
    year = findings.groups.inventory.year
    unfinished = _("{year} is not over, so the groups can still change.").format(year=year)
    return _paragraphs(
        {
            _("Provisional."): "" if findings.is_finished else unfinished,
            _("Exceedances."): _limits(findings),
            _("Suspect instruments."): suspects(findings),
            _("Copied series."): " ".join(words_on_copies(findings.groups.inventory.copies, _MOST_COPIES)),
        }
    )


def group_points(findings: Findings) -> list[Paragraph]:
    return _paragraphs(
        {
            _("Closure candidates."): closure_sentence(findings),
            _("Outliers."): outlier_sentence([name_of(one) for one in findings.groups.outliers]),
            _("Official types."): types(findings),
            _("Change."): change(findings),
            _("Basis."): basis(findings.groups),
        }
    )


def key_points(findings: Findings) -> list[Paragraph]:
    return [*leading_points(findings), *group_points(findings)]


def _paragraphs(points: Mapping[str, str]) -> list[Paragraph]:
    return [Paragraph(text, lead) for lead, text in points.items() if text]


def suspects(findings: Findings) -> str:
    if findings.groups.inventory.network is None:
        return ""
    lasting = [
        _("{pollutant} at {station}").format(
            pollutant=VARIABLES[one.pollutant].label, station=name_of(one.station)
        )
        for one in findings.suspects
        if one.is_lasting
    ]
    sentences = []
    if lasting:
        sentence = _("Check {instruments}: a week or more of the readings is suspect.")
        sentences.append(sentence.format(instruments=in_words(lasting, _MOST_NAMED)))
    if brief := len(findings.suspects) - len(lasting):
        sentence = ngettext(
            "{count} instrument had brief faults.", "{count} instruments had brief faults.", brief
        )
        sentences.append(sentence.format(count=brief))
    return " ".join(sentences) or _("The checks found no faulty readings.")


def types(findings: Findings) -> str:
    if findings.types is None:
        return ""
    if findings.types.is_circular:
        return _("The types helped to form the groups, so the groups cannot check them.")
    suspects = [one.member for one in findings.types.suspects]
    if findings.groups.settings.features == "correlation":
        return _("Groups by timing follow the regions, so they cannot check the types.")
    if not suspects:
        return _("No station looks mislabelled.")
    return ngettext(
        "{names} behaves like stations of another type, and may be mislabelled.",
        "{names} behave like stations of another type, and may be mislabelled.",
        len(suspects),
    ).format(names=names_of(suspects))


def redundancy(findings: Findings) -> str:
    if findings.redundancy is None:
        return ""
    close = [one for one in findings.redundancy.stations if one.is_close]
    if not close:
        sentence = _("No station is closely matched by another on all that it measures.")
        if alike := dict.fromkeys(one.pollutants[0] for one in findings.redundancy.series if one.is_close):
            single = _("Some pairs match on a single pollutant: {pollutants}.")
            sentence += " " + single.format(pollutants=labels_of(alike))
        return sentence
    return ngettext(
        "{count} station reads much the same as another: {station}, as {stand_in}.",
        "{count} stations read much the same as another; the closest are {station} and {stand_in}.",
        len(close),
    ).format(count=len(close), station=name_of(close[0].station), stand_in=name_of(close[0].stand_in))


def change(findings: Findings) -> str:
    if findings.change is None:
        return ""
    moved, year = [one.member for one in findings.change.moves], findings.change.year
    if findings.change.groups != findings.groups.grouping.k:
        sentence = _("The grouping changed: {year} had {before} groups, and this year has {k}.")
        return sentence.format(year=year, before=findings.change.groups, k=findings.groups.grouping.k)
    if not moved:
        return _("No station changed group since {year}.").format(year=year)
    count = len(moved)
    sentence = ngettext("{names} changed group since {year}.", "{names} changed group since {year}.", count)
    if (findings.change.adjusted_rand or 0) < _ALIKE_RAND:
        sentence += " " + _("The lines between the groups moved, so their air need not have changed much.")
    return sentence.format(names=names_of(moved), year=year)


def _allowance(limit: Limit) -> float:
    return limit.allowed if limit.is_count else float(limit.value)


def _limits(findings: Findings) -> str:
    if findings.compliance is None or not findings.compliance.limits:
        return ""
    over, unsure = stations_at_fault(findings.under_limits_in_force)
    exceeded = [one for one in findings.under_limits_in_force if one.verdict == "exceeded"]
    worst = sorted(exceeded, key=lambda one: -(one.value or 0) / max(_allowance(one.limit), 1))
    sentence = ngettext(
        "{count} station exceeded a limit or target of {standard}, for {pollutants}: {names}.",
        "{count} stations exceeded a limit or target of {standard}, for {pollutants}: {names}.",
        len(over),
    )
    sentence = sentence if over else _("No measurement exceeded a limit or target of {standard}.")
    if unsure:
        sentence += " " + ngettext(
            "{unsure} station has too little data for a full verdict.",
            "{unsure} stations have too little data for a full verdict.",
            len(unsure),
        )
    if findings.groups.inventory.copies:
        sentence += " " + _("Copied series are not counted.")
    return sentence.format(
        count=len(over),
        standard=standard_title(findings.compliance.limits[0].standard, findings.compliance.year),
        pollutants=labels_of(dict.fromkeys(one.limit.pollutant for one in exceeded)),
        names=in_words(dict.fromkeys(name_of(one.station) for one in worst), _MOST_NAMED),
        unsure=len(unsure),
    )
