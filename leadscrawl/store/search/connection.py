"""Reach the search server, wait for it when it is away, and explain its refusals."""

import logging
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any, TypeVar

from elastic_transport import HttpHeaders, TlsError, TransportError, Urllib3HttpNode
from elasticsearch import ApiError, Elasticsearch, UnsupportedProductError
from urllib3.exceptions import ProtocolError

from leadscrawl.config.storage import StoreSettings
from leadscrawl.errors import StoreError
from leadscrawl.store.search.address import (
    CREDENTIALS_MEND,
    address_of,
    index_prefix,
    tls_trouble,
    trusting,
)

logger = logging.getLogger(__name__)
T = TypeVar("T")

PASSING_STATUSES = frozenset({429, 502, 503, 504})
REQUEST_SECONDS = 120
_IS_HASTY = ContextVar("is_hasty", default=False)
_FIRST_PAUSE, _LONGEST_PAUSE = 0.1, 5.0
_OPENSEARCH = "opensearch+"
_OPENSEARCH_MEND = f"For OpenSearch, start the URL with {_OPENSEARCH}."
_TLS_MEND = "If it expects TLS, as new servers do, write https:// for http://."


class AwayError(StoreError):
    """The server does not answer, or asks for time."""


class TooLargeError(StoreError):
    """The server, or a proxy before it, takes no request of this size."""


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
        is_opensearch = settings.url.lower().startswith(_OPENSEARCH)
        address = address_of(settings.url[len(_OPENSEARCH) * is_opensearch :], settings)
        self.location = _OPENSEARCH * is_opensearch + address.url
        self.prefix = index_prefix(settings)
        self.patience = settings.wait_seconds
        self._gave_up = self._has_answered = False
        options: dict[str, Any] = {"node_class": _OpenSearchNode} if is_opensearch else {}
        if address.ca_certs:
            options["ssl_context"] = trusting(address.ca_certs)
        self.client = Elasticsearch(
            address.url,
            headers=address.headers,
            request_timeout=REQUEST_SECONDS,
            max_retries=0,
            **options,
        )
        # Under Scrapy's DEBUG level, the client would log each request with its whole body.
        for name in ("elastic_transport", "urllib3.connectionpool"):
            logging.getLogger(name).setLevel(logging.ERROR)

    @contextmanager
    def without_waiting(self) -> Iterator[None]:
        """Calls in this block and thread are tried only once."""
        before = _IS_HASTY.set(True)
        try:
            yield
        finally:
            _IS_HASTY.reset(before)

    def call(self, request: Callable[[Elasticsearch], T], patience: float | None = None) -> T:
        """Try again while the server is away. Once that has failed, only try once."""
        if patience is None:
            patience = 0 if self._gave_up or _IS_HASTY.get() else self.patience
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
                if warned:
                    logger.warning("The store %s answers again.", self.location)
                self._gave_up = False
                return result

    def _once(self, request: Callable[[Elasticsearch], T]) -> T:
        store = f"The store {self.location}"
        try:
            answer = request(self.client)
        except TlsError as error:
            # Once it has worked, a broken connection is a server that goes down.
            failure: type[StoreError] = AwayError if self._has_answered else StoreError
            raise failure(f"{store} {tls_trouble(error)}") from error
        except TransportError as error:
            hung_up = isinstance(error.__cause__, ProtocolError) and not self._has_answered
            mend = _TLS_MEND if hung_up and "http://" in store else "Check that the server runs."
            raise AwayError(f"{store} does not answer. {mend}") from error
        except UnsupportedProductError as error:
            raise StoreError(f"{store} is not Elasticsearch. {_OPENSEARCH_MEND}") from error
        except ApiError as error:
            if error.status_code in PASSING_STATUSES:
                raise AwayError(f"{store} is busy or starting ({error.message}).") from error
            failure = TooLargeError if error.status_code == 413 else StoreError
            raise failure(f"{store} {refusal(error.status_code, str(error))}") from error
        self._has_answered = True
        return answer


def refusal(status: int, reason: str) -> str:
    if status in (401, 403):
        return (
            f"refuses these credentials or this request (status {status}). {CREDENTIALS_MEND}, "
            "for a user with rights on its indices."
        )
    mend = _OPENSEARCH_MEND if status == 406 else "See the server's log."
    if status == 400 and "HTTPS" in reason:  # a proxy's word for a plain request to its TLS port
        mend = _TLS_MEND
    return f"refused a request: {reason[:300]}. {mend}"
