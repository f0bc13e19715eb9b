"""Which alerts a round of publishing calls for: once for each event, and again if it gets worse."""

import logging
from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from datetime import date, timedelta
from itertools import groupby
from typing import get_args

from riskclass.atomic import digest
from riskclass.config.schedule import Alerts
from riskclass.decisions import Review
from riskclass.errors import ConfigError, InputError, RiskclassError, listing, suggest
from riskclass.geo.area import Area
from riskclass.i18n import Language, _, format_day, speaking
from riskclass.products.interface import DailyProduct, DayMap, Notice, RatedPlace
from riskclass.products.registry import daily_products_in
from riskclass.project import Project
from riskclass.redaction import redact
from riskclass.render.document import format_time, review_text
from riskclass.render.words import NOT_OFFICIAL, short_day
from riskclass.service.issues import Issues
from riskclass.service.outbox import Alert, announced, queue, recipients, send_unrecorded, with_variables
from riskclass.service.publish import Published
from riskclass.service.review import UNREVIEWED, waiting_drafts
from riskclass.stations import Station

log = logging.getLogger(__name__)


def raise_danger_alerts(project: Project, published: Published) -> None:
    """Queue an alert for each public map of today or later on which a place newly reaches the set class.

    Those who were alerted are also told if that class is taken back, or the whole map is.
    """
    products = {product.name: product for product in daily_products_in(project.config)}
    with speaking(project.config.language):
        for day_map in published.maps:
            for notice in products[day_map.subject].notices(day_map):
                raise_notice(project, notice)
    if (settings := project.config.alerts) is None:
        return
    # Without forecasts, a day's class may be known only the morning after.
    earliest = project.today() - timedelta(days=0 if project.config.expects_forecasts else 1)
    watched = _watched(project, settings)
    for day_map in published.maps:
        if day_map.day >= earliest and not day_map.is_draft:
            product = products[day_map.subject]
            _raise_for_falls(project, product, day_map, product.alert_level(settings))
            _raise_for(project, product, day_map, product.alert_level(settings), watched)
    for name, day in published.missing:
        if day >= earliest:
            _raise_for_withdrawal(Issues(project, products[name], day))


def raise_review_alerts(project: Project, published: Published) -> None:
    """Say that drafts wait, without their classes; and that maps have gone out with nobody's word."""
    # A draft is news once, and again if it follows a new public issue.
    waiting = {
        f"{draft.due.date()} {draft.product.name} draft {draft.day} {draft.replaces}": draft
        for draft in waiting_drafts(project)
    }
    unreviewed = {
        f"{one.day} {one.subject} unreviewed": one.day
        for one in published.maps
        if Review.of(one.summary) == UNREVIEWED and one.summary["issued"] == one.summary["confirmed"]
    }
    with speaking(project.config.language):
        if waiting:
            body = _(
                "Drafts of {days} are in {folder}. Unless released by {time}, they go out unreviewed."
            ).format(
                days=listing(short_day(draft.day) for draft in waiting.values()),
                folder=project.drafts,
                time=format_time(min(draft.due for draft in waiting.values())),
            )
            _queue(project, dict.fromkeys(waiting, 1), _("Maps are waiting for review"), body)
        if unreviewed:
            body = _("No officer had released the maps of {days} by the deadline.")
            days = listing(map(short_day, unreviewed.values()))
            _queue(
                project,
                dict.fromkeys(unreviewed, 1),
                _("Maps have gone out unreviewed"),
                body.format(days=days),
            )


def raise_missing_alerts(
    project: Project, published: Published, forecast_days: list[date], only: Collection[str] | None = None
) -> dict[str, str]:
    """Queue an alert for each map that is due and was not made, and give a reason for each such product.

    Of a product that forecasts, these days are due. For the others, yesterday's map will do for today's.
    """
    today, reasons = project.today(), dict[str, str]()
    made = {(one.subject, one.day) for one in published.maps}
    for product in daily_products_in(project.config):
        if only is not None and product.name not in only:
            continue
        if product.is_forecast(project.config):
            due = forecast_days
        else:
            yesterday = Issues(project, product, today - timedelta(1))
            has_yesterday = yesterday.public or yesterday.draft
            due = [] if has_yesterday and product.name not in published.errors else [today]
        for day in due:
            if (product.name, day) not in made:
                reason = published.missing.get((product.name, day), f"The store has too little for {day}.")
                raise_failure_alert(project, product, day, reason)
                reasons.setdefault(product.name, reason)
    return reasons


