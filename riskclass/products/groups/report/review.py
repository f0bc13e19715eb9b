"""The network review in words, tables and pictures."""

from collections.abc import Iterable

from matplotlib.ticker import MaxNLocator

from riskclass.geo.frame import frame_around
from riskclass.geo.region import Region
from riskclass.geo.sphere import positions
from riskclass.i18n import _, join_clauses, ngettext
from riskclass.products.air.limits import standard_title
from riskclass.products.air.report.compliance import describe
from riskclass.products.air.report.words import labels_of
from riskclass.products.groups.closure import PROTECTIONS, TOLERATED_ERROR, ClosureReview, Site
from riskclass.products.groups.findings import Findings
from riskclass.products.groups.report.style import decimals_for
from riskclass.render import document as doc
from riskclass.render.document import Block, Cell, Heading, Paragraph, Row, Table, Together
from riskclass.render.figures import house_style, new_figure, picture
from riskclass.render.maps.base import BaseMap
from riskclass.render.maps.content import LegendEntry, MapContent, Marker, Symbol
from riskclass.render.maps.sheet import map_picture
from riskclass.render.palette import ACCENT, GROUP_COLOURS, MUTED, WARNING
from riskclass.render.words import DASH, fixed, in_words, name_of, percent
from riskclass.variables import VARIABLES

_MOST_RANKED = 25
_MOST_NAMED = 5
_MOST_CANDIDATES = 9
"""The first page shares about so many names among the pollutants."""
_MOST_ON_MAP = 30


