"""The tables of the calibration report."""

from collections.abc import Sequence
from itertools import pairwise

from riskclass.cluster.breaks import Candidate
from riskclass.cluster.catalog.breaks import BREAK_METHODS
from riskclass.config.limits import CLASSES
from riskclass.i18n import _, format_number
from riskclass.products.fire.calibration.diagnostics import Diagnostics
from riskclass.products.fire.calibration.history import Spread
from riskclass.products.fire.calibration.saved import Calibration, Reclassing, local_name
from riskclass.products.fire.limits import ClassLimits, shares_of
from riskclass.products.fire.report.classes import DangerClass, spell_limit
from riskclass.render.document import Cell, Row, Table
from riskclass.render.words import DASH, name_of, percent
from riskclass.stations import Station


def method_title(method: str) -> str:
    return _(BREAK_METHODS[method].title) if method in BREAK_METHODS else method


def class_limits(calibration: Calibration, classes: Sequence[DangerClass], label: str) -> Table:
    header: Row = [_("Class")]
    rows: list[Row] = [[Cell(each.label, each.colour, bold=True)] for each in classes]
    kinds = [(_("Daily {index}"), _("Days"), calibration.daily)]
    if calibration.hourly:
        kinds.append((_("Hourly {index}"), _("Readings"), calibration.hourly))
    for title, counted, limits in kinds:
        header += [title.format(index=label), *([counted, _("Share")] if calibration.period else [])]
        for row, span, count, share in zip(rows, _ranges(limits), limits.counts, limits.shares, strict=True):
            row += [Cell(span, bold=limits is calibration.daily)]
            row += [format_number(count), _share(share)] if calibration.period else []
    widths = [3, *([3.6, 1.8, 1.8] * len(kinds) if calibration.period else [3])]
    return Table(header, rows, widths=widths, caption=_("A value on a limit takes the more dangerous class."))


def old_and_new(calibration: Calibration, previous: Reclassing, classes: Sequence[DangerClass]) -> Table:
    rows: list[Row] = []
    for each, old, new in zip(classes[1:], previous.limits, calibration.limits, strict=True):
        moved = f"{100 * (new - old) / abs(old):+z.1f}\N{NO-BREAK SPACE}%" if old else DASH
        rows.append([Cell(each.label, each.colour, bold=True), spell_limit(old), spell_limit(new), moved])
    rows.append([_("Method"), method_title(previous.method), method_title(calibration.method), ""])
    titles = [_("Calibration {number}").format(number=each.number) for each in (previous, calibration)]
    return Table([_("Where the class begins"), *titles, _("Moved by")], rows, widths=[3, 3, 3, 2])


def validity(limits: ClassLimits) -> Table:
    found = {(each.k, each.method): each for each in limits.candidates}
    measures = {
        "silhouette": _("Silhouette"),
        "silhouette_squared": _("Squared silhouette"),
        "davies_bouldin": _("Davies-Bouldin"),
    }
    ks = sorted({each.k for each in limits.candidates})
    rows: list[Row] = []
    for measure, title in measures.items():
        for at, method in enumerate(BREAK_METHODS):
            scores = [
                _marked(f"{getattr(each, measure):.4f}", each, limits)
                if (each := found.get((k, method)))
                else DASH
                for k in ks
            ]
            rows.append([Cell("" if at else title, bold=True), method_title(method), *scores])
    caption = _(
        "Bold: the method in use. Grey: not eligible, as a class holds under 0.5 % or is not an interval."
    )
    header = [_("Measure"), _("Method"), *(f"k = {k}" for k in ks)]
    return Table(header, rows, "ll" + "r" * len(ks), [2, 2] + [1] * len(ks), caption, small=True)


