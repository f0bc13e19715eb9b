"""A round's maps: catch up, wait for a fresh forecast until the deadline, publish, alert."""

from collections.abc import Collection
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import UTC, date, datetime, time, timedelta
from functools import partial
from itertools import groupby
from operator import attrgetter

from riskclass.atomic import digest
from riskclass.config.schedule import next_run
from riskclass.products.interface import DailyProduct, Report
from riskclass.products.registry import daily_products_in
from riskclass.project import Project
from riskclass.service import alerts, review
from riskclass.service.outbox import forget_days_ahead
from riskclass.service.publish import Prepared, Published, prepare, publish
from riskclass.service.site import Site, refresh_site
from riskclass.store.log import Topic

ONE_DAY = timedelta(days=1)
LATE_READINGS = timedelta(hours=6)
"""A day is mapped for the last time only when it has been over for this long."""


@dataclass(frozen=True)
class Round:
    error: str | None
    wants_data: bool = False
    """Worth another try as soon as the sources have been read again."""
    is_urgent: bool = False
    """Worth reading them before they are due."""
    deadline: datetime | None = None
    """When what is being held back, for a fresh forecast or for review, must go out."""
    reports: dict[str, Report] = field(default_factory=dict)
    published: Published = field(default_factory=Published)
    site: Site | None = None
    """None if nothing was published."""

    @property
    def went_well(self) -> bool:
        return not self.error and not (self.site and self.site.error)


@dataclass(frozen=True)
class LastRound:
    tried: datetime
    obstacles: tuple[bool, bool, bool]
    """Whether a product refused, tomorrow's map was held back, and a forecast was old."""
    error: str
    settled: date
    """The last day that needs no new map."""
    failing: dict[str, str] = field(default_factory=dict)
    """For each product that lacked a map, a digest of the readings that it had."""
    broken: list[str] = field(default_factory=list)
    """The products that broke down. A retry may mend those even without new readings."""


LAST_ROUND = Topic("daily maps", LastRound)


def make_daily_maps(project: Project, will_return: bool = True) -> Round:
    """Unless the caller `will_return` by the deadline, nothing is held back for a fresher forecast."""
    config, now, today = project.config, project.now(), project.today()
    last, prepared = _last_round(project), _prepare(project)
    stale = _stale_forecasts(project, today + ONE_DAY)
    deadline = datetime.combine(today, config.schedule.deadline, now.tzinfo)
    held_until = deadline if will_return and stale and now < deadline else None
    obstacles = bool(prepared.refusals), held_until is not None, bool(stale)
    only, overdue = None, review.overdue_drafts(project)
    # An officer can make a draft at any time, so under review every deadline has its round.
    return_at = review.next_deadline(project) if review.reviewed_products(project) else held_until
    if will_return and last and not overdue and _is_like(project, last, obstacles):
        if not last.broken:
            project.store.log.record("job", "maps", last.error or None)
            return Round(last.error or None, True, any(obstacles), return_at)
        only = {*last.broken, *last.failing}

    settled = last.settled if last else _settled_at_first(project, will_return)
    past = _days_since(project, settled)
    ahead = project.days_ahead() if config.has_forecast_source and not held_until else [today]
    publish_due = partial(publish, project, refusals=prepared.refusals, clearance=review.by_the_deadline)
    published = publish_due([*past, *ahead], only=only) if will_return else publish_due(earlier=past)
    for product, drafts in groupby(review.overdue_drafts(project), attrgetter("product")):
        others = publish_due([draft.day for draft in drafts], only={product.name})
        published.maps += others.maps
        published.errors |= others.errors
    reasons = _alert(project, prepared, published, ahead[:2], only)
    failures = [
        *reasons.values(),
        *([] if held_until else _alert_on_old_forecasts(project, published, stale)),
    ]
    error, broken = " ".join(dict.fromkeys(failures)), sorted(published.errors)
    if not published.errors:
        settled = max([settled, *_settled_by(published, now)])
    failing = _digests(project, reasons)
    project.store.log.save(LAST_ROUND, LastRound(now, obstacles, error, settled, failing, broken))
    project.store.log.record("job", "maps", error or None)
    published.missing = {key: why for key, why in published.missing.items() if key[1] not in past}
    is_urgent = any(obstacles) or bool(broken)
    site = refresh_site(project)
    return Round(
        error or None, is_urgent or bool(reasons), is_urgent, return_at, prepared.reports, published, site
    )


def make_maps_of(project: Project, day: date) -> Round:
    """A round for one day that the user names."""
    prepared = _prepare(project)
    published = publish(project, [day], refusals=prepared.refusals)
    _alert(project, prepared, published, [day], only=None if day == project.today() else ())
    error = " ".join([*prepared.errors.values(), *published.failures]) or None
    project.store.log.record("job", "maps", error)
    return Round(error, reports=prepared.reports, published=published, site=refresh_site(project))


