"""A verification in plain words."""

from riskclass.config.fire import Blend, Fire
from riskclass.config.fire_indices import FIRE_INDICES
from riskclass.errors import listing
from riskclass.i18n import N_, _, format_number, join_clauses, ngettext
from riskclass.products.fire.daily.days import Blank
from riskclass.products.fire.report.calibration.tables import method_title
from riskclass.products.fire.verification.choice import Choice, Recommendation
from riskclass.products.fire.verification.comparison import Benchmark, Gap
from riskclass.products.fire.verification.holdout import SetUp
from riskclass.products.fire.verification.large_fires import LargeFireSkill, Source
from riskclass.products.fire.verification.result import HeldOutSkill, Period, Verification
from riskclass.products.fire.verification.scores import Agreement, Estimate, FireSkill
from riskclass.render.words import DASH, name_of, percent, short_day
from riskclass.stations import Station

FORECAST_CAVEAT = N_(
    "Our classes use the weather as it was observed, while the official map is a forecast made the day "
    "before."
)

_BENCHMARKS = {
    Benchmark.OFFICIAL: N_("The official map"),
    Benchmark.OFFICIAL_YESTERDAY: N_("Yesterday's official class"),
    Benchmark.YESTERDAY: N_("Our class of yesterday"),
    Benchmark.AREAS: N_("Ours, as published for areas"),
    Benchmark.CHOSEN: N_("Best of the other years"),
}
_LIMITS = {
    "clustering": N_("clustering"),
    "percentiles": N_("percentiles"),
    "official": N_("official shares"),
    "manual": N_("limits by hand"),
    "effis": N_("EFFIS scale"),
    "australian": N_("Australian scale"),
}
_KEEP = {
    Recommendation.TOO_FEW_YEARS: N_(
        "Keep the present set-up: a change needs the evidence of three years or more."
    ),
    Recommendation.ALREADY_BEST: N_("Keep the present set-up: none of the others did better."),
    Recommendation.WITHIN_CHANCE: N_("Keep the present set-up: the evidence for another is too weak."),
    Recommendation.WORSE_ELSEWHERE: N_(
        "Keep the present set-up: choosing another does clearly worse on {worse}."
    ),
}
_SCORES = {
    "kappa": N_("kappa"),
    "hit_rate": N_("days of official class 4 or 5"),
    "auc": N_("fire days"),
    "large_fire_auc": N_("large-fire days"),
    "auc_within": N_("fire days within places"),
    "large_fire_auc_within": N_("large-fire days within places"),
}


def figure(number: float | None, pattern: str = ".2f") -> str:
    if number is None:
        return DASH
    text = format_number(number, pattern)
    if not any(digit in text for digit in "123456789"):
        text = text.lstrip("+-")
    return text.replace("-", "−").replace("%", "\N{NO-BREAK SPACE}%")


def with_interval(estimate: Estimate, pattern: str = ".2f") -> str:
    if estimate.interval is None:
        return figure(estimate.value, pattern)
    low, high = (figure(end, pattern) for end in estimate.interval)
    return _("{value} ({low} to {high})").format(value=figure(estimate.value, pattern), low=low, high=high)


def span(period: Period) -> dict[str, str]:
    return {"first": short_day(period[0]), "last": short_day(period[1])}


def index_title(setup: SetUp, fire: Fire) -> str:
    label = setup.applied_to(fire).entry.label
    if isinstance(setup.index, Blend) and setup.index.memory:
        return _("{index} with {weight} of the last {days} days").format(
            index=label, weight=percent(setup.index.memory_weight), days=setup.index.memory
        )
    return label


def title_of(who: SetUp | Benchmark, fire: Fire) -> str:
    if isinstance(who, Benchmark):
        return _(_BENCHMARKS[who])
    method = who.limits.method
    return f"{index_title(who, fire)}, {_(_LIMITS[method]) if method in _LIMITS else method_title(method)}"


def our_title(fire: Fire) -> str:
    return _("Ours: {setup}").format(setup=title_of(SetUp.of(fire), fire))


def reason_text(gap: Gap) -> str:
    return gap.reason.text if isinstance(gap.reason, Blank) else _(gap.reason)


