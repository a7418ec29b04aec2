"""Bulk writes: spooled first, retried item by item, and kept with their reason if rejected."""

import json
import logging
import threading
import time
from collections.abc import Iterable, Iterator
from functools import partial
from typing import Any

from elasticsearch import Elasticsearch

from leadscrawl.errors import StoreError
from leadscrawl.store.search.connection import PASSING_STATUSES, AwayError, Connection, refusal
from leadscrawl.store.search.spool import Spool

logger = logging.getLogger(__name__)

BULK_BYTES = 5 * 2**20  # of one request
MAX_WAITING_BYTES = 256 * 2**20  # past this, writers wait for the server
BRIEF_PATIENCE = 2.0  # seconds that a writer waits before it leaves its batch on disk

Item = tuple[bytes, bytes]  # an action line and its document
_line = json.JSONEncoder(separators=(",", ":")).encode


class Delivery:
    def __init__(self, connection: Connection, spool: Spool) -> None:
        self._connection, self._spool = connection, spool
        self._spooling, self._sending = threading.Lock(), threading.Lock()
        self._next_try = 0.0
        self._delayed = bool(spool.waiting)
        self.rejected = 0

    def send(self, documents: Iterable[tuple[str, dict[str, Any]]]) -> None:
        """Each is an alias and a document. Returns once they are safe, on the server or on disk."""
        lines = [
            _line(part).encode()
            for alias, document in documents
            for part in ({"index": {"_index": alias, "_id": document["id"]}}, document)
        ]
        if not lines:
            return
        with self._spooling:
            self._spool.add(lines)
        if self._spool.size > MAX_WAITING_BYTES:
            self.flush()
        elif time.monotonic() >= self._next_try:
            try:
                self._deliver(BRIEF_PATIENCE)
            except AwayError as error:
                self._next_try = time.monotonic() + BRIEF_PATIENCE
                if not self._delayed:
                    logger.warning("%s Records wait in %s.", error, self._spool.root)
                self._delayed = True

    def flush(self) -> None:
        """Wait until the server has everything."""
        try:
            self._deliver(None)
        except AwayError as error:
            raise StoreError(
                f"{error} Nothing is lost: records wait in {self._spool.root}, and the next "
                "command that opens this store on this machine delivers them."
            ) from error

    def close(self) -> None:
        try:
            self.flush()
        finally:
            self._spool.close()
        if self.rejected:
            raise StoreError(
                f"The store {self._connection.location} rejected {self.rejected} records. "
                f"They are kept, each with the reason, in {self._spool.rejects}."
            )

    def _deliver(self, patience: float | None) -> None:
        with self._sending:
            while self._spool.waiting:
                lines = self._spool.waiting[0].read_bytes().split(b"\n")
                for items in _requests(zip(lines[::2], lines[1::2], strict=True)):
                    self._connection.call(partial(self._bulk, items), patience)
                with self._spooling:
                    self._spool.done()
            if self._delayed:
                logger.warning("The records that waited on disk have reached the store.")
                self._delayed = False

    def _bulk(self, items: list[Item], client: Elasticsearch) -> None:
        """Leaves in `items` only those that are to be tried again."""
        body: Any = b"".join(action + b"\n" + document + b"\n" for action, document in items)
        answer = client.bulk(operations=body, require_alias=True, filter_path=_BULK_ANSWER)
        again: list[Item] = []
        for item, entry in zip(items, answer["items"], strict=True):
            status, error = entry["index"]["status"], entry["index"].get("error")
            if status in PASSING_STATUSES or status == 500:
                again.append(item)
            elif status in (401, 403, 404):  # the set-up is at fault, not the record
                reason = refusal(status, json.dumps(error))
                raise StoreError(f"The store {self._connection.location} {reason}")
            elif error:
                self._spool.reject(*item, error)
                self.rejected += 1
        items[:] = again
        if again:
            raise AwayError(f"The store {self._connection.location} is too busy or too full.")


_BULK_ANSWER = "items.*.status,items.*.error"


def _requests(items: Iterable[Item]) -> Iterator[list[Item]]:
    # Of two writes to one id only the last counts, even if the first had to be tried again.
    request: list[Item] = []
    size = 0
    for item in dict(items).items():
        if request and size + len(item[1]) > BULK_BYTES:
            yield request
            request, size = [], 0
        request.append(item)
        size += len(item[1])
    yield request
