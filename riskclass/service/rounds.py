"""The steps of a round, which `run` takes in turn and the daemon on its schedule.

The sources are read, the maps are made (daily_maps.py), and the round is closed.
Whatever a step raises goes to `report_failure`.
"""

from contextlib import suppress
from functools import partial

from riskclass.deadlines import with_deadline
from riskclass.errors import RiskclassError
from riskclass.i18n import _, speaking
from riskclass.products.interface import Notice, Report
from riskclass.products.registry import daily_products_in
from riskclass.project import Project
from riskclass.service import alerts
from riskclass.service.check import repairing
from riskclass.service.daily_maps import LAST_ROUND
from riskclass.service.due import CLOCK_DRIFT, overdue_maps
from riskclass.service.ingest.job import ingest
from riskclass.service.ingest.result import Ingested
from riskclass.service.outbox import LONGEST_SEND, deliver, with_variables
from riskclass.service.site import refresh_site


def read_sources(project: Project) -> list[Ingested]:
    results = repairing(partial(ingest, skip_bad_files=True), project, reads_sources=True)
    alerts.raise_notice(project, _clock_notice(project))
    return results


def _clock_notice(project: Project) -> Notice | None:
    """Under a slow clock all looks well: maps are made on time, but of days that are past."""
    last, now = project.store.log.load(LAST_ROUND), project.now()
    if last is None or last.tried <= now + CLOCK_DRIFT:
        return None
    with speaking(project.config.language):
        title = _("The computer's clock has gone back.")
        body = _("It says {now}, but the last maps were made at {then}. Check that it is right now.")
    then = last.tried.astimezone(project.zone)
    body = body.format(now=f"{now:%Y-%m-%d %H:%M}", then=f"{then:%Y-%m-%d %H:%M}")
    return Notice(f"{now.date()} clock set back", title, body)


def announce(project: Project, report: Report | None) -> None:
    """Make known what a product has done apart from its maps."""
    if report:
        alerts.raise_notice(project, report.notice)
        refresh_site(project)


def report_failure(project: Project, job: str, error: str) -> None:
    """Record and alert. This never fails, even when the cause is a store that cannot be written."""
    with suppress(RiskclassError, OSError):
        project.store.log.record("job", job, error)
    if job != "maps":
        alerts.raise_trouble_alert(project, "job", job, error, at_all_costs=True)
        return
    for product in daily_products_in(project.config):
        alerts.raise_failure_alert(project, product, project.today(), error, at_all_costs=True)
    report_overdue(project, error)


def report_overdue(project: Project, reason: str) -> None:
    for overdue in overdue_maps(project):
        alerts.raise_failure_alert(project, overdue.product, overdue.day, reason, at_all_costs=True)


def close_round(project: Project, went_well: bool) -> list[str]:
    """Alert on what is still failing, send the alerts and, if all is well, call the heartbeat.

    Returns what went wrong in doing so.
    """
    try:
        for outcome in project.store.log.outcomes():
            is_ours = outcome.name in (project.config.preference if outcome.kind == "source" else ["site"])
            if is_ours and outcome.is_failing:
                alerts.raise_trouble_alert(project, outcome.kind, outcome.name, outcome.error or "")
                went_well = False
        # With alerts stuck, a silent heartbeat is the only way left to be noticed.
        error = deliver(project)
        if went_well and not error and not overdue_maps(project) and (error := _call_heartbeat(project)):
            alerts.raise_trouble_alert(project, "job", "heartbeat", error)
            deliver(project)
    except (RiskclassError, OSError) as raised:
        error = f"The alerts could not be sent: {raised}"
    return [error] if error else []


def _call_heartbeat(project: Project) -> str | None:
    if not (project.config.alerts and (address := project.config.alerts.heartbeat)):
        return None
    import requests

    call = partial(requests.get, with_variables(address), timeout=LONGEST_SEND, stream=True)
    try:
        with with_deadline(LONGEST_SEND, call) as reply:
            fault = None if reply.ok else f"HTTP {reply.status_code}"
    except (OSError, ValueError) as raised:
        fault = type(raised).__name__
    error = fault and f"The heartbeat address could not be called ({fault})."
    project.store.log.record("job", "heartbeat", error)
    return error