def check_alerts(project: Project) -> None:
    """Refuse now what would keep an alert from going out later."""
    if settings := project.config.alerts:
        recipients(settings.to)
        with_variables(settings.heartbeat or "")
        try:
            _watched(project, settings)
        except ConfigError:
            raise
        except InputError:
            return  # A station list that cannot be read fails the round, and is alerted on.


def raise_failure_alert(
    project: Project, product: DailyProduct, day: date, reason: str, at_all_costs: bool = False
) -> None:
    with speaking(project.config.language):
        title = _(product.no_map_title).format(day=format_day(day))
        advice = _("The map could not be made. This does not mean that there is no danger.")
    _queue(
        project,
        {f"{day} {product.name} missing": 1},
        title,
        f"{advice}\n\n{reason}",
        at_all_costs=at_all_costs,
    )


def raise_trouble_alert(
    project: Project, kind: str, name: str, error: str, at_all_costs: bool = False
) -> None:
    """Once a day for each job or source that fails."""
    with speaking(project.config.language):
        title = _("The source {name} is failing") if kind == "source" else _("The job {name} is failing")
    event = f"{project.today()} {kind} {name} failing"
    _queue(project, {event: 1}, title.format(name=name), error, at_all_costs=at_all_costs)


def raise_damage_alert(project: Project, account: str) -> None:
    with speaking(project.config.language):
        title = _("Damaged files were found in the store")
    _queue(project, {f"{project.today()} damage {digest(account)}": 1}, title, account)


def raise_notice(project: Project, notice: Notice | None) -> None:
    if notice:
        log.warning("%s %s", notice.title, notice.body)
        _queue(project, {notice.event: 1}, notice.title, notice.body)


def raise_stale_alert(project: Project, product: DailyProduct, day: date, age: timedelta) -> None:
    with speaking(project.config.language):
        title = _(product.old_forecast_title).format(day=format_day(day))
        body = _(
            "No new forecast had come by {deadline}. The map was made from one issued {hours} hours ago."
        )
    hours = round(age / timedelta(hours=1))
    deadline = min(project.config.schedule.deadline, project.now().time())  # `run` does not wait for it.
    body = body.format(deadline=f"{deadline:%H:%M}", hours=hours)
    _queue(project, {f"{day} {product.name} stale": 1}, title, body, _bulletin(project, product, day))


def _watched(project: Project, settings: Alerts) -> set[str]:
    """The ids of the places that the settings name, in any language. An area brings its stations along."""
    if not settings.places:
        return set()
    areas, stations = project.region.areas, list(project.stations.values())
    covered: list[tuple[Area | Station, str]] = [(area, f"area {area.id}") for area in areas]
    for station, home in zip(stations, project.region.homes(stations), strict=True):
        covered += [(place, f"station {station.id}") for place in (station, home) if place]
    ids = defaultdict(set)
    for place, place_id in covered:
        for name in (place.id, *map(place.name_in, get_args(Language))):
            ids[name.casefold()].add(place_id)
    for name in settings.places:
        if name.casefold() not in ids:
            raise ConfigError(f"`alerts.places`: '{name}' is no area or station. {suggest(name, ids)}")
    return set().union(*(ids[name.casefold()] for name in settings.places))


def _raise_for(
    project: Project, product: DailyProduct, day_map: DayMap, least: int, watched: set[str]
) -> None:
    told, day = announced(project), day_map.day
    with speaking(project.config.language):
        news = {}
        for place in product.places(day_map.summary, project.config.looks):
            event = f"{day} {product.name} {place.id}"
            is_watched = not watched or place.id in watched
            if is_watched and place.level >= least and place.level > told.get(event, 0):
                news[event] = place
        if news:
            title, body = _danger_words(project, product, day_map, list(news.values()))
            levels = {event: place.level for event, place in news.items()}
            _queue(project, levels, title, body, _bulletin(project, product, day))


