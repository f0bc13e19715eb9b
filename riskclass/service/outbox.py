"""Alerts on their way out. Each stays in the run log until every address has taken it."""

import logging
import os
import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from functools import partial
from pathlib import Path
from secrets import token_hex
from typing import TYPE_CHECKING

from riskclass.atomic import digest
from riskclass.deadlines import with_deadline
from riskclass.errors import ConfigError
from riskclass.project import Project
from riskclass.redaction import VARIABLE, hide_addresses
from riskclass.store.log import Topic

if TYPE_CHECKING:
    from apprise import Apprise

log = logging.getLogger(__name__)

GIVE_UP_AFTER = timedelta(days=2)
REMEMBER_FOR = timedelta(days=30)
LONGEST_SEND = 60.0
# Apprise's schemes for mail. Chats and webhooks get the text alone.
_MAIL = {
    *("mailto", "o365", "sendgrid", "mailgun", "ses", "acs", "brevo"),
    *("mailersend", "postmark", "resend", "sendpulse", "smtp2go", "sparkpost"),
}


@dataclass
class Alert:
    title: str
    body: str
    raised: datetime
    bulletin: str | None = None
    delivered_to: list[str] = field(default_factory=list)
    """Digests, since an address may hold a password."""


ALERTS: Topic[int | Alert] = Topic("alerts", int | Alert)  # type: ignore[arg-type]
"""The level last announced for each event, whose key begins with its day, and the alerts not yet sent."""


def announced(project: Project) -> dict[str, int]:
    records = project.store.log.recall(ALERTS).items()
    return {event: level for event, level in records if isinstance(level, int)}


def unsent(project: Project) -> dict[str, Alert]:
    """The oldest first."""
    records = sorted(project.store.log.recall(ALERTS).items())
    return {key: alert for key, alert in records if isinstance(alert, Alert)}


def queue(project: Project, events: Mapping[str, int], alert: Alert) -> None:
    """Note the events and queue their alert in one step, unless all are old news."""
    with project.store.lock_if_free("outbox"):
        told = announced(project)
        if all(told.get(event, 0) >= level for event, level in events.items()):
            return
        long_past = {event: None for event in told if event < str(project.today() - REMEMBER_FOR)}
        key = f"unsent {alert.raised.isoformat()} {token_hex(4)}"
        project.store.log.remember(ALERTS, {**long_past, **events, key: alert})


_sent_unrecorded: set[tuple[str, str]] = set()


def send_unrecorded(addresses: Iterable[str], event: str, alert: Alert) -> None:
    """For when the run log cannot be written. Only this process will know that the alert has gone."""
    for address, recipient in recipients(addresses).items():
        if (event, address) not in _sent_unrecorded and _send(alert, recipient):
            _sent_unrecorded.add((event, address))


def forget_days_ahead(project: Project) -> None:
    """What was announced under a clock that ran fast must not silence those days when they come."""
    ahead = [event for event in announced(project) if event[:10] > str(project.today())]
    project.store.log.remember(ALERTS, dict.fromkeys(ahead))


def deliver(project: Project) -> str | None:
    """Send what is waiting. Returns what went wrong, if anything did."""
    if project.config.alerts is None:
        return None
    with project.store.lock_if_free("outbox"):
        if not (waiting := unsent(project)):
            return None
        addresses, failing = recipients(project.config.alerts.to), dict[str, str]()
        for key, alert in waiting.items():
            if project.now() - alert.raised > GIVE_UP_AFTER:
                log.error("Gave up on the alert '%s', which is out of date.", alert.title)
                project.store.log.remember(ALERTS, {key: None})
                continue
            for number, (address, recipient) in enumerate(addresses.items(), 1):
                if address in alert.delivered_to or address in failing:
                    continue
                if _send(alert, recipient):
                    alert.delivered_to.append(address)
                    project.store.log.remember(ALERTS, {key: alert})
                else:
                    failing[address] = f"address {number} ({recipient[0].service_name})"
            if addresses.keys() <= set(alert.delivered_to):
                project.store.log.remember(ALERTS, {key: None})
    error = f"An alert could not be sent to {', '.join(failing.values())}; it will be tried again."
    project.store.log.record("job", "alerts", error if failing else None)
    return error if failing else None


def recipients(addresses: Iterable[str]) -> dict[str, "Apprise"]:
    """One Apprise for each address, by the address's digest."""
    from apprise import Apprise, AppriseAsset

    logging.getLogger("apprise").disabled = True  # Its messages can quote an address, password and all.
    found, asset = {}, AppriseAsset(app_id="riskclass", app_desc="riskclass")
    for number, address in enumerate(addresses, 1):
        found[digest(address)] = recipient = Apprise(asset=asset)
        if not recipient.add(with_variables(address)):
            raise ConfigError(
                f"Address {number} under `alerts.to` is not one that Apprise knows. They look like "
                "mailto://user:${PASSWORD}@example.org or json://example.org/hook."
            )
    return found


def with_variables(address: str) -> str:
    hide_addresses(address)
    hide_addresses(filled := VARIABLE.sub(_from_environment, address))
    return filled


def _from_environment(name: re.Match[str]) -> str:
    if not (value := os.environ.get(name[1])):
        raise ConfigError(f"`alerts` needs the environment variable {name[1]}, which is not set.")
    return value


def _send(alert: Alert, recipient: "Apprise") -> bool:
    is_mail = not _MAIL.isdisjoint(recipient[0].schemas())  # type: ignore[no-untyped-call]
    attachment = alert.bulletin if is_mail and alert.bulletin and Path(alert.bulletin).exists() else None
    send = partial(
        recipient.notify, alert.body, alert.title, "warning", body_format="text", attach=attachment
    )
    try:
        return bool(with_deadline(LONGEST_SEND, send))
    except TimeoutError:
        return False