def blanks(held_out: HeldOutSkill, fire: Fire) -> list[str]:
    """Why we lack days, and why rivals lack days that we have. Those that lack the same share a sentence."""
    indices: dict[str, dict[str, None]] = {}
    for rival in held_out.rivals:
        if isinstance(rival.who, SetUp) and rival.gaps:
            indices.setdefault(_gaps(rival.gaps), {})[index_title(rival.who, fire)] = None
    ours = _("Left out of every score: our {index} is blank on {days_and_reasons}.")
    theirs = _("Blank for {indices} on {days_and_reasons}.")
    return [
        *(
            [ours.format(index=fire.entry.label, days_and_reasons=_gaps(held_out.gaps))]
            if held_out.gaps
            else []
        ),
        *(theirs.format(indices=", ".join(names), days_and_reasons=why) for why, names in indices.items()),
    ]


def _gaps(gaps: list[Gap]) -> str:
    return join_clauses(map(_gap, gaps[:3]))


def _gap(gap: Gap) -> str:
    in_year = _("{count} in {year}")
    years = [in_year.format(count=format_number(days), year=year) for year, days in gap.by_year.items()]
    when = listing(years) if len(years) <= 4 else f"{min(gap.by_year)}–{max(gap.by_year)}"
    text = ngettext("{count} day ({years}): {reason}", "{count} days ({years}): {reason}", gap.days)
    return text.format(count=format_number(gap.days), years=when, reason=reason_text(gap))


def findings(result: Verification, fire: Fire) -> list[str]:
    """What a reader with a minute should know."""
    found = []
    if held_out := result.held_out:
        if fires := held_out.ours.fires:
            beside = held_out.benchmark(Benchmark.OFFICIAL)  # So that the page counts one set of days.
            found += _about_fires((beside and beside.ours.fires) or fires, held_out.large_fires, fire)
        if official := held_out.ours.official:
            text = _(
                "Our class is the official one on {same} of the days, and within one on {near}: kappa "
                "{kappa}, where 1 is perfect and 0 is chance."
            )
            found.append(text.format(kappa=with_interval(official.kappa), **_shares(official)))
    if error := result.map_error:
        text = _(
            "With a station left off the map, the others give its class on {same} of the days, and come "
            "within one class on {near}."
        )
        found.append(text.format(**_shares(error.overall.classes)))
        if error.out_of_reach:
            text = _("That was tested at {tested} of the {count} stations; the rest have no other in reach.")
            tested = len(error.stations)
            found[-1] += " " + text.format(tested=tested, count=tested + len(error.out_of_reach))
    if tomorrow := next((each for each in result.forecasts if each.lead == 1), None):
        text = _(
            "The forecast for tomorrow gave the right class on {same} of the days, and within one on {near}."
        )
        found.append(text.format(**_shares(tomorrow.forecast.classes)))
    return found


def _about_fires(fires: FireSkill, large: LargeFireSkill | None, fire: Fire) -> list[str]:
    assert fire.records
    size = f"{fire.records.large_ha:g}"
    if large is None:
        text = _("The classes cannot be scored on days with a fire of {size} ha or more: none had one.")
        return [text.format(size=size)]
    text = _(
        "Our class was 4 or 5 on {hits} of the {events} days with a fire of {size} ha or more, and on "
        "{share} of the other days."
    )
    events, hits = format_number(fires.alarms.events), format_number(fires.alarms.hits)
    share = figure(fires.alarms.false_alarm_rate.value, ".0%")
    return [text.format(events=events, size=size, hits=hits, share=share), _ranking(large), chance(large)]


def _ranking(large: LargeFireSkill) -> str:
    ours, official = large.sources[Source.OURS], large.sources.get(Source.OFFICIAL)
    text = _("Our classes rank those days with AUC {auc}, where 1 is perfect and 0.5 is chance.")
    ranking = text.format(auc=with_interval(ours.auc))
    if official is None:
        return ranking
    if (lead := ours.auc - official.auc).is_above_zero:
        text = _("The official map does less well, with {auc}.")
    elif lead.is_below_zero:
        text = _("The official map does better, with {auc}.")
    else:
        text = _("The official map has {auc}, a gap that could be chance.")
    return f"{ranking} {text.format(auc=figure(official.auc.value))}"


