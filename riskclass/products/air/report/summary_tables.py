"""The air summary's tables: compliance with capture, and the episodes."""

from math import isnan

from riskclass.i18n import N_, _, format_day, join_clauses
from riskclass.products.air.episodes import LEAST_RISE, LEAST_STATIONS, RISE, Episode
from riskclass.products.air.limits import Limit, standard_title
from riskclass.products.air.report import compliance
from riskclass.products.air.summary import AirSummary, Instrument, Standing, less_copies
from riskclass.render import document as doc
from riskclass.render.words import DASH, half_up, name_of, short_day
from riskclass.variables import VARIABLES

_OVER_SO_FAR = "#fdebc8"
_COUNTS = {
    "hour": N_("Hours over {limit}, {allowed} allowed"),
    "8h": N_("Days with 8 h over {limit}, {allowed} allowed"),
    "day": N_("Days over {limit}, {allowed} allowed"),
}


def figure(standing: Standing) -> str:
    return (
        compliance.figure(standing.assessment)
        if standing.assessment
        else _rounded(standing.limit, standing.so_far)
    )


def _rounded(limit: Limit, value: float) -> str:
    return DASH if isnan(value) else half_up(value, 0 if limit.is_short_term else limit.decimals)


def _level(pollutant: str, value: float) -> str:
    return DASH if isnan(value) else half_up(value, 2 if pollutant == "co" else 1)


def compliance_table(summary: AirSummary) -> doc.Table:
    width = max(len(each.limits) for each in summary.pollutants)
    rows: list[doc.Row] = []
    for each in summary.pollutants:
        variable, blanks = VARIABLES[each.pollutant], [""] * (width - len(each.limits))
        heads = [
            doc.Cell(_limit_head(limit, bool(summary.compliance)), "#ffffff", bold=True)
            for limit in each.limits
        ]
        rows.append([doc.Cell(f"{variable.label} ({variable.unit})", bold=True, span=4), *heads, *blanks])
        for one in each.instruments:
            levels = [_level(one.pollutant, value) for value in (one.mean, one.highest_day)]
            cells = [_cell(summary, one, standing) for standing in one.standings]
            name = name_of(one.station) + (" =" if one.copy_of and not summary.station else "")
            rows.append([name, f"{int(one.capture + 1e-9)} %", *levels, *cells, *blanks])
    header: doc.Row = [_("Station"), _("Capture"), _("Mean"), _("Highest day")]
    header += [doc.Cell(standard_title(summary.standard, summary.period.year), span=width)] if width else []
    return doc.Table(header, rows, "lrrr" + "c" * width, [1, 0, 0, 0, *[1.4] * width], small=True)


def _limit_head(limit: Limit, is_judged: bool) -> str:
    level = f"{limit.written} {limit.mixing_ratio}".strip()
    if limit.is_count:
        return _(_COUNTS[limit.period]).format(limit=level, allowed=limit.allowed)
    if limit.period == "year":
        return _("Annual mean, limit {limit}").format(limit=level)
    if is_judged or not limit.is_short_term:
        return " ".join(compliance.column_title(limit).split()[1:]).replace(limit.written, level, 1)
    return _("Days over {limit}").format(limit=level)


def _cell(summary: AirSummary, one: Instrument, standing: Standing) -> doc.Cell:
    limit = standing.limit
    if standing.assessment:
        cell = compliance.cell(standing.assessment)
        text, fill = cell.text, cell.fill
    else:
        text = _rounded(limit, standing.so_far) + ("?" if one.is_suspect else "")
        text = _("{count} of {allowed}").format(count=text, allowed=limit.allowed) if limit.is_count else text
        text = f"▲{text}" if standing.is_exceeded else text
        fill = compliance.FILLS["exceeded"] if standing.is_exceeded else None
        fill = fill or (_OVER_SO_FAR if standing.is_over_so_far else None)
    if summary.period.month and standing.in_period:
        text += f"  [+{standing.in_period}]"
    return doc.Cell(text, fill, bold=standing.is_exceeded)