def closure_sentence(findings: Findings) -> str:
    if not findings.reviews:
        return ""
    alike: dict[frozenset[str], list[ClosureReview]] = {}
    for one in findings.reviews:
        if one.proposed:
            alike.setdefault(frozenset(site.station.id for site in one.proposed), []).append(one)
    if not alike:
        return _("None: each station is protected, or cannot be rebuilt closely from the others.")
    clauses = [
        _("{pollutants} at {names}").format(
            pollutants=labels_of(one.pollutant for one in reviews),
            names=_names(reviews[0].proposed, max(1, _MOST_CANDIDATES // len(alike))),
        )
        for reviews in alike.values()
    ]
    sentence = _("The other stations could stand in for {counts}.").format(counts=join_clauses(clauses))
    unseen = [
        _("{unseen} of {count} for {pollutant}").format(
            unseen=step.unseen, count=step.exceedances, pollutant=VARIABLES[one.pollutant].label
        )
        for one in findings.reviews
        if (step := one.proposal) and step.unseen
    ]
    if unseen:
        sentence += " " + _("Days over a limit there would go unseen: {counts}.").format(
            counts=in_words(unseen)
        )
    if not (whole := findings.closing_whole):
        return sentence + " " + _("No station could close whole.")
    closing = ngettext("{names} could close whole.", "{names} could close whole.", len(whole))
    return sentence + " " + closing.format(names=in_words(map(name_of, whole), _MOST_NAMED))


def review_blocks(findings: Findings, region: Region) -> list[Block]:
    if not findings.reviews:
        return []
    method = _(
        "For each pollutant, stations are taken away one by one, each time the one that is missed least. "
        "Their daily means are rebuilt from the stations that remain, by a regression that never saw the "
        "month being rebuilt. Up to a third are proposed, if each is rebuilt to within {error} of its mean. "
        "Stations that broke a limit in force or used half of the days that it allows, the highest station "
        "and the last of each type are protected. One whose mean reaches 80 % of a limit cannot close whole. "
        "This rests on one year, and takes no account of the number of stations that the law requires."
    ).format(error=percent(TOLERATED_ERROR))
    head: list[Block] = [Heading(_("Which stations could close")), Paragraph(closure_sentence(findings))]
    head.append(Paragraph(method, small=True))
    lead = _leading(findings)
    blocks: list[Block] = [Together([*head, _map(lead, region)])]
    for review in sorted(findings.reviews, key=lambda one: one is not lead):
        parts: list[Block] = [Heading(VARIABLES[review.pollutant].label, 2), doc.Bullets(_points(review))]
        if review.curve:
            parts += [_curve(review), _ranking(review)]
        blocks.append(Together(parts))
    return blocks


def _leading(findings: Findings) -> ClosureReview:
    """The pollutant that most stations are needed for, among those with a proposal."""
    essential = findings.groups.inventory.is_essential
    return max(findings.reviews, key=lambda one: (bool(one.proposed), essential[one.pollutant].sum()))


def _names(sites: Iterable[Site], most: int = 12) -> str:
    return in_words((name_of(site.station) for site in sites), most)


def _points(review: ClosureReview) -> list[Paragraph]:
    protected = [
        f"{_names(own)} ({_(words)})"
        for reason, words in PROTECTIONS.items()
        if (own := [site for site in review.sites if site.protection == reason])
    ]
    thin = [
        _("{name} ({error}; {distance} km from the next)").format(
            name=name_of(site.station), error=percent(site.error), distance=fixed(site.kilometres, 1)
        )
        for site in review.thinnest
    ]
    thinnest = _("The largest errors, with every other station open, are at {names}.")
    return [
        Paragraph(_proposal(review), _("Could close.")),
        Paragraph("; ".join(protected) + ".", _("Protected.")),
        Paragraph(thinnest.format(names=in_words(thin)), _("Thinnest.")),
    ]


def _proposal(review: ClosureReview) -> str:
    step = review.proposal
    if not review.ranking:
        return _("None, since every station is protected.")
    if step is None:
        return _("None can be rebuilt to within {error} of its mean.").format(error=percent(TOLERATED_ERROR))
    sentence = _("{names}, with an error of {error} {unit} in the daily means.").format(
        names=_names(review.proposed),
        error=fixed(step.error, decimals_for([step.error], 2)),
        unit=VARIABLES[review.pollutant].unit,
    )
    if not step.exceedances:
        return sentence
    unseen = _("Days over the limit that would go unseen there: {unseen} of {count}.")
    return f"{sentence} {unseen.format(unseen=step.unseen, count=step.exceedances)}"


def _ranking(review: ClosureReview) -> Table:
    steps, unit = {step.closed: step for step in review.curve}, VARIABLES[review.pollutant].unit
    decimals = decimals_for([step.error for step in review.curve], 2)
    mean_decimals, proposed = decimals_for([site.mean for site in review.sites]), len(review.proposed)
    rows: list[Row] = []
    for place, site in enumerate(review.ranking[:_MOST_RANKED], 1):
        figures = [DASH] * (3 if review.limit else 2)
        if step := steps.get(place):
            figures = [fixed(step.error, decimals), percent(step.worst)]
            if review.limit:
                figures.append(_("{unseen} of {count}").format(unseen=step.unseen, count=step.exceedances))
        name = Cell(name_of(site.station), bold=place <= proposed)
        rows.append([str(place), name, fixed(site.mean, mean_decimals), percent(site.error), *figures])
    header = [_("Order"), _("Station"), _("Mean, {unit}").format(unit=unit), _("Error alone")]
    header += [_("Error so far, {unit}").format(unit=unit), _("Worst so far")]
    caption = _(
        "Bold is proposed. Errors are root mean squares, and percentages are of a station's mean. "
        "“So far” is with this station and all those above it closed."
    )
    if review.limit:
        header.append(_("Unseen so far"))
        caption += " " + _(
            "Unseen are the days over this limit that the rebuilt values miss: {limit}."
        ).format(limit=f"{describe(review.limit)} ({standard_title(review.limit.standard)})")
    return Table(header, rows, "rl" + "r" * (len(header) - 2), caption=caption, small=True)


@house_style()
def _curve(review: ClosureReview) -> doc.Picture:
    counts = [step.closed for step in review.curve]
    title = _("Error of the rebuilt daily means, {unit}").format(unit=VARIABLES[review.pollutant].unit)
    curves = {title: [step.error for step in review.curve]}
    if any(step.exceedances for step in review.curve):
        curves[_("Days over the limit, unseen")] = [step.unseen for step in review.curve]
    figure = new_figure(85 * len(curves), 36)
    panels = figure.subplots(1, len(curves), squeeze=False)[0]
    for axes, (title, values) in zip(panels, curves.items(), strict=True):
        axes.plot(counts, values, color=ACCENT, marker="o", markersize=3, clip_on=False)
        if review.proposal:
            axes.axvspan(0, review.proposal.closed, color=ACCENT, alpha=0.1, linewidth=0)
        axes.set(title=title, xlabel=_("Stations closed"), xlim=(0, counts[-1] + 0.3))
        axes.set_ylim(0, 1.15 * max(values) or 1)
        axes.xaxis.set_major_locator(MaxNLocator(integer=True))
        axes.yaxis.set_major_locator(MaxNLocator(4, integer=axes is not panels[0]))
    return picture(figure, "")


def _map(review: ClosureReview, region: Region) -> doc.Picture:
    roles = {
        _("Could close"): (Symbol(GROUP_COLOURS[2], shape="v"), review.proposed),
        _("Thinnest"): (Symbol(GROUP_COLOURS[1], shape="D"), review.thinnest),
        _("Protected"): (Symbol(WARNING, shape="s"), [site for site in review.sites if site.protection]),
        _("Other station"): (Symbol(MUTED), review.sites),
    }
    markers: dict[str, Marker] = {}
    legend = []
    for title, (symbol, sites) in roles.items():
        stations = [site.station for site in sites if site.station.id not in markers]
        for one in stations:
            is_named = len(review.sites) <= _MOST_ON_MAP or len(markers) < _MOST_ON_MAP // 2
            markers[one.id] = Marker(one.lon, one.lat, name_of(one) if is_named else "", symbol)
        if stations:
            legend.append(LegendEntry(symbol, f"{title} ({VARIABLES[review.pollutant].label})"))
    base = BaseMap(region, [frame_around(*positions([site.station for site in review.sites]))], height=80)
    return map_picture(base, MapContent(list(markers.values())), legend)
