"""Hand alerts to one receiver. No error names its URL, which may hold a secret."""

import hmac
import json
import logging
import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import cache
from http.client import HTTPException
from pathlib import Path
from typing import Any
from urllib.error import HTTPError, URLError
from urllib.request import HTTPRedirectHandler, Request, build_opener

from leadscrawl import __version__, clock
from leadscrawl.alerts.messages import MessageLimits, digest_parts, message
from leadscrawl.batches import batched
from leadscrawl.config.alerts import (
    AppriseReceiver,
    FileReceiver,
    Receiver,
    RemoteReceiver,
    WebhookReceiver,
)
from leadscrawl.errors import LeadscrawlError
from leadscrawl.records.alerts import Alert
from leadscrawl.records.base import plain, record_id

TIMEOUT_SECONDS = 10.0
MAX_DIGEST = 1000  # alerts in one message to a program
_BAD_MESSAGE_STATUSES = (400, 413, 422)
_SHOWN = ("id", "rule", "time", "title", "message", "site", "url", "product", "keyword", "details")
_MAIL_SERVICES = ("E-Mail", "Mailgun", "SendGrid", "SparkPost", "SMTP2Go", "Office 365")


class DeliveryError(LeadscrawlError):
    """The receiver did not take the message."""


class RefusedError(DeliveryError):
    """The receiver is there, and may take other messages."""


class UnexplainedError(DeliveryError):
    """The receiver may be down, or may have refused only this message."""


def as_json(alert: Alert) -> dict[str, Any]:
    """The alert as programs get it."""
    return {name: plain(getattr(alert, name)) for name in _SHOWN}


def batches(receiver: Receiver, alerts: Sequence[Alert]) -> list[list[Alert]]:
    """The alerts in order, grouped into the receiver's messages."""
    if not (receiver.digest or isinstance(receiver, FileReceiver)):
        return [[alert] for alert in alerts]
    if not isinstance(receiver, AppriseReceiver):
        return [list(batch) for batch in batched(alerts, MAX_DIGEST)]
    try:
        return digest_parts(alerts, _limits(_service(_url(receiver))))
    except DeliveryError:  # sending will tell
        return [list(alerts)]


def send(receiver: Receiver, alerts: Sequence[Alert]) -> None:
    """Send one message with all the alerts, or raise `DeliveryError`."""
    if isinstance(receiver, FileReceiver):
        _append(Path(receiver.path).expanduser(), alerts)
    elif isinstance(receiver, WebhookReceiver):
        _post(receiver, alerts)
    else:
        notify(receiver, *message(alerts, _limits(_service(_url(receiver)))))


def send_trial(receiver: Receiver) -> None:
    """Send an alert that says that it is a trial, or raise `DeliveryError`."""
    time = clock.now()
    trial = Alert(
        id=record_id("trial", time),
        rule="trial",
        time=time,
        title="A trial message from leadscrawl",
        message=f"Alerts for the receiver '{receiver.name}' will arrive here.",
    )
    try:
        send(receiver, [trial])
    except DeliveryError as error:
        raise DeliveryError(f"'{receiver.name}' did not take the message: {error}.") from None


def _append(path: Path, alerts: Sequence[Alert]) -> None:
    lines = "".join(json.dumps(as_json(alert)) + "\n" for alert in alerts).encode()
    try:
        with path.open("a+b") as file:
            if file.tell():
                file.seek(-1, os.SEEK_END)
                if file.read(1) != b"\n":  # a crash tore the last line
                    lines = b"\n" + lines
            file.write(lines)
            file.flush()
            os.fsync(file.fileno())
    except OSError as error:
        raise DeliveryError(f"{path} cannot be written ({error.strerror or error})") from None


class _NoRedirects(HTTPRedirectHandler):
    """A redirect would turn the POST into a GET, and take the token to another host."""

    def redirect_request(self, *_: Any, **__: Any) -> None:
        return None