def _last_round(project: Project) -> LastRound | None:
    last = project.store.log.load(LAST_ROUND)
    if (
        last and last.tried > project.now()
    ):  # The clock has been set back, and the days since are to come again.
        forget_days_ahead(project)
        return LastRound(
            project.now() - 2 * ONE_DAY, last.obstacles, "", min(last.settled, project.today() - 2 * ONE_DAY)
        )
    return last


def _prepare(project: Project) -> Prepared:
    prepared = prepare(project)
    for report in prepared.reports.values():
        alerts.raise_notice(project, report.notice)
    return prepared


def _alert(
    project: Project, prepared: Prepared, published: Published, due: list[date], only: Collection[str] | None
) -> dict[str, str]:
    """Raise the round's alerts, and give a reason for each product that failed."""
    alerts.raise_danger_alerts(project, published)
    alerts.raise_review_alerts(project, published)
    reasons = alerts.raise_missing_alerts(project, published, due, only)
    for name, error in (prepared.errors | published.errors).items():
        if name not in reasons:
            alerts.raise_trouble_alert(project, "job", name, error)
            reasons[name] = error
    published.errors = prepared.errors | published.errors
    return reasons


def _alert_on_old_forecasts(
    project: Project, published: Published, stale: dict[DailyProduct, datetime | None]
) -> list[str]:
    failures, tomorrow = [], project.today() + ONE_DAY
    for product, issued in stale.items():
        if issued and (product.name, tomorrow) not in published.missing:
            alerts.raise_stale_alert(project, product, tomorrow, project.now() - issued)
            failures.append(
                f"Tomorrow's {product.name} map was made from an old forecast, "
                f"issued {issued:%Y-%m-%d %H:%M} UTC."
            )
    return failures


def _stale_forecasts(project: Project, day: date) -> dict[DailyProduct, datetime | None]:
    """The products that lack a fresh forecast for the day, and when the one that they have was issued."""
    issues = {}
    for product in daily_products_in(project.config):
        with suppress(Exception):  # Publishing will meet the same fault, and report it.
            if product.is_forecast(project.config):
                issues[product] = product.forecast_issued(project, day)
    return {product: issued for product, issued in issues.items() if not _is_fresh(issued, project)}


def _is_fresh(issued: datetime | None, project: Project) -> bool:
    now = project.now()
    midnight = datetime.combine(now.date(), time(), now.tzinfo)
    recently = now.astimezone(UTC) - timedelta(hours=project.config.schedule.fresh_hours)
    return issued is not None and issued >= min(midnight, recently)


def _is_like(project: Project, last: LastRound, obstacles: tuple[bool, ...]) -> bool:
    """Whether this is a retry under the last round's conditions, which must not reissue its maps."""
    is_retry = any(obstacles) or bool(last.failing)
    is_unchanged = obstacles == last.obstacles and last.failing == _digests(project, last.failing)
    is_scheduled = next_run(project.config.schedule.maps, project.zone, last.tried) <= project.now()
    return is_retry and is_unchanged and not is_scheduled


def _settled_at_first(project: Project, is_daemon: bool) -> date:
    """A first round maps yesterday too if it has a map to finish, or may have to stand in for today."""
    yesterday = project.today() - ONE_DAY
    is_wanted = project.folder_of(yesterday).exists() or (is_daemon and not project.config.expects_forecasts)
    return yesterday - ONE_DAY if is_wanted else yesterday


def _days_since(project: Project, settled: date) -> list[date]:
    """Past days not mapped since they ended: yesterday and, after a stop, those that were missed."""
    today = project.today()
    count = min((today - settled).days - 1, project.config.schedule.catch_up_days)
    return [today - back * ONE_DAY for back in range(count, 0, -1)]


def _settled_by(published: Published, now: datetime) -> list[date]:
    """The past days that need no new map. What yesterday still lacks may yet come."""
    today = (now - LATE_READINGS).date()
    incomplete = {day for _, day in published.missing}
    last = today - (2 * ONE_DAY if today - ONE_DAY in incomplete else ONE_DAY)
    return [one.day for one in published.maps if one.day <= last]


def _digests(project: Project, names: Collection[str]) -> dict[str, str]:
    """For each of these products, a digest that changes when it gets new readings."""
    spans = project.store.log.spans()
    return {
        product.name: digest(str([span for span in spans if span.variable in product.variables]))
        for product in daily_products_in(project.config)
        if product.name in names
    }
