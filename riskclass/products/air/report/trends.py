"""The trends report: the table of slopes first, then a plot of each series."""

from collections.abc import Sequence
from itertools import groupby, zip_longest
from math import ceil

from matplotlib.axes import Axes
from matplotlib.dates import DateFormatter, YearLocator
from matplotlib.ticker import MaxNLocator

from riskclass.blocks import blocks_of
from riskclass.errors import listing
from riskclass.i18n import N_, _, format_day
from riskclass.products.air.copies import Copy
from riskclass.products.air.report.copies import words_on_copies
from riskclass.products.air.trends.result import NO_WEATHER, POOR_SKILL, TOO_SHORT, SeriesTrend
from riskclass.products.air.trends.slopes import Trend
from riskclass.render import document as doc
from riskclass.render.figures import house_style, new_figure, picture
from riskclass.render.palette import ACCENT, WARNING
from riskclass.render.tables import text_table
from riskclass.render.words import DASH, fixed, name_of
from riskclass.variables import ALL_POLLUTANTS, VARIABLES

MOST_PLOTTED = 120
"""In a larger network, those that rise fastest are plotted."""
_ACROSS, _DOWN = 3, 2
_MEASURED = "#a9b2bc"
_DIRECTIONS = {1: N_("rising"), -1: N_("falling"), 0: N_("no clear trend")}
_FILLS = {1: "#f6c3bd", -1: "#e3f2e6", 0: "#ffffff"}


def trends_document(found: Sequence[SeriesTrend], place: str, imprint: doc.Imprint) -> doc.Document:
    fitted = _in_order(found)
    header, rows = _table(fitted)
    cells: list[doc.Row] = [
        [*row[:-1], doc.Cell(row[-1], _FILLS[_trend(one).direction])]
        for row, one in zip(rows, fitted, strict=True)
    ]
    caption = _(
        "Slopes are in µg/m³ a year (CO in mg/m³). A trend is clear when its interval leaves out zero."
    )
    align = "ll" + "r" * (len(header) - 3) + "c"
    blocks: list[doc.Block] = [
        doc.Callout(_headline(fitted)),
        doc.Table(header, cells, align, [0, 1, *[0] * (len(header) - 2)], caption, small=len(header) > 7),
        *(doc.Paragraph(note) for note in _notes(found)),
    ]
    plotted = sorted(fitted, key=lambda one: -(_trend(one).percent or 0))[:MOST_PLOTTED]
    for pollutant, own in groupby(_in_order(plotted), key=lambda one: one.pollutant):
        series = list(own)
        across = min(len(series), _ACROSS)
        first, *rest = [_plots(part, across) for part in blocks_of(series, across * _DOWN)]
        variable = VARIABLES[pollutant]
        blocks += [doc.titled(f"{variable.label} ({variable.unit})", first), *rest]
    blocks.append(doc.titled(_("Method"), *map(doc.Paragraph, _method(found))))
    years = [month.year for one in fitted for month in _trend(one).monthly.index[[0, -1]]]
    is_normalised = any(one.measured for one in fitted)
    title = _("Air quality trends, in usual weather") if is_normalised else _("Air quality trends")
    return doc.Document(title, f"{place} · {min(years)}–{max(years)}", imprint, blocks)


def trends_text(found: Sequence[SeriesTrend]) -> str:
    fitted = _in_order(found)
    header, rows = _table(fitted)
    table = text_table(header, rows, left=(0, 1, len(header) - 1))
    return "\n".join([table, "Slopes are in µg/m³ a year (CO in mg/m³).", *_notes(found)])


def _trend(one: SeriesTrend) -> Trend:
    assert one.trend
    return one.trend


def _in_order(found: Sequence[SeriesTrend]) -> list[SeriesTrend]:
    fitted = (one for one in found if one.trend and not one.copy_of)
    return sorted(fitted, key=lambda one: (ALL_POLLUTANTS.index(one.pollutant), -_trend(one).slope))


def _named(series: Sequence[SeriesTrend]) -> str:
    return listing(f"{name_of(one.station)} ({VARIABLES[one.pollutant].label})" for one in series)


def _headline(fitted: Sequence[SeriesTrend]) -> str:
    rising, falling, unclear = ([one for one in fitted if _trend(one).direction == way] for way in (1, -1, 0))
    text = _("Rising: {rising}. Falling: {falling}. Series with no clear trend: {count}.")
    return text.format(
        rising=_named(rising) or _("none"), falling=_named(falling) or _("none"), count=len(unclear)
    )


def _figures(trend: Trend, pollutant: str) -> tuple[str, str]:
    slope, low, high = (fixed(each, 3 if pollutant == "co" else 2) for each in (trend.slope, *trend.interval))
    return slope, _("{low} to {high}").format(low=low, high=high)


