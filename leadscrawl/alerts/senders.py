"""Hand alerts to one receiver. No error names its URL, which may hold a secret."""

import hmac
import json
import logging
import os
import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from http.client import HTTPException
from pathlib import Path
from typing import Any
from urllib.error import HTTPError, URLError
from urllib.request import HTTPRedirectHandler, Request, build_opener

from leadscrawl import __version__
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
DIGEST_LISTS = 100  # alerts that a digest for people spells out; it counts the rest
_BAD_MESSAGE_STATUSES = (400, 413, 422)
_SHOWN = ("id", "rule", "time", "title", "message", "site", "url", "product", "keyword", "details")
# What a chat would take for a call to everyone, or for a link: "@here", "<!channel>", "[a](b)".
_CHAT_MARKUP = re.compile(r"(?<![\w/])@(?=\w)|<(?=[!@#]|https?:)|\](?=\()")


class DeliveryError(LeadscrawlError):
    """The receiver did not take the message."""


class RefusedError(DeliveryError):
    """The receiver is there, and may take other messages."""


def as_json(alert: Alert) -> dict[str, Any]:
    return {name: plain(getattr(alert, name)) for name in _SHOWN}


def send(receiver: Receiver, alerts: Sequence[Alert]) -> None:
    if isinstance(receiver, FileReceiver):
        _append(Path(receiver.path).expanduser(), alerts)
    elif isinstance(receiver, WebhookReceiver):
        _post(receiver, alerts)
    else:
        _notify(receiver, alerts)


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


def _notify(receiver: AppriseReceiver, alerts: Sequence[Alert]) -> None:
    from apprise import Apprise, AppriseAsset, NotifyFormat

    title, body = (_CHAT_MARKUP.sub("\\g<0>\u200b", text) for text in _text(alerts))
    with _silenced("apprise", "urllib3.connectionpool"):
        services = Apprise(asset=AppriseAsset(app_id="leadscrawl", app_desc="leadscrawl"))
        if not services.add(_url(receiver)):
            raise DeliveryError("Apprise does not understand its URL")
        if not services.notify(body=body, title=title, body_format=NotifyFormat.TEXT):
            raise DeliveryError("the service is down or refused the message; check its URL")


def _text(alerts: Sequence[Alert]) -> tuple[str, str]:
    if len(alerts) == 1:
        return alerts[0].title, f"{alerts[0].message}\nRule: {alerts[0].rule}"
    parts = [f"[{alert.rule}] {alert.title}\n{alert.message}" for alert in alerts[:DIGEST_LISTS]]
    if rest := len(alerts) - len(parts):
        parts.append(f"And {rest} more. See: leadscrawl alerts list")
    return f"{len(alerts)} alerts from leadscrawl", "\n\n".join(parts)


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
