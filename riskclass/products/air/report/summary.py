"""The air summary: exceedances and capture first, then episodes, then a page for each pollutant."""

from collections.abc import Sequence

from riskclass.errors import listing
from riskclass.i18n import _, format_day, ngettext
from riskclass.products.air.limits import Limit
from riskclass.products.air.records import CAPTURE
from riskclass.products.air.report import compliance, summary_plots, summary_tables
from riskclass.products.air.report.copies import words_on_copies, words_on_partial_copies
from riskclass.products.air.report.words import labels_of
from riskclass.products.air.summary import AirSummary, Instrument, PollutantSummary, less_copies
from riskclass.render import document as doc
from riskclass.render.palette import ACCENT, WARNING
from riskclass.render.words import in_words, name_of
from riskclass.variables import VARIABLES

_MOST_COPIES = 2


def summary_document(summary: AirSummary, place: str, imprint: doc.Imprint) -> doc.Document:
    lead, *findings = _findings(summary)
    is_over = any(each.is_exceeded for one in summary.instruments for each in one.standings)
    blocks: list[doc.Block] = [doc.Callout(lead, colour=WARNING if is_over else ACCENT)]
    blocks += [doc.Bullets(findings)] if findings else []
    blocks += [
        doc.Heading(_("Compliance and capture")),
        doc.Paragraph(summary_tables.table_key(summary), small=True),
    ]
    blocks += [summary_tables.compliance_table(summary), *summary_tables.episode_blocks(summary)]
    for each in summary.pollutants:
        if each.records:
            blocks.append(doc.titled(VARIABLES[each.pollutant].label, *_pictures(summary, each)))
    if summary.compliance and not summary.period.month:
        blocks += [doc.PageBreak(), doc.Heading(_("Annex: the year against every standard"))]
        blocks += compliance.compliance_blocks(summary.compliance)
    return doc.Document(_("Air quality: {place}").format(place=place), _subtitle(summary), imprint, blocks)


def summary_text(summary: AirSummary) -> str:
    lead, *findings = _findings(summary)
    return "\n".join([f"{_('Air')}, {_subtitle(summary)}. {lead}", *findings])


def _subtitle(summary: AirSummary) -> str:
    if summary.last == summary.period.last:
        return summary.period.title
    return _("{period}, up to {day}").format(
        period=summary.period.title, day=format_day(summary.last, "d MMMM")
    )


def _findings(summary: AirSummary) -> list[str]:
    """The first is the headline."""
    exceeded, over_so_far, undecided = [], [], []
    for each in summary.pollutants:
        for at, limit in enumerate(each.limits):
            sure = [one for one in each.instruments if one.standings[at].is_exceeded]
            likely = [one for one in each.instruments if one.standings[at].is_over_so_far and one not in sure]
            exceeded += [_at_stations(limit, at, sure)] if sure else []
            over_so_far += [_at_stations(limit, at, likely)] if likely and not summary.compliance else []
            thin = [one for one in each.instruments if one.standings[at].is_over_on_too_little]
            undecided += [_at_stations(limit, at, thin)] if thin else []
    if exceeded:
        lead = ngettext(
            "{count} limit is exceeded for {year}.", "{count} limits are exceeded for {year}.", len(exceeded)
        )
    else:
        lead = _("The measurements show no limit exceeded for {year}.")
    lead = lead.format(count=len(exceeded), year=summary.period.year)
    if not summary.compliance:
        lead += " " + _("The year is counted up to {day}.").format(day=format_day(summary.last, "d MMMM"))
    findings = [
        lead,
        *exceeded,
        *(_("Over so far, but not yet decided: {what}").format(what=one) for one in over_so_far),
        *(_("Over, but too little was measured for a verdict: {what}").format(what=one) for one in undecided),
    ]
    findings += _copied(summary)
    findings += words_on_partial_copies(
        [one for one in summary.partial_copies if summary.station in (None, one.original, *one.copies)]
    )
    thin = [one for one in summary.instruments if one.capture < 100 * CAPTURE]
    suspect = [one for one in summary.instruments if one.is_suspect]
    for text, instruments in (
        (_("Under 75 % of the period was measured: {names}."), thin),
        (_("These verdicts rest on suspect readings: {names}."), suspect),
    ):
        named = [
            f"{name_of(one.station)} ({VARIABLES[one.pollutant].label})" for one in less_copies(instruments)
        ]
        findings += [text.format(names=listing(named, 6))] if named else []
    if summary.episodes:
        days = sum(len(one.days) for one in summary.episodes)
        text = ngettext(
            "Particles rose across the network on {count} day.",
            "Particles rose across the network on {count} days.",
            days,
        )
        findings.append(text.format(count=days))
    return findings


def _copied(summary: AirSummary) -> list[str]:
    if summary.station is None:
        return words_on_copies(summary.copies, _MOST_COPIES)
    shared: dict[str, list[str]] = {}
    for one in summary.copies:
        if summary.station in (family := [one.original, *one.copies]):
            names = in_words(sorted(name_of(each) for each in family if each != summary.station))
            shared.setdefault(names, []).append(one.pollutant)
    text = _("The readings of {pollutants} are identical at {names}, and may have been measured there.")
    return [text.format(pollutants=labels_of(held), names=names) for names, held in shared.items()]


def _at_stations(limit: Limit, at: int, instruments: Sequence[Instrument]) -> str:
    """A copy is left out only if its original is named with as high a figure."""
    standings = {one.station.id: one.standings[at] for one in instruments}

    def is_told(one: Instrument) -> bool:
        own, original = one.standings[at], standings.get(one.copy_of.id) if one.copy_of else None
        if original is None:
            return False
        return own.value <= original.value or summary_tables.figure(own) == summary_tables.figure(original)

    worst = sorted((one for one in instruments if not is_told(one)), key=lambda one: -one.standings[at].value)
    names = listing(f"{name_of(one.station)} ({summary_tables.figure(one.standings[at])})" for one in worst)
    return f"{compliance.describe_with_allowance(limit)}: {names}."


def _pictures(summary: AirSummary, each: PollutantSummary) -> list[doc.Block]:
    is_month, count = bool(summary.period.month), len(each.records)
    notes = (
        [
            _("The mean of {count} stations, allowing for those missing. Each has a pale line.").format(
                count=count
            )
        ]
        if count > 1
        else []
    )
    if any(limit.period == "day" for limit in each.limits):
        notes.append(_("The dashed line is the daily limit."))
    if len(each.days_over):
        notes.append(_("A dot marks a day with a value over a short-term limit."))
    if each.daily.isna().all(axis=1).any():
        notes.append(_("Grey days have too few sound readings."))
    pictures: list[doc.Block] = [summary_plots.days_picture(each, is_month, " ".join(notes))]
    if each.profiles:
        caption = _("Means with their 95 % intervals. An hour is named by its start, in standard time.")
        pictures.append(summary_plots.profiles_picture(each, is_month, caption))
    if wind := summary.winds.get(each.pollutant):
        caption = (
            _("At {station}.")
            if wind.read_at == wind.station
            else _("At {station}, with the wind of {source}.")
        )
        caption += " " + _("A bar points to where the wind came from.")
        caption = caption.format(station=name_of(wind.station), source=name_of(wind.read_at))
        pictures.append(summary_plots.roses_picture(each.pollutant, wind.roses, caption))
    return pictures
