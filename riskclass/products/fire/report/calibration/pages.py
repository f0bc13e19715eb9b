"""The calibration report: the five classes, why they were chosen, and what they were fitted on."""

from pathlib import Path

from riskclass.cluster.breaks import Candidate
from riskclass.cluster.breaks.selection import beats
from riskclass.config.fire import Fire
from riskclass.config.limits import LimitsSetting
from riskclass.config.root import Config
from riskclass.errors import listing
from riskclass.i18n import N_, _, format_day, format_number, ngettext
from riskclass.products.fire.calibration.diagnostics import Diagnostics
from riskclass.products.fire.calibration.saved import Calibration
from riskclass.products.fire.limits import (
    LONG_TAILED,
    LOWEST_ALARM,
    RARE_ENOUGH,
    TAPERING_PERCENTILES,
    ClassLimits,
)
from riskclass.products.fire.report.calibration import figures, tables
from riskclass.products.fire.report.calibration.change import change_in_words
from riskclass.products.fire.report.calibration.tables import method_title
from riskclass.products.fire.report.classes import DangerClass, danger_classes
from riskclass.render.document import (
    Block,
    Callout,
    Document,
    Heading,
    Imprint,
    Paragraph,
    Table,
    titled,
    write_pdf,
)
from riskclass.render.palette import WARNING
from riskclass.render.words import NOT_OFFICIAL, name_of, percent, season_ends, short_day

_NOT_CLUSTERED = {
    "manual": N_("The limits were set by hand in the config. Nothing was fitted."),
    "effis": N_(
        "The limits are those of the European Forest Fire Information System (EFFIS), with its two lowest "
        "ratings joined. They were not fitted to this climate, and may leave a class crowded or empty."
    ),
    "australian": N_(
        "The limits are those of Australia's McArthur ratings, with the two highest joined. They were not "
        "fitted to this climate, and may leave a class crowded or empty."
    ),
    "percentiles": N_(
        "The limits lie at percentiles {percentiles} of the season's daily danger, as the config asks. "
        "That fixes the share of days in each class, whatever the climate."
    ),
    "official": N_(
        "The limits are placed so that each class holds the same share of days as in the official record."
    ),
}
_LOCAL = {
    "adjusted": N_(
        "A sheltered station reads less danger than an open one, so each station's limits move most of "
        "the way from the network's, below, to what its own weather suggests. They are listed further "
        "on. The charts show each station's values divided by its factor."
    ),
    "zone": N_("Zones have their own limits, listed further on; the network's, below, serve elsewhere."),
    "station": N_(
        "Stations have their own limits, listed further on; the network's, below, serve elsewhere."
    ),
}


def write_report(path: Path, diagnostics: Diagnostics, fire: Fire, config: Config) -> None:
    calibration, classes, label = diagnostics.calibration, danger_classes(config.looks)[1:], fire.entry.label
    blocks: list[Block] = [
        Callout(_summary(calibration, label)),
        tables.class_limits(calibration, classes, label),
        *_against_the_old(calibration, classes),
        Heading(_("Why these limits")),
        *map(Paragraph, _reasons(calibration, fire.limits)),
        *_odd_months(diagnostics),
    ]
    if calibration.shares[-1] > RARE_ENOUGH:
        warning = _(
            "By the limits in use at each station, class 5 holds {share} of the days. An alarm that common "
            "is soon ignored. To keep it rare, set fire.limits to percentiles."
        )
        blocks.append(Callout(warning.format(share=percent(calibration.shares[-1])), colour=WARNING))
    if diagnostics.history.stations:  # Limits that are given, not fitted, may come with no history.
        blocks += [
            titled(_("The index in its classes"), figures.distribution(diagnostics, classes, label)),
            figures.timeline(diagnostics, classes, label),
            *(_comparison(diagnostics, classes) if calibration.candidates else []),
            *_stations(diagnostics, classes, label),
            *(_candidates(calibration) if calibration.candidates else []),
        ]
    disclaimer = f"{_(fire.entry.leaves_out)} {_(NOT_OFFICIAL)}"
    imprint = Imprint.of(config, calibration.created, disclaimer)
    title = _("Fire danger classes")
    subtitle = _("Calibration {number}").format(number=calibration.number)
    parts = (config.looks.title, subtitle, _(fire.entry.title))
    write_pdf(Document(title, " · ".join(filter(None, parts)), imprint, blocks), path)


