"""The one way to a service: paced, retried, bounded in time and size, and silent about keys."""

import logging
import os
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from datetime import datetime
from functools import partial
from math import floor
from time import monotonic
from typing import Any, TypeVar
from urllib.parse import urlsplit

import requests
from pydantic import BaseModel, ValidationError

from riskclass import __version__
from riskclass.config.services import Service
from riskclass.deadlines import with_deadline
from riskclass.errors import SourceError
from riskclass.readings import DAY, HOUR
from riskclass.redaction import hide, redact

MINUTE = 60
SLACK = 5
"""Seconds by which the service's clock may be behind ours."""

_NAMES = {HOUR: "hourly", DAY: "daily"}
# The rest is kept for the forecasts and recent hours of later runs.
_BACKFILL_SHARE = {HOUR: 0.8, DAY: 0.7}

MAX_BYTES = 256 * 2**20
LONGEST_WAIT = 90
NOTICEABLE_WAIT = 10
FIRST_BACKOFF = 2
SLOWEST_LINE = 10_000
"""Bytes a second. A reply has the source's timeout, and the time that its bytes so far take at this rate."""
TIMEOUTS_PER_REPLY = 10
"""However long a reply is, it gets no more than this many times the timeout."""
LONGEST_SESSION = HOUR
FAILURES_WITH_RETRIES = 2
MAX_SILENCES = 4
"""After so many requests in a row with no reply, the service is taken to be down."""

Parsed = TypeVar("Parsed")
Model = TypeVar("Model", bound=BaseModel)

log = logging.getLogger(__name__)


class QuotaSpentError(SourceError):
    """The allowance returns too late to be waited for."""


def until_next(period: int, now: float) -> float:
    return period - now % period + SLACK


@dataclass
class Quota:
    limits: Mapping[int, float]
    """Weighted calls allowed per period of seconds. The counters clear on the clock."""
    spent: dict[str, list[float]] = field(default_factory=dict)
    """By period, when its count began and what it stands at. Kept between runs."""
    backfilling: bool = False

    def delay(self, weight: float, now: float) -> float:
        """How long a call must wait. Only the minute's allowance is waited for."""
        for period, limit in sorted(self.limits.items(), reverse=True):
            share = _BACKFILL_SHARE.get(period, 1) if self.backfilling else 1
            if self._used(period, now) + weight <= limit * share:
                continue
            if period == MINUTE:
                return until_next(MINUTE, now)
            raise QuotaSpentError(f"the {_NAMES[period]} quota is spent")
        return 0

    def charge(self, weight: float, now: float) -> None:
        for period in self.limits:
            self.spent[str(period)] = [floor(now / period) * period, self._used(period, now) + weight]

    def _used(self, period: int, now: float) -> float:
        since, used = self.spent.get(str(period), (0, 0))
        return used if since <= now < since + period else 0


class RefusedError(SourceError):
    """The service will not answer this request, however often it is asked."""

    def __init__(self, message: str, status: int | None = None) -> None:
        super().__init__(message)
        self.status = status


class ServiceDownError(SourceError):
    """No other request would fare better, so the source is left for this run."""


@dataclass(frozen=True)
class Reply:
    status: int
    headers: Mapping[str, str]
    body: bytes

    def text(self) -> str:
        return self.body.decode("utf-8-sig")


@dataclass(frozen=True)
class Rules:
    """How a service wants to be called."""

    gap: float = 0
    """Seconds between requests."""
    limits: Mapping[int, float] = field(default_factory=dict)
    key_lifts_limits: bool = False
    wait_asked: Callable[[Reply, float], float] = lambda reply, now: 0
    """The seconds that a reply asks us to stay away."""
    key_header: str = "Authorization"
    key_prefix: str = ""