def candidates(limits: ClassLimits) -> Table:
    most = max(each.k for each in limits.candidates)
    between = " · " if sum(limits.counts) < 20_000 else "\n"  # Longer counts leave no room for the share.
    sign = "≤" if limits.lower_is_worse else "≥"
    rows: list[Row] = []
    for each in limits.candidates:
        starts = ["", *(f"{sign} {spell_limit(limit)}" for limit in each.limits)]
        starts += [""] * (each.k - len(starts))  # Classes that are not intervals have no limits.
        cells = [
            f"{start}\n{format_number(count)}{between}{_share(share)}"
            for start, count, share in zip(starts, each.counts, each.shares, strict=True)
        ]
        texts = [str(each.k), method_title(each.method) + ("*" if each.capped_at else ""), *cells]
        rows.append([*(_marked(text, each, limits) for text in texts), *[""] * (most - each.k)])
    caption = [_("Where each class begins, then how many values it holds, and their share.")]
    if any(each.capped_at for each in limits.candidates):
        caption.append(_("* Fitted with the most extreme values capped."))
    header = ["k", _("Method"), *(_("Class {number}").format(number=at + 1) for at in range(most))]
    return Table(header, rows, "ll" + "r" * most, [0, 0] + [1] * most, " ".join(caption), small=True)


def weather(diagnostics: Diagnostics, label: str) -> Table:
    header = [_("Station"), _("Readings"), _("Temperature, °C"), _("Humidity, %"), _("Wind, km/h")]
    rows = []
    for station, _days, values in diagnostics.history.by_station():
        readings, temperature, humidity, wind = diagnostics.weather[station.id]
        spreads = (
            _spread(temperature, 1),
            _spread(humidity, 0),
            _spread(wind, 1),
            _spread(Spread.of(values), 2),
        )
        rows.append([name_of(station), format_number(readings), *spreads])
    header.append(_("Daily {index}").format(index=label))
    caption = _("Lowest / mean / highest, on the days that were used.")
    shown = range(6) if any(each.readings for each in diagnostics.weather.values()) else (0, 5)
    # A daily table has no single readings to describe.
    header, *rows = ([row[at] for at in shown] for row in (header, *rows))
    widths = [(4, 2, 4, 3, 4, 4)[at] for at in shown]
    return Table(header, rows, widths=widths, caption=caption, small=len(rows) > 10)


def station_shares(
    calibration: Calibration, stations: Sequence[Station], classes: Sequence[DangerClass]
) -> Table:
    rows: list[Row] = []
    for station in stations:
        counts = calibration.stations[station.id].counts
        shares = [_share(share) if share else DASH for share in shares_of(counts)]
        rows.append([name_of(station), format_number(sum(counts)), *shares])
    header: Row = [_("Station"), _("Days"), *(Cell(each.label, each.colour) for each in classes)]
    return Table(header, rows, "lr" + "c" * CLASSES, [2, 0] + [1] * CLASSES, small=len(rows) > 10)


def local_limits(
    calibration: Calibration, stations: Sequence[Station], classes: Sequence[DangerClass]
) -> Table:
    rows: list[Row] = []
    places = {local_name(station, calibration.scope): station for station in stations}
    for name, station in places.items():
        title = name_of(station) if calibration.scope != "zone" else name or _("No zone")
        limits = calibration.limits_at(name)
        origin = method_title(limits.method) if name in calibration.local else _("the network's")
        if name in calibration.factors:
            origin = f"× {calibration.factors[name]:.2f}"
        rows.append([title, origin, *_ranges(limits)])
    header: Row = [_("Place"), _("Limits"), *(Cell(each.label, each.colour) for each in classes)]
    caption = _("A place with under about a season of history takes the network's limits.")
    if calibration.factors:
        caption = _("The network's limits times each station's factor. A short record moves them less.")
    return Table(header, rows, "ll" + "c" * CLASSES, [1] * len(header), caption, small=True)


def _ranges(limits: ClassLimits) -> list[str]:
    spelt = [spell_limit(limit) for limit in limits.limits]
    short_of, beyond = (">", "≤") if limits.lower_is_worse else ("<", "≥")
    middle = [_("{low} to {high}").format(low=low, high=high) for low, high in pairwise(spelt)]
    return [f"{short_of} {spelt[0]}", *middle, f"{beyond} {spelt[-1]}"]


def _marked(text: str, candidate: Candidate, limits: ClassLimits) -> Cell:
    published = (candidate.k, candidate.method) == (CLASSES, limits.method)
    return Cell(text, bold=published, muted=not candidate.eligible)


def _share(share: float) -> str:
    return f"< {percent(0.001, 1)}" if 0 < share < 0.0005 else percent(share, 1)


def _spread(spread: Spread | None, decimals: int) -> str:
    return " / ".join(f"{each:z.{decimals}f}" for each in spread) if spread else DASH