def chance(large: LargeFireSkill) -> str:
    if large.chance is None:
        return _("The record is too short to learn the chance of a large fire from, so the maps give none.")
    if not large.chance.is_shown:
        return _("The chance of a large fire does not clearly beat place and season, so the maps give none.")
    caught = {source: format_number(each.caught) for source, each in large.sources.items()}
    if Source.OFFICIAL in caught:
        text = _(
            "With as many alarms as the official map, the chance of a large fire catches {chance} of "
            "{events} large-fire days, our classes {ours} and the official map {official}."
        )
    else:
        text = _(
            "With as many alarms as our classes raise, the chance of a large fire catches {chance} of "
            "{events} large-fire days, and the classes {ours}."
        )
    return text.format(events=format_number(large.large_fire_days), **caught)


def with_caveat(text: str, held_out: HeldOutSkill) -> str:
    """For the caption of whatever sets our classes beside the official ones."""
    return f"{text} {_(FORECAST_CAVEAT)}".strip() if held_out.ours.official else text


def advice(choice: Choice | None, fire: Fire) -> str:
    if choice is None:
        return _(_KEEP[Recommendation.TOO_FEW_YEARS])
    verdict = _(_KEEP.get(choice.verdict, N_("The evidence supports a change to {setup}.")))
    text = _(
        "Choosing among {tried} set-ups on the other years gives {score} {chosen} on the years left out, "
        "against {ours} for ours on the same days: a difference of {gain}."
    )
    result, criterion = choice.result, choice.criterion
    evidence = text.format(
        tried=format_number(choice.tried),
        score=_("kappa") if criterion == "kappa" else _("AUC"),
        chosen=figure(result.skill.headline[criterion].value),
        ours=figure(result.ours.headline[criterion].value),
        gain=with_interval(result.gains[criterion], "+.3f"),
    )
    worse = listing(_(_SCORES[name]) for name, gain in result.gains.items() if gain.is_below_zero)
    sentences = [verdict.format(setup=title_of(choice.best, fire), worse=worse), evidence]
    if choice.verdict == Recommendation.CHANGE:
        sentences.append(_(choice.best.applied_to(fire).entry.leaves_out))
    if choice.left_out:
        labels = listing(FIRE_INDICES[name].label for name in choice.left_out)
        sentences.append(_("Too often blank to take part: {indices}.").format(indices=labels))
    return " ".join(sentences)


def _shares(agreement: Agreement) -> dict[str, str]:
    shares = {"same": agreement.same_class.value or 0, "near": agreement.within_one.value or 0}
    # A share just under 100 % must not be rounded up to it.
    return {name: percent(min(share, 0.99) if share < 1 else 1) for name, share in shares.items()}


def scope_of(result: Verification, fire: Fire) -> str:
    """What was tested, and on which days."""
    held_out, stations = result.held_out, len(result.stations)
    text = ngettext(
        "{setup}, at {stations} station, on the days of the season from {first} to {last}.",
        "{setup}, at {stations} stations, on the days of the season from {first} to {last}.",
        stations,
    )
    if result.tested < stations:
        text = _(
            "{setup}, at {tested} of {stations} stations, on the days of the season from {first} to {last}."
        )
    setup = title_of(SetUp.of(fire), fire)
    sentences = [text.format(setup=setup, tested=result.tested, stations=stations, **span(result.period))]
    if result.tested > 1:
        sentences.append(_("A day counts once for each station."))
    if held_out is None:
        sentences.append(_("No fires or official classes were given to test the classes against."))
        return " ".join(sentences)
    if fire.limits.needs_history:
        sentences.append(_("Each year is classed by limits fitted on the other years."))
    if held_out.fire_period and (fires := held_out.ours.fires):
        text = _("The fire record covers {days} of those days, from {first} to {last}.")
        sentences.append(text.format(days=format_number(fires.days), **span(held_out.fire_period)))
        sentences += _not_at(held_out.with_fires, result)
    if held_out.official_period and (official := held_out.ours.official):
        text = _("There is an official class on {days}, from {first} to {last}.")
        sentences.append(text.format(days=format_number(official.days), **span(held_out.official_period)))
        sentences += _not_at(held_out.with_official, result)
    return " ".join([*sentences, _("Brackets hold 95 % intervals.")])


def _not_at(tested: list[Station], result: Verification) -> list[str]:
    ids = {each.id for each in tested}
    names = [name_of(each) for each in result.stations if each.id not in ids]
    return [_("None of those days is at {stations}.").format(stations=listing(names))] if names else []