def _post(receiver: WebhookReceiver, alerts: Sequence[Alert]) -> None:
    url = _url(receiver)
    if not url.lower().startswith(("http://", "https://")):
        raise DeliveryError("its URL must start with http:// or https://")
    shown = [as_json(alert) for alert in alerts]
    body = json.dumps({"alerts": shown} if receiver.digest else shown[0]).encode()
    headers = {
        "Content-Type": "application/json",
        "User-Agent": f"leadscrawl/{__version__}",
        "Idempotency-Key": record_id(*(alert.id for alert in alerts)),
    }
    if receiver.token_env:
        headers["Authorization"] = f"Bearer {_secret(receiver.token_env)}"
    if receiver.secret_env:
        signature = hmac.new(_secret(receiver.secret_env).encode(), body, "sha256").hexdigest()
        headers["X-Leadscrawl-Signature"] = f"sha256={signature}"
    try:
        build_opener(_NoRedirects).open(
            Request(url, body, headers), timeout=TIMEOUT_SECONDS
        ).close()
    except HTTPError as error:
        error.close()
        failure = RefusedError if error.code in _BAD_MESSAGE_STATUSES else DeliveryError
        raise failure(f"it answered with status {error.code}") from None
    except (OSError, HTTPException, ValueError) as error:
        cause = error.reason if isinstance(error, URLError) else error
        reason = getattr(cause, "strerror", None) or type(cause).__name__
        raise DeliveryError(f"it cannot be reached ({reason})") from None


def notify(receiver: AppriseReceiver, title: str, body: str, files: Sequence[Path] = ()) -> None:
    """Send plain text through Apprise, or raise `DeliveryError`."""
    from apprise import Apprise, NotifyFormat

    service = _service(_url(receiver))
    if files and not service.attachment_support:
        raise DeliveryError(f"{service.service_name} takes no attachments; choose a mail receiver")
    with _silenced("apprise", "urllib3.connectionpool"):
        services = Apprise()
        services.add(service)
        attach = [str(file) for file in files] or None
        if not services.notify(body, title, body_format=NotifyFormat.TEXT, attach=attach):
            raise UnexplainedError("the service is down or refused the message; check its URL")


@cache
def _service(url: str) -> Any:
    """Kept between messages, since it knows how soon the service takes the next."""
    from apprise import Apprise, AppriseAsset
    from apprise.common import OverflowMode

    asset = AppriseAsset(app_id="leadscrawl", app_desc="leadscrawl")
    with _silenced("apprise"):
        service = Apprise.instantiate(url, asset=asset)
    if service is None:
        raise DeliveryError("Apprise does not understand its URL")
    # Apprise sends any length by default, and its escaping may lengthen a message that did fit.
    if service.overflow_mode == OverflowMode.UPSTREAM and not _is_mail(service):
        service.overflow_mode = OverflowMode.SPLIT
    return service


def _is_mail(service: Any) -> bool:
    return str(service.service_name) in _MAIL_SERVICES


def _limits(service: Any) -> MessageLimits:
    if _is_mail(service):
        return MessageLimits()
    # When it splits, Apprise keeps room for a counter after the title.
    whole = service.body_maxlen - service.overflow_max_display_count_width
    lines = service.body_max_line_count or whole
    return MessageLimits(max(service.title_maxlen, 0), whole, lines, renders_markup=True)


@contextmanager
def _silenced(*names: str) -> Iterator[None]:
    """These libraries log the URLs that they call."""
    loggers = [(logger, logger.disabled) for logger in map(logging.getLogger, names)]
    for logger, _ in loggers:
        logger.disabled = True
    try:
        yield
    finally:
        for logger, disabled in loggers:
            logger.disabled = disabled


def _url(receiver: RemoteReceiver) -> str:
    return _secret(receiver.url_env) if receiver.url_env else receiver.url or ""


def _secret(variable: str) -> str:
    if value := os.environ.get(variable, "").strip():
        return value
    raise DeliveryError(f"the environment variable {variable} is not set")