def _raise_for_falls(project: Project, product: DailyProduct, day_map: DayMap, least: int) -> None:
    """A place that has lost its data is not lower, but unknown, and has an alert of its own."""
    told, day, issued = announced(project), day_map.day, day_map.summary["issued"]
    prefix, bulletin = f"{day} {product.name}", _bulletin(project, product, day)
    with speaking(project.config.language):
        places = {f"{prefix} {place.id}": place for place in product.firm_places(project, day_map)}
        fallen = {event: one for event, one in places.items() if one.level < told.get(event, 0) >= least}
        if lower := {event: place for event, place in fallen.items() if place.level}:
            title, body = _danger_words(project, product, day_map, list(lower.values()))
            events = {event: place.level for event, place in lower.items()}
            events[f"{prefix} lowered {issued}"] = 1
            _queue(project, events, _("Lowered: {title}").format(title=title), body, bulletin)
        if lost := {event: place.label for event, place in fallen.items() if not place.level}:
            title = _("No data for {places} on {day}").format(
                places=listing(lost.values(), most=3), day=format_day(day)
            )
            advice = _("The earlier alerts for these places no longer hold. The danger is unknown, not low.")
            events = dict.fromkeys(lost, 0) | {f"{prefix} lost {issued}": 1}
            body = f"{advice}\n\n{', '.join(lost.values())}"
            _queue(project, events, _("Withdrawn: {title}").format(title=title), body, bulletin)


def _raise_for_withdrawal(issues: Issues) -> None:
    project, day, prefix = issues.project, issues.day, f"{issues.day} {issues.product.name}"
    places = (f"{prefix} area ", f"{prefix} station ")
    told = [event for event, level in announced(project).items() if level and event.startswith(places)]
    if told and (record := issues.withdrawal):
        with speaking(project.config.language):
            title = _("Withdrawn: {title}").format(
                title=_(issues.product.no_map_title).format(day=format_day(day))
            )
            advice = _("The earlier alerts for this day no longer hold. The danger is unknown, not low.")
        events = dict.fromkeys(told, 0) | {f"{prefix} withdrawn {record['withdrawn']}": 1}
        _queue(project, events, title, f"{advice}\n\n{record['reason']}")


def _danger_words(
    project: Project, product: DailyProduct, day_map: DayMap, places: Sequence[RatedPlace]
) -> tuple[str, str]:
    places = sorted(places, key=lambda place: (-place.level, place.label))
    worst, summary = places[0], day_map.summary
    day = format_day(day_map.day)
    title = _(product.alert_title).format(level=worst.level, name=worst.level_name, day=day)
    lines = [
        f"{level} {name}: {', '.join(place.label for place in its_places)}"
        for (level, name), its_places in groupby(places, lambda place: (place.level, place.level_name))
    ]
    review = review_text(Review.of(summary), project.zone)
    closing = [*summary.get("warnings", []), review, summary.get("watermark"), _(NOT_OFFICIAL)]
    return title, "\n".join([*lines, "", *filter(None, closing)])


def _bulletin(project: Project, product: DailyProduct, day: date) -> str:
    return str(project.folder_of(day) / f"{product.name}.pdf")


def _queue(
    project: Project,
    events: Mapping[str, int],
    title: str,
    body: str,
    bulletin: str | None = None,
    at_all_costs: bool = False,
) -> None:
    """`at_all_costs` sends it at once if it cannot be queued, as on a full disk."""
    if (settings := project.config.alerts) is None:
        return
    alert = Alert(" ".join(title.split()), redact(body), project.now(), bulletin)
    try:
        queue(project, events, alert)
    except (RiskclassError, OSError):
        if not at_all_costs:
            raise
        send_unrecorded(settings.to, " ".join(events), alert)