class Session:
    def __init__(
        self, source: Service, rules: Rules, clock: Callable[[], datetime], pause: Callable[[float], None]
    ) -> None:
        self.source, self.rules, self.pause = source, rules, pause
        is_limited = source.paced and not (rules.key_lifts_limits and source.key_env)
        self.quota = Quota(rules.limits if is_limited else {})
        self._clock = clock
        self._key = _read_key(source.key_env)
        self._http = requests.Session()
        self._http.headers["User-Agent"] = f"riskclass/{__version__}"
        if self._key:
            self._http.headers[rules.key_header] = rules.key_prefix + self._key
        self._ready_at = 0.0
        self._failures = self._silences = 0
        self._ends = monotonic() + LONGEST_SESSION

    def close(self) -> None:
        self._http.close()

    def fetch(
        self,
        url: str,
        parse: Callable[[Reply], Parsed],
        *,
        params: Mapping[str, Any] | None = None,
        json: Mapping[str, Any] | None = None,
        etag: str | None = None,
        weight: float = 1,
    ) -> Parsed:
        """GET, or POST `json`. A ValueError from `parse` marks a damaged reply, which is asked for again."""
        # While request after request fails, each gets one try, so that an outage does not stall the run.
        retries = self.source.retries if self._failures < FAILURES_WITH_RETRIES else 0
        for attempt in range(retries + 1):
            self._wait_turn(weight, backoff=FIRST_BACKOFF * 2 ** (attempt - 1) if attempt else 0)
            reply = None
            try:
                reply = self._send(url, params, json, etag, weight)
                if reply.status in {200, 304}:
                    parsed = parse(reply)
                    self._failures = self._silences = 0
                    return parsed
                fault = self._judge(reply)
            except (requests.RequestException, TimeoutError) as error:
                fault = self._describe(error)
                # Timeouts are slow to come while other sources wait, so only the first in a row is retried.
                if _is_timeout(error) and (attempt or self._silences):
                    break
            except ValueError as error:
                damage = f"cut off or malformed ({self._detail(error)})" if reply and reply.body else "empty"
                fault = f"the reply is {damage}"
        self._failures += 1
        self._silences = self._silences + 1 if reply is None else 0
        is_down = self._silences >= MAX_SILENCES or (reply is not None and reply.status == 429)
        raise (ServiceDownError if is_down else SourceError)(f"{urlsplit(url).hostname}: {fault}")

    def fetch_json(self, url: str, model: type[Model], **params: Any) -> Model:
        return self.fetch(url, lambda reply: model.model_validate_json(reply.body), params=params)

    def _now(self) -> float:
        return self._clock().timestamp()

    def _wait_turn(self, weight: float, backoff: float) -> None:
        now = self._now()
        if monotonic() > self._ends:
            raise QuotaSpentError("the hour that a source is given at a time is spent")
        if self._ready_at - now > LONGEST_WAIT:
            raise QuotaSpentError(f"the quota is spent for another {(self._ready_at - now) / 60:.0f} minutes")
        wait = max(self._ready_at - now, self.quota.delay(weight, now), min(backoff, LONGEST_WAIT))
        wait = wait if self.source.paced else 0
        if wait > NOTICEABLE_WAIT:
            log.info("Waiting %.0f s to keep within the limits of %s.", wait, self.source.label)
        self.pause(wait)

    def _send(self, url: str, params: Any, json: Any, etag: str | None, weight: float) -> Reply:
        reply, body, timeout = None, bytearray(), self.source.timeout
        try:
            reply = with_deadline(
                timeout,
                partial(self._exchange, url, params, json, etag, body),
                extra=lambda: min(len(body) / SLOWEST_LINE, (TIMEOUTS_PER_REPLY - 1) * timeout),
            )
        finally:
            is_answered = bool(body) if reply is None else reply.status == 200
            self.quota.charge(weight if is_answered else 1, self._now())
            self._ready_at = self._now() + self.rules.gap
        if self.source.paced:
            self._ready_at = max(self._ready_at, self._now() + self.rules.wait_asked(reply, self._now()))
        return reply

    def _exchange(self, url: str, params: Any, json: Any, etag: str | None, body: bytearray) -> Reply:
        """One request. Its reply is read into `body`, where the caller can see how far it has come."""
        with self._http.request(
            "GET" if json is None else "POST",
            url,
            params=params,
            json=json,
            headers={"If-None-Match": etag} if etag else {},
            timeout=self.source.timeout,
            stream=True,
            allow_redirects=not self._key,  # Only `Authorization` would be kept from the new host.
        ) as response:
            if response.status_code == 200 and etag and response.headers.get("ETag") == etag:
                return Reply(304, response.headers, b"")
            for block in response.iter_content(2**16):
                body += block
                if len(body) > MAX_BYTES:
                    raise RefusedError(f"the reply is over the limit of {MAX_BYTES // 2**20} MB")
            return Reply(response.status_code, response.headers, bytes(body))

    def _judge(self, reply: Reply) -> str:
        """What a reply worth retrying says. Any other is raised."""
        said = self._quote(reply.body.decode(errors="replace"))
        fault = f"HTTP {reply.status} {said}".strip()
        if reply.status == 429 or reply.status >= 500:
            return fault
        if 300 <= reply.status < 400:
            raise ServiceDownError(f"HTTP {reply.status}: a key is not sent after a redirect. Correct `url`")
        # Open-Meteo answers a wrong key with 400.
        if self._key and (reply.status == 401 or (reply.status == 400 and "key" in said.casefold())):
            raise ServiceDownError(f"the key in {self.source.key_env} was refused: {fault}")
        raise RefusedError(fault, reply.status)

    def _describe(self, error: Exception) -> str:
        # The library's own messages repeat the whole request.
        if _is_timeout(error):
            return f"timed out after {self.source.timeout:g} s"
        if isinstance(error, requests.exceptions.SSLError):
            return "the secure connection failed; check the system's date and certificates"
        if isinstance(error, requests.ConnectionError):
            return "no connection; check the network and the address"
        return f"the reply is cut off or malformed ({type(error).__name__})"

    def _detail(self, error: ValueError) -> str:
        if not isinstance(error, ValidationError):
            return self._quote(str(error))
        first = error.errors()[0]
        return self._quote(" ".join([*map(str, first["loc"]), first["msg"]]))

    def _quote(self, text: str) -> str:
        """A server's words on one short line, without the key."""
        return "".join(filter(str.isprintable, " ".join(redact(text)[:1000].split())))[:160]


def _is_timeout(error: Exception) -> bool:
    return isinstance(error, requests.Timeout | TimeoutError) or "timed out" in str(error)


def _read_key(variable: str | None) -> str:
    if variable is None:
        return ""
    key = os.environ.get(variable, "").strip()
    if not key:
        raise ServiceDownError(f"set the environment variable {variable} to your key")
    if not (key.isascii() and key.isprintable()):
        raise ServiceDownError(f"{variable} holds characters that no key has. Copy the key again")
    hide(key)
    return key