def table_key(summary: AirSummary) -> str:
    sentences = [_("Capture, mean and highest day are those of the period. The limits count from 1 January.")]
    judged = [each.assessment for one in summary.instruments for each in one.standings if each.assessment]
    if summary.compliance:
        sentences.append(_("▲ is exceeded. Brackets mean that too little was measured to show compliance."))
        if any(one.years > 1 for one in judged):
            sentences.append(_("A figure marked ² or ³ is the mean of that many years, as its limit asks."))
        if any(one.is_estimate for one in judged):
            sentences.append(
                _("A count after ≈ is scaled up to the whole year from a sampler's scheduled days.")
            )
        if summary.standard == "us":
            sentences.append(compliance.us_key())
    else:
        sentences.append(_("▲ is exceeded already. Amber is over so far, and can still change."))
    if any(one.is_suspect for one in summary.instruments) or any(one.is_suspect for one in judged):
        sentences.append(_("A figure marked ? rests on a suspect instrument."))
    if summary.copies and not summary.station:
        sentences.append(_("= marks a copy of another station's series."))
    if summary.period.month:
        sentences.append(_("[+2] means that two of them fell in this month."))
    return " ".join(sentences)


def episode_blocks(summary: AirSummary) -> list[doc.Block]:
    if not any(each.pollutant in LEAST_RISE for each in summary.pollutants):
        return []
    heading = doc.Heading(_("Particle episodes"))
    if summary.episodes is None:
        text = _("An episode can be told only where {count} stations or more measure particles.")
        return [heading, doc.Paragraph(text.format(count=LEAST_STATIONS))]
    rule = _(
        "On an episode day, two thirds of the network's stations measured at least {rise} times their usual "
        "level for those weeks. Dust, smoke and still air can all do that, and this report "
        "does not say which did."
    ).format(rise=RISE)
    if not summary.episodes:
        return [heading, doc.Paragraph(f"{_('There was none in this period.')} {rule}")]
    header = [_("Days"), _("Worst day, median of stations"), _("Usual"), _("Stations risen")]
    rows = [_episode_row(summary, one) for one in summary.episodes]
    if summary.events:
        table = doc.Table([*header, _("On those days")], rows, "lrrrl", [0, 0, 0, 0, 1], small=True)
    else:
        table = doc.Table(header, [row[:-1] for row in rows], small=True)
    return [*doc.kept_together(table, heading, doc.Paragraph(rule)), *_without_episodes(summary)]


def _episode_row(summary: AirSummary, episode: Episode) -> list[str]:
    days = " – ".join(dict.fromkeys(format_day(day, "d MMM") for day in (episode.days[0], episode.days[-1])))
    events = [
        f"{short_day(day)}: {join_clauses(summary.events[day])}"
        for day in episode.days
        if summary.events.get(day)
    ]
    level = f"{VARIABLES[episode.pollutant].label} {episode.level:.0f} µg/m³"
    return [days, level, f"{episode.usual:.0f}", f"{episode.risen}/{episode.reporting}", "\n".join(events)]


def _without_episodes(summary: AirSummary) -> list[doc.Block]:
    particles = [each for each in summary.pollutants if each.pollutant in LEAST_RISE]
    limits = [limit for each in particles for limit in each.limits]
    cells: dict[str, dict[Limit, str]] = {}
    for one in (one for each in particles for one in less_copies(each.instruments)):
        for standing in one.standings:
            figures = (
                _rounded(standing.limit, each) for each in (standing.so_far, standing.without_episodes)
            )
            cells.setdefault(name_of(one.station), {})[standing.limit] = " → ".join(figures)
    if not cells:
        return []
    header = [_("Station"), *(compliance.describe(limit).replace(", ", "\n") for limit in limits)]
    rows = [[name, *(own.get(limit, DASH) for limit in limits)] for name, own in cells.items()]
    caption = _(
        "From 1 January, with the episode days → without them: the mean, or the days over the limit. "
        "Leaving them out is not a legal deduction."
    )
    table = doc.Table(header, rows, "l" + "c" * len(limits), caption=caption, small=True)
    return doc.kept_together(table, doc.Heading(_("With and without the episodes"), 2))
