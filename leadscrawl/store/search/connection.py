"""Reach the search server, wait for it when it is away, and explain its refusals."""

import logging
import os
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar
from urllib.parse import parse_qs, unquote, urlsplit

from elastic_transport import HttpHeaders, TlsError, TransportError, Urllib3HttpNode
from elasticsearch import ApiError, Elasticsearch, UnsupportedProductError

from leadscrawl.config.storage import StoreSettings
from leadscrawl.errors import InputError, StoreError

logger = logging.getLogger(__name__)
T = TypeVar("T")

API_KEY_VARIABLE = "LEADSCRAWL_STORE_API_KEY"
USER_VARIABLE = "LEADSCRAWL_STORE_USER"
PASSWORD_VARIABLE = "LEADSCRAWL_STORE_PASSWORD"
PASSING_STATUSES = frozenset({429, 502, 503, 504})
REQUEST_SECONDS = 120
_FIRST_PAUSE, _LONGEST_PAUSE = 0.1, 5.0


class AwayError(StoreError):
    """The server does not answer, or asks for time."""


class _OpenSearchNode(Urllib3HttpNode):
    """OpenSearch speaks the same API, but without Elastic's media types and product header."""

    def perform_request(self, method: str, target: str, **options: Any) -> Any:  # type: ignore[override]
        headers = HttpHeaders(options.pop("headers", None) or {})
        for name in {"accept", "content-type"} & {name.lower() for name in headers}:
            headers[name] = headers[name].replace("vnd.elasticsearch+", "").partition(";")[0]
        response = super().perform_request(method, target, headers=headers, **options)
        response.meta.headers["x-elastic-product"] = "Elasticsearch"
        return response


class Connection:
    def __init__(self, settings: StoreSettings) -> None:
        parts = urlsplit(settings.url.removeprefix("opensearch+"))
        address = f"{parts.scheme}://{parts.netloc.rpartition('@')[2]}{parts.path.rstrip('/')}"
        is_opensearch = settings.url.startswith("opensearch+")
        self.location = "opensearch+" * is_opensearch + address
        self.prefix = parse_qs(parts.query).get("prefix", [settings.prefix])[0]
        self.patience = settings.wait_seconds
        self._gave_up = False
        options: dict[str, Any] = {"node_class": _OpenSearchNode} if is_opensearch else {}
        if settings.ca_certs:
            if not Path(settings.ca_certs).exists():
                raise InputError(f"There is no file {settings.ca_certs}. Mend store.ca_certs.")
            options["ca_certs"] = settings.ca_certs
        try:
            port = parts.port or (443 if parts.scheme == "https" else 80)
            host = f"[{parts.hostname}]" if ":" in (parts.hostname or "") else parts.hostname
            self.client = Elasticsearch(
                f"{parts.scheme}://{host or ''}:{port}{parts.path}",
                request_timeout=REQUEST_SECONDS,
                max_retries=0,
                **options,
                **credentials(parts.username, parts.password),
            )
        except ValueError:
            raise InputError(
                f"The store {self.location} is no usable URL. Write it like https://host:9200; "
                "store.ca_certs needs https."
            ) from None

    def call(self, request: Callable[[Elasticsearch], T], patience: float | None = None) -> T:
        """Try again while the server is away. Once that has failed, only try once."""
        if patience is None:
            patience = 0 if self._gave_up else self.patience
        deadline, pause, warned = time.monotonic() + patience, _FIRST_PAUSE, False
        while True:
            try:
                result = self._once(request)
            except AwayError as error:
                if time.monotonic() + pause > deadline:
                    self._gave_up = self._gave_up or patience >= self.patience
                    raise
                if not warned and pause > 1 and patience >= self.patience:
                    logger.warning("%s Waiting up to %.0f seconds for it.", error, patience)
                    warned = True
                time.sleep(pause)
                pause = min(2 * pause, _LONGEST_PAUSE)
            else:
                self._gave_up = False
                return result

    def _once(self, request: Callable[[Elasticsearch], T]) -> T:
        store = f"The store {self.location}"
        try:
            return request(self.client)
        except TlsError as error:
            raise StoreError(
                f"{store} has a certificate that cannot be checked, or does not speak https. "
                "Name its certificate authority's file in store.ca_certs."
            ) from error
        except TransportError as error:
            raise AwayError(f"{store} does not answer. Check that the server runs.") from error
        except UnsupportedProductError as error:
            raise StoreError(f"{store} is not Elasticsearch. {_OPENSEARCH_MEND}") from error
        except ApiError as error:
            if error.status_code in PASSING_STATUSES:
                raise AwayError(f"{store} is busy or starting ({error.message}).") from error
            raise StoreError(f"{store} {refusal(error.status_code, str(error))}") from error


_OPENSEARCH_MEND = "For OpenSearch, start the URL with opensearch+."


def refusal(status: int, reason: str) -> str:
    if status in (401, 403):
        return (
            f"refuses these credentials or this request (status {status}). Set {API_KEY_VARIABLE}, "
            f"or {USER_VARIABLE} and {PASSWORD_VARIABLE}, for a user with rights on its indices."
        )
    mend = _OPENSEARCH_MEND if status == 406 else "See the server's log."
    return f"refused a request: {reason[:300]}. {mend}"


def credentials(user: str | None = None, password: str | None = None) -> dict[str, Any]:
    """From the environment, or else those of a URL."""
    if key := os.environ.get(API_KEY_VARIABLE):
        return {"api_key": key.strip()}
    user = os.environ.get(USER_VARIABLE) or unquote(user or "")
    password = os.environ.get(PASSWORD_VARIABLE) or unquote(password or "")
    return {"basic_auth": (user, password)} if user else {}