def _summary(calibration: Calibration, label: str) -> str:
    sentences = [_("These limits turn the daily {index} into a class.").format(index=label)]
    if calibration.period:
        first, last = (format_day(day, "d MMMM y") for day in calibration.period)
        opens, closes = season_ends(calibration.season)
        stations, values = len(calibration.stations), format_number(sum(calibration.counts))
        sentences += [
            ngettext(
                "The history is {values} daily values at {stations} station, from {first} to {last}.",
                "The history is {values} daily values at {stations} stations, from {first} to {last}.",
                stations,
            ).format(values=values, stations=stations, first=first, last=last),
            _("Only days of the season count: {opens} to {closes}.").format(opens=opens, closes=closes),
        ]
    if any(calibration.chosen_period or ()):
        sentences.append(_("That period was chosen, and a scheduled refit keeps to the choice."))
    if calibration.scope in _LOCAL:
        sentences.append(_(_LOCAL[calibration.scope]))
    elif len(calibration.stations) > 1:
        sentences.append(_("All stations share the limits, so a colour means the same everywhere."))
    return " ".join(sentences)


def _against_the_old(calibration: Calibration, classes: list[DangerClass]) -> list[Block]:
    if (previous := calibration.previous) is None:
        return []
    days = [Paragraph(change_in_words(previous))] if previous.days else []
    return [
        titled(_("Old limits against the new"), *days, tables.old_and_new(calibration, previous, classes))
    ]


def _odd_months(diagnostics: Diagnostics) -> list[Block]:
    names = {station.id: name_of(station) for station in diagnostics.history.stations}
    rows = [
        [
            short_day(each.first),
            short_day(each.last),
            listing([names[station] for station in each.stations], 4),
        ]
        for each in diagnostics.calibration.odd_months
    ]
    text = _(
        "These weeks lie far from the same weeks of other years. Whether that is a fault or rare weather, "
        "they had little or no weight in the fit. Their days are classed and counted like any others."
    )
    table = Table([_("From"), _("To"), _("Stations")], rows, "lll", [0, 0, 1], small=True)
    return [titled(_("Months that are out of line"), Paragraph(text), table)] if rows else []


def _comparison(diagnostics: Diagnostics, classes: list[DangerClass]) -> list[Block]:
    explanation = _(
        "The silhouette asks whether each value is nearer to its own class than to the next: 1 is best, and "
        "0 is a value on the fence. Its squared form uses squared distances. Davies-Bouldin compares the "
        "spread of classes with the distance between them: lower is better. Other numbers of classes (k) "
        "are shown for comparison only; five are published, as civil protection uses five."
    )
    table, figure = tables.validity(diagnostics.calibration.daily), figures.silhouettes(diagnostics, classes)
    return [titled(_("The methods compared"), Paragraph(explanation), table), figure]


def _candidates(calibration: Calibration) -> list[Block]:
    blocks: list[Block] = [
        titled(_("Every candidate, on daily values"), tables.candidates(calibration.daily))
    ]
    if hourly := calibration.hourly:
        purpose = _(
            "Hourly limits are fitted on every reading of the same days, rounded to about four digits. They "
            "serve only hourly maps and the bulletin's hour-by-hour strip: on a day's worst value they would "
            "raise far too many alarms."
        )
        blocks += [
            titled(_("Hourly values"), Paragraph(purpose), tables.validity(hourly)),
            titled(_("Every candidate, on hourly values"), tables.candidates(hourly)),
        ]
    return blocks


def _stations(diagnostics: Diagnostics, classes: list[DangerClass], label: str) -> list[Block]:
    calibration, stations = diagnostics.calibration, diagnostics.history.stations
    quiet = set(calibration.never_high)
    blocks: list[Block] = [Heading(_("The weather behind the limits")), tables.weather(diagnostics, label)]
    if len(stations) > 1 or quiet:
        blocks.append(Heading(_("Classes by station")))
        if quiet:
            text = _(
                "{names}. A low class there does not mean an ordinary day: read the station's own percentile "
                "in the bulletin, or give it local limits with the setting fire.scope."
            )
            names = listing([name_of(each) for each in stations if each.id in quiet], most=len(quiet))
            blocks.append(Callout(text.format(names=names), _("Never in class 4 or 5:"), WARNING))
        blocks.append(tables.station_shares(calibration, stations, classes))
    if calibration.scope != "shared":
        blocks += [Heading(_("Local limits")), tables.local_limits(calibration, stations, classes)]
    return blocks


