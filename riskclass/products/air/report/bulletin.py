"""The daily air bulletin."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from datetime import timedelta

from riskclass.errors import listing
from riskclass.i18n import N_, _, format_day, ngettext
from riskclass.products.air.day import RECENT_DAYS, AirDay, StationAir
from riskclass.products.air.index import US, Breakpoints, Grade, IndexBands
from riskclass.products.air.limits import Threshold
from riskclass.products.air.peaks import Peak
from riskclass.products.air.report import words
from riskclass.products.air.report.compliance import MOST_NAMED, PERIOD_NAMES, as_judged, describe
from riskclass.products.air.report.words import Band
from riskclass.render import document as doc
from riskclass.render.document import Block, Cell, Heading, Paragraph, Row, Strip, Table
from riskclass.render.palette import MUTED, NO_DATA
from riskclass.render.suspect import suspect_blocks
from riskclass.render.words import DASH, name_of
from riskclass.variables import VARIABLES

_KINDS = {
    "alert": N_("Alert threshold"),
    "information": N_("Information threshold"),
    "limit": N_("Limit or target value"),
}
_BOX_MM = 3.6


def air_bulletin(air: AirDay, title: str, imprint: doc.Imprint, drawn: doc.Picture) -> doc.Document:
    blocks = [
        *_finding(air),
        drawn,
        *_thresholds(air),
        Heading(_("Stations, worst first")),
        _stations(air),
        *_hours_and_days(air),
        *_faults(air),
        *_missing(air),
        _bands(air),
    ]
    return doc.Document(title, f"{format_day(air.day)} · {words.basis_of(air)}", imprint, blocks)


def _finding(air: AirDay) -> list[Block]:
    bands = words.wording_of(air.index).bands
    band = air.worst.grade.shown if air.worst else 0
    advice = _(bands[band].advice) if band else ""
    counts = Counter(one.grade.shown for one in air.stations)
    if band and counts[0]:
        advice += " " + ngettext(
            "The air at {count} station is unknown.", "The air at {count} stations is unknown.", counts[0]
        ).format(count=counts[0])
    if faulty := sum(bool(one.faults) for one in air.stations):
        advice += " " + ngettext(
            "{count} station has suspect readings, listed below.",
            "{count} stations have suspect readings, listed below.",
            faulty,
        ).format(count=faulty)
    order = [*range(1, len(bands)), 0]
    header = [Cell(_band_label(bands, number), bands[number].colour) for number in order]
    row = [Cell(str(counts[number]), bold=bool(counts[number]), muted=not counts[number]) for number in order]
    rows: list[Row] = [["", *header], [_("Stations"), *row]]
    widths = [0, 0.9, 1.1, 2, 1.1, 1.3, 1.2, 1] if air.index is US else [0, 0.9, 1.3, 1.1, 0.9, 1.1, 1.5, 1]
    callout = doc.Callout(advice.strip(), words.headline(air), bands[band].colour if band else MUTED)
    return [callout, Table([], rows, "l" + "c" * 7, widths, small=True)]


def _band_label(bands: Sequence[Band], number: int) -> str:
    return f"{number or ''} {_(bands[number].name)}".strip()


def _thresholds(air: AirDay) -> list[Block]:
    if all(one.basis in ("model", "none") for one in air.stations):
        return []
    peaks: dict[str, dict[str, list[tuple[float, str]]]] = {kind: defaultdict(list) for kind in _KINDS}
    for one in air.stations:
        for exceedance in one.exceedances:
            figure = as_judged(exceedance.threshold.limit, exceedance.peak)
            doubt = ", " + _("in doubt") if exceedance.is_doubtful else ""
            entry = exceedance.peak, f"{name_of(one.station)} ({figure}{doubt})"
            peaks[exceedance.threshold.kind][_threshold(exceedance.threshold)].append(entry)
    items = []
    for kind, by_threshold in peaks.items():
        for lead, found in sorted(by_threshold.items()):
            names = [text for _peak, text in sorted(found, reverse=True)]
            # Every station over a threshold is named, since each calls for action.
            most = MOST_NAMED if kind == "limit" else len(names)
            items.append(Paragraph(listing(names, most) + ".", lead))
    if not items:
        return [
            Paragraph(_("What was measured exceeded no threshold or limit of {law}.").format(law=air.law))
        ]
    note = _("Brackets give the highest value. Most limit and target values allow some exceedances a year.")
    return [
        Heading(_("Exceedances of {law}").format(law=air.law)),
        doc.Bullets(items),
        Paragraph(note, small=True),
    ]


def _threshold(threshold: Threshold) -> str:
    kind, limit, count = threshold
    text = _("{kind} for {limit}:")
    if count > 1 and limit.period == "day":
        text = _("{kind} for {limit}, {days} days in a row:")
    elif count > 1:
        text = _("{kind} for {limit}, {hours} hours in a row:")
    return text.format(kind=_(_KINDS[kind]), limit=describe(limit), hours=count, days=count)


def _stations(air: AirDay) -> Table:
    wording = words.wording_of(air.index)
    bands = wording.bands
    rows: list[Row] = []
    for one in air.reporting:
        worst, shown = one.responsible, one.grade.shown
        assert worst is not None
        index = Cell(words.grade_label(air.index, one.grade), bands[shown].colour, bold=bool(shown))
        due_to = words.labels([worst.pollutant]) + ("" if worst.hour is None else f", {worst.hour:02}:00")
        peaks = [_peak(bands, one.peaks.get(name)) for name in air.covered]
        rows.append([words.marked_name(one), index, due_to, _change(one, is_over=air.until is None), *peaks])
    header = [_("Station"), _("Index"), _("Due to"), _("Yesterday")]
    header += [f"{VARIABLES[name].label}\n{air.index.scales[name][0].unit}" for name in air.covered]
    caption = _(
        "{shows} A value after ≥ comes from part of the day or from a daily mean of a gas. "
        "A + means that a missing pollutant could make the index worse."
    ).format(shows=_(wording.shows))
    if note := words.model_note(air):
        caption += f" {_('† is from a model, wholly or in part.')} {note}"
    if any(peak.is_doubtful for one in air.reporting for peak in one.peaks.values()):
        caption += " " + _("A value marked ? is in doubt.")
    if any(one.grade.is_estimated for one in air.reporting):
        caption += " " + _("≈ is estimated from the stations nearby, in place of suspect readings.")
    count = len(air.covered)
    return Table(header, rows, "lclc" + "c" * count, [3, 2.4, 0, 0, *[1.1] * count], caption, small=True)


def _change(one: StationAir, is_over: bool) -> Cell:
    before, now = one.earlier[-1], one.grade
    text = words.grade_number(before)
    # Only a whole day's complete index can be said to lie below another.
    if before.is_complete and now.shown > before.band:
        text = _("{band}, now worse").format(band=text)
    elif is_over and now.is_complete and now.band < before.shown:
        text = _("{band}, now better").format(band=text)
    return Cell(text, muted=not before.shown)


def _peak(bands: Sequence[Band], peak: Peak | None) -> Cell:
    if peak is None:
        return Cell(DASH, muted=True)
    text = words.concentration(peak.scale, peak.value)
    if peak.is_doubtful:
        text += "?"
    elif peak.is_estimated:
        text = "≈" + text
    elif not peak.is_whole:
        text = "≥" + text
    return Cell(text, bands[peak.grade.shown].colour)


def _hours_and_days(air: AirDay) -> list[Block]:
    bands = words.wording_of(air.index).bands
    hours = Strip([Cell(f"{hour:02}" if hour % 3 == 0 else "") for hour in range(24)], _BOX_MM)
    days = Strip([Cell(str((air.day - timedelta(n)).day)) for n in range(RECENT_DAYS, 0, -1)], _BOX_MM + 1)
    rows: list[list[str | Cell | Strip]] = [
        [words.marked_name(one), _strip(bands, one.hours, _BOX_MM), _strip(bands, one.earlier, _BOX_MM + 1)]
        for one in air.stations
        if one.peaks or any(grade.band for grade in one.earlier)
    ]
    if not any(grade.band for one in air.stations for grade in one.hours):
        week: list[list[str | Cell | Strip]] = [[name, earlier] for name, _hours, earlier in rows]
        return [Heading(_("The week before")), Table([_("Station"), days], week, "ll", [1, 3], small=True)]
    caption = _(
        "Left, each hour by its start; right, the week before, as measured. Hours and days are in "
        "local standard time, without summer time. Grey is unknown; "
        "where a pollutant is missing, a band is a lower bound."
    )
    if air.index is US:
        caption += " " + _(
            "An hour's band is that of the 24 hours of particles, or 8 of O₃ and CO, up to its end."
        )
    table = Table([_("Station"), hours, days], rows, "lll", [1, 0, 0], caption, small=True)
    return [Heading(_("Hour by hour, and the week before")), table]


def _strip(bands: Sequence[Band], grades: list[Grade], width: float) -> Strip:
    return Strip([Cell(str(grade.band or ""), bands[grade.shown].colour) for grade in grades], width)


def _faults(air: AirDay) -> list[Block]:
    found = [(one.station, fault) for one in air.stations for fault in one.faults]
    caption = _(
        "Readings that are set aside count nowhere. Those in doubt are shown, but cannot call the air good "
        "or fair. Times are in local standard time."
    )
    return suspect_blocks(found, "{:%Y-%m-%d %H:%M}".format, caption)


def _missing(air: AirDay) -> list[Block]:
    names = defaultdict(list)
    for one in air.stations:
        for reason in _reasons(one):
            names[reason].append(name_of(one.station))
    everyone = sorted(name_of(one.station) for one in air.reporting)
    items = []
    for reason, found in sorted(names.items()):
        is_all = len(found) > MOST_NAMED and sorted(found) == everyone
        items.append(Paragraph(_("Every station.") if is_all else ", ".join(sorted(found)) + ".", reason))
    return [Heading(_("What is missing")), doc.Bullets(items)] if items else []


def _reasons(one: StationAir) -> list[str]:
    # The list of suspect readings accounts for these.
    faulty = {fault.variable for fault in one.faults}
    if one.basis == "none":
        if faulty:
            return []
        was_reporting = any(grade.band for grade in one.earlier)
        return [_("No readings on this day:") if was_reporting else _("No readings for over a week:")]
    reasons = []
    for group in filter(faulty.isdisjoint, one.lacking):
        if peaks := [one.peaks[name] for name in group if name in one.peaks]:
            is_daily = peaks[0].hour is None and peaks[0].scale.period == "hour"
            text = _("Only a daily mean of {pollutant}:") if is_daily else _("Too few hours of {pollutant}:")
            reasons.append(text.format(pollutant=words.labels([peaks[0].pollutant])))
        else:
            reasons.append(_("No {pollutant}:").format(pollutant=words.labels(group, " / ")))
    return reasons


def _bands(air: AirDay) -> doc.Together:
    wording = words.wording_of(air.index)
    bands, columns = wording.bands, [(name, air.index.scales[name][0]) for name in air.pollutants]
    used = {peak.scale for one in air.stations for peak in one.peaks.values()}
    daily = [column for column in air.index.sampled.items() if column[1] in used and column not in columns]
    columns += daily
    rows: list[Row] = []
    for number, band in enumerate(bands[1:], 1):
        label = _band_label(bands, number) + (f"\n{words.aqi_range(number)}" if air.index is US else "")
        ranges = [_range(scale, number) for _name, scale in columns]
        rows.append([Cell(label, band.colour, bold=True), *ranges, _(band.advice)])
    rows.append([Cell(_band_label(bands, 0), NO_DATA), Cell("", span=len(columns)), _(bands[0].advice)])
    header = [f"{VARIABLES[name].label}\n{_(PERIOD_NAMES[scale.period])}" for name, scale in columns]
    notes = [_(wording.method)]
    if daily:
        notes.append(_("It has no bands for daily samples, so those here are riskclass's own."))
    notes.append(_("Sensitive people are children, the old, and those with heart or lung disease."))
    aligned, widths = "c" * (len(columns) + 1) + "l", [*[0] * (len(columns) + 1), 1]
    table = Table([_("Band"), *header, _("Advice")], rows, aligned, widths, small=True)
    return doc.Together([Heading(_("What the bands mean")), table, Paragraph(" ".join(notes), small=True)])


def _range(scale: IndexBands, band: int) -> str:
    edges = scale.edges[:5]
    if band <= len(edges):
        return f"≤ {edges[band - 1]}"
    is_open = len(scale.edges) == 6 or not isinstance(scale, Breakpoints)
    return f"> {edges[-1]}" if is_open else DASH