def _table(fitted: Sequence[SeriesTrend]) -> tuple[list[str], list[list[str]]]:
    has_model = any(one.model for one in fitted)
    header = [_("Pollutant"), _("Station"), _("Months"), _("Slope"), _("95 % interval"), _("% a year")]
    header += [_("As measured"), "R²", _("Weather skill")] if has_model else []
    rows = []
    for one in fitted:
        trend = _trend(one)
        first, last = (format_day(month.date(), "MMM y") for month in trend.monthly.index[[0, -1]])
        name = name_of(one.station) + (" †" if one.declined and has_model else "")
        row = [
            VARIABLES[one.pollutant].label,
            name,
            f"{first} – {last}",
            *_figures(trend, one.pollutant),
            fixed(trend.percent, 1),
        ]
        if has_model:
            row.append(_figures(one.measured or trend, one.pollutant)[0])
            row += [fixed(one.model.r2), fixed(one.model.skill)] if one.model else [DASH, DASH]
        rows.append([*row, _(_DIRECTIONS[trend.direction])])
    return [*header, _("Trend")], rows


def _notes(found: Sequence[SeriesTrend]) -> list[str]:
    notes, mark = [], "† " if any(one.model for one in found) else ""
    for reason in (NO_WEATHER, POOR_SKILL):
        if names := _named([one for one in found if one.trend and one.declined == reason]):
            notes.append(mark + _("Not normalised, as {reason}: {names}.").format(reason=reason, names=names))
    if short := [one for one in found if not one.trend]:
        notes.append(_("No trend, as {reason}: {names}.").format(reason=TOO_SHORT, names=_named(short)))
    copies: dict[tuple[str, str], Copy] = {}
    for one in found:
        if one.trend and one.copy_of:
            family = copies.setdefault((one.pollutant, one.copy_of.id), Copy(one.pollutant, one.copy_of, []))
            family.copies.append(one.station)
    return notes + words_on_copies(list(copies.values()))


def _method(found: Sequence[SeriesTrend]) -> list[str]:
    paragraphs = [
        _(
            "Each point is a month's mean, less the usual departure of that calendar month. The line is the "
            "Theil-Sen slope: the median of the slopes between all pairs of points. Its interval is widened "
            "where neighbouring months are alike. Readings that the checks set aside or doubt are left out."
        )
    ]
    if sources := dict.fromkeys(name_of(one.model.station) for one in found if one.model):
        text = _(
            "Boosted trees learn how each day's weather raises or lowers a pollutant, and each day is scaled "
            "to the usual weather of its time of year. Both scores are from days that the model did not see. "
            "R² is the share of the daily variance that it explains. Weather skill is the share of its error "
            "that knowing the weather removes; under 0.1, the series is left as measured. "
            "The weather is from {stations}."
        )
        paragraphs.append(text.format(stations=listing(sources)))
    return paragraphs


@house_style()
def _plots(series: Sequence[SeriesTrend], across: int) -> doc.Picture:
    down = ceil(len(series) / across)
    has_legend = any(one.measured for one in series)
    figure = new_figure(180, (56 if across == 1 else 42) * down + 6 * has_legend)
    for axes, one in zip_longest(figure.subplots(down, across, squeeze=False).flat, series):
        if one:
            _plot(axes, one, most_years=12 // across)
        else:
            axes.set_axis_off()
    if has_legend:
        lines = {line.get_label(): line for axes in figure.axes for line in axes.lines}
        named = [_("As measured"), _("In usual weather")]
        figure.legend([lines[name] for name in named], named, loc="outside lower center", ncols=2)
    return picture(figure)


def _plot(axes: Axes, one: SeriesTrend, most_years: int) -> None:
    trend = _trend(one)
    for each, colour, label in (
        (one.measured or trend, _MEASURED if one.measured or one.declined else ACCENT, _("As measured")),
        (one.measured and trend, ACCENT, _("In usual weather")),
    ):
        if each:
            months = each.monthly["deseasonalised"].asfreq("MS")
            axes.plot(months.index, months, "o-", color=colour, linewidth=0.7, markersize=1.6, label=label)
    axes.plot(trend.monthly.index, trend.monthly["line"], "-" if trend.direction else "--", color=WARNING)
    slope, interval = _figures(trend, one.pollutant)
    axes.set_title(name_of(one.station), pad=12)
    caption = _("{slope} a year ({interval})").format(slope=slope, interval=interval)
    axes.annotate(caption, (0, 1), (0, 3), "axes fraction", "offset points", color=WARNING, fontsize=7)
    years = trend.monthly.index.year
    axes.xaxis.set_major_locator(YearLocator(ceil((years[-1] - years[0] + 1) / (most_years + 1))))  # type: ignore[no-untyped-call]
    axes.xaxis.set_major_formatter(DateFormatter("%Y"))  # type: ignore[no-untyped-call]
    axes.yaxis.set_major_locator(MaxNLocator(4))
    axes.grid(axis="y")