def _reasons(calibration: Calibration, setting: LimitsSetting) -> list[str]:
    """One text for each paragraph."""
    if setting.method in _NOT_CLUSTERED:
        percentiles = ", ".join(f"{each:g}" for each in setting.percentiles)
        return [_(_NOT_CLUSTERED[setting.method]).format(percentiles=percentiles)]
    if calibration.method == "percentiles":
        return [_no_long_tail(next(each for each in calibration.daily.rivals if each.limits))]
    winner = calibration.daily.winner
    if setting.method != "clustering":
        text = _("The config asks for this method, so no other could win: {scores}.")
        return [text.format(scores=_scores(winner)), *_caveats(winner)]
    rule = _(
        "Four clustering methods each cut the season's daily values into five classes. The method in "
        "use, at first k-means, stands unless another beats it on both measures of quality: a silhouette "
        "higher by 0.01 or more, and a lower Davies-Bouldin index. It must then do so again on 18 of 20 "
        "resampled seasons."
    )
    steadied = _(
        "One fit can jump when a few days are added. So the published limits are the mean of the "
        "winner's over many resampled seasons, in which each week has a random weight and the most "
        "extreme days are drawn in. They differ from the single fits that are compared further on."
    )
    if calibration.index in LONG_TAILED:
        rare = _(
            "Class 5 begins no lower than percentile {percentile} of those seasons, so that the alarm stays "
            "rare. Its share of all days can be higher, since the newest and most unusual weeks weigh less."
        )
        steadied += " " + rare.format(percentile=LOWEST_ALARM)
    return [rule, _verdict(calibration.daily), steadied]


def _no_long_tail(best: Candidate) -> str:
    text = _(
        "Clustering keeps class 5 rare only where the worst days stand far from the rest. Here they do not: "
        "{method} would put {share} of the days in class 5, and an alarm that common is "
        "soon ignored. So the limits lie at percentiles {percentiles} of the season's daily danger. To have "
        "the clustered limits all the same, set fire.limits to {setting}."
    )
    percentiles = ", ".join(f"{each:g}" for each in TAPERING_PERCENTILES)
    method, share = method_title(best.method), percent(best.shares[-1], 1)
    return text.format(method=method, share=share, percentiles=percentiles, setting=best.method)


def _verdict(limits: ClassLimits) -> str:
    winner, runner_up = limits.winner, limits.runner_up
    sentences = [_("The winner: {scores}.").format(scores=_scores(winner))]
    if runner_up:
        if beats(runner_up, winner):
            text = _(
                "Its nearest rival is ahead on these values, but not across resampled seasons: {scores}."
            )
        elif runner_up.silhouette <= winner.silhouette:
            text = _("No other eligible method has a higher silhouette. Next comes {scores}.")
        elif runner_up.davies_bouldin >= winner.davies_bouldin:
            text = _("Its nearest rival has a higher silhouette, but a worse Davies-Bouldin index: {scores}.")
        else:
            text = _("Its nearest rival is ahead, but by less than 0.01 in silhouette: {scores}.")
        sentences.append(text.format(scores=_scores(runner_up)))
    too_small = _("Not eligible, as a class holds under 0.5 % of the values: {method}.")
    overlapping = _("Not eligible, as its classes are not five ordered intervals: {method}.")
    for rival in limits.rivals:
        if not rival.eligible:
            text = too_small if rival.limits else overlapping
            sentences.append(text.format(method=method_title(rival.method)))
    return " ".join(sentences)


def _caveats(winner: Candidate) -> list[str]:
    caveats = []
    if winner.capped_at:
        text = _(
            "A few extreme days would have taken a class for themselves, with under 0.5 % of the values. So "
            "values were capped at percentile {percentile} of danger for the fit. Counts and scores use the "
            "true values, and the extreme days are in class 5."
        )
        caveats.append(text.format(percentile=f"{winner.capped_at:g}"))
    if not winner.eligible:
        caveats.append(_("Even so, a class holds under 0.5 % of the values. Check the readings for faults."))
    return caveats


def _scores(candidate: Candidate) -> str:
    return _("{method}, with silhouette {silhouette} and Davies-Bouldin {davies_bouldin}").format(
        method=method_title(candidate.method),
        silhouette=f"{candidate.silhouette:.3f}",
        davies_bouldin=f"{candidate.davies_bouldin:.3f}",
    )
